//! Components that copy something of an actor, so that queries can see it.

use std::{
    any::type_name,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, ActorRef},
};
use bevy_ecs::{component::Mutable, prelude::*};

use crate::{actor::Actor, world::AttrWorld};

type Held = (Entity, ActorId);
type Update = dyn Fn(&mut World, &[Held]) + Send + Sync;

#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Mirrors(pub(crate) Arc<Vec<Mirror>>);

/// Keeps one type of component in step.
#[derive(Clone)]
pub(crate) struct Mirror {
    name: &'static str,
    update: Arc<Update>,
    remove: fn(&mut EntityWorldMut<'_>),
}

impl Mirror {
    pub(crate) fn new<T: Component>(update: impl Fn(&mut World, &[Held]) + Send + Sync + 'static) -> Self {
        Self { name: type_name::<T>(), update: Arc::new(update), remove: |entity| _ = entity.remove::<T>() }
    }

    pub(crate) fn of_value<
        K: AttributeType,
        C: EffectContext,
        T: Component<Mutability = Mutable> + PartialEq,
    >(
        read: impl Fn(ActorRef<'_, K, C>) -> Option<T> + Send + Sync + 'static,
    ) -> Self {
        Self::new::<T>(move |ecs, actors| {
            let Some(world) = ecs.get_resource::<AttrWorld<K, C>>() else { return };
            let differs = |&(entity, actor): &Held| {
                let new = read(world.actor(actor).ok()?);
                (ecs.get::<T>(entity) != new.as_ref()).then_some((entity, new))
            };
            for (entity, new) in actors.iter().filter_map(differs).collect::<Vec<_>>() {
                match (ecs.get_mut::<T>(entity), new) {
                    (Some(mut old), Some(new)) => *old = new,
                    (_, new) => insert_or_remove(ecs, entity, new),
                }
            }
        })
    }

    pub(crate) fn of_tag<K: AttributeType, C: EffectContext, T: Component + Default>(name: String) -> Self {
        let has_warned = AtomicBool::new(false);
        Self::new::<T>(move |ecs, actors| {
            let Some(world) = ecs.get_resource::<AttrWorld<K, C>>() else { return };
            let tag = world.rules().tag(&name);
            if let Err(error) = &tag
                && crate::plugin::has_content(ecs)
                && !has_warned.swap(true, Ordering::Relaxed)
            {
                log::warn!("no entity will get `{}`: {error}", type_name::<T>());
            }
            mark::<K, C, T>(ecs, actors, |world, actor| {
                tag.as_ref().is_ok_and(|tag| world.actor(actor).is_ok_and(|actor| actor.has_tag_handle(tag)))
            });
        })
    }
}

impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Gives a `T` to just those of `actors` that should have one.
pub(crate) fn mark<K: AttributeType, C: EffectContext, T: Component + Default>(
    ecs: &mut World,
    actors: &[Held],
    should_have: impl Fn(&AttrWorld<K, C>, ActorId) -> bool,
) {
    let Some(world) = ecs.get_resource::<AttrWorld<K, C>>() else { return };
    let differs = |&(entity, actor): &Held| {
        let should_have = should_have(world, actor);
        (ecs.get::<T>(entity).is_some() != should_have).then_some((entity, should_have))
    };
    for (entity, should_have) in actors.iter().filter_map(differs).collect::<Vec<_>>() {
        insert_or_remove(ecs, entity, should_have.then(T::default));
    }
}

fn insert_or_remove<T: Component>(ecs: &mut World, entity: Entity, component: Option<T>) {
    // An observer of an earlier change may have taken the entity, or its actor.
    if let Some(mut entity) = ecs.get_entity_mut(entity).ok().filter(EntityWorldMut::contains::<Actor>) {
        match component {
            Some(component) => entity.insert(component),
            None => entity.remove::<T>(),
        };
    }
}

pub(crate) fn update(ecs: &mut World, actors: &[Held]) {
    if !actors.is_empty()
        && let Some(Mirrors(mirrors)) = ecs.get_resource().cloned()
    {
        mirrors.iter().for_each(|mirror| (mirror.update)(ecs, actors));
    }
}

/// Takes every mirror off an entity that no longer has an actor.
pub(crate) fn clear(ecs: &mut World, entity: Entity) {
    for mirror in ecs.get_resource::<Mirrors>().cloned().unwrap_or_default().0.iter() {
        let Ok(mut entity) = ecs.get_entity_mut(entity) else { return };
        (mirror.remove)(&mut entity);
    }
}
