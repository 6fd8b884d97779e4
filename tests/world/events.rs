//! What the game and its behaviours are told.

use std::sync::{Arc, Mutex};

use attr_core::{
    prelude::*,
    world::{Dispelling, Fault, Topic},
};

use crate::harness::{Stat, Stat::*, content, duel, effects_on, give, lines, scripted, secs};

const HEX: &str = "[effects.hex]
    duration = 2
    period = 2
    stacking = 2
    requires.none = 'Invincible'
    grants = 'Harmful'
    modifiers = { attribute = 'Speed', amount = -1 }
    on_tick = [{ change = { attribute = 'Mana', amount = -50 } }, { cue = 'hiss' }]
";

fn live_out_a_hex(world: &mut World<Stat>, hero: ActorId, foe: ActorId) {
    (0..2).for_each(|_| _ = world.apply(hero, "hex", foe).unwrap());
    world.add_tag(hero, "Invincible").unwrap();
    world.apply(hero, "hex", foe).unwrap();
    world.begin_turn(hero).unwrap();
    world.advance(secs(2.0));
}

const LIFE: [&str; 17] = [
    "actor 0 gets hex from actor 1",
    "actor 0 gains the tag Harmful",
    "actor 0's Speed goes from 10 to 9",
    "actor 0's hex is applied again",
    "actor 0's hex goes from 1 to 2 stacks",
    "actor 0's Speed goes from 9 to 8",
    "actor 0 gains the tag Invincible",
    "actor 0 does not get hex from actor 1: its requirement is not met",
    "actor 0 begins a turn",
    "actor 0's hex ticks",
    "actor 0's Mana goes from 100 to 0",
    "actor 0 runs out of Mana",
    "actor 0 plays hiss",
    "actor 0's hex is about to expire",
    "actor 0's hex ends: expired",
    "actor 0 loses the tag Harmful",
    "actor 0's Speed goes from 8 to 10",
];

#[test]
fn every_moment_of_an_effects_life_is_an_event() {
    let (mut world, hero, foe) = duel(HEX);
    live_out_a_hex(&mut world, hero, foe);
    assert_eq!(lines(&mut world), LIFE);
}

#[test]
fn a_behaviour_hears_the_same_moments_even_if_the_game_does_not() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&heard);
    let (mut world, hero, foe) = scripted(&format!("{HEX}behaviour = 'script'"), move |_, event| {
        log.lock().unwrap().push(event.to_string());
        Ok(())
    });
    world.listen_to(&[]);
    live_out_a_hex(&mut world, hero, foe);
    // What befalls its holder after the effect has ended is not its business.
    assert_eq!(*heard.lock().unwrap(), LIFE[..15]);
    assert_eq!(lines(&mut world), [""; 0]);
}

#[test]
fn an_ended_effect_tells_why() {
    let (mut world, hero, _) = duel("effects.it = { duration = 1, removed_when = 'Status', shield = 5 }");
    let id = give(&mut world, hero, "it");
    world.listen_to(&[Topic::EffectsEnded]);
    lines(&mut world);
    let ends = |reason: &str, end: &dyn Fn(&mut World<Stat>)| {
        let mut world = world.clone();
        end(&mut world);
        assert_eq!(lines(&mut world), [format!("actor 0's it ends: {reason}")]);
    };
    ends("expired", &|world| _ = world.advance(secs(1.0)));
    ends("removed", &|world| world.remove_effect(id).unwrap());
    ends("dispelled", &|world| _ = world.dispel(hero, Dispelling::all()));
    ends("its condition for removal holds", &|world| world.add_tag(hero, "Status.Root").unwrap());
    ends("used up", &|world| _ = world.hit(hero, Hit::damage(5.0)));
    ends("its holder died", &|world| _ = world.attributes_mut(hero).unwrap().set_pool(Health, 0.0));
    ends("its holder is gone", &|world| world.despawn(hero).unwrap());
    ends("no longer defined", &|world| _ = world.reload(content("")));
}

#[test]
fn events_wait_in_order_until_they_are_taken() {
    let (mut world, hero, foe) = duel("");
    world.advance(secs(1.5));
    ["one", "two", "three"].into_iter().for_each(|cue| world.cue(hero, cue, foe).unwrap());
    let first = world.next_event().unwrap();
    assert_eq!((first.time, first.cause().unwrap().instigator), (secs(1.5), Some(foe)));
    world.ignore(&[Topic::Cues]);
    world.cue(hero, "four", ()).unwrap();
    world.begin_turn(hero).unwrap();
    assert_eq!(lines(&mut world), ["actor 0 plays two", "actor 0 plays three", "actor 0 begins a turn"]);
}

