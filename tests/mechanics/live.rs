//! Modifiers and conditions that follow what they read, and effects that end with something else.

use attr_core::{
    prelude::*,
    world::{EffectMoment, Fault},
};

use crate::harness::*;

#[test]
fn attack_follows_strength() {
    let (mut world, a, _) = duel(
        r#"
        effects.might = { duration = 1, modifiers = { attribute = "Strength", amount = 50 } }
        [effects.brawn]
        duration = "forever"
        modifiers = { attribute = "Attack", amount = "2 * floor(target.Strength / 10)", live = true }
        "#,
    );
    set_base(&mut world, a, Stat::Strength, 50.0);
    give(&mut world, a, "brawn");
    assert_eq!(value(&world, a, Stat::Attack), 110.0);
    give(&mut world, a, "might");
    assert_eq!(value(&world, a, Stat::Attack), 120.0);
    wait(&mut world, 1.0);
    assert_eq!(value(&world, a, Stat::Attack), 110.0);
}

#[test]
fn each_kill_gives_strength_by_the_present_level() {
    let (mut world, [a, b, c]) = fight(
        r#"
        variables.Kills = 0
        abilities.feast = { input = "passive", effects = "feast" }
        [effects.feast]
        duration = "forever"
        reactions = { on = "kill", then.change = { attribute = "Kills", amount = 1, to = "holder" } }
        modifiers = { attribute = "Strength", amount = "holder.Kills * (1 + level)", live = true }
        "#,
        [0, 1, 1],
    );
    let feast = world.grant(a, "feast").unwrap();
    [b, c].into_iter().for_each(|victim| strike(&mut world, a, victim, 1000.0));
    assert_eq!(value(&world, a, Stat::Strength), 4.0);
    world.set_level(feast, 2).unwrap();
    assert_eq!(value(&world, a, Stat::Strength), 6.0);
    assert_survives(&world);
}

#[test]
fn a_summon_has_half_of_its_owners_attack_and_ends_with_it() {
    for side in ["source", "owner"] {
        let (mut world, [owner, wolf, enemy]) = fight(
            &format!(
                r#"
                effects.rage = {{ duration = 5, modifiers = {{ attribute = "Attack", amount = 60 }} }}
                [effects.bond]
                duration = "forever"
                modifiers = {{ attribute = "Attack", operator = "set", amount = "{side}.Attack / 2", live = true }}
                ends_with = "{side}"
                on_end.change = {{ attribute = "Health", operation = "set", amount = 0 }}
                "#
            ),
            [0, 0, 1],
        );
        world.apply(wolf, "bond", owner).unwrap();
        world.set_owner(wolf, Some(owner)).unwrap();
        assert_eq!(value(&world, wolf, Stat::Attack), 50.0);
        let mut loaded = World::restore(world.rules().clone(), world.save()).unwrap().0;
        for world in [&mut world, &mut loaded] {
            give(world, owner, "rage");
            assert_eq!(value(world, wolf, Stat::Attack), 80.0);
        }
        strike(&mut world, enemy, owner, 1000.0);
        loaded.despawn(owner).unwrap();
        assert!(world.actor(wolf).unwrap().is_dead() && loaded.actor(wolf).unwrap().is_dead());
    }
}

const SHARE: &str = r#"
effects.share = { duration = "forever", modifiers = { attribute = "Attack", amount = "source.Attack", live = true } }
"#;

#[test]
fn a_change_runs_down_a_long_line_and_a_source_that_is_gone_keeps_its_values() {
    let (mut world, line) = fight(SHARE, [0; 50]);
    line.windows(2).for_each(|pair| _ = world.apply(pair[1], "share", pair[0]).unwrap());
    set_base(&mut world, line[0], Stat::Attack, 101.0);
    world.despawn(line[0]).unwrap();
    wait(&mut world, 1.0);
    assert_eq!(value(&world, line[49], Stat::Attack), 5001.0);
    assert!(world.drain_events().all(|event| !matches!(event.kind, EventKind::Fault(_))));
}

