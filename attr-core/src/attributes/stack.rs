//! The live modifiers of one character, stored in the order in which they are evaluated.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{
    handle::{Group, GroupSpace, ModifierId, Source, SourceSpace},
    modifier::{Modifier, Operator},
    rule::Term,
};
use crate::schema::{AttributeType, Number};

/// One live modifier in 26 bytes. The amount is widened once, here, and not on every evaluation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(2))]
pub(super) struct Entry {
    amount: f64,
    source: u64,
    id: u32,
    group: u16,
    attribute: u16,
    layer: i8,
    flags: u8,
}

const OPERATOR: u8 = 0b111;
/// A stronger rival in its group counts instead. Kept up on every write, so that evaluation is linear.
const OUTRANKED: u8 = 1 << 3;
const GAME_SOURCE: u8 = 1 << 4;
const EFFECT_SOURCE: u8 = 1 << 5;
const GAME_GROUP: u8 = 1 << 6;
const CONTENT_GROUP: u8 = 1 << 7;
const _: () = assert!(Operator::ALL.len() <= OPERATOR as usize + 1);

#[inline]
fn pack_source(source: Source) -> (u8, u64) {
    match source.0 {
        SourceSpace::Game(id) => (GAME_SOURCE, id),
        SourceSpace::Effect(serial) => (EFFECT_SOURCE, serial),
    }
}

impl Entry {
    #[inline]
    pub(super) fn new<K: AttributeType>(id: ModifierId, modifier: Modifier<K>) -> Self {
        let (source_flag, source) = modifier.source.map_or((0, 0), pack_source);
        let (group_flag, group) = match modifier.group {
            None => (0, 0),
            Some(Group(GroupSpace::Game(id))) => (GAME_GROUP, id),
            Some(Group(GroupSpace::Content(index))) => (CONTENT_GROUP, index),
        };
        Self {
            amount: modifier.amount.to_f64(),
            source,
            id: id.0,
            group,
            attribute: modifier.attribute.index() as u16,
            layer: modifier.layer,
            flags: modifier.operator as u8 | source_flag | group_flag,
        }
    }

    #[inline]
    pub(super) fn id(&self) -> ModifierId {
        ModifierId::new(self.id)
    }

    #[inline]
    pub(super) fn attribute<K: AttributeType>(&self) -> K {
        K::ALL[usize::from(self.attribute)]
    }

    #[inline]
    pub(super) fn is_outranked(&self) -> bool {
        self.flags & OUTRANKED != 0
    }

    #[inline]
    pub(super) fn is_from(&self, source: Source) -> bool {
        let (flag, source) = pack_source(source);
        self.source == source && self.flags & flag != 0
    }

    #[inline]
    pub(super) fn source(&self) -> Option<Source> {
        match self.flags & (GAME_SOURCE | EFFECT_SOURCE) {
            0 => None,
            GAME_SOURCE => Some(Source::new(self.source)),
            _ => Some(Source::effect(self.source)),
        }
    }

    #[inline]
    pub(super) fn term(&self) -> Term {
        let operator = match self.flags & OPERATOR {
            0 => Operator::Add,
            1 => Operator::Multi,
            2 => Operator::FinalMulti,
            3 => Operator::Compound,
            4 => Operator::FinalAdd,
            5 => Operator::Set,
            6 => Operator::AtLeast,
            _ => Operator::AtMost,
        };
        let group = match self.flags & (GAME_GROUP | CONTENT_GROUP) {
            0 => None,
            GAME_GROUP => Some(Group::new(self.group)),
            _ => Some(Group::content(self.group)),
        };
        Term { operator, amount: self.amount, layer: self.layer, group }
    }

    #[inline]
    pub(super) fn modifier<K: AttributeType>(&self) -> Modifier<K> {
        let Term { operator, amount, layer, group } = self.term();
        let amount = K::Value::from_f64(amount);
        Modifier { attribute: self.attribute(), operator, amount, layer, group, source: self.source() }
    }

    #[inline]
    fn place(&self) -> (u16, i8) {
        (self.attribute, self.layer)
    }

    #[inline]
    fn leads_a_group(&self) -> bool {
        self.flags & (GAME_GROUP | CONTENT_GROUP) != 0 && !self.is_outranked()
    }
}

/// Entries sorted by attribute, then layer, then age.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Stack(Vec<Entry>);

