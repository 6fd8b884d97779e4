//! Each actor's snapshots, encoded and compared once a tick however many clients see the actor.

use alloc::{collections::BTreeMap, vec::Vec};
use core::{
    hint::black_box,
    mem,
    ops::{BitXor, Range},
};

use super::ClientId;
use crate::{
    AttributeType, EffectContext,
    net::{
        snapshot::{Snapshot, encode, probe},
        visibility::{Audience, NetSchema},
    },
    world::{ActorId, World, base::PlaceSet},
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

/// What every client's update looks up for a place. It is stored apart from the snapshots to stay
/// compact.
#[derive(Clone, Default)]
struct CacheEntry {
    actor: Option<ActorId>,
    /// The actor at the last tick. It holds only in a place that has changed.
    former: Option<ActorId>,
    /// For others and for the owner: the range of the snapshot's last changes in the cache's `changes`,
    /// or `None` if the snapshot is out of date.
    changes: [Option<Range<u32>>; 2],
}

/// Each owned actor beside its owner, sorted.
pub(super) type Owned = [(ClientId, ActorId)];

#[derive(Default)]
pub(super) struct SnapshotCache {
    /// By place, as is `snapshots`.
    entries: Vec<CacheEntry>,
    snapshots: Vec<[Snapshot; 2]>,
    /// The actors whose snapshots for others went out of date in this tick.
    outdated: Vec<ActorId>,
    changes: Vec<u8>,
    scratch: Snapshot,
}

/// How the actors differ from the last tick's.
#[derive(Default)]
pub(super) struct Changed {
    /// Where an actor may have changed, come or gone.
    pub places: PlaceSet,
    /// Whether any actor has come, gone or changed its owner.
    pub has_new_roster: bool,
    pub owned: Vec<(ClientId, ActorId)>,
    pub owned_before: Vec<(ClientId, ActorId)>,
}

impl SnapshotCache {
    /// Has the next tick look at every place, for a world that is new or has new rules.
    pub(super) fn mark_all<K: AttributeType, C: EffectContext>(&self, world: &mut World<K, C>) {
        let actors = &mut world.state.actors;
        let places = actors.places().max(self.entries.len());
        actors.unsent.extend((0..).take(places));
    }

    /// Fills in `changed`, and marks the snapshots of those places as out of date.
    pub(super) fn begin_tick<K: AttributeType, C: EffectContext>(
        &mut self,
        world: &mut World<K, C>,
        owners: &BTreeMap<ActorId, ClientId>,
        changed: &mut Changed,
    ) {
        let (actors, Changed { places, has_new_roster, owned, owned_before }) =
            (&mut world.state.actors, changed);
        places.clear();
        mem::swap(places, &mut actors.unsent);
        mem::swap(owned, owned_before);
        owned.clear();
        owned.extend(
            owners.iter().map(|(&id, &owner)| (owner, id)).filter(|&(_, id)| actors.published(id).is_some()),
        );
        owned.sort_unstable();
        *has_new_roster = owned != owned_before;
        if *has_new_roster {
            // An owner's snapshots depend on which other actors it owns.
            places.extend(owned.iter().chain(&*owned_before).map(|(_, id)| id.index));
        }

        self.entries.resize_with(actors.places().max(self.entries.len()), CacheEntry::default);
        self.snapshots.resize_with(self.entries.len(), Default::default);
        self.changes.clear();
        self.outdated.clear();
        for place in places.iter() {
            // Another server may have marked places that neither this nor the world has.
            let Some(entry) = self.entries.get_mut(place as usize) else { break };
            entry.former = mem::replace(&mut entry.actor, actors.id_at(place));
            if let [Some(_), _] = mem::take(&mut entry.changes) {
                self.outdated.extend(entry.actor);
            }
            if entry.actor != entry.former {
                (*has_new_roster, self.snapshots[place as usize]) = (true, Default::default());
            }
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
    pub(super) fn actor_at(&self, place: u32) -> Option<ActorId> {
        self.entries.get(place as usize)?.actor
    }

    /// The actor that was in a changed place at the last tick.
    #[inline]
    pub(super) fn former_at(&self, place: u32) -> Option<ActorId> {
        self.entries.get(place as usize)?.former
    }

    pub(super) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.entries.iter().filter_map(|entry| entry.actor)
    }

    /// The encoded changes since the last tick to an actor in a changed place. Call it every tick for
    /// each such actor that is visible.
    #[inline]
    pub(super) fn changes<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) -> &[u8] {
        let Range { start, end } = self.bring_up_to_date(context, id, owner);
        &self.changes[start as usize..end as usize]
    }

    #[inline]
    fn bring_up_to_date<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) -> Range<u32> {
        let changes = self.entries[id.index as usize].changes[usize::from(owner.is_some())].clone();
        changes.or_else(|| self.refresh(context, id, owner)).unwrap_or_default()
    }

    fn refresh<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) -> Option<Range<u32>> {
        let (index, side, start) = (id.index as usize, usize::from(owner.is_some()), self.changes.len());
        let actor = context.world.state.actors.get(id)?;
        let (snapshot, entry) = (&mut self.snapshots[index][side], &mut self.entries[index]);
        encode(&mut self.scratch, &context.world.rules.bound, actor, context.audience(id, owner));
        self.scratch.write_changes(snapshot, &mut self.changes);
        mem::swap(snapshot, &mut self.scratch);
        entry.changes[side] = Some(start as u32..self.changes.len() as u32);
        entry.changes[side].clone()
    }

    /// Appends the actor's whole snapshot.
    pub(super) fn write_full<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
        out: &mut Vec<u8>,
    ) {
        self.bring_up_to_date(context, id, owner);
        self.snapshots[id.index as usize][usize::from(owner.is_some())]
            .write_changes(&Snapshot::default(), out);
    }
}
