//! Undo and redo.

use attr_core::content::Problem;
use egui::{Key, Modifiers, Popup, Rect, accesskit::Role, pos2, vec2};
use egui_kittest::kittest::Queryable;

use crate::studio::*;

fn damage(amount: &str) -> attr_core::content::Content {
    content_with("damage = 20", &format!("damage = {amount}"))
}

#[test]
fn each_visit_to_a_field_is_one_step() {
    let mut studio = studio();
    studio.click("Open fireball");
    studio.fill("on hit 1 damage amount", "123");
    studio.fill("on hit 1 damage amount", "456");
    for (button, amount) in [("Undo", "123"), ("Undo", "20"), ("Redo", "123"), ("Redo", "456")] {
        studio.click(button);
        assert_eq!(*live(&studio), damage(amount));
        assert_eq!(studio.control("on hit 1 damage amount").value().unwrap(), amount);
    }
}

#[test]
fn a_drag_is_one_step() {
    let mut studio = studio();
    studio.click("Open fireball");
    let start = studio.get_by(|node| node.label().is_some_and(|name| name == "Drag on hit 1 damage amount"));
    let start = start.rect().center();
    studio.hover_at(start);
    studio.drag_at(start);
    for moved in [12.0, 30.0, 60.0] {
        studio.hover_at(start + vec2(moved, 0.0));
        studio.step();
    }
    studio.drop_at(start + vec2(60.0, 0.0));
    studio.settle();
    assert_eq!(*live(&studio), damage("30"), "ten steps of 1");
    studio.click("Undo");
    assert_eq!(*live(&studio), original());
}

#[test]
fn shortcuts_undo_and_redo_and_return_to_the_definition() {
    let mut studio = studio();
    studio.click("Open fireball");
    studio.fill("on hit 1 damage amount", "1");
    studio.click("Open haste");
    studio.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    studio.settle();
    assert_eq!(studio.control("on hit 1 damage amount").value().unwrap(), "20");
    studio.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    studio.settle();
    assert_eq!(studio.control("on hit 1 damage amount").value().unwrap(), "1");
}

#[test]
fn an_effect_made_from_an_action_goes_with_one_undo() {
    let mut studio = studio();
    studio.click("Open fireball");
    studio.choose("on hit 2 apply effect", "+ New effect `fireball_effect`");
    assert!(live(&studio).effects.get("fireball_effect").is_some());
    studio.click("Undo");
    assert_eq!(*live(&studio), original());
}

#[test]
fn a_new_edit_drops_what_could_be_redone() {
    let mut editor = attr_egui::Editor::new(original());
    editor.edit("slots", |content| content.slots = 4);
    assert!(editor.undo() && !editor.undo());
    editor.edit("slots", |content| content.slots = 5);
    assert!(!editor.redo());
}

#[test]
fn whatever_is_clicked_can_be_undone() {
    let (mut studio, mut seed) = (studio(), 7_u64);
    studio.click("Open fireball");
    // The form lies right of the browser, left of the inspector, and below the buttons that open dialogs.
    let form =
        Rect::from_min_max(pos2(165.0, studio.control("Rename…").rect().bottom()), pos2(1000.0, 1500.0));
    for _ in 0..120 {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let controls = studio.query_all_by(|node| matches!(node.role(), Role::Button | Role::ComboBox));
        let controls: Vec<_> = controls.filter(|control| form.contains(control.rect().center())).collect();
        // An open menu's items come last, and would otherwise seldom be reached.
        let first = if Popup::is_any_open(&studio.ctx) { controls.len().saturating_sub(6) } else { 0 };
        controls[first + (seed >> 33) as usize % (controls.len() - first)].click();
        studio.run_steps(2);
        let editor = &studio.state().editor;
        assert!(editor.problems().iter().any(Problem::is_error) || live(&studio) == editor.content());
    }
    let editor = &mut studio.state_mut().editor;
    let steps = std::iter::from_fn(|| editor.undo().then_some(())).count();
    assert!(steps > 10, "only {steps} edits were made");
    assert_eq!(*editor.content(), original());
}

#[test]
fn what_an_edit_took_from_an_actor_comes_back_with_an_undo() {
    let mut studio = studio();
    let Game { editor, world, hero, .. } = studio.state_mut();
    let fireball = world.grant(*hero, "fireball").unwrap();
    world.set_level(fireball, 4).unwrap();
    world.fill_slot(2, fireball).unwrap();
    world.bind_key(*hero, 2, Some("Q")).unwrap();
    world.add_tag(*hero, "Damage.Fire").unwrap();
    let edits: [fn(&mut attr_core::content::Content); 4] = [
        |content| _ = content.abilities.remove("fireball"),
        |content| content.slots = 1,
        |content| (content.slots, content.abilities) = Default::default(),
        |content| content.tags.truncate(1),
    ];
    for edit in edits {
        editor.edit("a slip", edit);
        assert!(editor.sync(world) && editor.undo() && editor.sync(world));
        let actor = world.actor(*hero).unwrap();
        let bound = world.ability(actor.ability_for_key("Q").unwrap()).unwrap();
        assert_eq!((bound.name(), bound.level(), actor.abilities().len()), ("fireball", 4, 1));
        assert_eq!(actor.tag_count("Damage.Fire"), Ok(1));
    }
}
