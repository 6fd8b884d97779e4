//! Bringing entities, mirrors, observers and messages up to date with the world.
//!
//! It looks at what the world lists as changed, and does not rely on `Spawned` and `Despawned`, since a
//! game may turn those off, drain them, or assign a whole world. It borrows the [`AttrWorld`] only
//! between changes to entities, so that the game's observers can use it.

use std::mem;

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, EventKind, LaunchId, LaunchMoment},
};
use bevy_ecs::{entity::Entity, system::Local, world::World};

use crate::{
    actor::{Actor, follow_notes, give_to_waiting},
    events,
    launch::{self, Launch, NewLaunch},
    message::ActorMessage,
    mirror,
    ties::{Hold, Tie},
    world::AttrWorld,
};

pub(crate) fn sync<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    mut messages: Local<Vec<ActorMessage<K, C>>>,
) {
    follow_notes::<K, C>(ecs);
    // Nothing is done if the game has removed the resource.
    _ = finish_retired::<K, C>(ecs).and_then(|()| reconcile(ecs, &mut messages));
    messages.clear();
}

fn finish_retired<K: AttributeType, C: EffectContext>(ecs: &mut World) -> Option<()> {
    for (mut ties, events) in AttrWorld::<K, C>::quietly(ecs, |world| mem::take(&mut world.retired))? {
        let mut messages: Vec<_> = events.into_iter().map(ActorMessage::unaddressed).collect();
        for message in &messages {
            ties.actors.entry(message.actor).or_insert_with(|| spent_tie(ecs));
        }
        messages.iter_mut().for_each(|message| _ = message.address(&ties));
        send(ecs, &mut messages);
        for id in sorted(ties.launches().collect()) {
            ties.launch(id).into_iter().for_each(|entity| despawn_launch(ecs, entity, id));
        }
        for actor in sorted(ties.actors.keys().copied().collect()) {
            let now = ecs.get_resource::<AttrWorld<K, C>>()?.ties.last_holder(actor);
            if let Some(entity) = ties.last_holder(actor).filter(|&entity| now != Some(entity)) {
                despawn_actor(ecs, entity, actor);
            }
        }
    }
    Some(())
}

/// What a sync has to do, in an order that is the same on every run.
#[derive(Default)]
struct Work {
    /// Actors without an entity.
    new: Vec<ActorId>,
    /// Actors whose mirrors may be out of date.
    changed: Vec<(Entity, ActorId)>,
    /// Ties that may have no actor.
    gone: Vec<ActorId>,
    started: Vec<NewLaunch>,
    ended: Vec<LaunchId>,
}

impl Work {
    /// Takes the world's changes, and puts its events in `messages`.
    fn take<K: AttributeType, C: EffectContext>(
        world: &mut AttrWorld<K, C>,
        messages: &mut Vec<ActorMessage<K, C>>,
    ) -> Self {
        let (mut work, is_client) = (Self::default(), world.is_client());
        // Events are all that a client knows of launches. A host needs them for those that are over already.
        world.take_events(|event| {
            work.started.extend(NewLaunch::started_by(&event));
            if let EventKind::Launch { id, moment: LaunchMoment::Ended, .. } = event.kind {
                work.ended.push(id);
            }
            messages.push(ActorMessage::unaddressed(event));
        });

        world.find_changes();
        let mut changes = mem::take(&mut world.changes);
        if mem::take(&mut changes.everything) {
            changes.actors = world.actors().map(|actor| actor.id()).collect();
            work.gone.extend(world.ties.actors.keys().filter(|&&actor| !world.contains(actor)));
            if !is_client {
                changes.launches = world.launches().map(|launch| launch.id()).collect();
                changes.launches.extend(world.ties.launches());
                changes.launches.extend(work.started.iter().map(|new| new.launch.id));
            }
        }
        for actor in changes.actors.drain(..) {
            match world.ties.actors.get(&actor) {
                _ if !world.contains(actor) => work.gone.push(actor),
                Some(tie) if tie.hold != Hold::Released => work.changed.push((tie.entity, actor)),
                // The game despawned its entity, which cannot despawn the server's actor.
                Some(_) if is_client => {}
                _ => work.new.push(actor),
            }
        }
        for id in changes.launches.drain(..) {
            match world.launch(id) {
                Ok(launch) => work.started.push(NewLaunch::in_progress(launch)),
                Err(_) => work.ended.push(id),
            }
        }
        world.changes = changes;
        work
    }
}

