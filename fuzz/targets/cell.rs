//! One cell, in a column that the first byte chooses.

#![no_main]

use attr_core::{
    prelude::*,
    sheet::{DecimalMark, Options},
};
use attr_fuzz::row::{Row, assert_explained};

const COLUMNS: [&str; 14] = [
    "health",
    "attack",
    "armor",
    "critical_rate",
    "Critical Rate (%)",
    "move_speed",
    "luck",
    "id",
    "note",
    "boss",
    "glyph",
    "class",
    "drops",
    "prices",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, Ok(cell))) = data.split_first().map(|(first, rest)| (first, str::from_utf8(rest)))
    else {
        return;
    };
    let column = COLUMNS[usize::from(choice) % COLUMNS.len()];
    // The numbers differ, so that the last row cannot be a total.
    let file = format!("name,max_health,{column}\nBo,400,\nAda,500,\"{}\"\n", cell.replace('"', "\"\""));
    for mark in [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)] {
        let options = mark.map_or(Options::new(), |mark| Options::new().decimal_mark(mark));
        let loaded = options.from_bytes::<Row>("a.csv", file.as_bytes());
        let loaded = loaded.inspect_err(|error| assert_explained(error, file.as_bytes()));
        let row = loaded
            .as_ref()
            .ok()
            .map(|sheet| sheet.iter().find(|row| row.name == "Ada").expect("the row was lost"));
        assert!(row.is_none_or(|row| row.validate().is_ok()), "{row:?}");

        // Whatever Rust reads as a number, a sheet reads as the same one.
        let number = cell.parse::<f64>().ok().filter(|number| number.is_normal() && number.abs() < 1e15);
        if column == "armor" && mark == Some(DecimalMark::Point) && number.is_some() && cell.len() <= 400 {
            assert_eq!(row.map(|row| row.armor), number);
        }
        if let ("note", Some(note)) = (column, row.and_then(|row| row.note.as_ref())) {
            assert!(cell.contains(note.as_str()), "{note:?}");
        }
    }
});
