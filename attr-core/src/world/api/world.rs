//! The world, and how each call on it runs to completion.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{fmt, mem};

use super::rules::Rules;
use crate::{
    AttributeType, EffectContext,
    content::Content,
    world::{
        base::{BehaviourIndex, Rng, Streams, WorldError},
        combat::report::DetailCache,
        engine::Engine,
        log::{EventLog, Tap},
        reload::{loss::Loss, old::OldNames},
        scratch::{Job, Scratch},
        state::State,
        view::WorldView,
    },
};

/// Actors, and all that is happening to them.
///
/// The same calls give the same bits on every platform. A clone is a complete snapshot, so it suits
/// look-ahead and rollback. Two worlds are equal if their states are; their rules, and the events
/// that wait in them, play no part in that.
///
/// A call that returns an error has changed nothing, except that a key still goes down or up when its
/// ability is refused.
pub struct World<K: AttributeType, C: EffectContext = ()> {
    pub(crate) rules: Rules<K, C>,
    pub(crate) state: State<K, C>,
    pub(crate) rng: Rng,
    pub(crate) log: EventLog<K, C>,
    pub(crate) tap: Tap<K, C>,
    pub(crate) scratch: Scratch<K, C>,
    /// How many of the next events are about actors that have been brought into the cache.
    pub(super) warmed: usize,
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// An empty world at time 0. `seed` decides every random number.
    #[must_use]
    pub fn new(rules: Rules<K, C>, seed: u64) -> Self {
        Self {
            rules,
            state: State::default(),
            rng: Rng::Single(seed),
            log: EventLog::default(),
            tap: Tap::default(),
            scratch: Scratch::default(),
            warmed: 0,
        }
    }

    /// As [`new`](Self::new), but each source of chance in the content has a random stream of its own
    /// for each actor.
    ///
    /// An actor's nth roll of one chance is then the same whatever else is rolled. So two worlds with
    /// one seed stay comparable when their content differs, if they spawn their actors in one order.
    #[must_use]
    #[doc(alias = "common random numbers")]
    pub fn with_streams(rules: Rules<K, C>, seed: u64) -> Self {
        let rng = Rng::Streams(Box::new(Streams { seed, ..Streams::default() }));
        Self { rng, ..Self::new(rules.with_streams(), seed) }
    }

    /// The rules that it runs.
    #[must_use]
    pub fn rules(&self) -> &Rules<K, C> {
        &self.rules
    }

    /// Swaps in new content, and returns the live state that it has no place for.
    ///
    /// Live effects keep their time left, stacks and captured inputs, and work out their amounts
    /// again. Those whose definition is gone end.
    ///
    /// # Errors
    /// [`WorldError::Content`] with every mistake, or [`WorldError::InBehaviour`]. The old content
    /// then stays.
    pub fn reload(&mut self, content: Content) -> Result<Vec<Loss>, WorldError> {
        self.outside_behaviours()?;
        let rules = self.rules.with_content(content)?;
        let rules = if matches!(self.rng, Rng::Streams(_)) { rules.with_streams() } else { rules };
        self.settle();
        self.scratch.hit_details = DetailCache::default();
        self.state.actors.journal.reader = None;
        let is_unchanged = rules.content() == self.rules.content();
        let old = OldNames { is_unchanged, ..OldNames::of(&mem::replace(&mut self.rules, rules).bound) };
        Ok(self.operate(|engine| engine.relink(&old)))
    }

    /// The next random number, from 0 up to 1. A game that takes its own chances from here keeps
    /// them in clones and saves. A client's world, and a clone of it, has no random state and gives 0.
    pub fn random(&mut self) -> f64 {
        self.rng.select(|| Some(Rng::GAME), None);
        self.rng.roll().unwrap_or(0.0)
    }

    #[inline]
    pub(crate) fn view(&self) -> WorldView<'_, K, C> {
        WorldView { rules: &self.rules.bound, state: &self.state }
    }

    #[inline]
    pub(crate) fn engine(&mut self) -> Engine<'_, K, C> {
        let Self { rules, state, rng, log, tap, scratch, .. } = self;
        Engine { rules: &rules.bound, state, rng, log, tap, scratch }
    }

    pub(crate) fn outside_behaviours(&self) -> Result<(), WorldError> {
        if self.scratch.is_running_jobs { Err(WorldError::InBehaviour) } else { Ok(()) }
    }

    /// Runs one operation, and then all that follows from it.
    #[inline]
    pub(crate) fn operate<R>(&mut self, operation: impl FnOnce(&mut Engine<'_, K, C>) -> R) -> R {
        let outcome = operation(&mut self.engine());
        self.settle();
        outcome
    }

    pub(crate) fn settle(&mut self) {
        self.engine().flush();
        // Inside a behaviour, the loop that called it runs the jobs.
        if !self.scratch.is_running_jobs {
            if !self.scratch.jobs.is_empty() {
                self.run_jobs();
            }
            (self.scratch.steps, self.scratch.has_run_away) = (0, false);
            if !self.state.ended.is_empty() {
                *self.state.ended = Vec::new();
            }
            if self.scratch.timers.is_bloated(self.state.actors.places() + self.state.launches.len()) {
                self.engine().rebuild_timers();
            }
        }
    }

    #[inline(never)]
    fn run_jobs(&mut self) {
        self.scratch.is_running_jobs = true;
        self.engine().excuse_reactions(0);
        while let Some((depth, job)) = self.scratch.jobs.pop_front() {
            self.scratch.depth = depth;
            let waiting = self.scratch.jobs.len();
            match job {
                Job::Hear(behaviour) => self.run_behaviour(behaviour),
                Job::React(reaction) => _ = self.engine().react(reaction),
                Job::Expire(effect, deadline) => _ = self.engine().end_unless_extended(effect, deadline),
                Job::Finish(ability, cast) => _ = self.engine().end_finished(ability, cast),
                Job::Repeat(ability) => _ = self.engine().repeat(ability),
            }
            let mut engine = self.engine();
            engine.flush();
            engine.scratch.reacting = None;
            engine.excuse_reactions(waiting);
        }
        (self.scratch.depth, self.scratch.is_running_jobs) = (0, false);
    }

    #[inline(never)]
    fn run_behaviour(&mut self, behaviour: BehaviourIndex) {
        let Some(event) = self.scratch.heard.pop_front() else { return };
        if self.engine().spend(event.actor)
            && let Err(error) = Arc::clone(self.rules.registry.behaviour(behaviour)).on_event(self, &event)
        {
            self.engine().fault(event.actor, error);
        }
    }
}

/// A server serves one world, and not its clones.
impl<K: AttributeType, C: EffectContext> Clone for World<K, C> {
    fn clone(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            state: self.state.clone(),
            rng: self.rng.clone(),
            log: self.log.clone(),
            tap: Tap::default(),
            scratch: self.scratch.clone(),
            warmed: 0,
        }
    }
}

impl<K: AttributeType, C: EffectContext> PartialEq for World<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.rng == other.rng && self.state == other.state
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for World<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("time", &self.time())
            .field("actors", &fmt::from_fn(|f| f.debug_list().entries(self.actors()).finish()))
            .field("launches", &fmt::from_fn(|f| f.debug_list().entries(self.launches()).finish()))
            .finish_non_exhaustive()
    }
}
