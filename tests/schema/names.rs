//! The attribute enum, and look-up by name.

use std::fmt;

use attr_core::prelude::*;

use crate::hero::{Stat, hero};

#[test]
fn variants_are_listed_counted_and_named() {
    assert_eq!((Stat::COUNT, Stat::ALL[1]), (5, Stat::MaxHealth));
    assert_eq!((Stat::Health.index(), Stat::Health.name()), (2, "Health"));
    assert_eq!(format!("{:>6}", Stat::Luck), "  Luck");
}

#[test]
fn an_index_is_a_place_whatever_the_discriminant() {
    #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
    enum Sparse {
        Err = 40,
        Value = -3,
    }
    #[derive(AttributeData)]
    #[attribute(types = Sparse)]
    struct Holder {
        #[attribute]
        value: f32,
    }
    assert_eq!([Sparse::Err.index(), Sparse::Value.index()], [0, 1]);
    assert_eq!(Holder { value: 2.0 }.get(Sparse::Value), Some(2.0));
}

#[test]
fn parsing_ignores_case_spaces_and_punctuation() {
    for name in ["MaxHealth", "max_health", "Max Health", "MAXHEALTH"] {
        assert_eq!(name.parse(), Ok(Stat::MaxHealth));
    }
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    let error = |name: &str| name.parse::<Stat>().unwrap_err();
    assert_eq!(error("MaxHelth").to_string(), "unknown attribute `MaxHelth`; did you mean `MaxHealth`?");
    assert_eq!(error("Charisma").suggestion(), None);
    assert_eq!(error("").suggestion(), None);
}

#[test]
fn display_and_from_str_can_be_the_users_own() {
    #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
    #[attribute(display = false, from_str = false)]
    enum Own {
        Speed,
    }
    impl fmt::Display for Own {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("Tempo")
        }
    }
    impl std::str::FromStr for Own {
        type Err = ();
        fn from_str(_: &str) -> Result<Self, ()> {
            Err(())
        }
    }
    assert_eq!((Own::Speed.to_string(), "Speed".parse::<Own>()), ("Tempo".into(), Err(())));
    assert_eq!(Own::from_name("speed"), Ok(Own::Speed));
}

#[test]
fn a_field_answers_to_its_name_its_variant_and_its_alias() {
    let mut hero = hero();
    hero.set_named("vit", 8.0).unwrap();
    for name in ["vitality", "Vitality", "VIT"] {
        assert_eq!(hero.get_named(name), Ok(8.0));
    }
    let error = hero.get_named("critcal rate").unwrap_err();
    assert_eq!(error.to_string(), "unknown attribute `critcal rate`; did you mean `CriticalRate`?");
}

#[derive(AttributeData)]
struct Sword {
    #[attribute]
    attack_speed: f32,
    #[attribute(type = "Damage")]
    power: u8,
}

#[test]
fn a_struct_with_no_types_has_its_enum_written() {
    assert_eq!(SwordAttribute::ALL, [SwordAttribute::AttackSpeed, SwordAttribute::Damage]);
    assert_eq!(Sword { attack_speed: 1.0, power: 3 }.get("damage".parse().unwrap()), Some(3.0));
}

#[test]
fn a_written_enum_goes_by_name_in_every_format() {
    let damage = SwordAttribute::Damage;
    assert_eq!(serde_json::to_string(&damage).unwrap(), "\"Damage\"");
    assert_eq!(ron::to_string(&damage).unwrap(), "Damage");
    assert_eq!(postcard::to_allocvec(&damage).unwrap(), b"\x06Damage");
    assert_eq!(serde_json::from_str("\"Damage\"").ok(), Some(damage));
    assert_eq!(ron::from_str("Damage"), Ok(damage));
    assert_eq!(postcard::from_bytes(b"\x06Damage"), Ok(damage));
    let error = serde_json::from_str::<SwordAttribute>("\"Damge\"").unwrap_err();
    assert!(error.to_string().starts_with("unknown attribute `Damge`; did you mean `Damage`?"));
}
