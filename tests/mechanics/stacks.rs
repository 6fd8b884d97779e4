//! Adding and taking several stacks, durations, partial ticks, holders and strength.

use std::time::Duration;

use attr_core::{
    prelude::*,
    world::{Applied, Applying, Blocked, Dispelling},
};

use crate::harness::*;

/// The stacks of the actor's effect, or 0.
fn stacks(world: &World<Stat>, actor: ActorId, name: &str) -> u32 {
    world.actor(actor).unwrap().effect(name).map_or(0, |effect| effect.stacks())
}

fn time_left(world: &World<Stat>, actor: ActorId, name: &str) -> Option<f64> {
    world.actor(actor).unwrap().effect(name).unwrap().time_left().map(Wait::amount)
}

fn run(world: &mut World<Stat>, actor: ActorId, effect: &str, cause: impl Into<Cause<Stat>>) {
    assert!(world.apply(actor, effect, cause).unwrap().id().is_some());
}

#[test]
fn a_cure_takes_one_of_five_stacks() {
    let (mut world, a, b) = duel(
        r#"
        effects.poison = { duration = 12, stacking = 99, modifiers = { attribute = "Speed", amount = -2 } }
        effects.cure.on_apply.dispel = { effects.names = "poison", stacks = 3 }
        [abilities.dose]
        delivery = "target"
        on_hit = [{ apply = { effect = "poison", stacks = 5 } }, { dispel = { effects.names = "poison", stacks = 1 } }]
        "#,
    );
    let dose = world.grant(a, "dose").unwrap();
    world.cast(dose, b).unwrap();
    assert_eq!((stacks(&world, b, "poison"), value(&world, b, Stat::Speed)), (4, 92.0));
    wait(&mut world, 2.0);
    give(&mut world, b, "cure");
    assert_eq!((stacks(&world, b, "poison"), time_left(&world, b, "poison")), (1, Some(10.0)));
    give(&mut world, b, "cure");
    assert_eq!((effects_on(&world, b).len(), value(&world, b, Stat::Speed)), (0, 100.0));
}

#[test]
fn apply_works_out_stacks_duration_and_level() {
    let (mut world, a, b) = duel(
        r#"
        effects.hex = { duration = 1, stacking = 7, on_full_stacks.damage = "level" }
        [effects.curse.on_apply.apply]
        effect = "hex"
        stacks = "level - 0.5"
        duration = "source.Attack / 10"
        level = "10 * level"
        "#,
    );
    run(&mut world, b, "curse", a);
    assert_eq!(effects_on(&world, b), [""; 0], "half a stack is none");
    run(&mut world, b, "curse", Cause::by(a).level(5));
    assert_eq!((stacks(&world, b, "hex"), time_left(&world, b, "hex")), (4, Some(10.0)));
    wait(&mut world, 3.0);
    run(&mut world, b, "curse", Cause::by(a).level(6));
    assert_eq!((stacks(&world, b, "hex"), time_left(&world, b, "hex")), (7, Some(10.0)));
    assert_eq!(wounds(&world, b), 60.0);
}

#[test]
fn each_added_stack_brings_its_shield_and_its_own_timer() {
    let (mut world, a, _) = duel(
        "effects.ward = { duration = 10, shield = 10, stacking = { limit = 5, expiry = 'own_timers' } }",
    );
    let ward = world.apply_with(a, Applying::named("ward").stacks(3), ()).unwrap().id().unwrap();
    assert_eq!(world.effect(ward).unwrap().shield(), Some(30.0));
    wait(&mut world, 4.0);
    world.apply_with(a, Applying::named("ward").stacks(3), ()).unwrap();
    assert_eq!((stacks(&world, a, "ward"), world.effect(ward).unwrap().shield()), (5, Some(50.0)));
    world.remove_stacks(ward, 1).unwrap();
    assert_eq!((stacks(&world, a, "ward"), world.effect(ward).unwrap().shield()), (4, Some(40.0)));
    wait(&mut world, 6.0);
    assert_eq!(stacks(&world, a, "ward"), 3, "only one of the first three was left to expire");
    assert_eq!(world.dispel(a, Dispelling::all().stacks(2)), Ok(1));
    wait(&mut world, 3.9);
    assert_eq!(stacks(&world, a, "ward"), 1);
    wait(&mut world, 0.1);
    assert!(world.remove_stacks(ward, 1).is_err());
}

