//! How a seed becomes content, and the words in which `grammar` is written.
//!
//! Each key draws from a random stream of its own, named by its path. So a patch is the same recipe
//! with a few keys toggled or drawn again, and a new key leaves every other key's value as it was.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use crate::{grammar::Scope, node::Node, random::Random};

/// The newest edition of the generators. Golden games keep the edition that they were pinned under, so
/// whatever would change a generated game must raise this, and apply only from that edition on.
pub const EDITION: u32 = 3;

#[derive(Debug)]
pub struct Recipe {
    pub edition: u32,
    random: Random,
    /// The paths that are present though the seed leaves them out, or the reverse.
    toggled: BTreeSet<String>,
    /// How often the value at each path has been drawn again.
    redrawn: BTreeMap<String, u32>,
    /// The new names of definitions, and whether the old one is kept as an alias.
    renamed: BTreeMap<&'static str, (String, bool)>,
    /// Every key that the last content had or could have had, and whether it had it.
    keys: RefCell<BTreeMap<String, bool>>,
}

impl Recipe {
    pub fn new(random: Random, edition: u32) -> Self {
        let (toggled, redrawn, renamed, keys) = Default::default();
        Self { edition, random, toggled, redrawn, renamed, keys }
    }

    pub fn root(&self) -> At<'_> {
        self.keys.borrow_mut().clear();
        At { recipe: self, path: String::new(), random: self.random, scope: Scope::default() }
    }

    /// Whether the definition or tag of this name exists, as it does for `percent` of 100 seeds.
    pub fn defines(&self, name: &str, percent: u32) -> bool {
        self.random.fork("defines").fork(name).chance(percent) != self.toggled.contains(name)
    }

    /// What content now calls the definition that the grammar knows as `name`.
    pub fn name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.get(name).map_or(name, |(new, _)| new)
    }

    pub fn has_alias(&self, name: &str) -> bool {
        self.renamed.get(name).is_some_and(|&(_, has_alias)| has_alias)
    }

    /// Adds or removes a definition, a tag or a key.
    pub fn toggle(&mut self, path: &str) {
        if !self.toggled.remove(path) {
            self.toggled.insert(path.into());
        }
    }

    /// Renames a definition, a tag, a stat or a group, or gives it back its first name.
    pub fn rename(&mut self, name: &'static str, has_alias: bool) {
        if self.renamed.remove(name).is_none() {
            self.renamed.insert(name, (format!("{name}_new"), has_alias));
        }
    }

    /// Adds, removes or changes one of the keys whose paths start with `prefix`.
    pub fn edit_key(&mut self, prefix: &str, random: &mut Random) {
        // Most edits go to a definition's own keys, which the many nested ones would outnumber.
        let depth = if random.chance(60) { prefix.matches('.').count() } else { usize::MAX };
        let must_be_present = random.chance(65);
        let keys = self.keys.get_mut().iter().filter(|&(path, &is_present)| {
            path.starts_with(prefix) && path.matches('.').count() <= depth && (is_present || !must_be_present)
        });
        let keys: Vec<_> = keys.map(|(path, &is_present)| (path.clone(), is_present)).collect();
        if !keys.is_empty() {
            match random.pick(&keys) {
                (path, true) if random.chance(55) => *self.redrawn.entry(path).or_default() += 1,
                (path, _) => self.toggle(&path),
            }
        }
    }
}

/// A place in the content that is being made.
#[derive(Clone, Debug)]
pub struct At<'a> {
    pub recipe: &'a Recipe,
    path: String,
    pub random: Random,
    pub scope: Scope,
}

