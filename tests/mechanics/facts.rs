//! What formulas read of effects, tags, cooldowns, costs and time.

use attr_core::content::NameKind;

use crate::harness::*;

#[test]
fn an_attack_adds_ten_for_each_earlier_mark_from_the_same_attacker() {
    let (mut world, [a, b, victim]) = fight(
        r#"
        effects.mark = { duration = 20, stacking = { limit = 99, per = "source" } }
        [abilities.attack]
        delivery = "target"
        on_hit = [{ damage = "100 + 10 * target.own_stacks(mark)" }, { apply = "mark" }]
        "#,
        [0, 0, 1],
    );
    for attacker in [a, a, a, b] {
        cast(&mut world, attacker, "attack", victim);
    }
    assert_eq!(hits_dealt(&mut world), [100.0, 110.0, 120.0, 100.0].map(|dealt| (victim, dealt)));
}

#[test]
fn a_finisher_lands_for_the_combo_points_that_it_spent() {
    let (mut world, a, b) = duel(
        r#"
        effects.build.on_apply.change = { attribute = "Combo", amount = 3 }
        [abilities.finisher]
        delivery = "target"
        costs = { pool = "Combo", amount = 0, payment = "set" }
        notifies = 0.2
        launches = "notify"
        on_hit.damage = "50 * paid.Combo"
        "#,
    );
    give(&mut world, a, "build");
    cast(&mut world, a, "finisher", b);
    assert_eq!((wounds(&world, b), value(&world, a, Stat::Combo)), (0.0, 0.0));
    wait(&mut world, 0.2);
    assert_eq!(wounds(&world, b), 150.0);
}

#[test]
fn a_channel_adds_up_what_its_ticks_paid() {
    let (mut world, a, _) = duel(
        r#"
        [abilities.focus]
        duration = 3
        period = 1
        costs = [{ pool = "Mana", amount = 10 }, { pool = "Mana", amount = 5, each_tick = true }]
        on_end.damage = "paid.Mana"
        "#,
    );
    cast(&mut world, a, "focus", ());
    wait(&mut world, 1.5);
    wait(&mut world, 1.5);
    assert_eq!(wounds(&world, a), 25.0);
}

const GAME: &str = r#"
effects.poison = { duration = 12, stacking = { limit = 9, per = "source" }, grants = "Status.Burning" }
effects."slow burn".duration = "3 turns"
abilities.blink.cooldown = { duration = 8, charges = "1 + source.Attack / 50" }
abilities.unused = {}
"#;

#[test]
fn either_side_tells_of_its_effects_tags_and_cooldowns() {
    let (mut world, a, b) = duel(GAME);
    for source in [a, a, b] {
        world.apply(b, "poison", source).unwrap();
    }
    give(&mut world, a, "slow burn");
    cast(&mut world, a, "blink", ());
    wait(&mut world, 2.5);
    for (text, expected) in [
        ("target.stacks(poison)", 3.0),
        ("target.own_stacks(poison)", 2.0),
        ("source.stacks(poison)", 0.0),
        ("target.has(Status) + 2 * source.has(Status.Burning)", 1.0),
        ("target.time_left(poison)", 9.5),
        ("source.time_left('slow burn') + source.time_left( slow burn )", 6.0),
        ("source.time_left(poison) + target.cooldown(blink) + source.charges(unused)", 0.0),
        ("source.cooldown(blink)", 5.5),
        ("source.charges(blink)", 2.0),
        ("time", 2.5),
        ("mod(7, 3) + 10 * mod(-1, 3) + 100 * mod(0.3, 0.1)", 21.0),
    ] {
        let formula = world.rules().formula(text).unwrap();
        assert_eq!(world.evaluate(&formula, a, Some(b)), Ok(expected), "{text}");
    }
}

#[test]
fn a_formula_of_the_games_own_outlives_a_reload() {
    let (mut world, a, _) = duel(GAME);
    world.apply(a, "poison", a).unwrap();
    let formula = world.rules().formula("source.stacks(poison)").unwrap();
    world.reload(content(&format!("effects.first.duration = 1\n{GAME}"))).unwrap();
    assert_eq!(world.evaluate(&formula, a, None), Ok(1.0));
    world.reload(content("")).unwrap();
    assert!(world.evaluate(&formula, a, None).unwrap_err().to_string().contains("poison"));
}

#[test]
fn a_tick_reads_how_long_its_effect_has_run() {
    let (mut world, a, _) = duel(
        "effects.agony = { duration = 3, period = 1, on_tick.damage = '10 * effect.elapsed + effect.time_left' }",
    );
    wait(&mut world, 7.0);
    give(&mut world, a, "agony");
    wait(&mut world, 1.5);
    wait(&mut world, 1.5);
    assert_eq!(hits_dealt(&mut world), [(a, 12.0), (a, 21.0), (a, 30.0)]);
}

#[test]
fn renaming_reaches_into_formulas() {
    let mut content = content(&format!(
        "{GAME}\neffects.e.on_apply.heal = 'target.stacks(poison) + source.has(Status.Burning)'"
    ));
    content.rename(NameKind::Effect, "poison", "venom").unwrap();
    content.rename(NameKind::Tag, "Status", "State").unwrap();
    let written = serde_json::to_string(&content).unwrap();
    assert!(written.contains("target.stacks(venom) + source.has(State.Burning)"), "{written}");
    assert_eq!(content.uses(NameKind::Effect, "venom").len(), 1);
}

#[test]
fn mistakes_with_facts_say_what_to_write() {
    for (formula, words) in [
        ("target.stacks(poisn)", "did you mean `poison`"),
        ("target.stack(poison)", "did you mean `stacks`"),
        ("stacks(poison)", "`target.stacks(name)`"),
        ("target.has(poison)", "write `stacks(poison) > 0`"),
        ("target.stacks(poison", "expected `)`"),
        ("other.Attack", "outside a reaction"),
        ("paid.Attack", "takes a pool"),
        ("pseudo(25%)", "only the `chance` of a reaction"),
    ] {
        assert_refused(&format!("{GAME}\neffects.e.on_apply.heal = '{formula}'"), words);
    }
    assert_refused(
        "abilities.a.cooldown = { duration = 1, charges = 'source.charges(a)' }",
        "how many there are",
    );
}
