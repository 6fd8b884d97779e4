//! A cell as a serde `Deserializer`, for the fields that are no attributes.
//!
//! The field's type decides what text means, so `0106` stays text in a `String`.

use alloc::vec::Vec;

use serde::de::{
    Deserializer, Error as _, IntoDeserializer, Visitor,
    value::{MapDeserializer, SeqDeserializer},
};

use super::{
    fault::{Fault, excerpt},
    layout::folded,
    number::{self, Convention, DecimalMark},
    table::Content,
    unreal,
};
use crate::document::{Document, Error, Format, MAX_DEPTH, Node, Numeral, Value, forward};

#[derive(Clone, Copy, Debug)]
pub(super) struct CellValue<'a> {
    content: Content<'a>,
    convention: Convention,
    /// How many types deep the same text has been offered. A recursive type would never stop.
    depth: usize,
    /// Whether `"5"` is a number where no type says, as in a CSV cell, and `Some(None)` is `None`.
    is_lenient: bool,
    /// Whether only a comma with a space after it separates items.
    has_decimal_commas: bool,
    /// Whether it is part of a value in Unreal's syntax, whose members are named as loosely as headers.
    is_unreal: bool,
}

impl<'a> CellValue<'a> {
    pub(super) fn new(content: Content<'a>, convention: Convention) -> Self {
        Self { content, convention, depth: 0, is_lenient: false, has_decimal_commas: false, is_unreal: false }
    }

    /// For a list such as `1,5, 2,5`.
    pub(super) fn with_decimal_commas(self) -> Self {
        Self { convention: Convention::Known(DecimalMark::Comma), has_decimal_commas: true, ..self }
    }

    /// Makes a second attempt more lenient, for a type that refused the first. Tells whether it can be.
    pub(super) fn relax(&mut self) -> bool {
        !core::mem::replace(&mut self.is_lenient, true)
    }

    fn inner(self, content: Content<'a>) -> Result<Self, Error> {
        if self.depth > MAX_DEPTH {
            return Err(crate::document::ErrorKind::TooDeep.into());
        }
        Ok(Self { content, depth: self.depth + 1, ..self })
    }

    fn numeral(self, text: &str) -> Result<Numeral, Error> {
        let numeral = number::read(text, self.convention).map_err(Error::custom)?;
        if numeral.to_f64().is_finite() {
            Ok(numeral)
        } else {
            Err(Error::custom(Fault::NotANumber(excerpt(text))))
        }
    }

