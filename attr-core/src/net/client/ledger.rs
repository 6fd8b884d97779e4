//! The predicted events that the game has been told, so that it is not told them again.
//!
//! A replay raises each of them anew, and in the end the server sends it. Neither has the ids or
//! always the time of the prediction, so events are matched by what they are and by the request
//! that they come of.

use alloc::{sync::Arc, vec::Vec};
use core::mem::discriminant;

use crate::{
    AttributeType, EffectContext,
    content::{Input, Name},
    world::{
        AbilityId, AbilityMoment, ActorId, EffectMoment, Event, EventKind, LaunchId, LaunchMoment, Shape,
        World, ids::Serial, state::Aliases,
    },
};

/// How long after its time, in nanoseconds, the server may still confirm an event.
const GRACE: u64 = 250_000_000;

/// What an event is, without the numbers that a prediction may get wrong.
#[derive(PartialEq)]
struct Gist {
    actor: ActorId,
    instigator: Option<ActorId>,
    /// Its kind and its moment.
    kind: u64,
    name: Option<Name>,
    /// The effect, ability, launch, target or pool that it is about, if that is known beforehand.
    subject: u64,
}

/// The beginning or the end of an effect, a launch or an ability's cast, by the serial that the game
/// knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Begins(Serial),
    Ends(Serial),
}

impl Edge {
    pub(super) fn of<K: AttributeType>(kind: &EventKind<K>) -> Option<Self> {
        Some(match kind {
            EventKind::Effect { id, moment: EffectMoment::Applied, .. } => Self::Begins(id.serial),
            EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => Self::Ends(id.serial),
            EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } => Self::Begins(id.0),
            EventKind::Launch { id, moment: LaunchMoment::Ended, .. } => Self::Ends(id.0),
            EventKind::Ability { id, moment: AbilityMoment::Charging | AbilityMoment::Started, .. } => {
                Self::Begins(id.serial)
            }
            EventKind::Ability { id, moment: AbilityMoment::Ended(_), .. } => Self::Ends(id.serial),
            _ => return None,
        })
    }
}

struct Entry {
    gist: Gist,
    /// 0 if it comes of none.
    request: u32,
    /// The repeating ability whose cast caused it.
    repeating: Option<AbilityId>,
    /// When it was last raised.
    time: u64,
    /// How much later the server may send it, if its request has been late since.
    slip: Option<u64>,
    /// If it began an effect or a launch: the serial that the game was given.
    shown: Option<Serial>,
    edge: Option<Edge>,
    /// It has been raised since the last update.
    is_raised: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// Oldest first.
    entries: Vec<Entry>,
    /// How many serials have been given out.
    shown: u64,
    /// The aliases at the head of the list, which are of the server's own serials.
    lasting: usize,
}

/// The serial of the effect or launch that an event is about, and whether it begins with it.
fn serial_of<K: AttributeType>(kind: &mut EventKind<K>) -> Option<(&mut Serial, bool)> {
    match kind {
        EventKind::Effect { id, moment, .. } => Some((&mut id.serial, *moment == EffectMoment::Applied)),
        EventKind::Launch { id, moment, .. } => Some((&mut id.0, matches!(moment, LaunchMoment::Started(_)))),
        _ => None,
    }
}