fn reconcile<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    messages: &mut Vec<ActorMessage<K, C>>,
) -> Option<()> {
    let Work { new, mut changed, mut gone, started, ended } =
        AttrWorld::quietly(ecs, |world| Work::take(world, messages))?;

    for actor in sorted(new) {
        changed.extend(spawn_actor::<K, C>(ecs, actor).map(|entity| (entity, actor)));
    }
    mirror::update(ecs, &changed);
    for launch in started {
        spawn_launch::<K, C>(ecs, launch, &mut gone);
    }

    if !address(ecs, messages)? {
        for message in &*messages {
            entity_or_spent::<K, C>(ecs, message.actor, &mut gone);
        }
        address(ecs, messages);
    }
    send(ecs, messages);

    for id in sorted(ended) {
        if let Some((entity, caster)) = AttrWorld::<K, C>::quietly(ecs, |world| world.ties.drop_launch(id))? {
            despawn_launch(ecs, entity, id);
            gone.push(caster);
        }
    }
    for actor in sorted(gone) {
        let entity = AttrWorld::<K, C>::quietly(ecs, |world| {
            // A caster may still be there, and an observer may have swapped in a world that has the actor.
            if world.contains(actor) { None } else { world.ties.drop_actor(actor) }
        })?;
        entity.into_iter().for_each(|entity| despawn_actor(ecs, entity, actor));
    }
    Some(())
}

fn spawn_actor<K: AttributeType, C: EffectContext>(ecs: &mut World, actor: ActorId) -> Option<Entity> {
    // An observer of an earlier one may have dealt with it.
    let world = ecs.get_resource::<AttrWorld<K, C>>()?;
    if !world.contains(actor) || world.entity_of(actor).is_some() {
        return None;
    }
    give_to_waiting(ecs, actor).or_else(|| {
        let entity = ecs.spawn_empty().id();
        AttrWorld::<K, C>::quietly(ecs, |world| {
            world.ties.actors.insert(actor, Tie { entity, hold: Hold::Plugin })
        });
        ecs.entity_mut(entity).insert(Actor(actor));
        Some(entity)
    })
}

fn spawn_launch<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    new: NewLaunch,
    gone: &mut Vec<ActorId>,
) -> Option<()> {
    let ties = &ecs.get_resource::<AttrWorld<K, C>>()?.ties;
    if ties.launch(new.launch.id).is_none() {
        let target = new.target.and_then(|target| ties.holder(target));
        let caster = entity_or_spent::<K, C>(ecs, new.caster, gone)?;
        let entity = ecs.spawn_empty().id();
        AttrWorld::<K, C>::quietly(ecs, |world| world.ties.add_launch(new.launch.id, entity, new.caster));
        ecs.entity_mut(entity).insert(Launch { caster, target, ..new.launch });
    }
    Some(())
}

/// The actor's entity. One that came and went without any is given one that is already despawned.
fn entity_or_spent<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    actor: ActorId,
    gone: &mut Vec<ActorId>,
) -> Option<Entity> {
    ecs.get_resource::<AttrWorld<K, C>>()?.ties.last_holder(actor).or_else(|| {
        let tie = spent_tie(ecs);
        gone.push(actor);
        AttrWorld::<K, C>::quietly(ecs, |world| world.ties.actors.insert(actor, tie)).map(|_| tie.entity)
    })
}

fn spent_tie(ecs: &mut World) -> Tie {
    let entity = ecs.spawn_empty().id();
    ecs.despawn(entity);
    Tie { entity, hold: Hold::Released }
}

/// Returns whether every message's actor has an entity.
fn address<K: AttributeType, C: EffectContext>(
    ecs: &World,
    messages: &mut [ActorMessage<K, C>],
) -> Option<bool> {
    let ties = &ecs.get_resource::<AttrWorld<K, C>>()?.ties;
    Some(messages.iter_mut().all(|message| message.address(ties)))
}

fn send<K: AttributeType, C: EffectContext>(ecs: &mut World, messages: &mut Vec<ActorMessage<K, C>>) {
    if !messages.is_empty() {
        events::trigger_all(ecs, messages);
        ecs.write_message_batch(messages.drain(..));
    }
}

fn despawn_actor(ecs: &mut World, entity: Entity, actor: ActorId) {
    if Actor(actor).is_on(ecs, entity) {
        ecs.despawn(entity);
    }
}

fn despawn_launch(ecs: &mut World, entity: Entity, id: LaunchId) {
    if launch::is_on(ecs, entity, id) {
        ecs.despawn(entity);
    }
}

fn sorted<T: Ord>(mut ids: Vec<T>) -> Vec<T> {
    ids.sort_unstable();
    ids.dedup();
    ids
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
        assert_eq!(ecs.resource::<Sim>().ties.actors.len(), 4);

        ecs.despawn(entities[0]);
        ecs.entity_mut(entities[1]).remove::<Actor>();
        ecs.entity_mut(entities[2]).insert(Actor(actors[0]));
        ecs.resource_mut::<Sim>().despawn(actors[3]).unwrap();
        ecs.resource_mut::<Sim>().despawn(actors[4]).unwrap();
        app.update();
        assert_eq!(app.world().resource::<Sim>().ties.actors.len(), 0);
    }
}
