//! Effects and abilities from a range of games, written from the manual alone.

use crate::harness::*;

#[test]
fn each_extra_life_restores_half_of_the_health() {
    // Hades: Death Defiance.
    let toml = r#"
        [effects.death_defiance]
        duration = "forever"
        stacking = 3
        [effects.death_defiance.reactions]
        on = "dying"
        spends = 1
        then.change = { attribute = "Health", operation = "set", amount = "50%", of = "max", to = "holder" }
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "death_defiance");
    give(&mut world, hero, "death_defiance");
    for left in [500.0, 500.0, 0.0] {
        strike(&mut world, foe, hero, 5000.0);
        assert_eq!(value(&world, hero, Stat::Health), left);
    }
}

#[test]
fn a_delayed_blow_grows_with_each_application_and_keeps_its_timer() {
    // Hades: Doom with Dire Misfortune.
    let toml = r#"
        abilities.curse = { delivery = "target", on_hit.apply = "doom" }
        [effects.doom]
        duration = 1.1
        stacking = { limit = 99, reapply = "keep" }
        on_expire.damage = "50 + 10 * (stacks - 1)"
    "#;
    let (mut world, hero, foe) = duel(toml);
    for _ in 0..3 {
        cast(&mut world, hero, "curse", foe);
        wait(&mut world, 0.3);
    }
    assert_eq!(wounds(&world, foe), 0.0);
    wait(&mut world, 0.2);
    assert_eq!(wounds(&world, foe), 50.0 + 2.0 * 10.0);
}

#[test]
fn bleeds_run_apart_and_hurt_as_the_victims_turn_begins() {
    // Darkest Dungeon: bleed.
    let toml = r#"
        abilities.open_vein = { delivery = "target", on_hit.apply = "bleed" }
        [effects.bleed]
        duration = "3 turns"
        chance = "100% - target.Resistance"
        reactions = { on = "turn_start", then.damage = 2 }
    "#;
    let (mut world, hero, foe) = duel(toml);
    for (cuts, total) in [(true, 2.0), (true, 6.0), (false, 10.0), (false, 12.0), (false, 12.0)] {
        if cuts {
            cast(&mut world, hero, "open_vein", foe);
        }
        world.begin_turn(foe).unwrap();
        assert_eq!(wounds(&world, foe), total);
        world.end_turn(foe).unwrap();
    }
    set_base(&mut world, foe, Stat::Resistance, 1.0);
    cast(&mut world, hero, "open_vein", foe);
    assert!(effects_on(&world, foe).is_empty());
}

#[test]
fn only_a_hit_on_the_brink_can_kill_and_healing_leaves_a_scar() {
    // Darkest Dungeon: Death's Door, where 1 health stands for the game's 0.
    let toml = r#"
        abilities.bandage.on_hit.heal = 10
        [effects.deaths_door]
        duration = "forever"
        stacking = 1
        modifiers = { attribute = "Dealt", operator = "multi", amount = "-25%" }
        removed_when.test = "holder.Health > 1"
        on_end.apply = "recovery"
        [effects.recovery]
        duration = "forever"
        stacking = 1
        modifiers = { attribute = "Dealt", operator = "multi", amount = "-5%" }
        [combat]
        vital = "Health"
        [combat.reactions]
        on = "dying"
        chance = "if(holder.stacks(deaths_door), holder.Resistance, 1)"
        then.apply = { effect = "deaths_door", to = "holder" }
    "#;
    let (mut world, hero, foe) = duel(toml);
    strike(&mut world, foe, hero, 5000.0);
    assert_eq!(value(&world, hero, Stat::Dealt), 0.75);
    cast(&mut world, hero, "bandage", ());
    assert_eq!(effects_on(&world, hero), ["recovery"]);
    strike(&mut world, foe, hero, 5000.0);
    set_base(&mut world, hero, Stat::Resistance, 1.0);
    strike(&mut world, foe, hero, 5.0);
    assert_eq!(value(&world, hero, Stat::Health), 1.0);
    set_base(&mut world, hero, Stat::Resistance, 0.0);
    strike(&mut world, foe, hero, 5.0);
    assert!(world.actor(hero).unwrap().is_dead());
}

#[test]
fn a_combo_is_broken_only_by_another_weaponskill() {
    // Final Fantasy XIV: Fast Blade into Riot Blade.
    let toml = r#"
        tags = "Weaponskill"
        [abilities]
        weaponskill = { tags = "Weaponskill", delivery = "target", global_cooldown = 2.5 }
        fast_blade = { extends = "weaponskill", on_hit = [{ damage = 200 }, { apply = { effect = "combo", to = "source" } }] }
        riot_blade = { extends = "weaponskill", on_hit.damage = "if(source.stacks(combo), 300, 100)" }
        eclipse = { extends = "weaponskill", on_hit.damage = 50 }
        bash = { delivery = "target", on_hit.damage = 10 }
        [effects.combo]
        duration = 30
        stacking = 1
        reactions = { on = "cast", when.ability = "Weaponskill", spends = 1 }
    "#;
    let (mut world, hero, foe) = duel(toml);
    set_base(&mut world, foe, Stat::MaxHealth, 5000.0);
    world.attributes_mut(foe).unwrap().refill(Stat::Health).unwrap();
    for ability in [
        "fast_blade",
        "fast_blade",
        "bash",
        "riot_blade",
        "riot_blade",
        "fast_blade",
        "eclipse",
        "riot_blade",
    ] {
        cast(&mut world, hero, ability, foe);
        wait(&mut world, 2.5);
    }
    let dealt = [200.0, 200.0, 10.0, 300.0, 100.0, 200.0, 50.0, 100.0];
    assert_eq!(hits_dealt(&mut world), dealt.map(|amount| (foe, amount)));
}

