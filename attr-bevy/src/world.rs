//! The world as a resource.

use std::{
    mem,
    ops::{Deref, DerefMut},
    time::Duration,
};

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, ChangeReader, Changes, Event, LaunchId, Rules, World},
};
use bevy_ecs::{change_detection::DetectChangesMut, entity::Entity, resource::Resource};
use hashbrown::HashMap;

#[cfg(feature = "net")]
use crate::client::AttrClient;
use crate::ties::Ties;

/// The [`World`] that [`AttrPlugin`](crate::AttrPlugin) runs, which it dereferences to.
///
/// The plugin drains its events into [`ActorMessage`](crate::ActorMessage)s, so those that the
/// game drains itself are not sent. A step marks the resource as changed only if it changed an actor
/// or a launch.
///
/// To roll back, assign a clone through the resource: `**world = snapshot`. An actor that both
/// worlds have keeps its entity. For a world whose ids mean other actors, such as a save or a new
/// level, use [`replace`](Self::replace).
///
/// # Panics
/// A network client's world can only be read, so dereferencing it mutably panics. Systems that also
/// run on clients use [`ActorCommands`](crate::ActorCommands), [`try_mut`](Self::try_mut) or the run
/// condition [`has_authority`](crate::has_authority).
#[derive(Resource, Debug)]
pub struct AttrWorld<K: AttributeType, C: EffectContext = ()> {
    /// It is empty and unused on a client.
    pub(crate) world: World<K, C>,
    #[cfg(feature = "net")]
    pub(crate) client: Option<AttrClient<K, C>>,
    #[cfg(feature = "net")]
    pub(crate) seed: u64,
    pub(crate) ties: Ties,
    /// Entities that are being given an actor, and are not yet tied to it.
    pub(crate) claims: HashMap<ActorId, Entity>,
    /// What replaced worlds have left for the next sync, oldest first.
    pub(crate) retired: Vec<(Ties, Vec<Event<K, C>>)>,
    /// Time that the last step had no budget for.
    pub(crate) owed: Duration,
    reader: ChangeReader,
    /// What the next sync must look at.
    pub(crate) changes: Changes,
}

impl<K: AttributeType, C: EffectContext> AttrWorld<K, C> {
    pub(crate) fn new(rules: Rules<K, C>, seed: u64) -> Self {
        Self {
            world: World::new(rules, seed),
            #[cfg(feature = "net")]
            seed,
            #[cfg(feature = "net")]
            client: None,
            ties: Ties::default(),
            claims: HashMap::new(),
            retired: Vec::new(),
            owed: Duration::ZERO,
            reader: ChangeReader::default(),
            changes: Changes::default(),
        }
    }

    /// The actor's entity. It is `None` if either has been despawned, and for a new actor until
    /// its [`Actor`](crate::Actor) is inserted or the next [`Sync`](crate::AttrSystems::Sync).
    #[must_use]
    pub fn entity_of(&self, actor: ActorId) -> Option<Entity> {
        let entity = self.claims.get(&actor).copied().or_else(|| self.ties.holder(actor));
        entity.filter(|_| self.contains(actor))
    }

    /// The entity that holds this [`Launch`](crate::Launch), from the [`Sync`](crate::AttrSystems::Sync)
    /// after the launch starts until the one after it ends.
    #[must_use]
    pub fn entity_of_launch(&self, launch: LaunchId) -> Option<Entity> {
        self.ties.launch(launch)
    }

    /// The world to change, unless it is a network client's.
    pub fn try_mut(&mut self) -> Option<&mut World<K, C>> {
        if self.is_client() { None } else { Some(&mut self.world) }
    }

    /// Whether the world is a copy of a server's.
    pub(crate) fn is_client(&self) -> bool {
        cfg_select! {
            feature = "net" => self.client.is_some(),
            _ => false,
        }
    }

    /// Swaps in another world, and returns the old one. A network client leaves its server, and
    /// returns an empty world.
    ///
    /// Every entity is cut loose, so despawning one does not touch the new world. The next
    /// [`Sync`](crate::AttrSystems::Sync) sends the old world's last events, despawns the old
    /// entities that have not been given a new [`Actor`](crate::Actor), and spawns one for each
    /// actor that is still without.
    pub fn replace(&mut self, world: World<K, C>) -> World<K, C> {
        let mut events = Vec::new();
        self.take_events(|event| events.push(event));
        self.retired.push((mem::take(&mut self.ties), events));
        self.claims.clear();
        (self.owed, self.reader, self.changes) = Default::default();
        #[cfg(feature = "net")]
        self.client.take();
        mem::replace(&mut self.world, world)
    }

    pub(crate) fn take_events(&mut self, take: impl FnMut(Event<K, C>)) {
        #[cfg(feature = "net")]
        if let Some(client) = &mut self.client {
            return client.drain_events().for_each(take);
        }
        self.world.drain_events().for_each(take);
    }

    /// Adds to `changes`, and returns whether there was anything to add.
    pub(crate) fn find_changes(&mut self) -> bool {
        #[cfg(feature = "net")]
        if let Some(client) = &mut self.client {
            return client.take_changes(&mut self.reader, &mut self.changes);
        }
        self.world.take_changes(&mut self.reader, &mut self.changes)
    }

    /// Runs `edit`, and marks the resource as changed only if an actor or a launch then has.
    pub(crate) fn edit<R>(
        this: &mut impl DetectChangesMut<Inner = Self>,
        edit: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let world = this.bypass_change_detection();
        let outcome = edit(world);
        if world.find_changes() {
            this.set_changed();
        }
        outcome
    }

    /// Runs bookkeeping, which is no change as far as the game's systems are concerned. It returns
    /// `None` if the game has removed the resource.
    pub(crate) fn quietly<R>(
        ecs: &mut bevy_ecs::world::World,
        act: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        Some(act(ecs.get_resource_mut::<Self>()?.bypass_change_detection()))
    }
}

impl<K: AttributeType, C: EffectContext> Deref for AttrWorld<K, C> {
    type Target = World<K, C>;

    #[inline]
    fn deref(&self) -> &World<K, C> {
        #[cfg(feature = "net")]
        if let Some(client) = &self.client {
            return client.world();
        }
        &self.world
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for AttrWorld<K, C> {
    #[inline]
    #[track_caller]
    fn deref_mut(&mut self) -> &mut World<K, C> {
        self.try_mut().expect(
            "a network client's world can only be read: use `ActorCommands`, `try_mut` or `run_if(has_authority)`",
        )
    }
}
