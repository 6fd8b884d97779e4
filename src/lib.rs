//! Compiles and runs the Rust snippets of the manual as doctests.
