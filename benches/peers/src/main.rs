//! Runs the same work on attr, on other stats crates and on hand-written code.
//!
//! `cargo run --release [--features gauge,plugin] [GROUP | GROUP/ROW]...`. It fails if two of them
//! disagree on a value, or if attr misses a goal.

mod allocator;
mod baseline;
mod chain;
mod characters;
mod combat;
mod fight;
mod frame;
#[cfg(feature = "gauge")]
mod gauge;
mod growth;
mod harness;
#[cfg(feature = "recent")]
mod live;
mod network;
mod options;
#[cfg(feature = "plugin")]
mod plugin;
mod report;
mod scale;
mod work;

use std::{env, process::ExitCode};

use options::{Options, USAGE, group_of};
use report::Report;

/// A name for the command line, and the rows that it runs.
type Group = (&'static str, fn(&mut Report));

const GROUPS: &[Group] = &[
    ("characters", characters::run),
    ("chain", chain::run),
    ("frame", frame::run),
    ("combat", combat::run),
    ("fight", fight::run),
    #[cfg(feature = "recent")]
    ("live", live::run),
    ("scale", scale::run),
    ("growth", growth::run),
    ("network", network::run),
    #[cfg(feature = "plugin")]
    ("plugin", plugin::run),
];

fn main() -> ExitCode {
    let Some(options) = Options::parse(env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    let mut groups = options.chosen.iter().map(|choice| group_of(choice));
    if let Some(unknown) = groups.find(|group| GROUPS.iter().all(|(name, _)| name != group)) {
        let names: Vec<&str> = GROUPS.iter().map(|&(name, _)| name).collect();
        eprintln!("unknown group `{unknown}`; the groups are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    if cfg!(debug_assertions) {
        eprintln!("this build is not optimised; run with --release");
        return ExitCode::FAILURE;
    }
    let mut report = Report::new(options);
    for (name, run) in GROUPS {
        if report.options.has_group(name) {
            run(&mut report);
        }
    }
    report.finish()
}
