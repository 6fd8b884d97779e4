//! What the game has been told, so that its events always add up to the world that it reads.
//!
//! After each update, whatever differs from that is told as an event. This is how a game hears of
//! changed values and tags, of what comes into sight, and of a prediction that is undone.

use alloc::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    vec::Vec,
};

use super::ledger::{Edge, Ledger};
use crate::{
    AttributeType, EffectContext,
    content::{AbilityName, EffectName, TagName},
    schema::{Array, Values},
    world::{
        AbilityId, AbilityMoment, ActorId, CastEnd, Cause, EffectEnd, EffectId, EffectMoment, Event,
        EventKind, LaunchId, LaunchMoment, Refusal, Topic, World,
        cause::Shared,
        event::Topics,
        ids::{EffectIndex, Serial},
        state::{Actor, Role, Stage},
    },
};

/// Things that have begun and not ended, by the serial that the game knows.
type Open<N, K, C> = BTreeMap<Serial, (N, Option<Shared<K, C>>)>;

struct Belief<K: AttributeType, C> {
    values: Values<K>,
    is_dead: bool,
    tags: Vec<TagName>,
    effects: Open<EffectName, K, C>,
    /// By the ability's serial.
    casts: BTreeMap<Serial, OpenCast<K, C>>,
}

struct OpenCast<K: AttributeType, C> {
    name: AbilityName,
    cause: Option<Shared<K, C>>,
    /// `Charging` was reported, and `Started` has yet to be.
    is_charging: bool,
}

pub(super) struct Teller<K: AttributeType, C> {
    pub events: VecDeque<Event<K, C>>,
    pub topics: Topics,
    actors: BTreeMap<ActorId, Belief<K, C>>,
    /// Actors that have events but are not in the client's world. They are dropped after each update.
    absent: BTreeMap<ActorId, Belief<K, C>>,
    launches: Open<(ActorId, AbilityName), K, C>,
}

