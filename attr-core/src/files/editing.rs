//! Content files that are open for editing.

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use toml_edit::{DocumentMut, Item};

use super::{
    SaveError,
    comments::Comments,
    emit::Place,
    layout::Layout,
    loader::read,
    patch,
    plan::{Counts, Plan, Share, difference},
    replace::{Replacement, replace},
    settle::Pending,
    source::{Search, Source},
    trash::Trash,
    typed,
};
use crate::{
    content::{Content, ContentError, ProblemKind, Segment, Vocabulary, written::Written},
    document::{Decoded, Format, decode},
};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Writes content as the text of one new TOML file.
///
/// # Errors
/// If it is nested past the limit, or defines a name twice, which TOML cannot say.
pub fn to_toml(content: &Content) -> Result<String, ContentError> {
    let (fields, mut document) = (Written::content(content)?, DocumentMut::new());
    document.insert("version", i64::from(Content::VERSION).into());
    patch::entries(document.as_table_mut(), &Vec::new(), &fields, Place::Top, &mut Trash::default());
    let mut problems = content.check(&Vocabulary::default());
    problems.retain(|problem| problem.kind() == ProblemKind::Duplicate);
    ContentError::unless_harmless(problems).map(|_| document.to_string())
}

/// A file or a folder of content, open for reloading and saving.
///
/// ```no_run
/// # use attr_core::{content::{Effect, Vocabulary}, files::ContentFiles};
/// let mut files = ContentFiles::open("assets/content")?;
/// let mut edited = files.content().clone().effect("pause", Effect::lasting(2));
/// files.save(&mut edited, &Vocabulary::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ContentFiles {
    path: PathBuf,
    content: Content,
    /// The files that `content` was read from.
    loaded: Vec<Source>,
    /// The files at the last attempt to read them, which may have failed.
    seen: Vec<Source>,
    /// A change that has not settled yet.
    pending: Option<Pending>,
    /// What saves have deleted from each file.
    deleted: HashMap<PathBuf, Deleted>,
}

#[derive(Clone, Debug, Default)]
struct Deleted {
    values: Trash,
    lines: Layout,
}

