//! Everything that is live in a world, as plain data.
//!
//! Definitions are held by their index in the world's rules.

use alloc::vec::Vec;

use super::{
    ability::{
        launch_list::{Launch, Launches},
        state::GrantedAbility,
    },
    actor::{
        state::{Actor, Role},
        storage::Actors,
    },
    base::{
        AbilityId, ActorId, Cached, Deadline, Due, EffectId, LaunchId, Now, Serial, ShownIds, Team, Timer,
    },
    effect::{holders::BySource, in_range::InRange, state::LiveEffect},
};
use crate::{AttributeType, content::Clock};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State<K: AttributeType, C> {
    /// In nanoseconds.
    pub time: u64,
    /// The last serial number that was issued.
    pub serial: Serial,
    pub actors: Actors<K, C>,
    pub launches: Launches<K, C>,
    /// The pairs of teams, lesser first and in order, that are friends though they differ, or
    /// enemies though they do not.
    pub stances: Vec<(Team, Team)>,
    /// On a client, by attribute index: the values that it does not know even of its own actors.
    pub hidden: Vec<bool>,
    /// On a client: the serials of effects and launches that the game met as predictions.
    pub aliases: ShownIds,
    pub in_range: InRange,
    pub by_source: Cached<BySource>,
    /// Effects that have ended in this call, and whose own state their last actions may still use.
    pub ended: Cached<Vec<(EffectId, LiveEffect<K, C>)>>,
}

impl<K: AttributeType, C> Default for State<K, C> {
    fn default() -> Self {
        Self {
            time: 0,
            serial: Serial::default(),
            actors: Actors::default(),
            launches: Launches::default(),
            stances: Vec::new(),
            hidden: Vec::new(),
            aliases: ShownIds::default(),
            in_range: InRange::default(),
            by_source: Cached::default(),
            ended: Cached(Vec::new()),
        }
    }
}

impl<K: AttributeType, C> State<K, C> {
    /// Whether this is a client's state, which is not sent the attribute.
    #[inline]
    pub(crate) fn is_hidden(&self, attribute: K) -> bool {
        self.hidden.get(attribute.index()) == Some(&true)
    }

    #[inline]
    pub(crate) fn is_client(&self) -> bool {
        !self.hidden.is_empty()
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
        self.actors.get(id.actor)?.effects.get(id.serial)
    }

    pub(crate) fn live_or_ended(&self, id: EffectId) -> Option<&LiveEffect<K, C>> {
        self.effect(id).or_else(|| self.ended.iter().rfind(|(ended, _)| *ended == id).map(|(_, live)| live))
    }

    #[inline]
    pub(crate) fn ability(&self, id: AbilityId) -> Option<&GrantedAbility<K, C>> {
        self.actors.get(id.actor)?.ability(id.serial)
    }

    pub(crate) fn dashes<'s>(&'s self, actor: &'s Actor<K, C>) -> impl Iterator<Item = &'s Launch<K, C>> {
        actor.cache.launches.iter().filter_map(|&id| self.launches.get(id)).filter(|launch| launch.is_dash())
    }

    /// Lists a launch with its caster, if it is tied to it and not listed yet.
    pub(crate) fn tie_launch(&mut self, id: LaunchId) -> Option<()> {
        let caster = self.launches.get(id).filter(|launch| launch.is_tied_to_caster())?.caster;
        let launches = &mut self.actors.get_mut(caster)?.cache.launches;
        launches.binary_search(&id).map_err(|place| launches.insert(place, id)).err()
    }

    #[inline]
    pub(crate) fn is_hostile(&self, a: Team, b: Team) -> bool {
        (a != b) != self.stances.binary_search(&(a.min(b), a.max(b))).is_ok()
    }

    /// Shows every deadline on the world's clock.
    pub(crate) fn timers(&self, show: &mut dyn FnMut(Timer)) {
        for (id, actor) in self.actors.iter().filter(|(_, actor)| actor.role != Role::Remote) {
            actor.deadlines(&mut on_clock(Clock::Seconds, id, show));
        }
        for launch in self.launches.iter() {
            launch.deadlines(&mut on_clock(Clock::Seconds, launch.caster, show));
        }
    }

    /// Shows the deadlines on the world's clock of some actors and launches.
    pub(crate) fn timers_of(&self, actors: &[ActorId], launches: &[LaunchId], show: &mut dyn FnMut(Timer)) {
        for (id, actor) in actors.iter().filter_map(|&id| Some((id, self.actors.get(id)?))) {
            actor.deadlines(&mut on_clock(Clock::Seconds, id, show));
        }
        for launch in launches.iter().filter_map(|&id| self.launches.get(id)) {
            launch.deadlines(&mut on_clock(Clock::Seconds, launch.caster, show));
        }
    }

    /// Shows every deadline that counts the turns of `id`.
    pub(crate) fn turn_timers(&self, id: ActorId, show: &mut dyn FnMut(Timer)) {
        let show = &mut on_clock(Clock::Turns, id, show);
        let Some(actor) = self.actors.get(id) else { return };
        actor.deadlines(show);
        actor
            .cache
            .launches
            .iter()
            .filter_map(|&id| self.launches.get(id))
            .for_each(|launch| launch.deadlines(show));
    }
}

fn on_clock(
    clock: Clock,
    actor: ActorId,
    show: &mut dyn FnMut(Timer),
) -> impl FnMut(Option<Deadline>, Serial, Due) {
    move |moment, serial, due| {
        if let Some(Deadline { at, .. }) = moment.filter(|moment| moment.clock == clock) {
            show(Timer { at, serial, actor, due });
        }
    }
}
