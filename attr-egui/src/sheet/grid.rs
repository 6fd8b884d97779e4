//! Drawing a sheet: its toolbar, its cells and its problems.

use attr_core::content::Severity;
use egui::{
    Align, Align2, Button, CursorIcon, Key, Label, Modifiers, Panel, Rect, RichText, ScrollArea, Sense,
    StrokeKind, TextEdit, TextStyle, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2,
};

use super::{QUIET, SheetEditor, cells::Cells};
use crate::{
    keys::Shortcuts,
    words::{Described, error, select_all, severity_colour},
};

const ROW_HEIGHT: f32 = 22.0;
/// The width of the column of row numbers.
const GUTTER: f32 = 48.0;

/// A row and a column, each from 0.
type Place = (usize, usize);

#[derive(Debug)]
pub(super) struct View {
    /// The left edge of each column, and the right edge of the last.
    edges: Vec<f32>,
    headings: Vec<String>,
    /// The line on which each row starts.
    lines: Vec<u32>,
    typing: Option<Typing>,
    pub complaint: Option<String>,
}

#[derive(Debug)]
struct Typing {
    place: Place,
    text: String,
    /// Whether its field is yet to be drawn.
    is_new: bool,
}

impl View {
    pub(super) fn of(cells: &Cells) -> Self {
        let heading = |column| {
            format!("{}  {}", letters(column), cells.header().map(|row| row.get(column)).unwrap_or_default())
        };
        let headings: Vec<String> = (0..cells.width()).map(heading).collect();
        let mut edges = vec![GUTTER];
        for (column, heading) in headings.iter().enumerate() {
            let lengths = cells.rows.iter().take(100).map(|row| row.get(column).chars().count());
            let longest = lengths.fold(heading.chars().count(), usize::max);
            edges.push(edges[column] + (longest as f32 * 7.0 + 14.0).clamp(64.0, 240.0));
        }
        Self { edges, headings, lines: cells.lines(), typing: None, complaint: None }
    }

    fn row_at(&self, line: u32) -> usize {
        self.lines.partition_point(|&start| start <= line).saturating_sub(1)
    }
}

impl SheetEditor {
    /// Draws the toolbar, the table and the problems, in all the room that `ui` has. While it is drawn it
    /// answers the same keys as [`Editor::toolbar`](crate::Editor::toolbar).
    pub fn show(&mut self, ui: &mut Ui) {
        ui.ctx().request_repaint_after(QUIET * 2);
        ui.horizontal_wrapped(|ui| self.toolbar(ui));
        self.view.complaint.iter().for_each(|complaint| _ = error(ui, complaint));
        ui.separator();
        if !self.problems.is_empty() {
            Panel::bottom(ui.id().with("problems"))
                .resizable(true)
                .default_size(80.0)
                .show(ui, |ui| self.problem_list(ui));
        }
        ScrollArea::both()
            .id_salt(&self.path)
            .auto_shrink(false)
            .show_viewport(ui, |ui, shown| self.table(ui, shown));
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        let (keys, is_unsaved) = (Shortcuts::take(ui), self.has_unsaved_edits());
        if ui.add_enabled(is_unsaved, Button::new("Save")).clicked() || keys.saves {
            self.save().unwrap_or_else(|error| self.view.complaint = Some(format!("Not saved: {error}")));
        }
        if ui.add_enabled(!self.past.is_empty(), Button::new("Undo")).clicked() || keys.undoes {
            self.finish_typing();
            self.undo();
        }
        if ui.add_enabled(!self.future.is_empty(), Button::new("Redo")).clicked() || keys.redoes {
            self.finish_typing();
            self.redo();
        }
        let reload = ui.add_enabled(is_unsaved, Button::new("Reload"));
        if reload.on_hover_text("Discard the unsaved edits, and read the file again").clicked() {
            self.reload();
        }
        ui.add_space(8.0);
        ui.label(if is_unsaved {
            RichText::new("Unsaved edits").strong()
        } else {
            RichText::new("Saved").weak()
        });
    }

