//! The world's events, with entities in place of ids.

use std::ops::Deref;

use attr_core::{
    AttributeType, EffectContext,
    world::{Event, EventKind, LaunchMoment},
};
use bevy_ecs::{entity::Entity, event::EntityEvent, message::Message};

use crate::ties::Ties;

/// One of the world's [`Event`]s, which it dereferences to, with the entities that it concerns.
///
/// A system that reads them in every frame, or in every fixed step, gets each once and in order. An
/// observer can watch them too, for the kinds that have no [event of their own](crate::events), or for
/// the cause's context.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorMessage<K: AttributeType, C: EffectContext = ()> {
    /// The entity of the event's actor. It may have been despawned since.
    pub entity: Entity,
    /// The entity of the cause's instigator, unless there is none or an earlier sync saw it go.
    pub instigator: Option<Entity>,
    /// What happened.
    pub event: Event<K, C>,
    /// In a launch's event: the launch's entity, and that of whom it hit.
    pub(crate) launch: Option<(Entity, Option<Entity>)>,
}

impl<K: AttributeType, C: EffectContext> ActorMessage<K, C> {
    pub(crate) fn unaddressed(event: Event<K, C>) -> Self {
        Self { entity: Entity::PLACEHOLDER, instigator: None, event, launch: None }
    }

    /// Fills in the entities, and returns whether the event's own actor has one.
    #[inline]
    pub(crate) fn address(&mut self, ties: &Ties) -> bool {
        let Some(entity) = ties.last_holder(self.event.actor) else { return false };
        self.entity = entity;
        self.instigator = self.event.cause().and_then(|cause| ties.last_holder(cause.instigator?));
        if let EventKind::Launch { id, moment, .. } = self.event.kind {
            let target = if let LaunchMoment::Hit(target) = moment { ties.last_holder(target) } else { None };
            self.launch = ties.launch(id).map(|launch| (launch, target));
        }
        true
    }
}

impl<K: AttributeType, C: EffectContext> Deref for ActorMessage<K, C> {
    type Target = Event<K, C>;

    fn deref(&self) -> &Event<K, C> {
        &self.event
    }
}
