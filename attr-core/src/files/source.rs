//! Finding content files, and reading their bytes.

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};
use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use crate::document::{self, Format, MAX_BYTES};

/// The most files and folders that one load reads.
const MAX_FILES: usize = 10_000;

/// A file as it was at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Source {
    /// Its extension tells the format.
    pub(super) path: PathBuf,
    /// Or why there are none.
    pub(super) bytes: Result<Arc<[u8]>, String>,
}

impl Source {
    /// What problems and origins call it.
    pub(super) fn name(&self) -> Arc<str> {
        self.path.to_string_lossy().into()
    }
}

/// Collects files, each once however many paths and links lead to it.
#[derive(Default)]
pub(super) struct Search {
    pub(super) found: Vec<Source>,
    visited: HashSet<PathBuf>,
    bytes: usize,
}

impl Search {
    /// Adds a file, or a folder's content files in the order of their names. Tells whether it met any.
    pub(super) fn add(&mut self, path: &Path) -> bool {
        let mut has_met = false;
        let mut pending = alloc::vec![path.to_path_buf()];
        while let Some(path) = pending.pop() {
            let is_folder = path.is_dir();
            has_met |= !is_folder;
            if !self.visited.insert(fs::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                has_met |= pending.is_empty();
                continue;
            }
            let bytes = if self.visited.len() > MAX_FILES || self.bytes > MAX_BYTES {
                pending.clear();
                Err(format!("this is past the limit of {MAX_FILES} files or {} MiB in all", MAX_BYTES >> 20))
            } else if is_folder {
                match children(&path) {
                    Ok(children) => {
                        pending.extend(children.into_iter().rev());
                        continue;
                    }
                    Err(error) => Err(format!("cannot read the folder: {error}")),
                }
            } else {
                document::read(&path).map(Arc::<[u8]>::from).map_err(|error| error.to_string())
            };
            has_met = true;
            self.bytes += bytes.as_ref().map_or(0, |bytes| bytes.len());
            self.found.push(Source { path, bytes });
        }
        has_met
    }
}

/// The folders and content files in `folder`, without hidden ones such as text editors' locks.
fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut children = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        if !is_hidden && (Format::of(&path).is_some() || path.is_dir()) {
            children.push(path);
        }
    }
    children.sort_unstable();
    Ok(children)
}
