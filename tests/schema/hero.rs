//! The structs that most tests here share.

use attr_core::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Vitality,
    MaxHealth,
    Health,
    CriticalRate,
    Luck,
}

#[derive(AttributeData, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[attribute(types = Stat)]
pub struct Hero {
    pub name: String,
    #[attribute(type = "Health", min = 0, max = max_health, pool)]
    pub health: f32,
    /// Toughness.
    ///
    /// Each point gives 10 health.
    #[attribute(type = "Vitality", min = 0, max = 99, alias = "VIT")]
    pub vitality: u8,
    #[attribute(type = "MaxHealth", min = 1, formula = max_health + 10.0 * vitality)]
    pub max_health: f32,
    #[attribute(type = CriticalRate, min = 0, max = 1, default = 0.05, unit = "percent", label = "Crit", replicate = "owner")]
    pub critical_rate: f32,
}

/// Has 100 + 10 × 5 maximum health.
pub fn hero() -> Hero {
    Hero { name: "Ada".into(), health: 120.0, vitality: 5, max_health: 100.0, critical_rate: 0.25 }
}
