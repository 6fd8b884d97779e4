//! One character's values, modifiers and pools.
//!
//! [`Attributes`] has no clock and no ids of other characters, so it fits in any ECS component.

mod batch;
mod breakdown;
mod explain;
#[cfg(feature = "net")]
mod for_net;
#[cfg(feature = "world")]
mod for_world;
mod handle;
#[cfg(feature = "world")]
mod loose;
mod modifier;
mod pool;
mod pool_state;
mod preview;
#[cfg(feature = "world")]
mod ranks;
mod restore;
mod rule;
mod save;
mod set;
mod settle;
mod stack;
mod state;
mod wide;

pub use batch::Batch;
pub use explain::{Clamp, Contribution, Explanation, FormulaResult, Standing};
#[cfg(feature = "net")]
pub(crate) use for_net::Told;
pub use handle::{Group, ModifierId, Source};
pub use modifier::{Modifiable, Modifier, Operator};
pub use pool::PoolChange;
pub use preview::{Preview, ValueChange};
pub use restore::{RestoreError, RestoreNote, RestoreReport};
pub use save::SavedAttributes;
pub use set::AttributeSet;
pub use state::Attributes;

#[cfg(feature = "world")]
pub(crate) use {
    breakdown::write_layers,
    for_world::{PoolMark, fill_in},
    loose::{steps_of, value_of},
    ranks::{GroupWeights, Ranks},
    rule::Term,
    wide::Wide,
};
