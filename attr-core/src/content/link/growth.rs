//! Effects that apply themselves again and again, so that their instances multiply.

use alloc::{format, vec, vec::Vec};

use super::graph::{Edge, Graph};
use crate::content::{Content, Problem, ProblemKind, part::Rule};

/// Warns of each application that an effect repeats and that leads back to that effect, with nothing
/// on the way to cap the number of instances.
pub(super) fn report(graph: &Graph, content: &Content, problems: &mut Vec<Problem>) {
    let effect = |node: usize| content.effects.0.get(node);
    let is_uncapped = |from: usize, edge: &Edge| {
        effect(from).is_none_or(|(name, effect)| {
            (effect.stacking.is_none() || edge.site.is_within(Rule::EachApplication))
                && !effect.blocks.picks(name, &effect.tags)
        })
    };
    let edges = graph.edges.iter().filter_map(|edge| Some((edge.from?, edge)));
    let edges: Vec<(usize, &Edge)> = edges.filter(|&(from, edge)| is_uncapped(from, edge)).collect();
    let component = components(graph.len(), edges.iter().map(|&(from, edge)| (from, edge.to)));
    let mut back_edges = vec![0_u32; graph.len()];
    for (from, edge) in edges {
        let Some((name, _)) = effect(from).filter(|_| component[from] == component[edge.to]) else {
            continue;
        };
        let repeats = if edge.site.is_within(Rule::Recurring) {
            true
        } else if edge.site.is_within(Rule::Branch) {
            // Only one branch of a `when` runs.
            false
        } else {
            back_edges[from] += 1;
            back_edges[from] == 2
        };
        if repeats {
            let message = format!(
                "this leads back to `{name}`, which has no `stacking`, so its instances multiply; give it `stacking`"
            );
            problems.push(Problem::warning(ProblemKind::Cycle, &edge.site.path, message));
        }
    }
}

/// Numbers the nodes so that two have one number if each leads to the other (Kosaraju's algorithm).
pub(super) fn components(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Option<usize>> {
    let (mut forward, mut backward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for (from, to) in edges {
        forward[from].push(to);
        backward[to].push(from);
    }
    let (mut is_seen, mut finished, mut stack) = (vec![false; nodes], Vec::new(), Vec::new());
    for start in 0..nodes {
        stack.extend((!is_seen[start]).then_some(start));
        while let Some(&node) = stack.last() {
            is_seen[node] = true;
            match forward[node].pop() {
                Some(next) => stack.extend((!is_seen[next]).then_some(next)),
                None => finished.extend(stack.pop()),
            }
        }
    }
    let mut component = vec![None; nodes];
    for root in finished.into_iter().rev() {
        stack.push(root);
        while let Some(node) = stack.pop() {
            component[node].get_or_insert(root);
            stack.append(&mut backward[node]);
        }
    }
    component
}
