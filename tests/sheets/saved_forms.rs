//! One table, as different programs and people save it.

use attr_core::sheet::{self, Warning};

use crate::harness::*;

const CLEAN: &str = include_str!("samples/units.csv");

/// The sample with another separator.
fn separated_by(separator: &str) -> String {
    CLEAN.replace(',', separator).replace(&format!("Brann{separator}"), "Brann,")
}

#[test]
fn every_format_gives_the_same_rows_from_a_path() {
    for name in ["units.csv", "units.json", "units.toml", "units.ron"] {
        let sheet = sheet::load::<Unit>(sample_path(name)).unwrap();
        assert_eq!(sheet.rows(), sample(), "{name}");
        assert_eq!(sheet.get("Imp"), sample().last());
        assert_eq!(warnings(&sheet), [""; 0]);
    }
}

#[test]
fn byte_order_mark_is_not_part_of_the_header() {
    assert_eq!(csv(format!("\u{FEFF}{CLEAN}")), sample());
}

#[test]
fn utf16_loads_in_either_order_with_or_without_a_mark() {
    for text in [separated_by("\t"), format!("\u{FEFF}{CLEAN}")] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(csv(text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()), sample());
        }
    }
}

#[test]
fn windows_1252_loads_with_a_warning() {
    let sheet = load::<Unit>("units.csv", b"Name,MaxHP\nZo\xEB\x92s imp,40");
    assert_eq!(sheet.rows(), [unit("Zoë’s imp", 40.0)]);
    assert_eq!(sheet.warnings()[0].kind(), &Warning::LegacyEncoding);
}

#[test]
fn any_line_end_loads_and_counts_lines() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(csv(CLEAN.lines().collect::<Vec<_>>().join(end)), sample());
        let bad = "Title\n\nName,MaxHP\n\"Two\nlines\",1\n\nBo,x\n".replace('\n', end);
        assert_eq!(refuse("units.csv", bad).errors()[0].line(), Some(7), "{end:?}");
    }
}

#[test]
fn tabs_bars_and_padded_separators_load() {
    for separator in ["\t", ";", "|", ", ", " ; "] {
        assert_eq!(csv(separated_by(separator)), sample(), "{separator:?}");
    }
}

#[test]
fn semicolons_with_decimal_commas_load() {
    let text = separated_by(";").replace('.', ",");
    assert_eq!(csv(&text), sample());
    assert_eq!(warnings(&load::<Unit>("units.csv", format!("sep=;\n{text}"))), [""; 0]);
}

#[test]
fn title_and_captions_above_the_header_are_skipped_with_warnings() {
    let text = format!("Units, second draft\n\n,Health,,Attack,Defence,,\n{CLEAN}");
    let sheet = load::<Unit>("units.csv", text);
    assert_eq!(sheet.rows(), sample());
    assert_eq!(skipped(&sheet), [1, 3]);
}

#[test]
fn blank_rows_and_blank_edge_columns_are_nothing() {
    let padded: String = CLEAN.lines().map(|line| format!(",{line},,\n,,,\n  \n\n")).collect();
    let sheet = load::<Unit>("units.csv", padded);
    assert_eq!(sheet.rows(), sample());
    assert_eq!(warnings(&sheet), [""; 0]);
}

#[test]
fn comments_notes_and_repeated_headers_are_skipped_with_warnings() {
    let sheet =
        load::<Unit>("units.csv", "Name,MaxHP,Note\n# bosses\nAda,9\n,,ask Bo\nName,MaxHP,Note\n#1,8");
    assert_eq!(sheet.rows(), [unit("Ada", 9.0), unit("#1", 8.0)]);
    assert_eq!(skipped(&sheet), [2, 4, 5]);
}

