//! The things that the browser lists and the form opens.

use std::fmt;

use attr_core::content::{Content, Name, NameKind, Path, ProblemKind, Segment, Vocabulary};

use super::starter;
use crate::words::{place, title};

/// A kind of entry that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Ability,
    Effect,
    Item,
    Set,
    Tag,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Named(Kind, Name),
    /// Any other top-level key, such as `combat`.
    Setting(&'static str),
}

impl Kind {
    pub(super) const ALL: [Self; 5] = [Self::Ability, Self::Effect, Self::Item, Self::Set, Self::Tag];

    pub(super) fn of(kind: NameKind) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.name_kind() == Some(kind))
    }

    pub(super) fn under(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }

    /// How content refers to one. Only the game's code refers to a set.
    pub(super) const fn name_kind(self) -> Option<NameKind> {
        match self {
            Self::Ability => Some(NameKind::Ability),
            Self::Effect => Some(NameKind::Effect),
            Self::Item => Some(NameKind::Item),
            Self::Set => None,
            Self::Tag => Some(NameKind::Tag),
        }
    }

    pub(super) const fn key(self) -> &'static str {
        match self {
            Self::Ability => "abilities",
            Self::Effect => "effects",
            Self::Item => "items",
            Self::Set => "ability_sets",
            Self::Tag => "tags",
        }
    }

    pub(super) fn noun(self) -> &'static str {
        self.name_kind().map_or("ability set", NameKind::noun)
    }

    pub(super) fn names(self, content: &Content) -> Vec<Name> {
        if let Some(kind) = self.name_kind() {
            return content.names(kind);
        }
        content.ability_sets.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Why a new one cannot be called `name`.
    pub(super) fn name_fault(self, content: &Content, name: &str) -> Option<String> {
        if Entry::Named(self, name.into()).exists(content) {
            return Some(format!("the {} `{name}` already exists", self.noun()));
        }
        let mut alone = Content::default();
        self.create(&mut alone, name, &Vocabulary::default());
        let problems = alone.check(&Vocabulary::default());
        problems.iter().find(|problem| problem.kind() == ProblemKind::BadName).map(|bad| bad.message().into())
    }

    /// `stem`, or else `stem_2`, `stem_3` and so on.
    pub(super) fn free_name(self, content: &Content, stem: &str) -> String {
        let mut names = std::iter::once(stem.into()).chain((2..).map(|number| format!("{stem}_{number}")));
        names
            .find(|name: &String| !Entry::Named(self, name.as_str().into()).exists(content))
            .unwrap_or_default()
    }

    pub(super) fn create(self, content: &mut Content, name: &str, vocabulary: &Vocabulary) {
        match self {
            Self::Ability => content.abilities.push(name, starter::ability(content)),
            Self::Effect => content.effects.push(name, starter::effect(content, vocabulary)),
            Self::Item => content.items.push(name, Default::default()),
            Self::Set => content.ability_sets.push(name, Vec::new()),
            Self::Tag => content.tags.push(name.into()),
        }
    }

    pub(super) fn duplicate(self, content: &mut Content, from: &str, to: &str) -> Option<()> {
        match self {
            Self::Ability => content.abilities.push(to, content.abilities.get(from)?.clone()),
            Self::Effect => content.effects.push(to, content.effects.get(from)?.clone()),
            Self::Item => content.items.push(to, content.items.get(from)?.clone()),
            Self::Set => content.ability_sets.push(to, content.ability_sets.get(from)?.clone()),
            Self::Tag => content.tags.push(to.into()),
        }
        let [original, copy] = [from, to].map(|name| Entry::Named(self, name.into()).path());
        let spellings = content.spellings().clone();
        content.spellings_mut().copy(&spellings, &original, &copy);
        // An alias belongs to one definition.
        if let Some(aliases) = self.name_kind().and_then(|kind| content.aliases_mut(kind, to)) {
            aliases.clear();
        }
        Some(())
    }

    /// Renames every reference too.
    pub(super) fn rename(self, content: &mut Content, from: &str, to: &str) -> Result<(), String> {
        if let Some(kind) = self.name_kind() {
            return content.rename(kind, from, to).map_err(|error| error.to_string());
        }
        self.duplicate(content, from, to);
        self.delete(content, from);
        Ok(())
    }

    /// A tag takes those beneath it along.
    pub(super) fn delete(self, content: &mut Content, name: &str) {
        match self {
            Self::Ability => _ = content.abilities.remove(name),
            Self::Effect => _ = content.effects.remove(name),
            Self::Item => _ = content.items.remove(name),
            Self::Set => _ = content.ability_sets.remove(name),
            Self::Tag => content.tags.retain(|tag| !tag.matches(name)),
        }
    }
}

impl Entry {
    /// The entry that `path` lies within, and the rest of the path.
    pub(super) fn around<'a>(content: &Content, path: &'a [Segment]) -> Option<(Self, &'a [Segment])> {
        let [Segment::Key(key), rest @ ..] = path else { return None };
        Some(match (Kind::under(key), rest) {
            (None, _) => (Self::Setting(key), rest),
            (Some(kind), [Segment::Entry(name), rest @ ..]) => (Self::Named(kind, name.clone()), rest),
            (Some(Kind::Tag), [Segment::Item(place), rest @ ..]) => {
                (Self::Named(Kind::Tag, content.tags.get(*place)?.as_str().into()), rest)
            }
            _ => return None,
        })
    }

    /// Where its definition is. A tag has none, so its path leads nowhere.
    pub(super) fn path(&self) -> Path {
        match self {
            Self::Named(kind, name) => {
                Path::from_iter([Segment::Key(kind.key()), Segment::Entry(name.clone())])
            }
            Self::Setting(key) => Path::from_iter([Segment::Key(key)]),
        }
    }

    /// Names a place within it.
    pub(super) fn spot(&self, rest: &[Segment]) -> String {
        match (self, rest) {
            (Self::Named(Kind::Set, name), _) => format!("the ability set {name}"),
            (_, []) => self.to_string(),
            _ => format!("{self}, {}", place(rest)),
        }
    }

    pub(super) fn exists(&self, content: &Content) -> bool {
        match self {
            Self::Named(Kind::Ability, name) => content.abilities.get(name).is_some(),
            Self::Named(Kind::Effect, name) => content.effects.get(name).is_some(),
            Self::Named(Kind::Item, name) => content.items.get(name).is_some(),
            Self::Named(Kind::Set, name) => content.ability_sets.get(name).is_some(),
            Self::Named(Kind::Tag, name) => content.tags.iter().any(|tag| tag.matches(name)),
            Self::Setting(_) => true,
        }
    }

    pub(super) fn uses(&self, content: &Content) -> Vec<Path> {
        let Self::Named(kind, name) = self else { return Vec::new() };
        kind.name_kind().map(|kind| content.uses(kind, name)).unwrap_or_default()
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(_, name) => name.fmt(f),
            Self::Setting(key) => title(key).fmt(f),
        }
    }
}