impl<K: AttributeType, C> Default for Teller<K, C> {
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

type Found<K, C> = Vec<(EventKind<K>, Option<Shared<K, C>>)>;

/// Whether to tell of a beginning or an end that undoes what the game believes. While a late request
/// only puts its opposite off, the game is left to believe that.
fn is_news<K: AttributeType>(kind: &EventKind<K>, ledger: &mut Ledger) -> bool {
    match Edge::of(kind) {
        Some(Edge::Ends(serial)) => !ledger.awaits(Edge::Begins(serial)),
        Some(Edge::Begins(serial)) if ledger.awaits(Edge::Ends(serial)) => false,
        Some(Edge::Begins(serial)) => {
            ledger.reopen(serial);
            true
        }
        None => true,
    }
}

impl<K: AttributeType, C: EffectContext> Teller<K, C> {
    /// Notes an event and passes it on, unless it begins what has begun or ends what has ended.
    pub(super) fn tell(&mut self, event: Event<K, C>, world: &World<K, C>) {
        if let Some(end) = self.end_of_replaced_cast(&event) {
            self.tell(end, world);
        }
        if self.note(&event, world) && self.topics.has(event.kind.topic()) {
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

    fn note(&mut self, event: &Event<K, C>, world: &World<K, C>) -> bool {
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
        let belief = match self.actors.get_mut(&event.actor) {
            Some(belief) => belief,
            None => self.absent.entry(event.actor).or_insert_with(|| Belief::new(Values::<K>::zeroed())),
        };
        match &event.kind {
            EventKind::Died { .. } => return !core::mem::replace(&mut belief.is_dead, true),
            EventKind::Revived => return core::mem::take(&mut belief.is_dead),
            EventKind::AttributeChanged { attribute, to, .. } => {
                belief.values.as_mut()[attribute.index()] = *to;
            }
            EventKind::TagGained(tag) => belief.tags.push(tag.clone()),
            EventKind::TagLost(tag) => belief.tags.retain(|held| held != tag),
            EventKind::Effect { id, name, moment: EffectMoment::Applied } => {
                let book = &world.rules.0;
                let lasts = book.effects.find(name).is_none_or(|def| book.effect(EffectIndex(def)).1.lasts());
                return !lasts || belief.effects.insert(id.serial, (name.clone(), cause())).is_none();
            }
            EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => {
                return belief.effects.remove(&id.serial).is_some();
            }
            EventKind::Ability {
                id,
                name,
                moment: moment @ (AbilityMoment::Charging | AbilityMoment::Started),
            } => {
                let is_charging = *moment == AbilityMoment::Charging;
                belief.casts.insert(id.serial, OpenCast { name: name.clone(), cause: cause(), is_charging });
            }
            EventKind::Ability { id, moment: AbilityMoment::Ended(_), .. } => {
                return belief.casts.remove(&id.serial).is_some();
            }
            _ => {}
        }
        true
    }

    fn tell_found(&mut self, actor: ActorId, found: Found<K, C>, world: &World<K, C>) {
        found
            .into_iter()
            .for_each(|(kind, cause)| self.tell(Event { actor, time: world.time(), kind, cause }, world));
    }

    /// Tells of an actor that has come into sight.
    pub(super) fn introduce(&mut self, id: ActorId, world: &World<K, C>) {
        if let Some(actor) = world.state.actors.get(id).filter(|_| !self.actors.contains_key(&id)) {
            self.actors.insert(id, Belief::new(*actor.attributes.values()));
            self.tell_found(id, [(EventKind::Spawned, None)].into(), world);
        }
    }

    /// Tells how the launches and the `changed` actors differ from what the game believes. Returns
    /// the actors whose values or tags did.
    pub(super) fn settle(
        &mut self,
        world: &World<K, C>,
        changed: &[ActorId],
        refused: &[(AbilityId, Refusal<K>)],
        ledger: &mut Ledger,
    ) -> Vec<ActorId> {
        self.settle_launches(world, ledger);
        self.settle_absent(world);
        let mut corrected = Vec::new();
        for &id in changed {
            let Some(belief) = self.actors.get(&id) else { continue };
            let (actor, mut found) = (world.state.actors.get(id), Found::new());
            belief.compare_effects(id, actor, world, &mut found);
            belief.compare_casts(id, actor, world, refused, &mut found);
            // Another's actor is compared only when it changes, so its events cannot wait.
            let is_own = actor.is_some_and(|actor| actor.role == Role::Predicted);
            found.retain(|(kind, _)| !is_own || is_news(kind, ledger));
            if let Some(actor) = actor.filter(|actor| actor.is_dead() != belief.is_dead) {
                let kind =
                    if actor.is_dead() { EventKind::Died { killer: None } } else { EventKind::Revived };
                found.push((kind, Some(Arc::new(Cause::new()))));
            }
            let others = found.len();
            match actor {
                Some(actor) => belief.compare_values(actor, world, &mut found),
                None => found.push((EventKind::Despawned, None)),
            }
            corrected.extend((found.len() > others).then_some(id));
            self.tell_found(id, found, world);
            if actor.is_none() {
                self.actors.remove(&id);
            }
        }
        corrected
    }

    /// Ends whatever was started on actors that are not in the client's world.
    fn settle_absent(&mut self, world: &World<K, C>) {
        for id in self.absent.keys().copied().collect::<Vec<_>>() {
            let (belief, mut found) = (&self.absent[&id], Found::new());
            belief.compare_effects(id, None, world, &mut found);
            belief.compare_casts(id, None, world, &[], &mut found);
            self.tell_found(id, found, world);
        }
        self.absent.clear();
    }

    fn settle_launches(&mut self, world: &World<K, C>, ledger: &mut Ledger) {
        let mut found = Vec::new();
        for (&serial, ((caster, name), cause)) in &self.launches {
            if world.launch(LaunchId(serial)).is_err() {
                let kind = EventKind::Launch {
                    id: LaunchId(serial),
                    name: name.clone(),
                    moment: LaunchMoment::Ended,
                };
                found.push((*caster, kind, cause.clone()));
            }
        }
        for launch in world.state.launches.iter().filter(|launch| launch.starts.is_none()) {
            let id = LaunchId(world.state.aliases.shown(launch.serial));
            if !self.launches.contains_key(&id.0) {
                let (name, moment) = (
                    AbilityName(world.rules.0.ability(launch.def).0.clone()),
                    LaunchMoment::Started(launch.shape),
                );
                found.push((
                    launch.caster,
                    EventKind::Launch { id, name, moment },
                    Some(Arc::clone(&launch.cause)),
                ));
            }
        }
        found.retain(|(_, kind, _)| is_news(kind, ledger));
        found
            .into_iter()
            .for_each(|(actor, kind, cause)| self.tell_found(actor, [(kind, cause)].into(), world));
    }
}

impl<K: AttributeType, C: EffectContext> Belief<K, C> {
    fn new(values: Values<K>) -> Self {
        Self { values, is_dead: false, tags: Vec::new(), effects: Open::new(), casts: BTreeMap::new() }
    }

    fn compare_effects(
        &self,
        id: ActorId,
        actor: Option<&Actor<K, C>>,
        world: &World<K, C>,
        found: &mut Found<K, C>,
    ) {
        let effect =
            |serial, name, moment| EventKind::Effect { id: EffectId { actor: id, serial }, name, moment };
        let (aliases, reason) =
            (&world.state.aliases, if actor.is_some() { EffectEnd::Removed } else { EffectEnd::Despawned });
        for (&serial, (name, cause)) in &self.effects {
            if actor.is_none_or(|actor| actor.effect(aliases.inner(serial)).is_none()) {
                found.push((effect(serial, name.clone(), EffectMoment::Ended(reason)), cause.clone()));
            }
        }
        for live in actor.iter().flat_map(|actor| &actor.effects) {
            let serial = aliases.shown(live.serial);
            if !self.effects.contains_key(&serial) {
                let name = EffectName(world.rules.0.effect(live.def).0.clone());
                found.push((effect(serial, name, EffectMoment::Applied), Some(Arc::clone(&live.cause))));
            }
        }
    }

    fn compare_casts(
        &self,
        id: ActorId,
        actor: Option<&Actor<K, C>>,
        world: &World<K, C>,
        refused: &[(AbilityId, Refusal<K>)],
        found: &mut Found<K, C>,
    ) {
        for (&serial, OpenCast { name, cause, .. }) in &self.casts {
            let (id, granted) =
                (AbilityId { actor: id, serial }, actor.and_then(|actor| actor.ability(serial)));
            let reason = match (granted, refused.iter().find(|refusal| refusal.0 == id)) {
                (Some(granted), _) if granted.cast.is_some() => continue,
                (_, Some((_, refusal))) => CastEnd::Failed(refusal.clone()),
                (Some(_), None) => CastEnd::Cancelled,
                (None, None) => CastEnd::Revoked,
            };
            found.push((
                EventKind::Ability { id, name: name.clone(), moment: AbilityMoment::Ended(reason) },
                cause.clone(),
            ));
        }
        for granted in actor.iter().flat_map(|actor| &actor.abilities) {
            if let Some(cast) = granted.cast.as_ref().filter(|_| !self.casts.contains_key(&granted.serial)) {
                let (id, name) = (
                    AbilityId { actor: id, serial: granted.serial },
                    AbilityName(world.rules.0.ability(granted.def).0.clone()),
                );
                let moment = if matches!(cast.stage, Stage::Charging(_)) {
                    AbilityMoment::Charging
                } else {
                    AbilityMoment::Started
                };
                found.push((EventKind::Ability { id, name, moment }, Some(Arc::clone(&cast.cause))));
            }
        }
    }

    fn compare_values(&self, actor: &Actor<K, C>, world: &World<K, C>, found: &mut Found<K, C>) {
        let tags = || actor.tags.0.iter().map(|count| world.rules.0.tag(count.tag));
        let lost =
            self.tags.iter().filter(|&tag| tags().all(|held| held != tag)).cloned().map(EventKind::TagLost);
        let gained = tags().filter(|tag| !self.tags.contains(tag)).cloned().map(EventKind::TagGained);
        found.extend(lost.chain(gained).map(|kind| (kind, None)));
        for (&attribute, &from) in K::ALL.iter().zip(self.values.as_ref()) {
            let to = actor.attributes.get(attribute);
            if to != from {
                found.push((EventKind::AttributeChanged { attribute, from, to }, None));
            }
            if to < from && actor.has_pool(attribute) && to <= actor.attributes.limits(attribute).0 {
                found.push((EventKind::PoolDepleted(attribute), None));
            }
        }
    }
}
