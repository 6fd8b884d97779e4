//! Content that is open for editing, and its panels.

mod alerts;
mod browser;
mod dialog;
mod disk;
mod entry;
mod form;
mod history;
mod live;
mod manage;
mod merge;
mod page;
mod parts;
mod restore;
mod source;
mod starter;
mod toolbar;
mod typing;
mod undo;

use std::{any::Any, collections::HashMap, path::Path};

use attr_core::content::{Content, ContentError, Name, NameKind, Problem, Segment, Vocabulary};
use dialog::Dialog;
use disk::Disk;
pub use disk::SaveFailure;
use egui::{CentralPanel, Frame, Margin, Panel, Ui};
use entry::{Entry, Kind};
use form::FormState;
use history::{Change, History, Rename};
use restore::Belonging;
use source::Source;

/// A game's content, open for editing.
///
/// [`show`](Self::show) draws all of it. [`toolbar`](Self::toolbar), [`browser`](Self::browser),
/// [`form`](Self::form) and [`problem_list`](Self::problem_list) draw its parts, for a layout of
/// the game's own. [`sync`](Self::sync) takes the edits to a running world.
#[derive(Debug)]
pub struct Editor {
    content: Content,
    /// The copy that the form writes to. Between frames it equals `content`.
    draft: Content,
    vocabulary: Vocabulary,
    problems: Vec<Problem>,
    /// The names that `content` declares or mentions, found when first asked for.
    names: HashMap<NameKind, Vec<Name>>,
    /// What refers to the selected entry, found when first asked for.
    uses: Option<Vec<attr_core::content::Path>>,
    /// The files' comments on the selected entry and its fields, found when first asked for.
    comments: Option<Vec<(Option<Segment>, String)>>,
    is_unsaved: bool,
    history: History,
    disk: Option<Disk>,
    link: Link,
    selected: Option<Entry>,
    /// The entries from which links were followed, oldest first.
    trail: Vec<Entry>,
    search: String,
    form: FormState,
    dialog: Option<Dialog>,
    /// A file that is open as text, in place of the form.
    source: Option<Source>,
    /// Why the last save failed.
    refusal: Option<String>,
    /// What the last reload cost the world, or why a click did nothing.
    notice: Option<String>,
}

/// What the running game has yet to be told.
#[derive(Debug, Default)]
struct Link {
    /// Whether the content may have changed since it was last handed out.
    is_behind: bool,
    /// What was renamed since then, in order.
    renames: Vec<Rename>,
    /// What edits have taken from actors.
    lost: Vec<Belonging>,
    /// The rules that the world was last seen with, by which a new world is told from it.
    rules: Option<Box<dyn Any + Send + Sync>>,
}

impl Editor {
    /// Edits content that has no files, and so cannot be saved from here.
    #[must_use]
    pub fn new(content: Content) -> Self {
        let mut editor = Self {
            content,
            draft: Content::default(),
            vocabulary: Vocabulary::default(),
            problems: Vec::new(),
            names: HashMap::new(),
            uses: None,
            comments: None,
            is_unsaved: false,
            history: History::default(),
            disk: None,
            link: Link::default(),
            selected: None,
            trail: Vec::new(),
            search: String::new(),
            form: FormState::default(),
            dialog: None,
            source: None,
            refusal: None,
            notice: None,
        };
        editor.refresh();
        editor
    }

    /// Edits a content file, or a folder of them.
    ///
    /// # Errors
    /// As [`ContentFiles::open`](attr_core::files::ContentFiles::open). Unknown names and bad formulas are no error here, so that they
    /// can be put right in the editor.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ContentError> {
        let editor = Self::open_lenient(path);
        editor.disk.as_ref().and_then(|disk| disk.fault.clone()).map_or(Ok(editor), Err)
    }

    /// As [`open`](Self::open), but files that do not load are opened as text, at their first mistake.
    /// Until they load the content is empty, and none of it reaches a world.
    #[must_use]
    pub fn open_lenient(path: impl AsRef<Path>) -> Self {
        let disk = Disk::open(path.as_ref());
        let (source, editor) = (disk.first_mistake(), Self::new(disk.base.clone()));
        Self { disk: Some(disk), source, ..editor }
    }

    /// Offers and checks a game's attributes, behaviours and context fields. Without it they are
    /// typed freely. [`sync`](Self::sync) takes the world's own.
    #[must_use]
    pub fn with_vocabulary(mut self, vocabulary: Vocabulary) -> Self {
        self.vocabulary = vocabulary;
        self.refresh();
        self
    }

    /// The content as it is now, which may have errors.
    #[must_use]
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The errors and warnings of the content as it is now.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Changes the content from code, as one step that the user can undo. `label` follows the word
    /// "Undo" in a tooltip.
    pub fn edit(&mut self, label: &str, edit: impl FnOnce(&mut Content)) {
        self.finish_typing();
        let mut content = self.content.clone();
        edit(&mut content);
        if content != self.content {
            self.commit(content, Change::new(label));
        }
    }

    /// Opens an ability, an effect or a tag in the form, and returns whether there is one.
    pub fn select(&mut self, kind: NameKind, name: &str) -> bool {
        let entry = Kind::of(kind).map(|kind| Entry::Named(kind, name.into()));
        let entry = entry.filter(|entry| entry.exists(&self.content));
        entry.map(|entry| self.visit(entry)).is_some()
    }

    /// Draws the toolbar, the browser, the form and the problems, in all the room that `ui` has.
    pub fn show(&mut self, ui: &mut Ui) {
        let frame = |left, right, top| Frame::new().inner_margin(Margin { left, right, top, bottom: 4 });
        // Not a panel, which would keep the greatest height that it has had.
        self.toolbar(ui);
        ui.separator();
        if self.disk.as_ref().is_some_and(|disk| !disk.has_loaded) {
            // There is nothing to browse yet.
            if self.source.is_some() {
                self.form(ui);
            }
            return;
        }
        let browser = Panel::left(ui.id().with("browser")).default_size(150.0).size_range(110.0..=320.0);
        browser.frame(frame(0, 6, 2)).show(ui, |ui| self.browser(ui));
        if !self.problems.is_empty() {
            let problems = Panel::bottom(ui.id().with("problems")).resizable(true).default_size(64.0);
            problems.frame(frame(8, 0, 4)).show(ui, |ui| self.problem_list(ui));
        }
        CentralPanel::default().frame(frame(8, 0, 2)).show(ui, |ui| self.form(ui));
    }

    fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// Brings all that is derived from the content up to date.
    fn refresh(&mut self) {
        self.content.apply_extends();
        self.draft.clone_from(&self.content);
        self.problems = self.content.check(&self.vocabulary);
        self.names.clear();
        (self.uses, self.comments, self.refusal) = (None, None, None);
        self.is_unsaved = self.disk.as_ref().is_some_and(|disk| differ(&disk.base, &self.content));
        self.link.is_behind = true;
    }

    fn visit(&mut self, entry: Entry) {
        self.trail.clear();
        self.turn_to(Some(entry));
    }

    /// Opens an entry, and remembers the way back.
    fn follow(&mut self, entry: Entry) {
        self.trail.extend(self.selected.clone().filter(|selected| *selected != entry));
        self.turn_to(Some(entry));
    }

    fn turn_to(&mut self, entry: Option<Entry>) {
        self.finish_typing();
        (self.selected, self.uses, self.comments) = (entry, None, None);
        self.source.take_if(|source| !source.is_edited());
        self.form.fold();
    }
}

/// Whether their files would differ, if only in how a number is typed.
fn differ(a: &Content, b: &Content) -> bool {
    a != b || a.spellings() != b.spellings()
}
