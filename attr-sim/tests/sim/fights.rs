//! What happens in one fight, in scenarios that leave nothing to chance.

use attr_core::{prelude::*, world::Calculation};
use attr_sim::{Rows, Scenario};

use crate::harness::*;

const BURN: &str = r#"
effects.burn = { duration = 6, period = 1, stacking.limit = 1, on_tick.damage = 5 }
abilities.ignite = { cooldown = 1, delivery = "target", on_hit.apply = "burn" }
"#;

#[test]
fn a_cast_may_land_at_the_length_but_not_start_there() {
    assert_means(&drill("", "10", "priority = 'bolt'"), "actors.fighter.", &[("dps", 5.0)]);
    assert_means(&drill("", "10", "priority = 'jab'"), "actors.fighter.", &[("dps", 10.0)]);
}

#[test]
fn a_fight_ends_when_one_team_is_left_and_rates_are_over_its_time() {
    let report = drill("", "60", "priority = 'bolt'\n[variants.frail]\nactors.dummy.set.MaxHealth = 35");
    assert_means(
        &report,
        "",
        &[("draw_rate", 1.0), ("unfinished_rate", 1.0), ("actors.fighter.win_rate", 0.0)],
    );
    assert!(mean(&report, "actors.fighter.time_to_kill").is_nan());
    assert_has(&report.to_string(), "2 of 2 fights were still going");
    let means = [("fighter.win_rate", 1.0), ("fighter.time_to_kill", 8.0), ("fighter.dps", 35.0 / 8.0)];
    assert_means(&report, "variants.frail.actors.", &means);
    assert_means(&report, "variants.frail.actors.dummy.", &[("death_rate", 1.0), ("damage_taken", 35.0)]);
}

#[test]
fn a_condition_keeps_an_effect_up_and_each_source_has_its_share() {
    let priority = "priority = [{ cast = 'ignite', if = 'target.time_left(burn) == 0' }, 'jab']";
    // Burns begin at 0 and 6, and tick 10 times. Ten jabs land.
    let report = drill(BURN, "10", priority);
    let means = [("damage.burn.share", 1.0 / 3.0), ("damage.burn.hits", 10.0), ("damage.jab.amount", 100.0)];
    assert_means(&report, "actors.fighter.", &means);
    assert_means(&report, "actors.", &[("dummy.uptime.burn", 1.0), ("fighter.priority[0].fired", 2.0)]);
    let refused = &json(&report)["actors"]["fighter"]["priority"][0]["refused"];
    assert_eq!(refused.as_object().unwrap().keys().collect::<Vec<_>>(), ["condition", "cooldown"]);
}

#[test]
fn a_condition_on_the_clock_is_noticed_with_no_event() {
    let report = drill(BURN, "10", "priority = { cast = 'ignite', if = 'time >= 7.5 and time < 8' }");
    assert_means(&report, "actors.", &[("dummy.uptime.burn", 0.25), ("fighter.damage_dealt", 10.0)]);
}

#[test]
fn a_channel_keeps_its_caster_busy_unless_the_line_does_not_wait() {
    let content = "abilities.chant = { duration = 6, cooldown = 99 }";
    let jabs = |line: &str| {
        mean(&drill(content, "10", &format!("priority = [{line}, 'jab']")), "actors.fighter.damage.jab.hits")
    };
    assert_eq!([jabs("'chant'"), jabs("{ cast = 'chant', wait = false }")], [4.0, 10.0]);
}

#[test]
fn a_charged_ability_is_held_to_its_limit_or_for_as_long_as_the_line_says() {
    let content = "abilities.bow = { input.charge = 2, delivery = 'target', on_hit.damage = 'held * held * given.power' }";
    let dealt = |more: &str| {
        let priority = format!("priority = {{ cast = 'bow', given.power = 10{more} }}");
        mean(&drill(content, "6.5", &priority), "actors.fighter.damage_dealt")
    };
    assert_eq!([dealt(""), dealt(", hold = 1")], [3.0 * 40.0, 6.0 * 10.0]);
}

#[test]
fn charges_are_spent_at_once_and_a_global_cooldown_spaces_casts() {
    let content = "abilities.twin = { extends = 'jab', cooldown = { duration = 4, charges = 2 } }
        abilities.paced = { extends = 'jab', global_cooldown = 2.5 }";
    let casts = |line| mean(&drill(content, "10", line), "actors.fighter.priority[0].fired");
    assert_eq!([casts("priority = 'twin'"), casts("priority = 'paced'")], [4.0, 4.0]);
}

