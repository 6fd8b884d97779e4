//! RON. The `ron` crate gives neither positions nor the names of structs and variants, so the
//! structure is read here, and the crate decodes strings and characters.

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
    vec::Vec,
};

use serde::de::DeserializeOwned;

use super::{Document, Entry, Error, Named, Node, Numeral, Value, source::Builder};

const SUFFIXES: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "f32", "f64"];
const FLOATS: [&str; 6] = ["inf", "inff32", "inff64", "NaN", "NaNf32", "NaNf64"];
/// How many characters of a compound key are kept as its text.
const LONGEST_KEY: usize = 128;

pub(super) fn parse(text: &str) -> Result<Document, Error> {
    let mut reader = Reader { text, at: 0, builder: Builder::new(text), has_comments: false };
    reader.skip_space()?;
    // Every extension only makes a wrapper optional, and here they always are.
    while reader.eat("#")? {
        reader.expect("!")?;
        reader.expect("[")?;
        let length = reader.rest().find(']').ok_or_else(|| reader.unexpected("`]`"))?;
        reader.advance(length + 1)?;
    }
    let root = reader.node(0)?;
    if !reader.rest().is_empty() {
        return Err(reader.unexpected("the end of the file"));
    }
    Ok(Document { root, has_comments: reader.has_comments })
}

/// Between calls, `at` is at the start of a token.
struct Reader<'a> {
    text: &'a str,
    at: usize,
    builder: Builder,
    has_comments: bool,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_space(&mut self) -> Result<(), Error> {
        loop {
            let rest = self.rest().trim_start();
            self.at = self.text.len() - rest.len();
            self.at += if rest.starts_with("//") {
                rest.find(['\n', '\r']).unwrap_or(rest.len())
            } else if rest.starts_with("/*") {
                block_comment(rest)
                    .ok_or_else(|| self.builder.syntax(self.at, "this comment is never closed"))?
            } else {
                return Ok(());
            };
            self.has_comments = true;
        }
    }

    fn advance(&mut self, length: usize) -> Result<&'a str, Error> {
        let token = &self.rest()[..length];
        self.at += length;
        self.skip_space()?;
        Ok(token)
    }

    fn eat(&mut self, token: &str) -> Result<bool, Error> {
        Ok(self.rest().starts_with(token) && self.advance(token.len())? == token)
    }

    fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token)? { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, expected: &str) -> Error {
        let found: String = self.rest().chars().take_while(|c| !c.is_whitespace()).take(20).collect();
        if found.is_empty() {
            self.builder.syntax(self.text.trim_end().len(), format!("expected {expected}, but the file ends"))
        } else {
            self.builder.syntax(self.at, format!("expected {expected}, found `{found}`"))
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node, Error> {
        let (start, rest) = (self.at, self.rest());
        self.builder.admit(start, depth)?;
        let value = if self.eat("[")? {
            Value::List(self.separated("]", |reader| reader.node(depth + 1))?)
        } else if self.eat("{")? {
            Value::Map(self.separated("}", |reader| reader.map_entry(depth + 1))?)
        } else if self.eat("(")? {
            self.parenthesised(depth + 1)?
        } else if is_string(rest) {
            Value::Text(self.string()?)
        } else if rest.starts_with('\'') {
            Value::Text(self.literal::<char>(0)?.into())
        } else if rest.strip_prefix('b').is_some_and(is_string) {
            self.bytes(depth)?
        } else if let Some(number) = self.number()? {
            if self.rest().starts_with("..") { self.range(Some(number), depth)? } else { number.value }
        } else if rest.starts_with("..") {
            self.range(None, depth)?
        } else {
            let name = self.name()?.ok_or_else(|| self.unexpected("a value"))?;
            self.named(name, rest.starts_with("r#"), depth)?
        };
        Ok(self.builder.node(start, value))
    }

    /// A number or a byte such as `b'a'`, if one is next.
    fn number(&mut self) -> Result<Option<Node>, Error> {
        let (start, rest) = (self.at, self.rest());
        let end = rest
            .char_indices()
            .find(|&(at, c)| !c.is_alphanumeric() && !"+-._".contains(c) || rest[at..].starts_with(".."));
        let word = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        let numeral = if rest.starts_with("b'") {
            let byte: u8 = self.literal(1)?;
            Numeral::new(&byte.to_string())
        } else if word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
            || FLOATS.contains(&word) && !rest[word.len()..].starts_with('(')
        {
            let numeral = number(word).ok_or_else(|| self.unexpected("a number"))?;
            self.advance(word.len())?;
            Some(numeral)
        } else {
            None
        };
        Ok(numeral.map(|numeral| self.builder.node(start, Value::Number(numeral))))
    }

    /// What follows the start of `5..10`, `5..=10`, `5..` or `..10`.
    fn range(&mut self, start: Option<Node>, depth: usize) -> Result<Value, Error> {
        let at = self.at;
        let operator = self.advance(if self.rest().starts_with("..=") { 3 } else { 2 })?;
        let mut fields = Vec::new();
        for (key, bound) in [("start", start), ("end", self.number()?)] {
            if let Some(value) = bound {
                self.builder.admit(at, depth + 1)?;
                fields.push(Entry { key: key.into(), compound_key: None, line: value.line, value });
            }
        }
        let body = Some(self.builder.node(at, Value::Map(fields)));
        Ok(Value::Named(Box::new(Named { name: operator.into(), body })))
    }

    /// `b"ab"`, as a list of numbers.
    fn bytes(&mut self, depth: usize) -> Result<Value, Error> {
        let start = self.at;
        let ron::Value::Bytes(bytes) = self.literal(1)? else {
            return Err(self.builder.syntax(start, "invalid byte string"));
        };
        let numbers = bytes.iter().filter_map(|byte| Numeral::new(&byte.to_string())).map(|numeral| {
            self.builder.admit(start, depth + 1)?;
            Ok(self.builder.node(start, Value::Number(numeral)))
        });
        numbers.collect::<Result<_, _>>().map(Value::List)
    }

    fn named(&mut self, name: &str, is_raw: bool, depth: usize) -> Result<Value, Error> {
        let open = self.at;
        let body = if self.eat("(")? { Some(self.parenthesised(depth + 1)?) } else { None };
        Ok(match (name, body, is_raw) {
            ("true" | "false", None, false) => Value::Bool(name == "true"),
            ("None", None, false) => Value::None,
            ("Some", Some(Value::Tuple(mut items)), _) if items.len() == 1 => {
                Value::Some(items.remove(0).into())
            }
            ("Some", Some(fields @ Value::Map(_)), _) => Value::Some(self.builder.node(open, fields).into()),
            (_, body, _) => {
                let body = body.map(|body| self.builder.node(open, body));
                Value::Named(Box::new(Named { name: name.into(), body }))
            }
        })
    }

    /// The items up to and including `close`.
    fn separated<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        while !self.eat(close)? {
            items.push(item(self)?);
            if !self.eat(",")? && !self.rest().starts_with(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }

    /// What follows `(`: fields, or a tuple's items.
    fn parenthesised(&mut self, depth: usize) -> Result<Value, Error> {
        let start = self.at;
        let has_fields =
            self.rest().starts_with(')') || self.name()?.is_some() && self.rest().starts_with(':');
        self.at = start;
        if !has_fields {
            return self.separated(")", |reader| reader.node(depth)).map(Value::Tuple);
        }
        let fields = self.separated(")", |reader| {
            let line = reader.builder.lines.line(reader.at);
            let key = reader.name()?.ok_or_else(|| reader.unexpected("a field's name"))?.into();
            reader.expect(":")?;
            Ok(Entry { key, compound_key: None, line, value: reader.node(depth)? })
        });
        fields.map(Value::Map)
    }

    fn map_entry(&mut self, depth: usize) -> Result<Entry, Error> {
        let start = self.at;
        let node = self.node(depth)?;
        let line = node.line;
        let (key, compound_key) = match (&node.value, node.as_text()) {
            (_, Some(text)) => (text.into(), None),
            (Value::Number(number), _) => (number.text().into(), None),
            (Value::Bool(value), _) => (value.to_string(), None),
            _ => {
                (self.text[start..self.at].trim_end().chars().take(LONGEST_KEY).collect(), Some(node.into()))
            }
        };
        self.expect(":")?;
        Ok(Entry { key, compound_key, line, value: self.node(depth)? })
    }

    /// An identifier without its `r#`, if one is next.
    fn name(&mut self) -> Result<Option<&'a str>, Error> {
        let raw = self.rest().strip_prefix("r#");
        let rest = raw.unwrap_or(self.rest());
        let continues = |c: char| c.is_alphanumeric() || c == '_' || raw.is_some() && "+-.".contains(c);
        let name = &rest[..rest.find(|c| !continues(c)).unwrap_or(rest.len())];
        if name.is_empty() || raw.is_none() && name.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(None);
        }
        self.advance(self.rest().len() - rest.len() + name.len())?;
        Ok(Some(name))
    }

    fn string(&mut self) -> Result<String, Error> {
        let rest = self.rest();
        match quoted_length(rest).map(|length| &rest[..length]) {
            Some(token) if token.starts_with('"') && !token.contains('\\') => {
                Ok(self.advance(token.len())?[1..token.len() - 1].into())
            }
            _ => self.literal(0),
        }
    }

    /// Has the `ron` crate decode what is in quotes after a prefix of this length.
    fn literal<T: DeserializeOwned>(&mut self, prefix: usize) -> Result<T, Error> {
        let start = self.at;
        let length = quoted_length(&self.rest()[prefix..])
            .ok_or_else(|| self.builder.syntax(start, "this quote is never closed"))?;
        let token = self.advance(prefix + length)?;
        ron::from_str(token).map_err(|error| self.builder.syntax(start, error.code.to_string()))
    }
}

