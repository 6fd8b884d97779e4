//! What the files need the user to settle: mistakes that stop them from loading, and clashes.

use attr_core::content::Problem;
use egui::{CursorIcon, Grid, Label, RichText, ScrollArea, Sense, Ui};

use super::{Editor, disk::clash_name, merge, source::Source};
use crate::words::{Described, error, problem_colour};

impl Editor {
    pub(super) fn faults(&mut self, ui: &mut Ui) {
        let Some((disk, fault)) = self.disk.as_ref().and_then(|disk| Some((disk, disk.fault.as_ref()?)))
        else {
            return;
        };
        error(ui, "The files do not load. Click a mistake to mend it here.");
        let folder = format!("{}{}", disk.files.path().display(), std::path::MAIN_SEPARATOR);
        let list = ScrollArea::vertical().id_salt("fault").max_height(96.0).show(ui, |ui| {
            let is_clicked = |problem: &&Problem| {
                let text = problem.to_string();
                let text = RichText::new(text.strip_prefix(&folder).unwrap_or(&text));
                let label = Label::new(text.color(problem_colour(ui, problem))).selectable(false);
                ui.add(label.sense(Sense::click())).on_hover_cursor(CursorIcon::PointingHand).clicked()
            };
            fault.problems().iter().filter(is_clicked).last()
        });
        let Some(problem) = list.inner else { return };
        match (&mut self.source, Source::open(problem)) {
            (Some(open), Some(new)) if open.is_edited() && open.path == new.path => open.goal = new.goal,
            (Some(open), _) if open.is_edited() => {
                self.notice = Some("Save or discard the open file first.".into());
            }
            (_, None) => {
                self.notice = Some("That file cannot be read as UTF-8, so mend it in a text editor.".into());
            }
            (open, new) => *open = new,
        }
    }

    pub(super) fn clashes(&mut self, ui: &mut Ui) {
        let Some(disk) = self.disk.as_mut().filter(|disk| !disk.clashes.is_empty()) else { return };
        let mut taken = None;
        ScrollArea::vertical().id_salt("clashes").max_height(200.0).show(ui, |ui| {
            disk.clashes.retain(|path| {
                let name = clash_name(path);
                let row = ui.horizontal_wrapped(|ui| {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        format!("`{name}` changed both here and on disk."),
                    );
                    let keeps = ui.button("Keep mine").named(format_args!("Keep my {name}")).clicked();
                    let takes =
                        ui.button("Take the file's").named(format_args!("Take the file's {name}")).clicked();
                    if takes {
                        taken = Some(path.clone());
                    }
                    keeps || takes
                });
                let grid =
                    Grid::new(ui.id().with(path)).striped(true).max_col_width(ui.available_width() / 3.2);
                grid.show(ui, |ui| {
                    ["", "Mine", "The file's"].into_iter().for_each(|heading| _ = ui.strong(heading));
                    ui.end_row();
                    for cells in merge::compare(&mut self.content, &mut disk.base, path) {
                        cells.into_iter().for_each(|cell| _ = ui.label(cell));
                        ui.end_row();
                    }
                });
                !row.inner
            });
        });
        if let Some(path) = taken {
            let mut theirs = disk.base.clone();
            let label = format!("taking {} from disk", clash_name(&path));
            self.edit(&label, |content| _ = merge::take(content, &mut theirs, &path));
        }
    }
}
