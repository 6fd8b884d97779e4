//! Carrying out lists of actions.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{Amount, Blow, Engine};
use crate::{
    AttributeType, EffectContext,
    content::{
        Action, Apply, BehaviourName, Change, Dispel, HitKind, Magnitude, Name, Operation, Share, TagName,
        When, Who,
    },
    schema::{Number, decimal},
    world::{
        book::{attribute, has_max},
        calculation::add_tags,
        cause::Shared,
        dice::Dice,
        event::{EffectEnd, EventKind, Topic},
        hit::HitTags,
        ids::{AbilityIndex, ActorId, EffectId, EffectIndex},
        state::LiveEffect,
        view::{Reading, tidy},
    },
};

/// On whose behalf actions run, and on whom.
pub(crate) struct Scope<'s, K: AttributeType, C> {
    pub cause: &'s Shared<K, C>,
    pub target: Option<ActorId>,
    pub stacks: u32,
    /// Amounts that do not read `stacks` count this many times.
    pub times: u32,
    /// Those of the effect or ability, which its hits carry.
    pub tags: &'s [TagName],
    pub behaviour: Option<&'s BehaviourName>,
}

impl<'s, K: AttributeType, C> Scope<'s, K, C> {
    #[inline]
    pub(crate) fn new(cause: &'s Shared<K, C>, target: Option<ActorId>) -> Self {
        Self { cause, target, stacks: 1, times: 1, tags: &[], behaviour: None }
    }

    #[inline]
    fn who(&self, who: Who) -> Option<ActorId> {
        if who == Who::Target { self.target } else { self.cause.instigator }
    }

