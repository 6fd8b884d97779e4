//! Granted abilities, their casts, cooldowns and slots.

use alloc::{boxed::Box, vec::Vec};

use smallvec::SmallVec;

use crate::{
    AttributeType,
    attributes::{ModifierId, Source, Term},
    world::base::{
        AbilityId, AbilityIndex, Deadline, Deadlines, Due, EffectIndex, GroupIndex, Serial, SharedCause,
        StatIndex, TagIndex, Ticker,
    },
};

/// A modifier that the game put on an ability's stat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StatModifier {
    pub id: ModifierId,
    pub stat: StatIndex,
    pub term: Term,
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GrantedAbility<K: AttributeType, C> {
    pub serial: Serial,
    pub def: AbilityIndex,
    pub level: u32,
    /// The effect that gives it, or the ability that it is the follow-up of.
    pub giver: Option<Serial>,
    /// Bases that replace the definition's.
    pub bases: Vec<(StatIndex, f64)>,
    /// Oldest first.
    pub modifiers: Vec<StatModifier>,
    pub next_modifier: u32,
    /// The effects that it has applied as a passive ability, so that new content applies only others.
    pub passives: Vec<EffectIndex>,
    /// Its aim, while the key of a repeating ability is down. Set it with `Engine::hold_key`.
    pub held: Option<SharedCause<K, C>>,
    /// It does not repeat before this.
    pub rests_until: Option<Deadline>,
    pub cast: Option<Cast<K, C>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cast<K: AttributeType, C> {
    pub serial: Serial,
    pub cause: SharedCause<K, C>,
    pub stage: CastPhase,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CastPhase {
    /// Since this nanosecond.
    Charging(u64),
    /// Not yet paid for.
    Casting {
        since: u64,
        commits: Deadline,
    },
    Active(ActiveCast),
    /// It waits for its behaviour to hear that it is about to end.
    Ending,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ActiveCast {
    /// The timed notifies that are still to come.
    pub notifies: SmallVec<[Deadline; 2]>,
    pub ticker: Option<Ticker>,
    pub ends: Option<Deadline>,
    /// Its full length, on the clock of `ends`.
    pub duration: u64,
}

impl<K: AttributeType, C> Cast<K, C> {
    pub(crate) fn is_paid(&self) -> bool {
        matches!(self.stage, CastPhase::Active(_) | CastPhase::Ending)
    }
}

impl<K: AttributeType, C> GrantedAbility<K, C> {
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

    pub(crate) fn active_mut(&mut self) -> Option<&mut ActiveCast> {
        if let CastPhase::Active(active) = &mut self.cast.as_mut()?.stage { Some(active) } else { None }
    }

    pub(crate) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.rests_until, self.serial, Due::Repeat);
        let Some(Cast { serial, stage, .. }) = &self.cast else { return };
        match stage {
            CastPhase::Casting { commits, .. } => show(Some(*commits), *serial, Due::Commit),
            CastPhase::Active(active) => {
                active.notifies.iter().for_each(|&notify| show(Some(notify), *serial, Due::Notify));
                show(active.ticker.map(|ticker| ticker.next), *serial, Due::CastTick);
                show(active.ends, *serial, Due::CastEnd);
            }
            CastPhase::Charging(_) | CastPhase::Ending => {}
        }
    }
}

/// Whose a [`Cooldown`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CooldownKey {
    Ability(Serial),
    Group(GroupIndex),
    /// The cooldown of a revoked ability. The next grant takes it over, so that swapping items resets nothing.
    Orphan(AbilityIndex),
    /// It holds back the abilities that have this tag.
    Lockout(TagIndex),
    /// The window in which the follow-up with this serial can be cast.
    Recast(Serial),
}

/// How fast a [`Cooldown`] runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    Rate(f64),
    /// With this many nanoseconds left. Its deadline is out of reach meanwhile.
    Stopped(u64),
}

/// A cooldown that is running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cooldown {
    pub key: CooldownKey,
    pub serial: Serial,
    /// The charges that are used up. It is at least 1.
    pub spent: u32,
    /// When the next comes back.
    pub next: Deadline,
    /// How long each takes at a rate of 1, on the clock of `next`.
    pub duration: u64,
    pub pace: Pace,
}

impl Cooldown {
    /// One charge, at a rate of 1 until its actor is flushed.
    #[inline]
    pub(crate) const fn new(key: CooldownKey, serial: Serial, next: Deadline, duration: u64) -> Self {
        Self { key, serial, spent: 1, next, duration, pace: Pace::NORMAL }
    }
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
