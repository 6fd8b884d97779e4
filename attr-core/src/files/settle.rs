//! Telling a finished change on disk from one that another program is still making.

use alloc::vec::Vec;
use std::{
    fs,
    time::{Duration, Instant},
};

use super::source::Source;

/// How long files must stay as they are.
const QUIET: Duration = Duration::from_millis(200);
/// The same when a file is empty or gone, as it is half way through many programs' saves.
const QUIET_AFTER_LOSS: Duration = Duration::from_secs(1);

/// Changed files, and when they were first seen so.
#[derive(Clone, Debug)]
pub(super) struct Pending {
    pub(super) files: Vec<Source>,
    since: Instant,
}

impl Pending {
    pub(super) fn new(files: Vec<Source>) -> Self {
        Self { files, since: Instant::now() }
    }

    /// `before` are the files that these would replace.
    pub(super) fn has_settled(&self, before: &[Source]) -> bool {
        let has_text = |file: &&Source| file.bytes.as_ref().is_ok_and(|bytes| !bytes.is_empty());
        let kept: hashbrown::HashSet<_> = self.files.iter().filter(has_text).map(|file| &file.path).collect();
        if before.iter().filter(has_text).any(|file| !kept.contains(&file.path)) {
            return self.since.elapsed() >= QUIET_AFTER_LOSS;
        }
        let age = |file: &Source| fs::metadata(&file.path).ok()?.modified().ok()?.elapsed().ok();
        self.since.elapsed() >= QUIET || self.files.iter().all(|file| age(file) >= Some(QUIET))
    }
}
