//! One end of a connection's three channels, and their limits.

use std::{time::Duration, vec, vec::Vec};

use renet::{Bytes, ChannelConfig, ConnectionConfig, RenetClient, SendType};

use super::{Channel, UdpError};
use crate::net::{Settings, protocol::MAX_TO_CLIENT};

pub(super) const DEFAULT_BYTES_PER_TICK: usize = 256 << 10;
/// Each half of the budget must hold one of renet's slices, which are 1,200 bytes.
pub(super) const MIN_BYTES_PER_TICK: usize = 2_400;

const RELIABLE: u8 = Channel::Reliable as u8;
const UNRELIABLE: u8 = Channel::Unreliable as u8;
/// The channel of the server's and the client's own messages.
const REPLICATION: u8 = 2;

/// The bytes that a sender may have queued or unacknowledged.
const RELIABLE_BYTES: usize = 4 << 20;
const UNRELIABLE_BYTES: usize = 1 << 20;
const REQUEST_BYTES: usize = 1 << 20;

/// Room for the largest update, for another after a reload, and for the backlog behind them.
fn update_bytes(settings: &Settings) -> usize {
    settings.max_backlog.saturating_add(2 * MAX_TO_CLIENT)
}

pub(super) struct Channels {
    /// renet's name for either end of a connection.
    renet: RenetClient,
    replication_bytes: usize,
}

impl Channels {
    pub(super) fn of_host(settings: &Settings, bytes_per_tick: usize) -> Self {
        Self::new(bytes_per_tick, update_bytes(settings), REQUEST_BYTES)
    }

    pub(super) fn of_guest(settings: &Settings) -> Self {
        Self::new(DEFAULT_BYTES_PER_TICK, REQUEST_BYTES, update_bytes(settings))
    }

    fn new(bytes_per_tick: usize, replication_bytes: usize, peers_replication_bytes: usize) -> Self {
        // renet drops an unreliable message that the tick's budget has no room for. So that channel
        // goes first and holds only half a budget: it sends all that it accepts, and starves no other.
        let sending = configs(UNRELIABLE_BYTES.min(bytes_per_tick / 2), replication_bytes, RELIABLE_BYTES);
        // A receiver rounds each message up to whole slices, which can nearly double it.
        let receiving =
            configs(2 * UNRELIABLE_BYTES, peers_replication_bytes.saturating_mul(2), 2 * RELIABLE_BYTES);
        let mut renet = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: bytes_per_tick as u64,
            client_channels_config: sending,
            server_channels_config: receiving,
        });
        renet.set_connected();
        Self { renet, replication_bytes }
    }

    pub(super) fn advance(&mut self, elapsed: Duration) {
        self.renet.update(elapsed / self.backoff());
    }

    /// How many times longer than usual a message waits before it is repeated. When most packets are
    /// lost the link is full, and early repeats would crowd out what has not arrived yet. renet's
    /// waits are fixed, so its clock is slowed instead.
    fn backoff(&self) -> u32 {
        if self.renet.packet_loss() > 0.5 { 4 } else { 1 }
    }

    pub(super) fn receive_packet(&mut self, packet: &[u8]) {
        self.renet.process_packet(packet);
    }

    /// Takes out the packets of one tick.
    pub(super) fn take_packets(&mut self) -> Vec<Vec<u8>> {
        self.renet.get_packets_to_send()
    }

    /// Whether a reliable channel overflowed or a packet made no sense, which ends the connection.
    pub(super) fn has_failed(&self) -> bool {
        self.renet.is_disconnected()
    }

    pub(super) fn send_replication(&mut self, message: Vec<u8>) {
        self.renet.send_message(REPLICATION, message);
    }

    pub(super) fn next_replication(&mut self) -> Option<Bytes> {
        self.renet.receive_message(REPLICATION)
    }

    /// Queues one of the game's messages, if its channel has room.
    pub(super) fn send_message(&mut self, channel: Channel, message: &[u8]) -> Result<(), UdpError> {
        if !self.renet.can_send_message(channel as u8, message.len()) {
            return Err(UdpError::Full);
        }
        self.renet.send_message(channel as u8, message.to_vec());
        Ok(())
    }

    /// Takes out one of the game's messages.
    pub(super) fn next_message(&mut self) -> Option<Vec<u8>> {
        [RELIABLE, UNRELIABLE].into_iter().find_map(|id| self.renet.receive_message(id)).map(Vec::from)
    }

    /// Whether the other end has acknowledged all of the game's reliable messages.
    pub(super) fn has_delivered_messages(&self) -> bool {
        self.renet.channel_available_memory(RELIABLE) == RELIABLE_BYTES
    }

    pub(super) fn has_delivered_replication(&self) -> bool {
        self.renet.channel_available_memory(REPLICATION) == self.replication_bytes
    }

    pub(super) fn fail(&mut self) {
        self.renet.disconnect();
    }

    pub(super) fn bytes_sent_per_second(&self) -> f64 {
        self.renet.bytes_sent_per_sec() / f64::from(self.backoff())
    }

    pub(super) fn bytes_received_per_second(&self) -> f64 {
        self.renet.bytes_received_per_sec() / f64::from(self.backoff())
    }
}

/// The channels with their sizes in bytes, in the order in which they draw on a tick's budget.
fn configs(unreliable: usize, replication: usize, reliable: usize) -> Vec<ChannelConfig> {
    let ordered = |millis| SendType::ReliableOrdered { resend_time: Duration::from_millis(millis) };
    let config = |channel_id, max_memory_usage_bytes, send_type| ChannelConfig {
        channel_id,
        max_memory_usage_bytes,
        send_type,
    };
    vec![
        config(UNRELIABLE, unreliable, SendType::Unreliable),
        // A lost update holds up all that follow, so each is repeated before its loss is certain.
        config(REPLICATION, replication, ordered(80)),
        config(RELIABLE, reliable, ordered(200)),
    ]
}
