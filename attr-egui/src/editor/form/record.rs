//! Records: which fields are in view, and the menu of those that are folded away.

use std::any::Any;

use attr_core::{
    attributes::Operator,
    content::{
        Segment,
        part::{Field, View},
    },
};
use egui::{Label, RichText, ScrollArea, Ui};

use super::{Form, indented, label_column, option};
use crate::{
    editor::{parts::reset, starter::seed},
    words::{Described, title},
};

/// The fields that stay in view at their defaults, as a record's first and required ones do.
const PROMINENT: [&str; 15] = [
    "at",
    "cooldown",
    "costs",
    "delivery",
    "modifiers",
    "names",
    "on_apply",
    "on_hit",
    "on_tick",
    "operation",
    "operator",
    "pattern",
    "radius",
    "scaling",
    "then",
];

/// Whether it cannot be folded away.
fn is_fixed(place: usize, field: &Field<'_>) -> bool {
    field.applies && (place == 0 || field.required || PROMINENT.contains(&field.name))
}

/// How many fields share the record's own row: the first, if a file must give it.
fn in_head(fields: &[Field<'_>]) -> usize {
    usize::from(fields.first().is_some_and(|first| first.required))
}

impl Form<'_> {
    pub(super) fn record_head(&mut self, ui: &mut Ui, fields: &mut [Field<'_>]) {
        let count = in_head(fields);
        for field in &mut fields[..count] {
            ui.weak(field.name).documented(field.doc);
            self.within_key(field.name, field.rules, |form| form.head(ui, field.part));
        }
        self.more(ui, fields, "more");
    }

    pub(super) fn record_body(&mut self, ui: &mut Ui, fields: &mut [Field<'_>]) {
        let count = in_head(fields);
        for field in &mut fields[..count] {
            self.within_key(field.name, field.rules, |form| form.body(ui, field.part));
        }
        if fields.iter().enumerate().skip(count).any(|(place, field)| self.is_in_view(place, field)) {
            indented(ui, |ui| self.fields(ui, fields, count));
        }
    }

    /// A field that is set but has no meaning is an error, so it stays in view to be removed.
    fn is_in_view(&self, place: usize, field: &Field<'_>) -> bool {
        let path = self.path.join(Segment::Key(field.name));
        is_fixed(place, field)
            || !field.is_default
            || field.applies && self.state.unfolded.contains(&path)
            || self.problems.iter().any(|problem| problem.path().starts_with(&path))
    }

    pub(super) fn fields(&mut self, ui: &mut Ui, fields: &mut [Field<'_>], skipped: usize) {
        let takes_share = fields.iter().any(|field| {
            (&*field.part as &dyn Any).downcast_ref().copied().is_some_and(Operator::takes_share)
        });
        let is_lasting = fields.iter().any(|field| field.name == "period" && field.applies);
        for (place, field) in fields.iter_mut().enumerate().skip(skipped) {
            if self.is_in_view(place, field) {
                self.takes_share = takes_share;
                self.within_key(field.name, field.rules, |form| form.field(ui, place, field));
                self.takes_share = false;
            } else if field.name == "on_tick" && is_lasting {
                // People look for this before they think of the period that it needs.
                ui.horizontal(|ui| {
                    label_column(ui, &title(field.name), field.doc);
                    ui.weak("needs a Period, from More fields…");
                });
            }
        }
    }

    fn field(&mut self, ui: &mut Ui, place: usize, field: &mut Field<'_>) {
        // Typing the default into a field must not make it vanish.
        self.state.unfolded.insert(self.path.clone());
        let is_present = matches!(field.part.view(), View::Optional(_)) && !field.is_default;
        // Items have their own buttons, and one more that removes them all would be hit by mistake.
        let has_items = field.applies && matches!(field.part.view(), View::List(list) if list.count() > 0);
        let can_go = is_present || !is_fixed(place, field) && (!has_items || field.is_default);
        let mut is_removed = false;
        let (name, doc) = (field.name, field.doc);
        self.row(
            ui,
            field.part,
            |_, ui| label_column(ui, &title(name), doc),
            |form, ui| is_removed = can_go && form.tool(ui, "🗑", "Remove"),
        );
        if is_removed {
            self.state.unfolded.retain(|path| !path.starts_with(&self.path));
            if !field.is_default {
                reset(field.part, &self.path);
                self.edited(None);
            }
        }
    }

    /// A menu of the fields that are not in view. Those that do not apply are greyed, and say why.
    pub(super) fn more(&mut self, ui: &mut Ui, fields: &mut [Field<'_>], text: &str) {
        let folded = fields.iter_mut().enumerate().filter(|(place, field)| !self.is_in_view(*place, field));
        let (folded, barred): (Vec<_>, Vec<_>) =
            folded.map(|(_, field)| field).partition(|field| field.applies);
        if folded.is_empty() && barred.is_empty() {
            return;
        }
        let menu = ui.menu_button(text, |ui| {
            let area = ScrollArea::vertical().max_height(480.0);
            area.show(ui, |ui| {
                let chosen = folded
                    .into_iter()
                    .filter(|field| option(ui, false, field.name, field.doc).clicked())
                    .last();
                for field in barred.iter().filter(|field| !field.reason.is_empty()) {
                    let hint = format!("{}: no meaning {}", title(field.name), field.reason.replace('`', ""));
                    ui.add(Label::new(RichText::new(hint).weak()).extend()).documented(field.doc);
                }
                chosen
            })
        });
        menu.response.named(format_args!("More fields of {}", self.name())).on_hover_text("Add a field");
        let Some(field) = menu.inner.and_then(|area| area.inner) else { return };
        self.within_key(field.name, field.rules, |form| {
            form.state.unfolded.insert(form.path.clone());
            match field.part.view() {
                View::Optional(optional) => seed(optional.fill(), form.content),
                View::Flag(flag) => *flag = !*flag,
                _ => return,
            }
            form.edited(None);
        });
    }
}