impl ContentFiles {
    /// Loads a file, or a folder, which may be empty.
    ///
    /// # Errors
    /// As [`Loader::load`](super::Loader::load).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ContentError> {
        let mut files = Self::unread(path.as_ref());
        files.reload()?;
        Ok(files)
    }

    /// Files that have no content until they are reloaded, for an editor that opens broken ones.
    #[doc(hidden)]
    #[must_use]
    pub fn unread(path: &Path) -> Self {
        let (path, content) = (path.into(), Content::default());
        Self { path, content, loaded: Vec::new(), seen: Vec::new(), pending: None, deleted: HashMap::new() }
    }

    /// The file or folder that was opened.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The content as it was last loaded or saved.
    #[must_use]
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Whether a file was changed, added or removed since the last save or attempt to load.
    ///
    /// It compares bytes rather than times, so ask a few times a second, not every frame.
    #[must_use]
    pub fn has_changed(&self) -> bool {
        self.on_disk() != self.seen
    }

    /// Loads the files again.
    ///
    /// # Errors
    /// As [`Loader::load`](super::Loader::load). The old content is kept.
    pub fn reload(&mut self) -> Result<&Content, ContentError> {
        self.load(self.on_disk())
    }

    /// Reloads if the files have changed and then stayed as they are for 200 ms, or for a second if
    /// one is empty or gone. So another program's half-written file is never taken. Ask a few times a
    /// second.
    ///
    /// It gives what [`reload`](Self::reload) does, once for each change.
    pub fn reload_settled(&mut self) -> Option<Result<&Content, ContentError>> {
        let (files, earlier) = (self.on_disk(), self.pending.take());
        if files == self.seen {
            return None;
        }
        let pending = earlier.filter(|earlier| earlier.files == files).unwrap_or_else(|| Pending::new(files));
        if pending.has_settled(&self.seen) {
            return Some(self.load(pending.files));
        }
        self.pending = Some(pending);
        None
    }

    /// The comments that the files have on the part at `path`, for the editor. Those on a part within
    /// it come with the first step that leads there.
    #[doc(hidden)]
    #[must_use]
    pub fn comments(&self, path: &[Segment]) -> Vec<(Option<Segment>, String)> {
        let (parts, mut found) = (self.content.origins.within(path).unwrap_or_default(), Vec::new());
        for source in &self.loaded {
            let name = source.name();
            let mut parts = parts.iter().filter(|(_, (file, _))| *file == name).peekable();
            if parts.peek().is_some()
                && let (Ok(bytes), Some(format)) = (&source.bytes, Format::of(&source.path))
                && let Ok(Decoded { text, .. }) = decode(bytes)
            {
                let mut comments = Comments::of(&text, format);
                found.extend(
                    parts.filter_map(|(step, (_, line))| Some((step.cloned(), comments.take(*line)?))),
                );
            }
        }
        found
    }

    fn load(&mut self, files: Vec<Source>) -> Result<&Content, ContentError> {
        (self.seen, self.pending) = (files, None);
        self.content = read(&self.seen, None)?;
        self.loaded.clone_from(&self.seen);
        Ok(&self.content)
    }

    /// Saves `edited`, and replaces it with what the files then load as: the same definitions, in
    /// the files' order and with their new lines.
    ///
    /// Each definition goes back to its own file, and a new one to the TOML file with the most of
    /// its kind. Only what changed is rewritten. What is deleted takes its comments with it, and
    /// they return if a later save brings it back. Each file is replaced in one step, after all have
    /// been written to the side.
    ///
    /// # Errors
    /// If `edited` has errors, if the files on disk are not those that were loaded, if the edit
    /// touches a JSON or RON file or one that is not Unicode, or if a file cannot be written. Nothing
    /// is changed. To overwrite what someone else saved, [`reload`](Self::reload) and save again.
    pub fn save(&mut self, edited: &mut Content, vocabulary: &Vocabulary) -> Result<(), SaveError> {
        ContentError::unless_harmless(edited.check(vocabulary))?;
        let home = |key, counts: &Counts| self.home(key, counts);
        let trash =
            self.loaded.iter().filter_map(|file| Some((file.name(), &self.deleted.get(&file.path)?.values)));
        let mut plan = Plan {
            loaded: &self.content,
            edited,
            home: &home,
            trash: trash.collect(),
            shares: HashMap::new(),
        };
        let mut new = Written::content(edited)?;
        typed::spell(&mut new, self.content.spellings(), edited.spellings());
        plan.divide(&Written::content(&self.content)?, &new);
        let mut shares: Vec<_> = plan.shares.into_iter().filter(|(_, share)| share.is_changed()).collect();
        shares.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));

        let (files, deleted): (Vec<_>, Vec<_>) =
            shares.iter().map(|(name, share)| self.rewritten(name, share)).collect::<Result<_, _>>()?;
        let mut sources = self.loaded.clone();
        for file in &files {
            sources.retain(|source| source.path != file.path);
            sources.push(Source { path: file.path.clone(), bytes: Ok(file.new.as_slice().into()) });
        }
        sources.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let content = read(&sources, None)?;

        replace(&files, || self.confirm_unchanged())?;
        let paths: Vec<PathBuf> = files.into_iter().map(|file| file.path).collect();
        self.deleted.extend(paths.into_iter().zip(deleted));
        edited.clone_from(&content);
        (self.content, self.seen, self.loaded) = (content, sources.clone(), sources);
        Ok(())
    }

    fn on_disk(&self) -> Vec<Source> {
        let mut search = Search::default();
        search.add(&self.path);
        search.found
    }

    fn confirm_unchanged(&self) -> Result<(), SaveError> {
        let (now, then) = (self.on_disk(), &self.loaded);
        if now == *then {
            return Ok(());
        }
        let changed = now.iter().chain(then).find(|file| !now.contains(file) || !then.contains(file));
        Err(SaveError::ChangedOnDisk { file: changed.map_or(&self.path, |file| &file.path).clone() })
    }

    /// The file for what is new under `key`, given how much of that kind each file has.
    fn home(&self, key: &str, counts: &Counts) -> Arc<str> {
        let is_toml = |source: &&Source| Format::of(&source.path) == Some(Format::Toml);
        let names: Vec<_> = self.loaded.iter().filter(is_toml).map(Source::name).collect();
        match names.iter().rev().max_by_key(|&name| counts.get(name)) {
            Some(name) if names.len() == 1 || counts.contains_key(name) => name.clone(),
            _ if self.path.is_dir() => {
                // On Windows and macOS, `Combat.toml` is `combat.toml`.
                let new: Arc<str> = self.path.join(format!("{key}.toml")).to_string_lossy().into();
                names.iter().find(|name| name.eq_ignore_ascii_case(&new)).cloned().unwrap_or(new)
            }
            _ => self.path.to_string_lossy().into(),
        }
    }

    fn rewritten(&self, name: &str, share: &Share) -> Result<(Replacement<'_>, Deleted), SaveError> {
        let source = self.loaded.iter().find(|source| *source.name() == *name);
        let path = source.map_or_else(|| name.into(), |source| source.path.clone());
        if Format::of(&path) != Some(Format::Toml) {
            let renamed = share.renames.first().map(|(table, from, _)| format!("{table}.{from}"));
            let part = renamed.or_else(|| difference(&share.old, &share.new)).unwrap_or_default();
            return Err(SaveError::NotToml { file: path, part });
        }
        let old = source.and_then(|source| source.bytes.as_deref().ok());
        let bytes = old.unwrap_or_default();
        let Ok(Decoded { text, legacy: false }) = decode(bytes) else {
            return Err(SaveError::NotUnicode { file: path });
        };
        let mark = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let expected: Vec<_> =
            share.new.iter().map(|(name, field)| (name.clone(), typed::plain(field))).collect();
        // Reading it back is what makes sure that no layout, however odd, loses an edit.
        let reads_back = |bytes: &Vec<u8>| {
            let content = read(&[Source { path: path.clone(), bytes: Ok(bytes.as_slice().into()) }], None);
            let fields = content.and_then(|content| Written::content(&content));
            fields.is_ok_and(|fields| difference(&fields, &expected).is_none())
        };
        let attempt = |mut deleted: Deleted| {
            let new = [mark, &deleted.edit(&text, share)?].concat().into_bytes();
            reads_back(&new).then_some((new, deleted))
        };
        // Deleted text may no longer fit where it was. Then it is written afresh.
        match self.deleted.get(&path).cloned().and_then(attempt).or_else(|| attempt(Deleted::default())) {
            Some((new, deleted)) => Ok((Replacement { path, old, new }, deleted)),
            None => Err(SaveError::Layout { file: path }),
        }
    }
}

impl Deleted {
    /// The file's text with its share changed.
    fn edit(&mut self, text: &str, share: &Share) -> Option<String> {
        self.lines.edit(text, |document| {
            for (table, from, to) in &share.renames {
                patch::rename(document.get_mut(table).and_then(Item::as_table_like_mut)?, from, to);
            }
            patch::entries(document.as_table_mut(), &share.old, &share.new, Place::Top, &mut self.values);
            Some(core::mem::take(&mut self.values.comments))
        })
    }
}
