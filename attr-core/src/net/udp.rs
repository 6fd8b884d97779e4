//! A [`Server`](super::Server) and a [`Client`](super::Client) over UDP, by way of `renet` and
//! `renet_netcode`, which supply reliability, authentication and encryption.
//!
//! The same connection carries the game's own messages, such as where things are.

mod guest;
mod host;

use std::{
    error::Error,
    fmt, io,
    string::{String, ToString},
    time::{Duration, SystemTime},
    vec,
};

pub use guest::Guest;
pub use host::{Host, HostConfig};
use renet::{ChannelConfig, ConnectionConfig, SendType};
use renet_netcode::NetcodeTransportError;

use super::NetError;

/// `renet_netcode` takes no more.
const MOST_CLIENTS: usize = 1024;
/// Differences between builds are left to the handshake, which can say what they are.
const NETCODE_PROTOCOL: u64 = u64::from_le_bytes(*b"attr-udp");

/// How one of the game's own messages travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// It arrives once, and in order with the game's other reliable messages.
    Reliable,
    /// It may be lost, or overtake another.
    Unreliable,
}

const CHANNELS: [Channel; 2] = [Channel::Reliable, Channel::Unreliable];
const REPLICATION: u8 = 2;

fn connection_config() -> ConnectionConfig {
    let channels = |replication_bytes| {
        let ordered = |millis| SendType::ReliableOrdered { resend_time: Duration::from_millis(millis) };
        let channel = |channel_id, max_memory_usage_bytes, send_type| ChannelConfig {
            channel_id,
            max_memory_usage_bytes,
            send_type,
        };
        vec![
            // A lost update holds up all that follow, so each is repeated before its loss is certain.
            channel(REPLICATION, replication_bytes, ordered(80)),
            channel(Channel::Reliable as u8, 4 << 20, ordered(200)),
            channel(Channel::Unreliable as u8, 1 << 20, SendType::Unreliable),
        ]
    };
    ConnectionConfig {
        server_channels_config: channels(2 * super::protocol::MAX_TO_CLIENT),
        client_channels_config: channels(1 << 20),
        ..ConnectionConfig::default()
    }
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The secret with which a host, or its matchmaker, signs tickets.
#[derive(Clone)]
pub struct Key(pub [u8; 32]);

impl Key {
    /// A new key from the operating system's generator.
    #[must_use]
    pub fn random() -> Self {
        Self(renet_netcode::generate_random_bytes())
    }

    /// A ticket that lets `client` join the host at `address` for the next `lifetime`. Bring it to
    /// the player over a channel that is secure already, and pass it to [`Guest::join_with_ticket`].
    ///
    /// # Errors
    /// If the ticket cannot be encrypted.
    pub fn ticket(
        &self,
        client: super::ClientId,
        address: std::net::SocketAddr,
        lifetime: Duration,
    ) -> Result<vec::Vec<u8>, UdpError> {
        let (lifetime, timeout) = (lifetime.as_secs().min(u32::MAX.into()), 15);
        let token = renet_netcode::ConnectToken::generate(
            since_epoch(),
            NETCODE_PROTOCOL,
            lifetime,
            client.0,
            timeout,
            vec![address],
            None,
            &self.0,
        );
        let mut bytes = vec::Vec::new();
        token.map_err(UdpError::ticket)?.write(&mut bytes)?;
        Ok(bytes)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

/// Why a socket could not be used, or a message not sent.
#[derive(Debug)]
#[non_exhaustive]
pub enum UdpError {
    /// The socket failed.
    Io(io::Error),
    /// The bytes are no ticket, or one could not be made, for this reason.
    BadTicket(String),
    /// `max_clients` is not from 1 to 1,024.
    MaxClients,
    /// The host's message could not be read, which ended the connection.
    BadMessage(NetError),
    /// The other end is not connected.
    NotConnected,
    /// The channel has no room for the message. Nothing was sent.
    Full,
}

impl UdpError {
    fn ticket(why: impl fmt::Display) -> Self {
        Self::BadTicket(why.to_string())
    }

    fn transport(error: NetcodeTransportError) -> Self {
        Self::Io(if let NetcodeTransportError::IO(error) = error { error } else { io::Error::other(error) })
    }
}

impl From<io::Error> for UdpError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for UdpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::BadTicket(why) => write!(f, "the ticket cannot be used: {why}"),
            Self::MaxClients => write!(f, "`max_clients` must be from 1 to {MOST_CLIENTS}"),
            Self::BadMessage(error) => error.fmt(f),
            Self::NotConnected => f.write_str("the other end is not connected"),
            Self::Full => f.write_str("the channel has no room for the message"),
        }
    }
}

impl Error for UdpError {}
