//! The tags of one actor.

use alloc::vec::Vec;

use crate::{content::TagName, world::ids::TagIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TagCount {
    pub tag: TagIndex,
    /// How often it, or a tag beneath it, is held.
    pub total: u32,
    /// How often the game added this very tag. The rest follows from effects, casts and death.
    pub by_game: u32,
}

/// The tags that are held, and their parents, by index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TagCounts(pub Vec<TagCount>);

impl TagCounts {
    #[inline]
    fn place(&self, tag: TagIndex) -> Result<usize, usize> {
        self.0.binary_search_by_key(&tag, |count| count.tag)
    }

    #[inline]
    pub(crate) fn count(&self, tag: &TagName) -> u32 {
        self.place(TagIndex::of(tag)).map_or(0, |place| self.0[place].total)
    }

    #[inline]
    pub(crate) fn has(&self, tag: &TagName) -> bool {
        self.count(tag) > 0
    }

    pub(crate) fn get_mut(&mut self, tag: TagIndex) -> Option<&mut TagCount> {
        self.place(tag).ok().map(|place| &mut self.0[place])
    }

    /// Returns whether the tag is new.
    pub(crate) fn raise(&mut self, tag: TagIndex, by: u32) -> bool {
        let place = self.place(tag);
        match place {
            Ok(place) => self.0[place].total = self.0[place].total.saturating_add(by),
            Err(place) => self.0.insert(place, TagCount { tag, total: by, by_game: 0 }),
        }
        place.is_err()
    }

    /// Returns whether that was the last of the tag.
    pub(crate) fn lower(&mut self, tag: TagIndex) -> bool {
        let Ok(place) = self.place(tag) else { return false };
        self.0[place].total = self.0[place].total.saturating_sub(1);
        let is_last = self.0[place].total == 0;
        if is_last {
            self.0.remove(place);
        }
        is_last
    }
}
