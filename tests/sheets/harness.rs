//! The struct that most tests load, and short ways to load it.

use attr_core::{
    prelude::*,
    sheet::{self, Sheet, SheetError, Warning},
};
use serde::{Deserialize, de::DeserializeOwned};

#[derive(AttributeData, Deserialize, Clone, Debug, PartialEq)]
pub struct Unit {
    pub name: String,
    #[attribute(min = 1, max = 1_000_000, alias = "MaxHP")]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    pub health: f32,
    #[attribute(min = 0, max = 100_000, default = 1)]
    pub attack: u32,
    #[attribute(default = 0)]
    pub armor: f32,
    #[attribute(min = 0, max = 1, default = 0, unit = "percent")]
    pub critical_rate: f32,
    #[attribute(min = 0, default = 300)]
    pub move_speed: f32,
}

/// A unit that has only what has no default.
pub fn unit(name: &str, max_health: f32) -> Unit {
    let name = name.into();
    Unit {
        name,
        max_health,
        health: max_health,
        attack: 1,
        armor: 0.0,
        critical_rate: 0.0,
        move_speed: 300.0,
    }
}

/// What every `samples/units.*` holds.
pub fn sample() -> Vec<Unit> {
    [
        ("Ada", 1200.0, 950.5, 35, 2.5, 0.25, 310.0),
        ("Zoë the Bold", 850.75, 850.75, 1500, -1.5, 0.05, 295.5),
        ("Brann, Warden", 12500.0, 12500.0, 0, 12.0, 0.125, 280.0),
        ("Imp", 40.0, 40.0, 7, 0.0, 0.0, 1050.25),
    ]
    .map(|(name, max_health, health, attack, armor, critical_rate, move_speed)| Unit {
        health,
        attack,
        armor,
        critical_rate,
        move_speed,
        ..unit(name, max_health)
    })
    .into()
}

pub fn sample_path(name: &str) -> String {
    format!("{}/tests/sheets/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[track_caller]
pub fn load<T: AttributeData + DeserializeOwned>(name: &str, bytes: impl AsRef<[u8]>) -> Sheet<T> {
    sheet::from_bytes(name, bytes.as_ref()).unwrap()
}

#[track_caller]
pub fn csv(bytes: impl AsRef<[u8]>) -> Vec<Unit> {
    load("units.csv", bytes).into_rows()
}

#[track_caller]
pub fn refuse(name: &str, bytes: impl AsRef<[u8]>) -> SheetError {
    sheet::from_bytes::<Unit>(name, bytes.as_ref()).unwrap_err()
}

#[track_caller]
pub fn csv_error(bytes: impl AsRef<[u8]>) -> String {
    refuse("units.csv", bytes).to_string()
}

/// The lines that were passed over.
pub fn skipped<T>(sheet: &Sheet<T>) -> Vec<u32> {
    let skips = sheet.warnings().iter().filter(|warning| matches!(warning.kind(), Warning::SkippedLine(_)));
    skips.map(|warning| warning.line().unwrap()).collect()
}

pub fn warnings<T>(sheet: &Sheet<T>) -> Vec<String> {
    sheet.warnings().iter().map(ToString::to_string).collect()
}
