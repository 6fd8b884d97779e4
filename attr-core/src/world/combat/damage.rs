//! Dealing a hit: immunity, shields, the pool, and what follows.

use alloc::{borrow::Cow, sync::Arc};

use smallvec::SmallVec;

use super::calculation::Calculation;
use crate::{
    AttributeType, EffectContext,
    content::{HitKind, HitNumber, Magnitude, TagName, Trigger},
    schema::{Number, decimal},
    world::{
        actor::flush::OnLoss,
        base::{
            ActorId, BehaviourIndex, Cause, EffectEnd, EffectId, EffectIndex, EventKind, HitNumbers,
            HitOutcome, HitReport, HitTags, Rng, Serial, Topic, VarIndex, VarValue,
        },
        defs::{Condition, Defs, EffectFlags, TagSet},
        engine::{Engine, Listeners},
        script::{actions::ActionScope, eval::EvalContext, triggers::Payload},
        view::WorldView,
    },
};

#[derive(Clone, Copy)]
pub(crate) enum Amount<'r> {
    Given(f64),
    /// It is evaluated inside the pipeline, so that conditional modifiers count.
    Computed(&'r Magnitude),
}

pub(crate) struct HitRequest<'r, K> {
    pub kind: HitKind,
    pub amount: Amount<'r>,
    /// The calculation may add to them.
    pub tags: Cow<'r, TagSet>,
    pub pool: K,
    pub overflow: Option<EffectIndex>,
}

/// A hit that has been worked out as far as the pool, and has changed nothing yet.
struct ResolvedHit<K, C> {
    outcome: HitOutcome,
    numbers: HitNumbers,
    /// If the calculation wrote to it.
    context: Option<C>,
    /// What each shield that takes part is left with.
    shields: SmallVec<[(Serial, f64); 2]>,
    /// The same for `combat.shields`.
    pools: SmallVec<[(K, f64); 1]>,
}

impl<K: AttributeType, C: EffectContext> Calculation<'_, K, C> {
    #[inline(never)]
    fn passes(&self, condition: &Condition, rng: &mut Rng) -> Option<bool> {
        self.eval_context().holds(condition, &*self.tags, rng)
    }

    /// Works out what the target's shields take of damage to `pool`.
    #[inline]
    fn absorb(&mut self, pool: K, hit: &mut ResolvedHit<K, C>) -> Option<f64> {
        let (view, actor, mut rng) = (self.view, self.target.1, self.rng);
        let amount = self.numbers[HitNumber::Amount as usize];
        let most = if self.through_shields == 0.0 {
            amount
        } else {
            decimal::product(amount - amount * self.through_shields)
        };
        let mut absorbed = 0.0;
        let mut takes_part =
            |absorbs: &Condition| if absorbs.is_set { self.passes(absorbs, &mut rng) } else { Some(true) };
        for live in actor.effects.with(EffectFlags::SHIELD) {
            let room = decimal::difference(most, absorbed);
            if room > 0.0 && takes_part(&view.rules.effect(live.def).shield.as_ref()?.absorbs)? {
                // A client that is not told what a shield holds cannot predict.
                let left = Some(live.extras.vars.number(VarIndex::SHIELD)).filter(|left| !left.is_nan())?;
                absorbed = if left >= room { most } else { decimal::sum(absorbed, left) };
                hit.shields.push((live.serial, decimal::difference(left, room).max(0.0)));
            }
        }
        for (shield, absorbs) in view.rules.combat.shields.iter().filter(|_| view.rules.vital == Some(pool)) {
            let (shield, room): (K, f64) = (shield.variant(), decimal::difference(most, absorbed));
            if room > 0.0
                && shield != pool
                && hit.pools.iter().all(|&(drained, _)| drained != shield)
                && actor.has_pool(shield)
                && takes_part(absorbs)?
            {
                (!view.state.is_hidden(shield)).then_some(())?;
                let (held, (min, _)) =
                    (actor.attributes.pool_amount(shield), actor.attributes.pool_limits(shield));
                let left = decimal::difference(held, min);
                absorbed = if left >= room { most } else { decimal::sum(absorbed, left) };
                hit.pools.push((shield, decimal::difference(held, room).max(min)));
            }
        }
        self.rng = rng;
        Some(absorbed)
    }
}

impl<K: AttributeType> HitRequest<'_, K> {
    #[inline(always)]
    pub(crate) fn report(&self, defs: &Defs, result: &HitResult<K>) -> HitReport<K> {
        let HitResult { outcome, amounts: [requested, mitigated, absorbed, dealt, overkill], .. } = *result;
        let (kind, pool, name) = (self.kind, self.pool, |tag| defs.tag(tag).clone());
        let tags = match *self.tags.as_slice() {
            [only] => HitTags::One([name(only)]),
            [first, second] => HitTags::Two([name(first), name(second)]),
            _ => result.many_tags.clone().map_or(HitTags::None, HitTags::Many),
        };
        HitReport { kind, pool, outcome, requested, mitigated, absorbed, dealt, overkill, tags }
    }
}

