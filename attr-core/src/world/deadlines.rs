//! What each deadline does.

use super::{
    base::{AbilityId, ActorId, Deadline, Due, EffectId, Impact, LaunchId, Timer},
    engine::Engine,
};
use crate::{AttributeType, EffectContext, content::Clock};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// `None` if the timer was stale.
    #[inline]
    pub(crate) fn fire(&mut self, timer: Timer, clock: Clock) -> Option<()> {
        let (Timer { actor, serial, due, .. }, deadline) = (timer, Deadline { at: timer.at, clock });
        let (effect, launch) = (EffectId { actor, serial }, LaunchId(serial));
        match due {
            Due::Expiry => self.expire(effect, deadline),
            Due::Tick | Due::Interval => self.fire_ticker(effect, deadline, due),
            Due::Regeneration => self.regenerate(actor, serial, deadline),
            Due::Recharge => self.recharge(actor, serial, deadline),
            Due::Repeat => self.end_rest(AbilityId { actor, serial }, deadline),
            Due::Commit | Due::Notify | Due::CastTick | Due::CastEnd => self.fire_cast(timer, deadline),
            Due::LaunchStart => {
                self.state.launches.get(launch).filter(|launch| launch.starts == Some(deadline))?;
                self.start_launch(launch)
            }
            Due::LaunchEnd => {
                self.state.launches.get(launch).filter(|launch| launch.ends == deadline)?;
                self.stop_launch(launch, Impact::new())
            }
        }
    }

    /// Sets the timers of state that is new to this world.
    pub(crate) fn schedule_all(&mut self, actors: &[ActorId], launches: &[LaunchId]) {
        self.state.timers_of(actors, launches, &mut |timer| self.scratch.timers.push(timer));
    }

    #[cold]
    pub(crate) fn rebuild_timers(&mut self) {
        self.scratch.timers.rebuild(&|show| self.state.timers(show));
    }
}
