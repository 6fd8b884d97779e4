//! The variables of actors and of effects.

use attr_core::{prelude::*, world::Loss};

use crate::harness::*;

const SOULS: &str = r#"
[variables.Souls]
default = 0
min = 0
max = 20

[effects.reaper]
duration = "forever"
reactions = { on = "hit_dealt", then.change = { attribute = "Souls", amount = 8, to = "holder" } }

[effects.hoard]
duration = 2
modifiers = { attribute = "Souls", operator = "multi", amount = "50%" }

[effects.wail]
duration = 2
period = 1
on_tick.damage = "source.Souls"

[abilities.requiem]
delivery = "target"
costs = { pool = "Souls", amount = 5 }
on_hit.damage = "10 * source.Souls + paid.Souls"
"#;

#[test]
fn a_variable_is_changed_within_its_range_and_tells_of_it() {
    let (mut world, a, b) = duel(SOULS);
    give(&mut world, a, "reaper");
    let mut seen = Vec::new();
    for _ in 0..4 {
        strike(&mut world, a, b, 1.0);
        seen.push(variable(&world, a, "Souls"));
    }
    assert_eq!((seen, variable(&world, b, "Souls")), (vec![8.0, 16.0, 20.0, 20.0], 0.0));
    let told: Vec<_> = lines(&mut world).into_iter().filter(|line| line.contains("Souls")).collect();
    assert_eq!((told.len(), &*told[2]), (3, "actor 0's Souls goes from 16 to 20"));
    assert_survives(&world);
}

#[test]
fn a_variable_takes_modifiers_and_explains_them() {
    let (mut world, a, _) = duel(SOULS);
    world.set_variable(a, "Souls", 10.0).unwrap();
    let hoard = give(&mut world, a, "hoard");
    assert_eq!(variable(&world, a, "Souls"), 15.0);
    world.set_variable(a, "Souls", 16.0).unwrap();
    let explained = world.actor(a).unwrap().explain_variable("Souls").unwrap();
    let source = explained.modifiers[0].0.source().unwrap();
    assert_eq!(explained.effect(source).unwrap().id(), hoard);
    let explained = explained.to_string();
    assert!(explained.starts_with("Souls: 20\n  base 16"), "{explained}");
    assert!(explained.contains("hoard") && explained.ends_with("clamped to 20"), "{explained}");
    wait(&mut world, 2.0);
    assert_eq!(variable(&world, a, "Souls"), 16.0);
    assert!(world.set_variable(a, "Suols", 1.0).unwrap_err().to_string().contains("`Souls`"));
    assert!(world.set_variable(a, "Souls", f64::NAN).is_err());
}

#[test]
fn a_variable_pays_costs_and_is_read_as_it_was_before() {
    let (mut world, a, b) = duel(SOULS);
    world.set_variable(a, "Souls", 7.0).unwrap();
    cast(&mut world, a, "requiem", b);
    assert_eq!((wounds(&world, b), variable(&world, a, "Souls")), (75.0, 2.0));
    let requiem = world.actor(a).unwrap().ability("requiem").unwrap();
    assert_eq!(requiem.ready().unwrap_err().to_string(), "needs 5 Souls, but has 2");
    assert_eq!(requiem.variable_costs().map(|it| (it.pool, it.amount)).collect::<Vec<_>>(), [("Souls", 5.0)]);
    assert_eq!(requiem.costs().len(), 0);
}

#[test]
fn a_cost_that_adds_to_a_variable_is_refused_for_lack_of_room() {
    let (mut world, a, _) = duel(
        "variables.Heat = { default = 8, max = 10 }
        abilities.fire.costs = { pool = 'Heat', payment = 'add', amount = 3 }",
    );
    let fire = world.grant(a, "fire").unwrap();
    assert_eq!(world.cast(fire, ()).unwrap_err().to_string(), "adds 3 Heat, but has room for 2");
}

