//! Numbers as people and spreadsheets spell them.

use attr_core::sheet::{DecimalMark, Fault, Options};

use crate::harness::*;

fn armor_file(cell: &str) -> String {
    format!("Name\tMaxHP\tArmor\nAda\t1\t{cell}")
}

fn rates(header: &str, cells: [&str; 2]) -> String {
    format!("Name,MaxHP,{header}\nAda,1,{}\nBo,1,{}", cells[0], cells[1])
}

#[test]
fn spellings_of_numbers_give_their_values() {
    for (cell, value) in [
        ("25%", 0.25),
        ("12,5 %", 0.125),
        (".2", 0.2),
        ("+5", 5.0),
        ("−3", -3.0),
        ("1.5E+3", 1500.0),
        ("1 200", 1200.0),
        ("1\u{202F}200,5", 1200.5),
        ("1'200.5", 1200.5),
        ("1,200.5", 1200.5),
        ("1.200,5", 1200.5),
        ("1,200,000", 1_200_000.0),
        ("１２．５", 12.5),
        ("$40", 40.0),
        ("'7", 7.0),
    ] {
        assert_eq!(csv(armor_file(cell))[0].armor, value, "{cell}");
    }
}

#[test]
fn accounting_negatives_are_negative() {
    for (cell, value) in [("(1.5)", -1.5), ("1.5-", -1.5), ("(25%)", -0.25), ("($1,200.50)", -1200.5)] {
        assert_eq!(csv(armor_file(cell))[0].armor, value, "{cell}");
    }
}

#[test]
fn text_that_is_no_number_is_refused() {
    for cell in [
        "2x",
        "NaN",
        "inf",
        "n/a",
        "#DIV/0!",
        "about 5",
        "1-2",
        "1/2",
        "1,2,3",
        "1 2",
        "-",
        "--5",
        "(-5)",
        "-5-",
        "(+5)",
        "5%%",
        "=1+1",
        "2024-01-05",
        "e5",
    ] {
        let error = refuse("units.csv", armor_file(cell));
        assert_eq!(error.errors()[0].kind(), &Fault::NotANumber(cell.into()));
    }
}

#[test]
fn number_too_large_for_its_field_is_refused() {
    for cell in ["1e39", "1e999", "-1e999"] {
        assert_eq!(refuse("units.csv", armor_file(cell)).errors()[0].column(), Some("Armor"), "{cell}");
    }
}

#[test]
fn integer_column_takes_zero_decimals_but_no_fraction() {
    assert_eq!(csv("Name,MaxHP,Attack\nAda,1,5.000000")[0].attack, 5);
    assert_eq!(
        csv_error("Name,MaxHP,Attack\nAda,1,5.5"),
        "units.csv:2: Attack is 5.5, but must be a whole number (row `Ada`, column C `Attack`)"
    );
}

#[test]
fn comma_groups_thousands_in_a_decimal_point_file() {
    assert_eq!(csv("Name,MaxHP,Armor\nAda,\"1,200\",1\nBo,1,2.5")[0].max_health, 1200.0);
}

#[test]
fn comma_is_the_decimal_mark_in_a_decimal_comma_file() {
    let units = csv("Name;MaxHP;Armor\nAda;1,200;1.200\nBo;1;2,5");
    assert_eq!((units[0].max_health, units[0].armor), (1.2, 1200.0));
}

#[test]
fn comma_is_an_error_where_the_file_does_not_tell() {
    for text in ["Name;MaxHP\nAda;1,200", "Name,MaxHP\nAda,\"1,200\"", "Name;MaxHP\nAda;1,200\nB;1,5\nC;1.5"]
    {
        assert_eq!(
            csv_error(text),
            "units.csv:2: the file does not show whether `1,200` has thousands or decimals; write `1200` or \
             `1,2000` (row `Ada`, column B `MaxHP`)"
        );
    }
}

#[test]
fn text_column_says_nothing_about_the_decimal_mark() {
    let error = refuse("units.csv", "Name;MaxHP\n2.5;1,200");
    assert_eq!(error.errors()[0].kind(), &Fault::AmbiguousNumber("1,200".into()));
}

#[test]
fn option_settles_the_decimal_mark() {
    for (mark, value) in [(DecimalMark::Point, 1200.0), (DecimalMark::Comma, 1.2)] {
        let sheet = Options::new().decimal_mark(mark).from_bytes::<Unit>("u.csv", b"Name;MaxHP\nAda;1,200");
        assert_eq!(sheet.unwrap().rows()[0].max_health, value);
    }
}

#[test]
fn percent_in_the_header_scales_the_column() {
    let units = csv(rates("Critical Rate (%)", ["25", "0.5"]));
    assert_eq!((units[0].critical_rate, units[1].critical_rate), (0.25, 0.005));
    let units = csv(rates("Critical Rate (%)", ["25%", "0"]));
    assert_eq!((units[0].critical_rate, units[1].critical_rate), (0.25, 0.0));
}

#[test]
fn fractions_under_a_percent_header_are_in_doubt_even_above_a_total() {
    let error = refuse("units.csv", rates("Critical Rate (%)", ["0.75", "0.5"]) + "\nTotal,2,1.25");
    assert_eq!(error.errors()[0].kind(), &Fault::AmbiguousPercent("0.75".into()));
}

#[test]
fn accounting_formats_load_with_the_currency_on_either_side() {
    for (cell, expected) in [
        (" $(40.00)", -40.0),
        ("$ (1,040.50)", -1040.5),
        ("($40.00)", -40.0),
        ("(40,50) €", -40.5),
        ("40,50- €", -40.5),
        ("(25)%", -0.25),
        ("₹40", 40.0),
        (" $-   ", 0.0),
        (" -   € ", 0.0),
    ] {
        assert_eq!(csv(format!("Name;MaxHP;Armor\nAda;1;{cell}"))[0].armor, expected, "{cell}");
    }
    for cell in ["$(-40)", "$", "$()", "(5%)%", "-"] {
        assert!(csv_error(format!("Name;MaxHP;Armor\nAda;1;{cell}")).contains("is not a number"), "{cell}");
    }
}