/// Tells variants apart, whatever they hold.
fn variants<A, B>(outer: &A, inner: &B) -> u64 {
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

impl Gist {
    /// The event's serial must be the one that the game knows.
    fn of<K: AttributeType, C>(event: &Event<K, C>) -> Self {
        let outer = &event.kind;
        let (kind, name, subject) = match outer {
            EventKind::Effect { id, name, moment } => (
                variants(outer, moment),
                Some(&name.0),
                if *moment == EffectMoment::Applied { 0 } else { id.serial.0 },
            ),
            // A cast's end matches whatever its reason, as the server may cut short a predicted cast.
            EventKind::Ability { id, moment, .. } => (variants(outer, moment), None, id.serial.0),
            EventKind::Launch { id, name, moment } => {
                let subject = match *moment {
                    LaunchMoment::Started(Shape::Projectile { index, .. }) => index.into(),
                    LaunchMoment::Started(_) => 0,
                    LaunchMoment::Hit(target) => target.into(),
                    LaunchMoment::Stepped(_) | LaunchMoment::Ended => id.0.0,
                };
                (variants(outer, moment), Some(&name.0), subject)
            }
            EventKind::EffectBlocked { name, .. } => (variants(outer, outer), Some(&name.0), 0),
            EventKind::Cue(name) => (variants(outer, outer), Some(&name.0), 0),
            EventKind::Hit(hit) => {
                (variants(outer, &hit.kind), hit.tags.first().map(|tag| &tag.0), hit.pool.index() as u64)
            }
            _ => (variants(outer, outer), None, 0),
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

/// An event on its way to the game.
struct Arrival {
    gist: Gist,
    request: u32,
    repeating: Option<AbilityId>,
    time: u64,
    /// The serial of what it begins.
    begins: Option<Serial>,
    ends_cast: bool,
}

impl Arrival {
    /// Gives the event the ids that the game knows.
    fn of<K: AttributeType, C: EffectContext>(event: &mut Event<K, C>, world: &World<K, C>) -> Self {
        let (aliases, mut begins) = (&world.state.aliases, None);
        match serial_of(&mut event.kind) {
            Some((serial, true)) => begins = Some(*serial),
            Some((serial, false)) => *serial = aliases.shown(*serial),
            None => {}
        }
        let request = event.cause().map_or(0, |cause| *cause.captured.request);
        let repeats = |&id: &AbilityId| {
            request != 0 && world.ability(id).is_ok_and(|ability| ability.definition().input == Input::Repeat)
        };
        Self {
            gist: Gist::of(event),
            request,
            repeating: event.cause().and_then(|cause| cause.ability).filter(repeats),
            time: event.time.as_nanos() as u64,
            begins,
            ends_cast: matches!(event.kind, EventKind::Ability { moment: AbilityMoment::Ended(_), .. }),
        }
    }
}

/// Gives the launch in the event's cause the id that the game knows.
fn show_launch<K: AttributeType, C: EffectContext>(mut event: Event<K, C>, aliases: &Aliases) -> Event<K, C> {
    if let Some(cause) = &mut event.cause
        && let Some(shown) = cause.launch.map(|id| aliases.shown(id.0)).filter(|&shown| shown > Serial::SHOWN)
    {
        Arc::make_mut(cause).launch = Some(LaunchId(shown));
    }
    event
}

impl Ledger {
    /// The entry that `arrival` is, among those that have not been raised. It takes over the id.
    fn claim(&self, arrival: &Arrival, aliases: &mut Aliases) -> Option<usize> {
        let is_open = |entry: &Entry| {
            // One that was shown under the server's own serial can be no other.
            let fits = entry.shown.is_none_or(|shown| shown > Serial::SHOWN || Some(shown) == arrival.begins);
            !entry.is_raised && fits && entry.gist == arrival.gist
        };
        let first = |fits: &dyn Fn(&Entry) -> bool| {
            self.entries.iter().position(|entry| is_open(entry) && fits(entry))
        };
        let is_kin = |entry: &Entry| entry.request == arrival.request;
        // An event with no request behind it can only have been delayed, unless it ends a cast early.
        let may_be_moved =
            |entry: &Entry| entry.request != 0 || entry.time < arrival.time || arrival.ends_cast;
        // When a press arrives late, a held key's cast is credited to an earlier or a later press.
        let is_same_key = |entry: &Entry| {
            arrival.repeating.is_some()
                && entry.repeating == arrival.repeating
                && (entry.request > arrival.request || entry.slip.is_some())
        };
        // The ticks of an effect that a request stacks onto keep their times, but change their request.
        let is_simultaneous = |entry: &Entry| entry.time == arrival.time && entry.shown.is_none();
        let place = first(&|entry| is_kin(entry) && entry.time == arrival.time)
            .or_else(|| first(&|entry| is_kin(entry) && may_be_moved(entry)))
            .or_else(|| first(&is_simultaneous))
            .or_else(|| first(&is_same_key))?;
        aliases
            .0
            .extend(arrival.begins.zip(self.entries[place].shown).filter(|(inner, shown)| inner != shown));
        Some(place)
    }

    /// Returns an event of the client's own engine, unless the game has been told it.
    pub(super) fn predict<K: AttributeType, C: EffectContext>(
        &mut self,
        mut event: Event<K, C>,
        world: &mut World<K, C>,
    ) -> Option<Event<K, C>> {
        let (arrival, aliases) = (Arrival::of(&mut event, world), &mut world.state.aliases);
        if let Some(place) = self.claim(&arrival, aliases) {
            let entry = &mut self.entries[place];
            (entry.is_raised, entry.time, entry.slip) = (true, arrival.time, None);
            return None;
        }
        let Arrival { gist, request, repeating, time, begins: mut shown, .. } = arrival;
        if let Some((serial, true)) =
            serial_of(&mut event.kind).filter(|(serial, _)| **serial > Serial::PREDICTED)
        {
            self.shown += 1;
            let alias = Serial(Serial::SHOWN.0 + self.shown);
            aliases.0.push((core::mem::replace(serial, alias), alias));
            shown = Some(alias);
        }
        self.entries.push(Entry {
            gist,
            request,
            repeating,
            time,
            shown,
            edge: Edge::of(&event.kind),
            is_raised: true,
            slip: None,
        });
        Some(show_launch(event, aliases))
    }

    /// Returns an event of the server's, unless the game has been told it.
    pub(super) fn confirm<K: AttributeType, C: EffectContext>(
        &mut self,
        mut event: Event<K, C>,
        world: &mut World<K, C>,
    ) -> Option<Event<K, C>> {
        let (arrival, aliases) = (Arrival::of(&mut event, world), &mut world.state.aliases);
        let Some(place) = self.claim(&arrival, aliases) else {
            return Some(show_launch(event, aliases));
        };
        self.entries.remove(place);
        None
    }

    /// Forgets what the last replay raised, and the aliases of its serials.
    pub(super) fn rewind(&mut self, aliases: &mut Aliases) {
        aliases.0.truncate(self.lasting);
        self.entries.iter_mut().for_each(|entry| entry.is_raised = false);
    }

    /// These aliases outlast the next [`rewind`](Self::rewind).
    pub(super) fn keep(&mut self, aliases: &Aliases) {
        self.lasting = aliases.0.len();
    }

    /// Puts off what comes of a request that may have come late, and of those that wait behind it.
    pub(super) fn slip(&mut self, request: u32, by: u64) {
        for entry in self.entries.iter_mut().filter(|entry| entry.request >= request) {
            entry.slip = Some(entry.slip.unwrap_or(0).saturating_add(by));
        }
    }

    pub(super) fn refuse(&mut self, request: u32) {
        self.entries.iter_mut().filter(|entry| entry.request == request).for_each(|entry| entry.slip = None);
    }

    /// Drops the predictions that did not come true.
    pub(super) fn expire(&mut self, confirmed: u64, verdicts: u32) {
        self.entries.retain(|entry| {
            entry.is_raised
                || entry.request > verdicts
                || entry.time.saturating_add(entry.slip.unwrap_or(0)).saturating_add(GRACE) > confirmed
        });
    }

    /// Whether the game was told this, and a replay has not reached it only because a request is late.
    pub(super) fn awaits(&self, edge: Edge) -> bool {
        self.entries.iter().any(|entry| entry.edge == Some(edge) && entry.slip.is_some() && !entry.is_raised)
    }

    /// The game is being told that something goes on after all, so its true end will be news.
    pub(super) fn reopen(&mut self, serial: Serial) {
        self.entries.retain(|entry| entry.is_raised || entry.edge != Some(Edge::Ends(serial)));
    }
}
