//! Why a value is what it is, as data for a tooltip.

use alloc::vec::Vec;

use super::{
    handle::ModifierId,
    modifier::{Modifier, Operator},
    rule::{LayerTrace, Term},
    stack::Entry,
    state::Attributes,
};
use crate::schema::{AttributeType, FieldInfo, Number, Schema};

/// Every step from an attribute's base to its value. `Display` writes one step on each line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<K: AttributeType> {
    /// What is explained.
    pub attribute: K,
    /// The base, or a pool's amount with its fraction.
    pub base: K::Value,
    /// The formula that took the base's place, if the attribute has one.
    pub formula: Option<FormulaResult<K>>,
    /// Every modifier, by layer and then in the order in which the value rule uses them.
    pub modifiers: Vec<Contribution<K>>,
    /// Each layer that has modifiers, with its result, lowest first.
    pub layers: Vec<(i8, K::Value)>,
    /// The result of the value rule, before rounding and the range.
    pub unrounded: K::Value,
    /// The whole number that it became, if rounding changed it.
    pub rounded: Option<K::Value>,
    /// The end of the range that it was then held to, if it lay outside.
    pub clamp: Option<Clamp<K::Value>>,
    /// The attribute's range at present.
    pub limits: (K::Value, K::Value),
    /// The value, as [`Attributes::get`] gives it.
    pub value: K::Value,
    pub(super) schema: &'static Schema<K>,
}

/// What an attribute's formula gave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FormulaResult<K: AttributeType> {
    /// The formula as it was written.
    pub text: &'static str,
    /// The other attributes that it read, with their values.
    pub inputs: Vec<(K, K::Value)>,
    /// Its result, or `None` if that was NaN and the base was used instead.
    pub result: Option<K::Value>,
}

/// One modifier's part in a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution<K: AttributeType> {
    /// Its handle.
    pub id: ModifierId,
    /// Its operator, amount, layer, group and source.
    pub modifier: Modifier<K>,
    /// Whether it counted.
    pub standing: Standing,
    /// The share of its amount that its rank leaves it, if it is in one of content's ranked groups.
    pub weight: Option<f64>,
}

/// Whether a modifier counted, and why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// It counted.
    Applied,
    /// A stronger one in its group counted instead.
    Outranked,
    /// A `set` replaced the value after it.
    Overridden,
    /// It is an `at_least` or `at_most` that the value already met, or met through a tighter one.
    Slack,
}

/// The end of its range that a value was held to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clamp<V> {
    /// It was raised to this minimum.
    Min(V),
    /// It was lowered to this maximum.
    Max(V),
}

impl<K: AttributeType> Explanation<K> {
    /// The attribute's row of the table, for its label and unit. `None` if the struct lacks it.
    #[must_use]
    pub fn field(&self) -> Option<&'static FieldInfo<K>> {
        self.schema.field(self.attribute)
    }
}

impl<K: AttributeType> Attributes<K> {
    /// Every step from the attribute's base to its value.
    #[must_use]
    pub fn explain(&self, attribute: K) -> Explanation<K> {
        let (base, value) = (self.base(attribute), self.get(attribute));
        let mut explanation = Explanation {
            attribute,
            base,
            formula: None,
            modifiers: Vec::new(),
            layers: Vec::new(),
            unrounded: value,
            rounded: None,
            clamp: None,
            limits: self.limits(attribute),
            value,
            schema: self.schema,
        };
        let Some(field) = self.schema.field(attribute).filter(|_| !self.is_pinned(attribute)) else {
            return explanation;
        };

        let mut traces = Vec::new();
        let stages = match field.pool() {
            Some(_) => self.pool_stages(field),
            None => self.stages(field, |trace| traces.push(trace)),
        };
        let narrow = K::Value::from_f64;
        explanation.formula = field.formula().map(|formula| FormulaResult {
            text: formula.text(),
            inputs: formula.inputs().iter().map(|&input| (input, self.get(input))).collect(),
            result: field.result_of(formula, self.current.as_ref(), base).map(narrow),
        });
        explanation.modifiers = self.contributions(field, &traces);
        explanation.layers = traces.iter().map(LayerTrace::outcome).collect();
        explanation.unrounded = narrow(stages.unrounded);
        explanation.rounded =
            Some(narrow(stages.rounded)).filter(|&rounded| rounded != explanation.unrounded);
        explanation.clamp = (value != narrow(stages.rounded))
            .then(|| if stages.value() > stages.rounded { Clamp::Min(value) } else { Clamp::Max(value) });
        explanation
    }

    fn contributions(&self, field: &FieldInfo<K>, traces: &[LayerTrace]) -> Vec<Contribution<K>> {
        let entries = self.stack.run(field.index());
        let terms: Vec<Term> = entries.iter().map(Entry::term).collect();
        #[cfg(feature = "world")]
        let weights = super::ranks::weigh(&terms, &self.ranks);
        #[cfg(not(feature = "world"))]
        let weights = alloc::vec![None; terms.len()];
        let standings = standings(&terms, &weights, |place| entries[place].is_outranked(), traces);
        let contribution = |(place, standing): (usize, Standing)| Contribution {
            id: entries[place].id(),
            modifier: entries[place].modifier(),
            standing,
            weight: weights[place],
        };
        standings.into_iter().map(contribution).collect()
    }
}

/// The place and the standing of each term, in the order in which they are best read. Within a
/// layer, `terms` are in order of addition.
pub(super) fn standings(
    terms: &[Term],
    weights: &[Option<f64>],
    is_outranked: impl Fn(usize) -> bool,
    traces: &[LayerTrace],
) -> Vec<(usize, Standing)> {
    let order = |place: usize| (terms[place].layer, terms[place].operator, place);
    let last_set = (0..terms.len()).filter(|&place| terms[place].operator == Operator::Set).map(order).max();
    let standing = |place: usize, term: &Term| {
        let trace = traces.iter().find(|trace| trace.layer == term.layer);
        let held_at = |limit: Option<f64>| limit == Some(term.amount);
        match term.operator {
            _ if weights[place].map_or_else(|| is_outranked(place), |weight| weight == 0.0) => {
                Standing::Outranked
            }
            _ if last_set.is_some_and(|set| order(place) < set) => Standing::Overridden,
            Operator::AtLeast if !held_at(trace.and_then(|trace| trace.raised_to)) => Standing::Slack,
            Operator::AtMost if !held_at(trace.and_then(|trace| trace.lowered_to)) => Standing::Slack,
            _ => Standing::Applied,
        }
    };
    let mut all: Vec<_> =
        terms.iter().enumerate().map(|(place, term)| (place, standing(place, term))).collect();
    // `multi` scales the base alone, so it reads better above `add`.
    all.sort_by_key(|&(place, _)| {
        let Term { layer, operator, .. } = terms[place];
        (layer, operator != Operator::Multi, operator)
    });
    all
}
