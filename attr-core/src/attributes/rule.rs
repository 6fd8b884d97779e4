//! The value rule. Every value and every explanation comes from the one [`Sums`].

use super::{handle::Group, modifier::Operator};
use crate::schema::{Float, NumberKind, decimal};

/// What the value rule needs to know of a modifier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Term {
    pub operator: Operator,
    pub amount: f64,
    pub layer: i8,
    pub group: Option<Group>,
}

/// Of one attribute's terms in the same contest, only the strongest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Contest {
    layer: i8,
    operator: Operator,
    group: Group,
    is_penalty: bool,
}

impl Term {
    #[inline]
    pub(super) fn contest(&self) -> Option<Contest> {
        let group = self.group.filter(|_| self.operator != Operator::Set)?;
        let is_penalty = self.operator.is_relative() && self.amount < 0.0;
        Some(Contest { layer: self.layer, operator: self.operator, group, is_penalty })
    }

    /// Whether it is stronger than a term in the same contest. In a tie the older one counts.
    pub(super) fn beats(&self, rival: &Self) -> bool {
        match self.operator {
            Operator::AtLeast => self.amount > rival.amount,
            Operator::AtMost => self.amount < rival.amount,
            _ => self.amount.abs() > rival.amount.abs(),
        }
    }
}

/// A value on its way through the rule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Running {
    pub value: f64,
    /// The size of the largest term that went into `value`, or 0 if no arithmetic made it.
    pub scale: f64,
}

impl Running {
    #[inline]
    pub(super) fn exactly(value: f64) -> Self {
        Self { value, scale: 0.0 }
    }

    /// The value as decimal arithmetic would have it.
    #[inline]
    pub(super) fn snapped<V: Float>(self) -> f64 {
        if hides_error::<V>(self.value) || self.scale == 0.0 {
            self.value
        } else {
            decimal::snap(self.value, self.scale)
        }
    }
}

/// Whether narrowing to `V` drops the rounding error in `value`, so that it need not be snapped.
/// It does not near 0, where 100 × 1.1 - 110 would leave a trace.
#[inline(always)]
fn hides_error<V: Float>(value: f64) -> bool {
    V::KIND == NumberKind::F32 && value.abs() >= 1.0 / 1024.0
}

/// What one layer did.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerTrace {
    pub layer: i8,
    /// The `at_least` that raised the value.
    pub raised_to: Option<f64>,
    /// The `at_most` that lowered the value.
    pub lowered_to: Option<f64>,
    pub result: Running,
}

impl LayerTrace {
    /// The layer and its result.
    pub(super) fn outcome<V: Float>(&self) -> (i8, V) {
        (self.layer, V::from_f64(self.result.snapped::<V>()))
    }
}

/// One layer's terms, gathered by operator.
#[derive(Clone, Copy)]
struct Sums {
    add: f64,
    multi: f64,
    final_multi: f64,
    compound: f64,
    final_add: f64,
    set: Option<f64>,
    at_least: f64,
    at_most: f64,
    /// The largest flat amount, whose rounding error survives if others cancel it.
    flat_scale: f64,
    /// The product of the compound factors above 1, likewise.
    compound_scale: f64,
}

/// `f64::max` spends instructions on NaN, which no term is.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

impl Sums {
    const EMPTY: Self = Self {
        add: 0.0,
        multi: 0.0,
        final_multi: 0.0,
        compound: 1.0,
        final_add: 0.0,
        set: None,
        at_least: f64::MIN,
        at_most: f64::MAX,
        flat_scale: 0.0,
        compound_scale: 1.0,
    };

    #[inline(always)]
    fn gather(&mut self, Term { operator, amount, .. }: Term) {
        match operator {
            Operator::Add => {
                self.add += amount;
                self.flat_scale = larger(self.flat_scale, amount.abs());
            }
            Operator::Multi => self.multi += amount,
            Operator::FinalMulti => self.final_multi += amount,
            Operator::Compound => {
                self.compound = smaller(self.compound * larger(1.0 + amount, 0.0), f64::MAX);
                self.compound_scale *= larger(1.0 + amount, 1.0);
            }
            Operator::FinalAdd => {
                self.final_add += amount;
                self.flat_scale = larger(self.flat_scale, amount.abs());
            }
            Operator::Set => self.set = Some(amount),
            Operator::AtLeast => self.at_least = larger(self.at_least, amount),
            Operator::AtMost => self.at_most = smaller(self.at_most, amount),
        }
    }

    /// `guard` is applied to every number that may have overflowed.
    #[inline(always)]
    fn arithmetic(&self, base: f64, guard: impl Fn(f64) -> f64) -> f64 {
        let factor = |shares: f64| guard(larger(1.0 + shares, 0.0));
        let inner = guard(guard(base * factor(self.multi)) + guard(self.add));
        let scaled = guard(guard(inner * factor(self.final_multi)) * self.compound);
        guard(scaled + guard(self.final_add))
    }

    #[inline(always)]
    fn scale(&self, base: Running) -> f64 {
        let growth = |shares: f64| larger(1.0 + shares, 1.0);
        let inner = larger(base.value.abs(), base.scale) * growth(self.multi) + self.flat_scale;
        inner * growth(self.final_multi) * self.compound_scale
    }

    #[inline(always)]
    fn apply(&self, layer: i8, base: Running) -> LayerTrace {
        let exactly = Running::exactly;
        let computed =
            || Running { value: self.arithmetic(base.value, decimal::saturate), scale: self.scale(base) };
        let mut result = self.set.map_or_else(computed, exactly);
        let raised_to = (result.value < self.at_least).then_some(self.at_least);
        result = raised_to.map_or(result, exactly);
        let lowered_to = (result.value > self.at_most).then_some(self.at_most);
        result = lowered_to.map_or(result, exactly);
        LayerTrace { layer, raised_to, lowered_to, result }
    }
}

/// As [`evaluate`] and then [`Running::snapped`], for the usual case: bonuses and penalties in
/// layer 0, and no overflow. With the rest ruled out it takes half the time.
#[inline(always)]
pub(super) fn evaluate_usual<V: Float>(base: f64, terms: impl Iterator<Item = Term>) -> Option<f64> {
    let (mut sums, mut is_bare) = (Sums::EMPTY, true);
    for term in terms {
        if term.layer != 0 || !term.operator.is_relative() {
            return None;
        }
        sums.gather(term);
        is_bare = false;
    }
    let value = sums.arithmetic(base, |x| x);
    match V::KIND {
        _ if !value.is_finite() => None,
        NumberKind::F32 => (hides_error::<V>(value) || value == 0.0).then_some(value),
        _ if is_bare => Some(base),
        _ => Some(Running { value, scale: sums.scale(Running::exactly(base)) }.snapped::<V>()),
    }
}

/// Runs the rule over the terms that count, which come by layer and then in order of addition.
#[inline(always)]
pub(super) fn evaluate(
    base: f64,
    mut terms: impl Iterator<Item = Term>,
    mut observe: impl FnMut(LayerTrace),
) -> Running {
    let mut running = Running::exactly(base);
    let mut next = terms.next();
    while let Some(Term { layer, .. }) = next {
        let mut sums = Sums::EMPTY;
        while let Some(term) = next.filter(|term| term.layer == layer) {
            sums.gather(term);
            next = terms.next();
        }
        let trace = sums.apply(layer, running);
        observe(trace);
        running = trace.result;
    }
    running
}
