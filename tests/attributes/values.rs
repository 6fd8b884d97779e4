//! The value rule: operators, layers, groups and ranges.

use attr_core::prelude::*;

use crate::characters::{
    Stat::{self, *},
    unit,
};

const AURA: Group = Group::new(1);

fn power<const N: usize>(base: f32, modifiers: [Modifier<Stat>; N]) -> f32 {
    let mut stats = unit(base);
    for modifier in modifiers {
        stats.add_modifier(modifier).unwrap();
    }
    stats.get(Power)
}

#[test]
fn multi_scales_the_base_and_not_the_flat_bonus() {
    let mut stats = unit(100.0);
    assert_eq!(stats.get(Power), 100.0);
    let flat = stats.add_modifier(Modifier::add(Power, 25.0)).unwrap();
    assert_eq!(stats.get(Power), 125.0);
    stats.add_modifier(Modifier::multi(Power, 0.2)).unwrap();
    assert_eq!(stats.get(Power), 145.0);
    stats.remove_modifier(flat);
    assert_eq!((stats.get(Power), stats.base(Power)), (120.0, 100.0));
}

#[test]
fn operators_apply_in_the_rules_order_whenever_they_were_added() {
    let mut modifiers = [
        Modifier::multi(Power, 0.5),
        Modifier::add(Power, 10.0),
        Modifier::final_multi(Power, 0.1),
        Modifier::final_add(Power, 5.0),
    ];
    assert_eq!(power(100.0, modifiers), 181.0);
    modifiers.reverse();
    assert_eq!(power(100.0, modifiers), 181.0);
}

#[test]
fn shares_add_up() {
    assert_eq!(power(500.0, [Modifier::multi(Power, 0.1)]), 550.0);
    assert_eq!(power(500.0, [Modifier::multi(Power, 0.1); 2]), 600.0);
}

#[test]
fn compound_shares_multiply() {
    assert_eq!(power(100.0, [Modifier::compound(Power, 0.3), Modifier::compound(Power, 0.5)]), 195.0);
}

#[test]
fn no_factor_falls_below_zero() {
    assert_eq!(power(100.0, [Modifier::compound(Power, -1.5); 2]), 0.0);
    assert_eq!(power(100.0, [Modifier::multi(Power, -1.5), Modifier::add(Power, 7.0)]), 7.0);
    assert_eq!(power(100.0, [Modifier::final_multi(Power, -1.5), Modifier::final_add(Power, 7.0)]), 7.0);
}

#[test]
fn minecrafts_three_operations_have_their_operators() {
    let with = |operator| power(3.0, [2.0, 4.0].map(|amount| Modifier::new(Power, operator, amount)));
    assert_eq!([Operator::Add, Operator::FinalMulti, Operator::Compound].map(with), [9.0, 21.0, 45.0]);
}

#[test]
fn the_newest_set_wins_and_the_older_one_returns() {
    let mut stats = unit(100.0);
    stats.add_modifier(Modifier::set(Power, 9.0).in_group(AURA)).unwrap();
    let newest = stats.add_modifier(Modifier::set(Power, 1.0).in_group(AURA)).unwrap();
    stats.add_modifier(Modifier::final_add(Power, 50.0)).unwrap();
    assert_eq!(stats.get(Power), 1.0);
    stats.remove_modifier(newest);
    assert_eq!(stats.get(Power), 9.0);
}

#[test]
fn at_least_follows_set_and_at_most_follows_at_least() {
    let (set, floor) = (Modifier::set(Power, 1.0), Modifier::at_least(Power, 30.0));
    assert_eq!(power(100.0, [floor, set]), 30.0);
    assert_eq!(power(100.0, [Modifier::at_most(Power, 20.0), floor, set]), 20.0);
    assert_eq!(power(100.0, [floor, Modifier::at_most(Power, 200.0)]), 100.0);
}

#[test]
fn the_range_has_the_last_word() {
    let mut stats = unit(0.0);
    stats.add_modifiers([Modifier::at_least(Crit, 5.0), Modifier::set(Speed, -5.0)]).unwrap();
    assert_eq!((stats.get(Crit), stats.get(Speed)), (1.0, 0.0));
}

#[test]
fn a_lower_layers_result_is_the_next_ones_base() {
    assert_eq!(power(100.0, [Modifier::multi(Power, 0.5), Modifier::add(Power, 10.0).in_layer(-1)]), 165.0);
    let ends = [Modifier::add(Power, 1.0).in_layer(i8::MAX), Modifier::set(Power, 5.0).in_layer(i8::MIN)];
    assert_eq!(power(100.0, ends), 6.0);
}

#[test]
fn the_range_does_not_apply_between_layers() {
    let mut stats = unit(0.0);
    stats.add_modifiers([Modifier::add(Speed, 1200.0), Modifier::multi(Speed, -0.5).in_layer(1)]).unwrap();
    assert_eq!(stats.get(Speed), 800.0);
}

