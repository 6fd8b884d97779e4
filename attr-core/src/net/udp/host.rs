//! A server on a socket.

use std::{
    boxed::Box,
    collections::{BTreeMap, VecDeque},
    fmt, io, iter,
    net::{Ipv4Addr, SocketAddr},
    ops::{Deref, DerefMut},
    time::Duration,
    vec,
    vec::Vec,
};

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::{
    Channel, Key, MOST_CLIENTS, NETCODE_PROTOCOL, UdpError,
    channels::{Channels, DEFAULT_BYTES_PER_TICK, MIN_BYTES_PER_TICK},
    connection::Connection,
    max_silence, since_epoch,
    socket::{self, Socket},
};
use crate::{
    AttributeType, EffectContext,
    net::{ClientId, Closed, Server, Settings},
    world::World,
};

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
    /// The most that one [`flush`](Host::flush) sends to one guest, with repeats and the game's
    /// messages. Unreliable messages may take half of it. 256 KiB by default, and at least 2,400.
    pub bytes_per_tick: usize,
    /// The server's.
    pub settings: Settings,
}

impl Default for HostConfig {
    fn default() -> Self {
        let address = (Ipv4Addr::LOCALHOST, 0).into();
        Self {
            address,
            public_address: None,
            key: None,
            max_clients: 64,
            bytes_per_tick: DEFAULT_BYTES_PER_TICK,
            settings: Settings::default(),
        }
    }
}

/// A [`Server`], to which it derefs, on a UDP socket.
///
/// Each tick: [`poll`](Self::poll), take the server's notices, [`advance`](Server::advance), play,
/// and [`flush`](Self::flush). Dropping it disconnects every client. Leave the server's own `send`
/// and `receive` to those two.
pub struct Host<K: AttributeType, C: EffectContext = ()> {
    server: Server<K, C>,
    netcode: NetcodeServer,
    socket: Box<dyn Socket>,
    /// Its address is the one that the socket was given.
    config: HostConfig,
    /// The time since the epoch, by the `elapsed` of each poll.
    polled_time: Duration,
    connections: BTreeMap<ClientId, Connection>,
    /// The game's messages from guests that left before it took them out. Oldest first.
    last_messages: VecDeque<(ClientId, VecDeque<Vec<u8>>)>,
}

impl<K: AttributeType, C: EffectContext> Host<K, C> {
    /// Starts to listen.
    ///
    /// # Errors
    /// If the address cannot be bound, or `max_clients` or `bytes_per_tick` is out of range.
    pub fn listen(world: &mut World<K, C>, mut config: HostConfig) -> Result<Self, UdpError> {
        let socket = socket::bind(config.address)?;
        config.address = socket.local_addr()?;
        Self::listen_on(world, config, socket)
    }

    /// As [`listen`](Self::listen), on a test's socket. It is no part of the API.
    #[doc(hidden)]
    pub fn listen_on(
        world: &mut World<K, C>,
        config: HostConfig,
        socket: impl Socket + 'static,
    ) -> Result<Self, UdpError> {
        if !(1..=MOST_CLIENTS).contains(&config.max_clients) {
            return Err(UdpError::MaxClients);
        } else if config.bytes_per_tick < MIN_BYTES_PER_TICK {
            return Err(UdpError::BytesPerTick);
        }
        let netcode = ServerConfig {
            current_time: since_epoch(),
            max_clients: config.max_clients,
            protocol_id: NETCODE_PROTOCOL,
            public_addresses: vec![config.public_address.unwrap_or(config.address)],
            authentication: config.key.as_ref().map_or(ServerAuthentication::Unsecure, |key| {
                ServerAuthentication::Secure { private_key: key.0 }
            }),
        };
        Ok(Self {
            server: Server::new(world, config.settings.clone()),
            polled_time: netcode.current_time,
            netcode: NetcodeServer::new(netcode),
            socket: Box::new(socket),
            config,
            connections: BTreeMap::new(),
            last_messages: VecDeque::new(),
        })
    }

    /// The address that it listens on, with the port that it was given.
    #[must_use]
    pub fn address(&self) -> SocketAddr {
        self.config.address
    }

    /// Reads the socket. `elapsed` is the real time since the last call. A client whose message
    /// cannot be read is disconnected.
    ///
    /// # Errors
    /// If the socket fails.
    pub fn poll(&mut self, world: &mut World<K, C>, elapsed: Duration) -> Result<(), UdpError> {
        // Tickets expire by the wall clock, even if `elapsed` leaves out time in which nothing polled.
        self.polled_time += elapsed;
        self.netcode.update(self.polled_time.max(since_epoch()).saturating_sub(self.netcode.current_time()));
        self.connections.values_mut().for_each(|connection| connection.advance(elapsed));
        let received = self.read_socket();

        let joined: Vec<ClientId> = self.server.clients().collect();
        for (&client, connection) in &mut self.connections {
            if self.netcode.time_since_last_received_packet(client.0) == Some(Duration::ZERO) {
                connection.note_heard();
            }
            while let Some(message) = connection.channels.next_replication() {
                if self.server.receive(world, client, &message).is_err() {
                    self.server.close(client, Closed::BadMessage);
                }
            }
            if connection.is_over(max_silence(&self.config.settings)) {
                self.server.disconnect(client);
            }
            if !self.server.is_open(client) && joined.binary_search(&client).is_ok() {
                let messages: VecDeque<_> = iter::from_fn(|| connection.channels.next_message()).collect();
                self.last_messages.extend((!messages.is_empty()).then_some((client, messages)));
            }
        }
        // A game that never takes its messages must not keep those of every guest that it ever had.
        self.last_messages.drain(..self.last_messages.len().saturating_sub(self.config.max_clients));

        self.connections.retain(|&client, connection| {
            let is_over = connection.is_over(max_silence(&self.config.settings));
            if is_over {
                hang_up(&mut self.netcode, &*self.socket, client, connection);
            } else {
                send_reply(&*self.socket, &self.netcode.update_client(client.0));
            }
            !is_over
        });
        Ok(received?)
    }

