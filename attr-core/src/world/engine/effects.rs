//! A live effect: what it holds, its ticks, and its end.

use alloc::{sync::Arc, vec::Vec};

use smallvec::SmallVec;

use super::{Engine, Scope};
use crate::{
    AttributeType, Attributes, EffectContext,
    attributes::{Modifier, Operator, Source},
    content::{Expiry, SourceValues},
    schema::Float,
    world::{
        cause::Cause,
        dice::Dice,
        event::{EffectEnd, EffectMoment},
        ids::{AbilityIndex, ActorId, EffectId, EffectIndex, Serial},
        profile::Traits,
        queue::Due,
        state::{Keeper, LiveEffect, ShieldState},
        time::{Length, Moment, Ticker},
        view::{Held, tidy},
        work::Job,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Changes an actor's modifiers. However often one operation does so, the actor's pools move
    /// once, from where they stood to where their limits end up.
    #[inline]
    pub(super) fn reshape<R>(
        &mut self,
        id: ActorId,
        write: impl FnOnce(&mut Attributes<K>) -> R,
    ) -> Option<R> {
        self.touch(id)?;
        let (actor, marks) = (self.state.actors.get_mut(id)?, &mut self.work.pool_marks);
        let start = actor.notes.pool_marks;
        if start.is_none() && actor.attributes.schema().pool_count > 0 {
            actor.notes.pool_marks = Some(marks.len() as u32);
            marks.extend(actor.attributes.pool_marks());
        }
        let outcome = write(&mut actor.attributes);
        if let Some(start) = start {
            actor.attributes.settle_pools_from(&marks[start as usize..]);
        }
        Some(outcome)
    }

    /// Whether its `active_while` holds.
    #[inline]
    pub(super) fn should_be_active(&self, id: EffectId) -> Option<bool> {
        let (view, actor) = (self.view(), self.state.actors.get(id.actor)?);
        let live = actor.effect(id.serial)?;
        let Some(requirement) = &view.book.effect(live.def).1.active_while else { return Some(true) };
        view.reading(&live.cause, Some(actor), live.stacks)
            .holds(requirement, Some(&actor.tags), &mut { Dice::UNKNOWN })
    }

    #[inline]
    fn wanted_modifiers(&self, id: EffectId) -> Option<SmallVec<[Modifier<K>; 4]>> {
        let (actor, mut wanted) = (self.state.actors.get(id.actor)?, SmallVec::new());
        let live = actor.effect(id.serial).filter(|live| live.is_active)?;
        self.view().gather_modifiers(actor, live, &mut wanted, |def| Some(def.when.is_none()))?;
        Some(wanted)
    }

    /// Gives its holder its modifiers, tags and abilities.
    #[inline]
    pub(super) fn activate(&mut self, id: EffectId) -> Option<()> {
        let live = self.touch_effect(id)?;
        live.is_active = true;
        let def = live.def;
        if let Some(wanted) = self.wanted_modifiers(id).filter(|wanted| !wanted.is_empty())
            && let Err(error) = self.reshape(id.actor, |attributes| match wanted[..] {
                [only] => attributes.add_modifier(only).map(drop),
                _ => attributes.add_modifiers(wanted.iter().copied()),
            })?
        {
            self.fault(id.actor, error);
        }
        self.follow_boost(id.actor, def);
        let effect = &self.book.effect(def).1;
        self.raise_tags(id.actor, &effect.grants);
        for name in &effect.abilities {
            let level = self.state.effect(id).filter(|live| live.is_active)?.cause.level;
            self.grant(id.actor, AbilityIndex::of(name), level, Some(id.serial));
        }
        Some(())
    }

    /// Works out its modifiers again. If they come to the same, they keep their place in the order.
    pub(super) fn hold_again(&mut self, id: EffectId) -> Option<()> {
        if self.state.effect(id)?.traits.has(Traits::TIMED_MODIFIER) {
            return None;
        }
        self.follow_boost(id.actor, self.state.effect(id)?.def);
        self.refresh_modifiers(id)
    }

    pub(super) fn refresh_modifiers(&mut self, id: EffectId) -> Option<()> {
        self.state.effect(id).filter(|live| !live.traits.has(Traits::TIMED_MODIFIER))?;
        let (wanted, source) = (self.wanted_modifiers(id)?, Source::effect(id.serial.0));
        let mut sorted = wanted.clone();
        sorted.sort_by_key(|modifier| (modifier.attribute().index(), modifier.layer()));
        let held = self.state.actors.get(id.actor)?.attributes.modifiers().map(|(_, modifier)| modifier);
        if held.filter(|modifier| modifier.source() == Some(source)).eq(sorted) {
            return Some(());
        }
        let outcome = self.reshape(id.actor, |attributes| {
            attributes.batch(|batch| {
                batch.remove_source(source);
                batch.add_modifiers(wanted)
            })
        })?;
        outcome.map_err(|error| self.fault(id.actor, error)).ok()
    }

    /// Makes the actor's modifiers those that its effects hold, whatever the game did to them.
    #[cold]
    pub(crate) fn hold_all_again(&mut self, id: ActorId) -> Option<()> {
        let actor = self.own(id)?;
        let effects: Vec<_> = actor.effects.iter().map(|live| live.serial).collect();
        let is_stray = |serial| actor.effect(Serial(serial)).is_none_or(|live| !live.is_active);
        let sources = actor.attributes.modifiers().filter_map(|(_, modifier)| modifier.source());
        for stray in sources.filter(|source| source.as_effect().is_some_and(is_stray)).collect::<Vec<_>>() {
            self.reshape(id, |attributes| attributes.remove_source(stray));
        }
        effects.into_iter().for_each(|serial| _ = self.hold_again(EffectId { actor: id, serial }));
        self.plant_regeneration(id)
    }

    /// Takes back what [`activate`](Self::activate) gave. `keeper` is the effect's.
    #[inline]
    pub(super) fn withdraw(&mut self, id: EffectId, def: EffectIndex, keeper: Option<Keeper>) {
        let effect = &self.book.effect(def).1;
        if let Some(Keeper::Modifier(handle)) = keeper {
            self.reshape(id.actor, |attributes| {
                attributes.remove_modifier(handle);
                // The game, or a save, may have put others under its source.
                attributes.remove_source(Source::effect(id.serial.0));
            });
        } else if !effect.modifiers.is_empty() {
            self.reshape(id.actor, |attributes| attributes.remove_source(Source::effect(id.serial.0)));
        }
        self.follow_boost(id.actor, def);
        self.lower_tags(id.actor, &effect.grants);
        if !effect.abilities.is_empty() {
            self.given_by(id).into_iter().for_each(|given| _ = self.revoke(given));
        }
    }

    /// Brings its ticker into line with its period. The next tick stays where it is.
    #[inline]
    pub(super) fn retime(&mut self, id: EffectId) -> Option<()> {
        let (live, now) = (self.state.effect(id)?, self.state.now(id.actor));
        let effect = &self.book.effect(live.def).1;
        let pace = if let Some(span) = &effect.period {
            Some(Ticker::new(
                now,
                Length::period(self.view().held(live, &span.amount, Held::Period)?, span),
                1,
            ))
        } else {
            let parts =
                effect.ticks.map(|ticks| ticks - u32::from(effect.tick_on_apply)).filter(|&parts| parts > 0);
            (parts.zip(live.expires))
                .map(|(parts, at)| Ticker::new(now, Length::new(live.duration, at.clock), parts))
        };
        let old = live.details.ticker;
        let new = pace.map(|pace| {
            let mut ticker = old.unwrap_or(pace);
            ticker.keep_pace_with(pace);
            ticker
        });
        if new != old {
            self.touch_effect(id)?.details.ticker = new;
            self.schedule(new?.next, id.actor, id.serial, Due::Tick);
        }
        Some(())
    }

    /// What its shield comes to for all of its stacks.
    #[inline]
    pub(super) fn full_shield(&self, live: &LiveEffect<K, C>) -> Option<f64> {
        let shield = self.book.effect(live.def).1.shield.as_ref()?;
        Some(self.view().stacked(live, Operator::Add, &shield.amount, Held::Shield)?.max(0.0))
    }

    /// Adds one stack's worth to its shield, up to what all of its stacks come to.
    #[inline]
    pub(super) fn refill_shield(&mut self, id: EffectId) -> Option<()> {
        let live = self.state.effect(id)?;
        let (full, left) = (self.full_shield(live)?, live.details.shield.left);
        let left = tidy(left + full / f64::from(live.stacks)).min(full).max(left);
        self.touch_effect(id)?.details.shield = ShieldState { left, full };
        Some(())
    }

    pub(super) fn tick(&mut self, id: EffectId) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.is_active)?;
        let (def, stacks, mut cause) = (live.def, live.stacks, Arc::clone(&live.cause));
        let effect = &self.book.effect(def).1;
        if effect.source_values == SourceValues::Live {
            self.capture_again(id);
            cause = Arc::clone(&self.state.effect(id)?.cause);
        }
        self.emit_effect(id, def, &cause, EffectMoment::Ticked);
        self.run(
            &effect.on_tick,
            &Scope { times: stacks, ..Self::effect_scope(effect, id.actor, &cause, stacks) },
        );
        Some(())
    }

    /// Reads its source afresh, and with that its modifiers and period.
    pub(super) fn capture_again(&mut self, id: EffectId) -> Option<()> {
        let mut cause = (*self.state.effect(id)?.cause).clone();
        self.view().capture_source(&mut cause);
        self.discount_itself(id, &mut cause);
        self.touch_effect(id)?.cause = self.share(cause);
        self.retime(id);
        self.resize_shield(id);
        self.hold_again(id)
    }

    /// Takes its own modifiers out of what `cause` captured of its holder, or a buff that reads
    /// what it modifies would grow each time.
    pub(super) fn discount_itself(&self, id: EffectId, cause: &mut Cause<K, C>) -> Option<()> {
        let source = cause.captured.source.as_mut().filter(|source| source.actor == id.actor)?;
        self.state.effect(id).filter(|live| self.book.profile(live.def).can_feed_itself)?;
        let attributes = &self.state.actors.get(id.actor)?.attributes;
        let without =
            attributes.preview(|batch| Ok(batch.remove_source(Source::effect(id.serial.0)))).ok()?;
        for change in without.changes() {
            let value = &mut source.values.as_mut()[change.attribute.index()];
            // What is hidden from a client stays so.
            if value.is_finite() {
                *value = change.after;
            }
        }
        Some(())
    }

    /// Scales what is left of its shield, if its amount has changed.
    pub(super) fn resize_shield(&mut self, id: EffectId) -> Option<()> {
        let live = self.state.effect(id)?;
        let (old, full) = (live.details.shield, self.full_shield(live)?);
        if full != old.full {
            let left = if old.full > 0.0 { tidy(old.left / old.full * full) } else { full };
            self.touch_effect(id)?.details.shield = ShieldState { left, full };
        }
        Some(())
    }

    /// Its first timer has run out.
    #[inline]
    pub(crate) fn expire(&mut self, id: EffectId, moment: Moment) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.expires == Some(moment))?;
        let (def, stacks, effect) = (live.def, live.stacks, &self.book.effect(live.def).1);
        let due_too = live.details.later.partition_point(|&at| at <= moment.at);
        let loses_one = effect.stacking.as_ref().is_some_and(|stacking| stacking.expiry == Expiry::One);
        if let Some(&at) = live.details.later.get(due_too) {
            let live = self.touch_effect(id)?;
            live.details.later.drain(..=due_too);
            return self.shed(id, stacks.saturating_sub(due_too as u32 + 1).max(1), Moment { at, ..moment });
        } else if loses_one && stacks > 1 {
            let next = self.state.now(id.actor).after(Length::new(live.duration, moment.clock).at_least(1));
            // Before a reload, each stack may have had its own timer.
            self.touch_effect(id)?.details.later.clear();
            return self.shed(id, stacks - 1, next);
        }
        let is_heard = self.log.wants(EffectMoment::Expiring.topic()) || effect.behaviour.is_some();
        if is_heard || !effect.on_expire.is_empty() {
            let (cause, is_active) = (Arc::clone(&live.cause), live.is_active);
            self.emit_effect(id, def, &cause, EffectMoment::Expiring);
            if is_active {
                self.run(&effect.on_expire, &Self::effect_scope(effect, id.actor, &cause, stacks));
            }
        }
        if self.is_scripted(effect.behaviour.as_ref()) {
            self.queue(Job::Lapse(id, moment));
        } else {
            self.lapse(id, moment);
        }
        Some(())
    }

    fn shed(&mut self, id: EffectId, stacks: u32, expires: Moment) -> Option<()> {
        let live = self.touch_effect(id)?;
        let moment = EffectMoment::StacksChanged { from: live.stacks, to: stacks };
        (live.stacks, live.expires) = (stacks, Some(expires));
        let (def, cause) = (live.def, Arc::clone(&live.cause));
        self.schedule(expires, id.actor, id.serial, Due::Expiry);
        self.emit_effect(id, def, &cause, moment);
        if let Some(full) = self.full_shield(self.state.effect(id)?) {
            let shield = &mut self.touch_effect(id)?.details.shield;
            *shield = ShieldState { left: shield.left.min(full), full };
        }
        self.retime(id);
        self.hold_again(id);
        Some(())
    }

    /// Ends it, unless it has been given more time than `moment`.
    #[inline]
    pub(crate) fn lapse(&mut self, id: EffectId, moment: Moment) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.expires == Some(moment))?;
        if live.details.later.partition_point(|&at| at <= moment.at) < live.details.later.len() {
            // A new stack joined as the last one was going.
            self.expire(id, moment)
        } else {
            self.end_effect(id, EffectEnd::Expired)
        }
    }

    /// Takes an effect off its holder, and leaves the rest to the caller.
    #[inline]
    pub(super) fn unlist(&mut self, id: EffectId) -> Option<LiveEffect<K, C>> {
        self.state.effect(id)?;
        let actor = self.touch(id.actor)?;
        let live = actor.effects.remove(actor.effect_place(id.serial)?);
        // A trait that lingers costs only a search, so a long list is not gone through each time.
        if live.traits != Traits::default()
            && (actor.effects.len() < 32 || actor.effects.len().is_power_of_two())
        {
            actor.gather_traits();
        }
        Some(live)
    }

    #[inline]
    pub(crate) fn end_effect(&mut self, id: EffectId, reason: EffectEnd) -> Option<()> {
        let live = self.unlist(id)?;
        self.emit_effect(id, live.def, &live.cause, EffectMoment::Ended(reason));
        if live.is_active {
            self.withdraw(id, live.def, live.keeper);
        }
        let effect = &self.book.effect(live.def).1;
        if !effect.on_end.is_empty() && reason != EffectEnd::Despawned {
            let scope = Self::effect_scope(effect, id.actor, &live.cause, live.stacks);
            self.nested(id.actor, |engine| {
                engine.run(&effect.on_end, &scope);
                Some(())
            });
        }
        live.details.recycle(&mut self.work.spare_details);
        Some(())
    }

    /// Makes its last timer run out after `left`, and no other later. At 0 it expires now.
    pub(crate) fn set_time_left(&mut self, id: EffectId, left: Length) -> Option<()> {
        let ends = self.state.now(id.actor).after(left);
        let live = self.touch_effect(id)?;
        let first = live.expires.filter(|first| first.clock == ends.clock);
        if first.is_none() {
            live.duration = left.amount;
            live.drop_later_timers();
        }
        let mut expires = ends;
        if let Some(first) = first
            && !live.details.later.is_empty()
        {
            let later = &mut live.details.later;
            later.pop();
            later.iter_mut().for_each(|at| *at = ends.at.min(*at));
            later.push(ends.at);
            expires.at = first.at.min(ends.at);
        }
        live.expires = Some(expires);
        if first.is_none() {
            // A number of ticks is now spread over another duration.
            self.retime(id);
        }
        // Even at 0, since a chain that is too long leaves it to the timer.
        self.schedule(expires, id.actor, id.serial, Due::Expiry);
        if left.amount == 0 { self.nested(id.actor, |engine| engine.expire(id, expires)) } else { Some(()) }
    }
}
