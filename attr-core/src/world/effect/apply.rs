//! Applying an effect: whether it is blocked, and how it starts.

use alloc::sync::Arc;

use super::{
    list::MAX_EFFECTS,
    state::{EffectOwner, LiveEffect},
};
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, Source},
    content::{Lifetime, Stacking, Trigger},
    world::{
        actor::state::Role,
        base::{
            ActorId, Blocked, Cause, Due, EffectId, EffectIndex, EffectMoment, EventKind, Length, Rng,
            Serial, SharedCause, VarIndex, VarValue, WorldError, index_of,
        },
        defs::{Condition, EffectDef, EffectFlags},
        engine::Engine,
        script::{
            about::{About, Subject},
            actions::ActionScope,
            triggers::Payload,
        },
        view::WorldView,
    },
};

/// The result of applying an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// A new instance began. An instant effect is over already, so its id is stale.
    New(EffectId),
    /// It joined this instance, as the effect's `stacking` says.
    Joined(EffectId),
    /// Nothing happened.
    Blocked(Blocked),
}

impl Applied {
    /// The instance, unless it was blocked.
    #[must_use]
    pub const fn id(&self) -> Option<EffectId> {
        match self {
            Self::New(id) | Self::Joined(id) => Some(*id),
            Self::Blocked(_) => None,
        }
    }
}

/// What an application says in place of the effect's definition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overrides<'a> {
    /// How many stacks it adds: 1 or more.
    pub stacks: u32,
    pub duration: Option<Length>,
    /// What some of a new instance's variables begin as.
    pub variables: &'a [(VarIndex, f64)],
}

