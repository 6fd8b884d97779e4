//! Runs the same work on attr, on other stats crates and on hand-written code.
//!
//! `cargo run --release [--features gauge] [GROUP...]`. It fails if two of them disagree on a value,
//! or if attr misses a goal.

mod allocator;
mod chain;
mod characters;
mod combat;
mod frame;
#[cfg(feature = "gauge")]
mod gauge;
mod harness;
mod network;
mod scale;

use std::{env, process::ExitCode};

use harness::Report;

/// A name for the command line, and the rows that it runs.
type Group = (&'static str, fn(&mut Report));

const GROUPS: &[Group] = &[
    ("characters", characters::run),
    ("chain", chain::run),
    ("frame", frame::run),
    ("combat", combat::run),
    ("scale", scale::run),
    ("network", network::run),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|wanted| GROUPS.iter().all(|(name, _)| name != wanted)) {
        let names: Vec<&str> = GROUPS.iter().map(|&(name, _)| name).collect();
        eprintln!("unknown group `{unknown}`; the groups are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    if cfg!(debug_assertions) {
        eprintln!("this build is not optimised; run with --release");
        return ExitCode::FAILURE;
    }
    let mut report = Report::default();
    for (name, run) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            run(&mut report);
        }
    }
    report.finish()
}
