//! Applying and ending effects, and cues.

use super::{refs::EffectRef, world::World};
use crate::{
    AttributeType, EffectContext,
    attributes::{Modifier, Source},
    content::{CueName, EffectName},
    world::{
        base::{
            ActorId, Blocked, Cause, Due, EffectEnd, EffectId, EffectIndex, EventKind, Ticker, Wait,
            WorldError,
        },
        defs::{EffectFlags, NameRef, Tagged},
        effect::apply::{Applied, Overrides},
    },
};

/// An effect for [`World::apply_with`] to apply: by name or by handle, with a number of stacks or a duration.
#[derive(Clone, Copy, Debug)]
#[must_use = "it does nothing until it is passed to `apply_with`"]
pub struct Applying<'a> {
    name: NameRef<'a>,
    overrides: Overrides<'static>,
}

impl<'a> Applying<'a> {
    /// One stack of the effect with this name, for its own duration.
    pub fn named(name: &'a str) -> Self {
        Self { name: NameRef::Text(name), overrides: Overrides::NONE }
    }

    /// As [`named`](Self::named), with no look-up. Get the handle from
    /// [`Rules::effect`](crate::world::Rules::effect), or from an event.
    #[inline]
    pub fn handle(effect: &'a EffectName) -> Self {
        Self { name: NameRef::Resolved(effect), overrides: Overrides::NONE }
    }

    /// Adds this many stacks at once, as far as its `stacking` allows.
    pub fn stacks(mut self, stacks: u32) -> Self {
        self.overrides.stacks = stacks;
        self
    }

    /// Takes the place of its `duration`. An instant effect ignores it.
    pub fn duration(mut self, duration: impl Into<Wait>) -> Self {
        self.overrides.duration = Some(duration.into().into());
        self
    }
}

/// Picks the effects for [`World::dispel`] to end. An effect must meet every condition.
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "it does nothing until it is passed to `dispel`"]
pub struct Dispelling<'a> {
    tag: Option<&'a str>,
    name: Option<&'a str>,
    instigator: Option<ActorId>,
    item: Option<Source>,
    limit: Option<u32>,
    stacks: Option<u32>,
}

impl<'a> Dispelling<'a> {
    /// Every effect.
    pub fn all() -> Self {
        Self::default()
    }

    /// Those with this tag, or one beneath it.
    pub fn tagged(tag: &'a str) -> Self {
        Self { tag: Some(tag), ..Self::default() }
    }

    /// Those with this name.
    pub fn named(name: &'a str) -> Self {
        Self { name: Some(name), ..Self::default() }
    }

    /// Only those that this actor applied.
    pub fn by(self, instigator: ActorId) -> Self {
        Self { instigator: Some(instigator), ..self }
    }

    /// Only those whose cause names this item.
    pub fn item(self, item: Source) -> Self {
        Self { item: Some(item), ..self }
    }

    /// Only the oldest `count`.
    pub fn first(self, count: u32) -> Self {
        Self { limit: Some(count), ..self }
    }

