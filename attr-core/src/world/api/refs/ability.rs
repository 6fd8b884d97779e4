//! One granted ability, to read.

use core::{fmt, time::Duration};

use super::actor::ActorRef;
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, ModifierId, Source, Term},
    content::{Ability, AttributeName, Clock, Magnitude, Payment, Span, variable_place},
    schema::UnknownName,
    world::{
        ability::{
            checks::Checks,
            costs::Costs,
            state::{CastPhase, Cooldown, CooldownKey, GrantedAbility},
        },
        actor::state::Actor,
        api::{aim::Aim, tooltip::Tooltip},
        base::{AbilityId, ActorId, Cause, Length, Refusal, Rng, Wait, WorldError},
        script::estimate::{Estimate, Subject},
        view::WorldView,
    },
};

/// One granted ability, to read.
pub struct AbilityRef<'a, K: AttributeType, C: EffectContext = ()> {
    pub(super) view: WorldView<'a, K, C>,
    id: AbilityId,
    pub(super) caster: &'a Actor<K, C>,
    pub(super) granted: &'a GrantedAbility<K, C>,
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
    /// The wait for the next at the present rate, unless all are ready.
    pub next_in: Option<Wait>,
    /// The whole wait for one, unless all are ready.
    pub duration: Option<Wait>,
}

/// A wait that is running, for drawing a sweep or a bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Countdown {
    /// What is left of it.
    pub left: Wait,
    /// Its whole length.
    pub duration: Wait,
}

