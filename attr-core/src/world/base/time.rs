//! Lengths and deadlines on the two clocks.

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

    /// A period is at least 1 ms or one turn, so that it cannot flood the clock. Its nanoseconds are
    /// rounded down, so that a whole number of periods never ends after the time that they add up to.
    #[inline]
    pub(crate) fn period(number: f64, clock: Clock) -> Self {
        // Lifts a product that float error left just below a whole number.
        const SLACK: f64 = 1.0 + 1.0 / (1_u64 << 50) as f64;
        match clock {
            Clock::Seconds => Self::new((number * 1e9 * SLACK) as u64, clock).at_least(MILLISECOND),
            Clock::Turns => Self::of(number, clock).at_least(1),
        }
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
pub(crate) struct Deadline {
    pub at: u64,
    pub clock: Clock,
}

impl Deadline {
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
    pub(crate) fn on(self, clock: Clock) -> Deadline {
        Deadline { at: if clock == Clock::Seconds { self.time } else { self.turn }, clock }
    }

    #[inline]
    pub(crate) fn after(self, length: Length) -> Deadline {
        self.on(length.clock).plus(length.amount)
    }

    #[inline]
    pub(crate) fn until(self, moment: Deadline) -> Length {
        Length::new(moment.at.saturating_sub(self.on(moment.clock).at), moment.clock)
    }
}

/// `parts` ticks in every `span`, spread so that the last falls exactly on its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ticker {
    pub next: Deadline,
    pub span: u64,
    pub parts: u32,
    /// Which part ends at `next`, from 0.
    pub part: u32,
}

impl Ticker {
    #[inline]
    pub(crate) fn new(now: Now, span: Length, parts: u32) -> Self {
        let span = span.at_least(1);
        let most = if span.clock == Clock::Seconds { span.amount } else { u64::MAX };
        let parts = u64::from(parts).clamp(1, most) as u32;
        let ticker = Self { next: now.on(span.clock), span: span.amount, parts, part: 0 };
        Self { next: ticker.next.plus(ticker.gap()), ..ticker }
    }

    /// Moves on to the tick after `next`.
    #[inline]
    pub(crate) fn step(&mut self) {
        self.part = self.part.saturating_add(1) % self.parts.max(1);
        self.next = self.next.plus(self.gap());
    }

    /// `pace`, but with the next tick of `old` if that is on the same clock.
    #[inline]
    pub(crate) fn following(old: Option<Self>, pace: Self) -> Self {
        match old.filter(|old| old.next.clock == pace.next.clock) {
            Some(old) if (old.span, old.parts) == (pace.span, pace.parts) => old,
            Some(old) => Self { next: old.next, ..pace },
            None => pace,
        }
    }

    #[inline]
    fn gap(&self) -> u64 {
        if self.parts <= 1 {
            return self.span.max(1);
        }
        let end = |part: u128| (u128::from(self.span) * part).div_ceil(self.parts.into());
        (end(u128::from(self.part) + 1) - end(self.part.into())) as u64
    }
}

impl Wait {
    /// Its length, unless that is 0.
    pub(crate) fn positive(self) -> Option<Length> {
        Some(Length::from(self)).filter(|length| length.amount > 0)
    }
}
