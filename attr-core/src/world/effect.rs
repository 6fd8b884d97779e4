//! Effects: applying, stacking, modifiers, conditions, ticks, shields, auras and ending.

pub(crate) mod apply;
mod auras;
mod conditions;
pub(crate) mod equipment;
mod expiry;
mod following;
pub(crate) mod holders;
pub(crate) mod in_range;
pub(crate) mod list;
pub(crate) mod modifiers;
mod rivals;
mod shields;
mod stacking;
pub(crate) mod state;
mod ticks;
pub(crate) mod variables;
