//! One live effect.

use alloc::{boxed::Box, vec::Vec};

use super::Deadlines;
use crate::{
    AttributeType,
    attributes::ModifierId,
    world::{
        cause::Shared,
        dice::Dice,
        ids::{EffectIndex, Serial},
        profile::Traits,
        queue::Due,
        time::{Moment, Ticker},
    },
};

/// What else an effect's life is tied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeper {
    /// The passive ability with this serial. It outlasts death and dispels.
    Passive(Serial),
    /// The cast with this serial.
    Cast(Serial),
    /// A timed modifier's own handle.
    Modifier(ModifierId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ShieldState {
    pub left: f64,
    /// What its amount last came to.
    pub full: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LiveEffect<K: AttributeType, C> {
    pub serial: Serial,
    pub def: EffectIndex,
    pub stacks: u32,
    pub traits: Traits,
    /// It is not suspended, so its modifiers, tags and abilities are held.
    pub is_active: bool,
    /// That of its latest application.
    pub cause: Shared<K, C>,
    /// When it next loses a stack, or ends.
    pub expires: Option<Moment>,
    /// Its full duration, on the clock of `expires`.
    pub duration: u64,
    /// If each stack has its own timer: those after `expires`, in order.
    pub later: Vec<u64>,
    pub keeper: Option<Keeper>,
    pub ticker: Option<Ticker>,
    /// A behaviour's own.
    pub interval: Option<Box<Ticker>>,
    pub shield: ShieldState,
    /// For its held amounts, if they are random.
    pub seed: Dice,
}

impl<K: AttributeType, C> LiveEffect<K, C> {
    /// One stack that is not yet active, and has no timers.
    #[inline]
    pub(crate) fn new(serial: Serial, def: EffectIndex, traits: Traits, cause: Shared<K, C>) -> Self {
        Self {
            serial,
            def,
            stacks: 1,
            traits,
            is_active: false,
            cause,
            expires: None,
            duration: 0,
            later: Vec::new(),
            keeper: None,
            ticker: None,
            interval: None,
            shield: ShieldState::default(),
            seed: Dice::UNKNOWN,
        }
    }

    /// When its last timer runs out.
    pub(crate) fn ends(&self) -> Option<Moment> {
        self.expires.map(|first| Moment { at: self.later.last().copied().unwrap_or(first.at), ..first })
    }

    pub(crate) fn is_passive(&self) -> bool {
        matches!(self.keeper, Some(Keeper::Passive(_)))
    }

    pub(super) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.ticker.map(|ticker| ticker.next), self.serial, Due::Tick);
        show(self.interval.as_ref().map(|ticker| ticker.next), self.serial, Due::Interval);
        show(self.expires, self.serial, Due::Expiry);
    }
}
