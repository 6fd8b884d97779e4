//! Why a value was refused.

use alloc::vec::Vec;
use core::{error::Error, fmt};

use super::{Brief, UnknownName};

/// Why a read or write of an attribute was refused. The call changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AttributeError {
    /// No attribute has that name.
    Unknown(UnknownName),
    /// The enum has the attribute, but this struct does not.
    #[non_exhaustive]
    Missing {
        /// The attribute's name.
        attribute: &'static str,
        /// The struct's name.
        struct_name: &'static str,
    },
    /// The field cannot hold the value.
    OutOfRange(RangeError),
    /// The number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// The attribute's name.
        attribute: &'static str,
    },
    /// A pool takes no modifiers.
    #[non_exhaustive]
    ModifierOnPool {
        /// The pool's name.
        attribute: &'static str,
    },
    /// Only a pool can be spent and refilled.
    #[non_exhaustive]
    NotAPool {
        /// The attribute's name.
        attribute: &'static str,
    },
    /// Spending a negative amount would be a gain.
    #[non_exhaustive]
    NegativeCost {
        /// The pool's name.
        attribute: &'static str,
    },
    /// The pool holds less than the cost.
    #[non_exhaustive]
    CannotAfford {
        /// The pool's name.
        attribute: &'static str,
        /// What was asked for.
        cost: f64,
        /// What the pool holds above its minimum.
        available: f64,
    },
    /// All 2^32 − 1 modifier handles have been issued, and none is ever reused.
    OutOfHandles,
}

impl fmt::Display for AttributeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(error) => error.fmt(f),
            Self::Missing { attribute, struct_name } => {
                write!(f, "{struct_name} has no attribute {attribute}")
            }
            Self::OutOfRange(error) => error.fmt(f),
            Self::NotFinite { attribute } => write!(f, "{attribute} was given NaN or infinity"),
            Self::ModifierOnPool { attribute } => {
                write!(
                    f,
                    "{attribute} is a pool and takes no modifiers; modify its maximum, or spend and refill it"
                )
            }
            Self::NotAPool { attribute } => write!(f, "{attribute} is not a pool"),
            Self::NegativeCost { attribute } => write!(f, "cannot spend a negative amount of {attribute}"),
            Self::CannotAfford { attribute, cost, available } => {
                write!(f, "needs {} {attribute}, but has {}", Brief(*cost), Brief(*available))
            }
            Self::OutOfHandles => f.write_str("every modifier handle has been issued"),
        }
    }
}

impl Error for AttributeError {}

impl From<UnknownName> for AttributeError {
    fn from(error: UnknownName) -> Self {
        Self::Unknown(error)
    }
}

impl From<RangeError> for AttributeError {
    fn from(error: RangeError) -> Self {
        Self::OutOfRange(error)
    }
}

/// A value that its field cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RangeError {
    /// The field's name.
    pub field: &'static str,
    /// The attribute's name.
    pub attribute: &'static str,
    /// The value that was refused.
    pub value: f64,
    /// What is wrong with it.
    pub fault: RangeFault,
}

/// What is wrong with the value in a [`RangeError`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RangeFault {
    /// It is below this minimum.
    Below(f64),
    /// It is above this maximum.
    Above(f64),
    /// It is NaN.
    NotANumber,
    /// It has a fraction, and the field is an integer.
    NotWhole,
}

impl fmt::Display for RangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}, ", self.attribute, Brief(self.value))?;
        match self.fault {
            RangeFault::Below(min) => write!(f, "below its minimum of {}", Brief(min)),
            RangeFault::Above(max) => write!(f, "above its maximum of {}", Brief(max)),
            RangeFault::NotANumber => f.write_str("which is not a number"),
            RangeFault::NotWhole => f.write_str("but must be a whole number"),
        }
    }
}

impl Error for RangeError {}

/// Every field of a struct that is out of range.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidationError(pub(super) Vec<RangeError>);

impl ValidationError {
    /// The faults, in declaration order. There is at least one.
    #[must_use]
    pub fn errors(&self) -> &[RangeError] {
        &self.0
    }
}

impl fmt::Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.0.iter().enumerate() {
            write!(f, "{}{error}", if index == 0 { "" } else { "; " })?;
        }
        Ok(())
    }
}

impl Error for ValidationError {}
