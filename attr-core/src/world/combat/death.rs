//! Dying and reviving.

use alloc::sync::Arc;

use smallvec::SmallVec;

use crate::{
    AttributeType, EffectContext,
    content::Trigger,
    schema::{Number, decimal},
    world::{
        actor::{
            flush::OnLoss,
            state::{Life, Role},
        },
        base::{
            ActorId, BehaviourIndex, CastEnd, EffectEnd, EffectId, EffectMoment, EventKind, PoolReason,
            SharedCause,
        },
        defs::EffectFlags,
        engine::Engine,
        script::{about::Subject, actions::ActionScope, triggers::Payload},
    },
};

/// Whose reaction or behaviour prevented a death.
#[derive(Clone, Copy)]
pub(super) enum DeathPrevention {
    Effect(EffectId),
    Combat,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(crate) fn is_dying(&self, id: ActorId) -> bool {
        self.state.actors.get(id).is_some_and(|actor| actor.is_dying(self.rules.vital))
    }

    /// Deals with an actor that is dying of something other than a hit.
    #[inline(never)]
    pub(crate) fn die_unless_prevented(&mut self, id: ActorId, cause: &SharedCause<K, C>, on_loss: OnLoss) {
        let payload = Payload::new(cause, id, Subject::None);
        let prevention = self.prevent_death(&payload);
        self.publish_values(id, on_loss);
        match prevention {
            Some(prevention) => self.emit_prevention(id, cause, prevention),
            None => self.die(&payload, &self.hit_listeners(id, cause, None)),
        }
    }

    /// Lets the payload's target be kept alive: by its reactions, then by its effects' behaviours, oldest
    /// first, and then by combat's.
    #[cold]
    pub(super) fn prevent_death(&mut self, payload: &Payload<'_, K, C>) -> Option<DeathPrevention> {
        let (rules, vital, id, cause) = (self.rules, self.rules.vital?, payload.target, payload.cause);
        let (min, max) = self.own(id)?.attributes.pool_limits(vital);
        if max > min
            && let Some(effect) = self.answer_death(payload)
        {
            self.touch(id)?.attributes.put_pool(vital, min + 1.0);
            return Some(effect.map_or(DeathPrevention::Combat, DeathPrevention::Effect));
        }
        let effects = self.own(id)?.effects.with(EffectFlags::BEHAVIOUR).map(|live| {
            (
                DeathPrevention::Effect(EffectId { actor: id, serial: live.serial }),
                rules.effect(live.def).behaviour,
            )
        });
        let candidates: SmallVec<[_; 4]> =
            effects.chain([(DeathPrevention::Combat, rules.combat.behaviour)]).collect();
        for (prevention, behaviour) in candidates {
            if let Some(amount) =
                behaviour.and_then(|behaviour| rules.hooks.prevent_death(behaviour, self.view(), id, cause))
            {
                self.touch(id)?.attributes.put_pool(vital, amount.to_f64());
                if !self.is_dying(id) {
                    return Some(prevention);
                }
            }
        }
        None
    }

    #[cold]
    pub(super) fn emit_prevention(
        &mut self,
        id: ActorId,
        cause: &SharedCause<K, C>,
        prevention: DeathPrevention,
    ) {
        self.emit(id, Some(cause), self.rules.combat.behaviour.as_slice(), EventKind::DeathPrevented);
        if let DeathPrevention::Effect(effect) = prevention
            && let Some(live) = self.state.effect(effect)
        {
            self.emit_effect(effect, live.def, &Arc::clone(&live.cause), EffectMoment::PreventedDeath);
        }
    }

    /// The `kill` action.
    #[cold]
    pub(crate) fn kill(&mut self, id: ActorId, scope: &ActionScope<'_, K, C>) -> Option<()> {
        let vital = self.rules.vital?;
        let actor =
            self.own(id).filter(|it| !it.is_dead() && it.role == Role::Authority && it.has_pool(vital))?;
        let (min, _) = actor.attributes.pool_limits(vital);
        (!actor.attributes.is_pinned(vital)).then_some(())?;
        self.note_pool_write(id, (vital, min), PoolReason::Change, scope);
        self.touch(id)?.attributes.put_pool(vital, min);
        self.publish_values(id, OnLoss::Pause);
        self.die(&Payload::new(scope.cause, id, Subject::None), &self.hit_listeners(id, scope.cause, None));
        Some(())
    }

    /// Kills the payload's target.
    #[cold]
    pub(super) fn die(&mut self, payload: &Payload<'_, K, C>, listeners: &[BehaviourIndex]) {
        let (rules, id, cause) = (self.rules, payload.target, payload.cause);
        let Some(actor) = self.touch(id) else { return };
        actor.life = Life::Dead;
        if !actor.cache.live_readers.is_empty() {
            // Wakes the effects that end with it.
            actor.tags.mark_changed();
        }
        self.emit(id, Some(cause), listeners, EventKind::Died { killer: cause.instigator });
        self.trigger_both([Trigger::Death, Trigger::Kill], payload);
        self.raise_tags(id, &rules.combat.dead);
        self.stop_casting(id, &CastEnd::Died);
        self.end_effects(id, EffectEnd::Died, None, &|live| {
            !live.is_passive() && !rules.effect(live.def).persists
        });
        self.update_auras_around(id);
    }

    /// Brings the dead back with a share of the vital pool, and at least enough to live.
    pub(crate) fn revive(&mut self, id: ActorId, share: f64, scope: &ActionScope<'_, K, C>) -> Option<()> {
        self.own(id).filter(|actor| actor.is_dead() && actor.role == Role::Authority)?;
        (self.scratch.leaving != Some(id)).then_some(())?;
        let (rules, cause) = (self.rules, scope.cause);
        self.publish_values(id, OnLoss::Pause);
        self.lower_tags(id, &rules.combat.dead);
        if let Some(vital) = rules.vital {
            // A share is never more than the pool holds, so nothing is wasted.
            let within_limits = self.own(id)?.attributes.pool_amount(vital);
            self.note_pool_write(id, (vital, within_limits), PoolReason::Revival, scope);
        }
        let actor = self.touch(id)?;
        actor.life = Life::Alive;
        actor.attributes.write(|attributes| {
            let Some(vital) = rules.vital else { return };
            let (min, max) = attributes.pool_limits(vital);
            if share >= 1.0 {
                attributes.refill(vital).ok();
            } else {
                attributes.put_pool(vital, decimal::product(min + share.max(0.0) * (max - min)));
            }
            if attributes.is_empty_pool(vital) {
                attributes.put_pool(vital, min + 1.0);
            }
        });
        self.emit(id, Some(cause), rules.combat.behaviour.as_slice(), EventKind::Revived);
        self.publish(id, cause, OnLoss::Pause);
        self.update_auras_around(id);
        self.retry_held_keys(Some(id));
        Some(())
    }
}
