//! Names and numbers as people read them.

use std::fmt::Display;

use attr_core::content::Segment;
use egui::{Response, Ui};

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

pub(crate) fn error(ui: &mut Ui, text: impl Display) -> Response {
    ui.colored_label(ui.visuals().error_fg_color, text.to_string())
}

pub(crate) trait Described {
    /// Gives a widget the name that a screen reader calls it by.
    fn named(self, name: impl Display) -> Self;

    /// Adds a tooltip, unless `doc` is empty.
    fn documented(self, doc: &str) -> Self;
}

impl Described for Response {
    fn named(self, name: impl Display) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_label(name.to_string()));
        self
    }

    fn documented(self, doc: &str) -> Self {
        if doc.is_empty() { self } else { self.on_hover_text(doc) }
    }
}
