//! Builds one struct from a row, and finds every cell that stops it.

use alloc::vec::Vec;

use serde::de::{
    DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, MapAccess, value::MapAccessDeserializer,
};

use super::{
    bases::{self, Given},
    cell::CellValue,
    fault::Fault,
    layout::{Layout, Slot},
    probe::Placeholder,
};
use crate::{
    document::{Error, ErrorKind},
    schema::AttributeData,
};

/// Why a row made no struct.
#[derive(Debug)]
pub(super) enum Flaw {
    /// The field needs a value and has none. Only an open struct has fields without a slot.
    Missing(Option<Slot>, &'static str),
    /// With the line inside the cell's value, if that is known.
    Cell(Slot, Option<u32>, Fault),
    Row(Fault),
}

/// What serde is given for one field.
#[derive(Clone, Copy)]
enum Source<'a> {
    Whole(f64),
    Fraction(f64),
    Cell(CellValue<'a>),
    Placeholder(Placeholder),
}

impl Source<'_> {
    fn relax(&mut self) -> bool {
        if let Self::Cell(cell) = self { cell.relax() } else { false }
    }
}

/// `given` has an item for each attribute, and `others` one for each other cell that has a value.
/// The result is `None` if any cell was bad or any flaw is found.
pub(super) fn build<T: AttributeData + DeserializeOwned>(
    layout: &Layout,
    given: &[Given],
    others: &[(Slot, CellValue<'_>)],
    flaws: &mut Vec<Flaw>,
) -> Option<T> {
    for (slot, field) in T::FIELDS.iter().enumerate() {
        if given[slot] == Given::Blank && bases::is_required(field) {
            flaws.push(Flaw::Missing(Some(slot), field.name()));
        }
    }
    let bases = bases::settle(T::SCHEMA, given, |slot, error| {
        flaws.push(Flaw::Cell(slot, None, Fault::OutOfRange(error)));
    });
    let numbers = (T::FIELDS.iter().zip(&bases)).map(|(field, &base)| {
        if field.kind().is_integer() { Source::Whole(base) } else { Source::Fraction(base) }
    });
    let entries = (numbers.enumerate().chain(others.iter().map(|&(slot, cell)| (slot, Source::Cell(cell)))))
        .filter_map(|(slot, source)| Some((layout.fields[slot].serde_name.as_deref()?, source)));
    let is_sound = !given.contains(&Given::Bad);
    let mut row = deserialize::<T>(layout, entries.collect(), is_sound, flaws)?;
    // The table has the last word, and reaches the fields that serde skips.
    bases.into_iter().enumerate().for_each(|(slot, base)| row.__write(slot, base));
    (is_sound && flaws.is_empty()).then_some(row)
}

/// Serde stops at its first error, so each field that fails is replaced, and it is run again.
fn deserialize<T: DeserializeOwned>(
    layout: &Layout,
    mut entries: Vec<(&str, Source<'_>)>,
    is_sound: bool,
    flaws: &mut Vec<Flaw>,
) -> Option<T> {
    let mut replaced: Vec<&str> = Vec::new();
    loop {
        let mut record = Record { entries: &entries, next: 0, failed: None };
        let error = match T::deserialize(MapAccessDeserializer::new(&mut record)) {
            Ok(row) => return Some(row),
            Err(error) => error,
        };
        match (record.failed, error.kind) {
            // A type that refuses a made-up value is left out, which still lets the others be read.
            (Some(index), _) if matches!(entries[index].1, Source::Placeholder(_)) => {
                entries.remove(index);
            }
            (Some(index), kind) => {
                if entries[index].1.relax() {
                    continue;
                }
                let name = entries[index].0;
                flaws.push(Flaw::Cell(layout.serde_slot(name)?, error.line, kind.into()));
                entries[index].1 = Source::Placeholder(Placeholder::default());
                replaced.push(name);
            }
            (None, ErrorKind::MissingField(name)) if !replaced.contains(&name) => {
                flaws.push(Flaw::Missing(layout.serde_slot(name), name));
                entries.push((name, Source::Placeholder(Placeholder::default())));
                replaced.push(name);
            }
            (None, kind) => {
                // A flattened field is read after the last entry, so its refusal names none.
                if entries.iter_mut().fold(false, |any, (_, source)| any | source.relax()) {
                    continue;
                }
                if let Some((_, Source::Placeholder(last))) = entries.last_mut()
                    && let Some(next) = last.next()
                {
                    *last = next;
                    continue;
                }
                // After another fault, this one may be about a made-up value.
                if is_sound && flaws.is_empty() {
                    flaws.push(Flaw::Row(kind.into()));
                }
                return None;
            }
        }
    }
}

struct Record<'a> {
    entries: &'a [(&'a str, Source<'a>)],
    next: usize,
    /// The entry whose value was refused.
    failed: Option<usize>,
}

impl<'de> MapAccess<'de> for Record<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.entries.get(self.next).map(|(name, _)| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let index = self.next;
        self.next += 1;
        let result =
            match self.entries.get(index).ok_or_else(|| Error::custom("the row has no more cells"))?.1 {
                Source::Whole(value) if value < 0.0 => seed.deserialize((value as i64).into_deserializer()),
                Source::Whole(value) => seed.deserialize((value as u64).into_deserializer()),
                Source::Fraction(value) => seed.deserialize(value.into_deserializer()),
                Source::Cell(cell) => seed.deserialize(cell),
                Source::Placeholder(placeholder) => seed.deserialize(placeholder),
            };
        result.inspect_err(|_| self.failed = Some(index))
    }
}
