//! Replacing several files so that none is ever half written.

use alloc::{format, vec::Vec};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::SaveError;

/// A file's next bytes, on disk beside it. Dropping it removes them.
struct Staged {
    target: PathBuf,
    temporary: PathBuf,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        // Renaming over a link would cut it off from the file that it points to.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let mut attempt = 0;
        let (mut file, temporary) = loop {
            let temporary = target.with_file_name(format!(".{name:.40}.{attempt}.tmp"));
            match File::create_new(&temporary) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => break (file?, temporary),
            }
        };
        let staged = Self { target, temporary };
        file.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all().map(|()| staged)
    }

    fn commit(mut self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.target)?;
        self.temporary.clear();
        Ok(())
    }

    /// Takes the name first, since only the file system knows which other names mean the same file.
    fn commit_new(self) -> io::Result<()> {
        let target = self.target.clone();
        File::create_new(&target)?;
        self.commit().inspect_err(|_| _ = fs::remove_file(&target))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.temporary);
    }
}

/// A file to write.
pub(super) struct Replacement<'a> {
    pub(super) path: PathBuf,
    /// `None` for a new file.
    pub(super) old: Option<&'a [u8]>,
    pub(super) new: Vec<u8>,
}

/// Replaces a file in one step, for the editor.
///
/// # Errors
/// If it no longer holds `old`, or cannot be written.
pub fn replace_file(path: &Path, old: &[u8], new: &[u8]) -> Result<(), SaveError> {
    let is_unchanged = || fs::read(path).is_ok_and(|now| now == old);
    let confirm =
        || is_unchanged().then_some(()).ok_or_else(|| SaveError::ChangedOnDisk { file: path.into() });
    replace(&[Replacement { path: path.into(), old: Some(old), new: new.into() }], confirm)
}

/// Writes all the new bytes to the side, asks `confirm`, and only then moves them into place.
pub(super) fn replace(
    files: &[Replacement<'_>],
    confirm: impl FnOnce() -> Result<(), SaveError>,
) -> Result<(), SaveError> {
    let failed = |file: &Replacement<'_>, error| SaveError::Io { file: file.path.clone(), error };
    let staged =
        files.iter().map(|file| Staged::new(&file.path, &file.new).map_err(|error| failed(file, error)));
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    confirm()?;
    for (place, staged) in staged.into_iter().enumerate() {
        if let Err(error) = if files[place].old.is_some() { staged.commit() } else { staged.commit_new() } {
            for done in &files[..place] {
                // The first failure is the one to report, whether or not this works.
                _ = match done.old {
                    Some(old) => Staged::new(&done.path, old).and_then(Staged::commit),
                    None => fs::remove_file(&done.path),
                };
            }
            return Err(failed(&files[place], error));
        }
    }
    Ok(())
}
