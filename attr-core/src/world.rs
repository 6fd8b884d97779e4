//! Actors, the clock, live effects, hits, abilities and events.
//!
//! [`Rules`] bind content to the game's code, and a [`World`] runs them. The game owns time, space
//! and I/O: it advances the clock, moves what is launched, and reads the events.

mod aim;
mod behaviour;
pub(crate) mod book;
mod calculation;
mod calls;
pub(crate) mod cause;
mod derived;
pub(crate) mod dice;
pub(crate) mod engine;
mod error;
pub(crate) mod event;
mod handle;
pub(crate) mod hit;
pub(crate) mod ids;
pub(crate) mod log;
pub(crate) mod profile;
pub(crate) mod queue;
mod recycler;
mod refs;
mod refusal;
mod rules;
mod shape;
pub(crate) mod state;
pub(crate) mod time;
pub(crate) mod view;
pub(crate) mod work;

pub use aim::Aim;
pub use behaviour::Behaviour;
pub use calculation::Calculation;
pub use calls::{AttributesMut, Dispelling};
pub use cause::{Cause, Point};
pub use engine::{Applied, Loss};
pub use error::WorldError;
pub use event::{
    AbilityMoment, Blocked, CastEnd, EffectEnd, EffectMoment, Event, EventKind, Fault, LaunchMoment, Topic,
};
pub use handle::World;
pub use hit::{Hit, HitOutcome, HitReport};
pub use ids::{AbilityId, ActorId, EffectId, LaunchId, Team};
pub use refs::{
    AbilityRef, ActorExplanation, ActorRef, CastStage, Charges, EffectRef, LaunchRef, Price, StatExplanation,
};
pub use refusal::Refusal;
pub use rules::{Rules, RulesBuilder};
pub use shape::{Contact, Impact, Shape};
pub use state::Slot;
pub use time::Wait;
