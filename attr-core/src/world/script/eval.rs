//! Evaluating magnitudes and conditions.

use super::about::About;
use crate::{
    AttributeType, EffectContext,
    content::{Formula, Inputs, Magnitude, Span, Variable},
    schema::{Number, Values},
    world::{
        actor::{state::Actor, tags::TagCounts},
        base::{ActorId, AttributeIndex, Cause, HitNumbers, Length, Rng, StatIndex},
        defs::{Condition, HitCondition, TagSet, Tagged},
        view::WorldView,
    },
};

/// What conditional modifiers add to a variable of this actor, during the hit at hand.
pub(crate) type VariableShift = (ActorId, AttributeIndex, f64);

/// Where a formula's variables come from. What is absent reads 0.
pub(crate) struct EvalContext<'a, K: AttributeType, C: EffectContext> {
    pub view: WorldView<'a, K, C>,
    /// Gives `level`, `given.*` and the like.
    pub cause: &'a Cause<K, C>,
    /// Its instigator is the source. In a filter, it is the hit's cause while `cause` is the effect's.
    pub origin: &'a Cause<K, C>,
    pub source: Option<&'a Values<K>>,
    pub target: Option<&'a Values<K>>,
    pub target_actor: Option<&'a Actor<K, C>>,
    pub about: &'a About,
    pub shifts: &'a [VariableShift],
    pub context: &'a C,
    pub hit: &'a HitNumbers,
    /// Only a hit that is being worked out has them.
    pub hit_tags: &'a TagSet,
    pub stacks: u32,
}

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    #[inline]
    pub(crate) fn context(
        self,
        cause: &'a Cause<K, C>,
        target: Option<&'a Actor<K, C>>,
        stacks: u32,
    ) -> EvalContext<'a, K, C> {
        EvalContext {
            view: self,
            cause,
            origin: cause,
            source: cause.captured.source.as_ref().map(|source| &source.values),
            target: target.map(|actor| self.values_of(actor)),
            target_actor: target,
            about: &About::NOBODY,
            shifts: &[],
            context: &cause.context,
            hit: &cause.captured.hit,
            hit_tags: TagSet::EMPTY,
            stacks,
        }
    }

    /// The actor is both the source and the target. `cause` must have no instigator.
    #[inline]
    pub(crate) fn own_context(self, cause: &'a Cause<K, C>, actor: &'a Actor<K, C>) -> EvalContext<'a, K, C> {
        EvalContext { source: Some(actor.attributes.values()), ..self.context(cause, Some(actor), 1) }
    }
}

impl<'a, K: AttributeType, C: EffectContext> EvalContext<'a, K, C> {
    #[inline]
    pub(crate) fn about(self, about: &'a About) -> Self {
        Self { about, ..self }
    }
}

impl<K: AttributeType, C: EffectContext> EvalContext<'_, K, C> {
    #[inline]
    pub(crate) fn number(&self, magnitude: &Magnitude, rng: &mut Rng) -> Option<f64> {
        if let Magnitude::Number(number) = magnitude { Some(*number) } else { self.compute(magnitude, rng) }
    }

    fn compute(&self, magnitude: &Magnitude, rng: &mut Rng) -> Option<f64> {
        // A chance is rolled straight after it is worked out, so this picks the stream of that roll too.
        rng.select(|| magnitude.stream(), self.cause.instigator);
        let mut inputs = Evaluation { context: self, rng, is_known: true };
        let number = magnitude.evaluate(&mut inputs);
        inputs.is_known.then_some(number)
    }

    /// As [`number`](Self::number), for a formula that is no part of the content.
    pub(crate) fn formula(&self, formula: &Formula, rng: &mut Rng) -> Option<f64> {
        let mut inputs = Evaluation { context: self, rng, is_known: true };
        let number = formula.evaluate(&mut inputs);
        inputs.is_known.then_some(number)
    }

    /// As [`number`](Self::number), but whatever `recall` knows is not read from the world.
    pub(crate) fn recalling(
        &self,
        magnitude: &Magnitude,
        rng: &mut Rng,
        recall: &dyn Fn(Variable<'_>) -> Option<f64>,
    ) -> Option<f64> {
        let mut inputs = Recalling(Evaluation { context: self, rng, is_known: true }, recall);
        let number = magnitude.evaluate(&mut inputs);
        inputs.0.is_known.then_some(number)
    }

    /// A negative cost is free.
    #[inline]
    pub(crate) fn price(&self, amount: &Magnitude) -> Option<f64> {
        Some(self.number(amount, &mut { Rng::UNKNOWN })?.max(0.0))
    }

    /// The amount as a [`whole`] number.
    #[inline]
    pub(crate) fn count(&self, magnitude: &Magnitude, least: u32, rng: &mut Rng) -> Option<u32> {
        Some(whole(self.number(magnitude, rng)?, least))
    }

    #[inline]
    pub(crate) fn length(&self, span: &Span, rng: &mut Rng) -> Option<Length> {
        Some(Length::of(self.number(&span.amount, rng)?, span.clock))
    }

    #[inline]
    pub(crate) fn period(&self, span: &Span, rng: &mut Rng) -> Option<Length> {
        Some(Length::period(self.number(&span.amount, rng)?, span.clock))
    }

    #[inline]
    pub(crate) fn passes(&self, chance: Option<&Magnitude>, rng: &mut Rng) -> Option<bool> {
        let Some(chance) = chance else { return Some(true) };
        let chance = self.number(chance, rng)?;
        rng.passes(chance)
    }

    /// Whether an actor or a hit with these tags meets `condition`.
    #[inline]
    pub(crate) fn holds(&self, condition: &Condition, tags: &impl Tagged, rng: &mut Rng) -> Option<bool> {
        Some(!condition.is_set || (condition.tags_hold(tags) && self.test(condition, rng)?))
    }

    #[inline]
    pub(crate) fn test(&self, condition: &Condition, rng: &mut Rng) -> Option<bool> {
        self.is_true(condition.test.as_ref(), rng)
    }

    #[inline]
    pub(crate) fn is_true(&self, test: Option<&Magnitude>, rng: &mut Rng) -> Option<bool> {
        test.map_or(Some(true), |test| Some(self.number(test, rng)? != 0.0))
    }

    /// Whether a hit meets `when`.
    pub(crate) fn admits(&self, when: &HitCondition, tags: HitSides<'_>, rng: &mut Rng) -> Option<bool> {
        Some(
            self.holds(&when.hit, tags.hit, rng)?
                && self.holds(&when.source, &tags.source, rng)?
                && self.holds(&when.target, &tags.target, rng)?,
        )
    }
}

