//! TOML, through the `toml` crate's spanned tree. TOML itself forbids a repeated key.

use alloc::{format, string::ToString, vec::Vec};

use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::{Document, Entry, Error, ErrorKind, MAX_VALUES, Node, Numeral, Value, source::Builder};

pub(super) fn parse(text: &str) -> Result<Document, Error> {
    let (mut has_comments, mut values) = (false, 0);
    for token in toml_parser::Source::new(text).lex() {
        has_comments |= token.kind() == TokenKind::Comment;
        values += usize::from(matches!(token.kind(), TokenKind::Comma | TokenKind::Newline));
        if values > MAX_VALUES {
            return Err(ErrorKind::TooManyValues.into());
        }
    }
    let mut builder = Builder::new(text);
    let root = DeTable::parse(text).map_err(|error| {
        let Some(span) = error.span() else { return ErrorKind::Syntax(error.message().into()).into() };
        if let Some(space) = odd_space(text, span.start) {
            let message = format!(
                "{}; replace the special space U+{space:04X} on this line with a plain one",
                error.message()
            );
            return builder.syntax(span.start, message);
        }
        match text.get(span.clone()).filter(|near| (1..40).contains(&near.trim().len())) {
            Some(near) => builder.syntax(span.start, format!("{}, at `{}`", error.message(), near.trim())),
            None => builder.syntax(span.start, error.message()),
        }
    })?;
    Ok(Document { root: node(&mut builder, 0, DeValue::Table(root.into_inner()), 0)?, has_comments })
}

/// A space that is not ASCII, right at `offset`. It looks like any other in an editor.
fn odd_space(text: &str, offset: usize) -> Option<u32> {
    let (before, after) = text.split_at_checked(offset)?;
    let word = after.chars().take_while(|c| !c.is_ascii_whitespace());
    word.chain(before.chars().next_back()).find(|c| c.is_whitespace() && !c.is_ascii()).map(u32::from)
}

fn node(builder: &mut Builder, offset: usize, value: DeValue<'_>, depth: usize) -> Result<Node, Error> {
    builder.admit(offset, depth)?;
    let number = |text: Option<&str>| {
        text.and_then(Numeral::new).map(Value::Number).ok_or_else(|| builder.syntax(offset, "invalid number"))
    };
    let value = match value {
        DeValue::Boolean(value) => Value::Bool(value),
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Float(float) => number(Some(float.as_str()))?,
        DeValue::Integer(integer) if integer.radix() == 10 => number(Some(integer.as_str()))?,
        DeValue::Integer(integer) => {
            let value = u128::from_str_radix(integer.as_str(), integer.radix()).ok();
            number(value.map(|value| value.to_string()).as_deref())?
        }
        DeValue::Array(items) => {
            let items =
                items.into_iter().map(|item| node(builder, item.span().start, item.into_inner(), depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut pairs: Vec<_> = table.into_iter().collect();
            pairs.sort_by_key(|(key, _)| key.span().start);
            let entries = pairs.into_iter().map(|(key, value)| {
                let start = key.span().start;
                // A table that only a dotted key implies has no place of its own.
                let offset = if value.span().is_empty() { start } else { value.span().start };
                let value = node(builder, offset, value.into_inner(), depth + 1)?;
                Ok(Entry {
                    key: key.into_inner().into_owned(),
                    compound_key: None,
                    line: builder.lines.line(start),
                    value,
                })
            });
            Value::Map(entries.collect::<Result<_, Error>>()?)
        }
    };
    Ok(builder.node(offset, value))
}
