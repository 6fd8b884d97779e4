//! The blank sheet.

use attr_core::{prelude::*, sheet};
use serde::Deserialize;

use crate::harness::*;

#[test]
fn filled_template_loads_without_warnings() {
    let template = sheet::template::<Unit>();
    assert_eq!(template, "name,max_health,health,attack,armor,critical_rate,move_speed\r\n");
    let sheet = load::<Unit>("units.csv", template + "Ada,120,,,,,");
    assert_eq!(sheet.rows(), [unit("Ada", 120.0)]);
    assert_eq!(warnings(&sheet), [""; 0]);
}

#[test]
fn template_leaves_out_what_a_formula_decides() {
    #[derive(AttributeData, Deserialize)]
    struct Hero {
        #[attribute]
        vitality: f32,
        #[attribute(formula = 20.0 * vitality)]
        max_health: f32,
        #[attribute(formula = armor + vitality)]
        armor: f32,
    }
    assert_eq!(sheet::template::<Hero>(), "vitality,armor\r\n");
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_load_again() {
    #[derive(AttributeData, Deserialize)]
    struct Odd {
        #[serde(rename = "=SUM(A2)")]
        formula: u8,
        #[serde(rename = "a;\"b\"")]
        separator: u8,
        #[serde(rename = "007")]
        number: u8,
        #[serde(rename = "true")]
        truth: u8,
        #[serde(rename = "größe")]
        size: u8,
        #[attribute]
        weight: u8,
    }
    let template = sheet::template::<Odd>();
    assert_eq!(template, "\u{FEFF}'=SUM(A2),\"a;\"\"b\"\"\",'007,'true,größe,weight\r\n");
    let sheet = load::<Odd>("odd.csv", template + "1,2,3,4,5,6");
    let odd = &sheet.rows()[0];
    assert_eq!([odd.formula, odd.separator, odd.number, odd.truth, odd.size, odd.weight], [1, 2, 3, 4, 5, 6]);
}

#[test]
fn template_does_not_begin_as_a_sylk_file() {
    #[derive(AttributeData, Deserialize)]
    struct Item {
        #[serde(rename = "ID")]
        id: u8,
        #[attribute]
        weight: u8,
    }
    let template = sheet::template::<Item>();
    assert_eq!(template, "\u{FEFF}ID,weight\r\n");
    assert_eq!(load::<Item>("items.csv", template + "7,2").rows()[0].id, 7);
}

#[test]
fn template_of_a_flattened_struct_has_every_needed_column() {
    #[derive(Deserialize)]
    struct Look {
        icon: String,
        frames: u8,
    }
    #[derive(AttributeData, Deserialize)]
    struct Item {
        name: String,
        #[serde(flatten)]
        look: Look,
        #[attribute]
        weight: u8,
    }
    let template = sheet::template::<Item>();
    assert_eq!(template, "name,icon,frames,weight\r\n");
    let sheet = load::<Item>("items.csv", template + "Bow,0106,4,2");
    let item = &sheet.rows()[0];
    assert_eq!((&*item.name, &*item.look.icon, item.look.frames, item.weight), ("Bow", "0106", 4, 2));
}
