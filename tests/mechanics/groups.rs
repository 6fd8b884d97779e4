//! Ranked groups of modifiers.

use attr_core::{content::NameKind, prelude::*};

use crate::harness::*;

const MODULES: &str = r#"
    groups.speed.weights = [1, 0.8691, 0.5706]
    [effects.module]
    duration = "forever"
    modifiers = { attribute = "Speed", operator = "compound", amount = "given.bonus", group = "speed" }
"#;

fn fit(world: &mut World<Stat>, actor: ActorId, bonus: f64) -> EffectId {
    world.apply(actor, "module", Cause::new().given("bonus", bonus)).unwrap().id().unwrap()
}

/// To two decimals.
fn speed(world: &World<Stat>, actor: ActorId) -> f64 {
    assert_survives(world);
    (value(world, actor, Stat::Speed) * 100.0).round() / 100.0
}

#[test]
fn three_modules_count_by_rank() {
    let (mut world, a, _) = duel(MODULES);
    let [first, second, ..] = [0.1; 3].map(|bonus| fit(&mut world, a, bonus));
    assert_eq!(speed(&world, a), 126.38);
    let fourth = fit(&mut world, a, 0.1);
    assert_eq!(speed(&world, a), 126.38);
    [fourth, first].into_iter().for_each(|module| world.remove_effect(module).unwrap());
    assert_eq!(speed(&world, a), 119.56);
    world.remove_effect(second).unwrap();
    assert_eq!(speed(&world, a), 110.0);
}

#[test]
fn bonuses_and_penalties_are_ranked_apart_and_explained() {
    let (mut world, a, _) =
        duel(&MODULES.replace("1, 0.8691, 0.5706", "1, '50%'").replace("compound", "add"));
    [4.0, -10.0, 20.0, -30.0, 8.0].into_iter().for_each(|bonus| _ = fit(&mut world, a, bonus));
    assert_eq!(speed(&world, a), 100.0 + 20.0 + 8.0 / 2.0 - 30.0 - 10.0 / 2.0);
    let explanation = world.actor(a).unwrap().explain(Stat::Speed);
    let weights: Vec<_> = explanation.modifiers.iter().filter_map(|it| it.weight).collect();
    assert_eq!(weights, [0.0, 0.5, 1.0, 1.0, 0.5]);
    let text = explanation.to_string();
    assert!(text.contains("add +4 from module (outranked in its group)\n"), "{text}");
    assert!(
        text.contains("add -10 from module (counts 50% for its rank)\n  add +20 from module\n"),
        "{text}"
    );
}

#[test]
fn a_patch_to_the_weights_counts_at_once_and_in_an_old_save() {
    let toml = |groups| {
        let modifier = "{ attribute = 'MaxHealth', amount = 100, group = 'plate' }";
        format!("{groups}\neffects.plate = {{ duration = 'forever', modifiers = {modifier} }}")
    };
    let (mut world, a, _) = duel(&toml("groups.plate.weights = [1, 0.5]"));
    (0..2).for_each(|_| _ = give(&mut world, a, "plate"));
    world.attributes_mut(a).unwrap().refill(Stat::Health).unwrap();
    assert_eq!(value(&world, a, Stat::Health), 1150.0);
    assert_survives(&world);
    for (groups, max, health) in [("groups.plate.weights = [1, 0.75]", 1175.0, 1150.0), ("", 1100.0, 1100.0)]
    {
        let (restored, _) = World::restore(rules(&toml(groups)), world.save()).unwrap();
        let mut reloaded = world.clone();
        reloaded.reload(content(&toml(groups))).unwrap();
        for world in [restored, reloaded] {
            assert_eq!([Stat::MaxHealth, Stat::Health].map(|stat| value(&world, a, stat)), [max, health]);
        }
    }
}

#[test]
fn modifiers_of_hits_and_of_stats_are_ranked_too() {
    let (mut world, a, b) = duel(
        r#"
        groups.rage.weights = [1, 0.5]
        abilities.jab.stats.power = 10
        [effects.rage]
        duration = "forever"
        modifiers = { attribute = "Dealt", amount = 1, group = "rage", when.hit = "Attack" }
        boosts.modifiers = { stat = "power", amount = 4, group = "rage" }
        "#,
    );
    let jab = world.grant(a, "jab").unwrap();
    (0..3).for_each(|_| _ = give(&mut world, a, "rage"));
    assert_eq!(world.hit(b, Hit::damage(10.0).tag("Attack").by(a)).unwrap().dealt, 25.0);
    let power = world.ability(jab).unwrap().explain("power").unwrap();
    assert_eq!((power.value, &power.weights[..]), (16.0, &[Some(1.0), Some(0.5), Some(0.0)][..]));
}

#[test]
fn a_group_is_checked_and_renamed_with_its_weights() {
    assert!(refusal(&MODULES.replace("0.5706", "'level'")).contains("needs a plain number for each rank"));
    let misspelt = rules(&MODULES.replace("groups.speed", "groups.sped"));
    assert!(misspelt.warnings()[0].to_string().contains("did you mean `speed`?"));
    let mut renamed = content(MODULES);
    renamed.rename(NameKind::Group, "speed", "engines").unwrap();
    assert!(renamed.groups.get("engines").is_some() && game().build(renamed).unwrap().warnings().is_empty());
}