const SCRIPTED: &str =
    "effects.it = { duration = 5, behaviour = 'script', modifiers = { attribute = 'Speed', amount = 5 } }";

#[test]
fn an_expiring_effect_still_applies_and_can_be_given_more_time() {
    let (mut world, hero, _) = scripted(SCRIPTED, |world, event| match event.kind {
        EventKind::Effect { id, moment: EffectMoment::Expiring, .. } => {
            let speed = world.get(event.actor, Speed)?;
            world.attributes_mut(event.actor)?.spend(Mana, speed)?;
            if event.time < secs(6.0) { world.set_time_left(id, secs(1.0)) } else { Ok(()) }
        }
        _ => Ok(()),
    });
    give(&mut world, hero, "it");
    world.advance(secs(5.5));
    assert_eq!(effects_on(&world, hero), ["it"]);
    world.advance(secs(0.5));
    assert_eq!((world.get(hero, Mana), world.get(hero, Speed)), (Ok(70.0), Ok(10.0)));
}

#[test]
fn a_behaviour_starts_and_stops_an_interval_of_its_own() {
    let (mut world, hero, _) = scripted(SCRIPTED, |world, event| match event.kind {
        EventKind::Effect { id, moment: EffectMoment::Applied, .. } => world.start_interval(id, secs(0.5)),
        EventKind::Effect { id, moment: EffectMoment::Interval, .. } if event.time == secs(1.5) => {
            world.stop_interval(id)
        }
        _ => Ok(()),
    });
    world.listen_to(&[Topic::EffectsTicked]);
    give(&mut world, hero, "it");
    world.advance(secs(9.0));
    assert_eq!(world.drain_events().map(|event| event.time).collect::<Vec<_>>(), [0.5, 1.0, 1.5].map(secs));
}

#[test]
fn a_behaviour_is_never_entered_twice() {
    let toml = "effects.outer.behaviour = 'script'\neffects.inner.behaviour = 'script'";
    let (mut world, hero, _) = scripted(toml, |world, event| {
        let EventKind::Effect { name, .. } = &event.kind else { return Ok(()) };
        if name.as_str() == "outer" {
            world.apply(event.actor, "inner", ())?;
        }
        world.cue(event.actor, name, ())
    });
    world.listen_to(&[Topic::Cues]);
    give(&mut world, hero, "outer");
    assert_eq!(lines(&mut world), ["actor 0 plays outer", "actor 0 plays inner"]);
}

#[test]
fn a_behaviour_may_despawn_its_holder() {
    let (mut world, hero, _) = scripted(SCRIPTED, |world, event| match event.kind {
        EventKind::Effect { moment: EffectMoment::Expiring, .. } => world.despawn(event.actor),
        _ => Ok(()),
    });
    world.listen_to(&[Topic::EffectsEnded]);
    give(&mut world, hero, "it");
    world.advance(secs(9.0));
    assert_eq!(lines(&mut world), ["actor 0's it ends: its holder is gone"]);
}

#[test]
fn a_behaviour_cannot_move_the_clocks_or_reload_and_its_error_is_a_fault() {
    let (mut world, hero, _) = scripted("effects.it.behaviour = 'script'", |world, event| {
        assert_eq!(world.advance(secs(1.0)), secs(1.0));
        assert_eq!(world.reload(content("")), Err(WorldError::InBehaviour));
        world.end_turn(event.actor)
    });
    world.listen_to(&[]);
    world.begin_turn(hero).unwrap();
    give(&mut world, hero, "it");
    let kinds: Vec<_> = world.drain_events().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::Fault(Fault::Error(WorldError::InBehaviour))]);
}

#[test]
fn a_stack_that_joins_an_expiring_one_lives_on_alone() {
    let toml = "effects.it = { duration = 1, behaviour = 'script', stacking = { limit = 3, expiry = 'own_timers' } }";
    let (mut world, hero, _) = scripted(toml, |world, event| match event.kind {
        EventKind::Effect { moment: EffectMoment::Expiring, .. } => {
            world.apply(event.actor, "it", ()).map(drop)
        }
        _ => Ok(()),
    });
    let id = give(&mut world, hero, "it");
    world.advance(secs(1.0));
    let it = world.effect(id).unwrap();
    assert_eq!((it.stacks(), it.time_left()), (1, Some(secs(1.0).into())));
}
