//! Remembers the predicted events that the game got, so that it does not get them twice.
//!
//! Each replay raises a predicted event again, and the server finally sends it too. These copies have
//! other ids and may have other times, so events are matched by their [`EventKey`] and by the request
//! that caused them.

use alloc::{sync::Arc, vec::Vec};
use core::mem::discriminant;

use crate::{
    AttributeType, EffectContext,
    content::{Input, Name},
    world::{
        AbilityId, AbilityMoment, ActorId, EffectMoment, Event, EventKind, LaunchId, LaunchMoment, Shape,
        World,
        base::{Serial, ShownIds},
    },
};

/// How long after an event's predicted time the server may still confirm it, in nanoseconds.
const GRACE: u64 = 250_000_000;

/// Identifies an event, leaving out the numbers that a prediction may get wrong.
#[derive(PartialEq)]
struct EventKey {
    actor: ActorId,
    instigator: Option<ActorId>,
    /// The variants of its kind and moment.
    kind: u64,
    name: Option<Name>,
    /// The effect, ability, launch, target or pool that it is about. 0 if that cannot be predicted.
    subject: u64,
}

/// The start or end of an effect, launch or cast, with the serial that the game knows it by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Start(Serial),
    End(Serial),
}

impl Edge {
    pub(super) fn of<K: AttributeType>(kind: &EventKind<K>) -> Option<Self> {
        Some(match kind {
            EventKind::Effect { id, moment: EffectMoment::Applied, .. } => Self::Start(id.serial),
            EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => Self::End(id.serial),
            EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } => Self::Start(id.0),
            EventKind::Launch { id, moment: LaunchMoment::Ended, .. } => Self::End(id.0),
            EventKind::Ability { id, moment: AbilityMoment::Charging | AbilityMoment::Started, .. } => {
                Self::Start(id.serial)
            }
            EventKind::Ability { id, moment: AbilityMoment::Ended(_), .. } => Self::End(id.serial),
            _ => return None,
        })
    }
}

/// A predicted event that the game got and the server has not confirmed.
struct Entry {
    key: EventKey,
    /// The request that caused the event, or 0.
    request: u32,
    /// The repeating ability whose cast caused it.
    repeating: Option<AbilityId>,
    /// When it was last raised.
    time: u64,
    /// How much later the server may send the event, if its request has been late since it was raised.
    delay: Option<u64>,
    /// If the event started an effect or a launch, the serial that the game was given for it.
    shown: Option<Serial>,
    edge: Option<Edge>,
    /// Whether the local engine has raised it since the last update.
    is_raised: bool,
}

#[derive(Default)]
pub(super) struct PredictedEvents {
    /// Oldest first.
    entries: Vec<Entry>,
    /// How many serials have been given to predicted effects and launches.
    shown: u64,
    /// How many aliases at the front of the list are for the server's serials, and so survive a replay.
    lasting: usize,
    /// The server's clock is stopped, so a delayed event will not come any time soon.
    pub is_paused: bool,
}

/// The serial of the effect or launch that an event is about, and whether the event starts it.
fn serial_of<K: AttributeType>(kind: &mut EventKind<K>) -> Option<(&mut Serial, bool)> {
    match kind {
        EventKind::Effect { id, moment, .. } => Some((&mut id.serial, *moment == EffectMoment::Applied)),
        EventKind::Launch { id, moment, .. } => Some((&mut id.0, matches!(moment, LaunchMoment::Started(_)))),
        _ => None,
    }
}

