//! One actor's effects, with the indexes that keep a long list from being searched.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::{mem, slice};

use smallvec::SmallVec;

use super::state::LiveEffect;
use crate::{
    AttributeType,
    content::StackPer,
    world::{
        base::{ActorId, Cached, EffectIndex, FrontVec, Serial},
        defs::{ActorInputs, Defs, EffectFlags},
    },
};

/// How many effects one actor may hold. It stops those that multiply over time.
pub(crate) const MAX_EFFECTS: usize = 20_000;
/// Up to this many effects, a search beats an index.
const FEW: usize = 32;

/// What an effect's conditions come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Active,
    Suspended,
    Removed,
}

/// Tells which conditions a change may have overturned.
#[derive(Clone, Debug, Default)]
struct Watch {
    /// What they read, all together.
    inputs: ActorInputs,
    /// Each definition with conditions, what it reads, and the verdict that all its instances had.
    defs: SmallVec<[(EffectIndex, ActorInputs, Option<Verdict>); 4]>,
    /// The first and the last instance that must be judged whatever has changed.
    pending: Option<(Serial, Serial)>,
}

#[derive(Clone, Debug, Default)]
struct Indexes {
    watch: Watch,
    /// In a long list: each effect by its definition and, if it stacks for each source, by that.
    by_def: Option<BTreeSet<JoinKey>>,
    /// In a long list whose effects follow other state: the stacks of each definition, in all.
    stacks: Option<BTreeMap<EffectIndex, u64>>,
}

type JoinKey = (EffectIndex, Option<ActorId>, Serial);

/// Oldest first, which is by serial.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Effects<K: AttributeType, C> {
    list: FrontVec<LiveEffect<K, C>>,
    /// Those of all its effects, and in a long list perhaps of some that have ended.
    flags: Cached<EffectFlags>,
    indexes: Cached<Option<Box<Indexes>>>,
}

impl<K: AttributeType, C> Default for Effects<K, C> {
    fn default() -> Self {
        Self { list: FrontVec::default(), flags: Cached::default(), indexes: Cached(None) }
    }
}

fn join_key<K: AttributeType, C>(defs: &Defs, live: &LiveEffect<K, C>) -> JoinKey {
    let is_per_source =
        defs.effect(live.def).stacking.as_ref().is_some_and(|stacking| stacking.per == StackPer::Source);
    (live.def, live.cause.instigator.filter(|_| is_per_source), live.serial)
}

impl Indexes {
    /// Notes that an instance of `def` went from `old` stacks to `new`.
    fn count_stacks(&mut self, def: EffectIndex, old: u32, new: u32) {
        if let Some(totals) = &mut self.stacks {
            let total = totals.entry(def).or_default();
            *total = *total + u64::from(new) - u64::from(old);
        }
    }
}

impl Watch {
    fn add(&mut self, defs: &Defs, def: EffectIndex) {
        if self.defs.iter().all(|&(known, ..)| known != def) {
            let inputs = defs.effect(def).condition_inputs;
            self.defs.push((def, inputs, None));
            self.inputs = self.inputs | inputs;
        }
    }

    fn judge(&mut self, first: Serial, last: Serial) {
        self.pending = Some(self.pending.map_or((first, last), |(from, to)| (from.min(first), to.max(last))));
    }
}