#[test]
fn the_runner_up_in_a_group_takes_over() {
    let mut stats = unit(0.0);
    let [strong, _] =
        [-0.4, -0.2].map(|slow| stats.add_modifier(Modifier::multi(Speed, slow).in_group(AURA)).unwrap());
    assert_eq!(stats.get(Speed), 240.0);
    stats.remove_modifier(strong);
    assert_eq!(stats.get(Speed), 320.0);
}

#[test]
fn a_group_counts_its_largest_bonus_and_its_largest_penalty() {
    let amounts = [5.0, -1.0, 20.0, -3.0, 20.0];
    assert_eq!(power(100.0, amounts.map(|amount| Modifier::add(Power, amount).in_group(AURA))), 117.0);
}

#[test]
fn a_group_counts_its_tightest_limit() {
    let limits =
        |operator| [-5.0, 30.0, 20.0].map(|limit| Modifier::new(Power, operator, limit).in_group(AURA));
    assert_eq!(power(-100.0, limits(Operator::AtLeast)), 30.0);
    assert_eq!(power(100.0, limits(Operator::AtMost)), -5.0);
}

#[test]
fn only_the_same_attribute_layer_operator_and_group_compete() {
    let modifiers = [
        Modifier::add(Speed, 64.0).in_group(AURA),
        Modifier::add(Power, 1.0).in_group(AURA),
        Modifier::add(Power, 2.0).in_group(AURA).in_layer(1),
        Modifier::final_add(Power, 4.0).in_group(AURA),
        Modifier::add(Power, 8.0).in_group(Group::new(0)),
        Modifier::add(Power, 16.0),
    ];
    assert_eq!(power(0.0, modifiers), 31.0);
}

#[test]
fn a_million_buffs_leave_no_drift() {
    let mut stats = unit(1.0);
    for _ in 0..1_000_000 {
        let buff = stats.add_modifier(Modifier::multi(Power, 0.05)).unwrap();
        stats.remove_modifier(buff);
    }
    assert_eq!(stats.get(Power), 1.0);
}

#[test]
fn a_buff_past_the_cap_takes_nothing_with_it() {
    let mut stats = unit(0.0);
    let buff = stats.add_modifier(Modifier::add(Crit, 0.9)).unwrap();
    assert_eq!(stats.get(Crit), 1.0);
    stats.remove_modifier(buff);
    assert_eq!(stats.get(Crit), 0.25);
}

#[test]
fn a_buff_applies_to_a_new_base() {
    let mut stats = unit(100.0);
    stats.add_modifier(Modifier::multi(Power, 0.5)).unwrap();
    stats.set_base(Power, 200.0).unwrap();
    assert_eq!(stats.get(Power), 300.0);
}

#[test]
fn sums_keep_what_an_f32_would_lose() {
    assert_eq!(power(0.0, [1e8, 1.0, -1e8].map(|amount| Modifier::add(Power, amount))), 1.0);
}

#[test]
fn constant_bounds_hold_for_the_base_too() {
    let mut stats = unit(0.0);
    stats.set_base(Speed, 5000.0).unwrap();
    stats.add_modifier(Modifier::multi(Speed, -0.5)).unwrap();
    assert_eq!((stats.base(Speed), stats.get(Speed)), (1000.0, 500.0));
}

#[test]
fn an_overflow_saturates() {
    let huge = Modifier::compound(Power, f32::MAX);
    assert_eq!(power(f32::MAX, [Modifier::add(Power, f32::MAX)]), f32::MAX);
    assert_eq!(power(-1.0, [huge; 20]), f32::MIN);
    assert_eq!(power(0.0, [huge; 20]), 0.0);
}

#[test]
fn an_f64_runtime_keeps_its_digits_and_saturates_too() {
    #[derive(AttributeData)]
    #[attribute(value = f64)]
    struct Idle {
        #[attribute]
        gold: f64,
    }
    let gold = IdleAttribute::Gold;
    let mut stats = Attributes::new(&Idle { gold: 1e15 });
    stats.add_modifier(Modifier::add(gold, 1.0)).unwrap();
    assert_eq!(stats.get(gold), 1_000_000_000_000_001.0);
    stats.add_modifiers([Modifier::multi(gold, f64::MAX); 2]).unwrap();
    assert_eq!(stats.get(gold), f64::MAX);
    stats.add_modifier(Modifier::compound(gold, -1.0)).unwrap();
    assert_eq!(stats.get(gold), 0.0);
}

#[test]
fn zero_has_no_sign() {
    assert_eq!(power(-0.0, []).to_string(), "0");
    assert_eq!(power(1.0, [Modifier::set(Power, -0.0)]).to_string(), "0");
}
