//! Granted abilities, their casts, cooldowns and slots.

use alloc::{boxed::Box, vec::Vec};

use smallvec::SmallVec;

use crate::{
    AttributeType,
    attributes::{ModifierId, Source, Term},
    world::{
        cause::Shared,
        ids::{AbilityId, AbilityIndex, EffectIndex, GroupIndex, Serial, StatIndex},
        queue::{Deadlines, Due},
        time::{Moment, Ticker},
    },
};

/// A modifier that the game put on an ability's stat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StatTerm {
    pub id: ModifierId,
    pub stat: StatIndex,
    pub term: Term,
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Granted<K: AttributeType, C> {
    pub serial: Serial,
    pub def: AbilityIndex,
    pub level: u32,
    /// The effect that gives it.
    pub giver: Option<Serial>,
    /// Bases that replace the definition's.
    pub bases: Vec<(StatIndex, f64)>,
    /// Oldest first.
    pub modifiers: Vec<StatTerm>,
    pub next_modifier: u32,
    /// The effects that it has applied as a passive ability, so that new content applies only others.
    pub passives: Vec<EffectIndex>,
    /// Its aim, while the key of a repeating ability is down.
    pub held: Option<Shared<K, C>>,
    /// It does not repeat before this.
    pub rests_until: Option<Moment>,
    pub cast: Option<Cast<K, C>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cast<K: AttributeType, C> {
    pub serial: Serial,
    pub cause: Shared<K, C>,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stage {
    /// Since this nanosecond.
    Charging(u64),
    /// Not yet paid for.
    Casting {
        since: u64,
        commits: Moment,
    },
    Active(Active),
    /// It waits for its behaviour to hear that it is about to end.
    Ending,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Active {
    /// The timed notifies that are still to come.
    pub notifies: SmallVec<[Moment; 2]>,
    pub ticker: Option<Ticker>,
    pub ends: Option<Moment>,
    /// Its full length, on the clock of `ends`.
    pub duration: u64,
}

impl<K: AttributeType, C> Cast<K, C> {
    pub(crate) fn is_paid(&self) -> bool {
        matches!(self.stage, Stage::Active(_) | Stage::Ending)
    }
}

impl<K: AttributeType, C> Granted<K, C> {
    /// The base that the game gave a stat.
    #[inline]
    pub(crate) fn base(&self, stat: StatIndex) -> Option<f64> {
        self.bases.iter().find(|(known, _)| *known == stat).map(|&(_, base)| base)
    }

    pub(crate) fn new(serial: Serial, def: AbilityIndex, level: u32, giver: Option<Serial>) -> Self {
        let (bases, modifiers, passives) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            serial,
            def,
            level,
            giver,
            bases,
            modifiers,
            passives,
            next_modifier: 0,
            held: None,
            rests_until: None,
            cast: None,
        }
    }

    pub(crate) fn active_mut(&mut self) -> Option<&mut Active> {
        if let Stage::Active(active) = &mut self.cast.as_mut()?.stage { Some(active) } else { None }
    }

    pub(super) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.rests_until, self.serial, Due::Repeat);
        let Some(Cast { serial, stage, .. }) = &self.cast else { return };
        match stage {
            Stage::Casting { commits, .. } => show(Some(*commits), *serial, Due::Commit),
            Stage::Active(active) => {
                active.notifies.iter().for_each(|&notify| show(Some(notify), *serial, Due::Notify));
                show(active.ticker.map(|ticker| ticker.next), *serial, Due::CastTick);
                show(active.ends, *serial, Due::CastEnd);
            }
            Stage::Charging(_) | Stage::Ending => {}
        }
    }
}

/// Whose cooldown a [`Recharge`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RechargeKey {
    Ability(Serial),
    Group(GroupIndex),
    /// That of a revoked ability. The next grant takes it over, so that swapping items resets nothing.
    Orphan(AbilityIndex),
}

/// A cooldown that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recharge {
    pub key: RechargeKey,
    pub serial: Serial,
    /// The charges that are used up. It is at least 1.
    pub spent: u32,
    /// When the next comes back.
    pub next: Moment,
    /// How long each takes, on the clock of `next`.
    pub duration: u64,
}

/// A place on an actor's action bar. The names of keys and buttons are the game's own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// What is in it.
    pub ability: Option<AbilityId>,
    /// The key or mouse button that it is bound to.
    pub key: Option<Box<str>>,
    /// The gamepad button that it is bound to.
    pub button: Option<Box<str>>,
}

impl Slot {
    pub(crate) const EMPTY: &'static Self = &Self { ability: None, key: None, button: None };
}
