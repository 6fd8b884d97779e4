//! Everything that is live in a world, as plain data.
//!
//! Definitions are held by their index in the world's rules.

mod ability;
mod actor;
mod actors;
mod aliases;
mod effect;
mod launch;
mod tags;

use alloc::{collections::VecDeque, vec::Vec};

pub use ability::Slot;
pub(crate) use ability::{Active, Cast, Granted, Recharge, RechargeKey, Stage, StatTerm};
pub(crate) use actor::{Actor, Life, Regrowth, Role};
pub(crate) use actors::Actors;
pub(crate) use aliases::Aliases;
pub(crate) use effect::{Details, Keeper, LiveEffect, Rare, ShieldState};
pub(crate) use launch::{Launch, LaunchBoost};
pub(crate) use tags::{TagCount, TagCounts};

use super::{
    derived::Derived,
    ids::{AbilityId, ActorId, EffectId, LaunchId, Serial, Team},
    queue::{Due, Timer},
    time::{Moment, Now},
};
use crate::{AttributeType, content::Clock};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State<K: AttributeType, C> {
    /// In nanoseconds.
    pub time: u64,
    /// The last that was issued.
    pub serial: Serial,
    pub actors: Actors<K, C>,
    /// By serial.
    pub launches: VecDeque<Launch<K, C>>,
    /// The pairs of teams, lesser first and in order, that are friends though they differ, or
    /// enemies though they do not.
    pub stances: Vec<(Team, Team)>,
    /// On a client, by attribute index: the values that it does not know even of its own actors.
    pub veiled: Vec<bool>,
    /// On a client: the serials of effects and launches that the game met as predictions.
    pub aliases: Aliases,
}

impl<K: AttributeType, C> Default for State<K, C> {
    fn default() -> Self {
        Self {
            time: 0,
            serial: Serial::default(),
            actors: Actors::default(),
            launches: VecDeque::new(),
            stances: Vec::new(),
            veiled: Vec::new(),
            aliases: Aliases::default(),
        }
    }
}

impl<K: AttributeType, C> State<K, C> {
    /// Whether this is a client's state, which is not sent the attribute.
    #[inline]
    pub(crate) fn is_veiled(&self, attribute: K) -> bool {
        self.veiled.get(attribute.index()) == Some(&true)
    }

    #[inline]
    pub(crate) fn next_serial(&mut self) -> Serial {
        self.serial.0 = self.serial.0.saturating_add(1);
        self.serial
    }

    #[inline]
    pub(crate) fn now(&self, actor: ActorId) -> Now {
        Now { time: self.time, turn: self.actors.get(actor).map_or(0, |actor| actor.turn) }
    }

    #[inline]
    pub(crate) fn effect(&self, id: EffectId) -> Option<&LiveEffect<K, C>> {
        self.actors.get(id.actor)?.effect(id.serial)
    }

    #[inline]
    pub(crate) fn ability(&self, id: AbilityId) -> Option<&Granted<K, C>> {
        self.actors.get(id.actor)?.ability(id.serial)
    }

    pub(crate) fn launch_place(&self, id: LaunchId) -> Option<usize> {
        self.launches.binary_search_by_key(&id.0, |launch| launch.serial).ok()
    }

    pub(crate) fn launch(&self, id: LaunchId) -> Option<&Launch<K, C>> {
        self.launches.get(self.launch_place(id)?)
    }

    pub(crate) fn launch_mut(&mut self, id: LaunchId) -> Option<&mut Launch<K, C>> {
        self.launch_place(id).map(|place| &mut self.launches[place])
    }

    pub(crate) fn is_hostile(&self, a: Team, b: Team) -> bool {
        (a != b) != self.stances.binary_search(&(a.min(b), a.max(b))).is_ok()
    }

    /// Shows every deadline on the world's clock.
    pub(crate) fn timers(&self, show: &mut dyn FnMut(Timer)) {
        for (id, actor) in self.actors.iter().filter(|(_, actor)| actor.role != Role::Remote) {
            actor.deadlines(&mut on_clock(Clock::Seconds, id, show));
        }
        for launch in &self.launches {
            launch.deadlines(&mut on_clock(Clock::Seconds, launch.caster, show));
        }
    }

    /// Shows the deadlines on the world's clock of some actors and launches.
    pub(crate) fn timers_of(&self, actors: &[ActorId], launches: &[LaunchId], show: &mut dyn FnMut(Timer)) {
        for (id, actor) in actors.iter().filter_map(|&id| Some((id, self.actors.get(id)?))) {
            actor.deadlines(&mut on_clock(Clock::Seconds, id, show));
        }
        for launch in launches.iter().filter_map(|&id| self.launch(id)) {
            launch.deadlines(&mut on_clock(Clock::Seconds, launch.caster, show));
        }
    }

    /// Shows every deadline that counts the turns of `id`.
    pub(crate) fn turn_timers(&self, id: ActorId, show: &mut dyn FnMut(Timer)) {
        let show = &mut on_clock(Clock::Turns, id, show);
        self.actors.get(id).into_iter().for_each(|actor| actor.deadlines(show));
        self.launches.iter().filter(|launch| launch.caster == id).for_each(|launch| launch.deadlines(show));
    }
}

fn on_clock(
    clock: Clock,
    actor: ActorId,
    show: &mut dyn FnMut(Timer),
) -> impl FnMut(Option<Moment>, Serial, Due) {
    move |moment, serial, due| {
        if let Some(Moment { at, .. }) = moment.filter(|moment| moment.clock == clock) {
            show(Timer { at, serial, actor, due });
        }
    }
}
