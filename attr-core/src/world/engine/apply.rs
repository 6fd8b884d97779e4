//! Applying an effect: blocking, starting and stacking.

use alloc::sync::Arc;

use super::{Engine, Scope};
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, Source},
    content::{Effect, EffectName, Expiry, Lifetime, Reapply, SourceValues, StackPer, Stacking},
    world::{
        cause::Shared,
        error::WorldError,
        event::{Blocked, EffectMoment, EventKind, Topic},
        ids::{ActorId, EffectId, EffectIndex, Serial},
        profile::Traits,
        queue::Due,
        state::{Keeper, LiveEffect},
        time::{Length, Moment},
        work::MAX_EFFECTS,
    },
};

/// What came of applying an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// A new instance began. An instant effect is over already, so its id is stale.
    New(EffectId),
    /// It joined this instance, as the effect's `stacking` says.
    Joined(EffectId),
    /// Nothing happened.
    Blocked(Blocked),
}

impl Applied {
    /// The instance, unless it was blocked.
    #[must_use]
    pub const fn id(&self) -> Option<EffectId> {
        match self {
            Self::New(id) | Self::Joined(id) => Some(*id),
            Self::Blocked(_) => None,
        }
    }
}

impl<'a, K: AttributeType, C: EffectContext> Engine<'a, K, C> {
    /// An effect with a keeper neither joins another nor is joined.
    pub(crate) fn apply(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: Shared<K, C>,
        keeper: Option<Keeper>,
    ) -> Option<Applied> {
        self.nested(target, |engine| {
            let (name, effect) = engine.book.effect(def);
            if let Some(reason) = engine.blocking(target, def, &cause, keeper)? {
                let kind =
                    || EventKind::EffectBlocked { name: EffectName(name.clone()), reason: reason.clone() };
                engine.emit(
                    Topic::EffectsBlocked,
                    target,
                    Some(&cause),
                    effect.behaviour.as_ref().as_slice(),
                    kind,
                );
                return Some(Applied::Blocked(reason));
            }
            let joins = |stacking: &Stacking, live: &LiveEffect<K, C>| {
                (live.def, live.keeper, keeper) == (def, None, None)
                    && (effect.boosts.is_empty() || live.cause.boosting == cause.boosting)
                    && (stacking.per == StackPer::Target || live.cause.instigator == cause.instigator)
            };
            if let Some(stacking) = &effect.stacking
                && let Some(live) = engine.own(target)?.effects.iter().find(|live| joins(stacking, live))
            {
                let id = EffectId { actor: target, serial: live.serial };
                engine.join(id, stacking, cause).map(|()| Applied::Joined(id))
            } else if effect.lasts() && engine.own(target)?.effects.len() >= MAX_EFFECTS {
                engine.run_away(target);
                Some(Applied::Blocked(Blocked::Runaway))
            } else {
                engine.begin(target, def, cause, keeper).map(Applied::New)
            }
        })
    }

    #[inline]
    fn blocking(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        cause: &Shared<K, C>,
        keeper: Option<Keeper>,
    ) -> Option<Option<Blocked>> {
        self.own(target)?;
        let (view, dice) = self.rolling();
        let (actor, combat) = (view.state.actors.get(target)?, view.book.combat());
        let (name, effect) = view.book.effect(def);
        let reading = view.reading(cause, Some(actor), 1);
        let mut blockers = actor.effects_that(Traits::BLOCKS).map(|live| view.book.effect(live.def));
        let is_removed = |dice| {
            effect
                .removed_when
                .as_ref()
                .map_or(Some(false), |when| reading.holds(when, Some(&actor.tags), dice))
        };
        Some(if actor.is_dead() && !effect.affects_dead && !matches!(keeper, Some(Keeper::Passive(_))) {
            Some(Blocked::Dead)
        } else if !reading.holds(&effect.requires, Some(&actor.tags), dice)? || is_removed(dice)? {
            Some(Blocked::Requirement)
        } else if let Some((blocker, _)) = blockers.find(|(_, live)| live.blocks.picks(name, &effect.tags)) {
            Some(Blocked::By(EffectName(blocker.clone())))
        } else if combat.invincible.as_ref().is_some_and(|tag| actor.tags.has(tag))
            && combat.harmful.iter().any(|tag| tag.is_among(&effect.tags))
        {
            Some(Blocked::Invincible)
        } else {
            (!reading.passes(effect.chance.as_ref(), dice)?).then_some(Blocked::Chance)
        })
    }

