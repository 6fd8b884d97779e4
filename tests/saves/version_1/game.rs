//! The game that made the saves beside this file. What it declares is never edited.

use attr_core::{files::Loader, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    MaxHealth,
    Health,
    MaxMana,
    Mana,
    Regen,
    Attack,
    Speed,
    Luck,
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
pub struct Knight {
    #[attribute(min = 1)]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool = "grow")]
    pub health: f32,
    #[attribute(min = 0)]
    pub max_mana: f32,
    #[attribute(min = 0, max = max_mana, pool = "keep_ratio")]
    pub mana: f32,
    #[attribute]
    pub regen: f32,
    #[attribute]
    pub attack: f32,
    #[attribute]
    pub speed: f32,
    #[attribute]
    pub luck: f32,
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
pub struct Barrel {
    #[attribute(min = 0, max = 50, pool)]
    pub health: u8,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
pub struct Blow {
    pub critical: bool,
    #[context(default = 1.0)]
    pub scale: f32,
    pub path: Vec<u8>,
}

/// What the game stored beside its save.
#[derive(Serialize, Deserialize)]
pub struct Kept {
    pub ada: ActorId,
    pub rogue: ActorId,
    pub ghost: ActorId,
    pub barrel: ActorId,
    pub ring: ModifierId,
    pub poison: EffectId,
    pub bolt: AbilityId,
    pub rune: ModifierId,
    pub shot: LaunchId,
}

pub type Game = World<Stat, Blow>;

pub fn rules() -> Rules<Stat, Blow> {
    let content = Loader::new().text("content.toml", include_str!("content.toml")).load().unwrap();
    Rules::builder().actor::<Knight>().actor::<Barrel>().build(content).unwrap()
}
