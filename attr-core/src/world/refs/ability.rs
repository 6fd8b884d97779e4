//! One granted ability, to read.

use core::{fmt, time::Duration};

use super::ActorRef;
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, ModifierId, Source, Term},
    content::{Ability, Clock, Payment, Span},
    schema::UnknownName,
    world::{
        AbilityId, Aim, Cause, Refusal, Wait,
        book::attribute,
        dice::Dice,
        state::{Actor, Granted, Stage},
        time::Length,
        view::{Checks, View},
    },
};

/// One granted ability, to read.
pub struct AbilityRef<'a, K: AttributeType, C: EffectContext = ()> {
    pub(super) view: View<'a, K, C>,
    id: AbilityId,
    pub(super) caster: &'a Actor<K, C>,
    pub(super) granted: &'a Granted<K, C>,
}

copyable!(AbilityRef);

/// How far a cast has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastStage {
    /// Its key is down, and the release will cast it.
    Charging,
    /// Its cast time is running, and it is not yet paid for.
    Casting,
    /// It is paid for, and has not ended.
    Active,
}

/// The state of a cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Charges {
    /// How many can be used now.
    pub ready: u32,
    /// How many can be stored.
    pub max: u32,
    /// The wait for the next, unless all are ready.
    pub next_in: Option<Wait>,
    /// The whole wait for one, unless all are ready.
    pub duration: Option<Wait>,
}

/// One of an ability's costs, worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Price<K> {
    /// The pool.
    pub pool: K,
    /// How much. On a client, it is NaN if it depends on a hidden value.
    pub amount: f64,
    /// What is done with the amount.
    pub payment: Payment,
    /// Whether it is paid at each tick, not at commit.
    pub each_tick: bool,
}

impl<'a, K: AttributeType, C: EffectContext> AbilityRef<'a, K, C> {
    #[inline]
    pub(crate) fn new(
        view: View<'a, K, C>,
        id: AbilityId,
        caster: &'a Actor<K, C>,
        granted: &'a Granted<K, C>,
    ) -> Self {
        Self { view, id, caster, granted }
    }

    /// Its id.
    #[must_use]
    pub fn id(self) -> AbilityId {
        self.id
    }

