//! From any number of files to one [`Content`].

use alloc::{string::ToString, vec::Vec};
use std::path::{Path, PathBuf};

use super::{
    read::Reader,
    source::{Search, Source},
};
use crate::{
    content::{Content, ContentError, Vocabulary},
    document::{Document, Format},
};

/// Loads a content file, or every `.toml`, `.json`, `.jsonc` and `.ron` file in and beneath a folder.
///
/// # Errors
/// As [`Loader::load`].
pub fn load(path: impl AsRef<Path>) -> Result<Content, ContentError> {
    Loader::new().path(path).load()
}

/// Files, folders and texts that make one [`Content`], in the order in which they are added.
///
/// Nothing is read until it loads, and it reads afresh each time.
#[derive(Clone, Debug, Default)]
pub struct Loader(Vec<Input>);

#[derive(Clone, Debug)]
enum Input {
    Disk(PathBuf),
    Memory(Source),
}

impl Loader {
    /// A loader with nothing to load.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or every content file in and beneath a folder in the order of their names.
    #[must_use]
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.0.push(Input::Disk(path.as_ref().into()));
        self
    }

    /// Adds a file's text. `name` appears in messages, and its extension tells the format.
    #[must_use]
    pub fn text(self, name: &str, text: &str) -> Self {
        self.bytes(name, text.as_bytes())
    }

    /// Adds a file's bytes, in UTF-8, UTF-16 or Windows-1252. `name` is as for [`text`](Self::text).
    #[must_use]
    pub fn bytes(mut self, name: &str, bytes: &[u8]) -> Self {
        self.0.push(Input::Memory(Source { path: name.into(), bytes: Ok(bytes.into()) }));
        self
    }

    /// Reads the content, which remembers the file and line of each part.
    ///
    /// Names, formulas and ranges are left to [`Content::check`] and to the rules that are built
    /// from it, so that an editor can open content that has such mistakes.
    ///
    /// # Errors
    /// If a file cannot be read or parsed, or has an unknown, missing, repeated or ill-typed key.
    /// The error lists them all, with every other mistake that shows without the game's code.
    pub fn load(&self) -> Result<Content, ContentError> {
        read(&self.sources(), None)
    }

    /// Reads the content and checks it against a game, so that one error lists every mistake.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if [`Content::check`] finds an error.
    pub fn load_checked(&self, vocabulary: &Vocabulary) -> Result<Content, ContentError> {
        read(&self.sources(), Some(vocabulary))
    }

    fn sources(&self) -> Vec<Source> {
        let mut search = Search::default();
        for input in &self.0 {
            match input {
                Input::Memory(source) => search.found.push(source.clone()),
                Input::Disk(path) if search.add(path) => {}
                Input::Disk(path) => search.found.push(Source {
                    path: path.clone(),
                    bytes: Err("the folder has no .toml, .json or .ron file".into()),
                }),
            }
        }
        search.found
    }
}

/// With a vocabulary, content that reads well is checked too.
pub(super) fn read(sources: &[Source], vocabulary: Option<&Vocabulary>) -> Result<Content, ContentError> {
    let (mut content, mut reader) = (Content::default(), Reader::default());
    for source in sources {
        reader.begin(source.name());
        match (&source.bytes, Format::of(&source.path)) {
            (Err(reason), _) => reader.unreadable(None, reason.clone()),
            (_, None) => reader.unreadable(None, "a content file's name ends in .toml, .json or .ron".into()),
            (Ok(bytes), Some(format)) => match Document::parse(bytes, format) {
                Ok(document) => reader.file(&mut content, &document.root),
                Err(error) => reader.unreadable(error.line, error.to_string()),
            },
        }
    }
    reader.finish(content, vocabulary)
}
