//! Running the client's own actors ahead of the server.

use alloc::vec::Vec;
use core::time::Duration;

use super::Client;
use crate::{
    AttributeType, EffectContext,
    net::settings::nanos,
    world::{ActorId, Event, EventKind, LaunchId, ids::Serial, queue::Timer, state::Role},
};

impl<K: AttributeType, C: EffectContext> Client<K, C> {
    /// Moves the world on by a frame's time, and predicts what falls due for the client's own actors.
    ///
    /// The world's clock may run a little fast or slow, to stay in step with the server's. It waits
    /// if that has been silent for [`Settings::max_lead`](crate::net::Settings::max_lead).
    pub fn advance(&mut self, step: Duration) {
        let (time, wanted) = (self.world.state.time, self.clock.step(nanos(step), self.world.state.time));
        if let Some(confirmed) = self.confirmed_time.filter(|_| self.closed.is_none()) {
            self.replay_to(wanted.min(confirmed.saturating_add(self.max_lead())).max(time), false);
        }
    }

    pub(super) fn max_lead(&self) -> u64 {
        nanos(self.settings.max_lead)
    }

    /// Takes back every prediction.
    pub(super) fn restore(&mut self, time: u64) {
        let state = &mut self.world.state;
        (state.time, state.serial, self.predicted) = (time, Serial::PREDICTED, 0);
        for (id, actor) in self.known.values().filter_map(|known| Some((known.id, known.confirmed.as_ref()?)))
        {
            state.actors.put(id, actor.clone());
        }
        state.launches.clear();
        state.launches.extend(self.launches.values().cloned());
        for dash in state.launches.iter().filter(|launch| launch.is_dash()) {
            if let Some(caster) =
                state.actors.get_mut(dash.caster).filter(|caster| caster.role == Role::Predicted)
            {
                caster.notes.dashes.push(LaunchId(dash.serial));
            }
        }
        let is_own = |id| state.actors.get(id).is_some_and(|actor| actor.role == Role::Predicted);
        self.world.work.queue.rebuild(|show| {
            state.timers(&mut |timer: Timer| {
                if timer.at >= time && is_own(timer.actor) {
                    show(timer);
                }
            });
        });
    }

    /// Advances to `now`, carrying out on the way each request that is still to be, as the server
    /// will.
    pub(super) fn replay_to(&mut self, now: u64, is_replay: bool) {
        let advance = |client: &mut Self, to: u64| {
            client.world.advance(Duration::from_nanos(to.saturating_sub(client.world.state.time))).is_zero()
        };
        while let Some(at) = self.pending.get(self.predicted).map(|pending| pending.order.at)
            && advance(self, at.min(now))
        {
            let order = &self.pending[self.predicted].order;
            let ready =
                order.postponed(&self.world, nanos(self.settings.patience)).filter(|_| !self.clock.is_paused);
            match ready {
                _ if !self.owns(order.ability.actor) => {}
                Some(ready) if ready <= now => {
                    if advance(self, ready) {
                        continue;
                    } else {
                        break;
                    }
                }
                Some(_) => break,
                None => _ = order.perform(&mut self.world, order.aim.clone()),
            }
            self.predicted += 1;
        }
        advance(self, now);
        self.tell_predictions(is_replay);
    }

    /// Tells the game those of the engine's events that it has not been told.
    pub(super) fn tell_predictions(&mut self, is_replay: bool) {
        while let Some(event) = self.world.next_event() {
            let is_derived = matches!(
                event.kind,
                EventKind::AttributeChanged { .. }
                    | EventKind::PoolDepleted(_)
                    | EventKind::TagGained(_)
                    | EventKind::TagLost(_)
            );
            // After a replay, values and tags are compared with what the game was last told.
            let event = if is_derived {
                Some(event).filter(|_| !is_replay)
            } else {
                self.ledger.predict(event, &mut self.world)
            };
            event.into_iter().for_each(|event| self.teller.tell(event, &self.world));
        }
    }

    /// Tells the game those of the server's events that were not predicted.
    pub(super) fn tell_confirmed(&mut self, events: Vec<Event<K, C>>, changed: &[ActorId]) {
        self.ledger.rewind(&mut self.world.state.aliases);
        changed.iter().for_each(|&actor| self.teller.introduce(actor, &self.world));
        for event in events {
            if let Some(event) = self.ledger.confirm(event, &mut self.world) {
                self.teller.tell(event, &self.world);
            }
        }
        let state = &mut self.world.state;
        let holds = |serial| state.actors.iter().any(|(_, actor)| actor.effect(serial).is_some());
        let lasting =
            state.aliases.0.iter().filter(|(serial, _)| self.launches.contains_key(serial) || holds(*serial));
        state.aliases.0 = lasting.copied().collect();
        self.ledger.keep(&state.aliases);
    }
}
