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
pub use problem::{Problem, ScenarioError};
pub use report::Report;
pub use rows::{Rows, split_reference};
pub use scenario::{Scenario, is_scenario};
