//! Conditions on actors and hits, and filters that pick effects and abilities.

use alloc::boxed::Box;
use core::{cell::Cell, ops::BitOr};

use super::tags::{TagList, TagSet, Tagged};
use crate::{
    content::{self, Fact, Magnitude, Requirement, TagName, Variable},
    world::base::{AbilityIndex, EffectIndex, TagIndex, index_of},
};

/// A compiled `Requirement`.
#[derive(Default)]
pub(crate) struct Condition {
    /// It asks for some tag, or has a test.
    pub is_set: bool,
    pub all: TagList,
    pub any: TagList,
    pub none: TagList,
    pub test: Option<Magnitude>,
}

impl Condition {
    pub(super) fn compile(requirement: &Requirement) -> Self {
        let Requirement { all, any, none, test } = requirement;
        let [all, any, none] = [all, any, none].map(|tags| TagList::new(tags));
        Self { is_set: *requirement != Requirement::default(), all, any, none, test: test.clone() }
    }

    #[inline]
    pub(crate) fn tags_hold(&self, tagged: &impl Tagged) -> bool {
        !self.is_set
            || (self.all.all_on(tagged)
                && !self.none.any_on(tagged)
                && (self.any.tags.is_empty() || self.any.any_on(tagged)))
    }

    fn tags(&self) -> impl Iterator<Item = &TagName> {
        [&self.all, &self.any, &self.none].into_iter().flat_map(|list| &list.tags)
    }

    pub(super) fn reads_tags(&self) -> bool {
        self.tags().next().is_some()
    }

    /// What it reads of the actor that it is about.
    pub(super) fn inputs(&self) -> ActorInputs {
        let inputs = Cell::new(
            self.tags().map(|tag| ActorInputs::tag(index_of(tag))).fold(ActorInputs::NONE, BitOr::bitor),
        );
        self.reads(&|variable| {
            if let Variable::Target(index) = variable {
                inputs.set(inputs.get() | ActorInputs::value(index));
            }
            false
        });
        inputs.get()
    }

    pub(crate) fn reads_own_effect(&self) -> bool {
        self.reads(&|read| {
            matches!(
                read,
                Variable::Fact(Fact::EffectVariable(_) | Fact::TimeLeft | Fact::Duration | Fact::Elapsed)
            )
        })
    }

    /// Whether its test reads a variable that `picks` picks.
    pub(super) fn reads(&self, picks: &dyn Fn(Variable<'_>) -> bool) -> bool {
        matches!(&self.test, Some(Magnitude::Formula(formula)) if formula.reads_any(picks))
            || matches!(&self.test, Some(Magnitude::ByLevel(_)) if picks(Variable::Level))
    }
}

/// Some of an actor's attributes and tags: those that changed, or those that a condition reads.
///
/// Indices that differ by 32 share a bit, which costs no more than a needless check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ActorInputs(u64);

impl ActorInputs {
    pub(crate) const NONE: Self = Self(0);
    /// Anything about the actor, even what has no bit.
    pub(crate) const ALL: Self = Self(!0);

    #[inline]
    pub(crate) const fn values(bits: u32) -> Self {
        Self(bits as u64)
    }

    #[inline]
    pub(crate) const fn tags(bits: u32) -> Self {
        Self((bits as u64) << 32)
    }

    pub(super) const fn value(index: usize) -> Self {
        Self::values(1 << (index % 32))
    }

    /// Whether what reads these must look again at an actor that was touched, and has these `changes`.
    #[inline]
    pub(crate) fn wake(self, changes: Self) -> bool {
        self == Self::ALL || self.overlaps(changes)
    }

    pub(super) const fn tag(tag: TagIndex) -> Self {
        Self::tags(1 << (tag.0 % 32))
    }

    #[inline]
    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for ActorInputs {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A compiled `HitFilter`.
pub(crate) struct HitCondition {
    pub hit: Condition,
    pub source: Condition,
    pub target: Condition,
}

impl HitCondition {
    pub(super) fn compile(filter: Option<&content::HitFilter>) -> Option<Box<Self>> {
        let content::HitFilter { hit, source, target, .. } = filter?;
        let [hit, source, target] = [hit, source, target].map(Condition::compile);
        Some(Box::new(Self { hit, source, target }))
    }

    #[inline]
    pub(crate) fn has_test(&self) -> bool {
        self.hit.test.is_some() || self.source.test.is_some() || self.target.test.is_some()
    }
}

/// Picks effects or abilities by tag or by name.
pub(crate) struct Filter<I> {
    tags: TagList,
    names: Box<[I]>,
    /// The tags that it must have, and must lack.
    only: Option<Box<Condition>>,
}

impl<I: PartialEq> Filter<I> {
    pub(crate) fn has_name(&self, def: I) -> bool {
        self.names.contains(&def)
    }

    /// An empty filter picks everything.
    #[inline]
    pub(crate) fn picks(&self, def: I, tags: &TagSet) -> bool {
        let lists_nothing = || self.tags.tags.is_empty() && self.names.is_empty();
        (self.tags.any_on(tags) || self.names.contains(&def) || lists_nothing())
            && self.only.as_ref().is_none_or(|only| only.tags_hold(tags))
    }
}

impl From<&content::EffectFilter> for Filter<EffectIndex> {
    fn from(content::EffectFilter { tags, names, all, none }: &content::EffectFilter) -> Self {
        let only = Condition::compile(&Requirement::default().all(all.clone()).none(none.clone()));
        let only = only.is_set.then(|| Box::new(only));
        Self { tags: TagList::new(tags), names: names.iter().map(|name| index_of(name)).collect(), only }
    }
}

impl From<&content::AbilityFilter> for Filter<AbilityIndex> {
    fn from(content::AbilityFilter { tags, names }: &content::AbilityFilter) -> Self {
        Self {
            tags: TagList::new(tags),
            names: names.iter().map(|name| index_of(name)).collect(),
            only: None,
        }
    }
}
