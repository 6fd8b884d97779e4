//! A blank workbook, with each field's doc and its range as cell validation.

use attr_core::{
    AttributeType,
    schema::{Expression, FieldInfo, Unit},
    sheet::{Column, Holds},
};
use rust_xlsxwriter::{
    DataValidation, DataValidationRule, Format, Formula, Note, Workbook, Worksheet, XlsxError,
};

use crate::{game::ActorType, number::Shown};

/// The last row of a worksheet, counted from 0.
const LAST_ROW: u32 = 1_048_575;
/// The built-in number format `@`.
const TEXT_FORMAT: u8 = 49;
/// Excel's limits, in UTF-16 units.
const LONGEST_NAME: usize = 31;
const LONGEST_MESSAGE: usize = 255;
const LONGEST_NOTE: usize = 32_000;

/// One worksheet for each kind of actor.
pub(super) fn blank<K: AttributeType>(actor_types: &[ActorType<K>]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for actor_type in actor_types {
        let name = actor_type.schema.name().replace(['*', '?', ':', '[', ']', '\\', '/', '\''], "_");
        let sheet = workbook.add_worksheet().set_name(cut(&name, LONGEST_NAME))?.set_freeze_panes(1, 0)?;
        for (column, place) in (actor_type.columns)().iter().zip(0..) {
            write_column(sheet, place, column)?;
        }
    }
    workbook.save_to_buffer()
}

fn write_column<K: AttributeType>(
    sheet: &mut Worksheet,
    place: u16,
    column: &Column<K>,
) -> Result<(), XlsxError> {
    // Without the text format, a spreadsheet makes a date of `1-2` and a formula of `+1 Sword`.
    let text = Format::new().set_num_format_index(TEXT_FORMAT);
    sheet.write_string_with_format(0, place, &column.header, &text.clone().set_bold())?;
    sheet.set_column_width(place, column.header.chars().count().clamp(10, 60) as f64 + 4.0)?;
    match column.holds {
        Holds::Attribute(field) => {
            if field.unit() == Unit::Percent {
                sheet.set_column_format(place, &Format::new().set_num_format("0.0#%"))?;
            }
            let help = help(field);
            let note = Note::new(cut(&help, LONGEST_NOTE)).set_author("attr").add_author_prefix(false);
            sheet.insert_note(0, place, &note.set_width(280).set_height(120))?;
            let validation = validation(field).set_input_message(cut(&help, LONGEST_MESSAGE))?;
            let validation = validation.set_error_message(cut(&range(field), LONGEST_MESSAGE))?;
            sheet.add_data_validation(1, place, LAST_ROW, place, &validation)?;
        }
        Holds::Choice(variants) => {
            sheet.set_column_format(place, &text)?;
            // Excel's list has a limited length, and no way to escape a comma.
            let list = DataValidation::new().allow_list_strings(variants).ok();
            if let Some(list) = list.filter(|_| !variants.iter().any(|variant| variant.contains(','))) {
                // A variant may be followed by its fields, so other text is allowed.
                sheet.add_data_validation(1, place, LAST_ROW, place, &list.show_error_message(false))?;
            }
        }
        Holds::Number => {}
        Holds::Text => _ = sheet.set_column_format(place, &text)?,
    }
    Ok(())
}

fn validation<K: AttributeType>(field: &FieldInfo<K>) -> DataValidation {
    let (low, high) = ends(field);
    // Excel's numbers end near 1e308.
    let [low, high] = [low.unwrap_or(-1e307), high.unwrap_or(1e307)]
        .map(|end| Formula::new(if end.abs() < 1e15 { end.to_string() } else { format!("{end:E}") }));
    let rule = DataValidationRule::Between(low, high);
    if field.kind().is_integer() {
        DataValidation::new().allow_whole_number_formula(rule)
    } else {
        DataValidation::new().allow_decimal_number_formula(rule)
    }
}

/// The constant bounds as they were declared, or else those of a pool or an integer's type.
fn ends<K: AttributeType>(field: &FieldInfo<K>) -> (Option<f64>, Option<f64>) {
    let (low, high) = field.range();
    let implied = |end: f64| (field.kind().is_integer() || end == 0.0).then_some(end);
    (field.min().or(implied(low)), field.max().or(implied(high)))
}

/// Such as "A whole number, at least 1, at most 60."
fn range<K: AttributeType>(field: &FieldInfo<K>) -> String {
    let end = |words: &str, moving: Option<&Expression<K>>, constant: Option<f64>| {
        let end =
            moving.map(|it| it.text().into()).or(constant.map(|it| Shown::new(it, field.unit()).to_string()));
        end.map(|end| format!(", {words} {end}")).unwrap_or_default()
    };
    let (low, high) = ends(field);
    let noun = if field.kind().is_integer() { "A whole number" } else { "A number" };
    format!("{noun}{}{}.", end("at least", field.moving_min(), low), end("at most", field.moving_max(), high))
}

fn help<K: AttributeType>(field: &FieldInfo<K>) -> String {
    let blank = match (field.default(), field.pool()) {
        (Some(default), _) => format!("Blank means {}.", Shown::new(default, field.unit())),
        (None, Some(_)) => "Blank means full.".into(),
        (None, None) => "It cannot be blank.".into(),
    };
    let formula =
        field.formula().map(|it| format!("\nThe game's value is {}.", it.text())).unwrap_or_default();
    let doc = if field.doc().is_empty() { field.label() } else { field.doc() };
    format!("{doc}\n{} {blank}{formula}", range(field))
}

/// The start of `text` that fits in this many UTF-16 units.
fn cut(text: &str, mut room: usize) -> String {
    let take = |c: char| {
        room = room.checked_sub(c.len_utf16())?;
        Some(c)
    };
    text.chars().map_while(take).collect()
}
