//! What an ability costs, and paying it.

use smallvec::SmallVec;

use crate::{
    AttributeType, EffectContext,
    content::Payment,
    schema::{Number, decimal},
    world::{
        actor::{flush::OnLoss, state::Actor},
        base::{ActorId, PoolReason, Refusal, SharedCause},
        defs::CostDef,
        engine::Engine,
        script::{actions::ActionScope, eval::EvalContext},
        view::WorldView,
    },
};

/// What each pool would hold once the costs are paid.
pub(crate) type Costs<K> = SmallVec<[(K, f64); 2]>;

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
            let pool: K = cost.pool.variant();
            let Some(amount) = context.price(&cost.amount).filter(|_| !self.state.is_hidden(pool)) else {
                return Err(Refusal::Undecided);
            };
            let limits @ (min, max) = caster.attributes.pool_limits(pool);
            let earlier = out.iter().position(|&(known, _)| known == pool);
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
                None => out.push((pool, after)),
            }
        }
        Ok(())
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
        for &paid in costs {
            self.note_pool_write(caster, paid, PoolReason::Cost, &ActionScope::new(cause, Some(caster)));
        }
        let attributes = &mut self.touch(caster)?.attributes;
        costs.iter().for_each(|&(pool, amount)| _ = attributes.put_pool(pool, amount));
        self.publish(caster, cause, OnLoss::Pause);
        Some(())
    }
}
