//! The end that shows and predicts.

mod clock;
mod ledger;
mod predict;
mod teller;
mod update;

use alloc::{
    collections::{BTreeMap, VecDeque},
    vec,
    vec::Vec,
};
use core::{fmt, time::Duration};

use clock::Clock;
use ledger::Ledger;
use teller::Teller;

use super::{
    Closed, Command, Settings,
    image::Image,
    protocol::{Fingerprint, Kind, MAX_TO_SERVER, VERSION, WINDOW},
    request::{MAX_REQUEST, Order, claims},
    secrets::Shelf,
    wire::Writer,
};
use crate::{
    AttributeType, EffectContext,
    world::{
        AbilityId, ActorId, Aim, Cause, Event, Refusal, Rules, Topic, World,
        dice::Dice,
        ids::Serial,
        state::{Actor, Launch},
        view::not_finite,
    },
};

/// How long a client with nothing to ask stays silent, in nanoseconds.
const HEARTBEAT: u64 = 100_000_000;

/// Something that happened to a client, rather than in its world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientNotice<K> {
    /// It passed the handshake, and has the world.
    Joined,
    /// It now owns this actor.
    Gained(ActorId),
    /// It no longer does.
    Lost(ActorId),
    /// The server refused a request. Whatever was predicted of it has been undone.
    #[non_exhaustive]
    Refused {
        /// What was asked for.
        command: Command,
        /// Of which ability.
        ability: AbilityId,
        /// Why not.
        reason: Refusal<K>,
    },
    /// The values or tags of this actor, its own, were not as predicted: it was wrong, or could not
    /// know. The usual events tell of the difference.
    Corrected(ActorId),
    /// It took the host's new content.
    Reloaded,
    /// The connection has ended. The world stays as it was.
    Closed(Closed),
}

/// An actor as the server last described it.
struct Known<K: AttributeType, C> {
    id: ActorId,
    image: Image,
    /// If it is owned: what each replay starts from.
    confirmed: Option<Actor<K, C>>,
}

/// A request with no verdict yet.
struct Pending<K: AttributeType, C> {
    order: Order<K, C>,
    /// Until it is sent: its bytes, and the client's own clock as it was made.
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
    shelf: Shelf<K>,
    /// By index.
    known: BTreeMap<u32, Known<K, C>>,
    launches: BTreeMap<Serial, Launch<K, C>>,
    /// The time of the last update, once there has been one.
    confirmed_time: Option<u64>,
    clock: Clock,
    pending: VecDeque<Pending<K, C>>,
    /// How many of `pending` have been carried out in `world`.
    predicted: usize,
    verdicts: u32,
    ledger: Ledger,
    teller: Teller<K, C>,
    notices: VecDeque<ClientNotice<K>>,
    closed: Option<Closed>,
    owes_farewell: bool,
    /// The client's own clock at its last message.
    spoke_at: Option<u64>,
    next_message: u16,
    next_update: u16,
    /// The weight of what it has read, and of what it has said that it has.
    received: u64,
    acknowledged: u64,
}

