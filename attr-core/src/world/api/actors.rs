//! Actors, their teams, their attributes and their tags.

use alloc::vec::Vec;
use core::{
    fmt,
    ops::{Deref, DerefMut},
};

use super::{refs::ActorRef, world::World};
use crate::{
    AttributeData, AttributeType, Attributes, EffectContext,
    attributes::Source,
    world::{
        base::{ActorId, EffectEnd, EffectId, EventKind, Team, WorldError},
        defs::EffectFlags,
        effect::state::EffectOwner,
    },
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Adds an actor with the struct's bases.
    ///
    /// # Errors
    /// If the rules do not know the struct.
    pub fn spawn<T: AttributeData<Attribute = K>>(
        &mut self,
        data: &T,
        team: Team,
    ) -> Result<ActorId, WorldError> {
        self.spawn_from(Attributes::new(data), team)
    }

    /// Adds an actor that has modifiers already, such as one's equipment.
    ///
    /// # Errors
    /// If the rules do not know the struct that `attributes` was made from.
    pub fn spawn_from(&mut self, attributes: Attributes<K>, team: Team) -> Result<ActorId, WorldError> {
        if !self.rules.bound.knows(attributes.schema()) {
            return Err(WorldError::Unregistered(attributes.schema().name()));
        }
        self.operate(|engine| engine.spawn(attributes, team)).ok_or(WorldError::Full)
    }

    /// Removes an actor, with its effects and casts. The effects and launches that it made go on
    /// with its last values.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), WorldError> {
        self.operate(|engine| engine.despawn(actor)).ok_or(WorldError::StaleActor(actor))
    }

    /// Whether the actor has not been despawned.
    #[inline]
    #[must_use]
    pub fn contains(&self, actor: ActorId) -> bool {
        self.state.actors.published(actor).is_some()
    }

    /// An actor's current value: the fastest way to read one.
    ///
    /// # Errors
    /// If the id is stale.
    #[inline]
    pub fn get(&self, actor: ActorId, attribute: K) -> Result<K::Value, WorldError> {
        match self.state.actors.published(actor) {
            Some(values) => Ok(values.as_ref()[attribute.index()]),
            None => Err(WorldError::StaleActor(actor)),
        }
    }

    /// Everything about an actor, to read.
    ///
    /// # Errors
    /// If the id is stale.
    #[inline]
    pub fn actor(&self, actor: ActorId) -> Result<ActorRef<'_, K, C>, WorldError> {
        Ok(ActorRef::new(self.view(), actor, self.view().actor(actor)?))
    }

    /// Every actor, in an order that depends only on the calls made so far.
    pub fn actors(&self) -> impl Iterator<Item = ActorRef<'_, K, C>> {
        self.state.actors.iter().map(|(id, actor)| ActorRef::new(self.view(), id, actor))
    }

    /// An actor's attributes, to write: bases, modifiers and pools. Events, conditions and death
    /// follow when the guard is dropped, if anything changed. The modifiers that content's effects hold
    /// are theirs, and are then put right. Assigning those of a struct that the rules do not know records
    /// a [`Fault`](crate::world::Fault), since that actor could not be restored or replicated.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn attributes_mut(&mut self, actor: ActorId) -> Result<AttributesMut<'_, K, C>, WorldError> {
        let lent = self.state.actors.get(actor).ok_or(WorldError::StaleActor(actor))?;
        let (attributes, was_flushed) = (&*lent.attributes, !lent.cache.is_touched);
        self.scratch.attributes.get_or_insert_with(|| attributes.clone()).clone_from(attributes);
        self.engine().touch(actor);
        Ok(AttributesMut { world: self, actor, was_flushed })
    }

    /// Gives an actor the name that explanations and logs call it by.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_name(&mut self, actor: ActorId, name: &str) -> Result<(), WorldError> {
        self.operate(|engine| engine.touch(actor).map(|actor| actor.name = Some(name.into())))
            .ok_or(WorldError::StaleActor(actor))
    }

    /// Moves an actor to another team.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_team(&mut self, actor: ActorId, team: Team) -> Result<(), WorldError> {
        if self.view().actor(actor)?.team != team {
            self.operate(|engine| {
                engine.touch(actor)?.team = team;
                engine.announce(actor, None, EventKind::TeamChanged(team));
                engine.update_auras_around(actor);
                engine.retry_held_keys(Some(actor));
                Some(())
            });
        }
        Ok(())
    }

    /// Makes two teams enemies or friends. A team that is hostile to itself is a free-for-all.
    pub fn set_hostile(&mut self, a: Team, b: Team, is_hostile: bool) {
        let pair = (a.min(b), a.max(b));
        match (self.state.stances.binary_search(&pair), is_hostile != (a != b)) {
            (Err(place), true) => self.state.stances.insert(place, pair),
            (Ok(place), false) => _ = self.state.stances.remove(place),
            _ => return,
        }
        self.operate(|engine| {
            engine.update_all_auras();
            engine.retry_held_keys(None);
        });
    }

    /// Whether two teams are enemies.
    #[must_use]
    pub fn is_hostile(&self, a: Team, b: Team) -> bool {
        self.state.is_hostile(a, b)
    }

    /// Gives an actor a tag. Tags are counted: one that is added twice must be removed twice.
    ///
    /// # Errors
    /// If the id is stale, or the content does not declare the tag.
    pub fn add_tag(&mut self, actor: ActorId, tag: &str) -> Result<(), WorldError> {
        self.view().actor(actor)?;
        self.operate(|engine| {
            let tag = engine.rules.tag_named(tag)?;
            engine.raise_tags(actor, engine.rules.lineage(tag));
            if let Some(count) = engine.touch(actor).and_then(|actor| actor.tags.by_game(tag)) {
                *count = count.saturating_add(1);
            }
            Ok(())
        })
    }

    /// Undoes one [`add_tag`](Self::add_tag), and returns whether there was one to undo. It cannot
    /// take a tag that an effect or a cast holds.
    ///
    /// # Errors
    /// If the id is stale, or the content does not declare the tag.
    pub fn remove_tag(&mut self, actor: ActorId, tag: &str) -> Result<bool, WorldError> {
        self.view().actor(actor)?;
        self.operate(|engine| {
            let tag = engine.rules.tag_named(tag)?;
            let count = engine.touch(actor).and_then(|actor| actor.tags.by_game(tag));
            let Some(count) = count.filter(|count| **count > 0) else { return Ok(false) };
            *count -= 1;
            engine.lower_tags(actor, engine.rules.lineage(tag));
            Ok(true)
        })
    }
}

