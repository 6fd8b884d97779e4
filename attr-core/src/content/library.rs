//! All of a game's definitions.

use alloc::vec::Vec;

use super::{Ability, AbilityName, Combat, Effect, Regeneration, TagName};

record! {
    /// A game's definitions, from Rust or from any number of files.
    pub struct Content {
        /// Every tag. Declaring `Status.Control.Stun` declares `Status.Control` and `Status` too.
        tags: list<TagName>,
        /// The rules that every hit follows.
        combat: one<Combat>,
        /// The pools that refill by themselves.
        regeneration: list<Regeneration>,
        /// The number of ability slots that each actor has.
        slots: one<u32> = 8_u32,
        /// The effects, by name.
        effects: table<Effect>,
        /// The abilities, by name.
        abilities: table<Ability>,
        /// Lists of abilities that are granted together, by name.
        ability_sets: table<Vec<AbilityName>>,
    }
}
