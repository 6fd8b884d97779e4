//! Why content was not saved.

use alloc::string::String;
use core::fmt;
use std::{io, path::PathBuf};

use crate::content::ContentError;

/// Why [`ContentFiles::save`](super::ContentFiles::save) left every file as it was.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// The content has errors.
    Invalid(ContentError),
    /// Something else changed, added or removed a file since the last load or save.
    #[non_exhaustive]
    ChangedOnDisk {
        /// The first such file.
        file: PathBuf,
    },
    /// The edit would change a JSON or RON file.
    #[non_exhaustive]
    NotToml {
        /// That file.
        file: PathBuf,
        /// The first thing in it that would change, such as `effects.poison.period`.
        part: String,
    },
    /// The edit cannot be made in the way that a file is laid out, so that it reads back the same.
    #[non_exhaustive]
    Layout {
        /// That file.
        file: PathBuf,
    },
    /// A file could not be written, or a new one would replace one that exists.
    #[non_exhaustive]
    Io {
        /// That file.
        file: PathBuf,
        /// The system's reason.
        error: io::Error,
    },
    /// The edit would change a file that is not Unicode, whose text could be garbled for good.
    #[non_exhaustive]
    NotUnicode {
        /// That file.
        file: PathBuf,
    },
}

impl From<ContentError> for SaveError {
    fn from(error: ContentError) -> Self {
        Self::Invalid(error)
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(error) => write!(f, "the content has errors:\n{error}"),
            Self::ChangedOnDisk { file } => {
                write!(f, "{} changed on disk; reload before saving", file.display())
            }
            Self::NotToml { file, part } => write!(
                f,
                "`{part}` belongs in {}, and only TOML files can be saved; edit it there, or move it to a TOML file",
                file.display()
            ),
            Self::Layout { file } => {
                write!(f, "this edit cannot be fitted into {}; make it in the file itself", file.display())
            }
            Self::NotUnicode { file } => write!(
                f,
                "{} is not Unicode, so saving could garble its text; convert it to UTF-8 in a text editor",
                file.display()
            ),
            Self::Io { file, error } => write!(f, "cannot write {}: {error}", file.display()),
        }
    }
}

impl core::error::Error for SaveError {}
