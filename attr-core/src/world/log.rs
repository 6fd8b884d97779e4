//! Events that wait to be read. The frequent ones are small records until then.

use alloc::{
    collections::VecDeque,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::{mem, time::Duration};

use super::{
    base::{
        AbilityId, AbilityIndex, AbilityMoment, ActorId, CastEnd, CueIndex, EffectId, EffectIndex,
        EffectMoment, Event, EventKind, HitOutcome, HitReport, HitTags, LaunchId, LaunchMoment, Serial,
        SharedCause, TagIndex, Topic, Topics,
    },
    defs::{Defs, TagSet},
};
use crate::{
    AttributeType,
    content::{CueName, HitKind},
};

/// The log keeps room for this many events, however few there are.
const SPARE_ROOM: usize = 1 << 14;

/// An event's kind, with indices in place of names. Its effect or ability is the event's actor's.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Record<K: AttributeType> {
    AttributeChanged(K, K::Value, K::Value),
    TagGained(TagIndex),
    TagLost(TagIndex),
    Effect(Serial, EffectIndex, EffectMoment),
    Cue(CueIndex),
    /// Its tags, of which there are this many, are the next in `EventLog::hit_tags`.
    Hit(HitResult<K>, u32),
    Cast(Serial, AbilityIndex, CastStep),
    LaunchHit(LaunchId, AbilityIndex, ActorId),
    /// Any other kind, which is the next in `EventLog::kinds`.
    Other,
}

/// The moments that nearly every cast has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CastStep {
    Started,
    Committed,
    CooldownStarted,
    Activated,
    Ticked,
    Ending,
    Finished,
    Recharged,
}

impl CastStep {
    #[inline]
    pub(crate) fn moment<K>(self) -> AbilityMoment<K> {
        match self {
            Self::Started => AbilityMoment::Started,
            Self::Committed => AbilityMoment::Committed,
            Self::CooldownStarted => AbilityMoment::CooldownStarted,
            Self::Activated => AbilityMoment::Activated,
            Self::Ticked => AbilityMoment::Ticked,
            Self::Ending => AbilityMoment::Ending,
            Self::Finished => AbilityMoment::Ended(CastEnd::Finished),
            Self::Recharged => AbilityMoment::Recharged,
        }
    }
}

/// A [`HitReport`] without its tags.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HitResult<K: AttributeType> {
    pub kind: HitKind,
    pub pool: K,
    pub outcome: HitOutcome,
    /// Requested, mitigated, absorbed, dealt and overkill.
    pub amounts: [K::Value; 5],
}

impl<K: AttributeType> HitResult<K> {
    #[inline]
    pub(crate) fn report(self, defs: &Defs, tags: impl Iterator<Item = TagIndex>) -> HitReport<K> {
        let Self { kind, pool, outcome, amounts: [requested, mitigated, absorbed, dealt, overkill] } = self;
        let mut report = HitReport {
            kind,
            pool,
            outcome,
            requested,
            mitigated,
            absorbed,
            dealt,
            overkill,
            tags: HitTags::new(),
        };
        tags.for_each(|tag| report.tags.push(defs.tag(tag).clone()));
        report
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry<K: AttributeType> {
    actor: ActorId,
    time: u64,
    has_cause: bool,
    record: Record<K>,
}

#[derive(Clone, Debug)]
pub(crate) struct EventLog<K: AttributeType, C> {
    pub topics: Topics,
    entries: VecDeque<Entry<K>>,
    /// Each with the number of consecutive entries that share it.
    causes: VecDeque<(Option<SharedCause<K, C>>, u32)>,
    hit_tags: VecDeque<TagIndex>,
    kinds: VecDeque<EventKind<K>>,
    /// How many entries there were when the game began to read them, this time and the last.
    batches: [usize; 2],
}

/// An event that gives its cause back to the later ones that share it, even if its reader panics.
struct LentEvent<'a, K: AttributeType, C> {
    event: Event<K, C>,
    log: &'a mut EventLog<K, C>,
}

impl<K: AttributeType, C> Drop for LentEvent<'_, K, C> {
    #[inline]
    fn drop(&mut self) {
        if let Some((lent @ None, _)) = self.log.causes.front_mut() {
            *lent = self.event.cause.take();
        }
    }
}

/// A server's own copies of events, which the game neither drains nor turns off.
#[derive(Debug)]
pub(crate) struct Tap<K: AttributeType, C> {
    pub events: Vec<Event<K, C>>,
    pub topics: Topics,
    /// It lives as long as that server.
    pub owner: Weak<()>,
}

impl<K: AttributeType, C> Tap<K, C> {
    /// The most events that wait, even if the game never calls the server.
    const CAPACITY: usize = 1 << 17;

    /// When it is full, it drops all that wait. Clients then get only the later events, as one that
    /// has just joined does, and work the earlier starts and ends out from the state.
    pub(crate) fn push(&mut self, event: Event<K, C>) {
        if self.events.len() == Self::CAPACITY {
            self.events.clear();
        }
        self.events.push(event);
    }
}

impl<K: AttributeType, C> Default for Tap<K, C> {
    fn default() -> Self {
        Self { events: Vec::new(), topics: Topics::default(), owner: Weak::new() }
    }
}

impl<K: AttributeType, C> Default for EventLog<K, C> {
    fn default() -> Self {
        Self {
            topics: Topic::ALL.iter().copied().collect(),
            entries: VecDeque::new(),
            causes: VecDeque::new(),
            hit_tags: VecDeque::new(),
            kinds: VecDeque::new(),
            batches: [0; 2],
        }
    }
}

