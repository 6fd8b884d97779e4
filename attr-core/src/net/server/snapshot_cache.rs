//! Each actor's snapshots, encoded and compared once a tick however many clients see the actor.

use alloc::{collections::BTreeMap, vec::Vec};
use core::{
    hint::black_box,
    ops::{BitXor, Range},
};

use super::ClientId;
use crate::{
    AttributeType, EffectContext,
    net::{
        snapshot::{Snapshot, encode, probe},
        visibility::{Audience, NetSchema},
    },
    world::{ActorId, World},
};

/// Everything that the server reads to write updates.
pub(super) struct SendContext<'a, K: AttributeType, C: EffectContext> {
    pub world: &'a World<K, C>,
    pub net_schema: &'a NetSchema<K>,
    pub owners: &'a BTreeMap<ActorId, ClientId>,
}

impl<'a, K: AttributeType, C: EffectContext> SendContext<'a, K, C> {
    #[inline]
    pub(super) fn audience(&self, actor: ActorId, owner: Option<ClientId>) -> Audience<'a, K> {
        let schema = self.world.state.actors.get(actor).map(|actor| actor.attributes.schema());
        Audience { net_schema: self.net_schema, owners: self.owners, owner, schema }
    }
}

/// What every client's update looks up for an actor. It is stored apart from the snapshots to stay
/// compact.
#[derive(Clone, Default)]
struct CacheEntry {
    /// 0 if no actor has this index.
    generation: u32,
    revision: u64,
    /// Whether the snapshot is up to date, for others and for the owner.
    is_current: [bool; 2],
    /// The range of each snapshot's changes for this tick, in the cache's `changes`.
    changes: [Range<u32>; 2],
}

#[derive(Default)]
pub(super) struct SnapshotCache {
    /// By actor index, as is `snapshots`.
    entries: Vec<CacheEntry>,
    snapshots: Vec<[Snapshot; 2]>,
    /// Every actor, in order.
    pub actors: Vec<ActorId>,
    /// The actors whose snapshots went out of date in this tick.
    outdated: Vec<ActorId>,
    changes: Vec<u8>,
    scratch: Snapshot,
    have_owners_changed: bool,
}

impl SnapshotCache {
    /// An owner's snapshots depend on which other actors it owns.
    pub(super) fn owners_changed(&mut self) {
        self.have_owners_changed = true;
    }

    /// Marks the snapshots of the actors that may have changed as out of date.
    pub(super) fn begin_tick<K: AttributeType, C: EffectContext>(&mut self, world: &World<K, C>) {
        let places = world.state.actors.places().max(self.entries.len());
        self.entries.resize_with(places, CacheEntry::default);
        self.snapshots.resize_with(places, Default::default);
        for gone in self.actors.drain(..).filter(|&id| !world.contains(id)) {
            (self.entries[gone.index as usize], self.snapshots[gone.index as usize]) = Default::default();
        }
        self.changes.clear();
        self.outdated.clear();
        let have_owners_changed = core::mem::take(&mut self.have_owners_changed);
        for (id, actor) in world.state.actors.iter() {
            let entry = &mut self.entries[id.index as usize];
            let is_same = entry.revision == actor.cache.revision;
            let is_current =
                [entry.is_current[0] && is_same, entry.is_current[1] && is_same && !have_owners_changed];
            if is_current[0] != entry.is_current[0] {
                self.outdated.push(id);
            }
            *entry = CacheEntry {
                generation: id.generation.get(),
                revision: actor.cache.revision,
                is_current,
                ..CacheEntry::default()
            };
            self.actors.push(id);
        }
        self.warm(world);
    }

    /// Brings what `refresh` will read into the processor's cache. One by one it would spend most of its
    /// time waiting for memory; asked for together, the waits overlap.
    fn warm<K: AttributeType, C: EffectContext>(&self, world: &World<K, C>) {
        let snapshots = self.outdated.iter().map(|id| self.snapshots[id.index as usize][0].probe());
        black_box(snapshots.fold(0, BitXor::bitxor));
        let actors = self.outdated.iter().filter_map(|&id| world.state.actors.get(id));
        black_box(actors.map(probe).fold(0, BitXor::bitxor));
    }

    #[inline]
    pub(super) fn contains(&self, id: ActorId) -> bool {
        self.entries.get(id.index as usize).is_some_and(|entry| entry.generation == id.generation.get())
    }

    pub(super) fn places(&self) -> usize {
        self.entries.len()
    }

    /// The encoded changes to the actor's snapshot since the last tick. Call it every tick for each
    /// visible actor.
    #[inline]
    pub(super) fn changes<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) -> &[u8] {
        let (index, side) = (id.index as usize, usize::from(owner.is_some()));
        if !self.entries[index].is_current[side] {
            self.refresh(context, id, owner);
        }
        let Range { start, end } = self.entries[index].changes[side];
        &self.changes[start as usize..end as usize]
    }

    fn refresh<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) {
        let (index, side, start) = (id.index as usize, usize::from(owner.is_some()), self.changes.len());
        let Some(actor) = context.world.state.actors.get(id) else { return };
        let (snapshot, entry) = (&mut self.snapshots[index][side], &mut self.entries[index]);
        encode(&mut self.scratch, &context.world.rules.bound, actor, context.audience(id, owner));
        self.scratch.write_changes(snapshot, &mut self.changes);
        core::mem::swap(snapshot, &mut self.scratch);
        (entry.is_current[side], entry.changes[side]) = (true, start as u32..self.changes.len() as u32);
    }

    /// Appends the actor's whole snapshot.
    pub(super) fn write_full<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
        out: &mut Vec<u8>,
    ) {
        self.changes(context, id, owner);
        self.snapshots[id.index as usize][usize::from(owner.is_some())]
            .write_changes(&Snapshot::default(), out);
    }
}
