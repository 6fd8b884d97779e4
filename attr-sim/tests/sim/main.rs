//! Scenarios, from their files to their reports.

mod fights;
mod harness;
mod limits;
mod mistakes;
mod questions;
mod reports;
mod space;
mod statistics;
mod stored;
