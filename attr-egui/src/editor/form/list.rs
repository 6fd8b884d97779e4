//! Lists and tables.

use attr_core::content::{
    Content, Name, NameKind, Segment,
    part::{List, Variant, View},
};
use egui::Ui;

use super::{Form, indented, option};
use crate::{
    editor::{
        parts::{grow, step},
        starter::seed,
    },
    words::Described,
};

/// What a list holds.
enum Items {
    /// They stand side by side in the list's own row.
    Names(NameKind),
    /// The variant is chosen as one is added.
    Choices(&'static [Variant]),
    Other,
}

impl Form<'_> {
    fn items(&self) -> Items {
        match grow(&mut Content::default(), &self.path.join(Segment::Item(0))).map(|item| item.view()) {
            Some(View::Name(kind, _)) => Items::Names(kind),
            Some(View::Choice(choice)) => Items::Choices(choice.variants()),
            _ => Items::Other,
        }
    }

    pub(super) fn list_head(&mut self, ui: &mut Ui, list: &mut dyn List) {
        match self.items() {
            Items::Names(kind) => self.chips(ui, kind, list),
            Items::Choices(variants) => {
                let menu = ui.menu_button("+", |ui| {
                    variants
                        .iter()
                        .filter(|variant| option(ui, false, variant.name, variant.doc).clicked())
                        .last()
                });
                menu.response.named(format_args!("Add {}", self.name())).on_hover_text("Add");
                if let Some(variant) = menu.inner.flatten() {
                    let item = list.append();
                    if let View::Choice(choice) = item.view() {
                        choice.choose(variant.name);
                    }
                    seed(item, self.content);
                    self.edited(None);
                }
            }
            Items::Other => {
                if ui.button("+").named(format_args!("Add {}", self.name())).on_hover_text("Add").clicked() {
                    let mut names = (1..).map(|number| Name::from(format!("value{number}")));
                    let free = names.find(|name| !has_key(list, name)).unwrap_or_default();
                    seed(list.append(), self.content);
                    if let Some(name) = list.name(list.count() - 1) {
                        *name = free;
                    }
                    self.edited(None);
                }
            }
        }
    }

    fn chips(&mut self, ui: &mut Ui, kind: NameKind, list: &mut dyn List) {
        let mut removed = None;
        for place in 0..list.count() {
            self.within(Segment::Item(place), |form| {
                if let Some(item) = list.item(place) {
                    form.head(ui, item);
                }
                if form.tool(ui, "×", "Remove") {
                    removed = Some(place);
                    form.edited(None);
                }
            });
        }
        removed.into_iter().for_each(|place| list.delete(place));
        let button = ui.button("+").named(format_args!("Add {}", self.name())).on_hover_text("Add");
        if let Some(picked) = self.pick_name(&button, kind, "")
            && let View::Name(_, name) = list.append().view()
        {
            *name = picked;
        }
    }

    pub(super) fn list_body(&mut self, ui: &mut Ui, list: &mut dyn List) {
        if list.count() > 0 && !matches!(self.items(), Items::Names(_)) {
            indented(ui, |ui| (0..list.count()).for_each(|place| self.item(ui, list, place)));
        }
    }

    fn item(&mut self, ui: &mut Ui, list: &mut dyn List, place: usize) {
        let (segment, key) = (step(list, place), list.name(place).cloned());
        // The order of a table is its file's.
        let can_rise = place > 0 && key.is_none();
        let (mut rises, mut is_removed) = (false, false);
        self.within(segment, |form| {
            let Some(item) = list.item(place) else { return };
            form.row(
                ui,
                item,
                |form, ui| match &key {
                    Some(key) => form.key_field(ui, key),
                    None => _ = ui.weak(format!("{}.", place + 1)),
                },
                |form, ui| {
                    rises = can_rise && form.tool(ui, "⬆", "Move up");
                    is_removed = form.tool(ui, "🗑", "Remove");
                },
            );
            if is_removed {
                list.delete(place);
            } else if rises {
                list.exchange(place - 1, place);
            } else {
                return;
            }
            form.edited(None);
        });
        if is_removed || rises {
            self.state.unfolded.retain(|path| path.len() <= self.path.len() || !path.starts_with(&self.path));
        }
    }
}

fn has_key(table: &mut dyn List, key: &Name) -> bool {
    (0..table.count()).any(|place| table.name(place).is_some_and(|name| name == key))
}
