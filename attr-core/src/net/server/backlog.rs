//! How far behind a client is in reading its updates.

use crate::net::protocol::{MAX_TO_CLIENT, backlog_size};

/// Amounts are sums of the [`backlog_size`]s of messages.
#[derive(Default)]
pub(super) struct Backlog {
    sent: u64,
    acknowledged: u64,
    /// The part of the backlog that does not count against the limit. A client can acknowledge only
    /// whole updates, so one that is still downloading a large update has not stalled.
    exempt: u64,
    /// The exemption ends once this much is acknowledged.
    exempt_until: u64,
}

impl Backlog {
    /// Counts an update. The largest unacknowledged one is exempt, and so are full updates.
    pub(super) fn add(&mut self, message: &[u8], is_full: bool) {
        let backlog_size = backlog_size(message);
        self.sent += backlog_size;
        if is_full || backlog_size > self.exempt {
            let earlier = if is_full { self.exempt } else { 0 };
            (self.exempt, self.exempt_until) =
                ((earlier + backlog_size).min(MAX_TO_CLIENT as u64), self.sent);
        }
    }

    /// Whether a client can truthfully say that it has read this much.
    pub(super) fn can_acknowledge(&self, total: u64) -> bool {
        (self.acknowledged..=self.sent).contains(&total)
    }

    pub(super) fn acknowledge(&mut self, total: u64) {
        self.acknowledged = total;
        if total >= self.exempt_until {
            self.exempt = 0;
        }
    }

    pub(super) fn exceeds(&self, limit: usize) -> bool {
        self.sent - self.acknowledged > self.exempt.saturating_add(limit as u64)
    }
}