impl Clone for Stack {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// Up to this many entries, a scan beats a binary search.
const FEW: usize = 16;

/// The length of the prefix of `entries` that satisfies `is_before`.
#[inline(always)]
fn boundary(entries: &[Entry], is_before: impl Fn(&Entry) -> bool) -> usize {
    if entries.len() <= FEW {
        entries.iter().take_while(|entry| is_before(entry)).count()
    } else {
        entries.partition_point(is_before)
    }
}

/// The entries that are in the same contest as `entry`, oldest first.
fn rivals(entries: &mut [Entry], entry: Entry) -> impl Iterator<Item = &mut Entry> {
    let contest = entry.term().contest();
    let start = boundary(entries, |other| other.place() < entry.place());
    (entries[start..].iter_mut())
        .take_while(move |other| contest.is_some() && other.place() == entry.place())
        .filter(move |other| other.term().contest() == contest)
}

/// Lets a newcomer challenge the leader of its contest.
fn challenge(leader: &mut Entry, newcomer: &mut Entry) {
    let loser = if newcomer.term().beats(&leader.term()) { leader } else { newcomer };
    loser.flags |= OUTRANKED;
}

/// Lets the runner-up take over from a leader that has gone.
fn promote(entries: &mut [Entry], gone: Entry) {
    let stronger = |best: &Entry, next: &Entry| next.term().beats(&best.term());
    if let Some(best) =
        rivals(entries, gone).reduce(|best, next| if stronger(best, next) { next } else { best })
    {
        best.flags &= !OUTRANKED;
    }
}

impl Stack {
    /// Takes entries in any order, in `n log n` however they are grouped.
    pub(super) fn from_entries(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by_key(|entry| (entry.place(), entry.id));
        let mut leaders = BTreeMap::new();
        for index in 0..entries.len() {
            let (older, newer) = entries.split_at_mut(index);
            let entry = &mut newer[0];
            let Some(contest) = entry.term().contest() else { continue };
            let leader = leaders.entry((entry.attribute, contest)).or_insert(index);
            if let Some(leader) = older.get_mut(*leader) {
                challenge(leader, entry);
            }
            if !entry.is_outranked() {
                *leader = index;
            }
        }
        Self(entries)
    }

    #[inline]
    pub(super) fn all(&self) -> &[Entry] {
        &self.0
    }

    /// The entries of the attribute with this index.
    #[inline(always)]
    pub(super) fn run(&self, index: usize) -> &[Entry] {
        let rest = &self.0[self.0.partition_point(|entry| usize::from(entry.attribute) < index)..];
        &rest[..rest.partition_point(|entry| usize::from(entry.attribute) == index)]
    }

    /// The terms that count toward the attribute with this index.
    #[inline(always)]
    pub(super) fn terms(&self, index: usize) -> impl Iterator<Item = Term> {
        let entries = if self.0.len() <= FEW { &self.0 } else { self.run(index) };
        let counts = move |entry: &&Entry| usize::from(entry.attribute) == index && !entry.is_outranked();
        entries.iter().filter(counts).map(Entry::term)
    }

    /// Adds an entry that is newer than all the others.
    #[inline(always)]
    pub(super) fn insert(&mut self, entry: Entry) {
        let is_in_order = self.0.last().is_none_or(|last| last.place() <= entry.place());
        self.0.push(entry);
        if !is_in_order || entry.leads_a_group() {
            self.file_last();
        }
    }

    /// Enters the last entry in its contest, and moves it to its place.
    fn file_last(&mut self) {
        let Some((newcomer, older)) = self.0.split_last_mut() else { return };
        if newcomer.leads_a_group()
            && let Some(leader) = rivals(older, *newcomer).find(|rival| !rival.is_outranked())
        {
            challenge(leader, newcomer);
        }
        let (entry, end) = (*newcomer, older.len());
        let index = boundary(older, |other| other.place() <= entry.place());
        self.0.copy_within(index..end, index + 1);
        self.0[index] = entry;
    }

    #[inline(always)]
    pub(super) fn remove<K: AttributeType>(&mut self, id: ModifierId) -> Option<Modifier<K>> {
        // From the back, as the newest modifiers tend to be the shortest lived.
        let index = self.0.iter().rposition(|entry| entry.id() == id)?;
        let modifier = self.0[index].modifier();
        if index + 1 == self.0.len() && !self.0[index].leads_a_group() {
            self.0.truncate(index);
        } else {
            self.remove_at(index);
        }
        Some(modifier)
    }

    fn remove_at(&mut self, index: usize) {
        let entry = self.0.remove(index);
        if entry.leads_a_group() {
            promote(&mut self.0, entry);
        }
    }

    /// Removes the entries that are `doomed`, shows each to `removed`, and counts them.
    #[inline]
    pub(super) fn remove_all(
        &mut self,
        doomed: impl Fn(&Entry) -> bool,
        mut removed: impl FnMut(&Entry),
    ) -> usize {
        let Some(mut kept) = self.0.iter().position(&doomed) else { return 0 };
        for index in kept + 1..self.0.len() {
            if !doomed(&self.0[index]) {
                self.0.swap(kept, index);
                kept += 1;
            }
        }
        let (survivors, gone) = self.0.split_at_mut(kept);
        for entry in &*gone {
            if entry.leads_a_group() {
                promote(survivors, *entry);
            }
            removed(entry);
        }
        let count = gone.len();
        self.0.truncate(kept);
        count
    }
}