#[test]
fn a_step_that_writes_a_variable_is_told_what_to_write() {
    assert_refused(
        "variables.Owed = 0\neffects.e = { duration = 1, incoming.writes = { field = 'Owed', value = 1 } }",
        "`Owed` is a variable, not a field of the game's context",
    );
}

#[test]
fn a_sources_variable_outlives_it() {
    let (mut world, a, b) = duel(SOULS);
    world.set_variable(a, "Souls", 7.0).unwrap();
    world.apply(b, "wail", a).unwrap();
    world.set_variable(a, "Souls", 1.0).unwrap();
    world.despawn(a).unwrap();
    wait(&mut world, 2.0);
    assert_eq!(wounds(&world, b), 14.0);
}

#[test]
fn variables_scale_hits() {
    let (mut world, a, b) = duel(
        r#"
        variables = { Fury.default = 0, Frailty = 1 }
        [combat]
        vital = "Health"
        outgoing = { attribute = "Fury", scaling = "bonus" }
        incoming = { attribute = "Frailty" }
        "#,
    );
    world.set_variable(a, "Fury", 0.5).unwrap();
    world.set_variable(b, "Frailty", 2.0).unwrap();
    strike(&mut world, a, b, 10.0);
    strike(&mut world, b, a, 10.0);
    assert_eq!((wounds(&world, b), wounds(&world, a)), (30.0, 10.0));
}

#[test]
fn a_variables_conditional_modifiers_count_only_in_their_hits() {
    let (mut world, a, b) = duel(
        r#"
        variables = { Fury = 1, Ward = 0 }
        effects.pyre = { duration = 9, modifiers = [{ attribute = "Fury", amount = 1 }, { attribute = "Fury", amount = 3, when.hit = "Damage.Fire" }] }
        effects.damp = { duration = 9, modifiers = { attribute = "Ward", amount = 7, when.hit = "Damage.Fire" } }
        [combat]
        vital = "Health"
        outgoing = "Fury"
        calculation = "hit.amount - target.Ward"
        "#,
    );
    [(a, "pyre"), (b, "damp")].into_iter().for_each(|(actor, name)| _ = give(&mut world, actor, name));
    strike(&mut world, a, b, 10.0);
    world.hit(b, Hit::damage(10.0).tag("Damage.Fire").by(a)).unwrap();
    assert_eq!((hits_dealt(&mut world), variable(&world, a, "Fury")), (vec![(b, 20.0), (b, 43.0)], 2.0));
}

#[test]
fn a_patch_renames_clamps_or_reports_a_variable() {
    let (mut world, a, _) = duel("variables.Souls.max = 20");
    world.set_variable(a, "Souls", 15.0).unwrap();
    let saved = world.save();
    let renamed = r#"variables.Spirits = { max = 12, alias = "Souls" }"#;
    assert_eq!(world.reload(content(renamed)).unwrap(), []);
    assert_eq!(variable(&world, a, "Spirits"), 12.0);
    assert_eq!(variable(&World::restore(rules(renamed), &saved).unwrap().0, a, "Spirits"), 12.0);
    assert_eq!(world.reload(content("")).unwrap(), [Loss::Variable(a, "Spirits".into())]);
    assert!(World::restore(rules(""), &saved).unwrap().1.to_string().contains("lost the variable `Souls`"));
}

const TALLY: &str = r#"
[effects.tally]
duration = 5
variables = { taken = 0 }
reactions = { on = "hit_taken", then.set = { variable = "taken", amount = "effect.taken + hit.dealt" } }
on_expire.heal = "effect.taken"
"#;

