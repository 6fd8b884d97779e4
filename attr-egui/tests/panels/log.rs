//! The event log.

use attr_core::prelude::*;

use crate::studio::*;

fn apply(studio: &mut Studio, effect: &str) {
    let Game { world, hero, bot, .. } = studio.state_mut();
    world.apply(*bot, effect, Cause::by(*hero)).unwrap();
    studio.settle();
}

#[test]
fn search_and_topics_filter_what_was_already_recorded() {
    let mut studio = studio();
    apply(&mut studio, "haste");
    apply(&mut studio, "burn");
    let shown = |studio: &Studio| {
        ["Bot gets haste", "Bot gets burn", "Bot's Speed goes from 10 to 12"].map(|line| studio.shows(line))
    };
    assert_eq!(shown(&studio), [true, true, false]);
    studio.choose("Topics", "Attributes");
    assert_eq!(shown(&studio), [true, true, true]);
    studio.press(egui::Key::Escape);
    studio.fill("Search events", "bot BURN");
    assert_eq!(shown(&studio), [false, true, false]);
}

#[test]
fn a_paused_log_records_nothing_and_clear_empties_it() {
    let mut studio = studio();
    apply(&mut studio, "haste");
    studio.click("Pause");
    apply(&mut studio, "burn");
    assert!(studio.shows("Bot gets haste") && !studio.shows("Bot gets burn"));
    studio.click("Clear");
    assert!(!studio.shows("Bot gets haste"));
}

#[test]
fn a_busy_topic_drops_its_own_oldest_lines_only() {
    let mut studio = studio();
    apply(&mut studio, "burn");
    let Game { world, bot, .. } = studio.state_mut();
    for speed in 11..=511_u16 {
        world.attributes_mut(*bot).unwrap().set_base(Stat::Speed, speed.into()).unwrap();
    }
    studio.settle();
    assert!(studio.shows("Bot gets burn"));
    studio.choose("Topics", "Attributes");
    studio.press(egui::Key::Escape);
    for (line, is_kept) in [("from 10 to 11", false), ("from 11 to 12", true)] {
        studio.fill("Search events", line);
        assert_eq!(studio.shows(line), is_kept, "{line}");
    }
}

#[test]
fn an_actor_that_is_gone_keeps_its_name() {
    let mut studio = studio();
    apply(&mut studio, "haste");
    let Game { world, bot, .. } = studio.state_mut();
    world.despawn(*bot).unwrap();
    studio.settle();
    assert!(studio.shows("Bot") && !studio.shows("actor 1"));
}
