//! Checks of the abilities that follow one another, and of global cooldowns.

use alloc::{format, vec::Vec};
use core::iter;

use hashbrown::HashSet;

use crate::content::{Ability, Content, Name, Path, Problem, ProblemKind, Segment};

/// The most follow-ups that one ability can lead to.
const MAX_RECASTS: usize = 16;

pub(super) fn report(content: &Content, problems: &mut Vec<Problem>) {
    let next = |ability: &Ability| content.abilities.0.get(ability.recast.as_ref()?.ability.index());
    let cooldowns = content.abilities.iter().filter_map(|(_, ability)| ability.cooldown.as_ref());
    let groups: HashSet<&Name> = cooldowns.filter_map(|cooldown| cooldown.group.as_deref()).collect();
    for (name, ability) in content.abilities.iter() {
        let mut error = |kind, key, message| {
            let path =
                Path::from_iter([Segment::Key("abilities"), Segment::Entry(name.clone()), Segment::Key(key)]);
            problems.push(Problem::error(kind, &path, message));
        };
        if let Some((passive, _)) = next(ability).filter(|(_, next)| !next.is_cast()) {
            error(
                ProblemKind::WrongType,
                "recast",
                format!("`{passive}` is passive, so no press can cast it"),
            );
        }
        if iter::successors(next(ability), |(_, ability)| next(ability)).nth(MAX_RECASTS).is_some() {
            let message = format!(
                "its recasts go round in a circle, or past the limit of {MAX_RECASTS}; end them with an ability \
                 that has no `recast`, or that has `without = \"recast\"`"
            );
            error(ProblemKind::Cycle, "recast", message);
        }
        if let Some(global) =
            ability.global_cooldown.as_ref().filter(|global| groups.contains(&global.group.0))
        {
            let message =
                format!("`{}` is also the `group` of a `cooldown`; rename one of them", global.group);
            error(ProblemKind::Duplicate, "global_cooldown", message);
        }
    }
}
