//! What the output of `#[derive(EffectContext)]` calls.

use core::marker::PhantomData;

use super::field::Shape;
pub use super::{ContextField, EffectContext, cell::Cell};
use crate::schema::Number;

/// A row of the table.
#[must_use]
pub const fn context_field(
    name: &'static str,
    aliases: &'static [&'static str],
    written_type: &'static str,
    shape: Shape,
    local: bool,
    max_len: usize,
) -> ContextField {
    ContextField { name, aliases, written_type, shape, local, max_len }
}

/// Fails the build if a field that was given a `max_len` has no length.
#[track_caller]
pub const fn check_max_len(shape: Shape) {
    assert!(
        matches!(shape, Shape::Data),
        "`max_len` caps a list, a map or a string, and this field has no length"
    );
}

/// Tells numbers from other types, through any alias: an inherent item is preferred to the one
/// from [`NotScalar`] wherever it applies.
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

impl<T: Scalar> Probe<T> {
    /// How the type is sent.
    pub const SHAPE: Shape = T::SHAPE;

    /// One arm of `EffectContext::__number`.
    #[inline]
    pub fn number(field: &T) -> f64 {
        field.number()
    }

    /// One arm of `EffectContext::__set_number`.
    #[inline]
    pub fn set_number(field: &mut T, value: f64) {
        if !value.is_nan() {
            *field = T::from_number(value);
        }
    }
}

/// [`Probe`]'s items for every other type.
pub trait NotScalar<T> {
    /// Through serde.
    const SHAPE: Shape = Shape::Data;

    /// Always 0.
    #[inline]
    fn number(_: &T) -> f64 {
        0.0
    }

    /// Does nothing.
    #[inline]
    fn set_number(_: &mut T, _: f64) {}
}

impl<T> NotScalar<T> for Probe<T> {}

/// A primitive number or a `bool`.
pub trait Scalar: Copy {
    /// Which it is.
    const SHAPE: Shape;

    /// The value as formulas read it.
    fn number(self) -> f64;

    /// The nearest value to a number that is not NaN.
    fn from_number(value: f64) -> Self;
}

impl<N: Number> Scalar for N {
    const SHAPE: Shape = Shape::Number(N::KIND);

    #[inline]
    fn number(self) -> f64 {
        self.to_f64()
    }

    #[inline]
    fn from_number(value: f64) -> Self {
        N::from_f64(if N::KIND.is_integer() { libm::round(value) } else { value })
    }
}

impl Scalar for bool {
    const SHAPE: Shape = Shape::Flag;

    #[inline]
    fn number(self) -> f64 {
        f64::from(self)
    }

    #[inline]
    fn from_number(value: f64) -> Self {
        value != 0.0
    }
}
