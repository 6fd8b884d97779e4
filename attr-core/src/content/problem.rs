//! What can be wrong with content.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::fmt;

use super::{Path, origins::Origins};

/// Whether a [`Problem`] stops content from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// It runs, but probably not as was meant.
    Warning,
    /// It is refused.
    Error,
}

/// What sort of mistake a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A file or some bytes could not be read or parsed, or are of a newer version.
    Unreadable,
    /// A key or a variant that does not exist.
    UnknownKey,
    /// A value of the wrong type.
    WrongType,
    /// Something that is needed was left out.
    Missing,
    /// A name that nothing declares.
    UnknownName,
    /// A name that cannot be declared.
    BadName,
    /// Something is declared or set twice.
    Duplicate,
    /// A formula is malformed, or reads what it cannot.
    Formula,
    /// A number that makes no sense where it stands.
    OutOfRange,
    /// A pool where none can be, or a plain attribute where a pool must be.
    WrongAttribute,
    /// Something that is set can never matter.
    Unused,
    /// Definitions set each other off without end.
    Cycle,
    /// A limit of size or depth is passed.
    Limit,
    /// A mistake in a scenario of `attr-sim`, or in a sheet or an earlier result that it reads.
    Scenario,
}

/// One mistake in content. It displays as `file:line: path: message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub(crate) severity: Severity,
    pub(crate) kind: ProblemKind,
    pub(crate) message: String,
    pub(crate) path: Path,
    pub(crate) file: Option<Arc<str>>,
    pub(crate) line: Option<u32>,
}

impl Problem {
    pub(crate) fn error(kind: ProblemKind, path: &Path, message: impl Into<String>) -> Self {
        let (message, path) = (message.into(), path.clone());
        Self { severity: Severity::Error, kind, message, path, file: None, line: None }
    }

    pub(crate) fn warning(kind: ProblemKind, path: &Path, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, path, message) }
    }

    /// For `attr-sim`.
    #[doc(hidden)]
    #[must_use]
    pub fn in_scenario(
        severity: Severity,
        file: Option<&str>,
        line: Option<u32>,
        path: Path,
        message: String,
    ) -> Self {
        Self { severity, kind: ProblemKind::Scenario, message, path, file: file.map(Arc::from), line }
    }

    pub(crate) fn locate(&mut self, origins: &Origins) {
        (self.file, self.line) = origins.find(&self.path).cloned().unzip();
    }

    /// Whether it stops the content from being used.
    #[must_use]
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether its severity is [`Severity::Error`].
    #[must_use]
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// What sort of mistake it is.
    #[must_use]
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// What is wrong, and what to write instead if that can be told.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The part that is wrong. It is empty for a fault of a whole file.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that the part was loaded from.
    #[must_use]
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, from 1, that the part was loaded from.
    #[must_use]
    pub fn line(&self) -> Option<u32> {
        self.line
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        if !self.is_error() {
            f.write_str("warning: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

/// Why content was refused: every problem that was found, one to a line.
#[derive(Clone, PartialEq, Eq)]
pub struct ContentError(pub(crate) Vec<Problem>);

impl ContentError {
    /// The errors, of which there is at least one, and any warnings.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }

    /// For `attr-sim`. At least one of them is an error.
    #[doc(hidden)]
    #[must_use]
    pub fn in_scenario(problems: Vec<Problem>) -> Self {
        Self(problems)
    }

    pub(crate) fn of(error: Problem) -> Self {
        Self(alloc::vec![error])
    }

    /// Gives the problems back if all of them are warnings.
    pub(crate) fn unless_harmless(problems: Vec<Problem>) -> Result<Vec<Problem>, Self> {
        if problems.iter().any(Problem::is_error) { Err(Self(problems)) } else { Ok(problems) }
    }
}

impl fmt::Display for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::schema::write_lines(f, &self.0)
    }
}

/// The same as `Display`, because this is what `?` in `main` and `unwrap` print.
impl fmt::Debug for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for ContentError {}
