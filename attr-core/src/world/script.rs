//! What content says to do: formulas, actions and triggers.

pub(crate) mod actions;
pub(crate) mod eval;
pub(crate) mod triggers;
