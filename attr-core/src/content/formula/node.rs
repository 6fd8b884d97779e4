//! A compiled formula, and its evaluation.

use alloc::{boxed::Box, sync::Arc};

use super::{Inputs, Variable, named::Points};
use crate::schema::decimal::{snap, sum};

#[derive(Debug)]
pub(super) enum Node {
    Number(f64),
    Read(Variable<'static>),
    Given(Box<str>),
    Random,
    Unary(Unary, Box<Node>),
    /// Left to right. A run of operators is one node, so only brackets add to a tree's depth.
    Run(Box<Node>, Box<[(Binary, Node)]>),
    Compare(Comparison, Box<[Node; 2]>),
    If(Box<[Node; 3]>),
    All(Box<[Node]>),
    Any(Box<[Node]>),
    Lookup(Arc<Points>, Box<Node>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Unary {
    Negate,
    Not,
    Abs,
    Sqrt,
    Exp,
    Ln,
    Floor,
    Ceil,
    Round,
    /// Its operand, in decimal arithmetic.
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Pow,
    /// It has the sign of the divisor, as in a spreadsheet.
    Remainder,
    /// A random number between the two.
    Between,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Node {
    /// `DECIMAL` holds beneath a rounding or a comparison, where an error in the last bit would
    /// show. Elsewhere its cost is spared.
    #[inline(always)]
    pub(super) fn value<const DECIMAL: bool>(&self, inputs: &mut impl Inputs) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Read(variable) => inputs.read(*variable),
            _ => self.compute::<DECIMAL>(inputs),
        }
    }

    fn compute<const DECIMAL: bool>(&self, inputs: &mut impl Inputs) -> f64 {
        match self {
            Self::Number(_) | Self::Read(_) => self.value::<DECIMAL>(inputs),
            Self::Given(name) => inputs.read(Variable::Given(name)),
            Self::Random => inputs.random(),
            Self::Unary(function, operand) => match function {
                Unary::Negate => -operand.value::<DECIMAL>(inputs),
                Unary::Not => f64::from(!operand.holds(inputs)),
                Unary::Abs => operand.value::<DECIMAL>(inputs).abs(),
                Unary::Sqrt => libm::sqrt(operand.value::<DECIMAL>(inputs)),
                Unary::Exp => libm::exp(operand.value::<DECIMAL>(inputs)),
                Unary::Ln => libm::log(operand.value::<DECIMAL>(inputs)),
                Unary::Floor => libm::floor(operand.decimal(inputs)),
                Unary::Ceil => libm::ceil(operand.decimal(inputs)),
                Unary::Round => libm::round(operand.decimal(inputs)),
                Unary::Exact => operand.decimal(inputs),
            },
            Self::Run(first, rest) => {
                let mut a = first.value::<DECIMAL>(inputs);
                for (operator, operand) in rest {
                    let b = operand.value::<DECIMAL>(inputs);
                    a = match operator {
                        Binary::Add if DECIMAL => sum(a, b),
                        Binary::Subtract if DECIMAL => sum(a, -b),
                        Binary::Add => a + b,
                        Binary::Subtract => a - b,
                        Binary::Multiply => a * b,
                        Binary::Divide => a / b,
                        // `f64::min` leaves the sign of a zero to the platform.
                        Binary::Min if b < a || a.is_nan() => b,
                        Binary::Max if b > a || a.is_nan() => b,
                        Binary::Min | Binary::Max => a,
                        Binary::Pow => libm::pow(a, b),
                        Binary::Remainder => sum(a, -b * libm::floor(snap(a / b, 0.0))),
                        Binary::Between => a + (b - a) * inputs.random(),
                    };
                }
                a
            }
            Self::Compare(comparison, sides) => {
                let (a, b) = (sides[0].value::<true>(inputs), sides[1].value::<true>(inputs));
                let gap = if a == b { 0.0 } else { sum(a, -b) };
                f64::from(match comparison {
                    Comparison::Less => gap < 0.0,
                    Comparison::AtMost => gap <= 0.0,
                    Comparison::Equal => gap == 0.0,
                    Comparison::Unequal => gap != 0.0,
                    Comparison::AtLeast => gap >= 0.0,
                    Comparison::Greater => gap > 0.0,
                })
            }
            Self::If(parts) => parts[if parts[0].holds(inputs) { 1 } else { 2 }].value::<DECIMAL>(inputs),
            Self::All(parts) => f64::from(parts.iter().all(|part| part.holds(inputs))),
            Self::Any(parts) => f64::from(parts.iter().any(|part| part.holds(inputs))),
            Self::Lookup(points, x) => points.get(x.decimal(inputs)),
        }
    }

    fn decimal(&self, inputs: &mut impl Inputs) -> f64 {
        snap(self.value::<true>(inputs), 0.0)
    }

    fn holds(&self, inputs: &mut impl Inputs) -> bool {
        self.value::<true>(inputs).abs() > 0.0
    }

    /// The result, if working it out reads nothing.
    pub(super) fn constant(&self) -> Option<f64> {
        struct Probe(bool);

        impl Inputs for Probe {
            fn read(&mut self, _: Variable<'_>) -> f64 {
                self.random()
            }

            fn random(&mut self) -> f64 {
                self.0 = true;
                0.0
            }
        }

        let mut was_read = Probe(false);
        let result = self.value::<true>(&mut was_read);
        (!was_read.0).then_some(result)
    }

    /// Whether any branch reads a variable that `picks` picks.
    pub(super) fn reads_any(&self, picks: &dyn Fn(Variable<'_>) -> bool) -> bool {
        let any = |nodes: &[Self]| nodes.iter().any(|node| node.reads_any(picks));
        match self {
            Self::Number(_) | Self::Random => false,
            Self::Read(variable) => picks(*variable),
            Self::Given(name) => picks(Variable::Given(name)),
            Self::Unary(_, operand) | Self::Lookup(_, operand) => operand.reads_any(picks),
            Self::Run(first, rest) => {
                first.reads_any(picks) || rest.iter().any(|(_, node)| node.reads_any(picks))
            }
            Self::Compare(_, nodes) => any(&nodes[..]),
            Self::If(nodes) => any(&nodes[..]),
            Self::All(nodes) | Self::Any(nodes) => any(nodes),
        }
    }
}