/// An actor's [`Attributes`], lent by [`World::attributes_mut`].
pub struct AttributesMut<'a, K: AttributeType, C: EffectContext = ()> {
    /// Its scratch attributes are a copy of the actor's as they were lent.
    world: &'a mut World<K, C>,
    actor: ActorId,
    /// No earlier change to the actor was waiting for a flush.
    was_flushed: bool,
}

const BORROWED: &str = "an actor cannot be despawned while its attributes are borrowed";

impl<K: AttributeType, C: EffectContext> Deref for AttributesMut<'_, K, C> {
    type Target = Attributes<K>;

    fn deref(&self) -> &Attributes<K> {
        &self.world.state.actors.get(self.actor).expect(BORROWED).attributes
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for AttributesMut<'_, K, C> {
    fn deref_mut(&mut self) -> &mut Attributes<K> {
        self.world.state.actors.get_mut(self.actor).expect(BORROWED).attributes.lend()
    }
}

impl<K: AttributeType, C: EffectContext> Drop for AttributesMut<'_, K, C> {
    fn drop(&mut self) {
        let (id, before) = (self.actor, self.world.scratch.attributes.as_ref());
        if self.was_flushed && before == Some(&**self) {
            // A flush would run the conditions that never settle again.
            let actor = self.world.state.actors.get_mut(id).expect(BORROWED);
            actor.attributes.take_unpublished();
            actor.attributes.forget_changes();
            actor.cache.is_touched = false;
            self.world.scratch.touched.pop_back();
            return;
        }
        let has_meddled = before.map(Attributes::digest_of_effects) != Some(self.digest_of_effects());
        let schema = self.schema();
        self.world.operate(|engine| {
            if !engine.rules.knows(schema) {
                engine.fault(id, WorldError::Unregistered(schema.name()));
            }
            engine.update_ranks(id);
            if has_meddled {
                engine.update_all_modifiers(id);
                engine.assign_regeneration(id);
            }
            // A timed modifier that the game removed is over.
            let actor = engine.state.actors.get(id)?;
            let gone = actor.effects.with(EffectFlags::TIMED_MODIFIER).filter(|live| {
                let Some(EffectOwner::Modifier(handle)) = live.owner else { return false };
                // Other attributes put in their place may have given the handle to something else.
                let own = live.cause.item.unwrap_or(Source::effect(live.serial.0));
                actor.attributes.modifier(handle).is_none_or(|modifier| modifier.source() != Some(own))
            });
            let gone: Vec<_> = gone.map(|live| live.serial).collect();
            for &serial in &gone {
                engine.touch_effect(EffectId { actor: id, serial })?.owner = None;
            }
            gone.first()?;
            engine.end_effects(id, EffectEnd::Removed, None, &|live| gone.binary_search(&live.serial).is_ok())
        });
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for AttributesMut<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
