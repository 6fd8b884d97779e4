//! The steps that an effect adds to its holder's hits.

use crate::harness::*;

#[test]
fn steps_run_for_the_holders_side_with_the_effects_own_numbers() {
    let toml = r#"
        [combat]
        vital = "Health"
        calculation = "hit.amount - 5"
        finally = "hit.amount + 1"
        [effects.fury]
        duration = 9
        stacking = 5
        variables.bonus = 7
        outgoing = "hit.amount * stacks + effect.bonus"
        incoming = "min(hit.amount, 10% * holder.MaxHealth)"
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "fury");
    give(&mut world, hero, "fury");
    strike(&mut world, hero, foe, 100.0);
    strike(&mut world, foe, hero, 500.0);
    assert_eq!([wounds(&world, foe), wounds(&world, hero)], [100.0 * 2.0 + 7.0 - 5.0 + 1.0, 100.0 + 1.0]);
    assert_survives(&world);
}

#[test]
fn a_step_can_tag_a_hit_and_a_suspended_effect_has_none() {
    let toml = r#"
        tags = ["Critical", "Broken"]
        effects.broken = { duration = 1, grants = "Broken" }
        [combat]
        vital = "Health"
        calculation = { when.hit = "Critical", amount = "3 * hit.amount" }
        [effects.ambush]
        duration = 9
        active_while.none = "Broken"
        outgoing = { when.target.test = "target.Health == target.MaxHealth", tags = "Critical" }
    "#;
    let (mut world, [hero, first, second]) = fight(toml, [0, 1, 1]);
    give(&mut world, hero, "ambush");
    strike(&mut world, hero, first, 10.0);
    strike(&mut world, hero, first, 10.0);
    give(&mut world, hero, "broken");
    strike(&mut world, hero, second, 10.0);
    assert_eq!(hits_dealt(&mut world), [(first, 30.0), (first, 10.0), (second, 10.0)]);
}
