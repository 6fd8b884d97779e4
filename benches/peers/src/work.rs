//! One entrant's work in a row, and how it is measured.

use std::{hint::black_box, time::Duration};

use cpu_time::ThreadTime;

use crate::allocator;

/// Long enough to hide the cost of reading the clock.
const SAMPLE: Duration = Duration::from_millis(1);

/// One measurement. The time and the allocations are those of all its passes together.
pub struct Sample {
    pub checksum: u64,
    pub passes: u64,
    pub nanoseconds: u64,
    pub allocations: u64,
}

pub trait Work {
    /// Does the work once, and returns a checksum of its results.
    fn pass(&mut self) -> u64;

    /// Restores what a pass uses up, outside the measurement. Returns whether every pass needs this.
    fn prepare(&mut self) -> bool {
        false
    }
}

impl<F: FnMut() -> u64> Work for F {
    fn pass(&mut self) -> u64 {
        self()
    }
}

/// Times one sample, after a pass that takes the caches back from the other entrants.
pub fn sample(work: &mut dyn Work) -> Sample {
    work.prepare();
    let start = ThreadTime::now();
    let checksum = work.pass();
    let enough = SAMPLE.div_duration_f64(start.elapsed()).ceil().min(1e4) as u64;
    let passes = if work.prepare() { 1 } else { enough };

    let (calls, timer) = (allocator::calls(), ThreadTime::now());
    measured_passes(work, passes);
    let nanoseconds = timer.elapsed().as_nanos() as u64;
    Sample { checksum, passes, nanoseconds, allocations: allocator::calls() - calls }
}

/// Runs one pass to warm up, and then `passes` more.
pub fn repeat(work: &mut dyn Work, passes: u32) {
    work.prepare();
    work.pass();
    for _ in 0..passes {
        work.prepare();
        measured_passes(work, 1);
    }
}

/// A profiler that collects only inside this function leaves out all setting up.
#[inline(never)]
fn measured_passes(work: &mut dyn Work, passes: u64) {
    for _ in 0..passes {
        black_box(work.pass());
    }
}
