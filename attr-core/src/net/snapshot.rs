//! A snapshot is an actor as one audience may know it: a sorted list of encoded sections.
//!
//! The server compares an actor's snapshot with the last one, and sends the sections that differ. A
//! client patches its own copy, and decodes the actor from that.

mod decode;
mod encode;

use alloc::vec::Vec;
use core::{cmp::Ordering, iter};

pub(super) use decode::decode;
pub(super) use encode::{encode, probe};

use super::{
    NetError,
    wire::{ReadResult, Reader, put_varint},
};
use crate::{
    AttributeType,
    schema::{FieldInfo, Schema},
};

macro_rules! sections {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Section {
            $($(#[$doc])* $name,)*
        }

        const SECTIONS: &[Section] = &[$(Section::$name),*];
    };
}

sections! {
    /// The actor's struct, team and name.
    Identity,
    /// The positions of the fields for which the owner gets only the value, and cannot compute it.
    Pinned,
    /// A value, a base or a pool's amount. Pools come first, because low numbers take fewer bytes.
    Value,
    /// By field.
    PoolAnchor,
    /// By attribute.
    Modifiers,
    NextHandle,
    /// Whether the actor is alive, and its turn.
    Status,
    Tags,
    /// An effect's definition and cause. This and the next four are numbered by serial.
    Effect,
    /// An effect's stacks, timers and variables.
    EffectState,
    Ability,
    Held,
    Cast,
    Cooldowns,
    Slots,
    Regeneration,
    /// The actor's own variables.
    Vars,
}

/// A section's kind, and its number among those of that kind.
pub(super) type SectionKey = (Section, u64);

/// The low bits of a section's header give its length, and whether it is the last.
const REMOVED: u64 = 0;
const FOUR_BYTES: u64 = 1;
const EIGHT_BYTES: u64 = 2;
const COUNTED: u64 = 3;
const LAST: u64 = 4;
/// A header has four bits for the kind. From this one on, the rest of the kind follows it.
const LATER_KINDS: u64 = 15;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Snapshot {
    pub bytes: Vec<u8>,
    /// Each section's key, and the end of its bytes.
    pub sections: Vec<(SectionKey, usize)>,
}

impl Snapshot {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.sections.clear();
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = (SectionKey, &[u8])> {
        let mut start = 0;
        self.sections
            .iter()
            .map(move |&(key, end)| (key, &self.bytes[core::mem::replace(&mut start, end)..end]))
    }

    /// Reads from each of its cache lines.
    #[inline]
    pub(super) fn probe(&self) -> usize {
        let ends = self.sections.iter().step_by(2).map(|section| section.1);
        ends.chain(self.bytes.iter().step_by(64).map(|&byte| byte.into())).sum()
    }

    fn push(&mut self, (key, bytes): (SectionKey, &[u8])) {
        self.bytes.extend_from_slice(bytes);
        self.sections.push((key, self.bytes.len()));
    }

    /// Appends the changes that turn `old` into this. Appends nothing if they are equal.
    pub(super) fn write_changes(&self, old: &Self, out: &mut Vec<u8>) {
        if self == old {
            return;
        }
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
            write_section(key, bytes, out);
        }
        last.into_iter().for_each(|header| out[header] |= LAST as u8);
    }

    /// A copy of this with the changes from [`write_changes`](Self::write_changes) applied.
    pub(super) fn patched(&self, from: &mut Reader<'_>) -> ReadResult<Self> {
        let (mut new, mut old, mut previous) = (Self::default(), self.iter().peekable(), None);
        loop {
            let header: u64 = from.take()?;
            let key = match header >> 3 & 1 {
                0 => (Section::Value, header >> 4),
                _ => {
                    let rest: u8 = if header >> 4 & 15 == LATER_KINDS { from.take()? } else { 0 };
                    let kind = SECTIONS.get((header >> 4 & 15) as usize + usize::from(rest));
                    (*kind.ok_or(NetError::Malformed("kind of section"))?, header >> 8)
                }
            };
            if previous.replace(key) >= Some(key) {
                return Err(NetError::Malformed("order of sections"));
            }
            iter::from_fn(|| old.next_if(|old| old.0 < key)).for_each(|section| new.push(section));
            old.next_if(|old| old.0 == key);
            match header & 3 {
                REMOVED => {}
                FOUR_BYTES => new.push((key, from.raw(4)?)),
                EIGHT_BYTES => new.push((key, from.raw(8)?)),
                _ => new.push((key, from.blob()?)),
            }
            if header & LAST != 0 {
                old.for_each(|section| new.push(section));
                return Ok(new);
            }
        }
    }
}

#[inline]
fn write_section((section, number): SectionKey, bytes: Option<&[u8]>, out: &mut Vec<u8>) {
    let kind = (section as u64).min(LATER_KINDS);
    let key = if section == Section::Value { number << 1 } else { (number << 4 | kind) << 1 | 1 };
    let size = match bytes.map(<[u8]>::len) {
        None => REMOVED,
        Some(4) => FOUR_BYTES,
        Some(8) => EIGHT_BYTES,
        Some(_) => COUNTED,
    };
    put_varint(key << 3 | size, out);
    out.extend((kind == LATER_KINDS).then(|| section as u8 - LATER_KINDS as u8));
    let bytes = bytes.unwrap_or_default();
    if size == COUNTED {
        put_varint(bytes.len() as u64, out);
    }
    out.extend_from_slice(bytes);
}

/// The fields and their positions, in the order in which their values are numbered.
#[inline]
fn pools_first<K: AttributeType>(schema: &Schema<K>) -> impl Iterator<Item = (usize, &'static FieldInfo<K>)> {
    let fields = schema.fields().iter().enumerate();
    let pools = fields.clone().filter(|(_, field)| field.pool().is_some());
    pools.chain(fields.filter(|(_, field)| field.pool().is_none()))
}
