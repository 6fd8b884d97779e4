//! Carrying out lists of actions.

use alloc::{borrow::Cow, sync::Arc};

use smallvec::SmallVec;

use super::{about::About, eval::EvalContext};
use crate::{
    AttributeType, EffectContext,
    content::{AbilityName, CueName, EffectName, Magnitude, Name, Operation, Share, Who},
    schema::{Number, decimal},
    world::{
        actor::flush::OnLoss,
        base::{
            ActorId, AttributeIndex, BehaviourIndex, EffectId, EventKind, PoolReason, Rng, SharedCause,
            Topic, index_of,
        },
        combat::damage::{Amount, HitRequest},
        defs::{
            AbilityDef, Action, Actions, ApplyAction, Branch, ChangeAction, EffectDef, Filter, HitAction,
            TagSet,
        },
        effect::apply::Overrides,
        engine::Engine,
    },
};

/// The definitions that actions belong to, which their events name. A boost's have both.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dealer<'s> {
    pub ability: Option<&'s AbilityName>,
    pub effect: Option<&'s EffectName>,
}

/// On whose behalf actions run, and on whom.
pub(crate) struct ActionScope<'s, K: AttributeType, C> {
    pub cause: &'s SharedCause<K, C>,
    pub target: Option<ActorId>,
    pub stacks: u32,
    /// Amounts that do not read `stacks` count this many times.
    pub times: u32,
    /// The share of every amount that counts, which is not 1 in a partial or an extra tick.
    pub share: f64,
    /// The tags of the effect or ability, which its hits carry.
    pub tags: &'s TagSet,
    pub behaviour: Option<BehaviourIndex>,
    pub dealer: Dealer<'s>,
    pub about: About,
}

impl<'s, K: AttributeType, C> ActionScope<'s, K, C> {
    #[inline]
    pub(crate) fn new(cause: &'s SharedCause<K, C>, target: Option<ActorId>) -> Self {
        Self {
            cause,
            target,
            stacks: 1,
            times: 1,
            share: 1.0,
            tags: TagSet::EMPTY,
            behaviour: None,
            dealer: Dealer::default(),
            about: About::NOBODY,
        }
    }

    #[inline]
    pub(crate) fn of_effect(
        effect: &'s EffectDef,
        cause: &'s SharedCause<K, C>,
        id: EffectId,
        stacks: u32,
    ) -> Self {
        let about = About::effect(id, index_of(&effect.name), cause.instigator);
        let dealer = Dealer { ability: None, effect: Some(&effect.name) };
        Self {
            stacks,
            dealer,
            about,
            tags: &effect.tags,
            behaviour: effect.behaviour,
            ..Self::new(cause, Some(id.actor))
        }
    }

    #[inline]
    pub(crate) fn of_ability(ability: &'s AbilityDef, cause: &'s SharedCause<K, C>, target: ActorId) -> Self {
        let dealer = Dealer { ability: Some(&ability.name), effect: None };
        Self { dealer, tags: &ability.tags, behaviour: ability.behaviour, ..Self::new(cause, Some(target)) }
    }

    #[inline]
    pub(crate) fn times_for(&self, amount: &Magnitude) -> f64 {
        if amount.reads().stacks { self.share } else { f64::from(self.times) * self.share }
    }

