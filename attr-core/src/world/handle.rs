//! The world, and how each call on it runs to completion.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use super::{
    Loss, Rules,
    dice::Dice,
    engine::{Engine, OldNames},
    error::WorldError,
    event::{Event, Topic},
    ids::LaunchId,
    log::Log,
    queue::LOOK_AHEAD,
    state::State,
    view::View,
    work::{Job, Work},
};
use crate::{AttributeType, EffectContext, content::Content};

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
    pub(crate) dice: Dice,
    pub(crate) log: Log<K, C>,
    pub(crate) work: Work<K, C>,
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// An empty world at time 0. `seed` decides every random number.
    #[must_use]
    pub fn new(rules: Rules<K, C>, seed: u64) -> Self {
        Self {
            rules,
            state: State::default(),
            dice: Dice(Some(seed)),
            log: Log::default(),
            work: Work::default(),
        }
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
        self.settle();
        let old = OldNames::of(&core::mem::replace(&mut self.rules, rules).0);
        let actors: Vec<_> = self.state.actors.iter().map(|(id, _)| id).collect();
        let launches: Vec<_> = self.state.launches.iter().map(|launch| LaunchId(launch.serial)).collect();
        Ok(self.operate(|engine| engine.relink(&old, &actors, &launches)))
    }

    /// Takes out the events that wait, oldest first. As with `Vec::drain`, those that the iterator
    /// does not reach are dropped.
    #[inline]
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event<K, C>> {
        self.log.events.drain(..)
    }

    /// Takes out the oldest event. Unlike [`drain_events`](Self::drain_events), it leaves the world
    /// free to be used between one event and the next.
    #[inline]
    pub fn next_event(&mut self) -> Option<Event<K, C>> {
        // A game that reads events this way is about to use their actors.
        if self.log.warmed == 0 {
            self.log.warmed = self.log.events.len().min(LOOK_AHEAD);
            self.state.actors.warm(self.log.events.iter().take(LOOK_AHEAD).map(|event| event.actor));
        }
        self.log.warmed = self.log.warmed.saturating_sub(1);
        self.log.events.pop_front()
    }

    /// Records only these kinds of event from now on. At first all are recorded, and they pile up
    /// until they are drained.
    pub fn listen_to(&mut self, topics: &[Topic]) {
        self.log.topics = topics.iter().copied().chain([Topic::Faults]).collect();
    }

    /// Stops recording these kinds of event.
    pub fn ignore(&mut self, topics: &[Topic]) {
        let kept =
            Topic::ALL.iter().copied().filter(|topic| self.log.topics.has(*topic) && !topics.contains(topic));
        self.log.topics = kept.chain([Topic::Faults]).collect();
    }

    /// The next random number, from 0 up to 1. A game that takes its own chances from here keeps
    /// them in clones and saves. A client's world, and a clone of it, has no random state and gives 0.
    pub fn random(&mut self) -> f64 {
        self.dice.roll().unwrap_or(0.0)
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_, K, C> {
        View { book: &self.rules.0, state: &self.state }
    }

    #[inline]
    pub(crate) fn engine(&mut self) -> Engine<'_, K, C> {
        let Self { rules, state, dice, log, work } = self;
        Engine { book: &rules.0, state, dice, log, work }
    }

    pub(super) fn outside_behaviours(&self) -> Result<(), WorldError> {
        if self.work.is_running_jobs { Err(WorldError::InBehaviour) } else { Ok(()) }
    }

    /// Runs one operation, and then all that follows from it.
    #[inline]
    pub(crate) fn operate<R>(&mut self, operation: impl FnOnce(&mut Engine<'_, K, C>) -> R) -> R {
        let outcome = operation(&mut self.engine());
        self.settle();
        outcome
    }

    #[inline]
    pub(crate) fn settle(&mut self) {
        self.engine().review_touched();
        // Inside a behaviour, the loop that called it runs the jobs.
        if !self.work.is_running_jobs {
            if !self.work.jobs.is_empty() {
                self.run_jobs();
            }
            (self.work.steps, self.work.has_run_away) = (0, false);
            if self.work.queue.is_bloated(self.state.actors.places() + self.state.launches.len()) {
                self.engine().rebuild_queue();
            }
        }
    }

    fn run_jobs(&mut self) {
        self.work.is_running_jobs = true;
        self.engine().excuse_reactions(0);
        while let Some((depth, job)) = self.work.jobs.pop_front() {
            self.work.depth = depth;
            let waiting = self.work.jobs.len();
            match job {
                Job::Hook(index, event) if self.engine().spend(event.actor) => {
                    let behaviour = Arc::clone(&self.rules.0.code.behaviours[index].1);
                    if let Err(error) = behaviour.on_event(self, &event) {
                        self.engine().fault(event.actor, error);
                    }
                }
                Job::Hook(..) => {}
                Job::React(reaction) => self.engine().run_reaction(&reaction),
                Job::Lapse(effect, moment) => _ = self.engine().lapse(effect, moment),
                Job::Finish(ability, cast) => _ = self.engine().end_finished(ability, cast),
                Job::Repeat(ability) => _ = self.engine().repeat(ability),
            }
            self.engine().review_touched();
            let first = waiting.min(self.work.jobs.len());
            self.engine().excuse_reactions(first);
        }
        (self.work.depth, self.work.is_running_jobs) = (0, false);
    }
}

impl<K: AttributeType, C: EffectContext> Clone for World<K, C> {
    fn clone(&self) -> Self {
        let mut work = Work::default();
        work.continue_from(&self.work);
        Self {
            rules: self.rules.clone(),
            state: self.state.clone(),
            dice: self.dice,
            log: self.log.clone(),
            work,
        }
    }
}

impl<K: AttributeType, C: EffectContext> PartialEq for World<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.dice == other.dice && self.state == other.state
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
