//! The selected entry: its heading, its form, and what uses it.

use egui::{ScrollArea, Ui};

use super::{
    Editor,
    entry::{Entry, Kind},
    form::{Form, Outcome},
    history::Change,
    parts::find,
};
use crate::words::Described;

impl Editor {
    /// Draws the form of the entry that is selected in the browser.
    pub fn form(&mut self, ui: &mut Ui) {
        self.watch_typing(ui.ctx());
        self.history.watch_gesture(ui.ctx());
        match self.selected.clone().filter(|entry| entry.exists(&self.content)) {
            _ if let Some(source) = &mut self.source => {
                let fault = self.disk.as_ref().and_then(|disk| disk.fault.as_ref());
                source.show(ui, fault.map_or(&[], |fault| fault.problems()));
            }
            Some(entry) => {
                self.heading(ui, &entry);
                ui.separator();
                ScrollArea::vertical().id_salt(&entry).auto_shrink(false).show(ui, |ui| {
                    ui.push_id(&entry, |ui| self.fields(ui, &entry));
                    self.used_by(ui);
                });
            }
            None => _ = ui.weak("Choose something in the list, or press New beside Abilities or Effects."),
        }
        self.watch_typing(ui.ctx());
        self.dialog(ui.ctx());
    }

    fn heading(&mut self, ui: &mut Ui, entry: &Entry) {
        self.trail.retain(|earlier| earlier.exists(&self.content));
        ui.horizontal_wrapped(|ui| {
            if let Some(earlier) = self.trail.last() {
                let back = ui.button("⏴ Back").named(format_args!("Back to {earlier}"));
                if back.on_hover_text(format!("To {earlier}")).clicked() {
                    let earlier = self.trail.pop();
                    self.turn_to(earlier);
                }
            }
            ui.heading(entry.to_string());
            if let Entry::Named(kind, _) = entry {
                ui.weak(kind.noun());
            }
        });
        if let Entry::Named(kind, name) = entry {
            ui.horizontal_wrapped(|ui| self.verbs(ui, *kind, name));
        }
    }

    fn fields(&mut self, ui: &mut Ui, entry: &Entry) {
        let path = entry.path();
        let Some(part) = find(&mut self.draft, &path) else { return };
        let comments = || self.disk.as_ref().map(|disk| disk.files.comments(&path)).unwrap_or_default();
        let form = Form {
            comments: self.comments.get_or_insert_with(comments),
            content: &self.content,
            vocabulary: &self.vocabulary,
            problems: &self.problems,
            names: &mut self.names,
            state: &mut self.form,
            entry,
            path,
            id: ui.id(),
            row: Vec::new(),
            rules: Default::default(),
            takes_share: false,
            is_in_lifetime: false,
            outcome: Outcome::default(),
        };
        let Outcome { edit, dragged, created, followed } = form.show(ui, part);
        if let Some((label, gesture)) = edit {
            let mut content = self.draft.clone();
            if let Some((kind, name)) = &created {
                kind.create(&mut content, name, &self.vocabulary);
            }
            dragged.iter().for_each(|(path, text)| content.spellings_mut().note(path, text));
            if content != self.content {
                self.commit(content, Change { gesture, ..Change::new(label) });
            }
            ui.ctx().request_repaint();
        }
        // A new tag has nothing to fill in.
        let created =
            created.filter(|(kind, _)| *kind != Kind::Tag).map(|(kind, name)| Entry::Named(kind, name));
        if let Some(entry) = created.or(followed) {
            self.follow(entry);
        }
    }

    fn used_by(&mut self, ui: &mut Ui) {
        let Some(entry) = &self.selected else { return };
        let uses = self.uses.get_or_insert_with(|| entry.uses(&self.content));
        if uses.is_empty() {
            if matches!(entry, Entry::Named(Kind::Tag, _)) {
                ui.weak("Nothing in the content uses this tag.");
            }
            return;
        }
        ui.add_space(8.0);
        ui.strong("Used by");
        let users = uses.iter().filter_map(|path| Some((Entry::around(&self.content, path)?, path)));
        let clicked = users.filter(|((user, rest), _)| ui.link(user.spot(rest)).clicked());
        if let Some((user, path)) = clicked.last().map(|((user, _), path)| (user, path.clone())) {
            self.follow(user);
            self.form.scroll_to = Some(path);
        }
    }
}
