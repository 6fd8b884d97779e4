//! Reading, writing and validating a struct's bases.

use attr_core::{prelude::*, schema::RangeFault};

use crate::hero::{Hero, Stat, hero};

#[test]
fn a_setter_stores_the_clamped_value() {
    let mut hero = hero();
    for (given, stored) in
        [(0.5, 0.5), (7.0, 1.0), (-7.0, 0.0), (f32::INFINITY, 1.0), (f32::NEG_INFINITY, 0.0)]
    {
        hero.set_critical_rate(given);
        assert_eq!(hero.critical_rate, stored);
    }
    hero.set_max_health(f32::INFINITY);
    assert_eq!(hero.max_health, f32::MAX);
}

#[test]
fn a_setter_ignores_nan() {
    let mut hero = hero();
    hero.set_critical_rate(f32::NAN);
    assert_eq!(hero.critical_rate, 0.25);
}

#[test]
fn a_checked_setter_refuses_and_changes_nothing() {
    let mut changed = hero();
    let error = changed.try_set_critical_rate(1.5).unwrap_err();
    assert_eq!(error.to_string(), "CriticalRate is 1.5, above its maximum of 1");
    assert_eq!(changed.try_set_critical_rate(f32::NAN).unwrap_err().fault, RangeFault::NotANumber);
    assert_eq!(changed.try_set_health(151.0).unwrap_err().fault, RangeFault::Above(150.0));
    assert_eq!(changed.try_set_max_health(0.0).unwrap_err().fault, RangeFault::Below(1.0));
    assert!(changed.try_set_max_health(f32::INFINITY).is_err());
    assert_eq!(changed, hero());
    changed.try_set_vitality(99).unwrap();
    assert_eq!(changed.vitality, 99);
}

#[test]
fn a_struct_literal_cannot_leak_a_value_out_of_range() {
    let hero = Hero { vitality: 200, critical_rate: -3.0, health: 1e9, ..hero() };
    assert_eq!((hero.vitality(), hero.critical_rate(), hero.health()), (99, 0.0, 100.0 + 990.0));
}

#[test]
fn a_getter_gives_the_base_and_not_the_formula() {
    assert_eq!(hero().max_health(), 100.0);
}

#[test]
fn a_stored_nan_reads_as_the_default_or_else_zero_clamped() {
    let hero = Hero { critical_rate: f32::NAN, max_health: f32::NAN, ..hero() };
    assert_eq!((hero.critical_rate(), hero.max_health()), (0.05, 1.0));
}

#[test]
fn a_moving_bound_is_the_other_fields_result() {
    let mut hero = hero();
    hero.set_health(1000.0);
    assert_eq!(hero.health(), 150.0);
    hero.set_vitality(1);
    assert_eq!(hero.health(), 110.0);
}

#[test]
fn a_decimal_bound_admits_the_same_decimal() {
    #[derive(AttributeData)]
    struct Rates {
        #[attribute(min = 0.1, max = 0.7)]
        rate: f32,
    }
    let mut rates = Rates { rate: 0.5 };
    for rate in [0.1, 0.7] {
        rates.try_set_rate(rate).unwrap();
        assert_eq!(rates.rate(), rate);
    }
    assert!(rates.try_set_rate(0.7_f32.next_up()).is_err());
    assert!(rates.try_set_rate(0.1_f32.next_down()).is_err());
}

#[test]
fn a_large_integer_is_compared_exactly() {
    #[derive(AttributeData)]
    #[attribute(value = f64)]
    struct Bank {
        #[attribute(max = 1 << 53)]
        gold: u64,
    }
    let mut bank = Bank { gold: (1 << 53) + 1 };
    assert_eq!(bank.gold(), 1 << 53);
    assert!(bank.validate().is_err());
    assert!(bank.try_set_gold((1 << 53) + 1).is_err());
}

#[test]
fn an_integer_under_a_moving_bound_stops_where_the_runtime_is_exact() {
    #[derive(AttributeData)]
    struct Purse {
        #[attribute]
        capacity: f32,
        #[attribute(max = capacity)]
        gold: u32,
    }
    let purse = Purse { capacity: 1e9, gold: 20_000_001 };
    assert_eq!(purse.gold(), 1 << 24);
    assert!(purse.validate().is_err());
}

#[test]
fn validate_lists_every_field_out_of_range() {
    assert_eq!(hero().validate(), Ok(()));
    let error =
        Hero { health: 2000.0, vitality: 100, critical_rate: f32::NAN, ..hero() }.validate().unwrap_err();
    let faults: Vec<_> = error.errors().iter().map(|error| (error.field, error.fault)).collect();
    let expected = [
        ("health", RangeFault::Above(1090.0)),
        ("vitality", RangeFault::Above(99.0)),
        ("critical_rate", RangeFault::NotANumber),
    ];
    assert_eq!(faults, expected);
}

#[test]
fn validated_refuses_what_plain_serde_lets_through() {
    let text = |vitality| serde_json::to_string(&Hero { vitality, ..hero() }).unwrap();
    assert_eq!(serde_json::from_str::<Validated<Hero>>(&text(5)).unwrap().into_inner(), hero());
    assert!(serde_json::from_str::<Hero>(&text(100)).is_ok());
    let error = serde_json::from_str::<Validated<Hero>>(&text(100)).unwrap_err();
    assert_eq!(error.to_string(), "Vitality is 100, above its maximum of 99");
    assert_eq!(serde_json::to_string(&Validated::new(hero()).unwrap()).unwrap(), text(5));
}

#[test]
fn setting_by_attribute_clamps_and_rounds() {
    let mut hero = hero();
    hero.set(Stat::Vitality, 6.5).unwrap();
    hero.set(Stat::CriticalRate, 9.0).unwrap();
    assert_eq!((hero.get(Stat::Vitality), hero.critical_rate), (Some(7.0), 1.0));
    assert!(hero.set(Stat::Vitality, f32::NAN).is_err());
    let error = hero.try_set(Stat::Vitality, 2.5).unwrap_err();
    assert_eq!(error.to_string(), "Vitality is 2.5, but must be a whole number");
    assert_eq!(hero.vitality, 7);
}

#[test]
fn an_attribute_that_the_struct_lacks_is_an_error_to_write() {
    assert_eq!(hero().get(Stat::Luck), None);
    assert_eq!(hero().set(Stat::Luck, 1.0).unwrap_err().to_string(), "Hero has no attribute Luck");
}

#[test]
fn accessors_false_leaves_the_names_to_the_user() {
    #[derive(AttributeData)]
    struct Boots {
        #[attribute(max = 5, accessors = false)]
        speed: f32,
    }
    impl Boots {
        fn speed(&self) -> f32 {
            self.speed * 2.0
        }
    }
    let boots = Boots { speed: 9.0 };
    assert_eq!((boots.speed(), boots.get(BootsAttribute::Speed)), (18.0, Some(5.0)));
}
