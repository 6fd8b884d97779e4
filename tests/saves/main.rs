//! Saving worlds and actors, through the public API.

mod formats;
#[path = "../world/harness.rs"]
#[allow(dead_code, reason = "the world's tests use the rest")]
mod harness;
#[path = "../world/random_fight.rs"]
mod random_fight;

mod actors;
mod corruption;
mod fights;
mod imports;
mod mutations;
mod new_content;
mod new_structs;
mod version_1;
mod version_2;
mod worlds;
