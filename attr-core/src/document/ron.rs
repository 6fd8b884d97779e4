//! RON. The `ron` crate gives neither positions nor the names of structs and variants, so the
//! structure is read here, and the crate decodes strings and characters.

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::{Document, Entry, Error, Named, Node, Numeral, Value, source::Builder};

const SUFFIXES: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "f32", "f64"];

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
        let is_raw = rest.strip_prefix('r').is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'));
        let value = if self.eat("[")? {
            Value::List(self.separated("]", |reader| reader.node(depth + 1))?)
        } else if self.eat("{")? {
            Value::Map(self.separated("}", |reader| reader.map_entry(depth + 1))?)
        } else if self.eat("(")? {
            self.parenthesised(depth + 1)?
        } else if is_raw || rest.starts_with(['"', '\'']) {
            Value::Text(self.quoted()?)
        } else if rest.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
            let length =
                rest.find(|c: char| !c.is_alphanumeric() && !"+-._".contains(c)).unwrap_or(rest.len());
            let number = number(&rest[..length]).ok_or_else(|| self.unexpected("a number"))?;
            self.advance(length)?;
            Value::Number(number)
        } else {
            let name = self.name()?.ok_or_else(|| self.unexpected("a value"))?;
            self.named(name, start, depth)?
        };
        Ok(self.builder.node(start, value))
    }

    fn named(&mut self, name: &str, start: usize, depth: usize) -> Result<Value, Error> {
        let open = self.at;
        let body = if self.eat("(")? { Some(self.parenthesised(depth + 1)?) } else { None };
        let float = matches!(name, "inf" | "inff32" | "inff64" | "NaN" | "NaNf32" | "NaNf64");
        Ok(match (name, body, float.then(|| number(name)).flatten()) {
            ("true" | "false", None, _) => Value::Bool(name == "true"),
            ("None", None, _) => Value::Null,
            (_, None, Some(number)) => Value::Number(number),
            ("Some", Some(Value::Tuple(mut items)), _) if items.len() == 1 => items.remove(0).value,
            ("Some", Some(fields @ Value::Map(_)), _) => fields,
            ("Some", ..) => return Err(self.builder.syntax(start, "`Some` takes one value")),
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
            Ok(Entry { key, line, value: reader.node(depth)? })
        });
        fields.map(Value::Map)
    }

    fn map_entry(&mut self, depth: usize) -> Result<Entry, Error> {
        let start = self.at;
        let node = self.node(depth)?;
        let key = match (&node.value, node.as_text()) {
            (_, Some(text)) => text.into(),
            (Value::Number(number), _) => number.text().into(),
            (Value::Bool(value), _) => value.to_string(),
            _ => return Err(self.builder.syntax(start, "a key must be text, a name or a number")),
        };
        self.expect(":")?;
        Ok(Entry { key, line: node.line, value: self.node(depth)? })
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

    fn quoted(&mut self) -> Result<String, Error> {
        let (start, rest) = (self.at, self.rest());
        let length =
            quoted_length(rest).ok_or_else(|| self.builder.syntax(start, "this quote is never closed"))?;
        let token = self.advance(length)?;
        let text = if token.starts_with('\'') {
            ron::from_str::<char>(token).map(String::from)
        } else if token.starts_with('"') && !token.contains('\\') {
            Ok(token[1..length - 1].into())
        } else {
            ron::from_str(token)
        };
        text.map_err(|error| self.builder.syntax(start, error.code.to_string()))
    }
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
