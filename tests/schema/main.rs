//! The derives, the field table and the accessors.

mod hero;
