//! Content as it is stored: a tree without the fields that are at their defaults or inherited.

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::{
    Content, ContentError, Data, Lifetime, Magnitude, Name, Path, Problem, ProblemKind, Segment, Span,
    extends::own_keys,
    inheritance::Keys,
    part::{Part, View, has_alternative},
    walk::{MAX_PATH, too_deep},
};

/// Parts that would read back the same are equal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Written {
    Flag(bool),
    Count(u32),
    Layer(i8),
    Text(String),
    Data(Data),
    Magnitude(Magnitude),
    /// A span or a lifetime, in its notation.
    Time(String),
    List(Vec<Written>),
    Table(Entries),
    Record {
        /// The field that a file may give alone in place of the record.
        first: &'static str,
        fields: Entries,
    },
    Choice(&'static str, Option<Box<Written>>),
}

pub(crate) type Entries = Vec<(Name, Written)>;

impl Written {
    /// The top-level keys of `content`.
    pub(crate) fn content(content: &Content) -> Result<Entries, ContentError> {
        let mut content = content.clone();
        content.apply_extends();
        match Self::of(&mut content, 0) {
            Some(Self::Record { fields, .. }) => Ok(fields),
            _ => Err(ContentError::of(Problem::error(ProblemKind::Limit, &Path::default(), too_deep()))),
        }
    }

    /// Only what a definition that `extends` another gives itself, even if that is a default.
    fn own(part: &mut dyn Part, own: &Keys, depth: usize) -> Option<Self> {
        match part.view() {
            View::Optional(optional) => Self::own(optional.fill(), own, depth),
            View::Record(fields) => {
                let first = fields.first()?.name;
                let set = fields
                    .into_iter()
                    .filter_map(|field| Some((own.0.get(&Segment::Key(field.name))?, field)));
                let fields =
                    set.map(|(own, field)| Some((field.name.into(), Self::own(field.part, own, depth + 1)?)));
                Some(Self::Record { first, fields: fields.collect::<Option<_>>()? })
            }
            View::Choice(choice) => {
                let (name, none) = (choice.chosen(), Keys::default());
                let own = own.0.get(&Segment::Key(name)).unwrap_or(&none);
                Some(match choice.payload() {
                    Some(payload) => Self::Choice(name, Some(Self::own(payload, own, depth + 1)?.into())),
                    None => Self::Choice(name, None),
                })
            }
            _ => {
                let mut written = Self::of(part, depth)?;
                if let Self::Table(entries) = &mut written {
                    entries.retain(|(name, _)| own.0.contains_key(&Segment::Entry(name.clone())));
                }
                Some(written)
            }
        }
    }

    /// `None` if it is nested too deeply.
    fn of(part: &mut dyn Part, depth: usize) -> Option<Self> {
        if depth > MAX_PATH {
            return None;
        }
        if let Some(own) = own_keys(part).cloned() {
            return Self::own(part, &own, depth);
        }
        Some(match part.view() {
            View::Flag(flag) => Self::Flag(*flag),
            View::Count(count) => Self::Count(*count),
            View::Layer(layer) => Self::Layer(*layer),
            View::Text(text) => Self::Text(text.clone()),
            View::Data(data) => Self::Data(data.clone()),
            View::Name(_, name) => Self::Text(name.to_string()),
            View::Magnitude(Magnitude::Formula(formula)) => Self::Magnitude(formula.text().into()),
            View::Magnitude(magnitude) => Self::Magnitude(magnitude.clone()),
            View::Span(span) => Self::Time(Span::from(format!("{span}").as_str()).to_string()),
            View::Lifetime(lifetime) => {
                Self::Time(Lifetime::from(format!("{lifetime}").as_str()).to_string())
            }
            // An absent part is at its default, so its record has left it out.
            View::Optional(optional) => Self::of(optional.fill(), depth)?,
            View::List(table) if table.is_table() => {
                let entries = (0..table.count()).map(|place| {
                    Some((table.name(place)?.clone(), Self::of(table.item(place)?, depth + 1)?))
                });
                Self::Table(entries.collect::<Option<_>>()?)
            }
            View::List(list) => {
                let items = (0..list.count()).map(|place| Self::of(list.item(place)?, depth + 1));
                Self::List(items.collect::<Option<_>>()?)
            }
            View::Record(mut fields) => {
                let (first, is_waived) = (fields.first()?.name, has_alternative(&mut fields));
                let set =
                    fields.into_iter().filter(|field| (field.required && !is_waived) || !field.is_default);
                let fields = set.map(|field| Some((field.name.into(), Self::of(field.part, depth + 1)?)));
                Self::Record { first, fields: fields.collect::<Option<_>>()? }
            }
            View::Choice(choice) => match (choice.chosen(), choice.payload()) {
                (name, Some(payload)) => Self::Choice(name, Some(Self::of(payload, depth + 1)?.into())),
                (name, None) => Self::Choice(name, None),
            },
        })
    }
}

/// Whether a file would say the same of both, which are of one type. What they inherit does not count.
pub fn is_written_alike(a: &mut dyn Part, b: &mut dyn Part) -> bool {
    if own_keys(a).is_none() && own_keys(b).is_none() {
        return a.equals(b);
    }
    Written::of(a, 0) == Written::of(b, 0)
}

/// Each single value that a file would give for `part`, as the words that lead to it and its text.
pub fn written_values(part: &mut dyn Part) -> Vec<(String, String)> {
    fn gather(written: &Written, place: &str, values: &mut Vec<(String, String)>) {
        let mut within = |word: &str, inner| gather(inner, format!("{place} {word}").trim_start(), values);
        let text = match written {
            Written::Flag(flag) => flag.to_string(),
            Written::Count(count) => count.to_string(),
            Written::Layer(layer) => layer.to_string(),
            Written::Text(text) | Written::Time(text) => text.clone(),
            Written::Magnitude(magnitude) => magnitude.to_string(),
            Written::Data(data) => format!("{data:?}"),
            Written::Choice(name, None) => (*name).into(),
            Written::Choice(name, Some(payload)) => return within(name, payload),
            Written::List(items) if !items.is_empty() => {
                return items
                    .iter()
                    .zip(1_usize..)
                    .for_each(|(item, place)| within(&place.to_string(), item));
            }
            Written::Table(entries) | Written::Record { fields: entries, .. } if !entries.is_empty() => {
                return entries.iter().for_each(|(name, entry)| within(name, entry));
            }
            _ => "(empty)".into(),
        };
        values.push((place.into(), text));
    }
    let mut values = Vec::new();
    Written::of(part, 0).iter().for_each(|written| gather(written, "", &mut values));
    values
}
