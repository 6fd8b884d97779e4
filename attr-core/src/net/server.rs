//! The end that decides.

mod backlog;
mod gallery;
mod news;
mod peer;
mod requests;
mod update;

use alloc::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Weak},
    vec::Vec,
};
use core::fmt;

use gallery::Gallery;
use news::News;
use peer::{Peer, Sight};

use super::{ClientId, Closed, NetError, Settings, protocol::Fingerprint, secrets::Shelf};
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
    /// It passed the handshake. The next [`send`](Server::send) gives it the world, so this is the
    /// time to say what it owns and sees.
    Joined(ClientId),
    /// It has ended, or was refused at the handshake.
    Left(ClientId, Closed),
}

/// Replicates a [`World`] to clients, and carries out their requests.
///
/// The game keeps its world and plays on it as ever, so a host needs no connection to itself. Each
/// tick it passes in what has arrived with [`receive`](Self::receive), calls
/// [`advance`](Self::advance) in place of [`World::advance`], and ends with [`send`](Self::send).
/// Reloading the world, or swapping in a loaded one, needs no further call.
pub struct Server<K: AttributeType, C: EffectContext = ()> {
    settings: Settings,
    rules: Rules<K, C>,
    fingerprint: Fingerprint,
    shelf: Shelf<K>,
    /// The world taps its events for as long as this lives.
    token: Arc<()>,
    owners: BTreeMap<ActorId, ClientId>,
    peers: BTreeMap<ClientId, Peer<K, C>>,
    events: VecDeque<ServerNotice>,
    /// Those that have yet to be told why they were closed.
    farewells: Vec<(ClientId, Closed)>,
    /// Actors whose keys nobody is left to release.
    abandoned: Vec<ActorId>,
    is_paused: bool,
    /// The calls of `advance` since the last `send`.
    unsent_ticks: usize,
    gallery: Gallery,
    news: News,
}

impl<K: AttributeType, C: EffectContext> Server<K, C> {
    /// A server with no clients. A world can have one at a time.
    #[must_use]
    pub fn new(world: &mut World<K, C>, settings: Settings) -> Self {
        let mut server = Self {
            settings,
            rules: world.rules.clone(),
            fingerprint: Fingerprint::of(&world.rules.0),
            shelf: Shelf::of(&world.rules.0),
            token: Arc::new(()),
            owners: BTreeMap::new(),
            peers: BTreeMap::new(),
            events: VecDeque::new(),
            farewells: Vec::new(),
            abandoned: Vec::new(),
            is_paused: false,
            unsent_ticks: 0,
            gallery: Gallery::default(),
            news: News::default(),
        };
        server.follow(world);
        server
    }

    /// Opens a connection, in place of any that the client has. It must then pass the handshake.
    pub fn connect(&mut self, client: ClientId) {
        self.disconnect(client);
        self.farewells.retain(|&(gone, _)| gone != client);
        self.peers.insert(client, Peer::new(&self.settings));
    }

    /// Ends a client's connection, if it has one, and lets go of its keys. Its actors stay its own.
    pub fn disconnect(&mut self, client: ClientId) {
        self.close(client, Closed::Disconnected);
    }

    pub(super) fn close(&mut self, client: ClientId, reason: Closed) {
        if self.peers.remove(&client).is_some() {
            self.events.push_back(ServerNotice::Left(client, reason));
            self.farewells.push((client, reason));
            self.abandoned
                .extend(self.owners.iter().filter(|(_, owner)| **owner == client).map(|(actor, _)| actor));
            if !self.has_clients() {
                // Dropping the token stops the world from copying its events.
                self.token = Arc::new(());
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

    /// Takes out the oldest notice. They pile up until they are taken.
    pub fn next_notice(&mut self) -> Option<ServerNotice> {
        self.events.pop_front()
    }

    /// Gives an actor to a client, which need not be connected, or takes it back. Its owner alone
    /// may cast for it, predicts it, and always sees it.
    pub fn set_owner(&mut self, actor: ActorId, owner: impl Into<Option<ClientId>>) {
        let owner = owner.into();
        let former = match owner {
            Some(owner) => self.owners.insert(actor, owner),
            None => self.owners.remove(&actor),
        };
        if former != owner {
            self.abandoned.extend(former.map(|_| actor));
            self.gallery.owners_changed();
        }
    }

    /// The client that owns an actor.
    #[must_use]
    pub fn owner(&self, actor: ActorId) -> Option<ClientId> {
        self.owners.get(&actor).copied()
    }

    /// Shows a client only these actors, and its own. Stale ids are passed over.
    ///
    /// # Errors
    /// If it is not connected.
    pub fn set_visible(
        &mut self,
        client: ClientId,
        actors: impl IntoIterator<Item = ActorId>,
    ) -> Result<(), NetError> {
        let peer = self.peer(client)?;
        let mut actors: Vec<_> = actors.into_iter().collect();
        actors.sort_unstable();
        peer.sight = Sight::Only(actors);
        Ok(())
    }

    /// Shows a client every actor, as it is shown at first.
    ///
    /// # Errors
    /// If it is not connected.
    pub fn set_all_visible(&mut self, client: ClientId) -> Result<(), NetError> {
        self.peer(client).map(|peer| peer.sight = Sight::All)
    }

    fn peer(&mut self, client: ClientId) -> Result<&mut Peer<K, C>, NetError> {
        self.peers.get_mut(&client).ok_or(NetError::UnknownClient(client))
    }

    /// Starts every client afresh if this is another world than the last, or has other content.
    fn follow(&mut self, world: &mut World<K, C>) {
        let is_same_world = Weak::as_ptr(&world.log.tapper) == Arc::as_ptr(&self.token);
        let has_same_rules = Arc::ptr_eq(&self.rules.0, &world.rules.0);
        if !is_same_world {
            // A new token, so that a world which is swapped back in counts as another again.
            self.token = Arc::new(());
            self.subscribe(world);
            (world.log.tapper, world.log.tap) = (Arc::downgrade(&self.token), Vec::new());
            self.peers.values_mut().flat_map(|peer| &mut peer.orders).for_each(|order| order.at = 0);
            self.peers.values_mut().for_each(|peer| (peer.not_before, peer.missed_events) = (0, 0));
        }
        if !has_same_rules {
            self.rules = world.rules.clone();
            (self.fingerprint, self.shelf) = (Fingerprint::of(&self.rules.0), Shelf::of(&self.rules.0));
        }
        if !(is_same_world && has_same_rules) {
            self.gallery = Gallery::default();
            self.peers.values_mut().for_each(|peer| peer.told_time = None);
        }
    }

    /// Has the world copy the events that clients are sent, or none if there is no client.
    fn subscribe(&self, world: &mut World<K, C>) {
        let unsent = [Topic::Attributes, Topic::Pools, Topic::Tags, Topic::Faults];
        let topics = if self.has_clients() { Topic::ALL } else { &[] };
        world.log.tapped = topics.iter().copied().filter(|topic| !unsent.contains(topic)).collect();
    }

    /// Counts a tick, and keeps a server that does not send from growing without end.
    fn limit_unsent(&mut self, world: &mut World<K, C>) {
        self.unsent_ticks = self.unsent_ticks.saturating_add(1);
        let waiting = world.log.tap.len();
        if self.unsent_ticks > MAX_UNSENT_TICKS && (waiting == 0 || waiting > MAX_UNSENT_EVENTS) {
            self.clear_unsent(world);
        }
    }

    /// Drops the waiting events, and the owners of despawned actors, which only those events need.
    fn clear_unsent(&mut self, world: &mut World<K, C>) {
        world.log.tap.clear();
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