/// One of an ability's costs, worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Price<K> {
    /// The pool, or the name of the variable.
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
        view: WorldView<'a, K, C>,
        id: AbilityId,
        caster: &'a Actor<K, C>,
        granted: &'a GrantedAbility<K, C>,
    ) -> Self {
        Self { view, id, caster, granted }
    }

    #[inline]
    pub(crate) fn find(view: WorldView<'a, K, C>, id: AbilityId) -> Result<Self, WorldError> {
        let (caster, granted) = view.granted(id).map_err(|_| WorldError::StaleAbility(id))?;
        Ok(Self { view, id, caster, granted })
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
        &self.view.rules.ability(self.granted.def).name
    }

    /// Its definition.
    #[must_use]
    pub fn definition(self) -> &'a Ability {
        self.view.rules.ability_content(self.granted.def)
    }

    /// Its level.
    #[must_use]
    pub fn level(self) -> u32 {
        self.granted.level
    }

    pub(crate) fn captured_cause(self) -> Cause<K, C> {
        let mut cause = Cause::new();
        self.view.capture_cast(self.id, self.caster, self.granted, &mut cause);
        cause
    }

    /// One of its stats, with its modifiers and boosts. On a client, one that depends on a hidden
    /// value is NaN.
    ///
    /// # Errors
    /// If it does not declare the stat.
    pub fn stat(self, name: &str) -> Result<f64, UnknownName> {
        Ok(self.captured_cause().stat(self.view.rules.stat_named(self.granted.def, name)?).unwrap_or(0.0))
    }

    /// Each of its [stats](Self::stat), in the order of their declaration.
    pub fn stats(self) -> impl Iterator<Item = (&'a str, f64)> {
        let names = self.definition().stats.iter().map(|(name, _)| name.as_str());
        names.zip(self.captured_cause().captured.stats.into_iter().map(|(_, value)| value))
    }

    /// The modifiers that the game put on its stats, oldest first.
    pub fn modifiers(self) -> impl ExactSizeIterator<Item = (ModifierId, Modifier<&'a str>)> {
        self.granted.modifiers.iter().map(move |own| {
            let name = self.view.rules.stats.names[own.stat.get()].as_str();
            (own.id, as_modifier(name, own.term, own.source))
        })
    }

    /// What a cast would cost now, in the order of its `costs`. What only a cast supplies, such as
    /// `given.*` and `held`, reads 0.
    pub fn costs(self) -> impl ExactSizeIterator<Item = Price<K>> {
        self.prices(|pool| variable_place(pool.index()).is_none().then(|| K::ALL[pool.index()]))
    }

    /// As [`costs`](Self::costs), for those that variables pay.
    pub fn variable_costs(self) -> impl ExactSizeIterator<Item = Price<&'a str>> {
        self.prices(|pool| variable_place(pool.index()).map(|_| pool.as_str()))
    }

    /// The costs for whose `pool` there is a `payer`.
    fn prices<P>(self, payer: fn(&'a AttributeName) -> Option<P>) -> smallvec::IntoIter<[Price<P>; 4]> {
        let cause = self.captured_cause();
        let context = self.view.context(&cause, Some(self.caster), 1);
        let prices = self.definition().costs.iter().filter_map(|cost| {
            Some(Price {
                pool: payer(&cost.pool)?,
                amount: context.price(&cost.amount).unwrap_or(f64::NAN),
                payment: cost.payment,
                each_tick: cost.each_tick,
            })
        });
        prices.collect::<smallvec::SmallVec<_>>().into_iter()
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
        let cause = self.captured_cause();
        self.view.context(&cause, Some(self.caster), 1).length(span, &mut { Rng::UNKNOWN }).map(Wait::from)
    }

    /// Its description and its numbers, as a cast at `target` would have them now. With no target,
    /// a hit leaves out the stages that read one.
    ///
    /// # Errors
    /// If the target's id is stale.
    pub fn tooltip(self, target: Option<ActorId>) -> Result<Tooltip<'a>, WorldError> {
        target.map(|target| self.view.actor(target)).transpose()?;
        Ok(Tooltip::new(&Estimate::new(
            self.view,
            Subject::Ability(self.granted.def),
            self.captured_cause(),
            target,
        )))
    }

    /// Whether it could be cast now, given a good aim. This is what greys out a button.
    ///
    /// # Errors
    /// Why not.
    pub fn ready(self) -> Result<(), Refusal<K>> {
        self.view.capture_and_check(
            self.view.pressed(self.id),
            &mut Cause::new(),
            Checks::Readiness,
            &mut Costs::new(),
        )
    }

    /// The wait that [`Refusal::OnCooldown`] would give, if a cooldown or a lockout holds it back. This is
    /// much quicker than [`ready`](Self::ready), for an AI that asks often.
    #[inline]
    #[must_use]
    pub fn ready_in(self) -> Option<Wait> {
        let lockout = self.view.lockout(self.caster, self.view.rules.ability(self.granted.def));
        let count =
            |charges: &Magnitude| Some(if charges.number() == Some(1.0) { 1 } else { self.charges().max });
        let cooldown = self.view.held_by(self.caster, self.granted, lockout, count)??;
        Some(cooldown.wait(self.view.state.now(self.id.actor)).into())
    }

    /// Whether [`World::cast`](crate::world::World::cast) would start it with this aim.
    ///
    /// # Errors
    /// Why not.
    pub fn can_cast(self, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.view.capture_and_check(
            self.view.pressed(self.id),
            &mut aim.into().0,
            Checks::Start,
            &mut Costs::new(),
        )
    }

    /// How far its cast has come, if it is in use.
    #[must_use]
    pub fn stage(self) -> Option<CastStage> {
        self.granted.cast.as_ref().map(|cast| match cast.stage {
            CastPhase::Charging(_) => CastStage::Charging,
            CastPhase::Casting { .. } => CastStage::Casting,
            CastPhase::Active(_) | CastPhase::Ending => CastStage::Active,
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
            CastPhase::Casting { commits, .. } => *commits,
            CastPhase::Active(active) => active.ends?,
            CastPhase::Charging(_) | CastPhase::Ending => return None,
        };
        Some(self.view.state.now(self.id.actor).until(ends).into())
    }

    /// How long its present stage has run, if that is measured in time.
    #[must_use]
    pub fn elapsed(self) -> Option<Duration> {
        let since = match &self.granted.cast.as_ref()?.stage {
            CastPhase::Charging(since) | CastPhase::Casting { since, .. } => *since,
            CastPhase::Active(active) => {
                active.ends.filter(|ends| ends.clock == Clock::Seconds)?.at.saturating_sub(active.duration)
            }
            CastPhase::Ending => return None,
        };
        Some(Duration::from_nanos(self.view.state.time.saturating_sub(since)))
    }

    /// The global cooldown or the lockout that holds it back; the longest, if there are several.
    #[must_use]
    #[doc(alias = "global_cooldown", alias = "gcd")]
    pub fn lockout(self) -> Option<Countdown> {
        Some(self.countdown(self.view.lockout(self.caster, self.view.rules.ability(self.granted.def))?))
    }

    /// The follow-up that its key would cast now, and that one's window.
    #[must_use]
    pub fn recast(self) -> Option<(Self, Countdown)> {
        let next = self.view.pressed(self.id);
        let window =
            self.caster.cooldowns.iter().find(|cooldown| cooldown.key == CooldownKey::Recast(next.serial))?;
        Some((Self::find(self.view, next).ok()?, self.countdown(window)))
    }

    fn countdown(self, running: &Cooldown) -> Countdown {
        Countdown {
            left: running.wait(self.view.state.now(self.id.actor)).into(),
            duration: Length::new(running.duration, running.next.clock).into(),
        }
    }

    /// Its cooldown. One that has none always has one charge ready.
    #[must_use]
    pub fn charges(self) -> Charges {
        let Some(def) = &self.definition().cooldown else {
            return Charges { ready: 1, max: 1, next_in: None, duration: None };
        };
        let cause = self.captured_cause();
        let max =
            self.view.context(&cause, Some(self.caster), 1).count(&def.charges, 1, &mut { Rng::UNKNOWN });
        let (max, cooldown) = (max.unwrap_or(1), self.view.cooldown(self.caster, self.granted));
        Charges {
            ready: max.saturating_sub(cooldown.map_or(0, |cooldown| cooldown.spent)),
            max,
            next_in: cooldown.map(|cooldown| cooldown.wait(self.view.state.now(self.id.actor)).into()),
            duration: cooldown
                .map(|cooldown| cooldown.pace.time_for(cooldown.duration, cooldown.next.clock).into()),
        }
    }
}

pub(crate) fn as_modifier(stat: &str, term: Term, source: Option<Source>) -> Modifier<&str> {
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
