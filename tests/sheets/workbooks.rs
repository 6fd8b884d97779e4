//! Workbooks. `LibreOffice` Calc saved `samples/game.*`, which hold the same five worksheets.

use attr_core::{
    prelude::*,
    sheet::{self, Fault, Limit, Options, SheetError, Warning},
};
use serde::Deserialize;

use crate::{books::*, harness::*};

const SAVED: [&str; 3] = ["game.xlsx", "game.xls", "game.ods"];

fn saved(name: &str) -> Vec<u8> {
    std::fs::read(sample_path(name)).unwrap()
}

fn faults(error: &SheetError) -> Vec<(String, Fault)> {
    error.errors().iter().map(|error| (error.cell().unwrap_or_default(), error.kind().clone())).collect()
}

/// `Units` has a title, merged headers, formulas, percentages, a heading, and notes beside and below.
#[test]
fn worksheet_that_names_the_most_fields_is_read_in_every_format() {
    for name in SAVED {
        let sheet = sheet::load::<Unit>(sample_path(name)).unwrap();
        assert_eq!(sheet.rows(), sample(), "{name}");
        assert_eq!(skipped(&sheet), [1, 7, 11], "{name}");
        assert!(sheet.warnings().iter().all(|warning| warning.worksheet() == Some("Units")));
        assert_eq!(load::<Unit>("download", saved(name)).rows(), sample(), "{name}");
    }
}

#[test]
fn curves_are_found_beside_rows() {
    for name in SAVED {
        let curves = sheet::load_curves::<Unit>(sample_path(name)).unwrap();
        assert_eq!(curves.value(UnitAttribute::MaxHealth, 15), Some(200.0), "{name}");
        assert_eq!(curves.value(UnitAttribute::CriticalRate, 10), Some(0.14), "{name}");
    }
}

#[test]
fn cells_mean_what_their_export_would() {
    #[derive(AttributeData, Deserialize, Debug, PartialEq)]
    #[attribute(value = f64)]
    struct Item {
        id: String,
        #[attribute]
        weight: f64,
        #[attribute(unit = "percent")]
        bonus: f64,
        sold: bool,
        text: String,
        slots: Vec<u8>,
    }
    let export = "Id,Weight,Bonus (%),Sold,Text,Slots\n\
        0106,1.125,150%,TRUE,\"Two\nlines &  <more>\",11\n7,8.05,1%,FALSE,25%,\"14,15\"";
    for name in SAVED {
        assert_eq!(load::<Item>(name, saved(name)).rows(), load::<Item>("i.csv", export).rows(), "{name}");
    }
}

#[test]
fn error_names_the_worksheet_and_the_cell() {
    for name in SAVED {
        let error = Options::new().table("mistakes").from_bytes::<Unit>(name, &saved(name)).unwrap_err();
        let lines = [
            "Mistakes!B2: `2024-01-02` is not a number (row `Ada`, column B `MaxHP`)",
            "Mistakes!B3: `#DIV/0!` is not a number (row `Bo`, column B `MaxHP`)",
            "Mistakes!C4: CriticalRate is 1.5, above its maximum of 1 (row `Cy`, column C `Critical Rate (%)`)",
        ];
        assert_eq!(error.to_string(), lines.map(|line| format!("{name}:{line}")).join("\n"));
        let last = &error.errors()[2];
        assert_eq!(
            (last.worksheet(), last.line(), last.column_number()),
            (Some("Mistakes"), Some(4), Some(3))
        );
    }
}

#[test]
fn missing_worksheet_is_an_error() {
    for name in SAVED {
        let error = Options::new().table("Heroes").from_bytes::<Unit>(name, &saved(name)).unwrap_err();
        assert_eq!(error.to_string(), format!("{name}: there is no table named `Heroes`"));
    }
}

#[test]
fn of_equal_worksheets_the_first_visible_is_read_with_a_warning() {
    let sheets = ["_Old", "Easy", "Hard"].map(|name| (name, rows(&format!("Name,MaxHP\n{name},1"))));
    let sheet = load::<Unit>("u.xlsx", Xlsx { sheets: sheets.into(), ..Xlsx::default() }.bytes());
    assert_eq!(sheet.rows(), [unit("Easy", 1.0)]);
    assert_eq!(sheet.warnings()[0].kind(), &Warning::OtherWorksheet("Hard".into()));
}

