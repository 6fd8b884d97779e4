//! Binding live state to other content, after a reload or a load.

mod cast;
mod rename;

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

pub(crate) use rename::{AbilityKeys, OldNames};
use rename::{OldKeys, Renaming};

use super::{Engine, OnLoss, launch::dash_tags};
use crate::{
    AttributeType, EffectContext,
    content::{Input, Lifetime, Name, TagName},
    world::{
        cause::{Cause, Shared},
        event::{CastEnd, EffectEnd, EventKind, Topic},
        ids::{AbilityId, AbilityIndex, ActorId, EffectId, LaunchId, TagIndex},
        profile::Traits,
        state::{Keeper, Role, Stage, TagCounts},
    },
};

/// Live state that the content has no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// An effect that is no longer defined as a lasting one has ended.
    Effect(ActorId, Name),
    /// An ability that is no longer defined has been revoked.
    Ability(ActorId, Name),
    /// A launch of an ability that is no longer defined has ended.
    Launch(ActorId, Name),
    /// A launch has lost the boost of an effect that no longer has it.
    Boost(ActorId, Name),
    /// A tag that the game added is no longer declared.
    Tag(ActorId, Name),
    /// The base or modifiers that the game gave a stat which its ability no longer declares.
    #[non_exhaustive]
    Stat {
        /// Who has the ability.
        actor: ActorId,
        /// The ability's definition.
        ability: Name,
        /// The stat.
        stat: Name,
    },
    /// A running cooldown of a group or an ability that is no longer defined.
    Cooldown(ActorId, Name),
    /// The slot with this number, which was filled or bound, is past the last one.
    Slot(ActorId, u32),
    /// A live effect or cast now reads `given.*` with this name, and was given none. It reads 0.
    Given(ActorId, Box<str>),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Effect(actor, name) => {
                write!(f, "{actor} lost the effect `{name}`, which no longer lasts or exists")
            }
            Self::Ability(actor, name) => {
                write!(f, "{actor} lost the ability `{name}`, which no longer exists")
            }
            Self::Launch(actor, name) => {
                write!(f, "{actor} lost a launch of `{name}`, which no longer exists")
            }
            Self::Boost(actor, name) => {
                write!(f, "a launch of {actor} lost a boost from `{name}`, which no longer gives it")
            }
            Self::Tag(actor, name) => write!(f, "{actor} lost the tag `{name}`, which is no longer declared"),
            Self::Stat { actor, ability, stat } => {
                write!(f, "{actor} lost changes to `{stat}`, a stat that `{ability}` no longer has")
            }
            Self::Cooldown(actor, name) => {
                write!(f, "{actor} lost the cooldown of `{name}`, which no longer exists")
            }
            Self::Slot(actor, slot) => write!(f, "{actor} lost slot {slot}, as there are now fewer"),
            Self::Given(actor, name) => {
                write!(f, "{actor} was never given `given.{name}`, which now reads 0")
            }
        }
    }
}

impl<'a, K: AttributeType, C: EffectContext> Engine<'a, K, C> {
    /// Takes `actors` and `launches`, whose indices stand for `old` names, into the present rules.
    /// The rest of the state must be in them already. It rebuilds all that is derived: tag counts,
    /// traits, held modifiers, notes and timers. What already agrees with the rules keeps its bits.
    pub(crate) fn relink(&mut self, old: &OldNames, actors: &[ActorId], launches: &[LaunchId]) -> Vec<Loss> {
        let (mut losses, keys) = self.rebind(old, actors, launches, true);
        actors.iter().for_each(|&id| _ = self.reconcile(id, &keys, &mut losses));
        self.rebuild_queue();
        losses
    }

