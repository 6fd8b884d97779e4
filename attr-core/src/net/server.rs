//! The server: it runs clients' requests on the game's world, and replicates that world.

mod backlog;
mod event_batch;
mod peer;
mod requests;
mod snapshot_cache;
mod update;

use alloc::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Weak},
    vec::Vec,
};
use core::fmt;

use event_batch::EventBatch;
use peer::{Interest, Peer};
use snapshot_cache::{Changed, SnapshotCache};
use update::Buffers;

use super::{ClientId, Closed, NetError, Settings, protocol::Fingerprint, visibility::NetSchema};
use crate::{
    AttributeType, EffectContext,
    world::{ActorId, Rules, Topic, World},
};

/// The events that wait for [`Server::send`] are dropped once both of these limits are passed. Either
/// alone would also catch a game that sends seldom, or one very busy tick.
const MAX_UNSENT_TICKS: usize = 256;
const MAX_UNSENT_EVENTS: usize = 16_384;

/// Something that happened to a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerNotice {
    /// The client passed the handshake. The next [`send`](Server::send) gives it the world, so set what
    /// it owns and sees now.
    Joined(ClientId),
    /// The client's connection ended, or its handshake was refused.
    Left(ClientId, Closed),
}

/// Replicates a [`World`] to clients, and runs their requests.
///
/// The game keeps its world and changes it directly, so a host needs no connection to itself. Each tick,
/// pass in the messages that arrived with [`receive`](Self::receive), call [`advance`](Self::advance)
/// instead of [`World::advance`], and finish with [`send`](Self::send). The server notices by itself
/// when the world is reloaded or replaced.
pub struct Server<K: AttributeType, C: EffectContext = ()> {
    settings: Settings,
    rules: Rules<K, C>,
    fingerprint: Fingerprint,
    net_schema: NetSchema<K>,
    /// The world copies its events for the server as long as this is alive.
    tap_token: Arc<()>,
    /// Its world [is served](World::is_served) as long as this is alive.
    clock_token: Arc<()>,
    owners: BTreeMap<ActorId, ClientId>,
    peers: BTreeMap<ClientId, Peer<K, C>>,
    notices: VecDeque<ServerNotice>,
    /// Closed connections whose clients have not yet been sent the reason.
    unsent_closes: Vec<(ClientId, Closed)>,
    /// Actors that lost their client, and whose held keys the next `advance` releases.
    keys_to_release: Vec<ActorId>,
    is_paused: bool,
    /// The calls of `advance` since the last `send`.
    unsent_ticks: usize,
    cache: SnapshotCache,
    changed: Changed,
    batch: EventBatch,
    buffers: Buffers,
}

impl<K: AttributeType, C: EffectContext> Server<K, C> {
    /// Creates a server with no clients. A world can have one server at a time.
    #[must_use]
    pub fn new(world: &mut World<K, C>, settings: Settings) -> Self {
        let mut server = Self {
            settings,
            rules: world.rules.clone(),
            fingerprint: Fingerprint::of(&world.rules.bound),
            net_schema: NetSchema::of(&world.rules.bound),
            tap_token: Arc::new(()),
            clock_token: Arc::new(()),
            owners: BTreeMap::new(),
            peers: BTreeMap::new(),
            notices: VecDeque::new(),
            unsent_closes: Vec::new(),
            keys_to_release: Vec::new(),
            is_paused: false,
            unsent_ticks: 0,
            cache: SnapshotCache::default(),
            changed: Changed::default(),
            batch: EventBatch::default(),
            buffers: Buffers::default(),
        };
        server.sync_with(world);
        server
    }

    /// Opens a connection, replacing any that the client has. The client must then pass the handshake.
    pub fn connect(&mut self, client: ClientId) {
        self.disconnect(client);
        self.unsent_closes.retain(|&(gone, _)| gone != client);
        self.peers.insert(client, Peer::new(&self.settings));
    }

    /// Ends a client's connection, if it has one, and releases its held keys. It still owns its actors.
    pub fn disconnect(&mut self, client: ClientId) {
        self.close(client, Closed::Disconnected);
    }

    pub(super) fn close(&mut self, client: ClientId, reason: Closed) {
        if self.peers.remove(&client).is_some() {
            self.notices.push_back(ServerNotice::Left(client, reason));
            self.unsent_closes.push((client, reason));
            self.keys_to_release
                .extend(self.owners.iter().filter(|(_, owner)| **owner == client).map(|(actor, _)| actor));
            if !self.has_clients() {
                // Dropping the token stops the world from copying its events.
                self.tap_token = Arc::new(());
            }
        }
    }

    #[cfg(feature = "renet")]
    pub(super) fn is_open(&self, client: ClientId) -> bool {
        self.peers.contains_key(&client)
    }

