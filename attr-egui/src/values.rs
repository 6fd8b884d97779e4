//! One character's attributes, drawn from its field table.

use attr_core::{
    AttributeData, AttributeType, Attributes,
    schema::{FieldInfo, Number, Unit},
};
use egui::{DragValue, Grid, Label, ProgressBar, Response, RichText, Sense, Slider, SliderClamping, Ui};

use crate::words::{Described, brief, patient};

/// Edits the bases of any annotated struct. The response is `changed` if one was written.
pub fn edit_struct<T: AttributeData>(ui: &mut Ui, data: &mut T) -> Response {
    let attributes = Attributes::new(data);
    edit_bases(ui, &attributes, |field, value| data.set(field.attribute(), value).is_ok())
}

/// Edits a character's bases and pools. The response is `changed` if one was written.
pub fn edit_attributes<K: AttributeType>(ui: &mut Ui, attributes: &mut Attributes<K>) -> Response {
    edit_bases(ui, &attributes.clone(), |field, value| write_base(attributes, field, value))
}

/// Shows a character's pools as bars, and its other values with their bases and breakdowns.
pub fn show_attributes<K: AttributeType>(ui: &mut Ui, attributes: &Attributes<K>) {
    show_pools(ui, attributes, |attribute| attributes.explain(attribute).to_string(), |_| true);
    show_values(ui, attributes, |attribute| attributes.explain(attribute).to_string(), |_| true);
}

pub(crate) fn write_base<K: AttributeType>(
    attributes: &mut Attributes<K>,
    field: &FieldInfo<K>,
    value: K::Value,
) -> bool {
    match field.pool() {
        Some(_) => attributes.set_pool(field.attribute(), value).is_ok(),
        None => attributes.set_base(field.attribute(), value).is_ok(),
    }
}

pub(crate) fn edit_bases<K: AttributeType>(
    ui: &mut Ui,
    attributes: &Attributes<K>,
    mut write: impl FnMut(&FieldInfo<K>, K::Value) -> bool,
) -> Response {
    let mut is_changed = false;
    let grid = Grid::new(ui.next_auto_id()).num_columns(2).striped(true).show(ui, |ui| {
        for field in attributes.schema().fields() {
            ui.label(field.label()).documented(field.doc());
            ui.horizontal(|ui| {
                is_changed |= edit_base(ui, attributes, field).is_some_and(|value| write(field, value));
            });
            ui.end_row();
        }
    });
    let mut response = grid.response;
    if is_changed {
        response.mark_changed();
    }
    response
}

fn edit_base<K: AttributeType>(
    ui: &mut Ui,
    attributes: &Attributes<K>,
    field: &FieldInfo<K>,
) -> Option<K::Value> {
    let (base, value) = (attributes.base(field.attribute()), attributes.get(field.attribute()));
    if let Some(formula) = field.formula().filter(|formula| !formula.reads_base()) {
        ui.weak(shown(value, field)).on_hover_text(format!("Worked out as {}", formula.text()));
        return None;
    }
    let (scale, suffix) = if field.unit() == Unit::Percent { (100.0, "%") } else { (1.0, "") };
    let ((mut low, mut high), limits) = (field.range(), attributes.limits(field.attribute()));
    if field.moving_min().is_some() {
        low = limits.0.to_f64();
    }
    if field.moving_max().is_some() {
        high = limits.1.to_f64();
    }
    // An end that is only the type's own is too far away for a slider, unless it is 0.
    let has_ends = (low == 0.0 || field.min().is_some() || field.moving_min().is_some())
        && (field.max().is_some() || field.moving_max().is_some());
    let (mut number, range) = (base.to_f64() * scale, low * scale..=high * scale);
    let is_whole = field.kind().is_integer();
    if has_ends {
        let slider =
            Slider::new(&mut number, range.clone()).clamping(SliderClamping::Edits).show_value(false);
        let slider = slider.logarithmic(high - low > 10_000.0).trailing_fill(true);
        ui.add(slider).named(field.label()).documented(field.doc());
    }
    let speed = (number.abs() / 100.0).max(if is_whole { 0.1 } else { 0.01 });
    let drag = DragValue::new(&mut number).range(range).clamp_existing_to_range(false).speed(speed);
    // Half of a typed number could kill the actor.
    let drag = patient(ui, drag).suffix(suffix).custom_formatter(|number, _| brief(number));
    ui.add(drag).named(field.label()).documented(field.doc());
    // The widget also calls itself changed while a number is only being typed.
    let is_changed = number != base.to_f64() * scale && !number.is_nan();
    if field.pool().is_none() && value != base {
        ui.weak(format!("now {}", shown(value, field)));
    }
    let number = if is_whole { (number / scale).round() } else { number / scale };
    is_changed.then(|| Number::from_f64(number))
}

