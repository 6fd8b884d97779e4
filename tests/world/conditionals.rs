//! Modifiers that count only during some hits.

use attr_core::prelude::*;

use crate::{
    fight::Fight,
    harness::{Stat::*, duel},
};

const RULES: &str = "
    tags = ['Sword', 'Critical', 'Undead']
    [combat]
    vital = 'Health'
    outgoing = 'Dealt'
    calculation = { when.source = 'Status.Root', tags = 'Critical' }
    incoming = { attribute = 'Resist', scaling = 'reduction' }
    [effects.slash]
    on_apply.damage = { amount = 'source.Attack', tags = 'Sword' }
    [effects.perk]
    duration = 'forever'
";

fn with_perk(modifier: &str) -> String {
    format!("{RULES}modifiers = {{ operator = 'add', {modifier} }}")
}

const FIRE_SWORDS: &str = "attribute = 'Dealt', amount = 0.2, when = { hit.all = ['Damage.Fire', 'Sword'], target = 'Status.Burning' }";

#[test]
fn a_bonus_counts_only_when_every_condition_holds() {
    let (mut world, hero, foe) = duel(&with_perk(FIRE_SWORDS));
    world.give(hero, "perk");
    let fire = || Hit::damage(10.0).by(hero).tag("Damage.Fire");
    assert_eq!(world.hit(foe, fire().tag("Sword")).unwrap().dealt, 10.0);
    world.add_tag(foe, "Status.Burning").unwrap();
    assert_eq!(world.hit(foe, fire()).unwrap().dealt, 10.0);
    assert_eq!(world.hit(foe, fire().tag("Sword")).unwrap().dealt, 12.0);
    assert_eq!(world.get(hero, Dealt), Ok(1.0));
}

#[test]
fn a_ui_can_ask_for_the_value_under_given_tags() {
    let (mut world, hero, _) = duel(&with_perk(FIRE_SWORDS));
    world.give(hero, "perk");
    let hero = world.actor(hero).unwrap();
    let dealt =
        |target: &[&str]| hero.when_dealing(&["Damage.Fire", "Sword"], target).map(|it| it.get(Dealt));
    assert_eq!((dealt(&["Status.Burning"]), dealt(&[])), (Ok(1.2), Ok(1.0)));
    assert!(dealt(&["Status.Burnt"]).is_err());
}

#[test]
fn a_defence_can_depend_on_the_source() {
    let (mut world, hero, foe) =
        duel(&with_perk("attribute = 'Resist', amount = 0.3, when.source = 'Undead'"));
    world.give(hero, "perk");
    assert_eq!(world.strike(foe, hero, 10.0).dealt, 10.0);
    world.add_tag(foe, "Undead").unwrap();
    assert_eq!(world.strike(foe, hero, 10.0).dealt, 7.0);
    assert_eq!(world.actor(hero).unwrap().when_taking(&[], &["Undead"]).unwrap().get(Resist), 0.3);
}

#[test]
fn a_conditional_modifier_joins_the_value_rule_and_reaches_the_amounts_formula() {
    let (mut world, hero, foe) = duel(&with_perk("attribute = 'Attack', amount = 5, when.hit = 'Sword'"));
    world.give(hero, "perk");
    world.attributes_mut(hero).unwrap().add_modifier(Modifier::final_multi(Attack, 1.0)).unwrap();
    world.apply(foe, "slash", hero).unwrap();
    assert_eq!(world.health(foe), 70.0);
}

#[test]
fn a_tag_that_the_calculation_adds_counts_from_then_on() {
    let (mut world, hero, foe) =
        duel(&with_perk("attribute = 'Resist', amount = 0.5, when.hit = 'Critical'"));
    world.give(foe, "perk");
    world.add_tag(hero, "Status.Root").unwrap();
    assert_eq!(world.strike(hero, foe, 10.0).dealt, 5.0);
}

#[test]
fn a_condition_can_test_the_amount_so_far() {
    let (mut world, hero, foe) =
        duel(&with_perk("attribute = 'Resist', amount = 0.5, when.hit.test = 'hit.amount >= 40'"));
    world.give(foe, "perk");
    world.put(hero, Dealt, 2.0);
    assert_eq!([19.0, 20.0].map(|amount| world.strike(hero, foe, amount).dealt), [38.0, 20.0]);

    let (mut world, hero, foe) =
        duel(&with_perk("attribute = 'Dealt', amount = 1, when.hit.test = 'hit.requested < 10'"));
    world.give(hero, "perk");
    assert_eq!([9.0, 10.0].map(|amount| world.strike(hero, foe, amount).dealt), [18.0, 10.0]);
}
