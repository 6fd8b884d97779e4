//! One fight as a scenario describes it, with every name checked.

use std::ops::{Add, Sub};

use attr_core::{
    AttributeType, Attributes, EffectContext,
    content::{Clock, Content, EffectName, Formula, HitKind, TagName},
    world::{Rules, Team},
};

/// A time on the fight's clock, in billionths of a second or of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub u64);

impl Time {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const TURN: Self = Self(1_000_000_000);
    pub(crate) const NEVER: Self = Self(u64::MAX);

    pub(crate) fn of(amount: f64) -> Self {
        Self((amount * 1e9).round() as u64)
    }

    /// In seconds or turns.
    #[inline]
    pub(crate) fn amount(self) -> f64 {
        self.0 as f64 / 1e9
    }

    /// The first multiple of `step` that is later.
    #[inline]
    pub(crate) fn next_multiple(self, step: Self) -> Self {
        Self(self.0 - self.0 % step.0) + step
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

#[derive(Clone)]
pub(crate) struct Setup<K: AttributeType, C: EffectContext> {
    pub rules: Rules<K, C>,
    pub clock: Clock,
    pub length: Time,
    /// The share by which a run's length may differ, either way.
    pub vary: f64,
    /// How often conditions are judged while nothing happens, and lasting areas strike.
    pub poll: Time,
    /// Who goes first in a round of turns: the highest.
    pub turn_order: Option<Formula>,
    /// What the world's clock gains in each round of turns.
    pub turn_time: Time,
    /// Between two enemies of whom neither has a distance of its own.
    pub distance: f32,
    /// In the file's order.
    pub groups: Vec<Group<K>>,
    pub events: Vec<Scheduled>,
    pub pools: Pools<K>,
}

/// What the content makes of the game's pools.
#[derive(Clone)]
pub(crate) struct Pools<K> {
    /// The pool that hits go to unless they name another.
    pub vital: Option<K>,
    /// The other pools that some actor has.
    pub resources: Vec<K>,
    /// Each resource that regenerates, the attribute that is its rate, and the rate's clock.
    pub regeneration: Vec<(K, K, Clock)>,
}

impl<K: AttributeType> Pools<K> {
    pub(crate) fn new(content: &Content, groups: &[Group<K>]) -> Self {
        let fields = || groups.iter().flat_map(|group| group.attributes.schema().fields());
        let named = |name: &str| {
            let aliased = groups.iter().find_map(|group| group.attributes.schema().field_named(name).ok());
            K::from_name(name).ok().or(aliased.map(|field| field.attribute()))
        };
        let vital =
            content.combat.pool.as_ref().or(content.combat.vital.as_ref()).and_then(|name| named(name));
        let is_resource =
            |it: &K| Some(*it) != vital && fields().any(|f| f.attribute() == *it && f.pool().is_some());
        let resources = K::ALL.iter().copied().filter(is_resource).collect();
        let regeneration = (content.regeneration.iter())
            .filter_map(|rule| {
                Some((named(&rule.pool).filter(is_resource)?, named(&rule.rate)?, rule.period.clock))
            })
            .collect();
        Self { vital, resources, regeneration }
    }
}

/// One entry of `actors`: `count` actors that are alike.
#[derive(Clone)]
pub(crate) struct Group<K: AttributeType> {
    pub name: String,
    /// A variant added it. It is spawned after the others, which so keep their random streams.
    pub is_added: bool,
    pub attributes: Attributes<K>,
    pub team: Team,
    pub count: u32,
    pub level: u32,
    pub variables: Vec<(String, f64)>,
    pub items: Vec<String>,
    pub effects: Vec<EffectName>,
    /// Each with its level.
    pub abilities: Vec<(String, u32)>,
    pub priority: Vec<Line>,
    /// The casts in one turn.
    pub actions: u32,
    pub arrives: Time,
    pub leaves: Time,
    pub space: Space,
}

/// What stands in for positions and aim.
#[derive(Clone, Copy)]
pub(crate) struct Space {
    /// How far it keeps from its enemies, if it has a distance of its own.
    pub distance: Option<f32>,
    /// The most actors that one of its areas or piercing shots reaches.
    pub area_targets: u32,
    /// The chance that one of its rays, projectiles or dashes lands.
    pub accuracy: f64,
}

/// One line of a priority list.
#[derive(Clone)]
pub(crate) struct Line {
    /// The line as reports show it.
    pub label: String,
    /// A place in its group's `abilities`.
    pub ability: usize,
    pub condition: Option<Formula>,
    pub side: Side,
    pub pick: Pick,
    pub given: Vec<(String, f64)>,
    pub aim: Aim,
    pub affects_dead: bool,
    /// Whether the caster waits out the ability's active phase.
    pub waits: bool,
    /// For how long it is charged.
    pub hold: Option<Time>,
}

/// What an ability's cast is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Nothing,
    One,
    Several,
}

/// Whom a line may be cast at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Enemy,
    /// The caster too.
    Ally,
    Caster,
    Group(usize),
}

/// The order in which a line tries them.
#[derive(Clone)]
pub(crate) enum Pick {
    /// The first alone.
    First,
    Any,
    Random,
    Lowest(Formula),
    Highest(Formula),
}

/// One entry of `events`.
#[derive(Clone)]
pub(crate) struct Scheduled {
    pub at: Time,
    pub every: Time,
    pub until: Time,
    /// Places in `groups`.
    pub to: Vec<usize>,
    pub by: Option<usize>,
    pub actions: Vec<Action>,
}

#[derive(Clone)]
pub(crate) enum Action {
    Apply(EffectName),
    Dispel(EffectName),
    Hit(HitKind, f64, Vec<TagName>),
    Move(f32),
}
