//! The crate, in real apps.

mod game;
mod stats;

#[cfg(feature = "world")]
mod clock;
#[cfg(all(feature = "world", feature = "asset"))]
mod content;
#[cfg(feature = "asset")]
mod disk;
#[cfg(feature = "world")]
mod entities;
#[cfg(feature = "world")]
mod harness;
#[cfg(feature = "world")]
mod messages;
#[cfg(feature = "asset")]
mod sheets;
#[cfg(feature = "world")]
mod swaps;
