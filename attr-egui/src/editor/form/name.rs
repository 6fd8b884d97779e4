//! Choosing a name from those that exist, or making a new one on the spot.

use attr_core::content::{Name, NameKind, part::Rule};
use egui::{Button, Key, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit, Ui};

use super::Form;
use crate::{
    editor::entry::{Entry, Kind},
    words::{Described, alphabetise, error, matches},
};

impl Form<'_> {
    pub(super) fn name_head(&mut self, ui: &mut Ui, kind: NameKind, name: &mut Name) {
        let text =
            if name.is_empty() { RichText::new("choose").italics() } else { RichText::new(name.as_str()) };
        let button = Button::new(text).right_text("⏷").wrap_mode(egui::TextWrapMode::Extend);
        let button = ui.add(button).named(self.name());
        if let Some(picked) = self.pick_name(&button, kind, name) {
            *name = picked;
        }
        let entry =
            Kind::of(kind).filter(|kind| *kind != Kind::Tag).map(|kind| Entry::Named(kind, name.clone()));
        if let Some(entry) = entry.filter(|entry| entry.exists(self.content))
            && ui.link("open").named(format_args!("Follow {}", self.name())).clicked()
        {
            self.outcome.followed = Some(entry);
        }
    }

    /// The names that make sense in the present part.
    pub(super) fn candidates(&mut self, kind: NameKind) -> Vec<Name> {
        let mut known = self.vocabulary.names(kind);
        if known.is_empty() {
            let mut names = self.names.entry(kind).or_insert_with(|| self.content.names(kind)).clone();
            alphabetise(&mut names);
            return names;
        }
        let is_pool = |name: &&str| self.vocabulary.pools().any(|pool| pool == *name);
        if self.rules.has(Rule::Pool) {
            known.retain(is_pool);
        } else if self.rules.has(Rule::NotPool) {
            known.retain(|name| !is_pool(name));
        }
        if kind == NameKind::Attribute {
            known.extend(self.content.variables.iter().map(|(name, _)| name.as_str()));
        }
        known.into_iter().map(Name::from).collect()
    }

    /// Opens a list under `button`, and gives the name that replaces `present`.
    pub(super) fn pick_name(&mut self, button: &Response, kind: NameKind, present: &str) -> Option<Name> {
        if button.clicked() {
            self.state.search.clear();
        }
        let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(200.0);
        let shown = popup.show(|ui| self.name_list(ui, kind, present).inspect(|_| ui.close()));
        let picked = shown?.inner.filter(|picked| picked != present || self.outcome.created.is_some())?;
        self.edited(None);
        Some(picked)
    }

    fn name_list(&mut self, ui: &mut Ui, kind: NameKind, present: &str) -> Option<Name> {
        let search = TextEdit::singleline(&mut self.state.search).hint_text("Search, or type a new name");
        let search = ui.add(search.desired_width(190.0)).named("Search names");
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            search.request_focus();
        }
        let typed = self.state.search.trim().to_owned();
        let mut names = self.candidates(kind);
        names.retain(|name| matches(name, &typed));
        let exact = names.iter().find(|name| **name == *typed);
        if exact.is_none()
            && let Some(new) = self.offer_new(ui, kind, &typed, is_entered && names.is_empty())
        {
            return Some(new);
        }
        let list = ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            names.iter().filter(|name| ui.selectable_label(*name == present, name.as_str()).clicked()).last()
        });
        list.inner.or(exact.or(names.first()).filter(|_| is_entered && !typed.is_empty())).cloned()
    }

    fn offer_new(&mut self, ui: &mut Ui, kind: NameKind, typed: &str, is_entered: bool) -> Option<Name> {
        let Some(declared) = Kind::of(kind) else {
            let is_used = !typed.is_empty() && (ui.button(format!("Use `{typed}`")).clicked() || is_entered);
            return is_used.then(|| typed.into());
        };
        let name = match (typed, declared) {
            ("", Kind::Tag) => return None,
            ("", _) => declared.free_name(self.content, &format!("{}_{}", self.entry, kind.noun())),
            _ => typed.into(),
        };
        if let Some(fault) = declared.name_fault(self.content, &name) {
            error(ui, fault);
            return None;
        }
        let new =
            Button::new(format!("+ New {} `{name}`", kind.noun())).wrap_mode(egui::TextWrapMode::Extend);
        let is_made = ui.add(new).clicked() || is_entered;
        self.outcome.created = is_made.then(|| (declared, name.as_str().into()));
        is_made.then(|| name.into())
    }
}
