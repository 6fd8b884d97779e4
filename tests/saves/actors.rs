//! One actor, brought into another world.

use attr_core::{
    prelude::*,
    save::{RestoreNote, SavedActor},
    world::{CastEnd, Dispelling},
};

use crate::{
    formats::{Format, clean, lines},
    harness::{FIGHTER, Stat, Stat::*, duel, secs},
};

const CONTENT: &str = "
[effects]
poison = { duration = 6, period = 1, stacking = { per = 'source' }, on_tick.damage = 'source.Attack' }
drain = { duration = 6, period = 1, source_values = 'live', on_tick.damage = 'source.Attack' }
leech = { duration = 6, period = 1, on_tick.damage = { amount = 7, to = 'source' } }
fury = { duration = 4, stacking = { limit = 3, expiry = 'own_timers' } }
hex.duration = '3 turns'
hone = { duration = 9, boosts.modifiers = { stat = 'power', amount = 5 } }

[abilities]
bolt = { stats.power = 10, cooldown = { duration = 5, charges = 2 } }
smite = { cast_time = 1, delivery = 'target', on_hit.damage = 50 }
snipe = { input = { charge = 5 } }
dash.delivery.dash = { speed = 1, duration = 9, grants = 'Status.Root' }
";

/// A world whose actors have the same ids as those of the first, and whose clock stands at `time`.
fn elsewhere(time: f64) -> (World<Stat>, ActorId, ActorId) {
    let (mut world, a, b) = duel(CONTENT);
    world.advance(secs(time));
    (world, a, b)
}

fn bring(from: &World<Stat>, actor: ActorId, to: &mut World<Stat>) -> ActorId {
    clean(to.restore_actor(Format::Toml.copy(&from.save_actor(actor).unwrap())).unwrap())
}

#[test]
fn timers_keep_what_they_had_left_on_an_earlier_or_a_later_clock() {
    let (mut world, hero, foe) = elsewhere(50.0);
    let poison = world.apply(hero, "poison", foe).unwrap().id().unwrap();
    let [hex, fury] = ["hex", "fury"].map(|name| world.apply(hero, name, ()).unwrap().id().unwrap());
    let bolt = world.grant(hero, "bolt").unwrap();
    world.cast(bolt, ()).unwrap();
    world.begin_turn(hero).unwrap();
    world.end_turn(hero).unwrap();
    world.advance(secs(1.5));
    world.apply(hero, "fury", ()).unwrap();
    for time in [0.0, 1000.0] {
        let (mut there, ..) = elsewhere(time);
        let hero = bring(&world, hero, &mut there);
        let left = [poison, hex].map(|id| there.effect(id.on(hero)).unwrap().time_left().unwrap());
        assert_eq!(left, [secs(4.5).into(), Wait::Turns(2)]);
        assert_eq!(there.ability(bolt.on(hero)).unwrap().charges().next_in, Some(secs(3.5).into()));
        there.advance(secs(2.5));
        assert_eq!((there.get(hero, Health), there.effect(fury.on(hero)).unwrap().stacks()), (Ok(60.0), 1));
        there.advance(secs(1.5));
        assert!(there.effect(fury.on(hero)).is_err());
    }
}

#[test]
fn what_it_did_to_itself_follows_it() {
    let (mut world, hero, _) = elsewhere(0.0);
    let [honed, plain] = [(); 2].map(|()| world.grant(hero, "bolt").unwrap());
    world.apply(hero, "hone", Cause::new().boosting(honed)).unwrap();
    world.fill_slot(0, honed).unwrap();
    world.bind_key(hero, 0, Some("Q")).unwrap();
    world.apply(hero, "drain", hero).unwrap();
    let ring = world.attributes_mut(hero).unwrap().add_modifier(Modifier::add(Attack, 20.0)).unwrap();

    let (mut there, ..) = elsewhere(3.0);
    let hero = bring(&world, hero, &mut there);
    assert_eq!(there.actor(hero).unwrap().ability_for_key("Q"), Some(honed.on(hero)));
    let powers = [honed, plain].map(|id| there.ability(id.on(hero)).unwrap().stat("power").unwrap());
    assert_eq!(powers, [15.0, 10.0]);
    there.advance(secs(1.0));
    there.attributes_mut(hero).unwrap().remove_modifier(ring).unwrap();
    there.advance(secs(1.0));
    assert_eq!(there.get(hero, Health), Ok(60.0));
}

#[test]
fn strangers_count_as_despawned_and_their_captured_values_stay() {
    let (mut world, hero, foe) = elsewhere(0.0);
    let other = world.spawn(&FIGHTER, Team(1)).unwrap();
    for (name, by) in [("poison", foe), ("poison", other), ("drain", foe), ("leech", foe)] {
        world.apply(hero, name, by).unwrap();
    }
    let (mut there, _, namesake) = elsewhere(0.0);
    there.attributes_mut(namesake).unwrap().set_base(Attack, 99.0).unwrap();
    let hero = bring(&world, hero, &mut there);
    there.advance(secs(1.0));
    assert_eq!([hero, namesake].map(|id| there.get(id, Health)), [Ok(70.0), Ok(100.0)]);
    assert_eq!(there.dispel(hero, Dispelling::all().by(namesake)), Ok(0));

    let effects = there.actor(hero).unwrap().effects();
    let sources: Vec<_> = effects.map(|live| live.cause().instigator.unwrap()).collect();
    assert!(sources[0] != sources[1] && sources[0] == sources[2]);
    there.despawn(hero).unwrap();
    for _ in 0..5 {
        let newer = there.spawn(&FIGHTER, Team(0)).unwrap();
        assert!(!sources.contains(&newer) && newer != hero);
    }
}

