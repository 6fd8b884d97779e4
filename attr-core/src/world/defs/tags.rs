//! Sets of tags. The first 64 tags are bits; any others are found in a list.

use alloc::{borrow::Cow, boxed::Box};
use core::{iter, ops::BitOr};

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::names::NameTable;
use crate::{
    content::{Name, TagName},
    world::base::{TagIndex, index_of},
};

/// The bit of one of the first 64 tags, and else 0.
#[inline]
pub(crate) fn tag_bit(tag: TagIndex) -> u64 {
    1_u64.checked_shl(tag.0).unwrap_or(0)
}

/// An actor, a hit or a definition, as far as its tags go. It has the parents of its tags too.
pub(crate) trait Tagged {
    /// The [`tag_bit`]s of what it has.
    fn bits(&self) -> u64;

    fn has(&self, tag: &TagName) -> bool;
}

/// One that is absent has no tags.
impl<T: Tagged> Tagged for Option<&T> {
    #[inline]
    fn bits(&self) -> u64 {
        self.map_or(0, T::bits)
    }

    #[inline]
    fn has(&self, tag: &TagName) -> bool {
        self.is_some_and(|tagged| tagged.has(tag))
    }
}

/// Tags to look for.
#[derive(Default)]
pub(crate) struct TagList {
    bits: u64,
    /// Some have no bit.
    has_more: bool,
    pub tags: Box<[TagName]>,
}

impl TagList {
    pub(super) fn new(tags: &[TagName]) -> Self {
        let bits = || tags.iter().map(|tag| tag_bit(index_of(tag)));
        Self { bits: bits().fold(0, BitOr::bitor), has_more: bits().any(|bit| bit == 0), tags: tags.into() }
    }

    #[inline]
    pub(crate) fn any_on(&self, tagged: &impl Tagged) -> bool {
        self.bits & tagged.bits() != 0 || (self.has_more && self.search(tagged, true))
    }

    #[inline]
    pub(crate) fn all_on(&self, tagged: &impl Tagged) -> bool {
        self.bits & !tagged.bits() == 0 && !(self.has_more && self.search(tagged, false))
    }

    /// Whether any of its tags is held, or else whether any is missing.
    #[cold]
    fn search(&self, tagged: &impl Tagged, is_held: bool) -> bool {
        self.tags.iter().any(|tag| tagged.has(tag) == is_held)
    }
}

/// The tags of a hit or a definition, each once, in the order in which they were added.
#[derive(Debug)]
pub(crate) struct TagSet {
    bits: u64,
    tags: SmallVec<[TagIndex; 4]>,
}

impl TagSet {
    pub(crate) const EMPTY: &'static Self = &Self { bits: 0, tags: SmallVec::new_const() };

    #[inline]
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = TagIndex> {
        self.tags.iter().copied()
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> &[TagIndex] {
        &self.tags
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.tags.len()
    }

    /// Adds the tags of `more` to `set`, which stays borrowed if either is empty.
    #[inline]
    pub(crate) fn merge<'a>(set: &mut Cow<'a, Self>, more: &'a Self) {
        if set.tags.is_empty() {
            *set = Cow::Borrowed(more);
        } else if !more.tags.is_empty() {
            set.to_mut().extend(more);
        }
    }

    pub(crate) fn extend(&mut self, more: &Self) {
        self.bits |= more.bits;
        for tag in more.iter() {
            if !self.tags.contains(&tag) {
                self.tags.push(tag);
            }
        }
    }
}

impl Clone for TagSet {
    #[inline]
    fn clone(&self) -> Self {
        Self { bits: self.bits, tags: SmallVec::from_slice(&self.tags) }
    }
}

impl Tagged for TagSet {
    #[inline]
    fn bits(&self) -> u64 {
        self.bits
    }

    fn has(&self, tag: &TagName) -> bool {
        self.iter().any(|own| tag.covers(own.get()))
    }
}

/// Each tag's lineage, and the set that holds it alone.
pub(crate) struct TagTree(Box<[(Box<[TagIndex]>, TagSet)]>);

impl TagTree {
    pub(super) fn new(tags: &NameTable) -> Self {
        let node = |name: &Name| {
            let names = iter::successors(Some(name.as_str()), |name| Some(name.rsplit_once('.')?.0));
            let lineage: Box<[TagIndex]> = names.filter_map(|name| tags.find(name)).map(TagIndex).collect();
            let bits = lineage.iter().map(|&tag| tag_bit(tag)).fold(0, BitOr::bitor);
            (lineage, TagSet { bits, tags: SmallVec::from_slice(&[index_of(name)]) })
        };
        Self(tags.names.iter().map(node).collect())
    }

    #[inline]
    pub(super) fn lineage(&self, tag: TagIndex) -> &[TagIndex] {
        &self.0[tag.get()].0
    }

    #[inline]
    pub(super) fn single(&self, tag: TagIndex) -> &TagSet {
        &self.0[tag.get()].1
    }

    pub(super) fn set(&self, tags: &[TagName]) -> TagSet {
        let (mut set, mut seen) = (TagSet::EMPTY.clone(), HashSet::new());
        for tag in tags.iter().map(|tag| index_of(tag)).filter(|&tag: &TagIndex| seen.insert(tag)) {
            set.bits |= self.single(tag).bits;
            set.tags.push(tag);
        }
        set
    }

    /// What granting `tags` counts: each tag, followed by its parents.
    pub(super) fn grants(&self, tags: &[TagName]) -> Box<[TagIndex]> {
        tags.iter().flat_map(|tag| self.lineage(index_of(tag))).copied().collect()
    }
}
