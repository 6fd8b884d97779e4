//! A hit on its way through the pipeline, from its amount to the last step before shields.

use alloc::{borrow::Cow, vec::Vec};

use crate::{
    AttributeType, Attributes, EffectContext,
    content::{Fact, HitKind, HitNumber, Magnitude, Property, Scaling, Who},
    schema::{Number, Values, decimal},
    world::{
        actor::state::{Actor, Role},
        base::{ActorId, BehaviourIndex, Cause, EffectId, HitNumbers, Rng, TagIndex},
        defs::{EffectFlags, HitCondition, HitHook, ScaleDef, Stage, StepDef, TagSet},
        script::{
            about::About,
            eval::{EvalContext, HitSides, VariableShift},
        },
        view::WorldView,
    },
};

/// A hit that a [`Behaviour`](crate::world::Behaviour) may change before it lands.
pub struct Calculation<'a, K: AttributeType, C: EffectContext = ()> {
    pub(crate) view: WorldView<'a, K, C>,
    pub(crate) cause: &'a Cause<K, C>,
    pub(crate) kind: HitKind,
    pub(crate) target: (ActorId, &'a Actor<K, C>),
    /// In a tooltip there may be none, and then `target` is a blank that nothing reads.
    pub(super) has_target: bool,
    pub(crate) source: Option<(ActorId, &'a Actor<K, C>)>,
    /// The effect whose step, conversion or behaviour is at work.
    pub(crate) effect: Option<EffectId>,
    pub(crate) tags: Cow<'a, TagSet>,
    /// The tag that this part had before it was converted, which the source's bonuses still see.
    pub(crate) former: Option<TagIndex>,
    pub(crate) context: Cow<'a, C>,
    pub(crate) numbers: HitNumbers,
    pub(crate) through_shields: f64,
    pub(crate) rng: &'a mut Rng,
    /// The source's and the target's values, if conditional modifiers change them.
    pub(super) adjusted: [Option<Values<K>>; 2],
    pub(super) shifts: Vec<VariableShift>,
    /// The number of tags that `adjusted` took into account.
    pub(super) adjusted_for: usize,
    /// Those of both sides' effects.
    pub(super) flags: EffectFlags,
}

impl<'a, K: AttributeType, C: EffectContext> Calculation<'a, K, C> {
    #[inline]
    pub(crate) fn new(
        view: WorldView<'a, K, C>,
        cause: &'a Cause<K, C>,
        kind: HitKind,
        target: (ActorId, &'a Actor<K, C>),
        tags: &'a TagSet,
        rng: &'a mut Rng,
    ) -> Self {
        let source = cause.instigator.and_then(|id| Some((id, view.state.actors.get(id)?)));
        Self {
            flags: source
                .iter()
                .fold(target.1.effects.flags(), |all, (_, actor)| all | actor.effects.flags()),
            adjusted: [None, None],
            shifts: Vec::new(),
            adjusted_for: usize::MAX,
            effect: None,
            tags: Cow::Borrowed(tags),
            former: None,
            has_target: true,
            context: Cow::Borrowed(&cause.context),
            numbers: [0.0; 6],
            through_shields: 0.0,
            view,
            cause,
            kind,
            target,
            source,
            rng,
        }
    }

    #[inline(always)]
    pub(crate) fn eval_context(&self) -> EvalContext<'_, K, C> {
        let plain = self.view.context(self.cause, self.has_target.then_some(self.target.1), 1);
        let (source, target) =
            (self.adjusted[0].as_ref().or(plain.source), self.adjusted[1].as_ref().or(plain.target));
        EvalContext {
            source,
            target,
            context: &self.context,
            hit: &self.numbers,
            hit_tags: &self.tags,
            shifts: &self.shifts,
            ..plain
        }
    }

    #[inline]
    pub(super) fn sides(&self) -> HitSides<'_> {
        HitSides {
            hit: &self.tags,
            source: self.source.map(|(_, actor)| &actor.tags),
            target: Some(&self.target.1.tags),
        }
    }

    /// The hit's tags, as the scales and conditional modifiers of `side` see them.
    #[inline]
    pub(super) fn tags_for(&self, side: Who) -> Cow<'_, TagSet> {
        let mut tags = Cow::Borrowed(&*self.tags);
        if let Some(former) = self.former.filter(|_| side == Who::Source) {
            TagSet::merge(&mut tags, self.view.rules.tag_set(former));
        }
        tags
    }

    /// Turns to one part of the hit, or back to the whole.
    pub(super) fn retag(
        &mut self,
        tags: TagSet,
        former: Option<TagIndex>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<()> {
        (self.tags, self.former, self.adjusted_for) = (Cow::Owned(tags), former, usize::MAX);
        self.adjust(scratch)
    }

    /// Replaces the amount.
    #[inline]
    pub(crate) fn put(&mut self, amount: f64) {
        if !amount.is_nan() {
            // The cap keeps the report's parts adding up in the runtime's number type.
            let most = K::Value::from_f64(f64::MAX).to_f64();
            self.numbers[HitNumber::Amount as usize] = amount.clamp(0.0, most) + 0.0;
        }
    }

    /// Sets the amount that is asked for.
    #[inline]
    pub(super) fn start(&mut self, amount: f64) -> Option<()> {
        self.put(amount);
        self.numbers[HitNumber::Requested as usize] = self.numbers[HitNumber::Amount as usize];
        // A client learns late of the tags of an actor that is not its own.
        (!(self.view.rules.combat.reads_source_tags && self.has_remote_source())).then_some(())
    }

    #[inline]
    pub(super) fn has_remote_source(&self) -> bool {
        self.source.is_some_and(|(_, actor)| actor.role == Role::Remote)
    }

    /// Rolls each way to avoid the hit, until one succeeds.
    #[inline(never)]
    pub(super) fn is_avoided(&mut self) -> Option<bool> {
        for avoid in &self.view.rules.combat.avoid {
            if avoid.when.as_ref().map_or(Some(true), |when| self.admits(when))? {
                let chance = self.number(&avoid.chance)?;
                if self.rng.passes(chance)? {
                    TagSet::merge(&mut self.tags, &avoid.tags);
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// Runs every stage. `dealer` is the behaviour of the effect or ability that deals the hit.
    #[inline]
    pub(super) fn run(
        &mut self,
        dealer: Option<BehaviourIndex>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<()> {
        for stage in self.view.rules.combat.pipeline(self.kind) {
            self.run_stage(stage, dealer, scratch)?;
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn run_stage(
        &mut self,
        stage: &Stage,
        dealer: Option<BehaviourIndex>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<()> {
        match stage {
            _ if !self.has_target && stage.reads_target() => Some(()),
            Stage::Scale(scale) => self.scale(scale),
            Stage::Step(step) => self.step(step, scratch),
            Stage::Readjust => self.adjust(scratch),
            Stage::Effects(side) => self.run_effects(*side, scratch),
            Stage::Behaviours(hook) => self.ask_behaviours(*hook, dealer, scratch),
        }
    }

    /// Runs the steps of the effects on one side, oldest first.
    #[inline(never)]
    fn run_effects(&mut self, side: Who, scratch: &mut Option<Attributes<K>>) -> Option<()> {
        let holder = if side == Who::Source { self.source } else { Some(self.target) };
        let (Some((actor, holder)), rules, kind) = (holder, self.view.rules, self.kind) else {
            return Some(());
        };
        for live in holder.effects.with(EffectFlags::STEPS) {
            for step in rules.effect(live.def).steps.iter().filter(|it| (it.side, it.kind) == (side, kind)) {
                // A client learns late of the effects of an actor that is not its own.
                (holder.role != Role::Remote).then_some(())?;
                self.effect = Some(EffectId { actor, serial: live.serial });
                self.run_stage(&step.stage, None, scratch)?;
                self.effect = None;
                self.adjust(scratch)?;
            }
        }
        Some(())
    }

    /// The value that a scale reads. `None` if its side lacks it, and NaN if it is hidden.
    #[inline]
    fn scale_value(&self, scale: &ScaleDef) -> Option<f64> {
        let context = self.eval_context();
        let (schema, values) = match scale.side {
            Who::Source => (self.cause.captured.source.as_ref()?.schema, context.source?),
            _ => (self.target.1.attributes.schema(), context.target?),
        };
        if scale.attribute.variable().is_some() {
            return Some(context.fact(Fact::Of(scale.side, Property::Value(scale.attribute.0))));
        }
        let attribute: K = scale.attribute.variant();
        schema.field(attribute)?;
        Some(if self.view.state.is_hidden(attribute) {
            f64::NAN
        } else {
            values.as_ref()[attribute.index()].to_f64()
        })
    }

    #[inline]
    fn scale(&mut self, scale: &ScaleDef) -> Option<()> {
        let Some(value) = self.scale_value(scale) else { return Some(()) };
        let is_admitted = match &scale.when {
            Some(when) if self.former.is_some() => self.test(when, scale.side)?,
            Some(when) => self.admits(when)?,
            None => true,
        };
        if is_admitted {
            if value.is_nan() {
                return None;
            }
            let amount = self.numbers[HitNumber::Amount as usize];
            self.put(decimal::product(match scale.scaling {
                Scaling::Multiplier => amount * value,
                Scaling::Bonus => amount + amount * value,
                Scaling::Reduction => amount - amount * value,
                Scaling::Plus => amount + value,
                Scaling::Minus => amount - value,
            }));
        }
        Some(())
    }

    #[inline]
    pub(super) fn admits(&mut self, when: &HitCondition) -> Option<bool> {
        self.sides().settle(when).or_else(|| self.test(when, Who::Target))
    }

    #[inline(never)]
    fn test(&mut self, when: &HitCondition, side: Who) -> Option<bool> {
        self.eval(|hit, context, rng| {
            context.admits(when, HitSides { hit: &hit.tags_for(side), ..hit.sides() }, rng)
        })
    }

    /// Evaluates formulas with the level, stacks and variables of the effect at work, if there is one.
    #[inline(always)]
    fn eval<R>(&mut self, eval: impl FnOnce(&Self, &EvalContext<'_, K, C>, &mut Rng) -> R) -> R {
        self.with_rng(|hit, rng| {
            let about;
            let mut context = hit.eval_context();
            if let Some(id) = hit.effect
                && let Some(live) = hit.view.state.effect(id)
            {
                about = About::effect(id, live.def, live.cause.instigator);
                (context.cause, context.stacks, context.about) = (&live.cause, live.stacks, &about);
            }
            eval(hit, &context, rng)
        })
    }

    /// Lends the generator to a step that also reads the hit.
    #[inline(always)]
    pub(crate) fn with_rng<R>(&mut self, step: impl FnOnce(&Self, &mut Rng) -> R) -> R {
        let mut rng = self.rng.take();
        let outcome = step(self, &mut rng);
        *self.rng = rng;
        outcome
    }

    #[inline]
    pub(super) fn number(&mut self, amount: &Magnitude) -> Option<f64> {
        if let Magnitude::Number(number) = amount { Some(*number) } else { self.compute(amount) }
    }

    fn compute(&mut self, amount: &Magnitude) -> Option<f64> {
        self.eval(|_, context, rng| context.number(amount, rng))
    }

    #[inline]
    fn step(&mut self, step: &StepDef, scratch: &mut Option<Attributes<K>>) -> Option<()> {
        if !step.when.as_ref().map_or(Some(true), |when| self.admits(when))? {
            return Some(());
        }
        if let Some(chance) = &step.chance {
            let chance = self.number(chance)?;
            if !self.rng.passes(chance)? {
                return Some(());
            }
        }
        if let Some(amount) = &step.amount {
            let amount = self.number(amount)?;
            self.put(amount);
        }
        if let Some(share) = &step.through_shields {
            self.through_shields = self.number(share)?.clamp(0.0, 1.0);
        }
        for (field, value) in &step.writes {
            let value = self.number(value)?;
            self.context.to_mut().__set_number(*field, value);
        }
        if step.tags.len() > 0 {
            self.tags.to_mut().extend(&step.tags);
            self.adjust(scratch)?;
        }
        Some(())
    }

    #[inline(never)]
    fn ask_behaviours(
        &mut self,
        hook: HitHook,
        dealer: Option<BehaviourIndex>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<()> {
        let rules = self.view.rules;
        let mut ask = |hit: &mut Self, behaviour, effect| {
            hit.rng.is_authority().then_some(())?;
            hit.effect = effect;
            rules.hooks.change_hit(behaviour, hook, hit);
            hit.effect = None;
            hit.adjust(scratch)
        };
        let holder = match hook {
            HitHook::Outgoing => self.source,
            HitHook::Incoming => Some(self.target),
            HitHook::Calculate => {
                let (general, own) =
                    (rules.combat.behaviour, dealer.filter(|_| dealer != rules.combat.behaviour));
                return general.into_iter().chain(own).try_for_each(|behaviour| ask(self, behaviour, None));
            }
        };
        let Some((actor, holder)) = holder else { return Some(()) };
        holder.effects.with(EffectFlags::BEHAVIOUR).try_for_each(|live| {
            ask(self, rules.effect(live.def).behaviour?, Some(EffectId { actor, serial: live.serial }))
        })
    }
}
