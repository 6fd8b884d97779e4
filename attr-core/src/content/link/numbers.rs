//! The numbers that make sense in each place.

use alloc::{format, string::String};

use super::Linker;
use crate::content::{Clock, Magnitude, Path, Problem, ProblemKind, Span, notation::time_fault};

/// The most ability slots.
const MAX_SLOTS: u32 = 256;
/// The most projectiles in one volley.
pub(crate) const MAX_PROJECTILES: u32 = 1024;
/// The world's clock counts whole nanoseconds.
const SHORTEST: f64 = 1e-9;

#[derive(Clone, Copy)]
pub(super) enum Range {
    Any,
    NotNegative,
    Positive,
    FromOne,
    Share,
}

impl Range {
    fn fault(self, number: f64) -> Option<&'static str> {
        match self {
            _ if !number.is_finite() => Some("a finite number"),
            Self::NotNegative if number < 0.0 => Some("0 or more"),
            Self::Positive if number < SHORTEST => Some("more than 0"),
            Self::FromOne if number < 1.0 => Some("1 or more"),
            Self::Share if !(0.0..=1.0).contains(&number) => Some("from 0 to 1, such as 0.3 or \"30%\""),
            _ => None,
        }
    }
}

/// The first complaint about any number that `magnitude` is known to give.
fn first_fault(magnitude: &Magnitude, fault: impl Fn(f64) -> Option<&'static str>) -> Option<String> {
    let describe =
        |number: f64| Some(format!("must be {}, but is {}", fault(number)?, Magnitude::Number(number)));
    match magnitude {
        Magnitude::Number(number) => describe(*number),
        Magnitude::Formula(formula) => describe(formula.constant()?),
        Magnitude::ByLevel(numbers) if numbers.is_empty() => Some("needs a number for level 1".into()),
        Magnitude::ByLevel(numbers) => numbers
            .iter()
            .zip(1..)
            .find_map(|(&number, level)| Some(format!("{} at level {level}", describe(number)?))),
    }
}

impl Linker<'_> {
    pub(super) fn count(&mut self, path: &Path, count: u32) {
        match path.last_keys().1 {
            "slots" if count > MAX_SLOTS => {
                self.error(ProblemKind::Limit, path, format!("{count} is above the limit of {MAX_SLOTS}"));
            }
            "slots" => {}
            _ => self.within(path, &f64::from(count).into(), |number| Range::FromOne.fault(number)),
        }
    }

    pub(super) fn magnitude(&mut self, path: &Path, magnitude: &mut Magnitude) {
        let range = match path.last_keys() {
            (_, "chance" | "through_shields" | "share") => Range::Share,
            (_, "charges" | "count") => Range::FromOne,
            (_, "speed" | "range") => Range::Positive,
            (_, "radius" | "pierce" | "line" | "cone" | "carry_over")
            | ("damage" | "heal" | "shield" | "costs", "amount") => Range::NotNegative,
            _ => Range::Any,
        };
        self.compile(path, magnitude);
        self.within(path, magnitude, |number| range.fault(number));
        if path.last_keys() == ("projectiles", "count") {
            let is_cut = |count| (count > f64::from(MAX_PROJECTILES)).then_some("1024 or less");
            self.warn_of(path, magnitude, is_cut, "the rest of the volley is left out");
        }
    }

    pub(super) fn span(&mut self, path: &Path, span: &mut Span) {
        let range = match path.last_keys() {
            (_, "cast_time" | "notifies" | "delay" | "shorten") | ("cooldown", "duration") => {
                Range::NotNegative
            }
            _ => Range::Positive,
        };
        let reported = self.problems.len();
        self.compile(path, &mut span.amount);
        if let Magnitude::Formula(formula) = &span.amount
            && self.problems.len() > reported
            && let Some(fault) = time_fault(formula.text())
        {
            self.problems.truncate(reported);
            self.error(ProblemKind::Formula, path, fault);
        }
        if span.clock == Clock::Turns && path.last_keys().1 == "charge" {
            let message =
                "a key is held for a time, so `charge` cannot count turns; write one such as \"1.5s\"";
            return self.error(ProblemKind::OutOfRange, path, message);
        }
        self.within(path, &span.amount, |number| {
            let is_split = span.clock == Clock::Turns && libm::floor(number) != number;
            range.fault(number).or(is_split.then_some("a whole number of turns"))
        });
        if span.clock == Clock::Seconds && matches!(path.last_keys().1, "period" | "rehit") {
            let is_raised = |seconds| (SHORTEST..1e-3).contains(&seconds).then_some("1 ms or more");
            self.warn_of(path, &span.amount, is_raised, "it is raised to 1 ms");
        }
    }

    /// Warns of a number that the world will not use as it is written.
    fn warn_of(
        &mut self,
        path: &Path,
        magnitude: &Magnitude,
        fault: impl Fn(f64) -> Option<&'static str>,
        outcome: &str,
    ) {
        if let Some(fault) = first_fault(magnitude, fault) {
            let message = format!("`{}` {fault}; {outcome}", path.last_keys().1);
            self.problems.push(Problem::warning(ProblemKind::OutOfRange, path, message));
        }
    }

    fn compile(&mut self, path: &Path, magnitude: &mut Magnitude) {
        if let Magnitude::Formula(formula) = magnitude {
            self.formula(path, formula);
        }
    }

    fn within(&mut self, path: &Path, magnitude: &Magnitude, fault: impl Fn(f64) -> Option<&'static str>) {
        if let Some(fault) = first_fault(magnitude, fault) {
            let message = match path.last_keys().1 {
                "" => format!("this {fault}"),
                key => format!("`{key}` {fault}"),
            };
            self.error(ProblemKind::OutOfRange, path, message);
        }
    }
}
