//! One projectile, ray, area or dash.

use smallvec::SmallVec;

use crate::{
    AttributeType,
    world::{
        cause::Shared,
        ids::{AbilityIndex, ActorId, EffectIndex, Serial},
        queue::{Deadlines, Due},
        shape::Shape,
        time::{Length, Moment},
    },
};

/// A boost that was on the caster as it launched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LaunchBoost {
    pub effect: EffectIndex,
    /// Its place in the effect's `boosts`.
    pub place: u32,
    pub stacks: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Launch<K: AttributeType, C> {
    pub serial: Serial,
    pub def: AbilityIndex,
    pub caster: ActorId,
    pub cause: Shared<K, C>,
    pub shape: Shape,
    /// A later shot of a burst is unknown to the game until this.
    pub starts: Option<Moment>,
    pub ends: Moment,
    /// It ends when this many more actors are hit.
    pub hits_left: Option<u32>,
    pub rehit: Option<Length>,
    /// Those that it has hit, each with when it can again, if ever.
    pub struck: SmallVec<[(ActorId, Option<Moment>); 1]>,
    pub boosts: SmallVec<[LaunchBoost; 2]>,
}

impl<K: AttributeType, C> Launch<K, C> {
    pub(crate) fn is_dash(&self) -> bool {
        matches!(self.shape, Shape::Dash { .. })
    }

    pub(super) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.starts, self.serial, Due::LaunchStart);
        show(Some(self.ends), self.serial, Due::LaunchEnd);
    }
}
