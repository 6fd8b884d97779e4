//! The window: the fight in the middle, a hotbar below it, and the editors at its sides.

mod canvas;
mod controls;
mod discs;
mod gamepad;
mod hotbar;
mod palette;
mod shots;
mod sparks;
mod stage;
mod workbench;

use std::{
    env,
    path::PathBuf,
    time::{Duration, Instant},
};

use attr_egui::Editor;
use eframe::egui::{CentralPanel, Context, Frame, Key, Panel, Theme, Ui, ViewportBuilder};

use self::{
    controls::{Attention, Controls},
    gamepad::Gamepads,
    hotbar::Request,
    stage::Stage,
    workbench::{Workbench, switch},
};
use crate::{
    Failure,
    fight::STEP,
    loadout::Loadout,
    options::{Company, Options},
    session::{self, Session},
};

/// After a longer stall than this, the fight drops the rest rather than racing to catch up.
const MAX_BACKLOG: Duration = Duration::from_millis(250);
const WITHOUT_A_WINDOW: &str = "To watch bots fight without one, run `cargo run -p arena -- --headless`.";

/// Opens the window, and returns when it is closed.
///
/// # Errors
/// If there is no display, or as [`Arena::new`].
pub fn run(options: &Options) -> Result<(), Failure> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(format!("there is no display to open a window on.\n{WITHOUT_A_WINDOW}").into());
    }
    let arena = Arena::new(options)?;
    let viewport =
        ViewportBuilder::default().with_inner_size([1500.0, 860.0]).with_min_inner_size([800.0, 500.0]);
    let native = eframe::NativeOptions { viewport, ..Default::default() };
    let opened = eframe::run_native(
        "attr arena",
        native,
        Box::new(|creation| {
            dress(&creation.egui_ctx);
            Ok(Box::new(Window { arena, last_frame: Instant::now() }))
        }),
    );
    Ok(opened.map_err(|error| format!("cannot open a window: {error}\n{WITHOUT_A_WINDOW}"))?)
}

fn dress(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (palette::PANEL, palette::PANEL);
        (visuals.error_fg_color, visuals.warn_fg_color) = (palette::HARM, palette::GOLD);
        visuals.extreme_bg_color = palette::BACKDROP;
        visuals.widgets.noninteractive.fg_stroke.color = palette::LABEL;
        let idle = &mut visuals.widgets.inactive;
        (idle.bg_fill, idle.weak_bg_fill, idle.fg_stroke.color) =
            (palette::WALL, palette::BUTTON, palette::TEXT);
    });
}

/// Gives an [`Arena`] the real clock.
struct Window {
    arena: Arena,
    last_frame: Instant,
}

impl eframe::App for Window {
    // Unlike `ui`, this runs while the window is hidden, so a host's guests play on.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        let now = Instant::now();
        self.arena.advance(now - std::mem::replace(&mut self.last_frame, now));
        ctx.request_repaint();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.arena.show(ui);
    }
}

/// All that the window holds.
#[derive(Debug)]
pub struct Arena {
    session: Box<dyn Session>,
    stage: Stage,
    controls: Controls,
    gamepads: Gamepads,
    workbench: Workbench,
    /// Time that has passed and is not yet simulated.
    backlog: Duration,
    /// `None` if others play too, who cannot be made to wait.
    is_paused: Option<bool>,
    /// Why the fight has stopped for good.
    failure: Option<String>,
    folder: PathBuf,
    /// The player's slots as they were last seen, to tell when to save them.
    loadout: Option<Loadout>,
}

