//! Mechanics of real games, each written as content alone.

mod abilities;
mod auras;
mod facts;
mod groups;
#[allow(dead_code)]
mod harness;
mod items;
mod live;
mod replication;
mod selectors;
mod stacks;
mod triggers;
mod variables;
