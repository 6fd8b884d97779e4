//! A server on a socket.

use std::{
    collections::BTreeMap,
    fmt,
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    ops::{Deref, DerefMut},
    time::Duration,
    vec,
    vec::Vec,
};

use renet::RenetServer;
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::{
    CHANNELS, Channel, Key, MOST_CLIENTS, NETCODE_PROTOCOL, REPLICATION, UdpError, connection_config,
    since_epoch,
};
use crate::{
    AttributeType, EffectContext,
    net::{ClientId, Closed, Server, Settings},
    world::World,
};

/// How long a closed connection is kept, so that the reason can reach its client.
const LINGER: Duration = Duration::from_secs(1);

/// Where a host listens, and whom it lets in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostConfig {
    /// By default a free port on loopback, which no other machine can reach.
    pub address: SocketAddr,
    /// The address that tickets name, if that is not the one that it listens on.
    pub public_address: Option<SocketAddr>,
    /// With a key, only those who hold a [ticket](Key::ticket) can join. Without one, the default,
    /// anyone can under any id, and an eavesdropper can read the traffic: that suits a trusted LAN.
    pub key: Option<Key>,
    /// 64 by default, and at most 1,024.
    pub max_clients: usize,
    /// The server's.
    pub settings: Settings,
}

impl Default for HostConfig {
    fn default() -> Self {
        let address = (Ipv4Addr::LOCALHOST, 0).into();
        Self { address, public_address: None, key: None, max_clients: 64, settings: Settings::default() }
    }
}

/// A [`Server`], to which it derefs, on a UDP socket.
///
/// Each tick: [`poll`](Self::poll), take the server's notices, [`advance`](Server::advance), play,
/// and [`flush`](Self::flush). Dropping it disconnects every client. Leave the server's own `send`
/// and `receive` to those two.
pub struct Host<K: AttributeType, C: EffectContext = ()> {
    server: Server<K, C>,
    renet: RenetServer,
    transport: NetcodeServerTransport,
    address: SocketAddr,
    /// Each connection, with how long ago the server closed it, if it has.
    connections: BTreeMap<ClientId, Option<Duration>>,
}

impl<K: AttributeType, C: EffectContext> Host<K, C> {
    /// Starts to listen.
    ///
    /// # Errors
    /// If the address cannot be bound, or `max_clients` is out of range.
    pub fn listen(world: &mut World<K, C>, config: HostConfig) -> Result<Self, UdpError> {
        if !(1..=MOST_CLIENTS).contains(&config.max_clients) {
            return Err(UdpError::MaxClients);
        }
        let socket = UdpSocket::bind(config.address)?;
        let address = socket.local_addr()?;
        let netcode = ServerConfig {
            current_time: since_epoch(),
            max_clients: config.max_clients,
            protocol_id: NETCODE_PROTOCOL,
            public_addresses: vec![config.public_address.unwrap_or(address)],
            authentication: config.key.map_or(ServerAuthentication::Unsecure, |key| {
                ServerAuthentication::Secure { private_key: key.0 }
            }),
        };
        Ok(Self {
            transport: NetcodeServerTransport::new(netcode, socket)?,
            server: Server::new(world, config.settings),
            renet: RenetServer::new(connection_config()),
            address,
            connections: BTreeMap::new(),
        })
    }

    /// The address that it listens on, with the port that it was given.
    #[must_use]
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Reads the socket. `elapsed` is the real time since the last call. A client whose message
    /// cannot be read is disconnected.
    ///
    /// # Errors
    /// If the socket fails.
    pub fn poll(&mut self, world: &mut World<K, C>, elapsed: Duration) -> Result<(), UdpError> {
        self.renet.update(elapsed);
        self.transport.update(elapsed, &mut self.renet).map_err(UdpError::transport)?;
        while let Some(event) = self.renet.get_event() {
            match event {
                renet::ServerEvent::ClientConnected { client_id } => {
                    self.connections.insert(ClientId(client_id), None);
                    self.server.connect(ClientId(client_id));
                }
                renet::ServerEvent::ClientDisconnected { client_id, .. } => {
                    self.connections.remove(&ClientId(client_id));
                    self.server.disconnect(ClientId(client_id));
                }
            }
        }
        for (&client, closed) in &mut self.connections {
            while let Some(message) = self.renet.receive_message(client.0, REPLICATION) {
                if self.server.receive(world, client, &message).is_err() {
                    self.server.close(client, Closed::BadMessage);
                }
            }
            if !self.server.is_open(client) {
                *closed = Some(closed.map_or(Duration::ZERO, |since| since.saturating_add(elapsed)));
                if *closed > Some(LINGER) {
                    self.renet.disconnect(client.0);
                }
            }
        }
        Ok(())
    }

    /// Sends each client its update, and the game's messages that wait.
    pub fn flush(&mut self, world: &mut World<K, C>) {
        self.server.send(world, |client, message| {
            if self.connections.contains_key(&client) {
                self.renet.send_message(client.0, REPLICATION, message.to_vec());
            }
        });
        self.transport.send_packets(&mut self.renet);
    }

    /// Queues one of the game's own messages for a client.
    ///
    /// # Errors
    /// If the client has not joined, or the channel is full.
    pub fn send_message(
        &mut self,
        client: ClientId,
        channel: Channel,
        message: &[u8],
    ) -> Result<(), UdpError> {
        if !self.server.clients().any(|joined| joined == client) {
            return Err(UdpError::NotConnected);
        } else if !self.renet.can_send_message(client.0, channel as u8, message.len()) {
            return Err(UdpError::Full);
        }
        self.renet.send_message(client.0, channel as u8, message.to_vec());
        Ok(())
    }

    /// Queues one of the game's own messages for every client that has joined. One that has no room
    /// for a reliable message is disconnected.
    pub fn broadcast(&mut self, channel: Channel, message: &[u8]) {
        self.server
            .clients()
            .for_each(|client| self.renet.send_message(client.0, channel as u8, message.to_vec()));
    }

    /// Takes out one of the game's own messages from a client that has joined. Its bytes are only
    /// that client's claim.
    pub fn next_message(&mut self) -> Option<(ClientId, Vec<u8>)> {
        let mut sources = self.server.clients().flat_map(|client| CHANNELS.map(|channel| (client, channel)));
        sources.find_map(|(client, channel)| {
            Some((client, self.renet.receive_message(client.0, channel as u8)?.into()))
        })
    }

    /// The bytes a second that a client has lately been sent, with repeats and the game's messages.
    #[must_use]
    pub fn bytes_per_second(&self, client: ClientId) -> f64 {
        self.renet.bytes_sent_per_sec(client.0)
    }
}

impl<K: AttributeType, C: EffectContext> Deref for Host<K, C> {
    type Target = Server<K, C>;

    fn deref(&self) -> &Server<K, C> {
        &self.server
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for Host<K, C> {
    fn deref_mut(&mut self) -> &mut Server<K, C> {
        &mut self.server
    }
}

impl<K: AttributeType, C: EffectContext> Drop for Host<K, C> {
    fn drop(&mut self) {
        self.transport.disconnect_all(&mut self.renet);
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Host<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("address", &self.address)
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}
