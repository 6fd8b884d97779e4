//! Where a command prints, and how it fails.

use std::io::{self, Write};

use crate::diagnostic::{Diagnostic, Sources};

/// Results go to `out`, and diagnostics to `err`.
pub(crate) struct Console<'a> {
    pub out: &'a mut dyn Write,
    pub err: &'a mut dyn Write,
    /// Whether colour codes may be written. The streams drop them where they are not wanted.
    pub has_colour: bool,
}

impl Console<'_> {
    /// Prints each diagnostic with its source line.
    pub(crate) fn report(&mut self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        let mut sources = Sources::default();
        diagnostics
            .iter()
            .try_for_each(|it| writeln!(self.err, "{}\n", it.render(&mut sources, self.has_colour)))
    }
}

/// Why a command did not succeed.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Faults in the files, with those diagnostics that are not printed yet. The exit code is 1.
    Faults(Vec<Diagnostic>),
    /// A wrong command line. The exit code is 2.
    Misuse(String),
    /// The console could not be written to. A file that cannot be written is a [`Diagnostic`].
    Output(io::Error),
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Faults(diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Faults(vec![diagnostic])
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// A file's text, which must not send control codes to the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
