//! Derive macros of `attr-core`. Depend on that crate, which re-exports them.
