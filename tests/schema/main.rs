//! The derives, the field table, the accessors and a context's bytes.

mod accepted;
mod accessors;
mod context;
mod formulas;
mod hero;
mod names;
// Public, so that `missing_docs` applies.
pub mod strict_lints;
mod table;
mod wide;
