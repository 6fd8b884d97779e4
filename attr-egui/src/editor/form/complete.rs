//! The list of names that opens under a formula as it is typed.

use egui::{
    Button, Id, Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, TextEdit, TextWrapMode, Ui,
    text::{CCursor, CCursorRange},
};

use super::Form;

/// The most names that are offered at once.
const MOST: usize = 50;

/// What the name before the cursor may become.
pub(super) struct Offer {
    /// The bytes of the text that a name replaces.
    range: std::ops::Range<usize>,
    names: Vec<String>,
}

impl Offer {
    /// Puts a name into the field's text, with the cursor after it.
    fn accept(&self, ui: &Ui, field: Id, text: &mut String, place: usize) {
        let (name, mut range) = (&self.names[place], self.range.clone());
        // The rest of a name that the cursor is within goes too, and so does a bracket that the new one brings.
        let rest =
            text[range.end..].trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let bracket = name.chars().last().filter(|last| "().".contains(*last) && rest.starts_with(*last));
        range.end = text.len() - rest.len() + usize::from(bracket.is_some());
        text.replace_range(range.clone(), name);
        let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
        let cursor = CCursor::new(text[..range.start + name.len()].chars().count());
        state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        state.store(ui.ctx(), field);
        ui.ctx().request_repaint();
    }
}

impl Form<'_> {
    /// `None` until something has been typed into the field, and while no name fits.
    pub(super) fn offer(&self, ui: &Ui, field: Id, text: &str) -> Option<Offer> {
        self.state.typing.as_ref().filter(|typing| typing.field == field && typing.is_changed())?;
        let cursor = TextEdit::load_state(ui.ctx(), field)?.cursor.char_range()?.single()?;
        let end = text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(end, _)| end);
        let (start, mut names) = self.content.complete(self.vocabulary, &self.path, &text[..end]);
        names.truncate(MOST);
        (!names.is_empty()).then_some(Offer { range: start..end, names })
    }

    /// Takes the list's keys before the field sees them. Enter is the list's only after an arrow.
    pub(super) fn steer(&mut self, ui: &Ui, field: Id, text: &mut String, offer: &Offer) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (marked, last) = (&mut self.state.marked, offer.names.len() - 1);
        if pressed(Key::ArrowDown) {
            *marked = Some(marked.map_or(1, |place| place + 1).min(last));
        } else if pressed(Key::ArrowUp) {
            *marked = Some(marked.unwrap_or(0).saturating_sub(1));
        } else if pressed(Key::Tab) || marked.is_some() && pressed(Key::Enter) {
            offer.accept(ui, field, text, marked.take().unwrap_or(0).min(last));
        }
    }

    pub(super) fn offer_list(&mut self, ui: &Ui, field: &Response, offer: &Offer) {
        let marked = self.state.marked;
        let popup = Popup::from_response(field).close_behavior(PopupCloseBehavior::IgnoreClicks);
        let shown =
            popup.layout(egui::Layout::top_down_justified(egui::Align::Min)).width(200.0).show(|ui| {
                let is_steered =
                    ui.input(|input| input.key_down(Key::ArrowDown) || input.key_down(Key::ArrowUp));
                let list = ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
                    let is_clicked = |(place, name): &(usize, &String)| {
                        let is_marked = *place == marked.unwrap_or(0);
                        let item =
                            ui.add(Button::selectable(is_marked, *name).wrap_mode(TextWrapMode::Extend));
                        if is_marked && is_steered {
                            item.scroll_to_me(None);
                        }
                        item.clicked()
                    };
                    offer.names.iter().enumerate().filter(is_clicked).last()
                });
                ui.weak("Tab completes");
                list.inner
            });
        let (Some(shown), Some(typing)) = (shown, &mut self.state.typing) else { return };
        typing.list = shown.response.rect;
        if let Some((place, _)) = shown.inner {
            offer.accept(ui, field.id, &mut typing.text, place);
            field.request_focus();
        }
    }
}
