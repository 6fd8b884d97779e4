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

/// Greater than the rank of any timer.
const NEVER: u128 = u128::MAX;

impl Timer {
    /// Its place in the order, as one number: by time, then phase, then age. Ranks can be equal, since
    /// copies of a saved actor share serials, and then `Ord` decides.
    #[inline]
    fn rank(&self) -> u128 {
        let tie = u64::from(self.due.phase()) << 62 | self.serial.0.min((1 << 58) - 1) << 4 | self.due as u64;
        u128::from(self.at) << 64 | u128::from(tie)
    }
}

impl Ord for Timer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rank(), self.serial, self.actor).cmp(&(other.rank(), other.serial, other.actor))
    }
}

impl PartialOrd for Timer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

const LANES: usize = 12;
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
    /// The rank of each lane's first timer, or `NEVER`.
    firsts: [u128; LANES],
    /// The rank of each lane's last timer, or 0.
    lasts: [u128; LANES],
    /// The lanes from this one on are empty.
    used: usize,
    /// The lane that gave the last timer. While its first is below `bound`, no other need be looked at.
    lead: usize,
    bound: u128,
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
            firsts: [NEVER; LANES],
            used: 0,
            lead: 0,
            bound: 0,
            lasts: [0; LANES],
            shown: [0; LANES],
            len: 0,
            fresh: 0,
        }
    }
}

type ShowTimer<'a> = dyn FnMut(Timer) + 'a;

impl TimerQueue {
    #[inline]
    pub(crate) fn push(&mut self, timer: Timer) {
        self.len += 1;
        let rank = timer.rank();
        let lane = self.lasts.iter().position(|&last| last < rank);
        if lane != Some(self.lead) {
            self.bound = self.bound.min(rank);
        }
        if let Some(lane) = lane {
            (self.firsts[lane], self.lasts[lane]) = (self.firsts[lane].min(rank), rank);
            self.used = self.used.max(lane + 1);
            self.lanes[lane].push_back(timer);
        } else {
            self.heap.push(Reverse(timer));
        }
    }

    /// Takes out the first timer, if it is due by `limit`. Now and then, `look_ahead` is shown
    /// those that follow it.
    #[inline]
    pub(crate) fn pop_by(&mut self, limit: u64, look_ahead: impl Fn(Upcoming<'_>)) -> Option<Timer> {
        let (lane, least) = match self.firsts[self.lead] {
            first if first < self.bound => (self.lead, first),
            _ => self.find_first(),
        };
        if least == NEVER || (least >> 64) as u64 > limit {
            return None;
        }
        self.len -= 1;
        let Some(timers) = self.lanes.get_mut(lane) else { return self.heap.pop().map(|first| first.0) };
        if self.shown[lane] == 0 {
            self.shown[lane] = LOOK_AHEAD;
            look_ahead(timers.iter().take(LOOK_AHEAD));
        }
        self.shown[lane] -= 1;
        let timer = timers.pop_front();
        match timers.front() {
            Some(next) => self.firsts[lane] = next.rank(),
            None => (self.firsts[lane], self.lasts[lane]) = (NEVER, 0),
        }
        timer
    }

    /// When the first timer is due.
    #[inline]
    pub(crate) fn earliest(&self) -> Option<u64> {
        let in_heap = self.heap.peek().map_or(NEVER, |first| first.0.rank());
        let least = self.firsts[..self.used].iter().fold(in_heap, |least, &first| least.min(first));
        (least != NEVER).then_some((least >> 64) as u64)
    }

    #[cold]
    fn first(&self, lane: usize) -> Option<&Timer> {
        self.lanes.get(lane).map_or_else(|| self.heap.peek().map(|first| &first.0), VecDeque::front)
    }

    /// The lane that has the first timer, or `LANES` for the heap, and that timer's rank.
    fn find_first(&mut self) -> (usize, u128) {
        while self.used > 0 && self.firsts[self.used - 1] == NEVER {
            self.used -= 1;
        }
        let (mut lane, mut least) = (LANES, self.heap.peek().map_or(NEVER, |first| first.0.rank()));
        let mut second = NEVER;
        for (place, &first) in self.firsts[..self.used].iter().enumerate() {
            if first <= second && first != NEVER {
                second = first.max(least);
                if first < least || (first == least && self.first(place) < self.first(lane)) {
                    (lane, least) = (place, first);
                }
            }
        }
        (self.lead, self.bound) = if lane < LANES { (lane, second) } else { (0, 0) };
        (lane, least)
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
        (self.firsts, self.lasts) = ([NEVER; LANES], [0; LANES]);
        let lane = &mut self.lanes[0];
        list(&mut |timer| lane.push_back(timer));
        lane.make_contiguous().sort_unstable();
        if let Some((first, last)) = lane.front().zip(lane.back()) {
            (self.firsts[0], self.lasts[0]) = (first.rank(), last.rank());
        }
        (self.used, self.bound) = (1, 0);
        (self.len, self.fresh) = (lane.len(), lane.len());
    }
}
