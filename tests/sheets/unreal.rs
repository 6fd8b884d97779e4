//! Structs, arrays, maps and text as Unreal exports them.

use std::collections::BTreeMap;

use attr_core::{
    prelude::*,
    sheet::{self, SheetError},
};
use serde::Deserialize;

use crate::harness::*;

#[derive(Deserialize, Debug, PartialEq)]
struct Drop {
    item_id: String,
    quantity: u32,
}

#[derive(Deserialize, Debug, PartialEq)]
enum Element {
    Fire,
}

#[derive(Deserialize, Debug, PartialEq)]
struct Spell {
    title: String,
    element: Element,
    range: f32,
    #[serde(alias = "bIsRare")]
    is_rare: bool,
    cost: Option<Drop>,
    tags: Vec<String>,
}

#[derive(AttributeData, Deserialize, Debug, Default)]
#[serde(default)]
struct Row {
    #[attribute]
    health: f32,
    loot: Vec<Drop>,
    spell: Option<Spell>,
    lines: Vec<String>,
    prices: BTreeMap<String, u32>,
}

fn cell(header: &str, text: &str) -> Result<Row, SheetError> {
    let file = format!("---,Health,{header}\nImp,10,\"{}\"", text.replace('"', "\"\""));
    Ok(sheet::from_bytes("r.csv", file.as_bytes())?.into_rows().remove(0))
}

fn drop_of(item: &str, quantity: u32) -> Drop {
    Drop { item_id: item.into(), quantity }
}

#[test]
fn array_of_structs_loads() {
    let row = cell("Loot", r#"((ItemId=coin,Quantity=3),(ItemId="rusty axe",Quantity=1))"#).unwrap();
    assert_eq!(row.loot, [drop_of("coin", 3), drop_of("rusty axe", 1)]);
}

#[test]
fn members_of_every_kind_load() {
    let text = r#"(Title=NSLOCTEXT("", "k", "Say \"hi\", (now)"),Element=EElement::Fire,Range=1.500,bIsRare=True,
        Cost=(ItemId=0106,Quantity_4_0123456789ABCDEF0123456789ABCDEF=2),Tags=(Damage.Fire,"a,b"))"#;
    let expected = Spell {
        title: "Say \"hi\", (now)".into(),
        element: Element::Fire,
        range: 1.5,
        is_rare: true,
        cost: Some(drop_of("0106", 2)),
        tags: vec!["Damage.Fire".into(), "a,b".into()],
    };
    assert_eq!(cell("Spell", text).unwrap().spell, Some(expected));
    assert_eq!(cell("Lines", r#"(INVTEXT("Hi"),LOCTEXT("k", "Bye"))"#).unwrap().lines, ["Hi", "Bye"]);
    for text in [r#"(("axe", 3),("rusty pan", 4))"#, "((axe, 3),(rusty pan, 4))"] {
        assert_eq!(cell("Prices", text).unwrap().prices, [("axe".into(), 3), ("rusty pan".into(), 4)].into());
    }
}

#[test]
fn bad_members_and_broken_brackets_are_errors() {
    let error = cell("Loot", "((ItemId=coin,Quantity=lots))").unwrap_err();
    assert_eq!(error.to_string(), "r.csv:2: `lots` is not a number (row `Imp`, column C `Loot`)");
    for text in ["((ItemId=coin,Quantity=3)", "((ItemId=coin,3))", &"(".repeat(10_000)] {
        assert!(cell("Loot", text).is_err(), "{text}");
    }
}

#[test]
fn localised_text_gives_its_source_string() {
    let sheet =
        load::<Unit>("u.csv", "Name,MaxHP\n\"NSLOCTEXT(\"\"Units\"\", \"\"imp\"\", \"\"Fire Imp\"\")\",10");
    assert_eq!(sheet.get("Fire Imp"), Some(&unit("Fire Imp", 10.0)));
    let sheet = load::<Unit>("u.json", r#"[{"Name": "INVTEXT(\"Imp\")", "MaxHP": 1}]"#);
    assert_eq!(sheet.rows(), [unit("Imp", 1.0)]);
    assert_eq!(csv("Name,MaxHP\nNSLOCTEXT(soon),1"), [unit("NSLOCTEXT(soon)", 1.0)]);
}
