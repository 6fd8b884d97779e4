//! From names to indices.

use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::{
    content::{AliasMap, Name},
    schema::UnknownName,
};

/// The indices of one kind of name.
pub(crate) struct NameTable {
    noun: &'static str,
    pub names: Vec<Name>,
    indices: HashMap<Name, u32>,
}

/// A name that the game passed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NameRef<'a> {
    Text(&'a str),
    /// It carries an index, which a reload may have outdated.
    Resolved(&'a Name),
}

impl NameTable {
    pub(super) fn new<'a>(noun: &'static str, names: impl Iterator<Item = &'a Name>) -> Self {
        let names: Vec<Name> = names.cloned().collect();
        Self { noun, indices: names.iter().cloned().zip(0..).collect(), names }
    }

    /// Adds a name that it lacks, and returns its index.
    pub(super) fn push(&mut self, name: Name) -> u32 {
        let index = self.names.len() as u32;
        self.indices.insert(name.clone(), index);
        self.names.push(name);
        index
    }

    #[inline]
    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.indices.get(name).copied()
    }

    /// The index of what is called `name`, or once was.
    pub(crate) fn follow(&self, aliases: &AliasMap, name: &str) -> Option<u32> {
        self.find(name).or_else(|| aliases.get(name).copied())
    }

    #[inline]
    pub(crate) fn require(&self, name: &str) -> Result<u32, UnknownName> {
        self.find(name).ok_or_else(|| self.unknown(name))
    }

    #[inline]
    pub(crate) fn resolve(&self, name: NameRef<'_>) -> Result<u32, UnknownName> {
        match name {
            NameRef::Resolved(name) if self.names.get(name.index()) == Some(name) => Ok(name.index() as u32),
            NameRef::Resolved(name) => self.require(name),
            NameRef::Text(name) => self.require(name),
        }
    }

    #[cold]
    fn unknown(&self, name: &str) -> UnknownName {
        UnknownName::new(self.noun, name, self.names.iter().map(Name::as_str))
    }
}
