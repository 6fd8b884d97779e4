//! Spending and refilling pools.

use super::{pool_state::Level, state::Attributes};
use crate::schema::{AttributeError, AttributeType, FieldInfo, Number, PoolPolicy, decimal};

/// What a write to a pool did. Gains are positive and losses negative, for every kind of write.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoolChange<V> {
    /// The change that was asked for.
    pub requested: V,
    /// The change that was made.
    pub applied: V,
    /// The rest, which the pool's limits left no room for: overhealing if positive, overkill if
    /// negative.
    pub overflow: V,
}

type Outcome<K> = Result<PoolChange<<K as AttributeType>::Value>, AttributeError>;

impl<K: AttributeType> Attributes<K> {
    /// Adds to a pool, or takes from it if `amount` is negative, as far as its limits allow.
    ///
    /// # Errors
    /// If the attribute is not one of the struct's pools, or `amount` is NaN or infinite.
    pub fn add_to_pool(&mut self, pool: K, amount: K::Value) -> Outcome<K> {
        let (field, policy) = self.accept_pool(pool, amount)?;
        Ok(self.shift_pool(field, policy, amount.to_f64()))
    }

    /// Takes `cost` from a pool if it holds that much above its minimum. A pool can pay what it
    /// reads: one at 9.6 that reads 10 pays 10, and is then empty.
    ///
    /// # Errors
    /// [`AttributeError::CannotAfford`]; or if the attribute is not one of the struct's pools, or
    /// `cost` is negative, NaN or infinite.
    pub fn spend(&mut self, pool: K, cost: K::Value) -> Outcome<K> {
        let (field, policy) = self.accept_pool(pool, cost)?;
        let (attribute, cost) = (pool.name(), cost.to_f64());
        if cost < 0.0 {
            Err(AttributeError::NegativeCost { attribute })
        } else if self.covers(field, cost) {
            Ok(self.shift_pool(field, policy, 0.0 - cost))
        } else {
            let available = K::Value::from_f64(available(self.as_read(field))).to_f64();
            Err(AttributeError::CannotAfford { attribute, cost, available })
        }
    }

    /// Whether [`spend`](Self::spend) would succeed.
    #[must_use]
    pub fn can_spend(&self, pool: K, cost: K::Value) -> bool {
        self.accept_pool(pool, cost)
            .is_ok_and(|(field, _)| cost >= K::Value::default() && self.covers(field, cost.to_f64()))
    }

    /// Multiplies a pool's amount: 0.5 halves it.
    ///
    /// # Errors
    /// If the attribute is not one of the struct's pools, or `factor` is NaN or infinite.
    pub fn multiply_pool(&mut self, pool: K, factor: K::Value) -> Outcome<K> {
        let (field, policy) = self.accept_pool(pool, factor)?;
        let product = decimal::saturate(self.pool(field).level.amount * factor.to_f64());
        Ok(self.move_pool(field, policy, decimal::snap(product, product), None))
    }

    /// Sets a pool's amount, within its limits.
    ///
    /// # Errors
    /// If the attribute is not one of the struct's pools, or `amount` is NaN or infinite.
    pub fn set_pool(&mut self, pool: K, amount: K::Value) -> Outcome<K> {
        let (field, policy) = self.accept_pool(pool, amount)?;
        Ok(self.move_pool(field, policy, self.as_pool_amount(field, amount), None))
    }

    /// Fills a pool, and clears what a `grow` pool owes.
    ///
    /// # Errors
    /// If the attribute is not one of the struct's pools.
    pub fn refill(&mut self, pool: K) -> Outcome<K> {
        let (field, policy) = self.accept_pool(pool, K::Value::default())?;
        let change = self.move_pool(field, policy, self.pool(field).level.max, None);
        self.pool_mut(field).refill(policy);
        Ok(change)
    }

    /// The pool that `number` may be written to.
    #[inline]
    pub(super) fn accept_pool(
        &self,
        pool: K,
        number: K::Value,
    ) -> Result<(&'static FieldInfo<K>, PoolPolicy), AttributeError> {
        let field = self.accept(pool, number)?;
        match field.pool() {
            Some(policy) => Ok((field, policy)),
            None => Err(AttributeError::NotAPool { attribute: pool.name() }),
        }
    }

    /// A pool's level with its amount rounded as it is read.
    fn as_read(&self, field: &FieldInfo<K>) -> Level {
        Level { amount: self.pool_stages(field).value(), ..self.pool(field).level }
    }

    /// Compares in the runtime's precision, so that a pool can always pay what it is seen to hold.
    fn covers(&self, field: &FieldInfo<K>, cost: f64) -> bool {
        let most = available(self.pool(field).level).max(available(self.as_read(field)));
        K::Value::from_f64(cost) <= K::Value::from_f64(most)
    }

    fn shift_pool(&mut self, field: &FieldInfo<K>, policy: PoolPolicy, by: f64) -> PoolChange<K::Value> {
        let level = self.pool(field).level;
        // The amount has more digits than can be read. Taking all that can be read takes those too.
        let takes_all = by < 0.0 && K::Value::from_f64(-by) == K::Value::from_f64(available(level));
        let target = if takes_all { level.min } else { decimal::sum(level.amount, by) };
        self.move_pool(field, policy, if by == 0.0 { level.amount } else { target }, Some(by))
    }

    /// `requested` is the change as the caller gave it, if that is how `target` came about.
    fn move_pool(
        &mut self,
        field: &FieldInfo<K>,
        policy: PoolPolicy,
        target: f64,
        requested: Option<f64>,
    ) -> PoolChange<K::Value> {
        let pool = self.pool_mut(field);
        let before = pool.level.amount;
        pool.put(policy, target);
        let after = pool.level.amount;
        self.settle_from_pool(field);

        let requested = requested.unwrap_or_else(|| decimal::sum(target, -before));
        let applied = if after == target { requested } else { decimal::sum(after, -before) };
        let [requested, applied, overflow] =
            [requested, applied, decimal::sum(requested, -applied)].map(Number::from_f64);
        PoolChange { requested, applied, overflow }
    }
}

fn available(level: Level) -> f64 {
    if level.min == 0.0 { level.amount } else { decimal::sum(level.amount, -level.min) }
}
