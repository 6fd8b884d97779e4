//! A row with a column of every kind that a sheet can fill.

use std::collections::BTreeMap;

use attr_core::{prelude::*, sheet::SheetError};
use serde::{Deserialize, Serialize};

/// Its first columns are those of the samples in `tests/sheets`.
#[derive(AttributeData, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[attribute(value = f64)]
pub struct Row {
    pub name: String,
    #[attribute(min = 1, max = 1_000_000, alias = "MaxHP")]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    pub health: f32,
    #[attribute(min = 0, max = 100_000, default = 1)]
    pub attack: u32,
    #[attribute(default = 0)]
    pub armor: f64,
    #[attribute(min = 0, max = 1, default = 0, unit = "percent")]
    pub critical_rate: f32,
    #[attribute(default = 300, round = "down")]
    pub move_speed: f32,
    #[attribute(default = 0)]
    pub luck: i8,
    #[attribute(formula = 2.0 * attack)]
    pub threat: f64,
    pub id: Option<i64>,
    pub note: Option<String>,
    pub boss: Option<bool>,
    pub glyph: Option<char>,
    pub class: Option<Class>,
    #[serde(default)]
    pub drops: Vec<Class>,
    #[serde(default)]
    pub prices: BTreeMap<String, (u8, f32)>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
pub enum Class {
    Knight,
    DarkMage,
    Tier(u16),
    Pair { left: Box<Class>, right: Option<Box<Class>> },
}

/// A refusal gives at least one reason, and each is on a line that the file has.
pub fn assert_explained(error: &SheetError, file: &[u8]) {
    let lines = 1 + file.iter().filter(|byte| b"\r\n".contains(byte)).count();
    assert!(!error.errors().is_empty() && !error.to_string().is_empty());
    for problem in error.errors() {
        assert!(problem.line().is_none_or(|line| (1..=lines).contains(&(line as usize))), "{problem}");
    }
}
