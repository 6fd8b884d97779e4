//! A fighter's stats. The runtime, the content's checks, the inspector and the network all read
//! this one struct, so a new stat is one new field.

use attr_core::prelude::*;

/// Names a field of [`Fighter`], in code and in content files.
#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are documented")]
pub enum Stat {
    MaxHealth,
    Health,
    HealthRegeneration,
    MaxAmmo,
    Ammo,
    ReloadTime,
    MoveSpeed,
    CriticalRate,
    DealtDamage,
    ReceivedDamage,
}

/// The bases that every player and bot starts with.
#[derive(AttributeData, Debug)]
#[attribute(types = Stat)]
pub struct Fighter {
    /// How much damage it takes to fall.
    #[attribute(min = 1, max = 1000)]
    max_health: f32,
    /// The fighter falls at 0.
    #[attribute(min = 0, max = max_health, pool = "keep_ratio")]
    health: f32,
    /// Health regained each second, after a while unhurt.
    #[attribute(min = 0, max = 50)]
    health_regeneration: f32,
    /// The size of the magazine.
    #[attribute(min = 1, max = 60)]
    max_ammo: u8,
    /// The rounds in the magazine.
    #[attribute(min = 0, max = max_ammo, pool)]
    ammo: u8,
    /// The seconds that a reload takes.
    #[attribute(min = 0.1, max = 5)]
    reload_time: f32,
    /// Tiles a second.
    #[attribute(min = 0, max = 20)]
    move_speed: f32,
    /// The chance that a hit is critical.
    #[attribute(min = 0, max = 1, unit = "percent")]
    critical_rate: f32,
    /// Scales the damage that the fighter deals.
    #[attribute(min = 0, max = 5, unit = "percent")]
    dealt_damage: f32,
    /// Scales the damage that the fighter takes.
    #[attribute(min = 0, max = 5, unit = "percent")]
    received_damage: f32,
}

impl Default for Fighter {
    fn default() -> Self {
        Self {
            max_health: 150.0,
            health: 150.0,
            health_regeneration: 8.0,
            max_ammo: 12,
            ammo: 12,
            reload_time: 1.2,
            move_speed: 5.0,
            critical_rate: 0.1,
            dealt_damage: 1.0,
            received_damage: 1.0,
        }
    }
}
