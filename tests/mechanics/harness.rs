//! One small game that every mechanic is written for.

use std::time::Duration;

use attr_core::{files::Loader, prelude::*, world::Aim};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
#[attribute(value = f64)]
pub enum Stat {
    MaxHealth,
    Health,
    Mana,
    Combo,
    Attack,
    Strength,
    Armour,
    Resistance,
    Evasion,
    Haste,
    Speed,
    Dealt,
    Taken,
    Head,
    Stomach,
    LeftArm,
    RightArm,
    LeftLeg,
    RightLeg,
}

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Fighter {
    #[attribute(min = 1)]
    pub max_health: f64,
    #[attribute(min = 0, max = max_health, pool)]
    pub health: f64,
    #[attribute(min = 0, max = 100, pool)]
    pub mana: f64,
    #[attribute(min = 0, max = 5, pool)]
    pub combo: f64,
    #[attribute]
    pub attack: f64,
    #[attribute]
    pub strength: f64,
    #[attribute]
    pub armour: f64,
    #[attribute]
    pub resistance: f64,
    #[attribute]
    pub evasion: f64,
    #[attribute]
    pub haste: f64,
    #[attribute]
    pub speed: f64,
    #[attribute(default = 1)]
    pub dealt: f64,
    #[attribute(default = 1)]
    pub taken: f64,
}

pub const FIGHTER: Fighter = Fighter {
    max_health: 1000.0,
    health: 1000.0,
    mana: 100.0,
    combo: 0.0,
    attack: 100.0,
    strength: 0.0,
    armour: 0.0,
    resistance: 0.0,
    evasion: 0.0,
    haste: 0.0,
    speed: 100.0,
    dealt: 1.0,
    taken: 1.0,
};

const TAGS: &str = r#"
tags = [
    "Dead", "Attack", "Card", "Debuff", "Status.Stun", "Status.Silenced", "Status.Burning",
    "Damage.Physical", "Damage.Magic", "Damage.True", "Damage.Fire",
]
"#;

const COMBAT: &str = r#"
[combat]
vital = "Health"
dead = "Dead"
interrupts = "Status.Stun"
outgoing = { attribute = "Dealt" }
incoming = { attribute = "Taken" }
"#;

/// `toml` with the common tags, and with the common rules of combat unless it has its own.
#[track_caller]
pub fn content(toml: &str) -> Content {
    let combat = if toml.contains("[combat]") { "" } else { COMBAT };
    let loader = Loader::new().text("common.toml", &format!("{TAGS}{combat}")).text("test.toml", toml);
    loader.load().unwrap_or_else(|error| panic!("{error}"))
}

pub fn game() -> attr_core::world::RulesBuilder<Stat, ()> {
    Rules::builder().actor::<Fighter>()
}

#[track_caller]
pub fn rules(toml: &str) -> Rules<Stat> {
    game().build(content(toml)).unwrap_or_else(|error| panic!("{error}"))
}

/// Why content is refused.
#[track_caller]
pub fn refusal(toml: &str) -> String {
    let combat = if toml.contains("[combat]") { "" } else { COMBAT };
    match Loader::new().text("common.toml", &format!("{TAGS}{combat}")).text("test.toml", toml).load() {
        Ok(content) => game().build(content).expect_err("it should be refused").to_string(),
        Err(error) => error.to_string(),
    }
}

/// One fighter for each of `teams`, and no events yet.
#[track_caller]
pub fn fight<const N: usize>(toml: &str, teams: [u32; N]) -> (World<Stat>, [ActorId; N]) {
    let mut world = World::new(rules(toml), 7);
    let actors = teams.map(|team| world.spawn(&FIGHTER, Team(team)).unwrap());
    _ = world.drain_events();
    (world, actors)
}

/// Two fighters on different teams.
#[track_caller]
pub fn duel(toml: &str) -> (World<Stat>, ActorId, ActorId) {
    let (world, [a, b]) = fight(toml, [0, 1]);
    (world, a, b)
}

/// Moves the clock on, after checking that the world comes whole through a save and through a reload.
#[track_caller]
pub fn wait(world: &mut World<Stat>, seconds: f64) {
    assert_survives(world);
    world.advance(Duration::from_nanos((seconds * 1e9).round() as u64));
}

/// Checks that a save, and a reload of the same content, change nothing.
#[track_caller]
pub fn assert_survives(world: &World<Stat>) {
    let saved = serde_json::from_str(&serde_json::to_string(&world.save()).unwrap()).unwrap();
    let (restored, _) = World::restore(world.rules().clone(), &saved).unwrap();
    assert!(restored == *world, "a save changed the world:\n{world:#?}\n{restored:#?}");
    let mut reloaded = world.clone();
    assert_eq!(reloaded.reload(world.rules().content().clone()).unwrap(), []);
    assert!(reloaded == *world, "a reload changed the world:\n{world:#?}\n{reloaded:#?}");
}

#[track_caller]
pub fn value(world: &World<Stat>, actor: ActorId, stat: Stat) -> f64 {
    world.get(actor, stat).unwrap()
}

/// How much health the actor has lost.
#[track_caller]
pub fn wounds(world: &World<Stat>, actor: ActorId) -> f64 {
    value(world, actor, Stat::MaxHealth) - value(world, actor, Stat::Health)
}

/// Applies an effect from nobody, which must not be blocked.
#[track_caller]
pub fn give(world: &mut World<Stat>, actor: ActorId, effect: &str) -> EffectId {
    world.apply(actor, effect, ()).unwrap().id().unwrap()
}

/// The names of an actor's effects, oldest first.
pub fn effects_on(world: &World<Stat>, actor: ActorId) -> Vec<&str> {
    world.actor(actor).unwrap().effects().map(|effect| effect.name()).collect()
}

/// The waiting events, as lines of a log.
pub fn lines(world: &mut World<Stat>) -> Vec<String> {
    world.drain_events().map(|event| event.to_string()).collect()
}

/// Casts an ability, which the caster is granted if it lacks it.
#[track_caller]
pub fn cast(world: &mut World<Stat>, caster: ActorId, ability: &str, aim: impl Into<Aim<Stat>>) {
    let known = world.actor(caster).unwrap().ability(ability).map(|ability| ability.id());
    let ability = known.unwrap_or_else(|| world.grant(caster, ability).unwrap());
    world.cast(ability, aim).unwrap();
}

/// Deals plain damage.
#[track_caller]
pub fn strike(world: &mut World<Stat>, from: ActorId, to: ActorId, amount: f64) {
    world.hit(to, Hit::damage(amount).by(from)).unwrap();
}

#[track_caller]
pub fn set_base(world: &mut World<Stat>, actor: ActorId, stat: Stat, base: f64) {
    world.attributes_mut(actor).unwrap().set_base(stat, base).unwrap();
}

#[track_caller]
pub fn variable(world: &World<Stat>, actor: ActorId, name: &str) -> f64 {
    world.actor(actor).unwrap().variable(name).unwrap()
}

/// What each waiting hit dealt, and to whom.
pub fn hits_dealt(world: &mut World<Stat>) -> Vec<(ActorId, f64)> {
    let dealt = |event: Event<Stat>| {
        if let EventKind::Hit(hit) = event.kind { Some((event.actor, hit.dealt)) } else { None }
    };
    world.drain_events().filter_map(dealt).collect()
}

/// Checks that content is refused with a message that holds `words`.
#[track_caller]
pub fn assert_refused(toml: &str, words: &str) {
    let message = refusal(toml);
    assert!(message.contains(words), "`{words}` is not in: {message}");
}
