//! Replication and prediction, on a virtual clock.

mod bad_input;
mod connections;
mod convergence;
mod game;
mod harness;
mod prediction;
#[path = "../world/random_fight.rs"]
mod random_fight;
mod replication;
mod requests;
mod secrets;
mod udp;
