//! Players have saves like those in `version_1/`. They must load for ever, so they are never edited.
//!
//! They were made one second into a fight. Ada has 100 health and 20 from a passive ability, and
//! has lost 3 to a poison from a despawned ghost and 2 to the rogue's field.

pub mod game;

use attr_core::{
    prelude::*,
    save::{SavedActor, SavedWorld},
    world::{CastStage, Contact, Point},
};
use game::{Blow, Game, Kept, Stat::*, rules};
use serde_json::Value;

use crate::{
    formats::{Format, clean, lines},
    harness::secs,
};

pub const WORLD_JSON: &[u8] = include_bytes!("version_1/world.json");
pub const WORLD_BINARY: &[u8] = include_bytes!("version_1/world.bin");
pub const ACTOR_JSON: &[u8] = include_bytes!("version_1/actor.json");
pub const ACTOR_BINARY: &[u8] = include_bytes!("version_1/actor.bin");

fn kept() -> Kept {
    serde_json::from_str(include_str!("version_1/kept.json")).unwrap()
}

/// From text, from binary, and as if under other content.
fn worlds() -> [Game; 3] {
    let mut unsigned: Value = Format::Json.read(WORLD_JSON).unwrap();
    unsigned["saved_under"] = Value::Null;
    let saves: [SavedWorld; 3] = [
        Format::Json.read(WORLD_JSON).unwrap(),
        Format::Postcard.read(WORLD_BINARY).unwrap(),
        serde_json::from_value(unsigned).unwrap(),
    ];
    saves.map(|saved| clean(World::restore(rules(), saved).unwrap()))
}

fn ability(world: &Game, actor: ActorId, name: &str) -> AbilityId {
    world.actor(actor).unwrap().ability(name).unwrap().id()
}

#[test]
fn text_and_binary_hold_one_world() {
    let [text, binary, unsigned] = worlds();
    assert_eq!(text, binary);
    assert_eq!(text, unsigned);
}

#[test]
fn a_migrated_save_is_written_in_the_present_version_and_loses_nothing() {
    let [world, ..] = worlds();
    let migrated: SavedWorld = Format::Postcard.read(WORLD_BINARY).unwrap();
    assert_eq!(serde_json::to_value(&migrated).unwrap()["format_version"], 2);
    for format in Format::ALL {
        assert_eq!(clean(World::restore(rules(), format.copy(&migrated)).unwrap()), world);
    }
}

#[test]
fn actors_teams_tags_and_slots_load() {
    let Kept { ada, rogue, ghost, barrel, bolt, .. } = kept();
    for mut world in worlds() {
        let hero = world.actor(ada).unwrap();
        assert_eq!((world.time(), hero.name(), hero.is_in_turn()), (secs(1.0), Some("Ada"), true));
        assert_eq!((hero.tag_count("Blessed"), hero.has_tag("Poisoned")), (Ok(2), Ok(true)));
        assert_eq!(hero.ability_for_key("Q"), Some(bolt));
        assert_eq!(hero.slots().nth(2).unwrap().button.as_deref(), Some("South"));
        assert_eq!(world.actor(rogue).unwrap().has_tag("Dashing"), Ok(true));
        assert_eq!(world.actor(barrel).unwrap().has_tag("Dead"), Ok(true));
        assert_eq!([1, 2].map(|team| world.is_hostile(Team(0), Team(team))), [true, false]);

        // The ghost's place is used again, and the retired one is not.
        let spawned = [(); 2].map(|()| world.spawn(&game::Barrel { health: 1 }, Team(0)).unwrap());
        assert_eq!(spawned.map(|id| id.to_string()), ["actor 2v2", "actor 5"]);
        assert!(!world.contains(ghost));
    }
}

#[test]
fn modifiers_and_effects_load() {
    let Kept { ada, rogue, ghost, barrel, ring, poison, .. } = kept();
    for mut world in worlds() {
        // 10, 5 from the ring, two stacks of 2, and 1 from a cast. Half of 10, and a timed 1.
        let values =
            [Attack, Speed, Health, MaxHealth, Mana, MaxMana].map(|stat| world.get(ada, stat).unwrap());
        assert_eq!(values, [20.0, 6.0, 115.0, 120.0, 90.0, 100.0]);
        assert!((5.0..6.0).contains(&world.get(rogue, Luck).unwrap()));
        assert!(world.actor(ada).unwrap().effect("last_stand").unwrap().is_suspended());
        assert_eq!(world.actor(rogue).unwrap().effect("barrier").unwrap().shield(), Some(20.0));
        let cause = world.effect(poison).unwrap().cause();
        assert_eq!(
            (cause.instigator, cause.causer, cause.item),
            (Some(ghost), Some(barrel), Some(Source::new(9)))
        );
        let ring = world.attributes_mut(ada).unwrap().remove_modifier(ring).unwrap();
        assert_eq!(ring.source(), Some(Source::new(u64::MAX)));

        // Two of the hex's four ticks fall in each turn.
        world.end_turn(ada).unwrap();
        assert_eq!(world.get(ada, Health), Ok(113.0));
        world.advance(secs(3.0));
        assert_eq!([Attack, Speed].map(|stat| world.get(ada, stat).unwrap()), [12.0, 5.0]);
        let intervals = world
            .drain_events()
            .filter(|event| matches!(event.kind, EventKind::Effect { moment: EffectMoment::Interval, .. }));
        assert_eq!(intervals.map(|event| event.time).collect::<Vec<_>>(), [secs(2.5)]);

        // Five more ticks of 3, and a cast that heals 7. Mana waited until 2.5 s to gain 2 a second.
        world.advance(secs(2.0));
        assert_eq!([Health, Mana].map(|stat| world.get(ada, stat).unwrap()), [105.0, 96.0]);
        assert!(world.effect(poison).is_err());
    }
}

