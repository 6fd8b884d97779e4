//! Actors, effects, hits and abilities, through the public API.

mod fight;
mod harness;
mod random_fight;

mod actors;
mod blocking;
mod budgets;
mod casts;
mod conditionals;
mod context;
mod cookbook;
mod cooldowns;
mod crafting;
mod death;
mod deliveries;
mod effects;
mod events;
mod handles;
mod hits;
mod input;
mod magnitudes;
mod many_effects;
mod many_tags;
mod memory;
mod patches;
mod properties;
mod reactions;
mod reading;
mod regeneration;
mod reload;
mod shield_pools;
mod stacking;
mod streams;
mod tooltips;
mod turns;