impl Arena {
    /// Loads the content and the player's slots, and starts or joins a fight.
    ///
    /// # Errors
    /// If those files have mistakes, or the network cannot be used.
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let editor = Editor::open(&options.content)?;
        let loadout = Loadout::load(&options.content)?.unwrap_or_else(|| Loadout::starter(editor.content()));
        let mut session = session::start(editor.content().clone(), options)?;
        session.equip(&loadout);
        Ok(Self {
            workbench: Workbench::new(session.fight_mut().is_some().then_some(editor)),
            session,
            stage: Stage::default(),
            controls: Controls::default(),
            gamepads: Gamepads::open(),
            backlog: Duration::ZERO,
            is_paused: (options.company == Company::Alone).then_some(false),
            failure: None,
            folder: options.content.clone(),
            loadout: None,
        })
    }

    /// The fight, as the player has it.
    #[must_use]
    pub fn session(&self) -> &dyn Session {
        &*self.session
    }

    /// Takes in edits, and simulates as many whole steps as have become due.
    pub fn advance(&mut self, elapsed: Duration) {
        self.keep_loadout();
        self.workbench.sync(&mut *self.session);
        self.stage.age(elapsed);
        if self.is_paused != Some(true) {
            self.backlog = (self.backlog + elapsed).min(MAX_BACKLOG);
        }
        while self.backlog >= STEP && self.failure.is_none() {
            self.backlog -= STEP;
            match self.session.step() {
                Ok(events) => events.iter().for_each(|event| {
                    self.stage.hear(event, &*self.session);
                    self.workbench.hear(event, &*self.session);
                }),
                Err(failure) => {
                    self.stage.notify(format!("The fight has stopped: {failure}"));
                    self.failure = Some(failure.to_string());
                }
            }
        }
        self.session.take_notices().into_iter().for_each(|notice| self.stage.notify(notice));
    }

    /// Saves the player's slots and bindings whenever they change.
    fn keep_loadout(&mut self) {
        let Some(player) = self.session.player() else { return };
        let Ok(now) = self.session.world().actor(player).map(Loadout::of) else { return };
        match &self.loadout {
            None => self.workbench.inspector.select(player),
            Some(last) if *last == now => return,
            Some(_) => {
                now.save(&self.folder).unwrap_or_else(|failure| self.stage.notify(failure.to_string()));
            }
        }
        self.loadout = Some(now);
    }

    /// Draws one frame, and passes on its input.
    pub fn show(&mut self, ui: &mut Ui) {
        // Asked both before and after the panels, so that the key which ends an edit is not cast.
        let was_typing = self.is_typing(ui.ctx());
        Panel::top("switches").frame(Frame::side_top_panel(ui.style()).inner_margin(7)).show(ui, |ui| {
            ui.horizontal_top(|ui| self.switches(ui));
        });
        Panel::bottom("hotbar")
            .frame(Frame::side_top_panel(ui.style()).inner_margin(8))
            .show(ui, |ui| self.hotbar(ui));
        self.workbench.panels(ui, &mut *self.session);
        let is_typing = was_typing || self.is_typing(ui.ctx());

        let hint = match &self.failure {
            Some(failure) => failure,
            None if self.session.player().is_none() => "Joining…",
            None if self.is_paused == Some(true) => "Paused. Click a fighter to inspect it.",
            None if is_typing => "A panel has the keyboard. Click the floor to play.",
            None => "WASD walks, the mouse aims, and a click on a fighter inspects it.",
        };
        let centre = CentralPanel::default().frame(Frame::NONE.fill(palette::BACKDROP));
        let pointing =
            centre.show(ui, |ui| self.stage.show(ui, &*self.session, self.workbench.inspected(), hint)).inner;
        if let Some(actor) = pointing.clicked {
            self.workbench.inspect(actor);
        }

        let is_playing = !is_typing && self.is_paused != Some(true) && ui.input(|input| input.focused);
        let pad = self.gamepads.poll();
        let attention = Attention { is_playing, pointer: pointing.at };
        if let Some((ability, why)) =
            ui.input(|input| self.controls.apply(input, pad, attention, &mut *self.session))
            && let Ok(ability) = self.session.world().ability(ability)
        {
            self.stage.refuse(ability.name(), &why);
        }
    }

    fn is_typing(&self, ctx: &Context) -> bool {
        ctx.egui_wants_keyboard_input()
            || ctx.memory(|memory| memory.top_modal_layer().is_some())
            || self.workbench.inspector.is_binding(ctx)
    }

    fn switches(&mut self, ui: &mut Ui) {
        self.workbench.switches(ui);
        if let Some(fight) = self.session.fight_mut() {
            ui.separator();
            if let Some(is_paused) = &mut self.is_paused {
                switch(ui, is_paused, Key::F5, "Pause");
            }
            switch(ui, &mut fight.bots_rest, Key::F6, "Bots stand still");
        }
        self.workbench.toolbar(ui);
    }

    fn hotbar(&mut self, ui: &mut Ui) {
        let world = self.session.world();
        let Some(player) = self.session.player().and_then(|player| world.actor(player).ok()) else { return };
        match hotbar::show(ui, world, player) {
            Some(Request::EditAbility(name)) => self.workbench.edit_ability(name),
            Some(Request::EditSlots) => self.workbench.edit_slots(player.id()),
            None => {}
        }
    }
}
