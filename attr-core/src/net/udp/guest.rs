//! A client on a socket.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    ops::{Deref, DerefMut},
    time::Duration,
    vec::Vec,
};

use renet::RenetClient;
use renet_netcode::{ClientAuthentication, ConnectToken, NetcodeClientTransport, NetcodeTransportError};

use super::{CHANNELS, Channel, NETCODE_PROTOCOL, REPLICATION, UdpError, connection_config, since_epoch};
use crate::{
    AttributeType, EffectContext,
    net::{Client, ClientId, Closed},
};

/// A [`Client`], to which it derefs, on a UDP socket.
///
/// Each frame: [`poll`](Self::poll), [`advance`](Client::advance), act on the player's input, and
/// [`flush`](Self::flush). Dropping it disconnects. Leave the client's own `send` and `receive` to
/// those two.
pub struct Guest<K: AttributeType, C: EffectContext = ()> {
    client: Client<K, C>,
    renet: RenetClient,
    transport: NetcodeClientTransport,
}

impl<K: AttributeType, C: EffectContext> Guest<K, C> {
    /// Starts to join a host that has no key, as `id`. No two players may have the same id at once.
    ///
    /// # Errors
    /// If no socket can be opened.
    pub fn join(client: Client<K, C>, host: SocketAddr, id: ClientId) -> Result<Self, UdpError> {
        let unsecure = ClientAuthentication::Unsecure {
            protocol_id: NETCODE_PROTOCOL,
            client_id: id.0,
            server_addr: host,
            user_data: None,
        };
        Self::open(client, host, unsecure)
    }

    /// Starts to join the host that a [ticket](super::Key::ticket) is for.
    ///
    /// # Errors
    /// If the bytes are no ticket, or no socket can be opened.
    pub fn join_with_ticket(client: Client<K, C>, mut ticket: &[u8]) -> Result<Self, UdpError> {
        let connect_token = ConnectToken::read(&mut ticket).map_err(UdpError::ticket)?;
        let host = connect_token.server_addresses[0].ok_or_else(|| UdpError::ticket("it names no host"))?;
        Self::open(client, host, ClientAuthentication::Secure { connect_token })
    }

    fn open(
        client: Client<K, C>,
        host: SocketAddr,
        authentication: ClientAuthentication,
    ) -> Result<Self, UdpError> {
        let own = match host.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let transport =
            NetcodeClientTransport::new(since_epoch(), authentication, UdpSocket::bind((own, 0))?);
        Ok(Self {
            client,
            renet: RenetClient::new(connection_config()),
            transport: transport.map_err(UdpError::ticket)?,
        })
    }

    /// The id that the host knows it by.
    #[must_use]
    pub fn id(&self) -> ClientId {
        ClientId(self.transport.client_id())
    }

    /// Reads the socket. `elapsed` is the real time since the last call. A connection that ends, or
    /// is never answered, is no error: see [`Client::closed`].
    ///
    /// # Errors
    /// If the socket fails; or if the host's message cannot be read, which ends the connection.
    pub fn poll(&mut self, elapsed: Duration) -> Result<(), UdpError> {
        self.renet.update(elapsed);
        let outcome = self.transport.update(elapsed, &mut self.renet);
        while let Some(message) = self.renet.receive_message(REPLICATION) {
            if let Err(error) = self.client.receive(&message)
                && self.client.closed().is_none()
            {
                self.client.close(Closed::BadMessage, true);
                return Err(UdpError::BadMessage(error));
            }
        }
        self.judge(outcome)
    }

    /// Sends the client's requests, and the game's messages that wait.
    ///
    /// # Errors
    /// If the socket fails.
    pub fn flush(&mut self) -> Result<(), UdpError> {
        if !self.renet.is_connected() {
            return Ok(());
        }
        self.client.send(|message| self.renet.send_message(REPLICATION, message.to_vec()));
        let outcome = self.transport.send_packets(&mut self.renet);
        self.judge(outcome)
    }

    fn judge(&mut self, outcome: Result<(), NetcodeTransportError>) -> Result<(), UdpError> {
        match outcome {
            // Windows reports in this way that nothing listens yet. The transport goes on trying.
            Err(NetcodeTransportError::IO(error)) if error.kind() == std::io::ErrorKind::ConnectionReset => {}
            Err(NetcodeTransportError::IO(error)) => return Err(error.into()),
            Err(_) => self.client.close(Closed::Disconnected, false),
            Ok(()) => {}
        }
        Ok(())
    }

    /// Queues one of the game's own messages for the host.
    ///
    /// # Errors
    /// If the client has not joined, or the channel is full.
    pub fn send_message(&mut self, channel: Channel, message: &[u8]) -> Result<(), UdpError> {
        if !self.client.is_connected() {
            return Err(UdpError::NotConnected);
        } else if !self.renet.can_send_message(channel as u8, message.len()) {
            return Err(UdpError::Full);
        }
        self.renet.send_message(channel as u8, message.to_vec());
        Ok(())
    }

    /// Takes out one of the game's own messages from the host. It may be about an actor that has
    /// not arrived yet, or has gone.
    pub fn next_message(&mut self) -> Option<Vec<u8>> {
        CHANNELS.into_iter().find_map(|channel| self.renet.receive_message(channel as u8)).map(Vec::from)
    }

    /// The bytes a second that it has lately received, with repeats and the game's messages.
    #[must_use]
    pub fn bytes_per_second(&self) -> f64 {
        self.renet.bytes_received_per_sec()
    }
}

impl<K: AttributeType, C: EffectContext> Deref for Guest<K, C> {
    type Target = Client<K, C>;

    fn deref(&self) -> &Client<K, C> {
        &self.client
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for Guest<K, C> {
    fn deref_mut(&mut self) -> &mut Client<K, C> {
        &mut self.client
    }
}

impl<K: AttributeType, C: EffectContext> Drop for Guest<K, C> {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Guest<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest").field("id", &self.id()).field("client", &self.client).finish_non_exhaustive()
    }
}
