//! Finding and resetting parts of content by their shape.

use attr_core::content::{
    Content, Segment,
    part::{List, Part, View},
};

/// The step to a list's item or a table's entry.
pub(super) fn step(list: &mut dyn List, place: usize) -> Segment {
    list.name(place).map_or(Segment::Item(place), |name| Segment::Entry(name.clone()))
}

/// Where in a list or a table a step leads.
pub(super) fn place_of(list: &mut dyn List, segment: &Segment) -> Option<usize> {
    (0..list.count()).find(|&place| step(list, place) == *segment)
}

/// The part at `path`, if it is there.
pub(super) fn find<'a>(part: &'a mut dyn Part, path: &[Segment]) -> Option<&'a mut dyn Part> {
    if path.is_empty() && !matches!(part.view(), View::Optional(_)) {
        return Some(part);
    }
    let inner = match (part.view(), path.first()) {
        (View::Optional(optional), _) => return find(optional.get()?, path),
        (View::Record(fields), Some(Segment::Key(key))) => {
            fields.into_iter().find(|field| field.name == *key)?.part
        }
        (View::Choice(choice), Some(Segment::Key(key))) if choice.chosen() == *key => choice.payload()?,
        (View::List(list), Some(segment)) => {
            let place = place_of(list, segment)?;
            list.item(place)?
        }
        _ => return None,
    };
    find(inner, &path[1..])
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
        part.assign(blank);
    }
}
