//! The component that ties an entity to an actor, and what its coming and going does.

use attr_core::{AttributeType, EffectContext, world::ActorId};
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use serde::{Deserialize, Serialize};

use crate::world::{AttrWorld, Hold, Tie};

/// Ties its entity to an actor of the [`AttrWorld`].
///
/// Despawning the entity, or removing or replacing this component, despawns the actor at once.
/// Despawning the actor despawns the entity at the next [`Sync`](crate::AttrSystems::Sync).
///
/// An actor has one entity, so inserting its id on a second moves it there. The first loses this
/// component, or is despawned if the plugin made it. Cloning an entity leaves this component out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[component(immutable, on_insert = note, on_discard = note, clone_behavior = Ignore)]
#[serde(transparent)]
pub struct Actor(pub ActorId);

impl Actor {
    pub(crate) fn is_on(self, ecs: &World, entity: Entity) -> bool {
        ecs.get::<Self>(entity) == Some(&self)
    }
}

/// The entities that have gained or lost an [`Actor`] and are yet to be dealt with.
///
/// They wait here, apart from the [`AttrWorld`], because `resource_scope` may have taken that away.
#[derive(Resource, Debug)]
pub(crate) struct Notes {
    waiting: Vec<(Entity, Actor)>,
    /// [`follow_notes`] for the game's types, which the component does not name.
    follow: fn(&mut World),
}

impl Notes {
    pub(crate) fn new<K: AttributeType, C: EffectContext>() -> Self {
        Self { waiting: Vec::new(), follow: follow_notes::<K, C> }
    }
}

// A hook cannot tell a removal from the same id being inserted again, so a command looks afterwards.
fn note(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&actor) = ecs.get::<Actor>(entity)
        && let Some(mut notes) = ecs.get_resource_mut::<Notes>()
    {
        notes.waiting.push((entity, actor));
        let follow = notes.follow;
        ecs.commands().queue(follow);
    }
}

pub(crate) fn follow_notes<K: AttributeType, C: EffectContext>(ecs: &mut World) {
    if !ecs.contains_resource::<AttrWorld<K, C>>() {
        return;
    }
    let Some(mut notes) = ecs.get_resource_mut::<Notes>() else { return };
    for (entity, actor) in std::mem::take(&mut notes.waiting) {
        let is_held = actor.is_on(ecs, entity);
        let Some(mut world) = ecs.get_resource_mut::<AttrWorld<K, C>>() else { return };
        let old = world.ties.get(&actor.0).copied().filter(|tie| tie.hold != Hold::Released);
        let was_held = old.is_some_and(|tie| tie.entity == entity);
        if is_held && !was_held {
            world.ties.insert(actor.0, Tie { entity, hold: Hold::Game });
            if let Some(old) = old {
                displace(ecs, old, actor);
            }
        } else if was_held && !is_held {
            world.ties.insert(actor.0, Tie { entity, hold: Hold::Released });
            // The actor may have been the first to go.
            _ = world.despawn(actor.0);
        }
    }
}

fn displace(ecs: &mut World, old: Tie, actor: Actor) {
    if actor.is_on(ecs, old.entity) {
        if old.hold == Hold::Plugin {
            ecs.despawn(old.entity);
        } else {
            ecs.entity_mut(old.entity).remove::<Actor>();
        }
    }
}
