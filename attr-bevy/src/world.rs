//! The world as a resource.

use std::{
    mem,
    ops::{Deref, DerefMut},
    time::Duration,
};

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, Event, World},
};
use bevy_ecs::{entity::Entity, resource::Resource};
use hashbrown::HashMap;

/// The [`World`] that [`AttrPlugin`](crate::AttrPlugin) runs, which it dereferences to.
///
/// The plugin drains its events into [`ActorMessage`](crate::ActorMessage)s, so those that the
/// game drains itself are not sent.
///
/// To roll back, assign a clone through the resource: `**world = snapshot`. An actor that both
/// worlds have keeps its entity. For a world whose ids mean other actors, such as a save or a new
/// level, use [`replace`](Self::replace).
#[derive(Resource, Debug)]
pub struct AttrWorld<K: AttributeType, C: EffectContext = ()> {
    pub(crate) world: World<K, C>,
    pub(crate) ties: Ties,
    /// What replaced worlds have left for the next sync, oldest first.
    pub(crate) retired: Vec<(Ties, Vec<Event<K, C>>)>,
    /// Time that the last step had no budget for.
    pub(crate) owed: Duration,
}

pub(crate) type Ties = HashMap<ActorId, Tie>;

/// An actor's entity. It is kept after either has gone, for as long as events may name the actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub(crate) entity: Entity,
    pub(crate) hold: Hold,
}

/// Why an entity has its actor's component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// The game inserted it.
    Game,
    /// The plugin spawned the entity for an actor that had none.
    Plugin,
    /// It has it no longer.
    Released,
}

impl<K: AttributeType, C: EffectContext> AttrWorld<K, C> {
    pub(crate) fn new(world: World<K, C>) -> Self {
        Self { world, ties: Ties::new(), retired: Vec::new(), owed: Duration::ZERO }
    }

    /// The actor's entity. It is `None` if either has been despawned, and for a new actor until
    /// its [`Actor`](crate::Actor) is inserted or the next [`Sync`](crate::AttrSystems::Sync).
    #[must_use]
    pub fn entity_of(&self, actor: ActorId) -> Option<Entity> {
        let tie = self.ties.get(&actor)?;
        (tie.hold != Hold::Released && self.world.contains(actor)).then_some(tie.entity)
    }

    /// Swaps in another world, and returns the old one.
    ///
    /// Every entity is cut loose, so despawning one does not touch the new world. The next
    /// [`Sync`](crate::AttrSystems::Sync) sends the old world's last events, despawns the old
    /// entities that have not been given a new [`Actor`](crate::Actor), and spawns one for each
    /// actor that is still without.
    pub fn replace(&mut self, world: World<K, C>) -> World<K, C> {
        self.retired.push((mem::take(&mut self.ties), self.world.drain_events().collect()));
        self.owed = Duration::ZERO;
        mem::replace(&mut self.world, world)
    }
}

impl<K: AttributeType, C: EffectContext> Deref for AttrWorld<K, C> {
    type Target = World<K, C>;

    #[inline]
    fn deref(&self) -> &World<K, C> {
        &self.world
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for AttrWorld<K, C> {
    #[inline]
    fn deref_mut(&mut self) -> &mut World<K, C> {
        &mut self.world
    }
}
