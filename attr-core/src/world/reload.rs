//! Binding live state to other content, after a reload or a load.
//!
//! `rebind` turns old indices into new ones and rebuilds what is derived from them. `reconcile` then
//! brings each effect and ability into line with its definition.

mod abilities;
mod additions;
mod effects;
pub(crate) mod loss;
pub(crate) mod old;
mod rename;

use alloc::vec::Vec;

use hashbrown::HashSet;

use super::{
    actor::{
        flush::OnLoss,
        state::{Actor, Role},
        tags::TagCounts,
    },
    base::{AbilityId, ActorId, EffectId, EventKind, LaunchId},
    defs::EffectFlags,
    engine::Engine,
};
use crate::{
    AttributeType, EffectContext,
    attributes::ModifierId,
    content::{Name, TagName},
};
use loss::Loss;
use old::{OldIndices, OldNames};
use rename::Renaming;

/// The actor's effects and abilities, listed so that each can be changed in turn.
fn held_ids<K: AttributeType, C>(id: ActorId, actor: &Actor<K, C>) -> (Vec<EffectId>, Vec<AbilityId>) {
    let effects = actor.effects.iter().map(|live| EffectId { actor: id, serial: live.serial });
    let abilities = actor.abilities.iter().map(|granted| AbilityId { actor: id, serial: granted.serial });
    (effects.collect(), abilities.collect())
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Takes the whole state, whose indices stand for `old` names, into the present rules. What already
    /// agrees with them keeps its bits.
    pub(crate) fn relink(&mut self, old: &OldNames) -> Vec<Loss> {
        let actors: Vec<_> = self.state.actors.iter().map(|(id, _)| id).collect();
        let launches: Vec<_> = self.state.launches.iter().map(|launch| LaunchId(launch.serial)).collect();
        self.state.by_source.clear();
        let (mut losses, keys) = self.rebind(old, &actors, &launches);
        self.reconcile(&actors, old, &keys, &mut losses);
        self.rebuild_timers();
        losses
    }

    /// Gives `actors` and `launches` the present indices, flags and tag counts.
    pub(crate) fn rebind(
        &mut self,
        old: &OldNames,
        actors: &[ActorId],
        launches: &[LaunchId],
    ) -> (Vec<Loss>, OldIndices) {
        let mut renaming = Renaming::new(self.rules, old);
        launches.iter().for_each(|&id| _ = self.rename_launch(id, &mut renaming));
        let before: Vec<Vec<Name>> =
            actors.iter().map(|&id| self.rename_actor(id, &mut renaming).unwrap_or_default()).collect();
        launches.iter().for_each(|&id| _ = self.state.tie_launch(id));
        for (&id, before) in actors.iter().zip(&before) {
            self.update_ranks(id);
            self.recount_tags(id, old.knows_tags.then_some(before));
            let effects = self.state.actors.get(id).into_iter().flat_map(|actor| actor.effects.iter());
            let listed = effects.filter(|live| live.flags.has(EffectFlags::BY_SOURCE));
            for serial in listed.map(|live| live.serial).collect::<Vec<_>>() {
                self.index_by_source(EffectId { actor: id, serial });
            }
        }
        launches.iter().for_each(|&id| _ = self.complete_launch(id));
        (renaming.losses, renaming.old_indices)
    }

    /// Takes the place of reconciling and flushing, for actors that were saved under these very rules.
    pub(crate) fn resume(&mut self, actors: &[ActorId]) {
        for &id in actors {
            self.assign_regeneration(id);
            self.note_live_readers(id);
            let effects = self.state.actors.get(id).into_iter().flat_map(|actor| actor.effects.iter());
            let items: Vec<_> =
                effects.filter_map(|live| self.rules.item(live.def).and(live.cause.item)).collect();
            items.into_iter().for_each(|item| self.note_wearer(id, item));
            // As at the end of a flush, this forgets where its pools stood.
            self.publish_values(id, OnLoss::CarryOn);
            let is_settled = self.view().is_settled(id);
            let Some(actor) = self.state.actors.get_mut(id) else { continue };
            // What still counted as changed would be judged sooner than in the saved world.
            actor.cache.is_touched = false;
            actor.attributes.forget_changes();
            if is_settled {
                actor.tags.forget_changes();
                actor.effects.take_pending();
            }
        }
        self.scratch
            .touched
            .retain(|&id| self.state.actors.get(id).is_some_and(|actor| actor.cache.is_touched));
    }

    /// Counts the actor's tags from what holds them, and announces how they differ from `before`.
    fn recount_tags(&mut self, id: ActorId, before: Option<&Vec<Name>>) -> Option<()> {
        let (rules, actor, mut tags) = (self.rules, self.state.actors.get(id)?, TagCounts::default());
        let effects = actor
            .effects
            .iter()
            .filter(|live| live.is_active)
            .flat_map(|live| &rules.effect(live.def).grants);
        let in_use = actor.abilities.iter().filter(|granted| granted.cast.is_some());
        let casts = in_use.flat_map(|granted| &rules.ability(granted.def).grants);
        let dashes = self.state.dashes(actor).flat_map(|dash| &rules.ability(dash.def).dash_grants);
        let dead = rules.combat.dead.iter().filter(|_| actor.is_dead());
        effects.chain(casts).chain(dashes).chain(dead).for_each(|&tag| _ = tags.raise(tag, 1));
        for added in actor.tags.all() {
            rules.lineage(added.tag).iter().for_each(|&tag| _ = tags.raise(tag, added.by_game));
            let by_game = tags.by_game(added.tag)?;
            *by_game = by_game.saturating_add(added.by_game);
        }
        let after: Vec<&TagName> = tags.all().iter().map(|count| rules.tag(count.tag)).collect();
        self.touch(id)?.tags = tags;
        let before = before?;
        let (had, has): (HashSet<&Name>, HashSet<&Name>) =
            (before.iter().collect(), after.iter().map(|tag| &tag.0).collect());
        for lost in before.iter().filter(|name| !has.contains(name)) {
            self.emit_change(id, EventKind::TagLost(TagName(lost.clone())));
        }
        for &gained in after.iter().filter(|tag| !had.contains(&tag.0)) {
            self.emit_change(id, EventKind::TagGained(gained.clone()));
        }
        Some(())
    }

    /// Brings what the actors' effects and abilities hold into line with their definitions.
    pub(crate) fn reconcile(
        &mut self,
        actors: &[ActorId],
        old: &OldNames,
        indices: &OldIndices,
        losses: &mut Vec<Loss>,
    ) {
        // What one actor ends or applies can run any other's actions, so all get their new numbers first.
        actors.iter().for_each(|&id| _ = self.complete_actor(id));
        actors.iter().for_each(|&id| _ = self.reconcile_actor(id, old, indices, losses));
    }

    fn reconcile_actor(
        &mut self,
        id: ActorId,
        old: &OldNames,
        indices: &OldIndices,
        losses: &mut Vec<Loss>,
    ) -> Option<()> {
        self.scratch.steps = 0;
        self.assign_regeneration(id);
        self.reconcile_items(id, losses);
        let (rules, actor) =
            (self.rules, self.state.actors.get(id).filter(|actor| actor.role == Role::Authority)?);
        let (effects, abilities) = held_ids(id, actor);
        let handles: HashSet<ModifierId> = actor.attributes.modifiers().map(|(handle, _)| handle).collect();

        let of_effects = actor.effects.iter().map(|live| (rules.effect_needs(live.def), &live.cause));
        let of_casts = actor
            .abilities
            .iter()
            .filter_map(|granted| Some((rules.ability_needs(granted.def), &granted.cast.as_ref()?.cause)));
        // The patch that first asked for a given value has reported it.
        for (needs, cause) in of_effects.chain(of_casts).filter(|_| !old.is_unchanged) {
            losses.extend(cause.lacks(needs).map(|name| Loss::Given(id, name.clone())));
        }

        abilities.iter().for_each(|&ability| _ = self.reconcile_ability(ability));
        effects.iter().for_each(|&effect| _ = self.reconcile_effect(effect, &handles));
        self.update_all_modifiers(id);
        rules.variables.of_actors.iter().for_each(|variable| _ = self.update_variable(id, variable, None));
        for ability in abilities {
            let keys = indices.get(&ability).and_then(|def| old.keys.get(def.get())?.as_ref());
            // A live source's values may have moved on, but only a patch makes the stats follow.
            if !old.is_unchanged {
                self.reconcile_passive(ability, keys);
            }
            self.move_cooldown(ability, keys);
            self.reconcile_cast(ability, keys);
        }
        self.update_cooldown_rates(id);
        self.reconcile_auras(id, !old.is_unchanged);
        // The vital pool may be another now.
        self.touch(id)?.attributes.write(|_| ());
        Some(())
    }
}
