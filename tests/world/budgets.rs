//! Content and calls that would never end.

use std::time::Duration;

use attr_core::{
    prelude::*,
    world::{Fault, Topic},
};

use crate::harness::{FIGHTER, Fighter, Stat, Stat::*, duel, effects_on, give, scripted, secs};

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
fn conditions_that_never_settle_cannot_feed_reactions_for_ever() {
    // Each count is a change to the hero, at which the condition is tried again.
    let (mut world, hero, _) = duel(
        "effects.it = { duration = 9, grants = 'Harmful', active_while.none = 'Harmful' }
        effects.count = { duration = 9, reactions = { on = 'tag_gained', every = 1000000, then.heal = 1 } }",
    );
    give(&mut world, hero, "count");
    world.listen_to(&[Topic::Tags, Topic::Faults]);
    give(&mut world, hero, "it");
    let gained = |event: &&Event<Stat>| matches!(event.kind, EventKind::TagGained(_));
    let events: Vec<_> = world.drain_events().collect();
    // The tag comes back in every other round, and each round counts both effects against the 100,000.
    assert!((20_000..30_000).contains(&events.iter().filter(gained).count()));
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Fault(Fault::Runaway)).count(), 1);
}

#[test]
fn conditions_that_never_settle_stop_though_their_auras_reach_each_other() {
    let (mut world, hero, foe) = duel(
        "effects.halo.duration = 'forever'
        [effects.it]
        duration = 9
        grants = 'Harmful'
        active_while.none = 'Harmful'
        aura = { effect = 'halo', affects = 'hostile', linger = 1 }",
    );
    let (heros, foes) = (give(&mut world, hero, "it"), give(&mut world, foe, "it"));
    world.enter_aura(heros, foe).unwrap();
    _ = world.drain_events();
    world.enter_aura(foes, hero).unwrap();
    // Each has 32 rounds, and its tag comes back in every other one.
    let events: Vec<_> = world.drain_events().collect();
    assert_eq!(events.iter().filter(|event| matches!(event.kind, EventKind::TagGained(_))).count(), 32);
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Fault(Fault::Runaway)).count(), 1);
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
    assert_eq!((left, faults(&mut world)), (Duration::MAX - world.time(), vec![Fault::TooManyDeadlines]));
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

fn faults(world: &mut World<Stat>) -> Vec<Fault> {
    let fault =
        |event: Event<Stat>| if let EventKind::Fault(fault) = event.kind { Some(fault) } else { None };
    world.drain_events().filter_map(fault).collect()
}

fn warnings(world: &World<Stat>) -> Vec<String> {
    world.rules().warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn a_long_step_of_many_actors_completes() {
    let (mut world, ..) = duel("regeneration = { pool = 'Mana', rate = 'Regen' }");
    world.listen_to(&[]);
    let drained = Fighter { mana: 0.0, regen: 1.0, ..FIGHTER };
    let actors: Vec<_> = (0..2000).map(|_| world.spawn(&drained, Team(0)).unwrap()).collect();
    assert_eq!(world.advance(secs(60.0)), Duration::ZERO);
    assert_eq!((world.get(actors[1999], Mana), faults(&mut world)), (Ok(60.0), vec![]));
}

#[test]
fn a_period_below_a_millisecond_is_raised_with_a_warning() {
    let (mut world, hero, _) = duel(
        "effects.it = { duration = 1, period = 1e-9, on_tick.damage = 1 }
        abilities.it = { duration = 1, period = [1, 1e-4], delivery.area = { radius = 1, duration = 1, rehit = '0.5ms' } }
        [[regeneration]]\npool = 'Mana'\nrate = 'Regen'\nperiod = 1e-6",
    );
    assert_eq!(warnings(&world).iter().filter(|text| text.ends_with("it is raised to 1 ms")).count(), 4);
    give(&mut world, hero, "it");
    assert_eq!((world.advance(secs(0.016)), world.get(hero, Health)), (Duration::ZERO, Ok(84.0)));
}

#[test]
fn effects_that_multiply_are_warned_of() {
    for (toml, count) in [
        ("a = { duration = 9, period = 1, on_tick.apply = 'a' }", 1),
        ("a = { duration = 9, period = 1, on_tick.when.then.apply = 'b' }\nb.on_apply.apply = 'a'", 1),
        ("a = { duration = 9, reactions = { on = 'hit_taken', then.apply = 'a' } }", 1),
        ("a = { duration = 9, on_expire = [{ apply = 'a' }, { apply = 'a' }] }", 1),
        ("a = { duration = 9, on_expire.apply = 'a' }", 0),
        ("a = { duration = 9, period = 1, stacking = 3, on_tick.apply = 'a' }", 0),
        ("a = { duration = 9, period = 1, blocks.names = 'a', on_tick.apply = 'a' }", 0),
        ("a = { duration = 9, period = 1, on_tick.apply = 'b' }\nb.duration = 1", 0),
    ] {
        let warnings = warnings(&duel(&format!("[effects]\n{toml}")).0);
        assert_eq!(
            warnings.iter().filter(|text| text.contains("instances multiply")).count(),
            count,
            "{toml}"
        );
    }
}

#[test]
fn a_volley_that_is_cut_says_so() {
    for (count, warned) in [("5000", 1), ("'500 * source.Attack'", 0)] {
        let (mut world, hero, _) = duel(&format!(
            "abilities.it.delivery.projectiles = {{ count = {count}, speed = 1, range = 1, pattern.cone = 90 }}"
        ));
        let it = world.grant(hero, "it").unwrap();
        world.cast(it, ()).unwrap();
        assert_eq!((warnings(&world).len(), world.launches().count()), (warned, 1024));
        assert_eq!(faults(&mut world), [Fault::TooManyProjectiles]);
    }
}

#[test]
fn a_refused_call_leaves_conditions_that_never_settle_alone() {
    let (mut world, hero, _) = duel(
        "effects.it = { duration = 9, grants = 'Harmful', active_while.none = 'Harmful' }
        effects.brief = {}\nabilities.it = {}",
    );
    let (effect, ability) = (give(&mut world, hero, "brief"), world.grant(hero, "it").unwrap());
    world.revoke(ability).unwrap();
    give(&mut world, hero, "it");
    _ = world.drain_events();
    let before = world.clone();
    let spent = world.attributes_mut(hero).unwrap().spend(Mana, 101.0);
    let set = world.attributes_mut(hero).unwrap().set_base(Speed, f32::NAN);
    assert!(spent.is_err() && set.is_err());
    let refusals = [
        world.remove_effect(effect),
        world.stop_interval(effect),
        world.revoke(ability),
        world.set_level(ability, 2),
        world.cancel(ability).map(drop),
        world.add_timed_modifier(hero, Modifier::add(Health, 1.0), secs(1.0)).map(drop),
    ];
    assert!(refusals.iter().all(Result::is_err));
    assert_eq!(world.drain_events().len(), 0);
    assert_eq!(world, before);
}

#[test]
fn a_write_through_a_leaked_guard_is_announced_by_the_next() {
    let (mut world, hero, _) = duel("");
    let mut attributes = world.attributes_mut(hero).unwrap();
    attributes.spend(Mana, 30.0).unwrap();
    std::mem::forget(attributes);
    assert!(world.attributes_mut(hero).unwrap().spend(Mana, 71.0).is_err());
    assert_eq!((world.get(hero, Mana), world.drain_events().len()), (Ok(70.0), 1));
}