#[test]
fn units_or_types_under_the_header_are_skipped_with_a_warning() {
    for caption in [",-,-", ",hp,%", "(text),(hp),[%]", "string,int32,float", "String,u32,f32", "---,---,---"]
    {
        let sheet = load::<Unit>("units.csv", format!("Name,MaxHP,Critical Rate\n{caption}\nAda,9,0"));
        assert_eq!(sheet.rows(), [unit("Ada", 9.0)], "{caption}");
        assert_eq!(skipped(&sheet), [2]);
    }
}

#[test]
fn bad_first_row_is_not_taken_for_units() {
    for row in ["Ada,n/a,n/a", "Ada,-,-", "Ada,float,0.5", ",2x,3x"] {
        let error = refuse("units.csv", format!("Name,MaxHP,Critical Rate\n{row}\nBo,9,0"));
        assert_eq!(error.errors()[0].line(), Some(2), "{row}");
    }
}

#[test]
fn totals_that_add_up_are_skipped_with_a_warning() {
    let sheet = load::<Unit>("units.csv", format!("{CLEAN}Total,14590.75,13490.5,1542,13.0,0.425,1935.75"));
    assert_eq!(sheet.rows(), sample());
    assert_eq!(skipped(&sheet), [6]);

    let text = "Name,MaxHP\nA,1\nB,2\nSubtotal,3\nC,4\nD,5\nSubtotal,9\nGrand total:,12";
    let sheet = load::<Unit>("units.csv", text);
    assert_eq!(sheet.rows(), [unit("A", 1.0), unit("B", 2.0), unit("C", 4.0), unit("D", 5.0)]);
    assert_eq!(skipped(&sheet), [4, 7, 8]);
}

#[test]
fn row_that_is_only_named_like_a_summary_is_kept_with_a_warning() {
    for name in ["Total", "Average"] {
        let sheet = load::<Unit>("units.csv", format!("Name,MaxHP\nWeak,50\nStrong,150\n{name},100"));
        assert_eq!(sheet.get(name), Some(&unit(name, 100.0)));
        assert_eq!(sheet.warnings()[0].kind(), &Warning::LikeSummary);
    }
}

#[test]
fn header_alone_is_an_empty_sheet_with_a_warning() {
    let sheet = load::<Unit>("units.csv", "Name,MaxHP\n");
    assert_eq!(sheet.rows(), []);
    assert_eq!(warnings(&sheet), ["units.csv: the file has no rows"]);
}

#[test]
fn second_table_is_an_error_and_does_not_displace_the_first() {
    let error = refuse("units.csv", "Name,MaxHP\nAda,5\n\nName,MaxHP,Armor\nBo,7,1");
    assert_eq!(error.errors()[0].line(), Some(4));
}

#[test]
fn commented_out_row_is_kept_with_a_warning() {
    for name in ["# Ada", "#Ada", "//Ada"] {
        let sheet = load::<Unit>("units.csv", format!("Name,MaxHP\n{name},5"));
        assert_eq!(sheet.rows(), [unit(name, 5.0)]);
        assert_eq!(sheet.warnings()[0].kind(), &Warning::LikeComment);
    }
}

#[test]
fn a_declared_separator_holds_for_a_single_column() {
    #[derive(attr_core::AttributeData, serde::Deserialize)]
    struct Row {
        #[attribute]
        speed: f32,
    }
    for first in ["sep=;", "\u{FEFF}sep=;", "\"sep=;\"", "SEP=|", "sep=\t"] {
        let sheet = load::<Row>("a.csv", format!("{first}\r\nSpeed\r\n1,5\r\n2"));
        assert_eq!(sheet.rows().iter().map(|row| row.speed).collect::<Vec<_>>(), [1.5, 2.0], "{first}");
        assert_eq!(warnings(&sheet), [""; 0]);
    }
    assert_eq!(csv(format!("sep=;\n{CLEAN}")), sample());
}

#[test]
fn a_cell_of_two_lines_is_the_same_with_either_line_end() {
    assert_eq!(csv("Name,MaxHP\r\n\"Two\r\nlines\",1\r\n"), [unit("Two\nlines", 1.0)]);
}
