//! The panels of `attr-egui`, docked round the fight.

use attr_core::{content::NameKind, prelude::*};
use attr_egui::{Editor, EventLog, Inspector, InspectorTab};
use eframe::egui::{CentralPanel, Frame, Id, Key, Modal, Panel, Ui, UiBuilder, ViewportCommand};

use super::{controls::WALKING_KEYS, gamepad};
use crate::{Fighter, Stat, loadout::Loadout, session::Session};

#[derive(Debug)]
pub struct Workbench {
    /// A guest has none, since the content is the host's to change.
    editor: Option<Editor>,
    pub inspector: Inspector,
    log: EventLog,
    open: Open,
    quitting: Quitting,
}

#[derive(Debug)]
struct Open {
    browser: bool,
    form: bool,
    inspector: bool,
    log: bool,
}

#[derive(Debug, PartialEq)]
enum Quitting {
    No,
    Asking { complaint: Option<String> },
    Yes,
}

/// A button that a function key works too. Returns whether it has just been turned on.
pub fn switch(ui: &mut Ui, is_on: &mut bool, key: Key, name: &str) -> bool {
    let was_on = *is_on;
    ui.toggle_value(is_on, format!("{} {name}", key.name()));
    *is_on ^= ui.input(|input| input.key_pressed(key));
    *is_on && !was_on
}

impl Workbench {
    pub fn new(mut editor: Option<Editor>) -> Self {
        // So that the form is not blank when it is first opened.
        if let Some(editor) = &mut editor {
            let first = editor.content().abilities.iter().next().map(|(name, _)| name.clone());
            editor.select(NameKind::Ability, &first.unwrap_or_default());
        }
        let walking = WALKING_KEYS.into_iter().flat_map(|(_, keys)| keys);
        let reserved = walking.chain([Key::F1, Key::F2, Key::F3, Key::F4, Key::F5, Key::F6, Key::Tab]);
        let inspector = Inspector::new()
            .with_buttons(gamepad::BUTTONS.iter().copied())
            .with_reserved_keys(reserved.map(Key::name));
        let open = Open { browser: false, form: false, inspector: true, log: false };
        Self { editor, inspector, log: EventLog::new(), open, quitting: Quitting::No }
    }

    /// Takes edits, from the panels or from the files, to the running fight.
    pub fn sync(&mut self, session: &mut dyn Session) {
        if let Some((editor, fight)) = self.editor.as_mut().zip(session.fight_mut()) {
            editor.sync(&mut fight.world);
        }
    }

    pub fn hear(&mut self, event: &Event<Stat>, session: &dyn Session) {
        self.log.record(session.world(), event);
    }

    /// The actor that the inspector shows, if that is open.
    pub fn inspected(&self) -> Option<ActorId> {
        self.inspector.actor().filter(|_| self.open.inspector)
    }

    /// Shows an actor that was clicked. Who clicks on a bot wants its state rather than its slots.
    pub fn inspect(&mut self, actor: ActorId) {
        if self.inspector.actor() != Some(actor) && self.inspector.tab() == InspectorTab::Abilities {
            self.inspector.set_tab(InspectorTab::Info);
        }
        self.inspector.select(actor);
    }

    pub fn edit_ability(&mut self, name: &str) {
        self.open.form |= self.editor.as_mut().is_some_and(|editor| editor.select(NameKind::Ability, name));
    }

    pub fn edit_slots(&mut self, actor: ActorId) {
        self.inspector.select(actor);
        self.inspector.set_tab(InspectorTab::Abilities);
        self.open.inspector = true;
    }

    pub fn switches(&mut self, ui: &mut Ui) {
        if self.editor.is_some() {
            // What is picked in the browser opens in the form.
            self.open.form |= switch(ui, &mut self.open.browser, Key::F1, "Content");
            switch(ui, &mut self.open.form, Key::F2, "Editor");
        }
        switch(ui, &mut self.open.inspector, Key::F3, "Inspector");
        switch(ui, &mut self.open.log, Key::F4, "Log");
    }

    /// Save, undo and the state of the files, which matter whether or not a panel is open.
    pub fn toolbar(&mut self, ui: &mut Ui) {
        if let Some(editor) = &mut self.editor {
            ui.separator();
            ui.vertical(|ui| editor.toolbar(ui));
        }
    }

