//! Amounts as a world works them out, and the number types that they end up in.

use attr_core::{files::Loader, prelude::*};

use crate::harness::{FIGHTER, Stat::*, duel, give, lines, secs};

#[test]
fn a_magnitude_is_a_number_a_table_a_given_value_or_a_formula() {
    for (amount, level, expected) in [
        ("7", 1, 7.0),
        ("[1, 2, 3]", 0, 1.0),
        ("[1, 2, 3]", 2, 2.0),
        ("[1, 2, 3]", u32::MAX, 3.0),
        ("'given.power'", 1, 12.0),
        ("'20 + 0.5 * source.Attack'", 1, 35.0),
        ("'if(target.Attack < source.Attack, level, 0) + stacks'", 4, 5.0),
        ("'clamp(floor(pow(1.5, level)), min(1, 2), max(4, 9))'", 4, 5.0),
        ("'0 / (level - 1)'", 1, 0.0),
        ("'pow(10, 300 * level)'", 1, f32::MAX),
        ("'-pow(10, 300 * level)'", 9, f32::MIN),
    ] {
        let change = format!("attribute = 'Regen', amount = {amount}");
        let modifier = format!("attribute = 'Armour', amount = {amount}");
        let (mut world, hero, foe) = duel(&format!(
            "effects.it = {{ duration = 1, modifiers = {{ {modifier} }}, on_apply.change = {{ {change} }} }}"
        ));
        world.attributes_mut(foe).unwrap().set_base(Attack, 30.0).unwrap();
        world.apply(hero, "it", Cause::by(foe).level(level).given("power", 12.0)).unwrap();
        assert_eq!(
            [world.get(hero, Armour), world.get(hero, Regen)],
            [Ok(expected), Ok(expected)],
            "{amount}"
        );
    }
}

#[test]
fn a_missing_value_is_an_error_even_if_only_a_later_effect_reads_it() {
    let (mut world, hero, _) = duel(
        "[effects]
        blast.on_apply.damage = 'given.power'
        fuse = { duration = 1, on_expire.apply = 'blast' }
        trap.on_apply.apply = { effect = 'fuse', given.power = '2 * level' }",
    );
    assert_eq!(world.apply(hero, "fuse", ()), Err(WorldError::MissingGiven("power".into())));
    assert_eq!(
        world.apply(hero, "fuse", Cause::new().given("power", f64::NAN)),
        Err(WorldError::NotFinite("given number"))
    );
    assert_eq!(lines(&mut world), [""; 0]);
    world.apply(hero, "fuse", Cause::new().given("power", 10.0)).unwrap();
    give(&mut world, hero, "trap");
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Health), Ok(88.0));
}

#[test]
fn durations_periods_and_chances_are_magnitudes() {
    let (mut world, hero, foe) = duel(
        "effects.it = { duration = '2 * level', period = '5 / source.Speed', chance = [0, 1], on_tick.damage = 1 }",
    );
    assert_eq!(world.apply(hero, "it", foe).unwrap().id(), None);
    world.apply(hero, "it", Cause::by(foe).level(3)).unwrap();
    world.advance(secs(60.0));
    assert_eq!(world.get(hero, Health), Ok(88.0));
}

#[test]
fn a_chance_comes_up_about_as_often_as_it_says_and_follows_the_seed() {
    let rules = duel("effects.it.chance = '25%'").0.rules().clone();
    let rolls = |seed| {
        let mut world = World::new(rules.clone(), seed);
        let hero = world.spawn(&FIGHTER, Team(0)).unwrap();
        (0..2000).map(|_| world.apply(hero, "it", ()).unwrap().id().is_some()).collect::<Vec<_>>()
    };
    assert!((440..560).contains(&rolls(1).into_iter().filter(|&applied| applied).count()));
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
}

