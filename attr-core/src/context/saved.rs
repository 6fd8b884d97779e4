//! A context by name, for saves.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    ContextField, EffectContext,
    field::Shape,
    reader::{Limits, Translate},
};
use crate::schema::NumberKind;

/// Every field of a context but those marked `skip`. Fields at their default are kept too, so
/// that changing a default does not change what was saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedContext {
    flags: BTreeMap<String, bool>,
    numbers: BTreeMap<String, f64>,
    /// Other types, and numbers that an `f64` in a text file would not keep.
    data: BTreeMap<String, SavedData>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedData {
    /// Bytes do not say what they are, so they are read only by the type that wrote them.
    /// Empty if the value could not be written.
    #[serde(rename = "type")]
    type_name: String,
    bytes: Vec<u8>,
}

impl SavedContext {
    pub(crate) fn of<C: EffectContext>(context: &C) -> Self {
        let mut saved = Self::default();
        for (place, field) in C::FIELDS.iter().enumerate() {
            let (name, number) = (field.name().into(), context.__number(place));
            match field.shape {
                Shape::Flag => _ = saved.flags.insert(name, number != 0.0),
                Shape::Number(kind) if holds(kind, number) => _ = saved.numbers.insert(name, number),
                _ => {
                    let mut data = SavedData { type_name: field.type_name().into(), bytes: Vec::new() };
                    if context.__cell(place).write(&mut data.bytes, Limits::SAVE).is_err() {
                        data = SavedData { type_name: String::new(), bytes: Vec::new() };
                    }
                    saved.data.insert(name, data);
                }
            }
        }
        saved
    }

    /// The context, and the saved names that no field could take. A field that the save does not
    /// fill has its default.
    pub(crate) fn restore<C: EffectContext>(&self, translate: Translate<'_>) -> (C, Vec<String>) {
        let mut context = C::default();
        let mut lost = Vec::new();
        let mut filled = alloc::vec![false; C::FIELDS.len()];
        let mut fill = |name: &String, store: &dyn Fn(&mut C, usize, &ContextField) -> bool| match self
            .place_of::<C>(name)
        {
            Some(place) if !filled[place] && store(&mut context, place, &C::FIELDS[place]) => {
                filled[place] = true;
            }
            _ => lost.push(name.clone()),
        };
        let set = |context: &mut C, place, fits: bool, number| {
            fits.then(|| context.__set_number(place, number)).is_some()
        };
        for (name, &flag) in &self.flags {
            fill(name, &|context, place, field| {
                set(context, place, field.shape == Shape::Flag, f64::from(flag))
            });
        }
        for (name, &number) in &self.numbers {
            fill(name, &|context, place, field| {
                set(context, place, matches!(field.shape, Shape::Number(kind) if holds(kind, number)), number)
            });
        }
        for (name, data) in &self.data {
            fill(name, &|context, place, field| {
                data.type_name == field.type_name() && data.store(context, place, translate)
            });
        }
        lost.sort_unstable();
        (context, lost)
    }

    /// An alias counts only if the save does not hold the field under its own name too.
    fn place_of<C: EffectContext>(&self, name: &str) -> Option<usize> {
        let is_saved = |name| {
            self.flags.contains_key(name) || self.numbers.contains_key(name) || self.data.contains_key(name)
        };
        C::FIELDS.iter().position(|field| {
            field.name() == name || field.aliases().contains(&name) && !is_saved(field.name())
        })
    }
}

impl SavedData {
    fn store<C: EffectContext>(&self, context: &mut C, place: usize, translate: Translate<'_>) -> bool {
        // Bytes left over mean that the type has changed under its name, and then none are trusted.
        let (mut trial, mut bytes) = (context.clone(), &*self.bytes);
        let is_whole =
            trial.__cell_mut(place).read(&mut bytes, Limits::SAVE, translate).is_ok() && bytes.is_empty();
        if is_whole {
            *context = trial;
        }
        is_whole
    }
}

/// Whether `number` is a value of that type which an `f64` tells from its neighbours.
fn holds(kind: NumberKind, number: f64) -> bool {
    let (low, high) = kind.range();
    let is_exact = libm::trunc(number) == number && number.abs() < NumberKind::F64.last_exact();
    (low..=high).contains(&number) && (is_exact || !kind.is_integer())
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    use super::{EffectContext, SavedContext};
    use crate::context::reader::UNCHANGED;

    #[derive(EffectContext, Clone, Debug, PartialEq)]
    #[context(crate = crate)]
    struct Old {
        critical: bool,
        scale: f32,
        bounces: u16,
        seed: u64,
        #[context(local, default = vec![1])]
        path: Vec<u8>,
        marks: Vec<u8>,
        #[context(skip)]
        cache: u8,
    }

    fn old() -> Old {
        Old {
            critical: true,
            scale: 0.1,
            bounces: 300,
            seed: u64::MAX - 1,
            path: vec![7; 999],
            marks: vec![200],
            cache: 0,
        }
    }

    #[test]
    fn a_save_keeps_every_field_but_skipped_ones() {
        let bytes = postcard::to_allocvec(&SavedContext::of(&Old { cache: 9, ..old() })).unwrap();
        let saved: SavedContext = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(saved.restore(UNCHANGED), (old(), vec![]));
        assert_eq!((saved.flags["critical"], saved.numbers["scale"]), (true, 0.1));
    }

    #[test]
    fn a_number_that_text_cannot_hold_is_saved_as_bytes() {
        let saved = SavedContext::of(&Old { scale: f32::INFINITY, ..old() });
        assert!(!saved.numbers.contains_key("scale"));
        assert_eq!(saved.restore::<Old>(UNCHANGED).0.scale, f32::INFINITY);
    }

    #[test]
    fn a_changed_context_takes_what_it_can_and_lists_the_rest() {
        #[derive(EffectContext, Clone, Debug, PartialEq)]
        #[context(crate = crate)]
        struct New {
            #[context(default = 4)]
            added: u8,
            marks: Vec<i8>,
            bounces: u8,
            scale: f64,
            #[context(alias = "critical")]
            crit: bool,
        }

        let (new, lost) = SavedContext::of(&old()).restore::<New>(UNCHANGED);
        assert_eq!(new, New { added: 4, marks: vec![], bounces: 0, scale: 0.1, crit: true });
        assert_eq!(lost, ["bounces", "marks", "path", "seed"]);
    }

    #[test]
    fn bytes_left_over_lose_the_field() {
        let mut saved = SavedContext::of(&old());
        saved.data.get_mut("path").unwrap().bytes.push(0);
        assert_eq!(saved.restore(UNCHANGED), (Old { path: vec![1], ..old() }, vec!["path".into()]));
    }

    #[test]
    fn calculations_write_numbers_rounded_and_saturated() {
        let mut context = old();
        for (place, value) in [(0, 0.0), (1, f64::NAN), (2, 2.5), (3, -1.0), (4, 5.0)] {
            context.__set_number(place, value);
        }
        assert_eq!(context, Old { critical: false, bounces: 3, seed: 0, ..old() });
        assert_eq!([0, 1, 2, 4].map(|place| context.__number(place)), [0.0, 0.1, 3.0, 0.0]);
    }
}
