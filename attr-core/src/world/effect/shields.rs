//! The size of an effect's shield, which lives in two of its variables.

use super::modifiers::Held;
use crate::{
    AttributeType, EffectContext,
    attributes::Operator,
    content::Magnitude,
    schema::decimal,
    world::{
        base::{EffectEnd, EffectId, VarIndex, VarValue},
        engine::Engine,
        script::actions::ActionScope,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Writes what `left` makes of the shield's remainder, its last full size and its new one.
    fn update_shield(&mut self, id: EffectId, left: impl FnOnce(f64, f64, f64, u32) -> f64) -> Option<()> {
        let live = self.state.effect(id)?;
        let amount = &self.rules.effect(live.def).shield.as_ref()?.amount;
        let full = self.view().stacked(live, Operator::Add, amount, Held::Shield)?.max(0.0);
        let [old, old_full] =
            [VarIndex::SHIELD, VarIndex::SHIELD_FULL].map(|var| live.extras.vars.number(var));
        let left = left(old, old_full, full, live.stacks);
        let vars = &mut self.touch_effect(id)?.extras.vars;
        vars.set(VarIndex::SHIELD, VarValue::Number(left));
        vars.set(VarIndex::SHIELD_FULL, VarValue::Number(full));
        Some(())
    }

    /// Adds the worth of `added` stacks, up to what all of its stacks come to.
    pub(super) fn refill_shield(&mut self, id: EffectId, added: u32) {
        self.update_shield(id, |left, _, full, stacks| {
            decimal::product(left + full * f64::from(added) / f64::from(stacks)).min(full).max(left)
        });
    }

    /// Takes one tick's `decay` off it, and ends the effect if nothing is left.
    #[inline(never)]
    pub(super) fn decay_shield(
        &mut self,
        id: EffectId,
        decay: &Magnitude,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let loss = self.eval(scope, |context, rng| context.number(decay, rng))? * scope.times_for(decay);
        let before =
            Some(self.state.effect(id)?.extras.vars.number(VarIndex::SHIELD)).filter(|it| !it.is_nan())?;
        let left = decimal::difference(before, decimal::product(loss.max(0.0))).max(0.0);
        self.touch_effect(id)?.extras.vars.set(VarIndex::SHIELD, VarValue::Number(left));
        if left == 0.0 { self.end_effect(id, EffectEnd::Depleted) } else { Some(()) }
    }

    /// Cuts it to what its stacks now come to.
    pub(super) fn cap_shield(&mut self, id: EffectId) {
        self.update_shield(id, |left, _, full, _| left.min(full));
    }

    /// Keeps its share, if its amount has changed.
    pub(crate) fn rescale_shield(&mut self, id: EffectId) {
        self.update_shield(id, |left, old, full, _| {
            if full == old {
                left
            } else if old > 0.0 {
                decimal::product(left / old * full)
            } else {
                full
            }
        });
    }
}
