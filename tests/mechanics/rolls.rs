//! Weighted choices, and numbers that several actions share.

use attr_core::prelude::*;

use crate::harness::*;

/// An ability that heals 1, 2 or 3 by these weights.
fn die(weights: [&str; 3]) -> String {
    let outcomes = [1, 2, 3].map(|n| format!("{{ weight = '{}', then.heal = {n} }}", weights[n - 1]));
    format!("abilities.roll.on_hit.pick = [{}]\n", outcomes.join(", "))
}

fn requested(world: &mut World<Stat>) -> Vec<f64> {
    let amount =
        |event: Event<Stat>| if let EventKind::Hit(hit) = event.kind { Some(hit.requested) } else { None };
    world.drain_events().filter_map(amount).collect()
}

#[test]
fn a_pick_follows_its_weights_however_large() {
    for weights in [["1", "-source.Attack", "3"], ["0.5e308", "0", "1.5e308"]] {
        let (mut world, hero, _) = duel(&die(weights));
        (0..2000).for_each(|_| cast(&mut world, hero, "roll", ()));
        let rolls = requested(&mut world);
        let [ones, twos, threes] = [1.0, 2.0, 3.0].map(|n| rolls.iter().filter(|&&roll| roll == n).count());
        // The standard deviation is the root of 2000 × 1/4 × 3/4, or 19.
        assert!(ones.abs_diff(500) < 80 && twos == 0 && ones + threes == 2000, "{ones} {twos} {threes}");
    }
}

#[test]
fn a_pick_with_no_weight_does_nothing() {
    let (mut world, hero, _) = duel(&die(["source.Armour", "0", "0"]));
    cast(&mut world, hero, "roll", ());
    assert!(requested(&mut world).is_empty());
}

#[test]
fn a_pick_has_a_random_stream_of_its_own() {
    let play = |other_rolls: usize| {
        let toml = die(["1", "1", "1"]) + "effects.luck.chance = 0.5";
        let mut world = World::with_streams(rules(&toml), 3);
        let hero = world.spawn(&FIGHTER, Team(0)).unwrap();
        for _ in 0..30 {
            (0..other_rolls).for_each(|_| _ = world.apply(hero, "luck", hero).unwrap());
            cast(&mut world, hero, "roll", ());
        }
        requested(&mut world)
    };
    let rolls = play(0);
    assert!([1.0, 2.0, 3.0].iter().all(|n| rolls.contains(n)));
    assert_eq!(play(2), rolls);
}

#[test]
fn a_shared_number_reaches_later_ones_and_what_is_applied_and_ends_with_its_action() {
    let toml = r#"
        effects.echo = { duration = 1, on_expire.heal = "given.b" }
        [effects.go]
        on_apply = [
            { with = { given = { b = "given.a + 1", a = "10 * given.b" }, then = [{ heal = "given.a" }, { apply = "echo" }] } },
            { heal = "given.a" },
        ]
    "#;
    let (mut world, hero, _) = duel(toml);
    assert!(world.apply(hero, "go", ()).is_err());
    world.apply(hero, "go", Cause::new().given("a", 2.0)).unwrap();
    wait(&mut world, 1.0);
    assert_eq!(requested(&mut world), [30.0, 2.0, 3.0]);
}

#[test]
fn a_tooltip_counts_shared_numbers() {
    let toml = r#"
        effects.burn = { duration = 9, period = 1, on_tick.damage = "given.roll / 2" }
        [abilities.blast]
        description = "{roll}, {damage}, {burn.damage}, {burn.duration}"
        delivery = "target"
        on_hit.with = { given.roll = "random(2, 6)", then = [{ damage = "10 * given.roll" }, { apply = { effect = "burn", duration = "given.roll + 1" } }] }
    "#;
    let (world, hero, foe) = duel(toml);
    assert_eq!(world.rules().warnings(), []);
    let tooltip = world.ability_tooltip("blast", Cause::by(hero).target(foe)).unwrap();
    let ranges = ["roll", "damage", "burn.damage", "burn.duration"]
        .map(|name| tooltip.value(name).map(|value| (value.min, value.max)).unwrap());
    assert_eq!(ranges, [(2.0, 6.0), (20.0, 60.0), (1.0, 3.0), (3.0, 7.0)]);
}

#[test]
fn mistakes_in_picks_and_shared_numbers_are_reported() {
    let nested = |open: &str, close: &str, depth| {
        format!("effects.e.on_apply = {}{{ heal = 1 }}{}", open.repeat(depth), close.repeat(depth))
    };
    rules(&nested("{ pick = { then = ", " } }", 8));
    assert_refused(&nested("{ pick = { then = ", " } }", 9), "limit of 16, where a `pick` counts twice");
    assert_refused(&nested("{ with = { then = ", " } }", 17), "nested deeper than the limit of 16");
    let many: Vec<_> = (0..33).map(|n| format!("n{n} = 1")).collect();
    assert_refused(
        &format!("effects.e.on_apply.with.given = {{ {} }}", many.join(", ")),
        "limit of 32 values",
    );
    assert_refused("effects.e.on_apply.pick = []", "this can pick nothing");
    assert_refused("effects.e.on_apply.pick = [{ weight = -1 }]", "`weight` must be 0 or more");
    assert_refused("abilities.a.stats.roll = 'random()'", "write `with = { given.roll =");
    assert_refused(
        "[combat]\nvital = 'Health'\nreactions = { on = 'cast', then = [{ with.given.n = 1 }, { heal = 'given.n' }] }",
        "no caller can supply `given.n` here",
    );
    let misspelt = rules("effects.e.on_apply.with = { given.roll = 1, then.heal = 'given.rol' }");
    assert_eq!(misspelt.warnings()[0].message(), "nothing in this `with` reads `given.roll`");
}
