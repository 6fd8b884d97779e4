//! Actions that go to other actors.

use attr_core::prelude::*;

use crate::harness::*;

#[test]
fn a_chain_is_halved_twice_among_three_enemies() {
    let (mut world, [a, _ally, x, y, z]) = fight(
        r#"
        [abilities.lightning]
        delivery = "target"
        on_hit = [{ damage = 40 }, { each = { of = "enemies", chain = true, count = 4, then.damage = "40 / pow(2, chain)" } }]
        "#,
        [0, 0, 1, 1, 1],
    );
    cast(&mut world, a, "lightning", y);
    assert_eq!(hits_dealt(&mut world), [(y, 40.0), (x, 20.0), (z, 10.0)]);
}

#[test]
fn a_chain_that_the_game_steers_skips_whom_it_has_visited() {
    let (mut world, [a, x, y, z]) = fight(
        r#"
        [abilities.bolt]
        delivery.hitscan.range = 10
        skips_visited = true
        on_hit = [{ damage = "40 / pow(2, chain)" }, { launch = "bolt" }]
        "#,
        [0, 1, 1, 1],
    );
    cast(&mut world, a, "bolt", ());
    for _ in 0..4 {
        assert_survives(&world);
        let launch = world.launches().next().unwrap();
        let (launch, next) = (launch.id(), [x, y, z].into_iter().find(|&enemy| launch.can_hit(enemy)));
        next.map(|enemy| world.report_hit(launch, enemy, ()).unwrap());
    }
    assert_eq!(hits_dealt(&mut world), [(x, 40.0), (y, 20.0), (z, 10.0)]);
}

#[test]
fn a_chain_heal_goes_to_the_lowest_share_of_health_that_it_has_not_visited() {
    let (mut world, [healer, first, giant, small, enemy]) = fight(
        r#"
        [abilities.chain_heal]
        delivery = "target"
        affects = "friendly"
        [[abilities.chain_heal.on_hit]]
        heal = 10
        [[abilities.chain_heal.on_hit]]
        each = { of = "allies", chain = true, count = 2, lowest = "target.Health / target.MaxHealth", then.heal = 5 }
        "#,
        [0, 0, 0, 0, 1],
    );
    set_base(&mut world, small, Stat::MaxHealth, 100.0);
    for (actor, amount) in [(first, 900.0), (giant, 500.0), (small, 40.0), (enemy, 990.0), (healer, 20.0)] {
        strike(&mut world, actor, actor, amount);
    }
    _ = world.drain_events();
    cast(&mut world, healer, "chain_heal", first);
    assert_eq!(hits_dealt(&mut world), [(first, 10.0), (giant, 5.0), (small, 5.0)]);
}

#[test]
fn half_of_each_heal_is_copied_to_the_one_marked_ally() {
    let (mut world, [healer, old, marked, patient]) = fight(
        r#"
        effects.beacon = { duration = "forever", stacking = { per = "source", holders = 1 } }
        [effects.light]
        duration = "forever"
        reactions = { on = "heal_dealt", then.each = { of.holders = "beacon", then.heal = "hit.amount / 2" } }
        "#,
        [0; 4],
    );
    give(&mut world, healer, "light");
    for (actor, source) in [(old, healer), (marked, healer), (patient, old)] {
        strike(&mut world, actor, actor, 500.0);
        world.apply(actor, "beacon", source).unwrap();
    }
    let mut world = World::restore(world.rules().clone(), world.save()).unwrap().0;
    world.hit(patient, Hit::heal(100.0).by(healer)).unwrap();
    assert_eq!(hits_dealt(&mut world), [(patient, 100.0), (marked, 50.0)]);
}

#[test]
fn actions_go_to_an_owner_and_to_summons() {
    let (mut world, [owner, wolf, stray, enemy]) = fight(
        r#"
        effects.link = { duration = 9, reactions = { on = "hit_taken", then.damage = { amount = "hit.dealt / 2", to = "owner" } } }
        abilities.sacrifice.on_activate.each = { of = "summons", then.damage = 7 }
        "#,
        [0, 0, 0, 1],
    );
    world.set_owner(wolf, Some(owner)).unwrap();
    for actor in [wolf, stray] {
        give(&mut world, actor, "link");
        strike(&mut world, enemy, actor, 10.0);
    }
    assert_survives(&world);
    cast(&mut world, owner, "sacrifice", ());
    assert_eq!(
        hits_dealt(&mut world),
        [(wolf, 10.0), (owner, 5.0), (stray, 10.0), (wolf, 7.0), (owner, 3.5)]
    );
    world.despawn(owner).unwrap();
    assert_eq!(world.actor(wolf).unwrap().owner(), None);
}

#[test]
fn the_game_supplies_the_candidates_and_the_content_picks() {
    let (mut world, [a, ally, near, strong, dead, _far]) = fight(
        r#"
        [abilities.smite.on_activate.each]
        of = "enemies"
        among_targets = true
        requires.none = "Status.Stun"
        highest = "target.Attack"
        then.damage = 3
        "#,
        [0, 0, 1, 1, 1, 1],
    );
    set_base(&mut world, strong, Stat::Attack, 200.0);
    strike(&mut world, a, dead, 1000.0);
    _ = world.drain_events();
    let in_range = [ally, near, dead, strong].into_iter().fold(Cause::new(), Cause::target);
    cast(&mut world, a, "smite", in_range.clone());
    world.add_tag(strong, "Status.Stun").unwrap();
    cast(&mut world, a, "smite", in_range);
    assert_eq!(hits_dealt(&mut world), [(strong, 3.0), (near, 3.0), (near, 3.0)]);
}

#[test]
fn a_count_of_holders_is_refused_where_it_would_go_stale() {
    let toml = r#"effects.pack = { duration = 9, modifiers = { attribute = "Attack", amount = "source.holders(pack)", live = true } }"#;
    assert_refused(toml, "nothing follows `holders(…)`");
}
