//! Values that a game keeps in its definitions, and that mean nothing to attr.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor},
};

/// One value of a definition's `data`, such as a price or the name of a sound.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Text.
    Text(String),
    /// True or false.
    Flag(bool),
    /// A number that was written without a decimal point.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Values in order.
    List(Vec<Self>),
    /// Values by name.
    Table(BTreeMap<String, Self>),
}

impl Data {
    /// How deeply lists and tables may nest.
    pub(crate) const MAX_DEPTH: usize = 16;

    pub(crate) fn too_deep() -> String {
        format!("this is nested deeper than the limit of {}", Self::MAX_DEPTH)
    }

    /// Its text, if it is text.
    #[must_use]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its truth, if it is a flag.
    #[must_use]
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
    }

    /// Its number, if it is an integer.
    #[must_use]
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }

    /// Its number, of either kind.
    #[must_use]
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { self.as_i64().map(|whole| whole as f64) }
    }

    /// About how much memory a copy takes.
    pub(super) fn bytes(&self) -> usize {
        let within = match self {
            Self::Text(text) => text.len(),
            Self::Flag(_) | Self::Integer(_) | Self::Number(_) => 0,
            Self::List(items) => items.iter().map(Self::bytes).sum(),
            Self::Table(entries) => entries.iter().map(|(key, entry)| key.len() + entry.bytes()).sum(),
        };
        size_of::<Self>() + within
    }
}

impl Default for Data {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

macro_rules! from {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Data {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(Text(&str), Text(String), Flag(bool), Integer(i32), Integer(i64), Number(f64));

// A binary format cannot tell its reader which type comes next, so there each value is in a map of one
// of these keys. Text reads them too, since serde's buffer for tagged data passes for text.
const TEXT: &str = "\0t";
const FLAG: &str = "\0f";
const INTEGER: &str = "\0i";
const NUMBER: &str = "\0n";
const LIST: &str = "\0l";
const TABLE: &str = "\0m";

/// A text format gets the plain value, so `serde_json::to_value` turns it into a type of the game's.
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        fn write<S: Serializer>(to: S, key: &str, value: &impl Serialize) -> Result<S::Ok, S::Error> {
            if to.is_human_readable() { value.serialize(to) } else { to.collect_map([(key, value)]) }
        }
        match self {
            Self::Text(text) => write(to, TEXT, text),
            Self::Flag(flag) => write(to, FLAG, flag),
            Self::Integer(integer) => write(to, INTEGER, integer),
            Self::Number(number) => write(to, NUMBER, number),
            Self::List(items) => write(to, LIST, items),
            Self::Table(entries) => write(to, TABLE, entries),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Reader { depth: 0, expects: Expects::Any }.deserialize(from)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Expects {
    Any,
    List,
    Table,
}

#[derive(Clone, Copy)]
struct Reader {
    depth: usize,
    expects: Expects,
}

impl Reader {
    fn within(self) -> Self {
        Self { depth: self.depth + 1, expects: Expects::Any }
    }
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Data, D::Error> {
        match self.expects {
            _ if self.depth > Data::MAX_DEPTH => Err(Error::custom(Data::too_deep())),
            Expects::Any if from.is_human_readable() => from.deserialize_any(self),
            Expects::Any | Expects::Table => from.deserialize_map(self),
            Expects::List => from.deserialize_seq(self),
        }
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flag, a number, text, a list or a map")
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Data, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: Error>(self, integer: i64) -> Result<Data, E> {
        Ok(integer.into())
    }

    fn visit_u64<E: Error>(self, integer: u64) -> Result<Data, E> {
        Ok(integer.try_into().map_or(Data::Number(integer as f64), Data::Integer))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Data, E> {
        Ok(number.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Data, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        let items = core::iter::from_fn(|| items.next_element_seed(self.within()).transpose());
        items.collect::<Result<_, _>>().map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let (mut entries, mut keyed) = (BTreeMap::new(), None);
        while let Some(key) = map.next_key::<String>()? {
            keyed = Some(match if self.expects == Expects::Any { key.as_str() } else { "" } {
                TEXT => Data::Text(map.next_value()?),
                FLAG => Data::Flag(map.next_value()?),
                INTEGER => Data::Integer(map.next_value()?),
                NUMBER => Data::Number(map.next_value()?),
                LIST => map.next_value_seed(Self { expects: Expects::List, ..self })?,
                TABLE => map.next_value_seed(Self { expects: Expects::Table, ..self })?,
                _ => {
                    entries.insert(key, map.next_value_seed(self.within())?);
                    continue;
                }
            });
        }
        Ok(keyed.unwrap_or(Data::Table(entries)))
    }
}