/// Makes a value. It gives `None` if it cannot, as when the name that it drew is not defined.
pub trait Make: Fn(At<'_>) -> Option<Node> {}

impl<F: Fn(At<'_>) -> Option<Node>> Make for F {}

/// A table that is being filled.
#[derive(Debug)]
pub struct Record<'a> {
    pub at: At<'a>,
    entries: BTreeMap<String, Node>,
    lacks_needed_key: bool,
}

impl<'a> At<'a> {
    pub fn child(&self, key: &str) -> Self {
        let (path, random) = (format!("{}{key}.", self.path), self.random.fork(key));
        let draws = self.recipe.redrawn.get(&path[..path.len() - 1]);
        let random = draws.map_or(random, |draws| random.fork(&format!("draw {draws}")));
        Self { path, random, ..*self }
    }

    /// Makes the value of `key` for `percent` of 100 seeds.
    pub fn optional(&self, key: &str, percent: u32, make: impl Make) -> Option<Node> {
        let path = format!("{}{key}", self.path);
        let is_present =
            self.random.fork("has").fork(key).chance(percent) != self.recipe.toggled.contains(&path);
        let value = if is_present { make(self.child(key)) } else { None };
        self.recipe.keys.borrow_mut().insert(path, value.is_some());
        value
    }

    pub fn record(self, fill: impl FnOnce(&mut Record<'a>)) -> Option<Node> {
        let mut record = Record { at: self, entries: BTreeMap::new(), lacks_needed_key: false };
        fill(&mut record);
        (!record.lacks_needed_key).then_some(Node::Table(record.entries))
    }

    /// A variant with a value.
    pub fn variant(self, name: &str, make: impl Make) -> Option<Node> {
        self.record(|record| record.need(name, make))
    }
}

impl Record<'_> {
    /// A key that `percent` of 100 records have.
    pub fn key(&mut self, key: &str, percent: u32, make: impl Make) {
        self.set(key, self.at.optional(key, percent, make));
    }

    /// A key without which the record is left out.
    pub fn need(&mut self, key: &str, make: impl Make) {
        let value = make(self.at.child(key));
        self.at.recipe.keys.borrow_mut().insert(format!("{}{key}", self.at.path), true);
        self.lacks_needed_key |= value.is_none();
        self.set(key, value);
    }

    pub fn set(&mut self, key: &str, value: Option<Node>) {
        self.entries.extend(value.map(|value| (key.to_owned(), value)));
    }

    pub fn remove(&mut self, key: &str) {
        self.entries.remove(key);
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.get(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Whether `key` holds this variant, with or without a value.
    pub fn is(&self, key: &str, variant: &str) -> bool {
        self.get(key).is_some_and(|value| *value == Node::text(variant) || value.get(variant).is_some())
    }
}

/// One of some TOML values, with ` | ` between them.
pub fn any(values: &'static str) -> impl Make {
    move |mut at: At<'_>| Some(Node::Literal(at.random.pick(&values.split(" | ").collect::<Vec<_>>()).into()))
}

/// One of some words, as a string. A name that was renamed follows.
pub fn word(words: &'static str) -> impl Make {
    move |mut at: At<'_>| {
        Some(Node::text(at.recipe.name(at.random.pick(&words.split(' ').collect::<Vec<_>>()))))
    }
}

pub fn yes(_: At<'_>) -> Option<Node> {
    Some(Node::Literal("true".into()))
}

/// Up to `most` different items, and `None` in place of an empty list.
pub fn list(most: u32, item: impl Make) -> impl Make {
    move |at: At<'_>| {
        let mut items = Vec::new();
        for place in 0..most {
            let percent = if place == 0 { 100 } else { 40 };
            items.extend(at.optional(&place.to_string(), percent, &item).filter(|new| !items.contains(new)));
        }
        (!items.is_empty()).then_some(Node::List(items))
    }
}

/// A table, filled by `fill`.
pub fn record(fill: impl Fn(&mut Record<'_>)) -> impl Make {
    move |at: At<'_>| at.record(&fill)
}

/// Makes a value under a changed scope.
pub fn scoped(change: impl Fn(&mut Scope), make: impl Make) -> impl Make {
    move |mut at: At<'_>| {
        change(&mut at.scope);
        make(at)
    }
}
