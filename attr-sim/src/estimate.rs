//! Means, and how sure they are.

use serde::Serialize;
use serde_json::Value;

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub count: u64,
    mean: f64,
    /// The sum of squared distances from the mean.
    spread: f64,
}

impl Moments {
    #[inline]
    pub(crate) fn add(&mut self, value: f64) {
        self.count += 1;
        let step = value - self.mean;
        self.mean += step / self.count as f64;
        self.spread += step * (value - self.mean);
    }

    /// Of `count` trials, each 0 or 1.
    pub(crate) fn of_trials(successes: u64, count: u64) -> Self {
        let mean = successes as f64 / count.max(1) as f64;
        Self { count, mean, spread: successes as f64 * (1.0 - mean) }
    }

    /// With zeros added, up to `count` values. What a fight never met is not visited, and so counts here.
    pub(crate) fn padded(self, count: u64) -> Self {
        let share = self.count as f64 / count.max(1) as f64;
        let spread = self.spread + self.mean * self.mean * share * (count - self.count) as f64;
        Self { count, mean: self.mean * share, spread }
    }

    pub(crate) fn estimate(self) -> Estimate {
        let count = self.count as f64;
        let sd = if self.count > 1 { (self.spread / (count - 1.0)).sqrt() } else { f64::NAN };
        Estimate {
            mean: if self.count > 0 { self.mean } else { f64::NAN },
            sd,
            error: student(self.count.saturating_sub(1)) * sd / count.sqrt(),
            runs: self.count,
            interval: None,
            difference: None,
        }
    }

    /// For values of 0 or 1. Wilson's interval stays honest near the ends, where the error falls to 0.
    pub(crate) fn proportion(self) -> Estimate {
        let (count, weight) = (self.count as f64, NORMAL * NORMAL);
        let successes = (self.mean * count).round();
        let mean = successes / count;
        let centre = (successes + weight / 2.0) / (count + weight);
        let half = NORMAL * (successes * (1.0 - mean) + weight / 4.0).sqrt() / (count + weight);
        let interval = [(centre - half).clamp(0.0, 1.0).min(mean), (centre + half).clamp(0.0, 1.0).max(mean)];
        Estimate { mean, interval: (self.count > 0).then_some(interval), ..self.estimate() }
    }
}

/// 95% of a normal distribution lies within this many standard deviations.
const NORMAL: f64 = 1.959_964;

/// The same for Student's distribution. Beyond the table, Fisher's series is right to four figures.
fn student(freedom: u64) -> f64 {
    const TABLE: [f64; 10] = [f64::NAN, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    let n = freedom as f64;
    TABLE.get(freedom as usize).copied().unwrap_or(NORMAL + (2.372_27 + (2.8225 + 2.5558 / n) / n) / n)
}

/// The mean of a figure over the runs. A number that too few runs measured is NaN, and `null` in JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The standard deviation of one run.
    pub sd: f64,
    /// Half of the mean's 95% interval.
    pub error: f64,
    /// How many runs measured it.
    pub runs: u64,
    /// For a rate of wins or draws, the 95% interval by Wilson's method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// For a variant, its difference from the base, paired run by run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Box<Estimate>>,
}

impl Estimate {
    /// Reads an object that has a `mean`.
    pub(crate) fn from_json(value: &Value) -> Option<Self> {
        let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
        Some(Self {
            mean: number(value.get("mean")?),
            sd: number(&value["sd"]),
            error: number(&value["error"]),
            runs: value["runs"].as_u64().unwrap_or(0),
            interval: value.get("interval").map(|ends| [number(&ends[0]), number(&ends[1])]),
            difference: Self::from_json(&value["difference"]).map(Box::new),
        })
    }

    /// Whether its interval leaves out 0, by more than rounding could.
    pub(crate) fn is_clear(&self) -> bool {
        self.mean.abs() > self.error + 1e-9
    }

    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let Self { mean, sd, error, runs, .. } = *self;
        Self {
            mean: mean * factor,
            sd: sd * factor,
            error: error * factor,
            runs,
            interval: None,
            difference: None,
        }
    }
}
