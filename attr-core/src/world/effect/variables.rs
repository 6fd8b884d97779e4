//! An effect's own variables, and the inputs of its held amounts that it keeps.

use smallvec::SmallVec;

use super::state::LiveEffect;
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Fact, Magnitude, Property, Variable, Who},
    world::{
        base::{Cause, EffectId, Rng, SharedCause, VarValue, Vars},
        defs::{EffectFlags, Input, side_of},
        engine::Engine,
        script::{about::About, actions::ActionScope},
    },
};

/// Which of an effect's inputs to read from the world.
#[derive(Clone, Copy)]
pub(crate) enum Reread {
    /// Those that it does not have yet.
    Missing,
    /// Those of its live modifiers.
    Live,
    /// Those of its source, for a tick.
    Source,
    /// Those that a further application brings. The holder's first values stay, or an effect that reads
    /// what it modifies would feed on itself.
    Reapplied,
}

impl Reread {
    fn picks(self, input: &Input, vars: &Vars) -> bool {
        let is_holders_value =
            || matches!(input.read, Variable::Fact(Fact::Of(Who::Target | Who::Holder, Property::Value(_))));
        match self {
            Self::Missing => vars.get(input.var).is_none(),
            Self::Live => input.is_live,
            Self::Source => side_of(input.read) == Who::Source,
            Self::Reapplied => input.is_live || !is_holders_value(),
        }
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Gives an effect the variables and inputs that it lacks, as it begins or after a patch.
    #[inline(never)]
    pub(crate) fn fill_in_variables(&mut self, id: EffectId) -> Option<()> {
        let (live, started) = (self.state.effect(id)?, self.rules.variables.started);
        if self.rules.effect(live.def).reads_elapsed && live.extras.vars.get(started).is_none() {
            let now =
                self.state.now(id.actor).on(live.expires.map_or(Clock::Seconds, |expires| expires.clock));
            self.touch_effect(id)?.extras.vars.set(started, VarValue::Deadline(now));
        }
        self.start_variables(id)?;
        self.read_inputs(id, Reread::Missing).map(drop)
    }

    /// Gives its first value to each of the effect's variables that has none.
    pub(crate) fn start_variables(&mut self, id: EffectId) -> Option<()> {
        let live = self.state.effect(id)?;
        let (effect, cause) = (self.rules.effect(live.def), SharedCause::clone(&live.cause));
        let scope = ActionScope::of_effect(effect, &cause, id, live.stacks);
        for (var, first) in &effect.variables {
            if self.state.effect(id)?.extras.vars.get(*var).is_none() {
                let number = self.eval(&scope, |context, rng| context.number(first, rng));
                self.touch_effect(id)?.extras.vars.set(*var, VarValue::Number(number.unwrap_or(f64::NAN)));
            }
        }
        Some(())
    }

    /// The `set` action.
    #[inline(never)]
    pub(crate) fn run_set(
        &mut self,
        name: usize,
        amount: &Magnitude,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let (var, number) = (
            self.rules.variables.of_effects[name],
            self.eval(scope, |context, rng| context.number(amount, rng)),
        );
        self.own_vars(scope)?.set(var, VarValue::Number(number.map_or(f64::NAN, |number| number + 0.0)));
        Some(())
    }

    /// Its cause, with its source as that is now.
    pub(super) fn fresh_cause(&self, id: EffectId, live: &LiveEffect<K, C>) -> Cause<K, C> {
        let mut cause = (*live.cause).clone();
        self.view().capture_source(&mut cause);
        self.discount_itself(id, &mut cause);
        cause
    }

    /// Returns whether any of them has changed. The caller then works the amounts out again.
    pub(crate) fn read_inputs(&mut self, id: EffectId, which: Reread) -> Option<bool> {
        let (view, holder) = (self.view(), self.own(id.actor)?);
        let live = holder.effects.get(id.serial)?;
        if !live.flags.has(EffectFlags::INPUTS) {
            return Some(false);
        }
        let (vars, about) = (&live.extras.vars, About::effect(id, live.def, live.cause.instigator));
        let has_left = live.cause.instigator.is_some_and(|source| view.state.actors.get(source).is_none());
        let (mut fresh, mut changed) = (None, SmallVec::<[_; 4]>::new());
        for input in view.rules.effect(live.def).following.inputs.iter().filter(|it| which.picks(it, vars)) {
            let (old, is_sources) = (vars.get(input.var), side_of(input.read) == Who::Source);
            // A source that is gone keeps its last values.
            if is_sources && has_left && old.is_some() {
                continue;
            }
            let cause = if is_sources {
                fresh.get_or_insert_with(|| self.fresh_cause(id, live))
            } else {
                &*live.cause
            };
            let context = view.context(cause, Some(holder), live.stacks).about(&about);
            match context.number(&input.formula, &mut { Rng::UNKNOWN }) {
                Some(new) if old != Some(VarValue::Number(new)) => changed.push((input.var, new)),
                // What a client cannot read stays as the server sent it.
                None if old.is_none() => changed.push((input.var, f64::NAN)),
                _ => {}
            }
        }
        for &(var, number) in &changed {
            self.touch_effect(id)?.extras.vars.set(var, VarValue::Number(number));
        }
        Some(!changed.is_empty())
    }
}