#[test]
fn a_strangers_ability_is_not_taken_for_its_own() {
    let (mut world, hero, _) = elsewhere(0.0);
    let bolt = world.grant(hero, "bolt").unwrap();
    let twin = bring(&world.clone(), hero, &mut world);
    world.apply(hero, "hone", Cause::new().boosting(bolt.on(twin))).unwrap();
    let (mut there, ..) = elsewhere(0.0);
    let hero = bring(&world, hero, &mut there);
    assert_eq!(there.ability(bolt.on(hero)).unwrap().stat("power"), Ok(10.0));
}

#[test]
fn a_cast_at_one_who_stayed_behind_fails_at_commit() {
    let (mut world, hero, foe) = elsewhere(0.0);
    let smite = world.grant(hero, "smite").unwrap();
    world.cast(smite, Cause::at(foe)).unwrap();
    let (mut there, _, namesake) = elsewhere(0.0);
    bring(&world, hero, &mut there);
    there.advance(secs(1.0));
    assert_eq!(there.get(namesake, Health), Ok(100.0));
    assert!(there.drain_events().any(|event| {
        matches!(event.kind, EventKind::Ability { moment: AbilityMoment::Ended(CastEnd::Failed(_)), .. })
    }));
}

#[test]
fn new_effects_get_new_ids() {
    let (mut world, hero, _) = elsewhere(0.0);
    let old = [(); 3].map(|()| world.apply(hero, "hex", ()).unwrap().id().unwrap());
    let (mut there, ..) = elsewhere(0.0);
    let hero = bring(&world, hero, &mut there);
    let new = there.apply(hero, "hex", ()).unwrap().id().unwrap();
    old.into_iter().for_each(|id| there.remove_effect(id.on(hero)).unwrap());
    assert_eq!(there.actor(hero).unwrap().effects().map(|live| live.id()).collect::<Vec<_>>(), [new]);
}

#[test]
fn one_save_gives_separate_actors_and_announces_each() {
    let (mut world, hero, _) = elsewhere(0.0);
    let hex = world.apply(hero, "hex", ()).unwrap().id().unwrap();
    let saved = world.save_actor(hero).unwrap();
    _ = world.drain_events();
    let twins = [(); 2].map(|()| clean(world.restore_actor(&saved).unwrap()));
    let events: Vec<_> = world.drain_events().map(|event| (event.actor, event.kind)).collect();
    assert_eq!(events, twins.map(|twin| (twin, EventKind::Spawned)));
    world.remove_effect(hex.on(twins[0])).unwrap();
    assert!(world.effect(hex).is_ok() && world.effect(hex.on(twins[1])).is_ok());
}

#[test]
fn what_cannot_come_along_is_reported() {
    let (mut world, hero, _) = elsewhere(0.0);
    let [snipe, dash] = ["snipe", "dash"].map(|name| world.grant(hero, name).unwrap());
    [snipe, dash].into_iter().for_each(|id| world.press(id, ()).unwrap());
    world.advance(secs(2.0));
    let (mut there, ..) = elsewhere(0.5);
    let (hero, report) = there.restore_actor(world.save_actor(hero).unwrap()).unwrap();
    assert_eq!(
        report.notes(),
        [RestoreNote::ChargeCut(snipe.on(hero)), RestoreNote::LaunchLeftBehind("dash".into())]
    );
    assert_eq!(there.actor(hero).unwrap().has_tag("Status.Root"), Ok(false));
    assert_eq!(there.ability(snipe.on(hero)).unwrap().elapsed(), Some(secs(0.5)));
}

#[test]
fn a_world_with_other_content_takes_what_it_can() {
    let (mut world, hero, _) = elsewhere(0.0);
    let [_, fury] = ["hex", "fury"].map(|name| world.apply(hero, name, ()).unwrap().id().unwrap());
    let (mut there, ..) =
        duel("effects.fury = { duration = 1, modifiers = { attribute = 'Attack', amount = 3 } }");
    let (hero, report) = there.restore_actor(world.save_actor(hero).unwrap()).unwrap();
    assert_eq!(lines(&report), ["actor 2 lost the effect `hex`, which no longer lasts or exists"]);
    assert_eq!(there.effect(fury.on(hero)).unwrap().time_left(), Some(secs(4.0).into()));
    assert_eq!(there.get(hero, Attack), Ok(13.0));
}

#[test]
fn a_refused_actor_changes_nothing() {
    let (mut world, hero, foe) = elsewhere(0.0);
    world.apply(hero, "poison", foe).unwrap();
    let mut saved = serde_json::to_value(world.save_actor(hero).unwrap()).unwrap();
    saved["saved_actor"]["actor"]["effects"][0]["stacks"] = 0.into();
    world.despawn(foe).unwrap();
    _ = world.drain_events();
    let before = world.clone();
    assert!(world.restore_actor(serde_json::from_value::<SavedActor>(saved).unwrap()).is_err());
    assert_eq!((world.next_event(), &world), (None, &before));
    assert_eq!(world.save_actor(foe), Err(WorldError::StaleActor(foe)));
}
