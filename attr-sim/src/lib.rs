#![doc = include_str!("../README.md")]

mod dice;
mod estimate;
mod expect;
mod fight;
mod outcome;
mod path;
mod problem;
mod replay;
mod report;
mod rows;
mod run;
mod sample;
mod scenario;
mod setup;
mod tally;
mod tournament;

pub use estimate::Estimate;
pub use report::{Baseline, Report};
pub use rows::{Rows, find_row, split_reference};
pub use scenario::{Scenario, is_scenario};
