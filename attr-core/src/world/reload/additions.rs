//! The stats and variables that new content declares, and that live state does not have yet.

use super::held_ids;
use crate::{
    AttributeType, EffectContext,
    world::{
        actor::state::Role,
        base::{AbilityId, AbilityIndex, ActorId, Cause, EffectId, LaunchId, SharedCause},
        engine::Engine,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Gives the actor's casts their new stats, and its effects their new stats and variables.
    pub(super) fn complete_actor(&mut self, id: ActorId) -> Option<()> {
        let actor = self.state.actors.get(id).filter(|actor| actor.role == Role::Authority)?;
        let (effects, abilities) = held_ids(id, actor);
        for effect in effects {
            self.complete_effect(effect);
            self.start_variables(effect);
        }
        abilities.into_iter().for_each(|ability| _ = self.complete_cast(ability));
        Some(())
    }

    fn complete_effect(&mut self, id: EffectId) -> Option<()> {
        let cause = &self.state.effect(id)?.cause;
        // Further down a chain, its stats may be those of another ability.
        let granted = self.state.ability(cause.ability.filter(|_| cause.captured.chain == 0)?)?;
        self.touch_effect(id)?.cause = self.with_new_stats(cause, granted.def)?;
        Some(())
    }

    fn complete_cast(&mut self, id: AbilityId) -> Option<()> {
        let granted = self.state.ability(id)?;
        let cause = self.with_new_stats(&granted.cast.as_ref()?.cause, granted.def)?;
        self.touch_ability(id)?.cast.as_mut()?.cause = cause;
        Some(())
    }

    pub(super) fn complete_launch(&mut self, id: LaunchId) -> Option<()> {
        let launch = self.state.launches.get(id)?;
        self.state.launches.get_mut(id)?.cause = self.with_new_stats(&launch.cause, launch.def)?;
        Some(())
    }

    /// `cause` with the stats that `def` has gained since they were captured, if there are any.
    fn with_new_stats(&self, cause: &Cause<K, C>, def: AbilityIndex) -> Option<SharedCause<K, C>> {
        let caster = cause.instigator.and_then(|id| self.state.actors.get(id));
        let granted =
            cause.ability.and_then(|id| self.state.ability(id)).filter(|granted| granted.def == def);
        let mut stats = self.view().stats(def, granted, caster, cause);
        stats.retain(|(stat, _)| cause.stat(*stat).is_none());
        stats.first()?;
        let mut cause = cause.clone();
        cause.captured.stats.extend(stats);
        Some(SharedCause::new(cause))
    }
}
