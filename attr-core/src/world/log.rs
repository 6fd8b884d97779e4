//! Events that wait to be read.

use alloc::{collections::VecDeque, sync::Weak, vec::Vec};
use core::mem;

use super::base::{Event, Topic, Topics};
use crate::AttributeType;

/// The log keeps room for this many events, however few there are.
const SPARE_ROOM: usize = 1 << 13;

#[derive(Clone, Debug)]
pub(crate) struct EventLog<K: AttributeType, C> {
    pub topics: Topics,
    /// The pools that [`Topic::PoolChanges`] leaves out.
    pub ignored_pools: Vec<K>,
    /// Those that the game has begun to take out, which are the oldest.
    reading: VecDeque<Event<K, C>>,
    /// A `Vec`, unlike a queue, lets an event be built where it will lie.
    newer: Vec<Event<K, C>>,
    /// How many events there were when the game began to read them, this time and the last.
    batches: [usize; 2],
}

/// A server's own copies of events, which the game neither drains nor turns off.
#[derive(Debug)]
pub(crate) struct Tap<K: AttributeType, C> {
    pub events: Vec<Event<K, C>>,
    pub topics: Topics,
    /// It lives as long as that server.
    pub owner: Weak<()>,
    /// It lives as long as the last server that advanced the world.
    pub clock_owner: Weak<()>,
}

impl<K: AttributeType, C> Tap<K, C> {
    /// The most events that wait, even if the game never calls the server.
    const CAPACITY: usize = 1 << 17;

    /// When it is full, it drops all that wait. Clients then get only the later events, as one that
    /// has just joined does, and work the earlier starts and ends out from the state.
    pub(crate) fn push(&mut self, event: Event<K, C>) {
        if self.events.len() == Self::CAPACITY {
            self.events.clear();
        }
        self.events.push(event);
    }
}

impl<K: AttributeType, C> Default for Tap<K, C> {
    fn default() -> Self {
        Self { events: Vec::new(), topics: Topics::default(), owner: Weak::new(), clock_owner: Weak::new() }
    }
}

impl<K: AttributeType, C> Default for EventLog<K, C> {
    fn default() -> Self {
        Self {
            topics: Topic::ALL.iter().copied().collect(),
            ignored_pools: Vec::new(),
            reading: VecDeque::new(),
            newer: Vec::new(),
            batches: [0; 2],
        }
    }
}

impl<K: AttributeType, C> EventLog<K, C> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.reading.len() + self.newer.len()
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Event<K, C>> + Clone {
        self.reading.iter().chain(&self.newer)
    }

    /// Adds an event, which the compiler builds where it will lie.
    #[inline(always)]
    pub(crate) fn push_with(&mut self, build: impl FnOnce() -> Event<K, C>) {
        if self.newer.len() == self.newer.capacity() {
            self.grow();
        }
        let event = build();
        // There is always room. The test rids `push` of its path that grows, which would need a copy.
        if self.newer.len() == self.newer.capacity() { mem::forget(event) } else { self.newer.push(event) }
    }

    #[cold]
    fn grow(&mut self) {
        self.newer.reserve(1);
    }

    /// The event that was just pushed. It stays in the log only if the game listens to its topic.
    pub(crate) fn copy_newest(&mut self, topic: Topic) -> Option<Event<K, C>>
    where
        C: Clone,
    {
        if self.topics.has(topic) { self.newer.last().cloned() } else { self.newer.pop() }
    }

    /// Takes out the oldest event.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Event<K, C>> {
        if self.reading.is_empty() {
            self.swap_buffers();
        }
        self.reading.pop_front()
    }

    #[cold]
    fn swap_buffers(&mut self) {
        let newer = mem::replace(&mut self.newer, mem::take(&mut self.reading).into());
        self.reading = newer.into();
    }

    /// Notes that the game is about to read the waiting events.
    #[inline]
    pub(crate) fn begin_reading(&mut self) {
        self.batches[0] = self.batches[0].max(self.len());
    }

    /// Empties the log. If the events were a burst, far more than the last time, it gives their memory
    /// back and returns `true`.
    pub(crate) fn end_reading(&mut self) -> bool {
        self.reading.clear();
        self.newer.clear();
        if self.reading.capacity() > self.newer.capacity() {
            self.swap_buffers();
        }
        let [now, last] = self.batches;
        if now > 0 {
            self.batches = [0, now];
        }
        let room = SPARE_ROOM.max(4 * now.min(last));
        let is_burst = now > 0 && self.newer.capacity() > 2 * room;
        if is_burst {
            self.newer.shrink_to(room);
            self.reading.shrink_to(room);
        }
        is_burst
    }
}
