//! One live effect.

use alloc::{boxed::Box, vec::Vec};
use core::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::{
    AttributeType,
    attributes::{Modifier, ModifierId},
    world::{
        base::{Deadline, Deadlines, Due, EffectIndex, Rng, Serial, SharedCause, Ticker, Vars},
        defs::EffectFlags,
    },
};

/// What holds an effect, and ends it by ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EffectOwner {
    /// The passive ability with this serial. It outlasts death and dispels.
    Passive(Serial),
    /// The cast with this serial.
    Cast(Serial),
    /// A timed modifier's own handle.
    Modifier(ModifierId),
    /// The aura with this serial, on the actor that is its cause's `causer`. It outlasts dispels.
    Aura(Serial),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LiveEffect<K: AttributeType, C> {
    pub serial: Serial,
    pub def: EffectIndex,
    pub stacks: u32,
    pub flags: EffectFlags,
    /// It is not suspended, so its modifiers, tags and abilities are held.
    pub is_active: bool,
    /// The cause of its latest application.
    pub cause: SharedCause<K, C>,
    /// When it next loses a stack, or ends.
    pub expires: Option<Deadline>,
    /// Its full duration, on the clock of `expires`.
    pub duration: u64,
    pub owner: Option<EffectOwner>,
    pub extras: LazyExtras,
}

/// The state that a plain buff does not need.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EffectExtras {
    /// If each stack has its own timer: those after `expires`, in order.
    pub later: Vec<u64>,
    pub ticker: Option<Ticker>,
    /// The interval that a behaviour started.
    pub interval: Option<Ticker>,
    pub vars: Vars,
    /// For its held amounts, if they are random.
    pub seed: Rng,
}

impl EffectExtras {
    const NONE: Self =
        Self { later: Vec::new(), ticker: None, interval: None, vars: Vars::EMPTY, seed: Rng::UNKNOWN };
}

/// [`EffectExtras`] that take no room until they are written, which halves the size of a live effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct LazyExtras(Option<Box<EffectExtras>>);

const MAX_SPARES: usize = 1 << 14;

impl LazyExtras {
    /// Keeps the memory, emptied, for another effect.
    #[inline]
    pub(crate) fn recycle(self, spares: &mut Vec<Self>) {
        if let Some(mut extras) = self.0.filter(|_| spares.len() < MAX_SPARES) {
            extras.later.clear();
            (extras.ticker, extras.interval, extras.seed) = (None, None, Rng::UNKNOWN);
            extras.vars = Vars::EMPTY;
            spares.push(Self(Some(extras)));
        }
    }
}

impl From<EffectExtras> for LazyExtras {
    fn from(extras: EffectExtras) -> Self {
        Self((extras != EffectExtras::NONE).then(|| Box::new(extras)))
    }
}

impl Deref for LazyExtras {
    type Target = EffectExtras;

    #[inline]
    fn deref(&self) -> &EffectExtras {
        self.0.as_deref().unwrap_or(const { &EffectExtras::NONE })
    }
}

impl DerefMut for LazyExtras {
    #[inline]
    fn deref_mut(&mut self) -> &mut EffectExtras {
        self.0.get_or_insert_with(|| Box::new(EffectExtras::NONE))
    }
}

impl PartialEq for LazyExtras {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<K: AttributeType, C> LiveEffect<K, C> {
    /// One stack that is not yet active, and has no timers.
    #[inline]
    pub(crate) fn new(
        serial: Serial,
        def: EffectIndex,
        flags: EffectFlags,
        cause: SharedCause<K, C>,
    ) -> Self {
        Self {
            serial,
            def,
            stacks: 1,
            flags,
            is_active: false,
            cause,
            expires: None,
            duration: 0,
            owner: None,
            extras: LazyExtras::default(),
        }
    }

    /// When its last timer runs out.
    pub(crate) fn ends(&self) -> Option<Deadline> {
        self.expires
            .map(|first| Deadline { at: self.extras.later.last().copied().unwrap_or(first.at), ..first })
    }

    pub(crate) fn drop_later_timers(&mut self) {
        if !self.extras.later.is_empty() {
            self.extras.later.clear();
        }
    }

    pub(crate) fn is_passive(&self) -> bool {
        matches!(self.owner, Some(EffectOwner::Passive(_)))
    }

    #[inline]
    pub(crate) fn is_from_aura(&self) -> bool {
        matches!(self.owner, Some(EffectOwner::Aura(_)))
    }

    pub(crate) fn can_be_dispelled(&self) -> bool {
        !self.is_passive() && !self.is_from_aura() && !self.flags.has(EffectFlags::ITEM)
    }

    pub(crate) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.extras.ticker.map(|ticker| ticker.next), self.serial, Due::Tick);
        show(self.extras.interval.map(|ticker| ticker.next), self.serial, Due::Interval);
        show(self.expires, self.serial, Due::Expiry);
    }
}

/// The modifiers that one effect holds.
pub(crate) type Modifiers<K> = SmallVec<[Modifier<K>; 4]>;
