//! Spending pools, and how they follow their maximum.

use attr_core::{attributes::PoolChange, prelude::*};

use crate::characters::{POOLS, RING, Stat::*, hero, hero_with_ring, pools, wear_ring};

/// What was requested, what was applied and what overflowed.
fn parts(change: Result<PoolChange<f32>, AttributeError>) -> [f32; 3] {
    let change = change.unwrap();
    [change.requested, change.applied, change.overflow]
}

#[test]
fn each_policy_follows_a_rising_maximum_in_its_own_way() {
    let mut stats = hero(50.0, 100.0);
    stats.set_base(MaxHealth, 200.0).unwrap();
    assert_eq!(pools(&stats), [50.0, 100.0, 150.0]);
}

#[test]
fn only_keep_ratio_falls_with_a_maximum_that_stays_above_it() {
    let mut stats = hero(50.0, 100.0);
    stats.set_base(MaxHealth, 60.0).unwrap();
    assert_eq!(pools(&stats), [50.0, 30.0, 50.0]);
    stats.set_base(MaxHealth, 20.0).unwrap();
    assert_eq!(pools(&stats), [20.0, 10.0, 20.0]);
}

#[test]
fn taking_an_item_off_and_on_does_not_heal() {
    let mut stats = hero_with_ring(50.0, 100.0, 20.0);
    for _ in 0..10 {
        stats.remove_source(RING);
        wear_ring(&mut stats, 20.0);
        assert_eq!((pools(&stats), stats.get(MaxHealth)), ([50.0; 3], 120.0));
    }
}

#[test]
fn a_share_survives_a_maximum_of_zero() {
    let mut stats = hero_with_ring(5.0, 0.0, 20.0);
    stats.remove_source(RING);
    assert_eq!(pools(&stats), [0.0; 3]);
    wear_ring(&mut stats, 20.0);
    assert_eq!(pools(&stats), [0.0, 5.0, 5.0]);
}

#[test]
fn swapping_items_in_a_batch_settles_pools_once() {
    let mut stats = hero_with_ring(110.0, 100.0, 20.0);
    let swapped = stats.batch(|batch| {
        batch.remove_source(RING);
        batch.add_modifier(Modifier::add(MaxHealth, 5.0))
    });
    swapped.unwrap();
    assert_eq!((pools(&stats), stats.get(MaxHealth)), ([105.0, 96.25, 105.0], 105.0));
}

#[test]
fn grow_owes_the_part_of_a_fall_that_clamping_did_not_take() {
    let mut stats = hero(90.0, 100.0);
    stats.set_base(MaxHealth, 70.0).unwrap();
    stats.spend(Stamina, 30.0).unwrap();
    let amounts = [76.0, 80.0, 100.0].map(|max| {
        stats.set_base(MaxHealth, max).unwrap();
        stats.get(Stamina)
    });
    assert_eq!(amounts, [40.0, 40.0, 60.0], "the fall of 30 took 20, so 10 are owed");
}

#[test]
fn a_refill_clears_the_debt_and_healing_to_full_does_not() {
    let mut healed = hero_with_ring(50.0, 100.0, 20.0);
    healed.remove_source(RING);
    let mut refilled = healed.clone();
    healed.add_to_pool(Stamina, 999.0).unwrap();
    refilled.refill(Stamina).unwrap();
    for (mut stats, expected) in [(healed, 100.0), (refilled, 120.0)] {
        wear_ring(&mut stats, 20.0);
        assert_eq!(stats.get(Stamina), expected);
    }
}

#[test]
fn a_batch_sets_and_refills_under_the_maximum_that_it_ends_with() {
    let mut stats = hero(50.0, 100.0);
    let outcome = stats.batch(|batch| {
        batch.set_base(Health, 180.0)?;
        batch.refill(Mana)?;
        batch.set_base(Stamina, 999.0)?;
        batch.set_base(MaxHealth, 200.0)
    });
    outcome.unwrap();
    assert_eq!(pools(&stats), [180.0, 200.0, 200.0]);
}

#[test]
fn every_write_reports_what_was_asked_applied_and_left_over() {
    for pool in POOLS {
        let mut stats = hero(50.0, 100.0);
        assert_eq!(parts(stats.add_to_pool(pool, 70.0)), [70.0, 50.0, 20.0]);
        assert_eq!(parts(stats.spend(pool, 20.0)), [-20.0, -20.0, 0.0]);
        assert_eq!(parts(stats.multiply_pool(pool, 0.25)), [-60.0, -60.0, 0.0]);
        assert_eq!(parts(stats.add_to_pool(pool, -50.0)), [-50.0, -20.0, -30.0]);
        assert_eq!(parts(stats.set_pool(pool, 30.0)), [30.0, 30.0, 0.0]);
        assert_eq!(parts(stats.refill(pool)), [70.0, 70.0, 0.0]);
        assert_eq!(parts(stats.multiply_pool(pool, 1.5)), [50.0, 0.0, 50.0]);
        assert_eq!(parts(stats.set_pool(pool, -5.0)), [-105.0, -100.0, -5.0]);
        assert_eq!(stats.get(pool), 0.0);
    }
}