    fn problem_list(&mut self, ui: &mut Ui) {
        let list = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let problems = self.problems.iter().map(|problem| {
                let place = problem.line.map(|line| {
                    (self.view.row_at(line), problem.column.map_or(0, |it| it.saturating_sub(1) as usize))
                });
                let at = match (place, problem.column) {
                    (Some(place), Some(_)) => format!("{}: ", name(place)),
                    (Some((row, _)), None) => format!("Row {}: ", row + 1),
                    (None, _) => String::new(),
                };
                let text = RichText::new(at + &problem.message).color(severity_colour(ui, problem.severity));
                let label = ui.add(Label::new(text).selectable(false).sense(Sense::click()));
                place.filter(|_| label.on_hover_cursor(CursorIcon::PointingHand).clicked())
            });
            problems.flatten().last()
        });
        list.inner.into_iter().for_each(|place| self.start_typing(place));
    }

    /// Draws only the cells that are within `shown`, and the one that is being typed in.
    fn table(&mut self, ui: &mut Ui, shown: Rect) {
        let (origin, edges, count) = (ui.max_rect().min, self.view.edges.clone(), self.cells.rows.len());
        ui.set_min_size(vec2(edges[edges.len() - 1], ROW_HEIGHT * (count + 1) as f32));
        let rect = |(row, column): Place| {
            let corner = origin + vec2(edges[column], ROW_HEIGHT * (row + 1) as f32);
            Rect::from_min_size(corner, vec2(edges[column + 1] - edges[column], ROW_HEIGHT))
        };
        let rows = (shown.top() / ROW_HEIGHT) as usize..((shown.bottom() / ROW_HEIGHT) as usize).min(count);
        let columns =
            (0..edges.len() - 1).filter(|&it| edges[it + 1] > shown.left() && edges[it] < shown.right());
        let mut clicked = None;
        for place in rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))) {
            if self.view.typing.as_ref().is_none_or(|typing| typing.place != place)
                && self.cell(ui, rect(place), place)
            {
                clicked = Some(place);
            }
        }
        if let Some(place) = self.view.typing.as_ref().map(|typing| typing.place) {
            clicked = clicked.or(self.field(ui, rect(place)));
        }

        // The row numbers and the headings stay in view.
        let corner = origin + shown.min.to_vec2();
        for row in rows {
            let number = Rect::from_min_size(
                pos2(corner.x, origin.y + ROW_HEIGHT * (row + 1) as f32),
                vec2(GUTTER, ROW_HEIGHT),
            );
            let response = margin(ui, number, &(row + 1).to_string()).named(format_args!("Row {}", row + 1));
            egui::Popup::menu(&response.on_hover_text("Add or delete a row"))
                .show(|ui| self.row_menu(ui, row));
        }
        for column in columns {
            let heading =
                Rect::from_x_y_ranges(rect((0, column)).x_range(), corner.y..=corner.y + ROW_HEIGHT);
            margin(ui, heading, self.view.headings.get(column).map_or("", String::as_str));
        }
        margin(ui, Rect::from_min_size(corner, vec2(GUTTER, ROW_HEIGHT)), "");
        clicked.into_iter().for_each(|place| self.start_typing(place));
    }

    /// Gives whether it was clicked.
    fn cell(&self, ui: &Ui, rect: Rect, place @ (row, column): Place) -> bool {
        let (text, painter, visuals) = (self.cells.rows[row].get(column), ui.painter_at(rect), ui.visuals());
        let mut response = ui.interact(rect, ui.id().with(place), Sense::CLICK);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(WidgetType::Button, true, name(place))
        });
        let problems = self.problems.iter().filter(|problem| {
            problem.column.is_none_or(|it| it as usize == column + 1)
                && problem.line.is_some_and(|line| self.view.row_at(line) == row)
        });
        if let Some(problem) = problems.max_by_key(|problem| problem.severity) {
            let strength = if problem.severity == Severity::Error { 0.35 } else { 0.15 };
            painter.rect_filled(rect, 0, severity_colour(ui, problem.severity).gamma_multiply(strength));
            response = response.on_hover_text(&problem.message);
        }
        painter.rect_stroke(rect, 0, visuals.widgets.noninteractive.bg_stroke, StrokeKind::Middle);
        let (font, colour) = (TextStyle::Body.resolve(ui.style()), visuals.widgets.inactive.text_color());
        painter.text(
            rect.left_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            format!("{:.80}", text.replace('\n', " ")),
            font,
            colour,
        );
        response.clicked()
    }

    /// The field of the cell that is being typed in. It gives the cell that Enter or Tab leads to.
    fn field(&mut self, ui: &mut Ui, rect: Rect) -> Option<Place> {
        let typing = self.view.typing.as_mut()?;
        let (id, (row, column)) = (ui.id().with(("field", typing.place)), typing.place);
        let key = |modifiers, key| !typing.is_new && ui.input_mut(|input| input.consume_key(modifiers, key));
        let next = if key(Modifiers::SHIFT, Key::Tab) {
            Some((row, column.saturating_sub(1)))
        } else if key(Modifiers::NONE, Key::Tab) {
            Some((row, column + 1))
        } else {
            key(Modifiers::NONE, Key::Enter).then_some((row + 1, column))
        };
        // A field of one line would drop the line breaks that a cell has.
        let field =
            TextEdit::multiline(&mut typing.text).id(id).desired_rows(1).return_key(None).lock_focus(true);
        let field = ui
            .new_child(UiBuilder::new().max_rect(rect))
            .add(field.desired_width(rect.width()).min_size(rect.size()));
        let field = field.named(name(typing.place));
        if std::mem::take(&mut typing.is_new) {
            field.request_focus();
            ui.ctx().request_repaint();
            select_all(ui, id, &typing.text);
            ui.scroll_to_rect(rect.expand2(vec2(GUTTER, ROW_HEIGHT)), None::<Align>);
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.view.typing = None;
        } else if !ui.memory(|memory| memory.has_focus(id)) {
            self.finish_typing();
        }
        next
    }

    fn row_menu(&mut self, ui: &mut Ui, row: usize) {
        for (verb, is_copy) in [("Add a row below", false), ("Duplicate the row", true)] {
            if ui.button(verb).clicked() {
                self.edit((row..row + 1, self.cells.with_row_below(row, is_copy).into()));
            }
        }
        if ui.add_enabled(self.cells.rows.len() > 1, Button::new("Delete the row")).clicked() {
            self.edit((row..row + 1, Vec::new()));
        }
    }

    fn start_typing(&mut self, place @ (row, column): Place) {
        if self.finish_typing()
            && column < self.view.headings.len()
            && let Some(cells) = self.cells.rows.get(row)
        {
            self.view.typing = Some(Typing { place, text: cells.get(column), is_new: true });
        }
    }

    /// The cell that is being typed in, and its text, if that is new.
    pub(super) fn typed(&self) -> Option<(Place, &str)> {
        let Typing { place, text, .. } = self.view.typing.as_ref()?;
        (self.cells.rows[place.0].get(place.1) != text.trim()).then_some((*place, text))
    }

    /// Gives whether the file could take what was typed.
    pub(super) fn finish_typing(&mut self) -> bool {
        let edit = self.typed().map(|(place, text)| (place, self.cells.with_cell(place.0, place.1, text)));
        self.view.typing = None;
        match edit {
            Some(((row, _), Ok(new))) => self.edit((row..row + 1, vec![new])),
            Some((place, Err(reason))) => {
                self.view.complaint = Some(format!("{} was not changed: {reason}", name(place)));
                return false;
            }
            None => {}
        }
        true
    }
}

/// A heading or a row's number, which covers the cells that have scrolled beneath it.
fn margin(ui: &mut Ui, rect: Rect, text: &str) -> egui::Response {
    let button = Button::new(RichText::new(text).strong()).right_text("").corner_radius(0).truncate();
    ui.place(rect, button.sense(Sense::CLICK))
}

/// `B3`, as spreadsheets name a cell.
fn name((row, column): Place) -> String {
    format!("{}{}", letters(column), row + 1)
}

fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    (column / 26).checked_sub(1).map(letters).unwrap_or_default() + &last.to_string()
}
