//! Spawning, teams, attributes and tags.

use attr_core::{prelude::*, world::Topic};

use crate::harness::{Barrel, FIGHTER, Fighter, Stat::*, content, duel, give, lines, secs};

const HASTE: &str = "effects.haste = { duration = 2, modifiers = { attribute = 'Speed', amount = 5 } }";

#[test]
fn a_stale_id_never_reaches_a_newer_actor() {
    let (mut world, old, other) = duel(HASTE);
    let haste = give(&mut world, old, "haste");
    world.advance(secs(1.0));
    world.despawn(old).unwrap();
    let new = world.spawn(&FIGHTER, Team(0)).unwrap();
    give(&mut world, new, "haste");

    let stale = Some(WorldError::StaleActor(old));
    assert_eq!(world.get(old, Speed).err(), stale);
    assert_eq!(world.apply(old, "haste", ()).err(), stale);
    assert_eq!(world.apply(other, "haste", old).err(), stale);
    assert_eq!(world.add_timed_modifier(old, Modifier::add(Speed, 1.0), secs(1.0)).err(), stale);
    assert_eq!(world.attributes_mut(old).err(), stale);
    assert_eq!(world.add_tag(old, "Harmful").err(), stale);
    assert_eq!(world.despawn(old).err(), stale);
    assert_eq!(world.remove_effect(haste), Err(WorldError::StaleEffect(haste)));
    world.advance(secs(1.5));
    assert_eq!((world.contains(old), world.get(new, Speed)), (false, Ok(15.0)));
}

#[test]
fn an_unregistered_struct_is_refused() {
    let mut world = World::new(Rules::new::<Fighter>(content("")).unwrap(), 0);
    let error = world.spawn(&Barrel { health: 1.0 }, Team(0)).unwrap_err();
    assert_eq!(error.to_string(), "the rules do not know Barrel; add `.actor::<Barrel>()` to their builder");
}

#[test]
fn teams_and_their_stances_can_change() {
    let (mut world, hero, _) = duel("");
    (0..2).for_each(|_| world.set_team(hero, Team(1)).unwrap());
    assert_eq!(lines(&mut world), ["actor 0 joins team 1"]);
    assert_eq!(world.actor(hero).unwrap().team(), Team(1));
    assert!(world.is_hostile(Team(0), Team(1)) && !world.is_hostile(Team(1), Team(1)));
    world.set_hostile(Team(1), Team(0), false);
    world.set_hostile(Team(1), Team(1), true);
    assert!(!world.is_hostile(Team(0), Team(1)) && world.is_hostile(Team(1), Team(1)));
}

#[test]
fn a_held_key_resumes_once_its_target_can_be_hit_again() {
    let (mut world, hero, foe) =
        duel("abilities.jab = { input = 'repeat', cooldown = 1, delivery = 'target', on_hit.damage = 1 }");
    let jab = world.grant(hero, "jab").unwrap();
    world.press(jab, Cause::at(foe)).unwrap();

    world.hit(foe, Hit::damage(500.0)).unwrap();
    world.advance(secs(5.0));
    world.revive(foe, 1.0).unwrap();
    assert_eq!(world.get(foe, Health), Ok(99.0));

    world.set_team(foe, Team(0)).unwrap();
    world.advance(secs(5.0));
    world.set_team(foe, Team(1)).unwrap();
    assert_eq!(world.get(foe, Health), Ok(98.0));

    world.set_hostile(Team(0), Team(1), false);
    world.advance(secs(5.0));
    let mut world = world.clone();
    world.set_hostile(Team(0), Team(1), true);
    assert_eq!(world.get(foe, Health), Ok(97.0));
}

#[test]
fn a_copy_of_an_actor_has_its_equipment_and_not_its_effects() {
    let (mut world, hero, _) = duel(HASTE);
    world.attributes_mut(hero).unwrap().add_modifier(Modifier::add(Speed, 1.0)).unwrap();
    give(&mut world, hero, "haste");
    let copy = world.spawn_from(world.actor(hero).unwrap().attributes().clone(), Team(0)).unwrap();
    assert_eq!(world.get(copy, Speed), Ok(11.0));
}

#[test]
fn effects_keep_their_modifiers_whatever_the_game_writes() {
    let (mut world, hero, _) = duel(HASTE);
    give(&mut world, hero, "haste");
    let hasted = world.actor(hero).unwrap().attributes().clone();
    let (handle, _) = hasted.modifiers().next().unwrap();

    world.attributes_mut(hero).unwrap().remove_modifier(handle);
    assert_eq!(world.get(hero, Speed), Ok(15.0));
    *world.attributes_mut(hero).unwrap() = Attributes::new(&Fighter { speed: 1.0, ..FIGHTER });
    assert_eq!(world.get(hero, Speed), Ok(6.0));
    world.advance(secs(2.0));
    *world.attributes_mut(hero).unwrap() = hasted;
    assert_eq!(world.get(hero, Speed), Ok(10.0));
}

