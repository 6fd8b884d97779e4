//! Keeps the events that the game gets consistent with the world that it reads.
//!
//! The reconciler tracks the state that the reported events add up to. After each update it compares
//! that with the world, and reports each difference as an event. This is how the game learns of changed
//! values and tags, of what comes into sight, and of predictions that are undone.

use alloc::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    vec::Vec,
};

use super::{
    predicted_events::{Edge, PredictedEvents},
    reported_state::{Corrections, Open, OpenCast, ReportedState},
};
use crate::{
    AttributeType, EffectContext,
    content::AbilityName,
    schema::{Array, Values},
    world::{
        AbilityId, AbilityMoment, ActorId, CastEnd, EffectMoment, Event, EventKind, LaunchId, LaunchMoment,
        Refusal, Topic, World,
        actor::state::Role,
        base::{EffectIndex, Topics},
    },
};

pub(super) struct EventReconciler<K: AttributeType, C> {
    pub events: VecDeque<Event<K, C>>,
    pub topics: Topics,
    actors: BTreeMap<ActorId, ReportedState<K, C>>,
    /// Actors that have events but are not in the client's world. They are dropped after each update.
    absent: BTreeMap<ActorId, ReportedState<K, C>>,
    launches: Open<(ActorId, AbilityName), K, C>,
}

impl<K: AttributeType, C> Default for EventReconciler<K, C> {
    fn default() -> Self {
        let topics = Topic::ALL.iter().copied().collect();
        Self {
            events: VecDeque::new(),
            topics,
            actors: BTreeMap::new(),
            absent: BTreeMap::new(),
            launches: BTreeMap::new(),
        }
    }
}

/// Whether to report a start or end that undoes a prediction. It is held back if the prediction is only
/// delayed by a late request.
fn should_report<K: AttributeType>(kind: &EventKind<K>, predictions: &mut PredictedEvents) -> bool {
    match Edge::of(kind) {
        Some(Edge::End(serial)) => !predictions.is_delayed(Edge::Start(serial)),
        Some(Edge::Start(serial)) if predictions.is_delayed(Edge::End(serial)) => false,
        Some(Edge::Start(serial)) => {
            predictions.reopen(serial);
            true
        }
        None => true,
    }
}

impl<K: AttributeType, C: EffectContext> EventReconciler<K, C> {
    /// Records an event and passes it on, unless the game already got this start or end.
    pub(super) fn report(&mut self, event: Event<K, C>, world: &World<K, C>) {
        if let Some(end) = self.end_of_replaced_cast(&event) {
            self.report(end, world);
        }
        if self.record(&event, world) && self.topics.has(event.kind.topic()) {
            self.events.push_back(event);
        }
    }

    /// If `event` starts a cast while the game has another of that ability open, the end of the other.
    fn end_of_replaced_cast(&self, event: &Event<K, C>) -> Option<Event<K, C>> {
        let EventKind::Ability {
            id,
            moment: moment @ (AbilityMoment::Charging | AbilityMoment::Started),
            ..
        } = &event.kind
        else {
            return None;
        };
        let open =
            self.actors.get(&id.actor).or_else(|| self.absent.get(&id.actor))?.casts.get(&id.serial)?;
        if open.is_charging && *moment == AbilityMoment::Started {
            return None;
        }
        let (name, moment) = (open.name.clone(), AbilityMoment::Ended(CastEnd::Cancelled));
        let kind = EventKind::Ability { id: *id, name, moment };
        Some(Event { actor: event.actor, time: event.time, kind, cause: open.cause.clone() })
    }

    /// Applies an event to the reported state. Returns false for a repeated start or end.
    fn record(&mut self, event: &Event<K, C>, world: &World<K, C>) -> bool {
        let cause = || event.cause.clone();
        if let EventKind::Launch { id, name, moment } = &event.kind {
            return match moment {
                LaunchMoment::Started(_) => {
                    self.launches.insert(id.0, ((event.actor, name.clone()), cause())).is_none()
                }
                LaunchMoment::Ended => self.launches.remove(&id.0).is_some(),
                _ => true,
            };
        }
        let reported = match self.actors.get_mut(&event.actor) {
            Some(reported) => reported,
            None => {
                self.absent.entry(event.actor).or_insert_with(|| ReportedState::new(Values::<K>::zeroed()))
            }
        };
        match &event.kind {
            EventKind::Died { .. } => return !core::mem::replace(&mut reported.is_dead, true),
            EventKind::Revived => return core::mem::take(&mut reported.is_dead),
            EventKind::TurnBegan => return !core::mem::replace(&mut reported.is_in_turn, true),
            EventKind::TurnEnded => return core::mem::take(&mut reported.is_in_turn),
            EventKind::AttributeChanged { attribute, to, .. } => {
                reported.values.as_mut()[attribute.index()] = *to;
            }
            EventKind::VariableChanged { name, to, .. } => _ = reported.variables.insert(name.clone(), *to),
            EventKind::TagGained(tag) => reported.tags.push(tag.clone()),
            EventKind::TagLost(tag) => reported.tags.retain(|held| held != tag),
            EventKind::Effect { id, name, moment: EffectMoment::Applied } => {
                let rules = &world.rules.bound;
                let lasts =
                    rules.effects.find(name).is_none_or(|def| rules.effect_content(EffectIndex(def)).lasts());
                return !lasts || reported.effects.insert(id.serial, (name.clone(), cause())).is_none();
            }
            EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => {
                reported.suspended.remove(&id.serial);
                return reported.effects.remove(&id.serial).is_some();
            }
            EventKind::Effect { id, moment: EffectMoment::Suspended, .. } => {
                return reported.effects.contains_key(&id.serial) && reported.suspended.insert(id.serial);
            }
            EventKind::Effect { id, moment: EffectMoment::Resumed, .. } => {
                return reported.suspended.remove(&id.serial);
            }
            EventKind::Ability {
                id,
                name,
                moment: moment @ (AbilityMoment::Charging | AbilityMoment::Started),
            } => {
                let is_charging = *moment == AbilityMoment::Charging;
                reported
                    .casts
                    .insert(id.serial, OpenCast { name: name.clone(), cause: cause(), is_charging });
            }
            EventKind::Ability { id, moment: AbilityMoment::Ended(_), .. } => {
                return reported.casts.remove(&id.serial).is_some();
            }
            _ => {}
        }
        true
    }

