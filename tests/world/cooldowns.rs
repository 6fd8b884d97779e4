//! What a cast costs, in pools and in time.

use attr_core::prelude::*;

use crate::{
    fight::{Fight, armed},
    harness::{
        Stat::{self, *},
        secs,
    },
};

/// The charges that are ready, and the seconds or turns until the next.
fn charges(world: &World<Stat>, ability: AbilityId) -> (u32, Option<f64>) {
    let charges = world.ability(ability).unwrap().charges();
    (charges.ready, charges.next_in.map(Wait::amount))
}

#[test]
fn costs_spend_add_multiply_or_set() {
    for (payment, amount, left) in
        [("spend", 20.0, 40.0), ("add", 20.0, 80.0), ("multiply", 0.5, 30.0), ("set", 7.0, 7.0)]
    {
        let (mut world, it, hero, _) =
            armed(&format!("costs = {{ pool = 'Mana', amount = {amount}, payment = '{payment}' }}"));
        world.put(hero, Mana, 60.0);
        world.cast(it, ()).unwrap();
        assert_eq!(world.mana(hero), left, "{payment}");
    }
}

#[test]
fn a_cost_that_adds_needs_room_and_says_so() {
    let (mut world, it, hero, _) = armed("costs = { pool = 'Mana', amount = 30, payment = 'add' }");
    world.put(hero, Mana, 90.0);
    assert_eq!(world.cast(it, ()).unwrap_err().to_string(), "adds 30 Mana, but has room for 10");
}

#[test]
fn costs_are_paid_all_or_nothing_and_add_up_within_a_pool() {
    let (mut world, it, hero, _) = armed(
        "costs = [{ pool = 'Health', amount = 10 }, { pool = 'Mana', amount = 30 }, { pool = 'Mana', amount = 30 }]",
    );
    world.cast(it, ()).unwrap();
    assert!(matches!(world.cast(it, ()), Err(Refusal::CannotAfford { pool: Mana, .. })));
    assert_eq!((world.health(hero), world.mana(hero)), (90.0, 40.0));
}

#[test]
fn costs_and_cooldowns_are_magnitudes() {
    let (mut world, it, hero, _) =
        armed("costs = { pool = 'Mana', amount = [10, 15] }\ncooldown = '40 / source.Speed'");
    world.set_level(it, 2).unwrap();
    world.cast(it, ()).unwrap();
    assert_eq!((world.mana(hero), charges(&world, it)), (85.0, (0, Some(4.0))));
}

#[test]
fn two_spent_charges_come_back_one_at_a_time() {
    let (mut world, it, ..) = armed("cooldown = { duration = 5, charges = 2 }");
    world.cast(it, ()).unwrap();
    world.cast(it, ()).unwrap();
    assert_eq!(world.cast(it, ()), Err(Refusal::OnCooldown(secs(5.0).into())));
    let ready = [4.999, 0.001, 4.999, 0.001].map(|seconds| {
        world.advance(secs(seconds));
        charges(&world, it).0
    });
    assert_eq!(ready, [0, 1, 1, 2]);
}

#[test]
fn spending_a_second_charge_does_not_restart_the_first() {
    let (mut world, it, ..) = armed("cooldown = { duration = 5, charges = 2 }");
    world.cast(it, ()).unwrap();
    world.advance(secs(3.0));
    world.cast(it, ()).unwrap();
    assert_eq!(charges(&world, it), (0, Some(2.0)));
}

#[test]
fn a_cooldown_starts_at_commit_at_the_end_or_on_request() {
    for (starts, wait) in [("commit", Some(2.0)), ("end", Some(4.0)), ("request", None)] {
        let (mut world, it, ..) = armed(&format!(
            "cast_time = 1\nduration = 2\ncooldown = {{ duration = 5, starts = '{starts}' }}"
        ));
        world.cast(it, ()).unwrap();
        world.advance(secs(4.0));
        assert_eq!(charges(&world, it).1, wait, "{starts}");
        world.start_cooldown(it).unwrap();
        assert_eq!(charges(&world, it), (0, wait.or(Some(5.0))), "{starts}");
    }
}

#[test]
fn cancelling_dodges_a_cooldown_only_before_commit() {
    let (mut world, it, ..) =
        armed("cast_time = 1\nduration = 9\ncooldown = { duration = 5, starts = 'end' }");
    let ready = [0.5, 1.5].map(|seconds| {
        world.cast(it, ()).unwrap();
        world.advance(secs(seconds));
        world.cancel(it).unwrap();
        charges(&world, it).0
    });
    assert_eq!(ready, [1, 0]);
}

#[test]
fn a_group_shares_one_actors_cooldown() {
    let (mut world, it, hero, foe) = armed(
        "cooldown = { duration = 5, group = 'potions' }
        [abilities.other]
        cooldown = { duration = 60, group = 'potions' }",
    );
    let [mine, theirs] = [hero, foe].map(|actor| world.grant(actor, "other").unwrap());
    world.cast(it, ()).unwrap();
    assert_eq!([mine, theirs].map(|other| charges(&world, other)), [(0, Some(5.0)), (1, None)]);
}

#[test]
fn shortening_carries_over_to_the_next_charge() {
    let (mut world, it, ..) = armed("cooldown = { duration = 5, charges = 3 }");
    (0..3).for_each(|_| world.cast(it, ()).unwrap());
    world.shorten_cooldown(it, secs(2.0)).unwrap();
    assert_eq!(charges(&world, it), (0, Some(3.0)));
    world.shorten_cooldown(it, secs(4.0)).unwrap();
    assert_eq!(charges(&world, it), (1, Some(4.0)));
    world.advance(secs(4.0));
    assert_eq!(charges(&world, it), (2, Some(5.0)));
    world.reset_cooldown(it).unwrap();
    assert_eq!(charges(&world, it), (3, None));
}

#[test]
fn content_shortens_the_cooldowns_that_it_picks() {
    let (mut world, it, hero, _) = armed(
        "cooldown = 5
        tags = 'Damage.Fire'
        [abilities.other]
        cooldown = 5
        on_activate.cooldown = { change.shorten = '1500ms', abilities = 'Damage' }",
    );
    let other = world.grant(hero, "other").unwrap();
    world.cast(it, ()).unwrap();
    world.cast(other, ()).unwrap();
    assert_eq!([it, other].map(|ability| charges(&world, ability).1), [Some(3.5), Some(5.0)]);
}

#[test]
fn swapping_an_ability_out_and_in_resets_nothing() {
    let (mut world, it, hero, _) = armed("cooldown = 5");
    world.cast(it, ()).unwrap();
    world.revoke(it).unwrap();
    world.advance(secs(1.0));
    let again = world.grant(hero, "it").unwrap();
    assert_eq!(charges(&world, again), (0, Some(4.0)));
}

#[test]
fn a_cast_time_and_a_cooldown_can_count_the_casters_turns() {
    let (mut world, it, hero, foe) = armed("cast_time = '1 turn'\ncooldown = '2 turns'");
    world.begin_turn(hero).unwrap();
    world.cast(it, ()).unwrap();
    world.end_turn(hero).unwrap();
    let waits = [foe, hero, foe, hero, hero].map(|actor| {
        world.begin_turn(actor).unwrap();
        world.end_turn(actor).unwrap();
        charges(&world, it).1
    });
    assert_eq!(waits, [None, Some(2.0), Some(2.0), Some(1.0), None]);
}
