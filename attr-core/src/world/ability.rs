//! Abilities: granting, checks, costs, casts, cooldowns, input and launches.

mod cast;
pub(crate) mod checks;
mod cooldown;
pub(crate) mod costs;
mod delivery;
mod grant;
mod input;
mod interrupts;
mod launch;
pub(crate) mod launch_list;
mod lockouts;
mod pace;
mod recast;
mod shared;
pub(crate) mod state;
mod stats;
