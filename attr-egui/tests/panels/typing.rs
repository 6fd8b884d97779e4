//! When typed text counts, and how it is kept.

use egui::{Event, Key, Modifiers};

use crate::studio::*;

const AMOUNT: &str = "modifiers 1 amount";

/// Replaces a field's text key by key, and stays in it. The world must not hear of any of it.
fn typing(entry: &str, field: &str, text: &str) -> Studio {
    let mut studio = studio();
    studio.click(&format!("Open {entry}"));
    studio.click(field);
    studio.key_press_modifiers(Modifiers::COMMAND, Key::A);
    for letter in text.chars() {
        studio.event(Event::Text(letter.into()));
        studio.run_steps(2);
        assert_eq!(*live(&studio), original());
    }
    studio
}

#[test]
fn escape_reverts_every_kind_of_field() {
    for (entry, field, text, old) in [
        ("haste", AMOUNT, "-20%", "2"),
        ("haste", "duration time", "250ms", "4s"),
        ("burn", "description", "Tickles.", "Hurts over time."),
        ("Slots", "Slots", "12", "3"),
    ] {
        let mut studio = typing(entry, field, text);
        studio.press(Key::Escape);
        assert_eq!(*studio.state().editor.content(), original());
        assert_eq!(studio.control(field).value().unwrap(), old);
        assert!(!studio.state().editor.has_unsaved_edits());
    }
}

#[test]
fn a_value_applies_however_its_field_is_left() {
    let ways: [fn(&mut Studio); 5] = [
        |studio| studio.press(Key::Enter),
        |studio| studio.press(Key::Tab),
        |studio| studio.click("Open burn"),
        |studio| studio.click("Save"),
        |studio| studio.key_press_modifiers(Modifiers::COMMAND, Key::S),
    ];
    for leave in ways {
        let mut studio = typing("haste", AMOUNT, "75");
        assert!(studio.state().editor.has_unsaved_edits());
        leave(&mut studio);
        studio.settle();
        assert_eq!(*live(&studio), content_with("amount = 2", "amount = 75"));
    }
    let mut studio = typing("Slots", "Slots", "12");
    studio.click("Open burn");
    assert_eq!(live(&studio).slots, 12);
}

#[test]
fn a_typed_value_stays_with_its_item_when_a_click_moves_that() {
    let mut studio = typing("fireball", "on hit 1 damage amount", "7");
    studio.click("Move up on hit 2");
    let actions = "{ damage = 20 }, { apply = \"burn\" }";
    assert_eq!(*live(&studio), content_with(actions, "{ apply = 'burn' }, { damage = 7 }"));
}

#[test]
fn a_unit_is_shown_and_saved_as_it_was_typed() {
    for (field, text, old, new) in [
        (AMOUNT, "-40%", "amount = 2", "amount = \"-40%\""),
        ("duration time", "250ms", "duration = 4", "duration = \"250ms\""),
    ] {
        let mut studio = typing("haste", field, text);
        studio.click("Save");
        assert_eq!(std::fs::read_to_string(studio.state().file()).unwrap(), CONTENT.replace(old, new));
        let mut studio = restart(studio);
        studio.click("Open haste");
        assert_eq!(studio.control(field).value().unwrap(), text);
    }
}

#[test]
fn an_added_percentage_is_warned_of_until_it_is_typed_as_a_number() {
    let mut studio = typing("haste", AMOUNT, "-30%");
    studio.press(Key::Enter);
    assert!(studio.shows("not a share of `Speed`"));
    studio.fill(AMOUNT, "-0.3");
    assert!(studio.state().editor.problems().is_empty());
}

const DAMAGE: &str = "on hit 1 damage amount";

#[test]
fn tab_completes_the_name_before_the_cursor() {
    let extra = "variables.Souls = {}\nformulas.power = 3\n[combat]";
    let mut studio =
        studio_with(&CONTENT.replace("[combat]", extra).replace("cooldown = 2", "stats.heat = 1"));
    studio.click("Open fireball");
    studio.click(DAMAGE);
    for (typed, completed) in [
        ("2 * lev", "2 * level"),
        ("sou", "source."),
        ("source.at", "source.Attack"),
        ("1 + maxh", "1 + source.MaxHealth"),
        ("holder.So", "holder.Souls"),
        ("ability.", "ability.heat"),
        ("formula.p", "formula.power"),
        ("cla", "clamp("),
        ("target.stacks(b", "target.stacks(burn)"),
        ("target.has(burning", "target.has(Status.Burning)"),
    ] {
        studio.key_press_modifiers(Modifiers::COMMAND, Key::A);
        studio.event(Event::Text(typed.into()));
        studio.settle();
        studio.press(Key::Tab);
        assert_eq!(studio.control(DAMAGE).value().unwrap(), completed);
    }
}

#[test]
fn a_name_is_also_chosen_by_a_click_or_the_arrows_and_a_unit_opens_no_list() {
    let mut studio = typing("fireball", DAMAGE, "source.");
    studio.click("source.Speed");
    studio.event(Event::Text(" + target.".into()));
    studio.settle();
    [Key::ArrowDown, Key::Enter, Key::Enter].into_iter().for_each(|key| studio.press(key));
    assert_eq!(*live(&studio), content_with("damage = 20", "damage = 'source.Speed + target.Health'"));
    assert!(!typing("haste", "duration time", "2 m").shows("Tab completes"));
}
