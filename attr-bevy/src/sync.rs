//! Bringing entities and messages up to date with the world.
//!
//! It compares actors with entities and does not rely on `Spawned` and `Despawned`, since a game
//! may turn those off, drain them, or assign a whole world. It borrows the [`AttrWorld`] only
//! between changes to entities, so that the game's observers can use it.

use std::{mem, ops::Deref};

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, Event},
};
use bevy_ecs::{entity::Entity, message::Message, prelude::DetectChangesMut, world::World};
use hashbrown::HashSet;

use crate::{
    actor::{Actor, follow_notes},
    world::{AttrWorld, Hold, Tie, Ties},
};

/// One of the world's [`Event`]s, which it dereferences to, with the entities that it concerns.
///
/// A system that reads them in every frame, or in every fixed step, gets each once and in order.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorMessage<K: AttributeType, C: EffectContext = ()> {
    /// The entity of the event's actor. It may have been despawned since.
    pub entity: Entity,
    /// The entity of the cause's instigator, unless there is none or an earlier sync saw it go.
    pub instigator: Option<Entity>,
    /// What happened.
    pub event: Event<K, C>,
}

impl<K: AttributeType, C: EffectContext> Deref for ActorMessage<K, C> {
    type Target = Event<K, C>;

    fn deref(&self) -> &Event<K, C> {
        &self.event
    }
}

pub(crate) fn sync<K: AttributeType, C: EffectContext>(ecs: &mut World) {
    follow_notes::<K, C>(ecs);
    // Nothing is done if the game has removed the resource.
    _ = finish_retired::<K, C>(ecs).and_then(|()| reconcile::<K, C>(ecs));
}

/// Bookkeeping is no change to the world, as far as the game's systems are concerned.
fn quietly<K: AttributeType, C: EffectContext, R>(
    ecs: &mut World,
    act: impl FnOnce(&mut AttrWorld<K, C>) -> R,
) -> Option<R> {
    Some(act(ecs.get_resource_mut::<AttrWorld<K, C>>()?.bypass_change_detection()))
}

fn finish_retired<K: AttributeType, C: EffectContext>(ecs: &mut World) -> Option<()> {
    for (mut ties, events) in quietly::<K, C, _>(ecs, |world| mem::take(&mut world.retired))? {
        for event in &events {
            ties.entry(event.actor).or_insert_with(|| spent_tie(ecs));
        }
        send(ecs, address(events, &ties));
        let mut old: Vec<(ActorId, Tie)> = ties.into_iter().collect();
        old.sort_unstable_by_key(|&(actor, _)| actor);
        for (actor, Tie { entity, .. }) in old {
            let now = ecs.get_resource::<AttrWorld<K, C>>()?.ties.get(&actor).map(|tie| tie.entity);
            if now != Some(entity) {
                despawn_holder(ecs, entity, actor);
            }
        }
    }
    Some(())
}

fn reconcile<K: AttributeType, C: EffectContext>(ecs: &mut World) -> Option<()> {
    let (events, Differences { new, mut gone }) = quietly::<K, C, _>(ecs, |world| {
        let events: Vec<Event<K, C>> = world.drain_events().collect();
        (events, Differences::of(world))
    })?;

    for actor in new {
        // An observer of an earlier one may have dealt with it.
        if quietly::<K, C, _>(ecs, |world| world.contains(actor) && world.entity_of(actor).is_none())? {
            let entity = ecs.spawn_empty().id();
            quietly::<K, C, _>(ecs, |world| world.ties.insert(actor, Tie { entity, hold: Hold::Plugin }));
            ecs.entity_mut(entity).insert(Actor(actor));
        }
    }

    for event in &events {
        if !quietly::<K, C, _>(ecs, |world| world.ties.contains_key(&event.actor))? {
            let tie = spent_tie(ecs);
            quietly::<K, C, _>(ecs, |world| world.ties.insert(event.actor, tie));
            gone.push(event.actor);
        }
    }
    let messages = quietly::<K, C, _>(ecs, |world| address(events, &world.ties))?;
    send(ecs, messages);

    if !gone.is_empty() {
        // A launch outlives its caster, and its events still name that actor.
        let casters: HashSet<ActorId> =
            quietly::<K, C, _>(ecs, |world| world.launches().map(|launch| launch.caster()).collect())?;
        for actor in gone {
            let tie = quietly::<K, C, _>(ecs, |world| {
                // An observer may have swapped in a world that has it.
                let tie = world.ties.get(&actor).copied().filter(|_| !world.contains(actor))?;
                if !casters.contains(&actor) {
                    world.ties.remove(&actor);
                }
                Some(tie)
            })?;
            if let Some(tie) = tie {
                despawn_holder(ecs, tie.entity, actor);
            }
        }
    }
    Some(())
}

