//! Dealing a hit: immunity, shields, the pool, and what follows.

use alloc::{borrow::Cow, vec::Vec};

use smallvec::SmallVec;

use super::{calculation::Calculation, report::HitResult};
use crate::{
    AttributeType, EffectContext,
    content::{HitKind, HitNumber, Magnitude, Trigger},
    schema::{Number, decimal},
    world::{
        actor::flush::OnLoss,
        base::{
            ActorId, BehaviourIndex, Cause, EffectEnd, EffectId, EffectIndex, EventKind, HitNumbers,
            HitOutcome, HitPart, PoolReason, Serial, TagIndex, Topic, VarIndex, VarValue,
        },
        defs::{Action, Condition, EffectFlags, TagSet},
        engine::{Engine, Listeners},
        script::{about::About, actions::ActionScope, eval::EvalContext, triggers::Payload},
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

/// A hit that has been worked out as far as the pool, and has changed nothing yet.
pub(super) struct ResolvedHit<K: AttributeType, C> {
    pub outcome: HitOutcome,
    pub numbers: HitNumbers,
    pub parts: Vec<HitPart<K>>,
    /// If the calculation wrote to it.
    context: Option<C>,
    /// What each shield that takes part is left with. Each part of a hit may add a later entry.
    shields: SmallVec<[(Serial, f64); 2]>,
    /// The same for `combat.shields`.
    pools: SmallVec<[(K, f64); 1]>,
}

#[inline]
fn latest<S: PartialEq>(entries: &[(S, f64)], shield: S) -> Option<f64> {
    entries.iter().rfind(|(known, _)| *known == shield).map(|&(_, left)| left)
}

impl<K: AttributeType, C: EffectContext> Calculation<'_, K, C> {
    #[inline(never)]
    fn passes(&mut self, condition: &Condition, about: &About) -> Option<bool> {
        self.with_rng(|hit, rng| hit.eval_context().about(about).holds(condition, &*hit.tags, rng))
    }

    /// Works out the amount that an action asks for, with the conditional modifiers that count.
    #[inline]
    pub(super) fn amount_of(&mut self, amount: &Magnitude, scope: &ActionScope<'_, K, C>) -> Option<f64> {
        self.with_rng(|hit, rng| {
            let (view, inside) = (hit.view, hit.eval_context());
            let mut context = EvalContext {
                hit: &scope.cause.captured.hit,
                stacks: scope.stacks,
                about: &scope.about,
                ..inside
            };
            if scope.target != Some(hit.target.0) {
                context.target_actor = scope.target.and_then(|id| view.state.actors.get(id));
                context.target = context.target_actor.map(|actor| view.values_of(actor));
            }
            Some(decimal::product(context.number(amount, rng)? * scope.times_for(amount)))
        })
    }

    /// Meets the target's immunities and then its shields, and returns what those absorb.
    #[inline(always)]
    pub(super) fn defend(&mut self, pool: K, hit: &mut ResolvedHit<K, C>) -> Option<f64> {
        let (rules, actor, is_damage) = (self.view.rules, self.target.1, self.kind == HitKind::Damage);
        let mut immunities = actor.effects.with(EffectFlags::IMMUNITY);
        if immunities.any(|live| rules.effect(live.def).immune_to.any_on(&*self.tags)) {
            (hit.outcome, self.numbers[HitNumber::Amount as usize]) = (HitOutcome::Immune, 0.0);
        } else if is_damage && rules.combat.invincible.any_on(&actor.tags) {
            (hit.outcome, self.numbers[HitNumber::Amount as usize]) = (HitOutcome::Invincible, 0.0);
        }
        let has_shields = actor.effects.flags().has(EffectFlags::SHIELD) || !rules.combat.shields.is_empty();
        if is_damage && has_shields { self.absorb(pool, hit) } else { Some(0.0) }
    }

    /// Works out what the target's shields take of damage to `pool`.
    #[inline]
    fn absorb(&mut self, pool: K, hit: &mut ResolvedHit<K, C>) -> Option<f64> {
        let (view, actor) = (self.view, self.target.1);
        let amount = self.numbers[HitNumber::Amount as usize];
        let most = if self.through_shields == 0.0 {
            amount
        } else {
            decimal::product(amount - amount * self.through_shields)
        };
        // The entries so far are those of the earlier parts.
        let (mut absorbed, earlier_shields, earlier_pools) = (0.0, hit.shields.len(), hit.pools.len());
        let holder = self.target.0;
        let mut takes_part = |absorbs: &Condition, about: &About| {
            if absorbs.is_set { self.passes(absorbs, about) } else { Some(true) }
        };
        for live in actor.effects.with(EffectFlags::SHIELD) {
            let room = decimal::difference(most, absorbed);
            let about = About::effect(
                EffectId { actor: holder, serial: live.serial },
                live.def,
                live.cause.instigator,
            );
            if room > 0.0 && takes_part(&view.rules.effect(live.def).shield.as_ref()?.absorbs, &about)? {
                let left = latest(&hit.shields[..earlier_shields], live.serial)
                    .unwrap_or_else(|| live.extras.vars.number(VarIndex::SHIELD));
                // A client that is not told what a shield holds cannot predict.
                (!left.is_nan()).then_some(())?;
                absorbed = if left >= room { most } else { decimal::sum(absorbed, left) };
                hit.shields.push((live.serial, decimal::difference(left, room).max(0.0)));
            }
        }
        for (shield, absorbs) in view.rules.combat.shields.iter().filter(|_| view.rules.vital == Some(pool)) {
            let (shield, room): (K, f64) = (shield.variant(), decimal::difference(most, absorbed));
            if room > 0.0
                && shield != pool
                && hit.pools[earlier_pools..].iter().all(|&(drained, _)| drained != shield)
                && actor.has_pool(shield)
                && takes_part(absorbs, &About::NOBODY)?
            {
                (!view.state.is_hidden(shield)).then_some(())?;
                let held = latest(&hit.pools[..earlier_pools], shield)
                    .unwrap_or_else(|| actor.attributes.pool_amount(shield));
                let (min, _) = actor.attributes.pool_limits(shield);
                let left = decimal::difference(held, min);
                absorbed = if left >= room { most } else { decimal::sum(absorbed, left) };
                hit.pools.push((shield, decimal::difference(held, room).max(min)));
            }
        }
        Some(absorbed)
    }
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
        hit.adjust(scratch)?;
        let (mut parts, is_damage) = (Vec::new(), request.kind == HitKind::Damage);
        let amount = match request.amount {
            Amount::Given(amount) => amount,
            Amount::Computed(amount) => hit.amount_of(amount, scope)?,
            Amount::Parts(written) => hit.split(written, scope, &mut parts, scratch)?,
        };
        hit.start(amount)?;
        if is_damage && view.rules.combat.has_conversions {
            hit.convert(&mut parts, scratch)?;
        }
        let (requested, mut absorbed) = (hit.numbers[HitNumber::Requested as usize], 0.0);
        if is_damage && !view.rules.combat.avoid.is_empty() && hit.is_avoided()? {
            (resolved.outcome, hit.numbers[HitNumber::Amount as usize]) = (HitOutcome::Avoided, 0.0);
            parts.iter().for_each(|part| resolved.add_part(view.rules, part, 0.0));
        } else if parts.is_empty() {
            hit.run(scope.behaviour, scratch)?;
            absorbed = hit.defend(request.pool, resolved)?;
        } else {
            absorbed = hit.run_parts(&parts, request.pool, scope.behaviour, resolved, scratch)?;
        }
        let amount = hit.numbers[HitNumber::Amount as usize];
        resolved.numbers = [amount, requested, decimal::difference(requested, amount), absorbed, 0.0, 0.0];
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
        let mut hit = ResolvedHit {
            outcome: HitOutcome::Landed,
            numbers: [0.0; 6],
            context: None,
            shields: SmallVec::new(),
            pools: SmallVec::new(),
            parts: Vec::new(),
        };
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
        let payload = Payload { cause, target, tags: &request.tags, numbers: &hit.numbers, subject };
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
