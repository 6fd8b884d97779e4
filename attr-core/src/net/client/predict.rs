//! Runs the client's own actors ahead of the server.

use alloc::vec::Vec;
use core::time::Duration;

use super::Client;
use crate::{
    AttributeType, EffectContext,
    net::settings::nanos,
    world::{
        ActorId, Event, EventKind, LaunchId,
        actor::state::Role,
        base::{Serial, Timer},
        defs::EffectFlags,
    },
};

impl<K: AttributeType, C: EffectContext> Client<K, C> {
    /// Advances the world by one frame, and predicts what happens to the client's own actors.
    ///
    /// The world's clock may run a little fast or slow to stay in step with the server's. It stops if no
    /// update has come for [`Settings::max_lead`](crate::net::Settings::max_lead).
    pub fn advance(&mut self, step: Duration) {
        let (time, wanted) = (self.world.state.time, self.clock.step(nanos(step), self.world.state.time));
        if let Some(confirmed) = self.confirmed_time.filter(|_| self.closed.is_none()) {
            self.replay_to(wanted.min(confirmed.saturating_add(self.max_lead())).max(time), false);
        }
    }

    pub(super) fn max_lead(&self) -> u64 {
        nanos(self.settings.max_lead)
    }

    /// Rolls back to the last state that the server confirmed.
    pub(super) fn restore(&mut self, time: u64) {
        let state = &mut self.world.state;
        (state.time, state.serial, self.predicted) = (time, Serial::PREDICTED, 0);
        for (id, actor) in
            self.replicas.values().filter_map(|replica| Some((replica.id, replica.confirmed.as_ref()?)))
        {
            state.actors.put(id, actor.clone());
        }
        state.launches.clear();
        for launch in self.launches.values() {
            state.launches.push(launch.clone());
            if state.actors.get(launch.caster).is_some_and(|caster| caster.role == Role::Predicted) {
                state.tie_launch(LaunchId(launch.serial));
            }
        }
        self.world.scratch.held_keys.clear();
        let readers = state.actors.iter().filter(|(_, actor)| {
            actor.role == Role::Predicted && actor.effects.flags().has(EffectFlags::FOLLOWS_CLOCK)
        });
        self.world.scratch.clock_readers = readers.map(|(id, _)| id).collect();
        let is_own = |id| state.actors.get(id).is_some_and(|actor| actor.role == Role::Predicted);
        self.world.scratch.timers.rebuild(&|show| {
            state.timers(&mut |timer: Timer| {
                if timer.at >= time && is_own(timer.actor) {
                    show(timer);
                }
            });
        });
    }

    /// Advances to `now`, running each pending request at the time when the server will run it.
    pub(super) fn replay_to(&mut self, now: u64, is_replay: bool) {
        let advance = |client: &mut Self, to: u64| {
            client.world.advance(Duration::from_nanos(to.saturating_sub(client.world.state.time))).is_zero()
        };
        while let Some(at) = self.pending.get(self.predicted).map(|pending| pending.request.at)
            && advance(self, at.min(now))
        {
            let request = &self.pending[self.predicted].request;
            let ready = request
                .retry_at(&self.world, nanos(self.settings.patience))
                .filter(|_| !self.clock.is_paused);
            match ready {
                _ if !self.owns(request.ability.actor) => {}
                Some(ready) if ready <= now => {
                    if advance(self, ready) {
                        continue;
                    } else {
                        break;
                    }
                }
                Some(_) => break,
                None => _ = request.execute(&mut self.world, request.aim.clone()),
            }
            self.predicted += 1;
        }
        advance(self, now);
        self.report_predicted(is_replay);
    }

    /// Reports the local engine's events, except those that the game already got.
    pub(super) fn report_predicted(&mut self, is_replay: bool) {
        while let Some(event) = self.world.next_event() {
            let is_derived = matches!(
                event.kind,
                EventKind::AttributeChanged { .. }
                    | EventKind::VariableChanged { .. }
                    | EventKind::PoolDepleted(_)
                    | EventKind::TagGained(_)
                    | EventKind::TagLost(_)
            );
            // A replay's changes to values and tags are dropped. The reconciler finds the net change
            // afterwards.
            let event = if is_derived {
                Some(event).filter(|_| !is_replay)
            } else {
                self.predictions.predict(event, &mut self.world)
            };
            event.into_iter().for_each(|event| self.reconciler.report(event, &self.world));
        }
    }

    /// Reports the server's events, except those that the game already got as predictions.
    pub(super) fn report_confirmed(&mut self, events: Vec<Event<K, C>>, changed: &[ActorId]) {
        self.predictions.begin_replay(&mut self.world.state.aliases);
        changed.iter().for_each(|&actor| self.reconciler.add_actor(actor, &self.world));
        for event in events {
            if let Some(event) = self.predictions.confirm(event, &mut self.world) {
                self.reconciler.report(event, &self.world);
            }
        }
        let state = &mut self.world.state;
        let holds = |serial| state.actors.iter().any(|(_, actor)| actor.effects.get(serial).is_some());
        let lasting =
            state.aliases.0.iter().filter(|(serial, _)| self.launches.contains_key(serial) || holds(*serial));
        state.aliases.0 = lasting.copied().collect();
        self.predictions.keep_aliases(&state.aliases);
    }
}
