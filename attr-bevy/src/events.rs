//! Events for observers, with entities in place of ids.
//!
//! [`Sync`](crate::AttrSystems::Sync) triggers them in the order in which things happened, on a host and
//! on a client alike. By then it has spawned new entities and updated the mirrors, and has not yet
//! despawned anything. An entity that the game despawned first is still named, so use `try_` commands.

use attr_core::{
    AttributeType, EffectContext,
    content::{AbilityName, CueName, EffectName},
    world::{
        AbilityId, AbilityMoment, EffectId, EffectMoment, EventKind, HitReport, LaunchMoment, Point, Refusal,
    },
};
use bevy_ecs::prelude::*;

use crate::message::ActorMessage;

/// An actor was hit or healed.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitTaken<K: AttributeType> {
    /// Who was hit.
    pub entity: Entity,
    /// Who is credited.
    pub instigator: Option<Entity>,
    /// Where, if the cause says.
    pub point: Option<Point>,
    /// The amounts.
    pub report: HitReport<K>,
}

/// An actor hit or healed someone. It follows that actor's [`HitTaken`].
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitDealt<K: AttributeType> {
    /// Who is credited.
    pub entity: Entity,
    /// Who was hit.
    pub target: Entity,
    /// The amounts.
    pub report: HitReport<K>,
}

/// An actor died. It stays in the world until the game despawns it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Died {
    /// Who died.
    pub entity: Entity,
    /// The instigator of the fatal hit or change.
    pub killer: Option<Entity>,
}

/// An actor came back to life.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revived {
    /// Who did.
    pub entity: Entity,
}

/// An effect began, ticked, ended or took another step.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectEvent {
    /// Its holder.
    pub entity: Entity,
    /// Who applied it.
    pub instigator: Option<Entity>,
    /// The instance.
    pub id: EffectId,
    /// Its definition.
    pub name: EffectName,
    /// What happened.
    pub moment: EffectMoment,
}

/// An ability was granted, cast, recharged or took another step.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[doc(alias = "cast")]
#[non_exhaustive]
pub struct AbilityEvent<K: AttributeType> {
    /// Its caster.
    pub entity: Entity,
    /// The instance.
    pub id: AbilityId,
    /// Its definition.
    pub name: AbilityName,
    /// What happened.
    pub moment: AbilityMoment<K>,
}

/// A cast, press or release of [`ActorCommands`](crate::ActorCommands) was refused. It is triggered as
/// the command runs, or on a client when the server's refusal arrives.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastRefused<K: AttributeType> {
    /// The caster.
    pub entity: Entity,
    /// The ability.
    pub name: AbilityName,
    /// Why.
    pub reason: Refusal<K>,
}

/// The game should play a sound or a visual.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CuePlayed {
    /// On whom.
    pub entity: Entity,
    /// Who set it off.
    pub instigator: Option<Entity>,
    /// Where, if the cause says.
    pub point: Option<Point>,
    /// Which.
    pub name: CueName,
}

/// A [`Launch`](crate::Launch) began.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchStarted {
    /// The launch's entity.
    pub entity: Entity,
    /// Who launched it.
    pub caster: Entity,
}

/// A [`Launch`](crate::Launch) hit an actor.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchHit {
    /// The launch's entity.
    pub entity: Entity,
    /// Who launched it.
    pub caster: Entity,
    /// Whom it hit. On a client that actor may be out of sight.
    pub target: Option<Entity>,
}

/// A [`Launch`](crate::Launch) is over, and its entity is about to be despawned.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchEnded {
    /// The launch's entity.
    pub entity: Entity,
    /// Who launched it.
    pub caster: Entity,
}

/// Triggers the observers of each message, and of the event that it stands for.
pub(crate) fn trigger_all<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    messages: &[ActorMessage<K, C>],
) {
    let is_watched = is_observed::<ActorMessage<K, C>>(ecs);
    // A game that only reads messages should not pay a look-up for each.
    let typed = [
        is_observed::<HitTaken<K>>,
        is_observed::<HitDealt<K>>,
        is_observed::<Died>,
        is_observed::<Revived>,
        is_observed::<EffectEvent>,
        is_observed::<AbilityEvent<K>>,
        is_observed::<CuePlayed>,
        is_observed::<LaunchStarted>,
        is_observed::<LaunchHit>,
        is_observed::<LaunchEnded>,
    ];
    if !is_watched && !typed.iter().any(|is_observed| is_observed(ecs)) {
        return;
    }
    for message in messages {
        if is_watched {
            trigger(ecs, || message.clone());
        }
        trigger_typed(ecs, message);
    }
}

fn trigger_typed<K: AttributeType, C: EffectContext>(ecs: &mut World, message: &ActorMessage<K, C>) {
    let (entity, instigator) = (message.entity, message.instigator);
    let point = || message.cause()?.point;
    match &message.kind {
        EventKind::Hit(report) => {
            trigger(ecs, || HitTaken { entity, instigator, point: point(), report: report.clone() });
            if let Some(instigator) = instigator {
                trigger(ecs, || HitDealt { entity: instigator, target: entity, report: report.clone() });
            }
        }
        EventKind::Died { killer, .. } => trigger(ecs, || Died { entity, killer: killer.and(instigator) }),
        EventKind::Revived => trigger(ecs, || Revived { entity }),
        &EventKind::Effect { id, ref name, moment, .. } => {
            trigger(ecs, || EffectEvent { entity, instigator, id, name: name.clone(), moment });
        }
        &EventKind::Ability { id, ref name, ref moment, .. } => {
            trigger(ecs, || AbilityEvent { entity, id, name: name.clone(), moment: moment.clone() });
        }
        EventKind::Cue(name) => {
            trigger(ecs, || CuePlayed { entity, instigator, point: point(), name: name.clone() });
        }
        EventKind::Launch { moment, .. } => {
            let (caster, Some((entity, target))) = (entity, message.launch) else { return };
            match moment {
                LaunchMoment::Started(_) => trigger(ecs, || LaunchStarted { entity, caster }),
                LaunchMoment::Hit(_) => trigger(ecs, || LaunchHit { entity, caster, target }),
                LaunchMoment::Ended => trigger(ecs, || LaunchEnded { entity, caster }),
                _ => {}
            }
        }
        _ => {}
    }
}

fn is_observed<E: Event>(ecs: &World) -> bool {
    ecs.event_key::<E>().and_then(|key| ecs.observers().try_get_observers(key)).is_some()
}

/// Builds the event only if something observes it, and applies the observers' commands before the next.
#[inline]
pub(crate) fn trigger<'a, E: Event<Trigger<'a>: Default>>(ecs: &mut World, event: impl FnOnce() -> E) {
    if is_observed::<E>(ecs) {
        ecs.trigger(event());
        ecs.flush();
    }
}
