//! Damage rules of assorted games.

use attr_core::prelude::*;

use crate::harness::*;

/// What a hit with one tag deals.
#[track_caller]
fn dealt(world: &mut World<Stat>, from: ActorId, to: ActorId, amount: f64, tag: &str) -> f64 {
    world.hit(to, Hit::damage(amount).tag(tag).by(from)).unwrap().dealt
}

#[test]
fn flat_armour_leaves_at_least_one() {
    // Vampire Survivors, Armor: each point takes 1 off a hit, down to 1.
    let toml = r#"
        [combat]
        vital = "Health"
        calculation = "max(1, hit.amount - target.Armour)"
    "#;
    let (mut world, a, b) = duel(toml);
    set_base(&mut world, b, Stat::Armour, 3.0);
    assert_eq!([10.0, 2.0].map(|amount| dealt(&mut world, a, b, amount, "Attack")), [7.0, 1.0]);
}

#[test]
fn armour_has_a_curve_for_each_sign_and_a_type() {
    // Warcraft III, armour: 6% more effective health a point, 2 - 0.94^n below zero, and a chart of types.
    let toml = r#"
        tags = ["Pierce", "Light"]
        tables.types.rows.Pierce.against = { Light = 2 }

        [combat]
        vital = "Health"
        calculation = [
            "hit.amount * table.types(hit, target)",
            "hit.amount * if(target.Armour >= 0, 1 / (1 + 0.06 * target.Armour), 2 - pow(0.94, -target.Armour))",
        ]

        [effects.light]
        duration = "forever"
        grants = "Light"
    "#;
    let (mut world, a, b) = duel(toml);
    give(&mut world, b, "light");
    set_base(&mut world, b, Stat::Armour, 10.0);
    assert!((dealt(&mut world, a, b, 80.0, "Pierce") - 100.0).abs() < 1e-9);
    set_base(&mut world, b, Stat::Armour, -2.0);
    assert!((dealt(&mut world, a, b, 100.0, "Attack") - 111.64).abs() < 1e-9);
}

#[test]
fn half_of_a_hit_is_spread_over_the_linked() {
    // Warcraft III, Spirit Link: half of a hit is divided among all the linked units.
    let toml = r#"
        tags = "Shared"

        [effects.link]
        duration = 75
        incoming = { when.hit.none = "Shared", amount = "hit.amount / 2" }

        [effects.link.reactions]
        on = "hit_taken"
        then.each = { of.holders = "link", whose = "applier", then.damage = { amount = "hit.amount / applier.holders(link)", tags = "Shared" } }
    "#;
    let (mut world, [a, b, c, foe]) = fight(toml, [0, 0, 0, 1]);
    let links = [a, b, c].map(|unit| world.apply(unit, "link", a).unwrap().id().unwrap());
    strike(&mut world, foe, b, 120.0);
    assert_eq!([a, b, c].map(|unit| wounds(&world, unit)), [20.0, 80.0, 20.0]);
    world.remove_effect(links[2]).unwrap();
    strike(&mut world, foe, b, 120.0);
    assert_eq!([a, b, c].map(|unit| wounds(&world, unit)), [50.0, 170.0, 20.0]);
}

#[test]
fn damage_is_summed_over_armour_classes() {
    // Age of Empires II: attack less armour in each class that the target has, summed, and at least 1.
    let toml = r#"
        tags = "Cavalry"
        variables = { CavalryAttack = 15, CavalryArmour = 0 }
        formulas.melee = "max(0, source.Attack - target.Armour)"
        formulas.cavalry = "if(target.has(Cavalry), max(0, source.CavalryAttack - target.CavalryArmour), 0)"
        abilities.spear = { delivery = "target", on_hit.damage = "max(1, formula.melee + formula.cavalry)" }
        effects.cataphract = { duration = "forever", grants = "Cavalry", modifiers = { attribute = "CavalryArmour", amount = 12 } }
    "#;
    let (mut world, a, b) = duel(toml);
    set_base(&mut world, a, Stat::Attack, 3.0);
    set_base(&mut world, b, Stat::Armour, 5.0);
    cast(&mut world, a, "spear", b);
    give(&mut world, b, "cataphract");
    cast(&mut world, a, "spear", b);
    assert_eq!(hits_dealt(&mut world), [(b, 1.0), (b, 3.0)]);
}

#[test]
fn a_vest_wears_by_half_of_what_it_stops() {
    // Counter-Strike, Kevlar: it stops what does not penetrate, at 1 armour for 2 damage. Mana is the vest.
    let toml = r#"
        variables.Penetration = 0.75

        [effects.kevlar]
        duration = "forever"
        incoming = "hit.amount - min(hit.amount * (1 - source.Penetration), 2 * target.Mana)"
        reactions = { on = "hit_taken", then.change = { attribute = "Mana", amount = "-hit.mitigated / 2", to = "holder" } }
    "#;
    let (mut world, a, b) = duel(toml);
    give(&mut world, b, "kevlar");
    assert_eq!((dealt(&mut world, a, b, 80.0, "Attack"), value(&world, b, Stat::Mana)), (60.0, 90.0));
    world.attributes_mut(b).unwrap().set_pool(Stat::Mana, 4.0).unwrap();
    assert_eq!((dealt(&mut world, a, b, 80.0, "Attack"), value(&world, b, Stat::Mana)), (72.0, 0.0));
}

