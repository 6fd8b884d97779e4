//! What a world needs only while a call is under way, or can rebuild from its state.

use alloc::{
    collections::{BTreeSet, VecDeque},
    vec::Vec,
};

use hashbrown::HashMap;

use super::{
    actor::pool_changes::PoolWrite,
    base::{
        AbilityId, ActorId, ArcPool, BehaviourIndex, Cause, Deadline, EffectId, Event, Serial, SharedCause,
        Timer, TimerQueue,
    },
    combat::report::DetailCache,
    effect::{equipment::Wearers, state::LazyExtras},
    script::{pseudo::PseudoSteps, reactions::QueuedReaction},
};
use crate::{AttributeType, Attributes, EffectContext, attributes::PoolMark};

/// How deep things may set each other off.
pub(crate) const MAX_DEPTH: u32 = 32;
/// How many things one call or deadline may set off.
pub(crate) const MAX_STEPS: u32 = 100_000;

/// A step that waits until the present one is complete.
#[derive(Clone)]
pub(crate) enum Job<K: AttributeType, C> {
    /// Gives this behaviour the next of `Scratch::heard`.
    Hear(BehaviourIndex),
    React(QueuedReaction<K, C>),
    /// Ends an effect whose behaviour has heard that it expires, unless it now expires later.
    Expire(EffectId, Deadline),
    /// Ends the cast with this serial, whose behaviour has heard that it is ending.
    Finish(AbilityId, Serial),
    /// Casts an ability whose key is down, if it still can be.
    Repeat(AbilityId),
}

pub(crate) struct Scratch<K: AttributeType, C> {
    pub timers: TimerQueue,
    /// Each with its depth.
    pub jobs: VecDeque<(u32, Job<K, C>)>,
    /// The reactions that run as soon as the present action is done.
    pub prompt: VecDeque<QueuedReaction<K, C>>,
    /// The cause of the reaction that is running, if it is part of a chain that some reaction must not answer.
    pub reacting: Option<SharedCause<K, C>>,
    pub pseudo_steps: PseudoSteps,
    /// How often each effect has changed in this flush, by following what it reads.
    pub followed: HashMap<EffectId, u32>,
    /// The actors whose count of rounds is not 0.
    pub with_rounds: Vec<ActorId>,
    /// The actors with an effect that follows the clock. Some may have it no longer.
    pub clock_readers: BTreeSet<ActorId>,
    /// The events that behaviours have yet to hear.
    pub heard: VecDeque<Event<K, C>>,
    pub is_running_jobs: bool,
    /// The actors to flush.
    pub touched: VecDeque<ActorId>,
    /// Each target that a held key is aimed at, with that ability.
    pub held_keys: BTreeSet<(ActorId, AbilityId)>,
    pub wearers: Wearers,
    pub pool_marks: Vec<PoolMark>,
    pub depth: u32,
    pub steps: u32,
    pub has_run_away: bool,
    /// The actor that is being despawned.
    pub leaving: Option<ActorId>,
    pub causes: ArcPool<Cause<K, C>>,
    /// A copy to try conditional modifiers on, or to compare lent attributes with.
    pub attributes: Option<Attributes<K>>,
    pub spare_extras: Vec<LazyExtras>,
    pub turn_timers: Vec<Timer>,
    pub hit_details: DetailCache<K>,
    /// The writes to pools that have yet to be published, if the game listens to those.
    pub pool_writes: Vec<PoolWrite<K, C>>,
}

impl<K: AttributeType, C> Scratch<K, C> {
    #[inline]
    pub(crate) fn is_out_of_steps(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// Whether the budgets leave room for another reaction. One that stops at a gate takes no step, so
    /// the limit on steps alone would bound neither their number nor their chain.
    #[inline]
    pub(crate) fn may_queue(&self) -> bool {
        let waiting = self.jobs.len() + self.prompt.len();
        self.depth < MAX_DEPTH && !self.is_out_of_steps() && waiting < MAX_STEPS as usize
    }
}

impl<K: AttributeType, C: EffectContext> Default for Scratch<K, C> {
    fn default() -> Self {
        Self {
            timers: TimerQueue::default(),
            jobs: VecDeque::new(),
            prompt: VecDeque::new(),
            reacting: None,
            pseudo_steps: PseudoSteps::default(),
            followed: HashMap::new(),
            with_rounds: Vec::new(),
            clock_readers: BTreeSet::new(),
            heard: VecDeque::new(),
            is_running_jobs: false,
            touched: VecDeque::new(),
            held_keys: BTreeSet::new(),
            wearers: Wearers::default(),
            pool_marks: Vec::new(),
            depth: 0,
            steps: 0,
            has_run_away: false,
            leaving: None,
            causes: ArcPool::default(),
            attributes: None,
            spare_extras: Vec::new(),
            turn_timers: Vec::new(),
            hit_details: DetailCache::default(),
            pool_writes: Vec::new(),
        }
    }
}

/// Keeps only what the state depends on. A clone that a behaviour makes runs the waiting jobs at its
/// first call.
impl<K: AttributeType, C: EffectContext> Clone for Scratch<K, C> {
    fn clone(&self) -> Self {
        Self {
            timers: self.timers.clone(),
            jobs: self.jobs.clone(),
            clock_readers: self.clock_readers.clone(),
            heard: self.heard.clone(),
            touched: self.touched.clone(),
            held_keys: self.held_keys.clone(),
            wearers: self.wearers.clone(),
            pool_marks: self.pool_marks.clone(),
            ..Self::default()
        }
    }
}
