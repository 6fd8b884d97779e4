//! How one pool's amount follows its limits.

use serde::{Deserialize, Serialize};

use crate::schema::{PoolPolicy, decimal};

/// An amount and the limits that it lies between. Saves hold it as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Level {
    pub amount: f64,
    pub min: f64,
    pub max: f64,
}

impl Level {
    pub(super) fn is_sound(&self) -> bool {
        self.min.is_finite() && self.max.is_finite() && (self.min..=self.max).contains(&self.amount)
    }

    /// The amount between other limits that has the same share. 0 of 0 counts as empty.
    fn rescaled(&self, min: f64, max: f64) -> f64 {
        let above = |x: f64, min: f64| decimal::saturate(x - min);
        if (min, max) == (self.min, self.max) {
            self.amount
        } else if self.amount == self.min {
            min
        } else if self.amount == self.max {
            max
        } else {
            let share = above(self.amount, self.min) / above(self.max, self.min);
            decimal::sum(min, share * above(max, min))
        }
    }

    /// The amount under another maximum that falls as far short of it.
    fn shifted(&self, max: f64) -> f64 {
        if max == self.max { self.amount } else { decimal::sum(max, decimal::sum(self.amount, -self.max)) }
    }
}

/// A write that waits until the limits have settled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pending {
    /// The first amount of a pool that has no history.
    Start(f64),
    Set(f64),
    Refill,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PoolState {
    pub level: Level,
    /// Where the pool stood before its limits began to move. Each move starts from here and not
    /// from the last move's result, so that no number of moves drifts.
    ///
    /// Under `keep_ratio` it holds the share. Under `grow` it holds the shortfall from the
    /// maximum; by as much as the level's own shortfall is less than that, the pool is in debt.
    pub anchor: Option<Level>,
    pub pending: Option<Pending>,
}

impl PoolState {
    /// Moves to new limits, then makes the pending write.
    pub(super) fn settle(&mut self, policy: PoolPolicy, (min, max): (f64, f64)) {
        let pending = self.pending.take();
        if let Some(Pending::Start(amount)) = pending {
            self.level = Level { amount: amount.clamp(min, max), min, max };
        } else if (min, max) != (self.level.min, self.level.max) {
            self.follow(policy, min, max);
        }
        match pending {
            Some(Pending::Set(amount)) => self.put(policy, amount),
            Some(Pending::Refill) => self.refill(policy),
            Some(Pending::Start(_)) | None => {}
        }
    }

    fn follow(&mut self, policy: PoolPolicy, min: f64, max: f64) {
        let anchor = self.anchor.unwrap_or(self.level);
        let amount = match policy {
            PoolPolicy::Clamp => self.level.amount,
            PoolPolicy::KeepRatio => anchor.rescaled(min, max).max(min),
            PoolPolicy::Grow => self.level.amount.max(anchor.shifted(max)),
        };
        self.level = Level { amount: amount.min(max), min, max };
        self.anchor = (policy != PoolPolicy::Clamp && anchor != self.level).then_some(anchor);
        // A rising minimum lifts the amount as a write would, so it leaves a debt as it was.
        self.put(policy, self.level.amount);
    }

    /// Sets the amount, clamped. A debt stays, and so does a share if the amount does.
    #[inline]
    pub(super) fn put(&mut self, policy: PoolPolicy, amount: f64) {
        let before = self.level;
        // Adding 0 turns -0 into 0.
        self.level.amount = amount.clamp(before.min, before.max) + 0.0;
        if self.anchor.is_some() && self.level.amount != before.amount {
            self.anchor = self.anchor.filter(|_| policy == PoolPolicy::Grow).and_then(|anchor| {
                let debt = decimal::sum(before.amount, -anchor.shifted(before.max));
                (debt > 0.0).then(|| Level { max: decimal::sum(before.max, debt), ..self.level })
            });
        }
    }

    pub(super) fn refill(&mut self, policy: PoolPolicy) {
        self.put(policy, self.level.max);
        if policy == PoolPolicy::Grow {
            self.anchor = None;
        }
    }
}
