//! Pools that take damage in the vital one's place.

use attr_core::prelude::*;

use crate::{
    fight::Fight,
    harness::{Barrel, Stat::*, content, duel, game, secs},
};

const SHIELDED: &str = "
    effects.barrier = { duration = 9, shield = 10 }
    regeneration = { pool = 'Mana', rate = 'Regen', delay = 3, period = 1 }
    [combat]
    vital = 'Health'
    shields = { pool = 'Mana', absorbs.none = 'Damage.Ice' }
    calculation = { when.hit = 'Damage.Fire', through_shields = 0.25 }";

#[test]
fn a_pool_absorbs_after_effects_and_before_health() {
    let (mut world, me, foe) = duel(SHIELDED);
    world.give(foe, "barrier");
    let hits = [30.0, 95.0, 5.0].map(|amount| {
        let report = world.strike(me, foe, amount);
        [report.absorbed, report.dealt, world.mana(foe), world.health(foe)]
    });
    assert_eq!(hits, [[30.0, 0.0, 80.0, 100.0], [80.0, 15.0, 0.0, 85.0], [0.0, 5.0, 0.0, 80.0]]);
}

#[test]
fn a_pool_absorbs_only_damage_that_it_can_stop() {
    let after = |hit: Hit<'_, _>| {
        let (mut world, _, foe) = duel(SHIELDED);
        (world.hit(foe, hit).unwrap().absorbed, world.mana(foe), world.health(foe))
    };
    assert_eq!(after(Hit::damage(40.0).tag("Damage.Fire")), (30.0, 70.0, 90.0));
    assert_eq!(after(Hit::damage(40.0).tag("Damage.Ice")), (0.0, 100.0, 60.0));
    assert_eq!(after(Hit::damage(40.0).pool(Mana)), (0.0, 60.0, 100.0));
    assert_eq!(after(Hit::heal(40.0)), (0.0, 100.0, 100.0));
}

#[test]
fn an_actor_without_the_pool_takes_it_all() {
    let (mut world, me, _) = duel(SHIELDED);
    let barrel = world.spawn(&Barrel { health: 50.0 }, Team(1)).unwrap();
    assert_eq!(world.strike(me, barrel, 20.0).dealt, 20.0);
}

#[test]
fn a_hit_on_an_empty_pool_puts_off_its_recharge() {
    let (mut world, me, foe) = duel(SHIELDED);
    world.put(foe, Regen, 10.0);
    world.strike(me, foe, 100.0);
    world.advance(secs(2.0));
    world.strike(me, foe, 1.0);
    let recharged = [3.9, 0.1].map(|seconds| {
        world.advance(secs(seconds));
        world.mana(foe)
    });
    assert_eq!(recharged, [0.0, 10.0]);
}

#[test]
fn no_pool_absorbs_twice_or_for_itself() {
    let (mut world, me, foe) = duel("[combat]\nvital = 'Health'\nshields = ['Mana', 'Mana', 'Health']");
    let [warning] = world.rules().warnings() else { panic!("{:?}", world.rules().warnings()) };
    assert!(warning.message().contains("`Health` is the vital pool"), "{warning}");
    let report = world.strike(me, foe, 130.0);
    assert_eq!([report.absorbed, report.dealt, world.health(foe)], [100.0, 30.0, 70.0]);
}

#[test]
fn a_shield_must_be_a_pool() {
    let error = game::<()>().build(content("[combat]\nvital = 'Health'\nshields = 'Armour'")).unwrap_err();
    assert!(error.to_string().contains("`Armour` is not a pool"), "{error}");
}
