//! Handles, sources, batches, refusals, change tracking, and moving bases to and from structs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use attr_core::prelude::*;

use crate::characters::{
    Hero, RING,
    Stat::{self, *},
    Unit, hero, hero_with_ring, pools, unit,
};

fn changed(stats: &mut Attributes<Stat>) -> Vec<Stat> {
    stats.take_changed().iter().collect()
}

#[test]
fn a_stale_handle_removes_nothing() {
    let mut stats = unit(100.0);
    let modifier = Modifier::add(Power, 0.1).with_source(RING).in_layer(-3).in_group(Group::new(9));
    let stale = stats.add_modifier(modifier).unwrap();
    assert_eq!(stats.modifier(stale), Some(modifier));
    assert_eq!(stats.remove_modifier(stale), Some(modifier));

    let fresh = stats.add_modifier(modifier).unwrap();
    assert_ne!(fresh, stale);
    assert_eq!((stats.modifier(stale), stats.remove_modifier(stale)), (None, None));
    assert_eq!(stats.get(Power), 100.1);
}

#[test]
fn a_handle_is_good_for_a_clone_which_goes_its_own_way() {
    let mut stats = unit(100.0);
    let id = stats.add_modifier(Modifier::add(Power, 5.0)).unwrap();
    let mut reused = hero(1.0, 2.0);
    reused.clone_from(&stats);
    for mut copy in [stats.clone(), reused] {
        assert_eq!(copy, stats);
        assert!(copy.remove_modifier(id).is_some());
        assert_eq!((copy.get(Power), stats.get(Power)), (100.0, 105.0));
    }
}

#[test]
fn a_source_takes_only_its_own_modifiers_with_it() {
    let mut stats = unit(100.0);
    let (zero, last) = (Source::new(0), Source::new(u64::MAX));
    let modifiers = [
        Modifier::add(Power, 1.0).with_source(zero),
        Modifier::add(Power, 2.0),
        Modifier::add(Power, 4.0).with_source(last),
        Modifier::add(Speed, 8.0).with_source(zero),
    ];
    stats.add_modifiers(modifiers).unwrap();
    assert_eq!((stats.remove_source(zero), stats.remove_source(zero)), (2, 0));
    assert_eq!((stats.get(Power), stats.get(Speed)), (106.0, 400.0));
}

#[test]
fn modifiers_are_listed_by_attribute_then_layer_then_age() {
    let mut stats = unit(0.0);
    let modifiers = [
        Modifier::add(Speed, 1.0),
        Modifier::set(Power, 2.0),
        Modifier::add(Power, 3.0),
        Modifier::add(Power, 4.0).in_layer(-1),
    ];
    let added = modifiers.map(|modifier| (stats.add_modifier(modifier).unwrap(), modifier));
    assert_eq!(stats.modifiers().collect::<Vec<_>>(), [3, 1, 2, 0].map(|place| added[place]));
}

#[test]
fn nan_and_infinity_are_refused_and_change_nothing() {
    let mut stats = hero(50.0, 100.0);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let errors = [
            stats.set_base(MaxHealth, bad).err(),
            stats.add_modifier(Modifier::add(MaxHealth, bad)).err(),
            stats.batch(|batch| batch.set_base(Health, bad)).err(),
            stats.add_to_pool(Health, bad).err(),
            stats.spend(Health, bad).err(),
            stats.multiply_pool(Health, bad).err(),
            stats.set_pool(Health, bad).err(),
        ];
        assert!(
            errors.iter().all(|error| matches!(error, Some(AttributeError::NotFinite { .. }))),
            "{errors:?}"
        );
        assert!(!stats.can_spend(Health, bad));
    }
    assert_eq!(stats, hero(50.0, 100.0));
    assert!(stats.changed().is_empty());
}

#[test]
fn an_attribute_that_the_struct_lacks_reads_zero_and_refuses_writes() {
    let mut stats = unit(100.0);
    assert_eq!((stats.has(Luck), stats.get(Luck), stats.base(Luck)), (false, 0.0, 0.0));
    assert_eq!(stats.set_base(Luck, 1.0).unwrap_err().to_string(), "Unit has no attribute Luck");
    assert!(matches!(stats.add_modifier(Modifier::add(Luck, 1.0)), Err(AttributeError::Missing { .. })));
    assert!(matches!(stats.refill(Health), Err(AttributeError::Missing { .. })));
    assert_eq!(stats, unit(100.0));
    assert_eq!(stats.iter().collect::<Vec<_>>(), [(Power, 100.0), (Speed, 400.0), (Crit, 0.25)]);
}