    /// The clients that have passed the handshake, in the order of their ids.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.peers.iter().filter(|(_, peer)| peer.has_joined()).map(|(&client, _)| client)
    }

    fn has_clients(&self) -> bool {
        self.clients().next().is_some()
    }

    /// Removes and returns the oldest notice. Notices accumulate until they are taken.
    pub fn next_notice(&mut self) -> Option<ServerNotice> {
        self.notices.pop_front()
    }

    /// Sets or clears an actor's owner, which need not be connected. Only the owner may make requests
    /// for the actor. It also predicts the actor, and always sees it.
    pub fn set_owner(&mut self, actor: ActorId, owner: impl Into<Option<ClientId>>) {
        let owner = owner.into();
        let former = match owner {
            Some(owner) => self.owners.insert(actor, owner),
            None => self.owners.remove(&actor),
        };
        if former != owner {
            self.keys_to_release.extend(former.map(|_| actor));
        }
    }

    /// The client that owns an actor.
    #[must_use]
    pub fn owner(&self, actor: ActorId) -> Option<ClientId> {
        self.owners.get(&actor).copied()
    }

    /// Limits what a client sees to these actors and its own. Stale ids are ignored.
    ///
    /// # Errors
    /// If the client is not connected.
    pub fn set_visible(
        &mut self,
        client: ClientId,
        actors: impl IntoIterator<Item = ActorId>,
    ) -> Result<(), NetError> {
        let peer = self.peer(client)?;
        let mut actors: Vec<_> = actors.into_iter().collect();
        actors.sort_unstable();
        actors.dedup();
        peer.set_interest(Interest::Only(actors));
        Ok(())
    }

    /// Lets a client see every actor, which is the default.
    ///
    /// # Errors
    /// If the client is not connected.
    pub fn set_all_visible(&mut self, client: ClientId) -> Result<(), NetError> {
        self.peer(client).map(|peer| peer.set_interest(Interest::All))
    }

    fn peer(&mut self, client: ClientId) -> Result<&mut Peer<K, C>, NetError> {
        self.peers.get_mut(&client).ok_or(NetError::UnknownClient(client))
    }

    /// Schedules a full update for every client if the world was replaced or its content reloaded.
    fn sync_with(&mut self, world: &mut World<K, C>) {
        let is_same_world = Weak::as_ptr(&world.tap.owner) == Arc::as_ptr(&self.tap_token);
        let has_same_rules = Arc::ptr_eq(&self.rules.bound, &world.rules.bound);
        if !is_same_world {
            // With a new token, a world that is swapped out and back in also counts as replaced.
            self.tap_token = Arc::new(());
            self.subscribe(world);
            (world.tap.owner, world.tap.events) = (Arc::downgrade(&self.tap_token), Vec::new());
            self.peers.values_mut().flat_map(|peer| &mut peer.queue).for_each(|queued| queued.at = 0);
            self.peers.values_mut().for_each(|peer| (peer.not_before, peer.missed_events) = (0, 0));
        }
        if !has_same_rules {
            self.rules = world.rules.clone();
            (self.fingerprint, self.net_schema) =
                (Fingerprint::of(&self.rules.bound), NetSchema::of(&self.rules.bound));
        }
        if !(is_same_world && has_same_rules) {
            self.cache.mark_all(world);
            self.peers.values_mut().for_each(|peer| peer.last_update_time = None);
        }
    }

    /// Has the world copy the events that clients are sent, or none if there is no client.
    fn subscribe(&self, world: &mut World<K, C>) {
        let unsent = [Topic::Attributes, Topic::Pools, Topic::Tags, Topic::Faults];
        let topics = if self.has_clients() { Topic::ALL } else { &[] };
        world.tap.topics = topics.iter().copied().filter(|topic| !unsent.contains(topic)).collect();
    }

    /// Counts a tick, and keeps a server that does not send from growing without end.
    fn limit_unsent(&mut self, world: &mut World<K, C>) {
        self.unsent_ticks = self.unsent_ticks.saturating_add(1);
        let waiting = world.tap.events.len();
        if self.unsent_ticks > MAX_UNSENT_TICKS && (waiting == 0 || waiting > MAX_UNSENT_EVENTS) {
            self.clear_unsent(world);
        }
    }

    /// Drops the waiting events, and the owners of despawned actors, which only those events need.
    fn clear_unsent(&mut self, world: &mut World<K, C>) {
        let room = MAX_UNSENT_EVENTS.max(2 * world.tap.events.len());
        world.tap.events.clear();
        // The first quiet tick after a burst gives its memory back.
        if world.tap.events.capacity() > 2 * room {
            world.tap.events.shrink_to(room);
            world.scratch.causes.trim();
            (self.batch, self.buffers) = Default::default();
        }
        self.unsent_ticks = 0;
        self.peers.values_mut().for_each(|peer| peer.missed_events = 0);
        self.owners.retain(|&actor, _| world.contains(actor));
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Server<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("clients", &self.peers.keys())
            .field("owners", &self.owners)
            .finish_non_exhaustive()
    }
}
