//! Who and what is behind an effect, a hit or a cast.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    cached::Cached,
    ids::{AbilityId, ActorId, LaunchId, StatIndex, Team},
    notes::Notes,
};
use crate::{
    AttributeType, EffectContext,
    attributes::Source,
    content::Name,
    schema::{Float, Schema, Values},
};

/// A place in the game's space. A flat game leaves `z` at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "coordinates")]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Point {
    pub(crate) fn is_finite(self) -> bool {
        <[f32; 3]>::from(self).iter().all(|coordinate| coordinate.is_finite())
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        let square = |a: f32, b: f32| (f64::from(a) - f64::from(b)) * (f64::from(a) - f64::from(b));
        libm::sqrt(square(self.x, other.x) + square(self.y, other.y) + square(self.z, other.z))
    }
}

impl From<[f32; 2]> for Point {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y, z: 0.0 }
    }
}

impl From<[f32; 3]> for Point {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Point> for [f32; 3] {
    fn from(point: Point) -> Self {
        [point.x, point.y, point.z]
    }
}

/// Who and what is behind an effect, a hit or a cast. It travels with all that follows from them.
///
/// Calls take `impl Into<Cause>`: pass `()` for nobody, an [`ActorId`] for an instigator, or build
/// one with the setters. Casts take an [`Aim`](crate::world::Aim) instead. A clone of an event's cause keeps
/// what that captured, so it is good even if its instigator has been despawned.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause<K: AttributeType, C = ()> {
    /// The actor that is credited, and that formulas read as `source`. A cast sets it.
    pub instigator: Option<ActorId>,
    /// The actor that did it for the instigator, such as a turret.
    pub causer: Option<ActorId>,
    /// The item that it came from.
    pub item: Option<Source>,
    /// The ability that it came from. A cast sets it.
    pub ability: Option<AbilityId>,
    /// The launch that it came from.
    pub launch: Option<LaunchId>,
    /// What formulas read as `level`; 1 by default. A cast sets it.
    pub level: u32,
    /// Where it started.
    pub origin: Option<Point>,
    /// Where it was aimed, or where it hit.
    pub point: Option<Point>,
    /// The game's own data.
    pub context: C,
    pub(crate) targets: SmallVec<[ActorId; 2]>,
    pub(crate) given: Vec<(Name, f64)>,
    pub(crate) boosting: Option<AbilityId>,
    pub(crate) captured: Captured<K>,
}

/// A cause as live state holds it.
pub(crate) type SharedCause<K, C> = Arc<Cause<K, C>>;
pub(crate) type Stats = SmallVec<[(StatIndex, f64); 6]>;

/// A hit's amounts, indexed by `HitNumber`.
pub(crate) type HitNumbers = [f64; 6];

/// What formulas read, as it stood when it was taken. On a client, a hidden number is NaN.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Captured<K: AttributeType> {
    pub source: Option<SourceSnapshot<K>>,
    /// An effect's holder before it had the effect, if the effect's held amounts read it.
    pub target: Option<Values<K>>,
    pub stats: Stats,
    pub hit: HitNumbers,
    pub held: f64,
    pub combo: u32,
    pub chain: u32,
    /// A reaction led to it, so its hits trigger no further reactions.
    pub is_reaction: bool,
    /// The number of the client's request that led to it, or 0.
    pub request: Cached<u32>,
    pub notes: Notes,
}

/// An instigator's team and values, which outlive the actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceSnapshot<K: AttributeType> {
    pub actor: ActorId,
    pub team: Team,
    pub schema: &'static Schema<K>,
    pub values: Values<K>,
}

impl<K: AttributeType> PartialEq for SourceSnapshot<K> {
    fn eq(&self, other: &Self) -> bool {
        (self.actor, self.team, self.schema.name()) == (other.actor, other.team, other.schema.name())
            && self.values == other.values
    }
}

impl<K: AttributeType> Default for Captured<K> {
    #[inline]
    fn default() -> Self {
        Self {
            source: None,
            target: None,
            stats: Stats::new(),
            hit: [0.0; 6],
            held: 0.0,
            combo: 0,
            chain: 0,
            is_reaction: false,
            request: Cached(0),
            notes: Notes::default(),
        }
    }
}

impl<K: AttributeType, C: EffectContext> Default for Cause<K, C> {
    #[inline]
    fn default() -> Self {
        Self {
            instigator: None,
            causer: None,
            item: None,
            ability: None,
            launch: None,
            level: 1,
            origin: None,
            point: None,
            context: C::default(),
            targets: SmallVec::new(),
            given: Vec::new(),
            boosting: None,
            captured: Captured::default(),
        }
    }
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($type:ty);)*) => {$(
        $(#[$doc])*
        #[inline]
        #[must_use]
        pub fn $name(mut self, $name: $type) -> Self {
            self.$name = Some($name.into());
            self
        }
    )*};
}

impl<K: AttributeType, C: EffectContext> Cause<K, C> {
    /// Nobody, at level 1.
    #[inline]
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// An actor, at level 1.
    #[inline]
    #[must_use]
    pub fn by(instigator: ActorId) -> Self {
        Self { instigator: Some(instigator), ..Self::default() }
    }

    /// A cast at one target.
    #[inline]
    #[must_use]
    pub fn at(target: ActorId) -> Self {
        Self::default().target(target)
    }

