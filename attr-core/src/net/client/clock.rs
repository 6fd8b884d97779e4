//! Keeps a client's world far enough ahead of the server's that its requests arrive in time.

use alloc::collections::VecDeque;

const SAMPLES: usize = 16;
/// With a larger error the clock jumps forward or waits. With a smaller one it runs up to 10% fast or
/// slow.
const MAX_DRIFT: i128 = 200_000_000;

/// All times are in nanoseconds.
#[derive(Default)]
pub(super) struct ClockSync {
    /// The client's local time, which is the sum of all steps.
    local: u64,
    /// For each recent message, the server's time when it arrived minus `local` when it was sent.
    offsets: VecDeque<i64>,
    pub is_paused: bool,
}

impl ClockSync {
    pub(super) fn local(&self) -> u64 {
        self.local
    }

    pub(super) fn add_sample(&mut self, offset: i64) {
        if self.offsets.len() == SAMPLES {
            self.offsets.pop_front();
        }
        self.offsets.push_back(offset);
    }

    /// Discards the samples, because the server's clock was paused or set.
    pub(super) fn reset(&mut self) {
        self.offsets.clear();
    }

    /// The server time at which a request made now will arrive, judged by the second slowest sample.
    fn arrival(&self) -> Option<i128> {
        let mut offsets: [_; SAMPLES] = core::array::from_fn(|place| self.offsets.get(place).copied());
        offsets.sort_unstable();
        Some(i128::from(self.local) + i128::from(offsets[SAMPLES - 2].or(offsets[SAMPLES - 1])?))
    }

    /// Advances the local time by `step`, and returns the time that a world now at `time` should move
    /// to.
    pub(super) fn step(&mut self, step: u64, time: u64) -> u64 {
        self.local = self.local.saturating_add(step);
        if self.is_paused {
            return time;
        }
        let (time, step) = (i128::from(time), i128::from(step));
        // A request may wait a frame before it is sent.
        let next = match self.arrival().map_or(0, |arrival| arrival + step.min(MAX_DRIFT / 4) - (time + step))
        {
            error if error > MAX_DRIFT => time + step + error,
            error if error < -MAX_DRIFT => time,
            error => time + step + error.clamp(-step / 10, step / 10),
        };
        next.try_into().unwrap_or(u64::MAX)
    }
}