fn shown<K: AttributeType>(value: K::Value, field: &FieldInfo<K>) -> String {
    match value.to_f64() {
        value if field.unit() == Unit::Percent => format!("{}%", brief(value * 100.0)),
        value => brief(value),
    }
}

fn tooltip<K: AttributeType>(response: Response, field: &FieldInfo<K>, explain: impl Fn(K) -> String) {
    response.documented(field.doc()).on_hover_ui(|ui| _ = ui.label(explain(field.attribute())));
}

pub(crate) fn show_pools<K: AttributeType>(
    ui: &mut Ui,
    attributes: &Attributes<K>,
    explain: impl Fn(K) -> String,
    is_known: impl Fn(K) -> bool,
) {
    let known = attributes.schema().fields().iter().filter(|field| is_known(field.attribute()));
    for field in known.filter(|field| field.pool().is_some()) {
        let (value, (low, high)) = (attributes.get(field.attribute()), attributes.limits(field.attribute()));
        let share = (value.to_f64() - low.to_f64()) / (high.to_f64() - low.to_f64());
        let text = format!("{} {} / {}", field.label(), shown(value, field), shown(high, field));
        tooltip(ui.add(bar(share).text(text)), field, &explain);
    }
}

/// A bar that is filled to `share`, or empty if that is not a number.
pub(crate) fn bar(share: f64) -> ProgressBar {
    ProgressBar::new(if share.is_nan() { 0.0 } else { share as f32 }).corner_radius(2)
}

/// The breakdown of a value with modifiers stands open, so that it is read without a click.
pub(crate) fn show_values<K: AttributeType>(
    ui: &mut Ui,
    attributes: &Attributes<K>,
    explain: impl Fn(K) -> String,
    is_known: impl Fn(K) -> bool,
) {
    let known = attributes.schema().fields().iter().filter(|field| is_known(field.attribute()));
    for field in known.filter(|field| field.pool().is_none()) {
        let attribute = field.attribute();
        let (base, value) = (attributes.base(attribute), attributes.get(attribute));
        let is_modified = attributes.modifiers().any(|(_, modifier)| modifier.attribute() == attribute);
        let id = ui.id().with((field.name(), is_modified));
        let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(is_modified);
        ui.horizontal(|ui| {
            let arrow = if is_open { "⏷" } else { "⏵" };
            let label = Label::new(format!("{arrow} {}", field.label())).selectable(false);
            let label = ui.add(label.sense(Sense::click()));
            if label.clicked() {
                ui.data_mut(|data| data.insert_temp(id, !is_open));
            }
            ui.add_space((150.0 - label.rect.width()).max(0.0));
            let text = RichText::new(shown(value, field));
            let text = if is_modified { text.color(ui.visuals().warn_fg_color) } else { text.strong() };
            tooltip(label | ui.label(text), field, &explain);
            if !is_open && value != base && field.formula().is_none_or(|formula| formula.reads_base()) {
                ui.weak(format!("base {}", shown(base, field)));
            }
        });
        if is_open {
            ui.indent(id, |ui| {
                for line in explain(attribute).lines().skip(1) {
                    ui.add(Label::new(line.strip_prefix("  ").unwrap_or(line)).wrap());
                }
            });
        }
    }
}
