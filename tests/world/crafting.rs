//! Granted abilities as instances: grants, levels, stats and boosts.

use attr_core::prelude::*;

use crate::{
    fight::{Fight, armed},
    harness::{
        Stat::{self, *},
        duel, secs,
    },
};

const FIREBALL: &str = "
    tags = 'Damage.Fire'
    stats = { power = [10, 20], cooldown = 4 }
    cooldown = 'ability.cooldown'
    delivery.projectiles = { speed = 10, range = 100 }
    on_hit.damage = 'ability.power'

    [abilities.frost]
    tags = 'Damage.Ice'
    stats.power = 10

    [effects.kindling]
    duration = 5
    stacking.limit = 3
    boosts = { abilities = 'Damage.Fire', modifiers = { stat = 'power', operator = 'multi', amount = 0.5 } }
";

fn power(world: &World<Stat>, ability: AbilityId) -> f64 {
    world.ability(ability).unwrap().stat("power").unwrap()
}

#[test]
fn a_set_grants_its_abilities_in_order() {
    let (mut world, hero, _) =
        duel("abilities = { jab = {}, kick = {} }\nability_sets.monk = ['kick', 'jab']");
    let granted = world.grant_set(hero, "monk").unwrap();
    assert_eq!(
        granted.iter().map(|&id| world.ability(id).unwrap().name()).collect::<Vec<_>>(),
        ["kick", "jab"]
    );
    assert!(world.grant(hero, "kik").unwrap_err().to_string().contains("did you mean `kick`?"));
}

#[test]
fn an_effect_grants_an_ability_at_its_level_while_it_lasts() {
    let (mut world, hero, _) = duel(
        "abilities.roar = { duration = 9, grants = 'Status.Root' }\neffects.bear = { duration = 5, abilities = 'roar' }",
    );
    world.apply(hero, "bear", Cause::new().level(3)).unwrap();
    let roar = world.actor(hero).unwrap().ability("roar").unwrap();
    assert_eq!(roar.level(), 3);
    let roar = roar.id();
    world.cast(roar, ()).unwrap();
    world.advance(secs(5.0));
    assert_eq!((world.cast(roar, ()), world.has(hero, "Status.Root")), (Err(Refusal::NotGranted), false));
}

fn passive(amount: &str) -> String {
    format!(
        "input = 'passive'
        stats.power = [2, 4]
        effects = 'might'
        [effects.might]
        duration = 'forever'
        modifiers = {{ attribute = 'Attack', operator = 'add', amount = '{amount}' }}
        [effects.zeal]
        duration = 5
        stacking.limit = 2
        boosts.modifiers = {{ stat = 'power', operator = 'add', amount = 3 }}"
    )
}

#[test]
fn a_passive_holds_its_effects_through_death_and_follows_its_level() {
    let (mut world, it, hero, foe) = armed(&passive("ability.power"));
    assert_eq!((world.cast(it, ()), world.get(hero, Attack)), (Err(Refusal::Passive), Ok(12.0)));
    world.strike(foe, hero, 100.0);
    world.revive(hero, 1.0).unwrap();
    world.set_level(it, 2).unwrap();
    assert_eq!(world.get(hero, Attack), Ok(14.0));
    world.revoke(it).unwrap();
    assert_eq!(world.get(hero, Attack), Ok(10.0));
}

#[test]
fn a_passive_follows_the_boosts_on_its_stats() {
    let (mut world, _, hero, _) = armed(&passive("ability.power"));
    world.give(hero, "zeal");
    assert_eq!(world.get(hero, Attack), Ok(15.0));
    world.give(hero, "zeal");
    assert_eq!(world.get(hero, Attack), Ok(18.0));
    world.advance(secs(5.0));
    assert_eq!(world.get(hero, Attack), Ok(12.0));
}

#[test]
fn crafting_a_passive_does_not_feed_it_its_own_bonus() {
    let (mut world, it, hero, _) = armed(&passive("ability.power * source.Attack"));
    assert_eq!(world.get(hero, Attack), Ok(30.0));
    world.set_level(it, 2).unwrap();
    world.set_level(it, 1).unwrap();
    assert_eq!(world.get(hero, Attack), Ok(30.0));
}

