//! The client: a copy of the server's world, with its own actors predicted.

mod clock;
mod predict;
mod predicted_events;
mod reconciler;
mod reported_state;
mod update;

use alloc::{
    collections::{BTreeMap, VecDeque},
    vec,
    vec::Vec,
};
use core::{fmt, time::Duration};

use clock::ClockSync;
use predicted_events::PredictedEvents;
use reconciler::EventReconciler;

use super::{
    Closed, Command, Settings,
    protocol::{Fingerprint, MAX_TO_SERVER, MessageKind, VERSION, WINDOW},
    request::{MAX_REQUEST, QueuedRequest, sendable_aim},
    snapshot::Snapshot,
    visibility::NetSchema,
    wire::Writer,
};
use crate::{
    AttributeType, EffectContext,
    world::{
        AbilityId, ActorId, Aim, Cause, ChangeReader, Changes, Event, Refusal, Rules, Topic, World,
        ability::launch_list::Launch,
        actor::state::Actor,
        base::{Rng, Serial},
    },
};

/// The longest time between two messages from a client, in nanoseconds.
const HEARTBEAT: u64 = 100_000_000;

/// A change in a client's connection, ownership or predictions. What happens in its world is an
/// [`Event`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientNotice<K> {
    /// The client passed the handshake and has received the world.
    Joined,
    /// The client now owns this actor.
    Gained(ActorId),
    /// The client no longer owns this actor.
    Lost(ActorId),
    /// The server refused a request. Whatever was predicted of it has been undone.
    #[non_exhaustive]
    Refused {
        /// The command that was requested.
        command: Command,
        /// The ability that it was for.
        ability: AbilityId,
        /// Why it was refused.
        reason: Refusal<K>,
    },
    /// The server's values or tags for this owned actor differed from the predicted ones. Ordinary
    /// events report the changes.
    Corrected(ActorId),
    /// The client loaded the host's new content.
    Reloaded,
    /// The connection has ended. The world stays as it was.
    Closed(Closed),
}

/// An actor as the server last described it.
struct Replica<K: AttributeType, C> {
    id: ActorId,
    snapshot: Snapshot,
    /// For an owned actor, the state that each replay starts from.
    confirmed: Option<Actor<K, C>>,
}

/// A request that the server has not yet accepted or refused.
struct Pending<K: AttributeType, C> {
    request: QueuedRequest<K, C>,
    /// Until the request is sent: its bytes, and the client's local time when it was made.
    unsent: Option<(Vec<u8>, u64)>,
}

/// A copy of the server's world, in which the client's own actors are predicted.
///
/// Each frame, pass in what has arrived with [`receive`](Self::receive), call
/// [`advance`](Self::advance), act on the player's input, [`send`](Self::send), and drain the events.
/// To reconnect, make a new client.
pub struct Client<K: AttributeType, C: EffectContext = ()> {
    settings: Settings,
    world: World<K, C>,
    net_schema: NetSchema<K>,
    /// By actor index.
    replicas: BTreeMap<u32, Replica<K, C>>,
    launches: BTreeMap<Serial, Launch<K, C>>,
    /// The time of the last update, once there has been one.
    confirmed_time: Option<u64>,
    clock: ClockSync,
    pending: VecDeque<Pending<K, C>>,
    /// How many of `pending` have been carried out in `world`.
    predicted: usize,
    verdicts: u32,
    predictions: PredictedEvents,
    reconciler: EventReconciler<K, C>,
    notices: VecDeque<ClientNotice<K>>,
    closed: Option<Closed>,
    must_send_close: bool,
    /// The client's local time when it last sent a message.
    last_sent_at: Option<u64>,
    next_message: u16,
    next_update: u16,
    /// The total backlog size of the updates that were read, and how much of it was acknowledged.
    received: u64,
    acknowledged: u64,
}

impl<K: AttributeType, C: EffectContext> Client<K, C> {
    /// A client with an empty world. Its first message asks to join.
    #[must_use]
    pub fn new(rules: Rules<K, C>, settings: Settings) -> Self {
        let mut world = World::new(rules, 0);
        (world.rng, world.state.hidden) = (Rng::UNKNOWN, vec![false; K::COUNT]);
        Self {
            settings,
            net_schema: NetSchema::of(&world.rules.bound),
            world,
            replicas: BTreeMap::new(),
            launches: BTreeMap::new(),
            confirmed_time: None,
            clock: ClockSync::default(),
            pending: VecDeque::new(),
            predicted: 0,
            verdicts: 0,
            predictions: PredictedEvents::default(),
            reconciler: EventReconciler::default(),
            notices: VecDeque::new(),
            closed: None,
            must_send_close: false,
            last_sent_at: None,
            next_message: 0,
            next_update: 0,
            received: 0,
            acknowledged: 0,
        }
    }