/// A number that identifies the variants of two enums, ignoring their fields.
fn variant_pair<A, B>(outer: &A, inner: &B) -> u64 {
    use core::hash::{Hash, Hasher};
    struct Digits(u64);
    impl Hasher for Digits {
        fn write(&mut self, bytes: &[u8]) {
            self.0 = self.0 << 8 | bytes.iter().copied().map(u64::from).sum::<u64>();
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }
    let mut digits = Digits(0);
    (discriminant(outer), discriminant(inner)).hash(&mut digits);
    digits.finish()
}

impl EventKey {
    /// The event's serial must be the one that the game knows.
    fn of<K: AttributeType, C>(event: &Event<K, C>) -> Self {
        let outer = &event.kind;
        let (kind, name, subject) = match outer {
            EventKind::Effect { id, name, moment } => (
                variant_pair(outer, moment),
                Some(&name.0),
                if *moment == EffectMoment::Applied { 0 } else { id.serial.0 },
            ),
            // A cast's end matches whatever its reason, as the server may cut short a predicted cast.
            EventKind::Ability { id, moment, .. } => (variant_pair(outer, moment), None, id.serial.0),
            EventKind::Launch { id, name, moment } => {
                let subject = match *moment {
                    LaunchMoment::Started(Shape::Projectile { index, .. }) => index.into(),
                    LaunchMoment::Started(_) => 0,
                    LaunchMoment::Hit(target) => target.into(),
                    LaunchMoment::Stepped(_) | LaunchMoment::Ended => id.0.0,
                };
                (variant_pair(outer, moment), Some(&name.0), subject)
            }
            EventKind::EffectBlocked { name, .. } => (variant_pair(outer, outer), Some(&name.0), 0),
            EventKind::Cue(name) => (variant_pair(outer, outer), Some(&name.0), 0),
            EventKind::Hit(hit) | EventKind::HitAvoided(hit) => (
                variant_pair(outer, &hit.kind),
                hit.tags().first().map(|tag| &tag.0),
                hit.pool.index() as u64,
            ),
            _ => (variant_pair(outer, outer), None, 0),
        };
        Self {
            actor: event.actor,
            instigator: event.cause().and_then(|cause| cause.instigator),
            kind,
            name: name.cloned(),
            subject,
        }
    }
}

/// An event from the server or the local engine, in the form that is matched against the entries.
struct Incoming {
    key: EventKey,
    request: u32,
    repeating: Option<AbilityId>,
    time: u64,
    /// The serial of the effect or launch that it starts.
    starts: Option<Serial>,
    ends_cast: bool,
}

impl Incoming {
    /// Also rewrites the event's id to the one that the game knows.
    fn of<K: AttributeType, C: EffectContext>(event: &mut Event<K, C>, world: &World<K, C>) -> Self {
        let (aliases, mut starts) = (&world.state.aliases, None);
        match serial_of(&mut event.kind) {
            Some((serial, true)) => starts = Some(*serial),
            Some((serial, false)) => *serial = aliases.shown(*serial),
            None => {}
        }
        let request = event.cause().map_or(0, |cause| *cause.captured.request);
        let repeats = |&id: &AbilityId| {
            request != 0 && world.ability(id).is_ok_and(|ability| ability.definition().input == Input::Repeat)
        };
        Self {
            key: EventKey::of(event),
            request,
            repeating: event.cause().and_then(|cause| cause.ability).filter(repeats),
            time: event.time.as_nanos() as u64,
            starts,
            ends_cast: matches!(event.kind, EventKind::Ability { moment: AbilityMoment::Ended(_), .. }),
        }
    }
}

/// Rewrites the launch id in the event's cause to the one that the game knows.
fn alias_launch<K: AttributeType, C: EffectContext>(
    mut event: Event<K, C>,
    aliases: &ShownIds,
) -> Event<K, C> {
    if let Some(cause) = &mut event.cause
        && let Some(shown) = cause.launch.map(|id| aliases.shown(id.0)).filter(|&shown| shown > Serial::SHOWN)
    {
        Arc::make_mut(cause).launch = Some(LaunchId(shown));
    }
    event
}

impl PredictedEvents {
    /// Finds the entry that predicted `incoming`, among those not raised since the last update. If the
    /// event starts an effect or a launch, that gets the entry's serial as an alias.
    fn find_match(&self, incoming: &Incoming, aliases: &mut ShownIds) -> Option<usize> {
        let is_open = |entry: &Entry| {
            // An entry with a serial from the server matches only that serial.
            let fits =
                entry.shown.is_none_or(|shown| shown > Serial::SHOWN || Some(shown) == incoming.starts);
            !entry.is_raised && fits && entry.key == incoming.key
        };
        let first = |fits: &dyn Fn(&Entry) -> bool| {
            self.entries.iter().position(|entry| is_open(entry) && fits(entry))
        };
        let is_same_request = |entry: &Entry| entry.request == incoming.request;
        // An event with no request behind it can only have been delayed, unless it ends a cast early.
        let may_be_moved =
            |entry: &Entry| entry.request != 0 || entry.time < incoming.time || incoming.ends_cast;
        // When a press arrives late, a held key's cast is credited to an earlier or a later press.
        let is_same_key = |entry: &Entry| {
            incoming.repeating.is_some()
                && entry.repeating == incoming.repeating
                && (entry.request > incoming.request || entry.delay.is_some())
        };
        // The ticks of an effect that a request stacks onto keep their times, but change their request.
        let is_simultaneous = |entry: &Entry| entry.time == incoming.time && entry.shown.is_none();
        let place = first(&|entry| is_same_request(entry) && entry.time == incoming.time)
            .or_else(|| first(&|entry| is_same_request(entry) && may_be_moved(entry)))
            .or_else(|| first(&is_simultaneous))
            .or_else(|| first(&is_same_key))?;
        aliases
            .0
            .extend(incoming.starts.zip(self.entries[place].shown).filter(|(inner, shown)| inner != shown));
        Some(place)
    }

    /// Returns an event from the local engine, unless the game already got it.
    pub(super) fn predict<K: AttributeType, C: EffectContext>(
        &mut self,
        mut event: Event<K, C>,
        world: &mut World<K, C>,
    ) -> Option<Event<K, C>> {
        let (incoming, aliases) = (Incoming::of(&mut event, world), &mut world.state.aliases);
        if let Some(place) = self.find_match(&incoming, aliases) {
            let entry = &mut self.entries[place];
            (entry.is_raised, entry.time, entry.delay) = (true, incoming.time, None);
            return None;
        }
        let Incoming { key, request, repeating, time, starts: mut shown, .. } = incoming;
        if let Some((serial, true)) =
            serial_of(&mut event.kind).filter(|(serial, _)| **serial > Serial::PREDICTED)
        {
            self.shown += 1;
            let alias = Serial(Serial::SHOWN.0 + self.shown);
            aliases.0.push((core::mem::replace(serial, alias), alias));
            shown = Some(alias);
        }
        self.entries.push(Entry {
            key,
            request,
            repeating,
            time,
            shown,
            edge: Edge::of(&event.kind),
            is_raised: true,
            delay: None,
        });
        Some(alias_launch(event, aliases))
    }

    /// Returns an event from the server, unless the game already got it.
    pub(super) fn confirm<K: AttributeType, C: EffectContext>(
        &mut self,
        mut event: Event<K, C>,
        world: &mut World<K, C>,
    ) -> Option<Event<K, C>> {
        let (incoming, aliases) = (Incoming::of(&mut event, world), &mut world.state.aliases);
        let Some(place) = self.find_match(&incoming, aliases) else {
            return Some(alias_launch(event, aliases));
        };
        self.entries.remove(place);
        None
    }

    /// Marks every entry as not raised, and drops the aliases of the last replay's serials.
    pub(super) fn begin_replay(&mut self, aliases: &mut ShownIds) {
        aliases.0.truncate(self.lasting);
        self.entries.iter_mut().for_each(|entry| entry.is_raised = false);
    }

    /// Keeps the current aliases through the next [`begin_replay`](Self::begin_replay).
    pub(super) fn keep_aliases(&mut self, aliases: &ShownIds) {
        self.lasting = aliases.0.len();
    }

    /// Allows more time for the events of a late request, and of the requests queued behind it.
    pub(super) fn delay(&mut self, request: u32, by: u64) {
        for entry in self.entries.iter_mut().filter(|entry| entry.request >= request) {
            entry.delay = Some(entry.delay.unwrap_or(0).saturating_add(by));
        }
    }

    pub(super) fn refuse(&mut self, request: u32) {
        self.entries.iter_mut().filter(|entry| entry.request == request).for_each(|entry| entry.delay = None);
    }

    /// Drops the predictions that did not come true.
    pub(super) fn expire(&mut self, confirmed: u64, verdicts: u32) {
        // While the clock is stopped, no period of grace would ever end.
        let grace = if self.is_paused { 0 } else { GRACE };
        self.entries.retain(|entry| {
            entry.is_raised
                || entry.request > verdicts
                || entry.time.saturating_add(entry.delay.unwrap_or(0)).saturating_add(grace) > confirmed
        });
    }

    /// Whether the game got this start or end, and the replay has not reached it only because a request
    /// is late.
    pub(super) fn is_delayed(&self, edge: Edge) -> bool {
        !self.is_paused
            && self
                .entries
                .iter()
                .any(|entry| entry.edge == Some(edge) && entry.delay.is_some() && !entry.is_raised)
    }

    /// Forgets a predicted end that proved wrong, so that the game gets the real one.
    pub(super) fn reopen(&mut self, serial: Serial) {
        self.entries.retain(|entry| entry.is_raised || entry.edge != Some(Edge::End(serial)));
    }
}
