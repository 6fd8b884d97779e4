//! The server's state for one connection. None of it grows with time.

use alloc::{collections::VecDeque, vec::Vec};

use super::backlog::Backlog;
use crate::{
    AttributeType,
    net::{Settings, request::QueuedRequest},
    world::{
        ActorId, Refusal, Team,
        base::{PlaceSet, Serial},
    },
};

/// The actors that a client sees besides its own.
#[derive(PartialEq, Eq)]
pub(super) enum Interest {
    All,
    /// Sorted, and each is listed once.
    Only(Vec<ActorId>),
}

/// A launch that a client has been sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SentLaunch {
    pub serial: Serial,
    pub has_started: bool,
}

pub(super) struct Peer<K: AttributeType, C> {
    /// The hash of the client's content, once it has passed the handshake.
    pub content: Option<u64>,
    /// Whether the client has been sent its first update.
    pub has_world: bool,
    pub interest: Interest,
    /// Whether `interest` has changed since its last update.
    pub has_new_interest: bool,
    /// The places of the actors in its last update.
    pub sent: PlaceSet,
    pub launches: Vec<SentLaunch>,
    pub stances: Vec<(Team, Team)>,
    /// If this is `None`, the next update is a full one.
    pub last_update_time: Option<u64>,
    pub next_update: u16,
    pub next_message: u16,
    pub backlog: Backlog,
    /// How many of the events that wait to be sent happened before it joined.
    pub missed_events: usize,
    /// Nanoseconds since its last message.
    pub silent_for: u64,
    pub clock_offset: Option<i64>,
    pub queue: VecDeque<QueuedRequest<K, C>>,
    /// The first queued request waits at least until this time.
    pub not_before: u64,
    /// How many requests have arrived, and how many of them have been answered.
    pub requests: u32,
    pub verdicts: u32,
    pub refusals: Vec<(u32, Refusal<K>)>,
    /// How many more requests the rate limit allows now.
    pub request_budget: f64,
}

impl<K: AttributeType, C> Peer<K, C> {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            content: None,
            has_world: false,
            interest: Interest::All,
            has_new_interest: true,
            sent: PlaceSet::default(),
            launches: Vec::new(),
            stances: Vec::new(),
            last_update_time: None,
            next_update: 0,
            next_message: 0,
            backlog: Backlog::default(),
            missed_events: 0,
            silent_for: 0,
            clock_offset: None,
            queue: VecDeque::new(),
            not_before: 0,
            requests: 0,
            verdicts: 0,
            refusals: Vec::new(),
            request_budget: settings.requests_per_second.into(),
        }
    }

    pub(super) fn has_joined(&self) -> bool {
        self.content.is_some()
    }

    /// Whether the game lets the client see an actor that it does not own.
    pub(super) fn may_see(&self, actor: ActorId) -> bool {
        match &self.interest {
            Interest::All => true,
            Interest::Only(actors) => actors.binary_search(&actor).is_ok(),
        }
    }

    pub(super) fn set_interest(&mut self, interest: Interest) {
        self.has_new_interest |= self.interest != interest;
        self.interest = interest;
    }

    pub(super) fn was_sent_launch(&self, serial: Serial) -> bool {
        self.launches.binary_search_by_key(&serial, |sent| sent.serial).is_ok()
    }
}
