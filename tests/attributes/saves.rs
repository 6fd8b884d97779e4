//! `save` and `restore`.

use attr_core::{
    attributes::{RestoreError, RestoreReport, SavedAttributes},
    prelude::*,
};
use serde_json::{Value, json};

use crate::characters::{
    Hero, RING,
    Stat::{self, *},
    Unit, hero_with_ring, pools, unit, wear_ring,
};

/// Players have saves like this one. It must load for ever, so it is never edited.
const VERSION_1: &str = include_str!("save_v1.json");

type Restored<K> = Result<(Attributes<K>, RestoreReport), RestoreError>;

/// Restores the fixture with the value at `pointer` replaced.
fn edited(pointer: &str, value: Value) -> Restored<Stat> {
    let mut saved: Value = serde_json::from_str(VERSION_1).unwrap();
    *saved.pointer_mut(pointer).unwrap() = value;
    Attributes::restore::<Hero>(serde_json::from_value::<SavedAttributes>(saved).unwrap())
}

fn fixture() -> SavedAttributes {
    serde_json::from_str(VERSION_1).unwrap()
}

fn clean<T: AttributeData<Attribute = Stat>>(saved: SavedAttributes) -> Attributes<Stat> {
    let (stats, report) = Attributes::restore::<T>(saved).unwrap();
    assert!(report.is_clean(), "{report}");
    stats
}

#[test]
fn an_item_is_not_baked_into_the_saved_base() {
    let mut stats = unit(100.0);
    let item = stats.add_modifier(Modifier::add(Power, 50.0)).unwrap();
    let mut loaded = clean::<Unit>(stats.save());
    assert_eq!(loaded.get(Power), 150.0);
    assert!(loaded.remove_modifier(item).is_some());
    assert_eq!(loaded.get(Power), 100.0);
}

#[test]
fn a_pool_that_an_item_enlarged_loads_full() {
    let loaded = clean::<Hero>(hero_with_ring(26.0, 20.0, 6.0).save());
    assert_eq!((pools(&loaded), loaded.get(MaxHealth)), ([26.0; 3], 26.0));
    assert!(loaded.changed().is_empty());
}

#[test]
fn saving_with_an_item_off_does_not_heal() {
    let mut stats = hero_with_ring(50.0, 100.0, 20.0);
    stats.remove_source(RING);
    let mut loaded = clean::<Hero>(stats.save());
    wear_ring(&mut loaded, 20.0);
    assert_eq!(pools(&loaded), [50.0; 3]);
}

#[test]
fn a_handle_that_was_stale_stays_stale() {
    let mut stats = unit(100.0);
    let stale = stats.add_modifier(Modifier::add(Power, 1.0)).unwrap();
    stats.remove_modifier(stale);
    let mut loaded = clean::<Unit>(stats.save());
    loaded.add_modifier(Modifier::add(Power, 2.0)).unwrap();
    assert_eq!(loaded.remove_modifier(stale), None);
}

#[test]
fn a_version_1_save_loads() {
    let mut stats = clean::<Hero>(fixture());
    assert_eq!((pools(&stats), stats.get(MaxHealth)), ([60.0, 45.0, 60.0], 150.0));
    stats.remove_source(RING);
    assert_eq!(stats.get(MaxHealth), 132.0);
    stats.remove_modifier(serde_json::from_str("1").unwrap()).unwrap();
    stats.set_base(MaxHealth, 190.0).unwrap();
    assert_eq!((pools(&stats), stats.get(MaxHealth)), ([60.0, 63.0, 70.0], 210.0));
}

#[test]
fn the_format_is_still_that_of_version_1() {
    let saved = serde_json::to_value(clean::<Hero>(fixture()).save()).unwrap();
    assert_eq!(saved, serde_json::from_str::<Value>(VERSION_1).unwrap());
}

