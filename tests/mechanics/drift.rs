//! Variables that regenerate, and shields that decay.

use crate::harness::*;

#[test]
fn a_variable_regenerates_after_its_delay_and_stops_at_its_limit() {
    let toml = r#"
        variables = { Heat = { default = 10, min = 0, max = 10 }, Cooling = 2 }
        regeneration = { pool = "Heat", rate = "Cooling", period = 1, delay = 3 }
        abilities.vent.costs = { pool = "Heat", amount = 5 }
    "#;
    let (mut world, hero, _) = duel(toml);
    cast(&mut world, hero, "vent", ());
    for (seconds, heat) in [(3.5, 5.0), (0.5, 7.0), (1.0, 9.0), (9.0, 10.0)] {
        assert_survives(&world);
        wait(&mut world, seconds);
        assert_eq!(variable(&world, hero, "Heat"), heat);
    }
}

#[test]
fn a_variable_that_drains_waits_after_each_gain() {
    let toml = r#"
        variables = { Heat.min = 0, Cooling = -2 }
        regeneration = { pool = "Heat", rate = "Cooling", period = 1, delay = 3 }
        abilities.fire.on_hit.change = { attribute = "Heat", amount = 5 }
    "#;
    let (mut world, hero, _) = duel(toml);
    for (seconds, heat) in [(3.5, 5.0), (4.0, 8.0), (99.0, 0.0)] {
        cast(&mut world, hero, "fire", ());
        wait(&mut world, seconds);
        assert_eq!(variable(&world, hero, "Heat"), heat);
    }
}

#[test]
fn a_shield_that_decays_to_nothing_ends_and_needs_ticks() {
    let toml = "effects.ward = { duration = 99, period = 1, shield = { amount = 25, decay = 10 } }";
    let (mut world, hero, _) = duel(toml);
    give(&mut world, hero, "ward");
    wait(&mut world, 2.0);
    assert_eq!(effects_on(&world, hero), ["ward"]);
    wait(&mut world, 1.0);
    assert!(effects_on(&world, hero).is_empty());
    assert_refused(&toml.replace("period = 1,", ""), "give the effect a `period`");
}
