//! Reading events, and choosing which are recorded.

use super::world::World;
use crate::{
    AttributeType, EffectContext,
    world::base::{Event, LOOK_AHEAD, Topic},
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Takes out the events that wait, oldest first. As with `Vec::drain`, those that the iterator
    /// does not reach are dropped.
    #[inline]
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event<K, C>> {
        self.log.begin_reading();
        Drain(self)
    }

    /// Takes out the events that wait, and lends each to `read`, oldest first. It is faster than
    /// [`drain_events`](Self::drain_events), since no event is moved. If `read` panics, they all stay.
    #[inline]
    pub fn read_events(&mut self, read: impl FnMut(&Event<K, C>)) {
        self.log.begin_reading();
        self.log.iter().for_each(read);
        self.end_reading();
    }

    /// Takes out the oldest event. Unlike [`drain_events`](Self::drain_events), it leaves the world
    /// free to be used between one event and the next.
    #[inline]
    pub fn next_event(&mut self) -> Option<Event<K, C>> {
        if self.warmed == 0 {
            self.warm_events();
        }
        self.warmed = self.warmed.saturating_sub(1);
        self.log.pop()
    }

    /// A game that reads events one at a time is about to use their actors.
    fn warm_events(&mut self) {
        self.warmed = self.log.len().min(LOOK_AHEAD);
        self.log.begin_reading();
        self.state.actors.warm(self.log.iter().take(LOOK_AHEAD).map(|event| event.actor));
        if self.warmed == 0 {
            self.end_reading();
        }
    }

    fn end_reading(&mut self) {
        let was_burst = self.log.end_reading();
        self.scratch.causes.sweep_young();
        if was_burst {
            self.scratch.causes.trim();
        }
    }

    /// Records only these kinds of event from now on. At first all but [`Topic::PoolChanges`] are
    /// recorded, and they pile up until they are drained.
    pub fn listen_to(&mut self, topics: &[Topic]) {
        self.log.topics = topics.iter().copied().chain([Topic::Faults]).collect();
    }

    /// Leaves these pools out of [`Topic::PoolChanges`], in place of any that were left out before. The
    /// vital pool's entries mostly repeat the hits.
    pub fn ignore_pools(&mut self, pools: &[K]) {
        self.log.ignored_pools = pools.into();
    }

    /// Stops recording these kinds of event.
    pub fn ignore(&mut self, topics: &[Topic]) {
        let every = Topic::ALL.iter().copied().chain([Topic::PoolChanges]);
        let kept = every.filter(|topic| self.log.topics.has(*topic) && !topics.contains(topic));
        self.log.topics = kept.chain([Topic::Faults]).collect();
    }
}

struct Drain<'w, K: AttributeType, C: EffectContext>(&'w mut World<K, C>);

impl<K: AttributeType, C: EffectContext> Iterator for Drain<'_, K, C> {
    type Item = Event<K, C>;

    #[inline]
    fn next(&mut self) -> Option<Event<K, C>> {
        self.0.log.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.log.len(), Some(self.0.log.len()))
    }
}

impl<K: AttributeType, C: EffectContext> ExactSizeIterator for Drain<'_, K, C> {}

impl<K: AttributeType, C: EffectContext> Drop for Drain<'_, K, C> {
    fn drop(&mut self) {
        self.0.end_reading();
    }
}
