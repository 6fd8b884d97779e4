//! The saved form of a character.
//!
//! It must suit formats that do not describe themselves, so no field is skipped and no enum is
//! untagged. Any change to it needs a new [`VERSION`].

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    handle::{Group, ModifierId, Source},
    modifier::Operator,
    pool_state::Level,
    rule::Term,
    stack::Entry,
    state::Attributes,
};
use crate::schema::{AttributeType, FieldInfo, Number, PoolPolicy};

pub(super) const VERSION: u32 = 1;

/// A character as plain data, for any serde format. [`Attributes::restore`] brings it back.
///
/// It holds names, so it survives reordering and adding attributes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAttributes {
    pub(super) version: u32,
    pub(super) holder: String,
    pub(super) next_id: u32,
    pub(super) attributes: Vec<SavedAttribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedAttribute {
    pub name: String,
    pub state: SavedState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedState {
    Value { base: f64, modifiers: Vec<SavedModifier> },
    Pool { level: Level, anchor: Option<SavedAnchor> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedModifier {
    pub id: ModifierId,
    pub operator: Operator,
    pub amount: f64,
    pub layer: i8,
    pub group: Option<Group>,
    pub source: Option<Source>,
}

/// An anchor means something only under the policy that made it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedAnchor {
    KeepRatio(Level),
    Grow(Level),
}

impl SavedAttributes {
    /// The name of the struct that the character was made from.
    #[must_use]
    pub fn struct_name(&self) -> &str {
        &self.holder
    }

    /// Visits the serial number of the effect behind each modifier that has one.
    #[cfg(feature = "world")]
    pub(crate) fn each_effect_serial(&mut self, visit: &mut dyn FnMut(&mut u64)) {
        for attribute in &mut self.attributes {
            let SavedState::Value { modifiers, .. } = &mut attribute.state else { continue };
            for modifier in modifiers {
                if let Some(Source(super::handle::SourceSpace::Effect(serial))) = &mut modifier.source {
                    visit(serial);
                }
            }
        }
    }
}

impl<K: AttributeType> Attributes<K> {
    /// The bases, the modifiers with their handles, and the pools.
    #[must_use]
    pub fn save(&self) -> SavedAttributes {
        let attributes = (self.schema.fields().iter())
            .map(|field| SavedAttribute {
                name: field.attribute().name().into(),
                state: self.save_state(field),
            })
            .collect();
        SavedAttributes {
            version: VERSION,
            holder: self.schema.name().into(),
            next_id: self.next_id,
            attributes,
        }
    }

    fn save_state(&self, field: &FieldInfo<K>) -> SavedState {
        let Some(policy) = field.pool() else {
            let modifiers = self.stack.run(field.index()).iter().map(save_modifier).collect();
            return SavedState::Value { base: self.base(field.attribute()).to_f64(), modifiers };
        };
        let pool = self.pool(field);
        let anchor = match policy {
            PoolPolicy::Clamp => None,
            PoolPolicy::KeepRatio => pool.anchor.map(SavedAnchor::KeepRatio),
            PoolPolicy::Grow => pool.anchor.map(SavedAnchor::Grow),
        };
        SavedState::Pool { level: pool.level, anchor }
    }
}

fn save_modifier(entry: &Entry) -> SavedModifier {
    let Term { operator, amount, layer, group } = entry.term();
    SavedModifier { id: entry.id(), operator, amount, layer, group, source: entry.source() }
}
