//! The structs that most tests here share.

use attr_core::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Power,
    Speed,
    Crit,
    Vitality,
    MaxHealth,
    Health,
    Mana,
    Stamina,
    /// No struct has it.
    Luck,
}

/// Has no formula, pool or rounding.
#[derive(AttributeData, Clone, Debug, Default, PartialEq)]
#[attribute(types = Stat)]
pub struct Unit {
    #[attribute]
    pub power: f32,
    #[attribute(min = 0, max = 1000)]
    pub speed: f32,
    #[attribute(min = 0, max = 1, unit = "percent")]
    pub crit: f32,
}

/// Has a pool of each policy under one maximum, declared before what they depend on.
#[derive(AttributeData, Clone, Debug, Default, PartialEq)]
#[attribute(types = Stat)]
pub struct Hero {
    #[attribute(max = max_health, pool)]
    pub health: f32,
    #[attribute(max = max_health, pool = "keep_ratio")]
    pub mana: f32,
    #[attribute(max = max_health, pool = "grow")]
    pub stamina: f32,
    #[attribute(min = 0, formula = max_health + 10.0 * vitality)]
    pub max_health: f32,
    #[attribute(min = 0, max = 99)]
    pub vitality: u8,
}

/// A hero's pools: clamped, `keep_ratio` and `grow`.
pub const POOLS: [Stat; 3] = [Stat::Health, Stat::Mana, Stat::Stamina];
pub const RING: Source = Source::new(7);

pub fn unit(power: f32) -> Attributes<Stat> {
    Attributes::new(&Unit { power, speed: 400.0, crit: 0.25 })
}

/// Every pool holds `amount` of `max`.
pub fn hero(amount: f32, max: f32) -> Attributes<Stat> {
    Attributes::new(&Hero { health: amount, mana: amount, stamina: amount, max_health: max, vitality: 0 })
}

/// Every pool holds `amount` of `max + bonus`, where the bonus comes from [`RING`].
pub fn hero_with_ring(amount: f32, max: f32, bonus: f32) -> Attributes<Stat> {
    let mut stats = hero(0.0, max);
    wear_ring(&mut stats, bonus);
    for pool in POOLS {
        stats.set_pool(pool, amount).unwrap();
    }
    stats
}

pub fn wear_ring(stats: &mut Attributes<Stat>, bonus: f32) {
    stats.add_modifier(Modifier::add(Stat::MaxHealth, bonus).with_source(RING)).unwrap();
}

pub fn pools(stats: &Attributes<Stat>) -> [f32; 3] {
    POOLS.map(|pool| stats.get(pool))
}
