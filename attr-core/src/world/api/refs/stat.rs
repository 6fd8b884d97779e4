//! The breakdown of an ability's stat.

use alloc::vec::Vec;
use core::fmt;

use super::{
    ability::{AbilityRef, as_modifier},
    effect::EffectRef,
    explanation::{effect_behind, title},
};
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, Source, Standing, steps_of, write_layers},
    content::Magnitude,
    schema::{Brief, Unit, UnknownName},
    world::base::Rng,
};

/// Every step from the base of an ability's stat to its value. `Display` writes one on each line.
///
/// On a client, a stat that depends on a hidden value is NaN, and lists no modifiers.
#[derive(Clone, Debug)]
pub struct StatExplanation<'a, K: AttributeType, C: EffectContext = ()> {
    /// What is explained.
    pub stat: &'a str,
    /// The base.
    pub base: f64,
    /// The content that gave the base, unless [`World::set_stat`](crate::world::World::set_stat) did.
    pub declared: Option<&'a Magnitude>,
    /// The game's modifiers and those of boosts, ordered as in an attribute's explanation.
    pub modifiers: Vec<(Modifier<&'a str>, Standing)>,
    /// For each of those: the share of its amount that its rank leaves it, if it is in a ranked group.
    pub weights: Vec<Option<f64>>,
    /// Each layer that has modifiers, with its result, lowest first.
    pub layers: Vec<(i8, f64)>,
    /// The value, as [`AbilityRef::stat`] gives it.
    pub value: f64,
    ability: AbilityRef<'a, K, C>,
}

impl<'a, K: AttributeType, C: EffectContext> AbilityRef<'a, K, C> {
    /// Every step from the base of one of its stats to the value.
    ///
    /// # Errors
    /// If it does not declare the stat.
    pub fn explain(self, stat: &str) -> Result<StatExplanation<'a, K, C>, UnknownName> {
        let (view, granted, caster) = (self.view, self.granted, Some(self.caster));
        let (index, cause) = (view.rules.stat_named(granted.def, stat)?, self.captured_cause());
        let (stat, value) = (view.rules.stats.names[index.get()].as_str(), cause.stat(index).unwrap_or(0.0));
        let declared = self.definition().stats.get(stat).filter(|_| granted.base(index).is_none());
        let read = |magnitude| view.context(&cause, caster, 1).number(magnitude, &mut { Rng::UNKNOWN });
        let base = declared.map_or(granted.base(index), read).unwrap_or(f64::NAN);

        let (mut terms, mut sources) = (Vec::new(), Vec::new());
        if !value.is_nan() {
            view.each_term(index, granted.def, Some(granted), caster, |term, source| {
                terms.push(term);
                sources.push(source);
            });
        }
        let steps = steps_of(base, &terms, &view.rules.ranks);
        let listed = |(place, standing): (usize, Standing)| {
            (as_modifier(stat, terms[place], sources[place]), standing)
        };
        let modifiers = steps.standings.into_iter().map(listed).collect();
        Ok(StatExplanation {
            stat,
            base,
            declared,
            modifiers,
            weights: steps.weights,
            layers: steps.layers,
            value,
            ability: self,
        })
    }
}

impl<'a, K: AttributeType, C: EffectContext> StatExplanation<'a, K, C> {
    /// The boost that a modifier's source stands for, unless it is one of the game's.
    #[must_use]
    pub fn effect(&self, source: Source) -> Option<EffectRef<'a, K, C>> {
        effect_behind(self.ability.actor(), source)
    }

    /// As `Display`, with the game's own names for its sources.
    pub fn display_with<N: fmt::Display>(&self, name: impl Fn(Source) -> Option<N>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            if self.value.is_nan() {
                return write!(f, "{}: hidden", self.stat);
            }
            write!(f, "{}: {}\n  base {}", self.stat, Brief(self.value), Brief(self.base))?;
            match self.declared {
                Some(Magnitude::Formula(formula)) => write!(f, " = {formula}")?,
                Some(Magnitude::ByLevel(_)) => write!(f, " at level {}", self.ability.level())?,
                _ => {}
            }
            let title = |source| title(self.ability.actor(), source, &name);
            let modifiers = self.modifiers.iter().copied().zip(self.weights.iter().copied());
            write_layers(f, modifiers, &self.layers, Unit::Plain, &title)
        })
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Display for StatExplanation<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_with(|_| None::<&str>).fmt(f)
    }
}
