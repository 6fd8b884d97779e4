//! Saving numbers as they were typed, such as `-40%` for -0.4.
//!
//! Such a number passes through the writer as a formula with that text. No real formula reads as a number.

use alloc::{string::ToString, vec::Vec};

use crate::content::{
    Lifetime, Magnitude, Name, Segment,
    spelling::Spellings,
    written::{Entries, Written},
};

/// Gives each number of `fields` the text that it has in `new`, unless its file has that already.
pub(super) fn spell(fields: &mut Entries, old: &Spellings, new: &Spellings) {
    for (path, text) in new.iter().filter(|&(path, text)| old.get(path) != Some(text)) {
        let Some((first, rest)) = path.split_first() else { continue };
        let found = rest.iter().fold(named(fields, first), |written, segment| within(written?, segment));
        match found {
            Some(Written::Magnitude(amount)) if *amount == text.into() => {
                *amount = Magnitude::Formula(text.into());
            }
            Some(Written::Time(time)) if *time == Lifetime::from(text).to_string() => *time = text.into(),
            _ => {}
        }
    }
}

/// Undoes [`spell`], to compare with what a file reads as.
pub(super) fn plain(written: &Written) -> Written {
    let mut written = written.clone();
    unspell(&mut written);
    written
}

fn unspell(written: &mut Written) {
    match written {
        Written::Magnitude(amount) => *amount = amount.to_string().as_str().into(),
        Written::Time(time) => *time = Lifetime::from(time.as_str()).to_string(),
        Written::List(items) => items.iter_mut().for_each(unspell),
        Written::Table(entries) | Written::Record { fields: entries, .. } => {
            entries.iter_mut().for_each(|(_, entry)| unspell(entry));
        }
        Written::Choice(_, Some(payload)) => unspell(payload),
        _ => {}
    }
}

/// Each level of a typed list such as `[10%, 0.2]`.
pub(super) fn levels(amount: &Magnitude) -> Option<Vec<Written>> {
    let Magnitude::Formula(formula) = amount else { return None };
    let Magnitude::ByLevel(_) = formula.text().into() else { return None };
    let texts = formula.text().trim_matches(['[', ']', ' ']).split_terminator(',');
    Some(texts.map(|text| Written::Magnitude(Magnitude::Formula(text.trim().into()))).collect())
}

fn named<'a>(entries: &'a mut Entries, segment: &Segment) -> Option<&'a mut Written> {
    let is_it = |name: &Name| {
        matches!(segment, Segment::Key(key) if name == *key)
            || matches!(segment, Segment::Entry(key) if name == key)
    };
    entries.iter_mut().find(|(name, _)| is_it(name)).map(|(_, entry)| entry)
}

fn within<'a>(written: &'a mut Written, segment: &Segment) -> Option<&'a mut Written> {
    match (written, segment) {
        (Written::List(items), Segment::Item(place)) => items.get_mut(*place),
        (Written::Table(entries) | Written::Record { fields: entries, .. }, _) => named(entries, segment),
        (Written::Choice(name, payload), Segment::Key(key)) if name == key => payload.as_deref_mut(),
        _ => None,
    }
}
