//! Dealing a hit.

use alloc::{borrow::Cow, sync::Arc};

use smallvec::SmallVec;

use super::{Engine, OnLoss, Scope};
use crate::{
    AttributeType, EffectContext,
    content::{BehaviourName, HitKind, HitNumber, Magnitude, Trigger},
    schema::{Number, decimal},
    world::{
        book::attribute,
        calculation::Calculation,
        cause::Shared,
        event::{EffectEnd, EventKind, Topic},
        hit::{HitOutcome, HitReport, HitTags},
        ids::{ActorId, EffectId, EffectIndex, Serial},
        profile::Traits,
        view::{Reading, View, tidy},
    },
};

#[derive(Clone, Copy)]
pub(crate) enum Amount<'b> {
    Given(f64),
    /// It is read inside the pipeline, so that conditional modifiers count.
    Computed(&'b Magnitude),
}

pub(crate) struct Blow<'b, K> {
    pub kind: HitKind,
    pub amount: Amount<'b>,
    pub tags: HitTags,
    pub pool: K,
    pub overflow: Option<EffectIndex>,
}

/// A hit that has been worked out as far as the pool, and has changed nothing yet.
struct Reckoning<K, C> {
    outcome: HitOutcome,
    numbers: [f64; 6],
    /// If the calculation wrote to it.
    context: Option<C>,
    /// What each shield that takes part is left with.
    shields: SmallVec<[(Serial, f64); 2]>,
    /// The same for `combat.shields`.
    pools: SmallVec<[(K, f64); 1]>,
    /// What gets past them.
    rest: f64,
}

impl<'a, K: AttributeType, C: EffectContext> Engine<'a, K, C> {
    #[inline(always)]
    fn reckon(
        &mut self,
        target: ActorId,
        blow: &mut Blow<'_, K>,
        scope: &Scope<'_, K, C>,
    ) -> Option<Reckoning<K, C>> {
        let (view, bench) = (View { book: self.book, state: self.state }, &mut self.work.bench);
        let actor = view.state.actors.get(target)?;
        let mut hit =
            Calculation::new(view, scope.cause, blow.kind, (target, actor), &mut blow.tags, *self.dice);
        hit.adjust(bench)?;
        let amount = match blow.amount {
            Amount::Given(amount) => amount,
            Amount::Computed(amount) => {
                let inside = hit.reading();
                let aside = || scope.target.and_then(|id| Some(view.values_of(view.state.actors.get(id)?)));
                let target = if scope.target == Some(target) { inside.target } else { aside() };
                let reading =
                    Reading { target, hit: &scope.cause.captured.hit, stacks: scope.stacks, ..inside };
                let mut dice = hit.dice;
                let amount = tidy(reading.number(amount, &mut dice)? * scope.times_for(amount));
                hit.dice = dice;
                amount
            }
        };
        hit.run(amount, scope.behaviour, bench)?;

        let is_damage = blow.kind == HitKind::Damage;
        let mut immunities =
            actor.effects_that(Traits::IMMUNE).flat_map(|live| &view.book.effect(live.def).1.immune_to);
        let outcome = if actor.notes.traits.has(Traits::IMMUNE)
            && immunities.any(|tag| tag.is_among(hit.tags))
        {
            HitOutcome::Immune
        } else if is_damage && view.book.combat().invincible.as_ref().is_some_and(|tag| actor.tags.has(tag)) {
            HitOutcome::Invincible
        } else {
            HitOutcome::Landed
        };
        if outcome != HitOutcome::Landed {
            hit.numbers[HitNumber::Amount as usize] = 0.0;
        }
        let amount = hit.numbers[HitNumber::Amount as usize];
        let (mut shields, mut absorbed, mut dice) = (SmallVec::new(), 0.0, hit.dice);
        let most =
            if hit.through_shields == 0.0 { amount } else { tidy(amount - amount * hit.through_shields) };
        if is_damage && actor.notes.traits.has(Traits::SHIELDS) {
            for live in actor.effects_that(Traits::SHIELDS) {
                let absorbs = &view.book.effect(live.def).1.shield.as_ref()?.absorbs;
                let room = difference(most, absorbed);
                if room > 0.0 && hit.reading().hit_meets(absorbs, hit.tags, &mut dice)? {
                    // A client that is not told what a shield holds cannot predict.
                    live.details.shield.left.partial_cmp(&room)?;
                    absorbed = if live.details.shield.left >= room {
                        most
                    } else {
                        decimal::sum(absorbed, live.details.shield.left)
                    };
                    shields.push((live.serial, difference(live.details.shield.left, room).max(0.0)));
                }
            }
        }
        let mut pools = SmallVec::<[(K, f64); 1]>::new();
        for shield in &view.book.combat().shields {
            let (pool, room): (K, f64) = (attribute(&shield.pool), difference(most, absorbed));
            if is_damage
                && room > 0.0
                && view.book.vital == Some(blow.pool)
                && pool != blow.pool
                && pools.iter().all(|&(drained, _)| drained != pool)
                && actor.has_pool(pool)
                && hit.reading().hit_meets(&shield.absorbs, hit.tags, &mut dice)?
            {
                if view.state.is_veiled(pool) {
                    return None;
                }
                let (held, (min, _)) =
                    (actor.attributes.pool_amount(pool), actor.attributes.pool_limits(pool));
                let left = difference(held, min);
                absorbed = if left >= room { most } else { decimal::sum(absorbed, left) };
                pools.push((pool, difference(held, room).max(min)));
            }
        }
        let mut numbers = hit.numbers;
        numbers[HitNumber::Mitigated as usize] = difference(numbers[HitNumber::Requested as usize], amount);
        numbers[HitNumber::Absorbed as usize] = absorbed;
        let context = if let Cow::Owned(context) = hit.context { Some(context) } else { None };
        *self.dice = dice;
        Some(Reckoning { outcome, numbers, context, shields, pools, rest: difference(amount, absorbed) })
    }