#[test]
fn a_cooldown_that_is_reset_wakes_its_owner() {
    let content = "abilities.nova = { cooldown = 99, delivery = 'target', on_hit.damage = 7 }
        effects.muse = { duration = 3, on_expire.cooldown = { abilities.names = 'nova', change = 'reset' } }";
    assert_means(
        &drill(content, "10", "effects = 'muse'\npriority = 'nova'"),
        "actors.fighter.",
        &[("damage_dealt", 14.0)],
    );
}

#[test]
fn resources_are_gained_spent_and_wasted() {
    let content = "abilities.blast = { cooldown = 10, costs = { pool = 'Mana', amount = 25 } }
        abilities.greed = { costs = { pool = 'Mana', amount = 500 } }";
    // Each 10 s, 25 is spent and comes back in 3 ticks, of which 5 overflows. It is then full for 7 s.
    let report = drill(content, "20", "set.Spirit = 10\npriority = ['greed', 'blast']");
    assert_means(
        &report,
        "actors.fighter.resources.Mana.",
        &[("spent", 50.0), ("gained", 50.0), ("wasted", 150.0)],
    );
    assert_means(
        &report,
        "actors.fighter.priority",
        &[("[0].refused.cost", 3.0), ("[1].refused.cooldown", 2.0)],
    );
}

#[test]
fn items_levels_and_overrides_make_the_actor() {
    let content = "item_slots.hand = 1
        items.club = { slots = 'hand', modifiers = [{ attribute = 'Attack', amount = 3 }, { attribute = 'MaxHealth', amount = 50 }] }
        abilities.bite = { cooldown = 1, delivery = 'target', on_hit.damage = 'source.Attack + 100 * level' }";
    let scenario = format!(
        "length = 1\nruns = 1\n{DUMMY}events = {{ at = 0.5, damage = 999, to = 'wolves' }}
        actors.wolves = {{ row = 'curves.csv:Wolf', team = 0, level = 6, count = 2, items = 'club', add.Attack = 1, priority = 'bite' }}"
    );
    let means = [("damage_dealt", 2.0 * (20.0 + 3.0 + 1.0 + 600.0)), ("damage_taken", 2.0 * (150.0 + 50.0))];
    assert_means(&run(content, &scenario), "actors.wolves.", &means);
}

#[test]
fn lines_choose_their_targets() {
    let content = "abilities.cleave = { cooldown = 1, delivery.target.count = 2, on_hit.damage = 10 }
        abilities.mend = { cooldown = 1, delivery = 'target', affects = 'friendly', on_hit.heal = 10 }";
    let taken = |line: &str, metric: &str| {
        let others = "[actors.weak]\nrow = 'units.csv:Fighter'\nteam = 1\n[actors.strong]\nrow = 'units.csv:Mage'\nteam = 1
            [actors.friend]\nrow = 'units.csv:Fighter'\nteam = 0\nset.Health = 50";
        let report = drill(content, "3", &format!("priority = {line}\n{others}"));
        ["dummy", "weak", "strong", "friend"].map(|name| mean(&report, &format!("actors.{name}.{metric}")))
    };
    let damage = |line| taken(line, "damage_taken");
    assert_eq!(damage("'jab'"), [30.0, 0.0, 0.0, 0.0]);
    assert_eq!(damage("{ cast = 'jab', target = 'strong' }"), [0.0, 0.0, 30.0, 0.0]);
    assert_eq!(damage("{ cast = 'jab', pick.lowest = 'target.Health' }"), [0.0, 30.0, 0.0, 0.0]);
    assert_eq!(
        damage("{ cast = 'jab', pick = 'any', if = 'target.Health == target.MaxHealth' }"),
        [10.0, 10.0, 10.0, 0.0]
    );
    assert_eq!(damage("{ cast = 'cleave', pick.highest = 'target.Attack' }"), [0.0, 30.0, 30.0, 0.0]);
    assert_eq!(taken("'mend'", "healing_taken"), [0.0, 0.0, 0.0, 30.0]);
}

#[test]
fn a_random_pick_spreads_evenly() {
    let keys =
        "priority = { cast = 'jab', pick = 'random' }\n[actors.other]\nrow = 'units.csv:Dummy'\nteam = 1";
    assert_near(mean(&drill("", "500", keys), "actors.other.damage_taken"), 2500.0, 250.0);
}

