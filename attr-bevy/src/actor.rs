//! The components that tie an entity to an actor, and what their coming and going does.

use std::mem;

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, LaunchId},
};
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
#[cfg(feature = "reflect")]
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    launch, mirror,
    ties::{Hold, Tie},
    world::AttrWorld,
};

/// Ties its entity to an actor of the [`AttrWorld`].
///
/// Despawning the entity, or removing or replacing this component, despawns the actor at once.
/// Despawning the actor despawns the entity at the next [`Sync`](crate::AttrSystems::Sync). On a
/// network client the actor is the server's, and stays without an entity.
///
/// An actor has one entity, so inserting its id on a second moves it there. The first loses this
/// component, or is despawned if the plugin made it. Cloning an entity leaves this component out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[component(immutable, on_add = claim, on_insert = claim_and_note, on_discard = note, clone_behavior = Ignore)]
#[serde(transparent)]
// It is registered only on request, since a scene that holds it takes actors over as it loads.
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, no_auto_register, Component, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)
)]
pub struct Actor(pub ActorId);

impl Actor {
    pub(crate) fn is_on(self, ecs: &World, entity: Entity) -> bool {
        ecs.get::<Self>(entity) == Some(&self)
    }
}

/// Keeps its entity waiting for an actor that has yet to arrive, from a save or a server. It turns into
/// an [`Actor`] as soon as the world has an actor with this id.
///
/// On a network client, an `Actor` that the world lacks turns into this by itself.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(immutable, on_insert = start_waiting, on_discard = stop_waiting, clone_behavior = Ignore)]
#[serde(transparent)]
pub struct AwaitedActor(pub ActorId);

/// The entities that have gained or lost a component of ours and are yet to be dealt with.
///
/// They wait here, apart from the [`AttrWorld`], because `resource_scope` may have taken that away.
#[derive(Resource, Debug)]
pub(crate) struct Notes {
    pending: Vec<Note>,
    /// The entities that hold an [`AwaitedActor`].
    awaited: HashMap<ActorId, Entity>,
    // These two are for the game's types, which the components do not name.
    follow: fn(&mut World),
    claim: fn(&mut DeferredWorld<'_>, ActorId, Entity),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    Actor(Entity, Actor),
    Awaited(ActorId),
    LaunchDiscarded(Entity, LaunchId),
}

impl Notes {
    pub(crate) fn new<K: AttributeType, C: EffectContext>() -> Self {
        let claim = |ecs: &mut DeferredWorld<'_>, actor, entity| {
            if let Some(mut world) = ecs.get_resource_mut::<AttrWorld<K, C>>() {
                world.bypass_change_detection().claims.insert(actor, entity);
            }
        };
        Self { pending: Vec::new(), awaited: HashMap::new(), follow: follow_notes::<K, C>, claim }
    }

    // A hook cannot tell a removal from the same id being inserted again, so a command looks afterwards.
    pub(crate) fn push(ecs: &mut DeferredWorld<'_>, note: Note) {
        if let Some(mut notes) = ecs.get_resource_mut::<Self>() {
            notes.pending.push(note);
            let follow = notes.follow;
            ecs.commands().queue(follow);
        }
    }
}

/// Lets observers of the insertion find the entity, since they run before any command.
fn claim(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&Actor(actor)) = ecs.get(entity)
        && let Some(&Notes { claim, .. }) = ecs.get_resource()
    {
        claim(&mut ecs, actor, entity);
    }
}

fn note(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&actor) = ecs.get(entity) {
        Notes::push(&mut ecs, Note::Actor(entity, actor));
    }
}

fn claim_and_note(mut ecs: DeferredWorld<'_>, context: HookContext) {
    claim(ecs.reborrow(), context);
    note(ecs, context);
}

fn start_waiting(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&AwaitedActor(actor)) = ecs.get(entity)
        && let Some(mut notes) = ecs.get_resource_mut::<Notes>()
    {
        notes.awaited.insert(actor, entity);
        Notes::push(&mut ecs, Note::Awaited(actor));
    }
}

fn stop_waiting(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&AwaitedActor(actor)) = ecs.get(entity)
        && let Some(mut notes) = ecs.get_resource_mut::<Notes>()
    {
        notes
            .awaited
            .entry(actor)
            .and_replace_entry_with(|_, waiting| (waiting != entity).then_some(waiting));
    }
}

/// Gives the actor to the entity that waits for it, and returns that entity.
pub(crate) fn give_to_waiting(ecs: &mut World, actor: ActorId) -> Option<Entity> {
    let entity = *ecs.get_resource::<Notes>()?.awaited.get(&actor)?;
    ecs.get_entity_mut(entity).ok()?.remove::<AwaitedActor>();
    ecs.get_entity_mut(entity).ok()?.insert(Actor(actor));
    Some(entity)
}

pub(crate) fn follow_notes<K: AttributeType, C: EffectContext>(ecs: &mut World) {
    if !ecs.contains_resource::<AttrWorld<K, C>>() {
        return;
    }
    let Some(mut notes) = ecs.get_resource_mut::<Notes>() else { return };
    for note in mem::take(&mut notes.pending) {
        match note {
            Note::Actor(entity, actor) => _ = follow_actor::<K, C>(ecs, entity, actor),
            Note::Awaited(actor) => {
                if ecs.get_resource::<AttrWorld<K, C>>().is_some_and(|world| world.contains(actor)) {
                    give_to_waiting(ecs, actor);
                }
            }
            Note::LaunchDiscarded(entity, id) => _ = launch::follow_discard::<K, C>(ecs, entity, id),
        }
    }
}

fn follow_actor<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    entity: Entity,
    actor: Actor,
) -> Option<()> {
    let (id, is_held) = (actor.0, actor.is_on(ecs, entity));
    let mut world = ecs.get_resource_mut::<AttrWorld<K, C>>()?;
    world.bypass_change_detection().claims.remove(&id);
    let old = world.ties.actors.get(&id).copied().filter(|tie| tie.hold != Hold::Released);
    let was_held = old.is_some_and(|tie| tie.entity == entity);
    if is_held && !was_held && world.is_client() && !world.contains(id) {
        ecs.entity_mut(entity).remove::<Actor>();
        ecs.get_entity_mut(entity).ok()?.insert(AwaitedActor(id));
    } else if is_held && !was_held {
        world.ties.actors.insert(id, Tie { entity, hold: Hold::Game });
        // The id may be stale, which the next sync must see.
        world.changes.actors.push(id);
        if let Some(old) = old {
            displace(ecs, old, actor);
        }
        mirror::update(ecs, &[(entity, id)]);
    } else if !is_held {
        if was_held {
            world.ties.actors.insert(id, Tie { entity, hold: Hold::Released });
            // The actor may have been the first to go.
            _ = world.try_mut().map(|world| world.despawn(id));
        }
        if ecs.get::<Actor>(entity).is_none() {
            mirror::clear(ecs, entity);
        }
    }
    Some(())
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
