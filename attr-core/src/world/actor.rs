//! Actors: their storage, values, tags and regeneration, and what follows a change to one.

pub(crate) mod flush;
pub(crate) mod pool_changes;
mod regeneration;
mod spawn;
pub(crate) mod state;
pub(crate) mod storage;
pub(crate) mod tags;
pub(crate) mod values;
mod variables;
