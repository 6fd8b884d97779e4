//! Deadlines, soonest first.

use alloc::collections::{BinaryHeap, VecDeque, vec_deque};
use core::{
    cmp::{Ordering, Reverse},
    iter::Take,
};

use super::{
    ids::{ActorId, Serial},
    time::Deadline,
};

/// A visitor of each deadline that something has.
pub(crate) type Deadlines<'a> = dyn FnMut(Option<Deadline>, Serial, Due) + 'a;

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

const LANES: usize = 8;
/// How many timers or events are looked ahead to at a time.
pub(crate) const LOOK_AHEAD: usize = 32;

/// Some timers that are about to be taken out.
pub(crate) type Upcoming<'a> = Take<vec_deque::Iter<'a, Timer>>;

/// Deadlines of one length arrive in order, so most join the back of a sorted lane, which is far
/// kinder to the cache than a heap. The heap takes the rest.
#[derive(Clone, Debug)]
pub(crate) struct TimerQueue {
    lanes: [VecDeque<Timer>; LANES],
    heap: BinaryHeap<Reverse<Timer>>,
    /// The time of each lane's first timer, and last of the heap's; `u64::MAX` if there is none.
    firsts: [u64; LANES + 1],
    /// The time of each lane's last timer; 0 if there is none.
    lasts: [u64; LANES],
    /// How many at the front of each lane have been shown ahead.
    shown: [usize; LANES],
    len: usize,
    /// The length after the last rebuild, when no timer was stale.
    fresh: usize,
}

impl Default for TimerQueue {
    fn default() -> Self {
        Self {
            lanes: Default::default(),
            heap: BinaryHeap::new(),
            firsts: [u64::MAX; LANES + 1],
            lasts: [0; LANES],
            shown: [0; LANES],
            len: 0,
            fresh: 0,
        }
    }
}

type ShowTimer<'a> = dyn FnMut(Timer) + 'a;

impl TimerQueue {
    pub(crate) fn push(&mut self, timer: Timer) {
        self.len += 1;
        let fits = |&lane: &usize| match self.lasts[lane].cmp(&timer.at) {
            Ordering::Equal => self.lanes[lane].back().is_none_or(|last| *last <= timer),
            order => order.is_lt(),
        };
        let lane = (0..LANES).find(fits).unwrap_or(LANES);
        self.firsts[lane] = self.firsts[lane].min(timer.at);
        if lane < LANES {
            self.lasts[lane] = timer.at;
            self.lanes[lane].push_back(timer);
        } else {
            self.heap.push(Reverse(timer));
        }
    }

    #[inline]
    fn first(&self, lane: usize) -> Option<&Timer> {
        self.lanes.get(lane).map_or_else(|| self.heap.peek().map(|first| &first.0), VecDeque::front)
    }

    /// Takes out the first timer, if it is due by `limit`. Now and then, `look_ahead` is shown
    /// those that follow it.
    pub(crate) fn pop_by(&mut self, limit: u64, look_ahead: &dyn Fn(Upcoming<'_>)) -> Option<Timer> {
        let at = self.firsts.into_iter().min().filter(|&at| at <= limit)?;
        let tied = (0..=LANES).filter(|&lane| self.firsts[lane] == at);
        let lane = tied.reduce(|best, lane| if self.first(lane) < self.first(best) { lane } else { best })?;
        let timer = if let Some(timers) = self.lanes.get_mut(lane) {
            if self.shown[lane] == 0 {
                self.shown[lane] = LOOK_AHEAD;
                look_ahead(timers.iter().take(LOOK_AHEAD));
            }
            self.shown[lane] -= 1;
            if timers.len() == 1 {
                self.lasts[lane] = 0;
            }
            timers.pop_front()
        } else {
            self.heap.pop().map(|Reverse(timer)| timer)
        };
        self.len -= 1;
        self.firsts[lane] = self.first(lane).map_or(u64::MAX, |timer| timer.at);
        timer
    }

    /// Whether enough timers may be stale to pay for looking through `actors` actors.
    #[inline]
    pub(crate) fn is_bloated(&self, actors: usize) -> bool {
        self.len > 2 * self.fresh + actors + 1024
    }

    /// Replaces every timer with those that `list` shows.
    pub(crate) fn rebuild(&mut self, list: &dyn Fn(&mut ShowTimer<'_>)) {
        self.heap.clear();
        self.lanes.iter_mut().for_each(VecDeque::clear);
        (self.firsts, self.lasts) = ([u64::MAX; LANES + 1], [0; LANES]);
        let lane = &mut self.lanes[0];
        list(&mut |timer| lane.push_back(timer));
        lane.make_contiguous().sort_unstable();
        if let Some((first, last)) = lane.front().zip(lane.back()) {
            (self.firsts[0], self.lasts[0]) = (first.at, last.at);
        }
        (self.len, self.fresh) = (lane.len(), lane.len());
    }
}
