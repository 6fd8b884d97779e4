//! A form for any part of content, made from its shape alone.
//!
//! Each part has a *head*, which shares a row with its label, and a *body*, which is indented below.

mod amount;
mod complete;
mod data;
mod list;
mod name;
mod plot;
mod record;
mod text;

use std::{
    collections::{HashMap, HashSet},
    fmt::{self, Display},
    mem::{replace, take},
};

use attr_core::content::{
    Content, Lifetime, Name, NameKind, Path, Problem, Segment, Vocabulary,
    part::{Choice, Part, RuleSet, View},
};
use egui::{Align, Atom, AtomExt as _, Button, ComboBox, Id, Label, Response, RichText, Ui, UiBuilder};

use super::{
    entry::{Entry, Kind},
    starter::seed,
    typing::Typing,
};
use crate::words::{Described, place, problem_colour, title};

/// How far from the form's left edge the widgets of a labelled row begin.
const LABEL_COLUMN: f32 = 104.0;

/// What a form remembers between frames.
#[derive(Debug, Default)]
pub(super) struct FormState {
    /// The fields that stay in view though they are at their defaults.
    unfolded: HashSet<Path>,
    pub typing: Option<Typing>,
    /// The name that the arrows have led to, among those that complete a formula.
    marked: Option<usize>,
    /// What is typed in the open list of names.
    search: String,
    /// The numbers that previews use for variables.
    samples: HashMap<String, f64>,
    pub scroll_to: Option<Path>,
}

impl FormState {
    pub(super) fn fold(&mut self) {
        self.unfolded.clear();
    }
}

/// What the user did to a form in one frame.
#[derive(Default)]
pub(super) struct Outcome {
    /// A label for undo, and the widget if more of the same edit may follow.
    pub edit: Option<(String, Option<Id>)>,
    /// A share that was dragged, and how to write it.
    pub dragged: Option<(Path, String)>,
    /// An entry that the edit names, and that is yet to be made.
    pub created: Option<(Kind, Name)>,
    pub followed: Option<Entry>,
}

pub(super) struct Form<'a> {
    /// The content before this frame's edit.
    pub content: &'a Content,
    pub vocabulary: &'a Vocabulary,
    pub problems: &'a [Problem],
    /// The files' comments on the entry, and on each part directly within it.
    pub comments: &'a [(Option<Segment>, String)],
    pub names: &'a mut HashMap<NameKind, Vec<Name>>,
    pub state: &'a mut FormState,
    pub entry: &'a Entry,
    /// The part that is being drawn.
    pub path: Path,
    /// The rules of the nearest key on that path.
    pub rules: RuleSet,
    pub id: Id,
    /// The parts whose heads are in the present row.
    pub row: Vec<Path>,
    /// Whether the record that is being drawn has an operator that takes a percentage.
    pub takes_share: bool,
    /// Whether the path ends in `time`, for the span within a lifetime, which is no part of its own.
    pub is_in_lifetime: bool,
    pub outcome: Outcome,
}

