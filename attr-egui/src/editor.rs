//! Content that is open for editing, and its panels.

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
mod starter;
mod toolbar;
mod undo;

use std::{any::Any, collections::HashMap, path::Path, time::Instant};

use attr_core::{
    content::{Content, ContentError, Name, NameKind, Problem, Vocabulary},
    files::ContentFiles,
};
use dialog::Dialog;
pub use disk::SaveFailure;
use egui::{CentralPanel, Frame, Margin, Panel, Ui};
use entry::{Entry, Kind};
use form::FormState;
use history::{Change, History, Rename};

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
    /// Why the last save failed, or what the last reload cost the world.
    notice: Option<String>,
}

/// The files behind the content.
#[derive(Debug)]
struct Disk {
    files: ContentFiles,
    /// Why the files as they are now do not load.
    fault: Option<ContentError>,
    /// What changed both here and there, and waits for the user's choice.
    clashes: Vec<Entry>,
    checked: Instant,
}

/// What the running game has yet to be told.
#[derive(Debug, Default)]
struct Link {
    /// Whether the content may have changed since it was last handed out.
    is_behind: bool,
    /// What was renamed since then, in order.
    renames: Vec<Rename>,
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
            is_unsaved: false,
            history: History::default(),
            disk: None,
            link: Link::default(),
            selected: None,
            trail: Vec::new(),
            search: String::new(),
            form: FormState::default(),
            dialog: None,
            notice: None,
        };
        editor.refresh();
        editor
    }

    /// Edits a content file, or a folder of them.
    ///
    /// # Errors
    /// As [`ContentFiles::open`]. Unknown names and bad formulas are no error here, so that they
    /// can be put right in the editor.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ContentError> {
        let files = ContentFiles::open(path)?;
        let editor = Self::new(files.content().clone());
        let disk = Disk { files, fault: None, clashes: Vec::new(), checked: Instant::now() };
        Ok(Self { disk: Some(disk), ..editor })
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
        Panel::top(ui.id().with("toolbar")).frame(frame(0, 0, 0)).show(ui, |ui| self.toolbar(ui));
        let browser = Panel::left(ui.id().with("browser")).default_size(150.0).size_range(110.0..=320.0);
        browser.frame(frame(0, 6, 6)).show(ui, |ui| self.browser(ui));
        if !self.problems.is_empty() {
            let problems = Panel::bottom(ui.id().with("problems")).resizable(true).default_size(64.0);
            problems.frame(frame(8, 0, 4)).show(ui, |ui| self.problem_list(ui));
        }
        CentralPanel::default().frame(frame(8, 0, 6)).show(ui, |ui| self.form(ui));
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
        self.uses = None;
        self.is_unsaved = self.disk.as_ref().is_some_and(|disk| *disk.files.content() != self.content);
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
        (self.selected, self.uses) = (entry, None);
        self.form.fold();
    }
}
