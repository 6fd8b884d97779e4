//! The enum that names a game's attributes.

use core::fmt::Debug;

use super::{Float, UnknownName, names::NameIndex};

/// An enum that names a game's attributes. Derive it; its hidden items may change in any release.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name attributes",
    note = "add `#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]` to `{Self}`"
)]
pub trait AttributeType: Copy + Eq + Debug + Send + Sync + 'static {
    /// The runtime's number type.
    type Value: Float;

    /// Every variant, in declaration order.
    const ALL: &'static [Self];

    /// The number of variants.
    const COUNT: usize = Self::ALL.len();

    /// The variant's place in [`ALL`](Self::ALL), whatever its discriminant.
    fn index(self) -> usize;

    /// The variant's identifier.
    fn name(self) -> &'static str {
        Self::__NAMES[self.index()]
    }

    /// Finds a variant, ignoring case, spaces and punctuation.
    ///
    /// # Errors
    /// If no variant has that name. The error suggests a near miss.
    fn from_name(name: &str) -> Result<Self, UnknownName> {
        match Self::__name_index().find(Self::__NAMES, name) {
            Some(index) => Ok(Self::ALL[index]),
            None => Err(UnknownName::new("attribute", name, Self::__NAMES.iter().copied())),
        }
    }

    /// `[Self::Value; COUNT]`
    #[doc(hidden)]
    type __Values: Array<Self::Value>;

    /// `[u32; COUNT.div_ceil(32)]`
    #[doc(hidden)]
    type __Bits: Array<u32>;

    #[doc(hidden)]
    const __NAMES: &'static [&'static str];

    #[doc(hidden)]
    fn __name_index() -> &'static NameIndex;
}

/// One number for each variant of `K`, by index.
pub(crate) type Values<K> = <K as AttributeType>::__Values;

/// An array whose length follows an enum.
pub trait Array<T>: Copy + Debug + PartialEq + AsRef<[T]> + AsMut<[T]> + Send + Sync + 'static {
    /// An array of zeros.
    fn zeroed() -> Self;
}

impl<T: Copy + Debug + Default + PartialEq + Send + Sync + 'static, const N: usize> Array<T> for [T; N] {
    #[inline]
    fn zeroed() -> Self {
        [T::default(); N]
    }
}