    /// The actor that has it.
    #[must_use]
    pub fn actor(self) -> ActorRef<'a, K, C> {
        ActorRef::new(self.view, self.id.actor, self.caster)
    }

    /// Its definition's name.
    #[must_use]
    pub fn name(self) -> &'a str {
        &self.view.book.ability(self.granted.def).0
    }

    /// Its definition.
    #[must_use]
    pub fn definition(self) -> &'a Ability {
        &self.view.book.ability(self.granted.def).1
    }

    /// Its level.
    #[must_use]
    pub fn level(self) -> u32 {
        self.granted.level
    }

    pub(super) fn signed(self) -> Cause<K, C> {
        let mut cause = Cause::new();
        self.view.sign(self.id, self.caster, self.granted, &mut cause);
        cause
    }

    /// One of its stats, with its modifiers and boosts. On a client, one that depends on a hidden
    /// value is NaN.
    ///
    /// # Errors
    /// If it does not declare the stat.
    pub fn stat(self, name: &str) -> Result<f64, UnknownName> {
        Ok(self.signed().stat(self.view.book.stat_named(self.granted.def, name)?).unwrap_or(0.0))
    }

    /// Each of its [stats](Self::stat), in the order of their declaration.
    pub fn stats(self) -> impl Iterator<Item = (&'a str, f64)> {
        let names = self.definition().stats.iter().map(|(name, _)| name.as_str());
        names.zip(self.signed().captured.stats.into_iter().map(|(_, value)| value))
    }

    /// The modifiers that the game put on its stats, oldest first.
    pub fn modifiers(self) -> impl ExactSizeIterator<Item = (ModifierId, Modifier<&'a str>)> {
        self.granted.modifiers.iter().map(move |own| {
            let name = self.view.book.stats.names[own.stat.get()].as_str();
            (own.id, as_modifier(name, own.term, own.source))
        })
    }

    /// What a cast would cost now, in the order of its `costs`. What only a cast supplies, such as
    /// `given.*` and `held`, reads 0.
    pub fn costs(self) -> impl ExactSizeIterator<Item = Price<K>> {
        let cause = self.signed();
        self.definition().costs.iter().map(move |cost| {
            let reading = self.view.reading(&cause, Some(self.caster), 1);
            Price {
                pool: attribute(&cost.pool),
                amount: reading.price(cost).unwrap_or(f64::NAN),
                payment: cost.payment,
                each_tick: cost.each_tick,
            }
        })
    }

    /// How long a charge that was used now would take to come back, read as [`costs`](Self::costs)
    /// are. `None` if it has no cooldown, or that depends on chance or on a hidden value. For one that
    /// is running, see [`charges`](Self::charges).
    #[must_use]
    pub fn cooldown(self) -> Option<Wait> {
        self.wait(&self.definition().cooldown.as_ref()?.duration)
    }

    /// As [`cooldown`](Self::cooldown), for its cast time.
    #[must_use]
    pub fn cast_time(self) -> Option<Wait> {
        self.wait(self.definition().cast_time.as_ref()?)
    }

    fn wait(self, span: &Span) -> Option<Wait> {
        let cause = self.signed();
        self.view.reading(&cause, Some(self.caster), 1).length(span, &mut { Dice::UNKNOWN }).map(Wait::from)
    }

    /// Whether it could be cast now, given a good aim. This is what greys out a button.
    ///
    /// # Errors
    /// Why not.
    pub fn ready(self) -> Result<(), Refusal<K>> {
        self.view.sign_and_check(self.id, &mut Cause::new(), Checks::Readiness).map(drop)
    }

    /// Whether [`World::cast`](crate::world::World::cast) would start it with this aim.
    ///
    /// # Errors
    /// Why not.
    pub fn can_cast(self, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.view.sign_and_check(self.id, &mut aim.into().0, Checks::Start).map(drop)
    }

    /// How far its cast has come, if it is in use.
    #[must_use]
    pub fn stage(self) -> Option<CastStage> {
        self.granted.cast.as_ref().map(|cast| match cast.stage {
            Stage::Charging(_) => CastStage::Charging,
            Stage::Casting { .. } => CastStage::Casting,
            Stage::Active(_) | Stage::Ending => CastStage::Active,
        })
    }

    /// The aim of its cast, if it is in use.
    #[must_use]
    pub fn cause(self) -> Option<&'a Cause<K, C>> {
        self.granted.cast.as_ref().map(|cast| &*cast.cause)
    }

    /// Whether its key is down, if it repeats.
    #[must_use]
    pub fn is_held(self) -> bool {
        self.granted.held.is_some()
    }

    /// The wait until its cast time or its active phase is over, if that is timed.
    #[must_use]
    pub fn time_left(self) -> Option<Wait> {
        let ends = match &self.granted.cast.as_ref()?.stage {
            Stage::Casting { commits, .. } => *commits,
            Stage::Active(active) => active.ends?,
            Stage::Charging(_) | Stage::Ending => return None,
        };
        Some(self.view.state.now(self.id.actor).until(ends).into())
    }

    /// How long its present stage has run, if that is measured in time.
    #[must_use]
    pub fn elapsed(self) -> Option<Duration> {
        let since = match &self.granted.cast.as_ref()?.stage {
            Stage::Charging(since) | Stage::Casting { since, .. } => *since,
            Stage::Active(active) => {
                active.ends.filter(|ends| ends.clock == Clock::Seconds)?.at.saturating_sub(active.duration)
            }
            Stage::Ending => return None,
        };
        Some(Duration::from_nanos(self.view.state.time.saturating_sub(since)))
    }

    /// Its cooldown. One that has none always has one charge ready.
    #[must_use]
    pub fn charges(self) -> Charges {
        let Some(cooldown) = &self.definition().cooldown else {
            return Charges { ready: 1, max: 1, next_in: None, duration: None };
        };
        let cause = self.signed();
        let max = self
            .view
            .reading(&cause, Some(self.caster), 1)
            .count(&cooldown.charges, 1, &mut { Dice::UNKNOWN });
        let (max, recharge) = (max.unwrap_or(1), self.view.recharge(self.caster, self.granted));
        Charges {
            ready: max.saturating_sub(recharge.map_or(0, |recharge| recharge.spent)),
            max,
            next_in: recharge.map(|recharge| self.view.state.now(self.id.actor).until(recharge.next).into()),
            duration: recharge.map(|recharge| Length::new(recharge.duration, recharge.next.clock).into()),
        }
    }
}

pub(super) fn as_modifier(stat: &str, term: Term, source: Option<Source>) -> Modifier<&str> {
    let modifier = Modifier::new(stat, term.operator, term.amount).in_layer(term.layer);
    let modifier = term.group.map_or(modifier, |group| modifier.in_group(group));
    source.map_or(modifier, |source| modifier.with_source(source))
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for AbilityRef<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ability = f.debug_struct("Ability");
        ability.field("name", &self.name()).field("level", &self.level()).field("stage", &self.stage());
        ability.field("charges", &self.charges()).finish_non_exhaustive()
    }
}
