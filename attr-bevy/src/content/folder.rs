//! Finding the content files in folders.
//!
//! Bevy's `load_folder` would hand them to the game's own loaders of these formats, so this lists them
//! itself. While the asset server watches for changes it lists them again and again, since the server
//! tells only a loaded folder of new files.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::Duration,
};

use bevy_asset::{AssetPath, AssetServer, AssetServerMode, Handle};
use bevy_platform::time::Instant;
use bevy_tasks::{IoTaskPool, futures_lite::StreamExt};

use super::ContentFile;

const WATCH_PERIOD: Duration = Duration::from_millis(500);
/// The most files and folders that one listing meets. It also ends a circle of links.
const MAX_ENTRIES: usize = 10_000;

/// What the folders hold, or why that is not known.
type Listing<T> = Result<Vec<T>, Arc<str>>;

#[derive(Debug)]
pub(super) struct Folders {
    paths: Arc<[AssetPath<'static>]>,
    /// The last listing, and when it began.
    found: Option<(Listing<Handle<ContentFile>>, Instant)>,
    under_way: Option<(Arc<OnceLock<Listing<AssetPath<'static>>>>, Instant)>,
}

impl Folders {
    pub(super) fn new(paths: Vec<AssetPath<'static>>) -> Self {
        let found = paths.is_empty().then(|| (Ok(Vec::new()), Instant::now()));
        Self { paths: paths.into(), found, under_way: None }
    }

    /// `None` until the first listing is done.
    pub(super) fn files(&self) -> Option<&Listing<Handle<ContentFile>>> {
        self.found.as_ref().map(|(files, _)| files)
    }

    /// Loads the files of a listing that is done, and begins another if one is due.
    pub(super) fn update(&mut self, server: &AssetServer) {
        if let Some((slot, began)) = &self.under_way
            && let Some(paths) = slot.get().cloned()
        {
            // Asking again for a file that failed would load it again, and log that each time.
            let load =
                |path: AssetPath<'static>| server.get_handle(&path).unwrap_or_else(|| server.load(path));
            self.found = Some((paths.map(|paths| paths.into_iter().map(load).collect()), *began));
            self.under_way = None;
        }
        let is_old = |began: Instant| server.watching_for_changes() && began.elapsed() >= WATCH_PERIOD;
        if self.found.as_ref().is_none_or(|&(_, began)| is_old(began)) {
            self.begin_listing(server);
        }
    }

    /// Whether the folders were listed after `moment`. If not, it begins to.
    pub(super) fn confirm(&mut self, moment: Instant, server: &AssetServer) -> bool {
        self.paths.is_empty() || self.found.as_ref().is_some_and(|&(_, began)| began >= moment) || {
            self.begin_listing(server);
            false
        }
    }

    fn begin_listing(&mut self, server: &AssetServer) {
        if self.paths.is_empty() || self.under_way.is_some() {
            return;
        }
        let (slot, folders, server) = (Arc::new(OnceLock::new()), Arc::clone(&self.paths), server.clone());
        self.under_way = Some((Arc::clone(&slot), Instant::now()));
        IoTaskPool::get().spawn(async move { _ = slot.set(list_all(&folders, &server).await) }).detach();
    }
}

async fn list_all(folders: &[AssetPath<'static>], server: &AssetServer) -> Listing<AssetPath<'static>> {
    let mut files = Vec::new();
    for folder in folders {
        let found = list(folder, server).await.map_err(|error| format!("{folder}: {error}"))?;
        let source = folder.source();
        files.extend(
            found.into_iter().map(|path| AssetPath::from_path_buf(path).with_source(source.clone_owned())),
        );
    }
    Ok(files)
}

/// The content files in and beneath a folder, in the order of their names and without hidden ones, as
/// `attr_core::files::load` finds them.
async fn list(
    folder: &AssetPath<'static>,
    server: &AssetServer,
) -> Result<Vec<PathBuf>, Box<dyn std::error::Error + Send + Sync>> {
    if folder.is_unapproved() {
        return Err("the folder is outside its asset source".into());
    }
    let source = server.get_source(folder.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let (mut pending, mut files, mut entries) = (vec![folder.path().to_owned()], Vec::new(), 0);
    while let Some(folder) = pending.pop() {
        let mut children = reader.read_directory(&folder).await?;
        while let Some(child) = children.next().await {
            entries += 1;
            if entries > MAX_ENTRIES {
                return Err(format!("the folder is past the limit of {MAX_ENTRIES} files").into());
            } else if child.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            // An editor's temporary file may have gone since it was listed.
            if reader.is_directory(&child).await.unwrap_or(false) {
                pending.push(child);
            } else if is_content(&child) {
                files.push(child);
            }
        }
    }
    files.sort_unstable();
    if files.is_empty() { Err("the folder has no .toml, .json or .ron file".into()) } else { Ok(files) }
}

fn is_content(path: &Path) -> bool {
    let is = |known: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known));
    ["toml", "json", "jsonc", "ron"].into_iter().any(is)
}
