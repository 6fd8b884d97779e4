//! Triggers, and the reactions that answer them.
//!
//! A trigger is a kind, the actors concerned and a payload. To add one, give `content::Trigger` a
//! variant and a line in its `has_hit`, and call [`Engine::trigger`] where it happens.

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
        scratch::{Job, QueuedReaction, Scratch},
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

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Queues a reaction of `holder`, if it passes its filter and its chance. `live` is the effect that
    /// has it, unless it is everyone's.
    #[inline(never)]
    fn queue_reaction(
        self,
        (def, live): (ReactionIndex, Option<&LiveEffect<K, C>>),
        (holder, other): (ActorId, Option<ActorId>),
        payload: &Payload<'_, K, C>,
        rng: &mut Rng,
        scratch: &mut Scratch<K, C>,
    ) -> Option<()> {
        let (reaction, hit, actors) = (self.rules.reaction(def), &**payload.cause, &self.state.actors);
        let (own, stacks) = live.map_or((&*self.rules.blank, 1), |live| (&*live.cause, live.stacks));
        if let Some(when) = &reaction.when {
            let (source, target) = (hit.instigator.and_then(|id| actors.get(id)), actors.get(payload.target));
            let sides = HitSides {
                hit: payload.tags,
                source: source.map(|actor| &actor.tags),
                target: target.map(|actor| &actor.tags),
            };
            // The filter is about the hit, so there `source` is whoever dealt it.
            let context =
                || EvalContext { cause: own, hit: payload.numbers, ..self.context(hit, target, stacks) };
            sides.settle(when).or_else(|| context().admits(when, sides, rng))?.then_some(())?;
        }
        let (cause, passes) = scratch.causes.take(|cause| {
            cause.copy_from(own);
            (cause.instigator, cause.origin, cause.point) = (Some(holder), hit.point, hit.origin);
            cause.context.clone_from(&hit.context);
            (cause.captured.hit, cause.captured.chain, cause.captured.is_reaction) =
                (*payload.numbers, hit.captured.chain, true);
            self.capture_source(cause);
            let Some(chance) = &reaction.chance else { return Some(true) };
            self.context(cause, other.and_then(|id| actors.get(id)), stacks).passes(Some(chance), rng)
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
    }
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
        let (rules, flag) = (self.rules, EffectFlags::reacts_to(trigger));
        if !self.own(holder).is_some_and(|actor| (rules.combat.flags | actor.effects.flags()).has(flag)) {
            return;
        }
        let (view, scratch) = (WorldView { rules, state: self.state }, &mut *self.scratch);
        let mut consider = |defs: &[ReactionIndex], live| {
            for &def in defs {
                let reaction = rules.reaction(def);
                if reaction.trigger == trigger
                    && reaction.when.as_ref().is_none_or(|when| when.hit.tags_hold(payload.tags))
                {
                    view.queue_reaction((def, live), (holder, other), payload, self.rng, scratch);
                }
            }
        };
        consider(&rules.combat.reactions, None);
        if let Some(actor) = view.state.actors.get(holder) {
            for live in actor.effects.with(flag) {
                consider(&rules.effect(live.def).reactions, Some(live));
            }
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
                scope.dealer.effect = Some(&rules.effect(def).name);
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
