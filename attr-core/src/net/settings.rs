//! The settings of a server or client.

use alloc::vec::Vec;
use core::time::Duration;

use crate::world::Topic;

/// The settings of a server or client. Start from the default, and give both ends the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How far a client may run ahead of its last update, and so how far in the future a request may be.
    /// One second by default.
    pub max_lead: Duration,
    /// How long a request may wait for a cooldown or cast that ends later than predicted because an
    /// earlier request arrived late. 300 ms by default.
    pub patience: Duration,
    /// How many requests a client may make per second, which is also the largest burst. Releases and
    /// cancels do not count. 240 by default.
    pub requests_per_second: u32,
    /// How long a client may be silent before it is dropped, on the world's clock. Ten seconds by
    /// default.
    pub timeout: Duration,
    /// The bytes that a client may leave unacknowledged, not counting the largest update among them or
    /// those that hold the whole world. 4 MiB by default.
    pub max_backlog: usize,
    /// The events that a client gets for actors that it does not own. All by default.
    pub topics: Vec<Topic>,
    /// The most actors that the server's world may ever hold at once, which bounds what a server
    /// can make a client allocate. 65,536 by default.
    pub max_actors: u32,
    /// Whether a client loads the content that its host reloads. If not, it disconnects. True by
    /// default.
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

/// The duration in nanoseconds, capped so that adding it to any time cannot overflow.
pub(super) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().min(1 << 61) as u64
}
