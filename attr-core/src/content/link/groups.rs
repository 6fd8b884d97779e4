//! Checks of ranked groups.

use alloc::{format, vec::Vec};

use hashbrown::HashSet;

use crate::{
    content::{Content, Name, Path, Problem, ProblemKind, Segment},
    schema::names::nearest,
};

pub(super) fn report(content: &Content, problems: &mut Vec<Problem>) {
    if content.groups.is_empty() {
        return;
    }
    let effects = || content.effects.iter().map(|(_, effect)| effect);
    let of_stats = effects().flat_map(|effect| &effect.boosts).flat_map(|boost| &boost.modifiers);
    let of_attributes = effects().flat_map(|effect| &effect.modifiers).map(|modifier| &modifier.group);
    let used = of_attributes.chain(of_stats.map(|modifier| &modifier.group)).flatten();
    let used: Vec<&Name> = used.map(|group| &group.0).collect();
    let is_used: HashSet<&Name> = used.iter().copied().collect();
    for (name, group) in content.groups.iter() {
        let path = Path::from_iter([Segment::Key("groups"), Segment::Entry(name.clone())]);
        if group.weights.is_empty() || group.weights.iter().any(|weight| weight.number().is_none()) {
            let message = "`weights` needs a plain number for each rank, such as `[1, 0.5, 0.25]`";
            problems.push(Problem::error(
                ProblemKind::WrongType,
                &path.join(Segment::Key("weights")),
                message,
            ));
        }
        // Any name makes a group, so a misspelt one would lose its weights in silence.
        if !is_used.contains(name) {
            let message = match nearest(name, used.iter().take(256).map(|name| name.as_str())) {
                Some(near) => format!("no modifier is in the group `{name}`; did you mean `{near}`?"),
                None => format!("no modifier is in this group; give some `group = \"{name}\"`"),
            };
            problems.push(Problem::warning(ProblemKind::Unused, &path, message));
        }
    }
}
