//! Copying and extending effects, and killing.

use crate::harness::*;

#[test]
fn a_copy_has_the_stacks_and_the_time_that_are_left() {
    let toml = r#"
        tags = "Buff"
        [effects]
        old = { duration = 10, tags = "Buff" }
        might = { duration = 10, tags = "Buff", stacking = 9, modifiers = { attribute = "Attack", amount = 5 } }
        [abilities.steal]
        delivery = "target"
        on_hit = [
            { copy = { effects = "Buff", count = 1, newest = true, to = "source" } },
            { dispel = { effects = "Buff", count = 1, newest = true } },
        ]
    "#;
    let (mut world, hero, foe) = duel(toml);
    for effect in ["old", "might", "might"] {
        give(&mut world, foe, effect);
    }
    wait(&mut world, 4.0);
    cast(&mut world, hero, "steal", foe);
    assert_eq!([effects_on(&world, hero), effects_on(&world, foe)], [["might"], ["old"]]);
    wait(&mut world, 5.9);
    assert_eq!(value(&world, hero, Stat::Attack), 110.0);
    wait(&mut world, 0.1);
    assert_eq!(value(&world, hero, Stat::Attack), 100.0);
}

#[test]
fn a_copy_needs_two_sides() {
    assert_refused("abilities.echo.on_hit.copy = {}", "name another in `from` or `to`");
}

#[test]
fn time_is_added_or_taken_only_on_its_own_clock() {
    let toml = r#"
        effects = { short.duration = 2, long.duration = 10, turns.duration = "2 turns", aura.duration = "forever" }
        abilities = { prolong.on_hit.extend = 3, hasten.on_hit.extend = -6 }
    "#;
    let (mut world, hero, _) = duel(toml);
    for effect in ["short", "long", "turns", "aura"] {
        give(&mut world, hero, effect);
    }
    cast(&mut world, hero, "prolong", ());
    wait(&mut world, 4.0);
    assert_eq!(effects_on(&world, hero).len(), 4);
    cast(&mut world, hero, "hasten", ());
    wait(&mut world, 2.9);
    assert_eq!(effects_on(&world, hero), ["long", "turns", "aura"]);
    wait(&mut world, 0.1);
    assert_eq!(effects_on(&world, hero), ["turns", "aura"]);
}

#[test]
fn a_kill_passes_shields_and_reprieves_and_is_credited() {
    let toml = r#"
        variables.Kills = 0
        effects.grave = { duration = 9, shield = 50, reactions.on = "dying" }
        abilities.cull = { delivery = "target", on_hit.kill = "target" }
        [combat]
        vital = "Health"
        reactions = { on = "kill", then.change = { attribute = "Kills", amount = 1, to = "holder" } }
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, foe, "grave");
    cast(&mut world, hero, "cull", foe);
    assert!(world.actor(foe).unwrap().is_dead());
    assert_eq!([value(&world, foe, Stat::Health), variable(&world, hero, "Kills")], [0.0, 1.0]);
}
