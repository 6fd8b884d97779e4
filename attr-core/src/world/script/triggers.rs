//! Triggers, and the reactions that answer them.
//!
//! A trigger is a kind, the actors concerned and a payload. To add one, give `content::Trigger` a
//! variant, and call [`Engine::trigger`] where it happens.

use alloc::sync::Arc;

use super::{
    actions::ActionScope,
    eval::{EvalContext, HitSides},
};
use crate::{
    AttributeType, EffectContext,
    content::Trigger,
    world::{
        base::{ActorId, EffectId, HitNumbers, ReactionIndex, Rng, SharedCause},
        defs::{EffectFlags, TagSet, Tagged},
        effect::state::LiveEffect,
        engine::Engine,
        scratch::{Job, QueuedReaction},
        view::WorldView,
    },
};

/// What a trigger's filters and formulas read.
pub(crate) struct Payload<'p, K: AttributeType, C> {
    /// Its instigator is the filter's `source`.
    pub cause: &'p SharedCause<K, C>,
    /// The filter's `target`.
    pub target: ActorId,
    pub tags: &'p TagSet,
    pub numbers: &'p HitNumbers,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Queues the reactions of `holder` to `trigger`: those that every actor has, then its effects'.
    #[inline]
    pub(crate) fn trigger(
        &mut self,
        trigger: Trigger,
        holder: ActorId,
        other: Option<ActorId>,
        payload: &Payload<'_, K, C>,
    ) {
        let flag = EffectFlags::reacts_to(trigger);
        if self.own(holder).is_some_and(|actor| (self.rules.combat.flags | actor.effects.flags()).has(flag)) {
            self.queue_reactions(trigger, holder, other, payload);
        }
    }

    /// Triggers the target's side of a hit or a death, and then its attacker's if that is another actor.
    #[inline]
    pub(crate) fn trigger_both(
        &mut self,
        [on_target, on_attacker]: [Trigger; 2],
        payload: &Payload<'_, K, C>,
    ) {
        let attacker = payload.cause.instigator.filter(|&attacker| attacker != payload.target);
        self.trigger(on_target, payload.target, attacker, payload);
        if let Some(attacker) = attacker {
            self.trigger(on_attacker, attacker, Some(payload.target), payload);
        }
    }

    #[inline(never)]
    fn queue_reactions(
        &mut self,
        trigger: Trigger,
        holder: ActorId,
        other: Option<ActorId>,
        payload: &Payload<'_, K, C>,
    ) -> Option<()> {
        let (view, hit) = (WorldView { rules: self.rules, state: self.state }, &**payload.cause);
        let [source, target] = [hit.instigator, Some(payload.target)].map(|id| view.state.actors.get(id?));
        let sides = HitSides {
            hit: payload.tags,
            source: source.map(|actor| &actor.tags),
            target: target.map(|actor| &actor.tags),
        };
        let (rng, scratch) = (&mut *self.rng, &mut *self.scratch);
        let mut consider = |def: ReactionIndex, live: Option<&LiveEffect<K, C>>| {
            let reaction = Some(view.rules.reaction(def)).filter(|reaction| reaction.trigger == trigger)?;
            let (own, stacks) = live.map_or((&*view.rules.blank, 1), |live| (&*live.cause, live.stacks));
            if let Some(when) = &reaction.when {
                // The filter is about the hit, so there `source` is whoever dealt it.
                let context =
                    EvalContext { cause: own, hit: payload.numbers, ..view.context(hit, target, stacks) };
                context.admits(when, sides, rng)?.then_some(())?;
            }
            let (cause, passes) = scratch.causes.take(|cause| {
                cause.copy_from(own);
                (cause.instigator, cause.origin, cause.point) = (Some(holder), hit.point, hit.origin);
                cause.context.clone_from(&hit.context);
                (cause.captured.hit, cause.captured.chain, cause.captured.is_reaction) =
                    (*payload.numbers, hit.captured.chain, true);
                view.capture_source(cause);
                let other = other.and_then(|id| view.state.actors.get(id));
                view.context(cause, other, stacks).passes(reaction.chance.as_ref(), rng)
            });
            if passes == Some(true) {
                let effect = live.map(|live| (EffectId { actor: holder, serial: live.serial }, live.def));
                let hit = reaction.can_lapse.then(|| (Arc::clone(payload.cause), payload.target));
                let job = QueuedReaction { def, effect, stacks, cause, other, hit, excused: None };
                scratch.jobs.push_back((scratch.depth + 1, Job::React(job)));
            } else {
                scratch.causes.keep(cause);
            }
            Some(())
        };
        view.rules.combat.reactions.iter().for_each(|&def| _ = consider(def, None));
        for live in view.state.actors.get(holder)?.effects.with(EffectFlags::reacts_to(trigger)) {
            view.rules.effect(live.def).reactions.iter().for_each(|&def| _ = consider(def, Some(live)));
        }
        Some(())
    }

    /// Notes which conditions are already false for the reactions from job `first` on, which the last
    /// operation queued. The first job of all runs at once, so nothing can overturn it.
    #[inline]
    pub(crate) fn excuse_reactions(&mut self, first: usize) {
        let view = WorldView { rules: self.rules, state: self.state };
        for (_, job) in self.scratch.jobs.iter_mut().skip(first.max(1)) {
            if let Job::React(reaction) = job
                && reaction.excused.is_none()
            {
                reaction.excused = Some(false_conditions(view, reaction));
            }
        }
    }

    /// Runs a reaction, unless an earlier job has made one of its conditions false.
    pub(crate) fn react(&mut self, reaction: QueuedReaction<K, C>) {
        if reaction.excused.is_none_or(|excused| false_conditions(self.view(), &reaction) & !excused == 0) {
            let rules = self.rules;
            let mut scope =
                ActionScope { stacks: reaction.stacks, ..ActionScope::new(&reaction.cause, reaction.other) };
            if let Some((_, def)) = reaction.effect {
                (scope.tags, scope.behaviour) = (&rules.effect(def).tags, rules.effect(def).behaviour);
            }
            self.run(&rules.reaction(reaction.def).then, &scope);
        }
        self.scratch.causes.keep(reaction.cause);
    }
}

