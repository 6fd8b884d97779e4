//! Saving, and following the files.

use std::{
    fmt,
    time::{Duration, Instant},
};

use attr_core::files::SaveError;

use super::{
    Editor,
    merge::{Versions, merge},
};

/// How often the files are read.
pub(super) const WATCH_PERIOD: Duration = Duration::from_millis(250);

/// Why [`Editor::save`] left every file as it was.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveFailure {
    /// The editor was not opened on files.
    NoFiles,
    /// The definition with this name changed both in the editor and on disk, and the user has not
    /// yet chosen between them.
    Clash(String),
    /// The content has errors, or the files cannot take it.
    Refused(SaveError),
}

impl fmt::Display for SaveFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFiles => f.write_str("this content was not opened from files"),
            Self::Clash(name) => write!(f, "`{name}` changed on disk too; choose which to keep"),
            Self::Refused(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SaveFailure {}

impl Editor {
    /// Whether the content differs from its files. Ask before the game quits.
    #[must_use]
    pub fn has_unsaved_edits(&self) -> bool {
        self.is_unsaved
    }

    /// Takes in what changed on disk, and then saves as
    /// [`ContentFiles::save`](attr_core::files::ContentFiles::save) does: atomically, and only what changed.
    ///
    /// # Errors
    /// If there are no files, the content has errors, a clash is unsettled, or the files cannot be
    /// written. No file is changed.
    pub fn save(&mut self) -> Result<(), SaveFailure> {
        self.check_files();
        let disk = self.disk.as_mut().ok_or(SaveFailure::NoFiles)?;
        if let Some(clash) = disk.clashes.first() {
            return Err(SaveFailure::Clash(clash.to_string()));
        }
        disk.files.save(&mut self.content, &self.vocabulary).map_err(SaveFailure::Refused)?;
        self.history.end_gesture();
        self.refresh();
        Ok(())
    }

    /// Takes in what changed on disk, now. [`sync`](Self::sync), [`poll`](Self::poll) and the toolbar
    /// do this four times a second.
    ///
    /// Unsaved edits are kept. A definition that changed in both places stays as it is in the
    /// editor, and the toolbar asks which to keep.
    pub fn check_files(&mut self) {
        let Some(disk) = &mut self.disk else { return };
        disk.checked = Instant::now();
        if !disk.files.has_changed() {
            return;
        }
        let base = disk.files.content().clone();
        disk.fault = disk.files.reload().err();
        let theirs = disk.files.content();
        self.content = merge(&Versions { base: &base, mine: &self.content, theirs }, &mut disk.clashes);
        // Otherwise an undo would take back someone else's work along with one's own.
        for mine in self.history.contents() {
            *mine = merge(&Versions { base: &base, mine, theirs }, &mut Vec::new());
        }
        self.refresh();
    }

    pub(super) fn watch_files(&mut self) {
        if self.disk.as_ref().is_some_and(|disk| disk.checked.elapsed() >= WATCH_PERIOD) {
            self.check_files();
        }
    }
}
