//! Saves that are cut short, damaged or too new.

use attr_core::{
    prelude::*,
    save::{RestoreError, SavedActor, SavedWorld},
};
use serde_json::{Value, json};

use crate::{
    formats::Format,
    version_1::{ACTOR_BINARY, ACTOR_JSON, WORLD_BINARY, WORLD_JSON, game::rules},
};

fn refusal(saved: SavedWorld) -> RestoreError {
    World::restore(rules(), saved).unwrap_err()
}

#[test]
fn each_impossible_value_is_named() {
    let (huge, past) = (json!(u64::MAX.to_string()), json!({ "nanosecond": 5 }));
    let (poison, fury) = ("the effect `poison` of actor 0", "the effect `fury` of actor 0");
    let never_issued = "has a serial number that was never issued";
    let cases = [
        ("/footer/time", huge.clone(), "the clock", "is past the end of time"),
        ("/footer/serial", huge.clone(), "the last serial number", "is more than a world can reach"),
        ("/stances", json!([[2, 0]]), "the list of teams' stances", "is out of order"),
        ("/actors/1/id/0", json!(u32::MAX), "the place of actor 4294967295", "is past the last"),
        ("/free/0/0", json!(1), "the place of actor 1", "is listed twice"),
        ("/actors/0/turn", huge.clone(), "actor 0", "has had more turns than can be counted"),
        ("/actors/0/tags/Blessed", json!(0), "the tag `Blessed` of actor 0", "is held 0 times"),
        ("/actors/0/effects/1/serial", json!(0), poison, never_issued),
        ("/actors/0/effects/1/serial", json!(9999), poison, never_issued),
        (
            "/actors/0/effects/1/serial",
            json!(30),
            "actor 0",
            "has effects or abilities that are out of order",
        ),
        ("/actors/0/cooldowns/0/serial", json!(1), "actor 0", "has two things with one serial number"),
        ("/actors/0/effects/1/stacks", json!(0), poison, "has no stacks"),
        ("/actors/0/effects/1/cause", json!(9999), poison, "has a cause that is not in the save"),
        ("/actors/0/effects/1/duration", huge, poison, "lasts too long"),
        ("/actors/0/effects/1/shield_left", json!(-1), poison, "has a negative size"),
        (
            "/actors/0/effects/1/keeper",
            json!({ "modifier": 0 }),
            poison,
            "must have either a name or a modifier",
        ),
        ("/actors/0/effects/1/ticker/next", past.clone(), poison, "has a deadline in the past"),
        ("/actors/0/effects/1/ticker/span", json!(0), poison, "ticks at an impossible pace"),
        ("/actors/0/effects/1/ticker/part", json!(1), poison, "ticks at an impossible pace"),
        ("/actors/0/effects/1/interval/parts", json!(2), poison, "ticks at an impossible pace"),
        (
            "/actors/0/effects/2/active",
            json!(false),
            "actor 0",
            "has a modifier from an effect that is missing or suspended",
        ),
        ("/actors/0/effects/2/stacks", json!(1), fury, "has more timers than stacks"),
        ("/actors/0/effects/2/later/0", json!(1), fury, "has timers that are out of order"),
        (
            "/actors/0/effects/0/keeper/passive",
            json!(2),
            "actor 0",
            "has an effect from an ability that it lacks",
        ),
        ("/actors/0/abilities/0/giver", json!(1), "actor 0", "has an ability from an effect that it lacks"),
        (
            "/actors/0/slots/1/ability",
            json!(2),
            "actor 0",
            "has a slot whose ability is missing, or in another",
        ),
        (
            "/actors/0/cooldowns/0/of/ability",
            json!(2),
            "actor 0",
            "has a cooldown of an ability that it lacks",
        ),
        ("/actors/0/cooldowns/0/spent", json!(0), "a cooldown of actor 0", "has no charge to give back"),
        ("/actors/0/cooldowns/0/next", past.clone(), "a cooldown of actor 0", "has a deadline in the past"),
        ("/actors/0/regeneration/0/next", past, "the regeneration of actor 0", "has a deadline in the past"),
        (
            "/actors/0/abilities/2/next_modifier",
            json!(0),
            "the ability `bolt` of actor 0",
            "has modifiers whose handles are out of order, or were never issued",
        ),
        (
            "/actors/0/abilities/3/cast/stage/charging/since",
            json!(2_000_000_000),
            "the ability `snipe` of actor 0",
            "has a cast that began in the future",
        ),
        ("/launches/1/serial", json!(1), "a launch of `bolt`", "is out of order"),
        ("/launches/0/cause", json!(3), "a launch of `bolt`", "has the cause of an effect"),
        ("/launches/0/hits_left", json!(0), "a launch of `bolt`", "has no hits left"),
        ("/launches/0/boosts/0/stacks", json!(0), "a launch of `bolt`", "has a boost with no stacks"),
        (
            "/launches/3/caster",
            json!([2, 1]),
            "a launch of `field`",
            "counts the turns of an actor that is gone",
        ),
    ];
    for (pointer, value, part, fault) in cases {
        let mut saved: Value = Format::Json.read(WORLD_JSON).unwrap();
        *saved["saved_world"].pointer_mut(pointer).expect(pointer) = value;
        let outcome = World::restore(rules(), serde_json::from_value::<SavedWorld>(saved).unwrap());
        assert_eq!(outcome.expect_err(pointer).to_string(), format!("the save is corrupt: {part} {fault}"));
    }
}

