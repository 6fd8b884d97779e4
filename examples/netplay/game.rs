//! What both ends share. None of the abilities has any networking code.

use std::fmt::Write;

use attr_core::{files::Loader, prelude::*};

use crate::Fallible;

#[derive(AttributeData)]
pub struct Mage {
    #[attribute(min = 0, max = 1000, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool, replicate = "owner")]
    mana: f32,
    #[attribute(replicate = "owner")]
    mana_regen: f32,
    #[attribute(min = 0)]
    speed: f32,
}

pub type Stat = MageAttribute;

pub const MAGE: Mage = Mage { health: 1000.0, mana: 100.0, mana_regen: 20.0, speed: 5.0 };

const CONTENT: &str = r#"
tags = ["Stunned"]
regeneration = { pool = "Mana", rate = "ManaRegen", period = 0.25 }
combat = { vital = "Health", interrupts = "Stunned" }

[effects]
burn = { duration = 2, period = 0.5, stacking = 3, on_tick.damage = 2 }
haste = { duration = 1.5, modifiers = { attribute = "Speed", operator = "multi", amount = 0.5 } }
stun = { duration = 0.6, chance = 0.5, grants = "Stunned" }

[abilities]
fireball = { cast_time = 0.3, cooldown = 0.8, costs = { pool = "Mana", amount = 15 }, delivery = "target", on_hit = [{ damage = "random(8, 12)" }, { apply = "burn" }] }
bash = { cooldown = 1.3, delivery = "target", on_hit = [{ damage = 4 }, { apply = "stun" }] }
sprint = { cooldown = 2.5, costs = { pool = "Mana", amount = 20 }, on_hit.apply = "haste" }

[ability_sets]
mage = ["fireball", "bash", "sprint"]
"#;

pub fn rules() -> Fallible<Rules<Stat>> {
    Ok(Rules::new::<Mage>(Loader::new().text("netplay.toml", CONTENT).load()?)?)
}

/// The game's own messages, by their first byte.
pub mod message {
    /// To a client: time is up.
    pub const STOP: u8 = 0;
    /// To the host: every request has its verdict.
    pub const STOPPED: u8 = 1;
    /// To a client: the summary that it should arrive at.
    pub const SUMMARY: u8 = 2;
    /// To the host: it has.
    pub const AGREED: u8 = 3;
}

/// The state of the duel, as far as the owner of `own` may know it.
pub fn summary(world: &World<Stat>, own: ActorId) -> Fallible<String> {
    let mut text = format!("at {:?}, mana {}", world.time(), world.get(own, Stat::Mana)?);
    for mage in world.actors() {
        write!(text, "\n  {mage}: health {}, speed {}", mage.get(Stat::Health), mage.get(Stat::Speed))?;
        for (tag, _) in mage.tags() {
            write!(text, ", {tag}")?;
        }
        for (effect, left) in mage.effects().filter_map(|effect| Some((effect, effect.time_left()?))) {
            write!(text, ", {effect} for {left}")?;
        }
        for (name, wait) in
            mage.abilities().filter_map(|ability| Some((ability.name(), ability.charges().next_in?)))
        {
            write!(text, ", {name} in {wait}")?;
        }
    }
    Ok(text)
}
