//! Actors, the clock, live effects, hits, abilities and events.
//!
//! [`Rules`] bind content to the game's code, and a [`World`] runs them. The game owns time, space
//! and I/O: it advances the clock, moves what is launched, and reads the events.

pub(crate) mod ability;
pub(crate) mod actor;
mod api;
pub(crate) mod base;
pub(crate) mod binding;
mod combat;
mod deadlines;
pub(crate) mod defs;
pub(crate) mod effect;
mod emit;
pub(crate) mod engine;
mod log;
pub(crate) mod reload;
mod scratch;
mod script;
pub(crate) mod state;
mod view;

pub use ability::state::Slot;
pub use api::*;
pub use base::{
    AbilityId, AbilityMoment, ActorId, Blocked, CastEnd, Cause, Contact, EffectEnd, EffectId, EffectMoment,
    Event, EventKind, Fault, HitOutcome, HitPart, HitReport, Impact, LaunchId, LaunchMoment, Point,
    PoolChange, PoolReason, Refusal, RolledItem, Shape, Team, Topic, Wait, WorldError,
};
pub use combat::calculation::Calculation;
pub use effect::apply::Applied;
pub use reload::loss::Loss;
