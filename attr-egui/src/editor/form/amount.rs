//! Magnitudes and lengths of time, typed as files write them.

use attr_core::content::{Clock, Lifetime, Magnitude, Segment, Span, part::Rule};
use egui::{CursorIcon, Key, Label, ScrollArea, Sense, TextEdit, TextStyle, Ui};

use super::{Form, text_width};
use crate::{
    editor::typing::Target,
    words::{Described, select_all, trimmed},
};

const NOTATION: &str = "A number, 30%, a number for each level such as [10, 15, 25], or a formula such as \
    20 + 0.5 * source.Attack. A time may end in s, ms, min or turns.";

const NARROWEST: f32 = 52.0;
const ROOM_FOR_BUTTONS: f32 = 116.0;

fn percentage(share: f64) -> String {
    format!("{}%", trimmed(share * 100.0, 10))
}

impl Form<'_> {
    pub(super) fn magnitude(&mut self, ui: &mut Ui, magnitude: &mut Magnitude) {
        let spelling = self.content.spellings().of(&self.path, magnitude);
        let is_share = self.takes_share
            || self.rules.has(Rule::Fraction)
            || self.rules.has(Rule::Percentage)
            || spelling.is_some_and(|text| text.contains('%'));
        let text = match (spelling, &*magnitude) {
            (Some(text), _) => text.into(),
            (_, Magnitude::Number(number)) if is_share => percentage(*number),
            (_, Magnitude::ByLevel(numbers)) if is_share => {
                format!("[{}]", numbers.iter().copied().map(percentage).collect::<Vec<_>>().join(", "))
            }
            (_, other) => other.to_string(),
        };
        self.notation(ui, text);
        let dragged = self.scrubber(ui, magnitude, if is_share { 0.01 } else { self.fine_step() });
        if let Some(share) = dragged.filter(|_| is_share) {
            self.outcome.dragged = Some((self.path.clone(), percentage(share)));
        }
        self.forms(ui, magnitude, None);
    }

    pub(super) fn span(&mut self, ui: &mut Ui, span: &mut Span) {
        let spelling = self.content.spellings().of(&self.value_path(), span);
        self.notation(ui, spelling.map_or_else(|| span.to_string(), Into::into));
        self.scrubber(ui, &mut span.amount, if span.clock == Clock::Turns { 1.0 } else { 0.05 });
        self.forms(ui, &mut span.amount, Some(&mut span.clock));
    }

    pub(super) fn lifetime(&mut self, ui: &mut Ui, lifetime: &mut Lifetime) {
        let options = [
            ("instant", "It happens and is over."),
            ("timed", "It ends by itself."),
            ("forever", "It lasts until something ends it."),
        ];
        let chosen = match lifetime {
            Lifetime::Instant => "instant",
            Lifetime::Forever => "forever",
            _ => "timed",
        };
        match self.drop_down(ui, chosen, &options) {
            Some("timed") => *lifetime = 3.into(),
            Some(word) => *lifetime = word.into(),
            None => {}
        }
        if let Lifetime::For(span) = lifetime {
            // The span has no path of its own, and needs another name than the drop-down's.
            self.is_in_lifetime = true;
            self.within(Segment::Key("time"), |form| form.span(ui, span));
            self.is_in_lifetime = false;
        }
    }

    fn fine_step(&self) -> f64 {
        if self.rules.has(Rule::FromOne) || self.rules.has(Rule::WholeSteps) { 1.0 } else { 0.1 }
    }

    /// A text field for an amount or a time.
    fn notation(&mut self, ui: &mut Ui, written: String) {
        let id = ui.id().with(("notation", &self.path));
        let mut text = self.text_of(id, &written);
        let offer = self.offer(ui, id, &text);
        offer.iter().for_each(|offer| self.steer(ui, id, &mut text, offer));
        let font = TextStyle::Body.resolve(ui.style());
        let needed = (text_width(ui, text.clone(), font) + 16.0).max(NARROWEST);
        let room = |ui: &Ui| (ui.available_size_before_wrap().x - ROOM_FOR_BUTTONS).max(2.0 * NARROWEST);
        // A formula that is too long for the row gets a line of its own, and wraps within that.
        if needed > room(ui) {
            ui.end_row();
        }
        let width = needed.min(room(ui));
        let field =
            TextEdit::multiline(&mut text).id(id).desired_rows(1).desired_width(width).return_key(None);
        let field = ui.add(field.lock_focus(offer.is_some())).named(self.name());
        if field.changed() {
            self.state.marked = None;
            // The list has Tab only from the pass after the one that opens it.
            ui.ctx().request_repaint();
        }
        if self.keep_text(&field, Target::Value, written, text.clone()) && !text.contains(' ') {
            select_all(ui, id, &text);
        }
        if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            field.surrender_focus();
        }
        match self.offer(ui, id, &text) {
            Some(offer) => self.offer_list(ui, &field, &offer),
            None => _ = field.on_hover_text(NOTATION),
        }
    }

    /// A handle that changes a plain number as it is dragged, by no less than `finest`. It gives the new number.
    fn scrubber(&mut self, ui: &mut Ui, magnitude: &mut Magnitude, finest: f64) -> Option<f64> {
        const POINTS_PER_STEP: f32 = 6.0;
        let Magnitude::Number(number) = magnitude else { return None };
        let handle = ui.add(Label::new("↔").selectable(false).sense(Sense::DRAG));
        let handle = handle.named(format_args!("Drag {}", self.name())).on_hover_text("Drag to tune");
        let handle = handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if handle.drag_started() {
            ui.data_mut(|data| data.insert_temp(handle.id, *number));
        }
        let start: Option<f64> = ui.data(|data| data.get_temp(handle.id));
        let (start, moved) = start.zip(handle.total_drag_delta())?;
        let step = 10_f64.powf(start.abs().log10().floor() - 1.0).max(finest);
        let dragged = start + f64::from((moved.x / POINTS_PER_STEP).round()) * step;
        let dragged = trimmed(dragged, 9).parse().unwrap_or(dragged);
        (dragged != *number).then(|| {
            *number = dragged;
            self.edited(Some(handle.id));
            dragged
        })
    }

    /// A menu that rewrites a magnitude in another form, for those who do not know the notation.
    fn forms(&mut self, ui: &mut Ui, magnitude: &mut Magnitude, clock: Option<&mut Clock>) {
        let menu = ui.menu_button("fx", |ui| {
            if let Some(clock) = clock {
                let seconds = ui.radio_value(clock, Clock::Seconds, "In seconds");
                if (seconds | ui.radio_value(clock, Clock::Turns, "In turns")).changed() {
                    self.edited(None);
                }
                ui.separator();
            }
            self.rewritten(ui, magnitude)
        });
        let button = menu.response.named(format_args!("Form of {}", self.name()));
        button.on_hover_text("Make it depend on the level, or on a variable");
        if let Some(new) = menu.inner.flatten().filter(|new| new != magnitude) {
            *magnitude = new;
            self.edited(None);
        }
    }

    fn rewritten(&mut self, ui: &mut Ui, magnitude: &Magnitude) -> Option<Magnitude> {
        let at = |level| self.sample(magnitude, level).unwrap_or(1.0);
        let mut new = ui.button("One number").clicked().then(|| Magnitude::Number(at(1)));
        if ui.button("A number for each level").clicked() {
            new = Some(Magnitude::ByLevel((1..=5).map(at).collect()));
        }
        let start = match magnitude {
            Magnitude::Formula(formula) if formula.text().contains(['+', '-', '<', '>', '=']) => {
                format!("({magnitude})")
            }
            Magnitude::Formula(_) => magnitude.to_string(),
            _ => at(1).to_string(),
        };
        ui.menu_button("Multiply by", |ui| {
            let mut variables = self.content.formula_names(self.vocabulary, &self.path);
            // The other sides, and all that takes an argument, are left to typing.
            let is_side = |name: &str| {
                ["holder.", "other.", "applier.", "owner."].iter().any(|side| name.starts_with(side))
            };
            variables.retain(|name| !name.ends_with(['.', '(']) && !is_side(name));
            variables.sort_by_key(|name| name.contains('.'));
            variables.push("random(0.9, 1.1)".into());
            ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                for variable in variables.iter().filter(|variable| ui.button(*variable).clicked()) {
                    new = Some(format!("{start} * {variable}").as_str().into());
                }
            });
        });
        new
    }
}
