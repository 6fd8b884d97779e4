//! What a designer is told about a bad file.

use attr_core::sheet::{self, Fault};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::harness::*;

#[test]
fn every_error_comes_at_once_with_file_line_column_and_limit() {
    let text = "Name,Max Health,Critical Rate,MaxHP\nAda,2x,NaN\nBo,0,1.5\nCy,5,0,,9\nDi,5,0";
    assert_eq!(
        csv_error(text).lines().collect::<Vec<_>>(),
        [
            "units.csv:1: `max_health` is already given by column `Max Health` (column D `MaxHP`)",
            "units.csv:2: `2x` is not a number (row `Ada`, column B `Max Health`)",
            "units.csv:2: `NaN` is not a number (row `Ada`, column C `Critical Rate`)",
            "units.csv:3: MaxHealth is 0, below its minimum of 1 (row `Bo`, column B `Max Health`)",
            "units.csv:3: CriticalRate is 1.5, above its maximum of 1 (row `Bo`, column C `Critical Rate`)",
            "units.csv:4: the row has 5 cells, but the header has 4; put quotes around a cell that holds the \
             separator (row `Cy`)",
        ]
    );
}

#[test]
fn error_gives_its_place_as_data() {
    let error = refuse("data/units.csv", "Name,MaxHP\nAda,1\nBo,x");
    let [only] = error.errors() else { panic!("{error}") };
    assert_eq!(
        (only.file(), only.line(), only.row(), only.column(), only.column_number()),
        ("data/units.csv", Some(3), Some("Bo"), Some("MaxHP"), Some(2))
    );
}

#[test]
fn pool_above_its_maximum_is_refused_and_a_bad_maximum_is_one_error() {
    assert_eq!(
        csv_error("Name,MaxHP,Health\nAda,100,120"),
        "units.csv:2: Health is 120, above its maximum of 100 (row `Ada`, column C `Health`)"
    );
    assert_eq!(refuse("units.csv", "Name,MaxHP,Health\nAda,x,120").errors().len(), 1);
}

#[test]
fn unquoted_thousands_that_shift_a_row_are_refused() {
    let error = refuse("units.csv", "Name,MaxHP,Attack\nAda,1,200,\nBo,90,");
    assert!(matches!(error.errors()[0].kind(), Fault::LongRow { cells: 4, header: 3, .. }), "{error}");
}

#[test]
fn stray_quote_does_not_swallow_rows() {
    assert_eq!(
        csv_error("Name,MaxHP\nAda,1\n\"Bo,2\nCy,3"),
        "units.csv:3: a quote opens a cell and is never closed"
    );
    assert_eq!(csv("Name,MaxHP\n12\" Blade,2\nCy,3"), [unit("12\" Blade", 2.0), unit("Cy", 3.0)]);
}

#[test]
fn workbook_says_to_export_csv_whatever_its_name() {
    for (name, bytes) in [("u.xlsx", "PK\x03\x04\x14\0"), ("u.csv", "PK\x03\x04\x14\0"), ("u.XLS", "<html>")]
    {
        let error = refuse(name, bytes);
        assert_eq!(error.errors()[0].kind(), &Fault::Workbook);
        assert!(error.to_string().contains("export") && error.to_string().contains("CSV"), "{error}");
    }
}

#[test]
fn empty_headless_and_binary_files_name_the_cause() {
    for text in ["", "Ada,120\nBo,90"] {
        assert!(csv_error(text).starts_with("units.csv: found no header"));
    }
    assert_eq!(refuse("units.csv", "Name,MaxHP\nSir A\0da the Bold,120").errors()[0].kind(), &Fault::NotText);
}

#[test]
fn missing_file_is_named() {
    let error = sheet::load::<Unit>("no/such.csv").unwrap_err();
    assert!(matches!(error.errors()[0].kind(), Fault::Io { kind: std::io::ErrorKind::NotFound, .. }));
    assert!(error.to_string().starts_with("no/such.csv: cannot read the file"));
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_file_gives_valid_rows_or_an_error(
        name in select(&["units.csv", "units.json", "units.toml", "units.ron", "levels.csv"][..]),
        edits in vec((any::<Index>(), 0..6_usize, "[-\",;.%e9(){}\\[\\]:=#é−\u{A0}\r\n\t ]{0,3}"), 1..4),
    ) {
        use attr_core::AttributeData;

        let mut bytes = std::fs::read(sample_path(name)).unwrap();
        for (at, length, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + length).min(bytes.len()), text.bytes());
        }
        match sheet::from_bytes::<Unit>(name, &bytes) {
            Ok(sheet) => prop_assert!(sheet.rows().iter().all(|unit| unit.validate().is_ok())),
            Err(error) => prop_assert!(error.to_string().starts_with(name)),
        }
        match sheet::curves_from_bytes::<Unit>(name, &bytes) {
            Ok(curves) => for unit in curves.groups().filter_map(|(_, group)| group.at(15).ok()) {
                prop_assert!(unit.validate().is_ok());
            },
            Err(error) => prop_assert!(error.to_string().starts_with(name)),
        }
    }
}