impl Form<'_> {
    pub(super) fn show(mut self, ui: &mut Ui, part: &mut dyn Part) -> Outcome {
        if let View::Record(mut fields) = part.view() {
            self.row.push(self.path.clone());
            self.end_row(ui);
            self.fields(ui, &mut fields, 0);
            ui.add_space(4.0);
            self.more(ui, &mut fields, "More fields…");
        } else {
            let label = if let Entry::Setting(key) = self.entry { title(key) } else { "Abilities".into() };
            self.row(ui, part, |_, ui| label_column(ui, &label, ""), |_, _| {});
        }
        self.state.scroll_to = None;
        self.outcome
    }

    /// What the present part is called, within its entry.
    fn name(&self) -> impl Display {
        fmt::from_fn(|f| match Entry::around(self.content, &self.path) {
            Some((_, rest @ [_, ..])) => f.write_str(&place(rest)),
            _ => write!(f, "{}", self.entry),
        })
    }

    /// Draws within a field or a variant.
    fn within_key(&mut self, key: &'static str, rules: RuleSet, draw: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.rules, rules);
        self.within(Segment::Key(key), draw);
        self.rules = outer;
    }

    fn within<R>(&mut self, segment: Segment, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(segment);
        let outcome = draw(self);
        self.path.pop();
        outcome
    }

    fn edited(&mut self, gesture: Option<Id>) {
        self.outcome.edit = Some((self.undo_label(), gesture));
    }

    fn undo_label(&self) -> String {
        format!("the change to {} in {}", self.name(), self.entry)
    }

    /// A small button whose tooltip is `verb`.
    fn tool(&self, ui: &mut Ui, icon: &str, verb: &str) -> bool {
        ui.small_button(icon).named(format_args!("{verb} {}", self.name())).on_hover_text(verb).clicked()
    }

    /// Draws the present part: its head between `before` and `after`, its problems, and its body.
    fn row(
        &mut self,
        ui: &mut Ui,
        part: &mut dyn Part,
        before: impl FnOnce(&mut Self, &mut Ui),
        after: impl FnOnce(&mut Self, &mut Ui),
    ) {
        // Ids follow the path, so that a field keeps the focus as rows above it come and go.
        let id = self.id.with(&self.path);
        ui.scope_builder(UiBuilder::new().id(id), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                before(self, ui);
                self.head(ui, part);
                after(self, ui);
            });
            self.end_row(ui);
            self.body(ui, part);
        });
    }

    fn end_row(&mut self, ui: &mut Ui) {
        let row = take(&mut self.row);
        if self.state.scroll_to.as_ref().is_some_and(|path| row.contains(path)) {
            ui.scroll_to_cursor(Some(Align::Center));
        }
        let own = self.entry.path();
        let step = row.first().and_then(|path| path.strip_prefix(&own[..])).filter(|rest| rest.len() < 2);
        for (_, comment) in
            self.comments.iter().filter(|(at, _)| step.is_some_and(|step| step.first() == at.as_ref()))
        {
            ui.add(Label::new(RichText::new(comment).weak().italics()).wrap());
        }
        for problem in self.problems.iter().filter(|problem| row.contains(problem.path())) {
            ui.add(Label::new(RichText::new(problem.message()).color(problem_colour(ui, problem))).wrap());
        }
    }

    fn head(&mut self, ui: &mut Ui, part: &mut dyn Part) {
        self.row.push(self.path.clone());
        let mut is_fresh = false;
        match part.view() {
            View::Flag(flag) => {
                if ui.checkbox(flag, "").named(self.name()).changed() {
                    self.edited(None);
                }
            }
            View::Count(count) => self.number(ui, count),
            View::Layer(layer) => self.number(ui, layer),
            View::Text(text) => self.free_text(ui, text),
            View::Data(data) => self.data(ui, data),
            View::Name(kind, name) => self.name_head(ui, kind, name),
            View::Magnitude(magnitude) => self.magnitude(ui, magnitude),
            View::Span(span) => self.span(ui, span),
            View::Lifetime(lifetime) => self.lifetime(ui, lifetime),
            View::Optional(optional) => match optional.get() {
                Some(inner) => self.head(ui, inner),
                None if self.tool(ui, "+", "Add") => {
                    seed(optional.fill(), self.content);
                    self.edited(None);
                }
                None => {}
            },
            View::List(list) => self.list_head(ui, list),
            View::Record(mut fields) => self.record_head(ui, &mut fields),
            View::Choice(choice) => is_fresh = self.choice(ui, choice),
            _ => _ = ui.weak("Edit this in its file."),
        }
        if is_fresh {
            seed(part, self.content);
        }
    }

    fn body(&mut self, ui: &mut Ui, part: &mut dyn Part) {
        match part.view() {
            View::Magnitude(magnitude) => self.preview(ui, magnitude),
            View::Span(span) | View::Lifetime(Lifetime::For(span)) => self.preview(ui, &span.amount),
            View::Optional(optional) => _ = optional.get().map(|inner| self.body(ui, inner)),
            View::List(list) => self.list_body(ui, list),
            View::Record(mut fields) => self.record_body(ui, &mut fields),
            View::Choice(choice) => {
                let (key, rules) = (choice.chosen(), choice.rules());
                if let Some(payload) = choice.payload() {
                    self.within_key(key, rules, |form| form.body(ui, payload));
                }
            }
            _ => {}
        }
    }

    /// Gives whether another variant was chosen.
    fn choice(&mut self, ui: &mut Ui, choice: &mut dyn Choice) -> bool {
        let variants: Vec<_> = choice.variants().iter().map(|variant| (variant.name, variant.doc)).collect();
        if let Some(name) = self.drop_down(ui, choice.chosen(), &variants) {
            choice.choose(name);
            return true;
        }
        let (key, rules) = (choice.chosen(), choice.rules());
        if let Some(payload) = choice.payload() {
            self.within_key(key, rules, |form| form.head(ui, payload));
        }
        false
    }

    /// Offers names with their docs, and gives the one that replaces `chosen`.
    fn drop_down<'n>(
        &mut self,
        ui: &mut Ui,
        chosen: &'n str,
        options: &[(&'n str, &str)],
    ) -> Option<&'n str> {
        let mut picked = chosen;
        let menu = ComboBox::from_id_salt(&self.path).width(60.0).height(400.0).selected_text(title(chosen));
        let menu = menu.show_ui(ui, |ui| {
            for &(name, doc) in options {
                if option(ui, name == chosen, name, doc).clicked() {
                    picked = name;
                }
            }
        });
        let doc = options.iter().find(|(name, _)| *name == chosen).map_or("", |(_, doc)| doc);
        menu.response.named(self.name()).documented(doc);
        (picked != chosen).then(|| {
            self.edited(None);
            picked
        })
    }
}

