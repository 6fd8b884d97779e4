//! Running the reactions that triggers have queued.

use alloc::sync::Arc;
use core::mem;

use super::{
    about::{About, Subject},
    actions::ActionScope,
    eval::EvalContext,
};
use crate::{
    AttributeType, EffectContext,
    content::{HitNumber, Name},
    schema::decimal,
    world::{
        base::{ActorId, EffectEnd, EffectId, EventKind, ReactionIndex, Rng, SharedCause},
        defs::{Condition, Defs, Tagged},
        engine::Engine,
        scratch::Job,
        view::WorldView,
    },
};

/// A reaction that has been triggered, and has yet to run.
#[derive(Clone)]
pub(crate) struct QueuedReaction<K: AttributeType, C> {
    pub def: ReactionIndex,
    pub about: About,
    pub stacks: u32,
    pub cause: SharedCause<K, C>,
    pub target: Option<ActorId>,
    /// The cause and the target of the trigger, if its `when` must be judged again.
    pub hit: Option<(SharedCause<K, C>, ActorId)>,
    /// The conditions that the triggering operation itself made false, which do not count against it.
    /// `None` if nothing runs in between.
    pub excused: Option<u64>,
    pub has_passed_gates: bool,
    /// The stacks that its effect has gained or renewed since the trigger, which it does not spend.
    pub newer_stacks: u32,
}

impl<K: AttributeType, C: EffectContext> QueuedReaction<K, C> {
    #[inline]
    pub(super) fn scope<'s>(&'s self, defs: &'s Defs) -> ActionScope<'s, K, C> {
        let mut scope = ActionScope {
            stacks: self.stacks,
            about: self.about,
            ..ActionScope::new(&self.cause, self.target)
        };
        if let Some((_, def)) = self.about.effect {
            (scope.tags, scope.behaviour) = (&defs.effect(def).tags, defs.effect(def).behaviour);
            scope.dealer.effect = Some(&defs.effect(def).name);
        }
        scope
    }

    /// Notes which of its conditions are false already, unless that is done.
    #[inline]
    fn excuse(&mut self, view: WorldView<'_, K, C>) {
        self.excused = self.excused.or_else(|| Some(self.false_conditions(view)));
    }

    /// One bit for each of its conditions that is false now: its effect, each test and each tag.
    fn false_conditions(&self, view: WorldView<'_, K, C>) -> u64 {
        let is_gone = |id| view.state.effect(id).is_none_or(|live| !live.is_active);
        let (mut bits, mut place) = (u64::from(self.about.effect_id().is_some_and(is_gone)), 0);
        let reaction = view.rules.reaction(self.def);
        let (Some((hit, victim)), Some(when)) = (&self.hit, &reaction.when) else { return bits };
        let mut note = |holds: bool| {
            place = (place + 1).min(63);
            bits |= u64::from(!holds) << place;
        };
        let actor = |id: Option<ActorId>| view.state.actors.get(id?);
        let context = view.context(hit, actor(Some(*victim)), self.stacks);
        let context =
            EvalContext { cause: &self.cause, hit: &self.cause.captured.hit, about: &self.about, ..context };
        let filter = reaction.filter.as_deref();
        let sides = filter
            .into_iter()
            .flat_map(|it| [(&it.holder, self.about.holder), (&it.other, self.about.other)]);
        let sides = [(&when.source, hit.instigator), (&when.target, Some(*victim))].into_iter().chain(sides);
        let tests = sides.clone().map(|(side, _)| side).chain([&when.hit]).map(|it: &Condition| &it.test);
        for test in tests.chain(filter.map(|filter| &filter.test)) {
            note(context.is_true(test.as_ref(), &mut { Rng::UNKNOWN }) != Some(false));
        }
        for (condition, id) in sides {
            let tags = actor(id).map(|actor| &actor.tags);
            condition.all.tags.iter().for_each(|tag| note(tags.has(tag)));
            condition.none.tags.iter().for_each(|tag| note(!tags.has(tag)));
            note(condition.any.tags.is_empty() || condition.any.any_on(&tags));
        }
        bits
    }

