//! Hits: the calculation, shields and pools, and death.

pub(crate) mod calculation;
mod conditional;
pub(crate) mod damage;
mod death;
mod parts;
pub(super) mod report;
mod resolve;
