//! Making an actor from a component.

use std::any::type_name;

use attr_core::{AttributeData, AttributeType, Attributes, EffectContext, world::Team};
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};

use crate::{actor::Actor, world::AttrWorld};

/// Makes an actor with this struct's bases, on this team, and ties its entity to it.
///
/// As the command that inserts it ends, it gives way to an [`Actor`] and the mirrors. The actor is
/// called by the entity's `Name`, if it has one. A struct that the rules do not know goes to Bevy's
/// error handler, and so does any on a network client.
#[derive(Component, Clone, Debug)]
#[component(on_insert = spawn_new::<T>)]
pub struct NewActor<T: AttributeData + Send + Sync + 'static>(pub T, pub Team);

fn spawn_new<T: AttributeData + Send + Sync + 'static>(
    mut ecs: DeferredWorld<'_>,
    HookContext { entity, .. }: HookContext,
) {
    ecs.commands().queue(move |ecs: &mut World| -> Result {
        let new = ecs.get_entity_mut(entity).ok().and_then(|mut entity| entity.take::<NewActor<T>>());
        let Some(NewActor(data, team)) = new else { return Ok(()) };
        (Spawner::of(ecs)?.spawn)(ecs, entity, Attributes::new(&data), team)
    });
}

#[cfg(feature = "asset")]
type Edit<'a, K> = &'a dyn Fn(&mut Attributes<K>) -> Result<(), attr_core::AttributeError>;

/// Calls on the [`AttrWorld`], for components that do not name its context type.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Spawner<K: AttributeType> {
    pub(crate) spawn: fn(&mut World, Entity, Attributes<K>, Team) -> Result,
    /// It does nothing on a client, or if the entity has no actor.
    #[cfg(feature = "asset")]
    pub(crate) edit: fn(&mut World, Entity, Edit<'_, K>) -> Result,
}

impl<K: AttributeType> Spawner<K> {
    pub(crate) fn new<C: EffectContext>() -> Self {
        Self {
            spawn: spawn::<K, C>,
            #[cfg(feature = "asset")]
            edit: edit::<K, C>,
        }
    }

    pub(crate) fn of(ecs: &World) -> Result<Self> {
        ecs.get_resource().copied().ok_or_else(missing::<K>)
    }
}

pub(crate) fn missing<K>() -> BevyError {
    BevyError::error(format!("the app has no `AttrWorld` for `{}` and this context type", type_name::<K>()))
}

fn spawn<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    entity: Entity,
    attributes: Attributes<K>,
    team: Team,
) -> Result {
    let Ok(name) = ecs.get_entity(entity).map(|entity| entity.get::<Name>().cloned()) else { return Ok(()) };
    let mut world = ecs.get_resource_mut::<AttrWorld<K, C>>().ok_or_else(missing::<K>)?;
    let world = world.try_mut().ok_or_else(|| BevyError::error("a network client cannot spawn actors"))?;
    let actor = world.spawn_from(attributes, team).map_err(BevyError::error)?;
    if let Some(name) = name {
        world.set_name(actor, &name)?;
    }
    ecs.entity_mut(entity).insert(Actor(actor));
    Ok(())
}

#[cfg(feature = "asset")]
fn edit<K: AttributeType, C: EffectContext>(ecs: &mut World, entity: Entity, edit: Edit<'_, K>) -> Result {
    if let Some(actor) = crate::commands::actor_of::<K, C>(ecs, entity)
        && let Some(world) = ecs.resource_mut::<AttrWorld<K, C>>().try_mut()
    {
        edit(&mut *world.attributes_mut(actor)?).map_err(BevyError::error)?;
    }
    Ok(())
}
