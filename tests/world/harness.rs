//! One small game that every test of the world plays.

use std::time::Duration;

use attr_core::{files::Loader, prelude::*};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    MaxHealth,
    Health,
    MaxMana,
    Mana,
    Regen,
    Attack,
    Armour,
    Speed,
    Dealt,
    Resist,
}

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Fighter {
    #[attribute(min = 1)]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    pub health: f32,
    #[attribute(min = 0)]
    pub max_mana: f32,
    #[attribute(min = 0, max = max_mana, pool)]
    pub mana: f32,
    #[attribute]
    pub regen: f32,
    #[attribute(min = 0)]
    pub attack: f32,
    #[attribute]
    pub armour: f32,
    #[attribute(min = 0)]
    pub speed: f32,
    #[attribute(min = 0, default = 1)]
    pub dealt: f32,
    #[attribute(max = 1)]
    pub resist: f32,
}

/// It has health and nothing else.
#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Barrel {
    #[attribute(min = 0, max = 50, pool)]
    pub health: f32,
}

pub const FIGHTER: Fighter = Fighter {
    max_health: 100.0,
    health: 100.0,
    max_mana: 100.0,
    mana: 100.0,
    regen: 0.0,
    attack: 10.0,
    armour: 0.0,
    speed: 10.0,
    dealt: 1.0,
    resist: 0.0,
};

const TAGS: &str = r#"
tags = ["Dead", "Invincible", "Harmful", "Status.Stun", "Status.Root", "Status.Burning", "Damage.Fire", "Damage.Ice"]
"#;

const COMBAT: &str = r#"
[combat]
vital = "Health"
dead = "Dead"
invincible = "Invincible"
harmful = "Harmful"
interrupts = "Status.Stun"
"#;

/// `toml` with the common tags, and with the common rules of combat unless it has its own.
pub fn content(toml: &str) -> Content {
    let combat = if toml.contains("[combat]") { "" } else { COMBAT };
    Loader::new().text("common.toml", &format!("{TAGS}{combat}")).text("test.toml", toml).load().unwrap()
}

pub fn game<C: EffectContext>() -> attr_core::world::RulesBuilder<Stat, C> {
    Rules::builder().actor::<Fighter>().actor::<Barrel>()
}

/// Two fighters on different teams, and no events yet.
pub fn duel_under<C: EffectContext>(rules: Rules<Stat, C>) -> (World<Stat, C>, ActorId, ActorId) {
    let mut world = World::new(rules, 7);
    let [a, b] = [0, 1].map(|team| world.spawn(&FIGHTER, Team(team)).unwrap());
    _ = world.drain_events();
    (world, a, b)
}

pub fn duel(toml: &str) -> (World<Stat>, ActorId, ActorId) {
    duel_under(game().build(content(toml)).unwrap())
}

pub fn secs(seconds: f64) -> Duration {
    Duration::from_nanos((seconds * 1e9).round() as u64)
}

/// The waiting events, as lines of a log.
pub fn lines<K: AttributeType, C: EffectContext>(world: &mut World<K, C>) -> Vec<String> {
    world.drain_events().map(|event| event.to_string()).collect()
}

/// Applies an effect from nobody, which must not be blocked.
#[track_caller]
pub fn give<C: EffectContext>(world: &mut World<Stat, C>, actor: ActorId, effect: &str) -> EffectId {
    world.apply(actor, effect, ()).unwrap().id().unwrap()
}

/// The names of an actor's effects, oldest first.
pub fn effects_on<C: EffectContext>(world: &World<Stat, C>, actor: ActorId) -> Vec<&str> {
    world.actor(actor).unwrap().effects().map(|effect| effect.name()).collect()
}

/// A duel in which the behaviour called `script` hands its events to `hook`.
pub fn scripted(
    toml: &str,
    hook: impl Fn(&mut World<Stat>, &Event<Stat>) -> Result<(), WorldError> + Send + Sync + 'static,
) -> (World<Stat>, ActorId, ActorId) {
    struct Script<F>(F);

    impl<F> Behaviour<Stat> for Script<F>
    where
        F: Fn(&mut World<Stat>, &Event<Stat>) -> Result<(), WorldError> + Send + Sync + 'static,
    {
        fn on_event(&self, world: &mut World<Stat>, event: &Event<Stat>) -> Result<(), WorldError> {
            self.0(world, event)
        }
    }

    duel_under(game().behaviour("script", Script(hook)).build(content(toml)).unwrap())
}
