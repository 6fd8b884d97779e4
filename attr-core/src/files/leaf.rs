//! Single values, as files spell them. An error is a message.

use alloc::{format, string::String, vec::Vec};
use core::{any::Any, fmt::Display, iter, ops::RangeInclusive};

use crate::{
    content::{Data, Lifetime, Magnitude, Span, Table},
    document::{Node, Numeral, Value},
};

/// The items between brackets. RON's `Turns(3)` is no list.
pub(super) fn items(node: &Node) -> Option<&[Node]> {
    if let Value::List(items) | Value::Tuple(items) = &node.bare().value { Some(items) } else { None }
}

pub(super) fn expected(what: impl Display, node: &Node) -> String {
    match &node.bare().value {
        Value::Bool(value) => format!("expected {what}, found `{value}`"),
        Value::Number(number) => format!("expected {what}, found `{:.40}`", number.text()),
        Value::Text(text) => format!("expected {what}, found the text \"{text:.40}\""),
        Value::Named(named) if named.body.is_some() => {
            format!("expected {what}, found `{:.40}(…)`", named.name)
        }
        _ => format!("expected {what}, found {}", node.describe()),
    }
}

pub(super) fn flag(node: &Node) -> Result<bool, String> {
    node.as_bool().ok_or_else(|| expected("`true` or `false`", node))
}

pub(super) fn whole<T: TryFrom<i128> + Display + PartialOrd>(
    node: &Node,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let numeral = node.as_number().cloned().or_else(|| Numeral::new(node.as_text()?.trim()));
    let number = numeral.as_ref().and_then(Numeral::to_i128).and_then(|number| T::try_from(number).ok());
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        expected(format_args!("a whole number from {} to {}", range.start(), range.end()), node)
    })
}

pub(super) fn text<'a>(node: &'a Node, what: &str) -> Result<&'a str, String> {
    node.as_text().ok_or_else(|| expected(format_args!("{what} in quotes"), node))
}

/// A number, or text in the notation of `T`.
fn single<T: From<f64> + for<'a> From<&'a str>>(node: &Node) -> Option<T> {
    node.as_number().map(|number| number.to_f64().into()).or_else(|| node.as_text().map(T::from))
}

pub(super) fn magnitude(node: &Node) -> Result<Magnitude, String> {
    let Some(levels) = items(node) else {
        return single(node)
            .ok_or_else(|| expected("a number, a list by level or a formula in quotes", node));
    };
    let numbers = levels.iter().zip(1..).map(|(node, level)| match single(node) {
        Some(Magnitude::Number(number)) => Ok(number),
        _ => Err(expected(format_args!("a number for level {level}"), node)),
    });
    numbers.collect::<Result<_, _>>().map(Magnitude::ByLevel)
}

/// `{ pseudo = "25%" }`
pub(super) fn pseudo(node: &Node) -> Result<Magnitude, String> {
    match node.as_map() {
        Some([entry]) if entry.key == "pseudo" => magnitude(&entry.value).map(Magnitude::pseudo),
        _ => Err(expected("a chance such as \"25%\" or `{ pseudo = \"25%\" }`", node)),
    }
}

pub(super) fn span(node: &Node) -> Result<Span, String> {
    let Some(levels) = items(node) else {
        return single(node).ok_or_else(|| expected("a time such as 1.5, \"250ms\" or \"3 turns\"", node));
    };
    let (mut numbers, mut shared) = (Vec::new(), None);
    for (node, level) in levels.iter().zip(1..) {
        let Some(Span { amount: Magnitude::Number(number), clock }) = single(node) else {
            return Err(expected(format_args!("a time for level {level}"), node));
        };
        if *shared.get_or_insert(clock) != clock {
            return Err("this mixes seconds and turns; for turns write \"[1, 2, 3] turns\"".into());
        }
        numbers.push(number);
    }
    Ok(Span { amount: Magnitude::ByLevel(numbers), clock: shared.unwrap_or_default() })
}

pub(super) fn lifetime(node: &Node) -> Result<Lifetime, String> {
    node.as_text().map_or_else(|| span(node).map(Lifetime::For), |text| Ok(text.into()))
}

pub(super) fn data(node: &Node, depth: usize) -> Result<Data, String> {
    if depth > Data::MAX_DEPTH {
        Err(Data::too_deep())
    } else if let Some(flag) = node.as_bool() {
        Ok(Data::Flag(flag))
    } else if let Some(number) = node.as_number() {
        let whole = number.to_i128().filter(|_| !number.text().contains('.'));
        (whole.and_then(|whole| whole.try_into().ok()).map(Data::Integer))
            .or_else(|| Some(number.to_f64()).filter(|number| number.is_finite()).map(Data::Number))
            .ok_or_else(|| expected("a finite number", node))
    } else if let Some(text) = node.as_text() {
        Ok(text.into())
    } else if let Some(entries) = node.as_map() {
        let entries = entries.iter().map(|entry| Ok((entry.key.clone(), data(&entry.value, depth + 1)?)));
        entries.collect::<Result<_, _>>().map(Data::Table)
    } else {
        let items = items(node).ok_or_else(|| expected("a flag, a number, text, a list or a map", node))?;
        items.iter().map(|item| data(item, depth + 1)).collect::<Result<_, _>>().map(Data::List)
    }
}

/// TOML reads `Damage.Fire = 1` as a map within a map. This finds such a key in a table of numbers by tag.
pub(super) fn unquoted_tag(table: &dyn Any, node: &Node) -> Option<String> {
    let entries = node.as_map().filter(|_| table.is::<Table<Magnitude>>())?;
    let first = entries.iter().find(|entry| entry.value.as_map().is_some_and(|inner| !inner.is_empty()));
    let keys = iter::successors(Some(first?), |entry| entry.value.as_map()?.first());
    Some(keys.map(|entry| entry.key.as_str()).collect::<Vec<_>>().join("."))
}

/// An amount or a time in the notation of text, if any of it is in quotes.
pub(super) fn spelling(node: &Node) -> Option<String> {
    let Some(levels) = items(node) else { return node.as_text().map(Into::into) };
    levels.iter().find_map(Node::as_text)?;
    let text =
        |level: &Node| level.as_text().map(String::from).or_else(|| Some(level.as_number()?.text().into()));
    Some(format!("[{}]", levels.iter().map(text).collect::<Option<Vec<_>>>()?.join(", ")))
}
