//! Modifiers that count only during some hits.

use alloc::vec::Vec;

use super::calculation::Calculation;
use crate::{
    AttributeType, Attributes, EffectContext,
    content::Who,
    schema::{Number, decimal},
    world::{
        actor::state::Actor,
        base::{ActorId, EffectId, Rng},
        defs::{EffectFlags, ModifierDef},
        effect::state::{LiveEffect, Modifiers},
        script::{
            about::About,
            eval::{EvalContext, HitSides, VariableShift},
        },
        view::WorldView,
    },
};

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Adds to `out` the actor's conditional modifiers that count during this hit.
    pub(crate) fn hit_modifiers(
        self,
        (id, actor): (ActorId, &Actor<K, C>),
        context: &EvalContext<'_, K, C>,
        sides: HitSides<'_>,
        out: &mut Modifiers<K>,
    ) -> Option<()> {
        for live in actor.effects.with(EffectFlags::HIT_MODIFIERS) {
            self.gather_modifiers(actor, live, out, |def| context.counts(def, (id, live), sides))?;
        }
        Some(())
    }
}

impl<K: AttributeType, C: EffectContext> EvalContext<'_, K, C> {
    /// Whether a modifier of this holder's effect is a conditional one that counts during this hit.
    #[inline]
    fn counts(
        &self,
        def: &ModifierDef,
        (holder, live): (ActorId, &LiveEffect<K, C>),
        sides: HitSides<'_>,
    ) -> Option<bool> {
        let Some(when) = &def.when else { return Some(false) };
        sides.settle(when).or_else(|| {
            let about = About::effect(
                EffectId { actor: holder, serial: live.serial },
                live.def,
                live.cause.instigator,
            );
            let context = EvalContext {
                cause: &live.cause,
                stacks: live.stacks,
                about: &about,
                hit_tags: sides.hit,
                ..*self
            };
            context.admits(when, sides, &mut { Rng::UNKNOWN })
        })
    }

    /// Adds to `out` what conditional modifiers do to the actor's variables during this hit.
    fn shift_variables(
        &self,
        (id, actor): (ActorId, &Actor<K, C>),
        sides: HitSides<'_>,
        out: &mut Vec<VariableShift>,
    ) -> Option<()> {
        for variable in &self.view.rules.variables.of_actors {
            let (base, value) = (variable.base(&actor.vars), variable.value(&actor.vars));
            let counts = |def: &ModifierDef, live: &_| {
                Some(def.when.is_none() || self.counts(def, (id, live), sides)?)
            };
            let with = self.view.modified_variable(actor, variable, base, counts)?;
            out.extend((with != value).then(|| (id, variable.index, decimal::difference(with, value))));
        }
        Some(())
    }
}

impl<K: AttributeType, C: EffectContext> Calculation<'_, K, C> {
    /// Brings in the conditional modifiers that count for the hit as it now is.
    #[inline]
    pub(crate) fn adjust(&mut self, scratch: &mut Option<Attributes<K>>) -> Option<()> {
        let is_outdated = || self.adjusted_for != self.tags.len() || self.flags.has(EffectFlags::HIT_TESTS);
        if self.flags.has(EffectFlags::HIT_MODIFIERS) && is_outdated() {
            self.adjust_sides(scratch)
        } else {
            Some(())
        }
    }

    fn adjust_sides(&mut self, scratch: &mut Option<Attributes<K>>) -> Option<()> {
        (self.adjusted[0], self.adjusted[1], self.adjusted_for) = (None, None, self.tags.len());
        self.shifts.clear();
        if self.former.is_some()
            || self.flags.has(EffectFlags::VARIABLE_MODIFIERS)
            || self.may_adjust(self.target.1)
            || self.source.is_some_and(|(_, actor)| self.may_adjust(actor))
        {
            self.apply_modifiers(scratch)
        } else {
            Some(())
        }
    }

    /// Whether the actor has a conditional modifier that tags do not rule out. Most hits meet none.
    #[inline]
    fn may_adjust(&self, actor: &Actor<K, C>) -> bool {
        for live in actor.effects.with(EffectFlags::HIT_MODIFIERS) {
            for def in &self.view.rules.effect(live.def).modifiers {
                if def.when.as_ref().is_some_and(|when| self.sides().settle(when) != Some(false)) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(never)]
    fn apply_modifiers(&mut self, scratch: &mut Option<Attributes<K>>) -> Option<()> {
        let (mut modifiers, context) = ([Modifiers::new(), Modifiers::new()], self.eval_context());
        let mut shifts = Vec::new();
        let actors = [self.source.filter(|_| context.source.is_some()), Some(self.target)];
        for ((actor, out), side) in actors.into_iter().zip(&mut modifiers).zip([Who::Source, Who::Target]) {
            if let Some(actor) =
                actor.filter(|(_, actor)| actor.effects.flags().has(EffectFlags::HIT_MODIFIERS))
            {
                let sides = HitSides { hit: &self.tags_for(side), ..self.sides() };
                self.view.hit_modifiers(actor, &context, sides, out)?;
                if actor.1.effects.flags().has(EffectFlags::VARIABLE_MODIFIERS) {
                    context.shift_variables(actor, sides, &mut shifts)?;
                }
            }
        }
        self.shifts = shifts;
        let plain = self.view.context(self.cause, Some(self.target.1), 1);
        for (side, plain) in [plain.source, plain.target].into_iter().enumerate() {
            let Some(((_, actor), plain)) = actors[side].zip(plain).filter(|_| !modifiers[side].is_empty())
            else {
                continue;
            };
            let values = self.adjusted[side].insert(*plain);
            for &(attribute, with) in &actor.attributes.values_with(&modifiers[side], scratch)? {
                let (value, without) =
                    (&mut values.as_mut()[attribute.index()], actor.attributes.get(attribute));
                // The source's values were captured earlier, so they take only the difference.
                if *value == without {
                    *value = with;
                } else if with != without {
                    *value = Number::from_f64(decimal::sum(
                        value.to_f64(),
                        decimal::sum(with.to_f64(), -without.to_f64()),
                    ));
                }
            }
        }
        Some(())
    }
}
