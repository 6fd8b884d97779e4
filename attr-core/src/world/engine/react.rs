//! Reactions to hits, kills and deaths.

use smallvec::SmallVec;

use super::{Engine, Scope};
use crate::{
    AttributeType, EffectContext,
    content::{TagName, Trigger},
    world::{
        cause::{Cause, Shared},
        dice::Dice,
        ids::{ActorId, EffectId},
        profile::Traits,
        state::Role,
        view::{HitScene, Reading, View},
        work::{Job, Reaction},
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Queues the reactions of `victim` to the first trigger, then its attacker's to the second.
    #[inline]
    pub(super) fn react(
        &mut self,
        triggers: [Trigger; 2],
        victim: ActorId,
        cause: &Shared<K, C>,
        tags: &[TagName],
        numbers: &[f64; 6],
    ) {
        let attacker = cause.instigator.filter(|&attacker| attacker != victim);
        let has_general = !self.book.combat().reactions.is_empty();
        for (trigger, (reactor, other)) in
            triggers.into_iter().zip([(Some(victim), attacker), (attacker, Some(victim))])
        {
            if let Some(reactor) = reactor
                && self
                    .own(reactor)
                    .is_some_and(|actor| has_general || actor.notes.traits.has(Traits::REACTS))
            {
                self.react_as(trigger, [reactor, victim], other, cause, tags, numbers);
            }
        }
    }

    fn react_as(
        &mut self,
        trigger: Trigger,
        [reactor, victim]: [ActorId; 2],
        other: Option<ActorId>,
        hit: &Shared<K, C>,
        tags: &[TagName],
        numbers: &[f64; 6],
    ) -> Option<()> {
        let view = View { book: self.book, state: self.state };
        let actor = view.state.actors.get(reactor).filter(|actor| actor.role != Role::Remote)?;
        let (source, target) =
            (hit.instigator.and_then(|id| view.state.actors.get(id)), view.state.actors.get(victim));
        let scene = HitScene { hit: tags, source: source.map(|a| &a.tags), target: target.map(|a| &a.tags) };
        let general = (None, &view.book.combat().reactions);
        let held = actor
            .effects_that(Traits::REACTS)
            .map(|live| (Some(live), &view.book.effect(live.def).1.reactions));
        let mut jobs = SmallVec::<[Reaction<K, C>; 2]>::new();
        for (live, reactions) in [general].into_iter().chain(held) {
            for (place, reaction) in
                reactions.iter().enumerate().filter(|(_, reaction)| reaction.on == trigger)
            {
                let (own, stacks) = live.map_or((&*view.book.blank, 1), |live| (&*live.cause, live.stacks));
                // The filter is about the hit, so there `source` is whoever dealt it.
                let of_hit = Reading { cause: own, hit: numbers, ..view.reading(hit, target, stacks) };
                if of_hit.admits(reaction.when.as_ref(), scene, self.dice) != Some(true) {
                    continue;
                }
                let (instigator, context) = (Some(reactor), hit.context.clone());
                let mut cause =
                    Cause { instigator, context, origin: hit.point, point: hit.origin, ..own.clone() };
                (cause.captured.hit, cause.captured.is_reaction, cause.captured.target) =
                    (*numbers, true, None);
                cause.captured.chain = hit.captured.chain;
                view.capture_source(&mut cause);
                let reading = view.reading(&cause, other.and_then(|id| view.state.actors.get(id)), stacks);
                if reading.passes(reaction.chance.as_ref(), self.dice) == Some(true) {
                    let cause = self.work.causes.share(cause);
                    jobs.push(Reaction {
                        effect: live.map(|live| live.def),
                        instance: live.map(|live| EffectId { actor: reactor, serial: live.serial }),
                        hit: reaction.when.as_ref().map(|_| (hit.clone(), victim)),
                        excused: None,
                        place,
                        stacks,
                        cause,
                        other,
                    });
                }
            }
        }
        jobs.into_iter().for_each(|job| self.queue(Job::React(job)));
        Some(())
    }

    /// Notes, for each reaction that was just queued, the conditions that are already false.
    pub(crate) fn excuse_reactions(&mut self, first: usize) {
        let view = View { book: self.book, state: self.state };
        for (_, job) in self.work.jobs.range_mut(first..) {
            if let Job::React(reaction) = job {
                reaction.excused = reaction.excused.or_else(|| Some(failing(view, reaction)));
            }
        }
    }

    pub(crate) fn run_reaction(&mut self, reaction: &Reaction<K, C>) {
        if reaction.excused.is_some_and(|excused| failing(self.view(), reaction) & !excused != 0) {
            return;
        }
        let scope = Scope { stacks: reaction.stacks, ..Scope::new(&reaction.cause, reaction.other) };
        match reaction.effect.map(|def| &self.book.effect(def).1) {
            None => self.run(&self.book.combat().reactions[reaction.place].then, &scope),
            Some(effect) => {
                let scope = Scope { tags: &effect.tags, behaviour: effect.behaviour.as_ref(), ..scope };
                self.run(&effect.reactions[reaction.place].then, &scope);
            }
        }
    }
}

/// One bit for each condition of a reaction that is false now.
fn failing<K: AttributeType, C: EffectContext>(view: View<'_, K, C>, reaction: &Reaction<K, C>) -> u64 {
    let is_gone = |id| view.state.effect(id).is_none_or(|live| !live.is_active);
    let (mut bits, mut place) = (u64::from(reaction.instance.is_some_and(is_gone)), 0);
    let list =
        reaction.effect.map_or(&view.book.combat().reactions, |def| &view.book.effect(def).1.reactions);
    let (Some(filter), Some((hit, victim))) = (&list[reaction.place].when, &reaction.hit) else {
        return bits;
    };
    let mut note = |holds: bool| {
        place = (place + 1).min(63);
        bits |= u64::from(!holds) << place;
    };
    let [source, target] = [hit.instigator, Some(*victim)].map(|id| view.state.actors.get(id?));
    let numbers = &reaction.cause.captured.hit;
    let reading =
        Reading { cause: &reaction.cause, hit: numbers, ..view.reading(hit, target, reaction.stacks) };
    for requirement in [&filter.hit, &filter.source, &filter.target] {
        note(reading.test(requirement, &mut { Dice::UNKNOWN }) != Some(false));
    }
    for (requirement, actor) in [(&filter.source, source), (&filter.target, target)] {
        let has = |tag: &TagName| actor.is_some_and(|actor| actor.tags.has(tag));
        requirement.all.iter().for_each(|tag| note(has(tag)));
        requirement.none.iter().for_each(|tag| note(!has(tag)));
        note(requirement.any.is_empty() || requirement.any.iter().any(has));
    }
    bits
}