#[test]
fn a_save_survives_text_and_binary_formats() {
    let saved = fixture();
    let copies: [SavedAttributes; 3] = [
        ron::from_str(&ron::to_string(&saved).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(&saved).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
    ];
    for copy in copies {
        assert_eq!(copy, saved);
    }
}

#[test]
fn running_out_of_handles_is_an_error() {
    let (mut stats, _) = edited("/next_id", json!(u32::MAX - 1)).unwrap();
    stats.add_modifier(Modifier::add(Vitality, 1.0)).unwrap();
    let before = stats.clone();
    assert_eq!(stats.add_modifier(Modifier::add(Vitality, 1.0)), Err(AttributeError::OutOfHandles));
    assert_eq!(stats, before);
}

#[test]
fn an_effects_source_is_not_the_games_source_of_that_number() {
    let (mut stats, _) =
        edited("/attributes/3/state/value/modifiers/1/source", json!({ "effect": 7 })).unwrap();
    assert_eq!((stats.remove_source(RING), stats.get(MaxHealth)), (0, 150.0));
}

#[test]
fn a_save_loads_into_a_struct_that_has_changed_and_reports_how() {
    #[derive(AttributeData)]
    #[attribute(alias = "Hero")]
    struct Champion {
        #[attribute(default = 3)]
        luck: u8,
        #[attribute(alias = "Vitality", min = 5)]
        toughness: u8,
        #[attribute(formula = max_health + 20.0 * toughness)]
        max_health: f32,
        #[attribute(max = max_health, pool = "keep_ratio")]
        mana: f32,
        #[attribute(max = 40, pool)]
        health: f32,
        #[attribute(max = toughness, pool)]
        rage: f32,
    }
    let (stats, report) = Attributes::restore::<Champion>(fixture()).unwrap();
    assert_eq!(stats.iter().map(|(_, value)| value).collect::<Vec<_>>(), [3.0, 5.0, 250.0, 75.0, 40.0, 5.0]);
    assert_eq!(
        report.to_string(),
        "`Stamina` is no longer an attribute
Luck was not saved and has its default
Toughness was saved as 2 and is now 5
Mana was saved as 45 and is now 75
Health was saved as 60 and is now 40
Rage was not saved and has its default"
    );
}

#[test]
fn modifiers_that_are_lost_are_reported() {
    #[derive(AttributeData)]
    #[attribute(name = "Unit")]
    struct Later {
        #[attribute(max = 500, pool)]
        power: f32,
        #[attribute]
        crit: f32,
    }
    let mut stats = unit(100.0);
    stats.add_modifiers([Power, Speed, Speed].map(|each| Modifier::add(each, 1.0))).unwrap();
    let (later, report) = Attributes::restore::<Later>(stats.save()).unwrap();
    assert_eq!((later.get(LaterAttribute::Power), later.modifiers().len()), (100.0, 0));
    assert_eq!(
        report.to_string(),
        "`Speed` is no longer an attribute, and its 2 modifiers were dropped
Power is now a pool, and its modifier was dropped"
    );
}

#[test]
fn a_save_that_cannot_be_right_is_refused_with_the_cause() {
    let cases = [
        ("/version", json!(2), "format version 2"),
        ("/holder", json!("Monster"), "the save is of `Monster`, not `Hero`"),
        ("/attributes/1/name", json!("Health"), "`Health` appears twice"),
        ("/attributes/0/state/pool/level/min", json!(200), "`Health` lies outside its own limits"),
        ("/attributes/1/state/pool/anchor/keep_ratio/max", json!(0), "`Mana` lies outside its own limits"),
        ("/next_id", json!(2), "whose handle was never issued"),
        ("/attributes/3/state/value/modifiers/0/id", json!(2), "with another one's handle"),
    ];
    for (pointer, value, cause) in cases {
        let message = edited(pointer, value).unwrap_err().to_string();
        assert!(message.contains(cause), "{pointer}: {message}");
    }
    let text = ron::to_string(&fixture()).unwrap().replace("0.25", "NaN");
    let error = Attributes::restore::<Hero>(ron::from_str::<SavedAttributes>(&text).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the save is corrupt: `MaxHealth` holds NaN or infinity");
}

#[test]
fn a_damaged_save_is_refused_or_gives_values_in_range() {
    let bytes = postcard::to_allocvec(&fixture()).unwrap();
    let mut loads = 0;
    for (place, byte) in (0..bytes.len()).flat_map(|place| [0, 1, 0x7f, 0xef, 0xff].map(|byte| (place, byte)))
    {
        let mut damaged = bytes.clone();
        damaged[place] = byte;
        let Ok(saved) = postcard::from_bytes::<SavedAttributes>(&damaged) else { continue };
        let Ok((mut stats, _)) = Attributes::restore::<Hero>(saved) else { continue };
        wear_ring(&mut stats, 20.0);
        for (attribute, value) in stats.iter() {
            let (low, high) = stats.limits(attribute);
            assert!((low..=high).contains(&value), "{attribute} is {value} with {byte} at {place}");
        }
        loads += 1;
    }
    assert!(loads > 100);
}
