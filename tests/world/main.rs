//! Actors, effects, hits and abilities, through the public API.

mod harness;
mod random_fight;

mod effects;