impl<K: AttributeType> Record<K> {
    /// The whole kind. `next_tag` gives a hit's tags, and `other` the kind that is no record.
    #[inline(always)]
    pub(crate) fn expand(
        self,
        defs: &Defs,
        actor: ActorId,
        mut next_tag: impl FnMut() -> Option<TagIndex>,
        other: impl FnOnce() -> EventKind<K>,
    ) -> EventKind<K> {
        match self {
            Self::AttributeChanged(attribute, from, to) => {
                EventKind::AttributeChanged { attribute, from, to }
            }
            Self::TagGained(tag) => EventKind::TagGained(defs.tag(tag).clone()),
            Self::TagLost(tag) => EventKind::TagLost(defs.tag(tag).clone()),
            Self::Effect(serial, def, moment) => EventKind::Effect {
                id: EffectId { actor, serial },
                name: defs.effect(def).name.clone(),
                moment,
            },
            Self::Cue(cue) => EventKind::Cue(CueName(defs.cues.names[cue.get()].clone())),
            Self::Hit(result, tags) => {
                EventKind::Hit(result.report(defs, (0..tags).filter_map(|_| next_tag())))
            }
            Self::Cast(serial, def, step) => EventKind::Ability {
                id: AbilityId { actor, serial },
                name: defs.ability(def).name.clone(),
                moment: step.moment(),
            },
            Self::LaunchHit(id, def, target) => EventKind::Launch {
                id,
                name: defs.ability(def).name.clone(),
                moment: LaunchMoment::Hit(target),
            },
            Self::Other => other(),
        }
    }
}

impl<K: AttributeType, C> EventLog<K, C> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn actors(&self) -> impl Iterator<Item = ActorId> + Clone {
        self.entries.iter().map(|entry| entry.actor)
    }

    #[inline]
    pub(crate) fn push(
        &mut self,
        actor: ActorId,
        time: u64,
        cause: Option<&SharedCause<K, C>>,
        record: Record<K>,
    ) {
        if let Some(cause) = cause {
            match self.causes.back_mut() {
                Some((Some(last), count)) if Arc::ptr_eq(last, cause) && *count < u32::MAX => *count += 1,
                _ => self.causes.push_back((Some(Arc::clone(cause)), 1)),
            }
        }
        self.entries.push_back(Entry { actor, time, has_cause: cause.is_some(), record });
    }

    /// Call it before pushing a hit.
    #[inline]
    pub(crate) fn push_tags(&mut self, tags: &TagSet) {
        tags.iter().for_each(|tag| self.hit_tags.push_back(tag));
    }

    pub(crate) fn push_kind(
        &mut self,
        actor: ActorId,
        time: u64,
        cause: Option<&SharedCause<K, C>>,
        kind: EventKind<K>,
    ) {
        self.kinds.push_back(kind);
        self.push(actor, time, cause, Record::Other);
    }

    /// Takes out the oldest event. `share` gets its cause, if later events have that too.
    #[inline(always)]
    fn pop_with(
        &mut self,
        defs: &Defs,
        share: impl FnOnce(&mut Option<SharedCause<K, C>>) -> Option<SharedCause<K, C>>,
    ) -> Option<Event<K, C>> {
        let Entry { actor, time, has_cause, record } = self.entries.pop_front()?;
        let cause = match self.causes.front_mut().filter(|_| has_cause) {
            None => None,
            Some((_, 1)) => self.causes.pop_front()?.0,
            Some((cause, count)) => {
                *count -= 1;
                share(cause)
            }
        };
        let other = || self.kinds.pop_front().expect("each `Other` has a kind");
        let time = Duration::from_nanos(time);
        Some(Event {
            actor,
            time,
            cause,
            kind: record.expand(defs, actor, || self.hit_tags.pop_front(), other),
        })
    }

    #[inline]
    pub(crate) fn pop(&mut self, defs: &Defs) -> Option<Event<K, C>> {
        self.pop_with(defs, |cause| cause.clone())
    }

    /// Takes out every event, and lends it to `read`. A shared cause is moved from one to the next.
    #[inline]
    pub(crate) fn read_all(&mut self, defs: &Defs, mut read: impl FnMut(&Event<K, C>)) {
        while let Some(event) = self.pop_with(defs, Option::take) {
            read(&LentEvent { event, log: self }.event);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.causes.clear();
        self.hit_tags.clear();
        self.kinds.clear();
    }

    /// Turns every record into a whole kind, since its indices are about to lose their meaning.
    pub(crate) fn resolve_names(&mut self, defs: &Defs) {
        let mut old = mem::take(&mut self.kinds);
        for Entry { actor, record, .. } in &mut self.entries {
            let other = || old.pop_front().expect("each `Other` has a kind");
            let kind =
                mem::replace(record, Record::Other).expand(defs, *actor, || self.hit_tags.pop_front(), other);
            self.kinds.push_back(kind);
        }
    }

    /// Notes that the game is about to read the waiting events.
    #[inline]
    pub(crate) fn begin_reading(&mut self) {
        self.batches[0] = self.batches[0].max(self.entries.len());
    }

    /// Call it once the log is empty. If the events were a burst, far more than the last time, it gives
    /// their memory back and returns `true`.
    #[inline]
    pub(crate) fn end_reading(&mut self) -> bool {
        let [now, last] = self.batches;
        if now > 0 {
            self.batches = [0, now];
        }
        let room = SPARE_ROOM.max(4 * now.min(last));
        let is_burst = now > 0 && self.entries.capacity() > 2 * room;
        if is_burst {
            self.shrink_to(room);
        }
        is_burst
    }

    #[cold]
    fn shrink_to(&mut self, room: usize) {
        self.entries.shrink_to(room);
        self.causes.shrink_to(room);
        self.hit_tags.shrink_to(room);
        self.kinds.shrink_to(room / 4);
    }
}
