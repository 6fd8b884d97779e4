//! Which column gives which field, and which gives the key.

use attr_core::{
    prelude::*,
    sheet::{Fault, Options},
};
use serde::Deserialize;

use crate::harness::*;

#[test]
fn spellings_of_a_header_are_one_column() {
    for header in
        ["Max Health", "max_health", "MAXHEALTH", "MaxHealth (hp)", "MaxHP", "max hp", "Health (max)"]
    {
        let sheet = load::<Unit>("units.csv", format!("Name,{header}\nAda,120"));
        assert_eq!(sheet.rows(), [unit("Ada", 120.0)], "{header}");
        assert_eq!(warnings(&sheet), [""; 0]);
    }
}

#[test]
fn column_matches_field_variant_serde_name_or_label() {
    #[derive(AttributeData, Deserialize)]
    struct Hero {
        #[serde(rename = "str", alias = "might")]
        #[attribute(type = "Strength", label = "Raw power")]
        muscle: f32,
    }
    for header in ["muscle", "Strength", "STR", "might", "Raw Power"] {
        assert_eq!(load::<Hero>("h.csv", format!("{header}\n21")).rows()[0].muscle, 21.0, "{header}");
    }
}

#[test]
fn unknown_column_is_a_warning_with_the_nearest_name() {
    let sheet = load::<Unit>("units.csv", "Name,Max Health,Atack,Lore\nAda,120,9,Born at sea");
    assert_eq!(sheet.rows(), [unit("Ada", 120.0)]);
    assert_eq!(
        warnings(&sheet),
        [
            "units.csv:1: ignored a column that matches nothing; did you mean `attack`? (column C `Atack`)",
            "units.csv:1: ignored a column that matches nothing (column D `Lore`)",
        ]
    );
}

#[test]
fn misspelt_required_column_is_one_error_with_a_suggestion() {
    let error = refuse("units.csv", "Name,Max Helth\nAda,120\nBo,130");
    assert_eq!(error.errors().len(), 1);
    assert_eq!(error.errors()[0].kind(), &Fault::MissingColumn("max_health".into()));
    assert!(error.to_string().contains("did you mean `max_health`?"), "{error}");
}

#[test]
fn unreal_row_names_fill_the_name_and_are_keys() {
    let sheet = load::<Unit>("units.csv", "---,MaxHP\n\"Ada\",\"120.000000\"\n\"Bo\",\"90.000000\"\n");
    assert_eq!(sheet.rows(), [unit("Ada", 120.0), unit("Bo", 90.0)]);
    assert_eq!(sheet.get("Bo"), Some(&unit("Bo", 90.0)));
    assert_eq!(warnings(&sheet), [""; 0]);
}

#[test]
fn unreal_data_table_loads_into_a_struct_without_a_name() {
    #[derive(AttributeData, Deserialize)]
    struct Tier {
        #[attribute]
        max_hp: f32,
        #[attribute]
        attack_speed: f32,
    }
    let sheet = load::<Tier>("t.csv", "\u{FEFF}Name,MaxHP,AttackSpeed\nT1,80,1\nT2,95,1.15\n");
    let tier = sheet.get("T2").unwrap();
    assert_eq!((tier.max_hp, tier.attack_speed), (95.0, 1.15));
    assert_eq!(warnings(&sheet), [""; 0]);
}

#[test]
fn repeated_name_warns_but_repeated_declared_key_is_an_error() {
    let sheet = load::<Unit>("units.csv", "Name,MaxHP\nImp,1\nImp,2");
    assert_eq!((sheet.rows().len(), sheet.get("Imp")), (2, Some(&unit("Imp", 1.0))));
    assert_eq!(
        warnings(&sheet),
        ["units.csv:3: line 2 has the same key, and look-up finds that row (row `Imp`)"]
    );
    assert_eq!(
        csv_error("---,MaxHP\nImp,1\nImp,2"),
        "units.csv:3: this row was already given on line 2 (row `Imp`)"
    );
}

#[test]
fn any_column_can_be_chosen_as_the_key() {
    let text = b"Name,Code,MaxHP\nAda,007,120";
    let sheet = Options::new().key("code").from_bytes::<Unit>("units.csv", text).unwrap();
    assert_eq!(sheet.entries().collect::<Vec<_>>(), [(Some("007"), &unit("Ada", 120.0))]);
    let error = Options::new().key("slug").from_bytes::<Unit>("units.csv", text).unwrap_err();
    assert_eq!(error.errors()[0].kind(), &Fault::MissingColumn("slug".into()));
}

#[test]
fn field_that_has_a_column_is_not_suggested() {
    for header in ["Name,MaxHP,Attack,Attack2", "Name,MaxHP,Attack2,Attack", "Name,MaxHP,Max Helth,Attack"] {
        let found = warnings(&load::<Unit>("units.csv", &format!("{header}\nAda,120,9,9")));
        assert!(found.len() == 1 && found[0].contains("matches nothing (column"), "{found:?}");
    }
}

#[test]
fn key_is_suggested_only_while_some_row_lacks_it() {
    let suggests = |bo: &str| {
        let text = format!("Ada = {{ max_health = 1, attack = 2 }}\nBo = {{ max_health = 1, {bo} }}");
        warnings(&load::<Unit>("units.toml", &text))[0].contains("did you mean `attack`?")
    };
    assert_eq!([suggests("atack = 3"), suggests("atack = 3, attack = 4")], [true, false]);
}

#[test]
fn a_table_that_is_pasted_into_a_cell_is_not_taken_for_the_header() {
    for note in ["x;name;max_health;attack;armor;", "Old:\nname\tmax_health\tattack\tarmor\nBo\t1\t2\t3\n"] {
        let file = format!("name,max_health,note\nAda,120,\"{note}\"\nImp,40,\n");
        assert_eq!(csv(file), [unit("Ada", 120.0), unit("Imp", 40.0)], "{note}");
    }
}
