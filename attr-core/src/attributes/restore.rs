//! Bringing a save back, into a struct that may have changed since.

use alloc::{collections::BTreeSet, string::String, vec, vec::Vec};
use core::{borrow::Borrow, error::Error, fmt};

use super::{
    modifier::Modifier,
    pool_state::{Pending, PoolState},
    save::{SavedAnchor, SavedAttribute, SavedAttributes, SavedModifier, SavedState, VERSION},
    stack::{Entry, Stack},
    state::Attributes,
};
use crate::schema::{AttributeData, AttributeType, Brief, FieldInfo, Number, PoolPolicy, Schema};

/// Why a save was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// Its format is not one that this release reads.
    #[non_exhaustive]
    UnknownVersion {
        /// The save's format version.
        version: u32,
    },
    /// It was made from another struct.
    #[non_exhaustive]
    WrongStruct {
        /// The struct's name in the save.
        saved: String,
        /// The name of the struct that was asked for.
        expected: &'static str,
    },
    /// It holds something that no save could.
    #[non_exhaustive]
    Corrupt {
        /// The attribute's name in the save.
        attribute: String,
        /// What is wrong with it.
        fault: &'static str,
    },
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownVersion { version } => {
                write!(f, "the save has format version {version}, and this release reads version {VERSION}")
            }
            Self::WrongStruct { saved, expected } => write!(
                f,
                "the save is of `{saved}`, not `{expected}`; if the struct was renamed, give it `alias = {saved:?}`"
            ),
            Self::Corrupt { attribute, fault } => write!(f, "the save is corrupt: `{attribute}` {fault}"),
        }
    }
}

impl Error for RestoreError {}

/// One way in which a restored character differs from its save.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RestoreNote {
    /// The struct has no field for a saved attribute, so it and its modifiers were left out.
    #[non_exhaustive]
    Dropped {
        /// The attribute's name in the save.
        name: String,
        /// How many modifiers it had.
        modifiers: usize,
    },
    /// The save lacks an attribute, so it has its default. A pool with no default is full.
    #[non_exhaustive]
    Defaulted {
        /// The attribute's name.
        attribute: &'static str,
    },
    /// A base or a pool's amount had to move, because its limits have.
    #[non_exhaustive]
    Adjusted {
        /// The attribute's name.
        attribute: &'static str,
        /// The number in the save.
        saved: f64,
        /// The number now.
        restored: f64,
    },
    /// An attribute has become a pool, so its modifiers were left out.
    #[non_exhaustive]
    BecamePool {
        /// The attribute's name.
        attribute: &'static str,
        /// How many modifiers it had.
        modifiers: usize,
    },
}

impl fmt::Display for RestoreNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lost = match self {
            Self::Dropped { name, modifiers } => {
                write!(f, "`{name}` is no longer an attribute").map(|()| *modifiers)
            }
            Self::BecamePool { attribute, modifiers } => {
                write!(f, "{attribute} is now a pool").map(|()| *modifiers)
            }
            Self::Defaulted { attribute } => {
                return write!(f, "{attribute} was not saved and has its default");
            }
            Self::Adjusted { attribute, saved, restored } => {
                return write!(
                    f,
                    "{attribute} was saved as {} and is now {}",
                    Brief(*saved),
                    Brief(*restored)
                );
            }
        };
        match lost? {
            0 => Ok(()),
            1 => f.write_str(", and its modifier was dropped"),
            count => write!(f, ", and its {count} modifiers were dropped"),
        }
    }
}

/// Everything that could not be restored as it was saved. `Display` writes one note on each line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RestoreReport(Vec<RestoreNote>);

impl RestoreReport {
    /// Whether every base, modifier and pool came back as it was saved.
    #[must_use]
    pub fn is_clean(&self) -> bool {
        self.0.is_empty()
    }

    /// The differences.
    #[must_use]
    pub fn notes(&self) -> &[RestoreNote] {
        &self.0
    }
}

impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::schema::write_lines(f, &self.0)
    }
}

impl<K: AttributeType> Attributes<K> {
    /// Brings back what [`save`](Self::save) gave, as a character of the struct `T`. Old handles
    /// are good for it. Attributes are matched by name or `alias`, and the report lists whatever
    /// did not fit.
    ///
    /// # Errors
    /// If the save is corrupt, in a newer format, or of a struct that `T` has no `alias` for.
    pub fn restore<T: AttributeData<Attribute = K>>(
        saved: impl Borrow<SavedAttributes>,
    ) -> Result<(Self, RestoreReport), RestoreError> {
        Self::restore_showing(T::SCHEMA, saved.borrow(), |_| {})
    }

