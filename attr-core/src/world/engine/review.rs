//! What follows from a change to an actor: events for its values, its death, and its conditions.

use alloc::sync::Arc;

use super::Engine;
use crate::{
    AttributeType, EffectContext,
    schema::Values,
    world::{
        cause::Shared,
        dice::Dice,
        event::{CastEnd, EffectEnd, EffectMoment, EventKind, Topic},
        ids::{AbilityId, ActorId, EffectId, Serial},
        profile::Traits,
        state::Role,
        view::interrupting,
        work::MAX_DEPTH,
    },
};

/// What regeneration does when its pool is found to have lost something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnLoss {
    Pause,
    CarryOn,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Tells of the actor's changed values.
    #[inline]
    pub(crate) fn publish_values(&mut self, id: ActorId, on_loss: OnLoss) -> Option<()> {
        let actor = self.state.actors.get_mut(id)?;
        actor.notes.pool_marks = None;
        let is_watched = self.log.wants(Topic::Attributes)
            || actor.attributes.schema().pool_count > 0
            || actor.notes.traits.has(Traits::SCRIPTED);
        let old = self.state.actors.publish(id)?;
        if is_watched { self.announce_changes(id, &old, on_loss) } else { Some(()) }
    }

    fn announce_changes(&mut self, id: ActorId, old: &Values<K>, on_loss: OnLoss) -> Option<()> {
        let new = *self.state.actors.published(id)?;
        let changes = K::ALL.iter().zip(old.as_ref().iter().zip(new.as_ref()));
        for (&attribute, (&from, &to)) in changes.filter(|(_, (from, to))| from != to) {
            self.tell_of(Topic::Attributes, id, || EventKind::AttributeChanged { attribute, from, to });
            if to < from {
                let actor = self.state.actors.get(id)?;
                let may_pause = on_loss == OnLoss::Pause && !actor.regrowths.is_empty();
                if actor.attributes.is_empty_pool(attribute) {
                    self.tell_of(Topic::Pools, id, || EventKind::PoolDepleted(attribute));
                }
                if may_pause {
                    self.pause_regeneration(id, attribute);
                }
            }
        }
        Some(())
    }

    /// Tells of the actor's changed values. If they leave it dying, `cause` is to blame.
    #[inline]
    pub(crate) fn publish(&mut self, id: ActorId, cause: &Shared<K, C>) {
        self.publish_as(id, cause, OnLoss::Pause);
    }

    #[inline]
    pub(super) fn publish_as(&mut self, id: ActorId, cause: &Shared<K, C>, on_loss: OnLoss) {
        if !self.is_dying(id) {
            self.publish_values(id, on_loss);
            return;
        }
        let mercy = self.spare(id, cause);
        self.publish_values(id, on_loss);
        match mercy {
            Some(mercy) => self.announce_mercy(id, cause, mercy),
            None => self.die(id, cause, &self.listeners(id, cause, None), &[], &[0.0; 6]),
        }
    }

    /// Reviews each actor that has been changed.
    #[inline]
    pub(crate) fn review_touched(&mut self) {
        while let Some(id) = self.work.touched.pop_front() {
            self.review(id);
        }
        self.work.pool_marks.clear();
    }

    #[inline]
    fn review(&mut self, id: ActorId) -> Option<()> {
        let actor = self.state.actors.get_mut(id)?;
        if actor.is_at_rest() && !self.book.vital.is_some_and(|vital| actor.attributes.is_empty_pool(vital)) {
            actor.notes.is_touched = false;
            self.publish_values(id, OnLoss::Pause)
        } else {
            self.review_fully(id)
        }
    }

    #[inline(never)]
    fn review_fully(&mut self, id: ActorId) -> Option<()> {
        let blank = &self.book.blank;
        let mut rounds = 0;
        loop {
            let actor = self.state.actors.get(id)?;
            let is_own = actor.role != Role::Remote;
            let has_conditions = actor.notes.traits.has(Traits::WATCHES) || !actor.tags.0.is_empty();
            if is_own && has_conditions && rounds < MAX_DEPTH && self.enforce_conditions(id) {
                rounds += 1;
                if rounds == MAX_DEPTH {
                    self.run_away(id);
                }
            } else if self.is_dying(id) {
                self.publish(id, blank);
            } else {
                self.publish_values(id, OnLoss::Pause);
                let actor = self.state.actors.get(id)?;
                if is_own && !actor.regrowths.is_empty() {
                    self.wake_regeneration(id);
                }
                if is_own && self.state.actors.get(id)?.holds_a_key() {
                    self.queue_repeats(id);
                }
                self.state.actors.get_mut(id)?.notes.is_touched = false;
                return Some(());
            }
        }
    }

    /// Returns whether anything had to change.
    fn enforce_conditions(&mut self, id: ActorId) -> bool {
        let (mut has_changed, mut done) = (false, Serial(0));
        let newest = self.state.serial;
        while let Some(serial) = self.next_watcher(id, done).filter(|&serial| serial <= newest) {
            has_changed |= self.enforce(EffectId { actor: id, serial }).is_some();
            done = serial;
        }
        has_changed | self.interrupt(id).is_some()
    }

    fn next_watcher(&self, id: ActorId, after: Serial) -> Option<Serial> {
        let actor = self.state.actors.get(id).filter(|actor| actor.notes.traits.has(Traits::WATCHES))?;
        let later = &actor.effects[actor.effects.partition_point(|live| live.serial <= after)..];
        later.iter().find(|live| live.traits.has(Traits::WATCHES)).map(|live| live.serial)
    }

    /// Ends, suspends or resumes an effect, if its conditions say so.
    pub(super) fn enforce(&mut self, id: EffectId) -> Option<()> {
        let (view, actor) = (self.view(), self.state.actors.get(id.actor)?);
        let live = actor.effect(id.serial)?;
        if let Some(when) = &view.book.effect(live.def).1.removed_when
            && view
                .reading(&live.cause, Some(actor), live.stacks)
                .holds(when, Some(&actor.tags), &mut { Dice::UNKNOWN })?
        {
            return self.end_effect(id, EffectEnd::Requirement);
        }
        let is_active = self.should_be_active(id).filter(|&should| should != live.is_active)?;
        let (def, keeper, cause) = (live.def, live.keeper, Arc::clone(&live.cause));
        if is_active {
            self.emit_effect(id, def, &cause, EffectMoment::Resumed);
            self.activate(id);
        } else {
            self.emit_effect(id, def, &cause, EffectMoment::Suspended);
            self.touch_effect(id)?.is_active = false;
            self.withdraw(id, def, keeper);
        }
        Some(())
    }

    /// Ends every cast and dash that a tag forbids. `None` if there was none.
    fn interrupt(&mut self, id: ActorId) -> Option<()> {
        let mut outcome = None;
        while self.interrupt_one(id).is_some() {
            outcome = Some(());
        }
        outcome
    }

    fn interrupt_one(&mut self, id: ActorId) -> Option<()> {
        let (book, actor) = (self.book, self.state.actors.get(id)?);
        let cast = actor.abilities.iter().filter(|granted| granted.cast.is_some()).find_map(|granted| {
            let ability = &book.ability(granted.def).1;
            Some((granted.serial, interrupting(book.combat(), ability, &actor.tags, &ability.grants)?))
        });
        if let Some((serial, tag)) = cast {
            return self.end_cast(AbilityId { actor: id, serial }, CastEnd::Interrupted(tag.clone()));
        }
        let dash = actor.notes.dashes.iter().copied().find(|&dash| {
            self.state.launch(dash).is_some_and(|launch| {
                let ability = &book.ability(launch.def).1;
                interrupting(book.combat(), ability, &actor.tags, super::dash_tags(ability)).is_some()
            })
        });
        self.end_launch(dash?)
    }
}
