//! A game that uses every feature, and seeded scripts of calls to play on it.
//!
//! It needs no other module, so any test binary can include it with `#[path]`. A call picks its
//! actors, effects and launches from the world that it is played on, so equal worlds get equal calls.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::{fmt::Debug, sync::LazyLock, time::Duration};

use attr_core::{
    content::NameKind,
    files::Loader,
    prelude::*,
    world::{ActorRef, Calculation, Dispelling},
};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Vitality,
    MaxHealth,
    Health,
    MaxMana,
    Mana,
    Rage,
    Regen,
    ManaRegen,
    Attack,
    Armour,
    Resist,
    Speed,
}

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Hero {
    #[attribute(min = 0, max = 99)]
    pub vitality: u8,
    #[attribute(min = 1, formula = max_health + 10.0 * vitality)]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool = "grow")]
    pub health: f32,
    #[attribute(min = 0)]
    pub max_mana: f32,
    #[attribute(min = 0, max = max_mana, pool = "keep_ratio")]
    pub mana: f32,
    #[attribute(min = 0, max = 20, pool)]
    pub rage: u8,
    #[attribute]
    pub regen: f32,
    #[attribute]
    pub mana_regen: f32,
    #[attribute(min = 0)]
    pub attack: f32,
    #[attribute(min = -50)]
    pub armour: f32,
    #[attribute(max = 0.75)]
    pub resist: f32,
    #[attribute(min = 0)]
    pub speed: f32,
}

#[derive(AttributeData, Clone, Debug)]
#[attribute(types = Stat)]
pub struct Crate {
    #[attribute(min = 0, max = 60, pool)]
    pub health: u16,
}

pub const HERO: Hero = Hero {
    vitality: 5,
    max_health: 70.0,
    health: 120.0,
    max_mana: 80.0,
    mana: 80.0,
    rage: 5,
    regen: 1.5,
    mana_regen: 6.0,
    attack: 10.0,
    armour: 10.0,
    resist: 0.1,
    speed: 7.0,
};

#[derive(EffectContext, Clone, Debug, PartialEq)]
pub struct Blow {
    pub critical: bool,
    pub pierce: f32,
}

pub type Fight = World<Stat, Blow>;

/// Softens hits, heals on an interval of its own, and spends itself to prevent a death.
struct Guardian;

impl Behaviour<Stat, Blow> for Guardian {
    fn on_event(&self, world: &mut Fight, event: &Event<Stat, Blow>) -> Result<(), WorldError> {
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

    fn incoming(&self, hit: &mut Calculation<'_, Stat, Blow>) {
        hit.set_amount(hit.amount() * 0.9);
    }

    fn prevent_death(&self, _: ActorRef<'_, Stat, Blow>, _: &Cause<Stat, Blow>) -> Option<f32> {
        Some(1.0)
    }
}

/// The text of edition 0.
pub const TOML: &str = include_str!("random_fight.toml");
pub const EDITIONS: usize = 3;

/// Edition 0 is the file. Edition 1 is rebalanced. Edition 2 lacks some names, and has others.
pub fn content(edition: usize) -> Content {
    static ALL: LazyLock<[Content; EDITIONS]> = LazyLock::new(|| {
        let load = |text: &str| Loader::new().text("random_fight.toml", text).load().unwrap();
        let edits = [
            ("amount = 0.3 }", "amount = 0.5 }"),
            ("period = \"500ms\"", "period = \"300ms\""),
            ("limit = 5, expiry = \"one\"", "limit = 2, expiry = \"own_timers\""),
            ("limit = 4, expiry = \"own_timers\"", "limit = 2"),
            ("grants = \"Invincible\"", "grants = \"Busy\""),
            ("shield = \"given.power\"", "shield = \"2 * given.power\""),
            ("duration = \"2 turns\"", "duration = 2"),
            ("abilities = \"nova\"", "abilities = \"mend\""),
            ("charges = 2", "charges = 1"),
        ];
        let rebalanced = edits.iter().fold(TOML.to_owned(), |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replace(old, new)
        });
        let mut renamed = load(TOML);
        for (kind, old, new) in [
            (NameKind::Effect, "burn", "scald"),
            (NameKind::Effect, "toughness", "bark"),
            (NameKind::Ability, "blizzard", "hail"),
            (NameKind::Ability, "charge", "rush"),
            (NameKind::Tag, "Busy", "Working"),
        ] {
            renamed.rename(kind, old, new).unwrap();
        }
        [load(TOML), load(&rebalanced), renamed]
    });
    ALL[edition].clone()
}

pub fn rules(edition: usize) -> Rules<Stat, Blow> {
    let game = Rules::builder().actor::<Hero>().actor::<Crate>().behaviour("guardian", Guardian);
    game.build(content(edition)).unwrap_or_else(|error| panic!("{error}"))
}

/// Four heroes on two teams, each with every ability, and a crate. It runs edition 0.
pub fn arena(seed: u64) -> Fight {
    let mut world = World::new(rules(0), seed);
    for team in [0, 1, 0, 1] {
        let hero = world.spawn(&HERO, Team(team)).unwrap();
        world.grant_set(hero, "all").unwrap();
    }
    world.spawn(&Crate { health: 60 }, Team(2)).unwrap();
    world
}

