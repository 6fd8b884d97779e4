//! Chances that rise with each failure: the nth try since the last success has n times a fixed step.

use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;

/// The steps of the averages that were asked for last, since finding one takes a search.
#[derive(Default)]
pub(crate) struct PseudoSteps(Vec<(f64, f64)>);

impl PseudoSteps {
    /// The step with which `average` of all tries succeed.
    pub(crate) fn get(&mut self, average: f64) -> f64 {
        if let Some(&(_, step)) = self.0.iter().find(|(known, _)| *known == average) {
            return step;
        }
        self.0.truncate(63);
        self.0.insert_mut(0, (average, step(average))).1
    }
}

/// The mean number of tries for one success.
fn mean_tries(step: f64) -> f64 {
    let (mut mean, mut all_failed, mut chance) = (0.0, 1.0, 0.0);
    while all_failed > 1e-17 {
        (mean, chance) = (mean + all_failed, chance + step);
        all_failed *= 1.0 - chance;
    }
    mean
}

fn step(average: f64) -> f64 {
    if average <= 0.0 || average >= 1.0 {
        return average.clamp(0.0, 1.0);
    } else if average < 0.01 {
        // The mean is Ramanujan's Q(1 / step), whose first two terms are within 0.002% here.
        let root = 1.0 / average + 1.0 / 3.0;
        return FRAC_PI_2 / (root * root);
    }
    let (mut low, mut high) = (0.0, average);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *(if mean_tries(middle) * average > 1.0 { &mut low } else { &mut high }) = middle;
    }
    high
}