#[test]
fn a_cycle_through_two_actors_settles_with_a_fault_and_one_actor_does_not_feed_itself() {
    let (mut world, [a, b, c]) = fight(SHARE, [0; 3]);
    world.apply(c, "share", c).unwrap();
    set_base(&mut world, c, Stat::Attack, 30.0);
    assert_eq!(value(&world, c, Stat::Attack), 60.0);
    let has_run_away =
        |world: &mut World<Stat>| world.drain_events().any(|it| it.kind == EventKind::Fault(Fault::Runaway));
    world.apply(a, "share", b).unwrap();
    assert!(!has_run_away(&mut world));
    world.apply(b, "share", a).unwrap();
    assert!(has_run_away(&mut world));
}

#[test]
fn a_cycle_on_one_holder_is_refused() {
    let live = |name, to, from| {
        format!(
            "effects.{name} = {{ duration = 1, modifiers = {{ attribute = '{to}', amount = '{from}', live = true }} }}\n"
        )
    };
    assert_refused(
        &(live("a", "Attack", "target.Speed") + &live("b", "Speed", "holder.Attack")),
        "leads back",
    );
    assert_refused(&live("a", "MaxHealth", "target.Health"), "leads back");
    rules(&(live("a", "Attack", "target.Speed") + &live("b", "Speed", "target.Health")));
}

#[test]
fn a_modifier_that_is_not_live_keeps_what_it_read_and_is_warned_of() {
    let toml = |live| {
        format!(
            "effects.poison = {{ duration = 1, stacking = 9 }}
            effects.feed = {{ duration = 9, modifiers = {{ attribute = 'Attack', amount = 'target.stacks(poison) + target.Strength'{live} }} }}"
        )
    };
    assert!(rules(&toml("")).warnings()[0].to_string().contains("write `live = true`"));
    for (live, later) in [(", live = false", 102.0), (", live = true", 100.0)] {
        let (mut world, a, _) = duel(&toml(live));
        assert!(world.rules().warnings().is_empty());
        ["poison", "poison", "feed"].into_iter().for_each(|name| _ = give(&mut world, a, name));
        assert_eq!(value(&world, a, Stat::Attack), 102.0);
        wait(&mut world, 1.0);
        assert_survives(&world);
        assert_eq!(value(&world, a, Stat::Attack), later);
    }
}

#[test]
fn a_slow_fades_with_its_time_left() {
    let (mut world, a, _) = duel(
        "effects.slow = { duration = 4, modifiers = { attribute = 'Speed', amount = '-10 * effect.time_left', live = true } }",
    );
    give(&mut world, a, "slow");
    for (seconds, speed) in [(0.0, 60.0), (1.5, 75.0), (0.25, 77.5), (3.0, 100.0)] {
        wait(&mut world, seconds);
        assert_eq!(value(&world, a, Stat::Speed), speed);
    }
}

#[test]
fn a_live_boost_and_a_live_modifier_of_a_variable_follow_too() {
    let (mut world, a, _) = duel(
        r#"
        variables.Power = 0
        abilities.bolt.stats.damage = 10
        [effects.focus]
        duration = "forever"
        modifiers = { attribute = "Power", amount = "holder.Strength", live = true }
        boosts.modifiers = { stat = "damage", amount = "2 * holder.Power", live = true }
        "#,
    );
    let bolt = world.grant(a, "bolt").unwrap();
    give(&mut world, a, "focus");
    set_base(&mut world, a, Stat::Strength, 4.0);
    assert_eq!(world.ability(bolt).unwrap().stat("damage"), Ok(18.0));
}