/// A xorshift generator.
#[derive(Clone, Copy, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1)
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) % limit
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len() as u64) as usize))
    }

    /// From 0 up to `limit`, and now and then NaN.
    fn amount(&mut self, limit: u64) -> f32 {
        if self.below(40) == 0 { f32::NAN } else { self.below(limit * 10) as f32 / 10.0 }
    }

    fn wait(&mut self) -> Wait {
        match self.below(4) {
            0 => Wait::Turns(self.below(3) as u32),
            _ => Duration::from_millis(250 * self.below(10)).into(),
        }
    }

    /// Now and then, an id that is probably stale.
    fn actor(&mut self, world: &Fight) -> ActorId {
        let guess = ActorId::try_from(1 << 32 | self.below(8)).unwrap();
        self.pick(world.actors().map(|actor| actor.id())).filter(|_| self.below(20) > 0).unwrap_or(guess)
    }

    fn cause(&mut self, world: &Fight) -> Cause<Stat, Blow> {
        let cause = if self.below(5) == 0 { Cause::new() } else { Cause::by(self.actor(world)) };
        let cause = if self.below(6) == 0 { cause } else { cause.given("power", self.amount(30).into()) };
        let context = Blow { critical: false, pierce: self.below(3) as f32 / 4.0 };
        cause.level(1 + self.below(3) as u32).context(context)
    }

    fn aim(&mut self, world: &Fight) -> Cause<Stat, Blow> {
        Cause::at(self.actor(world)).origin([0.0, 0.0]).point([self.amount(9), 1.0])
    }
}

/// One step of a script.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    Advance(Duration),
    /// Swaps in this edition of the content.
    Reload(usize),
    /// One call of any other kind, which this generator chooses.
    Act(Random),
}

/// Leave out the reloads to keep a world on one edition.
pub fn script(seed: u64, length: usize) -> Vec<Call> {
    let mut random = Random::new(seed);
    let call = |_| match random.below(100) {
        0 => Call::Reload(random.below(EDITIONS as u64) as usize),
        // Round steps make deadlines fall together.
        1..12 => Call::Advance(Duration::from_millis(250 * random.below(5))),
        12..18 => Call::Advance(Duration::from_nanos(random.below(900_000_000))),
        _ => Call::Act(Random::new(random.below(u64::MAX))),
    };
    (0..length).map(call).collect()
}

/// What a call returned, as text. It is `Err` if the world refused.
pub type Outcome = Result<String, String>;

impl Call {
    pub fn play(self, world: &mut Fight) -> Outcome {
        match self {
            Self::Advance(step) => Ok(format!("advance: {:?}", world.advance(step))),
            Self::Reload(edition) => told("reload", world.reload(content(edition))),
            Self::Act(mut random) => {
                let (actor, random) = (random.actor(world), &mut random);
                let outcome = match random.below(20) {
                    0..3 => on_actor(world, actor, random),
                    3..8 => on_effects(world, actor, random),
                    8..10 => on_combat(world, actor, random),
                    10..15 => on_ability(world, actor, random),
                    15..18 => on_launch(world, actor, random),
                    _ if world.actor(actor).is_ok_and(|actor| actor.is_in_turn())
                        == (random.below(9) > 0) =>
                    {
                        Some(told("end_turn", world.end_turn(actor)))
                    }
                    _ => Some(told("begin_turn", world.begin_turn(actor))),
                };
                outcome.unwrap_or_else(|| Ok("nothing to act on".into()))
            }
        }
    }
}

fn told(call: &str, result: Result<impl Debug, impl Debug>) -> Outcome {
    result.map(|value| format!("{call}: {value:?}")).map_err(|error| format!("{call}: {error:?}"))
}

/// Calls a method of the world, and tells of it by name.
macro_rules! call {
    ($world:ident.$method:ident($($argument:expr),*)) => {
        told(stringify!($method), $world.$method($($argument),*))
    };
}

fn on_actor(world: &mut Fight, actor: ActorId, random: &mut Random) -> Option<Outcome> {
    let tag = random.pick(["Busy", "Status.Burning", "Status.Control", "Nonsense"])?;
    let (stat, source) = (*random.pick(Stat::ALL)?, Source::new(random.below(3)));
    let (team, amount) = (Team(random.below(3) as u32), random.amount(20));
    let write = |world: &mut Fight, write: &dyn Fn(&mut Attributes<Stat>) -> Outcome| {
        write(&mut *world.attributes_mut(actor).map_err(|error| error.to_string())?)
    };
    Some(match random.below(16) {
        0 | 1 if world.actors().count() < 6 => {
            let hero = world.spawn(&HERO, team).unwrap();
            call!(world.grant_set(hero, "all"))
        }
        0..3 if world.actors().count() > 3 => call!(world.despawn(actor)),
        0..3 => call!(world.spawn(&Crate { health: 45 }, team)),
        3 => call!(world.set_team(actor, team)),
        4 => call!(world.set_name(actor, tag)),
        5 => call!(world.add_tag(actor, tag)),
        6..10 => call!(world.remove_tag(actor, tag)),
        10 => {
            write(world, &|stats| call!(stats.add_modifier(Modifier::add(stat, amount).with_source(source))))
        }
        11 => write(world, &|stats| Ok(format!("remove_source: {}", stats.remove_source(source)))),
        12 => write(world, &|stats| call!(stats.spend(Stat::Mana, amount))),
        13 => write(world, &|stats| call!(stats.set_base(Stat::Attack, amount))),
        14 => call!(world.cue(actor, "shout", actor)),
        _ => {
            world.set_hostile(team, Team(random.below(3) as u32), random.below(4) > 0);
            Ok("set_hostile".into())
        }
    })
}

