//! The definitions, bound to the game's structs and behaviours.

use alloc::{sync::Arc, vec::Vec};
use core::ops::Deref;

use once_cell::race::OnceBox;

use super::{
    base::{AbilityId, ActorId, BehaviourIndex, Cause, SharedCause},
    combat::calculation::Calculation,
    defs::{Defs, HitHook},
    view::WorldView,
};
use crate::{
    AttributeType, EffectContext,
    content::Vocabulary,
    schema::{Schema, Values},
};

/// What the engine asks of the game's behaviours in the middle of a step. They cannot change the world
/// here. Events reach them later, through the API.
pub(crate) trait Hooks<K: AttributeType, C: EffectContext>: Send + Sync {
    fn change_hit(&self, behaviour: BehaviourIndex, hook: HitHook, hit: &mut Calculation<'_, K, C>);

    fn allow_cast(
        &self,
        behaviour: BehaviourIndex,
        view: WorldView<'_, K, C>,
        id: AbilityId,
        cause: &Cause<K, C>,
    ) -> bool;

    fn prevent_death(
        &self,
        behaviour: BehaviourIndex,
        view: WorldView<'_, K, C>,
        id: ActorId,
        cause: &Cause<K, C>,
    ) -> Option<K::Value>;
}

/// The inside of `Rules`. It derefs to the definitions.
pub(crate) struct Binding<K: AttributeType, C: EffectContext> {
    pub defs: Defs,
    pub schemas: Vec<&'static Schema<K>>,
    pub hooks: Arc<dyn Hooks<K, C>>,
    pub vocabulary: Vocabulary,
    pub vital: Option<K>,
    /// The pool of a hit that names none.
    pub hit_pool: Option<K>,
    /// The cause that names nobody and nothing.
    pub blank: SharedCause<K, C>,
    /// A hash of the content, once a save has asked for it.
    pub digest: OnceBox<Option<u64>>,
    /// The same for worlds that have random streams, once one has asked. `None` if this is it.
    pub with_streams: Option<OnceBox<Arc<Self>>>,
    /// NaN for every attribute.
    pub unknown: Values<K>,
}

impl<K: AttributeType, C: EffectContext> Binding<K, C> {
    pub(crate) fn knows(&self, schema: &Schema<K>) -> bool {
        self.schemas.iter().any(|known| known.is_same(schema))
    }
}

impl<K: AttributeType, C: EffectContext> Deref for Binding<K, C> {
    type Target = Defs;

    #[inline]
    fn deref(&self) -> &Defs {
        &self.defs
    }
}
