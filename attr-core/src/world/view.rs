//! Questions about a world that change nothing.
//!
//! On a client an answer may be `None`: it depends on chance, or on something hidden from it.

mod conditional;
mod precheck;
mod reading;
mod stats;

pub(crate) use conditional::HitScene;
pub(crate) use precheck::{Bill, Billed, Checks, interrupting};
pub(crate) use reading::Reading;

use alloc::boxed::Box;

use super::{
    book::Book,
    cause::{Cause, Likeness},
    dice::Dice,
    error::WorldError,
    ids::{ActorId, Team},
    state::{Actor, Launch, LiveEffect, Role, State},
    time::Moment,
};
use crate::{
    AttributeType, EffectContext,
    attributes::Operator,
    content::{Ability, Affects, Magnitude},
    schema::{Number, Values, decimal},
};

pub(crate) struct View<'a, K: AttributeType, C: EffectContext> {
    pub book: &'a Book<K, C>,
    pub state: &'a State<K, C>,
}

impl<K: AttributeType, C: EffectContext> Clone for View<'_, K, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: AttributeType, C: EffectContext> Copy for View<'_, K, C> {}

/// Which of an effect's held amounts is meant, so that each has its own random number.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Modifier(usize),
    Boost(usize, usize),
    Shield,
    Period,
}

impl Held {
    fn key(self) -> u64 {
        match self {
            Self::Shield => 0,
            Self::Period => 1,
            Self::Modifier(place) => 2 + place as u64,
            Self::Boost(boost, place) => (1 + boost as u64) << 32 | place as u64,
        }
    }
}

