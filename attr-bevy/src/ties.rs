//! Which entity stands for each actor and launch.

use attr_core::world::{ActorId, LaunchId};
use bevy_ecs::entity::Entity;
use hashbrown::HashMap;

#[derive(Debug, Default)]
pub(crate) struct Ties {
    pub(crate) actors: HashMap<ActorId, Tie>,
    /// Each launch's entity and caster. It is kept until the launch ends, even if the entity goes first.
    launches: HashMap<LaunchId, (Entity, ActorId)>,
    /// How many of `launches` each actor cast. Their events name it even after it has gone.
    casters: HashMap<ActorId, usize>,
}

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

impl Ties {
    /// The entity that has the actor's component.
    pub(crate) fn holder(&self, actor: ActorId) -> Option<Entity> {
        self.actors.get(&actor).filter(|tie| tie.hold != Hold::Released).map(|tie| tie.entity)
    }

    /// The entity that has the actor's component, or last had it.
    pub(crate) fn last_holder(&self, actor: ActorId) -> Option<Entity> {
        self.actors.get(&actor).map(|tie| tie.entity)
    }

    /// Returns the entity of an actor that has gone, and forgets it unless a launch still names it.
    pub(crate) fn drop_actor(&mut self, actor: ActorId) -> Option<Entity> {
        let entity = self.last_holder(actor)?;
        if !self.casters.contains_key(&actor) {
            self.actors.remove(&actor);
        }
        Some(entity)
    }

    pub(crate) fn launch(&self, launch: LaunchId) -> Option<Entity> {
        self.launches.get(&launch).map(|&(entity, _)| entity)
    }

    pub(crate) fn launches(&self) -> impl Iterator<Item = LaunchId> {
        self.launches.keys().copied()
    }

    /// The launch must have no entity yet.
    pub(crate) fn add_launch(&mut self, launch: LaunchId, entity: Entity, caster: ActorId) {
        self.launches.insert(launch, (entity, caster));
        *self.casters.entry(caster).or_default() += 1;
    }

    /// Forgets a launch, and returns its entity and its caster.
    pub(crate) fn drop_launch(&mut self, launch: LaunchId) -> Option<(Entity, ActorId)> {
        let (entity, caster) = self.launches.remove(&launch)?;
        self.casters.entry(caster).and_replace_entry_with(|_, count| (count > 1).then(|| count - 1));
        Some((entity, caster))
    }
}
