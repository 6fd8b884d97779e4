//! The entities of projectiles, rays, areas and dashes.

use attr_core::{
    AttributeType, EffectContext,
    content::AbilityName,
    world::{ActorId, Cause, Event, EventKind, LaunchId, LaunchMoment, LaunchRef, Point, Shape},
};
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};

use crate::{
    actor::{Note, Notes},
    world::AttrWorld,
};

/// A projectile, ray, area or dash in progress. [`Sync`](crate::AttrSystems::Sync) spawns an entity
/// with this for each, which the game dresses in an observer of `Add<Launch>`, and then moves.
///
/// The two end together: the entity is despawned at the `Sync` after the launch ends, and despawning
/// the entity or removing this component ends the launch, except on a network client.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable, on_discard = note, clone_behavior = Ignore)]
#[doc(alias = "projectile")]
#[non_exhaustive]
pub struct Launch {
    /// Its id in the [`AttrWorld`].
    pub id: LaunchId,
    /// The ability whose delivery it is.
    pub ability: AbilityName,
    /// Who launched it. That entity may have been despawned since.
    pub caster: Entity,
    /// What the game must trace or move.
    pub shape: Shape,
    /// Where the cast was aimed from.
    pub origin: Option<Point>,
    /// Where it was aimed at.
    pub point: Option<Point>,
    /// The first actor that it was aimed at.
    pub target: Option<Entity>,
}

/// A launch that needs an entity.
pub(crate) struct NewLaunch {
    /// Its `caster` and `target` are yet to be filled in.
    pub(crate) launch: Launch,
    pub(crate) caster: ActorId,
    pub(crate) target: Option<ActorId>,
}

impl NewLaunch {
    fn new<K: AttributeType, C: EffectContext>(
        (id, ability, shape): (LaunchId, AbilityName, Shape),
        caster: ActorId,
        cause: Option<&Cause<K, C>>,
    ) -> Self {
        let (origin, point) = cause.map_or((None, None), |cause| (cause.origin, cause.point));
        Self {
            launch: Launch { id, ability, caster: Entity::PLACEHOLDER, shape, origin, point, target: None },
            caster,
            target: cause.and_then(|cause| cause.targets().first().copied()),
        }
    }

    pub(crate) fn in_progress<K: AttributeType, C: EffectContext>(launch: LaunchRef<'_, K, C>) -> Self {
        Self::new((launch.id(), launch.name().into(), launch.shape()), launch.caster(), Some(launch.cause()))
    }

    pub(crate) fn started_by<K: AttributeType, C: EffectContext>(event: &Event<K, C>) -> Option<Self> {
        let EventKind::Launch { id, name, moment: LaunchMoment::Started(shape), .. } = &event.kind else {
            return None;
        };
        Some(Self::new((*id, name.clone(), *shape), event.actor, event.cause()))
    }
}

fn note(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&Launch { id, .. }) = ecs.get(entity) {
        Notes::push(&mut ecs, Note::LaunchDiscarded(entity, id));
    }
}

pub(crate) fn is_on(ecs: &World, entity: Entity, id: LaunchId) -> bool {
    ecs.get::<Launch>(entity).is_some_and(|launch| launch.id == id)
}

/// Ends the launch if its entity has lost it.
pub(crate) fn follow_discard<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    entity: Entity,
    id: LaunchId,
) -> Option<()> {
    let is_lost = !is_on(ecs, entity, id);
    let mut world = ecs.get_resource_mut::<AttrWorld<K, C>>()?;
    if is_lost && world.ties.launch(id) == Some(entity) {
        // The launch may have been the first to go.
        _ = world.try_mut()?.end_launch(id, ());
    }
    Some(())
}
