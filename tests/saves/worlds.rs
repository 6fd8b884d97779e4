//! A whole world, under the rules that it was saved under.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use attr_core::{
    prelude::*,
    save::{RestoreError, RestoreNote, SavedWorld},
    world::{Refusal, Topic},
};
use serde::{Deserialize, Serialize};

use crate::{
    formats::{Format, clean, reloaded},
    harness::{FIGHTER, Fighter, Stat, Stat::*, content, duel, duel_under, game, secs},
};

#[test]
fn an_item_is_not_baked_into_the_saved_base() {
    let (mut world, hero, _) =
        duel("effects.belt = { duration = 'forever', modifiers = { attribute = 'MaxMana', amount = 50 } }");
    let ring = world.attributes_mut(hero).unwrap().add_modifier(Modifier::add(MaxHealth, 50.0)).unwrap();
    let belt = world.apply(hero, "belt", ()).unwrap().id().unwrap();
    let mut world = reloaded(&world);
    assert_eq!([MaxHealth, MaxMana].map(|stat| world.get(hero, stat)), [Ok(150.0), Ok(150.0)]);
    world.attributes_mut(hero).unwrap().remove_modifier(ring).unwrap();
    world.remove_effect(belt).unwrap();
    assert_eq!([MaxHealth, MaxMana].map(|stat| world.get(hero, stat)), [Ok(100.0), Ok(100.0)]);
}

#[test]
fn a_pool_that_an_item_enlarged_loads_full() {
    let (mut world, ..) =
        duel("effects.belt = { duration = 'forever', modifiers = { attribute = 'MaxHealth', amount = 6 } }");
    let hero = world.spawn(&Fighter { max_health: 20.0, ..FIGHTER }, Team(0)).unwrap();
    world.apply(hero, "belt", ()).unwrap();
    world.hit(hero, Hit::heal(6.0)).unwrap();
    let world = reloaded(&world);
    assert_eq!([Health, MaxHealth].map(|stat| world.get(hero, stat)), [Ok(26.0), Ok(26.0)]);
}

#[test]
fn ids_that_were_stale_stay_stale() {
    let (mut world, hero, gone) = duel("effects.mark.duration = 1");
    let ended = world.apply(hero, "mark", ()).unwrap().id().unwrap();
    world.advance(secs(1.0));
    world.despawn(gone).unwrap();
    let mut world = reloaded(&world);
    world.spawn(&FIGHTER, Team(0)).unwrap();
    world.apply(hero, "mark", ()).unwrap();
    assert!(!world.contains(gone) && world.effect(ended).is_err());
}

#[test]
fn large_numbers_survive_every_format() {
    let rules = game::<()>().build(content("effects.mark.duration = 4e9")).unwrap();
    let mut world = World::new(rules.clone(), u64::MAX);
    let hero =
        world.spawn(&Fighter { attack: f32::MAX, armour: 7.038_531e-26, ..FIGHTER }, Team(u32::MAX)).unwrap();
    world.advance(Duration::from_nanos(u64::MAX / 2));
    let item = Source::new(u64::MAX - 1);
    world.attributes_mut(hero).unwrap().add_modifier(Modifier::add(Speed, 0.1).with_source(item)).unwrap();
    let cause = Cause::by(hero).item(item).given("tiny", 5e-324).point([f32::MIN, 7.038_531e-26]);
    world.apply(hero, "mark", cause).unwrap();
    for format in Format::ALL {
        assert_eq!(clean(World::restore(rules.clone(), format.copy(&world.save())).unwrap()), world);
    }
    // Programs that read every number as a double must not round them.
    let json = String::from_utf8(Format::Json.write(&world.save())).unwrap();
    assert!(
        json.contains(r#""random":"18446744073709551615""#) && json.contains(r#""18446744073709551614""#)
    );
}

#[test]
fn a_context_keeps_even_numbers_that_text_has_no_words_for() {
    #[derive(EffectContext, Clone, Debug, PartialEq)]
    struct Odd {
        scale: f32,
        seed: u64,
        label: Option<String>,
        #[context(skip)]
        cache: u8,
    }

    let (mut world, hero, _) = duel_under(game().build(content("effects.mark.duration = 1")).unwrap());
    let odd = Odd { scale: f32::NAN, seed: u64::MAX, label: None, cache: 9 };
    let mark = world.apply(hero, "mark", Cause::new().context(odd)).unwrap().id().unwrap();
    for format in Format::ALL {
        let loaded = clean(World::restore(world.rules().clone(), format.copy(&world.save())).unwrap());
        let odd = &loaded.effect(mark).unwrap().cause().context;
        assert_eq!((odd.scale.is_nan(), odd.seed, &odd.label, odd.cache), (true, u64::MAX, &None, 0));
    }
}

#[test]
fn a_save_can_sit_inside_the_games_own() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct File {
        world: SavedWorld,
        gold: u32,
    }

    let file = File { world: duel("").0.save(), gold: 12 };
    for format in Format::ALL {
        assert_eq!(format.copy(&file), file);
    }
}