    /// `None` if the target lacks the pool.
    pub(crate) fn strike(
        &mut self,
        target: ActorId,
        mut blow: Blow<'_, K>,
        scope: &Scope<'_, K, C>,
    ) -> Option<HitReport<K>> {
        let (kind, pool, overflow) = (blow.kind, blow.pool, blow.overflow);
        let actor = self.own(target).filter(|actor| actor.has_pool(pool))?;
        if actor.is_dead() {
            let requested = if let Amount::Given(amount) = blow.amount { amount } else { 0.0 };
            return Some(report(
                kind,
                pool,
                HitOutcome::Dead,
                blow.tags,
                [0.0, requested, requested, 0.0, 0.0, 0.0],
            ));
        } else if self.state.is_veiled(pool) {
            return None;
        } else if actor.notes.pool_marks.is_some() {
            // Limits that moved earlier in this operation take effect before the hit does.
            self.publish(target, scope.cause);
            return self.strike(target, blow, scope);
        }
        let Reckoning { mut outcome, mut numbers, context, shields, pools, rest } =
            self.reckon(target, &mut blow, scope)?;
        let written = context.map(|context| self.derive(scope.cause, |_, cause| cause.context = context));
        let cause = written.as_ref().unwrap_or(scope.cause);

        let actor = self.touch(target)?;
        for &(serial, left) in &shields {
            actor.effect_mut(serial)?.details.shield.left = left;
        }
        for &(pool, left) in &pools {
            actor.attributes.put_pool(pool, left);
        }
        let (before, (min, _)) = (actor.attributes.pool_amount(pool), actor.attributes.pool_limits(pool));
        let wanted = match kind {
            HitKind::Heal => decimal::sum(before, rest),
            // The pool has more digits than can be read. A hit for all that can be read takes those too.
            HitKind::Damage if K::Value::from_f64(rest) == K::Value::from_f64(before - min) => min,
            HitKind::Damage => difference(before, rest),
        };
        let mut after = actor.attributes.put_pool(pool, wanted);
        let is_dying = self.is_dying(target);
        let mercy = if is_dying { self.spare(target, cause) } else { None };
        if mercy.is_some() {
            after = self.own(target)?.attributes.pool_amount(pool);
        } else if is_dying {
            outcome = HitOutcome::Killed;
        }
        let moved = if kind == HitKind::Heal { difference(after, before) } else { difference(before, after) };
        let dealt = if after == wanted { rest } else { moved.clamp(0.0, rest) };
        numbers[HitNumber::Dealt as usize] = dealt;
        numbers[HitNumber::Overkill as usize] = difference(rest, dealt);

        let report = report(kind, pool, outcome, blow.tags, numbers);
        let listeners = self.listeners(target, cause, scope.behaviour);
        self.emit(Topic::Hits, target, Some(cause), &listeners, || EventKind::Hit(report.clone()));
        if kind == HitKind::Damage
            && self.book.has_reactions
            && matches!(outcome, HitOutcome::Landed | HitOutcome::Killed)
            && !cause.captured.is_reaction
        {
            self.react([Trigger::HitTaken, Trigger::HitDealt], target, cause, &report.tags, &numbers);
        }
        self.publish_values(target, OnLoss::Pause);
        // An empty shield loses nothing, but must not recharge under fire.
        for &(pool, _) in &pools {
            self.pause_regeneration(target, pool);
        }
        match mercy {
            Some(mercy) => self.announce_mercy(target, cause, mercy),
            None if outcome == HitOutcome::Killed => {
                self.die(target, cause, &listeners, &report.tags, &numbers);
            }
            None => {}
        }
        for &(serial, _) in shields.iter().filter(|&&(_, left)| left <= 0.0) {
            self.end_effect(EffectId { actor: target, serial }, EffectEnd::Depleted);
        }
        if let Some(effect) = overflow.filter(|_| numbers[HitNumber::Overkill as usize] > 0.0) {
            let cause = self.derive(&Arc::clone(cause), |_, cause| cause.captured.hit = numbers);
            self.apply(target, effect, cause, None);
        }
        Some(report)
    }

