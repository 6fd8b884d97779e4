//! The text of a file that does not load, for mending by hand.

use std::{fs, path::PathBuf};

use attr_core::{
    content::Problem,
    files::{SaveError, replace_file},
};
use egui::{
    Align, Color32, FontSelection, ScrollArea, TextBuffer, TextEdit, TextFormat, TextStyle, Ui,
    text::{CCursor, CCursorRange, LayoutJob},
};

use crate::words::{Described, error_colour};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

#[derive(Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    /// The file as it was read.
    original: String,
    /// With `\n` for every line end, and no byte-order mark.
    text: String,
    /// The line, from 1, to put the cursor on.
    pub goal: Option<u32>,
}

impl Source {
    /// `None` if the problem's file cannot be read as UTF-8.
    pub(super) fn open(problem: &Problem) -> Option<Self> {
        let path = PathBuf::from(problem.file()?);
        let original = fs::read_to_string(&path).ok()?;
        Some(Self { path, text: plain(&original), original, goal: problem.line() })
    }

    pub(super) fn is_edited(&self) -> bool {
        self.text != plain(&self.original)
    }

    /// Writes it with the line ends and the mark that it had.
    pub(super) fn save(&mut self) -> Result<(), SaveError> {
        let mut new =
            if self.original.contains("\r\n") { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        if self.original.starts_with(BYTE_ORDER_MARK) {
            new.insert(0, BYTE_ORDER_MARK);
        }
        replace_file(&self.path, self.original.as_bytes(), new.as_bytes())?;
        self.original = new;
        Ok(())
    }

    /// The lines of `problems` are marked, until an edit adds or removes a line.
    pub(super) fn show(&mut self, ui: &mut Ui, problems: &[Problem]) {
        ui.horizontal_wrapped(|ui| {
            ui.heading(self.path.file_name().unwrap_or_default().to_string_lossy());
            ui.weak("Mend the marked lines, and save.");
            if self.is_edited() && ui.button("Discard my changes").clicked() {
                self.original = fs::read_to_string(&self.path).unwrap_or_default();
                self.text = plain(&self.original);
            }
        });
        ui.separator();
        let own = problems.iter().filter(|problem| problem.file().is_some_and(|file| self.path == *file));
        let marked: Vec<u32> = own.filter(|problem| problem.is_error()).filter_map(Problem::line).collect();
        let count = self.original.lines().count();
        let mut layout = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let (font, mut job) =
                (FontSelection::from(TextStyle::Monospace).resolve(ui.style()), LayoutJob::default());
            let has_moved = text.as_str().lines().count() != count;
            for (line, number) in text.as_str().split_inclusive('\n').zip(1..) {
                let is_marked = !has_moved && marked.contains(&number);
                let background =
                    if is_marked { error_colour(ui).gamma_multiply(0.3) } else { Color32::TRANSPARENT };
                job.append(
                    line,
                    0.0,
                    TextFormat { background, ..TextFormat::simple(font.clone(), ui.visuals().text_color()) },
                );
            }
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        ScrollArea::vertical().id_salt(&self.path).auto_shrink(false).show(ui, |ui| {
            let field = TextEdit::multiline(&mut self.text).code_editor().desired_width(f32::INFINITY);
            let mut field = field.layouter(&mut layout).show(ui);
            let response = field.response.response.named("Text of the file");
            if let Some(line) = self.goal.take() {
                let above = self.text.split_inclusive('\n').take(line.saturating_sub(1) as usize);
                let cursor = CCursor::new(above.map(|line| line.chars().count()).sum::<usize>());
                ui.scroll_to_rect(
                    field.galley.pos_from_cursor(cursor).translate(field.galley_pos.to_vec2()),
                    Some(Align::Center),
                );
                field.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
                field.state.store(ui.ctx(), response.id);
                response.request_focus();
            }
        });
    }
}

fn plain(file: &str) -> String {
    file.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n")
}
