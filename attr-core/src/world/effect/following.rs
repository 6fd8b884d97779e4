//! Effects that follow other state: live modifiers, conditions on facts, `ends_with` and `source_requires`.
//!
//! An actor's flush looks again at those on the actor itself, and then at those elsewhere that read it.

use alloc::vec::Vec;
use core::mem;

use smallvec::SmallVec;

use super::variables::Reread;
use crate::{
    AttributeType, EffectContext,
    content::{EndsWith, SourceValues},
    world::{
        actor::state::Role,
        base::{ActorId, Cause, EffectEnd, EffectId, Rng},
        defs::{ActorInputs, EffectDef, EffectFlags},
        engine::Engine,
        scratch::MAX_DEPTH,
        script::about::About,
        view::WorldView,
    },
};

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Why the effect of `about` cannot be on its holder, by its `ends_with` and `source_requires`. A client
    /// judges only by its own actors.
    pub(super) fn broken_tie(
        self,
        effect: &EffectDef,
        cause: &Cause<K, C>,
        about: &About,
    ) -> Option<EffectEnd> {
        let (actors, holder) = (&self.state.actors, self.state.actors.get(about.holder?)?);
        let is_known =
            |&id: &ActorId| actors.get(id).map_or(!self.state.is_client(), |it| it.role != Role::Remote);
        let has_ended = |id: ActorId| actors.get(id).is_none_or(|actor| actor.is_dead());
        let has_come = |end: &EndsWith| match end {
            EndsWith::Source => cause.instigator.filter(is_known).is_some_and(has_ended),
            EndsWith::Owner => self.owner_of(holder).filter(is_known).is_some_and(has_ended),
            EndsWith::Cast => cause.ability.filter(|id| is_known(&id.actor)).is_some_and(|id| {
                self.state
                    .ability(id)
                    .is_none_or(|it| it.cast.is_none() && self.rules.ability(it.def).is_cast)
            }),
        };
        if effect.following.ends_with.iter().any(has_come) {
            return Some(EffectEnd::Removed);
        }
        let requires = effect.following.source_requires.as_ref()?;
        let Some(source) = actors.get(cause.instigator.filter(is_known)?) else {
            return Some(EffectEnd::Requirement);
        };
        let mut fresh = cause.clone();
        self.capture_source(&mut fresh);
        let context = self.context(&fresh, Some(holder), 1).about(about);
        (!context.holds(requires, &source.tags, &mut { Rng::UNKNOWN })?).then_some(EffectEnd::Requirement)
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Brings one effect up to date with what it follows. `None` if nothing had to change.
    pub(crate) fn follow(&mut self, id: EffectId) -> Option<()> {
        let live =
            self.own(id.actor)?.effects.get(id.serial).filter(|it| it.flags.has(EffectFlags::FOLLOWS))?;
        let (effect, about) =
            (self.rules.effect(live.def), About::effect(id, live.def, live.cause.instigator));
        if let Some(reason) = self.view().broken_tie(effect, &live.cause, &about) {
            return self.end_effect(id, reason);
        } else if self.scratch.followed.get(&id).is_some_and(|&changes| changes >= MAX_DEPTH) {
            self.run_away(id.actor);
            return None;
        }
        let mut has_changed = effect.aura.is_some() && self.retry_aura(id);
        if self.read_inputs(id, Reread::Live)? {
            has_changed = true;
            self.update_modifiers(id);
            if self.state.effect(id).is_some_and(|live| live.is_from_aura()) {
                self.rank_aura_effects(id.actor);
            }
        }
        has_changed |= effect.following.has_conditions && self.enforce(id).is_some();
        has_changed.then_some(())?;
        let changes = self.scratch.followed.entry(id).or_default();
        *changes += 1;
        if *changes == MAX_DEPTH {
            self.spend_rounds(1);
        }
        Some(())
    }

    /// Does so for every effect of an actor that comes from another world, or another time.
    pub(crate) fn follow_all(&mut self, id: ActorId) -> Option<()> {
        let serials: Vec<_> = self.own(id)?.effects.iter().map(|live| live.serial).collect();
        serials.into_iter().for_each(|serial| _ = self.follow(EffectId { actor: id, serial }));
        Some(())
    }

    /// Does so for the actor's own effects, until they settle.
    #[inline(never)]
    pub(crate) fn follow_holder(&mut self, id: ActorId) -> Option<()> {
        loop {
            let actor = self.state.actors.get(id)?;
            let woken = actor.effects.iter().filter(|live| {
                let following = &self.rules.effect(live.def).following;
                let as_source = Some(following.source).filter(|_| live.cause.instigator == Some(id));
                (following.holder | as_source.unwrap_or_default()).wake(actor.changes())
            });
            let woken: SmallVec<[_; 8]> =
                woken.map(|live| EffectId { actor: id, serial: live.serial }).collect();
            (woken.into_iter().filter_map(|effect| self.follow(effect)).count() > 0).then_some(())?;
        }
    }

    /// Does so for the effects on others that follow these changes to the actor.
    #[inline(never)]
    pub(crate) fn wake_readers(&mut self, id: ActorId, changes: ActorInputs) -> Option<()> {
        let cache = &mut self.state.actors.get_mut(id)?.cache;
        let (mut readers, mut all) = (mem::take(&mut cache.live_readers), ActorInputs::NONE);
        cache.reader_inputs = all;
        readers.sort_unstable();
        readers.dedup();
        readers.retain(|&reader| {
            let Some(live) = self.state.effect(reader) else { return false };
            let following = &self.rules.effect(live.def).following;
            let inputs =
                if reader.actor == id { ActorInputs::NONE } else { following.source | following.owner };
            all = all | inputs;
            if inputs.wake(changes) {
                self.follow(reader);
            }
            true
        });
        let cache = &mut self.state.actors.get_mut(id)?.cache;
        readers.append(&mut cache.live_readers);
        (cache.live_readers, cache.reader_inputs) = (readers, cache.reader_inputs | all);
        Some(())
    }

    /// Has the next flush look again at the effects that follow the clock.
    pub(crate) fn follow_clock(&mut self) {
        let mut readers = mem::take(&mut self.scratch.clock_readers);
        readers.retain(|&id| {
            self.own(id).is_some_and(|actor| actor.effects.flags().has(EffectFlags::FOLLOWS_CLOCK))
                && self.touch(id).is_some()
        });
        self.scratch.clock_readers = readers;
    }

    /// Lists an effect with what it follows, and with a source whose last values it will want.
    #[inline]
    pub(crate) fn note_live_reader(&mut self, id: EffectId, effect: &EffectDef, cause: &Cause<K, C>) {
        if effect.source_values == SourceValues::Live || effect.flags.has(EffectFlags::FOLLOWS) {
            self.add_reader(id, effect, cause.instigator);
        }
    }

    /// Does so for each of the actor's effects.
    pub(crate) fn note_live_readers(&mut self, id: ActorId) -> Option<()> {
        let effects = self.state.actors.get(id)?.effects.iter();
        let effects: Vec<_> = effects.map(|live| (live.serial, live.def, live.cause.clone())).collect();
        for (serial, def, cause) in effects {
            self.note_live_reader(EffectId { actor: id, serial }, self.rules.effect(def), &cause);
        }
        Some(())
    }

    #[inline(never)]
    fn add_reader(&mut self, id: EffectId, effect: &EffectDef, source: Option<ActorId>) {
        let following = &effect.following;
        if following.follows_clock {
            self.scratch.clock_readers.insert(id.actor);
        }
        let owner = self.state.actors.get(id.actor).and_then(|holder| self.view().owner_of(holder));
        let is_live = effect.source_values == SourceValues::Live;
        let source = source.filter(|_| is_live || following.source != ActorInputs::NONE);
        source.and_then(|source| self.list_reader(source, id, following.source));
        let owner = owner.filter(|_| following.owner != ActorInputs::NONE);
        owner.and_then(|owner| self.list_reader(owner, id, following.owner));
    }

    fn list_reader(&mut self, read: ActorId, id: EffectId, inputs: ActorInputs) -> Option<()> {
        let mut readers = mem::take(&mut self.state.actors.get_mut(read)?.cache.live_readers);
        if readers.len() == readers.capacity() {
            readers.sort_unstable();
            readers.dedup();
            readers.retain(|&reader| self.state.effect(reader).is_some());
            readers.reserve(readers.len());
        }
        readers.push(id);
        let cache = &mut self.state.actors.get_mut(read)?.cache;
        (cache.live_readers, cache.reader_inputs) = (readers, cache.reader_inputs | inputs);
        Some(())
    }
}
