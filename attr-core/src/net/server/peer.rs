//! What the server keeps of one connection. None of it grows with time.

use alloc::{collections::VecDeque, vec::Vec};

use super::backlog::Backlog;
use crate::{
    AttributeType,
    net::{Settings, request::Order},
    world::{ActorId, Refusal, Team, ids::Serial},
};

pub(super) enum Sight {
    All,
    /// In order.
    Only(Vec<ActorId>),
}

/// An actor that a client has been sent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seen {
    pub id: ActorId,
    pub is_own: bool,
}

/// A launch that a client has been sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SeenLaunch {
    pub serial: Serial,
    pub has_started: bool,
}

pub(super) struct Peer<K: AttributeType, C> {
    /// The hash of the content that it has, once it has passed the handshake.
    pub content: Option<u64>,
    /// It has been sent its first update.
    pub has_world: bool,
    pub sight: Sight,
    /// In order.
    pub seen: Vec<Seen>,
    pub launches: Vec<SeenLaunch>,
    pub stances: Vec<(Team, Team)>,
    /// That of its last update. Without one, the next is fresh.
    pub told_time: Option<u64>,
    pub next_update: u16,
    pub next_message: u16,
    pub backlog: Backlog,
    /// How many of the events that wait to be sent happened before it joined.
    pub missed_events: usize,
    /// Nanoseconds since its last message.
    pub silence: u64,
    pub echo: Option<i64>,
    pub orders: VecDeque<Order<K, C>>,
    /// The first order waits at least until this.
    pub not_before: u64,
    /// How many of its requests have arrived, and how many verdicts it has been sent.
    pub requests: u32,
    pub verdicts: u32,
    pub refusals: Vec<(u32, Refusal<K>)>,
    /// The requests that it may make now.
    pub allowance: f64,
}

impl<K: AttributeType, C> Peer<K, C> {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            content: None,
            has_world: false,
            sight: Sight::All,
            seen: Vec::new(),
            launches: Vec::new(),
            stances: Vec::new(),
            told_time: None,
            next_update: 0,
            next_message: 0,
            backlog: Backlog::default(),
            missed_events: 0,
            silence: 0,
            echo: None,
            orders: VecDeque::new(),
            not_before: 0,
            requests: 0,
            verdicts: 0,
            refusals: Vec::new(),
            allowance: settings.requests_per_second.into(),
        }
    }

    pub(super) fn has_joined(&self) -> bool {
        self.content.is_some()
    }

    /// Whether the game lets it see an actor that is not its own.
    pub(super) fn may_see(&self, actor: ActorId) -> bool {
        match &self.sight {
            Sight::All => true,
            Sight::Only(actors) => actors.binary_search(&actor).is_ok(),
        }
    }

    /// Whether its last update held the actor.
    pub(super) fn has_seen(&self, actor: ActorId) -> bool {
        self.seen.binary_search_by_key(&actor, |seen| seen.id).is_ok()
    }

    pub(super) fn has_seen_launch(&self, serial: Serial) -> bool {
        self.launches.binary_search_by_key(&serial, |seen| seen.serial).is_ok()
    }
}
