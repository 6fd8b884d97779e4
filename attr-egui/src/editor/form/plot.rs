//! What a table or a formula comes to, level by level.

use attr_core::content::Magnitude;
use egui::{Align2, DragValue, Rect, Sense, Shape, TextStyle, Ui, WidgetInfo, WidgetType, pos2, remap, vec2};

use super::{Form, indented};
use crate::words::{Described, brief};

/// The levels that are plotted for a formula.
const LEVELS: usize = 10;

fn first_sample(variable: &str) -> f64 {
    match variable {
        "random" => 0.5,
        _ if variable.contains('.') => 10.0,
        _ => 1.0,
    }
}

impl Form<'_> {
    /// Its value at `level`, with the user's samples for every other variable.
    pub(super) fn sample(&self, magnitude: &Magnitude, level: usize) -> Option<f64> {
        self.content.preview(magnitude, |variable| self.sampled(variable, level)).ok()
    }

    pub(super) fn preview(&mut self, ui: &mut Ui, magnitude: &Magnitude) {
        let levels = match magnitude {
            Magnitude::ByLevel(numbers) => numbers.len(),
            Magnitude::Formula(_) => LEVELS,
            _ => return,
        };
        // A branch that is not taken reads nothing, so every level is asked for its variables.
        let mut variables: Vec<String> = Vec::new();
        let values = (1..=levels).map(|level| {
            let value = self.content.preview(magnitude, |variable| {
                if !variables.iter().any(|known| known == variable) {
                    variables.push(variable.into());
                }
                self.sampled(variable, level)
            });
            value.ok().filter(|value| value.is_finite())
        });
        let Some(values) = values.collect::<Option<Vec<f64>>>().filter(|values| !values.is_empty()) else {
            return;
        };
        let reads_level = variables.extract_if(.., |variable| variable == "level").count() > 0;
        if variables == [magnitude.to_string().trim()] {
            return;
        }
        indented(ui, |ui| {
            if reads_level {
                plot(ui, &values);
            }
            if !reads_level || !variables.is_empty() {
                ui.horizontal_wrapped(|ui| self.samples(ui, (!reads_level).then_some(values[0]), variables));
            }
        });
    }

    fn sampled(&self, variable: &str, level: usize) -> f64 {
        match variable {
            "level" => level as f64,
            _ => self.state.samples.get(variable).copied().unwrap_or_else(|| first_sample(variable)),
        }
    }

    fn samples(&mut self, ui: &mut Ui, value: Option<f64>, variables: Vec<String>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        if let Some(value) = value {
            ui.weak(format!("= {}", brief(value)));
        }
        for (place, variable) in variables.into_iter().enumerate() {
            ui.weak(format!("{} {variable} is", if place == 0 { "if" } else { "and" }));
            let sample =
                self.state.samples.entry(variable.clone()).or_insert_with(|| first_sample(&variable));
            let drag = ui.add(DragValue::new(sample).speed(0.1).custom_formatter(|number, _| brief(number)));
            drag.named(format_args!("Sample {variable}")).on_hover_text("Only for this preview");
        }
    }
}

/// `values` starts at level 1, and is not empty.
fn plot(ui: &mut Ui, values: &[f64]) {
    let (frame, response) =
        ui.allocate_exact_size(vec2(ui.available_width().min(300.0), 76.0), Sense::hover());
    response.widget_info(|| {
        let values: Vec<String> = values.iter().map(|value| brief(*value)).collect();
        WidgetInfo::labeled(WidgetType::Image, true, format!("By level: {}", values.join(", ")))
    });
    let (painter, visuals, font) = (ui.painter_at(frame), ui.visuals(), TextStyle::Small.resolve(ui.style()));
    painter.rect_filled(frame, 2, visuals.extreme_bg_color);
    let area = Rect::from_min_max(frame.min + vec2(42.0, 16.0), frame.max - vec2(18.0, 18.0));
    let (low, high) =
        values.iter().fold((0.0_f64, 0.0_f64), |(low, high), &value| (low.min(value), high.max(value)));
    let high = if high > low { high } else { low + 1.0 };
    let point = |(place, value): (usize, &f64)| {
        let share = remap(value / 2.0, low / 2.0..=high / 2.0, 0.0..=1.0) as f32;
        let along = place as f32 / (values.len() - 1).max(1) as f32;
        pos2(area.left() + along * area.width(), area.bottom() - share * area.height())
    };
    let points: Vec<_> = values.iter().enumerate().map(point).collect();
    painter.add(Shape::line(points.clone(), (1.5, visuals.hyperlink_color)));
    let weak = visuals.weak_text_color();
    painter.text(frame.left_bottom() + vec2(4.0, -2.0), Align2::LEFT_BOTTOM, "level", font.clone(), weak);
    let stride = values.len().div_ceil(LEVELS);
    for (place, (point, value)) in points.iter().zip(values).enumerate().step_by(stride) {
        painter.circle_filled(*point, 2.5, visuals.hyperlink_color);
        painter.text(
            pos2(point.x, frame.bottom() - 2.0),
            Align2::CENTER_BOTTOM,
            place + 1,
            font.clone(),
            weak,
        );
        let text = brief(*value);
        // Long numbers would run into each other.
        if text.len() <= 4 || values.len() <= 5 || place % 3 == 0 {
            painter.text(
                *point - vec2(0.0, 3.0),
                Align2::CENTER_BOTTOM,
                text,
                font.clone(),
                visuals.text_color(),
            );
        }
    }
}
