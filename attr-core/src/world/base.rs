//! The plain values that every subject uses: ids, time, chance, causes and events.

mod arc_pool;
mod cached;
mod cause;
mod error;
mod event;
mod front_vec;
mod hit;
mod ids;
mod item;
mod journal;
mod notes;
#[cfg(feature = "net")]
mod place_set;
mod pool_change;
mod refusal;
mod rng;
mod shape;
mod shown;
mod time;
mod timers;
mod vars;

#[cfg(feature = "net")]
pub(crate) use self::place_set::PlaceSet;
pub(crate) use self::{
    arc_pool::*, cached::*, front_vec::*, journal::*, notes::*, rng::*, shown::*, timers::*, vars::*,
};
pub use self::{
    cause::*, error::*, event::*, hit::*, ids::*, item::*, pool_change::*, refusal::*, shape::*, time::*,
};
