//! Copying, extending and ticking effects, and killing.

use attr_core::prelude::*;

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

#[test]
fn an_extra_tick_skips_the_suspended_and_other_sources_and_moves_no_timer() {
    let toml = r#"
        [effects]
        burn = { duration = 4, period = 2, on_tick.damage = 10 }
        dormant = { extends = "burn", active_while = "Status.Stun" }
        [abilities.fan]
        delivery = "target"
        on_hit.tick = { share = "150%", from_source = true }
    "#;
    let (mut world, hero, foe) = duel(toml);
    for (effect, source) in [("burn", hero), ("dormant", hero), ("burn", foe)] {
        world.apply(foe, effect, source).unwrap();
    }
    wait(&mut world, 1.0);
    cast(&mut world, hero, "fan", foe);
    assert_eq!(wounds(&world, foe), 15.0);
    wait(&mut world, 1.0);
    assert_eq!(wounds(&world, foe), 15.0 + 20.0);
    wait(&mut world, 9.0);
    assert_eq!(wounds(&world, foe), 15.0 + 40.0);
}

#[test]
fn a_reaction_does_not_answer_the_tick_that_it_called_for() {
    for procs in [false, true] {
        let (mut world, hero, foe) = duel(&format!(
            "[effects.wound]
            duration = 9
            period = 3
            on_tick.damage = 10
            reactions = {{ on = 'hit_taken', procs = {procs}, then.tick.to = 'holder' }}"
        ));
        world.apply(foe, "wound", hero).unwrap();
        strike(&mut world, hero, foe, 1.0);
        assert_eq!(hits_dealt(&mut world), [(foe, 1.0), (foe, 10.0)]);
    }
}

#[test]
fn ticks_that_tick_each_other_are_refused_or_meet_the_limit() {
    let own = "effects.e = { duration = 9, period = 1, tags = 'Debuff', on_tick.tick = 'Debuff' }";
    assert_refused(own, "this ticks `e` itself without end");
    let plain = rules("effects.e.duration = 1\nabilities.a.on_hit.tick.effects.names = 'e'");
    assert!(plain.warnings()[0].message().contains("`e` has no ticks"));

    let (mut world, hero, _) = duel(
        "effects.a = { duration = 9, period = 1, on_tick.tick.effects.names = 'b' }
        effects.b = { duration = 9, period = 5, on_tick.tick.effects.names = 'a' }",
    );
    give(&mut world, hero, "a");
    give(&mut world, hero, "b");
    wait(&mut world, 1.0);
    assert_eq!(world.drain_events().filter(|event| matches!(event.kind, EventKind::Fault(_))).count(), 1);
}

#[test]
fn an_actor_that_is_being_despawned_is_not_revived() {
    let (mut world, hero, _) = duel(
        "abilities.stance = { input = 'toggle', effects = 'phoenix' }
         effects.phoenix = { duration = 4, on_end.revive = {} }",
    );
    let stance = world.grant(hero, "stance").unwrap();
    world.cast(stance, ()).unwrap();
    world.despawn(hero).unwrap();
    let kinds: Vec<_> = world.drain_events().map(|event| event.kind).collect();
    assert!(kinds.contains(&EventKind::Despawned) && !kinds.contains(&EventKind::Revived), "{kinds:?}");
}
