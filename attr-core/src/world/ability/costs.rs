//! What an ability costs, and paying it.

use smallvec::SmallVec;

use crate::{
    AttributeType, EffectContext,
    content::Payment,
    schema::{Number, decimal},
    world::{
        actor::{flush::OnLoss, state::Actor},
        base::{ActorId, Cause, PoolReason, Refusal, SharedCause, VariableIndex},
        defs::CostDef,
        engine::Engine,
        script::{actions::ActionScope, eval::EvalContext},
        view::WorldView,
    },
};

/// What each pool would hold once the costs are paid.
pub(crate) type Costs<K> = SmallVec<[(Purse<K>, f64); 2]>;

/// What a cost is paid from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purse<K> {
    Pool(K),
    Variable(VariableIndex),
}

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Adds `costs` up into `out`, or says why the caster cannot pay them.
    #[inline]
    pub(crate) fn add_up_costs(
        self,
        caster: &Actor<K, C>,
        costs: &[CostDef],
        context: &EvalContext<'_, K, C>,
        out: &mut Costs<K>,
    ) -> Result<(), Refusal<K>> {
        for (done, cost) in costs.iter().enumerate() {
            if let Some(variable) = cost.pool.variable() {
                self.add_variable_cost(caster, (variable, cost), context, out)?;
                continue;
            }
            let pool: K = cost.pool.variant();
            let Some(amount) = context.price(&cost.amount).filter(|_| !self.state.is_hidden(pool)) else {
                return Err(Refusal::Undecided);
            };
            let limits @ (min, max) = caster.attributes.pool_limits(pool);
            let earlier = out.iter().position(|&(known, _)| known == Purse::Pool(pool));
            let held = earlier.map_or_else(|| caster.attributes.pool_amount(pool), |place| out[place].1);
            let room = |held: f64| match cost.payment {
                Payment::Spend => held - min,
                Payment::Add => max - held,
                Payment::Multiply | Payment::Set => f64::INFINITY,
            };
            if amount > room(held) {
                // A pool can also pay what it reads, rounded and in the runtime's precision.
                let paid = costs[..done].iter().filter(|earlier| earlier.pool == cost.pool);
                let shown = paid.fold(caster.attributes.pool_reading(pool), |shown, earlier| {
                    after_paying(
                        earlier.payment,
                        context.price(&earlier.amount).unwrap_or(0.0),
                        shown,
                        limits,
                    )
                });
                let most = room(held).max(room(shown));
                if amount > most && K::Value::from_f64(amount) > K::Value::from_f64(most) {
                    return Err(match cost.payment {
                        Payment::Add => Refusal::NoRoom { pool, cost: amount, room: room(shown) },
                        _ => Refusal::CannotAfford { pool, cost: amount, available: room(shown) },
                    });
                }
            }
            let after = after_paying(cost.payment, amount, held, limits);
            match earlier {
                Some(place) => out[place].1 = after,
                None => out.push((Purse::Pool(pool), after)),
            }
        }
        Ok(())
    }

    /// A variable pays from its base.
    #[inline(never)]
    fn add_variable_cost(
        self,
        caster: &Actor<K, C>,
        (variable, cost): (VariableIndex, &CostDef),
        context: &EvalContext<'_, K, C>,
        out: &mut Costs<K>,
    ) -> Result<(), Refusal<K>> {
        let (def, purse) = (self.rules.variables.get(variable), Purse::Variable(variable));
        let earlier = out.iter().position(|&(known, _)| known == purse);
        let held = earlier.map_or_else(|| def.base(&caster.vars), |place| out.remove(place).1);
        let amount = context.price(&cost.amount).filter(|_| !held.is_nan()).ok_or(Refusal::Undecided)?;
        let available = match cost.payment {
            // One with no minimum still cannot pay what it does not have.
            Payment::Spend => decimal::difference(held, if def.min == f64::MIN { 0.0 } else { def.min }),
            Payment::Add => decimal::difference(def.max, held),
            Payment::Multiply | Payment::Set => f64::INFINITY,
        };
        if amount > available.max(0.0) {
            let cost = if cost.payment == Payment::Add { -amount } else { amount };
            return Err(Refusal::Variable { name: def.name.clone(), cost, available });
        }
        out.push((purse, after_paying(cost.payment, amount, held, (def.min, def.max))));
        Ok(())
    }

    /// Adds what `costs` are about to take to what formulas read as `paid.X`.
    #[inline(never)]
    pub(super) fn note_paid(self, caster: ActorId, costs: &Costs<K>, cause: &mut Cause<K, C>) {
        let (variables, Some(caster)) = (&self.rules.variables, self.state.actors.get(caster)) else {
            return;
        };
        for &(purse, after) in costs {
            let (index, before) = match purse {
                Purse::Pool(pool) => (pool.index(), caster.attributes.pool_amount(pool)),
                Purse::Variable(it) => (variables.get(it).index.get(), variables.get(it).base(&caster.vars)),
            };
            if let Some((_, note)) = variables.paid.iter().find(|(known, _)| known.get() == index) {
                let earlier = cause.captured.notes.number(note).unwrap_or(0.0);
                cause.captured.notes.set(note, decimal::sum(earlier, decimal::difference(before, after)));
            }
        }
    }
}

#[inline]
fn after_paying(payment: Payment, amount: f64, held: f64, (min, max): (f64, f64)) -> f64 {
    let after = match payment {
        Payment::Spend => decimal::sum(held, -amount),
        Payment::Add => decimal::sum(held, amount),
        Payment::Multiply => decimal::product(held * amount),
        Payment::Set => amount,
    };
    after.clamp(min, max)
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Paying may kill the caster.
    pub(super) fn pay(&mut self, caster: ActorId, cause: &SharedCause<K, C>, costs: &Costs<K>) -> Option<()> {
        for &(purse, amount) in costs {
            match purse {
                Purse::Pool(pool) => {
                    self.note_pool_write(
                        caster,
                        (pool, amount),
                        PoolReason::Cost,
                        &ActionScope::new(cause, Some(caster)),
                    );
                    self.touch(caster)?.attributes.put_pool(pool, amount);
                }
                Purse::Variable(it) => {
                    self.update_variable(caster, self.rules.variables.get(it), Some(amount));
                }
            }
        }
        self.publish(caster, cause, OnLoss::Pause);
        Some(())
    }
}
