//! Names and numbers as people read them.

use std::fmt::Display;

use attr_core::content::{Name, Problem, Segment, Severity};
use egui::{
    Color32, DragValue, Id, Key, Response, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

/// `on_hit` as `On hit`.
pub(crate) fn title(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `on_hit[0].damage` as `on hit 1 damage`.
pub(crate) fn place(path: &[Segment]) -> String {
    let word = |segment: &Segment| match segment {
        Segment::Key(key) => key.replace('_', " "),
        Segment::Item(place) => (place + 1).to_string(),
        Segment::Entry(name) => name.to_string(),
        _ => String::new(),
    };
    path.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// With at most three decimals, or three significant digits if it is small.
pub(crate) fn brief(number: f64) -> String {
    let zeros = if number == 0.0 { 0.0 } else { (-number.abs().log10()).clamp(0.0, 12.0) };
    trimmed(number, 3 + zeros as usize)
}

/// With at most this many decimals.
pub(crate) fn trimmed(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether `text` holds every word of `search`, in any case.
pub(crate) fn matches(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Sorts as a dictionary does, whatever the case, with each tag straight after its parent.
pub(crate) fn alphabetise(names: &mut [Name]) {
    names.sort_by_cached_key(|name| {
        name.split('.').map(|word| (word.to_lowercase(), word.to_owned())).collect::<Vec<_>>()
    });
}

/// egui's own is a pure red, which is hard to read on a dark panel.
pub(crate) fn error_colour(ui: &Ui) -> Color32 {
    let visuals = ui.visuals();
    visuals.error_fg_color.lerp_to_gamma(Color32::WHITE, if visuals.dark_mode { 0.42 } else { 0.0 })
}

pub(crate) fn problem_colour(ui: &Ui, problem: &Problem) -> Color32 {
    severity_colour(ui, problem.severity())
}

pub(crate) fn severity_colour(ui: &Ui, severity: Severity) -> Color32 {
    if severity == Severity::Error { error_colour(ui) } else { ui.visuals().warn_fg_color }
}

pub(crate) fn error(ui: &mut Ui, text: impl Display) -> Response {
    ui.colored_label(error_colour(ui), text.to_string())
}

/// Makes the next key replace a text field's text. Call it after the field is drawn.
pub(crate) fn select_all(ui: &Ui, field: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), field);
}

/// Makes a typed number count only once its field is left, and not at all after Escape.
pub(crate) fn patient<'a>(ui: &Ui, drag: DragValue<'a>) -> DragValue<'a> {
    // egui skips the typed text in the pass that has the Escape, and then applies it in the next.
    let (id, pass) = (Id::new("attr escape"), ui.ctx().cumulative_pass_nr());
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(id, pass));
    }
    let is_reverting = ui.data(|data| data.get_temp(id)).is_some_and(|escape: u64| pass <= escape + 1);
    if is_reverting { drag.custom_parser(|_| None) } else { drag }.update_while_editing(false)
}

pub(crate) trait Described {
    /// Gives a widget the name that a screen reader calls it by.
    fn named(self, name: impl Display) -> Self;

    /// Adds a tooltip, unless `doc` is empty.
    fn documented(self, doc: &str) -> Self;

    /// The same, for text that is worth making only while the pointer is over it.
    fn documented_with(self, doc: impl FnOnce() -> Option<String>) -> Self;
}

impl Described for Response {
    fn named(self, name: impl Display) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_label(name.to_string()));
        self
    }

    fn documented(self, doc: &str) -> Self {
        if doc.is_empty() { self } else { self.on_hover_text(doc) }
    }

    fn documented_with(self, doc: impl FnOnce() -> Option<String>) -> Self {
        let doc = self.contains_pointer().then(doc).flatten();
        self.documented(&doc.unwrap_or_default())
    }
}
