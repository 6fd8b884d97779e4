//! Whether an ability can be cast, and what it would cost.

use smallvec::SmallVec;

use super::{Reading, View, not_finite, tidy};
use crate::{
    AttributeType, EffectContext,
    content::{Ability, Area, Combat, Delivery, Lifetime, Payment, TagName, Targeted},
    schema::{Number, decimal},
    world::{
        AbilityRef,
        book::attribute,
        cause::Cause,
        dice::Dice,
        ids::{AbilityId, GroupIndex},
        refusal::Refusal,
        state::{Actor, Granted, Recharge, RechargeKey, Role, TagCounts},
    },
};

/// What each pool would hold once the costs are paid.
pub(crate) type Bill<K> = SmallVec<[(K, f64); 2]>;

/// Which costs are due.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Billed {
    AtCommit,
    EachTick,
}

/// Which checks are due.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    /// Those that need no aim.
    Readiness,
    /// All of them.
    Start,
    /// Those that a cast in progress must still pass.
    Commit,
}

type Verdict<K, T = ()> = Result<T, Refusal<K>>;

fn known<K, T>(answer: Option<T>) -> Verdict<K, T> {
    answer.ok_or(Refusal::Undecided)
}

/// The tag that keeps an actor from using `ability`. Those that its own use `grants` do not count.
#[inline]
pub(crate) fn interrupting<'a>(
    combat: &'a Combat,
    ability: &'a Ability,
    tags: &TagCounts,
    grants: &[TagName],
) -> Option<&'a TagName> {
    if tags.0.is_empty() {
        return None;
    }
    let general = if ability.unstoppable { &[] } else { &combat.interrupts[..] };
    let own = |tag: &TagName| grants.iter().filter(|granted| tag.covers(granted.index())).count();
    general.iter().chain(&ability.cancelled_by).find(|tag| tags.count(tag) as usize > own(tag))
}

impl<'a, K: AttributeType, C: EffectContext> View<'a, K, C> {
    #[inline]
    pub(crate) fn recharge_key(self, granted: &Granted<K, C>) -> RechargeKey {
        let group =
            self.book.ability(granted.def).1.cooldown.as_ref().and_then(|cooldown| cooldown.group.as_ref());
        group.map_or(RechargeKey::Ability(granted.serial), |name| RechargeKey::Group(GroupIndex::of(name)))
    }

