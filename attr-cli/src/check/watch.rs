//! `check --watch`.

use std::{
    fs, io,
    path::PathBuf,
    thread,
    time::{Duration, SystemTime},
};

use super::files::Files;

/// The time between looks at the files. A change counts once two looks in a row agree, so a file that
/// is being written, or saved by renaming, is checked once and whole.
const INTERVAL: Duration = Duration::from_millis(250);

/// Each file, with its size and the time of its last change.
type Snapshot = Vec<(PathBuf, Option<(u64, SystemTime)>)>;

/// Calls `check` now and after each change, until it cannot print.
pub(super) fn forever(paths: &[PathBuf], check: &mut dyn FnMut() -> io::Result<()>) -> io::Error {
    let mut latest = snapshot(paths);
    loop {
        if let Err(error) = check() {
            return error;
        }
        let mut has_changed = false;
        loop {
            thread::sleep(INTERVAL);
            let now = snapshot(paths);
            if now != latest {
                (latest, has_changed) = (now, true);
            } else if has_changed {
                break;
            }
        }
    }
}

fn snapshot(paths: &[PathBuf]) -> Snapshot {
    let stamp = |path: PathBuf| {
        let stamp = fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?)));
        (path, stamp.ok())
    };
    Files::find(paths).found.into_iter().map(stamp).collect()
}
