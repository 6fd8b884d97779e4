//! Keeps enough of the base's runs to find the notable ones, and to draw their distribution.

use crate::report::{Histogram, Notable, Run};

/// Runs are independent, so the first of them are a fair sample of any number.
const KEPT: usize = 10_000;
const BINS: f64 = 32.0;

pub(crate) struct Sample {
    kept: Vec<Run>,
    /// The lowest and the highest of all runs.
    ends: Option<[Run; 2]>,
}

impl Sample {
    pub(crate) fn new() -> Self {
        Self { kept: Vec::with_capacity(KEPT), ends: None }
    }

    pub(crate) fn add(&mut self, run: Run) {
        if self.kept.len() < KEPT {
            self.kept.push(run);
        }
        let [low, high] = self.ends.get_or_insert([run; 2]);
        if run.value < low.value {
            *low = run;
        } else if run.value > high.value {
            *high = run;
        }
    }

    pub(crate) fn notable(&mut self, is_better_low: bool) -> Option<Notable> {
        let [low, high] = self.ends?;
        self.kept.sort_unstable_by(|a, b| {
            a.value.total_cmp(&b.value).then(a.duration.total_cmp(&b.duration)).then(a.seed.cmp(&b.seed))
        });
        let (worst, best) = if is_better_low { (high, low) } else { (low, high) };
        Some(Notable { worst, median: self.kept[self.kept.len() / 2], best })
    }

    /// `None` if every run gave the same.
    pub(crate) fn histogram(&self, figure: impl Fn(&Run) -> f64) -> Option<Histogram> {
        let mut values: Vec<f64> = self.kept.iter().map(figure).filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let (&low, &high) = values.first().zip(values.last())?;
        let noise = 1e-7 * low.abs().max(high.abs());
        // Values often lie on a lattice, such as one step for each critical hit. Bins that held
        // unequal numbers of its points would show peaks that are not there.
        let gap =
            values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > noise).reduce(f64::min)?;
        let (from, width) = (low - gap / 2.0, ((high - low) / BINS / gap).ceil() * gap);
        let bin = |value: f64| ((value - from) / width) as usize;
        let mut counts = vec![0; bin(high) + 1];
        values.iter().for_each(|&value| counts[bin(value)] += 1);
        Some(Histogram { from, width, counts })
    }
}
