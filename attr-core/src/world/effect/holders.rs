//! The way from a source to the effects that it has applied, and `stacking.holders`.

use alloc::collections::BTreeSet;

use smallvec::SmallVec;

use super::state::LiveEffect;
use crate::{
    AttributeType, EffectContext,
    world::{
        base::{ActorId, EffectEnd, EffectId, EffectIndex, Serial},
        defs::EffectFlags,
        engine::Engine,
        view::WorldView,
    },
};

/// The source, definition, serial and holder of each effect with [`EffectFlags::BY_SOURCE`].
pub(crate) type BySource = BTreeSet<(ActorId, EffectIndex, Serial, ActorId)>;

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// The instances of `def` whose latest application was by `source`, on any actor, oldest first.
    ///
    /// It finds only those of a definition with [`EffectFlags::BY_SOURCE`], and none on a client.
    pub(crate) fn applied_by(
        self,
        source: ActorId,
        def: EffectIndex,
    ) -> impl Iterator<Item = EffectId> + use<'a, K, C> {
        // No effect has serial 0, so the actor in this key does not matter.
        let keys = self.state.by_source.range((source, def, Serial(0), source)..);
        keys.take_while(move |key| (key.0, key.1) == (source, def))
            .map(|&(.., serial, actor)| EffectId { actor, serial })
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Lists a live effect under its source, if its definition asks for that.
    pub(crate) fn index_by_source(&mut self, id: EffectId) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.flags.has(EffectFlags::BY_SOURCE))?;
        let key = (live.cause.instigator.filter(|_| self.rng.is_authority())?, live.def, id.serial, id.actor);
        self.state.by_source.insert(key).then_some(())
    }

    pub(super) fn unindex_by_source(&mut self, id: EffectId, def: EffectIndex, source: Option<ActorId>) {
        if let Some(source) = source {
            self.state.by_source.remove(&(source, def, id.serial, id.actor));
        }
    }

    /// Ends the oldest instances that the source of `kept` has on other actors, until `most` hold one.
    #[inline(never)]
    pub(super) fn limit_holders(&mut self, kept: EffectId, most: u32) -> Option<()> {
        let is_free = |live: &&LiveEffect<K, C>| live.owner.is_none();
        let live = self.state.effect(kept).filter(is_free)?;
        let others: SmallVec<[EffectId; 4]> = (self.view().applied_by(live.cause.instigator?, live.def))
            .filter(|&id| id.actor != kept.actor && self.state.effect(id).filter(is_free).is_some())
            .collect();
        for &oldest in &others[..(others.len() + 1).saturating_sub(most.max(1) as usize)] {
            self.end_effect(oldest, EffectEnd::Removed);
        }
        Some(())
    }
}
