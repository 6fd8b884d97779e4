//! Working a hit out without changing anything: its amount, the pipeline, immunity and shields.

use alloc::{borrow::Cow, vec::Vec};

use smallvec::SmallVec;

use super::{calculation::Calculation, damage::Amount};
use crate::{
    AttributeType, Attributes, EffectContext,
    content::{HitKind, HitNumber, Magnitude},
    schema::decimal,
    world::{
        actor::state::Actor,
        base::{
            ActorId, AttributeIndex, EffectId, HitNumbers, HitOutcome, HitPart, Rng, Serial, Team, VarIndex,
        },
        defs::{Condition, EffectFlags, HitAction, TagSet},
        script::{about::About, actions::ActionScope, eval::EvalContext},
        view::WorldView,
    },
};

/// A hit that has been worked out as far as the pool, and has changed nothing yet.
pub(super) struct ResolvedHit<K: AttributeType, C> {
    pub outcome: HitOutcome,
    pub numbers: HitNumbers,
    pub parts: Vec<HitPart<K>>,
    /// If the calculation wrote to it.
    pub context: Option<C>,
    /// What each shield that takes part is left with. Each part of a hit may add a later entry.
    pub shields: SmallVec<[(Serial, f64); 2]>,
    /// The same for `combat.shields`.
    pub pools: SmallVec<[(K, f64); 1]>,
}

impl<K: AttributeType, C> ResolvedHit<K, C> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let (shields, pools, parts) = (SmallVec::new(), SmallVec::new(), Vec::new());
        Self { outcome: HitOutcome::Landed, numbers: [0.0; 6], context: None, shields, pools, parts }
    }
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

    /// Works the hit out as far as the pool, and fills in `hit` but for its context.
    #[inline(always)]
    pub(super) fn resolve(
        &mut self,
        amount: Amount<'_>,
        pool: K,
        scope: &ActionScope<'_, K, C>,
        hit: &mut ResolvedHit<K, C>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<()> {
        let rules = self.view.rules;
        self.adjust(scratch)?;
        let (mut parts, is_damage) = (Vec::new(), self.kind == HitKind::Damage);
        let amount = match amount {
            Amount::Given(amount) => amount,
            Amount::Computed(amount) => self.amount_of(amount, scope)?,
            Amount::Parts(written) => self.split(written, scope, &mut parts, scratch)?,
        };
        self.start(amount)?;
        if is_damage && rules.combat.has_conversions {
            self.convert(&mut parts, scratch)?;
        }
        let (requested, mut absorbed) = (self.numbers[HitNumber::Requested as usize], 0.0);
        if is_damage && !rules.combat.avoid.is_empty() && self.has_target && self.is_avoided()? {
            (hit.outcome, self.numbers[HitNumber::Amount as usize]) = (HitOutcome::Avoided, 0.0);
            parts.iter().for_each(|part| hit.add_part(rules, part, 0.0));
        } else if parts.is_empty() {
            self.run(scope.behaviour, scratch)?;
            absorbed = self.defend(pool, hit)?;
        } else {
            absorbed = self.run_parts(&parts, pool, scope.behaviour, hit, scratch)?;
        }
        let amount = self.numbers[HitNumber::Amount as usize];
        hit.numbers = [amount, requested, decimal::difference(requested, amount), absorbed, 0.0, 0.0];
        Some(())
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
        if is_damage && has_shields && self.has_target { self.absorb(pool, hit) } else { Some(0.0) }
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
        for (shield, absorbs) in
            view.rules.combat.shields.iter().filter(|_| view.rules.hit_pool == Some(pool))
        {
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

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// What would reach the shields if `action` ran now, in all and in each part.
    pub(crate) fn estimate_hit(
        self,
        action: &HitAction,
        scope: &ActionScope<'_, K, C>,
        rng: &mut Rng,
    ) -> Option<(f64, Vec<HitPart<K>>)> {
        let id = self.side(action.to, &scope.about, [scope.cause.instigator, scope.target]);
        let target = id.and_then(|id| Some((id, self.state.actors.get(id)?)));
        let nobody = Actor::new(Attributes::defaults(self.rules.schemas.first()?), Team::default());
        let (mut tags, mut resolved) = (Cow::Borrowed(&action.tags), ResolvedHit::new());
        TagSet::merge(&mut tags, scope.tags);
        let stand_in = target.unwrap_or((ActorId::NOBODY, &nobody));
        let mut hit = Calculation::new(self, scope.cause, action.kind, stand_in, &tags, rng);
        hit.has_target = target.is_some();
        let pool = action.pool.map(AttributeIndex::variant).or(self.rules.hit_pool)?;
        hit.resolve(Amount::of(action), pool, scope, &mut resolved, &mut None)?;
        Some((resolved.numbers[HitNumber::Amount as usize], resolved.parts))
    }
}