/// What a [`HitReport`] has beyond its request.
pub(crate) struct HitResult<K: AttributeType> {
    outcome: HitOutcome,
    amounts: [K::Value; 5],
    /// Its tags, if there are more than two.
    many_tags: Option<Arc<[TagName]>>,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline(always)]
    fn hit_result(&mut self, outcome: HitOutcome, tags: &TagSet, numbers: &HitNumbers) -> HitResult<K> {
        let (narrow, [_, requested, mitigated, absorbed, dealt, overkill]) = (K::Value::from_f64, *numbers);
        let amounts =
            [narrow(requested), narrow(mitigated), narrow(absorbed), narrow(dealt), narrow(overkill)];
        let many_tags = (tags.len() > 2).then(|| self.scratch.tag_lists.names(self.rules, tags));
        HitResult { outcome, amounts, many_tags }
    }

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
            Calculation::new(view, scope.cause, request.kind, (target, actor), &request.tags, *self.rng);
        hit.adjust(scratch)?;
        let amount = match request.amount {
            Amount::Given(amount) => amount,
            Amount::Computed(amount) => {
                let (inside, mut rng) = (hit.eval_context(), hit.rng);
                let aside = || scope.target.and_then(|id| Some(view.values_of(view.state.actors.get(id)?)));
                let target = if scope.target == Some(target) { inside.target } else { aside() };
                let context =
                    EvalContext { target, hit: &scope.cause.captured.hit, stacks: scope.stacks, ..inside };
                let amount = decimal::product(context.number(amount, &mut rng)? * scope.times_for(amount));
                hit.rng = rng;
                amount
            }
        };
        hit.run(amount, scope.behaviour, scratch)?;

        let is_damage = request.kind == HitKind::Damage;
        if actor
            .effects
            .with(EffectFlags::IMMUNITY)
            .any(|live| view.rules.effect(live.def).immune_to.any_on(&*hit.tags))
        {
            (resolved.outcome, hit.numbers[HitNumber::Amount as usize]) = (HitOutcome::Immune, 0.0);
        } else if is_damage && view.rules.combat.invincible.any_on(&actor.tags) {
            (resolved.outcome, hit.numbers[HitNumber::Amount as usize]) = (HitOutcome::Invincible, 0.0);
        }
        let has_shields =
            actor.effects.flags().has(EffectFlags::SHIELD) || !view.rules.combat.shields.is_empty();
        let absorbed = if is_damage && has_shields { hit.absorb(request.pool, resolved)? } else { 0.0 };
        let [amount, requested, ..] = hit.numbers;
        resolved.numbers = [amount, requested, decimal::difference(requested, amount), absorbed, 0.0, 0.0];
        *self.rng = hit.rng;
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
        if actor.is_dead() {
            let requested = if let Amount::Given(amount) = request.amount { amount } else { 0.0 };
            return Some(self.hit_result(
                HitOutcome::Dead,
                &request.tags,
                &[0.0, requested, requested, 0.0, 0.0, 0.0],
            ));
        } else if self.state.is_hidden(pool) {
            return None;
        } else if actor.cache.pool_marks.is_some() {
            // Limits that moved earlier in this operation take effect before the hit does.
            self.publish(target, scope.cause, OnLoss::Pause);
            return self.apply_hit(target, request, scope);
        }
        let (shields, pools) = (SmallVec::new(), SmallVec::new());
        let mut hit =
            ResolvedHit { outcome: HitOutcome::Landed, numbers: [0.0; 6], context: None, shields, pools };
        self.resolve_hit(target, request, scope, &mut hit)?;
        let written =
            hit.context.take().map(|context| self.derive(scope.cause, |_, cause| cause.context = context));
        let cause = written.as_ref().unwrap_or(scope.cause);

        let actor = self.touch(target)?;
        for &(serial, left) in &hit.shields {
            actor.effects.get_mut(serial)?.extras.vars.set(VarIndex::SHIELD, VarValue::Number(left));
        }
        for &(pool, left) in &hit.pools {
            actor.attributes.put_pool(pool, left);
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
        let (mut after, mut prevention) = (actor.attributes.put_pool(pool, wanted), None);
        if actor.is_dying(rules.vital) {
            prevention = self.prevent_death(target, cause);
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

        let (result, mut listeners) =
            (self.hit_result(hit.outcome, &request.tags, &hit.numbers), Listeners::new());
        if rules.combat.has_behaviours {
            listeners = self.hit_listeners(target, cause, scope.behaviour);
        }
        let payload = Payload { cause, target, tags: &request.tags, numbers: &hit.numbers };
        self.emit_with(
            Topic::Hits,
            target,
            Some(cause),
            &listeners,
            #[inline(always)]
            || EventKind::Hit(request.report(rules, &result)),
        );
        if kind == HitKind::Damage
            && matches!(hit.outcome, HitOutcome::Landed | HitOutcome::Killed)
            && !cause.captured.is_reaction
        {
            self.trigger_both([Trigger::HitTaken, Trigger::HitDealt], &payload);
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
        Some(result)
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
