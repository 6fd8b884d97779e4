//! What content says to do: formulas, actions and triggers.

pub(crate) mod about;
pub(crate) mod actions;
mod effect_actions;
pub(crate) mod estimate;
pub(crate) mod eval;
mod facts;
mod gates;
pub(crate) mod pseudo;
pub(crate) mod reactions;
mod selectors;
pub(crate) mod triggers;
