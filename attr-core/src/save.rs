//! Saving a world or one actor, and bringing it back after the game has changed.
//!
//! [`World::save`] and [`World::save_actor`] give plain data for any serde format.
//! [`World::restore`] and [`World::restore_actor`] bring it back, each with a [`RestoreReport`].

mod arrival;
mod auras;
mod calls;
mod digest;
mod envelope;
mod error;
mod format;
mod import;
mod read;
mod report;
mod write;

#[cfg(doc)]
use crate::world::World;

pub use envelope::{SavedActor, SavedWorld};
pub use error::RestoreError;
pub use report::{RestoreNote, RestoreReport};