#[test]
fn a_shared_cause_is_saved_once() {
    let (mut world, hero, foe) = duel(
        "effects = { a.duration = 1, b.duration = 1, both.on_apply = [{ apply = 'a' }, { apply = 'b' }] }",
    );
    world.apply(foe, "both", hero).unwrap();
    for world in [reloaded(&world), world] {
        let saved = serde_json::to_value(world.save()).unwrap();
        assert_eq!(world.actor(foe).unwrap().effects().len(), 2);
        assert_eq!(saved["saved_world"]["causes"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn waiting_events_and_topics_are_not_saved() {
    let (mut world, hero, _) = duel("");
    world.hit(hero, Hit::damage(5.0)).unwrap();
    world.listen_to(&[Topic::Deaths]);
    let mut loaded = reloaded(&world);
    assert_eq!(loaded.drain_events().count(), 0);
    assert!(world.next_event().is_some());
    loaded.add_tag(hero, "Harmful").unwrap();
    assert_eq!(loaded.next_event().unwrap().kind.topic(), Topic::Tags);
}

#[test]
fn a_live_effect_still_takes_its_sources_last_values() {
    let (mut world, caster, victim) = duel(
        "effects.drain = { duration = 2, period = 1, source_values = 'live', on_tick.damage = 'source.Attack' }",
    );
    world.apply(victim, "drain", caster).unwrap();
    let mut world = reloaded(&world);
    world.attributes_mut(caster).unwrap().set_base(Attack, 30.0).unwrap();
    world.despawn(caster).unwrap();
    world.advance(secs(2.0));
    assert_eq!(world.get(victim, Health), Ok(40.0));
}

#[test]
fn an_ability_that_an_effect_grants_is_still_that_effects() {
    let (mut world, hero, _) =
        duel("effects.staff = { duration = 9, abilities = 'zap' }\nabilities.zap = {}");
    let staff = world.apply(hero, "staff", ()).unwrap().id().unwrap();
    let zap = world.actor(hero).unwrap().ability("zap").unwrap().id();
    assert_eq!(reloaded(&world).revoke(zap), Err(WorldError::GrantedBy(staff)));
}

#[test]
fn a_held_key_still_waits_for_its_target() {
    let (mut world, hero, foe) =
        duel("abilities.jab = { input = 'repeat', delivery = 'target', on_hit.damage = 1 }");
    let jab = world.grant(hero, "jab").unwrap();
    world.set_hostile(Team(0), Team(1), false);
    assert_eq!(world.press(jab, Cause::at(foe)), Err(Refusal::BadTarget(foe)));
    let mut world = reloaded(&world);
    world.set_hostile(Team(0), Team(1), true);
    assert_eq!(world.get(foe, Health), Ok(99.0));
}

#[test]
fn a_behaviour_that_saves_too_early_is_told_on_and_cannot_restore_an_actor() {
    type Taken = Arc<Mutex<Option<(SavedWorld, RestoreError)>>>;
    struct Saver(Taken);

    impl Behaviour<Stat> for Saver {
        fn on_event(&self, world: &mut World<Stat>, event: &Event<Stat>) -> Result<(), WorldError> {
            if let EventKind::Effect { moment: EffectMoment::Expiring, .. } = event.kind {
                let refusal = world.restore_actor(world.save_actor(event.actor)?).unwrap_err();
                *self.0.lock().unwrap() = Some((world.save(), refusal));
            }
            Ok(())
        }
    }

    let (taken, toml) = (Taken::default(), "effects.mark = { duration = 1, behaviour = 'saver' }");
    let rules = game().behaviour("saver", Saver(Arc::clone(&taken))).build(content(toml)).unwrap();
    let (mut world, hero, _) = duel_under(rules.clone());
    let mark = world.apply(hero, "mark", ()).unwrap().id().unwrap();
    world.advance(secs(1.0));
    let (saved, refusal) = taken.lock().unwrap().take().unwrap();
    assert_eq!(refusal, RestoreError::InBehaviour);
    let (mut loaded, report) = World::restore(rules, saved).unwrap();
    assert_eq!(report.notes(), [RestoreNote::Unfinished]);
    loaded.advance(Duration::ZERO);
    assert!(loaded.effect(mark).is_err());
}

#[test]
fn a_copy_of_a_timed_modifier_ends_with_it_and_leaves_a_save_that_loads() {
    let (mut world, hero, _) = duel("");
    world.add_timed_modifier(hero, Modifier::add(Speed, 5.0), secs(1.0)).unwrap();
    let (_, copy) = world.actor(hero).unwrap().modifiers().next().unwrap();
    world.attributes_mut(hero).unwrap().add_modifier(copy).unwrap();
    world.advance(secs(1.0));
    assert_eq!(reloaded(&world).get(hero, Speed), Ok(10.0));
}
