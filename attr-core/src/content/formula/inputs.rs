//! What a formula can read.

use super::Fact;

/// A number that a formula can read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Variable<'a> {
    /// `source.X`, by attribute index.
    Source(usize),
    /// `target.X`, by attribute index.
    Target(usize),
    /// `ability.X`, by the index of its `StatName`.
    Stat(usize),
    /// `context.X`, by the field's place.
    Context(usize),
    /// `given.X`
    Given(&'a str),
    Hit(HitNumber),
    Level,
    Stacks,
    /// The seconds for which a charged ability was held.
    Held,
    /// The number of the cast's latest notify, from 1.
    Combo,
    /// How many launches led to this one.
    Chain,
    /// From the cause's origin to its point.
    Distance,
    Fact(Fact),
}

/// `hit.X`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitNumber {
    /// The amount at this point of the pipeline; afterwards, what reached the shields.
    Amount,
    Requested,
    Mitigated,
    Absorbed,
    Dealt,
    Overkill,
}

/// Where a formula's variables come from.
pub(crate) trait Inputs {
    fn read(&mut self, variable: Variable<'_>) -> f64;

    /// A number from 0 up to 1, but never 1.
    fn random(&mut self) -> f64;
}

/// What a compiled magnitude depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads {
    pub(crate) stacks: bool,
    pub(crate) random: bool,
    pub(crate) source: bool,
    pub(crate) target: bool,
    /// It is `pseudo(…)`.
    pub(crate) pseudo: bool,
}
