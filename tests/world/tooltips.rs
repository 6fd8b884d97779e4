//! What an ability says of itself is what casting it does.

use attr_core::{content::Payment, prelude::*};

use crate::harness::{Stat::*, duel, give, secs};

#[test]
fn costs_and_times_follow_level_crafting_and_boosts() {
    let (mut world, me, _) = duel(
        "[abilities.bolt]
        stats = { cost = [10, 20], wait = 8 }
        costs = { pool = 'Mana', amount = 'ability.cost' }
        cooldown = 'ability.wait'
        cast_time = '5 / source.Speed'
        [effects.haste]
        duration = 'forever'
        boosts.modifiers = { stat = 'wait', operator = 'multi', amount = '-25%' }",
    );
    let bolt = world.grant(me, "bolt").unwrap();
    world.set_level(bolt, 2).unwrap();
    world.add_stat_modifier(bolt, Modifier::multi("cost", 0.5)).unwrap();
    give(&mut world, me, "haste");

    let tip = world.ability(bolt).unwrap();
    assert_eq!(tip.costs().map(|cost| (cost.pool, cost.amount)).collect::<Vec<_>>(), [(Mana, 30.0)]);
    assert_eq!((tip.cast_time(), tip.cooldown()), (Some(secs(0.5).into()), Some(secs(6.0).into())));

    world.cast(bolt, ()).unwrap();
    world.advance(secs(0.5));
    assert_eq!(world.get(me, Mana), Ok(70.0));
    assert_eq!(world.cast(bolt, ()), Err(Refusal::OnCooldown(secs(6.0).into())));
}

#[test]
fn every_cost_is_listed_even_if_it_cannot_be_paid() {
    let (mut world, me, _) = duel(
        "[abilities.beam]
        duration = 3
        period = 1
        costs = [
            { pool = 'Mana', amount = 500 },
            { pool = 'Mana', amount = '5 - source.Attack' },
            { pool = 'Health', amount = 2, payment = 'add', each_tick = true },
        ]",
    );
    let beam = world.grant(me, "beam").unwrap();
    let costs = world.ability(beam).unwrap().costs().map(|cost| (cost.amount, cost.payment, cost.each_tick));
    assert_eq!(
        costs.collect::<Vec<_>>(),
        [(500.0, Payment::Spend, false), (0.0, Payment::Spend, false), (2.0, Payment::Add, true)]
    );
}

#[test]
fn a_cooldown_is_told_in_its_own_clock_unless_it_is_absent_or_random() {
    let (mut world, me, _) =
        duel("abilities = { a.cooldown = '2 turns', b = {}, c.cooldown = 'random(1, 2)' }");
    let cooldowns = ["a", "b", "c"].map(|name| {
        let id = world.grant(me, name).unwrap();
        world.ability(id).unwrap().cooldown()
    });
    assert_eq!(cooldowns, [Some(Wait::Turns(2)), None, None]);
}
