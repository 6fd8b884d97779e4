//! The inspector, and the panels for stats that are in no world.

use std::time::Duration;

use attr_core::{prelude::*, world::Slot};
use attr_egui::{edit_attributes, edit_struct, show_attributes};
use egui::{Key, accesskit::Role};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};

use crate::studio::*;

fn slots(studio: &Studio) -> Vec<Slot> {
    let Game { world, hero, .. } = studio.state();
    world.actor(*hero).unwrap().slots().cloned().collect()
}

fn keys(studio: &Studio) -> Vec<String> {
    slots(studio).iter().map(|slot| slot.key.as_deref().unwrap_or("").into()).collect()
}

fn on_abilities() -> Studio {
    let mut studio = studio();
    studio.click("Abilities tab");
    studio
}

#[test]
fn info_shows_pools_tags_effects_and_breakdowns() {
    let mut studio = studio();
    let Game { world, hero, bot, .. } = studio.state_mut();
    world.apply(*hero, "burn", Cause::by(*bot)).unwrap();
    world.apply(*hero, "haste", Cause::new()).unwrap();
    world.advance(Duration::from_millis(1500));
    studio.settle();
    for text in [
        "Health 98 / 100",
        "Status.Burning",
        "burn by Bot, 1.5 s left",
        "add +2 from haste",
        "base 10",
        "25%",
    ] {
        assert!(studio.shows(text), "{text}");
    }
}

#[test]
fn the_edit_tab_writes_bases_and_pools_within_their_range() {
    let mut studio = studio();
    studio.click("Edit tab");
    for (field, text) in [("Speed", "12.5"), ("Critical chance", "40"), ("Health", "30"), ("Attack", "500")] {
        studio.fill(field, text);
    }
    let Game { world, hero, .. } = studio.state();
    let values =
        [Stat::Speed, Stat::Critical, Stat::Health, Stat::Attack].map(|stat| world.get(*hero, stat).unwrap());
    assert_eq!(values, [12.5, 0.4, 30.0, 99.0]);
}

#[test]
fn a_struct_gets_sliders_that_follow_its_annotations() {
    let draw = |ui: &mut egui::Ui, (fighter, changes): &mut (Fighter, u32)| {
        *changes += u32::from(edit_struct(ui, fighter).changed());
    };
    let mut panel = Harness::new_ui_state(draw, (Fighter { max_health: 120.0, ..FIGHTER }, 0));
    let sliders = panel.get_all_by_role(Role::Slider).map(|slider| slider.accesskit_node());
    let ranges: Vec<_> =
        sliders.map(|node| (node.min_numeric_value().unwrap(), node.max_numeric_value().unwrap())).collect();
    assert_eq!(ranges, [(1.0, 500.0), (0.0, 120.0), (0.0, 100.0), (0.0, 99.0)]);
    panel.control("Speed").hover();
    panel.run_steps(8);
    assert!(panel.shows("Tiles in a second."));
    panel.fill("Critical chance", "75");
    assert_eq!((panel.state().0.critical, panel.state().1), (0.75, 1));
}

#[test]
fn attributes_are_edited_and_explained_without_a_world() {
    let mut stats = Attributes::new(&FIGHTER);
    stats.add_modifier(Modifier::multi(Stat::Speed, 0.5)).unwrap();
    let draw = |ui: &mut egui::Ui, stats: &mut Attributes<Stat>| {
        edit_attributes(ui, stats);
        show_attributes(ui, stats);
    };
    let mut panel = Harness::new_ui_state(draw, stats);
    panel.fill("Speed", "4");
    assert_eq!(panel.state().get(Stat::Speed), 6.0);
    assert!(panel.shows("now 6") && panel.shows("multi +50%"));
}

