//! Rows and level curves from designers' files.

mod cells;
mod curves;
mod documents;
mod errors;
mod harness;
mod headers;
mod limits;
mod numbers;
mod saved_forms;
mod serde_types;
mod template;
