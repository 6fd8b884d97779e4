//! Generated games: seeded content, patches and calls, and the laws that every game must keep.
//!
//! `grammar` makes the content and `script` the calls. `check` plays a law on many games and shrinks
//! what breaks it. `CONTRIBUTING.md` lists the variables that steer them.

mod check;
mod game;
mod golden;
mod grammar;
mod laws;
mod lifetimes;
mod network;
mod node;
mod patches;
mod random;
mod recipe;
mod schema;
mod script;
mod show;
mod shrink;
mod step;
