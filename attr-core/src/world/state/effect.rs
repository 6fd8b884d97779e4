//! One live effect.

use alloc::{boxed::Box, vec::Vec};
use core::ops::{Deref, DerefMut};

use crate::{
    AttributeType,
    attributes::ModifierId,
    world::{
        cause::Shared,
        dice::Dice,
        ids::{EffectIndex, Serial},
        profile::Traits,
        queue::{Deadlines, Due},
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
    pub keeper: Option<Keeper>,
    pub details: Rare,
}

/// What a plain buff does without.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    /// If each stack has its own timer: those after `expires`, in order.
    pub later: Vec<u64>,
    pub ticker: Option<Ticker>,
    /// A behaviour's own.
    pub interval: Option<Ticker>,
    pub shield: ShieldState,
    /// For its held amounts, if they are random.
    pub seed: Dice,
}

impl Details {
    const NONE: Self = Self {
        later: Vec::new(),
        ticker: None,
        interval: None,
        shield: ShieldState { left: 0.0, full: 0.0 },
        seed: Dice::UNKNOWN,
    };
}

/// [`Details`] that take no room until they are written, which halves the size of a live effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rare(Option<Box<Details>>);

const MAX_SPARES: usize = 1 << 14;

impl Rare {
    /// Keeps the memory, emptied, for another effect.
    #[inline]
    pub(crate) fn recycle(self, spares: &mut Vec<Self>) {
        if let Some(mut details) = self.0.filter(|_| spares.len() < MAX_SPARES) {
            details.later.clear();
            *details = Details { later: core::mem::take(&mut details.later), ..Details::NONE };
            spares.push(Self(Some(details)));
        }
    }
}

impl From<Details> for Rare {
    fn from(details: Details) -> Self {
        Self((details != Details::NONE).then(|| Box::new(details)))
    }
}

impl Deref for Rare {
    type Target = Details;

    #[inline]
    fn deref(&self) -> &Details {
        self.0.as_deref().unwrap_or(const { &Details::NONE })
    }
}

impl DerefMut for Rare {
    #[inline]
    fn deref_mut(&mut self) -> &mut Details {
        self.0.get_or_insert_with(|| Box::new(Details::NONE))
    }
}

impl PartialEq for Rare {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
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
            keeper: None,
            details: Rare::default(),
        }
    }

    /// When its last timer runs out.
    pub(crate) fn ends(&self) -> Option<Moment> {
        self.expires
            .map(|first| Moment { at: self.details.later.last().copied().unwrap_or(first.at), ..first })
    }

    pub(crate) fn drop_later_timers(&mut self) {
        if !self.details.later.is_empty() {
            self.details.later.clear();
        }
    }

    pub(crate) fn is_passive(&self) -> bool {
        matches!(self.keeper, Some(Keeper::Passive(_)))
    }

    pub(super) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.details.ticker.map(|ticker| ticker.next), self.serial, Due::Tick);
        show(self.details.interval.map(|ticker| ticker.next), self.serial, Due::Interval);
        show(self.expires, self.serial, Due::Expiry);
    }
}
