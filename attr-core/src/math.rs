//! Functions for formulas that give the same bits on every platform.
//!
//! The standard library's `powf`, `exp` and the like call the platform's maths library, whose
//! last digits differ between machines. That is enough to split a lockstep game or a replay.

use crate::schema::Float;

macro_rules! unary {
    ($($(#[$doc:meta])* $name:ident => $libm:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name<F: Float>(x: F) -> F {
            F::from_f64(libm::$libm(x.to_f64()))
        }
    )*};
}

unary! {
    /// The square root.
    sqrt => sqrt;
    /// `e` to the power of `x`.
    exp => exp;
    /// The natural logarithm.
    ln => log;
    /// The logarithm to base 2.
    log2 => log2;
    /// The logarithm to base 10.
    log10 => log10;
    /// The largest whole number that is not above `x`.
    floor => floor;
    /// The smallest whole number that is not below `x`.
    ceil => ceil;
    /// The nearest whole number; ties go away from zero.
    round => round;
    /// The sine of `x` radians.
    sin => sin;
    /// The cosine of `x` radians.
    cos => cos;
    /// The hyperbolic tangent, a smooth cap between -1 and 1.
    tanh => tanh;
}

/// `x` to the power of `exponent`.
#[must_use]
pub fn pow<F: Float>(x: F, exponent: F) -> F {
    F::from_f64(libm::pow(x.to_f64(), exponent.to_f64()))
}

/// `from` at a `share` of 0, `to` at 1, and a straight line through both.
#[must_use]
pub fn lerp<F: Float>(from: F, to: F, share: F) -> F {
    let share = share.to_f64();
    F::from_f64(from.to_f64() * (1.0 - share) + to.to_f64() * share)
}