    /// The world as this client knows it, with the server's ids. Its clock runs ahead of the
    /// server's by the time that a request takes to arrive. A hidden attribute reads 0.
    #[must_use]
    pub fn world(&self) -> &World<K, C> {
        &self.world
    }

    /// The actors that this client owns.
    pub fn owned(&self) -> impl Iterator<Item = ActorId> {
        self.replicas.values().filter(|replica| replica.confirmed.is_some()).map(|replica| replica.id)
    }

    /// Whether this client owns the actor.
    #[must_use]
    pub fn owns(&self, actor: ActorId) -> bool {
        self.replicas
            .get(&actor.index)
            .is_some_and(|replica| replica.id == actor && replica.confirmed.is_some())
    }

    /// Whether the client has received the world and the connection is still open.
    #[must_use]
    pub fn is_connected(&self) -> bool {
        self.confirmed_time.is_some() && self.closed.is_none()
    }

    /// Why the connection ended, if it has.
    #[must_use]
    pub fn closed(&self) -> Option<Closed> {
        self.closed
    }

    /// How far the client's world clock is ahead of the last update. This is a little over the round
    /// trip time.
    #[must_use]
    pub fn lead(&self) -> Duration {
        Duration::from_nanos(self.world.state.time.saturating_sub(self.confirmed_time.unwrap_or(0)))
    }

    /// The number of requests that the server has not yet accepted or refused.
    #[must_use]
    pub fn unconfirmed(&self) -> usize {
        self.pending.len()
    }

