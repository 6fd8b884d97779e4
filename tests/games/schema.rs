//! The Rust side of every generated game: its structs, its context and its behaviours.

use std::time::Duration;

use attr_core::{
    content::ContentError,
    files::Loader,
    prelude::*,
    world::{AbilityRef, ActorRef, Calculation},
};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Vitality,
    MaxHealth,
    Health,
    MaxMana,
    Mana,
    Rage,
    Ward,
    Regen,
    Attack,
    Armour,
    Resist,
    Haste,
}

pub const POOLS: &str = "Health Mana Rage Ward";

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Hero {
    #[attribute(min = 0, max = 99)]
    vitality: u8,
    #[attribute(min = 1, formula = max_health + 10.0 * vitality)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool = "grow")]
    health: f32,
    #[attribute(min = 0)]
    max_mana: f32,
    #[attribute(min = 0, max = max_mana, pool = "keep_ratio")]
    mana: f32,
    #[attribute(min = 0, max = 40, pool)]
    rage: u8,
    #[attribute(min = 0, max = 15, pool)]
    ward: f32,
    #[attribute]
    regen: f32,
    #[attribute(min = 0)]
    attack: f32,
    #[attribute(min = -50)]
    armour: f32,
    #[attribute(max = 0.75)]
    resist: f32,
    #[attribute(min = 0, max = 1)]
    haste: f32,
}

pub const HERO: Hero = Hero {
    vitality: 5,
    max_health: 70.0,
    health: 120.0,
    max_mana: 80.0,
    mana: 60.0,
    rage: 20,
    ward: 10.0,
    regen: 2.5,
    attack: 10.0,
    armour: 6.0,
    resist: 0.3,
    haste: 0.2,
};

/// An actor that lacks nearly every attribute.
#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Barrel {
    #[attribute(min = 0, max = 40, pool)]
    health: u16,
}

pub const BARREL: Barrel = Barrel { health: 30 };

#[derive(EffectContext, Clone, Debug, PartialEq)]
pub struct Shot {
    pub critical: bool,
    pub pierce: f32,
}

pub type GameWorld = World<Stat, Shot>;
pub type GameRules = Rules<Stat, Shot>;
pub type GameEvent = Event<Stat, Shot>;
pub type GameCause = Cause<Stat, Shot>;

pub fn rules(toml: &str) -> Result<GameRules, ContentError> {
    let structs = Rules::builder().actor::<Hero>().actor::<Barrel>();
    let code =
        structs.behaviour("guardian", Guardian).behaviour("channel", Channel).behaviour("referee", Referee);
    code.build(Loader::new().text("game.toml", toml).load()?)
}

/// For effects. It changes hits, heals on an interval, may outlast its time, and prevents one death.
struct Guardian;

impl Behaviour<Stat, Shot> for Guardian {
    fn on_event(&self, world: &mut GameWorld, event: &GameEvent) -> Result<(), WorldError> {
        let EventKind::Effect { id, moment, .. } = event.kind else { return Ok(()) };
        match moment {
            _ if world.effect(id).is_err() => Ok(()),
            EffectMoment::Applied => world.start_interval(id, Duration::from_millis(700)),
            EffectMoment::Interval => world.hit(event.actor, Hit::heal(2.0)).map(drop),
            EffectMoment::Expiring if world.random() < 0.3 => world.set_time_left(id, Duration::from_secs(1)),
            EffectMoment::PreventedDeath => world.remove_effect(id),
            _ => Ok(()),
        }
    }

    fn outgoing(&self, hit: &mut Calculation<'_, Stat, Shot>) {
        hit.set_amount(hit.amount() + 1.0);
    }

    fn incoming(&self, hit: &mut Calculation<'_, Stat, Shot>) {
        hit.set_amount(hit.amount() * 0.9);
    }

    fn prevent_death(&self, _: ActorRef<'_, Stat, Shot>, _: &GameCause) -> Option<f32> {
        Some(1.0)
    }
}

/// For abilities. It drives its cast, vetoes some casts, and returns an error if the cast is over.
struct Channel;

impl Behaviour<Stat, Shot> for Channel {
    fn on_event(&self, world: &mut GameWorld, event: &GameEvent) -> Result<(), WorldError> {
        match event.kind {
            EventKind::Ability { id, moment: AbilityMoment::Activated, .. } => {
                world.start_ticking(id, Duration::from_millis(400))
            }
            EventKind::Ability { id, moment: AbilityMoment::Ticked, .. } if world.random() < 0.3 => {
                world.notify(id)
            }
            EventKind::Launch { id, moment: LaunchMoment::Stepped(point), .. } => world.end_launch(id, point),
            _ => Ok(()),
        }
    }

    fn calculate(&self, hit: &mut Calculation<'_, Stat, Shot>) {
        hit.set_through_shields(0.5);
    }

    fn allow_cast(&self, ability: AbilityRef<'_, Stat, Shot>, cause: &GameCause) -> bool {
        ability.level() != 3 && cause.context.pierce < 0.7
    }
}

/// For combat. It rolls critical hits, and lets nobody die of one.
struct Referee;

impl Behaviour<Stat, Shot> for Referee {
    fn calculate(&self, hit: &mut Calculation<'_, Stat, Shot>) {
        if hit.random() < 0.25 {
            hit.set_amount(hit.amount() + hit.source_value(Stat::Attack));
            hit.context_mut().critical = true;
        }
    }

    fn prevent_death(&self, _: ActorRef<'_, Stat, Shot>, cause: &GameCause) -> Option<f32> {
        cause.context.critical.then_some(5.0)
    }
}
