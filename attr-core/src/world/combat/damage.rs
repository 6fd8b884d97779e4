//! Dealing a hit: what it takes from shields and the pool, and what follows.

use alloc::borrow::Cow;

use super::{calculation::Calculation, report::HitResult, resolve::ResolvedHit};
use crate::{
    AttributeType, EffectContext,
    content::{HitKind, HitNumber, Magnitude, Trigger},
    schema::{Number, decimal},
    world::{
        actor::flush::OnLoss,
        base::{
            ActorId, BehaviourIndex, Cause, EffectEnd, EffectId, EffectIndex, EventKind, HitNumbers,
            HitOutcome, PoolReason, TagIndex, Topic, VarIndex, VarValue,
        },
        defs::{Action, HitAction, TagSet},
        engine::{Engine, Listeners},
        script::{actions::ActionScope, triggers::Payload},
        view::WorldView,
    },
};

#[derive(Clone, Copy)]
pub(crate) enum Amount<'r> {
    Given(f64),
    /// It is evaluated inside the pipeline, so that conditional modifiers count.
    Computed(&'r Magnitude),
    /// The same, for each type of damage.
    Parts(&'r [(TagIndex, Magnitude)]),
}

impl<'r> Amount<'r> {
    #[inline]
    pub(crate) fn of(action: &'r HitAction) -> Self {
        if action.parts.is_empty() { Self::Computed(&action.amount) } else { Self::Parts(&action.parts) }
    }
}

pub(crate) struct HitRequest<'r, K> {
    pub kind: HitKind,
    pub amount: Amount<'r>,
    /// The calculation may add to them.
    pub tags: Cow<'r, TagSet>,
    pub pool: K,
    pub overflow: Option<EffectIndex>,
    pub then: &'r [Action],
    /// The caller reads its report, even if no event is recorded.
    pub returns_report: bool,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Fills in `resolved`. It changes nothing but the random state.
    #[inline]
    fn resolve_hit(
        &mut self,
        target: ActorId,
        request: &mut HitRequest<'_, K>,
        scope: &ActionScope<'_, K, C>,
        resolved: &mut ResolvedHit<K, C>,
    ) -> Option<()> {
        let (view, scratch) =
            (WorldView { rules: self.rules, state: self.state }, &mut self.scratch.attributes);
        let actor = view.state.actors.get(target)?;
        let mut hit =
            Calculation::new(view, scope.cause, request.kind, (target, actor), &request.tags, self.rng);
        hit.resolve(request.amount, request.pool, scope, resolved, scratch)?;
        if let Cow::Owned(context) = hit.context {
            resolved.context = Some(context);
        }
        if let Cow::Owned(tags) = hit.tags {
            request.tags = Cow::Owned(tags);
        }
        Some(())
    }

    /// `None` if the target lacks the pool.
    pub(crate) fn apply_hit(
        &mut self,
        target: ActorId,
        request: &mut HitRequest<'_, K>,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<HitResult<K>> {
        let (rules, kind, pool) = (self.rules, request.kind, request.pool);
        let actor = self.own(target).filter(|actor| actor.has_pool(pool))?;
        let mut hit = ResolvedHit::new();
        if actor.is_dead() {
            let requested = match request.amount {
                Amount::Given(amount) => amount,
                Amount::Computed(_) => 0.0,
                Amount::Parts(parts) => parts.iter().filter_map(|(_, amount)| amount.number()).sum(),
            };
            (hit.outcome, hit.numbers) = (HitOutcome::Dead, [0.0, requested, requested, 0.0, 0.0, 0.0]);
            return Some(self.hit_result(request, &hit, scope));
        } else if self.state.is_hidden(pool) {
            return None;
        } else if actor.cache.pool_marks.is_some() {
            // Limits that moved earlier in this operation take effect before the hit does.
            self.publish(target, scope.cause, OnLoss::Pause);
            return self.apply_hit(target, request, scope);
        }
        self.resolve_hit(target, request, scope, &mut hit)?;
        let written =
            hit.context.take().map(|context| self.derive(scope.cause, |_, cause| cause.context = context));
        let cause = written.as_ref().unwrap_or(scope.cause);
        let scope = &ActionScope { cause, ..*scope };
        if hit.outcome == HitOutcome::Avoided {
            return Some(self.miss(target, request, &hit, scope));
        }

        for &(pool, left) in &hit.pools {
            self.note_pool_write(target, (pool, left), PoolReason::Hit, scope);
            self.touch(target)?.attributes.put_pool(pool, left);
        }
        let actor = self.touch(target)?;
        for &(serial, left) in &hit.shields {
            actor.effects.get_mut(serial)?.extras.vars.set(VarIndex::SHIELD, VarValue::Number(left));
        }
        let rest = decimal::difference(
            hit.numbers[HitNumber::Amount as usize],
            hit.numbers[HitNumber::Absorbed as usize],
        );
        let (before, (min, _)) = (actor.attributes.pool_amount(pool), actor.attributes.pool_limits(pool));
        let wanted = match kind {
            HitKind::Heal => decimal::sum(before, rest),
            // The pool has more digits than can be read. A hit for all that can be read takes those too.
            HitKind::Damage if K::Value::from_f64(rest) == K::Value::from_f64(before - min) => min,
            HitKind::Damage => decimal::difference(before, rest),
        };
        self.note_pool_write(target, (pool, wanted), PoolReason::Hit, scope);
        let actor = self.state.actors.get_mut(target)?;
        let (mut after, mut prevention) = (actor.attributes.put_pool(pool, wanted), None);
        let subject = scope.about.dealer();
        if actor.is_dying(rules.vital) {
            prevention = self.prevent_death(&Payload {
                cause,
                target,
                tags: &request.tags,
                numbers: &hit.numbers,
                pool: Some(pool),
                subject,
            });
            match prevention {
                Some(_) => after = self.own(target)?.attributes.pool_amount(pool),
                None => hit.outcome = HitOutcome::Killed,
            }
        }
        let moved = || {
            if kind == HitKind::Heal {
                decimal::difference(after, before)
            } else {
                decimal::difference(before, after)
            }
        };
        let dealt = if after == wanted { rest } else { moved().clamp(0.0, rest) };
        hit.numbers[HitNumber::Dealt as usize] = dealt;
        hit.numbers[HitNumber::Overkill as usize] = decimal::difference(rest, dealt);

        let (result, mut listeners) = (self.hit_result(request, &hit, scope), Listeners::new());
        if rules.combat.has_behaviours {
            listeners = self.hit_listeners(target, cause, scope.behaviour);
        }
        let payload =
            Payload { cause, target, tags: &request.tags, numbers: &hit.numbers, pool: Some(pool), subject };
        self.emit_with(
            Topic::Hits,
            target,
            Some(cause),
            &listeners,
            #[inline(always)]
            || EventKind::Hit(request.report(rules, &result)),
        );
        if matches!(hit.outcome, HitOutcome::Landed | HitOutcome::Killed) {
            match kind {
                HitKind::Damage => self.trigger_both([Trigger::HitTaken, Trigger::HitDealt], &payload),
                HitKind::Heal => self.trigger_gift([Trigger::HealTaken, Trigger::HealDealt], &payload),
            }
        }
        self.publish_values(target, OnLoss::Pause);
        // An empty shield loses nothing, but must not recharge under fire.
        for &(pool, _) in &hit.pools {
            self.pause_regeneration(target, pool);
        }
        match prevention {
            Some(prevention) => self.emit_prevention(target, cause, prevention),
            None if hit.outcome == HitOutcome::Killed => self.die(&payload, &listeners),
            None => {}
        }
        for &(serial, _) in hit.shields.iter().filter(|&&(_, left)| left <= 0.0) {
            self.end_effect(EffectId { actor: target, serial }, EffectEnd::Depleted);
        }
        if let Some(effect) = request.overflow.filter(|_| hit.numbers[HitNumber::Overkill as usize] > 0.0) {
            let cause = self.derive(cause, |_, cause| cause.captured.hit = hit.numbers);
            self.apply(target, effect, &cause, None);
        }
        if !request.then.is_empty() && matches!(hit.outcome, HitOutcome::Landed | HitOutcome::Killed) {
            self.follow_hit(target, request.then, hit.numbers, scope);
        }
        Some(result)
    }

    /// Runs a hit's `then`. The hit's numbers count every stack already, so its amounts count once.
    #[inline(never)]
    fn follow_hit(
        &mut self,
        target: ActorId,
        then: &[Action],
        numbers: HitNumbers,
        scope: &ActionScope<'_, K, C>,
    ) {
        let cause = self.derive(scope.cause, |_, cause| cause.captured.hit = numbers);
        self.nested(target, |engine| {
            engine.run(then, &ActionScope { cause: &cause, times: 1, ..*scope });
            Some(())
        });
    }

    /// Tells of a hit that was avoided.
    #[inline(never)]
    fn miss(
        &mut self,
        target: ActorId,
        request: &HitRequest<'_, K>,
        hit: &ResolvedHit<K, C>,
        scope: &ActionScope<'_, K, C>,
    ) -> HitResult<K> {
        let (rules, cause, result) = (self.rules, scope.cause, self.hit_result(request, hit, scope));
        let listeners = self.hit_listeners(target, cause, scope.behaviour);
        let kind = || EventKind::HitAvoided(request.report(rules, &result));
        self.emit_with(Topic::Hits, target, Some(cause), &listeners, kind);
        let payload = Payload {
            cause,
            target,
            tags: &request.tags,
            numbers: &hit.numbers,
            pool: Some(request.pool),
            subject: scope.about.dealer(),
        };
        self.trigger_both([Trigger::HitAvoided, Trigger::HitMissed], &payload);
        result
    }

    /// Each behaviour that has a say in what `cause` does to `target`, once.
    #[inline(never)]
    pub(super) fn hit_listeners(
        &self,
        target: ActorId,
        cause: &Cause<K, C>,
        dealer: Option<BehaviourIndex>,
    ) -> Listeners {
        let general = self.rules.combat.behaviour;
        let mut listeners = general.into_iter().chain(dealer.filter(|_| dealer != general)).collect();
        cause.instigator.into_iter().chain([target]).for_each(|id| self.add_listeners(id, &mut listeners));
        listeners
    }
}
