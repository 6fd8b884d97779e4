//! The tree.

use alloc::{boxed::Box, string::String, vec::Vec};

/// A value and the line, counted from 1, on which it begins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) line: u32,
    pub(crate) value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// JSON's `null`.
    Null,
    /// RON's `None`, which may also be a variant of that name.
    None,
    /// RON's `Some(x)`. The accessors of [`Node`] see through it.
    Some(Box<Node>),
    Bool(bool),
    Number(Numeral),
    /// A string, a RON character or a TOML date.
    Text(String),
    List(Vec<Node>),
    /// RON's `(a, b)`.
    Tuple(Vec<Node>),
    /// In the file's order, with any repeated keys. Also RON's `(a: 1)` and `()`.
    Map(Vec<Entry>),
    /// RON's `Instant`, `Flat(5)` or `Damage(amount: 5)`. A range is named after its operator.
    Named(Box<Named>),
}

/// One key of a map. A RON key that is a number or a bare name is held as its text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub(crate) key: String,
    /// A RON key that text cannot stand for, such as `(1, 2)`. Then `key` is its source.
    pub(crate) compound_key: Option<Box<Node>>,
    /// The key's line.
    pub(crate) line: u32,
    pub(crate) value: Node,
}

/// A RON struct or variant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named {
    pub(crate) name: String,
    /// The `Map` or `Tuple` in the parentheses, if there are any.
    pub(crate) body: Option<Node>,
}

/// A number with every digit that was written, in a spelling that `f64::from_str` accepts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Numeral(Box<str>);

impl Numeral {
    /// `None` unless `text` is a decimal number, `inf` or `nan`.
    pub(crate) fn new(text: &str) -> Option<Self> {
        text.parse::<f64>().is_ok().then(|| Self(text.into()))
    }

    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    /// The nearest `f64`. It may be NaN or infinite.
    pub(crate) fn to_f64(&self) -> f64 {
        self.0.parse().unwrap_or(f64::NAN)
    }

    /// The exact value, if it is whole: `5`, `5.0` or `5e3`.
    pub(crate) fn to_i128(&self) -> Option<i128> {
        let (mantissa, exponent) = self.0.split_once(['e', 'E']).unwrap_or((&self.0, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let digits: i128 = match whole.trim_start_matches(['+', '-']) {
            "" if fraction.is_empty() => 0,
            _ if fraction.is_empty() => whole.parse().ok()?,
            _ => [whole, fraction].concat().parse().ok()?,
        };
        let shift = exponent.parse::<i64>().ok()?.checked_sub(fraction.len() as i64)?;
        let scale = 10_i128.checked_pow(u32::try_from(shift.unsigned_abs()).ok()?)?;
        if shift >= 0 { digits.checked_mul(scale) } else { (digits % scale == 0).then(|| digits / scale) }
    }
}

impl Node {
    /// The node without any `Some(…)` around it.
    pub(crate) fn bare(&self) -> &Node {
        if let Value::Some(inner) = &self.value { inner.bare() } else { self }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.bare().value, Value::Null | Value::None)
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self.bare().value { Some(value) } else { None }
    }

    pub(crate) fn as_number(&self) -> Option<&Numeral> {
        if let Value::Number(number) = &self.bare().value { Some(number) } else { None }
    }

    /// A string, or a bare RON name.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match &self.bare().value {
            Value::Text(text) => Some(text),
            Value::Named(named) if named.body.is_none() => Some(&named.name),
            _ => None,
        }
    }

    /// The items of a list or a tuple, whatever its RON name.
    pub(crate) fn as_list(&self) -> Option<&[Node]> {
        match &self.bare().value {
            Value::List(items) | Value::Tuple(items) => Some(items),
            Value::Named(named) => named.body.as_ref()?.as_list(),
            _ => None,
        }
    }

    /// The entries of a map or a struct, whatever its RON name.
    pub(crate) fn as_map(&self) -> Option<&[Entry]> {
        match &self.bare().value {
            Value::Map(entries) => Some(entries),
            Value::Named(named) => named.body.as_ref()?.as_map(),
            _ => None,
        }
    }

    /// The value of a map's first entry with this key.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// An externally tagged variant's name and payload, alike in every format: `"Instant"` and
    /// `Instant`; `{"Flat": 5}` and `Flat(5)`; `{"Damage": {"amount": 5}}` and `Damage(amount: 5)`.
    pub(crate) fn as_variant(&self) -> Option<(&str, Option<&Node>)> {
        match &self.bare().value {
            Value::Text(name) => Some((name, None)),
            Value::Named(named) => Some((&named.name, named.body.as_ref().map(Self::unwrapped))),
            Value::Map(entries) if entries.len() == 1 => Some((&entries[0].key, Some(&entries[0].value))),
            _ => None,
        }
    }

    /// `x` for RON's `(x)`; any other node as it is.
    pub(super) fn unwrapped(&self) -> &Node {
        match &self.value {
            Value::Tuple(items) if items.len() == 1 => &items[0],
            _ => self,
        }
    }

    /// What kind of value this is, for a message: "a list".
    pub(crate) fn describe(&self) -> &'static str {
        match &self.value {
            Value::Null | Value::None => "nothing",
            Value::Some(inner) => inner.describe(),
            Value::Bool(_) => "true or false",
            Value::Number(_) => "a number",
            Value::Text(_) => "text",
            Value::List(_) | Value::Tuple(_) => "a list",
            Value::Map(_) => "a map",
            Value::Named(named) => named.body.as_ref().map_or("a name", Self::describe),
        }
    }
}
