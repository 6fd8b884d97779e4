//! Binary arithmetic that agrees with a designer's decimal arithmetic.
//!
//! `0.6_f32` is a little more than 0.6, so 100 less 60% would round down to 39. Amounts are
//! therefore widened to the decimal that was typed, and results that miss a decimal only by
//! rounding error are snapped to it.

const PLACES: f64 = 1e6;
/// From here on an `f64` times `PLACES` is too large for `nearest`.
const LARGE: f64 = 1e9;
/// 2^-48: some thirty `f64` rounding errors, and far below any difference that was meant.
const NOISE: f64 = 1.0 / (1_u64 << 48) as f64;
/// 2^-22: four `f32` rounding errors.
const F32_NOISE: f64 = 1.0 / (1 << 22) as f64;

/// Rounds half to even without a library call. Good below 2^51.
#[inline]
const fn nearest(x: f64) -> f64 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (x + SHIFT) - SHIFT
}

/// The short decimal that converts back to `x`, if there is one; else `x` exactly.
#[inline]
pub(crate) const fn widen(x: f32) -> f64 {
    let exact = x as f64;
    // Whole numbers are spared the division.
    if nearest(exact * 4.0) == exact * 4.0 {
        return exact;
    }
    // The most places at which no two decimals share an `f32`. With six, 16.7 would be 16.700001.
    let places = match x.abs() {
        ..16.0 => PLACES,
        ..128.0 => 1e5,
        ..1024.0 => 1e4,
        ..16_384.0 => 1e3,
        ..131_072.0 => 1e2,
        _ => 1e1,
    };
    let decimal = nearest(exact * places) / places;
    if decimal as f32 == x { decimal } else { exact }
}

/// The decimal of up to two places that a few steps of `f32` arithmetic missed to give `x`, if any.
pub(crate) fn mend_f32(x: f64) -> f64 {
    let error = (x.abs() * F32_NOISE).min(1.0 / 32.0);
    let mut decimals = [1.0, 1e1, 1e2].into_iter().map(|places| nearest(x * places) / places);
    decimals.find(|decimal| (x - decimal).abs() <= error).unwrap_or(x)
}

/// Moves `x` to the nearest six-place decimal if only rounding error parts them. `scale` is the
/// size of the largest term that went into `x`: a difference keeps its terms' error.
#[inline]
pub(crate) fn snap(x: f64, scale: f64) -> f64 {
    // Whole numbers, halves and the like are spared the division.
    if nearest(x * 64.0) == x * 64.0 {
        return x;
    }
    let target = if x.abs() < LARGE { nearest(x * PLACES) / PLACES } else { libm::round(x * 2.0) / 2.0 };
    // Capped, so that huge terms which cancel do not turn every result into noise.
    let error = (scale.abs().max(x.abs()) * NOISE).min(1e-4);
    if (x - target).abs() <= error { target } else { x }
}

/// `snap(saturate(x), scale)`, with one test for the usual case, in which neither does anything.
#[inline]
fn settle(x: f64, scale: f64) -> f64 {
    // An infinity gives NaN here.
    if nearest(x * 64.0) - x * 64.0 == 0.0 { x } else { snap(saturate(x), scale) }
}

/// `a + b`, as it would be in decimal.
#[inline]
pub(crate) fn sum(a: f64, b: f64) -> f64 {
    settle(a + b, a)
}

/// Turns an overflow into the largest finite number.
#[inline]
pub(crate) fn saturate(x: f64) -> f64 {
    x.clamp(f64::MIN, f64::MAX)
}

/// A product as it would be in decimal, and finite.
#[cfg(feature = "world")]
#[inline]
pub(crate) fn product(product: f64) -> f64 {
    settle(product, 0.0)
}

/// `a - b`, as it would be in decimal.
#[cfg(feature = "world")]
#[inline]
pub(crate) fn difference(a: f64, b: f64) -> f64 {
    if b == 0.0 {
        a
    } else if a == b {
        0.0
    } else {
        sum(a, -b)
    }
}
