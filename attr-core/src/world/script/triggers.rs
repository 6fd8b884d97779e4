//! Triggers, and which reactions hear them.
//!
//! A trigger is a kind, the actors concerned and a payload. To add one, give `content::Trigger` a
//! variant, say there what it is about, and call [`Engine::trigger`] where it happens.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{
    about::{About, Subject},
    eval::{EvalContext, HitSides},
    reactions::QueuedReaction,
};
use crate::{
    AttributeType, EffectContext,
    content::{Credit, Trigger},
    world::{
        base::{
            ActorId, Cause, EffectId, EventKind, HitNumbers, ReactionIndex, Rng, SharedCause, TagIndex, Topic,
        },
        defs::{EffectFlags, ReactionDef, TagSet, TriggerFilter},
        effect::state::LiveEffect,
        engine::Engine,
        scratch::{Job, Scratch},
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
    /// The pool that its hit is aimed at.
    pub pool: Option<K>,
    pub subject: Subject,
}

impl<'p, K: AttributeType, C> Payload<'p, K, C> {
    /// One with no hit.
    #[inline]
    pub(crate) fn new(cause: &'p SharedCause<K, C>, target: ActorId, subject: Subject) -> Self {
        Self { cause, target, tags: TagSet::EMPTY, numbers: &[0.0; 6], pool: None, subject }
    }
}

/// A reaction, and the effect that has it unless every actor does.
type Listener<'a, K, C> = (ReactionIndex, Option<&'a LiveEffect<K, C>>);

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// Shows the reactions of `holder` to `trigger`: those that every actor has, then its effects'.
    #[inline]
    fn listeners(
        self,
        trigger: Trigger,
        holder: ActorId,
        mut show: impl FnMut(Listener<'a, K, C>, &ReactionDef),
    ) {
        let mut consider = |defs: &[ReactionIndex], live| {
            let rows = defs.iter().map(|&def| (def, self.rules.reaction(def)));
            rows.filter(|(_, row)| row.trigger == trigger).for_each(|(def, row)| show((def, live), row));
        };
        consider(&self.rules.combat.reactions, None);
        if let Some(actor) = self.state.actors.get(holder) {
            for live in actor.effects.with(EffectFlags::reacts_to(trigger)) {
                consider(&self.rules.effect(live.def).reactions, Some(live));
            }
        }
    }

    /// Whether the trigger is about what `filter` names.
    fn is_meant(self, filter: &TriggerFilter, payload: &Payload<'_, K, C>) -> bool {
        let (rules, subject) = (self.rules, payload.subject);
        let ability = || self.state.ability(payload.cause.ability?).map(|granted| granted.def);
        let is_named = match subject {
            // A parent has a trigger of its own.
            Subject::Tag(tag) => filter.tags.iter().any(|known| known.index() == tag.get()),
            Subject::Signal(tag, _) => filter.tags.iter().any(|known| known.covers(tag.get())),
            Subject::Change { of, .. } => filter.values.contains(&of),
            _ => false,
        };
        (is_named || (filter.tags.is_empty() && filter.values.is_empty()))
            && (filter.pools.is_empty()
                || filter.pools.iter().any(|pool| Some(pool.variant()) == payload.pool))
            && (filter.ability.as_ref())
                .is_none_or(|only| ability().is_some_and(|def| only.picks(def, &rules.ability(def).tags)))
            && (filter.effect.as_ref()).is_none_or(|only| {
                subject.effect().is_some_and(|def| only.picks(def, &rules.effect(def).tags))
            })
    }

    /// Whether the actors and numbers of a trigger pass a reaction's `when`.
    fn admits(
        self,
        reaction: &ReactionDef,
        context: &EvalContext<'_, K, C>,
        hit: &TagSet,
        rng: &mut Rng,
    ) -> Option<bool> {
        let tags = |id: Option<ActorId>| Some(&self.state.actors.get(id?)?.tags);
        if let Some(when) = &reaction.when {
            let target = context.target_actor.map(|actor| &actor.tags);
            let sides = HitSides { hit, source: tags(context.origin.instigator), target };
            sides.settle(when).or_else(|| context.admits(when, sides, rng))?.then_some(())?;
        }
        let Some(filter) = &reaction.filter else { return Some(true) };
        Some(
            context.holds(&filter.holder, &tags(context.about.holder), rng)?
                && context.holds(&filter.other, &tags(context.about.other), rng)?
                && context.is_true(filter.test.as_ref(), rng)?,
        )
    }

    /// Makes `actor` the source of `cause`. One that is gone has the values that `trigger` captured.
    #[inline(never)]
    fn credit(self, cause: &mut Cause<K, C>, actor: Option<ActorId>, trigger: &Cause<K, C>) {
        let last = Some(&trigger.captured).filter(|_| trigger.instigator == actor);
        (cause.instigator, cause.captured.source) = (actor, last.and_then(|last| last.source));
        for &variable in &self.rules.variables.captured {
            let note = &self.rules.variables.get(variable).note;
            cause.captured.notes.set(note, last.and_then(|last| last.notes.number(note)).unwrap_or(0.0));
        }
        self.capture_source(cause);
    }

    /// The reaction, ready to run, if it passes its filter and its chance.
    #[inline(never)]
    fn hear(
        self,
        (def, live): Listener<'_, K, C>,
        (holder, other): (ActorId, Option<ActorId>),
        payload: &Payload<'_, K, C>,
        rng: &mut Rng,
        scratch: &mut Scratch<K, C>,
    ) -> Option<QueuedReaction<K, C>> {
        let (reaction, hit, actors) = (self.rules.reaction(def), &**payload.cause, &self.state.actors);
        let (own, stacks) = live.map_or((&*self.rules.blank, 1), |live| (&*live.cause, live.stacks));
        let is_two_sided = reaction.trigger.has_other();
        // A hit belongs to a chain however long it took to land. Anything else does only if it follows at once.
        let chains = [reaction.trigger.has_hit().then_some(hit), scratch.reacting.as_deref()];
        let chains = || chains.iter().flatten().map(|cause| &cause.captured.notes);
        let is_deaf = match (payload.subject, live) {
            (Subject::Applied(_, serial), Some(live)) => live.serial == serial,
            (Subject::Blocked(_, by), Some(live)) => {
                live.flags.has(EffectFlags::BLOCKS) && by != Some(live.serial)
            }
            _ => false,
        };
        if is_deaf
            || reaction.mark.as_ref().is_some_and(|mark| chains().any(|notes| notes.has_mark(mark, holder)))
            || reaction.filter.as_ref().is_some_and(|filter| !self.is_meant(filter, payload))
        {
            return None;
        }
        let effect = live.map(|live| (live.serial, live.def));
        let about =
            About { holder: Some(holder), other, applier: own.instigator, effect, subject: payload.subject };
        let admits = |origin: &Cause<K, C>, rng: &mut Rng| {
            let context = self.context(origin, actors.get(payload.target), stacks);
            let context = EvalContext { cause: own, hit: payload.numbers, about: &about, ..context };
            self.admits(reaction, &context, payload.tags, rng)
        };
        // The filter is about the hit, so there `source` is whoever dealt it.
        if is_two_sided && reaction.when.is_some() {
            admits(hit, rng)?.then_some(())?;
        }
        let target = other.or((!is_two_sided || reaction.trigger == Trigger::Signal).then_some(holder));
        let (cause, passes) = scratch.causes.take(|cause| {
            cause.copy_from(own);
            (cause.origin, cause.point) = (hit.point, hit.origin);
            if is_two_sided {
                cause.context.clone_from(&hit.context);
            }
            let captured = &mut cause.captured;
            (captured.hit, captured.chain, captured.is_reaction) =
                (*payload.numbers, hit.captured.chain, true);
            captured.notes.marks.clear();
            let marks = chains().flat_map(|notes| notes.marks.iter().cloned());
            for (name, actor) in marks.chain(reaction.mark.clone().map(|mark| (mark, holder))) {
                captured.notes.mark(name, actor);
            }
            if reaction.by == Credit::Other {
                // With no other side, the trigger is the holder's own doing or nobody's.
                self.credit(cause, other.or(hit.instigator), hit);
            } else if reaction.by == Credit::Holder || own.instigator.is_none_or(|applier| applier == holder)
            {
                cause.instigator = Some(holder);
                self.capture_source(cause);
            }
            if !is_two_sided && !admits(cause, rng)? {
                return None;
            }
            let Some(chance) = &reaction.chance else { return Some(true) };
            self.context(cause, target.and_then(|id| actors.get(id)), stacks)
                .about(&about)
                .passes(Some(chance), rng)
        });
        if passes != Some(true) {
            scratch.causes.keep(cause);
            return None;
        }
        let origin = if is_two_sided { payload.cause } else { &cause };
        let hit = reaction.can_lapse.then(|| (Arc::clone(origin), payload.target));
        Some(QueuedReaction {
            def,
            about,
            stacks,
            cause,
            target,
            hit,
            excused: None,
            has_passed_gates: false,
            newer_stacks: 0,
        })
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Whether any reaction in the content has this trigger.
    #[inline]
    pub(crate) fn hears(&self, trigger: Trigger) -> bool {
        self.rules.combat.all_triggers.has(EffectFlags::reacts_to(trigger))
    }

    /// Queues the reactions of `holder` to `trigger`.
    #[inline]
    pub(crate) fn trigger(
        &mut self,
        trigger: Trigger,
        holder: ActorId,
        other: Option<ActorId>,
        payload: &Payload<'_, K, C>,
    ) {
        let (everyones, flag) = (self.rules.combat.flags, EffectFlags::reacts_to(trigger));
        if self.hears(trigger)
            && self.own(holder).is_some_and(|actor| (everyones | actor.effects.flags()).has(flag))
        {
            self.queue_reactions(trigger, (holder, other), payload);
        }
    }

    #[inline(never)]
    fn queue_reactions(
        &mut self,
        trigger: Trigger,
        sides: (ActorId, Option<ActorId>),
        payload: &Payload<'_, K, C>,
    ) {
        let (view, scratch) = (WorldView { rules: self.rules, state: self.state }, &mut *self.scratch);
        let mut is_cut = false;
        view.listeners(trigger, sides.0, |listener, reaction| {
            let is_ignored = is_cut || (reaction.ignores_procs && payload.cause.captured.is_reaction);
            if !is_ignored
                && reaction.when.as_ref().is_none_or(|when| when.hit.tags_hold(payload.tags))
                && let Some(queued) = view.hear(listener, sides, payload, self.rng, scratch)
            {
                if !scratch.may_queue() {
                    is_cut = true;
                } else if reaction.is_prompt {
                    scratch.prompt.push_back(queued);
                } else {
                    scratch.jobs.push_back((scratch.depth + 1, Job::React(queued)));
                }
            }
        });
        if is_cut {
            self.run_away(sides.0);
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

    /// Triggers the side of whoever gets something, and then that of whoever gives it, even to itself.
    #[inline]
    pub(crate) fn trigger_gift(&mut self, [on_target, on_giver]: [Trigger; 2], payload: &Payload<'_, K, C>) {
        self.trigger(on_target, payload.target, payload.cause.instigator, payload);
        if let Some(giver) = payload.cause.instigator {
            self.trigger(on_giver, giver, Some(payload.target), payload);
        }
    }

    /// A trigger that has no other side.
    #[inline]
    pub(crate) fn trigger_alone(&mut self, trigger: Trigger, holder: ActorId, subject: Subject) {
        self.trigger(trigger, holder, None, &Payload::new(&self.rules.blank, holder, subject));
    }

    pub(crate) fn signal(
        &mut self,
        to: ActorId,
        tag: TagIndex,
        amount: f64,
        cause: &SharedCause<K, C>,
    ) -> Option<()> {
        let rules = self.rules;
        self.own(to)?;
        self.emit_with(Topic::Cues, to, Some(cause), &[], || EventKind::Signal(rules.tag(tag).clone()));
        self.trigger(
            Trigger::Signal,
            to,
            cause.instigator,
            &Payload::new(cause, to, Subject::Signal(tag, amount)),
        );
        Some(())
    }

    /// Finds the first `dying` reaction of the payload's target that passes its filter and its gates, and
    /// queues it. Gives the effect that has it.
    #[cold]
    pub(crate) fn answer_death(&mut self, payload: &Payload<'_, K, C>) -> Option<Option<EffectId>> {
        let (actor, mut candidates) = (payload.target, SmallVec::<[_; 4]>::new());
        let killer = payload.cause.instigator.filter(|&killer| killer != actor);
        self.view().listeners(Trigger::Dying, actor, |(def, live), _| {
            candidates.push((def, live.map(|live| EffectId { actor, serial: live.serial })));
        });
        candidates.into_iter().find_map(|(def, effect)| {
            let view = WorldView { rules: self.rules, state: self.state };
            let listener = (def, effect.and_then(|id| view.state.effect(id)));
            let queued = view.hear(listener, (actor, killer), payload, self.rng, self.scratch)?;
            if let Some(gates) = &self.rules.reaction(def).gates {
                self.pass_gates(gates, &queued.scope(self.rules))?;
            }
            self.scratch.prompt.push_back(QueuedReaction { has_passed_gates: true, ..queued });
            Some(effect)
        })
    }
}
