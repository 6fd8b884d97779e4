//! Lengths and moments on the two clocks.

use core::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{content::Clock, schema::Brief};

/// The clock stops here, after 292 years.
pub(crate) const END_OF_TIME: u64 = 1 << 63;
/// 146 years. Longer waits are cut to this, so that no deadline overflows.
const LONGEST: u64 = 1 << 62;
pub(crate) const MILLISECOND: u64 = 1_000_000;

/// A length of time, or a number of one actor's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wait {
    /// Time on the world's clock.
    Time(Duration),
    /// Whole turns to come. One that is under way is not among them.
    Turns(u32),
}

impl Wait {
    /// The number of seconds or of turns.
    #[must_use]
    pub fn amount(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Turns(turns) => turns.into(),
        }
    }
}

impl From<Duration> for Wait {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{} s", Brief(libm::ceil(time.as_nanos() as f64 / 1e7) / 100.0)),
            Self::Turns(1) => f.write_str("1 turn"),
            Self::Turns(turns) => write!(f, "{turns} turns"),
        }
    }
}

/// A number of nanoseconds or of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Length {
    pub amount: u64,
    pub clock: Clock,
}

impl Length {
    #[inline]
    pub(crate) fn new(amount: u64, clock: Clock) -> Self {
        Self { amount: amount.min(LONGEST), clock }
    }

    /// Rounds seconds or turns to the nearest whole unit. A negative number is 0.
    #[inline]
    pub(crate) fn of(number: f64, clock: Clock) -> Self {
        let units = if clock == Clock::Seconds { number * 1e9 } else { number };
        Self::new((units + 0.5) as u64, clock)
    }

    /// Deadlines lie strictly ahead, so nothing can hold the clock at one instant.
    #[inline]
    pub(crate) fn at_least(self, amount: u64) -> Self {
        Self { amount: self.amount.max(amount), ..self }
    }

    /// Its amount on `clock`, which is nothing if it counts the other.
    pub(crate) fn on(self, clock: Clock) -> u64 {
        if self.clock == clock { self.amount } else { 0 }
    }
}

impl From<Wait> for Length {
    fn from(wait: Wait) -> Self {
        match wait {
            Wait::Time(time) => Self::new(time.as_nanos().try_into().unwrap_or(LONGEST), Clock::Seconds),
            Wait::Turns(turns) => Self::new(turns.into(), Clock::Turns),
        }
    }
}

impl From<Length> for Wait {
    fn from(length: Length) -> Self {
        match length.clock {
            Clock::Seconds => Self::Time(Duration::from_nanos(length.amount)),
            Clock::Turns => Self::Turns(length.amount.try_into().unwrap_or(u32::MAX)),
        }
    }
}

/// A nanosecond of the world's clock, or the end of an actor's turn with this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub at: u64,
    pub clock: Clock,
}

impl Moment {
    #[inline]
    pub(crate) fn plus(self, amount: u64) -> Self {
        Self { at: self.at.saturating_add(amount), ..self }
    }
}

/// Where the two clocks stand for one actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Now {
    pub time: u64,
    /// The number of turns that it has begun.
    pub turn: u64,
}

impl Now {
    #[inline]
    pub(crate) fn on(self, clock: Clock) -> Moment {
        Moment { at: if clock == Clock::Seconds { self.time } else { self.turn }, clock }
    }

    #[inline]
    pub(crate) fn after(self, length: Length) -> Moment {
        self.on(length.clock).plus(length.amount)
    }

    #[inline]
    pub(crate) fn until(self, moment: Moment) -> Length {
        Length::new(moment.at.saturating_sub(self.on(moment.clock).at), moment.clock)
    }
}

/// `parts` ticks in every `span`, spread so that the last falls exactly on its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ticker {
    pub next: Moment,
    pub span: u64,
    pub parts: u32,
    /// Which part ends at `next`, from 0.
    pub part: u32,
}

impl Ticker {
    pub(crate) fn new(now: Now, span: Length, parts: u32) -> Self {
        let span = span.at_least(1);
        let most = if span.clock == Clock::Seconds { span.amount } else { u64::MAX };
        let parts = u64::from(parts).clamp(1, most) as u32;
        let ticker = Self { next: now.on(span.clock), span: span.amount, parts, part: 0 };
        Self { next: ticker.next.plus(ticker.gap()), ..ticker }
    }

    /// Moves on to the tick after `next`.
    pub(crate) fn step(&mut self) {
        self.part = self.part.saturating_add(1) % self.parts.max(1);
        self.next = self.next.plus(self.gap());
    }

    /// Takes the pace of `other` from the next tick on.
    pub(crate) fn keep_pace_with(&mut self, other: Self) {
        if self.next.clock != other.next.clock {
            *self = other;
        } else if (self.span, self.parts) != (other.span, other.parts) {
            *self = Self { next: self.next, ..other };
        }
    }

    fn gap(&self) -> u64 {
        if self.parts <= 1 {
            return self.span.max(1);
        }
        let end = |part: u128| (u128::from(self.span) * part).div_ceil(self.parts.into());
        (end(u128::from(self.part) + 1) - end(self.part.into())) as u64
    }
}
