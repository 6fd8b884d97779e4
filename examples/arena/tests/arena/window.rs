//! The window, worked with keys and the mouse. Each frame is one step of the fight.

use std::{fs, thread, time::Duration};

use arena::{Stat, fight::STEP, options::Options, window::Arena};
use attr_core::world::ActorRef;
use eframe::egui::{
    Event, Key, Modifiers, Pos2, Shape, ViewportCommand, ViewportEvent, ViewportId, accesskit::Role,
};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

use crate::ring::copy_of_content;

pub struct Window(pub Harness<'static, Arena>);

impl Window {
    pub fn open(content: &TempDir, arguments: &str) -> Self {
        let arguments = arguments.split(' ').chain(["--content", content.path().to_str().unwrap()]);
        let arena = Arena::new(&Options::parse(arguments).unwrap().unwrap()).unwrap();
        let frame = |ui: &mut _, arena: &mut Arena| {
            arena.advance(STEP);
            arena.show(ui);
        };
        Self(Harness::builder().with_size([1500.0, 860.0]).with_max_steps(2).build_ui_state(frame, arena))
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(3);
    }

    #[track_caller]
    pub fn click(&mut self, names: &[&str]) {
        for name in names {
            let control =
                self.0.query_all_by_label(name).rfind(|node| node.accesskit_node().role() != Role::Label);
            control.unwrap_or_else(|| panic!("nothing is called `{name}`")).click();
            self.0.run_steps(3);
        }
    }

    /// Types as a keyboard does, which reports both the key and its letter.
    fn write(&mut self, text: &str) {
        for letter in text.chars().map(String::from) {
            Key::from_name(&letter).into_iter().for_each(|key| self.0.key_press(key));
            self.0.event(Event::Text(letter));
        }
        self.press(Key::Enter);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub fn actor(&self, name: &str) -> ActorRef<'_, Stat> {
        self.0.state().session().world().actors().find(|actor| actor.name() == Some(name)).unwrap()
    }

    pub fn position(&self, name: &str) -> Pos2 {
        self.0.state().session().scene().bodies[&self.actor(name).id()].position
    }

    fn on_screen(&self, name: &str) -> Pos2 {
        self.0.get_by_role_and_label(Role::Image, name).rect().center()
    }

    fn shots(&self) -> Vec<&str> {
        self.0.state().session().scene().shots.iter().map(|shot| &*shot.ability).collect()
    }
}

#[test]
fn a_cone_of_slowing_projectiles_is_made_bound_cast_explained_and_kept() {
    let content = copy_of_content();
    let mut window = Window::open(&content, "--bots 1");
    while window.position("Ash").distance(window.position("Player")) > 11.0 {
        window.0.step();
    }
    window.click(&["F6 Bots stand still", "F1 Content", "New ability"]);
    window.write("fan");
    window.click(&["delivery projectiles count"]);
    window.press(Key::Backspace);
    window.write("3");
    window.click(&["delivery projectiles pattern", "Cone"]);
    window.click(&["Add on hit", "Apply", "on hit 2 apply effect", "slow"]);
    window.click(&["Slots…", "Slot 9", "fan", "Key of slot 9"]);
    window.press(Key::G);
    assert!(!window.shots().contains(&"fan"), "the key that is being bound is not cast");

    window.0.hover_at(window.on_screen("Ash"));
    window.press(Key::G);
    assert_eq!(window.shots().iter().filter(|&&name| name == "fan").count(), 3);
    window.0.run_steps(40);
    assert_eq!(window.actor("Ash").get(Stat::MoveSpeed), 2.5);
    window.click(&["F5 Pause", "Ash"]);
    assert!(window.shows("-50% from slow by Player"));

    window.click(&["Save"]);
    let mut window = Window::open(&content, "--bots 0");
    window.press(Key::G);
    assert_eq!(window.shots(), ["fan"; 3]);
}

#[test]
fn keys_and_clicks_on_a_panel_neither_move_nor_cast() {
    let content = copy_of_content();
    let mut window = Window::open(&content, "--bots 0");
    let start = window.position("Player");
    window.click(&["F1 Content", "Search content"]);
    window.write("wdqec ");
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.0.run_steps(40);
    assert_eq!(window.position("Player"), start);
    assert!(window.actor("Player").abilities().all(|ability| ability.charges().next_in.is_none()));
    assert_eq!(window.actor("Player").get(Stat::Ammo), 12.0);

    window.click(&["Player"]);
    window.0.key_down(Key::D);
    window.0.run_steps(13);
    assert!((window.position("Player").x - start.x - 1.0).abs() < 0.01, "12 steps at 5 tiles a second");
    assert_eq!(window.actor("Player").get(Stat::Ammo), 11.0);
}

#[test]
fn an_edit_on_disk_reaches_the_fight_and_a_broken_one_is_shown() {
    let content = copy_of_content();
    let mut window = Window::open(&content, "--bots 0");
    let path = content.path().join("abilities.toml");
    let edited = fs::read_to_string(&path).unwrap().replace("charges = 2", "charges = 7");
    for (text, is_broken) in [(&*edited, false), ("[abilities", true)] {
        fs::write(&path, text).unwrap();
        thread::sleep(Duration::from_millis(300));
        window.0.run_steps(2);
        assert_eq!(window.actor("Player").ability("dash").unwrap().charges().max, 7);
        assert_eq!(window.shows("abilities.toml:1"), is_broken);
    }
}

#[test]
fn each_panel_is_toggled_by_its_key() {
    let content = copy_of_content();
    let mut window = Window::open(&content, "--bots 0");
    for (key, text) in
        [(Key::F2, "Rename…"), (Key::F1, "New ability"), (Key::F3, "Move speed"), (Key::F4, "Topics")]
    {
        let was_shown = window.shows(text);
        for expected in [!was_shown, was_shown] {
            window.press(key);
            assert_eq!(window.shows(text), expected, "{text}");
        }
    }
}

#[test]
fn quitting_with_unsaved_edits_offers_to_save_them() {
    let content = copy_of_content();
    let mut window = Window::open(&content, "--bots 0");
    window.click(&["F1 Content", "New ability", "Create"]);
    window.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.0.step();
    assert!(
        window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
    );
    window.0.run_steps(2);
    window.click(&["Save and quit"]);
    assert!(attr_core::files::load(content.path()).unwrap().abilities.get("new_ability").is_some());
}

#[test]
fn the_names_of_fighters_never_overlap() {
    let content = copy_of_content();
    let mut window = Window::open(&content, "--bots 7");
    let mut closest = f32::INFINITY;
    for _ in 0..300 {
        window.0.step();
        let world = window.0.state().session().world();
        let names: Vec<String> = world.actors().map(|actor| actor.to_string()).collect();
        // The stage is painted first, and each name after its shadow.
        let labels = names.iter().filter_map(|name| {
            let shapes = window.0.output().shapes.iter().map(|clipped| &clipped.shape);
            let mut texts =
                shapes.filter(|shape| matches!(shape, Shape::Text(text) if text.galley.text() == name));
            texts.nth(1).map(Shape::visual_bounding_rect)
        });
        let labels: Vec<_> = labels.collect();
        for (place, label) in labels.iter().enumerate() {
            assert!(labels[..place].iter().all(|other| !other.intersects(*label)), "{labels:?}");
        }
        for (place, name) in names.iter().enumerate() {
            let gaps =
                names[..place].iter().map(|other| window.position(name).distance(window.position(other)));
            closest = gaps.fold(closest, f32::min);
        }
    }
    assert!(closest < 1.2, "no two fighters met");
}
