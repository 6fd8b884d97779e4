//! Times entrants side by side, checks that they agree, and holds attr to its goals.

use std::time::{Duration, Instant};

use crate::{
    baseline::{self, Baseline},
    options::Mode,
    report::Report,
    work::{self, Sample, Work},
};

/// The entrant that goals apply to.
pub const ATTR: &str = "attr";
/// The hand-written entrant.
pub const REFERENCE: &str = "reference";
/// attr at another revision. It joins every row of a run that has `--baseline`.
pub const BASELINE: &str = "baseline";

const ROUNDS: usize = 60;
/// A slow entrant stops after this many rounds, once it has used its budget.
const FEWEST_ROUNDS: usize = 5;
const BUDGET: Duration = Duration::from_secs(1);
/// The tenth allows for noise.
const NO_SLOWER: Goal = Goal::Within(1.1, BASELINE);

/// What attr must achieve in a row.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Take at most this many times as long as the named entrant.
    Within(f64, &'static str),
    /// Be at least this many times as fast as the named entrant.
    Faster(f64, &'static str),
    /// Take less than this for a pass.
    Under(Duration),
    /// Allocate nothing once warm.
    NoAllocation,
}

/// Folds values into a checksum, so that entrants can be compared and no read is optimised away.
#[inline]
pub fn checksum(values: impl Iterator<Item = f32>) -> u64 {
    values.map(|value| u64::from(value.to_bits())).sum()
}

/// As [`checksum`], but blind to the last three bits, where `f32` arithmetic strays from decimal.
#[inline]
pub fn rough_checksum(values: impl Iterator<Item = f32>) -> u64 {
    values.map(|value| (u64::from(value.to_bits()) + 4) >> 3).sum()
}

pub fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

enum Runner<'a> {
    Local(Box<dyn Work + 'a>),
    Baseline(Baseline),
}

struct Entrant<'a> {
    name: &'static str,
    runner: Runner<'a>,
    samples: Vec<Sample>,
    spent: Duration,
}

impl Entrant<'_> {
    fn sample(&mut self) -> Sample {
        match &mut self.runner {
            Runner::Local(work) => work::sample(work.as_mut()),
            Runner::Baseline(baseline) => baseline.sample(),
        }
    }

    /// The nanoseconds of a pass in each round.
    fn times(&self) -> impl Iterator<Item = f64> {
        self.samples.iter().map(|sample| sample.nanoseconds as f64 / sample.passes as f64)
    }

    fn allocations_per_pass(&self) -> f64 {
        let sum = |part: fn(&Sample) -> u64| self.samples.iter().map(part).sum::<u64>() as f64;
        sum(|sample| sample.allocations) / sum(|sample| sample.passes)
    }
}

/// One piece of work, done by several entrants.
pub struct Row<'a> {
    name: &'static str,
    title: &'a str,
    operations: usize,
    entrants: Vec<Entrant<'a>>,
}

impl<'a> Row<'a> {
    /// `name` is `group/row`, for the command line. `operations` is how many of them one pass makes.
    pub fn new(name: &'static str, title: &'a str, operations: usize) -> Self {
        Self { name, title, operations, entrants: Vec::new() }
    }

    /// Adds an entrant. Every pass must return the same checksum, as must the other entrants'.
    pub fn enter(&mut self, name: &'static str, work: impl Work + 'a) {
        self.push(name, Runner::Local(Box::new(work)));
    }

    fn push(&mut self, name: &'static str, runner: Runner<'a>) {
        self.entrants.push(Entrant { name, runner, samples: Vec::new(), spent: Duration::ZERO });
    }

    /// Leaves out an entrant that cannot do the work.
    pub fn without(mut self, name: &str) -> Self {
        self.entrants.retain(|entrant| entrant.name != name);
        self
    }

    /// Runs the row as the command line asks, if it was chosen.
    pub fn run(mut self, goals: &[Goal], report: &mut Report) {
        if !report.wants(self.name) {
            return;
        }
        match &report.options.mode {
            Mode::Time { baseline } => {
                let baseline = baseline.as_ref().and_then(|program| Baseline::start(program, self.name));
                let no_slower = baseline.map(|baseline| {
                    self.push(BASELINE, Runner::Baseline(baseline));
                    NO_SLOWER
                });
                self.time();
                goals.iter().chain(&no_slower).for_each(|&goal| self.judge(goal, report));
            }
            &Mode::Repeat(passes) => {
                for entrant in &mut self.entrants {
                    let Runner::Local(work) = &mut entrant.runner else { continue };
                    work::repeat(work.as_mut(), passes);
                    println!("{}\t{}\t{} operations a pass", self.name, entrant.name, self.operations);
                }
            }
            Mode::Serve => {
                let attr = self.entrants.iter_mut().find(|entrant| entrant.name == ATTR);
                let attr = attr.expect("every row has attr in it");
                baseline::serve(|| attr.sample());
            }
        }
    }

    /// Takes turns among the entrants, and prints each one's median time.
    fn time(&mut self) {
        let mut agreed = None;
        for round in 0..ROUNDS {
            for entrant in &mut self.entrants {
                if round < FEWEST_ROUNDS || entrant.spent < BUDGET {
                    let (start, sample) = (Instant::now(), entrant.sample());
                    entrant.spent += start.elapsed();
                    let (first, sum) = *agreed.get_or_insert((entrant.name, sample.checksum));
                    assert_eq!(
                        sample.checksum, sum,
                        "{}: {} disagrees with {first}",
                        self.name, entrant.name
                    );
                    entrant.samples.push(sample);
                }
            }
        }

        println!("\n{} ({})", self.title, self.name);
        for entrant in &self.entrants {
            let nanoseconds = median(entrant.times()) / self.operations as f64;
            let allocations = entrant.allocations_per_pass() / self.operations as f64;
            println!("  {:<16} {nanoseconds:>10.2} ns {allocations:>8.2} allocations", entrant.name);
        }
    }

    fn judge(&self, goal: Goal, report: &mut Report) {
        let find = |name| self.entrants.iter().find(|entrant| entrant.name == name);
        let attr = find(ATTR).expect("every row has attr in it");
        // Paired by round, so that a change in the machine's load falls on both sides.
        let ratio =
            |name| find(name).map(|other| median(attr.times().zip(other.times()).map(|(a, b)| a / b)));
        match goal {
            Goal::Within(limit, other) if let Some(ratio) = ratio(other) => {
                report.goal(ratio <= limit, &format!("{ratio:.2}× the time of {other}, at most {limit}×"));
            }
            Goal::Faster(least, other) if let Some(ratio) = ratio(other).map(f64::recip) => {
                report.goal(ratio >= least, &format!("{ratio:.2}× as fast as {other}, at least {least}×"));
            }
            Goal::Within(_, other) | Goal::Faster(_, other) => {
                println!("  skipped: {other} is not in this run")
            }
            Goal::Under(limit) => {
                let time = Duration::from_nanos(median(attr.times()) as u64);
                report.goal(time < limit, &format!("{time:.2?} for a pass, under {limit:?}"));
            }
            Goal::NoAllocation => {
                let count = attr.allocations_per_pass();
                report.goal(count == 0.0, &format!("{count:.2} allocations in a pass once warm, at most 0"));
            }
        }
    }
}
