//! Encodes values as bytes. Whole numbers are varints, and names are indices into the content.
//!
//! Decoding checks each value as far as the engine relies on it, and allocates only for what it has
//! already read.

mod cause;
mod event;
mod state;

use alloc::{boxed::Box, vec::Vec};

pub(super) use cause::{Detail, read_cause, write_cause};
pub(super) use event::{read_events, write_events};
use smallvec::SmallVec;
pub(super) use state::{read_launch, write_launch};

use super::NetError;
use crate::{
    AttributeType,
    schema::{Number, decimal},
    world::defs::{Defs, NameTable},
};

pub(super) type ReadResult<T> = Result<T, NetError>;

/// The content's names, which both ends share.
#[derive(Clone, Copy)]
pub(super) struct NameTables<'a> {
    effects: &'a NameTable,
    abilities: &'a NameTable,
    tags: &'a NameTable,
    stats: &'a NameTable,
    groups: &'a NameTable,
    cues: &'a NameTable,
    vars: &'a NameTable,
}

impl<'a> NameTables<'a> {
    #[inline]
    fn of(rules: &'a Defs) -> Self {
        let Defs { effects, abilities, tags, stats, groups, cues, vars, .. } = rules;
        Self { effects, abilities, tags, stats, groups, cues, vars: &vars.names }
    }
}

pub(super) struct Writer<'a> {
    pub bytes: &'a mut Vec<u8>,
    names: NameTables<'a>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn new(bytes: &'a mut Vec<u8>, rules: &'a Defs) -> Self {
        Self { bytes, names: NameTables::of(rules) }
    }

    #[inline]
    pub(super) fn put(&mut self, value: &impl Wire) -> &mut Self {
        value.put(self);
        self
    }

    #[inline]
    pub(super) fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes the length, and then the bytes.
    pub(super) fn blob(&mut self, bytes: &[u8]) {
        self.put(&bytes.len()).raw(bytes);
    }

    #[inline]
    pub(super) fn list<T>(
        &mut self,
        items: impl Iterator<Item = T> + Clone,
        mut put: impl FnMut(&mut Self, T),
    ) {
        self.put(&items.clone().count());
        items.for_each(|item| put(self, item));
    }
}

pub(super) struct Reader<'a> {
    pub bytes: &'a [u8],
    names: NameTables<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8], rules: &'a Defs) -> Self {
        Self { bytes, names: NameTables::of(rules) }
    }

    pub(super) fn take<T: Wire>(&mut self) -> ReadResult<T> {
        T::take(self)
    }

    /// Reads a value, and fails unless it passes `check`.
    pub(super) fn valid<T: Wire>(
        &mut self,
        what: &'static str,
        check: impl FnOnce(&T) -> bool,
    ) -> ReadResult<T> {
        Some(self.take()?).filter(check).ok_or(NetError::Malformed(what))
    }

    pub(super) fn raw(&mut self, length: usize) -> ReadResult<&'a [u8]> {
        self.bytes.split_off(..length).ok_or(NetError::Truncated)
    }

    fn array<const N: usize>(&mut self) -> ReadResult<[u8; N]> {
        self.raw(N)?.try_into().map_err(|_| NetError::Truncated)
    }

    pub(super) fn blob(&mut self) -> ReadResult<&'a [u8]> {
        let length = self.take()?;
        self.raw(length)
    }

    /// `take` must read at least a byte.
    pub(super) fn list<T, L: FromIterator<T>>(
        &mut self,
        mut take: impl FnMut(&mut Self) -> ReadResult<T>,
    ) -> ReadResult<L> {
        (0..self.take::<usize>()?).map(|_| take(self)).collect()
    }

    pub(super) fn finish(&self) -> ReadResult<()> {
        if self.bytes.is_empty() { Ok(()) } else { Err(NetError::Malformed("length")) }
    }
}

