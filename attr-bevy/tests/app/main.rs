//! The crate, in real apps.

mod game;
mod stats;

#[cfg(feature = "world")]
mod clock;
#[cfg(feature = "world")]
mod commands;
#[cfg(all(feature = "world", feature = "asset"))]
mod content;
#[cfg(feature = "asset")]
mod disk;
#[cfg(feature = "egui")]
mod editor;
#[cfg(feature = "world")]
mod entities;
#[cfg(feature = "world")]
mod harness;
#[cfg(feature = "world")]
mod launches;
#[cfg(feature = "world")]
mod messages;
#[cfg(feature = "world")]
mod mirrors;
#[cfg(feature = "net")]
mod multiplayer;
#[cfg(feature = "net")]
mod network;
#[cfg(feature = "world")]
mod observers;
#[cfg(feature = "reflect")]
mod reflection;
#[cfg(all(feature = "world", feature = "asset"))]
mod rows;
#[cfg(feature = "asset")]
mod sheets;
#[cfg(feature = "world")]
mod swaps;