impl<'a, K: AttributeType, C: EffectContext> View<'a, K, C> {
    #[inline]
    pub(crate) fn actor(self, id: ActorId) -> Result<&'a Actor<K, C>, WorldError> {
        match self.state.actors.get(id) {
            Some(actor) => Ok(actor),
            None => Err(WorldError::StaleActor(id)),
        }
    }

    /// The actor's values, with NaN for those that are veiled.
    #[inline]
    pub(crate) fn visible_values(self, actor: &Actor<K, C>) -> Values<K> {
        let mut values = *actor.attributes.values();
        for (value, _) in values.as_mut().iter_mut().zip(&self.state.veiled).filter(|(_, veiled)| **veiled) {
            *value = Number::from_f64(f64::NAN);
        }
        values
    }

    /// What formulas read of an actor. A client does not predict from the values of others.
    #[inline]
    pub(crate) fn values_of(self, actor: &'a Actor<K, C>) -> &'a Values<K> {
        if actor.role == Role::Remote { &self.book.unknown } else { actor.attributes.values() }
    }

    /// Takes the instigator's values afresh, if it is still there.
    #[inline]
    pub(crate) fn capture_source(self, cause: &mut Cause<K, C>) {
        if let Some(id) = cause.instigator
            && let Some(actor) = self.state.actors.get(id)
        {
            let mut values = self.visible_values(actor);
            if actor.role == Role::Remote {
                values.as_mut().fill(Number::from_f64(f64::NAN));
            }
            let schema = actor.attributes.schema();
            cause.captured.source = Some(Likeness { actor: id, team: actor.team, schema, values });
        }
    }

    /// Checks a cause that the game gave, and captures what its formulas will read.
    #[inline]
    pub(crate) fn accept(self, cause: &mut Cause<K, C>, needs: &[Box<str>]) -> Result<(), WorldError> {
        if let Some(what) = not_finite(cause) {
            return Err(WorldError::NotFinite(what));
        }
        if let Some(name) = cause.lacks(needs).next() {
            return Err(WorldError::MissingGiven(name.clone()));
        }
        self.capture_source(cause);
        cause.captured.target = None;
        match cause.instigator {
            None => cause.captured.source = None,
            Some(id) if cause.captured.source.is_some_and(|source| source.actor == id) => {}
            Some(id) => return Err(WorldError::StaleActor(id)),
        }
        if let Some(id) = cause.ability
            && let Some(actor) = self.state.actors.get(id.actor)
            && let Some(granted) = actor.ability(id.serial)
        {
            cause.captured.stats = self.stats(granted.def, Some(granted), Some(actor), cause);
        }
        Ok(())
    }

    /// One of an effect's held amounts, before stacks are counted.
    #[inline]
    pub(crate) fn held(self, effect: &LiveEffect<K, C>, amount: &Magnitude, which: Held) -> Option<f64> {
        if let Magnitude::Number(number) = amount {
            return Some(*number);
        }
        let target = effect.cause.captured.target.as_ref();
        let reading = Reading { target, ..self.reading(&effect.cause, None, effect.stacks) };
        reading.number(amount, &mut effect.details.seed.fork(which.key()))
    }

    /// One of an effect's held amounts, for all of its stacks.
    #[inline]
    pub(crate) fn stacked(
        self,
        effect: &LiveEffect<K, C>,
        operator: Operator,
        amount: &Magnitude,
        which: Held,
    ) -> Option<f64> {
        let one = self.held(effect, amount, which)?;
        if effect.stacks == 1 || amount.reads().stacks {
            return Some(one);
        }
        let stacks = f64::from(effect.stacks);
        let all = match operator {
            Operator::Set | Operator::AtLeast | Operator::AtMost => one,
            Operator::Compound => libm::pow((1.0 + one).max(0.0), stacks) - 1.0,
            _ => one * stacks,
        };
        Some(tidy(all))
    }

    /// The team of a cause's instigator, or the one that it last had.
    pub(crate) fn team_of(self, cause: &Cause<K, C>) -> Option<Team> {
        let source = cause.captured.source.as_ref()?;
        Some(self.state.actors.get(source.actor).map_or(source.team, |actor| actor.team))
    }

    /// Whether a launch may hit `target` now. A client that cannot tell says that it may.
    pub(crate) fn can_hit(self, launch: &Launch<K, C>, target: ActorId) -> bool {
        let earlier = launch.struck.iter().find(|&&(struck, _)| struck == target);
        let has_passed = |again: Moment| self.state.now(launch.caster).until(again).amount == 0;
        earlier.is_none_or(|(_, again)| again.is_some_and(has_passed))
            && self.reaches(&self.book.ability(launch.def).1, &launch.cause, target) != Some(false)
    }

    /// Whether a delivery of `ability` may hit `target`.
    pub(crate) fn reaches(self, ability: &Ability, cause: &Cause<K, C>, target: ActorId) -> Option<bool> {
        let Some(actor) = self.state.actors.get(target) else { return Some(false) };
        let side = if cause.instigator == Some(target) {
            Affects::Caster
        } else if self.team_of(cause).is_none_or(|team| self.state.is_hostile(team, actor.team)) {
            Affects::Hostile
        } else {
            Affects::Friendly
        };
        let (reading, dice) = (self.reading(cause, Some(actor), 1), &mut { Dice::UNKNOWN });
        Some(
            ability.affects.contains(&side)
                && (ability.affects_dead || !actor.is_dead())
                && reading.holds(&ability.affects_only, Some(&actor.tags), dice)?,
        )
    }
}

/// Which number of a cause is NaN or infinite, if any.
#[inline]
pub(crate) fn not_finite<K: AttributeType, C>(cause: &Cause<K, C>) -> Option<&'static str> {
    if [cause.origin, cause.point].iter().flatten().any(|point| !point.is_finite()) {
        Some("origin or point")
    } else {
        cause.given.iter().any(|(_, number)| !number.is_finite()).then_some("given number")
    }
}

/// A product as it would be in decimal, and finite.
#[inline]
pub(crate) fn tidy(product: f64) -> f64 {
    decimal::snap(decimal::saturate(product), 0.0)
}

/// Whether the dice can be rolled is how a client's world is told from a server's.
#[inline]
pub(crate) fn is_authority(dice: Dice) -> bool {
    dice.0.is_some()
}
