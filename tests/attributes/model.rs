//! The value rule and the pool policies, written as naively as the manual states them.

use std::{
    collections::BTreeSet,
    ops::{Add, Mul},
};

use attr_core::prelude::*;

use crate::characters::Stat;

/// An exact number in lowest terms, so that the model has no rounding error to share.
#[derive(Clone, Copy, Debug)]
pub struct Fraction(i128, i128);

impl Fraction {
    const ZERO: Self = Self(0, 1);
    const ONE: Self = Self(1, 1);

    fn new(numerator: i128, denominator: i128) -> Self {
        let (mut divisor, mut rest) = (denominator, numerator.abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self(numerator / divisor, denominator / divisor)
    }

    /// The decimal of two places that `value` stands for.
    pub fn of(value: f32) -> Self {
        Self::new((f64::from(value) * 100.0).round() as i128, 100)
    }

    fn max(self, other: Self) -> Self {
        if self.0 * other.1 >= other.0 * self.1 { self } else { other }
    }

    fn min(self, other: Self) -> Self {
        if self.0 * other.1 <= other.0 * self.1 { self } else { other }
    }

    pub fn down(self) -> f32 {
        self.0.div_euclid(self.1) as f32
    }

    pub fn nearest(self) -> f32 {
        ((2 * self.0.abs() + self.1) / (2 * self.1) * self.0.signum()) as f32
    }

    pub fn to_f32(self) -> f32 {
        (self.0 as f64 / self.1 as f64) as f32
    }
}

impl Add for Fraction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.0 * other.1 + other.0 * self.1, self.1 * other.1)
    }
}

impl Mul for Fraction {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.0 * other.0, self.1 * other.1)
    }
}

/// The amounts that count, of modifiers with one attribute and layer, oldest first.
fn counted(modifiers: &[Modifier<Stat>], operator: Operator) -> Vec<Fraction> {
    let amounts = |group| {
        let chosen =
            modifiers.iter().filter(move |each| each.operator() == operator && each.group() == group);
        chosen.map(|each| Fraction::of(each.amount()))
    };
    let groups: BTreeSet<Group> = modifiers.iter().filter_map(Modifier::group).collect();
    let strongest = groups.into_iter().flat_map(|group| {
        [Fraction::max, Fraction::min].map(|pick| amounts(Some(group)).fold(Fraction::ZERO, pick))
    });
    amounts(None).chain(strongest).collect()
}

/// The rule's result before rounding and the range. `live` is oldest first.
pub fn value(attribute: Stat, base: f32, live: &[Modifier<Stat>]) -> Fraction {
    let own = || live.iter().copied().filter(|each| each.attribute() == attribute);
    let layers: BTreeSet<i8> = own().map(|each| each.layer()).collect();
    layers.into_iter().fold(Fraction::of(base), |base, layer| {
        let modifiers: Vec<_> = own().filter(|each| each.layer() == layer).collect();
        let sum = |operator| counted(&modifiers, operator).into_iter().fold(Fraction::ZERO, Add::add);
        let factor = |share| (Fraction::ONE + share).max(Fraction::ZERO);
        let compound =
            counted(&modifiers, Operator::Compound).into_iter().map(factor).fold(Fraction::ONE, Mul::mul);
        let inner = base * factor(sum(Operator::Multi)) + sum(Operator::Add);
        let computed = inner * factor(sum(Operator::FinalMulti)) * compound + sum(Operator::FinalAdd);

        let all = |operator| {
            modifiers
                .iter()
                .filter(move |each| each.operator() == operator)
                .map(|each| Fraction::of(each.amount()))
        };
        let set = all(Operator::Set).next_back().unwrap_or(computed);
        all(Operator::AtMost).fold(all(Operator::AtLeast).fold(set, Fraction::max), Fraction::min)
    })
}

/// Three pools under one maximum, which is above 0: clamped, `keep_ratio` and `grow`.
#[derive(Debug)]
pub struct Pools {
    pub amounts: [f64; 3],
    pub max: f64,
    pub debt: f64,
}

impl Pools {
    pub fn follow(&mut self, max: f64) {
        let ([clamped, ratio, grow], gain) = (self.amounts, max - self.max);
        let grown = if gain > 0.0 { grow + (gain - self.debt).max(0.0) } else { grow.min(max) };
        self.debt += (grown - grow) - gain;
        self.amounts = [clamped.min(max), ratio / self.max * max, grown];
        self.max = max;
    }

    pub fn add(&mut self, amount: f64) {
        self.amounts = self.amounts.map(|held| (held + amount).clamp(0.0, self.max));
    }

    pub fn refill(&mut self) {
        (self.amounts, self.debt) = ([self.max; 3], 0.0);
    }
}
