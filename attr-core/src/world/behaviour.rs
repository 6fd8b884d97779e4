//! The game's own code behind an effect, an ability or the rules of combat.

use super::{AbilityRef, ActorRef, Calculation, Cause, Event, World, WorldError};
use crate::{AttributeType, EffectContext};

/// Code that content names in a `behaviour` key. Every method has a default that does nothing.
///
/// A behaviour keeps no state and reads none but the world's, or clones and saves would differ.
/// It runs on the server alone.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Behaviour<K: AttributeType, C: EffectContext = ()>: Send + Sync + 'static {
    /// Hears each event and cue of its effect, ability or launch, and of each hit and death that it
    /// had a say in, even if that topic is turned off. While its effect is active, it also hears of
    /// the holder's values, depleted pools, tags, turns and hits, once however many instances there are.
    ///
    /// It runs once the step that raised the event is complete, and before the next deadline.
    /// Events that it raises in turn are heard after it returns.
    ///
    /// # Errors
    /// An error is recorded as a [`Fault`](super::Fault) event.
    fn on_event(&self, world: &mut World<K, C>, event: &Event<K, C>) -> Result<(), WorldError> {
        Ok(())
    }

    /// Changes a hit that its effect's holder deals, after `combat.outgoing`.
    fn outgoing(&self, hit: &mut Calculation<'_, K, C>) {}

    /// Changes a hit after `combat.calculation`: any hit if it is the combat behaviour, or else
    /// one that its effect or ability deals.
    fn calculate(&self, hit: &mut Calculation<'_, K, C>) {}

    /// Changes a hit that its effect's holder takes, after `combat.incoming`.
    fn incoming(&self, hit: &mut Calculation<'_, K, C>) {}

    /// Whether its ability may be cast; or any ability, if it is the combat behaviour. It is asked
    /// at the start, and again at commit if there was a cast time.
    fn allow_cast(&self, ability: AbilityRef<'_, K, C>, cause: &Cause<K, C>) -> bool {
        true
    }

    /// Keeps its effect's holder alive, or anyone if it is the combat behaviour, by returning what
    /// the vital pool is to be left with.
    fn prevent_death(&self, actor: ActorRef<'_, K, C>, cause: &Cause<K, C>) -> Option<K::Value> {
        None
    }
}