#[test]
fn one_definition_granted_twice_has_two_levels_and_cooldowns() {
    let (mut world, first, hero, _) = armed(FIREBALL);
    let second = world.grant(hero, "it").unwrap();
    world.set_level(second, 2).unwrap();
    world.set_stat(second, "cooldown", 1.0).unwrap();
    assert_eq!([first, second].map(|id| power(&world, id)), [10.0, 20.0]);
    [first, second].into_iter().for_each(|id| world.cast(id, ()).unwrap());
    let waits = [4.0, 1.0].map(|seconds| Err(Refusal::OnCooldown(secs(seconds).into())));
    assert_eq!([first, second].map(|id| world.cast(id, ())), waits);
}

#[test]
fn stats_follow_the_value_rule() {
    let (mut world, it, hero, _) = armed(FIREBALL);
    world.set_stat(it, "power", 100.0).unwrap();
    world.give(hero, "kindling");
    let rune = Source::new(1);
    let ten = world.add_stat_modifier(it, Modifier::add("power", 10.0)).unwrap();
    world.add_stat_modifier(it, Modifier::final_multi("power", 0.1).with_source(rune)).unwrap();
    world.add_stat_modifier(it, Modifier::final_add("power", 5.0).with_source(rune)).unwrap();
    assert_eq!(power(&world, it), 181.0);
    assert_eq!((world.remove_stat_source(it, rune), power(&world, it)), (Ok(2), 160.0));
    assert_eq!([(); 2].map(|()| world.remove_stat_modifier(it, ten)), [Ok(true), Ok(false)]);
    assert!(world.set_stat(it, "powr", 1.0).is_err() && world.set_stat(it, "power", f64::NAN).is_err());
    assert_eq!(power(&world, it), 150.0);
}

#[test]
fn a_boost_changes_only_its_holders_abilities_with_its_tag() {
    let (mut world, it, hero, foe) = armed(FIREBALL);
    let definition = world.ability(it).unwrap().definition().clone();
    let (theirs, frost) = (world.grant(foe, "it").unwrap(), world.grant(hero, "frost").unwrap());
    world.give(hero, "kindling");
    world.give(hero, "kindling");
    let later = world.grant(hero, "it").unwrap();
    assert_eq!([it, later, theirs, frost].map(|id| power(&world, id)), [20.0, 20.0, 10.0, 10.0]);
    assert_eq!(world.ability(it).unwrap().definition(), &definition);
    world.advance(secs(5.0));
    assert_eq!(power(&world, it), 10.0);
}

#[test]
fn a_boost_confined_to_one_instance_stacks_only_there() {
    let (mut world, first, hero, _) = armed(FIREBALL);
    let [second, third] = [(); 2].map(|()| world.grant(hero, "it").unwrap());
    for ability in [first, second, second] {
        world.apply(hero, "kindling", Cause::new().boosting(ability)).unwrap();
    }
    assert_eq!([first, second, third].map(|id| power(&world, id)), [15.0, 20.0, 10.0]);
}

#[test]
fn a_launch_keeps_the_stats_and_added_actions_that_it_left_with() {
    let (mut world, it, hero, foe) = armed(&format!(
        "{FIREBALL}
        [effects.empowered]
        duration = 'forever'
        [[effects.empowered.boosts]]
        modifiers = {{ stat = 'power', operator = 'add', amount = 5 }}
        on_launch.dispel.effects.names = 'empowered'
        on_hit.apply = 'scorched'
        [effects.scorched]
        duration = 9"
    ));
    world.give(hero, "empowered");
    world.cast(it, ()).unwrap();
    assert_eq!(power(&world, it), 10.0);
    world.set_stat(it, "power", 99.0).unwrap();
    world.despawn(hero).unwrap();
    let launch = world.in_flight()[0];
    assert_eq!(world.launch(launch).unwrap().stat("power"), Ok(15.0));
    world.report_hit(launch, foe, ()).unwrap();
    assert_eq!((world.health(foe), world.effect_names(foe)), (85.0, vec!["scorched"]));
}

