//! The numbers that identify a modifier, its source and its group.

use core::fmt;

use serde::{Deserialize, Serialize};

/// A handle to one live modifier.
///
/// It is good for the [`Attributes`](super::Attributes) that issued it, and for later clones and
/// saves of that. It is never reused there, so a stale handle removes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModifierId(pub(super) u32);

impl ModifierId {
    pub(crate) const fn new(serial: u32) -> Self {
        Self(serial)
    }

    #[cfg(feature = "net")]
    pub(crate) const fn number(self) -> u32 {
        self.0
    }
}

/// What a modifier came from, such as an item, so that all of its modifiers can go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Source(pub(super) SourceSpace);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SourceSpace {
    Game(#[serde(with = "super::wide")] u64),
    Effect(#[serde(with = "super::wide")] u64),
}

impl Source {
    /// A source with a number of the game's choosing. It never equals one that a world makes for
    /// its effects.
    #[must_use]
    pub const fn new(id: u64) -> Self {
        Self(SourceSpace::Game(id))
    }

    /// The number given to [`new`](Self::new), or `None` if the source is a world's effect.
    #[must_use]
    pub const fn id(self) -> Option<u64> {
        match self.0 {
            SourceSpace::Game(id) => Some(id),
            SourceSpace::Effect(_) => None,
        }
    }

    pub(crate) const fn effect(serial: u64) -> Self {
        Self(SourceSpace::Effect(serial))
    }

    #[cfg(feature = "world")]
    pub(crate) const fn as_effect(self) -> Option<u64> {
        match self.0 {
            SourceSpace::Game(_) => None,
            SourceSpace::Effect(serial) => Some(serial),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            SourceSpace::Game(id) => write!(f, "source {id}"),
            SourceSpace::Effect(serial) => write!(f, "effect {serial}"),
        }
    }
}

/// A set of modifiers that do not stack: see [`Modifier::in_group`](super::Modifier::in_group).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Group(pub(super) GroupSpace);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GroupSpace {
    Game(u16),
    Content(u16),
}

impl Group {
    /// A group with a number of the game's choosing. It never equals one that content names.
    #[must_use]
    pub const fn new(id: u16) -> Self {
        Self(GroupSpace::Game(id))
    }

    /// The number given to [`new`](Self::new), or `None` if content named the group.
    #[must_use]
    pub const fn id(self) -> Option<u16> {
        match self.0 {
            GroupSpace::Game(id) => Some(id),
            GroupSpace::Content(_) => None,
        }
    }

    /// Its number, whoever chose it.
    #[cfg(feature = "net")]
    pub(crate) const fn number(self) -> u16 {
        let (GroupSpace::Game(number) | GroupSpace::Content(number)) = self.0;
        number
    }

    pub(crate) const fn content(index: u16) -> Self {
        Self(GroupSpace::Content(index))
    }
}
