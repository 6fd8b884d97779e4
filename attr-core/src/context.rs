//! A game's own data that travels with effects, hits and abilities.
//!
//! ```
//! use attr_core::prelude::*;
//!
//! #[derive(EffectContext, Clone, Debug, PartialEq)]
//! struct Shot {
//!     through_shield: bool,
//!     #[context(default = 1.0)]
//!     shield_multiplier: f32,
//! }
//!
//! let mut bytes = Vec::new();
//! Shot { through_shield: true, ..Shot::default() }.encode(&mut bytes)?;
//! assert_eq!(bytes, [0b01]);
//! # Ok::<(), attr_core::context::ContextError>(())
//! ```

mod cell;
mod error;
mod field;
pub(crate) mod generated;
mod reader;
mod saved;

use alloc::vec::Vec;
use core::fmt::Debug;

pub use attr_derive::EffectContext;
pub use error::{ContextError, ContextFault};
pub use field::ContextField;
pub(crate) use saved::SavedContext;

use cell::Cell;
use field::Shape;
use reader::Limits;

/// A struct that travels, typed, beside the built-in context. Derive it; its hidden items may
/// change in any release. A game with no context uses `()`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an effect context",
    note = "add `#[derive(EffectContext, Clone, Debug, PartialEq)]` to `{Self}`"
)]
pub trait EffectContext: Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The fields in declaration order, without those marked `skip`.
    const FIELDS: &'static [ContextField];

    /// Appends one presence bit for each field that is sent, then each of them that differs from
    /// its default. A `bool` is its bit alone.
    ///
    /// # Errors
    /// If [`decode`](Self::decode) would refuse the result. `out` is then as it was.
    fn encode(&self, out: &mut Vec<u8>) -> Result<(), ContextError> {
        let start = out.len();
        let defaults = Self::default();
        out.resize(start + sent::<Self>().count().div_ceil(8), 0);
        for (bit, (place, field)) in sent::<Self>().enumerate() {
            let cell = self.__cell(place);
            if cell.equals(defaults.__cell(place)) {
                continue;
            }
            out[start + bit / 8] |= 1 << (bit % 8);
            if field.shape != Shape::Flag
                && let Err(fault) = cell.write(out, Limits::wire(field))
            {
                out.truncate(start);
                return Err(ContextError::in_field(field, fault));
            }
        }
        Ok(())
    }

    /// Reads what [`encode`](Self::encode) wrote, and moves `bytes` past it. Every field that was
    /// not sent returns to its default, `local` and `skip` ones too.
    ///
    /// # Errors
    /// If the bytes are cut short or malformed, or hold NaN, an infinity or an over-long list.
    /// Neither `self` nor `bytes` changes then.
    fn decode(&mut self, bytes: &mut &[u8]) -> Result<(), ContextError> {
        let count = sent::<Self>().count();
        let (presence, mut rest) = bytes
            .split_at_checked(count.div_ceil(8))
            .ok_or(ContextError::in_presence(ContextFault::Truncated))?;
        let is_set = |bit: usize| presence[bit / 8] >> (bit % 8) & 1 == 1;
        if (count..presence.len() * 8).any(is_set) {
            return Err(ContextError::in_presence(ContextFault::UnknownField));
        }
        let mut read = Self::default();
        for (_, (place, field)) in sent::<Self>().enumerate().filter(|&(bit, _)| is_set(bit)) {
            if field.shape == Shape::Flag {
                read.__set_number(place, 1.0 - read.__number(place));
            } else {
                let cell = read.__cell_mut(place);
                cell.read(&mut rest, Limits::wire(field), reader::UNCHANGED)
                    .map_err(|fault| ContextError::in_field(field, fault))?;
            }
        }
        (*self, *bytes) = (read, rest);
        Ok(())
    }

    /// `FIELDS[field]` as a number. A `bool` is 0 or 1, and a field that is no number is 0.
    #[doc(hidden)]
    fn __number(&self, field: usize) -> f64;

    /// Stores into `FIELDS[field]`, if it is a number and `value` is not NaN. It saturates, an
    /// integer rounds to the nearest, and a `bool` is true unless `value` is 0.
    #[doc(hidden)]
    fn __set_number(&mut self, field: usize, value: f64);

    #[doc(hidden)]
    fn __cell(&self, field: usize) -> &dyn Cell;

    #[doc(hidden)]
    fn __cell_mut(&mut self, field: usize) -> &mut dyn Cell;
}

impl EffectContext for () {
    const FIELDS: &'static [ContextField] = &[];

    fn __number(&self, _: usize) -> f64 {
        0.0
    }

    fn __set_number(&mut self, _: usize, _: f64) {}

    fn __cell(&self, _: usize) -> &dyn Cell {
        self
    }

    fn __cell_mut(&mut self, _: usize) -> &mut dyn Cell {
        self
    }
}

/// The fields that go on the wire, with their places in `FIELDS`.
fn sent<C: EffectContext>() -> impl Iterator<Item = (usize, &'static ContextField)> {
    C::FIELDS.iter().enumerate().filter(|(_, field)| !field.is_local())
}

/// All that two ends must agree on to exchange a `C`, for the handshake to hash: each sent
/// field's name, type, cap and default.
#[cfg(feature = "net")]
pub(crate) fn signature<C: EffectContext>() -> Vec<u8> {
    let defaults = C::default();
    let mut out = Vec::new();
    for (place, field) in sent::<C>() {
        out.extend(
            alloc::format!("{}: {} [{}] = ", field.name(), field.type_name(), field.max_len()).bytes(),
        );
        // A default that cannot be written is the same at both ends as far as bytes can tell.
        let _ = defaults.__cell(place).write(&mut out, Limits::SAVE);
    }
    out
}