    #[inline]
    pub(super) fn effect_scope<'s>(
        effect: &'s Effect,
        holder: ActorId,
        cause: &'s Shared<K, C>,
        stacks: u32,
    ) -> Scope<'s, K, C> {
        Scope {
            stacks,
            tags: &effect.tags,
            behaviour: effect.behaviour.as_ref(),
            ..Scope::new(cause, Some(holder))
        }
    }

    /// The full duration, if the effect has one.
    #[inline]
    pub(super) fn duration(&mut self, effect: &Effect, scope: &Scope<'_, K, C>) -> Option<Option<Length>> {
        let Lifetime::For(span) = &effect.duration else { return Some(None) };
        self.read(scope, |reading, dice| Some(Some(reading.length(span, dice)?.at_least(1))))
    }

    fn begin(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        mut cause: Shared<K, C>,
        keeper: Option<Keeper>,
    ) -> Option<EffectId> {
        let (effect, profile) = (&self.book.effect(def).1, self.book.profile(def));
        if profile.reads_target {
            let values = self.view().visible_values(self.own(target)?);
            cause = self.derive(&cause, |_, cause| cause.captured.target = Some(values));
        }
        let scope = Self::effect_scope(effect, target, &cause, 1);
        let duration = self.duration(effect, &scope)?;
        let id = EffectId { actor: target, serial: self.state.next_serial() };
        if effect.lasts() {
            let mut live =
                LiveEffect { keeper, ..LiveEffect::new(id.serial, def, profile.traits, Arc::clone(&cause)) };
            if profile.is_random
                || effect.is_periodic()
                || effect.shield.is_some()
                || effect.stacking.is_some()
            {
                live.details = self.work.spare_details.pop().unwrap_or_default();
            }
            if profile.is_random {
                live.details.seed = self.dice.spawn();
            }
            self.enlist(id, live, duration)?;
        }
        self.emit_effect(id, def, &cause, EffectMoment::Applied);
        if effect.lasts() {
            self.watch_source(id, effect, &cause);
            if effect.is_periodic() {
                self.retime(id);
            }
            if effect.shield.is_some() {
                self.refill_shield(id);
            }
            if effect.active_while.is_none() || self.should_be_active(id) == Some(true) {
                self.activate(id);
            } else {
                self.emit_effect(id, def, &cause, EffectMoment::Suspended);
            }
        }
        self.greet(id, effect, &scope, 0);
        Some(id)
    }

    #[inline]
    fn enlist(&mut self, id: EffectId, mut live: LiveEffect<K, C>, duration: Option<Length>) -> Option<()> {
        if let Some(duration) = duration {
            let expires = self.state.now(id.actor).after(duration);
            (live.expires, live.duration) = (Some(expires), duration.amount);
            self.schedule(expires, id.actor, id.serial, Due::Expiry);
        }
        let actor = self.touch(id.actor)?;
        actor.notes.traits = actor.notes.traits | live.traits;
        actor.effects.push(live);
        Some(())
    }

    /// What follows each application, once the stacks have gone from `before` to `scope.stacks`.
    #[inline]
    fn greet(&mut self, id: EffectId, effect: &Effect, scope: &Scope<'_, K, C>, before: u32) {
        self.run(&effect.on_apply, scope);
        if effect.tick_on_apply {
            self.tick(id);
        }
        let is_full = |stacking: &Stacking| before < stacking.limit && scope.stacks >= stacking.limit;
        if effect.stacking.as_ref().is_some_and(is_full) && self.state.effect(id).is_some() {
            self.run(&effect.on_full_stacks, scope);
        }
    }

    /// Notes an effect that will want its source's last values.
    #[inline]
    pub(super) fn watch_source(&mut self, id: EffectId, effect: &Effect, cause: &Shared<K, C>) -> Option<()> {
        let source = cause.instigator.filter(|_| effect.source_values == SourceValues::Live)?;
        let mut watchers = core::mem::take(&mut self.state.actors.get_mut(source)?.notes.watchers);
        if watchers.len() == watchers.capacity() {
            watchers.sort_unstable();
            watchers.dedup();
            watchers.retain(|&watcher| self.state.effect(watcher).is_some());
            watchers.reserve(watchers.len());
        }
        watchers.push(id);
        self.state.actors.get_mut(source)?.notes.watchers = watchers;
        Some(())
    }

    fn join(&mut self, id: EffectId, stacking: &Stacking, mut cause: Shared<K, C>) -> Option<()> {
        let live = self.state.effect(id)?;
        let (def, before, expires, level) = (live.def, live.stacks, live.expires, live.cause.level);
        // The first capture stays, or an effect that reads what it modifies would feed on itself.
        if let Some(target) = live.cause.captured.target {
            cause = self.derive(&cause, |_, cause| cause.captured.target = Some(target));
        }
        if self.book.profile(def).can_feed_itself && cause.instigator == Some(id.actor) {
            let mut own = (*cause).clone();
            self.discount_itself(id, &mut own);
            cause = self.share(own);
        }
        let stacks = if before < stacking.limit { before + 1 } else { before };
        let (effect, now) = (&self.book.effect(def).1, self.state.now(id.actor));
        let scope = Self::effect_scope(effect, id.actor, &cause, stacks);
        if let Some(full) = self.duration(effect, &scope)? {
            let left = expires.map_or(0, |expires| now.until(expires).on(full.clock));
            let kept = match &stacking.reapply {
                _ if stacking.expiry == Expiry::OwnTimers => Some(0),
                Reapply::Refresh => Some(0),
                Reapply::Keep => None,
                Reapply::Extend => Some(left),
                Reapply::CarryOver(share) => {
                    let share = self.read(&scope, |reading, dice| reading.number(share, dice))?;
                    Some(left.min((full.amount as f64 * share + 0.5) as u64))
                }
            };
            if let Some(kept) = kept {
                let ends = now.after(Length::new(full.amount + kept, full.clock));
                let live = self.touch_effect(id)?;
                live.duration = full.amount;
                let expires =
                    add_timer(live, ends, if stacking.expiry == Expiry::OwnTimers { stacks } else { 1 });
                self.schedule(expires, id.actor, id.serial, Due::Expiry);
            }
        }
        let live = self.touch_effect(id)?;
        (live.stacks, live.cause) = (stacks, Arc::clone(&cause));
        self.emit_effect(id, def, &cause, EffectMoment::Reapplied);
        if stacks != before {
            self.emit_effect(id, def, &cause, EffectMoment::StacksChanged { from: before, to: stacks });
        }
        self.watch_source(id, effect, &cause);
        if stacking.restart_period && effect.is_periodic() {
            self.touch_effect(id)?.details.ticker = None;
        }
        self.retime(id);
        self.refill_shield(id);
        self.hold_again(id);
        self.pass_on_level(id, level);
        self.greet(id, effect, &scope, before);
        Some(())
    }

    pub(crate) fn add_timed_modifier(
        &mut self,
        target: ActorId,
        mut modifier: Modifier<K>,
        length: Length,
    ) -> Result<EffectId, WorldError> {
        let serial = Serial(self.state.serial.0.saturating_add(1));
        let id = EffectId { actor: target, serial };
        let item = modifier.source().filter(|source| source.id().is_some());
        if item.is_none() {
            modifier = modifier.with_source(Source::effect(serial.0));
        }
        let stale = || WorldError::StaleActor(target);
        self.view().actor(target)?.attributes.check_modifier(modifier)?;
        let handle =
            self.reshape(target, |attributes| attributes.add_modifier(modifier)).ok_or_else(stale)??;
        self.state.next_serial();
        let blank = &self.book.blank;
        let cause =
            if item.is_some() { self.derive(blank, |_, cause| cause.item = item) } else { Arc::clone(blank) };
        self.emit_effect(id, EffectIndex::TIMED_MODIFIER, &cause, EffectMoment::Applied);
        let live = LiveEffect::new(serial, EffectIndex::TIMED_MODIFIER, Traits::TIMED_MODIFIER, cause);
        self.enlist(
            id,
            LiveEffect { is_active: true, keeper: Some(Keeper::Modifier(handle)), ..live },
            Some(length),
        );
        Ok(id)
    }
}

/// Adds a timer, and drops those that run out first until there are at most `most`. The new one
/// stays in any case. Returns the first.
fn add_timer<K: AttributeType, C>(live: &mut LiveEffect<K, C>, ends: Moment, most: u32) -> Moment {
    let first = live.expires.filter(|first| first.clock == ends.clock && most > 1);
    let first = if let Some(first) = first {
        let later = &mut live.details.later;
        later.insert(0, first.at);
        later.drain(..(later.len() + 1).saturating_sub(most as usize));
        later.insert(later.partition_point(|&at| at <= ends.at), ends.at);
        Moment { at: later.remove(0), ..ends }
    } else {
        live.drop_later_timers();
        ends
    };
    live.expires = Some(first);
    first
}