    /// Each behaviour that has a say in what `cause` does to `target`, once.
    #[inline]
    pub(super) fn listeners<'s>(
        &self,
        target: ActorId,
        cause: &Shared<K, C>,
        dealer: Option<&'s BehaviourName>,
    ) -> SmallVec<[&'s BehaviourName; 4]>
    where
        'a: 's,
    {
        let (book, mut names) = (self.book, SmallVec::<[&BehaviourName; 4]>::new());
        if !book.code.behaviours.is_empty() {
            let sides =
                [cause.instigator, Some(target)].into_iter().filter_map(|id| self.state.actors.get(id?));
            let effects = sides.flat_map(|actor| actor.effects_that(Traits::SCRIPTED));
            let held = effects.map(|live| book.effect(live.def).1.behaviour.as_ref());
            for name in [book.combat().behaviour.as_ref(), dealer].into_iter().chain(held).flatten() {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }
}

/// `a - b`, as it would be in decimal.
#[inline]
fn difference(a: f64, b: f64) -> f64 {
    if b == 0.0 {
        a
    } else if a == b {
        0.0
    } else {
        decimal::sum(a, -b)
    }
}

#[inline]
fn report<K: AttributeType>(
    kind: HitKind,
    pool: K,
    outcome: HitOutcome,
    tags: HitTags,
    numbers: [f64; 6],
) -> HitReport<K> {
    let [_, requested, mitigated, absorbed, dealt, overkill] = numbers.map(Number::from_f64);
    HitReport { kind, pool, outcome, requested, mitigated, absorbed, dealt, overkill, tags }
}
