//! A visit to every part of some content.

use alloc::{format, string::String};

use super::{
    Content, Path, Segment,
    part::{List, Part, Rule, RuleSet, View},
};

/// How deeply actions may nest, as in `when` or a hit's `then`. A `pick` counts twice, since its path is
/// longer. Nothing else in content can hold its own kind.
pub(crate) const MAX_NESTING: usize = 16;
/// No path of content within `MAX_NESTING` is this long, so it bounds every recursion.
pub(crate) const MAX_PATH: usize = 3 * MAX_NESTING + 16;
/// The most list items and table entries in all. It bounds the memory that a short input can claim.
pub(crate) const MAX_ITEMS: usize = 200_000;

pub(crate) fn too_deep() -> String {
    format!("actions are nested deeper than the limit of {MAX_NESTING}")
}

pub(crate) fn too_many_items() -> String {
    format!("the content has more than the limit of {MAX_ITEMS} list items and named entries")
}

/// Where a part is, and the rules that the keys above it declare.
#[derive(Clone, Default)]
pub(crate) struct Site {
    pub path: Path,
    /// The rules of the nearest field, and of the variants chosen within it.
    pub rules: RuleSet,
    /// The rules of every key on the path.
    inherited: RuleSet,
    /// How many keys on the path are a [`Rule::Branch`].
    pub branches: usize,
}

impl Site {
    /// The site of an item or an entry of the list that is here.
    pub(crate) fn within(&self, segment: Segment) -> Self {
        Self { path: self.path.join(segment), ..*self }
    }

    /// Whether the part's own key declares `rule`.
    pub(crate) fn is(&self, rule: Rule) -> bool {
        self.rules.has(rule)
    }

    /// Whether its own key or any above it declares `rule`.
    pub(crate) fn is_within(&self, rule: Rule) -> bool {
        self.inherited.has(rule)
    }
}

pub(crate) trait Visitor {
    /// Called before the parts within.
    fn enter(&mut self, site: &Site, view: &mut View<'_>);

    /// Called after them.
    fn leave(&mut self, _site: &Site, _part: &mut dyn Part) {}
}

impl<F: FnMut(&Site, &mut View<'_>)> Visitor for F {
    fn enter(&mut self, site: &Site, view: &mut View<'_>) {
        self(site, view);
    }
}

/// Visits `content` and everything within it, down to [`MAX_PATH`].
pub(crate) fn walk(content: &mut Content, visitor: &mut impl Visitor) {
    visit(content, &mut Site::default(), visitor);
}

fn visit(part: &mut dyn Part, site: &mut Site, visitor: &mut impl Visitor) {
    let mut view = part.view();
    visitor.enter(site, &mut view);
    let Site { rules, inherited, branches, .. } = *site;
    let none = RuleSet::default();
    let mut descend = |segment, kept: RuleSet, declared: RuleSet, part: Option<&mut dyn Part>| {
        if let Some(part) = part.filter(|_| site.path.len() < MAX_PATH) {
            site.path.push(segment);
            (site.rules, site.inherited) = (kept.union(declared), inherited.union(declared));
            site.branches = branches + usize::from(declared.has(Rule::Branch));
            visit(part, site, visitor);
            (site.rules, site.inherited, site.branches) = (rules, inherited, branches);
            site.path.pop();
        }
    };
    match view {
        View::Optional(optional) => optional.get().into_iter().for_each(|part| visit(part, site, visitor)),
        View::List(list) => {
            (0..list.count()).for_each(|place| descend(step(list, place), rules, none, list.item(place)));
        }
        View::Record(fields) => {
            for field in fields {
                descend(Segment::Key(field.name), none, field.rules, Some(field.part));
            }
        }
        View::Choice(choice) => {
            descend(Segment::Key(choice.chosen()), rules, choice.rules(), choice.payload());
        }
        _ => {}
    }
    visitor.leave(site, part);
}

/// The step to a list's item or a table's entry.
pub(crate) fn step(list: &mut dyn List, place: usize) -> Segment {
    list.name(place).map_or(Segment::Item(place), |name| Segment::Entry(name.clone()))
}
