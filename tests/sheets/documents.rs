//! Rows in JSON, TOML and RON.

use attr_core::{
    prelude::*,
    sheet::{Fault, Options},
};
use serde::Deserialize;

use crate::harness::*;

#[test]
fn rows_keyed_by_name_take_the_key_as_their_name_in_file_order() {
    for (name, text) in [
        ("u.json", r#"{"Zed": {"max_health": 9}, "Ada": {"MaxHP": 120}}"#),
        ("u.json", r#"{"version": 2, "units": {"Zed": {"max_health": 9}, "Ada": {"max_health": 120}}}"#),
        ("u.toml", "[Zed]\nmax_health = 9\n[Ada]\nmax_health = 120"),
        ("u.TOML", "title = 'Units'\n[units.Zed]\nmax_health = 9\n[units.Ada]\n'Max Health' = 120"),
        ("u.ron", r#"{"Zed": (max_health: 9), "Ada": Unit(max_health: Some(120.0))}"#),
    ] {
        let sheet = load::<Unit>(name, text);
        assert_eq!(sheet.rows(), [unit("Zed", 9.0), unit("Ada", 120.0)], "{text}");
        assert_eq!(sheet.get("Ada"), Some(&unit("Ada", 120.0)));
    }
}

#[test]
fn roster_keyed_by_id_loads_with_nulls_lists_and_negative_armour() {
    #[derive(AttributeData, Deserialize)]
    struct Hero {
        id: u32,
        localized_name: String,
        roles: Vec<String>,
        #[attribute(alias = "base_armor")]
        armor: f32,
        #[attribute(min = 0, default = 0.6)]
        turn_rate: f32,
    }
    let text = r#"{
        "2": {"id": 2, "name": "npc_a", "roles": ["Tank"], "base_armor": -1, "turn_rate": null, "localized_name": "Ada"},
        "10": {"name": "npc_b", "roles": [], "base_armor": 3, "turn_rate": 0.9, "localized_name": "Bo"}
    }"#;
    let sheet = load::<Hero>("heroes.json", text);
    let rows: Vec<_> = (&sheet)
        .into_iter()
        .map(|h| (h.id, &*h.localized_name, h.roles.len(), h.armor, h.turn_rate))
        .collect();
    assert_eq!(rows, [(2, "Ada", 1, -1.0, 0.6), (10, "Bo", 0, 3.0, 0.9)]);
    assert_eq!(sheet.get("10").unwrap().localized_name, "Bo");
}

#[test]
fn lone_row_is_a_sheet_of_one() {
    assert_eq!(load::<Unit>("u.toml", "name = 'Ada'\nmax_health = 120").rows(), [unit("Ada", 120.0)]);
}

#[test]
fn json_may_have_comments_trailing_commas_and_quoted_numbers() {
    let text = "\u{FEFF}// units\r\n[{\"Name\": \"Ada\", \"Max Health\": \"1,200.5\", \"armor\": \"\",},]";
    assert_eq!(load::<Unit>("u.json", text).rows(), [unit("Ada", 1200.5)]);
}

#[test]
fn value_out_of_range_names_its_line_row_and_key() {
    for (name, text) in [
        ("u.json", "{\"Ada\": {\n\"max_health\": 5,\n\"critical_rate\": 1.5}}"),
        ("u.toml", "[Ada]\nmax_health = 5\ncritical_rate = 1.5"),
        ("u.ron", "{\"Ada\": (\nmax_health: 5,\ncritical_rate: 1.5)}"),
    ] {
        assert_eq!(
            refuse(name, text).to_string(),
            format!(
                "{name}:3: CriticalRate is 1.5, above its maximum of 1 (row `Ada`, column `critical_rate`)"
            )
        );
    }
}

#[test]
fn what_is_no_finite_number_is_refused_in_every_format() {
    for (name, text) in [
        ("u.toml", "[Ada]\nmax_health = nan"),
        ("u.toml", "[Ada]\nmax_health = inf"),
        ("u.ron", "{\"Ada\":\n(max_health: NaN)}"),
        ("u.json", "{\"Ada\":\n{\"max_health\": NaN}}"),
        ("u.json", "{\"Ada\":\n{\"max_health\": true}}"),
        ("u.json", "{\"Ada\":\n{\"max_health\": [5]}}"),
    ] {
        assert_eq!(refuse(name, text).errors()[0].line(), Some(2), "{text}");
    }
}

#[test]
fn repeated_row_or_field_is_refused_and_not_overwritten() {
    let rows = refuse("u.json", r#"{"Ada": {"max_health": 1}, "Ada": {"max_health": 2}}"#);
    assert!(matches!(rows.errors()[0].kind(), Fault::DuplicateRow { .. }), "{rows}");
    for second in ["max_health", "MaxHP"] {
        let fields = refuse("u.json", format!(r#"{{"Ada": {{"max_health": 1, "{second}": 2}}}}"#));
        assert!(matches!(fields.errors()[0].kind(), Fault::DuplicateColumn { .. }), "{fields}");
    }
}

#[test]
fn keyed_row_that_has_no_attributes_is_not_dropped() {
    let error = refuse("u.json", r#"{"Ada": {"max_health": 1}, "Bo": {}}"#);
    assert_eq!(error.errors()[0].row(), Some("Bo"));
}

#[test]
fn several_tables_need_a_choice() {
    let text = "[[heroes]]\nname = 'Ada'\nmax_health = 120\n[[monsters]]\nname = 'Imp'\nmax_health = 40";
    let names = vec!["heroes".into(), "monsters".into()];
    assert_eq!(refuse("u.toml", text).errors()[0].kind(), &Fault::SeveralTables(names));
    let choose = |name| Options::new().table(name).from_bytes::<Unit>("u.toml", text.as_bytes());
    assert_eq!(choose("monsters").unwrap().rows(), [unit("Imp", 40.0)]);
    assert_eq!(choose("pets").unwrap_err().errors()[0].kind(), &Fault::NoSuchTable("pets".into()));
}

#[test]
fn pasted_no_break_space_in_toml_is_named() {
    for line in ["max_health\u{A0}= 5", "max_health =\u{A0}5", "\u{A0}max_health = 5"] {
        let error = refuse("u.toml", format!("[Ada]\n{line}")).to_string();
        assert!(error.starts_with("u.toml:2: ") && error.contains("U+00A0"), "{error}");
    }
}
