//! The layout of messages, and what the server and a client must agree on.
//!
//! A message starts with its [`MessageKind`]. `Close` and the start of `Hello` keep their layout in
//! every version, so that any two versions can report their mismatch.

use alloc::{format, vec::Vec};

use super::{
    Closed, NetError,
    visibility::sorted_schemas,
    wire::{Reader, Wire, Writer, wire_enum, wire_struct},
};
use crate::{
    AttributeType, EffectContext, context,
    schema::{Expression, FieldInfo, Number},
    world::{Rules, binding::Binding},
};

/// Raise it with any change to the bytes, or to how a world runs.
pub(super) const VERSION: u16 = 2;
pub(super) const MAX_TO_SERVER: usize = 16 << 10;
pub(super) const MAX_TO_CLIENT: usize = 16 << 20;
/// The most unanswered requests that a client may have.
pub(super) const WINDOW: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MessageKind {
    /// The version, a [`Fingerprint`], and the client's clock.
    Hello,
    /// A [`Closed`].
    Close,
    /// A sequence number, the total [`backlog_size`] received, the client's clock, and a list of
    /// requests.
    Requests,
    /// A sequence number, flags, the time, the fields that the flags name, and a list of records.
    Update,
}

wire_enum!([] MessageKind, "kind" { 0 => Hello, 1 => Close, 2 => Requests, 3 => Update });
wire_enum!([] Closed, "reason" {
    0 => Version { server, client }, 1 => Schema, 2 => Context, 3 => Content, 4 => Reload,
    5 => Disconnected, 6 => Stalled, 7 => Flooded, 8 => BadMessage,
});

/// The flags of an update. The fields that they announce come in this order.
pub(super) mod flag {
    /// The update holds the whole state, and its time is absolute instead of relative to the last
    /// update's.
    pub(crate) const FULL: u8 = 1;
    pub(crate) const PAUSED: u8 = 1 << 1;
    pub(crate) const CONTENT: u8 = 1 << 2;
    /// The server's time when a message arrived, minus the client's clock when it was sent.
    pub(crate) const CLOCK_OFFSET: u8 = 1 << 3;
    /// The number of requests that have been answered, and the refusals among them.
    pub(crate) const VERDICTS: u8 = 1 << 4;
    pub(crate) const STANCES: u8 = 1 << 5;
    pub(crate) const ALL: u8 = (1 << 6) - 1;
}

/// The type of a record in an update. It shares a varint with the index or serial of its subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Record {
    /// By actor index: the snapshot sections that changed.
    Change,
    /// As `Change`, but by position among the actors that the client owned before the update.
    ChangeOwn,
    /// By actor index: the generation, whether it is owned, and its whole snapshot.
    Enter,
    Leave,
    /// By serial: the whole launch.
    Launch,
    LaunchGone,
    /// By actor index: the generation, and a list of its events.
    Events,
}

impl Record {
    const ALL: [Self; 7] = [
        Self::Change,
        Self::ChangeOwn,
        Self::Enter,
        Self::Leave,
        Self::Launch,
        Self::LaunchGone,
        Self::Events,
    ];

    #[inline]
    pub(super) fn write(self, number: u64, out: &mut Writer<'_>) {
        out.put(&(number << 3 | self as u64));
    }

    pub(super) fn read(from: &mut Reader<'_>) -> Result<(Self, u64), NetError> {
        let head: u64 = from.take()?;
        Ok((*Self::ALL.get(head as usize & 7).ok_or(NetError::Malformed("record"))?, head >> 3))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fingerprint {
    pub schema: u64,
    pub context: u64,
    pub content: u64,
}

wire_struct!(Fingerprint { schema, context, content });

/// FNV-1a. It detects differing builds, and is not secure against forgery.
fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes
        .into_iter()
        .fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

/// Content that has passed its checks can always be written.
pub(super) fn content_bytes<K: AttributeType, C: EffectContext>(rules: &Binding<K, C>) -> Vec<u8> {
    postcard::to_allocvec(rules.written_content()).unwrap_or_default()
}

/// A field's range, made the same on 32-bit and 64-bit machines: an end that comes from an integer
/// type, and not from a constant bound, stops at the end of `i32`.
fn portable_range<K: AttributeType>(field: &FieldInfo<K>) -> [f64; 2] {
    let (low, high) = field.range();
    [(low, field.min()), (high, field.max())].map(|(end, constant)| match constant {
        None if field.kind().is_integer() => end.clamp(i32::MIN.into(), i32::MAX.into()),
        _ => end,
    })
}

impl Fingerprint {
    pub(super) fn of<K: AttributeType, C: EffectContext>(rules: &Binding<K, C>) -> Self {
        let mut text = format!("{} {:?}", K::Value::KIND, K::__NAMES);
        for schema in sorted_schemas(rules) {
            text += schema.name();
            for field in schema.fields() {
                let code = [field.formula(), field.moving_min(), field.moving_max()];
                let code =
                    code.map(|code| code.map_or("", Expression::text).replace(char::is_whitespace, ""));
                let range = portable_range(field).map(f64::to_bits);
                let choices = [
                    field.pool().map_or(0, |pool| 1 + pool as u8),
                    field.rounding().map_or(0, |rounding| 1 + rounding as u8),
                    field.replicate() as u8,
                ];
                text += &format!("({} {code:?} {range:?} {choices:?})", field.index());
            }
        }
        let (context, content) = (hash(context::signature::<C>()), hash(content_bytes(rules)));
        Self { schema: hash(text.bytes()), context, content }
    }

    /// The first difference between this, the server's fingerprint, and a client's.
    pub(super) fn mismatch(self, client: Self) -> Option<Closed> {
        let checks = [
            (self.schema != client.schema, Closed::Schema),
            (self.context != client.context, Closed::Context),
            (self.content != client.content, Closed::Content),
        ];
        checks.into_iter().find_map(|(differs, reason)| differs.then_some(reason))
    }
}

/// A hash of everything that the handshake compares: the protocol version, the attributes, the actors'
/// structs, the context type and the content. A lobby can use it to list only the games that a player
/// can join.
#[must_use]
pub fn protocol_hash<K: AttributeType, C: EffectContext>(rules: &Rules<K, C>) -> u64 {
    let Fingerprint { schema, context, content } = Fingerprint::of(&rules.bound);
    hash([VERSION.into(), schema, context, content].into_iter().flat_map(u64::to_le_bytes))
}

/// Reads a message's sequence number, and checks that it is the next.
pub(super) fn expect_number(from: &mut Reader<'_>, expected: u16) -> Result<(), NetError> {
    let found = u16::take(from)?;
    if found == expected { Ok(()) } else { Err(NetError::OutOfOrder { expected, found }) }
}

/// The bytes that a message adds to a backlog: its length, plus an allowance for the transport's
/// overhead.
pub(super) fn backlog_size(message: &[u8]) -> u64 {
    message.len() as u64 + 64
}
