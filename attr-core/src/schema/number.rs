//! The primitive types that fields and the runtime may have.

use core::fmt::{self, Debug, Display};

use serde::{Serialize, de::DeserializeOwned};

use super::decimal;

mod sealed {
    pub trait Sealed {}
}

/// A primitive number type, which an attribute field may have.
#[diagnostic::on_unimplemented(
    message = "an attribute must be a primitive number, and `{Self}` is not",
    label = "not a number",
    note = "remove `#[attribute]` to leave this field alone"
)]
pub trait Number:
    sealed::Sealed + Copy + Default + PartialOrd + Debug + Display + Send + Sync + 'static
{
    /// Which type this is.
    const KIND: NumberKind;

    /// The number as a designer would have typed it: `0.1_f32` gives `0.1_f64`.
    fn to_f64(self) -> f64;

    /// The nearest value of a float type, or the whole part for an integer type. It saturates.
    fn from_f64(value: f64) -> Self;

    /// As `F::from_f64(self.to_f64())`, but free between two `f32`s.
    #[doc(hidden)]
    #[inline(always)]
    fn convert<F: Float>(self) -> F {
        F::from_f64(self.to_f64())
    }
}

/// The runtime's number type: `f32`, or `f64` after `#[attribute(value = f64)]`.
#[diagnostic::on_unimplemented(message = "the runtime's number type must be `f32` or `f64`")]
pub trait Float: Number + Serialize + DeserializeOwned {
    /// Whether it is neither NaN nor infinite.
    fn is_finite(self) -> bool;

    #[doc(hidden)]
    fn from_f32(value: f32) -> Self;
}

macro_rules! numbers {
    ($($kind:ident $type:ident)*; $($float_kind:ident $float:ident)*) => {
        /// The type of an attribute field.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum NumberKind {
            $(#[doc = concat!("`", stringify!($type), "`")] $kind,)*
            $(#[doc = concat!("`", stringify!($float), "`")] $float_kind,)*
        }

        impl NumberKind {
            /// The type's name in Rust.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => stringify!($type),)*
                    $(Self::$float_kind => stringify!($float),)*
                }
            }

            /// The lowest and highest finite values, to the nearest `f64`.
            pub(crate) const fn range(self) -> (f64, f64) {
                match self {
                    $(Self::$kind => ($type::MIN as f64, $type::MAX as f64),)*
                    $(Self::$float_kind => ($float::MIN as f64, $float::MAX as f64),)*
                }
            }
        }

        $(
            impl sealed::Sealed for $type {}

            impl Number for $type {
                const KIND: NumberKind = NumberKind::$kind;

                #[inline]
                fn to_f64(self) -> f64 {
                    let near = self as f64;
                    // 2^53 + 1 must not pass for a bound of 2^53.
                    if size_of::<Self>() >= 8 && near as Self != self {
                        if near > 0.0 { near.next_up() } else { near.next_down() }
                    } else {
                        near
                    }
                }

                #[inline]
                fn from_f64(value: f64) -> Self {
                    value as Self
                }
            }
        )*

        $(impl sealed::Sealed for $float {})*
    };
}

numbers! {
    U8 u8 U16 u16 U32 u32 U64 u64 U128 u128 Usize usize
    I8 i8 I16 i16 I32 i32 I64 i64 I128 i128 Isize isize;
    F32 f32 F64 f64
}

impl Number for f32 {
    const KIND: NumberKind = NumberKind::F32;

    #[inline]
    fn to_f64(self) -> f64 {
        decimal::widen(self)
    }

    #[inline]
    fn from_f64(value: f64) -> Self {
        (value as f32).clamp(f32::MIN, f32::MAX)
    }

    #[inline(always)]
    fn convert<F: Float>(self) -> F {
        F::from_f32(self)
    }
}

impl Float for f32 {
    #[inline]
    fn is_finite(self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn from_f32(value: f32) -> Self {
        value
    }
}

impl Float for f64 {
    #[inline]
    fn is_finite(self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn from_f32(value: f32) -> Self {
        decimal::widen(value)
    }
}

impl Number for f64 {
    const KIND: NumberKind = NumberKind::F64;

    #[inline]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline]
    fn from_f64(value: f64) -> Self {
        decimal::saturate(value)
    }
}

impl NumberKind {
    /// Whether the type holds whole numbers only.
    #[must_use]
    pub const fn is_integer(self) -> bool {
        !matches!(self, Self::F32 | Self::F64)
    }

    /// For a float type, the end of the whole numbers that it holds without a gap.
    pub(crate) const fn last_exact(self) -> f64 {
        (1_u64 << if matches!(self, Self::F32) { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS }) as f64
    }

    /// `value` with no more precision than this type has, so that 0.1 equals a bound of 0.1.
    pub(crate) const fn represent(self, value: f64) -> f64 {
        match self {
            Self::F32 if value.abs() <= f32::MAX as f64 => decimal::widen(value as f32),
            _ => value,
        }
    }
}

impl Display for NumberKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Prints a number briefly: a widened `f32` without its false digits, a huge one with an exponent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Brief(pub(crate) f64);

impl Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let narrow = self.0 as f32;
        let huge = self.0.abs() >= 1e16;
        let is_f32 = f64::from(narrow) == self.0 && (huge || self.0.abs() < 16_777_216.0);
        match (is_f32, huge) {
            (true, true) => fmt::LowerExp::fmt(&narrow, f),
            (true, false) => Display::fmt(&narrow, f),
            (false, true) => fmt::LowerExp::fmt(&self.0, f),
            (false, false) => Display::fmt(&self.0, f),
        }
    }
}
