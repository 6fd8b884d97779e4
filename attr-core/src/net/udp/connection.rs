//! What a host keeps of one guest, from the end of netcode's handshake until it is dropped.

use std::{time::Duration, vec::Vec};

use super::channels::Channels;

/// The longest that a closed connection is kept, for its last messages to reach the guest.
const LINGER: Duration = Duration::from_secs(10);
/// The silence after which a closed connection is given up.
const LINGER_SILENCE: Duration = Duration::from_secs(1);

pub(super) struct Connection {
    pub channels: Channels,
    /// The server's messages that are not in their channel yet.
    pub outbox: Vec<Vec<u8>>,
    /// The guest has said that it is leaving.
    pub has_left: bool,
    silence: Duration,
    /// How long ago the server closed it, if it has.
    closed_for: Option<Duration>,
}

impl Connection {
    pub(super) fn new(channels: Channels) -> Self {
        Self { channels, outbox: Vec::new(), has_left: false, silence: Duration::ZERO, closed_for: None }
    }

    pub(super) fn advance(&mut self, elapsed: Duration) {
        self.channels.advance(elapsed);
        self.silence += elapsed;
        self.closed_for = self.closed_for.map(|time| time + elapsed);
    }

    pub(super) fn note_heard(&mut self) {
        self.silence = Duration::ZERO;
    }

    /// Queues the server's messages. Word that the connection is closed waits until the game's
    /// reliable messages have arrived, since it would overtake them on its own channel.
    pub(super) fn queue(&mut self, is_open: bool) {
        if !is_open {
            self.closed_for.get_or_insert_default();
        }
        if is_open || self.channels.has_delivered_messages() {
            self.empty_outbox();
        }
    }

    pub(super) fn empty_outbox(&mut self) {
        self.outbox.drain(..).for_each(|message| self.channels.send_replication(message));
    }

    pub(super) fn is_over(&self, max_silence: Duration) -> bool {
        let has_expired = match self.closed_for {
            None => self.silence > max_silence,
            Some(time) => {
                let is_delivered = self.outbox.is_empty() && self.channels.has_delivered_replication();
                is_delivered || time > LINGER || time.min(self.silence) > LINGER_SILENCE
            }
        };
        has_expired || self.has_left || self.channels.has_failed()
    }
}