#[test]
fn resistance_then_threshold_lets_a_fifth_through() {
    // Fallout: New Vegas: Damage Resistance up to 85%, then Damage Threshold, which leaves at least 20%.
    let toml = r#"
        [combat]
        vital = "Health"
        calculation = ["hit.amount * (1 - min(target.Resistance, 85%))", "max(hit.amount - target.Armour, 20% * hit.amount)"]
    "#;
    let (mut world, a, b) = duel(toml);
    set_base(&mut world, b, Stat::Resistance, 0.5);
    set_base(&mut world, b, Stat::Armour, 20.0);
    assert_eq!([100.0, 20.0].map(|amount| dealt(&mut world, a, b, amount, "Attack")), [30.0, 2.0]);
}

#[test]
fn each_stack_negates_one_hit() {
    // Monster Train, Damage Shield: a stack negates one hit of any size, also of a Multistrike.
    let toml = r#"
        abilities.multistrike = { delivery = "target", on_hit = [{ damage = 500 }, { damage = 1 }, { damage = 7 }] }
        effects.damage_shield = { duration = "forever", stacking = 99, incoming.amount = 0, reactions = { on = "hit_taken", spends = 1 } }
    "#;
    let (mut world, a, b) = duel(toml);
    give(&mut world, b, "damage_shield");
    give(&mut world, b, "damage_shield");
    cast(&mut world, a, "multistrike", b);
    assert_eq!(wounds(&world, b), 7.0);
}

#[test]
fn a_skin_stops_the_blade_but_not_its_fire() {
    // Baldur's Gate II, Stoneskin: a skin for every two levels, each stopping one hit's physical damage.
    let toml = r#"
        abilities.flame_tongue = { delivery = "target", on_hit.damage.parts = { "Damage.Physical" = 10, "Damage.Fire" = 2 } }
        effects.stoneskin.on_apply = [{ dispel.effects.names = "skins" }, { apply = { effect = "skins", stacks = "floor(level / 2)" } }]

        [effects.skins]
        duration = "1h"
        stacking = 10
        incoming = { when.hit = "Damage.Physical", amount = 0 }
        reactions = { on = "hit_taken", when.hit = "Damage.Physical", spends = 1 }
    "#;
    let (mut world, a, b) = duel(toml);
    world.apply(b, "stoneskin", Cause::by(b).level(7)).unwrap();
    assert_eq!(dealt(&mut world, a, b, 5.0, "Damage.Fire"), 5.0);
    _ = world.drain_events();
    for _ in 0..4 {
        cast(&mut world, a, "flame_tongue", b);
    }
    assert_eq!(hits_dealt(&mut world), [(b, 2.0), (b, 2.0), (b, 2.0), (b, 12.0)]);
}

#[test]
fn a_fatal_hit_leaves_one_unless_there_was_only_one() {
    // Kingdom Hearts, Second Chance: a hit taken with more than 1 HP leaves at least 1.
    let toml = r#"
        [effects.second_chance]
        duration = "forever"
        incoming = { when.target.test = "target.Health > 1", amount = "min(hit.amount, target.Health - 1)" }
    "#;
    let (mut world, a, b) = duel(toml);
    give(&mut world, b, "second_chance");
    assert_eq!(dealt(&mut world, a, b, 5000.0, "Attack"), 999.0);
    strike(&mut world, a, b, 5.0);
    assert!(world.actor(b).unwrap().is_dead());
}

#[test]
fn shield_layers_treat_each_weapon_differently() {
    // FTL, shields: a layer stops a laser, weakens a beam and ignores a missile. Health is the layers, Mana the hull.
    let toml = r#"
        tags = ["Laser", "Beam", "Missile"]
        variables = { Recharge = 0.5, Power = 4 }
        regeneration = { pool = "Health", rate = "Recharge", period = 2 }

        [combat]
        vital = "Mana"
        shields = { pool = "Health", absorbs = "Laser" }
        calculation = [
            { when = { hit = "Laser", target.test = "target.Health >= 1" }, amount = 1 },
            { when.hit = "Beam", amount = "hit.amount - target.Health" },
        ]

        [effects.shields]
        duration = "forever"
        modifiers = { attribute = "MaxHealth", operator = "set", amount = "floor(holder.Power / 2)", live = true }
    "#;
    let (mut world, a, b) = duel(toml);
    give(&mut world, b, "shields");
    let volley = ["Missile", "Beam", "Laser", "Beam", "Laser", "Laser"];
    assert_eq!(volley.map(|weapon| dealt(&mut world, a, b, 3.0, weapon)), [3.0, 1.0, 0.0, 2.0, 0.0, 3.0]);
    wait(&mut world, 2.0);
    assert_eq!(value(&world, b, Stat::Health), 1.0);
    wait(&mut world, 10.0);
    assert_eq!(value(&world, b, Stat::Health), 2.0);
}

#[test]
fn the_last_of_the_armour_stops_a_whole_hit() {
    // Payday 2, armour: no damage spills past it, and it is whole 3 s after the last hit. Mana is the armour.
    let toml = r#"
        effects.recovering = { duration = 3, stacking = 1, on_expire.change = { attribute = "Mana", amount = "100%", of = "max" } }

        [combat]
        vital = "Health"
        shields = "Mana"
        finally = { when.target.test = "target.Mana > 0", amount = "min(hit.amount, target.Mana)" }
        reactions = { on = "hit_taken", then.apply = { effect = "recovering", to = "holder" } }
    "#;
    let (mut world, a, b) = duel(toml);
    assert_eq!(dealt(&mut world, a, b, 225.0, "Attack"), 0.0);
    wait(&mut world, 2.0);
    assert_eq!(dealt(&mut world, a, b, 225.0, "Attack"), 225.0);
    wait(&mut world, 2.0);
    assert_eq!(value(&world, b, Stat::Mana), 0.0);
    wait(&mut world, 1.0);
    assert_eq!(value(&world, b, Stat::Mana), 100.0);
}
