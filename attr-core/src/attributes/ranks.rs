//! Ranked groups, in which each modifier counts by a weight that depends on how many are stronger.

use alloc::{boxed::Box, sync::Arc};

use smallvec::SmallVec;

use super::{
    handle::{Group, GroupSpace},
    rule::{self, LayerTrace, Running, Term},
    settle::Stale,
    stack::Entry,
    state::Attributes,
};
use crate::schema::{AttributeType, decimal};

/// The weights of content's ranked groups, by group and then by rank. Later groups are not ranked.
#[derive(Debug, PartialEq)]
pub(crate) struct GroupWeights(pub Box<[Box<[f64]>]>);

/// `None` if the content ranks no group.
pub(crate) type Ranks = Option<Arc<GroupWeights>>;

/// For each term: its weight, if it is a bonus or a penalty in a ranked group.
pub(super) type Weights = SmallVec<[Option<f64>; 8]>;

impl GroupWeights {
    fn of(&self, term: &Term) -> Option<&[f64]> {
        let Some(Group(GroupSpace::Content(group))) = term.group else { return None };
        self.0.get(usize::from(group)).filter(|_| term.operator.is_relative()).map(|weights| &**weights)
    }
}

/// Ranks the terms of one value. In a tie the earlier ranks higher.
pub(super) fn weigh(terms: &[Term], ranks: &Ranks) -> Weights {
    let mut weights = Weights::from_elem(None, terms.len());
    let Some(groups) = ranks else { return weights };
    let ranked = terms.iter().enumerate().filter_map(|(place, term)| Some((groups.of(term)?, place, term)));
    let mut ranked: SmallVec<[_; 8]> = ranked.collect();
    ranked.sort_by(|(.., a), (.., b)| {
        a.contest().cmp(&b.contest()).then(b.amount.abs().total_cmp(&a.amount.abs()))
    });
    for contest in ranked.chunk_by(|(.., a), (.., b)| a.contest() == b.contest()) {
        for (rank, &(by_rank, place, _)) in contest.iter().enumerate() {
            weights[place] = Some(by_rank.get(rank).copied().unwrap_or(0.0));
        }
    }
    weights
}

/// The term as the value rule should see it, unless it does not count.
pub(super) fn counted(term: Term, weight: Option<f64>, is_outranked: impl FnOnce() -> bool) -> Option<Term> {
    match weight {
        Some(weight) => {
            Some(Term { amount: decimal::saturate(decimal::product(term.amount * weight)), ..term })
        }
        None => (!is_outranked()).then_some(term),
    }
}

impl<K: AttributeType> Attributes<K> {
    /// Whether the attribute with this index has a modifier in a ranked group.
    #[inline(always)]
    pub(super) fn is_ranked(&self, index: usize) -> bool {
        #[cold]
        fn any_ranked(entries: &[Entry], groups: &GroupWeights) -> bool {
            entries.iter().any(|entry| groups.of(&entry.term()).is_some())
        }
        self.ranks.as_ref().is_some_and(|groups| any_ranked(self.stack.run(index), groups))
    }

    #[inline(never)]
    pub(super) fn evaluate_ranked(
        &self,
        index: usize,
        base: f64,
        observe: impl FnMut(LayerTrace),
    ) -> Running {
        let entries = self.stack.run(index);
        let terms: SmallVec<[Term; 8]> = entries.iter().map(Entry::term).collect();
        let weighed = entries.iter().zip(weigh(&terms, &self.ranks));
        let terms =
            weighed.filter_map(|(entry, weight)| counted(entry.term(), weight, || entry.is_outranked()));
        rule::evaluate(base, terms, observe)
    }

    /// For a character whose values are yet to be worked out.
    pub(crate) fn start_with_ranks(&mut self, ranks: &Ranks) {
        self.ranks.clone_from(ranks);
    }

    pub(crate) fn has_ranks(&self, ranks: &Ranks) -> bool {
        self.ranks == *ranks
    }

    /// Gives it a world's ranked groups, and works out again the values that have modifiers.
    pub(crate) fn set_ranks(&mut self, ranks: &Ranks) {
        self.ranks.clone_from(ranks);
        let mut stale = Stale::none();
        let modified = self.schema.fields().iter().filter(|field| !self.stack.run(field.index()).is_empty());
        modified.for_each(|field| stale.mark(field));
        self.settle(&mut stale);
    }
}
