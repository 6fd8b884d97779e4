//! Variables that only some causes carry: `hit.*`, `held` and `combo`. Anywhere else they would read 0.

use alloc::{format, string::String, vec, vec::Vec};

use super::graph::Graph;
use crate::content::{
    Ability, Content, HitNumber, Input, Path, Problem, ProblemKind, Variable, part::Rule, walk::Site,
};

/// A use of such a variable, which is checked once the graph is complete.
pub(super) struct Read {
    path: Path,
    /// `None` in a boost's actions, which any launch may run.
    node: Option<usize>,
    word: &'static str,
    variable: Variable<'static>,
}

impl Read {
    /// `None` if the variable always has a value at `site`, and an error if it never has.
    pub(super) fn at(
        site: &Site,
        node: Option<usize>,
        word: &'static str,
        variable: Variable<'static>,
    ) -> Result<Option<Self>, String> {
        let depends_on_caller = match variable {
            Variable::Hit(_) if site.is_within(Rule::AfterHit) => false,
            Variable::Hit(HitNumber::Amount | HitNumber::Requested) if site.is_within(Rule::DuringHit) => {
                false
            }
            Variable::Hit(_) if site.is_within(Rule::DuringHit) => {
                return Err(format!(
                    "`{word}` is not known until the hit lands; the amount so far is `hit.amount`"
                ));
            }
            Variable::Hit(_) if node.is_none() && !site.is_within(Rule::InBoost) => return Err(no_hit(word)),
            Variable::Hit(_) => true,
            // A behaviour may apply any effect with the cause of a cast.
            Variable::Held | Variable::Combo => site.is_within(Rule::Abilities),
            _ => false,
        };
        Ok(depends_on_caller.then(|| Self { path: site.path.clone(), node, word, variable }))
    }
}

fn no_hit(word: &str) -> String {
    format!(
        "`{word}` is always 0 here, where there is no hit; read it in a reaction, such as one `on` \"hit_dealt\", \
         or in what a reaction or an `overflow` sets off"
    )
}

/// For each node, whether a hit's numbers can reach it. One extra node stands for every boost's actions.
fn after_hits(graph: &Graph, reads: &[Read]) -> Vec<bool> {
    let boosts = graph.len();
    let (mut successors, mut is_named) = (vec![Vec::new(); boosts + 1], vec![false; boosts]);
    successors[graph.effects..][..graph.abilities].iter_mut().for_each(|launch| launch.push(boosts));
    let mut pending = Vec::new();
    for edge in &graph.edges {
        is_named[edge.to] = true;
        if edge.site.is_within(Rule::AfterHit) {
            pending.push(edge.to);
        } else {
            successors[edge.from.unwrap_or(boosts)].push(edge.to);
        }
    }
    // The game's code may name an effect as the overflow of a hit of its own.
    let overflows = reads.iter().filter(|read| read.variable == Variable::Hit(HitNumber::Overkill));
    pending.extend(
        overflows.filter_map(|read| read.node).filter(|&node| node < graph.effects && !is_named[node]),
    );

    let mut is_reached = vec![false; boosts + 1];
    while let Some(node) = pending.pop() {
        is_reached[node] = true;
        pending.append(&mut successors[node]);
    }
    is_reached
}

/// Why a cast of `ability` never sets `variable`.
fn never_set(ability: &Ability, variable: Variable<'_>) -> Option<&'static str> {
    match variable {
        Variable::Held if !matches!(ability.input, Input::Charge(_)) => {
            Some("`held` is always 0 here; give the ability an `input` such as `{ charge = \"1.5s\" }`")
        }
        Variable::Combo if ability.ends_at_once() => Some(
            "`combo` is always 0 here; give the ability `notifies`, or a `duration` in which the game sends them",
        ),
        _ => None,
    }
}

/// Reports each read that nothing gives a value.
pub(super) fn report(reads: &[Read], graph: &Graph, content: &Content, problems: &mut Vec<Problem>) {
    let has_hit = after_hits(graph, reads);
    let mut is_launched = vec![false; graph.len()];
    graph.edges.iter().filter(|edge| !edge.site.path.is_empty()).for_each(|edge| is_launched[edge.to] = true);
    for formula in reads.chunk_by(|a, b| a.path == b.path) {
        let fault = |read: &Read| match (read.variable, read.node) {
            (Variable::Hit(_), node) => (!has_hit[node.unwrap_or(graph.len())]).then(|| no_hit(read.word)),
            (variable, node) => {
                let place = node.filter(|&node| !is_launched[node])? - graph.effects;
                never_set(&content.abilities.0[place % graph.abilities].1, variable).map(String::from)
            }
        };
        if let Some(message) = formula.iter().find_map(fault) {
            problems.push(Problem::error(ProblemKind::Formula, &formula[0].path, message));
        }
    }
}
