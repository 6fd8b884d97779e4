//! A CSV sheet that is open for editing.

mod cells;
mod grid;

use std::{
    fmt::Display,
    fs, io,
    mem::take,
    ops::Range,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use attr_core::{
    content::Severity,
    files::{SaveError, replace_file},
};
use cells::{Cells, Row};
use encoding_rs::Encoding;

/// The largest file that is opened, as in the loader.
const MAX_BYTES: u64 = 128 << 20;
/// How long a file must have been left alone for a change to it to count.
const QUIET: Duration = Duration::from_millis(200);

/// A CSV or TSV file as a table, whose cells can be edited.
///
/// A save changes only the edited cells. The separator, the quotes, the padding, the encoding and the
/// line ends stay as they are.
#[derive(Debug)]
pub struct SheetEditor {
    path: PathBuf,
    encoding: Option<&'static Encoding>,
    /// The file as it was read or saved, and when it was last written.
    saved: (Vec<u8>, Option<SystemTime>),
    cells: Cells,
    past: Vec<Splice>,
    future: Vec<Splice>,
    is_unsaved: bool,
    /// Whether it has changed since it was last polled.
    is_new: bool,
    problems: Vec<SheetProblem>,
    view: grid::View,
}

/// An error or a warning for a [`SheetEditor`] to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SheetProblem {
    severity: Severity,
    message: String,
    line: Option<u32>,
    column: Option<u32>,
}

impl SheetProblem {
    /// A problem with the whole file.
    #[must_use]
    pub fn new(severity: Severity, message: impl Display) -> Self {
        Self { severity, message: message.to_string(), line: None, column: None }
    }

    /// Places it on a line of the file, and in a column. Both count from 1.
    #[must_use]
    pub fn at(self, line: impl Into<Option<u32>>, column: impl Into<Option<u32>>) -> Self {
        Self { line: line.into(), column: column.into(), ..self }
    }
}

/// Rows, and those to put in their place.
type Splice = (Range<usize>, Vec<Row>);

impl SheetEditor {
    /// Opens a file. `encoding` is a WHATWG label such as `shift_jis`, for a file that is not Unicode.
    /// Without it, only the cells of such a file that are plain ASCII can be edited.
    ///
    /// # Errors
    /// If the file cannot be read, is larger than 128 MiB or is no text in that encoding, or the label is unknown.
    pub fn open(path: impl AsRef<Path>, encoding: Option<&str>) -> io::Result<Self> {
        let (path, invalid) = (path.as_ref(), |message| io::Error::new(io::ErrorKind::InvalidData, message));
        let find = |label: &str| {
            Encoding::for_label(label.as_bytes())
                .ok_or_else(|| invalid(format!("unknown encoding `{label}`")))
        };
        let (encoding, metadata) = (encoding.map(find).transpose()?, fs::metadata(path)?);
        if metadata.len() > MAX_BYTES {
            return Err(invalid(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        let bytes = fs::read(path)?;
        let cells = Cells::read(&bytes, encoding).map_err(invalid)?;
        Ok(Self {
            path: path.into(),
            encoding,
            saved: (bytes, metadata.modified().ok()),
            view: grid::View::of(&cells),
            cells,
            past: Vec::new(),
            future: Vec::new(),
            is_unsaved: false,
            is_new: true,
            problems: Vec::new(),
        })
    }

    /// The file's bytes with the edits, if they may have changed since they were last given. Call it
    /// every frame, and load them with [`sheet::from_bytes`](attr_core::sheet::from_bytes).
    ///
    /// It also takes in a change on disk, unless there are unsaved edits.
    pub fn poll(&mut self) -> Option<Vec<u8>> {
        let written =
            fs::metadata(&self.path).ok().filter(|file| file.len() > 0).and_then(|file| file.modified().ok());
        let has_settled = written.is_some_and(|time| time.elapsed().map_or(true, |age| age >= QUIET));
        if has_settled && written != self.saved.1 && !self.has_unsaved_edits() {
            self.saved.1 = written;
            if fs::read(&self.path).is_ok_and(|bytes| bytes != self.saved.0) {
                self.reload();
            }
        }
        take(&mut self.is_new).then(|| self.cells.bytes())
    }

    /// Marks these cells and lists these messages, in place of any earlier ones.
    pub fn set_problems(&mut self, problems: impl IntoIterator<Item = SheetProblem>) {
        self.problems = problems.into_iter().collect();
    }

    /// Whether it differs from its file.
    #[must_use]
    pub fn has_unsaved_edits(&self) -> bool {
        self.is_unsaved || self.typed().is_some()
    }

    /// Replaces the file in one step. A sheet with errors is saved too, so that it can be mended in stages.
    ///
    /// # Errors
    /// If the file has changed on disk, or cannot be written.
    pub fn save(&mut self) -> Result<(), SaveError> {
        self.finish_typing();
        if self.is_unsaved {
            let bytes = self.cells.bytes();
            replace_file(&self.path, &self.saved.0, &bytes)?;
            (self.saved.0, self.is_unsaved) = (bytes, false);
        }
        Ok(())
    }

    fn reload(&mut self) {
        match Self::open(&self.path, self.encoding.map(Encoding::name)) {
            Ok(fresh) => *self = fresh,
            Err(error) => self.view.complaint = Some(format!("The file cannot be opened again: {error}")),
        }
    }

    fn edit(&mut self, splice: Splice) {
        let back = self.apply(splice);
        self.past.push(back);
        self.future.clear();
    }

    fn undo(&mut self) {
        let back = self.past.pop().map(|splice| self.apply(splice));
        self.future.extend(back);
    }

    fn redo(&mut self) {
        let back = self.future.pop().map(|splice| self.apply(splice));
        self.past.extend(back);
    }

    /// Gives the splice that leads back.
    fn apply(&mut self, (range, rows): Splice) -> Splice {
        let back = (range.start..range.start + rows.len(), self.cells.rows.splice(range, rows).collect());
        (self.is_unsaved, self.is_new) = (self.cells.bytes() != self.saved.0, true);
        self.view = grid::View::of(&self.cells);
        back
    }
}
