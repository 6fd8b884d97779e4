//! Mechanics of real games, each written as content alone.

mod abilities;
mod assorted_games;
mod assorted_games_hits;
mod auras;
mod drift;
mod effect_actions;
mod effect_steps;
mod facts;
mod further_games;
mod further_games_hits;
mod groups;
mod harness;
mod hits;
mod items;
mod live;
mod other_games;
mod other_games_hits;
mod pool_changes;
mod replication;
mod selectors;
mod stacks;
mod tooltips;
mod triggers;
mod variables;
mod varied_games;
mod varied_games_hits;
