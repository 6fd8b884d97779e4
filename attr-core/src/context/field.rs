//! One row of a context's table.

use crate::schema::NumberKind;

/// How a field is sent and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A `bool`.
    Flag,
    /// A primitive number.
    Number(NumberKind),
    /// Anything else, through serde.
    Data,
}

/// What is declared about one field of an [`EffectContext`](trait@super::EffectContext).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextField {
    pub(super) name: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) written_type: &'static str,
    pub(super) shape: Shape,
    pub(super) local: bool,
    pub(super) max_len: usize,
}

impl ContextField {
    /// The cap on a list's or map's entries, and on a string's bytes, where `max_len` gives none.
    #[doc(hidden)]
    pub const DEFAULT_MAX_LEN: usize = 256;

    /// The field's name, without any `r#`.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Other names that old saves may use.
    #[must_use]
    pub const fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// The primitive's name for a number or a `bool`; else the type as it was written, without spaces.
    #[must_use]
    pub const fn type_name(&self) -> &'static str {
        match self.shape {
            Shape::Flag => "bool",
            Shape::Number(kind) => kind.name(),
            Shape::Data => self.written_type,
        }
    }

    /// Whether it is a primitive number or a `bool`, which formulas can read.
    #[must_use]
    pub const fn is_number(&self) -> bool {
        !matches!(self.shape, Shape::Data)
    }

    /// Whether it is saved but never sent.
    #[must_use]
    pub const fn is_local(&self) -> bool {
        self.local
    }

    /// The longest list, map or string that it may send.
    #[must_use]
    pub const fn max_len(&self) -> usize {
        self.max_len
    }
}
