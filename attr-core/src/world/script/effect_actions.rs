//! The actions that pick among an actor's effects: `dispel`, `copy`, `extend` and `tick`.

use alloc::{sync::Arc, vec::Vec};

use super::{about::Subject, actions::ActionScope};
use crate::{
    AttributeType, EffectContext,
    content::{Magnitude, Span},
    world::{
        base::{ActorId, EffectEnd, EffectId, EffectIndex, Length},
        defs::{Defs, DispelAction, EffectPicks},
        effect::{apply::Overrides, state::LiveEffect},
        engine::Engine,
    },
};

impl EffectPicks {
    fn admits<K: AttributeType, C>(
        &self,
        defs: &Defs,
        live: &LiveEffect<K, C>,
        source: Option<ActorId>,
    ) -> bool {
        self.effects.picks(live.def, &defs.effect(live.def).tags)
            && (!self.from_source || live.cause.instigator == source)
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Items, and the effects of passive abilities and auras, are never picked.
    fn pick(
        &self,
        picks: &EffectPicks,
        actor: ActorId,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<Vec<EffectId>> {
        let mut picked: Vec<_> = (self.own(actor)?.effects.iter())
            .filter(|live| live.can_be_dispelled() && picks.admits(self.rules, live, scope.cause.instigator))
            .map(|live| EffectId { actor, serial: live.serial })
            .collect();
        if picks.newest {
            picked.reverse();
        }
        picked.truncate(picks.count.map_or(usize::MAX, |count| count as usize));
        Some(picked)
    }

    #[inline(never)]
    pub(super) fn run_dispel(&mut self, dispel: &DispelAction, scope: &ActionScope<'_, K, C>) -> Option<()> {
        let (rules, picks) = (self.rules, &dispel.picks);
        let stacks = match &dispel.stacks {
            Some(stacks) => Some(self.eval(scope, |context, rng| context.count(stacks, 0, rng))?),
            None => None,
        };
        let actor = self.who(scope, dispel.to).filter(|_| stacks != Some(0))?;
        if !picks.newest && dispel.then.is_empty() {
            let admits = |live: &LiveEffect<K, C>| picks.admits(rules, live, scope.cause.instigator);
            return self.dispel(actor, picks.count, stacks, &admits).map(drop);
        }
        for id in self.pick(picks, actor, scope)? {
            if let Some(def) = self.state.effect(id).map(|live| live.def) {
                self.remove_stacks(id, stacks.unwrap_or(u32::MAX), EffectEnd::Dispelled);
                let mut scope = ActionScope { ..*scope };
                scope.about.subject = Subject::Ended(def, EffectEnd::Dispelled);
                self.run(&dispel.then, &scope);
            }
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn copy_effects(
        &mut self,
        picks: &EffectPicks,
        from: ActorId,
        to: ActorId,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        for id in self.pick(picks, from, scope).filter(|_| from != to)? {
            self.spend(to).then_some(())?;
            let Some(live) = self.state.effect(id).filter(|it| it.def != EffectIndex::TIMED_MODIFIER) else {
                continue;
            };
            let duration = live.ends().map(|ends| self.state.now(from).until(ends).at_least(1));
            let (def, overrides, cause) = (
                live.def,
                Overrides { stacks: live.stacks, duration, ..Overrides::NONE },
                Arc::clone(&live.cause),
            );
            // The copy reads its own holder as `target`.
            let cause = self.derive(&cause, |_, _| {});
            self.apply_with(to, def, &cause, None, &overrides);
        }
        Some(())
    }

    /// A tick takes nothing from an effect, so this reaches those that a dispel would leave.
    #[inline(never)]
    pub(super) fn tick_effects(
        &mut self,
        picks: &EffectPicks,
        share: &Magnitude,
        actor: ActorId,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let share =
            self.eval(scope, |context, rng| context.number(share, rng)).filter(|&share| share > 0.0)?;
        // It multiplies the stacks, and the product must be finite.
        let share = share.min(u32::MAX.into());
        let (rules, source) = (self.rules, scope.cause.instigator);
        let picked: Vec<_> = (self.own(actor)?.effects.iter())
            .filter(|live| rules.effect(live.def).is_periodic() && picks.admits(rules, live, source))
            .map(|live| EffectId { actor, serial: live.serial })
            .collect();
        for id in picked {
            self.nested(actor, |engine| engine.tick_again(id, share, scope.cause));
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn extend_effects(
        &mut self,
        picks: &EffectPicks,
        by: &Span,
        actor: ActorId,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let amount = self.eval(scope, |context, rng| context.number(&by.amount, rng))?;
        let change = Length::of(amount.abs(), by.clock).amount;
        for id in self.pick(picks, actor, scope)? {
            let ends = self.state.effect(id).and_then(LiveEffect::ends);
            if let Some(ends) = ends.filter(|ends| ends.clock == by.clock) {
                let left = self.state.now(actor).until(ends).amount;
                let left =
                    if amount < 0.0 { left.saturating_sub(change) } else { left.saturating_add(change) };
                self.set_time_left(id, Length::new(left, by.clock));
            }
        }
        Some(())
    }
}