#[test]
fn list_of_fields_does_not_displace_the_rows() {
    let sheets = vec![("Help", rows("MaxHP,1\nAttack,0\nArmor,0")), ("Units", rows("Name,MaxHP\nAda,5"))];
    assert_eq!(load::<Unit>("u.xlsx", Xlsx { sheets, ..Xlsx::default() }.bytes()).rows(), [unit("Ada", 5.0)]);
}

#[test]
fn table_may_name_a_group_of_columns() {
    let book = xlsx(rows(",Hero,Enemy\nName,MaxHP,MaxHP\nJab,10,20"));
    let sheet = Options::new().table("Enemy").from_bytes::<Unit>("u.xlsx", &book).unwrap();
    assert_eq!(sheet.rows(), [unit("Jab", 20.0)]);
}

#[test]
fn stored_numbers_keep_their_value_among_decimal_commas() {
    let sheet = load::<Unit>("u.xlsx", xlsx(rows("Name,MaxHP\nAda,1.125\nBo,2;5\nCy,1;125")));
    assert_eq!(sheet.rows(), [unit("Ada", 1.125), unit("Bo", 2.5), unit("Cy", 1.125)]);
}

#[test]
fn binary_error_of_a_formula_is_rounded_away() {
    let sheet = load::<Unit>("u.xlsx", xlsx(rows("Name,MaxHP,Attack\nAda,1,=110.00000000000001")));
    assert_eq!(sheet.rows()[0].attack, 110);
}

#[test]
fn formula_without_a_cached_value_is_an_error_where_it_is_read() {
    let uncomputed = |cell: &str| vec![(cell.to_owned(), Fault::UncomputedFormula)];
    for (text, cell) in [
        ("Name,MaxHP,Attack\nAda,1,=", "C2"),
        ("Name,MaxHP\n=,1", "A2"),
        ("Name,=\nAda,1", "B1"),
        ("=", "A1"),
    ] {
        assert_eq!(faults(&refuse("u.xlsx", xlsx(rows(text)))), uncomputed(cell), "{text}");
    }
    let row = format!(
        r#"<table:table-row>{}<table:table-cell table:formula="of:=1+1"/></table:table-row>"#,
        ods_text("Ada")
    );
    let error = refuse("u.ods", ods(&row));
    assert_eq!(faults(&error), uncomputed("B2"));
    assert!(error.to_string().starts_with("u.ods:Units!B2: the formula has no cached value"), "{error}");
    let curves = sheet::curves_from_bytes::<Unit>("u.xlsx", &xlsx(rows("Name,1,2\nArmor,1,=")));
    assert_eq!(faults(&curves.unwrap_err()), uncomputed("C2"));

    assert_eq!(load::<Unit>("u.xlsx", xlsx(rows("Name,MaxHP,Note\nAda,1,="))).rows(), [unit("Ada", 1.0)]);
}

