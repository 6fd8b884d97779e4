//! Which of the instances that several auras give one actor count. The others are suspended.

use smallvec::SmallVec;

use super::{modifiers::Held, state::LiveEffect};
use crate::{
    AttributeType, EffectContext,
    content::StackPer,
    world::{
        base::{ActorId, EffectId, Rng, Serial},
        defs::EffectFlags,
        engine::Engine,
        view::WorldView,
    },
};

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Its `stacking.strength`, or else the size of its first modifier, or else its level.
    fn strength(self, live: &LiveEffect<K, C>) -> Option<f64> {
        let effect = self.rules.effect(live.def);
        match (
            effect.stacking.as_ref().and_then(|stacking| stacking.strength.as_ref()),
            effect.modifiers.first(),
        ) {
            (Some(strength), _) => self.context(&live.cause, None, 1).number(strength, &mut { Rng::UNKNOWN }),
            (None, Some(modifier)) => self.held(live, &modifier.amount, Held::Modifier(0)).map(f64::abs),
            (None, None) => Some(live.cause.level.into()),
        }
    }

    /// Whether it is from an aura, and as many stronger rivals as its stack limit are there. In a tie
    /// the older is stronger.
    #[inline(never)]
    pub(super) fn is_outranked(self, id: EffectId) -> Option<bool> {
        let effects = &self.state.actors.get(id.actor)?.effects;
        let Some(live) = effects.get(id.serial).filter(|live| live.is_from_aura()) else {
            return Some(false);
        };
        let stacking = self.rules.effect(live.def).stacking.as_ref();
        let (mut room, per) =
            stacking.map_or((1, StackPer::Target), |stacking| (stacking.limit, stacking.per));
        let rivals = effects.iter().filter(|rival| {
            (rival.def == live.def && rival.serial != live.serial && rival.is_from_aura())
                && (per == StackPer::Target || rival.cause.instigator == live.cause.instigator)
        });
        for rival in rivals {
            let (own, theirs) = (self.strength(live)?, self.strength(rival)?);
            room -= u32::from(theirs > own || (theirs == own && rival.serial < live.serial));
            if room == 0 {
                return Some(true);
            }
        }
        Some(false)
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Resumes and suspends the effects that auras have given the actor, in that order, so that a tag
    /// which two of them grant is never lost in between.
    #[inline(never)]
    pub(super) fn rank_aura_effects(&mut self, actor: ActorId) -> Option<()> {
        let given = self.own(actor)?.effects.iter().filter(|live| live.is_from_aura());
        let mut given: SmallVec<[_; 8]> = given.map(|live| (live.is_active, live.serial)).collect();
        given.sort_unstable();
        given.iter().for_each(|&(_, serial)| _ = self.enforce(EffectId { actor, serial }));
        // Their conditions were judged midway, on tags and values that may change back before the flush.
        let effects = &mut self.state.actors.get_mut(actor)?.effects;
        let has_conditions = |&(_, serial): &(bool, Serial)| {
            effects.get(serial).is_some_and(|live| live.flags.has(EffectFlags::CONDITIONS))
        };
        if given.iter().any(has_conditions) {
            effects.judge_all();
        }
        Some(())
    }
}
