//! An actor as one audience knows it: a sorted list of encoded parts.
//!
//! The server compares an actor's image with its last one, and sends the parts that differ. A client
//! patches its own copy, and reads the actor from that.

use alloc::vec::Vec;
use core::{cmp::Ordering, iter};

use super::{
    NetError,
    wire::{Read, Reader, put_varint},
};

macro_rules! parts {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Part {
            $($(#[$doc])* $name,)*
        }

        const PARTS: &[Part] = &[$(Part::$name),*];
    };
}

parts! {
    /// Its struct, team and name.
    Identity,
    /// The places of the fields of which its owner is told only the value.
    Pins,
    /// A value, a base or a pool's amount. Pools come first, as the lowest numbers cost least.
    Value,
    /// By field.
    Anchor,
    /// By attribute.
    Modifiers,
    NextHandle,
    /// Its life and turn.
    Status,
    Tags,
    /// By serial, as are the next four: its definition and cause.
    Effect,
    /// Its stacks, timers and shield.
    EffectState,
    Ability,
    Held,
    Cast,
    Recharges,
    Slots,
    Regrowths,
}

/// Which part, and which of that kind.
pub(super) type Key = (Part, u64);

/// The low bits of a part's heading: its length, and whether it is the last.
const REMOVED: u64 = 0;
const FOUR_BYTES: u64 = 1;
const EIGHT_BYTES: u64 = 2;
const COUNTED: u64 = 3;
const LAST: u64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Image {
    pub bytes: Vec<u8>,
    /// Each with where its bytes end.
    pub parts: Vec<(Key, usize)>,
}

impl Image {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.parts.clear();
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = (Key, &[u8])> {
        let mut start = 0;
        self.parts.iter().map(move |&(key, end)| (key, &self.bytes[core::mem::replace(&mut start, end)..end]))
    }

    fn push(&mut self, (key, bytes): (Key, &[u8])) {
        self.bytes.extend_from_slice(bytes);
        self.parts.push((key, self.bytes.len()));
    }

    /// Appends what turns `old` into this, which is nothing if they are equal.
    pub(super) fn write_changes(&self, old: &Self, out: &mut Vec<u8>) {
        let (mut old, mut new, mut last) = (old.iter().peekable(), self.iter().peekable(), None);
        loop {
            let order = match (old.peek(), new.peek()) {
                (Some(old), Some(new)) => old.0.cmp(&new.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (key, bytes) = match (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge())) {
                (Some((_, old)), Some((_, new))) if old == new => continue,
                (_, Some((key, bytes))) => (key, Some(bytes)),
                (Some((key, _)), None) => (key, None),
                (None, None) => break,
            };
            last = Some(out.len());
            write_part(key, bytes, out);
        }
        last.into_iter().for_each(|heading| out[heading] |= LAST as u8);
    }

    /// This, with the changes that [`write_changes`](Self::write_changes) wrote.
    pub(super) fn patched(&self, from: &mut Reader<'_>) -> Read<Self> {
        let (mut new, mut old, mut previous) = (Self::default(), self.iter().peekable(), None);
        loop {
            let heading: u64 = from.take()?;
            let key = match heading >> 3 & 1 {
                0 => (Part::Value, heading >> 4),
                _ => (PARTS[(heading >> 4 & 15) as usize], heading >> 8),
            };
            if previous.replace(key) >= Some(key) {
                return Err(NetError::Malformed("order of parts"));
            }
            iter::from_fn(|| old.next_if(|old| old.0 < key)).for_each(|part| new.push(part));
            old.next_if(|old| old.0 == key);
            match heading & 3 {
                REMOVED => {}
                FOUR_BYTES => new.push((key, from.raw(4)?)),
                EIGHT_BYTES => new.push((key, from.raw(8)?)),
                _ => new.push((key, from.blob()?)),
            }
            if heading & LAST != 0 {
                old.for_each(|part| new.push(part));
                return Ok(new);
            }
        }
    }
}

const _: () = assert!(PARTS.len() == 16, "a part's kind is four bits");

#[inline]
fn write_part((part, number): Key, bytes: Option<&[u8]>, out: &mut Vec<u8>) {
    let key = if part == Part::Value { number << 1 } else { (number << 4 | part as u64) << 1 | 1 };
    let size = match bytes.map(<[u8]>::len) {
        None => REMOVED,
        Some(4) => FOUR_BYTES,
        Some(8) => EIGHT_BYTES,
        Some(_) => COUNTED,
    };
    put_varint(key << 3 | size, out);
    let bytes = bytes.unwrap_or_default();
    if size == COUNTED {
        put_varint(bytes.len() as u64, out);
    }
    out.extend_from_slice(bytes);
}
