//! Times entrants side by side, checks that they agree, and holds attr to its goals.

use std::{process::ExitCode, time::Duration};

use cpu_time::ThreadTime;

use crate::allocator;

/// The entrant that goals apply to.
pub const ATTR: &str = "attr";
/// The hand-written entrant.
pub const REFERENCE: &str = "reference";

const ROUNDS: usize = 60;
/// A slow entrant stops after this many rounds, once it has used its budget.
const FEWEST_ROUNDS: usize = 5;
const BUDGET: Duration = Duration::from_secs(1);
/// Long enough to hide the cost of reading the clock.
const SAMPLE: Duration = Duration::from_millis(1);

/// What attr must achieve in a row.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Take at most this many times as long as the named entrant.
    Within(f64, &'static str),
    /// Be at least this many times as fast as the named entrant.
    Faster(f64, &'static str),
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

struct Entrant<'a> {
    name: &'static str,
    pass: Box<dyn FnMut() -> u64 + 'a>,
    /// The time of a pass in each round, in seconds.
    samples: Vec<f64>,
    spent: Duration,
    allocations: u64,
    passes: u32,
}

impl Entrant<'_> {
    /// Times one sample, after a pass that takes the caches back from the other entrants.
    fn sample(&mut self) -> u64 {
        let start = ThreadTime::now();
        let checksum = (self.pass)();
        let passes = SAMPLE.div_duration_f64(start.elapsed()).ceil().min(1e4) as u32;

        let (calls, timer) = (allocator::calls(), ThreadTime::now());
        for _ in 0..passes {
            std::hint::black_box((self.pass)());
        }
        let elapsed = timer.elapsed();
        self.allocations += allocator::calls() - calls;
        self.samples.push(elapsed.as_secs_f64() / f64::from(passes));
        self.passes += passes;
        self.spent += start.elapsed();
        checksum
    }
}

/// One piece of work, done by several entrants.
pub struct Row<'a> {
    title: &'a str,
    operations: usize,
    entrants: Vec<Entrant<'a>>,
}

impl<'a> Row<'a> {
    /// `operations` is how many of them one pass makes.
    pub fn new(title: &'a str, operations: usize) -> Self {
        Self { title, operations, entrants: Vec::new() }
    }

    /// Adds an entrant. Every pass must return the same checksum, as must the other entrants'.
    pub fn enter(&mut self, name: &'static str, pass: impl FnMut() -> u64 + 'a) {
        let (samples, spent) = (Vec::new(), Duration::ZERO);
        self.entrants.push(Entrant { name, pass: Box::new(pass), samples, spent, allocations: 0, passes: 0 });
    }

    /// Leaves out an entrant that cannot do the work.
    pub fn without(mut self, name: &str) -> Self {
        self.entrants.retain(|entrant| entrant.name != name);
        self
    }

    /// Takes turns among the entrants, and prints each one's median time.
    pub fn run(mut self, goals: &[Goal], report: &mut Report) {
        let mut agreed = None;
        for round in 0..ROUNDS {
            for entrant in &mut self.entrants {
                if round < FEWEST_ROUNDS || entrant.spent < BUDGET {
                    let checksum = entrant.sample();
                    let (first, expected) = *agreed.get_or_insert((entrant.name, checksum));
                    assert_eq!(checksum, expected, "{}: {} disagrees with {first}", self.title, entrant.name);
                }
            }
        }

        println!("\n{}", self.title);
        for entrant in &self.entrants {
            let nanoseconds = median(entrant.samples.iter().copied()) * 1e9 / self.operations as f64;
            let allocations = entrant.allocations as f64 / f64::from(entrant.passes) / self.operations as f64;
            println!("  {:<16} {nanoseconds:>10.2} ns {allocations:>8.2} allocations", entrant.name);
        }
        goals.iter().for_each(|&goal| self.judge(goal, report));
    }

    fn judge(&self, goal: Goal, report: &mut Report) {
        let find = |name| self.entrants.iter().find(|entrant| entrant.name == name);
        let attr = find(ATTR).expect("a row with goals has attr in it");
        // Paired by round, so that a change in the machine's load falls on both sides.
        let ratio = |name| {
            find(name).map(|other| median(attr.samples.iter().zip(&other.samples).map(|(a, b)| a / b)))
        };
        match goal {
            Goal::Within(limit, other) if let Some(ratio) = ratio(other) => {
                report.goal(ratio <= limit, &format!("{ratio:.2}× the time of {other}, at most {limit}×"));
            }
            Goal::Faster(least, other) if let Some(ratio) = ratio(other).map(f64::recip) => {
                report.goal(ratio >= least, &format!("{ratio:.1}× as fast as {other}, at least {least}×"));
            }
            Goal::Within(_, other) | Goal::Faster(_, other) => {
                println!("  skipped: {other} is not in this build")
            }
            Goal::NoAllocation => report.goal(attr.allocations == 0, "no allocation once warm"),
        }
    }
}

/// The goals of a whole run.
#[derive(Default)]
pub struct Report {
    met: usize,
    missed: usize,
}

impl Report {
    /// Records and prints one goal.
    pub fn goal(&mut self, is_met: bool, text: &str) {
        println!("  {}: {text}", if is_met { "met" } else { "MISSED" });
        *(if is_met { &mut self.met } else { &mut self.missed }) += 1;
    }

    /// Prints the tally. The run fails if a goal was missed.
    pub fn finish(self) -> ExitCode {
        println!("\n{} goals met, {} missed", self.met, self.missed);
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
