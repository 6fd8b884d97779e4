//! What can be wrong with a scenario, or with the files that it names.

use std::{error::Error, fmt};

use attr_core::{
    content::{self, Severity},
    sheet,
};

/// One mistake or doubt. It displays as `file:line: key: message`, as one in content does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops the scenario from running.
    pub severity: Severity,
    /// The file that it is in.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The key, such as `actors.mage.effects[1]`. It is empty for a fault of a whole file.
    pub key: String,
    /// What is wrong.
    pub message: String,
}

impl Problem {
    pub(crate) fn in_file(file: &str, line: Option<u32>, message: impl fmt::Display) -> Self {
        let (file, message) = (Some(file.into()), message.to_string());
        Self { severity: Severity::Error, file, line, key: String::new(), message }
    }

    pub(crate) fn of_content(problem: &content::Problem) -> Self {
        Self {
            severity: problem.severity(),
            file: problem.file().map(String::from),
            line: problem.line(),
            key: problem.path().to_string(),
            message: problem.message().into(),
        }
    }

    /// A sheet's problem displays its own file, line, row and column.
    pub(crate) fn of_sheet<Kind>(severity: Severity, problem: &sheet::Problem<Kind>) -> Self
    where
        sheet::Problem<Kind>: fmt::Display,
    {
        Self { severity, file: None, line: None, key: String::new(), message: problem.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        if self.severity == Severity::Warning {
            f.write_str("warning: ")?;
        }
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key)?;
        }
        f.write_str(&self.message)
    }
}

/// Why a scenario was refused: every problem that was found, one to a line.
#[derive(Clone, PartialEq, Eq)]
pub struct ScenarioError(pub(crate) Vec<Problem>);

impl ScenarioError {
    /// The errors, of which there is at least one, and any warnings.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl From<Problem> for ScenarioError {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// The same as `Display`, because this is what `?` in `main` and `unwrap` print.
impl fmt::Debug for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for ScenarioError {}