#[test]
fn a_timed_modifier_does_not_take_a_strangers_modifier_with_it() {
    let (mut world, hero, _) = duel("");
    let id = world.add_timed_modifier(hero, Modifier::add(Speed, 5.0), secs(1.0)).unwrap();
    let mut other = Attributes::new(&FIGHTER);
    other.add_modifier(Modifier::add(Speed, 1.0)).unwrap();
    *world.attributes_mut(hero).unwrap() = other;
    assert!(world.effect(id).is_err());
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Speed), Ok(11.0));
}

#[test]
fn writes_to_attributes_are_told_once_the_guard_is_dropped() {
    let (mut world, hero, _) = duel("");
    let mut stats = world.attributes_mut(hero).unwrap();
    stats.spend(Mana, 60.0).unwrap();
    stats.spend(Mana, 40.0).unwrap();
    drop(stats);
    assert_eq!(lines(&mut world), ["actor 0's Mana goes from 100 to 0", "actor 0 runs out of Mana"]);
    world.attributes_mut(hero).unwrap().set_pool(Health, 0.0).unwrap();
    assert!(world.actor(hero).unwrap().is_dead());
}

#[test]
fn a_tag_matches_its_parents_and_not_its_children() {
    let (mut world, hero, other) = duel("");
    world.add_tag(hero, "Status.Stun").unwrap();
    world.add_tag(other, "Status").unwrap();
    let hero = world.actor(hero).unwrap();
    assert_eq!(hero.has_all(&["Status", "Status.Stun"]), Ok(true));
    assert_eq!(hero.has_all(&["Status", "Status.Root"]), Ok(false));
    assert_eq!(hero.has_any(&["Dead", "Status"]), Ok(true));
    assert_eq!(hero.has_none(&["Dead", "Status.Root"]), Ok(true));
    assert_eq!(world.actor(other).unwrap().has_tag("Status.Stun"), Ok(false));
}

#[test]
fn overlapping_stuns_hold_until_the_last_ends() {
    let (mut world, hero, _) = duel("effects.stun = { duration = [2, 5], grants = 'Status.Stun' }");
    world.listen_to(&[Topic::Tags]);
    [1, 2].into_iter().for_each(|level| _ = world.apply(hero, "stun", Cause::new().level(level)).unwrap());
    assert_eq!(world.actor(hero).unwrap().tag_count("Status"), Ok(2));
    world.advance(secs(3.0));
    assert_eq!(lines(&mut world), ["actor 0 gains the tag Status.Stun", "actor 0 gains the tag Status"]);
    world.advance(secs(2.0));
    assert_eq!(lines(&mut world), ["actor 0 loses the tag Status.Stun", "actor 0 loses the tag Status"]);
}

#[test]
fn the_game_removes_only_the_tags_that_it_added() {
    let (mut world, hero, _) = duel("effects.stun = { duration = 2, grants = 'Status.Stun' }");
    give(&mut world, hero, "stun");
    (0..2).for_each(|_| world.add_tag(hero, "Status.Stun").unwrap());
    assert_eq!(world.remove_tag(hero, "Status"), Ok(false));
    assert_eq!([(); 3].map(|()| world.remove_tag(hero, "Status.Stun").unwrap()), [true, true, false]);
    assert_eq!(world.actor(hero).unwrap().tag_count("Status.Stun"), Ok(1));
}

#[test]
fn a_misspelt_name_is_an_error_with_a_suggestion() {
    let (mut world, hero, _) = duel(HASTE);
    let errors = [
        world.add_tag(hero, "Status.Stunn").unwrap_err().to_string(),
        world.actor(hero).unwrap().has_any(&["Dead", "Status.Stunn"]).unwrap_err().to_string(),
        world.apply(hero, "hast", ()).unwrap_err().to_string(),
    ];
    for (error, meant) in errors.iter().zip(["Status.Stun", "Status.Stun", "haste"]) {
        assert!(error.ends_with(&format!("did you mean `{meant}`?")), "{error}");
    }
}

#[test]
fn assigning_the_attributes_of_an_unknown_struct_is_a_fault() {
    #[derive(AttributeData)]
    #[attribute(types = crate::harness::Stat)]
    struct Ghost {
        #[attribute]
        speed: f32,
    }
    let (mut world, hero, _) = duel("");
    *world.attributes_mut(hero).unwrap() = Attributes::new(&Ghost { speed: 1.0 });
    let fault = EventKind::Fault(attr_core::world::Fault::Error(WorldError::Unregistered("Ghost")));
    assert!(world.drain_events().any(|event| event.kind == fault));
}

#[test]
fn draining_takes_out_even_the_events_that_are_not_read() {
    let (mut world, hero, _) = duel(HASTE);
    give(&mut world, hero, "haste");
    assert!(world.drain_events().len() > 1);
    assert_eq!(world.next_event(), None);
}

#[test]
fn a_preview_of_an_actor_can_be_kept() {
    let (world, hero, _) = duel("");
    let preview =
        world.actor(hero).unwrap().preview(|it| it.add_modifier(Modifier::add(Speed, 2.0))).unwrap();
    assert_eq!(preview.get(Speed), 12.0);
}
