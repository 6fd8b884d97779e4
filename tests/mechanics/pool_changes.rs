//! The accounts of pools.

use attr_core::{
    prelude::*,
    world::{PoolReason, Topic},
};

use crate::harness::*;

const GAME: &str = r#"
regeneration = { pool = "Mana", rate = "Speed", period = 1 }

[effects]
frail = { duration = 9, modifiers = { attribute = "MaxHealth", amount = -400 } }

[abilities.jab]
delivery = "target"
costs = { pool = "Mana", amount = 30 }
on_hit = [{ damage = 700 }, { change = { attribute = "Combo", amount = 4, to = "source" } }]
"#;

type Entry = (ActorId, Stat, PoolReason, f64, f64);

fn entries(world: &mut World<Stat>) -> Vec<Entry> {
    let entry = |event: Event<Stat>| match event.kind {
        EventKind::PoolChanged(it) => Some((event.actor, it.pool, it.reason, it.amount, it.wasted)),
        _ => None,
    };
    world.drain_events().filter_map(entry).collect()
}

#[test]
fn each_change_to_a_pool_has_its_reason_and_its_waste() {
    use PoolReason::{Change, Cost, Other, Regeneration, Revival};
    use Stat::{Combo, Health, Mana};

    let (mut world, hero, orc) = duel(GAME);
    let jab = world.grant(hero, "jab").unwrap();
    world.listen_to(&[Topic::ALL, &[Topic::PoolChanges]].concat());
    (0..2).for_each(|_| world.cast(jab, orc).unwrap());
    let expected = [
        (hero, Mana, Cost, -30.0, 0.0),
        (orc, Health, PoolReason::Hit, -700.0, 0.0),
        (hero, Combo, Change, 4.0, 0.0),
        (hero, Mana, Cost, -30.0, 0.0),
        (orc, Health, PoolReason::Hit, -300.0, -400.0),
        (hero, Combo, Change, 1.0, 3.0),
    ];
    assert_eq!(entries(&mut world), expected);

    wait(&mut world, 1.0);
    world.revive(orc, 1.0).unwrap();
    world.hit(orc, Hit::heal(25.0)).unwrap();
    give(&mut world, orc, "frail");
    world.attributes_mut(hero).unwrap().set_pool(Combo, 2.0).unwrap();
    let expected = [
        (hero, Mana, Regeneration, 60.0, 40.0),
        (orc, Health, Revival, 1000.0, 0.0),
        (orc, Health, PoolReason::Hit, 0.0, 25.0),
        (orc, Health, Other, -400.0, 0.0),
        (hero, Combo, Other, -3.0, 0.0),
    ];
    assert_eq!(entries(&mut world), expected);
}

#[test]
fn a_change_to_a_pool_names_who_and_what_made_it() {
    let (mut world, hero, orc) = duel(GAME);
    let jab = world.grant(hero, "jab").unwrap();
    lines(&mut world);
    world.listen_to(&[Topic::PoolChanges]);
    world.cast(jab, orc).unwrap();
    let expected = [
        "actor 0's Mana falls by 30: a cost of jab",
        "actor 1's Health falls by 700: a hit of jab from actor 0",
        "actor 0's Combo rises by 4: a change of jab",
    ];
    assert_eq!(lines(&mut world), expected);
}

#[test]
fn changes_to_pools_are_recorded_only_on_request() {
    let (mut world, _, orc) = duel(GAME);
    world.ignore(&[Topic::Cues]);
    world.hit(orc, Hit::damage(1.0)).unwrap();
    assert_eq!(entries(&mut world), []);
}

#[test]
fn an_ignored_pool_has_no_entries() {
    let (mut world, hero, orc) = duel(GAME);
    let jab = world.grant(hero, "jab").unwrap();
    world.listen_to(&[Topic::ALL, &[Topic::PoolChanges]].concat());
    world.ignore_pools(&[Stat::Health, Stat::Combo]);
    world.cast(jab, orc).unwrap();
    assert_eq!(entries(&mut world), [(hero, Stat::Mana, PoolReason::Cost, -30.0, 0.0)]);
}
