//! Casting abilities, and their cooldowns.

use super::{aim::Aim, refs::CastStage, world::World};
use crate::{
    AttributeType, EffectContext,
    world::{
        ability::state::CooldownKey,
        base::{AbilityId, ActorId, CastEnd, Length, Refusal, Ticker, Wait, WorldError},
    },
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Casts an ability once, whatever its `input`. The [`Aim`] is `()`, a target, a point or a cause.
    /// While its `recast` is open, this and [`press`](Self::press) reach the follow-up.
    ///
    /// # Errors
    /// Why it cannot start. One that fails at commit, after its cast time, ends with
    /// [`CastEnd::Failed`] instead.
    #[inline]
    pub fn cast(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.operate(|engine| engine.cast(engine.view().pressed(ability), &aim.into().0))
    }

    /// An ability's key goes down. What follows depends on its [`Input`](crate::content::Input).
    ///
    /// # Errors
    /// Why it cannot start. The key of a repeating ability counts as down all the same.
    pub fn press(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        self.operate(|engine| engine.press(engine.view().pressed(ability), aim.into().0))
    }

    /// An ability's key goes up.
    ///
    /// # Errors
    /// If it has been revoked; or why a charged ability cannot be cast, which ends its charging.
    pub fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<K>> {
        self.operate(|engine| {
            let follow_ups = engine.view().busy_follow_ups(ability);
            follow_ups
                .into_iter()
                .map(|id| engine.release(id))
                .fold(Ok(()), Result::and)
                .and(engine.release(ability))
        })
    }

    /// Changes the aim of a held key, and of the cast in progress.
    ///
    /// # Errors
    /// If it has been revoked, or `aim` lacks a `given` number or holds one that is not finite; or,
    /// if it is active and has launches to come, why it cannot reach. The old aim then stays.
    pub fn aim(&mut self, ability: AbilityId, aim: impl Into<Aim<K, C>>) -> Result<(), Refusal<K>> {
        let busy = self.view().busy_follow_ups(ability).pop().unwrap_or(ability);
        self.operate(|engine| engine.aim(busy, aim.into().0))
    }

    fn require_active(&self, ability: AbilityId) -> Result<(), WorldError> {
        let is_active = self.ability(ability)?.stage() == Some(CastStage::Active);
        if is_active { Ok(()) } else { Err(WorldError::NotActive) }
    }

    /// Makes an active ability take effect, as an animation's notify does. Formulas read how many
    /// times it has done so as `combo`.
    ///
    /// # Errors
    /// If it has been revoked, or is not active.
    pub fn notify(&mut self, ability: AbilityId) -> Result<(), WorldError> {
        self.require_active(ability)?;
        self.operate(|engine| engine.notify(ability));
        Ok(())
    }

    /// Ends an active ability as if it had run its course.
    ///
    /// # Errors
    /// If it has been revoked, or is not active.
    pub fn finish(&mut self, ability: AbilityId) -> Result<(), WorldError> {
        self.require_active(ability)?;
        self.operate(|engine| engine.finish(ability));
        Ok(())
    }

    /// Cancels a cast and lets go of its key. Before commit, nothing is spent. Returns whether there
    /// was a cast.
    ///
    /// # Errors
    /// If it has been revoked.
    pub fn cancel(&mut self, ability: AbilityId) -> Result<bool, WorldError> {
        self.operate(|engine| {
            engine.hold_key(ability, None).ok_or(WorldError::StaleAbility(ability))?;
            let mut was_casting = engine.end_cast(ability, CastEnd::Cancelled).is_some();
            for follow_up in engine.view().busy_follow_ups(ability) {
                engine.hold_key(follow_up, None);
                was_casting |= engine.end_cast(follow_up, CastEnd::Cancelled).is_some();
            }
            Ok(was_casting)
        })
    }

    /// Makes an active ability tick, in place of its `period`.
    ///
    /// # Errors
    /// If it has been revoked or is not active, or `every` is 0.
    pub fn start_ticking(&mut self, ability: AbilityId, every: impl Into<Wait>) -> Result<(), WorldError> {
        self.set_ticking(
            ability,
            Some(Ticker::new(
                self.state.now(ability.actor),
                every.into().positive().ok_or(WorldError::NotPositive("period"))?,
                1,
            )),
        )
    }

    /// Stops an active ability's ticks.
    ///
    /// # Errors
    /// If it has been revoked, or is not active.
    pub fn stop_ticking(&mut self, ability: AbilityId) -> Result<(), WorldError> {
        self.set_ticking(ability, None)
    }

    fn set_ticking(&mut self, ability: AbilityId, ticker: Option<Ticker>) -> Result<(), WorldError> {
        self.require_active(ability)?;
        self.operate(|engine| engine.set_cast_ticker(ability, ticker)).ok_or(WorldError::NotActive)
    }

    /// Uses up a charge, if there is one, without casting.
    ///
    /// # Errors
    /// If it has been revoked, or has no cooldown.
    pub fn start_cooldown(&mut self, ability: AbilityId) -> Result<(), WorldError> {
        self.ability(ability)?.definition().cooldown.as_ref().ok_or(WorldError::NoCooldown)?;
        self.operate(|engine| engine.start_cooldown(ability));
        Ok(())
    }

    /// Shortens the cooldown by `by`. Any excess shortens the next charge. Time does
    /// not shorten a cooldown in turns, nor turns one in time.
    ///
    /// # Errors
    /// If it has been revoked.
    pub fn shorten_cooldown(&mut self, ability: AbilityId, by: impl Into<Wait>) -> Result<(), WorldError> {
        self.cut_cooldown(ability, Some(by.into().into()))
    }

    /// Brings back every charge.
    ///
    /// # Errors
    /// If it has been revoked.
    pub fn reset_cooldown(&mut self, ability: AbilityId) -> Result<(), WorldError> {
        self.cut_cooldown(ability, None)
    }

    /// Keeps an actor from casting abilities with this tag, or one beneath it, as the `lockout` of a
    /// `cancel` action does. A longer lockout of the tag stays, and casts that are under way go on.
    ///
    /// # Errors
    /// If the id is stale, the tag is unknown, or `wait` is 0.
    pub fn lock_out(&mut self, actor: ActorId, tag: &str, wait: impl Into<Wait>) -> Result<(), WorldError> {
        self.view().actor(actor)?;
        let key = CooldownKey::Lockout(self.rules.bound.tag_named(tag)?);
        let length = wait.into().positive().ok_or(WorldError::NotPositive("lockout"))?;
        self.operate(|engine| engine.start_wait(actor, key, length));
        Ok(())
    }

    fn cut_cooldown(&mut self, ability: AbilityId, by: Option<Length>) -> Result<(), WorldError> {
        let key =
            self.view().cooldown_key(self.state.ability(ability).ok_or(WorldError::StaleAbility(ability))?);
        self.operate(|engine| engine.shorten_cooldown(ability.actor, key, by));
        Ok(())
    }
}
