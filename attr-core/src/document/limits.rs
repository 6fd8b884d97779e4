//! The limits on one file.

/// The size of the largest file.
pub(crate) const MAX_BYTES: usize = 128 << 20;
/// How deeply lists and maps may nest. It bounds every recursion over a tree.
pub(crate) const MAX_DEPTH: usize = 64;
/// How many values one file may hold, lists and maps included.
pub(crate) const MAX_VALUES: usize = 10_000_000;
