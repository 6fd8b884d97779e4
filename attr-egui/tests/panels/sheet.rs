//! Sheets as tables.

use std::{fs, thread, time::Duration};

use attr_core::{content::Severity, files::SaveError};
use attr_egui::{SheetEditor, SheetProblem};
use egui::{Event, Key};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::NamedTempFile;

use crate::studio::Gestures;

type Table = Harness<'static, SheetEditor>;

fn open(bytes: &[u8], encoding: Option<&str>) -> (Table, NamedTempFile) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let sheet = SheetEditor::open(&file, encoding).unwrap();
    (Harness::new_ui_state(|ui, sheet: &mut SheetEditor| sheet.show(ui), sheet), file)
}

fn enter(table: &mut Table, cell: &str, text: &str) {
    table.click(cell);
    table.event(Event::Text(text.into()));
    table.press(Key::Enter);
}

/// The file after one cell is typed over and saved.
fn saved(bytes: &[u8], encoding: Option<&str>, cell: &str, text: &str) -> Vec<u8> {
    let (mut table, file) = open(bytes, encoding);
    enter(&mut table, cell, text);
    table.click("Save");
    fs::read(&file).unwrap()
}

#[test]
fn a_save_changes_only_the_edited_cell() {
    for (file, cell, text, old, new) in [
        ("name,id,speed\nImp,007,1.50\nOrc,1e3,2", "C3", "3", ",2", ",3"),
        ("\u{FEFF}Units, v2\r\n\r\nname;speed\r\n\"Imp\";1,5\r\nOrc;2,5\r\n", "B4", "1,75", "1,5", "1,75"),
        ("sep=;\nspeed\n1,5\n", "A3", "2,5", "1,5", "2,5"),
        ("name\tnote\rImp\ta, b\r", "B2", "c, d", "a, b", "c, d"),
        ("name , speed\nImp  ,   1 \n", "B2", "22", "1", "22"),
        ("\"name\",\"note\",n\n\"Imp\",\"two\nlines, \"\"so\"\"\",1\n", "A2", "Elf", "Imp", "Elf"),
        ("name,note\nImp,plain\n", "B2", "a, \"b\"", "plain", "\"a, \"\"b\"\"\""),
        ("name,a,b\nImp\nOrc,1,2\n", "C2", "5", "Imp", "Imp,,5"),
    ] {
        let written = String::from_utf8(saved(file.as_bytes(), None, cell, text)).unwrap();
        assert_eq!(written, file.replacen(old, new, 1));
    }
}

#[test]
fn text_never_becomes_a_formula() {
    for (text, written) in [
        ("=1+1", "\" =1+1\""),
        ("@me", "\" @me\""),
        ("-2+3", "\" -2+3\""),
        ("+1 sword", "\" +1 sword\""),
        ("-40%", "-40%"),
    ] {
        let file = saved(b"name,n\nImp,1\n", None, "A2", text);
        assert_eq!(file, format!("name,n\n{written},1\n").as_bytes());
        assert_eq!(open(&file, None).0.control("A2").value().unwrap(), text);
    }
}

#[test]
fn the_encoding_is_kept() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert_eq!(saved(&utf16("\u{FEFF}a\tb\nx\t1\n"), None, "A2", "é"), utf16("\u{FEFF}a\tb\né\t1\n"));
    // ア and イ in Shift-JIS.
    let (file, other) = (b"a,b\n\x83\x41,1\n", b"a,b\n\x83\x43,1\n");
    assert_eq!(saved(file, Some("shift_jis"), "A2", "イ"), other);
    assert_eq!(saved(file, None, "B2", "7"), b"a,b\n\x83\x41,7\n");
    for (encoding, text, complaint) in
        [(None, "Imp", "name its encoding"), (Some("shift_jis"), "é", "lacks a character")]
    {
        let (mut table, _file) = open(file, encoding);
        enter(&mut table, "A2", text);
        assert!(table.shows(complaint) && !table.state().has_unsaved_edits());
    }
}

#[test]
fn keys_move_between_cells_and_escape_reverts() {
    let (mut table, _file) = open(b"a,b\n1,2\n3,4\n", None);
    table.click("A2");
    for (text, key) in [("5", Key::Tab), ("6", Key::Enter), ("7", Key::Escape)] {
        table.event(Event::Text(text.into()));
        table.press(key);
    }
    assert_eq!(table.state_mut().poll().unwrap(), b"a,b\n5,6\n3,4\n");
}

#[test]
fn rows_are_added_deleted_and_brought_back() {
    let (mut table, _file) = open(b"a;b\r\n1;2\r\n3;4", None);
    table.choose("Row 3", "Duplicate the row");
    table.choose("Row 1", "Add a row below");
    table.choose("Row 3", "Delete the row");
    assert_eq!(table.state_mut().poll().unwrap(), b"a;b\r\n;\r\n3;4\r\n3;4");
    (0..3).for_each(|_| table.click("Undo"));
    assert!(!table.state().has_unsaved_edits());
    table.click("Redo");
    assert_eq!(table.state_mut().poll().unwrap(), b"a;b\r\n1;2\r\n3;4\r\n3;4");
}

#[test]
fn a_change_on_disk_is_followed_and_never_overwritten() {
    let (mut table, file) = open(b"a,b\n1,2\n", None);
    thread::sleep(Duration::from_millis(20));
    fs::write(&file, "a,b\n1,3\n").unwrap();
    thread::sleep(Duration::from_millis(220));
    assert_eq!(table.state_mut().poll().unwrap(), b"a,b\n1,3\n");
    enter(&mut table, "A2", "9");
    fs::write(&file, "a,b\n1,4\n").unwrap();
    assert!(matches!(table.state_mut().save(), Err(SaveError::ChangedOnDisk { .. })));
    table.click("Reload");
    assert_eq!(table.control("B2").value().unwrap(), "4");
}

#[test]
fn a_problem_leads_to_its_cell_however_far_down() {
    let (mut table, _file) =
        open(format!("a,b\n\"two\nlines\",0\n{}", "x,1\n".repeat(5000)).as_bytes(), None);
    table.state_mut().set_problems([SheetProblem::new(Severity::Error, "too low").at(4000, 2)]);
    table.settle();
    assert!(!table.has_control("A3999"));
    table.get_by_label("B3999: too low").click();
    table.run_steps(6);
    assert!(table.has_control("A3999") && table.control("B3999").is_focused());
}
