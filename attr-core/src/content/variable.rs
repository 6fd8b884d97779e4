//! Numbers that every actor has, declared in content.

use alloc::string::String;

use super::{Data, Magnitude};
use crate::schema::Replicate;

record! {
    /// A number that every actor has. It works where an attribute does: in formulas, `change`,
    /// modifiers, costs, scales and regeneration.
    pub struct ActorVariable {
        /// What it is until it is changed.
        default: one<Magnitude> [Finite, Public],
        /// The least that it can be.
        min: maybe<Magnitude> [Finite, Public],
        /// The most that it can be.
        max: maybe<Magnitude> [Finite, Public],
        /// The name that players see.
        label: one<String>,
        /// Text for tooltips.
        description: one<String>,
        /// What the game knows its picture by.
        icon: one<String>,
        /// Any values that the game wants to keep with it, by name.
        data: table<Data>,
        /// Which clients are sent it.
        replicate: one<Replicate>,
        /// Its earlier names, by which saves and reloads still find it.
        alias: list<String>,
    }
}

impl ActorVariable {
    /// Its default, minimum and maximum. The linker refuses any that is no plain number.
    pub(crate) fn numbers(&self) -> [f64; 3] {
        let or = |limit: &Option<Magnitude>, none| limit.as_ref().and_then(Magnitude::number).unwrap_or(none);
        [self.default.number().unwrap_or(0.0), or(&self.min, f64::MIN), or(&self.max, f64::MAX)]
    }
}
