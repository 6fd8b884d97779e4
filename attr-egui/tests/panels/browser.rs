//! Searching, creating, duplicating, renaming and deleting.

use attr_core::prelude::*;
use attr_egui::Editor;
use egui::Key;
use egui_kittest::Harness;

use crate::studio::*;

#[test]
fn search_reads_names_and_descriptions() {
    let mut studio = studio();
    studio.fill("Search content", "FIRE");
    let listed = |studio: &Studio| {
        ["fireball", "Damage.Fire", "burn", "haste"].map(|name| studio.has_control(&format!("Open {name}")))
    };
    assert_eq!(listed(&studio), [true, true, false, false]);
    studio.fill("Search content", "hurts");
    assert_eq!(listed(&studio), [false, false, true, false]);
}

#[test]
fn new_entries_are_valid_even_in_empty_content() {
    let editor = Editor::new(Content::default());
    let mut studio = Harness::new_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor);
    for kind in ["ability", "effect", "ability set", "tag", "ability"] {
        studio.choose(&format!("New {kind}"), "Create");
        assert_eq!(studio.state().problems(), []);
    }
    let content = studio.state().content();
    let names: Vec<_> = content.abilities.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["new_ability", "new_ability_2"]);
    assert_eq!((content.effects.len(), content.ability_sets.len(), content.tags.len()), (1, 1, 1));
}

#[test]
fn typing_replaces_the_suggested_name() {
    let mut studio = studio();
    studio.click("New effect");
    studio.event(egui::Event::Text("chill".into()));
    studio.press(Key::Enter);
    assert!(live(&studio).effects.get("chill").is_some());
}

#[test]
fn a_taken_or_malformed_name_is_refused() {
    let mut studio = studio();
    studio.click("New effect");
    studio.fill("Name", "burn");
    assert!(studio.shows("the effect `burn` already exists"));
    studio.click("Cancel");
    studio.click("New tag");
    studio.fill("Name", "A..B");
    assert!(studio.shows("is not names joined by single dots"));
    studio.press(Key::Escape);
    assert!(!studio.has_control("Cancel"));
    assert_eq!(*studio.state().editor.content(), original());
}

#[test]
fn a_duplicate_is_the_same_under_a_free_name() {
    let mut studio = studio();
    studio.click("Open burn");
    studio.choose("Duplicate…", "Duplicate");
    assert_eq!(live(&studio).effects.get("burn_2"), original().effects.get("burn"));
}

#[test]
fn rename_lists_the_uses_and_takes_them_along() {
    let mut studio = studio();
    studio.click("Open burn");
    studio.click("Rename…");
    assert!(studio.shows("It is used in 1 place") && studio.shows("fireball, on hit 2 apply effect"));
    studio.fill("Name", "scald");
    assert_eq!(*live(&studio), content_with("burn", "scald"));
}

#[test]
fn what_is_live_follows_a_rename_and_its_undo() {
    let mut studio = studio();
    let Game { world, hero, .. } = studio.state_mut();
    let ability = world.grant(*hero, "fireball").unwrap();
    let effect = world.apply(*hero, "burn", ()).unwrap().id().unwrap();
    world.fill_slot(1, ability).unwrap();
    world.set_level(ability, 4).unwrap();
    let held = |studio: &Studio| {
        let Game { world, hero, .. } = studio.state();
        let hero = world.actor(*hero).unwrap();
        assert_eq!((hero.slots().nth(1).unwrap().ability, hero.abilities().len()), (Some(ability), 1));
        let ability = world.ability(ability).unwrap();
        format!("{} {} {}", ability.name(), ability.level(), world.effect(effect).unwrap().name())
    };
    for (entry, name) in [("Open fireball", "comet"), ("Open burn", "scald")] {
        studio.choose(entry, "Rename…");
        studio.fill("Name", name);
    }
    assert_eq!(held(&studio), "comet 4 scald");
    assert!(live(&studio).abilities.get("comet").unwrap().alias.is_empty());
    studio.click("Undo");
    studio.click("Undo");
    assert_eq!(held(&studio), "fireball 4 burn");
    assert!(!studio.shows("In the running game"));
}

#[test]
fn a_rename_can_leave_an_alias_which_a_duplicate_does_not_take() {
    let mut studio = studio();
    let aliases = |studio: &Studio, name| live(studio).abilities.get(name).unwrap().alias.clone();
    studio.choose("Open fireball", "Rename…");
    studio.click("Keep the old name as an alias, for players' saves");
    studio.fill("Name", "comet");
    studio.choose("Open comet", "Duplicate…");
    studio.fill("Name", "meteor");
    assert_eq!((aliases(&studio, "comet"), aliases(&studio, "meteor")), (vec!["fireball".into()], vec![]));
    studio.choose("Open comet", "Rename…");
    studio.fill("Name", "fireball");
    assert!(aliases(&studio, "fireball").is_empty());
}

#[test]
fn delete_says_what_will_break() {
    let mut studio = studio();
    studio.choose("Open burn", "Delete…");
    assert!(studio.shows("It is still used in 1 place"));
    studio.click("Delete");
    assert!(studio.shows("unknown effect `burn`"));
    assert_eq!(*live(&studio), original());
}

#[test]
fn what_a_deletion_costs_the_world_is_told() {
    let mut studio = studio();
    let Game { world, bot, .. } = studio.state_mut();
    world.apply(*bot, "haste", Cause::new()).unwrap();
    studio.choose("Open haste", "Delete…");
    assert!(studio.shows("Nothing in the content uses it"));
    studio.click("Delete");
    assert!(studio.shows("Bot lost the effect `haste`"));
}

#[test]
fn names_are_listed_whatever_their_case() {
    let studio = studio_with(&format!("{CONTENT}\n[effects.Zeal]\n[effects.Chill]"));
    let tops =
        ["burn", "Chill", "haste", "Zeal"].map(|name| studio.control(&format!("Open {name}")).rect().top());
    assert!(tops.is_sorted(), "{tops:?}");
}

#[test]
fn every_top_level_table_can_be_added_to_and_saved() {
    let mut studio = studio();
    for (section, name) in
        [("Variables", "Souls"), ("Groups", "speed"), ("Item slots", "hand"), ("Formulas", "power")]
    {
        studio.choose(&format!("Open {section}"), &format!("Add {section}"));
        studio.fill("Name of value1", name);
    }
    studio.choose("New item", "Create");
    studio.choose("Add slots", "hand");
    studio.choose("Open haste", "modifiers 1 attribute");
    studio.click("Souls");
    studio.click("Save");
    assert!(!studio.state().editor.has_unsaved_edits(), "{:?}", studio.state().editor.problems());
    let saved = attr_core::files::load(studio.state().file()).unwrap();
    assert!(saved.groups.get("speed").is_some() && saved.formulas.get("power").is_some());
    assert_eq!(saved.items.get("new_item").unwrap().slots, ["hand"]);
    assert_eq!(saved.effects.get("haste").unwrap().modifiers[0].attribute, "Souls");
}
