//! The little language of designers' formulas.

mod node;
mod parse;
mod preview;
mod token;

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;

use node::Node;
pub(super) use parse::{Fault, Scope};

use crate::schema::decimal::saturate;

/// A formula such as `20 + 0.5 * source.Attack`. It is compiled when its content is checked.
///
/// Two formulas are equal if their texts are.
#[derive(Clone, Default)]
pub struct Formula {
    text: Box<str>,
    root: Option<Arc<Node>>,
    reads: Reads,
}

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
}

impl Formula {
    /// The formula as it was written.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The result is finite: NaN gives 0, and an overflow saturates.
    #[inline]
    pub(crate) fn evaluate(&self, inputs: &mut impl Inputs) -> f64 {
        let result = self.root.as_ref().map_or(0.0, |root| root.value::<false>(inputs));
        if result.is_nan() { 0.0 } else { saturate(result) }
    }

    /// Whether any branch reads a variable that `picks` picks.
    #[cfg(feature = "net")]
    pub(crate) fn reads_any(&self, picks: &dyn Fn(Variable<'_>) -> bool) -> bool {
        self.root.as_ref().is_some_and(|root| root.reads_any(picks))
    }

    #[inline]
    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    /// Binds it to the names of `scope`, and gives whatever is wrong with it.
    pub(super) fn compile(&mut self, scope: &mut impl Scope) -> Vec<Fault> {
        let (root, reads, faults) = parse::parse(&self.text, scope);
        (self.root, self.reads) = (root.map(Arc::new), reads);
        faults
    }

    /// Its result, if it is compiled and reads nothing. This one may be NaN or infinite.
    pub(super) fn constant(&self) -> Option<f64> {
        self.root.as_ref()?.constant()
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
