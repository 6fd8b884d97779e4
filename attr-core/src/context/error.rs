//! Why a context could not be written or read.

use core::{error::Error, fmt};

use super::ContextField;

pub(super) const MAX_DEPTH: usize = 64;

/// Why a context could not be encoded or decoded. The call changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContextError {
    /// The field at fault, or `None` if the presence bits are.
    pub field: Option<&'static str>,
    /// What is wrong with it.
    pub fault: ContextFault,
}

/// What is wrong in a [`ContextError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContextFault {
    /// The bytes end too soon.
    Truncated,
    /// A presence bit is set that no field has.
    UnknownField,
    /// A number is NaN or infinite.
    NotFinite,
    /// A list, map or string is over its cap.
    #[non_exhaustive]
    TooLong {
        /// Its length.
        len: u64,
        /// The cap.
        max_len: usize,
    },
    /// Values are nested more than 64 deep.
    TooDeep,
    /// The bytes are no value of the field's type.
    Malformed,
    /// The type's serde impls refuse the value, or need a self-describing format, as `untagged`,
    /// `flatten` and `skip_serializing_if` do.
    Unsupported,
}

impl ContextError {
    pub(super) fn in_field(field: &ContextField, fault: ContextFault) -> Self {
        Self { field: Some(field.name()), fault }
    }

    pub(super) fn in_presence(fault: ContextFault) -> Self {
        Self { field: None, fault }
    }
}

impl fmt::Display for ContextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field {
            Some(field) => write!(f, "context field `{field}` {}", self.fault),
            None => write!(f, "context {}", self.fault),
        }
    }
}

impl Error for ContextError {}

impl fmt::Display for ContextFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => f.write_str("is cut short"),
            Self::UnknownField => f.write_str("has a presence bit for a field that does not exist"),
            Self::NotFinite => f.write_str("holds NaN or infinity"),
            Self::TooLong { len, max_len } => write!(f, "has a length of {len}, above its `max_len` of {max_len}"),
            Self::TooDeep => write!(f, "is nested more than {MAX_DEPTH} deep"),
            Self::Malformed => f.write_str("holds no value of its type"),
            Self::Unsupported => f.write_str(
                "cannot be written and read back; serde's `untagged`, `flatten` and `skip_serializing_if` do not work here",
            ),
        }
    }
}
