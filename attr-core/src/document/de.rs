//! `&Node` as a serde `Deserializer`. An error takes the line of the innermost node.

use alloc::string::ToString;

use serde::de::{
    self, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor,
    value::{MapDeserializer, SeqDeserializer, StrDeserializer},
};

use super::{Entry, Error, Node, Numeral, Value};

impl Node {
    fn placed<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| error.within(self.line))
    }
}

impl Numeral {
    /// Offers the number as an integer if it is whole, however it is spelt.
    pub(crate) fn visit_integer<'de, V: Visitor<'de>>(&self, visitor: V) -> Result<V::Value, Error> {
        let Some(value) = self.to_i128() else {
            return match self.text().parse() {
                Ok(huge) => visitor.visit_u128(huge),
                Err(_) => visitor.visit_f64(self.to_f64()),
            };
        };
        match (u64::try_from(value), i64::try_from(value)) {
            (Ok(value), _) => visitor.visit_u64(value),
            (_, Ok(value)) => visitor.visit_i64(value),
            _ => visitor.visit_i128(value),
        }
    }

    /// Offers the number as it is spelt: `5` as an integer and `5.0` as a float.
    pub(crate) fn visit<'de, V: Visitor<'de>>(&self, visitor: V) -> Result<V::Value, Error> {
        if self.text().parse::<i64>().is_ok() || self.text().parse::<u64>().is_ok() {
            self.visit_integer(visitor)
        } else {
            visitor.visit_f64(self.to_f64())
        }
    }

    /// Offers the number as an `f32`, and refuses one that only an overflow makes infinite.
    pub(crate) fn visit_f32<'de, V: Visitor<'de>>(&self, visitor: V) -> Result<V::Value, Error> {
        match self.text().parse::<f32>() {
            Ok(value) if value.is_finite() || !self.to_f64().is_finite() => visitor.visit_f32(value),
            _ => Err(Error::custom(format_args!("{:e} is too large for an f32", self.to_f64()))),
        }
    }
}

fn visit_list<'de, V: Visitor<'de>>(items: &[Node], visitor: V) -> Result<V::Value, Error> {
    SeqDeserializer::new(items.iter()).deserialize_any(visitor)
}

fn visit_map<'de, V: Visitor<'de>>(entries: &[Entry], visitor: V) -> Result<V::Value, Error> {
    visitor.visit_map(Entries { rest: entries.iter(), current: None })
}

/// Whether a visitor that names no type is serde's for a tagged enum, to which a RON name is only a
/// struct's. Its description is all that tells.
fn wants_fields(visitor: &dyn de::Expected) -> bool {
    let expected = visitor.to_string();
    expected.starts_with("internally tagged enum ") || expected.starts_with("struct ")
}

impl<'de> IntoDeserializer<'de, Error> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Writes `deserialize_*` methods that pass their visitor on to `self.$to`.
macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.$to(visitor)
        }
    )*};
    (integers to $to:ident) => {
        forward!($to: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    };
}
pub(crate) use forward;

impl<'de> Deserializer<'de> for &Node {
    type Error = Error;

    /// A RON name with a body is offered as JSON would spell a variant: a map of one entry.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.placed(match &self.value {
            Value::Null | Value::None => visitor.visit_unit(),
            Value::Some(inner) => inner.deserialize_any(visitor),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => number.visit(visitor),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(items) | Value::Tuple(items) => visit_list(items, visitor),
            Value::Map(entries) => visit_map(entries, visitor),
            Value::Named(named) => match &named.body {
                None => visitor.visit_str(&named.name),
                Some(body) if named.name.starts_with("..") || wants_fields(&visitor) => {
                    body.deserialize_any(visitor)
                }
                Some(body) => MapDeserializer::new([(named.name.as_str(), body.unwrapped())].into_iter())
                    .deserialize_any(visitor),
            },
        })
    }

    forward!(integers to deserialize_i128);

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.as_number() {
            Some(number) => self.placed(number.visit_integer(visitor)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.as_number() {
            Some(number) => self.placed(number.visit_f32(visitor)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.placed(match &self.value {
            Value::Null | Value::None => visitor.visit_none(),
            Value::Some(inner) => visitor.visit_some(&**inner),
            _ => visitor.visit_some(self),
        })
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.as_map() {
            Some([]) => self.placed(visitor.visit_unit()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Error> {
        if self.as_text() == Some(name) {
            self.placed(visitor.visit_unit())
        } else {
            self.deserialize_unit(visitor)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Error> {
        let inner = match &self.bare().value {
            Value::Named(named) if named.name == name => named.body.as_ref().unwrap_or(self),
            Value::Tuple(_) => self.bare(),
            _ => self,
        };
        self.placed(visitor.visit_newtype_struct(inner.unwrapped()))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.as_list() {
            Some(items) => self.placed(visit_list(items, visitor)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.placed(match self.as_map() {
            Some(entries) => visit_map(entries, visitor),
            None => Err(Error::invalid_type(Unexpected::Other(self.describe()), &visitor)),
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let Value::Named(range) = &self.bare().value
            && range.name.starts_with("..")
        {
            let operator = if name.ends_with("Inclusive") { "..=" } else { ".." };
            if range.name != operator {
                return self.placed(Err(Error::custom(format_args!(
                    "expected `{operator}`, found `{}`",
                    range.name
                ))));
            }
        }
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let variant = match &self.value {
            Value::Some(inner) if variants.contains(&"Some") => Some(("Some", Some(&**inner))),
            _ if self.bare().value == Value::None => Some(("None", None)),
            _ => self.as_variant(),
        };
        self.placed(match variant {
            Some((name, payload)) => visitor.visit_enum(Variant { name, payload }),
            None => Err(Error::invalid_type(Unexpected::Other(self.describe()), &visitor)),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any!(bool f64 char str string bytes byte_buf identifier);
}

struct Entries<'a> {
    rest: core::slice::Iter<'a, Entry>,
    current: Option<&'a Node>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(entry) = self.rest.next() else { return Ok(None) };
        self.current = Some(&entry.value);
        let key = match &entry.compound_key {
            Some(node) => seed.deserialize(&**node),
            None => seed.deserialize(Key(&entry.key)),
        };
        key.map(Some).map_err(|error| error.within(entry.line))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let node =
            self.current.take().ok_or_else(|| Error::custom("a value was asked for before its key"))?;
        node.placed(seed.deserialize(node))
    }
}

/// A map's key, which is text whatever type it stands for.
struct Key<'a>(&'a str);

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.0)
    }

    forward!(integers to deserialize_i128);
    forward!(deserialize_i128: deserialize_f32 deserialize_f64);

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match Numeral::new(self.0) {
            Some(number) => number.visit_integer(visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0.parse() {
            Ok(value) => visitor.visit_bool(value),
            Err(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(Variant { name: self.0, payload: None })
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

struct Variant<'a> {
    name: &'a str,
    payload: Option<&'a Node>,
}

impl<'a> Variant<'a> {
    fn payload(&self) -> Result<&'a Node, Error> {
        self.payload.ok_or_else(|| Error::custom(format_args!("`{}` needs a value", self.name)))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        match self.payload {
            Some(node) if !node.is_null() && node.as_map().is_none_or(|entries| !entries.is_empty()) => {
                Err(Error::custom(format_args!("`{}` takes no value", self.name)))
            }
            _ => Ok(()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.payload()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.payload()?.deserialize_seq(visitor)
    }

    /// A bare name will do for a variant whose fields all have defaults.
    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.payload {
            Some(node) => node.deserialize_map(visitor),
            None => visit_map(&[], visitor),
        }
    }
}
