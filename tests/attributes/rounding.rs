//! Rounding agrees with a designer's decimal arithmetic.

use attr_core::prelude::*;

use crate::characters::{Stat, unit};

#[derive(AttributeData, Default)]
struct Whole {
    #[attribute(round = "down")]
    down: f32,
    #[attribute(round = "up")]
    up: f32,
    #[attribute(min = -9_999_999, max = 9_999_999)]
    nearest: i32,
    #[attribute]
    small: u8,
}

use WholeAttribute::*;

/// Hundredths rounded down, up and to the nearest, in integers.
fn rounded(hundredths: i32) -> [f32; 3] {
    let nearest = (hundredths.abs() + 50) / 100 * hundredths.signum();
    [hundredths.div_euclid(100), (hundredths + 99).div_euclid(100), nearest].map(|whole| whole as f32)
}

#[test]
fn a_hundred_less_sixty_percent_rounds_down_to_forty() {
    let mut stats = Attributes::new(&Whole { down: 100.0, ..Whole::default() });
    stats.add_modifier(Modifier::multi(Down, -0.6)).unwrap();
    assert_eq!(stats.get(Down), 40.0);
}

#[test]
fn every_base_and_whole_percentage_rounds_as_in_decimal() {
    for (percent, operator) in (-100..=200).zip([Operator::Multi, Operator::Compound].into_iter().cycle()) {
        let mut stats = Attributes::new(&Whole::default());
        let share = percent as f32 / 100.0;
        stats.add_modifiers([Down, Up, Nearest].map(|each| Modifier::new(each, operator, share))).unwrap();
        for base in (-50..=500).chain([1000, 12_300, 99_950, 1_000_000]) {
            let values = [Down, Up, Nearest].map(|each| {
                stats.set_base(each, base as f32).unwrap();
                stats.get(each)
            });
            assert_eq!(values, rounded(base * (100 + percent)), "{base} with {operator} {percent}%");
        }
    }
}

#[test]
fn a_formulas_result_rounds_as_in_decimal() {
    #[derive(AttributeData, Default)]
    struct Scaled {
        #[attribute]
        level: f32,
        #[attribute]
        rate: f32,
        #[attribute(round = "down", formula = level * rate)]
        down: f32,
        #[attribute(round = "up", formula = level * rate)]
        up: f32,
        #[attribute(formula = level * rate)]
        nearest: i16,
        #[attribute(max = level * rate)]
        capped: i16,
    }
    use ScaledAttribute::*;

    let mut stats = Attributes::new(&Scaled { capped: i16::MAX, ..Scaled::default() });
    for percent in 0..=200 {
        stats.set_base(Rate, percent as f32 / 100.0).unwrap();
        for level in (-50..=300).chain([1000, 4999, 12_300]) {
            stats.set_base(Level, level as f32).unwrap();
            let values = [Down, Up, Nearest].map(|each| stats.get(each));
            assert_eq!(values, rounded(level * percent), "{percent}% of {level}");
            assert_eq!(stats.get(Capped), values[0], "a maximum of {percent}% of {level}");
        }
    }
}

#[test]
fn an_f64_bound_rounds_as_in_decimal() {
    #[derive(AttributeData)]
    #[attribute(value = f64)]
    struct Precise {
        #[attribute]
        level: u8,
        #[attribute(max = level * 0.57)]
        capped: u8,
    }
    assert_eq!(Attributes::new(&Precise { level: 100, capped: 99 }).get(PreciseAttribute::Capped), 57.0);
}

#[test]
fn an_amount_of_any_size_counts_as_the_decimal_that_was_typed() {
    for hundredths in (0..4000).chain((4000..13_000_000).step_by(1009)) {
        let typed = (f64::from(hundredths) / 100.0) as f32;
        let mut stats = Attributes::new(&Whole { down: typed, up: typed, ..Whole::default() });
        stats.add_modifiers([Down, Up].map(|each| Modifier::multi(each, 99.0))).unwrap();
        assert_eq!([stats.get(Down), stats.get(Up)], [hundredths as f32; 2], "100 × {typed}");
    }
}

#[test]
fn a_true_fraction_is_not_mistaken_for_rounding_error() {
    let mut stats = Attributes::new(&Whole { down: 40.0, up: 40.0, ..Whole::default() });
    stats.add_modifiers([Modifier::add(Down, -0.000_001), Modifier::add(Up, 0.000_001)]).unwrap();
    assert_eq!((stats.get(Down), stats.get(Up)), (39.0, 41.0));
}

#[test]
fn rounding_happens_once_after_the_last_layer() {
    let mut stats = Attributes::new(&Whole { down: 1.0, ..Whole::default() });
    stats.add_modifiers([Modifier::add(Down, 0.5), Modifier::multi(Down, 1.0).in_layer(1)]).unwrap();
    assert_eq!(stats.get(Down), 3.0);
}

#[test]
fn an_integer_stops_at_the_ends_of_its_type() {
    let mut stats = Attributes::new(&Whole::default());
    stats.add_modifier(Modifier::add(Small, -1.0)).unwrap();
    assert_eq!(stats.get(Small), 0.0);
    stats.add_modifier(Modifier::add(Small, 1000.0)).unwrap();
    assert_eq!(stats.get(Small), 255.0);
}

#[test]
fn terms_that_cancel_in_decimal_leave_nothing() {
    let mut stats = unit(100.0);
    stats.add_modifiers([Modifier::multi(Stat::Power, 0.1), Modifier::add(Stat::Power, -110.0)]).unwrap();
    assert_eq!(stats.get(Stat::Power), 0.0);
}
