//! Text fields, whose text is kept apart from the content until the typing is over.

use attr_core::content::Path;
use egui::{DragValue, Id, Rect, Response, TextEdit, Ui, emath::Numeric};

use super::Form;
use crate::{
    editor::typing::{Target, Typing},
    words::{Described, patient},
};

impl Form<'_> {
    /// Where the present value is in the content.
    pub(super) fn value_path(&self) -> Path {
        self.path[..self.path.len() - usize::from(self.is_in_lifetime)].iter().cloned().collect()
    }

    /// What the field holds: what has been typed into it, or else `written`.
    pub(super) fn text_of(&self, field: Id, written: &str) -> String {
        let typing = self.state.typing.as_ref().filter(|typing| typing.field == field);
        typing.map_or(written, |typing| &typing.text).into()
    }

    /// Keeps the text of a field that has just been drawn, and gives whether the typing starts now.
    pub(super) fn keep_text(
        &mut self,
        field: &Response,
        target: Target,
        written: String,
        text: String,
    ) -> bool {
        match &mut self.state.typing {
            Some(typing) if typing.field == field.id => {
                (typing.text, typing.area, typing.list) = (text, field.rect, Rect::NOTHING);
            }
            // If Tab led here, the field before it ends its typing first.
            None if field.ctx.memory(|memory| memory.has_focus(field.id)) => {
                let (area, path, label) = (field.rect, self.value_path(), self.undo_label());
                self.state.typing = Some(Typing {
                    field: field.id,
                    area,
                    list: Rect::NOTHING,
                    path,
                    target,
                    original: written,
                    text,
                    label,
                });
                return true;
            }
            _ => {}
        }
        false
    }

    pub(super) fn free_text(&mut self, ui: &mut Ui, written: &str) {
        let id = ui.id().with(("text", &self.path));
        let (mut text, width) =
            (self.text_of(id, written), (ui.available_size_before_wrap().x - 40.0).max(80.0));
        let field = ui.add(TextEdit::multiline(&mut text).id(id).desired_rows(1).desired_width(width));
        let field = field.named(self.name());
        self.keep_text(&field, Target::Value, written.into(), text);
    }

    /// The name of a table's entry.
    pub(super) fn key_field(&mut self, ui: &mut Ui, key: &str) {
        let id = ui.id().with("key");
        let mut text = self.text_of(id, key);
        let field = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(80.0));
        let field = field.named(format_args!("Name of {}", self.name()));
        self.keep_text(&field, Target::Name, key.into(), text);
    }

    /// A plain number, which is dragged or typed.
    pub(super) fn number(&mut self, ui: &mut Ui, number: &mut impl Numeric) {
        let field = ui.add(patient(ui, DragValue::new(number).speed(0.05)));
        // It keeps its own text, but must be left before a click elsewhere takes it out of view.
        self.keep_text(&field, Target::Value, String::new(), String::new());
        if field.changed() {
            self.edited(Some(field.id));
        }
        field.named(self.name());
    }
}
