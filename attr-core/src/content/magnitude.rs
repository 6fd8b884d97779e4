//! Amounts and lengths of time.

use alloc::vec::Vec;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Formula, Inputs, Reads, Variable};

/// An amount that may depend on the level, the actors or the caller.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Magnitude {
    /// Always the same.
    Number(f64),
    /// One number for each level from 1 up. The first and last hold beyond the ends.
    ByLevel(Vec<f64>),
    /// Worked out each time.
    Formula(Formula),
}

impl Magnitude {
    #[inline]
    pub(crate) fn evaluate(&self, inputs: &mut impl Inputs) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::ByLevel(numbers) => {
                let place = (inputs.read(Variable::Level) as usize).saturating_sub(1);
                numbers.get(place).or(numbers.last()).copied().unwrap_or(0.0)
            }
            Self::Formula(formula) => formula.evaluate(inputs),
        }
    }

    /// The key of its random stream, if it was given one.
    pub(crate) fn stream(&self) -> Option<u32> {
        if let Self::Formula(formula) = self { formula.stream.map(u32::from) } else { None }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The attributes and facts that it reads.
    pub(crate) fn inputs(&self) -> Vec<Variable<'static>> {
        if let Self::Formula(formula) = self { formula.inputs() } else { Vec::new() }
    }

    /// The chance of a reaction that rises with each failure, and averages `average`.
    #[must_use]
    pub fn pseudo(average: impl Into<Self>) -> Self {
        Self::Formula(alloc::format!("pseudo({})", average.into()).as_str().into())
    }

    #[inline]
    pub(crate) fn reads(&self) -> Reads {
        if let Self::Formula(formula) = self { formula.reads() } else { Reads::default() }
    }
}

impl Default for Magnitude {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl From<f64> for Magnitude {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// It takes the decimal that was typed, so `0.1_f32` is 0.1.
impl From<f32> for Magnitude {
    fn from(number: f32) -> Self {
        Self::Number(crate::schema::Number::to_f64(number))
    }
}

impl From<i32> for Magnitude {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl<const N: usize> From<[f64; N]> for Magnitude {
    fn from(numbers: [f64; N]) -> Self {
        Self::ByLevel(numbers.into())
    }
}

/// What a [`Span`] counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clock {
    /// Seconds of the world's time.
    #[default]
    Seconds,
    /// One actor's turns. The turn in which the count starts is not one of them.
    Turns,
}

/// A length of time, or a number of turns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// How many seconds or turns.
    pub amount: Magnitude,
    /// Which of the two.
    pub clock: Clock,
}

impl Span {
    /// A length of time.
    #[must_use]
    pub fn seconds(amount: impl Into<Magnitude>) -> Self {
        Self { amount: amount.into(), clock: Clock::Seconds }
    }

    /// A number of turns.
    #[must_use]
    pub fn turns(amount: impl Into<Magnitude>) -> Self {
        Self { amount: amount.into(), clock: Clock::Turns }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::seconds(1)
    }
}

impl From<f64> for Span {
    fn from(seconds: f64) -> Self {
        Self::seconds(seconds)
    }
}

impl From<i32> for Span {
    fn from(seconds: i32) -> Self {
        Self::seconds(seconds)
    }
}

impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        Self::seconds(duration.as_secs_f64())
    }
}

/// How long an effect, or an ability's active phase, lasts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Lifetime {
    /// It happens and is over.
    #[default]
    Instant,
    /// It ends by itself.
    For(Span),
    /// It lasts until something ends it.
    Forever,
}

macro_rules! lifetime_from {
    ($($type:ty),*) => {$(
        impl From<$type> for Lifetime {
            fn from(span: $type) -> Self {
                Self::For(span.into())
            }
        }
    )*};
}

lifetime_from!(Span, Duration, f64, i32);
