//! Variables that only some causes carry: `hit.*`, `held` and `combo`. Anywhere else they would read 0.

use alloc::{format, string::String, vec, vec::Vec};

use super::graph::Graph;
use crate::content::{Ability, Content, HitNumber, Input, Path, Problem, ProblemKind, Variable};

/// A use of such a variable, to be judged once it is known what sets off what.
pub(super) struct Read {
    path: Path,
    /// `None` in a boost's actions, which any launch may run.
    node: Option<usize>,
    word: &'static str,
    variable: Variable<'static>,
}

impl Read {
    /// `None` if its place alone shows that it has a value, and an error if that shows that it has none.
    pub(super) fn at(
        path: &Path,
        node: Option<usize>,
        word: &'static str,
        variable: Variable<'static>,
    ) -> Result<Option<Self>, String> {
        let is_open = match variable {
            Variable::Hit(_) if is_in_reaction(path) => false,
            Variable::Hit(HitNumber::Amount | HitNumber::Requested) if is_during_hit(path) => false,
            Variable::Hit(_) if is_during_hit(path) => {
                return Err(format!(
                    "`{word}` is not known until the hit lands; the amount so far is `hit.amount`"
                ));
            }
            Variable::Hit(_) if path.key(0) == "regeneration" => return Err(no_hit(word)),
            Variable::Hit(_) => true,
            // A behaviour may apply any effect with the cause of a cast.
            Variable::Held | Variable::Combo => path.key(0) == "abilities",
            _ => false,
        };
        Ok(is_open.then(|| Self { path: path.clone(), node, word, variable }))
    }
}

fn is_in_reaction(path: &Path) -> bool {
    matches!(
        (path.key(0), path.key(1), path.key(2)),
        ("combat", "reactions", _) | ("effects", _, "reactions")
    )
}

/// Whether what stands at `path` is worked out inside a hit's pipeline.
fn is_during_hit(path: &Path) -> bool {
    matches!(
        (path.key(0), path.key(2), path.key(3), path.key(4)),
        ("combat", ..) | ("effects", "modifiers", _, "when") | ("effects", "shield", "absorbs", _)
    )
}

fn no_hit(word: &str) -> String {
    format!(
        "`{word}` is always 0 here, where there is no hit; read it in a reaction, such as one `on` \"hit_dealt\", \
         or in what a reaction or an `overflow` sets off"
    )
}

/// For each node, whether a hit's numbers can reach it. A last place stands for every boost's actions.
fn after_hits(graph: &Graph, reads: &[Read]) -> Vec<bool> {
    let boosts = graph.len();
    let (mut onward, mut is_named) = (vec![Vec::new(); boosts + 1], vec![false; boosts]);
    onward[graph.effects..][..graph.abilities].iter_mut().for_each(|launch| launch.push(boosts));
    let mut pending = Vec::new();
    for edge in &graph.edges {
        is_named[edge.to] = true;
        if is_in_reaction(&edge.path) || edge.path.last_keys().1 == "overflow" {
            pending.push(edge.to);
        } else {
            onward[edge.from.unwrap_or(boosts)].push(edge.to);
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
        pending.append(&mut onward[node]);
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
    graph.edges.iter().filter(|edge| !edge.path.is_empty()).for_each(|edge| is_launched[edge.to] = true);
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