/// One bit for each condition of a reaction that is false now: its effect, each test and each tag.
fn false_conditions<K: AttributeType, C: EffectContext>(
    view: WorldView<'_, K, C>,
    reaction: &QueuedReaction<K, C>,
) -> u64 {
    let is_gone = |(id, _)| view.state.effect(id).is_none_or(|live| !live.is_active);
    let (mut bits, mut place) = (u64::from(reaction.effect.is_some_and(is_gone)), 0);
    let (Some((hit, victim)), Some(when)) = (&reaction.hit, &view.rules.reaction(reaction.def).when) else {
        return bits;
    };
    let mut note = |holds: bool| {
        place = (place + 1).min(63);
        bits |= u64::from(!holds) << place;
    };
    let [source, target] = [hit.instigator, Some(*victim)].map(|id| view.state.actors.get(id?));
    let (cause, numbers) = (&*reaction.cause, &reaction.cause.captured.hit);
    let context = EvalContext { cause, hit: numbers, ..view.context(hit, target, reaction.stacks) };
    for condition in [&when.hit, &when.source, &when.target] {
        note(context.test(condition, &mut { Rng::UNKNOWN }) != Some(false));
    }
    for (condition, actor) in [(&when.source, source), (&when.target, target)] {
        let tags = actor.map(|actor| &actor.tags);
        condition.all.tags.iter().for_each(|tag| note(tags.has(tag)));
        condition.none.tags.iter().for_each(|tag| note(!tags.has(tag)));
        note(condition.any.tags.is_empty() || condition.any.any_on(&tags));
    }
    bits
}