impl<K: AttributeType, C: EffectContext> Client<K, C> {
    /// A client with an empty world. Its first message asks to join.
    #[must_use]
    pub fn new(rules: Rules<K, C>, settings: Settings) -> Self {
        let mut world = World::new(rules, 0);
        (world.dice, world.state.veiled) = (Dice::UNKNOWN, vec![false; K::COUNT]);
        Self {
            settings,
            shelf: Shelf::of(&world.rules.0),
            world,
            known: BTreeMap::new(),
            launches: BTreeMap::new(),
            confirmed_time: None,
            clock: Clock::default(),
            pending: VecDeque::new(),
            predicted: 0,
            verdicts: 0,
            ledger: Ledger::default(),
            teller: Teller::default(),
            notices: VecDeque::new(),
            closed: None,
            owes_farewell: false,
            spoke_at: None,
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

    /// The actors that it owns.
    pub fn owned(&self) -> impl Iterator<Item = ActorId> {
        self.known.values().filter(|known| known.confirmed.is_some()).map(|known| known.id)
    }

    /// Whether it owns this actor.
    #[must_use]
    pub fn owns(&self, actor: ActorId) -> bool {
        self.known.get(&actor.index).is_some_and(|known| known.id == actor && known.confirmed.is_some())
    }

    /// Whether it has been sent the world, and the connection has not ended.
    #[must_use]
    pub fn is_connected(&self) -> bool {
        self.confirmed_time.is_some() && self.closed.is_none()
    }

    /// Why the connection ended, if it has.
    #[must_use]
    pub fn closed(&self) -> Option<Closed> {
        self.closed
    }

    /// How far its world's clock is ahead of the last update: a little over the round trip.
    #[must_use]
    pub fn lead(&self) -> Duration {
        Duration::from_nanos(self.world.state.time.saturating_sub(self.confirmed_time.unwrap_or(0)))
    }

    /// The number of requests that have no verdict yet.
    #[must_use]
    pub fn unconfirmed(&self) -> usize {
        self.pending.len()
    }

    /// As [`World::drain_events`]. Each event comes once, whether it was predicted or not.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event<K, C>> {
        self.teller.events.drain(..)
    }

    /// As [`World::next_event`].
    pub fn next_event(&mut self) -> Option<Event<K, C>> {
        self.teller.events.pop_front()
    }

    /// As [`World::listen_to`].
    pub fn listen_to(&mut self, topics: &[Topic]) {
        self.teller.topics = topics.iter().copied().collect();
    }

    /// Takes out the oldest notice. They pile up until they are taken.
    pub fn next_notice(&mut self) -> Option<ClientNotice<K>> {
        self.notices.pop_front()
    }

    /// Asks for [`World::cast`], and predicts it. Of `aim`, the targets, origin, point, `given`
    /// numbers and context are sent.
    ///
    /// # Errors
    /// Why it cannot start, as far as the client can tell; nothing is sent then. What only the
    /// server can tell is `Ok`, and any refusal comes later, as a [`ClientNotice`].
    pub fn cast(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.request(Command::Cast, ability, aim.into().0)
    }

    /// Asks for [`World::press`], and predicts it.
    ///
    /// # Errors
    /// As [`cast`](Self::cast). The key of a repeating ability counts as down all the same.
    pub fn press(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.request(Command::Press, ability, aim.into().0)
    }

    /// Asks for [`World::release`], and predicts it.
    ///
    /// # Errors
    /// If the caster is not the client's, or why a charged ability cannot be cast.
    pub fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<K>> {
        self.request(Command::Release, ability, Cause::new())
    }

    /// Asks for [`World::aim`], and predicts it. Each call is a request, so call it only while the
    /// ability is held or in use.
    ///
    /// # Errors
    /// As [`cast`](Self::cast).
    pub fn aim(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.request(Command::Aim, ability, aim.into().0)
    }

    /// Asks for [`World::cancel`], and predicts it.
    ///
    /// # Errors
    /// If the caster is not the client's, or the ability has been revoked.
    pub fn cancel(&mut self, ability: AbilityId) -> Result<(), Refusal<K>> {
        self.request(Command::Cancel, ability, Cause::new())
    }

    fn request(&mut self, command: Command, ability: AbilityId, aim: Cause<K, C>) -> Result<(), Refusal<K>> {
        // Half of the window is kept for letting go of keys.
        let room = if command.is_aimed() { WINDOW / 2 } else { WINDOW };
        let number = self.verdicts.checked_add(self.pending.len() as u32 + 1);
        if !self.is_connected() || !self.owns(ability.actor) {
            return Err(Refusal::NotOwner);
        } else if not_finite(&aim).is_some() {
            return Err(Refusal::NotFinite);
        }
        let number = number.filter(|_| self.pending.len() < room).ok_or(Refusal::TooFast)?;
        let (order, mut bytes) =
            (Order { number, command, ability, at: self.world.state.time, aim: claims(aim) }, Vec::new());
        order
            .write(&mut Writer::new(&mut bytes, &self.world.rules.0))
            .filter(|()| bytes.len() <= MAX_REQUEST)
            .ok_or(Refusal::Unsendable)?;

        // Behind a request that is waiting, it must wait too, as it will on the server.
        let outcome = if self.predicted < self.pending.len() {
            let ready = self.world.ability(ability).map_err(|_| Refusal::NotGranted)?.ready();
            let is_same = |waiting: &Pending<K, C>| {
                (waiting.order.command, waiting.order.ability) == (command, ability)
            };
            if command == Command::Cast && self.pending.iter().skip(self.predicted).any(is_same) {
                return ready.and(Err(Refusal::InUse));
            }
            Ok(())
        } else {
            let outcome = order.perform(&mut self.world, order.aim.clone());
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
        self.pending.push_back(Pending { order, unsent: Some((bytes, self.clock.local())) });
        self.tell_predictions(false);
        outcome
    }

    /// Gives `deliver` the messages that are due, if any. The transport must bring every one of them
    /// to the server, once and in order.
    pub fn send(&mut self, mut deliver: impl FnMut(&[u8])) {
        let (book, now, mut message) = (&*self.world.rules.0, self.clock.local(), Vec::new());
        let out = &mut Writer::new(&mut message, book);
        if let Some(reason) = self.closed {
            if core::mem::take(&mut self.owes_farewell) {
                deliver(out.put(&Kind::Close).put(&reason).bytes);
            }
            return;
        }
        let Some(spoke_at) = self.spoke_at else {
            self.spoke_at = Some(now);
            return deliver(out.put(&Kind::Hello).put(&VERSION).put(&Fingerprint::of(book)).put(&now).bytes);
        };
        // Heartbeats start before the first update, which may take longer than the timeout to arrive.
        let owes_word = now - spoke_at >= HEARTBEAT
            || self.received - self.acknowledged > self.settings.max_backlog as u64 / 64;
        let mut unsent = self.pending.iter_mut().filter_map(|pending| pending.unsent.take()).peekable();
        let mut is_due = owes_word || unsent.peek().is_some();
        while is_due {
            let (made_at, mut orders, mut count) =
                (unsent.peek().map_or(now, |first| first.1), Vec::new(), 0_usize);
            while let Some((bytes, _)) = unsent.next_if(|_| orders.len() < MAX_TO_SERVER - 2 * MAX_REQUEST) {
                orders.extend(bytes);
                count += 1;
            }
            out.bytes.clear();
            out.put(&Kind::Requests)
                .put(&self.next_message)
                .put(&self.received)
                .put(&made_at)
                .put(&count)
                .raw(&orders);
            deliver(out.bytes);
            (self.next_message, self.acknowledged, self.spoke_at) =
                (self.next_message.wrapping_add(1), self.received, Some(now));
            is_due = unsent.peek().is_some();
        }
    }

    /// Ends the connection. The next [`send`](Self::send) tells the server.
    pub fn disconnect(&mut self) {
        self.close(Closed::Disconnected, true);
    }

    pub(super) fn close(&mut self, reason: Closed, tells_server: bool) {
        if self.closed.is_none() {
            (self.closed, self.owes_farewell) = (Some(reason), tells_server);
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