/// A menu's item, with the start of its doc beside it.
fn option(ui: &mut Ui, is_chosen: bool, key: &str, doc: &str) -> Response {
    const LONGEST: usize = 56;
    let sentence =
        doc.split_once(". ").map_or(doc, |(first, _)| first).trim_end_matches('.').replace('`', "");
    let gist = match sentence.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", sentence[..end].rsplit_once(' ').map_or("", |(start, _)| start)),
        None => sentence,
    };
    // The gap puts the docs in a column.
    let font = egui::TextStyle::Button.resolve(ui.style());
    let gap = Atom::default().atom_size([(96.0 - text_width(ui, title(key), font)).max(4.0), 0.0].into());
    let button = Button::selectable(is_chosen, (title(key), gap, RichText::new(gist).weak(), Atom::grow()));
    ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).named(title(key)).documented(doc)
}

fn text_width(ui: &Ui, text: String, font: egui::FontId) -> f32 {
    ui.painter().layout_no_wrap(text, font, egui::Color32::PLACEHOLDER).size().x
}

fn label_column(ui: &mut Ui, text: &str, doc: &str) {
    let width = ui.add(Label::new(text).extend().selectable(false)).documented(doc).rect.width();
    let depth = ui.stack().iter().filter(|frame| frame.tags().contains(INDENTED)).count();
    ui.add_space((LABEL_COLUMN - depth as f32 * INDENT - width).max(0.0));
}

const INDENT: f32 = 12.0;
const INDENTED: &str = "attr indented";

fn indented(ui: &mut Ui, draw: impl FnOnce(&mut Ui)) {
    ui.scope_builder(UiBuilder::new().ui_stack_info(egui::UiStackInfo::default().with_tag(INDENTED)), |ui| {
        ui.spacing_mut().indent = INDENT;
        ui.indent("body", draw);
    });
}
