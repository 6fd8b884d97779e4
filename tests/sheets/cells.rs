//! Blank cells, and the fields that are no attributes.

use std::collections::BTreeMap;

use attr_core::{prelude::*, sheet};
use serde::Deserialize;

use crate::harness::*;

#[derive(Deserialize, Debug, PartialEq)]
enum Reach {
    Melee,
    LongRange,
}

#[derive(AttributeData, Deserialize, Debug, PartialEq)]
struct Item {
    id: u32,
    reach: Reach,
    rare: bool,
    #[serde(default)]
    tags: Vec<String>,
    note: Option<String>,
    #[attribute(min = 0)]
    weight: f32,
}

#[test]
fn text_column_keeps_what_looks_like_a_number() {
    let names = ["50E7", "0106", "1.50", "null", "TRUE", "=A1"];
    let rows: String = names.iter().map(|name| format!("{name},1\n")).collect();
    assert_eq!(csv(format!("Name,MaxHP\n{rows}")), names.map(|name| unit(name, 1.0)));
}

#[test]
fn blank_cell_short_row_and_null_take_the_default_or_a_full_pool() {
    for row in ["Ada,120,,", "Ada,120", "Ada,120,null,NULL"] {
        assert_eq!(csv(format!("Name,MaxHP,Health,Move Speed\n{row}")), [unit("Ada", 120.0)], "{row}");
    }
    let json = r#"[{"name": "Ada", "max_health": 120, "health": null, "move_speed": null}]"#;
    assert_eq!(load::<Unit>("units.json", json).rows(), [unit("Ada", 120.0)]);
}

#[test]
fn blank_without_a_default_names_the_cell() {
    for row in ["Ada,", "Ada", "Ada,null"] {
        assert_eq!(
            csv_error(format!("Name,MaxHP\n{row}")),
            "units.csv:2: `max_health` is blank, and has no default (row `Ada`, column B `MaxHP`)"
        );
    }
    assert_eq!(
        csv_error("Name,MaxHP\n,5"),
        "units.csv:2: `name` is blank, and has no default (column A `Name`)"
    );
}

#[test]
fn formula_that_ignores_its_base_needs_no_column_and_fills_the_pool() {
    #[derive(AttributeData, Deserialize)]
    struct Hero {
        #[attribute(min = 0, max = max_health, pool)]
        health: f32,
        #[attribute(min = 1, formula = 20.0 * vitality)]
        max_health: f32,
        #[attribute]
        vitality: u8,
    }
    let sheet = load::<Hero>("h.csv", "Vitality\n7");
    assert_eq!(Attributes::new(&sheet.rows()[0]).get(HeroAttribute::Health), 140.0);
    assert_eq!(
        warnings(&load::<Hero>("h.csv", "Vitality,Max Health\n7,5")),
        [
            "h.csv:1: MaxHealth comes from its formula, so these numbers have no effect (column B `Max Health`)"
        ]
    );
}

#[test]
fn other_fields_are_read_as_their_types() {
    let text = "ID,Reach,Rare,Tags,Note,Weight\n\
                1,long range,TRUE,\"bow, wood\",old,2\n\
                2.0,Melee,no,,,3\n\
                3,MELEE,0,\"(\"\"a\"\",\"\"b\"\")\",,4";
    let item = |id, reach, rare, tags: &[&str], note: Option<&str>, weight| {
        let tags = tags.iter().map(|&tag| tag.into()).collect();
        Item { id, reach, rare, tags, note: note.map(Into::into), weight }
    };
    assert_eq!(
        load::<Item>("items.csv", text).rows(),
        [
            item(1, Reach::LongRange, true, &["bow", "wood"], Some("old"), 2.0),
            item(2, Reach::Melee, false, &[], None, 3.0),
            item(3, Reach::Melee, false, &["a", "b"], None, 4.0),
        ]
    );
}

#[test]
fn every_bad_cell_of_a_row_is_reported_whatever_its_type() {
    let error =
        sheet::from_bytes::<Item>("items.csv", b"ID,Reach,Rare,Weight\n-1,Mele,maybe,-2").unwrap_err();
    let columns: Vec<_> = error.errors().iter().map(|error| error.column().unwrap()).collect();
    assert_eq!(columns, ["ID", "Reach", "Rare", "Weight"]);
}

#[test]
fn flattened_map_takes_the_other_columns() {
    #[derive(AttributeData, Deserialize)]
    struct Open {
        name: String,
        #[attribute]
        weight: f32,
        #[serde(flatten)]
        rest: BTreeMap<String, String>,
    }
    let sheet = load::<Open>("o.csv", "Name,Weight,Code\n50E7,2,0106");
    let row = &sheet.rows()[0];
    assert_eq!((row.name.as_str(), row.weight), ("50E7", 2.0));
    assert_eq!(row.rest, BTreeMap::from([("Code".into(), "0106".into())]));
}

#[test]
fn field_that_serde_skips_or_defaults_is_still_read() {
    #[derive(AttributeData, Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "camelCase")]
    struct Strict {
        #[serde(skip)]
        #[attribute]
        max_mana: f32,
        #[serde(default)]
        #[attribute]
        mana_cost: u8,
    }
    let sheet = load::<Strict>("s.csv", "Max Mana,Mana Cost,Lore\n50,4,x");
    assert_eq!((sheet.rows()[0].max_mana, sheet.rows()[0].mana_cost), (50.0, 4));
}
