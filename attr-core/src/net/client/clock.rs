//! Keeping a client's world just far enough ahead that its requests arrive in time.

use alloc::collections::VecDeque;

const SAMPLES: usize = 16;
/// Beyond this error the clock leaps or waits. Within it, it runs up to a tenth fast or slow.
const LEAP: i128 = 200_000_000;

/// All times are in nanoseconds.
#[derive(Default)]
pub(super) struct Clock {
    /// The sum of the steps.
    local: u64,
    /// For the latest messages: the server's time as each arrived, less `local` as it left.
    offsets: VecDeque<i64>,
    pub is_paused: bool,
}

impl Clock {
    pub(super) fn local(&self) -> u64 {
        self.local
    }

    pub(super) fn hear(&mut self, offset: i64) {
        if self.offsets.len() == SAMPLES {
            self.offsets.pop_front();
        }
        self.offsets.push_back(offset);
    }

    /// The offsets no longer hold, as the server's clock has stopped or been set.
    pub(super) fn forget(&mut self) {
        self.offsets.clear();
    }

    /// When a request that is made now will arrive, going by the slowest message but one.
    fn arrival(&self) -> Option<i128> {
        let mut offsets: [_; SAMPLES] = core::array::from_fn(|place| self.offsets.get(place).copied());
        offsets.sort_unstable();
        Some(i128::from(self.local) + i128::from(offsets[SAMPLES - 2].or(offsets[SAMPLES - 1])?))
    }

    /// Takes a step, and returns what a world that stands at `time` should advance to.
    pub(super) fn step(&mut self, step: u64, time: u64) -> u64 {
        self.local = self.local.saturating_add(step);
        if self.is_paused {
            return time;
        }
        let (time, step) = (i128::from(time), i128::from(step));
        // A request may wait a frame before it is sent.
        let next = match self.arrival().map_or(0, |arrival| arrival + step.min(LEAP / 4) - (time + step)) {
            error if error > LEAP => time + step + error,
            error if error < -LEAP => time,
            error => time + step + error.clamp(-step / 10, step / 10),
        };
        next.try_into().unwrap_or(u64::MAX)
    }
}
