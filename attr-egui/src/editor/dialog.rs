//! Creating, duplicating, renaming and deleting an entry.

use attr_core::content::{Content, Name, Path};
use egui::{Button, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::{
    Editor,
    entry::{Entry, Kind},
    history::Change,
};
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
    verb: Verb,
    kind: Kind,
    /// The entry that it is about, unless it creates one.
    subject: Name,
    name: String,
    uses: Vec<Path>,
    fault: Option<String>,
    /// The last pass in which it was drawn. Both the browser and the form offer to draw it.
    drawn: Option<u64>,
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
        Self { verb, kind, subject: subject.clone(), name, uses, fault: None, drawn: None }
    }

    /// Gives whether it was confirmed, once it is answered.
    fn show(&mut self, ui: &mut Ui, content: &Content, is_new: bool) -> Option<bool> {
        ui.set_width(320.0);
        ui.heading(format!("{} {} {}", self.verb.word(), self.kind.noun(), self.subject).trim_end());
        let is_entered = self.verb != Verb::Delete && self.name_field(ui, content, is_new);
        if let Some(fault) = &self.fault {
            error(ui, fault);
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

impl Editor {
    pub(super) fn dialog(&mut self, ctx: &Context) {
        let pass = ctx.cumulative_pass_nr();
        let Some(mut dialog) = self.dialog.take_if(|dialog| dialog.drawn != Some(pass)) else { return };
        let is_new = dialog.drawn.replace(pass).is_none();
        let modal = Modal::new(Id::new("attr dialog")).show(ctx, |ui| dialog.show(ui, &self.content, is_new));
        if modal.inner == Some(true) {
            dialog.fault = self.carry_out(&dialog).err();
            self.dialog = dialog.fault.is_some().then_some(dialog);
        } else if modal.inner.is_none() && !modal.should_close() {
            self.dialog = Some(dialog);
        }
    }

    fn carry_out(&mut self, Dialog { verb, kind, subject, name, .. }: &Dialog) -> Result<(), String> {
        let (mut content, name) = (self.content.clone(), Name::from(name.trim()));
        let mut change = Change::new(format!("{} {name}", verb.word().to_lowercase()));
        match verb {
            Verb::Rename if name == *subject => return Ok(()),
            Verb::Delete => kind.delete(&mut content, subject),
            // The files may have changed since the name was typed.
            _ if let Some(fault) = kind.name_fault(&content, &name) => return Err(fault),
            Verb::Create => kind.create(&mut content, &name, &self.vocabulary),
            Verb::Duplicate => {
                kind.duplicate(&mut content, subject, &name).ok_or_else(|| format!("`{subject}` is gone"))?;
            }
            Verb::Rename => {
                kind.rename(&mut content, subject, &name)?;
                change.renamed = (*kind == Kind::Ability).then(|| (subject.clone(), name.clone()));
            }
        }
        self.commit(content, change);
        match verb {
            Verb::Delete => {}
            Verb::Rename => self.turn_to(Some(Entry::Named(*kind, name))),
            Verb::Create | Verb::Duplicate => self.visit(Entry::Named(*kind, name)),
        }
        Ok(())
    }
}
