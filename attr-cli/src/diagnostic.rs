//! One message about a file, for a person or as JSON.

mod source;
mod underline;

use std::{fmt, path::Path};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use attr_core::{content, sheet};
use encoding_rs::Encoding;
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use source::Sources;
use underline::Underline;

use crate::console::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    /// Worth knowing, and no mistake.
    Note,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<u32>,
    /// Where it is in the file's own terms: `effects.burn.period`, or a sheet's row and column.
    pub place: Option<String>,
    details: Box<Details>,
}

/// What it takes to show the source line.
#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    underline: Underline,
    encoding: Option<&'static Encoding>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self { severity, message, file: None, line: None, place: None, details: Box::default() }
    }

    pub(crate) fn error(message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn in_file(self, file: impl AsRef<Path>) -> Self {
        Self { file: Some(file.as_ref().to_string_lossy().into_owned()), ..self }
    }

    /// Underlines the first name that the message has in backticks, or else the whole line.
    fn at_line(self, line: impl Into<Option<u32>>) -> Self {
        Self { line: line.into(), ..self }
    }

    /// Names the key, such as `actors.mage.effects[1]`. On its line, the underline keeps to its value.
    fn at_key(mut self, path: impl fmt::Display) -> Self {
        self.details.underline = Underline::Key;
        Self { place: Some(path.to_string()).filter(|path| !path.is_empty()), ..self }
    }

    pub(crate) fn of_sheet<Kind: fmt::Display>(
        severity: Severity,
        problem: &sheet::Problem<Kind>,
        encoding: Option<&'static Encoding>,
    ) -> Self {
        // The problem prints its row and column in brackets after its message.
        let (whole, message) = (problem.to_string(), problem.kind().to_string());
        let place = whole.split_once(&format!("{message} (")).and_then(|(_, place)| place.strip_suffix(')'));
        let underline = problem.column_number().map_or(Underline::Name, Underline::Cell);
        let cell = problem.worksheet().map(|worksheet| match problem.cell() {
            Some(cell) => format!("{worksheet}!{cell}"),
            None => worksheet.into(),
        });
        let place =
            cell.into_iter().chain(place.map(String::from)).reduce(|cell, place| format!("{cell}, {place}"));
        // The loader's advice is for a programmer.
        let message = message.replace("Options::encoding(\"shift_jis\")", "--encoding shift_jis");
        Self {
            place,
            details: Box::new(Details { underline, encoding }),
            ..Self::new(severity, message).in_file(problem.file()).at_line(problem.line())
        }
    }

    /// The column, from 1, of the cell of a CSV file that it is about.
    #[cfg(feature = "edit")]
    pub(crate) fn cell_column(&self) -> Option<u32> {
        if let Underline::Cell(column) = self.details.underline { Some(column) } else { None }
    }

    pub(crate) fn render(&self, sources: &mut Sources, has_colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let place = self.place.as_deref().map(printable);
        if let Some(text) = self.source_line(sources) {
            let underline = AnnotationKind::Primary.span(underline::find(self, text)).label(place);
            let snippet = Snippet::source(text).line_start(self.line.unwrap_or(1) as usize);
            group = group.element(snippet.path(self.file.as_deref()).annotation(underline));
        } else {
            let origin = self.file.as_deref().map(Origin::path);
            group = group
                .elements(origin.map(|it| self.line.into_iter().fold(it, |it, line| it.line(line as usize))))
                .elements(place.map(|place| Level::NOTE.with_name("at").message(place)));
        }
        if has_colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// `column` and `end_column` count characters from 1, and the second is just past the underline.
    pub(crate) fn to_json(&self, sources: &mut Sources) -> Value {
        let columns = self.source_line(sources).map(|text| {
            let (range, column) = (underline::find(self, text), |at: usize| text[..at].chars().count() + 1);
            (column(range.start), column(range.end))
        });
        let (Self { severity, message, file, line, place, .. }, (column, end_column)) =
            (self, columns.unzip());
        json!({
            "severity": severity, "message": message, "file": file, "line": line,
            "column": column, "end_column": end_column, "place": place,
        })
    }

    fn source_line<'a>(&self, sources: &'a mut Sources) -> Option<&'a str> {
        sources.line(self.file.as_deref()?, self.line?, self.details.encoding)
    }
}

impl From<&content::Problem> for Diagnostic {
    fn from(problem: &content::Problem) -> Self {
        let severity = if problem.is_error() { Severity::Error } else { Severity::Warning };
        let diagnostic =
            Self::new(severity, problem.message()).at_line(problem.line()).at_key(problem.path());
        Self { file: problem.file().map(String::from), ..diagnostic }
    }
}

/// One line, without the source: `file:line: place: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        f.write_str(&self.message)
    }
}

/// Every error and warning for which content was refused.
pub(crate) fn of_content(error: &content::ContentError) -> Vec<Diagnostic> {
    error.problems().iter().map(Diagnostic::from).collect()
}