    /// What its behaviour hears.
    fn event(&self, defs: &Defs) -> EventKind<K> {
        let mut amount = self.cause.captured.hit[HitNumber::Dealt as usize];
        let subject: Option<Name> = match self.about.subject {
            Subject::Cast(def) => Some(defs.ability(def).name.0.clone()),
            Subject::Tag(tag) => Some(defs.tag(tag).0.clone()),
            Subject::Signal(tag, carried) => {
                amount = carried;
                Some(defs.tag(tag).0.clone())
            }
            Subject::Change { of, from, to } => {
                amount = decimal::difference(to, from);
                Some(of.variable().map_or_else(
                    || of.variant::<K>().name().into(),
                    |it| defs.variables.get(it).name.clone(),
                ))
            }
            subject => subject.effect().map(|def| defs.effect(def).name.0.clone()),
        };
        let (trigger, effect) = (defs.reaction(self.def).trigger, self.about.effect_id());
        EventKind::Reacted { trigger, effect, other: self.about.other, subject, amount }
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Notes which conditions are already false for the reactions from job `first` on, which the last
    /// operation queued. The first job of all runs at once, so nothing can overturn it.
    #[inline]
    pub(crate) fn excuse_reactions(&mut self, first: usize) {
        let view = WorldView { rules: self.rules, state: self.state };
        for (_, job) in self.scratch.jobs.iter_mut().skip(first.max(1)) {
            if let Job::React(reaction) = job {
                reaction.excuse(view);
            }
        }
    }

    /// Runs the reactions that cannot wait for the rest of the operation.
    #[inline]
    pub(crate) fn run_prompt_reactions(&mut self) {
        if !self.scratch.prompt.is_empty() {
            self.drain_prompt();
        }
    }

    #[inline(never)]
    fn drain_prompt(&mut self) {
        let (mut waiting, outer) = (mem::take(&mut self.scratch.prompt), self.scratch.reacting.take());
        waiting.iter_mut().for_each(|reaction| reaction.excuse(self.view()));
        for reaction in waiting.drain(..) {
            if let Some(holder) = reaction.about.holder {
                self.nested(holder, |engine| engine.react(reaction));
            }
        }
        self.scratch.reacting = outer;
        // It keeps its memory.
        waiting.append(&mut self.scratch.prompt);
        self.scratch.prompt = waiting;
    }

    /// Runs a reaction, unless an earlier one has made one of its conditions false, or a gate stops it.
    pub(crate) fn react(&mut self, reaction: QueuedReaction<K, C>) -> Option<()> {
        let has_lapsed =
            reaction.excused.is_some_and(|excused| reaction.false_conditions(self.view()) & !excused != 0);
        let outcome = if has_lapsed { None } else { self.run_reaction(&reaction) };
        self.scratch.causes.keep(reaction.cause);
        outcome
    }

    #[inline]
    fn run_reaction(&mut self, reaction: &QueuedReaction<K, C>) -> Option<()> {
        // Even its gates would change the actor, and bring on another flush.
        if self.scratch.is_out_of_steps() {
            self.run_away(reaction.about.holder?);
            return None;
        }
        let (def, scope) = (self.rules.reaction(reaction.def), reaction.scope(self.rules));
        if let Some(gates) = def.gates.as_ref().filter(|_| !reaction.has_passed_gates) {
            self.pass_gates(gates, &scope)?;
        }
        let is_marked = !reaction.cause.captured.notes.marks.is_empty();
        self.scratch.reacting = is_marked.then(|| Arc::clone(&reaction.cause));
        if let Some(behaviour) = def.behaviour.filter(|_| self.runs(def.behaviour)) {
            self.emit(
                reaction.about.holder?,
                Some(&reaction.cause),
                &[behaviour],
                reaction.event(self.rules),
            );
        }
        self.run(&def.then, &scope);
        let spends = def.spends.as_ref()?;
        let count = self.eval(&scope, |context, rng| context.count(spends, 0, rng))?;
        let id = reaction.about.effect_id()?;
        let older = self.state.effect(id)?.stacks.saturating_sub(reaction.newer_stacks);
        self.remove_stacks(id, count.min(older), EffectEnd::Depleted)
    }

    /// Keeps the reactions that are waiting from spending stacks which their effect has just been given.
    #[inline(never)]
    pub(crate) fn spare_stacks(&mut self, id: EffectId, stacks: u32) {
        let queued = (self.scratch.jobs.iter_mut())
            .filter_map(|(_, job)| if let Job::React(reaction) = job { Some(reaction) } else { None });
        for reaction in queued.chain(&mut self.scratch.prompt).filter(|it| it.about.effect_id() == Some(id)) {
            reaction.newer_stacks = reaction.newer_stacks.saturating_add(stacks);
        }
    }
}
