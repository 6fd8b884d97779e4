//! Deadlines, soonest first.

use alloc::collections::{BinaryHeap, VecDeque, vec_deque};
use core::{
    cmp::{Ordering, Reverse},
    iter::Take,
};

use super::{
    ids::{ActorId, Serial},
    time::Moment,
};

/// Is shown each deadline that something has.
pub(super) type Deadlines<'a> = dyn FnMut(Option<Moment>, Serial, Due) + 'a;

/// What a deadline is for. Those of one serial that fall together run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Due {
    Tick,
    Interval,
    Regeneration,
    Expiry,
    Commit,
    Notify,
    CastTick,
    CastEnd,
    Recharge,
    Repeat,
    LaunchStart,
    LaunchEnd,
}

impl Due {
    /// At one instant: ticks, then expiries, then ability timers.
    #[inline]
    const fn phase(self) -> u8 {
        match self {
            Self::Tick | Self::Interval | Self::Regeneration => 0,
            Self::Expiry => 1,
            _ => 2,
        }
    }
}

/// A reminder to look at something. The state has the last word: if that no longer shows this
/// deadline, the timer does nothing. So timers are never cancelled, and never saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Timer {
    pub at: u64,
    pub serial: Serial,
    pub actor: ActorId,
    pub due: Due,
}

impl Ord for Timer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let tie = |timer: &Self| (timer.due.phase(), timer.serial, timer.due, timer.actor);
        self.at.cmp(&other.at).then_with(|| tie(self).cmp(&tie(other)))
    }
}

impl PartialOrd for Timer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

const LANES: usize = 4;
/// How many timers or events are looked ahead to at a time.
pub(crate) const LOOK_AHEAD: usize = 32;

/// Some timers that are about to be taken out.
pub(crate) type Upcoming<'a> = Take<vec_deque::Iter<'a, Timer>>;

/// Deadlines of one length arrive in order, so most join the back of a sorted lane, which is far
/// kinder to the cache than a heap. The heap takes the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    lanes: [VecDeque<Timer>; LANES],
    heap: BinaryHeap<Reverse<Timer>>,
    /// How many at the front of each lane have been shown ahead.
    shown: [usize; LANES],
    len: usize,
    /// The length after the last rebuild, when no timer was stale.
    fresh: usize,
}

impl Queue {
    #[inline]
    pub(crate) fn push(&mut self, timer: Timer) {
        self.len += 1;
        match self.lanes.iter_mut().find(|lane| lane.back().is_none_or(|last| *last <= timer)) {
            Some(lane) => lane.push_back(timer),
            None => self.heap.push(Reverse(timer)),
        }
    }

    /// Takes out the first timer, if it is due by `limit`. Now and then, `look_ahead` is shown
    /// those that follow it.
    #[inline]
    pub(crate) fn pop_by(&mut self, limit: u64, look_ahead: impl FnOnce(Upcoming<'_>)) -> Option<Timer> {
        let mut first = self.heap.peek().map(|Reverse(timer)| (timer, LANES));
        for (place, lane) in self.lanes.iter().enumerate() {
            if let Some(timer) = lane.front()
                && first.is_none_or(|(best, _)| timer < best)
            {
                first = Some((timer, place));
            }
        }
        let (_, place) = first.filter(|(timer, _)| timer.at <= limit)?;
        self.len -= 1;
        match self.lanes.get_mut(place) {
            Some(lane) => {
                if self.shown[place] == 0 {
                    self.shown[place] = LOOK_AHEAD.min(lane.len());
                    look_ahead(lane.iter().take(LOOK_AHEAD));
                }
                self.shown[place] -= 1;
                lane.pop_front()
            }
            None => self.heap.pop().map(|Reverse(timer)| timer),
        }
    }

    /// Whether enough timers may be stale to pay for looking through `actors` actors.
    #[inline]
    pub(crate) fn is_bloated(&self, actors: usize) -> bool {
        self.len > 2 * self.fresh + actors + 1024
    }

    /// Replaces every timer with those that `list` shows.
    pub(crate) fn rebuild(&mut self, list: impl FnOnce(&mut dyn FnMut(Timer))) {
        self.heap.clear();
        self.lanes.iter_mut().for_each(VecDeque::clear);
        let lane = &mut self.lanes[0];
        list(&mut |timer| lane.push_back(timer));
        lane.make_contiguous().sort_unstable();
        (self.len, self.fresh) = (lane.len(), lane.len());
    }
}