    /// `show` sees the character, and may give it ranked groups, before its pools follow their limits
    /// and any value is worked out.
    pub(crate) fn restore_showing(
        schema: &'static Schema<K>,
        saved: &SavedAttributes,
        show: impl FnOnce(&mut Self),
    ) -> Result<(Self, RestoreReport), RestoreError> {
        check(schema, saved)?;
        let mut notes = Vec::new();
        let matches = match_fields(schema, saved, &mut notes);
        let pairs = || schema.fields().iter().zip(&matches);

        let mut attributes = Self::defaults(schema);
        let mut entries = Vec::new();
        for (field, saved) in pairs() {
            let Some(SavedAttribute { state, .. }) = saved else { continue };
            attributes.restore_number(field, state);
            if field.pool().is_none() {
                entries.extend(state.modifiers().iter().map(|modifier| modifier.entry(field.attribute())));
            } else if let modifiers @ 1.. = state.modifiers().len() {
                notes.push(RestoreNote::BecamePool { attribute: field.attribute().name(), modifiers });
            }
        }
        attributes.stack = Stack::from_entries(entries);
        attributes.next_id = saved.next_id;
        show(&mut attributes);
        attributes.settle_all();

        for (field, saved) in pairs() {
            let (attribute, base) = (field.attribute().name(), attributes.base(field.attribute()));
            match saved.map(|saved| saved.state.number()) {
                None => notes.push(RestoreNote::Defaulted { attribute }),
                Some(saved) if K::Value::from_f64(saved) != base => {
                    notes.push(RestoreNote::Adjusted { attribute, saved, restored: base.to_f64() });
                }
                Some(_) => {}
            }
        }
        Ok((attributes, RestoreReport(notes)))
    }

    fn restore_number(&mut self, field: &FieldInfo<K>, state: &SavedState) {
        match (field.pool(), state) {
            (None, _) => {
                self.bases.as_mut()[field.index()] = field.clamp_base(K::Value::from_f64(state.number()));
            }
            (Some(_), SavedState::Value { base, .. }) => {
                self.pool_mut(field).pending = Some(Pending::Start(*base));
            }
            (Some(policy), &SavedState::Pool { level, anchor }) => {
                let anchor = match (policy, anchor) {
                    (PoolPolicy::KeepRatio, Some(SavedAnchor::KeepRatio(anchor)))
                    | (PoolPolicy::Grow, Some(SavedAnchor::Grow(anchor))) => Some(anchor),
                    _ => None,
                };
                *self.pool_mut(field) = PoolState { level, anchor, pending: None };
            }
        }
    }
}

impl SavedState {
    /// The base, or the pool's amount.
    fn number(&self) -> f64 {
        match self {
            Self::Value { base, .. } => *base,
            Self::Pool { level, .. } => level.amount,
        }
    }

    fn modifiers(&self) -> &[SavedModifier] {
        match self {
            Self::Value { modifiers, .. } => modifiers,
            Self::Pool { .. } => &[],
        }
    }

    fn has_sound_pool(&self) -> bool {
        let Self::Pool { level, anchor } = self else { return true };
        level.is_sound()
            && anchor
                .is_none_or(|(SavedAnchor::KeepRatio(anchor) | SavedAnchor::Grow(anchor))| anchor.is_sound())
    }
}

impl SavedModifier {
    fn entry<K: AttributeType>(&self, attribute: K) -> Entry {
        let Self { id, operator, amount, layer, group, source } = *self;
        Entry::new(
            id,
            Modifier { attribute, operator, amount: K::Value::from_f64(amount), layer, group, source },
        )
    }
}

fn check<K: AttributeType>(schema: &Schema<K>, saved: &SavedAttributes) -> Result<(), RestoreError> {
    if saved.version != VERSION {
        return Err(RestoreError::UnknownVersion { version: saved.version });
    }
    if saved.holder != schema.name() && !schema.aliases().contains(&saved.struct_name()) {
        return Err(RestoreError::WrongStruct { saved: saved.holder.clone(), expected: schema.name() });
    }
    let (mut names, mut ids) = (BTreeSet::new(), BTreeSet::new());
    for SavedAttribute { name, state } in &saved.attributes {
        let modifiers = || state.modifiers().iter();
        let fault = if !names.insert(name) {
            "appears twice"
        } else if !state.number().is_finite() || modifiers().any(|modifier| !modifier.amount.is_finite()) {
            "holds NaN or infinity"
        } else if !state.has_sound_pool() {
            "lies outside its own limits"
        } else if modifiers().any(|modifier| modifier.id.0 >= saved.next_id) {
            "has a modifier whose handle was never issued"
        } else if !modifiers().all(|modifier| ids.insert(modifier.id)) {
            "has a modifier with another one's handle"
        } else {
            continue;
        };
        return Err(RestoreError::Corrupt { attribute: name.clone(), fault });
    }
    Ok(())
}

/// The saved attribute for each field, in declaration order.
fn match_fields<'a, K: AttributeType>(
    schema: &Schema<K>,
    saved: &'a SavedAttributes,
    notes: &mut Vec<RestoreNote>,
) -> Vec<Option<&'a SavedAttribute>> {
    let mut matches = vec![None; schema.fields().len()];
    for attribute in &saved.attributes {
        let dropped = match schema.field_named(&attribute.name) {
            // If two attributes have been merged, the one that kept its name wins.
            Ok(field)
                if field.attribute().name() == attribute.name || matches[schema.place(field)].is_none() =>
            {
                matches[schema.place(field)].replace(attribute)
            }
            _ => Some(attribute),
        };
        notes.extend(dropped.map(|SavedAttribute { name, state }| RestoreNote::Dropped {
            name: name.clone(),
            modifiers: state.modifiers().len(),
        }));
    }
    matches
}
