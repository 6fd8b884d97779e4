//! Applications of one effect that meet.

use attr_core::{
    prelude::*,
    world::{Applied, Topic},
};

use crate::harness::{Stat, Stat::*, duel, effects_on, give, secs};

fn with(keys: &str) -> (World<Stat>, ActorId, ActorId) {
    duel(&format!("effects.it = {{ {keys} }}"))
}

/// Applies `it` at each of `times`, and returns its stacks at each whole second from 0 to 9.
fn stacks_each_second(keys: &str, times: &[u32]) -> [u32; 10] {
    let (mut world, hero, _) = with(keys);
    std::array::from_fn(|second| {
        times.iter().filter(|&&time| time as usize == second).for_each(|_| _ = give(&mut world, hero, "it"));
        let stacks = world.actor(hero).unwrap().effects().map(|effect| effect.stacks()).sum();
        world.advance(secs(1.0));
        stacks
    })
}

#[test]
fn applications_are_separate_or_join_by_source_or_by_target() {
    for (stacking, expected) in [
        ("", &[1, 1, 1, 1][..]),
        (", stacking = { limit = 2, per = 'source' }", &[2, 1]),
        (", stacking = 3", &[3]),
    ] {
        let (mut world, a, b) = with(&format!("duration = 5{stacking}"));
        let applied = [a, b, a, a].map(|source| world.apply(a, "it", source).unwrap());
        let stacks: Vec<_> = world.actor(a).unwrap().effects().map(|effect| effect.stacks()).collect();
        assert_eq!(stacks, expected);
        assert_eq!(applied[2] == Applied::Joined(applied[0].id().unwrap()), !stacking.is_empty());
    }
}

#[test]
fn reapplying_keeps_refreshes_extends_or_carries_over() {
    for (reapply, left, expected) in [
        ("'keep'", 4.0, 4.0),
        ("'refresh'", 4.0, 24.0),
        ("'extend'", 10.0, 34.0),
        ("{ carry_over = '30%' }", 4.0, 28.0),
        ("{ carry_over = '30%' }", 10.0, 31.2),
    ] {
        let (mut world, hero, _) = with(&format!("duration = 24, stacking.reapply = {reapply}"));
        let id = give(&mut world, hero, "it");
        world.advance(secs(24.0 - left));
        give(&mut world, hero, "it");
        assert_eq!(world.effect(id).unwrap().time_left(), Some(secs(expected).into()), "{reapply}");
        world.advance(secs(expected - 1e-9));
        assert_eq!(effects_on(&world, hero), ["it"]);
        world.advance(secs(1e-9));
        assert!(world.effect(id).is_err());
    }
}

#[test]
fn refreshing_does_not_put_off_ticks_unless_it_restarts_the_period() {
    for (restarts, ticks) in [(false, 4), (true, 0)] {
        let (mut world, hero, _) =
            with(&format!("duration = 6, period = 3, stacking.restart_period = {restarts}"));
        world.listen_to(&[Topic::EffectsTicked]);
        for _ in 0..6 {
            give(&mut world, hero, "it");
            world.advance(secs(2.0));
        }
        assert_eq!(world.drain_events().count(), ticks);
    }
}

#[test]
fn expiry_takes_every_stack_or_one_or_each_on_its_own_timer() {
    let stacks = |expiry, times| {
        stacks_each_second(&format!("duration = 3, stacking = {{ limit = 3, expiry = '{expiry}' }}"), times)
    };
    assert_eq!(stacks("all", &[0, 0, 2]), [2, 2, 3, 3, 3, 0, 0, 0, 0, 0]);
    assert_eq!(stacks("one", &[0, 0, 0]), [3, 3, 3, 2, 2, 2, 1, 1, 1, 0]);
    assert_eq!(stacks("own_timers", &[0, 0, 2, 4]), [2, 2, 3, 1, 2, 1, 1, 0, 0, 0]);
    assert_eq!(stacks("own_timers", &[0, 1, 1, 2]), [1, 3, 3, 3, 1, 0, 0, 0, 0, 0]);
}

#[test]
fn two_stacks_count_as_two_modifiers_would() {
    for (operator, amount, expected) in [
        ("multi", "0.18", 1360.0),
        ("add", "7", 1014.0),
        ("compound", "0.1", 1210.0),
        ("compound", "-1.5", 0.0),
        ("set", "5", 5.0),
        ("at_most", "600", 600.0),
        ("add", "'pow(3, stacks)'", 1009.0),
    ] {
        let modifier = format!("attribute = 'Attack', operator = '{operator}', amount = {amount}");
        let (mut world, hero, _) = with(&format!("duration = 1, stacking = 2, modifiers = {{ {modifier} }}"));
        world.attributes_mut(hero).unwrap().set_base(Attack, 1000.0).unwrap();
        (0..3).for_each(|_| _ = give(&mut world, hero, "it"));
        assert_eq!(world.get(hero, Attack), Ok(expected), "{modifier}");
        world.advance(secs(1.0));
        assert_eq!(world.get(hero, Attack), Ok(1000.0));
    }
}

#[test]
fn a_lost_stack_weakens_modifiers_and_ticks() {
    let (mut world, hero, _) = with(
        "duration = 1, period = 1, stacking = { limit = 3, expiry = 'one' }, on_tick.damage = 2, \
        modifiers = { attribute = 'Speed', amount = -1 }",
    );
    (0..3).for_each(|_| _ = give(&mut world, hero, "it"));
    for expected in [(94.0, 8.0), (90.0, 9.0), (88.0, 10.0), (88.0, 10.0)] {
        world.advance(secs(1.0));
        assert_eq!((world.get(hero, Health).unwrap(), world.get(hero, Speed).unwrap()), expected);
    }
}

#[test]
fn full_stacks_can_be_traded_for_another_effect() {
    let (mut world, hero, _) = duel(
        "effects.frozen.duration = 1
        effects.chill = { duration = 9, stacking = 3, on_full_stacks = [{ dispel.effects.names = 'chill' }, { apply = 'frozen' }] }",
    );
    (0..4).for_each(|_| _ = give(&mut world, hero, "chill"));
    assert_eq!(effects_on(&world, hero), ["frozen", "chill"]);
}

#[test]
fn a_buff_does_not_feed_on_itself() {
    for side in ["target", "source"] {
        for reading in ["captured", "live"] {
            let (mut world, hero, _) = with(&format!(
                "duration = 9, period = 1, source_values = '{reading}', stacking = 1, \
                modifiers = {{ attribute = 'Attack', amount = '{side}.Attack' }}"
            ));
            for _ in 0..3 {
                world.apply(hero, "it", hero).unwrap();
                world.advance(secs(2.0));
                assert_eq!(world.get(hero, Attack), Ok(20.0), "{side}, {reading}");
            }
        }
    }
}

#[test]
fn only_the_strongest_of_a_group_counts() {
    let (mut world, hero, _) = with(
        "duration = [5, 1], modifiers = { attribute = 'Speed', operator = 'multi', amount = [-0.2, -0.4], group = 'slows' }",
    );
    [1, 2].into_iter().for_each(|level| _ = world.apply(hero, "it", Cause::new().level(level)).unwrap());
    assert_eq!(world.get(hero, Speed), Ok(6.0));
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Speed), Ok(8.0));
}
