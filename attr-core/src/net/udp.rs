//! A [`Server`](super::Server) and a [`Client`](super::Client) over UDP, by way of `renet` and
//! `renetcode`, which supply reliability, authentication and encryption.
//!
//! The same connection carries the game's own messages, such as where things are.

mod channels;
mod connection;
mod guest;
mod host;
mod socket;

use std::{
    error::Error,
    fmt, io,
    net::SocketAddr,
    string::{String, ToString},
    time::{Duration, SystemTime},
    vec,
};

pub use guest::Guest;
pub use host::{Host, HostConfig};
use renetcode::ConnectToken;
#[doc(hidden)]
pub use socket::Socket;

use super::{ClientId, NetError, Settings};

/// `renetcode` takes no more.
const MOST_CLIENTS: usize = 1024;
/// Differences between builds are left to the handshake, which can say what they are.
const NETCODE_PROTOCOL: u64 = u64::from_le_bytes(*b"attr-udp");
/// Turns netcode's own timeout off. It is written in a ticket, whose maker has no `Settings`.
const NO_NETCODE_TIMEOUT: i32 = -1;

/// How one of the game's own messages travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// It arrives once, and in order with the game's other reliable messages.
    Reliable,
    /// It may be lost, or overtake another.
    Unreliable,
}

/// The silence, in real time, after which either end gives a connection up. It is longer than the
/// server's own timeout, which tells the client why, but does not count while the world is paused.
fn max_silence(settings: &Settings) -> Duration {
    settings.timeout.saturating_add(Duration::from_secs(5)).max(Duration::from_secs(15))
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The secret with which a host, or its matchmaker, signs tickets.
#[derive(Clone)]
pub struct Key(pub [u8; 32]);

impl Key {
    /// The key of a netcode server that was given none.
    const NONE: Self = Self([0; 32]);

    /// A new key from the operating system's generator.
    #[must_use]
    pub fn random() -> Self {
        Self(renetcode::generate_random_bytes())
    }

    /// A ticket that lets `client` join the host at `address` for the next `lifetime`. Bring it to
    /// the player over a channel that is secure already, and pass it to [`Guest::join_with_ticket`].
    /// It works once, so a player who comes back needs another.
    ///
    /// # Errors
    /// If the ticket cannot be encrypted.
    pub fn ticket(
        &self,
        client: ClientId,
        address: SocketAddr,
        lifetime: Duration,
    ) -> Result<vec::Vec<u8>, UdpError> {
        let mut bytes = vec::Vec::new();
        self.token(client, address, lifetime)?.write(&mut bytes)?;
        Ok(bytes)
    }

    fn token(
        &self,
        client: ClientId,
        host: SocketAddr,
        lifetime: Duration,
    ) -> Result<ConnectToken, UdpError> {
        ConnectToken::generate(
            since_epoch(),
            NETCODE_PROTOCOL,
            lifetime.as_secs().min(u32::MAX.into()),
            client.0,
            NO_NETCODE_TIMEOUT,
            vec![host],
            None,
            &self.0,
        )
        .map_err(UdpError::ticket)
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
    /// `bytes_per_tick` is under 2,400.
    BytesPerTick,
}

impl UdpError {
    fn ticket(why: impl fmt::Display) -> Self {
        Self::BadTicket(why.to_string())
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
            Self::BytesPerTick => {
                write!(f, "`bytes_per_tick` must be at least {}", channels::MIN_BYTES_PER_TICK)
            }
        }
    }
}

impl Error for UdpError {}