fn on_effects(world: &mut Fight, actor: ActorId, random: &mut Random) -> Option<Outcome> {
    let name = random.pick(world.rules().content().effects.iter())?.0.to_string();
    let live = world.actor(actor).ok().and_then(|actor| random.pick(actor.effects())).map(|live| live.id());
    let (cause, wait) = (random.cause(world), random.wait());
    Some(match random.below(20) {
        0 => call!(world.remove_effect(live?)),
        1 => call!(world.replace_effect(live?, &name, cause)),
        2 => call!(world.set_time_left(live?, wait)),
        3 => call!(world.dispel(actor, Dispelling::tagged("Harmful").first(1))),
        4 => call!(world.dispel(actor, Dispelling::named(&name))),
        5 | 6 => {
            let modifier = Modifier::multi(*random.pick(Stat::ALL)?, random.amount(1) - 0.4);
            let is_sourced = random.below(2) == 0;
            let modifier = if is_sourced { modifier.with_source(Source::new(1)) } else { modifier };
            call!(world.add_timed_modifier(actor, modifier, wait))
        }
        7 => call!(world.start_interval(live?, wait)),
        8..13 => {
            let stacking = random.pick(["burn", "venom", "fury"])?;
            call!(world.apply(actor, stacking, cause))
        }
        _ => call!(world.apply(actor, &name, cause)),
    })
}

fn on_combat(world: &mut Fight, actor: ActorId, random: &mut Random) -> Option<Outcome> {
    let (cause, amount) = (random.cause(world), random.amount(70));
    let dead = random.pick(world.actors().filter(|actor| actor.is_dead())).map(|actor| actor.id());
    Some(match random.below(8) {
        0..3 => call!(world.revive(dead.unwrap_or(actor), f64::from(amount) / 60.0)),
        3 => call!(world.hit(actor, Hit::heal(amount).by(cause).overflow("overheal"))),
        4 => call!(world.hit(actor, Hit::damage(amount).by(cause).pool(Stat::Mana))),
        5 => call!(world.hit(actor, Hit::damage(amount).by(cause).tag("Damage.Fire"))),
        _ => call!(world.hit(actor, Hit::damage(amount).by(cause))),
    })
}

fn on_ability(world: &mut Fight, actor: ActorId, random: &mut Random) -> Option<Outcome> {
    let name = random.pick(world.rules().content().abilities.iter())?.0.to_string();
    let abilities = || world.actor(actor).into_iter().flat_map(|actor| actor.abilities());
    let any = random.pick(abilities()).map(|ability| ability.id());
    let in_use = random.pick(abilities().filter(|ability| ability.stage().is_some() || ability.is_held()));
    let (in_use, aim) = (in_use.map(|ability| ability.id()).or(any), random.aim(world));
    Some(match random.below(40) {
        0 => call!(world.grant(actor, &name)),
        1 => call!(world.revoke(any?)),
        2 => call!(world.set_level(any?, 1 + random.below(3) as u32)),
        3 => call!(world.add_stat_modifier(any?, Modifier::add("power", 4.0))),
        4 => call!(world.set_stat(any?, "power", random.amount(20).into())),
        5 => call!(world.fill_slot(random.below(5) as u32, any?)),
        6 => call!(world.bind_key(actor, random.below(5) as u32, Some("Q"))),
        7 => call!(world.shorten_cooldown(any?, random.wait())),
        8 => call!(world.start_cooldown(any?)),
        9 => call!(world.cancel(in_use?)),
        10 => call!(world.finish(in_use?)),
        11 => call!(world.notify(in_use?)),
        12 => call!(world.aim(in_use?, aim)),
        13..18 => call!(world.release(in_use?)),
        18..25 => call!(world.cast(any?, aim)),
        _ => call!(world.press(any?, aim)),
    })
}

fn on_launch(world: &mut Fight, actor: ActorId, random: &mut Random) -> Option<Outcome> {
    let (launch, point) = (random.pick(world.launches())?.id(), [random.amount(9), 2.0]);
    Some(match random.below(8) {
        0 => call!(world.end_launch(launch, [2.0, 1.0])),
        1 => call!(world.report_step(launch, point)),
        _ => call!(world.report_hit(launch, actor, point)),
    })
}
