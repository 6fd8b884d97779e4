//! A reaction's `cooldown`, `every` and `pseudo` chance.

use super::actions::ActionScope;
use crate::{
    AttributeType, EffectContext,
    world::{
        base::{VarIndex, VarValue, Vars},
        defs::Gates,
        engine::Engine,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// The variables of the effect whose actions these are, or else those of their holder.
    pub(crate) fn own_vars(&mut self, scope: &ActionScope<'_, K, C>) -> Option<&mut Vars> {
        let Some(id) = scope.about.effect_id() else {
            return Some(&mut self.touch(scope.about.holder?)?.vars);
        };
        if self.state.effect(id).is_some() {
            return Some(&mut self.touch_effect(id)?.extras.vars);
        }
        self.state.ended.iter_mut().rfind(|(ended, _)| *ended == id).map(|(_, live)| &mut live.extras.vars)
    }

    /// Counts one more in `var`. If `is_due` then holds of the count, it starts again at 0.
    fn count_until(
        &mut self,
        var: VarIndex,
        scope: &ActionScope<'_, K, C>,
        is_due: impl FnOnce(&mut Self, f64) -> Option<bool>,
    ) -> Option<()> {
        let count = self.own_vars(scope)?.number(var) + 1.0;
        let is_due = is_due(self, count)?;
        self.own_vars(scope)?.set(var, VarValue::Number(if is_due { 0.0 } else { count }));
        is_due.then_some(())
    }

    /// `None` if a gate stops the reaction. Otherwise its cooldown has begun.
    #[inline(never)]
    pub(super) fn pass_gates(&mut self, gates: &Gates, scope: &ActionScope<'_, K, C>) -> Option<()> {
        let now = self.state.now(scope.about.holder?);
        if let Some((_, var)) = &gates.cooldown
            && let Some(VarValue::Deadline(ready)) = self.own_vars(scope)?.get(*var)
        {
            (now.until(ready).amount == 0).then_some(())?;
        }
        if let Some((every, var)) = &gates.every {
            let every = self.eval(scope, |context, rng| context.count(every, 1, rng))?;
            self.count_until(*var, scope, |_, count| Some(count >= every.into()))?;
        }
        if let Some((average, var)) = gates.chance.as_ref().zip(gates.misses) {
            let average = self.eval(scope, |context, rng| context.number(average, rng))?;
            let step = Some(self.scratch.pseudo_steps.get(average)).filter(|&step| step > 0.0)?;
            self.count_until(var, scope, |engine, tries| engine.rng.passes(step * tries))?;
        } else {
            self.eval(scope, |context, rng| context.passes(gates.chance.as_ref(), rng))?.then_some(())?;
        }
        if let Some((span, var)) = &gates.cooldown {
            let wait = self.eval(scope, |context, rng| context.length(span, rng))?;
            self.own_vars(scope)?.set(*var, VarValue::Deadline(now.after(wait)));
        }
        Some(())
    }
}
