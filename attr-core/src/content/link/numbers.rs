//! Checks each number against the range that its key declares.

use alloc::{format, string::String};

use super::Linker;
use crate::content::{
    Clock, Magnitude, ProblemKind, Segment, Span,
    notation::time_fault,
    part::{Rule, RuleSet},
    walk::Site,
};

/// The most ability slots.
const MAX_SLOTS: u32 = 256;
/// The most projectiles in one volley.
pub(crate) const MAX_PROJECTILES: u32 = 1024;
/// The world's clock counts whole nanoseconds.
const SHORTEST: f64 = 1e-9;

/// What `number` should have been, if it is outside the range of its key. `default` is the range of a
/// key that declares none.
fn range_fault(site: &Site, default: Rule, number: f64) -> Option<&'static str> {
    let is = |range| if site.rules.has_any(RuleSet::RANGES) { site.is(range) } else { range == default };
    match number {
        _ if !number.is_finite() => Some("a finite number"),
        ..0.0 if is(Rule::NotNegative) => Some("0 or more"),
        ..SHORTEST if is(Rule::Positive) => Some("more than 0"),
        ..1.0 if is(Rule::FromOne) => Some("1 or more"),
        _ if is(Rule::Fraction) && !(0.0..=1.0).contains(&number) => {
            Some("from 0 to 1, such as 0.3 or \"30%\"")
        }
        _ => None,
    }
}

/// What a message calls the number at `site`.
fn subject(site: &Site) -> String {
    match site.path.iter().rfind(|segment| !matches!(segment, Segment::Item(_))) {
        Some(Segment::Key(key)) => format!("`{key}`"),
        _ => "this".into(),
    }
}

/// The first fault in any number that `magnitude` is known to give.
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
    pub(super) fn count(&mut self, site: &Site, count: u32) {
        if !site.is(Rule::SlotCount) {
            self.check_range(site, &f64::from(count).into(), |number| {
                range_fault(site, Rule::FromOne, number)
            });
        } else if count > MAX_SLOTS {
            self.error(ProblemKind::Limit, &site.path, format!("{count} is above the limit of {MAX_SLOTS}"));
        }
    }

    pub(super) fn magnitude(&mut self, site: &Site, magnitude: &mut Magnitude) {
        self.compile(site, magnitude);
        self.check_range(site, magnitude, |number| range_fault(site, Rule::Finite, number));
        if site.is(Rule::VolleySize) {
            let is_cut = |count| (count > f64::from(MAX_PROJECTILES)).then_some("1024 or less");
            self.warn_if_adjusted(site, magnitude, is_cut, "the rest of the volley is left out");
        }
    }

    pub(super) fn span(&mut self, site: &Site, span: &mut Span) {
        let reported = self.problems.len();
        self.compile(site, &mut span.amount);
        if let Magnitude::Formula(formula) = &span.amount
            && self.problems.len() > reported
            && let Some(fault) = time_fault(formula.text())
        {
            self.problems.truncate(reported);
            self.error(ProblemKind::Formula, &site.path, fault);
        }
        if span.clock == Clock::Turns && site.is(Rule::HoldTime) {
            let message = format!(
                "a key is held for a time, so {} cannot count turns; write one such as \"1.5s\"",
                subject(site)
            );
            return self.error(ProblemKind::OutOfRange, &site.path, message);
        }
        self.check_range(site, &span.amount, |number| {
            let is_fractional = span.clock == Clock::Turns && libm::floor(number) != number;
            range_fault(site, Rule::Positive, number).or(is_fractional.then_some("a whole number of turns"))
        });
        if span.clock == Clock::Seconds && site.is(Rule::Interval) {
            let is_raised = |seconds| (SHORTEST..1e-3).contains(&seconds).then_some("1 ms or more");
            self.warn_if_adjusted(site, &span.amount, is_raised, "it is raised to 1 ms");
        }
    }

    /// Warns of a number that the world will not use as it is written.
    fn warn_if_adjusted(
        &mut self,
        site: &Site,
        magnitude: &Magnitude,
        fault: impl Fn(f64) -> Option<&'static str>,
        outcome: &str,
    ) {
        if let Some(fault) = first_fault(magnitude, fault) {
            let message = format!("{} {fault}; {outcome}", subject(site));
            self.warn(ProblemKind::OutOfRange, &site.path, message);
        }
    }

    fn compile(&mut self, site: &Site, magnitude: &mut Magnitude) {
        if let Magnitude::Formula(formula) = magnitude {
            self.formula(site, formula);
        }
    }

    fn check_range(
        &mut self,
        site: &Site,
        magnitude: &Magnitude,
        fault: impl Fn(f64) -> Option<&'static str>,
    ) {
        if let Some(fault) = first_fault(magnitude, fault) {
            let message = format!("{} {fault}", subject(site));
            self.error(ProblemKind::OutOfRange, &site.path, message);
        }
    }
}
