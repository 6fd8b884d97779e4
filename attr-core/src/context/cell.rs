//! A context's field with its type erased, so that the derive writes no logic.

use alloc::vec::Vec;
use core::any::Any;

use postcard::ser_flavors::Flavor;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    ContextFault,
    reader::{self, Limits, Translate, UNCHANGED},
};

/// A field that can be sent and saved.
#[diagnostic::on_unimplemented(
    message = "a context cannot send or save `{Self}`",
    label = "needs `Serialize`, `Deserialize` and `PartialEq`",
    note = "derive those, or mark the field `#[context(skip)]`"
)]
pub trait Cell: Any {
    /// Itself. Generated code converts through this, so that a wrong type gives one error.
    fn erase(&self) -> &dyn Cell;

    /// As [`erase`](Self::erase).
    fn erase_mut(&mut self) -> &mut dyn Cell;

    /// Whether `other` has the same type and value.
    fn equals(&self, other: &dyn Cell) -> bool;

    /// Appends the value.
    ///
    /// # Errors
    /// If `read` would refuse it. Some of it may have been appended.
    fn write(&self, out: &mut Vec<u8>, limits: Limits) -> Result<(), ContextFault>;

    /// Replaces the value with the one at the start of `bytes`, and moves past that.
    ///
    /// # Errors
    /// If there is none within `limits`.
    fn read(
        &mut self,
        bytes: &mut &[u8],
        limits: Limits,
        translate: Translate<'_>,
    ) -> Result<(), ContextFault>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + PartialEq + 'static> Cell for T {
    fn erase(&self) -> &dyn Cell {
        self
    }

    fn erase_mut(&mut self) -> &mut dyn Cell {
        self
    }

    fn equals(&self, other: &dyn Cell) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn write(&self, out: &mut Vec<u8>, limits: Limits) -> Result<(), ContextFault> {
        let start = out.len();
        postcard::serialize_with_flavor(self, Append(out)).map_err(|_| ContextFault::Unsupported)?;
        // Reading it back holds both ends to one rule, and blames the end that made the value.
        let mut written = &out[start..];
        match reader::read::<T>(&mut written, limits, UNCHANGED) {
            Ok(_) if written.is_empty() => Ok(()),
            Ok(_) | Err(ContextFault::Truncated | ContextFault::Malformed) => Err(ContextFault::Unsupported),
            Err(fault) => Err(fault),
        }
    }

    fn read(
        &mut self,
        bytes: &mut &[u8],
        limits: Limits,
        translate: Translate<'_>,
    ) -> Result<(), ContextFault> {
        reader::read(bytes, limits, translate).map(|value| *self = value)
    }
}

struct Append<'a>(&'a mut Vec<u8>);

impl Flavor for Append<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