/// The tags of a hit and of its two sides.
#[derive(Clone, Copy)]
pub(crate) struct HitSides<'a> {
    pub hit: &'a TagSet,
    pub source: Option<&'a TagCounts>,
    pub target: Option<&'a TagCounts>,
}

impl HitSides<'_> {
    /// Whether the hit passes `when`, if tags alone settle it.
    #[inline(always)]
    pub(crate) fn settle(self, when: &HitCondition) -> Option<bool> {
        if !when.hit.tags_hold(self.hit) {
            return Some(false);
        }
        (!when.has_test()).then(|| when.source.tags_hold(&self.source) && when.target.tags_hold(&self.target))
    }
}

struct Evaluation<'a, K: AttributeType, C: EffectContext> {
    context: &'a EvalContext<'a, K, C>,
    rng: &'a mut Rng,
    is_known: bool,
}

impl<K: AttributeType, C: EffectContext> Inputs for Evaluation<'_, K, C> {
    #[inline]
    fn read(&mut self, variable: Variable<'_>) -> f64 {
        let EvalContext { cause, source, target, context, hit, stacks, view, .. } = *self.context;
        let hidden = &view.state.hidden;
        let value = |values: Option<&Values<K>>, index: usize| match hidden.get(index) {
            Some(true) => f64::NAN,
            _ => values.map_or(0.0, |values| values.as_ref()[index].to_f64()),
        };
        let number = match variable {
            Variable::Source(index) => value(source, index),
            Variable::Target(index) => value(target, index),
            Variable::Stat(index) => cause.stat(StatIndex(index as u32)).unwrap_or(0.0),
            // A client's copy of a local field is only its default.
            Variable::Context(field) if !hidden.is_empty() && C::FIELDS[field].is_local() => f64::NAN,
            Variable::Context(field) => Some(context.__number(field)).filter(|n| !n.is_nan()).unwrap_or(0.0),
            Variable::Given(name) => cause.given_value(name).unwrap_or(0.0),
            Variable::Hit(number) => hit[number as usize],
            Variable::Level => cause.level.into(),
            Variable::Stacks => stacks.into(),
            Variable::Held => cause.captured.held,
            Variable::Combo => cause.captured.combo.into(),
            Variable::Chain => cause.captured.chain.into(),
            Variable::Distance => cause.origin.zip(cause.point).map_or(0.0, |(from, to)| from.distance(to)),
            Variable::Fact(fact) => self.context.fact(fact),
        };
        self.is_known &= !number.is_nan();
        number
    }

    fn random(&mut self) -> f64 {
        let roll = self.rng.roll();
        self.is_known &= roll.is_some();
        roll.unwrap_or(0.0)
    }
}

struct Recalling<'a, K: AttributeType, C: EffectContext>(
    Evaluation<'a, K, C>,
    &'a dyn Fn(Variable<'_>) -> Option<f64>,
);

impl<K: AttributeType, C: EffectContext> Inputs for Recalling<'_, K, C> {
    fn read(&mut self, variable: Variable<'_>) -> f64 {
        let Some(number) = self.1(variable) else { return self.0.read(variable) };
        self.0.is_known &= !number.is_nan();
        number
    }

    fn random(&mut self) -> f64 {
        self.0.random()
    }
}

/// A number rounded down, and raised to `least`.
#[inline]
pub(crate) fn whole(number: f64, least: u32) -> u32 {
    ((number + 1e-9) as u32).max(least)
}
