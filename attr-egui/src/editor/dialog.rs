//! The window that asks before an entry is created, duplicated, renamed or deleted.

use attr_core::content::{Content, Name, Path};
use egui::{Button, Key, ScrollArea, TextEdit, Ui};

use super::entry::{Entry, Kind};
use crate::words::{Described, counted, error, select_all};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Create,
    Duplicate,
    Rename,
    Delete,
}

#[derive(Debug)]
pub(super) struct Dialog {
    pub verb: Verb,
    pub kind: Kind,
    /// The entry that it is about, unless it creates one.
    pub subject: Name,
    pub name: String,
    /// Whether a rename leaves the old name as an alias.
    pub keeps_alias: bool,
    uses: Vec<Path>,
    pub fault: Option<String>,
    /// The last pass in which it was drawn. Both the browser and the form offer to draw it.
    pub drawn: Option<u64>,
}

impl Verb {
    pub(super) const fn word(self) -> &'static str {
        match self {
            Self::Create => "Create",
            Self::Duplicate => "Duplicate",
            Self::Rename => "Rename",
            Self::Delete => "Delete",
        }
    }
}

impl Dialog {
    pub(super) fn new(verb: Verb, kind: Kind, subject: &Name, content: &Content) -> Self {
        let (name, uses) = match verb {
            Verb::Create => {
                (kind.free_name(content, &format!("new_{}", kind.noun().replace(' ', "_"))), Vec::new())
            }
            Verb::Duplicate => (kind.free_name(content, subject), Vec::new()),
            Verb::Rename | Verb::Delete => {
                (subject.to_string(), Entry::Named(kind, subject.clone()).uses(content))
            }
        };
        Self {
            verb,
            kind,
            subject: subject.clone(),
            name,
            keeps_alias: false,
            uses,
            fault: None,
            drawn: None,
        }
    }

    /// Gives whether it was confirmed, once it is answered.
    pub(super) fn show(&mut self, ui: &mut Ui, content: &Content, is_new: bool) -> Option<bool> {
        ui.set_width(320.0);
        ui.heading(format!("{} {} {}", self.verb.word(), self.kind.noun(), self.subject).trim_end());
        let is_entered = self.verb != Verb::Delete && self.name_field(ui, content, is_new);
        if let Some(fault) = &self.fault {
            error(ui, fault);
        }
        if self.verb == Verb::Rename && matches!(self.kind, Kind::Ability | Kind::Effect | Kind::Item) {
            ui.checkbox(&mut self.keeps_alias, "Keep the old name as an alias, for players' saves");
        }
        let places = counted(self.uses.len(), "place");
        match (self.verb, self.uses.is_empty()) {
            (Verb::Create | Verb::Duplicate, _) => {}
            (_, true) => _ = ui.label("Nothing in the content uses it. The game's code may."),
            (Verb::Rename, false) => _ = ui.label(format!("It is used in {places}, which will follow:")),
            (Verb::Delete, false) => {
                _ = error(ui, format_args!("It is still used in {places}, which will break:"));
            }
        }
        ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
            for (entry, rest) in self.uses.iter().filter_map(|path| Entry::around(content, path)) {
                ui.label(entry.spot(rest));
            }
        });
        let buttons = ui.horizontal(|ui| {
            let is_clicked = ui.add_enabled(self.fault.is_none(), Button::new(self.verb.word())).clicked();
            let is_confirmed = is_clicked || is_entered && self.fault.is_none();
            ui.button("Cancel").clicked().then_some(false).or(is_confirmed.then_some(true))
        });
        buttons.inner
    }

    /// Gives whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui, content: &Content, is_new: bool) -> bool {
        let id = ui.id().with("name");
        let field =
            ui.add(TextEdit::singleline(&mut self.name).id(id).desired_width(f32::INFINITY)).named("Name");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) || is_new {
            field.request_focus();
            // Only now, since a field that is drawn without the focus drops its selection.
            select_all(ui, id, &self.name);
        }
        if field.changed() {
            let is_kept = self.verb == Verb::Rename && self.subject == self.name.trim();
            self.fault = self.kind.name_fault(content, self.name.trim()).filter(|_| !is_kept);
        }
        is_entered
    }
}
