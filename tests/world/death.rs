//! Dying, staying dead, and coming back.

use attr_core::{
    prelude::*,
    world::{ActorRef, Applied, Blocked, CastEnd, HitOutcome},
};

use crate::{
    fight::{Fight, armed},
    harness::{
        FIGHTER, Fighter,
        Stat::{self, *},
        content, duel, duel_under, game, secs,
    },
};

#[test]
fn two_poisons_ticking_together_kill_once_and_regeneration_does_not_revive() {
    let (mut world, first, victim) = duel(
        "regeneration = { pool = 'Health', rate = 'Regen' }
        effects.poison = { duration = 9, period = 1, persists = true, on_tick.damage = 200 }",
    );
    let second = world.recruit(0);
    world.put(victim, Regen, 50.0);
    world.apply(victim, "poison", first).unwrap();
    world.apply(victim, "poison", second).unwrap();
    world.advance(secs(60.0));
    assert_eq!(world.deaths(), [(victim, Some(first))]);
    assert_eq!((world.health(victim), world.has(victim, "Dead")), (0.0, true));
}

#[test]
fn dying_cancels_casts_and_ends_effects_that_do_not_persist() {
    let (mut world, it, hero, foe) = armed(
        "cast_time = 1
        costs = { pool = 'Mana', amount = 20 }
        [effects]
        buff = { duration = 9, modifiers = { attribute = 'Speed', amount = 5 } }
        oath = { duration = 9, persists = true }",
    );
    world.give(hero, "buff");
    world.give(hero, "oath");
    world.cast(it, ()).unwrap();
    assert_eq!(world.strike(foe, hero, 100.0).outcome, HitOutcome::Killed);
    world.advance(secs(2.0));
    assert_eq!((world.ends(), world.mana(hero)), (vec![CastEnd::Died], 100.0));
    assert_eq!((world.effect_names(hero), world.get(hero, Speed)), (vec!["oath"], Ok(10.0)));
    assert_eq!(world.cast(it, ()), Err(Refusal::Dead));
}

#[test]
fn the_dead_refuse_hits_healing_and_effects_until_revived() {
    let (mut world, hero, foe) =
        duel("effects = { buff = { duration = 9 }, rot = { duration = 9, affects_dead = true } }");
    assert_eq!(world.revive(foe, 1.0), Err(WorldError::NotDead));
    world.strike(hero, foe, 100.0);
    assert_eq!(world.strike(hero, foe, 10.0).outcome, HitOutcome::Dead);
    assert_eq!(world.hit(foe, Hit::heal(10.0)).unwrap().outcome, HitOutcome::Dead);
    assert_eq!(world.apply(foe, "buff", hero), Ok(Applied::Blocked(Blocked::Dead)));
    world.give(foe, "rot");
    assert_eq!((world.health(foe), world.deaths().len()), (0.0, 1));

    world.revive(foe, 0.3).unwrap();
    assert_eq!((world.health(foe), world.has(foe, "Dead")), (30.0, false));
    world.give(foe, "buff");
    world.strike(hero, foe, 30.0);
    assert_eq!(world.deaths(), [(foe, Some(hero))]);
}

#[test]
fn an_ability_that_affects_the_dead_can_revive_them() {
    let (mut world, it, _, foe) =
        armed("delivery = 'target'\naffects = 'friendly'\naffects_dead = true\non_hit.revive = 0.5");
    let friend = world.recruit(0);
    world.strike(foe, friend, 100.0);
    world.cast(it, Cause::at(friend)).unwrap();
    assert_eq!((world.health(friend), world.actor(friend).unwrap().is_dead()), (50.0, false));
}

#[test]
fn any_way_of_emptying_the_vital_pool_kills() {
    let (mut world, it, hero, foe) = armed(
        "costs = { pool = 'Health', amount = 100 }
        [effects.doom]
        on_apply.change = { attribute = 'Health', operation = 'set', amount = 0 }",
    );
    let fallen = world.recruit(1);
    world.put(fallen, Health, 0.0);
    world.apply(foe, "doom", hero).unwrap();
    world.cast(it, ()).unwrap();
    let corpse = world.spawn(&Fighter { health: 0.0, ..FIGHTER }, Team(1)).unwrap();
    assert_eq!(world.deaths(), [(fallen, None), (foe, Some(hero)), (hero, Some(hero)), (corpse, None)]);
}

#[test]
fn a_killer_that_has_left_is_still_credited() {
    let (mut world, hero, foe) = duel("effects.bomb = { duration = 1, on_expire.damage = 100 }");
    world.apply(foe, "bomb", hero).unwrap();
    world.despawn(hero).unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.deaths(), [(foe, Some(hero))]);
}

struct LastStand;

impl Behaviour<Stat> for LastStand {
    fn prevent_death(&self, _: ActorRef<'_, Stat>, _: &Cause<Stat>) -> Option<f32> {
        Some(1.0)
    }

    fn on_event(&self, world: &mut World<Stat>, event: &Event<Stat>) -> Result<(), WorldError> {
        match event.kind {
            EventKind::Effect { id, moment: EffectMoment::PreventedDeath, .. } => world.remove_effect(id),
            _ => Ok(()),
        }
    }
}

#[test]
fn a_hook_prevents_a_death_and_nobody_is_credited() {
    let toml = "effects.charm = { duration = 9, behaviour = 'last_stand' }";
    let (mut world, hero, foe) =
        duel_under(game().behaviour("last_stand", LastStand).build(content(toml)).unwrap());
    world.give(foe, "charm");
    let report = world.strike(hero, foe, 150.0);
    assert_eq!((report.outcome, report.dealt, report.overkill), (HitOutcome::Landed, 99.0, 51.0));
    assert_eq!((world.health(foe), world.deaths()), (1.0, vec![]));
    assert_eq!(world.strike(hero, foe, 1.0).outcome, HitOutcome::Killed);
}
