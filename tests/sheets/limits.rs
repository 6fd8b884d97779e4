//! Large files load, and those past a limit are refused.

use attr_core::sheet::{self, Fault, Limit, SheetError, Warning};

use crate::harness::*;

#[track_caller]
fn assert_past(error: &SheetError, limit: Limit) {
    let faults: Vec<_> = error.errors().iter().map(|error| error.kind()).collect();
    assert_eq!(faults, [&Fault::PastLimit(limit)]);
}

#[test]
fn a_hundred_thousand_rows_load_in_every_format() {
    let rows = |row: fn(u32) -> String| (1..=100_000).map(row).collect::<String>();
    for (name, text) in [
        ("u.csv", format!("Name,MaxHP\n{}", rows(|n| format!("u{n},{n}\n")))),
        ("u.json", format!("{{{}}}", rows(|n| format!("\"u{n}\": {{\"MaxHP\": {n}}},\n")))),
        ("u.toml", rows(|n| format!("[u{n}]\nMaxHP = {n}\n"))),
        ("u.ron", format!("[{}]", rows(|n| format!("(name: \"u{n}\", MaxHP: {n}),\n")))),
    ] {
        let sheet = load::<Unit>(name, text);
        assert_eq!(sheet.rows().len(), 100_000);
        assert_eq!(sheet.get("u99999"), Some(&unit("u99999", 99_999.0)));
    }
}

#[test]
fn too_many_rows_are_refused() {
    assert_past(&refuse("u.csv", format!("MaxHP\n{}", "1\n".repeat(Limit::Rows.most() + 1))), Limit::Rows);
}

#[test]
fn columns_load_up_to_the_limit() {
    let file = |columns: usize| format!("Name,MaxHP{}\nAda,1", ",".repeat(columns - 2));
    assert_eq!(csv(file(Limit::Columns.most())), [unit("Ada", 1.0)]);
    assert_past(&refuse("u.csv", file(Limit::Columns.most() + 1)), Limit::Columns);
}

#[test]
fn oversized_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Limit::Bytes.most() as u64 + 1).unwrap();
    assert_past(&sheet::load::<Unit>(file.path()).unwrap_err(), Limit::Bytes);
}

#[test]
fn deep_nesting_is_refused() {
    let deep = "[".repeat(10_000) + &"]".repeat(10_000);
    assert_past(&refuse("u.json", &deep), Limit::Depth);
    assert_past(&refuse("u.ron", &deep), Limit::Depth);
    assert_eq!(refuse("u.toml", format!("a = {deep}")).errors().len(), 1);
}

#[test]
fn lists_of_problems_end_by_saying_that_there_are_more() {
    let most = Limit::Problems.most();
    let rows: String = (0..2 * most).map(|n| format!("u{n},x\n")).collect();
    let error = refuse("u.csv", format!("Name,MaxHP\n{rows}"));
    assert_eq!(error.errors().len(), most + 1);
    assert_eq!(error.errors()[most].kind(), &Fault::PastLimit(Limit::Problems));

    let sheet = load::<Unit>("u.csv", format!("Name,MaxHP\n{}", "Imp,1\n".repeat(2 * most)));
    assert_eq!((sheet.rows().len(), sheet.warnings().len()), (2 * most, most + 1));
    assert_eq!(sheet.warnings()[most].kind(), &Warning::More);
}
