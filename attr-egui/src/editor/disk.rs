//! Saving, and following the files.

use std::{
    fmt,
    mem::replace,
    time::{Duration, Instant},
};

use attr_core::{
    content::{Content, ContentError, Path, Segment},
    files::{ContentFiles, SaveError},
};

use super::{Editor, merge::merge, source::Source, typing::Typing};
use crate::words::{place, title};

/// How often the files are read.
pub(super) const WATCH_PERIOD: Duration = Duration::from_millis(250);

/// The files behind the content.
#[derive(Debug)]
pub(super) struct Disk {
    pub files: ContentFiles,
    /// What they held when they last loaded.
    pub base: Content,
    pub has_loaded: bool,
    /// Why they do not load as they are now.
    pub fault: Option<ContentError>,
    /// The definitions that changed both here and there, and wait for the user's choice.
    pub clashes: Vec<Path>,
    checked: Instant,
}

impl Disk {
    pub(super) fn open(path: &std::path::Path) -> Self {
        let mut files = ContentFiles::unread(path);
        let fault = files.reload().err();
        let (base, has_loaded) = (files.content().clone(), fault.is_none());
        Self { files, base, has_loaded, fault, clashes: Vec::new(), checked: Instant::now() }
    }

    /// The first file that does not load, as text.
    pub(super) fn first_mistake(&self) -> Option<Source> {
        self.fault.as_ref()?.problems().iter().filter(|problem| problem.is_error()).find_map(Source::open)
    }
}

/// What the browser calls the definition at `path`.
pub(super) fn clash_name(path: &[Segment]) -> String {
    match path {
        [_, Segment::Entry(name)] => name.to_string(),
        _ => title(&place(path)),
    }
}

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
    /// The files as they are on disk do not load, so there is nothing to fit the edits into.
    Unloadable(ContentError),
}

impl fmt::Display for SaveFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFiles => f.write_str("this content was not opened from files"),
            Self::Clash(name) => write!(f, "`{name}` changed on disk too; choose which to keep"),
            Self::Refused(error) => error.fmt(f),
            Self::Unloadable(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SaveFailure {}

impl Editor {
    /// Whether the content differs from its files. Ask before the game quits.
    #[must_use]
    pub fn has_unsaved_edits(&self) -> bool {
        self.is_unsaved
            || self.form.typing.as_ref().is_some_and(Typing::is_changed)
            || self.source.as_ref().is_some_and(Source::is_edited)
    }

    /// Takes in what changed on disk, and then saves as
    /// [`ContentFiles::save`](attr_core::files::ContentFiles::save) does: atomically, and only what changed.
    ///
    /// # Errors
    /// If there are no files, they do not load, the content has errors, a clash is unsettled, or the
    /// files cannot be written. No file is changed, but for one that the user has mended as text.
    pub fn save(&mut self) -> Result<(), SaveFailure> {
        self.finish_typing();
        if let Some(source) = self.source.as_mut().filter(|source| source.is_edited()) {
            source.save().map_err(SaveFailure::Refused)?;
            self.check_files();
            // What is left to mend shows in the form, and is no reason to call the save a failure.
            if !self.is_unsaved {
                return Ok(());
            }
        }
        self.check_files();
        let disk = self.disk.as_mut().ok_or(SaveFailure::NoFiles)?;
        if let Some(fault) = &disk.fault {
            return Err(SaveFailure::Unloadable(fault.clone()));
        }
        if let Some(clash) = disk.clashes.first() {
            return Err(SaveFailure::Clash(clash_name(clash)));
        }
        disk.files.save(&mut self.content, &self.vocabulary).map_err(SaveFailure::Refused)?;
        disk.base.clone_from(&self.content);
        self.history.end_gesture();
        self.refresh();
        Ok(())
    }

    /// Takes in what changed on disk, now. [`sync`](Self::sync), [`poll`](Self::poll) and the toolbar
    /// look four times a second, and take a change once it has
    /// [settled](attr_core::files::ContentFiles::reload_settled).
    ///
    /// Unsaved edits are kept. A definition that changed in both places stays as it is in the
    /// editor, and the toolbar asks which to keep.
    pub fn check_files(&mut self) {
        if let Some(disk) = self.disk.as_mut().filter(|disk| disk.files.has_changed()) {
            let fault = disk.files.reload().err();
            self.take_files(fault);
        }
    }

    pub(super) fn watch_files(&mut self) {
        let Some(disk) = self.disk.as_mut().filter(|disk| disk.checked.elapsed() >= WATCH_PERIOD) else {
            return;
        };
        disk.checked = Instant::now();
        if let Some(fault) = disk.files.reload_settled().map(Result::err) {
            self.take_files(fault);
        }
    }

    /// Follows a reload of the files.
    fn take_files(&mut self, fault: Option<ContentError>) {
        let Some(disk) = &mut self.disk else { return };
        disk.has_loaded |= fault.is_none();
        disk.fault = fault;
        if self.source.as_ref().map_or(!disk.has_loaded, |source| !source.is_edited()) {
            self.source = disk.first_mistake();
        }
        let theirs = disk.files.content();
        let mut base = replace(&mut disk.base, theirs.clone());
        self.content = merge(&mut base, &mut self.content, theirs, &mut disk.clashes);
        // Otherwise an undo would take back someone else's work along with one's own.
        for mine in self.history.contents() {
            *mine = merge(&mut base, mine, theirs, &mut Vec::new());
        }
        self.refresh();
    }
}