    /// As [`World::drain_events`]. Each event comes once, whether it was predicted or not.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event<K, C>> {
        self.reconciler.events.drain(..)
    }

    /// As [`World::read_events`].
    pub fn read_events(&mut self, read: impl FnMut(&Event<K, C>)) {
        self.reconciler.events.iter().for_each(read);
        self.reconciler.events.clear();
    }

    /// As [`World::next_event`].
    pub fn next_event(&mut self) -> Option<Event<K, C>> {
        self.reconciler.events.pop_front()
    }

    /// As [`World::take_changes`], but it lists no launches. A replay may drop one for a moment, so
    /// follow their events.
    pub fn take_changes(&mut self, reader: &mut ChangeReader, changes: &mut Changes) -> bool {
        self.world.state.actors.journal.launches.clear();
        self.world.take_changes(reader, changes)
    }

    /// As [`World::listen_to`].
    pub fn listen_to(&mut self, topics: &[Topic]) {
        self.reconciler.topics = topics.iter().copied().collect();
    }

    /// Removes and returns the oldest notice. Notices accumulate until they are taken.
    pub fn next_notice(&mut self) -> Option<ClientNotice<K>> {
        self.notices.pop_front()
    }

    /// Requests [`World::cast`], and predicts it. The targets, origin, point, `given` numbers and
    /// context of `aim` are sent.
    ///
    /// # Errors
    /// If the client can already tell that the cast cannot start. Nothing is sent then. If only the
    /// server can tell, this returns `Ok`, and a refusal comes later as [`ClientNotice::Refused`].
    pub fn cast(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.request(Command::Cast, ability, aim.into().0)
    }

    /// Requests [`World::press`], and predicts it.
    ///
    /// # Errors
    /// As [`cast`](Self::cast). The key of a repeating ability is held even if its first cast is
    /// refused.
    pub fn press(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.request(Command::Press, ability, aim.into().0)
    }

    /// Requests [`World::release`], and predicts it.
    ///
    /// # Errors
    /// If the client does not own the caster, or a charged ability cannot be cast.
    pub fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<K>> {
        self.request(Command::Release, ability, Cause::new())
    }

    /// Requests [`World::aim`], and predicts it. Each call is a request, so call it only while the
    /// ability is held or in use.
    ///
    /// # Errors
    /// As [`cast`](Self::cast).
    pub fn aim(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.request(Command::Aim, ability, aim.into().0)
    }

    /// Requests [`World::cancel`], and predicts it.
    ///
    /// # Errors
    /// If the client does not own the caster, or the ability has been revoked.
    pub fn cancel(&mut self, ability: AbilityId) -> Result<(), Refusal<K>> {
        self.request(Command::Cancel, ability, Cause::new())
    }

    fn request(&mut self, command: Command, ability: AbilityId, aim: Cause<K, C>) -> Result<(), Refusal<K>> {
        // Half of the window is reserved for releases and cancels.
        let room = if command.is_aimed() { WINDOW / 2 } else { WINDOW };
        let number = self.verdicts.checked_add(self.pending.len() as u32 + 1);
        if !self.is_connected() || !self.owns(ability.actor) {
            return Err(Refusal::NotOwner);
        } else if aim.not_finite().is_some() {
            return Err(Refusal::NotFinite);
        }
        let number = number.filter(|_| self.pending.len() < room).ok_or(Refusal::TooFast)?;
        let (request, mut bytes) = (
            QueuedRequest { number, command, ability, at: self.world.state.time, aim: sendable_aim(aim) },
            Vec::new(),
        );
        request
            .write(&mut Writer::new(&mut bytes, &self.world.rules.bound))
            .filter(|()| bytes.len() <= MAX_REQUEST)
            .ok_or(Refusal::Unsendable)?;

        // If an earlier request is waiting, this one queues behind it, as it will on the server.
        let outcome = if self.predicted < self.pending.len() {
            let ready = self.world.ability(ability).map_err(|_| Refusal::NotGranted)?.ready();
            let is_same = |waiting: &Pending<K, C>| {
                (waiting.request.command, waiting.request.ability) == (command, ability)
            };
            if command == Command::Cast && self.pending.iter().skip(self.predicted).any(is_same) {
                return ready.and(Err(Refusal::InUse));
            }
            Ok(())
        } else {
            let outcome = request.execute(&mut self.world, request.aim.clone());
            let outcome =
                outcome.or_else(|refusal| if refusal == Refusal::Undecided { Ok(()) } else { Err(refusal) });
            let is_held = command == Command::Press
                && self.world.ability(ability).is_ok_and(|ability| ability.is_held());
            if command != Command::Release && !is_held {
                outcome.clone()?;
            }
            self.predicted += 1;
            outcome
        };
        self.pending.push_back(Pending { request, unsent: Some((bytes, self.clock.local())) });
        self.report_predicted(false);
        outcome
    }

    /// Passes each outgoing message to `deliver`. The transport must bring every one to the server, once
    /// and in order.
    pub fn send(&mut self, mut deliver: impl FnMut(&[u8])) {
        let (rules, now, mut message) = (&*self.world.rules.bound, self.clock.local(), Vec::new());
        let out = &mut Writer::new(&mut message, rules);
        if let Some(reason) = self.closed {
            if core::mem::take(&mut self.must_send_close) {
                deliver(out.put(&MessageKind::Close).put(&reason).bytes);
            }
            return;
        }
        let Some(last_sent_at) = self.last_sent_at else {
            self.last_sent_at = Some(now);
            return deliver(
                out.put(&MessageKind::Hello).put(&VERSION).put(&Fingerprint::of(rules)).put(&now).bytes,
            );
        };
        // Heartbeats start before the first update, which may take longer than the timeout to arrive.
        let needs_ack = now - last_sent_at >= HEARTBEAT
            || self.received - self.acknowledged > self.settings.max_backlog as u64 / 64;
        let mut unsent = self.pending.iter_mut().filter_map(|pending| pending.unsent.take()).peekable();
        let mut is_due = needs_ack || unsent.peek().is_some();
        while is_due {
            let (made_at, mut requests, mut count) =
                (unsent.peek().map_or(now, |first| first.1), Vec::new(), 0_usize);
            while let Some((bytes, _)) = unsent.next_if(|_| requests.len() < MAX_TO_SERVER - 2 * MAX_REQUEST)
            {
                requests.extend(bytes);
                count += 1;
            }
            out.bytes.clear();
            out.put(&MessageKind::Requests)
                .put(&self.next_message)
                .put(&self.received)
                .put(&made_at)
                .put(&count)
                .raw(&requests);
            deliver(out.bytes);
            (self.next_message, self.acknowledged, self.last_sent_at) =
                (self.next_message.wrapping_add(1), self.received, Some(now));
            is_due = unsent.peek().is_some();
        }
    }

    /// Ends the connection. The next [`send`](Self::send) tells the server.
    pub fn disconnect(&mut self) {
        self.close(Closed::Disconnected, true);
    }

    #[cfg(feature = "renet")]
    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(super) fn close(&mut self, reason: Closed, notifies_server: bool) {
        if self.closed.is_none() {
            (self.closed, self.must_send_close) = (Some(reason), notifies_server);
            self.notices.push_back(ClientNotice::Closed(reason));
        }
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Client<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut client = f.debug_struct("Client");
        client.field("closed", &self.closed).field("unconfirmed", &self.unconfirmed());
        client.field("world", &self.world).finish_non_exhaustive()
    }
}
