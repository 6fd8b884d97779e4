//! A visit to every part of some content.

use alloc::{format, string::String};

use super::{
    Path, Segment,
    part::{List, Part, View},
};

/// How deeply `when` actions may nest. Nothing else in content can hold its own kind.
pub(crate) const MAX_NESTING: usize = 16;
/// No path of content within `MAX_NESTING` is this long, so it bounds every recursion.
pub(crate) const MAX_PATH: usize = 3 * MAX_NESTING + 16;
/// The most list items and table entries in all. It bounds the memory that a short input can claim.
pub(crate) const MAX_ITEMS: usize = 200_000;

pub(crate) fn too_deep() -> String {
    format!("`when` is nested deeper than the limit of {MAX_NESTING}")
}

pub(crate) fn too_many_items() -> String {
    format!("the content has more than the limit of {MAX_ITEMS} list items and named entries")
}

pub(crate) trait Visitor {
    /// Called before the parts within.
    fn enter(&mut self, path: &Path, view: &mut View<'_>);

    /// Called after them.
    fn leave(&mut self, _path: &Path, _part: &mut dyn Part) {}
}

impl<F: FnMut(&Path, &mut View<'_>)> Visitor for F {
    fn enter(&mut self, path: &Path, view: &mut View<'_>) {
        self(path, view);
    }
}

/// Visits `part`, which is at `path`, and everything within it down to [`MAX_PATH`].
pub(crate) fn walk(part: &mut dyn Part, path: &mut Path, visitor: &mut impl Visitor) {
    let mut view = part.view();
    visitor.enter(path, &mut view);
    let mut descend = |segment, part: Option<&mut dyn Part>| {
        if let Some(part) = part.filter(|_| path.len() < MAX_PATH) {
            path.push(segment);
            walk(part, path, visitor);
            path.pop();
        }
    };
    match view {
        View::Optional(optional) => optional.get().into_iter().for_each(|part| walk(part, path, visitor)),
        View::List(list) => (0..list.count()).for_each(|place| descend(step(list, place), list.item(place))),
        View::Record(fields) => {
            fields.into_iter().for_each(|field| descend(Segment::Key(field.name), Some(field.part)));
        }
        View::Choice(choice) => descend(Segment::Key(choice.chosen()), choice.payload()),
        _ => {}
    }
    visitor.leave(path, part);
}

/// The step to a list's item or a table's entry.
pub(crate) fn step(list: &mut dyn List, place: usize) -> Segment {
    list.name(place).map_or(Segment::Item(place), |name| Segment::Entry(name.clone()))
}
