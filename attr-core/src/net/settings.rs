//! Limits and choices.

use alloc::vec::Vec;
use core::time::Duration;

use crate::world::Topic;

/// Limits and choices. Start from the default, and give both ends the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How far a client may run ahead of the last state that it was sent, and so how far ahead a
    /// request may be dated. One second by default.
    pub max_lead: Duration,
    /// How long a request waits for a cooldown or a cast to end, when an earlier request came late
    /// and put that off. 300 ms by default.
    pub patience: Duration,
    /// The requests that a client may make in a second, and at once. Releases and cancels are free.
    /// 240 by default.
    pub requests_per_second: u32,
    /// How long, on the world's clock, a client may be silent. Ten seconds by default.
    pub timeout: Duration,
    /// The bytes that a client may leave unacknowledged, not counting the largest update among them or
    /// those that hold the whole world. 4 MiB by default.
    pub max_backlog: usize,
    /// The events that a client is sent of actors that it does not own. All by default.
    pub topics: Vec<Topic>,
    /// The most actors that the server's world may ever hold at once, which bounds what a server
    /// can make a client allocate. 65,536 by default.
    pub max_actors: u32,
    /// Whether a client takes the content that its host reloads, or leaves. It does by default.
    pub follows_reloads: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_lead: Duration::from_secs(1),
            patience: Duration::from_millis(300),
            requests_per_second: 240,
            timeout: Duration::from_secs(10),
            max_backlog: 4 << 20,
            topics: Topic::ALL.to_vec(),
            max_actors: 1 << 16,
            follows_reloads: true,
        }
    }
}

/// In nanoseconds, and small enough to be added to any time.
pub(super) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().min(1 << 61) as u64
}