/// Where the ties disagree with the world, in an order that is the same on every run.
struct Differences {
    /// Actors without an entity.
    new: Vec<ActorId>,
    /// Ties without an actor.
    gone: Vec<ActorId>,
}

impl Differences {
    fn of<K: AttributeType, C: EffectContext>(world: &AttrWorld<K, C>) -> Self {
        let (mut new, mut gone, mut held) = (Vec::new(), Vec::new(), 0);
        for actor in world.actors() {
            match world.ties.get(&actor.id()) {
                Some(tie) if tie.hold != Hold::Released => held += 1,
                _ => new.push(actor.id()),
            }
        }
        if held < world.ties.len() {
            gone.extend(world.ties.keys().filter(|&&actor| !world.contains(actor)));
            gone.sort_unstable();
        }
        Self { new, gone }
    }
}

/// An entity that is already despawned, for an actor that came and went without one.
fn spent_tie(ecs: &mut World) -> Tie {
    let entity = ecs.spawn_empty().id();
    ecs.despawn(entity);
    Tie { entity, hold: Hold::Released }
}

fn address<K: AttributeType, C: EffectContext>(
    events: Vec<Event<K, C>>,
    ties: &Ties,
) -> Vec<ActorMessage<K, C>> {
    let entity_of = |actor: ActorId| ties.get(&actor).map(|tie| tie.entity);
    let message = |event: Event<K, C>| ActorMessage {
        // Only an observer that replaces the world in the middle of a sync can leave an actor untied.
        entity: entity_of(event.actor).unwrap_or(Entity::PLACEHOLDER),
        instigator: event.cause().and_then(|cause| entity_of(cause.instigator?)),
        event,
    };
    events.into_iter().map(message).collect()
}

fn send<K: AttributeType, C: EffectContext>(ecs: &mut World, messages: Vec<ActorMessage<K, C>>) {
    if !messages.is_empty() {
        ecs.write_message_batch(messages);
    }
}

fn despawn_holder(ecs: &mut World, entity: Entity, actor: ActorId) {
    if Actor(actor).is_on(ecs, entity) {
        ecs.despawn(entity);
    }
}

#[cfg(test)]
mod tests {
    use attr_core::prelude::{AttributeData, Content, Rules, Team};
    use bevy_app::App;

    use crate::{Actor, AttrPlugin, AttrWorld};

    #[derive(AttributeData)]
    struct Crate {
        #[attribute]
        weight: f32,
    }

    type Sim = AttrWorld<CrateAttribute>;

    #[test]
    fn no_tie_is_left_however_an_actor_goes() {
        let mut app = App::new();
        app.add_plugins(AttrPlugin::new(Rules::new::<Crate>(Content::default()).unwrap()));
        let ecs = app.world_mut();
        let actors =
            [0; 5].map(|_| ecs.resource_mut::<Sim>().spawn(&Crate { weight: 1.0 }, Team(0)).unwrap());
        let entities = [0, 1, 2, 3].map(|place| ecs.spawn(Actor(actors[place])).id());
        assert_eq!(ecs.resource::<Sim>().ties.len(), 4);

        ecs.despawn(entities[0]);
        ecs.entity_mut(entities[1]).remove::<Actor>();
        ecs.entity_mut(entities[2]).insert(Actor(actors[0]));
        ecs.resource_mut::<Sim>().despawn(actors[3]).unwrap();
        ecs.resource_mut::<Sim>().despawn(actors[4]).unwrap();
        app.update();
        assert_eq!(app.world().resource::<Sim>().ties.len(), 0);
    }
}