    pub fn panels(&mut self, ui: &mut Ui, session: &mut dyn Session) {
        if let Some(editor) = &mut self.editor {
            if self.open.browser {
                Panel::left("browser").default_size(160.0).show(ui, |ui| editor.browser(ui));
            }
            if self.open.form {
                Panel::left("form").default_size(400.0).show(ui, |ui| form(ui, editor));
            }
        }
        if self.open.inspector {
            let width = if gamepad::BUTTONS.is_empty() { 320.0 } else { 420.0 };
            Panel::right("inspector").default_size(width).show(ui, |ui| self.inspection(ui, session));
        }
        if self.open.log {
            Panel::bottom("log").resizable(true).default_size(170.0).show(ui, |ui| self.log.show(ui));
        }
        self.guard_unsaved_edits(ui);
    }

    fn inspection(&mut self, ui: &mut Ui, session: &mut dyn Session) {
        ui.add_space(4.0);
        if let Some(fight) = session.fight_mut() {
            return self.inspector.show(ui, &mut fight.world);
        }
        let own = session.player().filter(|&player| self.inspector.actor() == Some(player));
        match own.filter(|_| self.inspector.tab() == InspectorTab::Abilities) {
            Some(player) => {
                self.try_on(ui, session.world(), player).iter().for_each(|new| session.equip(new));
            }
            None => self.inspector.show_read_only(ui, session.world()),
        }
    }

    /// A guest cannot write to its world, so it edits the slots of a stand-in, in a world of its
    /// own. Returns them if they changed, for the host to be asked for.
    fn try_on(&mut self, ui: &mut Ui, world: &World<Stat>, player: ActorId) -> Option<Loadout> {
        let player = world.actor(player).ok()?;
        let (mut room, before) = (World::new(world.rules().clone(), 0), Loadout::of(player));
        let stand_in = room.spawn(&Fighter::default(), player.team()).ok()?;
        room.set_name(stand_in, &player.to_string()).ok()?;
        before.equip(&mut room, stand_in);
        self.inspector.select(stand_in);
        self.inspector.show(ui, &mut room);
        self.inspector.select(player.id());
        Some(Loadout::of(room.actor(stand_in).ok()?)).filter(|after| *after != before)
    }

    fn guard_unsaved_edits(&mut self, ui: &Ui) {
        let Some(editor) = self.editor.as_mut().filter(|editor| editor.has_unsaved_edits()) else { return };
        if self.quitting != Quitting::Yes && ui.input(|input| input.viewport().close_requested()) {
            ui.ctx().send_viewport_cmd(ViewportCommand::CancelClose);
            self.quitting = Quitting::Asking { complaint: None };
        }
        let Quitting::Asking { complaint } = &self.quitting else { return };
        let answer = Modal::new(Id::new("quit")).show(ui.ctx(), |ui| {
            ui.heading("Save your edits?");
            if let Some(complaint) = complaint {
                ui.colored_label(ui.visuals().error_fg_color, complaint);
            }
            ui.horizontal(|ui| {
                ["Save and quit", "Discard and quit", "Cancel"].map(|text| ui.button(text).clicked())
            })
        });
        self.quitting = match answer.inner.inner {
            [true, ..] => editor.save().map_or_else(
                |failure| Quitting::Asking { complaint: Some(format!("Not saved: {failure}")) },
                |()| Quitting::Yes,
            ),
            [_, true, _] => Quitting::Yes,
            [.., cancels] if cancels || answer.should_close() => Quitting::No,
            _ => return,
        };
        if self.quitting == Quitting::Yes {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

fn form(ui: &mut Ui, editor: &mut Editor) {
    ui.add_space(4.0);
    if !editor.problems().is_empty() {
        Panel::bottom("problems").resizable(true).default_size(70.0).show(ui, |ui| editor.problem_list(ui));
    }
    // An id of its own keeps the focus in a field as the problems come and go.
    ui.scope_builder(UiBuilder::new().id(Id::new("fields")), |ui| {
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| editor.form(ui));
    });
}
