//! The command line.

use std::path::PathBuf;

pub const USAGE: &str = "usage: peers [--baseline PROGRAM | --passes COUNT] [GROUP | GROUP/ROW]...";

/// What is done with each chosen row.
pub enum Mode {
    /// Times it and judges its goals. The baseline is this benchmark, built on another revision.
    Time { baseline: Option<PathBuf> },
    /// Runs each entrant this many times without a clock, for a profiler.
    Repeat(u32),
    /// Acts as another run's baseline.
    Serve,
}

pub struct Options {
    pub mode: Mode,
    /// Groups and rows. With none, everything runs.
    pub chosen: Vec<String>,
}

impl Options {
    /// Returns `None` if the arguments do not follow [`USAGE`].
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let (mut mode, mut chosen) = (None, Vec::new());
        while let Some(argument) = arguments.next() {
            mode = Some(match argument.as_str() {
                "--baseline" if mode.is_none() => Mode::Time { baseline: Some(arguments.next()?.into()) },
                "--passes" if mode.is_none() => Mode::Repeat(arguments.next()?.parse().ok()?),
                "--serve" if mode.is_none() => Mode::Serve,
                flag if flag.starts_with('-') => return None,
                _ => {
                    chosen.push(argument);
                    continue;
                }
            });
        }
        Some(Self { mode: mode.unwrap_or(Mode::Time { baseline: None }), chosen })
    }

    /// Whether any row of a group is chosen.
    pub fn has_group(&self, group: &str) -> bool {
        self.chosen.is_empty() || self.chosen.iter().any(|choice| group_of(choice) == group)
    }
}

pub fn group_of(row: &str) -> &str {
    row.split_once('/').map_or(row, |(group, _)| group)
}