#[test]
fn a_random_modifier_keeps_its_roll_for_as_long_as_it_lives() {
    let (mut world, a, b) = duel(
        "effects.it = { duration = 9, stacking = 2, modifiers = { attribute = 'Armour', amount = 'random(1, 2)' } }",
    );
    give(&mut world, a, "it");
    give(&mut world, b, "it");
    let roll = world.get(a, Armour).unwrap();
    assert!((1.0..2.0).contains(&roll) && world.get(b, Armour) != Ok(roll));
    give(&mut world, a, "it");
    assert_eq!(world.get(a, Armour), Ok(2.0 * roll));
}

#[test]
fn source_values_are_captured_unless_they_are_live_and_outlive_the_source() {
    for (reading, expected) in [("captured", 60.0), ("live", 100.0 - 10.0 - 20.0 - 2.0 * 5.0)] {
        let (mut world, hero, foe) = duel(&format!(
            "effects.it = {{ duration = 4, period = 1, source_values = '{reading}', on_tick.damage = 'source.Attack' }}"
        ));
        world.apply(hero, "it", foe).unwrap();
        for attack in [20.0, 5.0] {
            world.advance(secs(1.0));
            world.attributes_mut(foe).unwrap().set_base(Attack, attack).unwrap();
        }
        world.despawn(foe).unwrap();
        world.spawn(&FIGHTER, Team(1)).unwrap();
        world.advance(secs(9.0));
        assert_eq!(world.get(hero, Health), Ok(expected), "{reading}");
    }
}

/// Its fields are in another order than its enum's variants.
#[derive(AttributeData)]
#[attribute(types = Asset)]
struct Tycoon {
    #[attribute]
    income: f64,
    #[attribute(min = 0, max = 1e15, pool)]
    gold: f64,
    #[attribute(min = 0, max = 10, pool)]
    lives: u8,
}

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
#[attribute(value = f64)]
enum Asset {
    Lives,
    Gold,
    Income,
}

fn tycoon(toml: &str) -> (World<Asset>, ActorId) {
    let content = Loader::new().text("tycoon.toml", toml).load().unwrap();
    let mut world = World::new(Rules::new::<Tycoon>(content).unwrap(), 0);
    let id = world.spawn(&Tycoon { income: 0.4, gold: 1e12, lives: 5 }, Team(0)).unwrap();
    (world, id)
}

#[test]
fn an_f64_runtime_keeps_its_precision() {
    let (mut world, id) = tycoon(
        "regeneration = { pool = 'Gold', rate = 'Income', period = 1 }
        effects.boom = { duration = 2, modifiers = { attribute = 'Income', amount = 'source.Gold / 1000 + 0.1' } }",
    );
    world.apply(id, "boom", id).unwrap();
    assert_eq!(world.get(id, Asset::Income), Ok(1_000_000_000.5));
    world.advance(secs(2.0));
    assert_eq!(
        (world.get(id, Asset::Gold), world.get(id, Asset::Income)),
        (Ok(1_002_000_000_001.0), Ok(0.4))
    );
}

#[test]
fn an_integer_pool_keeps_fractions_of_ticks_and_of_regeneration() {
    for toml in [
        "regeneration = { pool = 'Lives', rate = 'Income' }\neffects.it = {}",
        "effects.it = { duration = 5, period = 1, on_tick.change = { attribute = 'Lives', amount = 0.4 } }",
        "effects.it = { duration = 5, period = 1, on_tick.heal = { pool = 'Lives', amount = 0.4 } }",
    ] {
        let (mut world, id) = tycoon(toml);
        world.apply(id, "it", ()).unwrap();
        world.advance(secs(1.0));
        assert_eq!(world.get(id, Asset::Lives), Ok(5.0));
        world.advance(secs(4.0));
        assert_eq!(world.get(id, Asset::Lives), Ok(7.0), "{toml}");
    }
}

#[test]
fn an_integer_pool_that_reads_0_is_dead() {
    let (mut world, id) = tycoon("combat.vital = 'Lives'");
    world.hit(id, Hit::damage(4.7)).unwrap();
    assert_eq!((world.get(id, Asset::Lives), world.actor(id).unwrap().is_dead()), (Ok(0.0), true));
    world.revive(id, 0.01).unwrap();
    assert_eq!((world.get(id, Asset::Lives), world.actor(id).unwrap().is_dead()), (Ok(1.0), false));
}