#[test]
fn a_flood_of_timers_meets_a_limit() {
    let (mut world, a, _) =
        duel("effects.flood = { duration = 1, stacking = { limit = 4000000000, expiry = 'own_timers' } }");
    world.apply_with(a, Applying::named("flood").stacks(u32::MAX), ()).unwrap();
    assert_eq!(stacks(&world, a, "flood"), 10_000);
    assert!(world.drain_events().any(|event| matches!(event.kind, EventKind::Fault(_))));
}

#[test]
fn nothing_is_applied_for_no_stacks_or_no_time() {
    let (mut world, a, _) = duel("effects.mark.duration = 1");
    for empty in [Applying::named("mark").stacks(0), Applying::named("mark").duration(Duration::ZERO)] {
        assert!(matches!(world.apply_with(a, empty, ()), Err(WorldError::NotPositive(_))));
    }
}

#[test]
fn an_application_must_suit_its_effect() {
    let with = |keys| format!("effects.zap = {{}}\neffects.go.on_apply.apply = {{ effect = 'zap', {keys} }}");
    assert!(refusal(&with("stacks = 2")).contains("`zap` does not stack; give it a limit"));
    assert!(refusal(&with("duration = 2")).contains("`zap` is instant"));
    assert!(refusal(&with("level = 0")).contains("`level` must be 1 or more"));
    assert!(refusal("effects.dot = { duration = 3, ticks = 2, last_tick = 'partial' }").contains("`period`"));
}

const POISON: &str = r#"
    [effects.poison]
    duration = 12
    period = "3 / (1 + source.Haste)"
    last_tick = "partial"
    stacking = { limit = 99, reapply = "longest", holders = 1 }
    on_tick.damage = 100
"#;

fn hits(world: &mut World<Stat>) -> Vec<f64> {
    let dealt =
        |event: Event<Stat>| if let EventKind::Hit(hit) = event.kind { Some(hit.dealt) } else { None };
    world.drain_events().filter_map(dealt).collect()
}

#[test]
fn haste_adds_ticks_and_the_last_is_partial() {
    for (haste, whole, rest) in [(0.0, 4, None), (0.25, 5, None), (0.3, 5, Some(20.0)), (0.75, 7, None)] {
        let (mut world, a, b) = duel(POISON);
        world.attributes_mut(a).unwrap().set_base(Stat::Haste, haste).unwrap();
        run(&mut world, b, "poison", a);
        (0..12).for_each(|_| wait(&mut world, 1.0));
        assert_eq!(hits(&mut world), [100.0].repeat(whole).into_iter().chain(rest).collect::<Vec<_>>());
        assert_eq!(effects_on(&world, b), [""; 0]);
    }
}

#[test]
fn a_partial_tick_counts_the_time_under_each_period() {
    let (mut world, a, b) = duel(POISON);
    world.attributes_mut(b).unwrap().set_base(Stat::Taken, 0.1).unwrap();
    run(&mut world, b, "poison", a);
    wait(&mut world, 1.5);
    world.attributes_mut(a).unwrap().set_base(Stat::Haste, 1.0).unwrap();
    run(&mut world, b, "poison", a);
    wait(&mut world, 12.0);
    // Half of a 3 s period, and then eight of 1.5 s, all paid at two stacks.
    assert_eq!(hits(&mut world), [20.0, 20.0, 20.0, 20.0, 20.0, 20.0, 20.0, 20.0, 10.0]);
}