#[test]
fn the_calculation_reads_the_abilitys_critical_chance() {
    let (mut world, it, _, foe) = armed(
        "stats.critical = 0
        delivery = 'target'
        on_hit.damage = 10
        [combat]
        vital = 'Health'
        calculation = { amount = 'hit.amount * 3', chance = 'ability.critical' }",
    );
    world.cast(it, Cause::at(foe)).unwrap();
    world.set_stat(it, "critical", 1.0).unwrap();
    world.cast(it, Cause::at(foe)).unwrap();
    assert_eq!(world.health(foe), 60.0);
}

#[test]
fn a_lent_ability_follows_the_level_of_its_effect() {
    let (mut world, hero, _) = duel(
        "effects.bear = { duration = 5, stacking = 1, abilities = 'hide' }
         abilities.hide = { input = 'passive', effects = 'fur' }
         effects.fur = { duration = 'forever', abilities = 'roar', modifiers = { attribute = 'Armour', amount = 'level' } }
         abilities.roar = {}",
    );
    let mut after_applying = |level| {
        world.apply(hero, "bear", Cause::new().level(level)).unwrap();
        let levels: Vec<_> = world.actor(hero).unwrap().abilities().map(|ability| ability.level()).collect();
        (levels, world.get(hero, Armour).unwrap())
    };
    assert_eq!(after_applying(1), (vec![1, 1], 1.0));
    assert_eq!(after_applying(4), (vec![4, 4], 4.0));
    assert_eq!(after_applying(2), (vec![2, 2], 2.0));
}

#[test]
fn a_stat_is_explained_with_its_crafting_and_its_boosts() {
    let (mut world, ability, hero, _) = armed(FIREBALL);
    world.set_level(ability, 2).unwrap();
    let rune = |amount| Modifier::add("power", amount).in_group(Group::new(1));
    for modifier in [
        Modifier::final_multi("power", 1.0).in_layer(1),
        rune(3.0),
        rune(5.0).with_source(Source::new(7)),
        Modifier::at_least("power", 2.0),
        Modifier::add("cooldown", -1.0),
    ] {
        world.add_stat_modifier(ability, modifier).unwrap();
    }
    let boost = world.apply(hero, "kindling", ()).unwrap().id();
    let steps = world.ability(ability).unwrap().explain("power").unwrap();
    assert_eq!(
        steps.display_with(|_| Some("a rune")).to_string(),
        "power: 70
  base 20 at level 2
  multi +50% from kindling
  add +3 (outranked in its group)
  add +5 from a rune
  at_least 2 (already met)
  layer 0 gives 35
  final_multi +100%
  layer 1 gives 70"
    );
    assert_eq!(steps.effect(steps.modifiers[0].0.source().unwrap()).map(|effect| effect.id()), boost);
    let misspelt = world.ability(ability).unwrap().explain("powr").unwrap_err();
    assert!(misspelt.to_string().contains("did you mean `power`?"));
}

#[test]
fn an_explanation_says_where_the_base_of_a_stat_came_from() {
    let (mut world, ability, ..) = armed("stats.power = '2 + 3 * level'");
    let text = |world: &World<Stat>| world.ability(ability).unwrap().explain("power").unwrap().to_string();
    assert_eq!(text(&world), "power: 5\n  base 5 = 2 + 3 * level");
    world.set_stat(ability, "power", 9.0).unwrap();
    world.add_stat_modifier(ability, Modifier::set("power", 1.0).in_layer(2)).unwrap();
    world.add_stat_modifier(ability, Modifier::set("power", 4.0)).unwrap();
    assert_eq!(
        text(&world),
        "power: 1\n  base 9\n  set 4 (overridden by a set)\n  layer 0 gives 4\n  set 1\n  layer 2 gives 1"
    );
}
