//! Content and calls that would never end.

use std::time::Duration;

use attr_core::{prelude::*, world::Fault};

use crate::harness::{Stat, Stat::*, duel, effects_on, give, scripted, secs};

fn runaways(world: &mut World<Stat>) -> usize {
    world.drain_events().filter(|event| event.kind == EventKind::Fault(Fault::Runaway)).count()
}

#[test]
fn endless_chains_end_in_one_fault_and_the_world_goes_on() {
    let nested = (0..15).fold("{ apply = 'it' }".to_owned(), |then, _| format!("{{ when.then = {then} }}"));
    for keys in [
        "on_apply.when.then.apply = 'it'",
        &format!("on_apply = {nested}"),
        "on_apply.when.then = [{ apply = 'it' }, { apply = 'it' }, { apply = 'it' }]",
        "duration = 9, on_apply.dispel = {}, on_end.apply = 'it'",
        "duration = 9, grants = 'Harmful', removed_when = 'Harmful', on_end.apply = 'it'",
        "duration = 9, grants = 'Harmful', active_while.none = 'Harmful'",
        "duration = 9, modifiers = { attribute = 'Speed', amount = 5 }, active_while.test = 'target.Speed < 12'",
        "duration = 9, on_apply.damage = 500, on_end = [{ revive = 1 }, { apply = 'it' }]",
        "duration = 9, persists = true, on_apply.damage = 500, \
        reactions = { on = 'death', then = [{ revive.to = 'source' }, { damage = { amount = 500, to = 'source' } }] }",
    ] {
        let (mut world, hero, foe) =
            duel(&format!("effects.it = {{ {keys} }}\neffects.sane.on_apply.damage = 1"));
        world.listen_to(&[]);
        give(&mut world, hero, "it");
        assert_eq!(runaways(&mut world), 1, "{keys}");
        give(&mut world, foe, "sane");
        assert_eq!((world.get(foe, Health), runaways(&mut world)), (Ok(99.0), 0), "{keys}");
    }
}

#[test]
fn a_long_chain_that_ends_is_no_fault() {
    let (mut world, hero, _) = duel(
        "effects.it.on_apply = [{ damage = 1 }, { when = { target.test = 'target.Health > 70', then.apply = 'it' } }]",
    );
    give(&mut world, hero, "it");
    assert_eq!((world.get(hero, Health), runaways(&mut world)), (Ok(70.0), 0));
}

#[test]
fn a_behaviour_that_sets_itself_off_is_cut_short() {
    for copies in [1, 2] {
        let (mut world, hero, _) = scripted("effects.it.behaviour = 'script'", move |world, event| {
            (0..copies).try_for_each(|_| world.apply(event.actor, "it", ()).map(drop))
        });
        world.listen_to(&[]);
        give(&mut world, hero, "it");
        assert_eq!(runaways(&mut world), 1);
    }
}

#[test]
fn an_effect_that_is_expired_too_deep_in_a_chain_ends_at_the_next_step() {
    let toml = "effects.it.behaviour = 'script'\neffects.bomb.on_apply.when.then = [{ apply = 'bomb' }, { apply = 'bomb' }]
        effects.buff.duration = 'forever'";
    let (mut world, hero, _) = scripted(toml, |world, event| {
        let buff = give(world, event.actor, "buff");
        world.apply(event.actor, "bomb", ())?;
        world.set_time_left(buff, Duration::ZERO)
    });
    world.listen_to(&[]);
    give(&mut world, hero, "it");
    world.advance(Duration::ZERO);
    assert_eq!((runaways(&mut world), effects_on(&world, hero).len()), (1, 0));
}

#[test]
fn an_effect_that_multiplies_over_time_stops_at_the_limit_of_effects() {
    let (mut world, hero, _) =
        duel("effects.it = { duration = 'forever', period = 1, on_tick.apply = 'it' }");
    world.listen_to(&[]);
    give(&mut world, hero, "it");
    world.advance(secs(13.0));
    assert_eq!((effects_on(&world, hero).len(), runaways(&mut world)), (8192, 0));
    world.advance(secs(2.0));
    assert_eq!(effects_on(&world, hero).len(), 20_000);
    assert!(runaways(&mut world) > 0);
}

#[test]
fn an_absurd_step_stops_at_the_budget_and_returns_the_rest() {
    let (mut world, hero, _) = duel("effects.it = { duration = 'forever', period = '1ms' }");
    world.listen_to(&[]);
    give(&mut world, hero, "it");
    let left = world.advance(Duration::MAX);
    assert_eq!(world.time(), Duration::from_millis(1_000_000 + 2 * 16));
    assert_eq!(left, Duration::MAX - world.time());
    assert_eq!(world.advance(secs(1.0)), Duration::ZERO);
}

#[test]
fn the_clock_stops_at_the_end_of_time() {
    let (mut world, hero, _) = duel("effects.it = { duration = 1e300, stacking.reapply = 'extend' }");
    (0..9).for_each(|_| _ = give(&mut world, hero, "it"));
    world.advance(Duration::MAX);
    assert_eq!((world.time(), effects_on(&world, hero).len()), (Duration::from_nanos(1 << 63), 0));
    (0..9).for_each(|_| _ = give(&mut world, hero, "it"));
    world.add_timed_modifier(hero, Modifier::add(Speed, 1.0), Duration::MAX).unwrap();
    assert_eq!(world.advance(secs(1.0)), secs(1.0));
}

#[test]
fn formulas_that_fall_to_0_cannot_hold_the_clock() {
    let (mut world, hero, _) = duel(
        "effects.fast = { duration = 0.05, period = '1 - level', on_tick.damage = 1 }
        effects.brief.duration = '-level'",
    );
    give(&mut world, hero, "fast");
    give(&mut world, hero, "brief");
    assert_eq!(world.advance(secs(1.0)), Duration::ZERO);
    assert_eq!((world.get(hero, Health), effects_on(&world, hero).len()), (Ok(50.0), 0));
}

#[test]
fn countless_refreshes_leave_one_expiry() {
    let (mut world, hero, _) = duel("effects.it = { duration = 60, stacking = 1, on_expire.damage = 1 }");
    world.listen_to(&[]);
    for _ in 0..5000 {
        world.advance(secs(0.001));
        give(&mut world, hero, "it");
    }
    world.advance(secs(59.999));
    assert_eq!(world.get(hero, Health), Ok(100.0));
    world.advance(secs(0.001));
    assert_eq!(world.get(hero, Health), Ok(99.0));
}
