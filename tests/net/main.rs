//! Replication and prediction, on a virtual clock.

mod bad_input;
mod connections;
mod convergence;
mod describe;
mod game;
mod harness;
mod joining;
mod memory;
mod mirror;
mod prediction;
#[path = "../world/random_fight.rs"]
mod random_fight;
mod replication;
mod requests;
mod secrets;
mod starts_and_ends;
mod udp;
