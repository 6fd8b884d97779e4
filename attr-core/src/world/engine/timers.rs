//! What each deadline does.

use alloc::sync::Arc;

use super::Engine;
use crate::{
    AttributeType, EffectContext,
    content::Clock,
    world::{
        event::EffectMoment,
        ids::{AbilityId, EffectId, LaunchId},
        queue::{Due, Timer},
        shape::Impact,
        state::{Granted, LiveEffect, Stage},
        time::{Moment, Ticker},
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// `None` if the timer was stale.
    #[inline]
    pub(crate) fn fire(&mut self, timer: Timer, clock: Clock) -> Option<()> {
        let (Timer { actor, serial, due, .. }, moment) = (timer, Moment { at: timer.at, clock });
        let (effect, launch) = (EffectId { actor, serial }, LaunchId(serial));
        match due {
            Due::LaunchStart => {
                self.state.launch(launch).filter(|launch| launch.starts == Some(moment))?;
                self.start_launch(launch);
            }
            Due::LaunchEnd => {
                self.state.launch(launch).filter(|launch| launch.ends == moment)?;
                self.stop_launch(launch, Impact::new());
            }
            _ if self.own(actor).is_none() => return None,
            Due::Expiry => self.expire(effect, moment)?,
            Due::Tick | Due::Interval => self.fire_ticker(effect, moment, due)?,
            Due::Regeneration => self.regenerate(actor, serial, moment)?,
            Due::Recharge => self.recharge(actor, serial, moment)?,
            Due::Repeat => {
                let id = AbilityId { actor, serial };
                self.state.ability(id).filter(|granted| granted.rests_until == Some(moment))?;
                self.touch_ability(id)?.rests_until = None;
            }
            Due::Commit | Due::Notify | Due::CastTick | Due::CastEnd => self.fire_cast(timer, moment)?,
        }
        Some(())
    }

    fn fire_ticker(&mut self, id: EffectId, moment: Moment, due: Due) -> Option<()> {
        let pick = |live: &LiveEffect<K, C>| {
            if due == Due::Tick { live.details.ticker } else { live.details.interval }
        };
        let is_due = |ticker: &Ticker| ticker.next == moment;
        pick(self.state.effect(id)?).filter(is_due)?;
        // More ticks than turns fall several to a turn.
        while let Some(mut ticker) = self.state.effect(id).and_then(pick).filter(is_due) {
            ticker.step();
            if is_due(&ticker) && !self.spend(id.actor) {
                ticker.next = moment.plus(1);
            }
            self.schedule(ticker.next, id.actor, id.serial, due);
            let live = self.touch_effect(id)?;
            if due == Due::Tick {
                live.details.ticker = Some(ticker);
                self.tick(id);
            } else {
                live.details.interval = Some(ticker);
                let (def, cause) = (live.def, Arc::clone(&live.cause));
                if live.is_active {
                    self.emit_effect(id, def, &cause, EffectMoment::Interval);
                }
            }
        }
        Some(())
    }

    fn fire_cast(&mut self, timer: Timer, moment: Moment) -> Option<()> {
        let is_meant =
            |granted: &&Granted<K, C>| granted.cast.as_ref().is_some_and(|cast| cast.serial == timer.serial);
        let granted = self.own(timer.actor)?.abilities.iter().find(is_meant)?;
        let id = AbilityId { actor: timer.actor, serial: granted.serial };
        match (timer.due, &granted.cast.as_ref()?.stage) {
            (Due::Commit, Stage::Casting { commits, .. }) if *commits == moment => self.commit(id),
            (Due::Notify, Stage::Active(active)) => {
                let place = active.notifies.iter().position(|&notify| notify == moment)?;
                self.touch_ability(id)?.active_mut()?.notifies.remove(place);
                self.notify(id)
            }
            (Due::CastTick, Stage::Active(active)) => {
                let mut ticker = active.ticker.filter(|ticker| ticker.next == moment)?;
                ticker.step();
                self.set_cast_ticker(id, Some(ticker));
                self.tick_cast(id)
            }
            (Due::CastEnd, Stage::Active(active)) if active.ends == Some(moment) => self.finish(id),
            _ => return None,
        };
        Some(())
    }
}
