//! One actor.

use alloc::{boxed::Box, vec::Vec};

use super::{Derived, Granted, LiveEffect, Recharge, Slot, TagCounts};
use crate::{
    AttributeType, Attributes,
    world::{
        ids::{EffectId, LaunchId, Serial, Team},
        profile::Traits,
        queue::{Deadlines, Due},
        time::Moment,
    },
};

/// What a world may do to an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It decides.
    Authority,
    /// It is a client's, and predicts.
    Predicted,
    /// It is a client's, and only shows what the server sends.
    Remote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    Dead,
}

/// One pool's regeneration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Regrowth<K> {
    /// Its place in the content's `regeneration`.
    pub rule: u32,
    pub pool: K,
    pub rate: K,
    pub serial: Serial,
    /// The next gain. It sleeps while it would do nothing.
    pub next: Option<Moment>,
    /// The length of the period that ends at `next`.
    pub period: u64,
    pub paused_until: Option<Moment>,
}

/// What the world keeps so as not to search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    /// Those of all its effects.
    pub traits: Traits,
    /// It is in the list of actors to review.
    pub is_touched: bool,
    /// Where its pools, as they stood before this operation moved their limits, are remembered.
    pub pool_marks: Option<u32>,
    /// Changes whenever anything of the actor may have.
    pub revision: u64,
    /// Effects that read it afresh at each tick, and so need its last values. Some may be stale.
    pub watchers: Vec<EffectId>,
    pub dashes: Vec<LaunchId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Actor<K: AttributeType, C> {
    pub attributes: Attributes<K>,
    pub team: Team,
    pub name: Option<Box<str>>,
    pub role: Role,
    pub life: Life,
    /// The number of turns that it has begun.
    pub turn: u64,
    pub is_in_turn: bool,
    pub tags: TagCounts,
    /// By serial.
    pub effects: Vec<LiveEffect<K, C>>,
    /// By serial.
    pub abilities: Vec<Granted<K, C>>,
    pub recharges: Vec<Recharge>,
    /// As far as the last one that was ever filled or bound.
    pub slots: Vec<Slot>,
    pub regrowths: Vec<Regrowth<K>>,
    pub notes: Derived<Notes>,
}

impl<K: AttributeType, C> Actor<K, C> {
    pub(crate) fn new(attributes: Attributes<K>, team: Team) -> Self {
        Self {
            attributes,
            team,
            name: None,
            role: Role::Authority,
            life: Life::Alive,
            turn: 0,
            is_in_turn: false,
            tags: TagCounts::default(),
            effects: Vec::new(),
            abilities: Vec::new(),
            recharges: Vec::new(),
            slots: Vec::new(),
            regrowths: Vec::new(),
            notes: Derived::default(),
        }
    }

    #[inline]
    pub(crate) fn is_dead(&self) -> bool {
        self.life == Life::Dead
    }

    #[inline]
    pub(crate) fn has_pool(&self, pool: K) -> bool {
        self.attributes.schema().field(pool).is_some_and(|field| field.pool().is_some())
    }

    #[inline]
    pub(crate) fn effect_place(&self, serial: Serial) -> Option<usize> {
        self.effects.binary_search_by_key(&serial, |effect| effect.serial).ok()
    }

    #[inline]
    pub(crate) fn effect(&self, serial: Serial) -> Option<&LiveEffect<K, C>> {
        self.effects.get(self.effect_place(serial)?)
    }

    #[inline]
    pub(crate) fn effect_mut(&mut self, serial: Serial) -> Option<&mut LiveEffect<K, C>> {
        self.effect_place(serial).map(|place| &mut self.effects[place])
    }

    /// Its effects that are not suspended and have any of `traits`, oldest first.
    #[inline]
    pub(crate) fn effects_that(&self, traits: Traits) -> impl Iterator<Item = &LiveEffect<K, C>> {
        let effects = if self.notes.traits.has(traits) { &self.effects[..] } else { &[] };
        effects.iter().filter(move |effect| effect.is_active && effect.traits.has(traits))
    }

    pub(crate) fn gather_traits(&mut self) {
        self.notes.traits = self.effects.iter().fold(Traits::default(), |all, effect| all | effect.traits);
    }

    #[inline]
    pub(crate) fn ability(&self, serial: Serial) -> Option<&Granted<K, C>> {
        self.abilities.iter().find(|ability| ability.serial == serial)
    }

    #[inline]
    pub(crate) fn ability_mut(&mut self, serial: Serial) -> Option<&mut Granted<K, C>> {
        self.abilities.iter_mut().find(|ability| ability.serial == serial)
    }

    /// Reads something from each stretch of the actor's own memory.
    #[inline]
    pub(super) fn probe_fields(&self) -> u64 {
        let lengths =
            [self.effects.len(), self.abilities.len(), self.regrowths.len(), self.notes.dashes.len()];
        self.attributes.probe_fields()
            ^ self.turn
            ^ self.notes.revision
            ^ lengths.iter().sum::<usize>() as u64
    }

    /// Reads something from its first few effects and modifiers.
    #[inline]
    pub(super) fn probe_lists(&self) -> u64 {
        let effects = self
            .effects
            .iter()
            .take(4)
            .map(|live| live.serial.0 ^ u64::from(live.stacks) ^ u64::from(live.keeper.is_some()));
        effects.fold(self.attributes.probe_modifiers(), |sum, read| sum ^ read)
    }

    /// Whether a review has nothing to do for it but publish its values.
    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        !self.notes.traits.has(Traits::WATCHES)
            && self.regrowths.is_empty()
            && self.notes.dashes.is_empty()
            && self.abilities.iter().all(|granted| granted.cast.is_none() && granted.held.is_none())
    }

    #[inline]
    pub(crate) fn holds_a_key(&self) -> bool {
        self.abilities.iter().any(|granted| granted.held.is_some())
    }

    pub(super) fn deadlines(&self, show: &mut Deadlines<'_>) {
        self.effects.iter().for_each(|effect| effect.deadlines(show));
        self.abilities.iter().for_each(|ability| ability.deadlines(show));
        self.recharges.iter().for_each(|recharge| show(Some(recharge.next), recharge.serial, Due::Recharge));
        self.regrowths.iter().for_each(|regrowth| show(regrowth.next, regrowth.serial, Due::Regeneration));
    }
}
