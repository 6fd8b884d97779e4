//! Mechanics of real games, each written as content alone.

mod abilities;
mod facts;
#[allow(dead_code)]
mod harness;
mod items;
mod live;
mod replication;
mod selectors;
mod stacks;
mod triggers;
mod variables;
