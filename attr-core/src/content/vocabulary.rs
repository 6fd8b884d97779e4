//! The names that a game's code offers to its content.

use alloc::{boxed::Box, vec::Vec};

use super::NameKind;

/// The attributes, behaviours and context fields of a game.
///
/// The default knows nothing of any game. Content that is checked against it is checked in full,
/// but for names of those three kinds.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub(super) is_known: bool,
    pub(super) attributes: Vec<KnownAttribute>,
    behaviours: Vec<Box<str>>,
    /// With whether each is a number or a flag.
    pub(super) context: Vec<(&'static str, bool)>,
}

/// One variant of the game's enum. With neither flag, no registered struct has it.
#[derive(Clone, Debug)]
pub(crate) struct KnownAttribute {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    /// It is a pool in some struct.
    pub pool: bool,
    /// It is not a pool in some struct.
    pub plain: bool,
    /// It has a maximum in some struct.
    pub capped: bool,
    /// The attributes that its formula or its bounds read in some struct.
    pub inputs: Vec<usize>,
    /// It is a percentage, or at most 1, in some struct.
    pub share: bool,
}

impl Vocabulary {
    /// Each list is in the order of the indices that linked names are to have.
    pub(crate) fn new(
        attributes: Vec<KnownAttribute>,
        behaviours: Vec<Box<str>>,
        context: Vec<(&'static str, bool)>,
    ) -> Self {
        Self { is_known: true, attributes, behaviours, context }
    }

    /// The game's attributes, its behaviours, or the numbers and flags of its context. Names of
    /// any other kind come from [`Content::names`](super::Content::names).
    #[must_use]
    pub fn names(&self, kind: NameKind) -> Vec<&str> {
        match kind {
            NameKind::Attribute => self.attributes.iter().map(|attribute| attribute.name).collect(),
            NameKind::Behaviour => self.behaviours.iter().map(|name| &**name).collect(),
            NameKind::Context => self.context.iter().filter(|field| field.1).map(|field| field.0).collect(),
            _ => Vec::new(),
        }
    }

    /// The attributes that are a pool in some struct.
    pub fn pools(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().filter(|attribute| attribute.pool).map(|attribute| attribute.name)
    }
}