#[test]
fn no_fraction_may_be_nan_or_infinite() {
    let text =
        String::from_utf8(Format::Ron.write(&Format::Json.read::<SavedWorld>(WORLD_JSON).unwrap())).unwrap();
    let (rules, mut refused) = (rules(), 0);
    // One in seven keeps it quick, and meets every kind.
    for (dot, _) in text.match_indices('.').step_by(7) {
        let is_outside = |c: char| !c.is_ascii_digit() && c != '-';
        let start = text[..dot].rfind(is_outside).unwrap() + 1;
        let end = dot + 1 + text[dot + 1..].find(is_outside).unwrap();
        let bad = ["NaN", "inf"][dot % 2];
        let saved: SavedWorld = ron::from_str(&format!("{}{bad}{}", &text[..start], &text[end..])).unwrap();
        match World::restore(rules.clone(), saved) {
            Ok((_, report)) => {
                assert_eq!(report.to_string(), "the context has no place for the saved `scale`");
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 40, "{refused}");
}

#[test]
fn a_truncated_save_is_an_error_in_every_format() {
    let saved: SavedWorld = Format::Json.read(WORLD_JSON).unwrap();
    let rules = rules();
    for format in Format::ALL {
        let bytes = format.write(&saved);
        for end in (0..bytes.trim_ascii_end().len()).step_by(bytes.len() / 50) {
            let outcome =
                format.read::<SavedWorld>(&bytes[..end]).map(|cut| World::restore(rules.clone(), cut));
            assert!(!matches!(outcome, Ok(Ok(_))), "{format:?} cut at {end}");
        }
    }
}

#[test]
fn toml_that_is_cut_between_two_lines_is_an_error() {
    let text = toml::to_string(&Format::Json.read::<SavedWorld>(WORLD_JSON).unwrap()).unwrap();
    let rules = rules();
    for (end, _) in text.rmatch_indices('\n').skip(1).take(30) {
        let outcome =
            toml::from_str::<SavedWorld>(&text[..end]).map(|cut| World::restore(rules.clone(), cut));
        assert!(!matches!(outcome, Ok(Ok(_))), "cut before {}", &text[end..]);
    }
}

#[test]
fn any_flipped_bit_of_a_binary_save_is_noticed() {
    let rules = rules();
    for place in 0..WORLD_BINARY.len() {
        let mut bytes = WORLD_BINARY.to_vec();
        bytes[place] ^= 1 << (place % 8);
        let Ok(saved) = Format::Postcard.read::<SavedWorld>(&bytes) else { continue };
        let error = World::restore(rules.clone(), saved).unwrap_err();
        assert!(place == 0 || error == RestoreError::Damaged, "{place}: {error}");
    }
}

#[test]
fn an_actor_is_not_taken_for_a_world() {
    assert_eq!(refusal(Format::Postcard.read(ACTOR_BINARY).unwrap()), RestoreError::Damaged);
    assert!(Format::Json.read::<SavedWorld>(ACTOR_JSON).unwrap_err().contains("missing field `saved_world`"));
    assert!(Format::Json.read::<SavedActor>(WORLD_JSON).unwrap_err().contains("missing field `saved_actor`"));
}

#[test]
fn a_misspelt_key_is_not_taken_for_a_missing_value() {
    let text = str::from_utf8(WORLD_JSON).unwrap().replacen("\"expires\"", "\"expirez\"", 1);
    assert!(
        Format::Json.read::<SavedWorld>(text.as_bytes()).unwrap_err().contains("unknown field `expirez`")
    );
}

#[test]
fn a_newer_save_says_so_whatever_its_layout() {
    let saves: [(Format, &[u8]); 6] = [
        (Format::Json, br#"{ "format_version": 99, "saved_world": [true], "saved_under": {}, "more": 1 }"#),
        (Format::Json, br#"{ "added": [], "format_version": 99 }"#),
        (Format::Ron, b"(format_version: 99, saved_world: Packed(zip: [1, 2], by: Some(Us)))"),
        (Format::Toml, b"format_version = 99\n[saved_world]\nactors = 'many'"),
        (Format::Postcard, &[99, 3, 9, 9, 9]),
        (Format::Postcard, &[99, 200]),
    ];
    let message = "the save has format version 99, and this release reads up to version 2";
    for (format, bytes) in saves {
        let saved: SavedWorld = format.read(bytes).unwrap();
        assert_eq!(serde_json::to_string(&saved).unwrap_err().to_string(), message);
        assert_eq!(refusal(saved).to_string(), message);
        let refusal = World::new(rules(), 0).restore_actor(format.read::<SavedActor>(bytes).unwrap());
        assert!(matches!(refusal, Err(RestoreError::UnknownVersion { version: 99, .. })));
    }
}

#[test]
fn what_follows_a_newer_binary_save_can_still_be_read() {
    let (saved, gold): (SavedWorld, u8) = Format::Postcard.read(&[99, 3, 9, 9, 9, 42]).unwrap();
    assert_eq!(gold, 42);
    assert!(matches!(refusal(saved), RestoreError::UnknownVersion { version: 99, .. }));
}

#[test]
fn more_effects_than_an_actor_can_hold_are_refused() {
    let mut saved: Value = Format::Json.read(WORLD_JSON).unwrap();
    saved["saved_world"]["footer"]["serial"] = json!(30_000);
    let effects = saved["saved_world"]["actors"][0]["effects"].as_array_mut().unwrap();
    let mut poison = effects[1].clone();
    effects.extend((10_000..30_000).map(|serial| {
        poison["serial"] = json!(serial);
        poison.clone()
    }));
    let error = refusal(serde_json::from_value(saved).unwrap());
    assert_eq!(error.to_string(), "the save is corrupt: actor 0 has more effects than an actor can");
}

#[test]
fn an_actor_at_its_last_turn_stays_there_and_can_be_saved_again() {
    let mut saved: Value = Format::Json.read(WORLD_JSON).unwrap();
    let actor = &mut saved["saved_world"]["actors"][2];
    (actor["turn"], actor["in_turn"]) = (json!((1_u64 << 63).to_string()), json!(false));
    let (mut world, _) =
        World::restore(rules(), serde_json::from_value::<SavedWorld>(saved).unwrap()).unwrap();
    let actor = world.actors().nth(2).unwrap().id();
    world.begin_turn(actor).unwrap();
    assert_eq!(World::restore(rules(), world.save()).unwrap().0, world);
}
