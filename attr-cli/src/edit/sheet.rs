//! One sheet in the window: its table, and the actors that it gives.

use std::path::PathBuf;

use attr_core::{AttributeType, EffectContext, content, schema::Number};
use attr_egui::{SheetEditor, SheetProblem};
use eframe::egui::{Grid, ScrollArea, Ui};
use encoding_rs::Encoding;

use crate::{
    diagnostic::{Diagnostic, Severity},
    game::{Game, Sheet},
};

pub(super) struct OpenSheet<K: AttributeType> {
    pub path: PathBuf,
    /// Or why its cells cannot be edited.
    pub editor: Result<SheetEditor, String>,
    /// Its rows when it last had no errors.
    pub loaded: Option<Sheet<K>>,
    problems: Vec<Diagnostic>,
}

impl<K: AttributeType> OpenSheet<K> {
    pub(super) fn new<C: EffectContext>(game: &Game<K, C>, path: PathBuf) -> Self {
        let extension = path.extension().unwrap_or_default();
        let editor = if ["csv", "tsv"].iter().any(|it| extension.eq_ignore_ascii_case(it)) {
            SheetEditor::open(&path, game.encoding().map(Encoding::name)).map_err(|error| error.to_string())
        } else {
            Err("only CSV and TSV files can be saved from here".into())
        };
        let mut sheet = Self { path, editor, loaded: None, problems: Vec::new() };
        if sheet.editor.is_err() {
            sheet.take(game.sheet(&sheet.path));
        }
        sheet
    }

    pub(super) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub(super) fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// Checks any edit, and returns whether it has new rows.
    pub(super) fn sync<C: EffectContext>(&mut self, game: &Game<K, C>) -> bool {
        let Some(bytes) = self.editor.as_mut().ok().and_then(SheetEditor::poll) else { return false };
        self.take(game.unsaved_sheet(&self.path, bytes));
        !self.has_errors()
    }

    fn take(&mut self, result: Result<Sheet<K>, Vec<Diagnostic>>) {
        self.problems = match result {
            Ok(sheet) => self.loaded.insert(sheet).warnings.clone(),
            Err(problems) => problems,
        };
        let mark = |it: &Diagnostic| {
            let is_error = it.severity == Severity::Error;
            let severity = if is_error { content::Severity::Error } else { content::Severity::Warning };
            SheetProblem::new(severity, &it.message).at(it.line, it.cell_column())
        };
        self.editor.iter_mut().for_each(|editor| editor.set_problems(self.problems.iter().map(mark)));
    }

    /// Returns whether it has new rows.
    pub(super) fn show<C: EffectContext>(&mut self, ui: &mut Ui, game: &Game<K, C>) -> bool {
        let reason = match &mut self.editor {
            Ok(editor) => {
                editor.show(ui);
                return false;
            }
            Err(reason) => format!("This shows the values that were loaded, and is read-only: {reason}."),
        };
        let reloads = ui.horizontal_wrapped(|ui| [ui.button("Reload"), ui.weak(reason)]).inner[0].clicked();
        if reloads {
            self.take(game.sheet(&self.path));
        }
        ScrollArea::vertical().id_salt("problems").max_height(120.0).show(ui, |ui| {
            for Diagnostic { severity, message, place, .. } in &self.problems {
                let visuals = ui.visuals();
                let colour =
                    if *severity == Severity::Error { visuals.error_fg_color } else { visuals.warn_fg_color };
                ui.colored_label(
                    colour,
                    place.as_ref().map_or(message.clone(), |place| format!("{place}: {message}")),
                );
            }
        });
        ui.separator();
        self.loaded.iter().for_each(|sheet| values(ui, sheet));
        reloads
    }
}

fn values<K: AttributeType>(ui: &mut Ui, sheet: &Sheet<K>) {
    let (height, fields) = (ui.spacing().interact_size.y, sheet.schema.fields());
    ScrollArea::both().auto_shrink(false).show_rows(ui, height, sheet.names.len() + 1, |ui, rows| {
        Grid::new("values").striped(true).min_col_width(80.0).show(ui, |ui| {
            ui.label("");
            fields.iter().for_each(|field| _ = ui.strong(field.label()));
            ui.end_row();
            for place in rows.start..rows.end.saturating_sub(1) {
                ui.strong(&sheet.names[place]);
                if let Ok(actor) = sheet.actor_at(place, None) {
                    for attribute in fields.iter().map(|field| field.attribute()) {
                        let value = actor
                            .schema()
                            .field(attribute)
                            .map(|_| actor.get(attribute).to_f64().to_string());
                        ui.label(value.unwrap_or_default());
                    }
                }
                ui.end_row();
            }
        });
    });
}