    fn report_all(&mut self, actor: ActorId, corrections: Corrections<K, C>, world: &World<K, C>) {
        corrections
            .into_iter()
            .for_each(|(kind, cause)| self.report(Event { actor, time: world.time(), kind, cause }, world));
    }

    /// Reports an actor as spawned, if it has just come into sight.
    pub(super) fn add_actor(&mut self, id: ActorId, world: &World<K, C>) {
        if let Some(actor) = world.state.actors.get(id).filter(|_| !self.actors.contains_key(&id)) {
            self.actors.insert(id, ReportedState::of(actor, world));
            self.report_all(id, [(EventKind::Spawned, None)].into(), world);
        }
    }

    /// Reports how the launches and the `changed` actors differ from the reported state. Returns the
    /// actors whose values or tags differed.
    pub(super) fn reconcile(
        &mut self,
        world: &World<K, C>,
        changed: &[ActorId],
        refused: &[(AbilityId, Refusal<K>)],
        predictions: &mut PredictedEvents,
    ) -> Vec<ActorId> {
        self.reconcile_launches(world, predictions);
        self.reconcile_absent(world);
        let mut corrected = Vec::new();
        for &id in changed {
            let Some(reported) = self.actors.get(&id) else { continue };
            let (actor, mut corrections) = (world.state.actors.get(id), Corrections::new());
            reported.compare_effects(id, actor, world, &mut corrections);
            reported.compare_casts(id, actor, world, refused, &mut corrections);
            // An actor that is not owned is compared only when it changes, so nothing can be held back.
            let is_own = actor.is_some_and(|actor| actor.role == Role::Predicted);
            corrections.retain(|(kind, _)| !is_own || should_report(kind, predictions));
            if let Some(actor) = actor {
                reported.compare_status(actor, &mut corrections);
            }
            let others = corrections.len();
            match actor {
                Some(actor) => reported.compare_values(actor, world, &mut corrections),
                None => corrections.push((EventKind::Despawned, None)),
            }
            corrected.extend((corrections.len() > others).then_some(id));
            self.report_all(id, corrections, world);
            if actor.is_none() {
                self.actors.remove(&id);
            }
        }
        corrected
    }

    /// Ends whatever was started on actors that are not in the client's world.
    fn reconcile_absent(&mut self, world: &World<K, C>) {
        for id in self.absent.keys().copied().collect::<Vec<_>>() {
            let (reported, mut corrections) = (&self.absent[&id], Corrections::new());
            reported.compare_effects(id, None, world, &mut corrections);
            reported.compare_casts(id, None, world, &[], &mut corrections);
            self.report_all(id, corrections, world);
        }
        self.absent.clear();
    }

    fn reconcile_launches(&mut self, world: &World<K, C>, predictions: &mut PredictedEvents) {
        let mut corrections = Vec::new();
        for (&serial, ((caster, name), cause)) in &self.launches {
            if world.launch(LaunchId(serial)).is_err() {
                let kind = EventKind::Launch {
                    id: LaunchId(serial),
                    name: name.clone(),
                    moment: LaunchMoment::Ended,
                };
                corrections.push((*caster, kind, cause.clone()));
            }
        }
        for launch in world.state.launches.iter().filter(|launch| launch.starts.is_none()) {
            let id = LaunchId(world.state.aliases.shown(launch.serial));
            if !self.launches.contains_key(&id.0) {
                let (name, moment) = (
                    AbilityName(world.rules.bound.ability(launch.def).name.0.clone()),
                    LaunchMoment::Started(launch.shape),
                );
                corrections.push((
                    launch.caster,
                    EventKind::Launch { id, name, moment },
                    Some(Arc::clone(&launch.cause)),
                ));
            }
        }
        corrections.retain(|(_, kind, _)| should_report(kind, predictions));
        corrections
            .into_iter()
            .for_each(|(actor, kind, cause)| self.report_all(actor, [(kind, cause)].into(), world));
    }
}
