//! A struct's fields, and the headers that name them.

use alloc::{borrow::Cow, string::String, vec::Vec};
use std::collections::HashMap;

use serde::de::DeserializeOwned;

use super::{
    number::narrow,
    probe::{self, Shape},
};
use crate::schema::{
    AttributeData,
    names::{fold, nearest},
};

/// Longer than any field's name with its unit.
const LONGEST_HEADER: usize = 512;

/// An index into [`Layout::fields`]. An attribute's is its place in the field table.
pub(super) type Slot = usize;

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) name: Cow<'static, str>,
    /// What serde calls it, unless serde skips it.
    pub(super) serde_name: Option<Cow<'static, str>>,
    pub(super) shape: Shape,
}

/// What a header names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Match {
    Field(Slot),
    /// Two fields, equally well.
    Ambiguous,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// The attribute fields, then the others.
    pub(super) fields: Vec<Field>,
    pub(super) attribute_count: usize,
    /// The struct takes keys that it does not list, as with `#[serde(flatten)]`.
    pub(super) is_open: bool,
    /// Every field that serde lists, in its order.
    pub(super) serde_order: Vec<Slot>,
    names: Vec<(&'static str, Slot)>,
    exact: HashMap<&'static str, Slot>,
    /// Each loose name, with the tier that it came from.
    loose: HashMap<String, (Tier, Match)>,
}

/// Where two fields claim one name, the earlier tier has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Own,
    Alias,
    Label,
}

impl Layout {
    /// The attribute fields alone.
    pub(super) fn of_attributes<T: AttributeData>() -> Self {
        let mut layout = Self { attribute_count: T::FIELDS.len(), ..Self::default() };
        for (slot, field) in T::FIELDS.iter().enumerate() {
            let serde_name = field.declared.serde_names.first().map(|&name| name.into());
            layout.fields.push(Field { name: field.name().into(), serde_name, shape: Shape::Number });
            layout.add(field.name(), slot, Tier::Own);
        }
        for (slot, field) in T::FIELDS.iter().enumerate() {
            let variant = crate::schema::AttributeType::name(field.attribute());
            for name in [variant].iter().chain(field.aliases()).chain(field.declared.serde_names) {
                layout.add(name, slot, Tier::Alias);
            }
            layout.add(field.label(), slot, Tier::Label);
        }
        // What a file would call a field by serde's rules is never taken for another.
        for (slot, field) in T::FIELDS.iter().enumerate() {
            layout.exact.extend(field.declared.serde_names.iter().map(|&name| (name, slot)));
        }
        layout
    }

    pub(super) fn of<T: AttributeData + DeserializeOwned>() -> Self {
        let mut layout = Self::of_attributes::<T>();
        let names = probe::field_names::<T>();
        layout.is_open = names.is_none();
        for &name in names.unwrap_or_default() {
            let attribute = T::FIELDS.iter().position(|field| field.declared.serde_names.contains(&name));
            let slot = attribute.unwrap_or_else(|| {
                let slot = layout.other(probe::main_name::<T>(name).into(), probe::shape::<T>(name));
                layout.add(name, slot, Tier::Own);
                layout.exact.insert(name, slot);
                slot
            });
            if !layout.serde_order.contains(&slot) {
                layout.serde_order.push(slot);
            }
        }
        layout
    }

    /// The slot of the field that is no attribute and has this serde name. It is added if it is new.
    pub(super) fn other(&mut self, name: Cow<'static, str>, shape: Shape) -> Slot {
        self.serde_slot(&name).unwrap_or_else(|| {
            self.fields.push(Field { name: name.clone(), serde_name: Some(name), shape });
            self.fields.len() - 1
        })
    }

    pub(super) fn serde_slot(&self, name: &str) -> Option<Slot> {
        self.fields.iter().position(|field| field.serde_name.as_deref() == Some(name))
    }

    fn add(&mut self, name: &'static str, slot: Slot, tier: Tier) {
        self.names.push((name, slot));
        if tier != Tier::Label {
            self.exact.entry(name).or_insert(slot);
        }
        let claim = (tier, Match::Field(slot));
        let held = self.loose.entry(folded(name)).or_insert(claim);
        if tier < held.0 {
            *held = claim;
        } else if tier == held.0 && *held != claim {
            held.1 = Match::Ambiguous;
        }
    }

    /// Matches a header exactly, or else loosely, or else without the unit in its brackets.
    pub(super) fn find(&self, header: &str) -> Option<Match> {
        if header.len() > LONGEST_HEADER {
            return None;
        }
        // The template puts an apostrophe before a name that would pass for a formula.
        if let Some(&slot) = self.exact.get(header).or_else(|| self.exact.get(header.strip_prefix('\'')?)) {
            return Some(Match::Field(slot));
        }
        let loose =
            |name: &str| Some(self.loose.get(&folded(name)).filter(|_| fold(name).next().is_some())?.1);
        loose(header).or_else(|| {
            let (name, unit) = split_unit(header)?;
            // `Health (max)` is `max_health`, if there is one, and not `health`.
            loose(&[unit, name].concat()).or_else(|| loose(name))
        })
    }

    /// The attribute field that a header names.
    pub(super) fn attribute(&self, header: &str) -> Option<Slot> {
        match self.find(header)? {
            Match::Field(slot) if slot < self.attribute_count => Some(slot),
            _ => None,
        }
    }

    /// The nearest name of a field that is not given already.
    pub(super) fn suggest(&self, header: &str, is_given: impl Fn(Slot) -> bool) -> Option<&'static str> {
        let free = self.names.iter().filter(|&&(_, slot)| !is_given(slot)).map(|&(name, _)| name);
        nearest(split_unit(header).map_or(header, |(name, _)| name), free)
    }
}

pub(super) fn folded(name: &str) -> String {
    fold(name).map(narrow).collect()
}

/// Splits `Speed (m/s)` or `Speed [m/s]`.
fn split_unit(header: &str) -> Option<(&str, &str)> {
    header.trim_end_matches([' ', '*', ':']).strip_suffix([')', ']', '）'])?.rsplit_once(['(', '[', '（'])
}
