//! Numbers as a designer reads them.

use std::fmt;

use attr_core::schema::Unit;

/// What an `f32` is sure to hold. Whole digits are never dropped.
const DIGITS: i32 = 6;

/// A number in its unit, without the noise of binary fractions.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    value: f64,
    /// The size of the numbers that it came from, which decides how many decimals mean anything.
    scale: f64,
    unit: Unit,
}

impl Shown {
    pub(crate) fn new(value: f64, unit: Unit) -> Self {
        Self { value, scale: value.abs(), unit }
    }

    pub(crate) fn difference(from: f64, to: f64, unit: Unit) -> Self {
        Self { value: to - from, scale: from.abs().max(to.abs()), unit }
    }
}

/// `{:+}` gives it a sign.
impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.value.is_finite() {
            return self.value.fmt(f);
        }
        let (factor, suffix) = if self.unit == Unit::Percent { (100.0, "%") } else { (1.0, "") };
        let whole_digits = (self.scale * factor).log10().floor() + 1.0;
        let decimals = (f64::from(DIGITS) - whole_digits).clamp(0.0, 15.0) as usize;
        let text = format!("{:.decimals$}", (self.value * factor).abs());
        let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
        let sign = match text {
            "0" => "",
            _ if self.value < 0.0 => "-",
            _ if f.sign_plus() => "+",
            _ => "",
        };
        write!(f, "{sign}{text}{suffix}")
    }
}