#[test]
fn events_and_arrivals_come_on_time() {
    let content =
        "effects.rage = { duration = 'forever', modifiers = { attribute = 'Attack', amount = 90 } }";
    let scenario = "length = 60\nruns = 1
        events = [
            { at = 2, apply = 'rage', to = 'hero' },
            { at = 3, dispel = 'rage', to = 'hero' },
            { every = 1, until = 3, damage = 5, to = 'hero', by = 'first' },
        ]
        actors.hero = { row = 'units.csv:Fighter', team = 0, priority = 'jab' }
        actors.first = { row = 'units.csv:Fighter', team = 1 }
        actors.second = { row = 'units.csv:Fighter', team = 1, arrives = 20, leaves = 25 }";
    // The first dies at 2 s, to the enraged jab. The fight waits for the second, and ends as that leaves.
    let report = run(content, scenario);
    assert_means(
        &report,
        "actors.",
        &[("hero.time_to_kill", 25.0), ("second.damage_taken", 50.0), ("first.damage_dealt", 10.0)],
    );
    assert_means(&report, "actors.hero.", &[("uptime.rage", 1.0 / 25.0)]);
}

#[test]
fn turns_follow_their_order_and_count_cooldowns() {
    let content = "abilities.swing = { delivery = 'target', on_hit.damage = 'source.Attack' }
        abilities.smash = { cooldown = '1 turn', delivery = 'target', on_hit.damage = 25 }";
    let report = drill(content, "'4 turns'", "actions = 2\npriority = ['smash', 'swing']");
    assert_means(&report, "actors.fighter.", &[("dps", (2.0 * 25.0 + 6.0 * 10.0) / 4.0)]);
    let duel = "length = '40 turns'\nruns = 20\nturns.order = 'source.Spirit'
        actors.slow = { row = 'units.csv:Fighter', team = 0, priority = 'swing' }
        actors.quick = { row = 'units.csv:Fighter', team = 1, priority = 'swing', set.Spirit = 1 }";
    assert_means(
        &run(content, duel),
        "actors.quick.",
        &[("win_rate", 1.0), ("time_to_kill", 10.0), ("damage_taken", 90.0)],
    );
}

#[test]
fn an_endless_loop_and_a_fault_are_reported_and_fail() {
    let report = drill("abilities.fidget = {}", "10", "priority = 'fidget'");
    assert!(!report.passed() && mean(&report, "actors.fighter.dps").is_nan());
    assert_has(
        &report.to_string(),
        "2 fights met a fault, and are left out of the means: fighter casts `fidget` without end",
    );
    let content = "abilities.hail = { cooldown = 99, delivery.projectiles = { count = '2000 * source.Attack', speed = 1, range = 1 } }";
    let faults = &json(&drill(content, "10", "priority = 'hail'"))["faults"];
    assert_eq!(faults[0]["fights"], 2);
    assert_has(faults[0]["message"].as_str().unwrap(), "projectiles");
}

#[test]
fn the_games_behaviours_run_and_its_summons_count_for_their_owner() {
    struct Triple;
    impl Behaviour<UnitAttribute> for Triple {
        fn calculate(&self, hit: &mut Calculation<'_, UnitAttribute>) {
            hit.set_amount(3.0 * hit.amount());
        }
    }
    struct Summon;
    impl Behaviour<UnitAttribute> for Summon {
        fn on_event(
            &self,
            world: &mut World<UnitAttribute>,
            event: &Event<UnitAttribute>,
        ) -> Result<(), WorldError> {
            if let EventKind::Ability { moment: AbilityMoment::Activated, .. } = event.kind {
                let pet = world.spawn_from(world.actor(event.actor)?.attributes().clone(), Team(0))?;
                world.set_owner(pet, Some(event.actor))?;
                world.apply(event.cause().unwrap().targets()[0], "burn", pet)?;
            }
            Ok(())
        }
    }
    let content = format!(
        "{BURN}abilities.heavy = {{ extends = 'jab', behaviour = 'triple' }}
        abilities.call = {{ cooldown = 99, delivery = 'target', behaviour = 'summon' }}"
    );
    let hero = "actors.hero = { row = 'units.csv:Fighter', team = 0, priority = ['call', 'heavy'] }";
    let folder = Folder::new(&content, &format!("length = 10\nruns = 1\n{DUMMY}{hero}"));
    let game = Rules::builder().actor::<Unit>().behaviour("triple", Triple).behaviour("summon", Summon);
    let scenario = Scenario::load_with(folder.0.path().join("test.toml"), &game, Rows::load::<Unit>).unwrap();
    assert_means(
        &scenario.run().unwrap(),
        "actors.hero.damage.",
        &[("heavy.amount", 300.0), ("burn.amount", 30.0)],
    );
}
