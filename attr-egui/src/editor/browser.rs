//! The list of everything in the content.

use attr_core::content::{
    Content, Name,
    part::{Part, View},
};
use egui::{Button, RichText, ScrollArea, TextEdit, Ui, collapsing_header::CollapsingState};

use super::{
    Editor,
    dialog::{Dialog, Verb},
    entry::{Entry, Kind},
};
use crate::words::{Described, alphabetise, matches, problem_colour, title};

impl Editor {
    /// Draws the list of abilities, effects, items, sets, tags and game-wide rules, with a search.
    pub fn browser(&mut self, ui: &mut Ui) {
        self.watch_typing(ui.ctx());
        let search = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY);
        ui.add(search).named("Search content");
        ScrollArea::vertical().id_salt("entries").auto_shrink(false).show(ui, |ui| {
            Kind::ALL.into_iter().for_each(|kind| self.section(ui, kind));
            ui.separator();
            let mut blank = Content::default();
            let View::Record(fields) = blank.view() else { return };
            for field in fields.iter().filter(|field| Kind::under(field.name).is_none()) {
                if matches(field.name, &self.search) {
                    self.listing(ui, Entry::Setting(field.name), field.doc);
                }
            }
        });
        self.dialog(ui.ctx());
    }

    fn section(&mut self, ui: &mut Ui, kind: Kind) {
        let is_searching = !self.search.trim().is_empty();
        let starts_open = is_searching || matches!(kind, Kind::Ability | Kind::Effect | Kind::Item);
        let state = CollapsingState::load_with_default_open(
            ui.ctx(),
            ui.id().with((kind, is_searching)),
            starts_open,
        );
        let mut is_toggled = false;
        let mut header = state.show_header(ui, |ui| {
            let heading = Button::new(RichText::new(title(kind.key())).strong()).frame(false);
            is_toggled = ui.add(heading).clicked();
            let new = format!("New {}", kind.noun());
            if ui.small_button("New").named(&new).on_hover_text(new).clicked() {
                self.dialog = Some(Dialog::new(Verb::Create, kind, &Name::default(), &self.content));
            }
        });
        if is_toggled {
            header.toggle();
        }
        header.body(|ui| {
            let mut names = match kind.name_kind() {
                Some(kind) => self.names.entry(kind).or_insert_with(|| self.content.names(kind)).clone(),
                None => kind.names(&self.content),
            };
            alphabetise(&mut names);
            for name in names {
                let description = description(&self.content, kind, &name).to_owned();
                if matches(&format!("{name} {description}"), &self.search) {
                    self.listing(ui, Entry::Named(kind, name), &description);
                }
            }
        });
    }

    fn listing(&mut self, ui: &mut Ui, entry: Entry, doc: &str) {
        let problems = self.problems.iter().filter(|problem| {
            Entry::around(&self.content, problem.path()).is_some_and(|(around, _)| around == entry)
        });
        let is_selected = self.selected.as_ref() == Some(&entry);
        let text = match problems.max_by_key(|problem| problem.severity()) {
            Some(_) if is_selected => RichText::new(format!("⚠ {entry}")),
            Some(worst) => RichText::new(format!("⚠ {entry}")).color(problem_colour(ui, worst)),
            None => RichText::new(entry.to_string()),
        };
        let button = Button::selectable(is_selected, text).truncate();
        let response = ui.add(button).named(format_args!("Open {entry}")).documented(doc);
        if let Entry::Named(kind, name) = &entry {
            response.context_menu(|ui| self.verbs(ui, *kind, name));
        }
        if response.clicked() {
            self.visit(entry);
        }
    }

    /// The buttons that act on a whole entry.
    pub(super) fn verbs(&mut self, ui: &mut Ui, kind: Kind, name: &Name) {
        for verb in [Verb::Rename, Verb::Duplicate, Verb::Delete] {
            if ui.button(format!("{}…", verb.word())).clicked() {
                self.dialog = Some(Dialog::new(verb, kind, name, &self.content));
            }
        }
    }
}

fn description<'a>(content: &'a Content, kind: Kind, name: &str) -> &'a str {
    let description = match kind {
        Kind::Ability => content.abilities.get(name).map(|ability| &ability.description),
        Kind::Effect => content.effects.get(name).map(|effect| &effect.description),
        Kind::Item => content.items.get(name).map(|item| &item.effect.description),
        Kind::Set | Kind::Tag => None,
    };
    description.map_or("", String::as_str)
}
