//! An actor's variables, and their breakdowns.

use alloc::vec::Vec;
use core::fmt;

use super::{
    ability::as_modifier,
    actor::ActorRef,
    effect::EffectRef,
    explanation::{effect_behind, title},
};
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, Source, Standing, steps_of, write_layers},
    schema::{Brief, Unit, UnknownName},
    world::{base::VariableIndex, defs::VariableDef},
};

/// Every step from the base of an actor's variable to its value. `Display` writes one on each line.
///
/// On a client, a variable that is hidden is NaN, and one whose modifiers are hidden lists none.
#[derive(Clone, Debug)]
pub struct VariableExplanation<'a, K: AttributeType, C: EffectContext = ()> {
    /// What is explained.
    pub name: &'a str,
    /// What was last written, or else its default.
    pub base: f64,
    /// Its modifiers, ordered as in an attribute's explanation.
    pub modifiers: Vec<(Modifier<&'a str>, Standing)>,
    /// For each of those: the share of its amount that its rank leaves it, if it is in a ranked group.
    pub weights: Vec<Option<f64>>,
    /// Each layer that has modifiers, with its result, lowest first.
    pub layers: Vec<(i8, f64)>,
    /// The value, within the variable's range.
    pub value: f64,
    actor: ActorRef<'a, K, C>,
}

impl<'a, K: AttributeType, C: EffectContext> ActorRef<'a, K, C> {
    fn variable_named(self, name: &str) -> Result<&'a VariableDef, UnknownName> {
        let variables = &self.view.rules.variables;
        Ok(variables.get(VariableIndex(variables.names.require(name)?)))
    }

    /// The value of one of the content's `[variables]`. On a client it is NaN if it is hidden.
    ///
    /// # Errors
    /// If the content does not declare it.
    pub fn variable(self, name: &str) -> Result<f64, UnknownName> {
        Ok(self.variable_named(name)?.value(&self.actor.vars))
    }

    /// Each of the content's `[variables]`, with its value.
    pub fn variables(self) -> impl ExactSizeIterator<Item = (&'a str, f64)> {
        let defs = self.view.rules.variables.of_actors.iter();
        defs.map(move |def| (def.name.as_str(), def.value(&self.actor.vars)))
    }

    /// Every step from the base of a variable to its value.
    ///
    /// # Errors
    /// If the content does not declare it.
    pub fn explain_variable(self, name: &str) -> Result<VariableExplanation<'a, K, C>, UnknownName> {
        let (def, vars) = (self.variable_named(name)?, &self.actor.vars);
        let (name, base, mut listed) = (def.name.as_str(), def.base(vars), (Vec::new(), Vec::new()));
        let is_known = self.view.each_variable_term(
            self.actor,
            def,
            |def, _| Some(def.when.is_none()),
            |term, source| listed.extend([(term, source)]),
        );
        let (terms, sources) = is_known.map(|()| listed).unwrap_or_default();
        let steps = steps_of(base, &terms, &self.view.rules.ranks);
        let listed = |(place, standing): (usize, Standing)| {
            (as_modifier(name, terms[place], Some(sources[place])), standing)
        };
        let modifiers = steps.standings.into_iter().map(listed).collect();
        Ok(VariableExplanation {
            name,
            base,
            modifiers,
            weights: steps.weights,
            layers: steps.layers,
            value: def.value(vars),
            actor: self,
        })
    }
}

impl<'a, K: AttributeType, C: EffectContext> VariableExplanation<'a, K, C> {
    /// The effect that a modifier's source stands for.
    #[must_use]
    pub fn effect(&self, source: Source) -> Option<EffectRef<'a, K, C>> {
        effect_behind(self.actor, source)
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Display for VariableExplanation<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.value.is_nan() {
            return write!(f, "{}: hidden", self.name);
        }
        write!(f, "{}: {}\n  base {}", self.name, Brief(self.value), Brief(self.base))?;
        let title = |source| title(self.actor, source, |_| None::<&str>);
        let modifiers = self.modifiers.iter().copied().zip(self.weights.iter().copied());
        write_layers(f, modifiers, &self.layers, Unit::Plain, &title)?;
        match self.layers.last() {
            Some(&(_, unclamped)) if unclamped != self.value => {
                write!(f, "\n  clamped to {}", Brief(self.value))
            }
            _ => Ok(()),
        }
    }
}
