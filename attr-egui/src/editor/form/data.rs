//! A value of a definition's `data`.

use attr_core::content::Data;
use egui::Ui;

use super::Form;

const KINDS: [(&str, &str); 4] = [
    ("text", "Any text."),
    ("flag", "Yes or no."),
    ("integer", "A whole number."),
    ("number", "Any number."),
];

impl Form<'_> {
    pub(super) fn data(&mut self, ui: &mut Ui, data: &mut Data) {
        let kind = match data {
            Data::Text(_) => "text",
            Data::Flag(_) => "flag",
            Data::Integer(_) => "integer",
            Data::Number(_) => "number",
            Data::List(_) | Data::Table(_) => {
                ui.weak("Edit a list or a table in its file.");
                return;
            }
        };
        if let Some(kind) = self.drop_down(ui, kind, &KINDS) {
            let number = data.as_f64().or_else(|| data.as_str()?.trim().parse().ok());
            let number = number.filter(|number| number.is_finite());
            *data = match kind {
                "flag" => Data::Flag(false),
                "integer" => Data::Integer(number.unwrap_or(0.0) as i64),
                "number" => Data::Number(number.unwrap_or(0.0)),
                _ => Data::Text(number.map(|number| number.to_string()).unwrap_or_default()),
            };
        }
        match data {
            Data::Text(text) => self.free_text(ui, text),
            Data::Flag(flag) => self.head(ui, flag),
            Data::Integer(integer) => self.number(ui, integer),
            Data::Number(number) => self.number(ui, number),
            Data::List(_) | Data::Table(_) => {}
        }
    }
}