    /// Takes only `count` stacks off each. One that keeps some still counts as dispelled.
    pub fn stacks(self, count: u32) -> Self {
        Self { stacks: Some(count), ..self }
    }
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Applies an effect to `target`.
    ///
    /// # Errors
    /// If an id is stale, the effect is unknown or an item, or `cause` lacks a `given` number that the effect
    /// reads or holds one that is not finite. Being blocked is no error.
    #[inline]
    pub fn apply(
        &mut self,
        target: ActorId,
        effect: &str,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<Applied, WorldError> {
        self.apply_in_place_of(None, target, NameRef::Text(effect), &mut cause.into(), &Overrides::NONE)
    }

    /// As [`apply`](Self::apply), with a handle, several stacks or another duration. The level is the cause's.
    ///
    /// # Errors
    /// As [`apply`](Self::apply), or if the number of stacks or the duration is 0.
    #[inline]
    pub fn apply_with(
        &mut self,
        target: ActorId,
        effect: Applying<'_>,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<Applied, WorldError> {
        let Applying { name, overrides } = effect;
        if overrides.stacks == 0 {
            return Err(WorldError::NotPositive("number of stacks"));
        } else if overrides.duration.is_some_and(|duration| duration.amount == 0) {
            return Err(WorldError::NotPositive("duration"));
        }
        self.apply_in_place_of(None, target, name, &mut cause.into(), &overrides)
    }

    /// Ends one effect and applies another to its holder, as one operation: pools follow only where
    /// their limits end up. The old one ends even if the new one is blocked.
    ///
    /// # Errors
    /// As [`apply`](Self::apply), or if `old` has ended.
    pub fn replace_effect(
        &mut self,
        old: EffectId,
        effect: &str,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<Applied, WorldError> {
        self.effect(old)?;
        self.apply_in_place_of(
            Some(old),
            old.actor,
            NameRef::Text(effect),
            &mut cause.into(),
            &Overrides::NONE,
        )
    }

    fn apply_in_place_of(
        &mut self,
        old: Option<EffectId>,
        target: ActorId,
        effect: NameRef<'_>,
        cause: &mut Cause<K, C>,
        overrides: &Overrides,
    ) -> Result<Applied, WorldError> {
        self.view().actor(target)?;
        let def = EffectIndex(self.rules.bound.effects.resolve(effect)?);
        if self.rules.bound.effect(def).flags.has(EffectFlags::ITEM) {
            return Err(WorldError::IsItem);
        }
        self.operate(|engine| {
            engine.with_cause(cause, Some(def), |engine, cause| {
                old.and_then(|old| engine.end_effect(old, EffectEnd::Removed));
                engine
                    .apply_with(target, def, cause, None, overrides)
                    .unwrap_or(Applied::Blocked(Blocked::Runaway))
            })
        })
    }

    /// Adds a modifier for a time, with no content needed. It is an effect called `timed modifier`.
    ///
    /// # Errors
    /// If the id is stale, `duration` is 0, or the actor's attributes refuse the modifier.
    #[inline]
    pub fn add_timed_modifier(
        &mut self,
        target: ActorId,
        modifier: Modifier<K>,
        duration: impl Into<Wait>,
    ) -> Result<EffectId, WorldError> {
        let duration = duration.into().positive().ok_or(WorldError::NotPositive("duration"))?;
        self.operate(|engine| engine.add_timed_modifier(target, modifier, duration))
    }

    /// A live effect, to read.
    ///
    /// # Errors
    /// If it has ended.
    pub fn effect(&self, effect: EffectId) -> Result<EffectRef<'_, K, C>, WorldError> {
        EffectRef::find(self.view(), effect)
    }

    /// Ends an effect and withdraws what it holds.
    ///
    /// # Errors
    /// If it has already ended.
    pub fn remove_effect(&mut self, effect: EffectId) -> Result<(), WorldError> {
        self.operate(|engine| engine.end_effect(effect, EffectEnd::Removed))
            .ok_or(WorldError::StaleEffect(effect))
    }

    /// Takes `count` stacks off an effect, and ends it if that leaves none. Of stacks with their own
    /// timers, those that would expire first go.
    ///
    /// # Errors
    /// If it has already ended.
    pub fn remove_stacks(&mut self, effect: EffectId, count: u32) -> Result<(), WorldError> {
        self.operate(|engine| engine.remove_stacks(effect, count, EffectEnd::Removed))
            .ok_or(WorldError::StaleEffect(effect))
    }

    /// Ends an actor's effects, oldest first, and counts them. Items, and the effects of passive
    /// abilities and auras, stay.
    ///
    /// # Errors
    /// If the id is stale, or the tag or name is unknown.
    pub fn dispel(&mut self, target: ActorId, which: Dispelling<'_>) -> Result<usize, WorldError> {
        self.operate(|engine| {
            let rules = engine.rules;
            let tag = which.tag.map(|tag| rules.tag_named(tag)).transpose()?;
            let def = which.name.map(|name| rules.effect_named(name)).transpose()?;
            let ended = engine.dispel(target, which.limit, which.stacks, &|live| {
                tag.is_none_or(|tag| rules.effect(live.def).tags.has(rules.tag(tag)))
                    && def.is_none_or(|def| live.def == def)
                    && which.instigator.is_none_or(|actor| live.cause.instigator == Some(actor))
                    && which.item.is_none_or(|item| live.cause.item == Some(item))
            });
            ended.ok_or(WorldError::StaleActor(target))
        })
    }

    /// Changes an effect's [time left](EffectRef::time_left). At 0 it expires at once.
    ///
    /// # Errors
    /// If it has ended.
    pub fn set_time_left(&mut self, effect: EffectId, left: impl Into<Wait>) -> Result<(), WorldError> {
        self.effect(effect)?;
        self.operate(|engine| engine.set_time_left(effect, left.into().into()));
        Ok(())
    }

    /// Gives an effect an interval of its own, apart from its period, in place of any that it had.
    /// Its behaviour hears [`EffectMoment::Interval`](crate::world::EffectMoment::Interval).
    ///
    /// # Errors
    /// If it has ended, or `every` is 0.
    pub fn start_interval(&mut self, effect: EffectId, every: impl Into<Wait>) -> Result<(), WorldError> {
        let ticker = Ticker::new(
            self.state.now(effect.actor),
            every.into().positive().ok_or(WorldError::NotPositive("interval"))?,
            1,
        );
        let started = self.operate(|engine| {
            engine.touch_effect(effect)?.extras.interval = Some(ticker);
            engine.schedule(ticker.next, effect.actor, effect.serial, Due::Interval);
            Some(())
        });
        started.ok_or(WorldError::StaleEffect(effect))
    }

    /// Stops an effect's own interval, if it has one.
    ///
    /// # Errors
    /// If it has ended.
    pub fn stop_interval(&mut self, effect: EffectId) -> Result<(), WorldError> {
        self.operate(|engine| engine.touch_effect(effect).map(|live| live.extras.interval = None))
            .ok_or(WorldError::StaleEffect(effect))
    }

    /// Fires a cue of the game's own, which needs no declaration. It reaches clients as content's do.
    ///
    /// # Errors
    /// If an id is stale, or `cause` holds a number that is not finite.
    pub fn cue(
        &mut self,
        actor: ActorId,
        name: &str,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<(), WorldError> {
        self.view().actor(actor)?;
        let cues = &self.rules.bound.cues;
        let name =
            CueName(cues.find(name).map_or_else(|| name.into(), |index| cues.names[index as usize].clone()));
        self.operate(|engine| {
            engine.with_cause(&mut cause.into(), None, |engine, cause| {
                engine.announce(actor, Some(cause), EventKind::Cue(name));
            })
        })
    }
}
