//! Mechanics of real games, each written as content alone.

#[allow(dead_code)]
mod harness;
mod items;
mod stacks;