    /// The first step of [`relink`](Self::relink): indices, traits and tag counts.
    pub(crate) fn rebind<'o>(
        &mut self,
        old: &'o OldNames,
        actors: &[ActorId],
        launches: &[LaunchId],
        knows_old_tags: bool,
    ) -> (Vec<Loss>, OldKeys<'o>)
    where
        'a: 'o,
    {
        let mut renaming = Renaming::new(self.book, old);
        for &id in launches {
            self.rename_launch(id, &mut renaming);
        }
        let before: Vec<Vec<Name>> =
            actors.iter().map(|&id| self.rename_actor(id, &mut renaming).unwrap_or_default()).collect();
        for launch in self.state.launches.iter().filter(|launch| launch.is_dash()) {
            if let Some(caster) = self.state.actors.get_mut(launch.caster)
                && !caster.notes.dashes.contains(&LaunchId(launch.serial))
            {
                caster.notes.dashes.push(LaunchId(launch.serial));
            }
        }
        for (&id, before) in actors.iter().zip(&before) {
            self.recount_tags(id, knows_old_tags.then_some(before));
        }
        for &id in launches {
            let completed =
                self.state.launch(id).and_then(|launch| self.with_new_stats(&launch.cause, launch.def));
            if let Some((launch, cause)) = self.state.launch_mut(id).zip(completed) {
                launch.cause = cause;
            }
        }
        (renaming.losses, renaming.keys)
    }

    /// Takes the place of reconciling and reviewing, for actors that came to rest under these very
    /// rules.
    pub(crate) fn resume(&mut self, actors: &[ActorId]) {
        let book = self.book;
        for &id in actors {
            self.plant_regeneration(id);
            let effects = self.state.actors.get(id).into_iter().flat_map(|actor| &actor.effects);
            let effects: Vec<_> = effects.map(|live| (live.serial, live.def, live.cause.clone())).collect();
            for (serial, def, cause) in effects {
                self.watch_source(EffectId { actor: id, serial }, &book.effect(def).1, &cause);
            }
            // As at the end of a review, this forgets where its pools stood.
            self.publish_values(id, OnLoss::CarryOn);
            if let Some(actor) = self.state.actors.get_mut(id) {
                actor.notes.is_touched = false;
                self.work.key_holders.extend(actor.holds_a_key().then_some(id));
            }
        }
        self.work.touched.retain(|&id| self.state.actors.get(id).is_some_and(|actor| actor.notes.is_touched));
    }

    /// Sets the timers of state that is new to this world.
    pub(crate) fn schedule_all(&mut self, actors: &[ActorId], launches: &[LaunchId]) {
        self.state.timers_of(actors, launches, &mut |timer| self.work.queue.push(timer));
    }

    /// `cause` with the stats that `def` has gained since they were captured, if there are any.
    fn with_new_stats(&self, cause: &Cause<K, C>, def: AbilityIndex) -> Option<Shared<K, C>> {
        let caster = cause.instigator.and_then(|id| self.state.actors.get(id));
        let granted =
            cause.ability.and_then(|id| self.state.ability(id)).filter(|granted| granted.def == def);
        let mut stats = self.view().stats(def, granted, caster, cause);
        stats.retain(|(stat, _)| cause.stat(*stat).is_none());
        stats.first()?;
        let mut cause = cause.clone();
        cause.captured.stats.extend(stats);
        Some(Shared::new(cause))
    }

    pub(crate) fn rebuild_queue(&mut self) {
        self.work.queue.rebuild(|show| self.state.timers(show));
    }

    /// Counts the actor's tags from what holds them, and announces how they differ from `before`.
    fn recount_tags(&mut self, id: ActorId, before: Option<&Vec<Name>>) -> Option<()> {
        let (book, actor) = (self.book, self.state.actors.get(id)?);
        let effects = actor
            .effects
            .iter()
            .filter(|live| live.is_active)
            .flat_map(|live| &book.effect(live.def).1.grants);
        let in_use = actor.abilities.iter().filter(|granted| granted.cast.is_some());
        let casts = in_use.flat_map(|granted| &book.ability(granted.def).1.grants);
        let dashes = actor.notes.dashes.iter().filter_map(|&dash| self.state.launch(dash));
        let dashes = dashes.flat_map(|dash| dash_tags(&book.ability(dash.def).1));
        let dead = book.combat().dead.iter().filter(|_| actor.is_dead());
        let held = effects.chain(casts).chain(dashes).chain(dead).map(|tag| (TagIndex::of(tag), 1));
        let added =
            || actor.tags.0.iter().filter(|count| count.by_game > 0).map(|count| (count.tag, count.by_game));
        let mut tags = TagCounts::default();
        for (tag, count) in held.chain(added()) {
            book.lineage(tag).for_each(|tag| _ = tags.raise(tag, count));
        }
        for (tag, count) in added() {
            let by_game = &mut tags.get_mut(tag)?.by_game;
            *by_game = by_game.saturating_add(count);
        }
        let after: Vec<&TagName> = tags.0.iter().map(|count| book.tag(count.tag)).collect();
        self.touch(id)?.tags = tags;
        let before = before?;
        for lost in before.iter().filter(|&name| after.iter().all(|tag| tag.0 != *name)) {
            self.tell_of(Topic::Tags, id, || EventKind::TagLost(TagName(lost.clone())));
        }
        for &gained in after.iter().filter(|tag| !before.contains(&tag.0)) {
            self.tell_of(Topic::Tags, id, || EventKind::TagGained(gained.clone()));
        }
        Some(())
    }

    /// Brings what the actor's effects and abilities hold into line with their definitions.
    pub(crate) fn reconcile(
        &mut self,
        id: ActorId,
        keys: &OldKeys<'_>,
        losses: &mut Vec<Loss>,
    ) -> Option<()> {
        self.work.steps = 0;
        self.plant_regeneration(id);
        let actor = self.state.actors.get(id).filter(|actor| actor.role == Role::Authority)?;
        let effects: Vec<_> =
            actor.effects.iter().map(|live| EffectId { actor: id, serial: live.serial }).collect();
        let abilities: Vec<_> =
            actor.abilities.iter().map(|granted| AbilityId { actor: id, serial: granted.serial }).collect();

        let linked = &self.book.linked;
        let of_effects = actor
            .effects
            .iter()
            .filter_map(|live| Some((linked.effect_needs.get(live.def.get())?, &live.cause)));
        let of_casts = actor.abilities.iter().filter_map(|granted| {
            Some((&linked.ability_needs[granted.def.get()], &granted.cast.as_ref()?.cause))
        });
        for (needs, cause) in of_effects.chain(of_casts) {
            losses.extend(cause.lacks(needs).map(|name| Loss::Given(id, name.clone())));
        }

        abilities.iter().for_each(|&ability| _ = self.reconcile_ability(ability));
        effects.iter().for_each(|&effect| _ = self.reconcile_effect(effect));
        effects.iter().for_each(|&effect| _ = self.refresh_modifiers(effect));
        for ability in abilities {
            let old = keys.get(&ability).copied();
            // A boost that reads what it boosts would grow at each reload.
            let def = self.state.ability(ability).map(|granted| &self.book.ability(granted.def).1);
            let has_new_stats =
                old.zip(def).is_some_and(|(old, def)| old.stats != AbilityKeys::of(def).stats);
            self.refresh_passives(id, |live| {
                live.keeper == Some(Keeper::Passive(ability.serial))
                    && (has_new_stats || !live.traits.has(Traits::BOOSTS))
            });
            self.move_cooldown(ability, old);
            self.reconcile_cast(ability, old);
        }
        Some(())
    }

    fn reconcile_ability(&mut self, id: AbilityId) -> Option<()> {
        let (book, actor) = (self.book, self.state.actors.get(id.actor)?);
        let granted = actor.ability(id.serial)?;
        let (def, ability) = (granted.def, &book.ability(granted.def).1);
        // Two definitions may have become one, so instances are counted against what is listed.
        let twins = actor.abilities.iter().filter(|other| (other.giver, other.def) == (granted.giver, def));
        let gives = |giver| {
            actor.effect(giver).is_some_and(|live| {
                let listed =
                    book.effect(live.def).1.abilities.iter().filter(|name| AbilityIndex::of(name) == def);
                live.is_active && twins.filter(|other| other.serial <= id.serial).count() <= listed.count()
            })
        };
        if !granted.giver.is_none_or(gives) {
            return self.revoke(id);
        }
        let listed = if ability.is_cast() { &[] } else { &ability.effects[..] };
        let mut surplus = cast::compare_kept(actor, Keeper::Passive(id.serial), listed).0;
        if let Some(cast) = &granted.cast {
            surplus.extend(cast::compare_kept(actor, Keeper::Cast(cast.serial), &ability.effects).0);
        }
        if granted.cast.as_ref().is_some_and(|cast| cast.stage == Stage::Ending) {
            self.end_cast(id, CastEnd::Finished);
        } else if !ability.is_cast() {
            self.end_cast(id, CastEnd::Cancelled);
        }
        if ability.input != Input::Repeat {
            self.touch_ability(id)?.held = None;
        }
        if !surplus.is_empty() {
            self.end_effects(id.actor, EffectEnd::Removed, None, |live| surplus.contains(&live.serial));
        }
        self.apply_passives(id)
    }

    fn reconcile_effect(&mut self, id: EffectId) -> Option<()> {
        let actor = self.state.actors.get(id.actor)?;
        let live = actor.effect(id.serial)?;
        let (effect, profile) = (&self.book.effect(live.def).1, self.book.profile(live.def));
        let is_kept = match live.keeper {
            Some(Keeper::Passive(serial)) => actor.ability(serial).is_some(),
            Some(Keeper::Cast(serial)) => actor
                .abilities
                .iter()
                .any(|granted| granted.cast.as_ref().is_some_and(|cast| cast.serial == serial)),
            Some(Keeper::Modifier(handle)) => actor.attributes.modifier(handle).is_some(),
            None => true,
        };
        if !is_kept {
            return self.end_effect(id, EffectEnd::Removed);
        } else if actor.is_dead() && live.keeper.is_none() && !effect.persists && !effect.affects_dead {
            return self.end_effect(id, EffectEnd::Died);
        }
        let (mut cause, stacks) = (Shared::clone(&live.cause), live.stacks);
        let (needs_seed, needs_timer) =
            (profile.is_random && live.details.seed.0.is_none(), live.expires.is_none());
        let values = *actor.attributes.values();
        // Further down a chain, its stats may be those of another ability.
        let granted =
            cause.ability.filter(|_| cause.captured.chain == 0).and_then(|id| self.state.ability(id));
        if let Some(completed) = granted.and_then(|granted| self.with_new_stats(&cause, granted.def)) {
            cause = completed;
            self.touch_effect(id)?.cause = cause.clone();
        }
        if profile.reads_target && cause.captured.target.is_none() {
            cause = self.derive(&cause, |_, cause| cause.captured.target = Some(values));
            self.touch_effect(id)?.cause = cause.clone();
        }
        if needs_seed {
            self.touch_effect(id)?.details.seed = self.dice.spawn();
        }
        if needs_timer && matches!(effect.duration, Lifetime::For(_)) {
            let duration = self.duration(effect, &Self::effect_scope(effect, id.actor, &cause, stacks))??;
            self.set_time_left(id, duration);
        }
        self.watch_source(id, effect, &cause);
        self.retime(id);
        self.resize_shield(id);
        if effect.shield.is_none() && self.state.effect(id)?.details.shield != Default::default() {
            self.touch_effect(id)?.details.shield = Default::default();
        }
        if effect.active_while.is_none() {
            self.enforce(id);
        }
        for (place, name) in effect.abilities.iter().enumerate() {
            let (actor, def) = (self.state.actors.get(id.actor)?, AbilityIndex::of(name));
            let given = actor
                .abilities
                .iter()
                .filter(|granted| (granted.giver, granted.def) == (Some(id.serial), def));
            let listed = effect.abilities[..=place].iter().filter(|other| *other == name);
            if given.count() < listed.count() && actor.effect(id.serial)?.is_active {
                self.grant(id.actor, def, cause.level, Some(id.serial));
            }
        }
        Some(())
    }
}
