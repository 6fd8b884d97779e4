//! Why a pool changed, for games and tools that keep accounts.

use alloc::sync::Arc;

use crate::{
    AttributeType,
    content::{AbilityName, EffectName},
};

/// One entry in a pool's accounts. A pool's entries add up to the change in its value.
#[derive(Clone, Debug, PartialEq)]
pub struct PoolChange<K: AttributeType> {
    /// The pool.
    pub pool: K,
    /// What kind of thing changed it.
    pub reason: PoolReason,
    /// What it gained. A loss is negative.
    pub amount: f64,
    /// What its limits cut off: positive above its maximum, and negative below its minimum.
    pub wasted: f64,
    pub(crate) dealer: Option<Arc<(Option<AbilityName>, Option<EffectName>)>>,
}

impl<K: AttributeType> PoolChange<K> {
    /// The ability behind it, as for [a hit](crate::world::HitReport::ability).
    #[must_use]
    pub fn ability(&self) -> Option<&AbilityName> {
        self.dealer.as_ref()?.0.as_ref()
    }

    /// The effect whose action it was.
    #[must_use]
    pub fn effect(&self) -> Option<&EffectName> {
        self.dealer.as_ref()?.1.as_ref()
    }
}

/// What kind of thing changed a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PoolReason {
    /// Damage or healing, or damage that the pool absorbed as a shield.
    Hit,
    /// An ability's cost.
    Cost,
    /// A `change` action.
    Change,
    /// Regeneration. It rests while its pool is full, so only its last gain can be wasted.
    Regeneration,
    /// The actor was revived.
    Revival,
    /// The game wrote to it, or it followed a limit that moved.
    Other,
}
