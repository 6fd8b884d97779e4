//! The two clocks.

use core::time::Duration;

use super::world::World;
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Trigger},
    world::{
        base::{ActorId, END_OF_TIME, EventKind, Fault, MILLISECOND, Timer, WorldError},
        script::about::Subject,
    },
};

/// How many deadlines a step of `nanos` may meet. One of up to a day may meet one in each millisecond
/// for each actor, and 64 more for a few busy ones. A longer one is taken for a mistake.
fn budget(nanos: u64, actors: u64) -> u64 {
    const DAY: u64 = 24 * 60 * 60 * 1000 * MILLISECOND;
    let milliseconds = if nanos <= DAY { nanos / MILLISECOND } else { 0 };
    1_000_000 + 16 * actors + milliseconds * (actors + 64)
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// How far the clock has been advanced.
    #[must_use]
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.state.time)
    }

    /// The [`time`](Self::time) before which nothing happens by itself, or `None` if nothing ever will.
    ///
    /// A server can sleep until then. It may be early, if what was due has been cancelled.
    #[inline]
    #[must_use]
    pub fn next_deadline(&self) -> Option<Duration> {
        self.scratch.timers.earliest().map(|at| Duration::from_nanos(at.max(self.state.time)))
    }

    /// Moves the clock on, meeting each deadline at its own instant. Two steps give the same state
    /// and events as one of their sum.
    ///
    /// It returns the time that is left over, which is 0 unless the step was absurd: one with far too
    /// many deadlines stops between two instants with [`Fault::TooManyDeadlines`], and the clock stops
    /// for good after 292 years. A behaviour cannot move the clock, and gets all of `step` back.
    pub fn advance(&mut self, step: Duration) -> Duration {
        if self.scratch.is_running_jobs {
            return step;
        }
        self.settle();
        let start = self.state.time;
        let end =
            start.saturating_add(step.as_nanos().try_into().unwrap_or(u64::MAX)).min(END_OF_TIME).max(start);
        let (mut budget, mut last) = (budget(end - start, self.state.actors.len() as u64), None);
        while let Some(timer) = self.next_timer(if budget > 0 { end } else { self.state.time }) {
            self.state.time = self.state.time.max(timer.at);
            if self.scratch.clock_readers.contains(&timer.actor) {
                self.operate(|engine| engine.touch(timer.actor).is_some());
            }
            if self.operate(|engine| engine.fire(timer, Clock::Seconds)).is_some() {
                (budget, last) = (budget.saturating_sub(1), Some(timer.actor));
            }
        }
        match last.filter(|_| budget == 0 && self.state.time < end) {
            Some(actor) => self.engine().announce(actor, None, EventKind::Fault(Fault::TooManyDeadlines)),
            None => self.state.time = end,
        }
        if !self.scratch.clock_readers.is_empty() && self.state.time > start {
            self.operate(|engine| engine.follow_clock());
        }
        step - Duration::from_nanos(self.state.time - start)
    }

    #[inline]
    fn next_timer(&mut self, limit: u64) -> Option<Timer> {
        let actors = &self.state.actors;
        self.scratch.timers.pop_by(limit, |upcoming| actors.warm(upcoming.map(|timer| timer.actor)))
    }

    /// Begins an actor's turn. What it receives from now on counts only its later turns.
    ///
    /// # Errors
    /// If the id is stale, or the actor's last turn has not ended.
    pub fn begin_turn(&mut self, actor: ActorId) -> Result<(), WorldError> {
        if self.view().actor(actor)?.is_in_turn {
            return Err(WorldError::TurnUnderWay);
        }
        self.operate(|engine| {
            let state = engine.touch(actor)?;
            (state.turn, state.is_in_turn) = (state.turn.saturating_add(1).min(END_OF_TIME), true);
            engine.emit_change(actor, EventKind::TurnBegan);
            engine.trigger_alone(Trigger::TurnStart, actor, Subject::None);
            Some(())
        });
        Ok(())
    }

    /// Ends an actor's turn, and meets the deadlines that count its turns: after its reactions come
    /// ticks, then expiries, then ability timers.
    ///
    /// # Errors
    /// If the id is stale, the turn has not begun, or a behaviour calls this.
    pub fn end_turn(&mut self, actor: ActorId) -> Result<(), WorldError> {
        self.outside_behaviours()?;
        let state = self.view().actor(actor)?;
        let turn = Some(state.turn).filter(|_| state.is_in_turn).ok_or(WorldError::NoTurn)?;
        if self.engine().hears(Trigger::TurnEnd) {
            self.operate(|engine| engine.trigger_alone(Trigger::TurnEnd, actor, Subject::None));
        }
        let mut due = core::mem::take(&mut self.scratch.turn_timers);
        self.state.turn_timers(actor, &mut |timer| due.extend((timer.at <= turn).then_some(timer)));
        due.sort_unstable();
        for timer in due.drain(..) {
            self.operate(|engine| engine.fire(timer, Clock::Turns));
        }
        self.scratch.turn_timers = due;
        self.operate(|engine| {
            engine.touch(actor)?.is_in_turn = false;
            engine.emit_change(actor, EventKind::TurnEnded);
            Some(())
        });
        Ok(())
    }
}