impl Overrides<'_> {
    pub(crate) const NONE: Self = Self { stacks: 1, duration: None, variables: &[] };
}

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Why the effect cannot be applied whatever its `chance` comes to, if it cannot.
    #[inline]
    pub(super) fn obstacle(
        self,
        target: ActorId,
        def: EffectIndex,
        cause: &Cause<K, C>,
        owner: Option<EffectOwner>,
        rng: &mut Rng,
    ) -> Option<Option<Blocked>> {
        let actor = self.state.actors.get(target).filter(|actor| actor.role != Role::Remote)?;
        let (effect, combat) = (self.rules.effect(def), &self.rules.combat);
        let about = About { holder: Some(target), applier: cause.instigator, ..About::NOBODY };
        let context = self.context(cause, Some(actor), 1).about(&about);
        let mut blockers = actor.effects.with(EffectFlags::BLOCKS).map(|live| self.rules.effect(live.def));
        let is_removed = |rng| {
            if effect.flags.has(EffectFlags::FOLLOWS) && self.broken_tie(effect, cause, &about).is_some() {
                return Some(true);
            }
            // A condition on its own state has no meaning before it begins.
            let when = effect.removed_when.as_ref().filter(|when| !when.reads_own_effect());
            when.map_or(Some(false), |when| context.holds(when, &actor.tags, rng))
        };
        Some(if actor.is_dead() && !effect.affects_dead && !matches!(owner, Some(EffectOwner::Passive(_))) {
            Some(Blocked::Dead)
        } else if !context.holds(&effect.requires, &actor.tags, rng)? || is_removed(rng)? {
            Some(Blocked::Requirement)
        } else if let Some(blocker) = blockers.find(|blocker| blocker.blocks.picks(def, &effect.tags)) {
            Some(Blocked::By(blocker.name.clone()))
        } else if combat.invincible.any_on(&actor.tags) && combat.harmful.any_on(&effect.tags) {
            Some(Blocked::Invincible)
        } else {
            None
        })
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// An effect with an owner neither joins another nor is joined.
    #[inline]
    pub(crate) fn apply(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: &SharedCause<K, C>,
        owner: Option<EffectOwner>,
    ) -> Option<Applied> {
        self.apply_with(target, def, cause, owner, &Overrides::NONE)
    }

    pub(crate) fn apply_with(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: &SharedCause<K, C>,
        owner: Option<EffectOwner>,
        overrides: &Overrides<'_>,
    ) -> Option<Applied> {
        self.nested(target, |engine| {
            let effect = engine.rules.effect(def);
            let needs_source = effect.flags.has(EffectFlags::AURA) && cause.instigator.is_none();
            let with_source = needs_source.then(|| engine.own_aura_cause(target, cause));
            let cause = with_source.as_ref().unwrap_or(cause);
            let stacking = effect.stacking.as_ref().filter(|_| owner.is_none());
            let mut blocked = engine.blocked(target, def, cause, owner)?;
            let joins = stacking.and_then(|stacking| {
                Some((engine.instance_to_join(target, def, stacking, cause)?, stacking))
            });
            if let (None, Some((id, Stacking { strength: Some(strength), .. }))) = (&blocked, joins) {
                blocked = engine.is_weaker(id, strength, cause)?.then_some(Blocked::Weaker);
            }
            if let Some(reason) = blocked {
                let kind = EventKind::EffectBlocked { name: effect.name.clone(), reason: reason.clone() };
                engine.emit(target, Some(cause), effect.behaviour.as_slice(), kind);
                if engine.hears(Trigger::EffectBlocked) {
                    engine.trigger_blocked(target, def, cause, &reason);
                }
                return Some(Applied::Blocked(reason));
            }
            if let Some((id, stacking)) = joins {
                engine.join(id, stacking, cause, overrides).map(|()| Applied::Joined(id))
            } else if effect.lasts() && engine.own(target)?.effects.len() >= MAX_EFFECTS {
                engine.run_away(target);
                Some(Applied::Blocked(Blocked::Runaway))
            } else {
                engine.begin(target, def, cause, owner, overrides).map(Applied::New)
            }
        })
    }

    /// A chance or a requirement that fails is nothing that the target did, so it sets nothing off.
    #[inline(never)]
    fn trigger_blocked(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: &SharedCause<K, C>,
        reason: &Blocked,
    ) -> Option<()> {
        let blocker = match reason {
            Blocked::By(name) => {
                self.own(target)?.effects.with(EffectFlags::BLOCKS).find(|live| live.def == index_of(name))
            }
            Blocked::Invincible => None,
            _ => return None,
        };
        let payload = Payload::new(cause, target, Subject::Blocked(def, blocker.map(|live| live.serial)));
        self.trigger(Trigger::EffectBlocked, target, cause.instigator, &payload);
        Some(())
    }

    /// Why the effect cannot be applied, if it cannot.
    #[inline]
    pub(super) fn blocked(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: &Cause<K, C>,
        owner: Option<EffectOwner>,
    ) -> Option<Option<Blocked>> {
        let (view, rng) = self.view_and_rng();
        if let Some(reason) = view.obstacle(target, def, cause, owner, rng)? {
            return Some(Some(reason));
        }
        let Some(chance) = &view.rules.effect(def).chance else { return Some(None) };
        let about = About { holder: Some(target), applier: cause.instigator, ..About::NOBODY };
        let passes =
            view.context(cause, view.state.actors.get(target), 1).about(&about).passes(Some(chance), rng)?;
        Some((!passes).then_some(Blocked::Chance))
    }

    /// The full duration, if the effect has one.
    #[inline]
    pub(crate) fn duration(
        &mut self,
        effect: &EffectDef,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<Option<Length>> {
        let Lifetime::For(span) = &effect.duration else { return Some(None) };
        self.eval(scope, |context, rng| Some(Some(context.length(span, rng)?.at_least(1))))
    }

    pub(super) fn begin(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: &SharedCause<K, C>,
        owner: Option<EffectOwner>,
        overrides: &Overrides<'_>,
    ) -> Option<EffectId> {
        let (rules, effect) = (self.rules, self.rules.effect(def));
        let with_target = if effect.reads_target {
            let values = self.view().visible_values(self.own(target)?);
            Some(self.derive(cause, |_, cause| cause.captured.target = Some(values)))
        } else {
            None
        };
        let cause = with_target.as_ref().unwrap_or(cause);
        let stacks = match &effect.stacking {
            Some(stacking) if overrides.stacks > 1 => {
                self.stacks_to_add(target, stacking, 0, overrides.stacks)
            }
            _ => 1,
        };
        let id = EffectId { actor: target, serial: Serial(self.state.serial.0.saturating_add(1)) };
        let scope = ActionScope::of_effect(effect, cause, id, stacks);
        let is_from_aura = matches!(owner, Some(EffectOwner::Aura(_)));
        let duration = if overrides.duration.is_some() || is_from_aura {
            overrides.duration
        } else {
            self.duration(effect, &scope)?
        };
        self.state.serial = id.serial;
        if effect.lasts() {
            let mut live = LiveEffect {
                owner,
                stacks,
                ..LiveEffect::new(id.serial, def, effect.flags, Arc::clone(cause))
            };
            if effect.is_random
                || effect.is_periodic()
                || effect.stacking.is_some()
                || !effect.vars.is_empty()
            {
                live.extras = self.scratch.spare_extras.pop().unwrap_or_default();
            }
            if effect.is_random {
                live.extras.seed = self.rng.spawn(&effect.name, cause.instigator);
            }
            self.start_timer(id, &mut live, duration);
            self.touch(target)?.effects.push(rules, live);
        }
        self.emit_effect(id, def, cause, EffectMoment::Applied);
        if effect.lasts() {
            if stacks > 1 {
                self.start_further_stacks(id);
            }
            if effect.flags.has(EffectFlags::BY_SOURCE) {
                self.index_by_source(id);
            }
            self.note_live_reader(id, effect, cause);
            if effect.flags.has(EffectFlags::OWN_STATE | EffectFlags::INPUTS) {
                for &(var, number) in overrides.variables {
                    self.touch_effect(id)?.extras.vars.set(var, VarValue::Number(number));
                }
                self.fill_in_variables(id);
            }
            if effect.is_periodic() {
                self.update_ticker(id);
            }
            if effect.shield.is_some() {
                self.refill_shield(id, stacks);
            }
            let is_active = |requirement: &Condition| {
                let actor = self.state.actors.get(target)?;
                self.view().context(cause, Some(actor), stacks).about(&scope.about).holds(
                    requirement,
                    &actor.tags,
                    &mut { Rng::UNKNOWN },
                )
            };
            if effect.active_while.as_deref().is_none_or(|condition| is_active(condition) == Some(true))
                && !(is_from_aura && self.view().is_outranked(id) == Some(true))
            {
                self.activate(id);
            } else {
                self.emit_effect(id, def, cause, EffectMoment::Suspended);
            }
            if is_from_aura {
                self.rank_aura_effects(target);
            }
        }
        self.after_application(id, effect, &scope, 0);
        Some(id)
    }

    #[inline]
    fn start_timer(&mut self, id: EffectId, live: &mut LiveEffect<K, C>, duration: Option<Length>) {
        if let Some(duration) = duration {
            let expires = self.state.now(id.actor).after(duration);
            (live.expires, live.duration) = (Some(expires), duration.amount);
            self.schedule(expires, id.actor, id.serial, Due::Expiry);
        }
    }

    /// What follows each application, once the stacks have gone from `before` to `scope.stacks`.
    #[inline]
    pub(super) fn after_application(
        &mut self,
        id: EffectId,
        effect: &EffectDef,
        scope: &ActionScope<'_, K, C>,
        before: u32,
    ) {
        if self.hears(Trigger::EffectGained) | self.hears(Trigger::EffectGiven) {
            let payload =
                Payload::new(scope.cause, id.actor, Subject::Applied(index_of(&effect.name), id.serial));
            self.trigger_gift([Trigger::EffectGained, Trigger::EffectGiven], &payload);
        }
        if let Some(Stacking { holders: Some(most), .. }) = effect.stacking {
            self.limit_holders(id, most);
        }
        if effect.flags.has(EffectFlags::AURA) {
            self.refresh_aura(id);
        }
        self.run(&effect.on_apply, scope);
        if effect.tick_on_apply {
            self.tick(id);
        }
        let is_full = |stacking: &Stacking| before < stacking.limit && scope.stacks >= stacking.limit;
        if effect.stacking.as_ref().is_some_and(is_full) && self.state.effect(id).is_some() {
            self.run(&effect.on_full_stacks, scope);
        }
    }

    /// Gives the holder the effect's modifiers, tags and abilities.
    pub(super) fn activate(&mut self, id: EffectId) -> Option<()> {
        let live = self.touch_effect(id)?;
        live.is_active = true;
        let def = live.def;
        let effect = self.rules.effect(def);
        if !effect.modifiers.is_empty() {
            self.add_modifiers(id);
        }
        self.follow_boost(id.actor, effect);
        self.update_variables(id.actor, effect);
        self.raise_tags(id.actor, &effect.grants);
        for &ability in &effect.abilities {
            let level = self.state.effect(id).filter(|live| live.is_active)?.cause.level;
            self.grant(id.actor, ability, level, Some(id.serial));
        }
        Some(())
    }

    /// Takes back what [`activate`](Self::activate) gave, once the modifiers are gone.
    #[inline]
    pub(super) fn withdraw(&mut self, id: EffectId, def: EffectIndex) {
        let effect = self.rules.effect(def);
        self.follow_boost(id.actor, effect);
        self.update_variables(id.actor, effect);
        self.lower_tags(id.actor, &effect.grants);
        if !effect.abilities.is_empty() {
            self.given_by(id).into_iter().for_each(|given| _ = self.take_back(given));
        }
    }

    pub(crate) fn add_timed_modifier(
        &mut self,
        target: ActorId,
        mut modifier: Modifier<K>,
        length: Length,
    ) -> Result<EffectId, WorldError> {
        self.view().actor(target)?.attributes.check_modifier(modifier)?;
        let (rules, id) = (self.rules, EffectId { actor: target, serial: self.state.next_serial() });
        let item = modifier.source().filter(|source| source.id().is_some());
        if item.is_none() {
            modifier = modifier.with_source(Source::effect(id.serial.0));
        }
        let added = self.change_modifiers(target, |attributes| attributes.add_modifier(modifier));
        let owner = Some(EffectOwner::Modifier(added.ok_or(WorldError::StaleActor(target))??));
        let cause = if item.is_some() {
            self.derive(&rules.blank, |_, cause| cause.item = item)
        } else {
            Arc::clone(&rules.blank)
        };
        self.emit_effect(id, EffectIndex::TIMED_MODIFIER, &cause, EffectMoment::Applied);
        let live =
            LiveEffect::new(id.serial, EffectIndex::TIMED_MODIFIER, EffectFlags::TIMED_MODIFIER, cause);
        let mut live = LiveEffect { is_active: true, owner, ..live };
        self.start_timer(id, &mut live, Some(length));
        self.touch(target).ok_or(WorldError::StaleActor(target))?.effects.push(rules, live);
        Ok(id)
    }
}
