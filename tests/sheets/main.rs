//! Rows and level curves from designers' files.

#[cfg(feature = "xlsx")]
mod books;
mod cells;
mod curves;
mod documents;
mod encodings;
mod errors;
mod harness;
mod headers;
mod limits;
mod numbers;
mod saved_forms;
mod serde_types;
mod shapes;
mod template;
mod unreal;
#[cfg(feature = "xlsx")]
mod workbooks;
