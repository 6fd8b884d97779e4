//! Read-only views of actors, effects, abilities and launches.

/// Views are copied freely, whatever their type parameters.
macro_rules! copyable {
    ($name:ident) => {
        impl<K: AttributeType, C: EffectContext> Clone for $name<'_, K, C> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<K: AttributeType, C: EffectContext> Copy for $name<'_, K, C> {}
    };
}

mod ability;
mod actor;
mod effect;
mod explanation;
mod launch;
mod stat;
mod variable;

pub use ability::{AbilityRef, CastStage, Charges, Countdown, Price};
pub use actor::ActorRef;
pub use effect::EffectRef;
pub use explanation::ActorExplanation;
pub use launch::LaunchRef;
pub use stat::StatExplanation;
pub use variable::VariableExplanation;