pub(super) trait Wire: Sized {
    fn put(&self, out: &mut Writer<'_>);
    fn take(from: &mut Reader<'_>) -> ReadResult<Self>;
}

/// Encodes a struct field by field, with an optional check after decoding.
macro_rules! wire_struct {
    ($name:ident { $($field:ident),* $(,)? } $(, $what:literal if $check:expr)?) => {
        impl $crate::net::wire::Wire for $name {
            #[inline]
            fn put(&self, out: &mut $crate::net::wire::Writer<'_>) {
                let Self { $($field),* } = self;
                $(out.put($field);)*
            }

            fn take(from: &mut $crate::net::wire::Reader<'_>) -> $crate::net::wire::ReadResult<Self> {
                $(let $field = from.take()?;)*
                $(if !$check {
                    return Err($crate::net::NetError::Malformed($what));
                })?
                Ok(Self { $($field),* })
            }
        }
    };
}

/// Encodes an enum as a byte for the variant, followed by its fields.
macro_rules! wire_enum {
    ([$($generics:tt)*] $name:ty, $what:literal {
        $($tag:literal => $variant:ident $(($item:ident))? $({ $($field:ident $(as $wrapper:ident)?),* })?),* $(,)?
    }) => {
        impl<$($generics)*> $crate::net::wire::Wire for $name {
            #[inline]
            fn put(&self, out: &mut $crate::net::wire::Writer<'_>) {
                match self {
                    $(Self::$variant $(($item))? $({ $($field),* })? => {
                        out.bytes.push($tag);
                        $(out.put($item);)?
                        $($($(let $field = &$wrapper(*$field);)? out.put($field);)*)?
                    })*
                }
            }

            fn take(from: &mut $crate::net::wire::Reader<'_>) -> $crate::net::wire::ReadResult<Self> {
                match from.take::<u8>()? {
                    $($tag => {
                        $(let $item = from.take()?;)?
                        $($(let $field = from.take()?; $(let $wrapper($field) = $field;)?)*)?
                        Ok(Self::$variant $(($item))? $({ $($field),* })?)
                    })*
                    _ => Err($crate::net::NetError::Malformed($what)),
                }
            }
        }
    };
}

pub(super) use {wire_enum, wire_struct};

/// Encodes a type by converting it to another. `$back` returns `None` for an invalid value.
macro_rules! wire_as {
    ($([$($generics:tt)*] $name:ty, $what:literal: $plain:ty = |$this:pat_param| $there:expr,
        |$value:pat_param, $names:pat_param| $back:expr;)*) => {$(
        impl<$($generics)*> $crate::net::wire::Wire for $name {
            #[inline]
            fn put(&self, out: &mut $crate::net::wire::Writer<'_>) {
                let $this = self;
                let plain: $plain = $there;
                out.put(&plain);
            }

            fn take(from: &mut $crate::net::wire::Reader<'_>) -> $crate::net::wire::ReadResult<Self> {
                let ($value, $names) = (from.take::<$plain>()?, from.names);
                $back.ok_or($crate::net::NetError::Malformed($what))
            }
        }
    )*};
}

use wire_as;

impl Wire for u8 {
    #[inline]
    fn put(&self, out: &mut Writer<'_>) {
        out.bytes.push(*self);
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        from.array().map(Self::from_le_bytes)
    }
}

impl Wire for u16 {
    fn put(&self, out: &mut Writer<'_>) {
        out.raw(&self.to_le_bytes());
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        from.array().map(Self::from_le_bytes)
    }
}

#[inline]
pub(super) fn put_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

impl Wire for u64 {
    #[inline]
    fn put(&self, out: &mut Writer<'_>) {
        put_varint(*self, out.bytes);
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte: u8 = from.take()?;
            number |= Self::from(byte & 0x7F) << shift;
            if byte < if shift == 63 { 2 } else { 0x80 } {
                return Ok(number);
            }
        }
        Err(NetError::Malformed("number"))
    }
}

/// The number must be finite.
impl Wire for f32 {
    #[inline]
    fn put(&self, out: &mut Writer<'_>) {
        out.raw(&self.to_le_bytes());
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        Some(Self::from_le_bytes(from.array()?)).filter(|number| number.is_finite()).ok_or(BAD_NUMBER)
    }
}

const BAD_NUMBER: NetError = NetError::Malformed("number");

/// Writes a finite number in 4 bytes if an `f32` holds it exactly, and otherwise in 8.
#[inline]
pub(super) fn put_float(number: f64, out: &mut Vec<u8>) {
    let narrow = number as f32;
    if narrow.is_finite() && decimal::widen(narrow) == number {
        out.extend_from_slice(&narrow.to_le_bytes());
    } else {
        out.extend_from_slice(&number.to_le_bytes());
    }
}

pub(super) fn take_float(bytes: &[u8]) -> ReadResult<f64> {
    let number = match (bytes.try_into(), bytes.try_into()) {
        (Ok(narrow), _) => {
            Some(f32::from_le_bytes(narrow)).filter(|narrow| narrow.is_finite()).map(f32::to_f64)
        }
        (_, Ok(wide)) => Some(f64::from_le_bytes(wide)).filter(|wide| wide.is_finite()),
        _ => None,
    };
    number.ok_or(BAD_NUMBER)
}

/// The number is finite, or NaN if it is hidden.
impl Wire for f64 {
    #[inline]
    fn put(&self, out: &mut Writer<'_>) {
        let start = out.bytes.len();
        out.bytes.push((!self.is_finite()).into());
        if self.is_finite() && *self != 0.0 {
            put_float(*self, out.bytes);
            out.bytes[start] = (out.bytes.len() - start - 1) as u8;
        }
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        match from.take::<u8>()? {
            0 => Ok(0.0),
            1 => Ok(Self::NAN),
            length => take_float(from.raw(length.into())?),
        }
    }
}

wire_as! {
    [] bool, "flag": u8 = |&flag| flag.into(), |byte, _| (byte < 2).then_some(byte == 1);
    [] i8, "number": u8 = |number| number.cast_unsigned(), |byte, _| Some(byte.cast_signed());
    [] u32, "number": u64 = |&number| number.into(), |number, _| number.try_into().ok();
    [] usize, "length": u64 = |&length| length as u64, |length, _| length.try_into().ok();
    [] i64, "number": u64 = |&number| (number << 1 ^ number >> 63).cast_unsigned(),
        |zigzag, _| Some((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
}

impl Wire for Box<str> {
    fn put(&self, out: &mut Writer<'_>) {
        out.blob(self.as_bytes());
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        str::from_utf8(from.blob()?).map(Self::from).map_err(|_| NetError::Malformed("text"))
    }
}

impl<T: Wire> Wire for Option<T> {
    #[inline]
    fn put(&self, out: &mut Writer<'_>) {
        out.put(&self.is_some());
        self.iter().for_each(|value| value.put(out));
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        from.take::<bool>()?.then(|| from.take()).transpose()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    #[inline]
    fn put(&self, out: &mut Writer<'_>) {
        out.put(&self.0).put(&self.1);
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        Ok((from.take()?, from.take()?))
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<$($generics)*> Wire for $list {
            #[inline]
            fn put(&self, out: &mut Writer<'_>) {
                out.list(self.iter(), |out, item| item.put(out));
            }

            fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
                from.list(T::take)
            }
        }
    )*};
}

lists! {
    [T: Wire] Vec<T>;
    [T: Wire, const N: usize] SmallVec<[T; N]>;
}

/// An attribute, encoded as its index.
pub(super) struct WireAttribute<K>(pub K);

wire_as! {
    [K: AttributeType] WireAttribute<K>, "attribute": usize = |variant| variant.0.index(),
        |index, _| K::ALL.get(index).copied().map(WireAttribute);
}

/// A finite number of the runtime's type.
pub(super) struct WireNumber<V>(pub V);

wire_as! {
    [V: Number] WireNumber<V>, "number": f64 = |value| value.0.to_f64(),
        |number, _| number.is_finite().then(|| WireNumber(V::from_f64(number)));
}