    #[inline]
    pub(crate) fn recharge(self, caster: &'a Actor<K, C>, granted: &Granted<K, C>) -> Option<&'a Recharge> {
        let key = self.recharge_key(granted);
        caster.recharges.iter().find(|recharge| recharge.key == key)
    }

    /// `cause` must be [signed](Self::sign).
    #[inline]
    pub(crate) fn check_cast(
        self,
        id: AbilityId,
        caster: &'a Actor<K, C>,
        granted: &'a Granted<K, C>,
        cause: &Cause<K, C>,
        checks: Checks,
    ) -> Verdict<K, Bill<K>> {
        let ability = &self.book.ability(granted.def).1;
        let (reading, dice) = (self.reading(cause, Some(caster), 1), &mut { Dice::UNKNOWN });
        if !ability.is_cast() {
            return Err(Refusal::Passive);
        } else if caster.is_dead() {
            return Err(Refusal::Dead);
        }
        if let Some(cooldown) = &ability.cooldown
            && let Some(recharge) = self.recharge(caster, granted)
            && recharge.spent >= known(reading.count(&cooldown.charges, 1, dice))?
        {
            return Err(Refusal::OnCooldown(self.state.now(id.actor).until(recharge.next).into()));
        }
        if checks != Checks::Commit {
            if granted.cast.is_some() {
                return Err(Refusal::InUse);
            }
            self.check_tags(ability, &caster.tags)?;
            if !known(reading.test(&ability.requires, dice))? {
                return Err(Refusal::Requirement);
            }
        }
        if checks != Checks::Readiness {
            self.check_aim(granted, &reading)?;
        }
        let bill = self.bill(caster, ability, &reading, Billed::AtCommit)?;
        if caster.role != Role::Authority {
            known(can_predict(caster, ability, &reading))?;
        } else if checks != Checks::Readiness && !self.book.code.behaviours.is_empty() {
            let judges = [&ability.behaviour, &self.book.combat().behaviour];
            let ability = AbilityRef::new(self, id, caster, granted);
            if judges.into_iter().flatten().any(|name| !self.book.behaviour(name).allow_cast(ability, cause))
            {
                return Err(Refusal::Vetoed);
            }
        }
        Ok(bill)
    }

    #[inline]
    fn check_tags(self, ability: &Ability, tags: &TagCounts) -> Verdict<K> {
        let requires = &ability.requires;
        let forbidding = interrupting(self.book.combat(), ability, tags, &[]);
        if let Some(tag) = forbidding.or_else(|| requires.none.iter().find(|tag| tags.has(tag))) {
            return Err(Refusal::BlockedBy(tag.clone()));
        }
        let none_of_any = requires.any.first().filter(|_| !requires.any.iter().any(|tag| tags.has(tag)));
        let missing = requires.all.iter().find(|tag| !tags.has(tag)).or(none_of_any);
        missing.map_or(Ok(()), |tag| Err(Refusal::MissingTag(tag.clone())))
    }

    #[inline]
    pub(crate) fn check_aim(self, granted: &Granted<K, C>, reading: &Reading<'_, K, C>) -> Verdict<K> {
        let (ability, cause) = (&self.book.ability(granted.def).1, reading.cause);
        self.check_cause(granted, cause)?;
        // The same each time, so that a refusal changes nothing.
        let dice = &mut Dice(self.state.veiled.is_empty().then_some(0));
        if let Delivery::Target(Targeted { count, .. }) = &ability.delivery {
            let limit = known(reading.count(count, 1, dice))?;
            if cause.targets.is_empty() {
                return Err(Refusal::NoTarget);
            } else if cause.targets.len() > limit as usize {
                return Err(Refusal::TooManyTargets(limit));
            }
            for &target in &cause.targets {
                if !known(self.reaches(ability, cause, target))? {
                    return Err(Refusal::BadTarget(target));
                }
            }
        }
        if let Delivery::Target(Targeted { range: Some(range), .. })
        | Delivery::Area(Area { range: Some(range), .. }) = &ability.delivery
            && let Some((origin, point)) = cause.origin.zip(cause.point)
        {
            let range = known(reading.number(range, dice))?;
            // A game that pulls the point in to the range does so in `f32`.
            if origin.distance(point) > range * (1.0 + 1e-4) {
                return Err(Refusal::OutOfRange(range));
            }
        }
        Ok(())
    }

    /// Whether a cause is fit to be kept for a cast of `granted`.
    #[inline]
    pub(crate) fn check_cause(self, granted: &Granted<K, C>, cause: &Cause<K, C>) -> Verdict<K> {
        let needs = &self.book.linked.ability_needs[granted.def.get()];
        if let Some(name) = cause.lacks(needs).next() {
            return Err(Refusal::MissingGiven(name.clone()));
        }
        not_finite(cause).map_or(Ok(()), |_| Err(Refusal::NotFinite))
    }

    /// Adds up the costs of the commit, or of one tick.
    #[inline]
    pub(crate) fn bill(
        self,
        caster: &Actor<K, C>,
        ability: &Ability,
        reading: &Reading<'_, K, C>,
        billed: Billed,
    ) -> Verdict<K, Bill<K>> {
        let (mut bill, mut readings) = (Bill::<K>::new(), SmallVec::<[f64; 2]>::new());
        for cost in ability.costs.iter().filter(|cost| cost.each_tick == (billed == Billed::EachTick)) {
            let pool: K = attribute(&cost.pool);
            if self.state.is_veiled(pool) {
                return Err(Refusal::Undecided);
            }
            let amount = known(reading.price(cost))?;
            let (min, max) = caster.attributes.pool_limits(pool);
            let earlier = bill.iter().position(|&(known, _)| known == pool);
            let held = earlier.map_or_else(|| caster.attributes.pool_amount(pool), |place| bill[place].1);
            // A pool that rounds can pay what it reads, as well as what it holds.
            let shown = earlier.map_or_else(|| caster.attributes.pool_reading(pool), |place| readings[place]);
            let covers = |most: f64| amount <= most || K::Value::from_f64(amount) <= K::Value::from_f64(most);
            let pay = |from: f64| {
                let after = match cost.payment {
                    Payment::Spend => decimal::sum(from, -amount),
                    Payment::Add => decimal::sum(from, amount),
                    Payment::Multiply => tidy(from * amount),
                    Payment::Set => amount,
                };
                after.clamp(min, max)
            };
            match cost.payment {
                Payment::Spend if !covers(held.max(shown) - min) => {
                    return Err(Refusal::CannotAfford { pool, cost: amount, available: shown - min });
                }
                Payment::Add if !covers(max - held.min(shown)) => {
                    return Err(Refusal::NoRoom { pool, cost: amount, room: max - shown });
                }
                _ => {}
            }
            match earlier {
                Some(place) => (bill[place].1, readings[place]) = (pay(held), pay(shown)),
                None => {
                    bill.push((pool, pay(held)));
                    readings.push(pay(shown));
                }
            }
        }
        Ok(bill)
    }
}

/// Whether a client can tell the whole timing of a cast.
fn can_predict<K: AttributeType, C: EffectContext>(
    caster: &Actor<K, C>,
    ability: &Ability,
    reading: &Reading<'_, K, C>,
) -> Option<()> {
    let duration = if let Lifetime::For(span) = &ability.duration { Some(span) } else { None };
    let cooldown = ability.cooldown.as_ref().map(|cooldown| &cooldown.duration);
    let spans =
        [ability.cast_time.as_ref(), duration, ability.period.as_ref(), cooldown].into_iter().flatten();
    spans
        .chain(&ability.notifies)
        .try_for_each(|span| reading.length(span, &mut { Dice::UNKNOWN }).map(drop))?;
    (caster.role == Role::Predicted && ability.behaviour.is_none()).then_some(())
}
