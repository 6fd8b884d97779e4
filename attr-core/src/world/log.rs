//! Events that wait to be read.

use alloc::{collections::VecDeque, sync::Weak, vec::Vec};

use super::event::{Event, Topic, Topics};
use crate::AttributeType;

#[derive(Debug)]
pub(crate) struct Log<K: AttributeType, C> {
    pub events: VecDeque<Event<K, C>>,
    pub topics: Topics,
    /// A server's own copies, which the game neither drains nor turns off.
    pub tap: Vec<Event<K, C>>,
    pub tapped: Topics,
    /// How many of the next events are about actors that have been brought into the cache.
    pub warmed: usize,
    /// It lives as long as that server.
    pub tapper: Weak<()>,
}

/// A server serves one world, and not its clones.
impl<K: AttributeType, C: Clone> Clone for Log<K, C> {
    fn clone(&self) -> Self {
        Self { events: self.events.clone(), topics: self.topics, ..Self::default() }
    }
}

impl<K: AttributeType, C> Default for Log<K, C> {
    fn default() -> Self {
        let topics = Topic::ALL.iter().copied().collect();
        Self {
            events: VecDeque::new(),
            topics,
            tap: Vec::new(),
            tapped: Topics::default(),
            tapper: Weak::new(),
            warmed: 0,
        }
    }
}

impl<K: AttributeType, C: Clone> Log<K, C> {
    #[inline]
    pub(crate) fn wants(&self, topic: Topic) -> bool {
        self.topics.has(topic) | self.tapped.has(topic)
    }

    #[inline]
    pub(crate) fn record(&mut self, topic: Topic, event: Event<K, C>) {
        debug_assert_eq!(topic, event.kind.topic());
        if self.tapped.has(topic) && self.tapper.strong_count() > 0 {
            self.tap.push(event.clone());
        }
        if self.topics.has(topic) {
            self.events.push_back(event);
        }
    }
}