#[test]
fn a_dispelled_effect_has_no_partial_tick() {
    let (mut world, a, b) = duel(POISON);
    run(&mut world, b, "poison", a);
    wait(&mut world, 4.0);
    world.dispel(b, Dispelling::all()).unwrap();
    assert_eq!(hits(&mut world), [100.0]);
}

#[test]
fn a_short_slow_does_not_shorten_a_long_one() {
    let (mut world, a, _) = duel(
        r#"
        effects.slow = { duration = 12, stacking.reapply = "longest" }
        effects.nip.on_apply.apply = { effect = "slow", duration = 4 }
        "#,
    );
    give(&mut world, a, "slow");
    let left = [1.0, 8.0].map(|seconds| {
        wait(&mut world, seconds);
        give(&mut world, a, "nip");
        time_left(&world, a, "slow")
    });
    assert_eq!(left, [Some(11.0), Some(4.0)]);
}

#[test]
fn a_lower_rank_does_not_replace_a_higher_one() {
    let (mut world, a, _) = duel(
        r#"
        [effects.might]
        duration = 10
        stacking.strength = "level"
        modifiers = { attribute = "Attack", amount = [15, 30, 45] }
        "#,
    );
    run(&mut world, a, "might", Cause::new().level(2));
    wait(&mut world, 1.0);
    assert_eq!(world.apply(a, "might", ()), Ok(Applied::Blocked(Blocked::Weaker)));
    assert_eq!((value(&world, a, Stat::Attack), time_left(&world, a, "might")), (130.0, Some(9.0)));
    run(&mut world, a, "might", Cause::new().level(2));
    assert_eq!(time_left(&world, a, "might"), Some(10.0));
    run(&mut world, a, "might", Cause::new().level(3));
    assert_eq!(value(&world, a, Stat::Attack), 145.0);
}

#[test]
fn a_source_keeps_an_effect_on_so_many_holders() {
    let (mut world, [a, b, x, y, z]) =
        fight("effects.mark = { duration = 'forever', stacking.holders = 2 }", [0, 0, 1, 1, 1]);
    let marked = |world: &World<Stat>| [x, y, z].map(|actor| stacks(world, actor, "mark"));
    [x, y, y].into_iter().for_each(|target| run(&mut world, target, "mark", a));
    assert_eq!(marked(&world), [1, 1, 0]);

    let (mut world, _) = World::restore(world.rules().clone(), world.save()).unwrap();
    run(&mut world, z, "mark", a);
    assert_eq!(marked(&world), [0, 1, 1]);

    // The mark on `y` becomes that of `b`, which leaves `a` room for another.
    world
        .reload(content("effects.first = {}\neffects.mark = { duration = 'forever', stacking.holders = 2 }"))
        .unwrap();
    run(&mut world, y, "mark", b);
    run(&mut world, x, "mark", a);
    assert_eq!(marked(&world), [1, 1, 1]);
    run(&mut world, y, "mark", a);
    assert_eq!(marked(&world), [1, 1, 0]);
}

#[test]
fn a_filter_can_ask_for_all_tags_and_for_none() {
    let (mut world, a, _) = duel(
        r#"
        effects.curse = { duration = 9, tags = ["Debuff", "Damage.Magic"] }
        effects.doom = { duration = 9, tags = ["Debuff", "Damage.Magic", "Card"] }
        effects.wound = { duration = 9, tags = "Debuff" }
        effects.cleanse.on_apply.dispel.effects = { all = ["Debuff", "Damage"], none = "Card" }
        effects.ward = { duration = 9, blocks.none = "Damage" }
        "#,
    );
    ["curse", "doom", "wound", "cleanse", "ward"].into_iter().for_each(|name| _ = give(&mut world, a, name));
    assert_eq!(effects_on(&world, a), ["doom", "wound", "ward"]);
    assert_eq!(
        ["wound", "curse"].map(|name| world.apply(a, name, ()).unwrap().id().is_some()),
        [false, true]
    );
}
