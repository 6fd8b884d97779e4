//! Live modifiers that feed one another, and modifiers that look as if they were meant to be live.

use alloc::{collections::BTreeMap, format, vec::Vec};

use super::growth::components;
use crate::content::{
    Content, EffectModifier, Fact, Name, Path, Problem, ProblemKind, Property, Segment, Variable, Vocabulary,
    Who,
};

/// The attributes and variables that a modifier reads of its own holder.
fn holder_values(modifier: &EffectModifier) -> Vec<usize> {
    let index = |input| match input {
        Variable::Target(index) => Some(index),
        Variable::Fact(Fact::Of(Who::Target | Who::Holder, Property::Value(index))) => Some(index as usize),
        _ => None,
    };
    modifier.amount.inputs().into_iter().filter_map(index).collect()
}

pub(super) fn report(content: &Content, vocabulary: &Vocabulary, problems: &mut Vec<Problem>) {
    let path = |effect: &Name, place, key| {
        let list = [Segment::Key("effects"), Segment::Entry(effect.clone()), Segment::Key("modifiers")];
        list.into_iter().chain([Segment::Item(place), Segment::Key(key)]).collect::<Path>()
    };
    // From what is read to what it changes; and the modifier, unless it is a struct's own formula.
    let mut edges = Vec::new();
    for (effect, def) in content.effects.iter() {
        for (place, modifier) in def.modifiers.iter().enumerate() {
            let (attribute, read) = (&modifier.attribute, holder_values(modifier));
            let reads_state = || {
                let is_state = |input: &Variable<'_>| {
                    matches!(
                        input,
                        Variable::Fact(
                            Fact::EffectVariable(_) | Fact::TimeLeft | Fact::Duration | Fact::Elapsed
                        )
                    ) || matches!(input, Variable::Fact(Fact::Of(Who::Target | Who::Holder, _)))
                };
                modifier.amount.inputs().iter().any(is_state)
            };
            if modifier.live == Some(true) && modifier.when.is_none() {
                edges.extend(
                    read.iter().map(|&from| (from, attribute.index(), Some((effect, place, attribute)))),
                );
            } else if modifier.live.is_none()
                && (!read.is_empty() || reads_state())
                && !read.contains(&attribute.index())
            {
                let message = if modifier.when.is_some() && modifier.amount.reads().target {
                    "`target` is the holder here, as it was when the effect was applied; write `live = true` or \
                     `live = false`, or to read whoever is hit, write a step in the effect's `outgoing`"
                } else {
                    "this is worked out once, as the effect is applied; \
                     write `live = true` for it to follow what it reads, or `live = false` to keep it so"
                };
                problems.push(Problem::warning(ProblemKind::Unused, &path(effect, place, "amount"), message));
            }
        }
    }
    if edges.is_empty() {
        return;
    }
    for (to, attribute) in vocabulary.attributes.iter().enumerate() {
        edges.extend(attribute.inputs.iter().map(|&from| (from, to, None)));
    }
    let mut nodes = BTreeMap::new();
    for index in edges.iter().flat_map(|&(from, to, _)| [from, to]) {
        let next = nodes.len();
        nodes.entry(index).or_insert(next);
    }
    let component = components(nodes.len(), edges.iter().map(|(from, to, _)| (nodes[from], nodes[to])));
    let circular = edges.iter().filter(|(from, to, _)| component[nodes[from]] == component[nodes[to]]);
    let mut modifiers: Vec<_> = circular.filter_map(|&(.., modifier)| modifier).collect();
    modifiers.dedup();
    for (effect, place, attribute) in modifiers {
        let message = format!(
            "this live modifier changes `{attribute}`, which leads back to what it reads; \
             write `live = false`, or for a share of `{attribute}` itself use the operator \"multi\""
        );
        problems.push(Problem::error(ProblemKind::Cycle, &path(effect, place, "live"), message));
    }
}
