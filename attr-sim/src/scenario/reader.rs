//! Reads typed values out of a scenario's tree, and collects every mistake.

use std::{cell::RefCell, fmt::Display, ops::RangeInclusive};

use attr_core::{
    content::{Clock, Magnitude, Problem, Span},
    schema::UnknownName,
};
use indexmap::IndexSet;

use super::document::{Node, Value};
use crate::{problem, setup::Time};

const MAX_PROBLEMS: usize = 1000;
/// The longest time, in seconds or turns: a day.
const MAX_TIME: f64 = 86_400.0;

/// A method that gives `None` has noted why. Its caller carries on, to find the other mistakes.
pub(crate) struct Reader {
    file: String,
    /// A set, since each variant meets the base's mistakes again.
    problems: RefCell<IndexSet<Problem>>,
}

impl Reader {
    pub(crate) fn new(file: &str) -> Self {
        Self { file: file.into(), problems: RefCell::default() }
    }

    pub(crate) fn note(&self, problem: Problem) {
        let mut problems = self.problems.borrow_mut();
        let is_first_error = || problem.is_error() && !has_errors(&problems);
        if problems.len() < MAX_PROBLEMS || is_first_error() {
            problems.insert(problem);
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        has_errors(&self.problems.borrow())
    }

    pub(crate) fn into_problems(self) -> Vec<Problem> {
        self.problems.into_inner().into_iter().collect()
    }

    pub(crate) fn error(&self, node: &Node, message: impl Display) {
        let line = Some(node.line).filter(|_| !node.key.is_empty());
        self.note(problem::at_key(&self.file, line, &node.key, message));
    }

    pub(crate) fn fail<T>(&self, node: &Node, message: impl Display) -> Option<T> {
        self.error(node, message);
        None
    }

    pub(crate) fn accept<T>(&self, node: &Node, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.error(node, error)).ok()
    }

    pub(crate) fn table<'a>(&self, node: &'a Node) -> Option<&'a [(String, Node)]> {
        if node.is_table() { Some(node.entries()) } else { self.fail(node, "expected a table") }
    }

    /// Checks that `node` is a table with no keys but these.
    pub(crate) fn record(&self, node: &Node, keys: &[&str]) -> Option<()> {
        for (name, value) in self.table(node)?.iter().filter(|(name, _)| !keys.contains(&name.as_str())) {
            self.error(value, unknown("key", name, keys.iter().copied()));
        }
        Some(())
    }

    pub(crate) fn need<'a>(&self, node: &'a Node, key: &str) -> Option<&'a Node> {
        node.get(key).or_else(|| self.fail(node, format_args!("`{key}` is missing")))
    }

    pub(crate) fn text<'a>(&self, node: &'a Node) -> Option<&'a str> {
        if let Value::Text(text) = &node.value {
            Some(text)
        } else {
            self.fail(node, "expected text in quotes")
        }
    }

    pub(crate) fn flag(&self, node: &Node) -> Option<bool> {
        if let Value::Flag(flag) = node.value {
            Some(flag)
        } else {
            self.fail(node, "expected true or false")
        }
    }

    /// The place of the node's text among `known`.
    pub(crate) fn choice<'a>(
        &self,
        node: &Node,
        noun: &'static str,
        known: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Option<usize> {
        let (name, known) = (self.text(node)?, known.into_iter());
        known.clone().position(|it| it == name).or_else(|| self.fail(node, unknown(noun, name, known)))
    }

    /// A number, or a percentage such as `"20%"`.
    pub(crate) fn number(&self, node: &Node, range: RangeInclusive<f64>) -> Option<f64> {
        let number = match &node.value {
            Value::Integer(number) => *number as f64,
            Value::Float(number) => *number,
            Value::Text(text) if let Magnitude::Number(number) = text.as_str().into() => number,
            _ => f64::NAN,
        };
        let (&low, &high) = (range.start(), range.end());
        match number {
            _ if range.contains(&number) => Some(number),
            _ if !number.is_finite() => self.fail(node, "expected a number"),
            _ if number < low => self.fail(node, format_args!("{number} is below the minimum of {low}")),
            _ => self.fail(node, format_args!("{number} is above the maximum of {high}")),
        }
    }

    pub(crate) fn finite(&self, node: &Node) -> Option<f64> {
        self.number(node, -1e30..=1e30)
    }

    pub(crate) fn whole(&self, node: &Node, range: RangeInclusive<u32>) -> Option<u32> {
        let number = self.number(node, f64::from(*range.start())..=f64::from(*range.end()))?;
        if number.fract() == 0.0 { Some(number as u32) } else { self.fail(node, "expected a whole number") }
    }

    /// A time and its clock. A bare number is on the clock `bare`.
    pub(crate) fn span(&self, node: &Node, bare: Clock) -> Option<(Time, Clock)> {
        let (amount, clock) = match &node.value {
            Value::Text(text) => match Span::from(text.as_str()) {
                Span { amount: Magnitude::Number(amount), clock, .. } => {
                    (node.with(Value::Float(amount)), clock)
                }
                _ => return self.fail(node, r#"expected a time, such as 90, "2 min" or "40 turns""#),
            },
            _ => (node.clone(), bare),
        };
        let amount = self.number(&amount, 0.0..=MAX_TIME)?;
        if clock == Clock::Turns && amount.fract() != 0.0 {
            return self.fail(node, "expected a whole number of turns");
        }
        Some((Time::of(amount), clock))
    }

    /// A time on the fight's clock.
    pub(crate) fn time(&self, node: &Node, clock: Clock) -> Option<Time> {
        match self.span(node, clock)? {
            (time, given) if given == clock => Some(time),
            (_, Clock::Turns) => self.fail(node, "this is in turns, where seconds are counted"),
            _ => self.fail(node, "this is in seconds, but the fight's `length` is in turns"),
        }
    }

    /// A time between repeats, which is at least 1 ms.
    pub(crate) fn period(&self, node: &Node, clock: Clock) -> Option<Time> {
        let time = Some(self.time(node, clock)?).filter(|time| time.amount() >= 0.001);
        time.or_else(|| self.fail(node, "it must be at least 1 ms, or 1 turn"))
    }
}

fn has_errors(problems: &IndexSet<Problem>) -> bool {
    problems.iter().any(Problem::is_error)
}

/// Suggests the nearest name, or else lists them all if they are few.
pub(crate) fn unknown<'a>(noun: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.collect();
    let error = UnknownName::new(noun, name, known.iter().copied());
    if error.suggestion().is_none() && (1..=20).contains(&known.len()) {
        format!("{error}; expected one of: {}", known.join(", "))
    } else {
        error.to_string()
    }
}