impl<K: AttributeType, C> Effects<K, C> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub(crate) fn flags(&self) -> EffectFlags {
        *self.flags
    }

    #[inline]
    pub(crate) fn iter(&self) -> slice::Iter<'_, LiveEffect<K, C>> {
        self.list.iter()
    }

    /// Those that are not suspended and have any of `flags`.
    #[inline]
    pub(crate) fn with(&self, flags: EffectFlags) -> impl Iterator<Item = &LiveEffect<K, C>> {
        let effects = if self.flags.has(flags) { &self.list[..] } else { &[] };
        effects.iter().filter(move |live| live.flags.has(flags) && live.is_active)
    }

    /// The first from `serial` on that has any of `flags`, suspended or not.
    pub(crate) fn next_with(&self, flags: EffectFlags, serial: Serial) -> Option<&LiveEffect<K, C>> {
        self.list[self.list.partition_point(|live| live.serial < serial)..]
            .iter()
            .find(|live| live.flags.has(flags))
    }

    #[inline]
    pub(crate) fn place(&self, serial: Serial) -> Option<usize> {
        if self.list.len() > FEW {
            self.list.binary_search_by_key(&serial, |live| live.serial).ok()
        } else {
            self.list.iter().rposition(|live| live.serial == serial)
        }
    }

    #[inline]
    pub(crate) fn get(&self, serial: Serial) -> Option<&LiveEffect<K, C>> {
        self.list.get(self.place(serial)?)
    }

    /// One to change. If its conditions read its cause or its stacks, they are judged again.
    #[inline]
    pub(crate) fn at_mut(&mut self, place: usize) -> &mut LiveEffect<K, C> {
        let live = &mut self.list[place];
        if live.flags.has(EffectFlags::OWN_CONDITIONS)
            && let Some(indexes) = &mut *self.indexes
        {
            indexes.watch.judge(live.serial, live.serial);
        }
        live
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, serial: Serial) -> Option<&mut LiveEffect<K, C>> {
        self.place(serial).map(|place| self.at_mut(place))
    }

    /// Adds one that is newer than the others.
    #[inline]
    pub(crate) fn push(&mut self, defs: &Defs, live: LiveEffect<K, C>) {
        *self.flags = *self.flags | live.flags;
        if live.flags.has(EffectFlags::CONDITIONS) || self.indexes.is_some() {
            self.index(defs, &live);
        }
        self.list.push(live);
        if self.list.len() > FEW && self.flags.has(EffectFlags::FOLLOWS) {
            self.start_counting_stacks();
        }
    }

    #[cold]
    fn start_counting_stacks(&mut self) {
        self.indexes.get_or_insert_default().stacks.get_or_insert_with(|| {
            let mut totals = BTreeMap::new();
            self.list.iter().for_each(|live| *totals.entry(live.def).or_default() += u64::from(live.stacks));
            totals
        });
    }

    /// The stacks of all instances of `def` together.
    pub(crate) fn stacks_of(&self, def: EffectIndex) -> u64 {
        match self.indexes.as_ref().and_then(|indexes| indexes.stacks.as_ref()) {
            Some(totals) => totals.get(&def).copied().unwrap_or(0),
            None => self.iter().filter(|live| live.def == def).map(|live| u64::from(live.stacks)).sum(),
        }
    }

    /// Changes an effect's stacks, which nothing else may do, and returns it for further changes.
    #[inline]
    pub(crate) fn set_stacks(&mut self, serial: Serial, stacks: u32) -> Option<&mut LiveEffect<K, C>> {
        let place = self.place(serial)?;
        let live = &mut self.list[place];
        let old = mem::replace(&mut live.stacks, stacks);
        self.indexes.iter_mut().for_each(|indexes| indexes.count_stacks(live.def, old, stacks));
        Some(self.at_mut(place))
    }

    fn index(&mut self, defs: &Defs, live: &LiveEffect<K, C>) {
        let indexes = self.indexes.get_or_insert_default();
        if live.flags.has(EffectFlags::CONDITIONS) {
            indexes.watch.add(defs, live.def);
            indexes.watch.judge(live.serial, live.serial);
        }
        indexes.by_def.iter_mut().for_each(|by_def| _ = by_def.insert(join_key(defs, live)));
        indexes.count_stacks(live.def, 0, live.stacks);
    }

    #[inline]
    pub(crate) fn remove(&mut self, defs: &Defs, place: usize) -> LiveEffect<K, C>
    where
        C: Clone,
    {
        let live = self.list.remove(place);
        if live.flags != EffectFlags::default() || self.indexes.is_some() {
            self.unindex(defs, &live);
        }
        live
    }

    fn unindex(&mut self, defs: &Defs, gone: &LiveEffect<K, C>) {
        // A flag that lingers costs only a search, so a long list is not gone through each time.
        let is_short = self.list.len() < FEW;
        if gone.flags != EffectFlags::default() && (is_short || self.list.len().is_power_of_two()) {
            *self.flags = self.list.iter().fold(EffectFlags::default(), |all, live| all | live.flags);
        }
        let Some(indexes) = self.indexes.as_deref_mut() else { return };
        indexes.count_stacks(gone.def, gone.stacks, 0);
        let Indexes { watch, by_def, stacks } = indexes;
        stacks.take_if(|_| self.list.len() < FEW / 2);
        by_def.take_if(|_| self.list.len() < FEW / 2);
        by_def.iter_mut().for_each(|by_def| _ = by_def.remove(&join_key(defs, gone)));
        if is_short && gone.flags.has(EffectFlags::CONDITIONS) {
            watch.defs.retain(|(def, ..)| self.list.iter().any(|live| live.def == *def));
            watch.inputs = watch.defs.iter().fold(ActorInputs::NONE, |all, &(_, inputs, _)| all | inputs);
        }
    }

    /// Takes out every effect, for them to be pushed again under other definitions.
    pub(crate) fn take_all(&mut self) -> Vec<LiveEffect<K, C>> {
        mem::take(self).list.into_vec()
    }

    /// The oldest instance of `def` that `joins` picks. `source` is that of one which stacks for each.
    pub(crate) fn find_instance(
        &mut self,
        defs: &Defs,
        (def, source): (EffectIndex, Option<ActorId>),
        joins: impl Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<Serial> {
        if self.list.len() <= FEW {
            return self.list.iter().find(|live| live.def == def && joins(live)).map(|live| live.serial);
        }
        let by_def = &mut self.indexes.get_or_insert_default().by_def;
        by_def.get_or_insert_with(|| self.list.iter().map(|live| join_key(defs, live)).collect());
        let keys = self
            .indexes
            .as_ref()?
            .by_def
            .as_ref()?
            .range((def, source, Serial(0))..=(def, source, Serial(u64::MAX)));
        keys.map(|&(.., serial)| serial).find(|&serial| self.get(serial).is_some_and(&joins))
    }

    /// Whether any condition may have been overturned, given what has changed.
    #[inline]
    pub(crate) fn needs_judging(&self, changes: ActorInputs) -> bool {
        self.indexes
            .as_ref()
            .is_some_and(|indexes| indexes.watch.pending.is_some() || indexes.watch.inputs.overlaps(changes))
    }

    /// Forgets every verdict, so that all conditions are judged again.
    pub(crate) fn judge_all(&mut self) {
        if let Some(Indexes { watch, .. }) = self.indexes.as_deref_mut() {
            watch.defs.iter_mut().for_each(|(.., verdict)| *verdict = None);
            watch.judge(Serial(0), Serial(u64::MAX));
        }
    }

    /// The definitions whose conditions read any of `changes`, each with its place for `note_verdict`.
    #[inline]
    pub(crate) fn watching(
        &self,
        changes: ActorInputs,
    ) -> impl Iterator<Item = (usize, EffectIndex, Option<Verdict>)> {
        let defs = self.indexes.iter().flat_map(|indexes| indexes.watch.defs.iter().enumerate());
        defs.filter(move |(_, (_, inputs, _))| inputs.overlaps(changes))
            .map(|(place, &(def, _, verdict))| (place, def, verdict))
    }

    /// Notes that the instances of a definition have another verdict now, or each its own.
    pub(crate) fn note_verdict(&mut self, place: usize, verdict: Option<Verdict>) {
        if let Some(Indexes { watch, .. }) = self.indexes.as_deref_mut() {
            watch.defs[place].2 = verdict;
            watch.judge(Serial(0), Serial(u64::MAX));
        }
    }

    /// The first and the last instance to judge.
    #[inline]
    pub(crate) fn take_pending(&mut self) -> Option<(Serial, Serial)> {
        self.indexes.as_mut()?.watch.pending.take()
    }
}