    #[inline]
    pub(super) fn times_for(&self, amount: &Magnitude) -> f64 {
        if amount.reads().stacks { 1.0 } else { self.times.into() }
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(super) fn run(&mut self, actions: &[Action], scope: &Scope<'_, K, C>) {
        if !actions.is_empty() {
            self.run_each(actions, scope);
        }
    }

    fn run_each(&mut self, actions: &[Action], scope: &Scope<'_, K, C>) {
        let Some(actor) = scope.target.or(scope.cause.instigator) else { return };
        for action in actions {
            if !self.spend(actor) {
                return;
            }
            self.act(action, scope);
        }
    }

    /// Reads formulas as `scope` sees them.
    #[inline]
    pub(super) fn read<R>(
        &mut self,
        scope: &Scope<'_, K, C>,
        read: impl FnOnce(&Reading<'_, K, C>, &mut Dice) -> Option<R>,
    ) -> Option<R> {
        let (view, dice) = self.rolling();
        let target = scope.target.and_then(|id| view.state.actors.get(id));
        read(&view.reading(scope.cause, target, scope.stacks), dice)
    }

    fn act(&mut self, action: &Action, scope: &Scope<'_, K, C>) -> Option<()> {
        let vital = self.book.vital;
        let blow = |kind: HitKind, amount, own: &[TagName], pool: Option<K>, overflow| {
            let mut tags = HitTags::new();
            add_tags(&mut tags, own.iter().chain(scope.tags));
            Some(Blow { kind, amount: Amount::Computed(amount), tags, pool: pool.or(vital)?, overflow })
        };
        match action {
            Action::Damage(hit) => {
                let blow =
                    blow(HitKind::Damage, &hit.amount, &hit.tags, hit.pool.as_ref().map(attribute), None)?;
                self.strike(scope.who(hit.to)?, blow, scope).map(drop)
            }
            Action::Heal(hit) => {
                let overflow = hit.overflow.as_ref().map(|name| EffectIndex::of(name));
                let blow =
                    blow(HitKind::Heal, &hit.amount, &hit.tags, hit.pool.as_ref().map(attribute), overflow)?;
                self.strike(scope.who(hit.to)?, blow, scope).map(drop)
            }
            Action::Change(change) => self.change(change, scope),
            Action::Apply(apply) => self.pass_on(apply, scope),
            Action::Dispel(dispel) => self.dispel_by(dispel, scope),
            Action::Cue(cue) => {
                let actor = scope.who(cue.to).filter(|&actor| self.own(actor).is_some())?;
                let kind = || EventKind::Cue(cue.name.clone());
                self.emit(Topic::Cues, actor, Some(scope.cause), scope.behaviour.as_slice(), kind);
                Some(())
            }
            Action::Launch(name) => self.launch_onward(AbilityIndex::of(name), scope),
            Action::Cooldown(action) => self.change_cooldowns(scope.who(action.to)?, action, scope),
            Action::Revive(revive) => {
                let share = self.read(scope, |reading, dice| reading.number(&revive.share, dice))?;
                self.revive(scope.who(revive.to)?, share, scope.cause)
            }
            Action::When(when) => self.branch(when, scope),
        }
    }

    fn branch(&mut self, when: &When, scope: &Scope<'_, K, C>) -> Option<()> {
        let (view, dice) = self.rolling();
        let [target, source] = [scope.target, scope.cause.instigator].map(|id| view.state.actors.get(id?));
        let reading = view.reading(scope.cause, target, scope.stacks);
        let holds = reading.holds(&when.target, target.map(|actor| &actor.tags), dice)?
            && reading.holds(&when.source, source.map(|actor| &actor.tags), dice)?
            && reading.passes(when.chance.as_ref(), dice)?;
        self.run(if holds { &when.then } else { &when.otherwise }, scope);
        Some(())
    }

    fn change(&mut self, change: &Change, scope: &Scope<'_, K, C>) -> Option<()> {
        let (id, attribute): (ActorId, K) = (scope.who(change.to)?, attribute(&change.attribute));
        let actor = self.own(id).filter(|actor| !actor.is_dead() || self.book.vital != Some(attribute))?;
        let field = actor.attributes.schema().field(attribute);
        let is_pool = field.filter(|field| change.of != Some(Share::Max) || has_max(field))?.pool().is_some();
        let amount = self.read(scope, |reading, dice| reading.number(&change.amount, dice))?;
        if self.own(id)?.attributes.is_pinned(attribute) {
            return None;
        }
        let attributes = &mut self.touch(id)?.attributes;
        let base =
            if is_pool { attributes.pool_amount(attribute) } else { attributes.base(attribute).to_f64() };
        let whole = match change.of {
            None => 1.0,
            Some(Share::Max) => attributes.limits(attribute).1.to_f64(),
            Some(Share::Current) if !is_pool => attributes.get(attribute).to_f64(),
            Some(Share::Current | Share::Base) => base,
        };
        let (amount, times) = (tidy(amount * whole), scope.times_for(&change.amount));
        let after = match change.operation {
            Operation::Add => decimal::sum(base, tidy(amount * times)),
            Operation::Multiply => tidy(base * decimal::saturate(libm::pow(amount, times))),
            Operation::Set => amount,
        };
        if is_pool {
            attributes.put_pool(attribute, after);
        } else {
            attributes.set_base(attribute, Number::from_f64(after)).ok()?;
        }
        self.publish(id, scope.cause);
        Some(())
    }

    fn pass_on(&mut self, apply: &Apply, scope: &Scope<'_, K, C>) -> Option<()> {
        let target = scope.who(apply.to)?;
        let cause = if apply.given.is_empty() && scope.cause.captured.target.is_none() {
            Arc::clone(scope.cause)
        } else {
            let given: SmallVec<[(&Name, f64); 4]> = self.read(scope, |reading, dice| {
                apply.given.iter().map(|(name, number)| Some((name, reading.number(number, dice)?))).collect()
            })?;
            self.derive(scope.cause, |_, cause| {
                given.into_iter().for_each(|(name, number)| cause.give(name.clone(), number));
            })
        };
        self.apply(target, EffectIndex::of(&apply.effect), cause, None).map(drop)
    }

    fn dispel_by(&mut self, dispel: &Dispel, scope: &Scope<'_, K, C>) -> Option<()> {
        let book = self.book;
        let picks = |effect: &LiveEffect<K, C>| {
            let (name, def) = book.effect(effect.def);
            (dispel.effects.is_empty() || dispel.effects.picks(name, &def.tags))
                && (!dispel.from_source || effect.cause.instigator == scope.cause.instigator)
        };
        self.dispel(scope.who(dispel.to)?, dispel.count, picks).map(drop)
    }

    /// Ends the effects that `picks` picks, oldest first, and counts them.
    pub(crate) fn dispel(
        &mut self,
        actor: ActorId,
        limit: Option<u32>,
        picks: impl Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<usize> {
        self.end_effects(actor, EffectEnd::Dispelled, limit, |effect| !effect.is_passive() && picks(effect))
    }

    /// As [`dispel`](Self::dispel), for any reason. Effects that their ends apply are spared.
    pub(crate) fn end_effects(
        &mut self,
        actor: ActorId,
        reason: EffectEnd,
        limit: Option<u32>,
        picks: impl Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<usize> {
        let picked = self.own(actor)?.effects.iter().filter(|effect| picks(effect));
        let limit = limit.map_or(usize::MAX, |limit| limit as usize);
        let serials: SmallVec<[_; 16]> = picked.map(|effect| effect.serial).take(limit).collect();
        Some(
            serials
                .into_iter()
                .filter_map(|serial| self.end_effect(EffectId { actor, serial }, reason))
                .count(),
        )
    }
}
