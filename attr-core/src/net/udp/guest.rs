//! A client on a socket.

use std::{
    boxed::Box,
    fmt, io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    ops::{Deref, DerefMut},
    time::Duration,
    vec::Vec,
};

use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};

use super::{
    Channel, Key, NO_NETCODE_TIMEOUT, UdpError,
    channels::Channels,
    max_silence, since_epoch,
    socket::{self, Socket},
};
use crate::{
    AttributeType, EffectContext,
    net::{Client, ClientId, Closed},
};

/// How long the ticket lasts that a guest writes for itself, for a host that has no key.
const OWN_TICKET: Duration = Duration::from_secs(300);

/// A [`Client`], to which it derefs, on a UDP socket.
///
/// Each frame: [`poll`](Self::poll), [`advance`](Client::advance), act on the player's input, and
/// [`flush`](Self::flush). Dropping it disconnects. Leave the client's own `send` and `receive` to
/// those two.
pub struct Guest<K: AttributeType, C: EffectContext = ()> {
    client: Client<K, C>,
    channels: Channels,
    netcode: NetcodeClient,
    socket: Box<dyn Socket>,
}

impl<K: AttributeType, C: EffectContext> Guest<K, C> {
    /// Starts to join a host that has no key, as `id`. No two players may have the same id at once.
    ///
    /// # Errors
    /// If no socket can be opened.
    pub fn join(client: Client<K, C>, host: SocketAddr, id: ClientId) -> Result<Self, UdpError> {
        Self::join_on(client, host, id, bind_for(host)?)
    }

    /// As [`join`](Self::join), on a test's socket. It is no part of the API.
    #[doc(hidden)]
    pub fn join_on(
        client: Client<K, C>,
        host: SocketAddr,
        id: ClientId,
        socket: impl Socket + 'static,
    ) -> Result<Self, UdpError> {
        Self::open(client, Key::NONE.token(id, host, OWN_TICKET)?, Box::new(socket))
    }

    /// Starts to join the host that a [ticket](super::Key::ticket) is for.
    ///
    /// # Errors
    /// If the bytes are no ticket, or no socket can be opened.
    pub fn join_with_ticket(client: Client<K, C>, mut ticket: &[u8]) -> Result<Self, UdpError> {
        let mut token = ConnectToken::read(&mut ticket).map_err(UdpError::ticket)?;
        let host = token.server_addresses[0].ok_or_else(|| UdpError::ticket("it names no host"))?;
        if token.expire_timestamp < token.create_timestamp {
            return Err(UdpError::ticket("it expires before it was made"));
        }
        token.timeout_seconds = NO_NETCODE_TIMEOUT;
        Self::open(client, token, Box::new(bind_for(host)?))
    }

    fn open(
        client: Client<K, C>,
        connect_token: ConnectToken,
        socket: Box<dyn Socket>,
    ) -> Result<Self, UdpError> {
        let netcode = NetcodeClient::new(since_epoch(), ClientAuthentication::Secure { connect_token });
        let channels = Channels::of_guest(client.settings());
        Ok(Self { client, channels, netcode: netcode.map_err(UdpError::ticket)?, socket })
    }

    /// The id that the host knows it by.
    #[must_use]
    pub fn id(&self) -> ClientId {
        ClientId(self.netcode.client_id())
    }

    /// Reads the socket. `elapsed` is the real time since the last call. A connection that ends, or
    /// is never answered, is no error: see [`Client::closed`].
    ///
    /// # Errors
    /// If the socket fails; or if the host's message cannot be read, which ends the connection.
    pub fn poll(&mut self, elapsed: Duration) -> Result<(), UdpError> {
        self.channels.advance(elapsed);
        // The clock moves first, so that what arrived during a long frame counts as just heard.
        let sent = self.advance_netcode(elapsed);
        let received = socket::receive(&*self.socket, |datagram, sender| {
            if sender == self.netcode.server_addr()
                && let Some(packet) = self.netcode.process_packet(datagram)
            {
                self.channels.receive_packet(packet);
            }
        });
        // This answers the host's challenge, if one has just come.
        let answered = self.advance_netcode(Duration::ZERO);

        while let Some(message) = self.channels.next_replication() {
            if let Err(error) = self.client.receive(&message)
                && self.client.closed().is_none()
            {
                self.client.close(Closed::BadMessage, true);
                return Err(UdpError::BadMessage(error));
            }
        }
        let is_silent = self.netcode.time_since_last_received_packet() > max_silence(self.client.settings());
        if is_silent || self.channels.has_failed() {
            self.hang_up();
        }
        if self.netcode.is_disconnected() {
            self.client.close(Closed::Disconnected, false);
        }
        Ok(sent.and(received).and(answered)?)
    }

    /// Moves netcode's clock, and sends the packet of its handshake or its keep-alive if one is due.
    fn advance_netcode(&mut self, elapsed: Duration) -> io::Result<()> {
        self.netcode
            .update(elapsed)
            .map_or(Ok(()), |(datagram, host)| socket::send(&*self.socket, datagram, host))
    }

    /// Sends the client's requests, and the game's messages that wait.
    ///
    /// # Errors
    /// If the socket fails.
    pub fn flush(&mut self) -> Result<(), UdpError> {
        if !self.netcode.is_connected() {
            return Ok(());
        }
        // Word that the client has left waits for the game's messages, which it would overtake.
        if self.client.closed().is_none() || self.channels.has_delivered_messages() {
            self.client.send(|message| self.channels.send_replication(message.to_vec()));
        }
        Ok(self.send_packets()?)
    }

    fn send_packets(&mut self) -> io::Result<()> {
        for packet in self.channels.take_packets() {
            if let Ok((host, datagram)) = self.netcode.generate_payload_packet(&packet) {
                socket::send(&*self.socket, datagram, host)?;
            }
        }
        Ok(())
    }

    /// Ends the connection at once. If the host does not hear of it, it times out.
    fn hang_up(&mut self) {
        if !self.netcode.is_disconnected()
            && let Ok((host, datagram)) = self.netcode.disconnect()
        {
            _ = socket::send(&*self.socket, datagram, host);
        }
    }

    /// Queues one of the game's own messages for the host.
    ///
    /// # Errors
    /// If the client has not joined, or the channel is full.
    pub fn send_message(&mut self, channel: Channel, message: &[u8]) -> Result<(), UdpError> {
        if !self.client.is_connected() {
            return Err(UdpError::NotConnected);
        }
        self.channels.send_message(channel, message)
    }

    /// Takes out one of the game's own messages from the host. It may be about an actor that has
    /// not arrived yet, or has gone. Those that have arrived outlast the connection.
    pub fn next_message(&mut self) -> Option<Vec<u8>> {
        self.channels.next_message()
    }

    /// The bytes a second that it has lately received, with repeats and the game's messages.
    #[must_use]
    pub fn bytes_per_second(&self) -> f64 {
        self.channels.bytes_received_per_second()
    }
}

/// Opens a socket that can reach `host`.
fn bind_for(host: SocketAddr) -> io::Result<UdpSocket> {
    let own = match host.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    socket::bind((own, 0).into())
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
        _ = self.send_packets();
        self.hang_up();
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Guest<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest").field("id", &self.id()).field("client", &self.client).finish_non_exhaustive()
    }
}
