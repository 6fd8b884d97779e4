//! A whole file, read as rows and as curves in every format.

#![no_main]

use attr_core::{
    prelude::*,
    sheet::{self, Curves, Options},
};
use attr_fuzz::row::{Row, assert_explained};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let options = match file.len() % 8 {
        0 => Options::new().key("name"),
        1 => Options::new().table("units"),
        _ => Options::new(),
    };
    for name in ["a.csv", "a.json", "a.toml", "a.ron"] {
        match options.from_bytes::<Row>(name, file) {
            Ok(sheet) => {
                assert!(sheet.warnings().iter().all(|warning| !warning.to_string().is_empty()));
                assert!(sheet.entries().filter_map(|(key, _)| key).all(|key| sheet.get(key).is_some()));
                sheet.rows().iter().for_each(check_row);
            }
            Err(error) => assert_explained(&error, file),
        }
        match options.curves_from_bytes::<Row>(name, file) {
            Ok(curves) => {
                assert!(curves.warnings().iter().all(|warning| !warning.to_string().is_empty()));
                check_curves(&curves);
                curves.groups().take(4).for_each(|(_, group)| check_curves(group));
            }
            Err(error) => assert_explained(&error, file),
        }
    }
});

/// It is in range, and its attributes read back the same.
fn check_row(row: &Row) {
    row.validate().unwrap();
    let copy = sheet::from_bytes::<Row>("copy.json", &serde_json::to_vec(&[row]).unwrap());
    if !row.name.trim().is_empty() {
        assert_eq!(Attributes::new(&copy.unwrap().rows()[0]), Attributes::new(row));
    }
}

/// Each level, and each point between two, gives values that are in range.
fn check_curves(curves: &Curves<Row>) {
    let levels = curves.levels();
    let between = levels.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    for level in between.chain(levels.iter().copied()).take(12).chain([f64::NAN, f64::MIN, f64::INFINITY]) {
        for field in Row::FIELDS {
            let Some(value) = curves.value(field.attribute(), level) else { continue };
            let range = field.min().unwrap_or(f64::MIN)..=field.max().unwrap_or(f64::MAX);
            assert!(range.contains(&value), "{} is {value} at {level}", field.name());
        }
        if let Ok(mut row) = curves.at(level) {
            row.validate().unwrap();
            curves.apply(level / 2.0, &mut row);
        }
    }
}
