//! Adding and removing actors, and the tags that they are given.

use core::mem;

use super::state::{Actor, Life};
use crate::{
    AttributeType, Attributes, EffectContext,
    content::{SourceValues, Trigger},
    world::{
        base::{ActorId, CastEnd, EffectEnd, EffectId, EffectMoment, EventKind, TagIndex, Team},
        engine::Engine,
        script::about::Subject,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// `None` if there is no id left.
    pub(crate) fn spawn(&mut self, mut attributes: Attributes<K>, team: Team) -> Option<ActorId> {
        // A copy of another actor's attributes comes without that actor's effects.
        attributes.batch(|batch| {
            batch.remove_where(&|_, source| source.is_some_and(|source| source.id().is_none()));
        });
        if !attributes.has_ranks(&self.rules.ranks) {
            attributes.set_ranks(&self.rules.ranks);
        }
        let id = self.state.actors.reserve()?;
        self.state.actors.put(id, Actor::new(attributes, team));
        self.announce(id, None, EventKind::Spawned);
        self.assign_regeneration(id);
        Some(id)
    }

    pub(crate) fn despawn(&mut self, id: ActorId) -> Option<()> {
        let mut readers = mem::take(&mut self.touch(id)?.cache.live_readers);
        readers.sort_unstable();
        readers.dedup();
        for &reader in &readers {
            if self.state.effect(reader).is_some_and(|live| {
                live.cause.instigator == Some(id)
                    && self.rules.effect(live.def).source_values == SourceValues::Live
            }) {
                self.recapture(reader);
            }
        }
        // Dead, so that nothing which its leaving sets off can give it more.
        self.touch(id)?.life = Life::Dead;
        let outer = self.scratch.leaving.replace(id);
        self.stop_casting(id, &CastEnd::Revoked);
        self.scratch.leaving = outer;
        for live in mem::take(&mut self.touch(id)?.effects).iter() {
            let effect = EffectId { actor: id, serial: live.serial };
            self.emit_effect(effect, live.def, &live.cause, EffectMoment::Ended(EffectEnd::Despawned));
            self.untie(effect, live);
        }
        self.state.in_range.around(id).into_iter().for_each(|aura| _ = self.state.in_range.remove(aura, id));
        // Those that are left count turns which it will never have.
        for launch in mem::take(&mut self.touch(id)?.cache.launches) {
            self.end_launch(launch);
        }
        self.state.actors.remove(id);
        self.announce(id, None, EventKind::Despawned);
        readers.into_iter().for_each(|reader| _ = self.follow(reader));
        Some(())
    }

    /// Counts each of `tags`, which must list their parents too.
    #[inline]
    pub(crate) fn raise_tags(&mut self, id: ActorId, tags: &[TagIndex]) {
        tags.iter().for_each(|&tag| self.raise_tag(id, tag));
    }

    #[inline]
    pub(crate) fn lower_tags(&mut self, id: ActorId, tags: &[TagIndex]) {
        tags.iter().for_each(|&tag| self.lower_tag(id, tag));
    }

    #[inline(never)]
    fn raise_tag(&mut self, id: ActorId, tag: TagIndex) {
        if self.touch(id).is_some_and(|actor| actor.tags.raise(tag, 1)) {
            self.emit_change(id, EventKind::TagGained(self.rules.tag(tag).clone()));
            self.trigger_alone(Trigger::TagGained, id, Subject::Tag(tag));
        }
    }

    #[inline(never)]
    fn lower_tag(&mut self, id: ActorId, tag: TagIndex) {
        if self.touch(id).is_some_and(|actor| actor.tags.lower(tag)) {
            self.emit_change(id, EventKind::TagLost(self.rules.tag(tag).clone()));
            self.trigger_alone(Trigger::TagLost, id, Subject::Tag(tag));
        }
    }
}
