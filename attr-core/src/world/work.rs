//! What a world needs only while a call is under way, or can rebuild from its state.

use alloc::{
    collections::{BTreeSet, VecDeque},
    vec::Vec,
};

use super::{
    calculation::Bench,
    cause::{Cause, Shared},
    event::Event,
    ids::{AbilityId, ActorId, EffectId, EffectIndex, Serial},
    queue::{Queue, Timer},
    recycler::Recycler,
    state::Rare,
    time::Moment,
};
use crate::{AttributeType, attributes::PoolMark};

/// How deep things may set each other off.
pub(crate) const MAX_DEPTH: u32 = 32;
/// How many things one call or deadline may set off.
pub(crate) const MAX_STEPS: u32 = 100_000;
/// How many effects one actor may hold. It stops those that multiply over time.
pub(crate) const MAX_EFFECTS: usize = 20_000;

/// A step that waits until the present one is complete.
#[derive(Clone)]
pub(crate) enum Job<K: AttributeType, C> {
    /// Tells the behaviour with this index of an event.
    Hook(usize, Event<K, C>),
    React(Reaction<K, C>),
    /// Ends an effect whose behaviour has heard that it expires, unless it now expires later.
    Lapse(EffectId, Moment),
    /// Ends the cast with this serial, whose behaviour has heard that it is ending.
    Finish(AbilityId, Serial),
    /// Casts an ability whose key is down, if it still can be.
    Repeat(AbilityId),
}

#[derive(Clone)]
pub(crate) struct Reaction<K: AttributeType, C> {
    /// The effect that defines it, unless every actor has it.
    pub effect: Option<EffectIndex>,
    pub place: usize,
    pub stacks: u32,
    pub cause: Shared<K, C>,
    pub other: Option<ActorId>,
    /// The instance of `effect`.
    pub instance: Option<EffectId>,
    /// The cause and the target of the hit, if the reaction has a filter.
    pub hit: Option<(Shared<K, C>, ActorId)>,
    /// Its conditions that the operation which dealt the hit had already made false.
    pub excused: Option<u64>,
}

pub(crate) struct Work<K: AttributeType, C> {
    pub queue: Queue,
    /// Each with its depth.
    pub jobs: VecDeque<(u32, Job<K, C>)>,
    pub is_running_jobs: bool,
    /// The actors to review.
    pub touched: VecDeque<ActorId>,
    /// The actors that hold a key down, and some that have let go.
    pub key_holders: BTreeSet<ActorId>,
    pub pool_marks: Vec<PoolMark>,
    pub depth: u32,
    pub steps: u32,
    pub has_run_away: bool,
    /// The last that an actor was given.
    pub revision: u64,
    pub causes: Recycler<Cause<K, C>>,
    pub bench: Bench<K>,
    pub spare_details: Vec<Rare>,
    pub turn_timers: Vec<Timer>,
}

impl<K: AttributeType, C> Default for Work<K, C> {
    fn default() -> Self {
        Self {
            queue: Queue::default(),
            jobs: VecDeque::new(),
            is_running_jobs: false,
            touched: VecDeque::new(),
            key_holders: BTreeSet::new(),
            pool_marks: Vec::new(),
            depth: 0,
            steps: 0,
            has_run_away: false,
            revision: 0,
            causes: Recycler::default(),
            bench: None,
            spare_details: Vec::new(),
            turn_timers: Vec::new(),
        }
    }
}

impl<K: AttributeType, C: Clone> Work<K, C> {
    /// Takes over what the state of `other` depends on. A clone that a behaviour makes runs the
    /// waiting jobs at its first call.
    pub(crate) fn continue_from(&mut self, other: &Self) {
        self.queue.clone_from(&other.queue);
        self.jobs.clone_from(&other.jobs);
        self.touched.clone_from(&other.touched);
        self.key_holders.clone_from(&other.key_holders);
        self.pool_marks.clone_from(&other.pool_marks);
        self.revision = other.revision;
    }
}
