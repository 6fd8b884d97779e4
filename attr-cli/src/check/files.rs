//! Finds the files to check, and tells what each one is.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use attr_core::{AttributeType, EffectContext, files};
use walkdir::{DirEntry, WalkDir};

use crate::{
    diagnostic::Diagnostic,
    game::{Game, is_sheet},
};

/// The most files and folders beneath one path, as in the content loader.
const MAX_ENTRIES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Files {
    /// Each file once, in the order in which the game loads a folder.
    pub found: Vec<PathBuf>,
    pub faults: Vec<Diagnostic>,
}

impl Files {
    pub(crate) fn find(paths: &[PathBuf]) -> Self {
        let (mut files, mut seen) = (Self::default(), HashSet::new());
        for path in paths {
            files.search(path);
        }
        files.found.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
        files
    }

    fn search(&mut self, root: &Path) {
        if !root.is_dir() {
            return self.found.push(root.into());
        }
        let before = self.found.len() + self.faults.len();
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
        for (count, entry) in entries.filter_entry(|entry| !is_hidden(entry.path())).enumerate() {
            if count == MAX_ENTRIES {
                self.found.clear();
                let message = format!("the folder holds more than the limit of {MAX_ENTRIES} files");
                return self.faults.push(Diagnostic::error(message).in_file(root));
            }
            match entry {
                Ok(entry) if is_checked(&entry) => self.found.push(entry.into_path()),
                // A link back to a folder above adds nothing, and an editor's lock may be a broken link.
                Err(error) if error.loop_ancestor().is_none() && !error.path().is_some_and(is_hidden) => {
                    self.faults.push(Diagnostic::error(error));
                }
                _ => {}
            }
        }
        if self.found.len() + self.faults.len() == before {
            self.faults.push(Diagnostic::error("the folder has no content file and no sheet").in_file(root));
        }
    }
}

/// Excel keeps `~$heroes.xlsx` beside an open workbook.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
}

fn is_checked(entry: &DirEntry) -> bool {
    let extension = entry.path().extension().unwrap_or_default();
    let is_document = ["toml", "json", "jsonc", "ron"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    entry.file_type().is_file() && (is_document || is_sheet(entry.path()))
}

pub(crate) enum Kind {
    Content,
    Sheet,
    Scenario,
}

impl Kind {
    /// A TOML, JSON or RON file is content, unless it is a scenario, or its top level is not and it fits a struct.
    pub(crate) fn of<K: AttributeType, C: EffectContext>(path: &Path, game: &Game<K, C>) -> Self {
        let is_foreign =
            || files::load(path).is_err_and(|error| error.problems().iter().any(|it| it.path().is_empty()));
        if attr_sim::is_scenario(path) {
            Self::Scenario
        } else if is_sheet(path) || path.is_file() && is_foreign() && game.fits_sheet(path) {
            Self::Sheet
        } else {
            Self::Content
        }
    }
}
