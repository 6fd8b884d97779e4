//! Evaluating magnitudes and requirements.

use super::View;
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Cost, Inputs, Magnitude, Requirement, Span, Variable},
    schema::{Number, Values},
    world::{
        cause::Cause,
        dice::Dice,
        ids::StatIndex,
        state::{Actor, TagCounts},
        time::{Length, MILLISECOND},
    },
};

/// Where a formula's variables come from. What is absent reads 0.
pub(crate) struct Reading<'a, K: AttributeType, C> {
    pub cause: &'a Cause<K, C>,
    pub source: Option<&'a Values<K>>,
    pub target: Option<&'a Values<K>>,
    pub context: &'a C,
    pub hit: &'a [f64; 6],
    pub stacks: u32,
    pub veiled: &'a [bool],
}

impl<'a, K: AttributeType, C: EffectContext> View<'a, K, C> {
    #[inline]
    pub(crate) fn reading(
        self,
        cause: &'a Cause<K, C>,
        target: Option<&'a Actor<K, C>>,
        stacks: u32,
    ) -> Reading<'a, K, C> {
        Reading {
            cause,
            source: cause.captured.source.as_ref().map(|source| &source.values),
            target: target.map(|actor| self.values_of(actor)),
            context: &cause.context,
            hit: &cause.captured.hit,
            stacks,
            veiled: &self.state.veiled,
        }
    }
}

impl<K: AttributeType, C: EffectContext> Reading<'_, K, C> {
    #[inline]
    pub(crate) fn number(&self, magnitude: &Magnitude, dice: &mut Dice) -> Option<f64> {
        if let Magnitude::Number(number) = magnitude { Some(*number) } else { self.compute(magnitude, dice) }
    }

    fn compute(&self, magnitude: &Magnitude, dice: &mut Dice) -> Option<f64> {
        let mut inputs = Evaluation { reading: self, dice, is_known: true };
        let number = magnitude.evaluate(&mut inputs);
        inputs.is_known.then_some(number)
    }

    /// A negative cost is free.
    #[inline]
    pub(crate) fn price(&self, cost: &Cost) -> Option<f64> {
        Some(self.number(&cost.amount, &mut { Dice::UNKNOWN })?.max(0.0))
    }

    /// A whole number, rounded down, of at least `least`.
    #[inline]
    pub(crate) fn count(&self, magnitude: &Magnitude, least: u32, dice: &mut Dice) -> Option<u32> {
        Some(((self.number(magnitude, dice)? + 1e-9) as u32).max(least))
    }

    #[inline]
    pub(crate) fn length(&self, span: &Span, dice: &mut Dice) -> Option<Length> {
        Some(Length::of(self.number(&span.amount, dice)?, span.clock))
    }

    #[inline]
    pub(crate) fn period(&self, span: &Span, dice: &mut Dice) -> Option<Length> {
        Some(Length::period(self.number(&span.amount, dice)?, span))
    }

    #[inline]
    pub(crate) fn passes(&self, chance: Option<&Magnitude>, dice: &mut Dice) -> Option<bool> {
        let Some(chance) = chance else { return Some(true) };
        let chance = self.number(chance, dice)?;
        dice.passes(chance)
    }

    /// Whether an actor with these tags meets `requirement`. One that is absent has none.
    #[inline]
    pub(crate) fn holds(
        &self,
        requirement: &Requirement,
        tags: Option<&TagCounts>,
        dice: &mut Dice,
    ) -> Option<bool> {
        Some(
            requirement.tags_hold(|tag| tags.is_some_and(|tags| tags.has(tag)))
                && self.test(requirement, dice)?,
        )
    }

    #[inline]
    pub(crate) fn test(&self, requirement: &Requirement, dice: &mut Dice) -> Option<bool> {
        requirement.test.as_ref().map_or(Some(true), |test| Some(self.number(test, dice)? != 0.0))
    }
}

impl Length {
    /// A period is at least 1 ms or one turn, so that it cannot flood the clock. Its nanoseconds are
    /// rounded down, so that a whole number of periods never ends after the time that they add up to.
    #[inline]
    pub(crate) fn period(number: f64, span: &Span) -> Self {
        // Lifts a product that float error left just below a whole number.
        const SLACK: f64 = 1.0 + 1.0 / (1_u64 << 50) as f64;
        match span.clock {
            Clock::Seconds => Self::new((number * 1e9 * SLACK) as u64, span.clock).at_least(MILLISECOND),
            Clock::Turns => Self::of(number, span.clock).at_least(1),
        }
    }
}

struct Evaluation<'a, K: AttributeType, C> {
    reading: &'a Reading<'a, K, C>,
    dice: &'a mut Dice,
    is_known: bool,
}

impl<K: AttributeType, C: EffectContext> Inputs for Evaluation<'_, K, C> {
    #[inline]
    fn read(&mut self, variable: Variable<'_>) -> f64 {
        let Reading { cause, source, target, context, hit, stacks, veiled } = *self.reading;
        let value = |values: Option<&Values<K>>, index: usize| match veiled.get(index) {
            Some(true) => f64::NAN,
            _ => values.map_or(0.0, |values| values.as_ref()[index].to_f64()),
        };
        let number = match variable {
            Variable::Source(index) => value(source, index),
            Variable::Target(index) => value(target, index),
            Variable::Stat(index) => cause.stat(StatIndex(index as u32)).unwrap_or(0.0),
            // A client's copy of a local field is only its default.
            Variable::Context(field) if !veiled.is_empty() && C::FIELDS[field].is_local() => f64::NAN,
            Variable::Context(field) => Some(context.__number(field)).filter(|n| !n.is_nan()).unwrap_or(0.0),
            Variable::Given(name) => cause.given_value(name).unwrap_or(0.0),
            Variable::Hit(number) => hit[number as usize],
            Variable::Level => cause.level.into(),
            Variable::Stacks => stacks.into(),
            Variable::Held => cause.captured.held,
            Variable::Combo => cause.captured.combo.into(),
            Variable::Chain => cause.captured.chain.into(),
            Variable::Distance => cause.origin.zip(cause.point).map_or(0.0, |(from, to)| from.distance(to)),
        };
        self.is_known &= !number.is_nan();
        number
    }

    fn random(&mut self) -> f64 {
        let roll = self.dice.roll();
        self.is_known &= roll.is_some();
        roll.unwrap_or(0.0)
    }
}