#[test]
fn abilities_casts_and_cooldowns_load() {
    let Kept { ada, rogue, bolt, rune, .. } = kept();
    for mut world in worlds() {
        let charges = world.ability(bolt).unwrap().charges();
        assert_eq!((charges.ready, charges.next_in), (1, Some(secs(4.5).into())));
        assert_eq!(world.ability(bolt).unwrap().stat("power"), Ok(6.0));
        assert_eq!(world.remove_stat_modifier(bolt, rune), Ok(true));
        assert_eq!(world.ability(bolt).unwrap().stat("power"), Ok(4.0));

        let [snipe, mend, combo] = ["snipe", "mend", "combo"].map(|name| ability(&world, ada, name));
        let stages = [snipe, mend, combo].map(|id| world.ability(id).unwrap().stage().unwrap());
        assert_eq!(stages, [CastStage::Charging, CastStage::Casting, CastStage::Active]);
        assert!(world.ability(ability(&world, rogue, "strike")).unwrap().is_held());
        let waits = ["ray", "nova"].map(|name| {
            let again = world.grant(rogue, name).unwrap();
            world.ability(again).unwrap().charges().next_in
        });
        assert_eq!(waits, [Some(secs(7.5).into()), Some(Wait::Turns(3))]);

        // Held for 2.5 s, so 25 against a shield of 20.
        world.advance(secs(2.0));
        world.release(snipe).unwrap();
        assert_eq!(world.get(rogue, Health), Ok(95.0));
        let has_notified = |event: Event<_, _>| {
            matches!(event.kind, EventKind::Ability { moment: AbilityMoment::Notified(2), .. })
        };
        assert!(world.drain_events().any(has_notified));

        assert!(world.actor(ada).unwrap().ability("nova").is_some());
        world.advance(secs(17.0));
        assert!(world.actor(ada).unwrap().ability("nova").is_none());
    }
}

#[test]
fn launches_load() {
    let Kept { ada, rogue, shot, .. } = kept();
    for mut world in worlds() {
        let names =
            |world: &Game| world.launches().map(|launch| launch.name().to_owned()).collect::<Vec<_>>();
        assert_eq!(names(&world), ["bolt", "ray", "field", "aura", "dash"]);
        let cause = world.launch(shot).unwrap().cause();
        assert_eq!(cause.context, Blow { critical: true, scale: 2.0, path: vec![1, 2, 3] });
        assert_eq!(cause.point, Some(Point { x: 9.0, y: 0.1, z: -2.0 }));
        let field = world.launches().nth(2).unwrap().id();
        assert_eq!(world.report_hit(field, ada, ()), Ok(Contact::Ignored));

        world.advance(secs(1.5));
        assert_eq!(names(&world), ["bolt", "bolt", "field", "aura"]);
        assert_eq!(world.report_hit(field, ada, ()), Ok(Contact::Struck));
        // Twice a power of 6, and 5 from a boost that has ended since.
        assert_eq!(world.report_hit(shot, rogue, ()), Ok(Contact::Struck));
        assert_eq!(world.actor(rogue).unwrap().effect("barrier").unwrap().shield(), Some(3.0));
    }
}

#[test]
fn the_random_state_loads() {
    // The seed, after one draw for the rogue's luck.
    let mut same = World::new(rules(), 0xFEDC_BA98_7654_3210);
    same.random();
    let next = same.random();
    assert_eq!(worlds().map(|mut world| world.random()), [next; 3]);
}

#[test]
fn a_lone_actor_loads() {
    for (format, bytes) in [(Format::Json, ACTOR_JSON), (Format::Postcard, ACTOR_BINARY)] {
        let mut world = World::new(rules(), 0);
        world.advance(secs(100.0));
        let (ada, report) = world.restore_actor(format.read::<SavedActor>(bytes).unwrap()).unwrap();
        assert_eq!(lines(&report), ["a launch of `bolt` stayed in the old world"; 2]);
        assert_eq!(world.effect(kept().poison.on(ada)).unwrap().time_left(), Some(secs(5.0).into()));
        world.advance(secs(5.0));
        assert_eq!([Health, Mana].map(|stat| world.get(ada, stat).unwrap()), [107.0, 96.0]);
    }
}
