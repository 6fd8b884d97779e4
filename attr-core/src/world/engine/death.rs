//! Dying, reviving and despawning.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{Engine, OnLoss};
use crate::{
    AttributeType, EffectContext,
    content::{BehaviourName, SourceValues, TagName, Trigger},
    schema::Number,
    world::{
        ActorRef,
        cause::Shared,
        event::{CastEnd, EffectEnd, EffectMoment, EventKind, Topic},
        ids::{AbilityId, ActorId, EffectId},
        profile::Traits,
        state::{Life, Role},
        view::tidy,
    },
};

/// Whose behaviour prevented a death.
#[derive(Clone, Copy)]
pub(super) enum Mercy {
    Effect(EffectId),
    Combat,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// A client leaves death to the server.
    #[inline]
    pub(super) fn is_dying(&self, id: ActorId) -> bool {
        self.book.vital.zip(self.state.actors.get(id)).is_some_and(|(vital, actor)| {
            actor.attributes.is_empty_pool(vital)
                && (actor.life, actor.role) == (Life::Alive, Role::Authority)
        })
    }

    /// Lets behaviours keep a dying actor alive: its effects', oldest first, and then combat's.
    pub(super) fn spare(&mut self, id: ActorId, cause: &Shared<K, C>) -> Option<Mercy> {
        let (book, vital) = (self.book, self.book.vital?);
        let effects = self.own(id)?.effects_that(Traits::SCRIPTED).map(|live| {
            (Mercy::Effect(EffectId { actor: id, serial: live.serial }), &book.effect(live.def).1.behaviour)
        });
        let judges: SmallVec<[_; 4]> = effects.chain([(Mercy::Combat, &book.combat().behaviour)]).collect();
        for (mercy, name) in judges {
            let actor = ActorRef::new(self.view(), id, self.own(id)?);
            if let Some(amount) =
                name.as_ref().and_then(|name| book.behaviour(name).prevent_death(actor, cause))
            {
                self.touch(id)?.attributes.put_pool(vital, amount.to_f64());
                if !self.is_dying(id) {
                    return Some(mercy);
                }
            }
        }
        None
    }

    pub(super) fn announce_mercy(&mut self, id: ActorId, cause: &Shared<K, C>, mercy: Mercy) {
        let listener = self.book.combat().behaviour.as_ref();
        self.emit(Topic::Deaths, id, Some(cause), listener.as_slice(), || EventKind::DeathPrevented);
        if let Mercy::Effect(effect) = mercy
            && let Some(live) = self.state.effect(effect)
        {
            self.emit_effect(effect, live.def, &Arc::clone(&live.cause), EffectMoment::PreventedDeath);
        }
    }

    /// `tags` and `numbers` are those of the killing hit, if it was one.
    pub(super) fn die(
        &mut self,
        id: ActorId,
        cause: &Shared<K, C>,
        listeners: &[&BehaviourName],
        tags: &[TagName],
        numbers: &[f64; 6],
    ) {
        let Some(actor) = self.touch(id) else { return };
        actor.life = Life::Dead;
        self.emit(Topic::Deaths, id, Some(cause), listeners, || EventKind::Died { killer: cause.instigator });
        self.react([Trigger::Death, Trigger::Kill], id, cause, tags, numbers);
        let book = self.book;
        self.raise_tags(id, &book.combat().dead);
        self.stop_everything(id, &CastEnd::Died);
        self.end_effects(id, EffectEnd::Died, None, |live| {
            !live.is_passive() && !book.effect(live.def).1.persists
        });
    }

    /// Lets go of every key, and ends every cast and dash.
    fn stop_everything(&mut self, id: ActorId, reason: &CastEnd<K>) -> Option<()> {
        let actor = self.touch(id)?;
        actor.abilities.iter_mut().for_each(|granted| granted.held = None);
        let casting = actor.abilities.iter().filter(|granted| granted.cast.is_some());
        let casting: SmallVec<[_; 4]> = casting.map(|granted| granted.serial).collect();
        for dash in SmallVec::<[_; 2]>::from_slice(&actor.notes.dashes) {
            self.end_launch(dash);
        }
        for serial in casting {
            self.end_cast(AbilityId { actor: id, serial }, reason.clone());
        }
        Some(())
    }

    /// Brings the dead back with a share of the vital pool, and at least enough to live.
    pub(crate) fn revive(&mut self, id: ActorId, share: f64, cause: &Shared<K, C>) -> Option<()> {
        self.own(id).filter(|actor| actor.is_dead() && actor.role == Role::Authority)?;
        let combat = self.book.combat();
        self.publish_values(id, OnLoss::Pause);
        self.lower_tags(id, &combat.dead);
        let vital = self.book.vital;
        let actor = self.touch(id)?;
        actor.life = Life::Alive;
        if let Some(vital) = vital {
            let (min, max) = actor.attributes.pool_limits(vital);
            if share >= 1.0 {
                actor.attributes.refill(vital).ok();
            } else {
                actor.attributes.put_pool(vital, tidy(min + share.max(0.0) * (max - min)));
            }
            if actor.attributes.is_empty_pool(vital) {
                actor.attributes.put_pool(vital, min + 1.0);
            }
        }
        self.emit(Topic::Deaths, id, Some(cause), combat.behaviour.as_ref().as_slice(), || {
            EventKind::Revived
        });
        self.publish(id, cause);
        self.retry_held_keys();
        Some(())
    }

    pub(crate) fn despawn(&mut self, id: ActorId) -> Option<()> {
        let mut watchers = core::mem::take(&mut self.touch(id)?.notes.watchers);
        watchers.sort_unstable();
        watchers.dedup();
        for watcher in watchers {
            if self.state.effect(watcher).is_some_and(|live| {
                live.cause.instigator == Some(id)
                    && self.book.effect(live.def).1.source_values == SourceValues::Live
            }) {
                self.capture_again(watcher);
            }
        }
        // Dead, so that nothing which its leaving sets off can give it more.
        self.touch(id)?.life = Life::Dead;
        self.stop_everything(id, &CastEnd::Revoked);
        for live in core::mem::take(&mut self.touch(id)?.effects) {
            let effect = EffectId { actor: id, serial: live.serial };
            self.emit_effect(effect, live.def, &live.cause, EffectMoment::Ended(EffectEnd::Despawned));
        }
        self.strand_launches(id);
        self.state.actors.remove(id);
        self.announce(id, None, EventKind::Despawned);
        Some(())
    }
}