    /// Parses the list, map or struct that `text` holds, and hands it to `read`.
    fn parsed<R>(self, text: &str, read: impl FnOnce(CellValue<'_>) -> Result<R, Error>) -> Result<R, Error> {
        let (node, is_unreal) = match embedded(text) {
            // RON takes `NSLOCTEXT(…)` for a variant.
            Ok(node) if !unreal::has_text_macro(text) => (node, false),
            other => unreal::parse(text).map_or(other.map(|node| (node, false)), |node| Ok((node, true)))?,
        };
        let convention = if is_unreal { Convention::Known(DecimalMark::Point) } else { self.convention };
        let (depth, is_lenient) = (self.inner(self.content)?.depth, self.is_lenient || is_unreal);
        read(CellValue { content: Content::Node(&node), convention, depth, is_unreal, is_lenient, ..self })
            .map_err(without_line)
    }

    /// Reads `(Name=value,…)`, or a map as `((key, value),…)`. A name may be any spelling of one of `fields`.
    fn visit_members<'de, V: Visitor<'de>>(
        self,
        node: &'a Node,
        fields: &[&'a str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let inner = self.inner(self.content)?;
        let value = |content| Self { content, ..inner };
        let members = node.as_map().unwrap_or_default().iter().map(|entry| {
            let (key, content) = (entry.key.as_str(), Content::Node(&entry.value));
            let field = fields
                .iter()
                .find(|&&field| field == key)
                .or_else(|| fields.iter().find(|field| folded(field) == folded(key)));
            (value(Content::Text(field.unwrap_or(&key))), value(content))
        });
        let pairs =
            pairs(node).into_iter().flatten().map(|pair| pair.map(|it| value(Content::Node(it))).into());
        MapDeserializer::new(members.chain(pairs)).deserialize_any(visitor)
    }

    /// The items of `a, b`, `a; b` or `a | b`.
    fn split(self, text: &'a str) -> Vec<Content<'a>> {
        if self.has_decimal_commas {
            return text.split(", ").map(Content::Text).collect();
        }
        let comma_is_decimal = self.convention == Convention::Known(DecimalMark::Comma)
            && number::read(text, self.convention).is_ok();
        let separator = ['\n', '|', ';'].into_iter().find(|&separator| text.contains(separator));
        let separator = separator.unwrap_or(if comma_is_decimal { ';' } else { ',' });
        text.split(separator).map(str::trim).filter(|item| !item.is_empty()).map(Content::Text).collect()
    }
}

/// A list, map or variant written inside one cell, in JSON or RON.
fn embedded(text: &str) -> Result<Node, Error> {
    let document =
        Document::from_text(text, Format::Json).or_else(|_| Document::from_text(text, Format::Ron));
    document.map(|document| document.root).map_err(without_line)
}

/// The keys and values, if the node is a list of pairs.
fn pairs(node: &Node) -> Option<Vec<[&Node; 2]>> {
    node.as_list()?.iter().map(|item| Some(item.as_list()?.as_array::<2>()?.each_ref())).collect()
}

/// A line within a cell is not a line of the file.
fn without_line(error: Error) -> Error {
    error.kind.into()
}

fn truth(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" => Some(true),
        "false" | "no" | "n" | "0" | "falsch" | "faux" | "falso" => Some(false),
        _ => None,
    }
}

impl IntoDeserializer<'_, Error> for CellValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Writes methods that hand a node to its own `Deserializer`, and text to it once it is parsed.
macro_rules! structured {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, Error> {
            match self.content.unquoted() {
                Content::Node(node) => node.$method($($argument,)* visitor),
                Content::Text(text) => embedded(text)?.$method($($argument,)* visitor).map_err(without_line),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for CellValue<'_> {
    type Error = Error;

    /// With no type to go by, text is a number or a truth value only if it would print the same.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = match if self.is_lenient { self.content.unquoted() } else { self.content } {
            Content::Node(node) => return node.deserialize_any(visitor),
            Content::Text(text) => text,
        };
        let prints_the_same = |value: &f64| value.is_finite() && alloc::format!("{value}") == text;
        if let Ok(value) = text.to_ascii_lowercase().parse() {
            visitor.visit_bool(value)
        } else if text.parse().is_ok_and(|value| prints_the_same(&value)) {
            self.numeral(text)?.visit(visitor)
        } else {
            visitor.visit_str(&unreal::plain_text(text))
        }
    }

    forward!(integers to deserialize_i128);
    forward!(deserialize_str: deserialize_string deserialize_char deserialize_identifier);
    forward!(deserialize_str: deserialize_bytes deserialize_byte_buf);

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content.unquoted() {
            Content::Node(node) => node.deserialize_i128(visitor),
            Content::Text(text) => self.numeral(text)?.visit_integer(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content.unquoted() {
            Content::Node(node) => node.deserialize_f32(visitor),
            Content::Text(text) => self.numeral(text)?.visit_f32(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content.unquoted() {
            Content::Node(node) => node.deserialize_f64(visitor),
            Content::Text(text) => visitor.visit_f64(self.numeral(text)?.to_f64()),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content.text() {
            Some(text) => visitor
                .visit_bool(truth(text).ok_or_else(|| {
                    Error::custom(format_args!("`{}` is not true or false", excerpt(text)))
                })?),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content.text() {
            Some(text) => visitor.visit_str(&unreal::plain_text(text)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content {
            Content::Node(Node { value: Value::Some(inner), .. })
                if !(self.is_lenient && inner.is_null()) =>
            {
                visitor.visit_some(self.inner(Content::Node(inner))?)
            }
            Content::Node(node) if node.is_null() => visitor.visit_none(),
            content => visitor.visit_some(self.inner(content)?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.content {
            Content::Node(node) if matches!(node.bare().value, Value::Named(_) | Value::Tuple(_)) => {
                node.deserialize_newtype_struct(name, visitor)
            }
            content => visitor.visit_newtype_struct(self.inner(content)?),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = match self.content.unquoted() {
            Content::Text(text) if text.starts_with(['[', '(']) => {
                return self.parsed(text, |list| list.deserialize_seq(visitor));
            }
            Content::Text(text) => self.split(text),
            Content::Node(node) => match node.as_list() {
                Some(items) => items.iter().map(Content::Node).collect(),
                // Unreal writes an empty array as `()`.
                None if node.as_map().is_some_and(<[_]>::is_empty) => Vec::new(),
                None => return node.deserialize_seq(visitor),
            },
        };
        let inner = self.inner(self.content)?;
        SeqDeserializer::new(items.into_iter().map(|content| Self { content, ..inner }))
            .deserialize_any(visitor)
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

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let text = match (self.content, self.content.text()) {
            (Content::Node(node), None) => return node.deserialize_enum(name, variants, visitor),
            (Content::Node(node @ Node { value: Value::Some(_), .. }), _) if variants.contains(&"Some") => {
                return node.deserialize_enum(name, variants, visitor);
            }
            (_, text) => text.unwrap_or_default(),
        };
        // Unreal may write a variant with its type, as in `EElement::Fire`.
        let wanted = folded(text.rsplit("::").next().unwrap_or(text));
        let mut loose = variants.iter().filter(|variant| !wanted.is_empty() && folded(variant) == wanted);
        let variant = match (loose.next(), loose.next()) {
            _ if variants.contains(&text) => text,
            _ if text.ends_with([')', '}']) => {
                return embedded(text)?.deserialize_enum(name, variants, visitor).map_err(without_line);
            }
            // In `A+` the sign is part of the name.
            (Some(only), None) if text.ends_with(char::is_alphanumeric) => only,
            _ => text,
        };
        let node = Node { line: 0, value: Value::Text(variant.into()) };
        node.deserialize_enum(name, variants, visitor).map_err(without_line)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content.unquoted() {
            Content::Text(text) => self.parsed(text, |map| map.deserialize_map(visitor)),
            Content::Node(node) if self.is_unreal && node.as_map().is_some() || pairs(node).is_some() => {
                self.visit_members(node, &[], visitor)
            }
            Content::Node(node) => node.deserialize_map(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.content.unquoted() {
            Content::Text(text) => self.parsed(text, |value| value.deserialize_struct(name, fields, visitor)),
            Content::Node(node) if self.is_unreal && node.as_map().is_some() => {
                self.visit_members(node, fields, visitor)
            }
            Content::Node(node) => node.deserialize_struct(name, fields, visitor),
        }
    }

    structured! {
        deserialize_unit()
        deserialize_unit_struct(name: &'static str)
    }
}
