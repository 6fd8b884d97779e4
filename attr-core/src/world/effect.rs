//! Effects: applying, stacking, modifiers, conditions, ticks, shields and ending.

pub(crate) mod apply;
mod conditions;
pub(crate) mod equipment;
mod expiry;
mod following;
pub(crate) mod holders;
pub(crate) mod list;
pub(crate) mod modifiers;
mod shields;
mod stacking;
pub(crate) mod state;
mod ticks;
pub(crate) mod variables;
