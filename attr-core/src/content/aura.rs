//! Auras: effects that keep another effect on those near their holder.

use alloc::vec;

use super::{Affects, EffectName, Magnitude, Span};

record! {
    /// Keeps an effect on the actors that the game says are in range. Its holder always is.
    pub struct Aura {
        /// The effect. It lasts while the actor is in range, whatever its `duration`. Of several
        /// auras with one effect, only the strongest counts.
        // The linker records the whole aura as the application, with its `given`.
        effect: need<EffectName> [Reference],
        /// How far it reaches, for the game to read.
        radius: maybe<Magnitude> [NotNegative, Public],
        /// Who gets the effect, as seen from the aura's holder.
        affects: whole<Affects> = vec![Affects::Caster, Affects::Friendly],
        /// How long the effect stays after the aura has stopped reaching an actor.
        linger: maybe<Span> [NotNegative],
        /// Numbers that the effect's formulas read as `given.name`.
        given: table<Magnitude> [Finite, Given],
    }
}
