//! The small game that most tests play.

use attr_core::{files::Loader, net::Settings, prelude::*};

use crate::harness::{Link, Net};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    MaxHealth,
    Health,
    Mana,
    Speed,
}

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Mage {
    #[attribute(min = 1)]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    pub health: f32,
    #[attribute(min = 0, max = 100, pool)]
    pub mana: f32,
    #[attribute(min = 0)]
    pub speed: f32,
}

pub const MAGE: Mage = Mage { max_health: 100.0, health: 100.0, mana: 100.0, speed: 10.0 };

#[derive(EffectContext, Clone, Debug, PartialEq)]
pub struct Shot {
    pub headshot: bool,
    pub distance: f32,
}

pub const TOML: &str = r#"
tags = ["Dead", "Stunned"]
combat = { vital = "Health", dead = "Dead", interrupts = "Stunned" }

[effects]
haste = { duration = 2, modifiers = { attribute = "Speed", operator = "multi", amount = 0.5 } }
daze = { duration = 0.1 }
stun = { duration = 1, grants = "Stunned", stacking = {} }
poison = { duration = 3, period = 1, stacking = 3, on_tick = [{ damage = 5 }, { cue = "cough" }] }

[abilities]
sprint = { cooldown = 3, costs = { pool = "Mana", amount = 20 }, on_hit = [{ apply = "haste" }, { cue = "whoosh" }] }
jab = { input = "repeat", cooldown = 0.5, on_activate.cue = "jab" }
bolt = { cooldown = 0.5, on_activate.cue = "zap", delivery.projectiles = { count = 3, pattern = { line = 2 }, speed = 10, range = 20 }, on_hit.damage = 10 }
meteor = { cast_time = 1, costs = { pool = "Mana", amount = 30 }, delivery = "target", on_hit.damage = 40 }
slam = { cast_time = 0.2, cooldown = 0.3, on_hit.apply = "daze" }
gamble = { on_hit.when = { chance = 0.999, then = [{ apply = "haste" }, { cue = "jackpot" }] } }
snipe = { input = { charge = 2 }, delivery = "target", on_hit.damage = "10 * held" }

[ability_sets]
all = ["sprint", "jab", "bolt", "meteor", "gamble", "snipe", "slam"]
"#;

pub fn content(toml: &str) -> Content {
    Loader::new().text("game.toml", toml).load().unwrap()
}

pub fn rules(toml: &str) -> Rules<Stat, Shot> {
    Rules::builder().actor::<Mage>().build(content(toml)).unwrap()
}

/// Two mages on different teams, each with every ability.
pub fn world() -> (World<Stat, Shot>, ActorId, ActorId) {
    let mut world = World::new(rules(TOML), 7);
    let [a, b] = [0, 1].map(|team| world.spawn(&MAGE, Team(team)).unwrap());
    [a, b].into_iter().for_each(|mage| _ = world.grant_set(mage, "all").unwrap());
    (world, a, b)
}

/// Client 0 owns the first mage, and client 1 the second.
pub fn duel(link: Link) -> (Net<Stat, Shot>, ActorId, ActorId) {
    duel_with(link, Settings::default(), 1)
}

pub fn duel_with(link: Link, settings: Settings, seed: u64) -> (Net<Stat, Shot>, ActorId, ActorId) {
    let (world, a, b) = world();
    let mut net = Net::new(world, settings, seed);
    [a, b].into_iter().for_each(|mage| net.join(mage, link));
    net.warm_up();
    (net, a, b)
}

pub fn ability<K: AttributeType, C: EffectContext>(
    world: &World<K, C>,
    actor: ActorId,
    name: &str,
) -> AbilityId {
    world.actor(actor).unwrap().ability(name).unwrap().id()
}
