//! Pools that refill by themselves.

use std::time::Duration;

use attr_core::{prelude::*, world::Topic};

use crate::harness::{Stat, Stat::*, duel, give, lines, secs};

/// A hero with 50 health, and `rate`.
fn wounded(keys: &str, rate: f32) -> (World<Stat>, ActorId, ActorId) {
    let (mut world, hero, foe) = duel(&format!(
        "regeneration = {{ pool = 'Health', rate = 'Regen', {keys} }}
        effects.poison = {{ duration = 5, period = 1, on_tick.damage = 60 }}"
    ));
    world.attributes_mut(hero).unwrap().set_base(Regen, rate).unwrap();
    world.hit(hero, Hit::damage(50.0)).unwrap();
    (world, hero, foe)
}

#[test]
fn a_pool_gains_its_rate_each_second_without_drift() {
    let (mut world, hero, _) = wounded("", 0.7);
    world.advance(secs(60.0));
    assert_eq!(world.get(hero, Health), Ok(92.0));
}

#[test]
fn regeneration_sleeps_at_full_and_wakes_when_there_is_room() {
    let (mut world, hero, _) = wounded("", 10.0);
    assert_eq!(world.advance(secs(1e9)), Duration::ZERO);
    assert_eq!(world.get(hero, Health), Ok(100.0));
    world.attributes_mut(hero).unwrap().set_base(MaxHealth, 200.0).unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Health), Ok(110.0));
}

#[test]
fn the_rate_takes_modifiers() {
    let (mut world, hero, _) = wounded("", 0.0);
    world.advance(secs(5.0));
    world.add_timed_modifier(hero, Modifier::add(Regen, 4.0), secs(3.0)).unwrap();
    world.advance(secs(60.0));
    assert_eq!(world.get(hero, Health), Ok(62.0));
}

#[test]
fn a_loss_pauses_regeneration_for_its_delay() {
    let (mut world, hero, _) = wounded("period = 1, delay = 3", 5.0);
    world.advance(secs(2.0));
    world.hit(hero, Hit::damage(10.0)).unwrap();
    world.advance(secs(3.9));
    assert_eq!(world.get(hero, Health), Ok(40.0));
    world.advance(secs(1.1));
    assert_eq!(world.get(hero, Health), Ok(50.0));
}

#[test]
fn regeneration_waits_for_its_requirement() {
    let (mut world, hero, _) = wounded("requires = { none = 'Status', test = 'target.Health < 60' }", 10.0);
    world.add_tag(hero, "Status.Burning").unwrap();
    world.advance(secs(5.0));
    assert_eq!(world.get(hero, Health), Ok(50.0));
    world.remove_tag(hero, "Status.Burning").unwrap();
    world.advance(secs(5.0));
    assert_eq!(world.get(hero, Health), Ok(60.0));
}

#[test]
fn a_negative_rate_drains_without_pausing_itself_and_can_kill() {
    let (mut world, hero, _) = wounded("period = 1, delay = 2", -10.0);
    world.listen_to(&[Topic::Deaths]);
    lines(&mut world);
    world.advance(secs(60.0));
    let [death] = &world.drain_events().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((death.actor, death.time), (hero, secs(7.0)));
    assert!(matches!(death.kind, EventKind::Died { killer: None, .. }));
}

#[test]
fn an_actor_killed_by_two_poisons_dies_once_and_stays_dead() {
    let (mut world, hero, foe) = wounded("", 5.0);
    world.listen_to(&[Topic::Deaths]);
    lines(&mut world);
    world.apply(hero, "poison", foe).unwrap();
    give(&mut world, hero, "poison");
    world.advance(secs(60.0));
    assert_eq!(lines(&mut world), ["actor 0 is killed by actor 1"]);
    assert_eq!(world.get(hero, Health), Ok(0.0));
    world.revive(hero, 0.1).unwrap();
    world.advance(secs(2.0));
    assert_eq!(world.get(hero, Health), Ok(20.0));
}

#[test]
fn regeneration_can_count_turns() {
    let (mut world, hero, foe) = wounded("period = '2 turns'", 3.0);
    world.advance(secs(60.0));
    for expected in [50.0, 56.0, 56.0, 62.0] {
        for actor in [hero, foe] {
            world.begin_turn(actor).unwrap();
            world.end_turn(actor).unwrap();
        }
        assert_eq!(world.get(hero, Health), Ok(expected));
    }
}
