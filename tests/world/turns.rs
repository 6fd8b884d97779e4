//! The second clock.

use attr_core::{prelude::*, world::Topic};

use crate::harness::{Stat, Stat::*, duel, give, lines, secs};

const RALLY: &str =
    "effects.rally = { duration = '3 turns', modifiers = { attribute = 'Attack', amount = 10 } }";

fn take_turn(world: &mut World<Stat>, actor: ActorId) {
    world.begin_turn(actor).unwrap();
    world.end_turn(actor).unwrap();
}

#[test]
fn an_effect_ends_with_its_holders_third_turn() {
    let (mut world, hero, foe) = duel(RALLY);
    let rally = give(&mut world, hero, "rally");
    for left in [3, 2, 1] {
        take_turn(&mut world, foe);
        world.advance(secs(1000.0));
        assert_eq!(world.effect(rally).unwrap().time_left(), Some(Wait::Turns(left)));
        world.begin_turn(hero).unwrap();
        assert_eq!(world.get(hero, Attack), Ok(20.0));
        world.end_turn(hero).unwrap();
    }
    assert_eq!(world.get(hero, Attack), Ok(10.0));
}

#[test]
fn the_turn_in_which_an_effect_is_received_does_not_count() {
    let (mut world, hero, _) = duel(RALLY);
    world.begin_turn(hero).unwrap();
    give(&mut world, hero, "rally");
    world.add_timed_modifier(hero, Modifier::add(Attack, 1.0), Wait::Turns(1)).unwrap();
    world.end_turn(hero).unwrap();
    for expected in [21.0, 20.0, 20.0, 10.0] {
        assert_eq!(world.get(hero, Attack), Ok(expected));
        take_turn(&mut world, hero);
    }
}

#[test]
fn a_turn_ends_with_ticks_and_then_expiries() {
    let (mut world, hero, _) =
        duel("effects.guard.duration = '1 turn'\neffects.bleed = { duration = '1 turn', period = '1 turn' }");
    world.listen_to(&[Topic::Actors, Topic::EffectsTicked, Topic::EffectsEnded]);
    give(&mut world, hero, "guard");
    give(&mut world, hero, "bleed");
    take_turn(&mut world, hero);
    let expected = [
        "actor 0 begins a turn",
        "actor 0's bleed ticks",
        "actor 0's guard ends: expired",
        "actor 0's bleed ends: expired",
        "actor 0 ends a turn",
    ];
    assert_eq!(lines(&mut world), expected);
}

#[test]
fn a_number_of_ticks_is_shared_among_the_turns() {
    for (ticks, expected) in [(7, [98.0, 96.0, 93.0, 93.0]), (2, [100.0, 99.0, 98.0, 98.0])] {
        let (mut world, hero, _) =
            duel(&format!("effects.bleed = {{ duration = '3 turns', ticks = {ticks}, on_tick.damage = 1 }}"));
        give(&mut world, hero, "bleed");
        let health = [(); 4].map(|()| {
            take_turn(&mut world, hero);
            world.get(hero, Health).unwrap()
        });
        assert_eq!(health, expected);
    }
}

#[test]
fn a_duration_and_a_period_may_count_different_clocks() {
    let (mut world, hero, _) = duel("effects.gas = { duration = '1 turn', period = 1, on_tick.damage = 1 }");
    give(&mut world, hero, "gas");
    world.advance(secs(5.0));
    take_turn(&mut world, hero);
    world.advance(secs(5.0));
    assert_eq!(world.get(hero, Health), Ok(95.0));
}

#[test]
fn turns_must_begin_and_end_in_order() {
    let (mut world, hero, foe) = duel("");
    assert_eq!(world.end_turn(hero), Err(WorldError::NoTurn));
    world.begin_turn(hero).unwrap();
    assert_eq!(world.begin_turn(hero), Err(WorldError::TurnUnderWay));
    assert_eq!(world.begin_turn(foe), Ok(()));
}

#[test]
fn a_number_of_ticks_follows_its_duration_to_the_other_clock() {
    let (mut world, hero, _) = duel("effects.gas = { duration = 4, ticks = 4, on_tick.damage = 1 }");
    let gas = give(&mut world, hero, "gas");
    world.set_time_left(gas, Wait::Turns(2)).unwrap();
    world.advance(secs(60.0));
    take_turn(&mut world, hero);
    assert_eq!(world.get(hero, Health), Ok(98.0));
}

#[test]
fn a_cooldown_in_turns_says_how_many_must_still_be_sat_out() {
    let (mut world, hero, _) = duel("abilities.slam.cooldown = '2 turns'");
    let slam = world.grant(hero, "slam").unwrap();
    world.cast(slam, ()).unwrap();
    let answers = [(); 3].map(|()| {
        world.begin_turn(hero).unwrap();
        let answer = world.cast(slam, ()).map_or_else(|refusal| refusal.to_string(), |()| "cast".into());
        world.end_turn(hero).unwrap();
        answer
    });
    assert_eq!(answers, ["ready after 1 more turn", "ready next turn", "cast"]);
}
