//! Binding state that has been read to the present rules, and setting it going.

use alloc::vec::Vec;

use super::{RestoreNote, RestoreReport, read::ReadActor};
use crate::{
    AttributeType, EffectContext, attributes,
    schema::Number,
    world::{AbilityId, ActorId, EffectId, LaunchId, World, engine::Engine, reload::old::OldNames},
};

/// State that is in a world, with indices that are still the save's own.
pub(super) struct Arrival {
    pub old: OldNames,
    pub notes: Vec<RestoreNote>,
    pub actors: Vec<ReadActor>,
    pub launches: Vec<LaunchId>,
    /// The fingerprint is what it was.
    pub is_unchanged: bool,
    /// It is one actor, which has left behind the auras and sources of its effects.
    pub is_alone: bool,
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    pub(super) fn take_in(&mut self, arrival: Arrival) -> RestoreReport {
        let Arrival { old, mut notes, mut actors, launches, is_unchanged, is_alone } = arrival;
        let ids: Vec<ActorId> = actors.iter().map(|actor| actor.id).collect();
        let is_unchanged = is_unchanged && actors.iter().all(|actor| actor.notes.is_empty());
        let mut engine = self.engine();
        if !is_unchanged {
            actors.iter().for_each(|actor| _ = engine.hold_pools(actor));
        }
        let (mut losses, keys) = engine.rebind(&old, &ids, &launches);
        let mut at_stake = Vec::new();
        if is_unchanged {
            // Nothing is worked out again, so it continues bit for bit.
            engine.resume(&ids);
            for &id in ids.iter().filter(|_| is_alone) {
                engine.reconcile_auras(id, false);
                engine.list_holdings(id, &mut at_stake);
                engine.follow_all(id);
            }
        } else {
            ids.iter().for_each(|&id| _ = engine.list_holdings(id, &mut at_stake));
            engine.reconcile(&ids, &old, &keys, &mut losses);
            actors.iter_mut().for_each(|actor| _ = engine.note_pools(actor));
        }
        engine.schedule_all(&ids, &launches);
        self.settle();

        for ReadActor { id, notes: own, .. } in actors {
            notes.extend(own.into_iter().map(|note| RestoreNote::Attribute(id, note)));
        }
        notes.extend(losses.into_iter().map(RestoreNote::Lost));
        notes.extend(at_stake.into_iter().filter(|note| match *note {
            RestoreNote::EffectEnded(id, _) => self.state.effect(id).is_none(),
            RestoreNote::AbilityRevoked(id, _) => self.state.ability(id).is_none(),
            RestoreNote::CastEnded(id, _) => {
                self.state.ability(id).is_some_and(|granted| granted.cast.is_none())
            }
            _ => false,
        }));
        RestoreReport(notes)
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Makes pools move once, from where they were saved, though the struct and the content may
    /// each move their limits.
    fn hold_pools(&mut self, actor: &ReadActor) -> Option<()> {
        let start = self.scratch.pool_marks.len() as u32;
        self.touch(actor.id)?.cache.pool_marks = (!actor.pools.is_empty()).then_some(start);
        self.scratch.pool_marks.extend(&actor.pools);
        Some(())
    }

    /// Brings the notes on pools up to date with where they have ended up.
    fn note_pools(&self, actor: &mut ReadActor) -> Option<()> {
        let attributes = &self.state.actors.get(actor.id)?.attributes;
        let pools = attributes.schema().fields().iter().filter(|field| field.pool().is_some());
        for (pool, mark) in pools.map(|field| field.attribute()).zip(&actor.pools) {
            let Some(saved) = mark.amount() else { continue };
            actor.notes.retain(
                |note| !matches!(*note, attributes::RestoreNote::Adjusted { attribute, .. } if attribute == pool.name()),
            );
            if K::Value::from_f64(saved) != attributes.base(pool) {
                let restored = attributes.base(pool).to_f64();
                actor.notes.push(attributes::RestoreNote::Adjusted {
                    attribute: pool.name(),
                    saved,
                    restored,
                });
            }
        }
        Some(())
    }

    /// Adds the note that each of the actor's effects, abilities and casts would get if it ended.
    fn list_holdings(&self, actor: ActorId, notes: &mut Vec<RestoreNote>) -> Option<()> {
        let holder = self.state.actors.get(actor)?;
        for live in holder.effects.iter() {
            let name = self.rules.effect(live.def).name.0.clone();
            notes.push(RestoreNote::EffectEnded(EffectId { actor, serial: live.serial }, name));
        }
        for granted in &holder.abilities {
            let (id, name) =
                (AbilityId { actor, serial: granted.serial }, &self.rules.ability(granted.def).name.0);
            notes.push(RestoreNote::AbilityRevoked(id, name.clone()));
            notes.extend(granted.cast.as_ref().map(|_| RestoreNote::CastEnded(id, name.clone())));
        }
        Some(())
    }
}
