//! The mistakes of `extends`, and what it means for the other mistakes of a child.

use alloc::{format, vec::Vec};

use hashbrown::{HashMap, HashSet};

use crate::content::{Name, Path, Problem, ProblemKind, Segment};

/// The most names that a cycle's message lists.
const MAX_LISTED: usize = 8;

#[derive(Default)]
pub(in crate::content) struct Report {
    pub(super) problems: Vec<Problem>,
    pub(super) children: HashMap<Path, Child>,
}

pub(super) struct Child {
    pub(super) base: Name,
    /// The outermost of its own keys.
    pub(super) own: Vec<Segment>,
    /// Whether all of its bases were found.
    pub(super) is_whole: bool,
}

impl Report {
    /// Each of `names` extends the next, and the last extends the first, which is at `path`.
    pub(super) fn cycle(&mut self, path: &Path, names: &[&str]) {
        let mut listed: Vec<&str> = names.iter().copied().take(MAX_LISTED).collect();
        listed.extend((names.len() > MAX_LISTED).then_some("…"));
        let message = format!("`{0}` extends itself: {1} -> {0}", names[0], listed.join(" -> "));
        self.problems.push(Problem::error(ProblemKind::Cycle, &path.join(Segment::Key("extends")), message));
    }

    /// Adds its own problems to those of the finished content. It drops those that a child only
    /// repeats from its base, or has for lack of one.
    pub(in crate::content) fn amend(self, problems: &mut Vec<Problem>) {
        if self.children.is_empty() {
            return;
        }
        let all: HashSet<_> = problems.iter().map(|it| (it.path.clone(), it.message.clone())).collect();
        problems.retain_mut(|problem| {
            let [table, name, key, rest @ ..] = &problem.path[..] else { return true };
            let Some(child) = self.children.get(&Path::from_iter([table.clone(), name.clone()])) else {
                return true;
            };
            if !child.is_whole {
                return *key == Segment::Key("extends");
            }
            // A table of the child's own still holds the base's other entries.
            let may_be_inherited =
                !child.own.contains(key) || matches!(rest.first(), Some(Segment::Entry(_)));
            let base = [table.clone(), Segment::Entry(child.base.clone()), key.clone()];
            if may_be_inherited
                && all.contains(&(base.iter().chain(rest).cloned().collect(), problem.message.clone()))
            {
                return false;
            }
            if let Segment::Key(inherited) = key
                && !child.own.contains(key)
            {
                problem.message += &format!(
                    " (it is inherited from `{}`; `without = \"{inherited}\"` leaves it out)",
                    child.base
                );
            }
            true
        });
        // A required key that is missing holds a blank, which is no further mistake.
        let missing: HashSet<&Path> =
            self.problems.iter().filter(|it| it.kind == ProblemKind::Missing).map(|it| &it.path).collect();
        problems.retain(|problem| !missing.contains(&problem.path));
        drop(missing);
        problems.extend(self.problems);
    }
}
