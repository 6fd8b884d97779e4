//! Text that is not Unicode.

use attr_core::sheet::{Fault, Options, Sheet, SheetError, Warning};

use crate::harness::*;

/// スライム and ポーション. The second byte of ポ is `|`.
const SHIFT_JIS: &[u8] =
    b"name,MaxHP\r\n\x83X\x83\x89\x83C\x83\x80,10\r\n\x83|\x81[\x83V\x83\x87\x83\x93,20\r\n";

fn read(label: &str, name: &str, bytes: &[u8]) -> Result<Sheet<Unit>, SheetError> {
    Options::new().encoding(label).from_bytes(name, bytes)
}

#[test]
fn named_encoding_is_used_without_a_warning() {
    for label in ["shift_jis", "Shift-JIS", " sjis ", "windows-31j"] {
        let sheet = read(label, "u.csv", SHIFT_JIS).unwrap();
        assert_eq!(sheet.rows(), [unit("スライム", 10.0), unit("ポーション", 20.0)]);
        assert_eq!(warnings(&sheet), [""; 0]);
    }
    let gbk = read("gbk", "u.json", b"[{\"name\": \"\xD6\xD0\xCE\xC4\", \"MaxHP\": 1}]").unwrap();
    assert_eq!(gbk.rows(), [unit("中文", 1.0)]);
    assert_eq!(warnings(&read("latin1", "u.csv", b"name,MaxHP\nZo\xEB,1").unwrap()), [""; 0]);
}

#[test]
fn without_one_the_warning_and_the_error_say_how_to_name_it() {
    let warning = warnings(&load::<Unit>("u.csv", SHIFT_JIS)).join("\n");
    for text in [warning, csv_error(b"name,\x91\xCC\x97\xCD\nImp,10")] {
        assert!(text.contains("not UTF-8") && text.contains("Options::encoding"), "{text}");
    }
}

#[test]
fn file_that_was_saved_again_as_utf_8_is_noticed() {
    let marked = read("gbk", "u.csv", "\u{FEFF}name,MaxHP\nZoë,1".as_bytes()).unwrap();
    assert_eq!(marked.rows(), [unit("Zoë", 1.0)]);
    let unmarked = read("gbk", "u.csv", "name,MaxHP\nZoë,1".as_bytes()).unwrap();
    assert_eq!(unmarked.warnings()[0].kind(), &Warning::LikeUtf8("GBK"));
}

#[test]
fn unknown_label_and_wrong_encoding_are_errors() {
    let error = read("klingon", "u.csv", SHIFT_JIS).unwrap_err();
    assert_eq!(error.errors()[0].kind(), &Fault::UnknownEncoding("klingon".into()));
    let error = read("utf-8", "u.csv", SHIFT_JIS).unwrap_err();
    assert_eq!(
        (error.errors()[0].line(), error.errors()[0].kind()),
        (Some(2), &Fault::WrongEncoding("UTF-8"))
    );
}