#[test]
fn a_cost_that_cannot_be_paid_is_refused_whole() {
    let mut stats = hero(10.0, 100.0);
    assert_eq!([10.0, 10.5, -1.0].map(|cost| stats.can_spend(Mana, cost)), [true, false, false]);
    assert_eq!(stats.spend(Mana, 20.0).unwrap_err().to_string(), "needs 20 Mana, but has 10");
    assert!(matches!(stats.spend(Mana, -1.0), Err(AttributeError::NegativeCost { .. })));
    assert_eq!(stats, hero(10.0, 100.0));
}

#[test]
fn a_pool_can_pay_exactly_what_it_reads() {
    let mut stats = hero(1.0, 3.0);
    stats.set_base(MaxHealth, 100.0).unwrap();
    stats.spend(Mana, stats.get(Mana)).unwrap();
    assert_eq!(stats.get(Mana), 0.0);
}

#[test]
fn ten_costs_of_a_tenth_empty_a_pool_of_one() {
    let mut stats = hero(1.0, 1.0);
    for _ in 0..10 {
        stats.spend(Mana, 0.1).unwrap();
    }
    assert_eq!(stats.get(Mana), 0.0);
}

#[test]
fn small_gains_add_up_in_a_large_pool() {
    let mut stats = hero(10_000_000.0, 16_000_000.0);
    for _ in 0..100 {
        stats.add_to_pool(Health, 0.01).unwrap();
    }
    assert_eq!(stats.get(Health), 10_000_001.0);
}

#[test]
fn the_largest_loss_empties_a_pool_and_reports_what_it_held() {
    let mut stats = hero(20.0, 100.0);
    assert_eq!(parts(stats.add_to_pool(Health, f32::MIN)), [f32::MIN, -20.0, f32::MIN]);
    assert_eq!(stats.get(Health), 0.0);
}

#[test]
fn pools_take_no_modifiers_and_nothing_else_is_spent() {
    let mut stats = hero(50.0, 100.0);
    let modified = stats.add_modifier(Modifier::add(Health, 1.0));
    assert!(matches!(modified, Err(AttributeError::ModifierOnPool { .. })));
    assert_eq!(stats.spend(MaxHealth, 1.0).unwrap_err().to_string(), "MaxHealth is not a pool");
    assert!(matches!(stats.batch(|batch| batch.refill(Vitality)), Err(AttributeError::NotAPool { .. })));
    assert_eq!(stats, hero(50.0, 100.0));
}

#[derive(AttributeData, Default)]
struct Gunner {
    #[attribute(max = 30, pool)]
    ammo: u8,
    #[attribute(min = -50, max = 50, pool)]
    karma: f32,
}

#[test]
fn an_integer_pool_keeps_its_fraction() {
    let mut stats = Attributes::new(&Gunner { ammo: 10, karma: 0.0 });
    let reads = [0.4; 5].map(|gain| {
        stats.add_to_pool(GunnerAttribute::Ammo, gain).unwrap();
        stats.get(GunnerAttribute::Ammo)
    });
    assert_eq!(reads, [10.0, 11.0, 11.0, 12.0, 12.0]);
    assert_eq!(stats.base(GunnerAttribute::Ammo), 12.0);
}

#[test]
fn a_pool_pays_what_it_reads() {
    let mut stats = Attributes::new(&Gunner::default());
    stats.set_pool(GunnerAttribute::Ammo, 9.4).unwrap();
    assert_eq!(stats.spend(GunnerAttribute::Ammo, 10.0).unwrap_err().to_string(), "needs 10 Ammo, but has 9");
    stats.set_pool(GunnerAttribute::Ammo, 9.6).unwrap();
    assert_eq!(stats.spend(GunnerAttribute::Ammo, 10.0).unwrap().applied, -9.6);
    assert_eq!(stats.get(GunnerAttribute::Ammo), 0.0);
}

#[test]
fn a_pool_is_spent_down_to_its_minimum() {
    let mut stats = Attributes::new(&Gunner::default());
    assert!(stats.spend(GunnerAttribute::Karma, 51.0).is_err());
    stats.spend(GunnerAttribute::Karma, 50.0).unwrap();
    assert_eq!(stats.get(GunnerAttribute::Karma), -50.0);
}
