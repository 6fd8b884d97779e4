//! A variant's change to one value of the content.

use attr_core::content::{
    Clock, Content, Lifetime, Magnitude, Span,
    part::{Part, View},
};

use super::{
    document::{Node, Value},
    reader::unknown,
};
use crate::path;

/// The keys at the top of a content file.
pub(crate) fn content_keys() -> Vec<&'static str> {
    match Content::default().view() {
        View::Record(fields) => fields.iter().map(|field| field.name).collect(),
        _ => Vec::new(),
    }
}

/// Puts `new` at `path`. As in a content file, a list of one item stands for that item, and a record
/// for its first field. So `on_hit.damage` reaches `on_hit[0].damage.amount`.
pub(crate) fn set(part: &mut dyn Part, path: &str, new: &Node) -> Result<(), String> {
    let is_list = path.is_empty() && matches!(new.value, Value::List(_));
    match part.view() {
        View::Optional(optional) => set(optional.fill(), path, new),
        View::Record(mut fields) => {
            let (step, rest) = path::split(path, [""; 0]);
            match fields.iter().position(|field| field.name == step || path.is_empty()) {
                Some(place) => set(fields[place].part, rest, new),
                None => Err(unknown("key", step, fields.iter().map(|field| field.name))),
            }
        }
        View::List(table) if table.is_table() && !path.is_empty() => {
            let names: Vec<_> = (0..table.count()).filter_map(|place| table.name(place).cloned()).collect();
            let (step, rest) = path::split(path, &names);
            match names.iter().position(|name| name == step).and_then(|place| table.item(place)) {
                Some(entry) => set(entry, rest, new),
                None => Err(unknown("name", step, names.iter().map(|name| name.as_str()))),
            }
        }
        View::List(table) if table.is_table() => Err("this is a table; name one of its entries".into()),
        View::List(list) => match &new.value {
            Value::List(items) if is_list && !items.first().is_some_and(is_number_for(list.item(0))) => {
                (0..list.count()).rev().for_each(|place| list.delete(place));
                items.iter().try_for_each(|item| set(list.append(), "", item))
            }
            _ if path.starts_with(|c: char| c == '[' || c.is_ascii_digit()) => {
                let (place, rest) = path::split_place(path, list.count())?;
                list.item(place).map_or(Ok(()), |item| set(item, rest, new))
            }
            _ => match list.count() {
                0 => set(list.append(), path, new),
                1 => list.item(0).map_or(Ok(()), |item| set(item, path, new)),
                count => Err(format!("this list has {count} items; choose one, from [0] to [{}]", count - 1)),
            },
        },
        View::Choice(choice) => {
            let variants = choice.variants().iter().map(|variant| variant.name);
            let (step, rest) = match &new.value {
                Value::Text(name) if path.is_empty() && variants.clone().any(|it| it == name) => {
                    choice.choose(name);
                    return Ok(());
                }
                _ if path.is_empty() => (choice.chosen(), ""),
                _ => path::split(path, [""; 0]),
            };
            match (step == choice.chosen(), choice.chosen(), choice.payload()) {
                (true, _, Some(payload)) => set(payload, rest, new),
                (true, ..) => Err(format!("expected one of: {}", variants.collect::<Vec<_>>().join(", "))),
                (false, chosen, _) => Err(format!("the content has `{chosen}` here, not `{step}`")),
            }
        }
        View::Magnitude(Magnitude::ByLevel(numbers)) if !path.is_empty() => {
            match (path::split_place(path, numbers.len())?, magnitude(new)?) {
                ((place, ""), Magnitude::Number(number)) => numbers[place] = number,
                _ => return Err("expected a number".into()),
            }
            Ok(())
        }
        _ if !path.is_empty() => Err(format!("this is a single value, so it has no `{path}`")),
        leaf => set_leaf(leaf, new),
    }
}

/// Whether a list of numbers is one magnitude by level for the list's item, and not the new items.
fn is_number_for(item: Option<&mut dyn Part>) -> impl Fn(&Node) -> bool + use<> {
    let is_compound = item.is_some_and(|item| matches!(item.view(), View::Record(_) | View::Choice(_)));
    move |first| is_compound && matches!(first.value, Value::Integer(_) | Value::Float(_))
}

fn set_leaf(leaf: View<'_>, new: &Node) -> Result<(), String> {
    let whole = || match magnitude(new) {
        Ok(Magnitude::Number(number)) if number.fract() == 0.0 => Ok(number as i64),
        _ => Err("expected a whole number"),
    };
    match (leaf, &new.value) {
        (View::Flag(flag), Value::Flag(given)) => *flag = *given,
        (View::Flag(_), _) => return Err("expected true or false".into()),
        (View::Count(count), _) => *count = whole()?.try_into().map_err(|_| "it is out of range")?,
        (View::Layer(layer), _) => *layer = whole()?.try_into().map_err(|_| "it is out of range")?,
        (View::Text(text), Value::Text(given)) => text.clone_from(given),
        (View::Name(_, name), Value::Text(given)) => *name = given.as_str().into(),
        (View::Magnitude(amount), _) => *amount = magnitude(new)?,
        (View::Span(span), Value::Text(given)) => *span = given.as_str().into(),
        (View::Lifetime(lifetime), Value::Text(given)) => *lifetime = given.as_str().into(),
        // A bare number keeps the clock, so that a sweep can vary a number of turns.
        (View::Span(span) | View::Lifetime(Lifetime::For(span @ Span { clock: Clock::Turns, .. })), _) => {
            span.amount = magnitude(new)?;
        }
        (View::Lifetime(lifetime), _) => *lifetime = Span::seconds(magnitude(new)?).into(),
        _ => return Err("expected text in quotes".into()),
    }
    Ok(())
}

fn magnitude(node: &Node) -> Result<Magnitude, &'static str> {
    match &node.value {
        Value::Integer(number) => Ok((*number as f64).into()),
        Value::Float(number) => Ok((*number).into()),
        Value::Text(text) => Ok(text.as_str().into()),
        Value::List(items) => {
            let number = |item| match magnitude(item)? {
                Magnitude::Number(number) => Ok(number),
                _ => Err("expected a number for each level"),
            };
            items.iter().map(number).collect::<Result<_, _>>().map(Magnitude::ByLevel)
        }
        Value::Flag(_) | Value::Table(_) => Err("expected a number, a list by level or a formula"),
    }
}
