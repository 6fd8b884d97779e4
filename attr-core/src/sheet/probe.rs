//! Learns a struct's fields by watching what its `Deserialize` asks for.

use core::{cell::Cell, iter};

use serde::de::{
    DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor,
    value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
};

use crate::document::{Error, ErrorKind, forward};

/// What kind of value a field takes, under any `Option` or newtype.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Number,
    Text,
    /// A list of `f32` or `f64`.
    Fractions,
    /// An enum with these variants.
    Enum(&'static [&'static str]),
    Other,
    /// The struct does not say. It has no such field, or decides by what it is given.
    Unknown,
}

/// The names and aliases of a struct's fields. `None` if it takes any key, as with `flatten`.
pub(super) fn field_names<T: DeserializeOwned>() -> Option<&'static [&'static str]> {
    let names = Cell::new(None);
    drop(T::deserialize(Names(&names)));
    names.get()
}

pub(super) fn shape<T: DeserializeOwned>(name: &str) -> Shape {
    let shape = Cell::new(Shape::Unknown);
    drop(T::deserialize(MapDeserializer::new(iter::once((
        name,
        Watcher { shape: &shape, depth: 0, is_item: false },
    )))));
    shape.get()
}

/// The main name of the field that `name` may be an alias of. Serde tells it when given a field twice.
pub(super) fn main_name<T: DeserializeOwned>(name: &'static str) -> &'static str {
    match T::deserialize(MapDeserializer::new(iter::repeat_n((name, Placeholder::default()), 2))) {
        Err(Error { kind: ErrorKind::DuplicateField(main), .. }) => main,
        _ => name,
    }
}

/// A type may contain itself, so made-up values must end somewhere.
const DEEPEST: u8 = 4;

fn refusal() -> Error {
    Error::custom("no value")
}

struct Names<'a>(&'a Cell<Option<&'static [&'static str]>>);

impl<'de> Deserializer<'de> for Names<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(refusal())
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Error> {
        self.0.set(Some(fields));
        Err(refusal())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Notes what it is asked for, and gives nothing.
struct Watcher<'a> {
    shape: &'a Cell<Shape>,
    depth: u8,
    /// It stands for an item of the field's list.
    is_item: bool,
}

impl Watcher<'_> {
    fn saw<T>(self, shape: Shape) -> Result<T, Error> {
        if !self.is_item || shape == Shape::Fractions {
            self.shape.set(shape);
        }
        Err(refusal())
    }

    fn deeper(self) -> Result<Self, Error> {
        if self.depth < DEEPEST { Ok(Self { depth: self.depth + 1, ..self }) } else { Err(refusal()) }
    }
}

impl IntoDeserializer<'_, Error> for Watcher<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Watcher<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.saw(Shape::Unknown)
    }

    forward!(integers to deserialize_i128);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_str: deserialize_string deserialize_char);
    forward!(deserialize_bool: deserialize_map);

    fn deserialize_i128<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.saw(Shape::Number)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        let shape = if self.is_item { Shape::Fractions } else { Shape::Number };
        self.saw(shape)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_item {
            return Err(refusal());
        }
        self.shape.set(Shape::Other);
        visitor.visit_seq(SeqDeserializer::new(iter::once(Self { is_item: true, ..self })))
    }

    fn deserialize_str<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.saw(Shape::Text)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.saw(Shape::Other)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Error> {
        self.saw(Shape::Enum(variants))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self.deeper()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self.deeper()?)
    }

    serde::forward_to_deserialize_any! {
        bytes byte_buf unit unit_struct tuple tuple_struct struct identifier ignored_any
    }
}

/// Makes up a value of whatever type is asked for. It stands in for a bad cell, so that serde goes
/// on to the next; a struct that holds one is never returned.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placeholder {
    depth: u8,
    /// What it gives when no type is asked for, as under `flatten`.
    guess: Guess,
}

#[derive(Clone, Copy, Debug, Default)]
enum Guess {
    #[default]
    Nothing,
    Text,
    Number,
    Truth,
    List,
}

impl Placeholder {
    /// Another value to try, after this one was refused.
    pub(super) fn next(self) -> Option<Self> {
        let guess = match self.guess {
            Guess::Nothing => Guess::Text,
            Guess::Text => Guess::Number,
            Guess::Number => Guess::Truth,
            Guess::Truth => Guess::List,
            Guess::List => return None,
        };
        Some(Self { guess, ..self })
    }

    fn deeper(self) -> Result<Self, Error> {
        if self.depth < DEEPEST {
            Ok(Self { depth: self.depth + 1, guess: Guess::Nothing })
        } else {
            Err(refusal())
        }
    }
}

impl IntoDeserializer<'_, Error> for Placeholder {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Placeholder {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.guess {
            Guess::Nothing => visitor.visit_unit(),
            Guess::Text => self.deserialize_str(visitor),
            Guess::Number => self.deserialize_f64(visitor),
            Guess::Truth => self.deserialize_bool(visitor),
            Guess::List => self.deserialize_seq(visitor),
        }
    }

    forward!(integers to deserialize_f64);
    forward!(deserialize_f64: deserialize_i128 deserialize_f32);
    forward!(deserialize_str: deserialize_string deserialize_char);

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(1)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str("1")
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(false)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self.deeper()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(iter::repeat_n(self.deeper()?, length)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(iter::empty::<(&str, Self)>()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let first = (*variants.first().ok_or_else(refusal)?, self.deeper()?);
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(iter::once(first))))
    }

    serde::forward_to_deserialize_any!(bytes byte_buf option unit unit_struct identifier ignored_any);
}
