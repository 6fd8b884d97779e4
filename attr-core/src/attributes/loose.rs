//! The value rule for numbers that are not attributes. Terms come in order of addition.

use alloc::vec::Vec;
use core::iter;

use super::{
    explain::{Standing, standings},
    ranks::{Ranks, counted, weigh},
    rule::{self, LayerTrace, Term},
};

/// How some terms made a value of a base.
pub(crate) struct Steps {
    /// The place and the standing of each term, in the order in which they are best read.
    pub standings: Vec<(usize, Standing)>,
    /// For each of those: its weight, if it is in a ranked group.
    pub weights: Vec<Option<f64>>,
    pub layers: Vec<(i8, f64)>,
}

/// It is quadratic in the number of layers and of terms in groups.
pub(crate) fn value_of(base: f64, terms: &[Term], ranks: &Ranks) -> f64 {
    if ranks.is_none() {
        evaluate(base, terms, &[], |_| {})
    } else {
        evaluate(base, terms, &weigh(terms, ranks), |_| {})
    }
}

pub(crate) fn steps_of(base: f64, terms: &[Term], ranks: &Ranks) -> Steps {
    let (mut traces, weights) = (Vec::new(), weigh(terms, ranks));
    evaluate(base, terms, &weights, |trace| traces.push(trace));
    let standings = standings(terms, &weights, |place| is_outranked(terms, place), &traces);
    Steps {
        weights: standings.iter().map(|&(place, _)| weights[place]).collect(),
        standings,
        layers: traces.iter().map(LayerTrace::outcome).collect(),
    }
}

fn evaluate(base: f64, terms: &[Term], weights: &[Option<f64>], observe: impl FnMut(LayerTrace)) -> f64 {
    let layers = || terms.iter().map(|term| term.layer);
    let ascending = iter::successors(layers().min(), |&done| layers().filter(|&layer| layer > done).min());
    let ordered = ascending.flat_map(|layer| {
        let in_layer = terms.iter().enumerate().filter(move |(_, term)| term.layer == layer);
        in_layer.filter_map(|(place, term)| {
            counted(*term, weights.get(place).copied().flatten(), || is_outranked(terms, place))
        })
    });
    rule::evaluate(base, ordered, observe).snapped::<f64>()
}

fn is_outranked(terms: &[Term], place: usize) -> bool {
    let term = &terms[place];
    term.contest().is_some_and(|contest| {
        let mut rivals = terms.iter().enumerate().filter(|(_, rival)| rival.contest() == Some(contest));
        rivals.any(|(other, rival)| if other < place { !term.beats(rival) } else { rival.beats(term) })
    })
}

#[cfg(test)]
mod tests {
    use super::{Term, value_of};
    use crate::attributes::{Group, Operator};

    fn term(operator: Operator, amount: f64, layer: i8, group: Option<u16>) -> Term {
        Term { operator, amount, layer, group: group.map(Group::new) }
    }

    #[test]
    fn loose_terms_run_by_layer_whatever_their_order() {
        let terms = [
            term(Operator::Add, 1.0, 5, None),
            term(Operator::Multi, 0.5, 0, None),
            term(Operator::Add, 10.0, -1, None),
        ];
        assert_eq!(value_of(100.0, &terms, &None), 166.0);
        assert_eq!(value_of(100.0, &[], &None), 100.0);
    }

    #[test]
    fn loose_terms_in_a_group_count_once_each_way() {
        let terms = [-0.2, -0.4, 0.1, -0.4, 0.05].map(|amount| term(Operator::Multi, amount, 0, Some(1)));
        assert_eq!(value_of(400.0, &terms, &None), 280.0);
    }
}