#[test]
fn a_struct_literal_cannot_start_a_value_out_of_range() {
    let stats = Attributes::new(&Unit { power: f32::INFINITY, speed: f32::NAN, crit: 7.0 });
    assert_eq!([Power, Speed, Crit].map(|each| stats.get(each)), [f32::MAX, 0.0, 1.0]);
    assert_eq!(pools(&hero(500.0, 100.0)), [100.0; 3]);
}

#[test]
fn several_modifiers_are_added_all_or_none() {
    let mut stats = hero(50.0, 100.0);
    let item = [Modifier::add(MaxHealth, -80.0), Modifier::add(Vitality, 1.0), Modifier::add(Luck, 1.0)];
    assert!(stats.add_modifiers(item).is_err());
    assert_eq!(stats, hero(50.0, 100.0));
    assert!(stats.changed().is_empty());
}

#[test]
fn a_batch_returns_its_result_and_is_no_transaction() {
    let mut stats = unit(100.0);
    let outcome = stats.batch(|batch| {
        batch.set_base(Power, batch.base(Power) + 1.0)?;
        batch.set_base(Power, batch.base(Power) + 1.0)?;
        batch.set_base(Luck, 1.0)
    });
    assert!(matches!(outcome, Err(AttributeError::Missing { .. })));
    assert_eq!(stats.get(Power), 102.0);
}

#[test]
fn a_batch_that_panics_still_settles() {
    let mut stats = hero(50.0, 100.0);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        stats.batch(|batch| {
            batch.set_base(Vitality, 2.0).unwrap();
            panic!("the game's own fault");
        })
    }));
    assert!(outcome.is_err());
    assert_eq!(stats.get(MaxHealth), 120.0);
}

#[test]
fn changed_holds_the_values_that_moved_until_it_is_taken() {
    let mut stats = hero(50.0, 100.0);
    assert_eq!(changed(&mut stats), []);
    stats.set_base(Vitality, 2.0).unwrap();
    let set = stats.changed();
    assert_eq!((set.len(), set.contains(Mana), set.contains(Health)), (4, true, false));
    assert_eq!(changed(&mut stats), [Vitality, MaxHealth, Mana, Stamina]);

    stats.add_modifier(Modifier::at_most(Vitality, 50.0)).unwrap();
    assert_eq!(changed(&mut stats), []);
    stats.spend(Health, 1.0).unwrap();
    assert_eq!(changed(&mut stats), [Health]);
}

#[test]
fn a_level_up_replaces_bases_and_keeps_modifiers() {
    let mut stats = hero_with_ring(60.0, 100.0, 20.0);
    stats.set_bases(&Hero { max_health: 200.0, vitality: 2, ..Hero::default() }).unwrap();
    assert_eq!(stats.get(MaxHealth), 240.0);
    assert_eq!(pools(&stats), [60.0, 120.0, 180.0]);

    let before = stats.clone();
    assert!(stats.set_bases(&Unit::default()).is_err());
    assert_eq!(stats, before);
}

#[test]
fn a_struct_gets_the_bases_back_without_modifiers() {
    let mut stats = hero_with_ring(140.0, 100.0, 50.0);
    stats.set_base(Vitality, 2.0).unwrap();
    stats.set_pool(Mana, 7.5).unwrap();
    let mut data = Hero::default();
    stats.write_bases(&mut data);
    assert_eq!(data, Hero { health: 120.0, mana: 7.5, stamina: 120.0, max_health: 100.0, vitality: 2 });
}

#[test]
fn an_items_row_becomes_modifiers_under_one_source() {
    let mut stats = unit(100.0);
    let sword = Unit { power: 15.0, speed: 0.0, crit: 0.1 };
    stats.add_modifiers(Modifier::from_data(&sword, Operator::Add, RING)).unwrap();
    assert_eq!((stats.get(Power), stats.get(Crit)), (115.0, 0.35));
    assert_eq!(stats.remove_source(RING), 2);
    assert_eq!((stats.get(Power), stats.get(Crit)), (100.0, 0.25));
}

#[test]
fn characters_can_be_shared_between_threads() {
    let stats = unit(100.0);
    let copy = std::thread::scope(|scope| scope.spawn(|| stats.clone()).join().unwrap());
    assert_eq!(copy, stats);
}