    setters! {
        /// Names the actor that did it for the instigator.
        causer(ActorId);
        /// Names the item that it came from.
        item(Source);
        /// Says where it started.
        origin(impl Into<Point>);
        /// Says where it is aimed.
        point(impl Into<Point>);
        /// Confines an effect's boosts to one ability.
        boosting(AbilityId);
    }

    /// Sets the level.
    #[inline]
    #[must_use]
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Sets the game's own data.
    #[inline]
    #[must_use]
    pub fn context(self, context: C) -> Self {
        Self { context, ..self }
    }

    /// Adds a target. One that is already there is not added again.
    #[inline]
    #[must_use]
    pub fn target(mut self, target: ActorId) -> Self {
        if !self.targets.contains(&target) {
            self.targets.push(target);
        }
        self
    }

    /// Supplies the number that formulas read as `given.name`.
    #[must_use]
    pub fn given(mut self, name: &str, number: f64) -> Self {
        self.give(name.into(), number);
        self
    }

    /// The chosen targets.
    #[must_use]
    pub fn targets(&self) -> &[ActorId] {
        &self.targets
    }

    /// Drops the targets that `keep` refuses.
    pub fn retain_targets(&mut self, mut keep: impl FnMut(ActorId) -> bool) {
        self.targets.retain(|target| keep(*target));
    }

    /// Each number that was [`given`](Self::given), to read or correct.
    pub fn given_values_mut(&mut self) -> impl ExactSizeIterator<Item = (&str, &mut f64)> {
        self.given.iter_mut().map(|(name, number)| (name.as_str(), number))
    }

    /// The number that was [`given`](Self::given) as `name`.
    #[must_use]
    pub fn given_value(&self, name: &str) -> Option<f64> {
        self.given.iter().find(|(known, _)| known == name).map(|&(_, number)| number)
    }

    /// The instigator's value, as it was captured.
    #[must_use]
    pub fn source_value(&self, attribute: K) -> Option<K::Value> {
        let value = self.captured.source.as_ref()?.values.as_ref()[attribute.index()];
        value.is_finite().then_some(value)
    }

    /// Whether it names nobody and holds nothing. `context` is the default one.
    #[inline(always)]
    pub(crate) fn is_blank(&self, context: &C) -> bool {
        let Captured { source, stats, is_reaction, .. } = &self.captured;
        (self.instigator, self.causer, self.item, self.launch) == (None, None, None, None)
            && (self.ability, self.boosting, self.origin, self.point) == (None, None, None, None)
            && (self.level, source.is_none(), is_reaction) == (1, true, &false)
            && (self.targets.is_empty() && self.given.is_empty() && stats.is_empty())
            && self.captured.hit == [0.0; 6]
            && self.context == *context
    }

    /// As `clone_from`, but it reuses all of its memory, and leaves out the captured target.
    pub(crate) fn copy_from(&mut self, parent: &Self) {
        let Self { instigator, causer, item, ability, launch, level, origin, point, boosting, .. } = *parent;
        (self.instigator, self.causer, self.item, self.ability) = (instigator, causer, item, ability);
        (self.launch, self.level, self.origin, self.point) = (launch, level, origin, point);
        self.boosting = boosting;
        self.context.clone_from(&parent.context);
        self.targets.clear();
        parent.targets.iter().for_each(|&target| self.targets.push(target));
        if !(self.given.is_empty() && parent.given.is_empty()) {
            self.given.clone_from(&parent.given);
        }
        let Captured {
            source,
            target: _,
            ref stats,
            hit,
            held,
            combo,
            chain,
            is_reaction,
            request,
            ref notes,
        } = parent.captured;
        let own = &mut self.captured;
        (own.source, own.target, own.hit, own.held) = (source, None, hit, held);
        (own.combo, own.chain, own.is_reaction, own.request) = (combo, chain, is_reaction, request);
        if !(own.notes.is_empty() && notes.is_empty()) {
            own.notes.numbers.clone_from(&notes.numbers);
            own.notes.marks.clone_from(&notes.marks);
        }
        own.stats.clear();
        stats.iter().for_each(|&stat| own.stats.push(stat));
    }

    /// Which of its numbers is NaN or infinite, if any.
    #[inline]
    pub(crate) fn not_finite(&self) -> Option<&'static str> {
        if !(self.origin.is_none_or(Point::is_finite) && self.point.is_none_or(Point::is_finite)) {
            Some("origin or point")
        } else {
            self.given.iter().any(|(_, number)| !number.is_finite()).then_some("given number")
        }
    }

    /// Those of `needs` that it was not given.
    #[inline]
    pub(crate) fn lacks<'n>(&self, needs: &'n [Box<str>]) -> impl Iterator<Item = &'n Box<str>> {
        needs.iter().filter(|name| self.given_value(name).is_none())
    }

    pub(crate) fn give(&mut self, name: Name, number: f64) {
        self.given.retain(|(known, _)| *known != name);
        self.given.push((name, number));
    }

    pub(crate) fn stat(&self, stat: StatIndex) -> Option<f64> {
        self.captured.stats.iter().find(|(known, _)| *known == stat).map(|&(_, value)| value)
    }
}

impl<K: AttributeType, C: EffectContext> From<()> for Cause<K, C> {
    #[inline]
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl<K: AttributeType, C: EffectContext> From<ActorId> for Cause<K, C> {
    #[inline]
    fn from(instigator: ActorId) -> Self {
        Self::by(instigator)
    }
}

impl<K: AttributeType, C: EffectContext> From<&Self> for Cause<K, C> {
    fn from(cause: &Self) -> Self {
        cause.clone()
    }
}