/// Whether `text` starts with a string or a raw string.
fn is_string(text: &str) -> bool {
    text.strip_prefix('r').map_or(text, |rest| rest.trim_start_matches('#')).starts_with('"')
}

/// The length of the string, raw string or character that `text` starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    if bytes[0] == b'r' {
        let open = text.find('"')? + 1;
        let close = format!("\"{}", &text[1..open - 1]);
        return Some(open + text[open..].find(&close)? + close.len());
    }
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The length of the comment that `text` starts with. Comments nest.
fn block_comment(text: &str) -> Option<usize> {
    let (mut at, mut open) = (2, 1_usize);
    while open > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at, open) = (at + 2, open + 1),
            b"*/" => (at, open) = (at + 2, open - 1),
            _ => at += 1,
        }
    }
    Some(at)
}

fn number(token: &str) -> Option<Numeral> {
    let token = token.replace('_', "");
    let (sign, digits) = token.split_at(usize::from(token.starts_with(['+', '-'])));
    let radix = match digits.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    // In hexadecimal, `f32` is three more digits.
    let mut suffixes = SUFFIXES.iter().filter(|suffix| radix == 10 || !suffix.starts_with('f'));
    let digits = suffixes.find_map(|suffix| digits.strip_suffix(suffix)).unwrap_or(digits);
    if radix == 10 {
        Numeral::new(&[sign, digits].concat())
    } else {
        Numeral::new(&format!("{sign}{}", u128::from_str_radix(digits.get(2..)?, radix).ok()?))
    }
}