#[test]
fn conditions_follow_stacks_and_their_own_variables() {
    let (mut world, a, b) = duel(
        r#"
        effects.piece.duration = 1
        effects.bonus = { duration = "forever", active_while.test = "holder.stacks(piece) >= 2", modifiers = { attribute = "Attack", amount = 5 } }
        [effects.root]
        duration = 9
        variables.left = 50
        removed_when.test = "effect.left <= 0"
        reactions = { on = "hit_taken", then.set = { variable = "left", amount = "effect.left - hit.dealt" } }
        "#,
    );
    ["bonus", "piece"].into_iter().for_each(|name| _ = give(&mut world, a, name));
    assert_eq!(value(&world, a, Stat::Attack), 100.0);
    give(&mut world, a, "piece");
    assert_eq!(value(&world, a, Stat::Attack), 105.0);
    wait(&mut world, 1.0);
    assert_eq!(value(&world, a, Stat::Attack), 100.0);

    give(&mut world, b, "root");
    strike(&mut world, a, b, 30.0);
    assert_eq!(effects_on(&world, b), ["root"]);
    strike(&mut world, a, b, 30.0);
    assert_eq!(effects_on(&world, b), [""; 0]);
}

#[test]
fn a_debuff_lasts_as_long_as_its_channel() {
    let (mut world, a, b) = duel(
        r#"
        effects.drain = { duration = "forever", period = 1, ends_with = "cast", on_tick.damage = 10 }
        abilities.drain = { delivery = "target", duration = 5, on_hit.apply = "drain" }
        "#,
    );
    cast(&mut world, a, "drain", b);
    wait(&mut world, 2.5);
    world.add_tag(a, "Status.Stun").unwrap();
    assert_eq!(effects_on(&world, b), [""; 0]);
    wait(&mut world, 5.0);
    assert_eq!(wounds(&world, b), 20.0);
}

#[test]
fn an_effect_ends_when_its_caster_is_silenced() {
    let (mut world, a, b) = duel(
        r#"
        effects.tether = { duration = 9, source_requires = { none = "Status.Silenced", test = "source.Attack > 50" } }
        "#,
    );
    world.apply(b, "tether", a).unwrap();
    wait(&mut world, 1.0);
    let mut weakened = world.clone();
    set_base(&mut weakened, a, Stat::Attack, 50.0);
    assert_eq!((effects_on(&world, b).len(), effects_on(&weakened, b).len()), (1, 0));
    world.add_tag(a, "Status.Silenced").unwrap();
    assert_eq!(effects_on(&world, b), [""; 0]);
    assert_eq!(world.apply(b, "tether", a).unwrap().id(), None);
}

#[test]
fn an_actor_that_is_restored_alone_loses_what_was_tied_to_another() {
    let (mut world, a, b) = duel(
        "effects.bond = { duration = 9, ends_with = 'source' }
         effects.gaze = { duration = 9, source_requires.none = 'Status.Silenced' }
         effects.scar = { duration = 9 }
         effects.vow = { duration = 9, ends_with = 'source' }",
    );
    for (effect, source) in [("bond", a), ("gaze", a), ("scar", a), ("vow", b)] {
        world.apply(b, effect, source).unwrap();
    }
    let (copy, report) = world.restore_actor(world.save_actor(b).unwrap()).unwrap();
    assert_eq!(effects_on(&world, copy), ["scar", "vow"]);
    assert_eq!(report.notes().len(), 2, "{report}");
}

#[test]
fn a_load_wakes_no_effect_that_the_saved_world_would_leave_alone() {
    let (mut world, [pet, owner, source]) = fight(
        r#"
        effects.slow = { duration = 2, on_apply.apply = { effect = "mark", to = "source" } }
        [effects.mark]
        duration = "forever"
        ends_with = "owner"
        grants = "Status.Burning"
        source_requires = { none = "Status.Burning" }
        "#,
        [0, 0, 1],
    );
    world.set_owner(pet, Some(owner)).unwrap();
    world.apply(pet, "mark", source).unwrap();
    _ = world.drain_events();
    let (loaded, _) = World::restore(world.rules().clone(), world.save()).unwrap();
    for mut world in [world, loaded] {
        // The source's own mark ends, and takes its tag along, before the pet's mark looks at the source.
        world.apply(owner, "slow", source).unwrap();
        let ends = world
            .drain_events()
            .filter(|event| matches!(event.kind, EventKind::Effect { moment: EffectMoment::Ended(_), .. }));
        assert_eq!(ends.map(|event| event.actor).collect::<Vec<_>>(), [source]);
    }
}
