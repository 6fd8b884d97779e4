//! A small game with every panel open, and the gestures that the tests make.

use std::{fs, path::PathBuf};

use attr_core::prelude::*;
use attr_egui::{Editor, EventLog, Inspector, key_change};
use egui::{CentralPanel, Key, Modifiers, Panel, Ui, accesskit::Role, vec2};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

#[derive(AttributeData, Clone, Debug)]
pub struct Fighter {
    #[attribute(min = 1, max = 500)]
    pub max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    pub health: f32,
    /// Tiles in a second.
    #[attribute(min = 0)]
    pub speed: f32,
    #[attribute(min = 0, max = 1, unit = "percent", label = "Critical chance")]
    pub critical: f32,
    #[attribute(min = 0, max = 99)]
    pub attack: u8,
}

pub use FighterAttribute as Stat;

pub const FIGHTER: Fighter =
    Fighter { max_health: 100.0, health: 100.0, speed: 10.0, critical: 0.25, attack: 8 };

pub const CONTENT: &str = r#"# The test game.
tags = ["Status.Burning", "Damage.Fire"]
slots = 3

[combat]
vital = "Health"

[effects.haste]
duration = 4 # Not too long.
modifiers = { attribute = "Speed", amount = 2 }

[effects.burn]
description = "Hurts over time."
duration = 3
period = 1
grants = "Status.Burning"
on_tick = { damage = 2 }

[abilities.fireball]
cooldown = 2
delivery.projectiles = { speed = 400, range = 600, radius = 8 }
on_hit = [{ damage = 20 }, { apply = "burn" }]
"#;

pub struct Game {
    pub editor: Editor,
    pub inspector: Inspector,
    pub log: EventLog,
    pub world: World<Stat>,
    pub hero: ActorId,
    pub bot: ActorId,
    pub is_client: bool,
    pub is_inspector_open: bool,
    folder: TempDir,
}

impl Game {
    fn frame(&mut self, ui: &mut Ui) {
        if !self.inspector.is_binding(ui.ctx()) && !ui.ctx().text_edit_focused() {
            for (key, is_down) in
                ui.input(|input| input.events.iter().filter_map(key_change).collect::<Vec<_>>())
            {
                let ability = self.world.actor(self.hero).unwrap().ability_for_key(key);
                if let Some(ability) = ability.filter(|_| is_down) {
                    _ = self.world.press(ability, Cause::new().origin([0.0, 0.0]).point([1.0, 0.0]));
                }
            }
        }
        self.editor.sync(&mut self.world);
        while let Some(event) = self.world.next_event() {
            self.log.record(&self.world, &event);
        }
        Panel::right("side").exact_size(480.0).show(ui, |ui| {
            Panel::bottom("log").exact_size(300.0).show(ui, |ui| self.log.show(ui));
            match (self.is_inspector_open, self.is_client) {
                (false, _) => {}
                (true, true) => self.inspector.show_read_only(ui, &self.world),
                (true, false) => self.inspector.show(ui, &mut self.world),
            }
        });
        CentralPanel::default().show(ui, |ui| self.editor.show(ui));
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("game.toml")
    }
}

pub type Studio = Harness<'static, Game>;

pub fn studio() -> Studio {
    studio_with(CONTENT)
}

pub fn studio_with(content: &str) -> Studio {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), content).unwrap();
    start(folder)
}

pub fn restart(studio: Studio) -> Studio {
    start(studio.into_state().folder)
}

fn start(folder: TempDir) -> Studio {
    let editor = Editor::open(folder.path()).unwrap();
    let mut world = World::new(Rules::new::<Fighter>(editor.content().clone()).unwrap(), 1);
    let [hero, bot] = [(0, "Hero"), (1, "Bot")].map(|(team, name)| {
        let actor = world.spawn(&FIGHTER, Team(team)).unwrap();
        world.set_name(actor, name).unwrap();
        actor
    });
    let inspector = Inspector::new().with_buttons(["South", "East"]).with_reserved_keys(["W"]);
    let log = EventLog::new();
    let game =
        Game { editor, inspector, log, world, hero, bot, is_client: false, is_inspector_open: true, folder };
    let mut studio = Harness::builder()
        .with_size(vec2(1500.0, 1600.0))
        .build_ui_state(|ui, game: &mut Game| game.frame(ui), game);
    studio.settle();
    studio
}

pub trait Gestures {
    fn settle(&mut self);
    /// The control, not the text, of this name.
    fn control<'a>(&'a self, name: &'a str) -> Node<'a>;
    fn has_control(&self, name: &str) -> bool;
    fn click(&mut self, name: &str);
    /// Opens a menu, and clicks an item.
    fn choose(&mut self, menu: &str, item: &str);
    /// Replaces a field's text key by key, and presses Enter.
    fn fill(&mut self, name: &str, text: &str);
    fn press(&mut self, key: Key);
    fn shows(&self, text: &str) -> bool;
}

fn controls<'a, S>(harness: &'a Harness<'_, S>, name: &'a str) -> impl Iterator<Item = Node<'a>> {
    harness.query_all_by_label(name).filter(|node| node.accesskit_node().role() != Role::Label)
}

impl<S> Gestures for Harness<'_, S> {
    fn settle(&mut self) {
        self.run_steps(3);
    }

    #[track_caller]
    fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let Some(control) = controls(self, name).last() else {
            let all = self.query_all_by(|_| true).filter_map(|node| node.accesskit_node().label());
            panic!("no `{name}` among {:?}", all.collect::<Vec<_>>());
        };
        control
    }

    fn has_control(&self, name: &str) -> bool {
        controls(self, name).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.control(name).click();
        self.settle();
    }

    #[track_caller]
    fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    #[track_caller]
    fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.key_press_modifiers(Modifiers::COMMAND, Key::A);
        for letter in text.chars() {
            self.event(egui::Event::Text(letter.into()));
            self.step();
        }
        self.press(Key::Enter);
    }

    fn press(&mut self, key: Key) {
        self.key_press(key);
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.query_all_by_label_contains(text).next().is_some()
    }
}

/// The content that the world runs.
pub fn live(studio: &Studio) -> &Content {
    studio.state().world.rules().content()
}

/// What `CONTENT` loads as, with one piece of its text replaced.
#[track_caller]
pub fn content_with(old: &str, new: &str) -> Content {
    assert!(CONTENT.contains(old));
    attr_core::files::Loader::new().text("expected.toml", &CONTENT.replace(old, new)).load().unwrap()
}

pub fn original() -> Content {
    content_with("", "")
}
