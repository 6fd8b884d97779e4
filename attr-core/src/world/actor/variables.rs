//! The values of an actor's variables.

use smallvec::SmallVec;

use super::state::Actor;
use crate::{
    AttributeType, EffectContext,
    attributes::{Source, Term, value_of},
    content::{Share, Trigger},
    world::{
        base::{ActorId, EventKind, VarValue, VariableIndex},
        defs::{ChangeAction, EffectFlags, ModifierDef, RegenerationDef, VariableDef},
        effect::{modifiers::Held, state::LiveEffect},
        engine::Engine,
        script::{about::Subject, actions::ActionScope},
        view::WorldView,
    },
};

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Shows the modifiers that the actor's effects put on a variable, and that `counts` picks.
    pub(crate) fn each_variable_term(
        self,
        actor: &Actor<K, C>,
        variable: &VariableDef,
        counts: impl Fn(&ModifierDef, &LiveEffect<K, C>) -> Option<bool>,
        mut show: impl FnMut(Term, Source),
    ) -> Option<()> {
        for live in actor.effects.with(EffectFlags::VARIABLE_MODIFIERS) {
            let modifiers = self.rules.effect(live.def).variable_modifiers.iter().enumerate();
            for (place, def) in modifiers.filter(|(_, def)| def.of == variable.index) {
                if !counts(def, live)? {
                    continue;
                }
                let amount = self.stacked(live, def.operator, &def.amount, Held::Variable(place))?;
                let term = Term { operator: def.operator, amount, layer: def.layer, group: def.group };
                show(term, Source::effect(live.serial.0));
            }
        }
        Some(())
    }

    /// What those modifiers make of `base`.
    pub(crate) fn modified_variable(
        self,
        actor: &Actor<K, C>,
        variable: &VariableDef,
        base: f64,
        counts: impl Fn(&ModifierDef, &LiveEffect<K, C>) -> Option<bool>,
    ) -> Option<f64> {
        let mut terms = SmallVec::<[Term; 8]>::new();
        self.each_variable_term(actor, variable, counts, |term, _| terms.push(term))?;
        Some(if terms.is_empty() || base.is_nan() {
            base
        } else {
            variable.clamp(value_of(base, &terms, &self.rules.ranks))
        })
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Works the variable out again, with a new base if there is one, and tells of any change.
    pub(crate) fn update_variable(
        &mut self,
        id: ActorId,
        variable: &VariableDef,
        base: Option<f64>,
    ) -> Option<()> {
        let before = variable.base(&self.own(id)?.vars);
        self.write_variable(id, variable, base)?;
        if let Some(base) = base {
            let change = variable.clamp(base) - before;
            let is_against = |view: WorldView<'_, K, C>, actor: &Actor<K, C>, def: &RegenerationDef| {
                def.pool == variable.index
                    && view.rate_of(actor, def.rate).is_some_and(|rate| rate * change < 0.0)
            };
            self.pause_regeneration_if(id, is_against);
        }
        Some(())
    }

    /// The same, but it does not delay its regeneration.
    pub(super) fn write_variable(
        &mut self,
        id: ActorId,
        variable: &VariableDef,
        base: Option<f64>,
    ) -> Option<()> {
        let actor = self.own(id)?;
        let from = Some(variable.value(&actor.vars)).filter(|value| !value.is_nan())?;
        let written = base.map(|base| variable.clamp(base));
        let base = written.unwrap_or_else(|| variable.base(&actor.vars));
        let to = self.view().modified_variable(actor, variable, base, |def, _| Some(def.when.is_none()))?;
        let vars = &mut self.touch(id)?.vars;
        written.into_iter().for_each(|base| vars.set(variable.base, VarValue::Number(base)));
        if to == base {
            vars.remove(variable.modified);
        } else {
            vars.set(variable.modified, VarValue::Number(to));
        }
        if to != from {
            self.emit_heard_change(id, EventKind::VariableChanged { name: variable.name.clone(), from, to });
            let subject = Subject::Change { of: variable.index, from, to };
            self.trigger_alone(Trigger::Changed, id, subject);
            if to == variable.min {
                self.trigger_alone(Trigger::Depleted, id, subject);
            }
        }
        Some(())
    }

    /// The `change` action.
    #[inline(never)]
    pub(crate) fn change_variable(
        &mut self,
        variable: VariableIndex,
        change: &ChangeAction,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let (id, variable) = (self.who(scope, change.to)?, self.rules.variables.get(variable));
        let amount = self.eval(scope, |context, rng| context.number(&change.amount, rng))?;
        let vars = &self.own(id)?.vars;
        let whole = match change.of {
            None => 1.0,
            Some(Share::Current) => variable.value(vars),
            Some(_) => variable.base(vars),
        };
        let base = scope.changed(change, variable.base(vars), amount * whole);
        self.update_variable(id, variable, Some(base))
    }
}
