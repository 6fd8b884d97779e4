//! Saving, undo, the state of the files, and the list of problems.

use egui::{Button, Label, RichText, ScrollArea, Sense, Ui};

use super::{Editor, disk::WATCH_PERIOD, entry::Entry};
use crate::{
    keys::Shortcuts,
    words::{counted, error, problem_colour},
};

impl Editor {
    /// Draws Save, Undo and Redo, and whatever needs the user's attention. While it is drawn it
    /// answers Ctrl+S, and outside text fields Ctrl+Z, Ctrl+Shift+Z and Ctrl+Y.
    pub fn toolbar(&mut self, ui: &mut Ui) {
        self.watch_typing(ui.ctx());
        self.watch_files();
        ui.horizontal_wrapped(|ui| {
            self.buttons(ui);
            ui.add_space(8.0);
            self.state(ui);
        });
        for line in [&mut self.refusal, &mut self.notice] {
            line.take_if(|text| {
                let label =
                    Label::new(RichText::new(&*text).color(ui.visuals().warn_fg_color)).selectable(false);
                ui.add(label.sense(Sense::click())).on_hover_text("Click to dismiss").clicked()
            });
        }
        self.faults(ui);
        self.clashes(ui);
        if self.disk.is_some() {
            ui.ctx().request_repaint_after(WATCH_PERIOD);
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let Shortcuts { saves, undoes: mut undo, redoes: mut redo } = Shortcuts::take(ui);
        if let Some(disk) = &self.disk {
            let tip = format!("Save to {} (Ctrl+S)", disk.files.path().display());
            let is_clicked =
                ui.add_enabled(self.has_unsaved_edits(), Button::new("Save")).on_hover_text(tip).clicked();
            if is_clicked || saves {
                // The lists below have every mistake, so the first is enough here.
                let gist = |text: String| text.replacen(":\n", ": ", 1).lines().take(1).collect::<String>();
                self.refusal =
                    self.save().err().map(|failure| format!("Not saved: {}", gist(failure.to_string())));
            }
        }
        let step = |ui: &mut Ui, verb, label: Option<&str>| {
            let button = ui.add_enabled(label.is_some(), Button::new(verb));
            button.on_hover_text(format!("{verb} {}", label.unwrap_or_default())).clicked()
        };
        undo |= step(ui, "Undo", self.history.undo_label());
        redo |= step(ui, "Redo", self.history.redo_label());
        if undo {
            self.undo();
        } else if redo {
            self.redo();
        }
    }

    fn state(&self, ui: &mut Ui) {
        if self.disk.is_some() {
            ui.label(if self.has_unsaved_edits() {
                RichText::new("Unsaved edits").strong()
            } else {
                RichText::new("Saved").weak()
            });
        }
        let errors = self.problems.iter().filter(|problem| problem.is_error()).count();
        if errors > 0 {
            error(ui, format_args!("{}: edits are on hold", counted(errors, "error")))
                .on_hover_text("Content with errors is not saved, and does not reach the game.");
        }
        if self.problems.len() > errors {
            ui.colored_label(ui.visuals().warn_fg_color, counted(self.problems.len() - errors, "warning"));
        }
    }

    /// Draws every error and warning. A click on one opens its definition.
    pub fn problem_list(&mut self, ui: &mut Ui) {
        self.watch_typing(ui.ctx());
        let mut clicked = None;
        ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
            let (errors, warnings): (Vec<_>, Vec<_>) =
                self.problems.iter().partition(|problem| problem.is_error());
            for problem in errors.into_iter().chain(warnings) {
                let around = Entry::around(&self.content, problem.path());
                let text = match &around {
                    Some((entry, rest)) => format!("{}: {}", entry.spot(rest), problem.message()),
                    None => problem.to_string(),
                };
                let label =
                    Label::new(RichText::new(text).color(problem_colour(ui, problem))).selectable(false);
                let label =
                    ui.add(label.sense(Sense::click())).on_hover_cursor(egui::CursorIcon::PointingHand);
                if label.clicked() {
                    clicked = around.map(|(entry, _)| (entry, problem.path().clone()));
                }
            }
            if self.problems.is_empty() {
                ui.weak("No problems.");
            }
        });
        if let Some((entry, path)) = clicked {
            self.follow(entry);
            self.form.scroll_to = Some(path);
        }
    }
}
