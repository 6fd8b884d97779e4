//! Actors, effects, hits and abilities, through the public API.

mod fight;
mod harness;
mod random_fight;

mod casts;
mod conditionals;
mod context;
mod cookbook;
mod cooldowns;
mod crafting;
mod death;
mod deliveries;
mod effects;
mod hits;
mod input;
mod reactions;
mod actors;
mod blocking;
mod budgets;
mod events;
mod magnitudes;
mod properties;
mod regeneration;
mod reload;
mod stacking;
mod turns;
