//! Telling the world who is in range of an aura.

use alloc::vec::Vec;

use super::{refs::EffectRef, world::World};
use crate::{
    AttributeType, EffectContext,
    world::base::{ActorId, EffectId, WorldError},
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Every live effect that has an `aura`, even one that is off for now. A client's world lists none.
    pub fn auras(&self) -> impl Iterator<Item = EffectRef<'_, K, C>> {
        self.state.in_range.auras().filter_map(|aura| self.effect(aura).ok())
    }

    /// Says that an actor is in range of an aura, whatever its team. The world works out whether it
    /// gets the effect, now and after any later change. Saying so twice changes nothing.
    ///
    /// # Errors
    /// If an id is stale, or the effect has no `aura`.
    pub fn enter_aura(&mut self, aura: EffectId, actor: ActorId) -> Result<(), WorldError> {
        self.check_aura(aura)?;
        self.view().actor(actor)?;
        self.operate(|engine| engine.enter_aura(aura, actor));
        Ok(())
    }

    /// Says that an actor is out of an aura's range. That changes nothing for the aura's holder, or for
    /// an actor that was not in range or has been despawned.
    ///
    /// # Errors
    /// If the effect has ended, or has no `aura`.
    pub fn leave_aura(&mut self, aura: EffectId, actor: ActorId) -> Result<(), WorldError> {
        self.check_aura(aura)?;
        self.operate(|engine| engine.leave_aura(aura, actor));
        Ok(())
    }

    /// Says that these actors are in range of an aura, and that no others are but its holder.
    ///
    /// # Errors
    /// As [`enter_aura`](Self::enter_aura).
    pub fn set_in_range(
        &mut self,
        aura: EffectId,
        actors: impl IntoIterator<Item = ActorId>,
    ) -> Result<(), WorldError> {
        self.check_aura(aura)?;
        let mut actors: Vec<ActorId> = actors.into_iter().chain([aura.actor]).collect();
        actors.iter().try_for_each(|&actor| self.view().actor(actor).map(drop))?;
        actors.sort_unstable();
        actors.dedup();
        let before = self.state.in_range.actors(aura);
        if actors == before {
            return Ok(());
        }
        for &actor in before.iter().filter(|actor| actors.binary_search(actor).is_err()) {
            self.operate(|engine| engine.leave_aura(aura, actor));
        }
        for &actor in actors.iter().filter(|actor| before.binary_search(actor).is_err()) {
            self.operate(|engine| engine.enter_aura(aura, actor));
        }
        Ok(())
    }

    fn check_aura(&self, aura: EffectId) -> Result<(), WorldError> {
        self.effect(aura)?;
        self.view().aura_def(aura).map(drop).ok_or(WorldError::NotAura)
    }
}