    fn read_socket(&mut self) -> io::Result<()> {
        socket::receive(&*self.socket, |datagram, sender| {
            let result = self.netcode.process_packet(sender, datagram);
            send_reply(&*self.socket, &result);
            match result {
                ServerResult::ClientConnected { client_id, .. } => {
                    let channels = Channels::of_host(&self.config.settings, self.config.bytes_per_tick);
                    self.connections.insert(ClientId(client_id), Connection::new(channels));
                    self.server.connect(ClientId(client_id));
                }
                ServerResult::Payload { client_id, payload } => {
                    let connection = self.connections.entry(ClientId(client_id));
                    connection.and_modify(|connection| connection.channels.receive_packet(payload));
                }
                ServerResult::ClientDisconnected { client_id, .. } => {
                    self.connections
                        .entry(ClientId(client_id))
                        .and_modify(|connection| connection.has_left = true);
                }
                ServerResult::None | ServerResult::PacketToSend { .. } => {}
            }
        })
    }

    /// Sends each client its update, and the game's messages that wait.
    pub fn flush(&mut self, world: &mut World<K, C>) {
        self.server.send(world, |client, message| {
            self.connections.entry(client).and_modify(|connection| connection.outbox.push(message.to_vec()));
        });
        for (&client, connection) in &mut self.connections {
            connection.queue(self.server.is_open(client));
            send_packets(&mut self.netcode, &*self.socket, client, connection);
        }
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
        let has_joined = self.server.clients().any(|joined| joined == client);
        let connection = self.connections.get_mut(&client).filter(|_| has_joined);
        connection.ok_or(UdpError::NotConnected)?.channels.send_message(channel, message)
    }

    /// Queues one of the game's own messages for every client that has joined. One that has no room
    /// for a reliable message is disconnected, and one that has none for an unreliable message goes
    /// without. [`send_message`](Self::send_message) refuses instead.
    pub fn broadcast(&mut self, channel: Channel, message: &[u8]) {
        for client in self.server.clients() {
            if let Some(connection) = self.connections.get_mut(&client)
                && connection.channels.send_message(channel, message).is_err()
                && channel == Channel::Reliable
            {
                connection.channels.fail();
            }
        }
    }

    /// Takes out one of the game's own messages from a client that has joined. The client may have
    /// left since it sent it. Its bytes are only that client's claim.
    pub fn next_message(&mut self) -> Option<(ClientId, Vec<u8>)> {
        if let Some((client, messages)) = self.last_messages.front_mut() {
            let next = messages.pop_front().map(|message| (*client, message));
            self.last_messages.pop_front_if(|(_, messages)| messages.is_empty());
            return next;
        }
        let mut clients = self.server.clients();
        clients.find_map(|client| Some((client, self.connections.get_mut(&client)?.channels.next_message()?)))
    }

    /// The bytes a second that a client has lately been sent, with repeats and the game's messages.
    #[must_use]
    pub fn bytes_per_second(&self, client: ClientId) -> f64 {
        self.connections.get(&client).map_or(0.0, |connection| connection.channels.bytes_sent_per_second())
    }
}

// A guest that cannot be sent to times out, and must not stop the host. So these ignore errors.

/// Sends the datagram that netcode has asked for, if any.
fn send_reply(socket: &dyn Socket, result: &ServerResult<'_, '_>) {
    if let ServerResult::PacketToSend { addr, payload }
    | ServerResult::ClientConnected { addr, payload, .. }
    | ServerResult::ClientDisconnected { addr, payload: Some(payload), .. } = result
    {
        _ = socket::send(socket, payload, *addr);
    }
}

fn send_packets(
    netcode: &mut NetcodeServer,
    socket: &dyn Socket,
    client: ClientId,
    connection: &mut Connection,
) {
    for packet in connection.channels.take_packets() {
        if let Ok((address, datagram)) = netcode.generate_payload_packet(client.0, &packet) {
            _ = socket::send(socket, datagram, address);
        }
    }
}

/// Sends what waits one last time, and ends the connection.
fn hang_up(netcode: &mut NetcodeServer, socket: &dyn Socket, client: ClientId, connection: &mut Connection) {
    connection.empty_outbox();
    send_packets(netcode, socket, client, connection);
    send_reply(socket, &netcode.disconnect(client.0));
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
        for (&client, connection) in &mut self.connections {
            hang_up(&mut self.netcode, &*self.socket, client, connection);
        }
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Host<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("address", &self.config.address)
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}