#[test]
fn a_reprieve_ends_in_death_unless_a_whole_bar_is_healed() {
    // Final Fantasy XIV: Living Dead.
    for (cures, left) in [(1, 0.0), (2, 601.0)] {
        let toml = r#"
            abilities.cure.on_hit.heal = 600
            [effects.living_dead]
            duration = 10
            reactions = { on = "dying", spends = 1, then.apply = { effect = "walking_dead", to = "holder" } }
            [effects.walking_dead]
            duration = 10
            variables.healed = 0
            removed_when.test = "effect.healed >= holder.MaxHealth"
            reactions = [
                { on = "dying" },
                { on = "heal_taken", then.set = { variable = "healed", amount = "effect.healed + hit.amount" } },
            ]
            on_end.when = { test = "end.expired", then.kill = "holder" }
        "#;
        let (mut world, hero, foe) = duel(toml);
        give(&mut world, hero, "living_dead");
        strike(&mut world, foe, hero, 5000.0);
        for _ in 0..cures {
            strike(&mut world, foe, hero, 5000.0);
            cast(&mut world, hero, "cure", ());
        }
        wait(&mut world, 9.0);
        assert_eq!(value(&world, hero, Stat::Health), 601.0);
        wait(&mut world, 1.0);
        assert_eq!(value(&world, hero, Stat::Health), left);
    }
}

#[test]
fn a_boons_durations_add_up_to_a_cap() {
    // Guild Wars 2: quickness, with 50% concentration.
    for (casts, lasts) in [(2, 15.0), (6, 30.0)] {
        let toml = r#"
            variables.Concentration = 0
            abilities.mantra.on_hit.apply = "quickness"
            [effects.quickness]
            duration = "min(5 * (1 + source.Concentration), 30 - target.time_left(quickness))"
            stacking.reapply = "extend"
            modifiers = { attribute = "Haste", amount = 0.5 }
        "#;
        let (mut world, hero, _) = duel(toml);
        world.set_variable(hero, "Concentration", 0.5).unwrap();
        for _ in 0..casts {
            cast(&mut world, hero, "mantra", ());
        }
        wait(&mut world, lasts - 0.01);
        assert_eq!(value(&world, hero, Stat::Haste), 0.5);
        wait(&mut world, 0.02);
        assert_eq!(value(&world, hero, Stat::Haste), 0.0);
    }
}

#[test]
fn corruption_turns_the_newest_boon_into_its_condition() {
    // Guild Wars 2: boon corruption.
    for (older, newer, condition) in [("might", "fury", "blind"), ("fury", "might", "weakness")] {
        let toml = r#"
            tags = "Boon"
            [effects]
            might = { duration = 10, tags = "Boon" }
            fury = { duration = 10, tags = "Boon" }
            weakness.duration = 5
            blind.duration = 5
            [abilities.corrupt]
            delivery = "target"
            [abilities.corrupt.on_hit.dispel]
            effects = "Boon"
            count = 1
            newest = true
            then.when = { effect.names = "might", then.apply = "weakness", otherwise.apply = "blind" }
        "#;
        let (mut world, hero, foe) = duel(toml);
        give(&mut world, foe, older);
        wait(&mut world, 1.0);
        give(&mut world, foe, newer);
        cast(&mut world, hero, "corrupt", foe);
        assert_eq!(effects_on(&world, foe), [older, condition]);
    }
}

#[test]
fn buildup_drains_and_bursts_when_it_is_full() {
    // Dark Souls: bleed.
    let toml = r#"
        abilities.cut = { delivery = "target", on_hit.apply = { effect = "buildup", stacks = 40 } }
        [effects.buildup]
        duration = 0.2
        stacking = { limit = 100, expiry = "one", reapply = "keep" }
        on_full_stacks = [{ damage = "30% * target.MaxHealth" }, { dispel.effects.names = "buildup" }]
    "#;
    let (mut world, hero, foe) = duel(toml);
    // The meter after each cut: 40, 70, 90, full, 40, 80.
    for (pause, total) in [(0.0, 0.0), (2.0, 0.0), (4.0, 0.0), (5.0, 300.0), (0.0, 300.0), (0.0, 300.0)] {
        wait(&mut world, pause);
        cast(&mut world, hero, "cut", foe);
        assert_eq!(wounds(&world, foe), total);
    }
}

#[test]
fn striking_back_soon_regains_the_last_wound() {
    // Bloodborne: rally.
    let toml = r#"
        [effects.hunter]
        duration = "forever"
        reactions = { on = "hit_taken", then.apply = { effect = "rally", to = "holder" } }
        [effects.rally]
        duration = 5
        stacking = 1
        variables.left = 0
        on_apply.set = { variable = "left", amount = "hit.dealt" }
        [effects.rally.reactions]
        on = "hit_dealt"
        then = [
            { heal = { amount = "min(15, effect.left)", to = "holder" } },
            { set = { variable = "left", amount = "max(0, effect.left - 15)" } },
        ]
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "hunter");
    strike(&mut world, foe, hero, 100.0);
    wait(&mut world, 5.0);
    strike(&mut world, foe, hero, 20.0);
    strike(&mut world, foe, hero, 40.0);
    for total in [145.0, 130.0, 120.0, 120.0] {
        strike(&mut world, hero, foe, 1.0);
        assert_eq!(wounds(&world, hero), total);
    }
}
