//! `active_while` and `removed_when`.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::list::Verdict;
use crate::{
    AttributeType, EffectContext,
    world::{
        actor::tags::TagCounts,
        base::{ActorId, EffectEnd, EffectId, EffectMoment, Rng, Serial},
        defs::{Condition, EffectDef, EffectFlags},
        engine::Engine,
        script::{about::About, eval::EvalContext},
        view::WorldView,
    },
};

impl<K: AttributeType, C: EffectContext> EvalContext<'_, K, C> {
    /// What an effect's conditions come to for a holder with these tags.
    fn verdict(&self, effect: &EffectDef, tags: &TagCounts) -> Option<Verdict> {
        let holds = |condition: &Condition| self.holds(condition, tags, &mut { Rng::UNKNOWN });
        Some(if effect.removed_when.as_deref().map_or(Some(false), holds)? {
            Verdict::Removed
        } else if effect.active_while.as_deref().map_or(Some(true), holds)? {
            Verdict::Active
        } else {
            Verdict::Suspended
        })
    }
}

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// What an effect's conditions and its rivals from other auras call for, unless it is so already.
    fn unmet_verdict(self, id: EffectId) -> Option<Verdict> {
        let actor = self.state.actors.get(id.actor)?;
        let live = actor.effects.get(id.serial)?;
        let about = About::effect(id, live.def, live.cause.instigator);
        let context = self.context(&live.cause, Some(actor), live.stacks).about(&about);
        let verdict = match context.verdict(self.rules.effect(live.def), &actor.tags)? {
            Verdict::Active if live.is_from_aura() && self.is_outranked(id)? => Verdict::Suspended,
            verdict => verdict,
        };
        let present = if live.is_active { Verdict::Active } else { Verdict::Suspended };
        (verdict != present).then_some(verdict)
    }

    /// Whether each of the actor's effects is as its conditions call for.
    pub(crate) fn is_settled(self, id: ActorId) -> bool {
        let effects = self.state.actors.get(id).into_iter().flat_map(|actor| actor.effects.iter());
        effects
            .filter(|live| live.flags.has(EffectFlags::CONDITIONS))
            .all(|live| self.unmet_verdict(EffectId { actor: id, serial: live.serial }).is_none())
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Judges the conditions that the actor's changes may have overturned, oldest effect first. Returns
    /// whether any effect had to change.
    #[inline(never)]
    pub(crate) fn judge_conditions(&mut self, id: ActorId) -> bool {
        let Some((mut next, last)) = self.effects_to_judge(id) else { return false };
        let (mut has_changed, newest) = (false, self.state.serial);
        // Once one has changed, it may have overturned those that follow.
        while let Some(live) =
            self.state.actors.get(id).and_then(|actor| actor.effects.next_with(EffectFlags::CONDITIONS, next))
            && live.serial <= newest
            && (live.serial <= last || has_changed)
        {
            let serial = live.serial;
            has_changed |= self.enforce(EffectId { actor: id, serial }).is_some();
            let Some(after) = serial.0.checked_add(1) else { break };
            next = Serial(after);
        }
        has_changed
    }

    /// Conditions that read only the holder are the same for all instances, so are worked out once.
    fn effects_to_judge(&mut self, id: ActorId) -> Option<(Serial, Serial)> {
        let (view, actor) = (self.view(), self.state.actors.get(id)?);
        let mut overturned = SmallVec::<[_; 4]>::new();
        for (place, def, old) in actor.effects.watching(actor.changes()) {
            let effect = view.rules.effect(def);
            let is_shared = !effect.flags.has(EffectFlags::OWN_CONDITIONS);
            let context = view.context(&view.rules.blank, Some(actor), 1);
            let new = if is_shared { context.verdict(effect, &actor.tags) } else { None };
            if new.is_none() || new != old {
                overturned.push((place, new));
            }
        }
        let effects = &mut self.state.actors.get_mut(id)?.effects;
        overturned.iter().for_each(|&(place, verdict)| effects.note_verdict(place, verdict));
        effects.take_pending()
    }

    /// Ends, suspends or resumes an effect, if its conditions or its rivals from other auras say so.
    pub(crate) fn enforce(&mut self, id: EffectId) -> Option<()> {
        let is_active = match self.view().unmet_verdict(id)? {
            Verdict::Removed => return self.end_effect(id, EffectEnd::Requirement),
            verdict => verdict == Verdict::Active,
        };
        let live = self.state.effect(id)?;
        let (def, owner, cause) = (live.def, live.owner, Arc::clone(&live.cause));
        if is_active {
            self.emit_effect(id, def, &cause, EffectMoment::Resumed);
            self.activate(id);
        } else {
            self.emit_effect(id, def, &cause, EffectMoment::Suspended);
            self.touch_effect(id)?.is_active = false;
            self.remove_modifiers(id, def, owner);
            self.withdraw(id, def);
        }
        if self.rules.effect(def).flags.has(EffectFlags::AURA) {
            self.update_aura(id);
        }
        Some(())
    }
}