#[test]
fn a_slot_takes_the_ability_that_the_actor_already_has() {
    let mut studio = on_abilities();
    studio.choose("Slot 1", "fireball");
    let first = slots(&studio)[0].ability.unwrap();
    studio.choose("Slot 3", "fireball");
    assert_eq!(slots(&studio).iter().map(|slot| slot.ability).collect::<Vec<_>>(), [None, None, Some(first)]);
    studio.fill("Level of fireball", "3");
    assert_eq!(studio.state().world.ability(first).unwrap().level(), 3);
    studio.choose("Slot 3", "empty");
    studio.click("Revoke fireball");
    assert!(studio.state().world.ability(first).is_err());
}

#[test]
fn a_key_is_bound_moved_kept_and_unbound() {
    let mut studio = on_abilities();
    for (slot, key, bound) in [
        (1, Key::Space, ["Space", "", ""]),
        (2, Key::Space, ["", "Space", ""]),
        (2, Key::Escape, ["", "Space", ""]),
        (2, Key::Backspace, ["", "", ""]),
    ] {
        studio.click(&format!("Key of slot {slot}"));
        assert!(studio.state().inspector.is_binding(&studio.ctx));
        studio.press(key);
        assert_eq!(keys(&studio), bound);
        assert!(!studio.state().inspector.is_binding(&studio.ctx));
    }
}

#[test]
fn a_reserved_key_is_refused() {
    let mut studio = on_abilities();
    studio.click("Key of slot 1");
    studio.press(Key::W);
    assert!(studio.shows("The game uses W"));
    studio.press(Key::Num1);
    assert_eq!(keys(&studio), ["1", "", ""]);
}

#[test]
fn a_mouse_button_binds_on_the_slot_and_cancels_elsewhere() {
    let mut studio = on_abilities();
    studio.click("Key of slot 1");
    studio.control("Key of slot 1").click_secondary();
    studio.settle();
    studio.choose("Key of slot 2", "Key of slot 2");
    studio.choose("Key of slot 3", "Open haste");
    assert_eq!(keys(&studio), ["MouseRight", "MouseLeft", ""]);
    assert!(!studio.state().inspector.is_binding(&studio.ctx));
}

#[test]
fn a_closed_inspector_lets_go_of_the_keyboard() {
    let mut studio = on_abilities();
    studio.click("Key of slot 1");
    studio.state_mut().is_inspector_open = false;
    studio.settle();
    assert!(!studio.state().inspector.is_binding(&studio.ctx));
}

#[test]
fn a_gamepad_button_is_chosen_from_the_games_names() {
    let mut studio = on_abilities();
    studio.choose("Button of slot 2", "East");
    assert_eq!(slots(&studio)[1].button.as_deref(), Some("East"));
    studio.choose("Button of slot 2", "none");
    assert_eq!(slots(&studio)[1].button, None);
}

#[test]
fn a_read_only_inspector_offers_no_changes() {
    let mut studio = on_abilities();
    studio.state_mut().is_client = true;
    studio.settle();
    assert!(!studio.has_control("Edit tab"));
    assert!(studio.control("Slot 1").accesskit_node().is_disabled());
    studio.click("Info tab");
    assert!(studio.shows("Health 100 / 100"));
}

#[test]
fn a_despawned_actor_is_said_to_be_gone() {
    let mut studio = studio();
    let Game { world, bot, inspector, .. } = studio.state_mut();
    inspector.select(*bot);
    world.despawn(*bot).unwrap();
    studio.settle();
    assert!(studio.shows("This actor is gone."));
}

#[test]
fn the_readiness_of_an_ability_has_its_stats_as_a_tooltip() {
    let mut studio = studio();
    let Game { editor, world, hero, .. } = studio.state_mut();
    editor.edit("a stat", |content| {
        content.abilities.get_mut("fireball").unwrap().stats.push("power", 7.0.into());
    });
    editor.sync(world);
    let ability = world.grant(*hero, "fireball").unwrap();
    world.add_stat_modifier(ability, Modifier::add("power", 2.0)).unwrap();
    studio.click("Abilities tab");
    assert!(!studio.shows("power: 9"));
    studio.get_by_label("ready").hover();
    studio.run_steps(8);
    assert!(studio.shows("power: 9\n  base 7\n  add +2"));
}
