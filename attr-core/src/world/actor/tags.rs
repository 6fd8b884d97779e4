//! The tags of one actor.

use alloc::vec::Vec;

use crate::{
    content::TagName,
    world::{
        base::{Cached, TagIndex, index_of},
        defs::{ActorInputs, Tagged, tag_bit},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TagCount {
    pub tag: TagIndex,
    /// How often it, or a tag beneath it, is held.
    pub total: u32,
    /// How often the game added this very tag. The rest follows from effects, casts and death.
    pub by_game: u32,
}

/// The tags that are held, and their parents, by index.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TagCounts {
    counts: Vec<TagCount>,
    bits: Cached<u64>,
    /// The tags whose counts have changed since the last flush, folded.
    recent: Cached<u32>,
}

impl Default for TagCounts {
    fn default() -> Self {
        Self { counts: Vec::new(), bits: Cached(0), recent: Cached(!0) }
    }
}

impl TagCounts {
    #[inline]
    fn place(&self, tag: TagIndex) -> Result<usize, usize> {
        let place = self.counts.partition_point(|count| count.tag < tag);
        if self.counts.get(place).is_some_and(|count| count.tag == tag) { Ok(place) } else { Err(place) }
    }

    #[inline]
    pub(crate) fn all(&self) -> &[TagCount] {
        &self.counts
    }

    #[inline]
    pub(crate) fn count(&self, tag: TagIndex) -> u32 {
        self.place(tag).map_or(0, |place| self.counts[place].total)
    }

    /// How often the game added a tag that is held.
    pub(crate) fn by_game(&mut self, tag: TagIndex) -> Option<&mut u32> {
        self.place(tag).ok().map(|place| &mut self.counts[place].by_game)
    }

    /// Adds a count as it was saved or sent. They come in order, or else are counted again.
    pub(crate) fn push(&mut self, count: TagCount) {
        *self.bits |= tag_bit(count.tag);
        self.counts.push(count);
    }

    /// Returns whether the tag is new.
    pub(crate) fn raise(&mut self, tag: TagIndex, by: u32) -> bool {
        let place = self.place(tag);
        match place {
            Ok(place) => self.counts[place].total = self.counts[place].total.saturating_add(by),
            Err(place) => self.counts.insert(place, TagCount { tag, total: by, by_game: 0 }),
        }
        *self.bits |= tag_bit(tag);
        *self.recent |= 1 << (tag.0 % 32);
        place.is_err()
    }

    /// Returns whether that was the last of the tag.
    pub(crate) fn lower(&mut self, tag: TagIndex) -> bool {
        let Ok(place) = self.place(tag) else { return false };
        self.counts[place].total = self.counts[place].total.saturating_sub(1);
        let is_last = self.counts[place].total == 0;
        if is_last {
            self.counts.remove(place);
            *self.bits &= !tag_bit(tag);
        }
        *self.recent |= 1 << (tag.0 % 32);
        is_last
    }

    #[inline]
    pub(crate) fn changes(&self) -> ActorInputs {
        ActorInputs::tags(*self.recent)
    }

    #[inline]
    pub(crate) fn has_changed(&self) -> bool {
        *self.recent != 0
    }

    /// Makes the next flush judge again all that depends on tags.
    #[inline]
    pub(crate) fn mark_changed(&mut self) {
        *self.recent = !0;
    }

    #[inline]
    pub(crate) fn forget_changes(&mut self) {
        *self.recent = 0;
    }
}

impl Tagged for TagCounts {
    #[inline]
    fn bits(&self) -> u64 {
        *self.bits
    }

    fn has(&self, tag: &TagName) -> bool {
        self.count(index_of(tag)) > 0
    }
}
