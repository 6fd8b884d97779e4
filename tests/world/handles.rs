//! Tags and effects that are looked up once.

use attr_core::{
    content::{EffectName, TagName},
    prelude::*,
    world::Applying,
};

use crate::harness::{Stat, Stat::*, content, duel, effects_on, game, give};

const COMBAT: &str = "[combat]
    vital = 'Health'
    calculation = [{ amount = '2 * hit.amount', when.hit = 'Kind.Holy' }, { amount = '3 * hit.amount', when.hit = 'Kind.Dark' }]
";
const BLESS: &str = "effects.bless = { duration = 9, grants = 'Kind.Holy', modifiers = { attribute = 'Speed', amount = 'level' } }\n";
const CURSE: &str = "effects.curse = { duration = 9, grants = 'Kind.Dark', modifiers = { attribute = 'Speed', amount = -4 } }\n";

fn original() -> String {
    format!("tags = ['Kind.Holy', 'Kind.Dark']\n{BLESS}{CURSE}{COMBAT}")
}

/// The same entries, with each in another place.
fn reordered() -> String {
    format!("tags = ['Kind.Dark', 'Kind.Arcane', 'Kind.Holy']\neffects.aid = {{}}\n{CURSE}{BLESS}{COMBAT}")
}

fn handles(rules: &Rules<Stat>) -> (TagName, EffectName) {
    (rules.tag("Kind.Holy").unwrap(), rules.effect("bless").unwrap())
}

/// Checks that the handles of `Kind.Holy` and `bless` do just what those names do.
#[track_caller]
fn assert_work(mut world: World<Stat>, [hero, foe]: [ActorId; 2], (holy, bless): (TagName, EffectName)) {
    give(&mut world, foe, "curse");
    let (mut by_name, cause) = (world.clone(), Cause::by(foe).level(3));
    assert!(!world.actor(hero).unwrap().has_tag_handle(&holy));
    assert_eq!(
        world.apply_with(hero, Applying::handle(&bless), &cause),
        by_name.apply(hero, "bless", &cause)
    );
    assert_eq!((effects_on(&world, hero), world.get(hero, Speed)), (vec!["bless"], Ok(13.0)));
    assert_eq!([hero, foe].map(|id| world.actor(id).unwrap().has_tag_handle(&holy)), [true, false]);

    let report = world.hit(foe, Hit::damage(10.0).tag_handle(&holy).by(hero)).unwrap();
    assert_eq!(report.dealt, 20.0);
    assert_eq!(Ok(report), by_name.hit(foe, Hit::damage(10.0).tag("Kind.Holy").by(hero)));
    assert_eq!(world.drain_events().collect::<Vec<_>>(), by_name.drain_events().collect::<Vec<_>>());
    assert_eq!(world, by_name);
}

/// Checks that the handles are refused as their names are, and change nothing.
#[track_caller]
fn assert_unknown(mut world: World<Stat>, hero: ActorId, (holy, bless): (TagName, EffectName)) {
    _ = world.drain_events();
    let mut before = world.clone();
    let errors = [
        world.apply_with(hero, Applying::handle(&bless), ()).unwrap_err(),
        world.hit(hero, Hit::damage(10.0).tag_handle(&holy)).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, WorldError::Unknown(_))), "{errors:?}");
    assert_eq!(errors[0], before.apply(hero, "bless", ()).unwrap_err());
    assert_eq!(errors[1], before.hit(hero, Hit::damage(10.0).tag("Kind.Holy")).unwrap_err());
    assert!(!world.actor(hero).unwrap().has_tag_handle(&holy));
    assert_eq!(world.drain_events().len(), 0);
    assert_eq!(world, before);
}

#[test]
fn a_handle_does_what_its_name_does() {
    let (world, hero, foe) = duel(&original());
    let handles = handles(world.rules());
    assert_work(world, [hero, foe], handles);
}

#[test]
fn a_misspelt_name_gives_no_handle() {
    let rules = game::<()>().build(content(&original())).unwrap();
    assert!(rules.tag("Kind.Holly").unwrap_err().to_string().contains("`Kind.Holy`"));
    assert!(rules.effect("bles").unwrap_err().to_string().contains("`bless`"));
}

#[test]
fn the_handle_of_a_parent_covers_its_children_and_handles_mix_with_names() {
    let (mut world, hero, _) = duel(&original());
    let [kind, holy, dark] = ["Kind", "Kind.Holy", "Kind.Dark"].map(|tag| world.rules().tag(tag).unwrap());
    give(&mut world, hero, "bless");
    assert_eq!(
        [&kind, &holy, &dark].map(|tag| world.actor(hero).unwrap().has_tag_handle(tag)),
        [true, true, false]
    );
    let report =
        world.hit(hero, Hit::damage(5.0).tag_handle(&dark).tag("Kind.Holy").tag_handle(&holy)).unwrap();
    assert_eq!((report.dealt, report.tags()), (5.0 * 2.0 * 3.0, &[dark, holy][..]));
}

#[test]
fn a_handle_outlives_a_reload_that_reorders() {
    let (mut world, hero, foe) = duel(&original());
    let handles = handles(world.rules());
    world.reload(content(&reordered())).unwrap();
    assert_work(world, [hero, foe], handles);
}

#[test]
fn a_handle_from_other_rules_or_from_text_goes_by_its_name() {
    let (world, hero, foe) = duel(&original());
    assert_work(world.clone(), [hero, foe], handles(&game().build(content(&reordered())).unwrap()));
    assert_work(world, [hero, foe], ("Kind.Holy".into(), "bless".into()));
}

#[test]
fn a_handle_never_reaches_the_entry_that_took_its_place() {
    let others = original().replace("Holy", "Hot").replace("bless", "burn");
    let (mut world, hero, _) = duel(&original());
    let old = handles(world.rules());
    world.reload(content(&others)).unwrap();
    give(&mut world, hero, "burn");
    assert_unknown(world, hero, old);
}

#[test]
fn a_handle_past_the_end_of_smaller_rules_is_unknown() {
    let (world, hero, _) = duel("");
    assert_unknown(world, hero, handles(&game().build(content(&reordered())).unwrap()));
}

#[test]
fn a_renamed_entry_needs_a_new_handle_as_it_needs_its_new_name() {
    let renamed = original().replace("Holy", "Light").replace("bless = {", "grace = { alias = 'bless',");
    let (mut world, hero, _) = duel(&original());
    let old = handles(world.rules());
    give(&mut world, hero, "bless");
    let losses = world.reload(content(&format!("{renamed}[alias.tags]\n'Kind.Light' = 'Kind.Holy'")));
    assert_eq!((losses, effects_on(&world, hero)), (Ok(vec![]), vec!["grace"]));
    assert!(world.actor(hero).unwrap().has_tag_handle(&world.rules().tag("Kind.Light").unwrap()));
    assert_unknown(world, hero, old);
}
