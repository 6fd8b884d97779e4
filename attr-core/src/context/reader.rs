//! Reads postcard bytes that cannot be trusted.
//!
//! Postcard reads the primitives. This reads what holds them, so that it sees each length before
//! anything is allocated, and each level before the stack grows.

use core::fmt::{self, Display};

use postcard::de_flavors::Slice;
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor},
};

use super::{ContextFault, ContextField, error::MAX_DEPTH};

/// What one field's value may hold.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The cap on a list, map or string that is not inside another.
    outer_len: usize,
    inner_len: usize,
    finite_only: bool,
}

impl Limits {
    /// A save keeps whatever the game held. The cap only stops an endless list of empty values.
    pub(super) const SAVE: Self = Self { outer_len: 1 << 24, inner_len: 1 << 24, finite_only: false };

    pub(super) fn wire(field: &ContextField) -> Self {
        let inner_len = field.max_len().max(ContextField::DEFAULT_MAX_LEN);
        Self { outer_len: field.max_len(), inner_len, finite_only: true }
    }
}

/// Replaces each `u64` as it is read, given the name of the type that it is read for. This is how ids
/// are found inside the game's own types.
pub type Translate<'a> = &'a dyn Fn(&'static str, u64) -> u64;

/// Leaves every number as it is.
pub(super) const UNCHANGED: Translate<'static> = &|_, number| number;

/// The value at the start of `bytes`, which moves past it.
pub(super) fn read<T: DeserializeOwned>(
    bytes: &mut &[u8],
    limits: Limits,
    translate: Translate<'_>,
) -> Result<T, ContextFault> {
    let input = postcard::Deserializer::from_bytes(bytes);
    let mut reader = Reader { input, limits, translate, depth: 0 };
    let value = T::deserialize(&mut reader).map_err(|Refusal(fault)| fault)?;
    let left = reader.input.finalize().map_err(|_| ContextFault::Malformed)?.len();
    *bytes = &bytes[bytes.len() - left..];
    Ok(value)
}

/// Keeps serde's error trait off the public type.
#[derive(Debug)]
struct Refusal(ContextFault);

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl de::StdError for Refusal {}

impl de::Error for Refusal {
    fn custom<T: Display>(_: T) -> Self {
        Self(ContextFault::Malformed)
    }
}

struct Reader<'de> {
    input: postcard::Deserializer<'de, Slice<'de>>,
    limits: Limits,
    translate: Translate<'de>,
    depth: usize,
}

impl<'de> Reader<'de> {
    fn take<T: Deserialize<'de>>(&mut self) -> Result<T, Refusal> {
        T::deserialize(&mut self.input).map_err(|error| match error {
            postcard::Error::DeserializeUnexpectedEnd => Refusal(ContextFault::Truncated),
            _ => Refusal(ContextFault::Malformed),
        })
    }

    fn capped(&self, len: u64) -> Result<usize, Refusal> {
        let max_len = self.limits.outer_len;
        usize::try_from(len)
            .ok()
            .filter(|&len| len <= max_len)
            .ok_or(Refusal(ContextFault::TooLong { len, max_len }))
    }

    fn finite(&self, is_finite: bool) -> Result<(), Refusal> {
        if is_finite || !self.limits.finite_only { Ok(()) } else { Err(Refusal(ContextFault::NotFinite)) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal(ContextFault::TooDeep));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads a length, then lends that many entries.
    fn collection<T>(
        &mut self,
        read: impl FnOnce(Entries<'_, 'de>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let left = self.take().and_then(|len| self.capped(len))?;
        let outer = self.limits;
        self.limits.outer_len = outer.inner_len;
        let value = self.nested(|reader| read(Entries { reader, left }));
        self.limits = outer;
        value
    }
}

macro_rules! primitives {
    ($($method:ident $visit:ident $(|$reader:ident, $value:ident: $type:ty| $check:expr)?;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            let value = self.take()?;
            $(
                let ($reader, $value): (_, $type) = (self, value);
                $check?;
            )?
            visitor.$visit(value)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Refusal;

    primitives! {
        deserialize_bool visit_bool; deserialize_char visit_char;
        deserialize_u8 visit_u8; deserialize_u16 visit_u16; deserialize_u32 visit_u32;
        deserialize_u128 visit_u128;
        deserialize_i8 visit_i8; deserialize_i16 visit_i16; deserialize_i32 visit_i32;
        deserialize_i64 visit_i64; deserialize_i128 visit_i128;
        deserialize_f32 visit_f32 |reader, number: f32| reader.finite(number.is_finite());
        deserialize_f64 visit_f64 |reader, number: f64| reader.finite(number.is_finite());
        deserialize_str visit_borrowed_str |reader, text: &str| reader.capped(text.len() as u64);
        deserialize_string visit_borrowed_str |reader, text: &str| reader.capped(text.len() as u64);
        deserialize_bytes visit_borrowed_bytes |reader, bytes: &[u8]| reader.capped(bytes.len() as u64);
        deserialize_byte_buf visit_borrowed_bytes |reader, bytes: &[u8]| reader.capped(bytes.len() as u64);
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let number = self.take()?;
        visitor.visit_u64((self.translate)(core::any::type_name::<V::Value>(), number))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Refusal> {
        Err(Refusal(ContextFault::Unsupported))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.take()? { self.nested(|reader| visitor.visit_some(reader)) } else { visitor.visit_none() }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Refusal> {
        self.nested(|reader| visitor.visit_newtype_struct(reader))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.collection(|entries| visitor.visit_seq(entries))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.collection(|entries| visitor.visit_map(entries))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, left: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.nested(|reader| visitor.visit_seq(Entries { reader, left }))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Refusal> {
        self.nested(|reader| visitor.visit_enum(reader))
    }
}

struct Entries<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Entries<'_, 'de> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    /// Room beyond this is allocated only as entries really arrive.
    fn size_hint(&self) -> Option<usize> {
        Some(self.left.min(ContextField::DEFAULT_MAX_LEN))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'de> {
    type Error = Refusal;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Refusal> {
        let index: u32 = self.take()?;
        Ok((seed.deserialize(index.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_tuple(fields.len(), visitor)
    }
}
