//! Saving, undo, the state of the files, and the list of problems.

use egui::{Button, Key, KeyboardShortcut, Label, Modifiers, RichText, ScrollArea, Sense, Ui};

use super::{Editor, disk::WATCH_PERIOD, entry::Entry, merge};
use crate::words::{Described, counted, error, problem_colour};

impl Editor {
    /// Draws Save, Undo and Redo, and whatever needs the user's attention. While it is drawn it
    /// answers Ctrl+S, and outside text fields Ctrl+Z, Ctrl+Shift+Z and Ctrl+Y.
    pub fn toolbar(&mut self, ui: &mut Ui) {
        self.watch_files();
        ui.horizontal_wrapped(|ui| {
            self.buttons(ui);
            ui.separator();
            self.state(ui);
        });
        if let Some(notice) = &self.notice {
            ui.colored_label(ui.visuals().warn_fg_color, notice);
        }
        self.disk_state(ui);
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let is_typing = ui.ctx().text_edit_focused();
        let pressed = |ui: &Ui, modifiers, key| {
            ui.input_mut(|input| {
                input.consume_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND | modifiers, key))
            })
        };
        // The longer shortcut goes first, since Ctrl+Z also matches it.
        let mut redo =
            !is_typing && (pressed(ui, Modifiers::SHIFT, Key::Z) || pressed(ui, Modifiers::NONE, Key::Y));
        let mut undo = !is_typing && pressed(ui, Modifiers::NONE, Key::Z);
        if let Some(disk) = &self.disk {
            let tip = format!("Save to {} (Ctrl+S)", disk.files.path().display());
            let is_clicked =
                ui.add_enabled(self.is_unsaved, Button::new("Save")).on_hover_text(tip).clicked();
            if is_clicked || pressed(ui, Modifiers::NONE, Key::S) {
                self.notice = self.save().err().map(|failure| format!("Not saved: {failure}"));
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
            ui.label(if self.is_unsaved {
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

    fn disk_state(&mut self, ui: &mut Ui) {
        let Some(disk) = &mut self.disk else { return };
        ui.ctx().request_repaint_after(WATCH_PERIOD * 2);
        if let Some(fault) = &disk.fault {
            ScrollArea::vertical().id_salt("fault").max_height(80.0).show(ui, |ui| {
                error(
                    ui,
                    format_args!("The files changed and no longer load. Put them right there:\n{fault}"),
                );
            });
        }
        let mut taken = None;
        disk.clashes.retain(|clash| {
            let row = ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!("`{clash}` changed both here and on disk."),
                );
                let keeps = ui.button("Keep mine").named(format_args!("Keep my {clash}")).clicked();
                let takes =
                    ui.button("Take the file's").named(format_args!("Take the file's {clash}")).clicked();
                if takes {
                    taken = Some((clash.clone(), disk.files.content().clone()));
                }
                keeps || takes
            });
            !row.inner
        });
        if let Some((entry, theirs)) = taken {
            self.edit(&format!("taking {entry} from disk"), |content| merge::take(content, &theirs, &entry));
        }
    }

    /// Draws every error and warning. A click on one opens its definition.
    pub fn problem_list(&mut self, ui: &mut Ui) {
        let mut clicked = None;
        ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
            for problem in &self.problems {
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
