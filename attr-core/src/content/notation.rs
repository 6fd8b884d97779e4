//! Magnitudes and lengths of time as people write them. What is displayed reads back the same.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use super::{Clock, Lifetime, Magnitude, Span, formula::number};
use crate::schema::{decimal::snap, names::nearest};

/// A unit's spellings, its clock, and its size as a fraction.
const UNITS: [(&[&str], Clock, f64, f64); 5] = [
    (&["s", "sec", "secs", "second", "seconds"], Clock::Seconds, 1.0, 1.0),
    (&["ms", "millisecond", "milliseconds"], Clock::Seconds, 1.0, 1000.0),
    (&["m", "min", "mins", "minute", "minutes"], Clock::Seconds, 60.0, 1.0),
    (&["h", "hour", "hours"], Clock::Seconds, 3600.0, 1.0),
    (&["turn", "turns"], Clock::Turns, 1.0, 1.0),
];

fn table(text: &str) -> Option<Vec<f64>> {
    let items = text.trim().strip_prefix('[')?.strip_suffix(']')?.trim();
    items.split_terminator(',').map(number).collect()
}

/// What is within the brackets, if one pair encloses all of `text`.
fn unbracketed(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let open = inner.chars().try_fold(0_usize, |open, c| match c {
        '(' => Some(open + 1),
        ')' => open.checked_sub(1),
        _ => Some(open),
    });
    open.map(|_| inner)
}

fn with_unit(text: &str) -> Option<Span> {
    let text = text.trim();
    let (amount, unit) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
    let &(_, clock, times, over) = UNITS
        .iter()
        .find(|(spellings, ..)| spellings.iter().any(|known| known.eq_ignore_ascii_case(unit)))?;
    // Otherwise the letters are the end of a name, as in `given.turns`.
    if !amount.ends_with([' ', ')', ']']) && number(amount).is_none() {
        return None;
    }
    let amount = amount.trim_end();
    let scaled = |number: f64| if times == over { number } else { snap(number * times / over, 0.0) };
    let amount = match Magnitude::from(unbracketed(amount).unwrap_or(amount)) {
        Magnitude::Number(number) => Magnitude::Number(scaled(number)),
        Magnitude::ByLevel(numbers) => Magnitude::ByLevel(numbers.into_iter().map(scaled).collect()),
        formula if times == over => formula,
        formula if times > over => format!("({formula}) * {times}").as_str().into(),
        formula => format!("({formula}) / {over}").as_str().into(),
    };
    Some(Span { amount, clock })
}

/// What is wrong with a time that was taken for a formula, if it is plainly not meant as one.
pub(super) fn time_fault(text: &str) -> Option<String> {
    let text = text.trim();
    let (amount, word) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    if amount.is_empty() {
        return nearest(word, ["instant", "forever", "infinite", "permanent"]).map(|_| {
            format!("`{word}` is not a time here; an effect's or ability's `duration` may be \"instant\" or \"forever\"")
        });
    }
    number(amount).filter(|_| !word.is_empty())?;
    // Short units, and `second` with a prefix, are a letter apart from units of another size.
    let is_alike = |unit: &&str| word.len() > 4 && word.to_lowercase().starts_with(&unit[..1]);
    Some(
        match nearest(
            word,
            UNITS.iter().flat_map(|(spellings, ..)| spellings.iter().copied()).filter(is_alike),
        ) {
            Some(near) => format!("unknown unit `{word:.40}`; did you mean `{near}`?"),
            None => format!("unknown unit `{word:.40}`; expected `s`, `ms`, `min`, `h` or `turns`"),
        },
    )
}

/// Reads a number, a percentage such as `30%`, a table such as `[1, 2, 3]`, or else a formula.
impl From<&str> for Magnitude {
    fn from(text: &str) -> Self {
        let plain = number(text).map(Self::Number).or_else(|| table(text).map(Self::ByLevel));
        plain.unwrap_or_else(|| Self::Formula(text.into()))
    }
}

/// Reads `250ms`, `2 min`, `3 turns`, `(1 + level) turns`, or else a magnitude in seconds.
impl From<&str> for Span {
    fn from(text: &str) -> Self {
        with_unit(text).unwrap_or_else(|| Self::seconds(text))
    }
}

/// Reads `instant`, `forever`, or else a [`Span`].
impl From<&str> for Lifetime {
    fn from(text: &str) -> Self {
        match text.trim() {
            word if word.eq_ignore_ascii_case("instant") => Self::Instant,
            word if word.eq_ignore_ascii_case("forever") => Self::Forever,
            _ => Self::For(text.into()),
        }
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if *number == 0.0 || (1e-6..1e15).contains(&number.abs()) => {
                write!(f, "{number}")
            }
            Self::Number(number) => write!(f, "{number:e}"),
            Self::ByLevel(numbers) => {
                f.write_str("[")?;
                for (place, &number) in numbers.iter().enumerate() {
                    write!(f, "{}{}", if place == 0 { "" } else { ", " }, Self::Number(number))?;
                }
                f.write_str("]")
            }
            Self::Formula(formula) => f.write_str(formula.text()),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = &self.amount;
        match (self.clock, amount) {
            (Clock::Seconds, Magnitude::Formula(_)) => write!(f, "{amount}"),
            (Clock::Seconds, Magnitude::Number(number)) if number.is_finite() => write!(f, "{amount}s"),
            (Clock::Seconds, _) => write!(f, "{amount} s"),
            (Clock::Turns, Magnitude::Formula(_)) => write!(f, "({amount}) turns"),
            (Clock::Turns, Magnitude::Number(1.0)) => f.write_str("1 turn"),
            (Clock::Turns, _) => write!(f, "{amount} turns"),
        }
    }
}

impl fmt::Display for Lifetime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instant => f.write_str("instant"),
            Self::For(span) => span.fmt(f),
            Self::Forever => f.write_str("forever"),
        }
    }
}
