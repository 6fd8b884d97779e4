//! Which rows a run covers, and the tally of its goals.

use std::process::ExitCode;

use crate::options::{Mode, Options, group_of};

pub struct Report {
    pub options: Options,
    /// The rows of the groups that have run, chosen or not.
    known_rows: Vec<&'static str>,
    met: usize,
    missed: usize,
}

impl Report {
    pub fn new(options: Options) -> Self {
        Self { options, known_rows: Vec::new(), met: 0, missed: 0 }
    }

    /// Whether the row called `group/row` is to run.
    pub fn wants(&mut self, row: &'static str) -> bool {
        if !self.known_rows.contains(&row) {
            self.known_rows.push(row);
        }
        let chosen = &self.options.chosen;
        chosen.is_empty() || chosen.iter().any(|choice| choice == row || choice == group_of(row))
    }

    /// Records and prints one goal.
    pub fn goal(&mut self, is_met: bool, text: &str) {
        println!("  {}: {text}", if is_met { "met" } else { "MISSED" });
        *(if is_met { &mut self.met } else { &mut self.missed }) += 1;
    }

    /// Prints the tally. The run fails if a goal was missed, or a chosen row does not exist.
    pub fn finish(self) -> ExitCode {
        let mut rows = self.options.chosen.iter().filter(|choice| choice.contains('/'));
        // A baseline that lacks a row just leaves.
        let may_lack = matches!(self.options.mode, Mode::Serve);
        if let Some(unknown) = rows.find(|row| !may_lack && !self.known_rows.contains(&row.as_str())) {
            eprintln!("unknown row `{unknown}`; the rows are {}", self.known_rows.join(", "));
            return ExitCode::FAILURE;
        }
        if let Mode::Time { .. } = self.options.mode {
            println!("\n{} goals met, {} missed", self.met, self.missed);
        }
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
