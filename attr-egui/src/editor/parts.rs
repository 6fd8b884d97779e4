//! Finding and resetting parts of content by their shape.

use attr_core::content::{
    Content, Segment,
    part::{List, Part, View},
};

/// The step to a list's item or a table's entry.
pub(super) fn step(list: &mut dyn List, place: usize) -> Segment {
    list.name(place).map_or(Segment::Item(place), |name| Segment::Entry(name.clone()))
}

/// The definition or setting at `path`.
pub(super) fn find<'a>(part: &'a mut dyn Part, path: &[Segment]) -> Option<&'a mut dyn Part> {
    let Some((first, rest)) = path.split_first() else { return Some(part) };
    let inner = match part.view() {
        View::Record(fields) => fields.into_iter().find(|field| Segment::Key(field.name) == *first)?.part,
        View::List(list) => {
            let place = (0..list.count()).find(|&place| step(list, place) == *first)?;
            list.item(place)?
        }
        _ => return None,
    };
    find(inner, rest)
}

/// Makes all that leads to `path` at its defaults, and gives the part there.
pub(super) fn grow<'a>(part: &'a mut dyn Part, path: &[Segment]) -> Option<&'a mut dyn Part> {
    let Some((first, rest)) = path.split_first() else { return Some(part) };
    let inner = match (part.view(), first) {
        (View::Optional(optional), _) => return grow(optional.fill(), path),
        (View::List(list), _) => list.append(),
        (View::Record(fields), Segment::Key(key)) => {
            fields.into_iter().find(|field| field.name == *key)?.part
        }
        (View::Choice(choice), Segment::Key(key)) => {
            choice.choose(key);
            choice.payload()?
        }
        _ => return None,
    };
    grow(inner, rest)
}

/// Gives the field at `path` what a file that leaves it out would. A field's default can differ
/// from its type's, so it is taken from a blank record.
pub(super) fn reset(part: &mut dyn Part, path: &[Segment]) {
    if let Some(blank) = grow(&mut Content::default(), path) {
        copy(blank, part);
    }
}

/// Both are of one type, and any table in `from` is empty.
fn copy(from: &mut dyn Part, to: &mut dyn Part) {
    match (from.view(), to.view()) {
        (View::Flag(from), View::Flag(to)) => *to = *from,
        (View::Count(from), View::Count(to)) => *to = *from,
        (View::Layer(from), View::Layer(to)) => *to = *from,
        (View::Text(from), View::Text(to)) => to.clone_from(from),
        (View::Name(_, from), View::Name(_, to)) => to.clone_from(from),
        (View::Magnitude(from), View::Magnitude(to)) => to.clone_from(from),
        (View::Span(from), View::Span(to)) => to.clone_from(from),
        (View::Lifetime(from), View::Lifetime(to)) => to.clone_from(from),
        (View::Optional(from), View::Optional(to)) => match from.get() {
            Some(from) => copy(from, to.fill()),
            None => to.clear(),
        },
        (View::List(from), View::List(to)) => {
            (0..to.count()).rev().for_each(|place| to.delete(place));
            (0..from.count()).for_each(|place| _ = from.item(place).map(|item| copy(item, to.append())));
        }
        (View::Record(from), View::Record(to)) => {
            from.into_iter().zip(to).for_each(|(from, to)| copy(from.part, to.part));
        }
        (View::Choice(from), View::Choice(to)) => {
            to.choose(from.chosen());
            from.payload().zip(to.payload()).into_iter().for_each(|(from, to)| copy(from, to));
        }
        _ => {}
    }
}
