//! The window: the content or a sheet on the left, and two actors to try things on at the right.

use std::time::Duration;

use attr_core::{
    AttributeType, EffectContext,
    content::Problem,
    world::{Rules, World},
};
use attr_egui::{Editor, EventLog, Inspector, Sandbox, SheetEditor};
use eframe::egui::{CentralPanel, Context, Id, Modal, Panel, ScrollArea, Ui, ViewportCommand};

use super::{actors::Actors, sheet::OpenSheet};
use crate::game::Game;

/// The world's time passes in steps of about this length.
const FRAME: Duration = Duration::from_millis(50);
/// After a longer stall, the rest of the time is dropped.
const LONGEST_STEP: f64 = 0.5;

pub(super) struct Window<'a, K: AttributeType, C: EffectContext> {
    game: &'a Game<K, C>,
    editor: Option<Editor>,
    sheets: Vec<OpenSheet<K>>,
    /// The sheet that is shown in place of the content.
    tab: Option<usize>,
    actors: Actors,
    world: World<K, C>,
    /// Seeds each new world, so that a fresh start rolls other numbers.
    starts: u64,
    /// The window's clock at the last frame, in seconds.
    time: f64,
    sandbox: Sandbox,
    inspector: Inspector,
    log: EventLog,
    quitting: Quitting,
}

enum Quitting {
    No,
    /// With why the last save failed.
    Asking(Option<String>),
    Yes,
}

impl<'a, K: AttributeType, C: EffectContext> Window<'a, K, C> {
    /// `rules` have no content. The editor's reaches the world as soon as it has no errors.
    pub(super) fn new(
        game: &'a Game<K, C>,
        rules: Rules<K, C>,
        editor: Option<Editor>,
        sheets: Vec<OpenSheet<K>>,
    ) -> Self {
        let mut window = Self {
            game,
            tab: editor.is_none().then_some(0),
            editor,
            sheets,
            actors: Actors::default(),
            world: World::new(rules, 0),
            starts: 0,
            time: 0.0,
            sandbox: Sandbox::new(),
            inspector: Inspector::new(),
            log: EventLog::new(),
            quitting: Quitting::No,
        };
        window.start_again();
        window
    }

    fn start_again(&mut self) {
        self.starts += 1;
        self.world = World::new(self.world.rules().clone(), self.starts);
        self.editor.iter_mut().for_each(|editor| _ = editor.sync(&mut self.world));
        self.actors.spawn(&self.sheets, &mut self.world);
        self.log.clear();
    }

    fn advance(&mut self, ctx: &Context) {
        if self.sheets.iter_mut().map(|sheet| sheet.sync(self.game)).filter(|&is_new| is_new).count() > 0 {
            self.start_again();
        }
        self.editor.iter_mut().for_each(|editor| _ = editor.sync(&mut self.world));
        let now = ctx.input(|input| input.time);
        let elapsed = (now - std::mem::replace(&mut self.time, now)).clamp(0.0, LONGEST_STEP);
        self.sandbox.advance(&mut self.world, Duration::from_secs_f64(elapsed));
        while let Some(event) = self.world.next_event() {
            self.log.record(&self.world, &event);
        }
        ctx.request_repaint_after(FRAME);
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let title = |name: String, has_errors: bool, is_unsaved: bool| {
            format!("{}{name}{}", if has_errors { "⚠ " } else { "" }, if is_unsaved { " *" } else { "" })
        };
        if let Some(editor) = &self.editor {
            let has_errors = editor.problems().iter().any(Problem::is_error);
            ui.selectable_value(
                &mut self.tab,
                None,
                title("Content".into(), has_errors, editor.has_unsaved_edits()),
            );
        }
        for (place, sheet) in self.sheets.iter().enumerate() {
            let is_unsaved = sheet.editor.as_ref().is_ok_and(SheetEditor::has_unsaved_edits);
            let tab = ui.selectable_value(
                &mut self.tab,
                Some(place),
                title(sheet.name(), sheet.has_errors(), is_unsaved),
            );
            tab.on_hover_text(sheet.path.display().to_string());
        }
    }

    fn trial(&mut self, ui: &mut Ui) {
        Panel::bottom("log").resizable(true).default_size(200.0).show(ui, |ui| {
            ui.add_space(4.0);
            self.log.show(ui);
        });
        ui.add_space(4.0);
        if ui.horizontal_wrapped(|ui| self.actors.show(ui, &self.sheets)).inner {
            self.start_again();
        }
        if let Some(complaint) = &self.actors.complaint {
            ui.colored_label(ui.visuals().error_fg_color, complaint);
        }
        if self.editor.iter().flat_map(Editor::problems).any(Problem::is_error) {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "The content reaches these two once it has no errors.",
            );
        }
        if self.world.actors().next().is_some() {
            let area = ScrollArea::vertical().id_salt("sandbox").max_height(ui.available_height() / 3.0);
            area.auto_shrink(false).show(ui, |ui| self.sandbox.show(ui, &mut self.world));
            ui.separator();
            self.inspector.show(ui, &mut self.world);
        }
    }

    fn has_unsaved_edits(&self) -> bool {
        self.editor.as_ref().is_some_and(Editor::has_unsaved_edits)
            || self.sheets.iter().flat_map(|sheet| &sheet.editor).any(SheetEditor::has_unsaved_edits)
    }

    fn save(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        self.sheets.iter_mut().flat_map(|sheet| &mut sheet.editor).try_for_each(SheetEditor::save)?;
        Ok(self.editor.iter_mut().filter(|editor| editor.has_unsaved_edits()).try_for_each(Editor::save)?)
    }

    fn ask_before_quitting(&mut self, ctx: &Context) {
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if is_closing && !matches!(self.quitting, Quitting::Yes) && self.has_unsaved_edits() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.quitting = Quitting::Asking(None);
        }
        let Quitting::Asking(complaint) = &self.quitting else { return };
        let modal = Modal::new(Id::new("quit")).show(ctx, |ui| {
            ui.heading("Save your edits?");
            complaint
                .iter()
                .for_each(|complaint| _ = ui.colored_label(ui.visuals().error_fg_color, complaint));
            ui.horizontal(|ui| {
                ["Save and quit", "Discard and quit", "Cancel"].map(|text| ui.button(text).clicked())
            })
            .inner
        });
        let [saves, discards, cancels] = modal.inner;
        if saves && let Err(failure) = self.save() {
            self.quitting = Quitting::Asking(Some(format!("Not saved: {failure}")));
        } else if saves || discards {
            self.quitting = Quitting::Yes;
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if cancels || modal.should_close() {
            self.quitting = Quitting::No;
        }
    }
}

impl<K: AttributeType, C: EffectContext> eframe::App for Window<'_, K, C> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.advance(ui.ctx());
        Panel::right("trial").default_size(460.0).size_range(380.0..=800.0).show(ui, |ui| self.trial(ui));
        CentralPanel::default().show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.tabs(ui));
            ui.separator();
            match self.tab.and_then(|place| self.sheets.get_mut(place)) {
                Some(sheet) => {
                    if ui.push_id(self.tab, |ui| sheet.show(ui, self.game)).inner {
                        self.start_again();
                    }
                }
                None => self.editor.iter_mut().for_each(|editor| editor.show(ui)),
            }
        });
        self.ask_before_quitting(ui.ctx());
    }
}
