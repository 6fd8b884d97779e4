//! Checks of abilities' recasts, global cooldowns and cooldown rates.

use alloc::{format, vec::Vec};
use core::iter;

use hashbrown::HashSet;

use crate::content::{
    Ability, Content, Fact, Name, Path, Problem, ProblemKind, Property, Segment, Variable, Who,
};

/// The most follow-ups that one ability can lead to.
const MAX_RECASTS: usize = 16;

/// Whether `input` can change while its actor does not.
fn drifts(input: Variable<'_>) -> bool {
    let Variable::Fact(fact) = input else { return false };
    matches!(
        fact,
        Fact::Time | Fact::Of(Who::Owner, _) | Fact::Of(_, Property::TimeLeft(_) | Property::Cooldown(_))
    )
}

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
        if ability.cooldown.as_ref().is_some_and(|cooldown| cooldown.rate.inputs().into_iter().any(drifts)) {
            let message = "its `rate` follows only changes to the caster, so it cannot read the clock, a time \
                           left, a cooldown or an owner; give an effect a boost with a `cooldown_rate` instead";
            error(ProblemKind::Formula, "cooldown", message.into());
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
