//! Hits: the calculation, shields and pools, and death.

pub(crate) mod calculation;
pub(crate) mod damage;
mod death;
mod parts;
pub(super) mod report;
mod resolve;