    /// What `change` makes of `base`, where its amount has come to `amount`.
    pub(crate) fn changed(&self, change: &ChangeAction, base: f64, amount: f64) -> f64 {
        let (amount, times) = (decimal::product(amount), self.times_for(&change.amount));
        match change.operation {
            Operation::Add => decimal::sum(base, decimal::product(amount * times)),
            Operation::Multiply => decimal::product(base * decimal::saturate(libm::pow(amount, times))),
            Operation::Set => amount,
        }
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(crate) fn run(&mut self, actions: &[Action], scope: &ActionScope<'_, K, C>) {
        if !actions.is_empty() {
            self.run_each(actions, scope);
        }
    }

    fn run_each(&mut self, actions: &[Action], scope: &ActionScope<'_, K, C>) {
        let Some(actor) = scope.target.or(scope.cause.instigator).or(scope.about.holder) else { return };
        for action in actions {
            if !self.spend(actor) {
                return;
            }
            self.act(action, scope);
            self.run_prompt_reactions();
        }
    }

    /// The actor that an action's `to` stands for.
    #[inline]
    pub(crate) fn who(&self, scope: &ActionScope<'_, K, C>, who: Who) -> Option<ActorId> {
        self.view().side(who, &scope.about, [scope.cause.instigator, scope.target])
    }

    /// Evaluates formulas as `scope` sees them.
    #[inline]
    pub(crate) fn eval<R>(
        &mut self,
        scope: &ActionScope<'_, K, C>,
        eval: impl FnOnce(&EvalContext<'_, K, C>, &mut Rng) -> Option<R>,
    ) -> Option<R> {
        let (view, rng) = self.view_and_rng();
        let target = scope.target.and_then(|id| view.state.actors.get(id));
        eval(&view.context(scope.cause, target, scope.stacks).about(&scope.about), rng)
    }

    #[inline]
    fn act(&mut self, action: &Action, scope: &ActionScope<'_, K, C>) -> Option<()> {
        match action {
            Action::Hit(hit) => {
                let HitAction { kind, ref tags, pool, overflow, ref then, to, .. } = *hit;
                let pool = pool.map(AttributeIndex::variant).or(self.rules.hit_pool)?;
                let mut request = HitRequest {
                    kind,
                    amount: Amount::of(hit),
                    then,
                    returns_report: false,
                    tags: Cow::Borrowed(tags),
                    pool,
                    overflow,
                };
                TagSet::merge(&mut request.tags, scope.tags);
                self.apply_hit(self.who(scope, to)?, &mut request, scope).map(drop)
            }
            Action::Change(change) if let Some(variable) = change.attribute.variable() => {
                self.change_variable(variable, change, scope)
            }
            Action::Change(change) => self.run_change(change, scope),
            Action::Apply(apply) => self.run_apply(apply, scope),
            Action::Dispel(dispel) => self.run_dispel(dispel, scope),
            &Action::Cue { cue, to } => {
                let actor = self.who(scope, to).filter(|&actor| self.own(actor).is_some())?;
                let name = &self.rules.cues.names[cue.get()];
                let kind = || EventKind::Cue(CueName(name.clone()));
                self.emit_with(Topic::Cues, actor, Some(scope.cause), scope.behaviour.as_slice(), kind);
                Some(())
            }
            Action::Launch(ability) => self.launch_onward(*ability, scope),
            Action::Cooldown(action) => self.change_cooldowns(self.who(scope, action.to)?, action, scope),
            Action::Cancel(action) => self.cancel_casts(self.who(scope, action.to)?, action, scope),
            Action::Revive { share, to } => {
                let share = self.eval(scope, |context, rng| context.number(share, rng))?;
                self.revive(self.who(scope, *to)?, share, scope)
            }
            Action::When(branch) => self.run_branch(branch, scope),
            Action::Set { variable, amount } => self.run_set(*variable, amount, scope),
            Action::Signal { tag, amount, to } => {
                let amount = self.eval(scope, |context, rng| context.number(amount, rng))?;
                self.signal(self.who(scope, *to)?, *tag, amount, scope.cause)
            }
            Action::Copy { picks, from, to } => {
                self.copy_effects(picks, self.who(scope, *from)?, self.who(scope, *to)?, scope)
            }
            Action::Extend { picks, by, to } => self.extend_effects(picks, by, self.who(scope, *to)?, scope),
            Action::Kill(to) => self.kill(self.who(scope, *to)?, scope),
            Action::Each(selector) => self.run_selected(selector, scope),
            Action::Pick(outcomes) => self.run_pick(outcomes, scope),
            Action::With { given, then } => self.run_with(given, then, scope),
            Action::Tick { picks, share, to } => {
                self.tick_effects(picks, share, self.who(scope, *to)?, scope)
            }
        }
    }

    /// As with a certain chance, nothing is rolled unless two outcomes are possible.
    #[inline(never)]
    fn run_pick(&mut self, outcomes: &[(Magnitude, Actions)], scope: &ActionScope<'_, K, C>) -> Option<()> {
        let mut possible: SmallVec<[(f64, &Actions); 8]> = self.eval(scope, |context, rng| {
            outcomes.iter().map(|(weight, then)| Some((context.number(weight, rng)?, then))).collect()
        })?;
        possible.retain(|(weight, _)| *weight > 0.0);
        let mut picked = possible.last()?.1;
        if possible.len() > 1 {
            // As shares of the greatest, the weights cannot overflow.
            let greatest = possible.iter().map(|(weight, _)| *weight).fold(0.0, f64::max);
            let total: f64 = possible.iter().map(|(weight, _)| weight / greatest).sum();
            self.rng.select(|| outcomes[0].0.stream(), scope.cause.instigator);
            let mut left = self.rng.roll()? * total;
            let found = possible.iter().find(|(weight, _)| {
                left -= weight / greatest;
                left < 0.0
            });
            picked = found.map_or(picked, |(_, then)| then);
        }
        self.run(picked, scope);
        Some(())
    }

    #[inline(never)]
    fn run_with(
        &mut self,
        given: &[(Name, Magnitude)],
        then: &[Action],
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let mut cause = Arc::clone(scope.cause);
        for (name, amount) in given {
            let number = self
                .eval(&ActionScope { cause: &cause, ..*scope }, |context, rng| context.number(amount, rng))?;
            cause = self.derive(&cause, |_, cause| cause.give(name.clone(), number));
        }
        self.run(then, &ActionScope { cause: &cause, ..*scope });
        Some(())
    }

    #[inline(never)]
    fn run_branch(&mut self, branch: &Branch, scope: &ActionScope<'_, K, C>) -> Option<()> {
        let (view, rng) = self.view_and_rng();
        let [target, source] = [scope.target, scope.cause.instigator].map(|id| view.state.actors.get(id?));
        let context = view.context(scope.cause, target, scope.stacks).about(&scope.about);
        let is_meant = |only: &Filter<_>| {
            scope.about.subject.effect().is_some_and(|def| only.picks(def, &view.rules.effect(def).tags))
        };
        let holds = branch.effect.as_ref().is_none_or(is_meant)
            && context.holds(&branch.target, &target.map(|actor| &actor.tags), rng)?
            && context.holds(&branch.source, &source.map(|actor| &actor.tags), rng)?
            && context.is_true(branch.test.as_ref(), rng)?
            && context.passes(branch.chance.as_ref(), rng)?;
        self.run(if holds { &branch.then } else { &branch.otherwise }, scope);
        Some(())
    }

    #[inline(never)]
    fn run_change(&mut self, change: &ChangeAction, scope: &ActionScope<'_, K, C>) -> Option<()> {
        let (id, attribute): (ActorId, K) = (self.who(scope, change.to)?, change.attribute.variant());
        let actor = self.own(id).filter(|actor| !actor.is_dead() || self.rules.vital != Some(attribute))?;
        let field = actor.attributes.schema().field(attribute);
        let is_pool =
            field.filter(|field| change.of != Some(Share::Max) || field.has_max())?.pool().is_some();
        let amount = self.eval(scope, |context, rng| context.number(&change.amount, rng))?;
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
        let after = scope.changed(change, base, amount * whole);
        if is_pool {
            self.note_pool_write(id, (attribute, after), PoolReason::Change, scope);
            self.touch(id)?.attributes.put_pool(attribute, after);
        } else {
            attributes.write(|attributes| attributes.set_base(attribute, Number::from_f64(after))).ok()?;
        }
        self.publish(id, scope.cause, OnLoss::Pause);
        Some(())
    }

    #[inline(never)]
    fn run_apply(&mut self, apply: &ApplyAction, scope: &ActionScope<'_, K, C>) -> Option<()> {
        let target = self.who(scope, apply.to)?;
        let (mut overrides, mut level) = (Overrides::NONE, scope.cause.level);
        if let Some(stacks) = &apply.stacks {
            overrides.stacks =
                self.eval(scope, |context, rng| context.count(stacks, 0, rng)).filter(|&n| n > 0)?;
        }
        if let Some(span) = &apply.duration {
            overrides.duration =
                Some(self.eval(scope, |context, rng| context.length(span, rng))?.at_least(1));
        }
        if let Some(amount) = &apply.level {
            level = self.eval(scope, |context, rng| context.count(amount, 1, rng))?;
        }
        if apply.given.is_empty() && scope.cause.captured.target.is_none() && level == scope.cause.level {
            return self.apply_with(target, apply.effect, scope.cause, None, &overrides).map(drop);
        }
        let numbers: SmallVec<[f64; 4]> = self.eval(scope, |context, rng| {
            apply.given.iter().map(|(_, amount)| context.number(amount, rng)).collect()
        })?;
        let cause = self.derive(scope.cause, |_, cause| {
            cause.level = level;
            apply.given.iter().zip(numbers).for_each(|((name, _), number)| cause.give(name.clone(), number));
        });
        self.apply_with(target, apply.effect, &cause, None, &overrides).map(drop)
    }
}
