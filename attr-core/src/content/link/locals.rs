//! The `given.*` that `with` actions supply, and where each can be read.

use alloc::{format, vec::Vec};
use core::{cell::Cell, iter::successors};

use crate::content::{Name, Path, Problem, ProblemKind, Segment};

/// The most that can be read at one place.
const MAX_LOCALS: usize = 32;

/// The locals that can be read at some place: the place in `Locals::all` of the last one declared.
#[derive(Clone, Copy, Default)]
pub(super) struct Visible(Option<usize>);

struct Local {
    name: Name,
    path: Path,
    outer: Visible,
    is_read: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Locals {
    all: Vec<Local>,
    /// At the part that is being visited.
    pub(super) visible: Visible,
}

impl Locals {
    /// The last declared comes first.
    fn list(&self, visible: Visible) -> impl Iterator<Item = &Local> {
        let get = |visible: Visible| Some(&self.all[visible.0?]);
        successors(get(visible), move |local| get(local.outer))
    }

    /// Declares the entry at `path`.
    pub(super) fn open(&mut self, path: &Path, problems: &mut Vec<Problem>) {
        let Some(Segment::Entry(name)) = path.last() else { return };
        if self.list(self.visible).count() == MAX_LOCALS {
            let message = format!("`with` gives more than the limit of {MAX_LOCALS} values here");
            return problems.push(Problem::error(ProblemKind::Limit, path, message));
        }
        self.all.push(Local {
            name: name.clone(),
            path: path.clone(),
            outer: self.visible,
            is_read: Cell::new(false),
        });
        self.visible = Visible(Some(self.all.len() - 1));
    }

    /// Ends those that were declared within the action at `path`.
    pub(super) fn close(&mut self, path: &Path) {
        let own = self.list(self.visible).take_while(|local| local.path.starts_with(path));
        self.visible = own.last().map_or(self.visible, |first| first.outer);
    }

    /// Whether one of `visible` has this name. If so, it counts as read.
    pub(super) fn supply(&self, visible: Visible, name: &str) -> bool {
        self.list(visible).find(|local| local.name == name).inspect(|local| local.is_read.set(true)).is_some()
    }

    /// Counts them all as read, as they may be by a behaviour.
    pub(super) fn supply_all(&self, visible: Visible) {
        self.list(visible).for_each(|local| local.is_read.set(true));
    }

    pub(super) fn report_unread(&self, problems: &mut Vec<Problem>) {
        for Local { name, path, .. } in self.all.iter().filter(|local| !local.is_read.get()) {
            let message = format!("nothing in this `with` reads `given.{name}`");
            problems.push(Problem::warning(ProblemKind::Unused, path, message));
        }
    }
}