#[test]
fn one_formula_without_a_value_is_found_among_others() {
    for cell in
        [r#"<c><f t="shared" si="0"/></c>"#, "<c><f>1</f><v/></c>", "<x:c><x:f>1</x:f><x:v></x:v></x:c>"]
    {
        let last = rows("Bo,1,@").replace(r#"<c t="inlineStr"><is><t>@</t></is></c>"#, cell);
        let error = refuse("u.xlsx", xlsx(rows("Name,MaxHP,Armor\nAda,=5,=2") + &last + &rows("Cy,=5,=2")));
        assert_eq!(faults(&error), [("C3".into(), Fault::UncomputedFormula)], "{cell}");
    }
}

#[test]
fn zero_that_a_library_gave_a_formula_is_no_value() {
    let book = |asks_to_be_calculated| {
        let sheets = vec![("Units", rows("Name,MaxHP,Armor\nAda,=5,0\nBo,1,=0"))];
        Xlsx { sheets, asks_to_be_calculated, ..Xlsx::default() }.bytes()
    };
    assert_eq!(load::<Unit>("u.xlsx", book(false)).rows(), [unit("Ada", 5.0), unit("Bo", 1.0)]);
    assert_eq!(faults(&refuse("u.xlsx", book(true))), [("C3".into(), Fault::UncomputedFormula)]);
}

#[test]
fn far_away_cell_is_refused_and_named() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    let error = refuse("u.xlsx", xlsx(rows("Name,MaxHP\nAda,1") + far));
    assert_eq!(faults(&error), [("XFD1048576".into(), Fault::PastLimit(Limit::Area))]);

    let wide = r#"<row><c r="XFD2"><v>1</v></c></row>"#;
    let error = refuse("u.xlsx", xlsx(rows("Name,MaxHP") + wide + &rows(&"Ada,1\n".repeat(1000))));
    assert_eq!(faults(&error), [("XFD2".into(), Fault::PastLimit(Limit::Area))]);

    let far = format!(
        r#"<table:table-row table:number-rows-repeated="999998"/>
        <table:table-row><table:table-cell table:number-columns-repeated="26"/>{}</table:table-row>"#,
        ods_text("x")
    );
    assert_eq!(faults(&refuse("u.ods", ods(&far))), [("AA1000000".into(), Fault::PastLimit(Limit::Area))]);
    assert_eq!(refuse("u.xls", saved("far.xls")).errors()[0].kind(), &Fault::PastLimit(Limit::Area));
}

#[test]
fn repeated_cells_are_counted_before_they_are_copied() {
    let row = |rows: u32, columns: u32| {
        ods(&format!(
            r#"<table:table-row table:number-rows-repeated="{rows}">
            <table:table-cell table:number-columns-repeated="{columns}" office:value="7"/></table:table-row>"#
        ))
    };
    assert_eq!(load::<Unit>("u.ods", row(3, 2)).rows(), vec![unit("7", 7.0); 3]);
    assert_eq!(refuse("u.ods", row(1_000_000, 16_000)).errors()[0].kind(), &Fault::PastLimit(Limit::Values));
}

#[test]
fn workbook_that_unpacks_past_the_limit_is_refused() {
    let sheets = vec![("Units", rows(&format!("Name,MaxHP\n{}", "$,1\n".repeat(300))))];
    let book = Xlsx { sheets, shared_string: &"x".repeat(1 << 20), ..Xlsx::default() }.bytes();
    assert_eq!(refuse("u.xlsx", book).errors()[0].kind(), &Fault::PastLimit(Limit::Unpacked));

    // The archive's directory gives each part's size 24 bytes into its entry.
    let declaring = |size: usize| {
        let mut book = xlsx(rows("Name,MaxHP\nAda,1"));
        let entry = book.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        book[entry + 24..][..4].copy_from_slice(&(size as u32).to_le_bytes());
        book[22..26].copy_from_slice(&(size as u32).to_le_bytes());
        refuse("u.xlsx", book)
    };
    assert_eq!(declaring(Limit::Unpacked.most()).errors()[0].kind(), &Fault::PastLimit(Limit::Unpacked));
    assert!(declaring(10).to_string().starts_with("u.xlsx: cannot read the workbook"));
}

#[test]
fn other_archives_and_locked_workbooks_name_the_cause() {
    let part = |name: &str, text: &str| (name.to_owned(), text.to_owned());
    assert_eq!(
        refuse("u.numbers", archive(&[part("Index/Document.iwa", "")])).errors()[0].kind(),
        &Fault::Workbook
    );
    let locked =
        archive(&[part("content.xml", "?"), part("META-INF/manifest.xml", "<manifest:encryption-data/>")]);
    assert_eq!(
        refuse("u.ods", locked).to_string(),
        "u.ods: the workbook needs a password; save it without one"
    );
}

#[test]
fn damaged_workbooks_never_panic() {
    for name in SAVED {
        let whole = saved(name);
        for at in (0..whole.len()).step_by(whole.len() / 60) {
            let cut = sheet::from_bytes::<Unit>(name, &whole[..at]);
            assert!(cut.is_err() || cut.is_ok_and(|sheet| sheet.rows() == sample()), "{name} cut at {at}");
            let mut bytes = whole.clone();
            bytes[at] ^= 0xFF;
            _ = sheet::from_bytes::<Unit>(name, &bytes);
        }
    }
}
