//! The plain values that every subject uses: ids, time, chance, causes and events.

mod cached;
mod cause;
mod error;
mod event;
mod hit;
mod ids;
mod pool;
mod refusal;
mod rng;
mod shape;
mod shown;
mod time;
mod timers;
mod vars;

pub(crate) use self::{cached::*, pool::*, rng::*, shown::*, timers::*, vars::*};
pub use self::{cause::*, error::*, event::*, hit::*, ids::*, refusal::*, shape::*, time::*};
