//! What the game knows of an actor from its events, and how that differs from the world.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    vec::Vec,
};

use crate::{
    AttributeType, EffectContext,
    content::{AbilityName, EffectName, Name, TagName},
    schema::Values,
    world::{
        AbilityId, AbilityMoment, ActorId, CastEnd, Cause, EffectEnd, EffectId, EffectMoment, EventKind,
        Refusal, World,
        ability::state::CastPhase,
        actor::state::Actor,
        base::{Serial, SharedCause},
        defs::VariableDef,
    },
};

/// Effects or launches that have started and not ended, by the serial that the game knows.
pub(super) type Open<N, K, C> = BTreeMap<Serial, (N, Option<SharedCause<K, C>>)>;

/// An actor as the events reported so far describe it.
pub(super) struct ReportedState<K: AttributeType, C> {
    pub values: Values<K>,
    /// Those that are not hidden.
    pub variables: BTreeMap<Name, f64>,
    pub is_dead: bool,
    pub is_in_turn: bool,
    pub tags: Vec<TagName>,
    pub effects: Open<EffectName, K, C>,
    /// The effects that are suspended.
    pub suspended: BTreeSet<Serial>,
    /// By the ability's serial.
    pub casts: BTreeMap<Serial, OpenCast<K, C>>,
}

pub(super) struct OpenCast<K: AttributeType, C> {
    pub name: AbilityName,
    pub cause: Option<SharedCause<K, C>>,
    /// `Charging` was reported, and `Started` has yet to be.
    pub is_charging: bool,
}

/// Events that bring the reported state in line with the world.
pub(super) type Corrections<K, C> = Vec<(EventKind<K>, Option<SharedCause<K, C>>)>;

/// The actor's variables that are not hidden, with their values.
fn variables<'a, K: AttributeType, C: EffectContext>(
    actor: &'a Actor<K, C>,
    world: &'a World<K, C>,
) -> impl Iterator<Item = (&'a VariableDef, f64)> {
    let defs = world.rules.bound.variables.of_actors.iter();
    defs.map(|def| (def, def.value(&actor.vars))).filter(|(_, value)| !value.is_nan())
}

impl<K: AttributeType, C: EffectContext> ReportedState<K, C> {
    /// Its values as they are, and nothing else yet.
    pub(super) fn of(actor: &Actor<K, C>, world: &World<K, C>) -> Self {
        let variables = variables(actor, world).map(|(def, value)| (def.name.clone(), value)).collect();
        Self { variables, ..Self::new(*actor.attributes.values()) }
    }

    pub(super) fn new(values: Values<K>) -> Self {
        Self {
            values,
            variables: BTreeMap::new(),
            is_dead: false,
            is_in_turn: false,
            suspended: BTreeSet::new(),
            tags: Vec::new(),
            effects: Open::new(),
            casts: BTreeMap::new(),
        }
    }

    pub(super) fn compare_effects(
        &self,
        id: ActorId,
        actor: Option<&Actor<K, C>>,
        world: &World<K, C>,
        corrections: &mut Corrections<K, C>,
    ) {
        let effect =
            |serial, name, moment| EventKind::Effect { id: EffectId { actor: id, serial }, name, moment };
        let (aliases, reason) =
            (&world.state.aliases, if actor.is_some() { EffectEnd::Removed } else { EffectEnd::Despawned });
        for (&serial, (name, cause)) in &self.effects {
            if actor.is_none_or(|actor| actor.effects.get(aliases.inner(serial)).is_none()) {
                corrections.push((effect(serial, name.clone(), EffectMoment::Ended(reason)), cause.clone()));
            }
        }
        for live in actor.iter().flat_map(|actor| actor.effects.iter()) {
            let serial = aliases.shown(live.serial);
            let mut push = |moment| {
                let name = EffectName(world.rules.bound.effect(live.def).name.0.clone());
                corrections.push((effect(serial, name, moment), Some(Arc::clone(&live.cause))));
            };
            if !self.effects.contains_key(&serial) {
                push(EffectMoment::Applied);
            }
            match (self.suspended.contains(&serial), live.is_active) {
                (true, true) => push(EffectMoment::Resumed),
                (false, false) => push(EffectMoment::Suspended),
                _ => {}
            }
        }
    }

    pub(super) fn compare_casts(
        &self,
        id: ActorId,
        actor: Option<&Actor<K, C>>,
        world: &World<K, C>,
        refused: &[(AbilityId, Refusal<K>)],
        corrections: &mut Corrections<K, C>,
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
            corrections.push((
                EventKind::Ability { id, name: name.clone(), moment: AbilityMoment::Ended(reason) },
                cause.clone(),
            ));
        }
        for granted in actor.iter().flat_map(|actor| &actor.abilities) {
            let Some(cast) = &granted.cast else { continue };
            let is_charging = matches!(cast.stage, CastPhase::Charging(_));
            if self.casts.get(&granted.serial).is_none_or(|open| open.is_charging != is_charging) {
                let id = AbilityId { actor: id, serial: granted.serial };
                let name = AbilityName(world.rules.bound.ability(granted.def).name.0.clone());
                let moment = if is_charging { AbilityMoment::Charging } else { AbilityMoment::Started };
                corrections.push((EventKind::Ability { id, name, moment }, Some(Arc::clone(&cast.cause))));
            }
        }
    }

    pub(super) fn compare_status(&self, actor: &Actor<K, C>, corrections: &mut Corrections<K, C>) {
        if actor.is_dead() != self.is_dead {
            let kind = if self.is_dead { EventKind::Revived } else { EventKind::Died { killer: None } };
            corrections.push((kind, Some(Arc::new(Cause::new()))));
        }
        if actor.is_in_turn != self.is_in_turn {
            corrections
                .push((if self.is_in_turn { EventKind::TurnEnded } else { EventKind::TurnBegan }, None));
        }
    }

    pub(super) fn compare_values(
        &self,
        actor: &Actor<K, C>,
        world: &World<K, C>,
        corrections: &mut Corrections<K, C>,
    ) {
        let tags = || actor.tags.all().iter().map(|count| world.rules.bound.tag(count.tag));
        let lost =
            self.tags.iter().filter(|&tag| tags().all(|held| held != tag)).cloned().map(EventKind::TagLost);
        let gained = tags().filter(|tag| !self.tags.contains(tag)).cloned().map(EventKind::TagGained);
        corrections.extend(lost.chain(gained).map(|kind| (kind, None)));
        for (def, to) in variables(actor, world) {
            let from = self.variables.get(&def.name).copied().unwrap_or(def.default);
            corrections.extend(
                (to != from).then(|| (EventKind::VariableChanged { name: def.name.clone(), from, to }, None)),
            );
        }
        for (&attribute, &from) in K::ALL.iter().zip(self.values.as_ref()) {
            let to = actor.attributes.get(attribute);
            if to != from {
                corrections.push((EventKind::AttributeChanged { attribute, from, to }, None));
            }
            if to < from && actor.has_pool(attribute) && to <= actor.attributes.limits(attribute).0 {
                corrections.push((EventKind::PoolDepleted(attribute), None));
            }
        }
    }
}
