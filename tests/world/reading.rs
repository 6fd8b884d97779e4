//! The ways to read events, and events that wait while the content changes.

use std::iter;

use attr_core::prelude::*;

use crate::harness::{Stat, content, duel, secs};

const TOML: &str = "tags = ['Hexed', 'Dark']
    [effects.hex]
    duration = 2
    period = 1
    tags = 'Dark'
    grants = 'Hexed'
    on_tick = [{ damage = 'level' }, { cue = 'hiss' }]
    [abilities.bolt]
    cooldown = 1
    delivery.projectiles = { speed = 1, range = 9 }
    on_hit.apply = 'hex'";

/// A world with events of many kinds: runs that share a cause, and others with none among them.
fn eventful() -> World<Stat> {
    let (mut world, hero, foe) = duel(TOML);
    let bolt = world.grant(hero, "bolt").unwrap();
    world.cast(bolt, ()).unwrap();
    let launch = world.launches().next().unwrap().id();
    world.report_hit(launch, foe, ()).unwrap();
    world.apply(hero, "hex", Cause::by(foe).level(7)).unwrap();
    world.hit(foe, Hit::damage(5.0).tag("Damage.Fire").tag("Dark").by(Cause::by(hero).level(2))).unwrap();
    world.set_team(hero, Team(3)).unwrap();
    world.advance(secs(2.0));
    world
}

fn drain(world: &mut World<Stat>) -> Vec<Event<Stat>> {
    world.drain_events().collect()
}

fn read(world: &mut World<Stat>) -> Vec<Event<Stat>> {
    let mut events = Vec::new();
    world.read_events(|event| events.push(event.clone()));
    events
}

fn one_by_one(world: &mut World<Stat>) -> Vec<Event<Stat>> {
    iter::from_fn(|| world.next_event()).collect()
}

/// What each hit dealt, the level of its cause, and its tags.
fn hits(events: &[Event<Stat>]) -> Vec<(f32, u32, Vec<&str>)> {
    let hits = events.iter().filter_map(|event| {
        let EventKind::Hit(hit) = &event.kind else { return None };
        Some((hit.dealt, event.cause().unwrap().level, hit.tags().iter().map(|tag| tag.as_str()).collect()))
    });
    hits.collect()
}

#[test]
fn every_way_of_reading_gives_the_same_events_and_causes_once() {
    let drained = drain(&mut eventful());
    let ticks = [(1.0, 1, vec!["Dark"]), (7.0, 7, vec!["Dark"])];
    assert_eq!(hits(&drained), [&[(5.0, 2, vec!["Damage.Fire", "Dark"])][..], &ticks, &ticks].concat());
    for take in [read, one_by_one] {
        let mut world = eventful();
        let events = take(&mut world);
        assert_eq!(events, drained);
        assert!(events.iter().map(Event::cause).eq(drained.iter().map(Event::cause)));
        assert_eq!(drain(&mut world), []);
    }
}

#[test]
fn reading_goes_on_from_any_event() {
    let drained = drain(&mut eventful());
    for taken in 0..=drained.len() {
        let mut world = eventful();
        (0..taken).for_each(|_| _ = world.next_event());
        assert_eq!(read(&mut world), drained[taken..]);
    }
}

#[test]
fn a_reader_that_panics_leaves_every_event_waiting() {
    let drained = drain(&mut eventful());
    for last in 0..drained.len() {
        let (mut world, mut places) = (eventful(), 0..);
        let reading = std::panic::AssertUnwindSafe(|| {
            world.read_events(|_| {
                if places.next() == Some(last) {
                    std::panic::resume_unwind(Box::new(()));
                }
            });
        });
        assert!(std::panic::catch_unwind(reading).is_err());
        assert_eq!(drain(&mut world), drained);
    }
}

#[test]
fn events_that_wait_across_reloads_keep_their_old_names() {
    let renamed =
        [("hex", "jinx"), ("Hexed", "Jinxed"), ("Dark", "Grim"), ("hiss", "buzz"), ("bolt", "dart")]
            .iter()
            .fold(TOML.to_owned(), |toml, (old, new)| toml.replace(old, new));
    let moved =
        TOML.replace("['Hexed', 'Dark']", "['Dark', 'Calm', 'Hexed']\neffects.aid.on_apply.cue = 'ah'");
    let old = drain(&mut eventful());
    for patches in [&[&*renamed][..], &[&*moved], &[""], &[&*moved, "", &*renamed]] {
        for take in [drain, read, one_by_one] {
            let mut world = eventful();
            patches.iter().for_each(|patch| _ = world.reload(content(patch)).unwrap());
            let hero = world.actors().next().unwrap().id();
            world.hit(hero, Hit::damage(9.0).tag("Damage.Ice")).unwrap();
            let events = take(&mut world);
            assert_eq!(events[..old.len()], old);
            assert_eq!(hits(&events[old.len()..]), [(9.0, 1, vec!["Damage.Ice"])]);
        }
    }
}
