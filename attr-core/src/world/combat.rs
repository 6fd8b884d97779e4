//! Hits: the calculation, shields and pools, and death.

pub(crate) mod calculation;
pub(crate) mod damage;
mod death;
pub(super) mod tag_lists;