#[test]
fn each_instance_has_its_own_variables() {
    let (mut world, a, b) = duel(TALLY);
    let first = give(&mut world, b, "tally");
    strike(&mut world, a, b, 300.0);
    wait(&mut world, 1.0);
    let second = give(&mut world, b, "tally");
    strike(&mut world, a, b, 40.0);
    assert_eq!([first, second].map(|id| world.effect(id).unwrap().variable("taken").unwrap()), [340.0, 40.0]);
    world.set_effect_variable(first, "taken", 100.0).unwrap();
    wait(&mut world, 4.0);
    assert_eq!(wounds(&world, b), 240.0);
    wait(&mut world, 1.0);
    assert_eq!(wounds(&world, b), 200.0);
}

#[test]
fn an_effects_last_actions_read_its_variables_and_why_it_ended() {
    let (mut world, a, b) = duel(
        r#"
        effects.purge.on_apply.dispel = {}
        [effects.bomb]
        duration = 4
        variables.power = "source.Attack / 2"
        on_end.damage = { amount = "effect.power * (end.expired + 2 * end.dispelled) + effect.time_left", to = "applier" }
        reactions = { on = "death", then.damage = "effect.power / 10" }
        "#,
    );
    world.apply(b, "bomb", a).unwrap();
    wait(&mut world, 4.0);
    world.apply(b, "bomb", a).unwrap();
    wait(&mut world, 1.0);
    give(&mut world, b, "purge");
    assert_eq!(hits_dealt(&mut world), [(a, 50.0), (a, 103.0)]);
    world.apply(b, "bomb", a).unwrap();
    strike(&mut world, a, b, 1000.0);
    assert_eq!(hits_dealt(&mut world), [(b, 1000.0), (a, 4.0), (a, 5.0)]);
}

#[test]
fn a_patch_gives_a_live_effect_its_new_variables() {
    let (mut world, a, _) = duel("effects.e = { duration = 5, variables.old = 3 }");
    let effect = give(&mut world, a, "e");
    let losses = world.reload(content("effects.e = { duration = 5, variables.new = 4 }")).unwrap();
    assert_eq!(losses, [Loss::Variable(a, "old".into())]);
    assert_eq!(world.effect(effect).unwrap().variables().collect::<Vec<_>>(), [("new", 4.0)]);
}

#[test]
fn mistakes_with_variables_say_what_to_write() {
    for (toml, words) in [
        ("variables.attack = 0", "the game has an attribute `attack`"),
        ("effects.e = { duration = 1, variables.duration = 0 }", "every effect has `effect.duration`"),
        ("effects.e = { duration = 1, variables.elapsed = 0 }", "every effect has `effect.elapsed`"),
        ("effects.e = { duration = 1, variables.time_left = 0 }", "every effect has `effect.time_left`"),
        ("variables.Souls = { min = 1 }", "`default` is 0, outside"),
        ("variables.Souls.max = 'source.Attack'", "`max` is a plain number"),
        ("variables.Souls = 0\neffects.e.on_apply.damage = 'source.Sols'", "did you mean `Souls`"),
        (
            "variables.Souls = 0\neffects.e.on_apply.damage = { amount = 1, pool = 'Souls' }",
            "`Souls` is a variable",
        ),
        ("variables.Souls = 0\neffects.e.on_apply.set = { variable = 'Souls', amount = 1 }", "with `change`"),
        (
            "effects.e = { duration = 1, variables.taken = 0, on_end.heal = 'effect.takn' }",
            "did you mean `taken`",
        ),
        ("effects.e = { duration = 'effect.x', variables.x = 1 }", "until the effect has begun"),
        ("abilities.a.on_hit.heal = 'effect.time_left'", "an effect's own formulas"),
        ("effects.e.on_apply.heal = 'end.expired'", "only for an effect's `on_end`"),
    ] {
        assert_refused(toml, words);
    }
}

#[test]
fn a_mistake_in_a_table_that_a_child_adds_to_is_reported_once() {
    let toml = r#"
        effects.meat = { duration = 9, variables = { health = 30, total = "effect.time_left" } }
        effects.fish = { extends = "meat", variables.health = 45 }
    "#;
    assert_eq!(refusal(toml).matches("until the effect has begun").count(), 1);
}
