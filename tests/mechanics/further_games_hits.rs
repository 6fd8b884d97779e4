//! Damage rules of further games.

use attr_core::{prelude::*, world::RolledItem};

use crate::harness::{Stat::*, *};

/// Deals damage with one tag, and returns what the pool lost.
#[track_caller]
fn dealt(world: &mut World<Stat>, from: ActorId, to: ActorId, amount: f64, tag: &str) -> f64 {
    world.hit(to, Hit::damage(amount).tag(tag).by(from)).unwrap().dealt
}

#[test]
fn a_difficulty_penalty_comes_before_the_resistance_cap() {
    // Diablo II: resistance counts from -100 to 75, after Hell has taken 100 off.
    let (mut world, imp, hero) = duel(
        r#"
        [combat]
        vital = "Health"
        calculation = { when.hit = "Damage.Fire", amount = "hit.amount * (100 - clamp(target.Resistance, -100, 75)) / 100" }

        [effects.hell]
        duration = "forever"
        modifiers = { attribute = "Resistance", amount = -100 }
        "#,
    );
    set_base(&mut world, hero, Resistance, 140.0);
    assert_eq!(dealt(&mut world, imp, hero, 100.0, "Damage.Fire"), 25.0);
    give(&mut world, hero, "hell");
    assert_eq!(dealt(&mut world, imp, hero, 100.0, "Damage.Fire"), 60.0);
}

#[test]
fn a_crushing_blow_takes_a_share_of_current_life() {
    // Diablo II: Crushing Blow has a chance to take 1/4 of current life, or 1/8 of a boss's, before the hit's damage.
    let (mut world, [hero, zombie, baal]) = fight(
        r#"
        tags = "Boss"
        variables.Crushing = 1

        [effects.crushing_blow]
        duration = "forever"
        outgoing = { when.hit = "Attack", chance = "source.Crushing", amount = "hit.amount + target.Health / if(target.has(Boss), 8, 4)" }
        "#,
        [0, 1, 1],
    );
    give(&mut world, hero, "crushing_blow");
    world.add_tag(baal, "Boss").unwrap();
    assert_eq!(dealt(&mut world, hero, zombie, 50.0, "Attack"), 250.0 + 50.0);
    assert_eq!(dealt(&mut world, hero, zombie, 50.0, "Attack"), 175.0 + 50.0);
    assert_eq!(dealt(&mut world, hero, baal, 50.0, "Attack"), 125.0 + 50.0);
}

#[test]
fn each_piece_of_armour_has_a_hidden_bonus() {
    // Skyrim: each point of armour stops 0.12%, each piece counts for 25 more than it shows, and the cap is 80%.
    let (mut world, bandit, hero) = duel(
        r#"
        tags = "Piece"
        [combat]
        vital = "Health"
        calculation = "hit.amount * (1 - min(80%, 0.12% * (target.Armour + 25 * target.effects(Piece))))"

        [items]
        helmet = { tags = "Piece", modifiers = { attribute = "Armour", amount = 75 } }
        cuirass = { tags = "Piece", modifiers = { attribute = "Armour", amount = 600 } }
        "#,
    );
    world.equip(hero, &RolledItem::new(Source::new(1), "helmet")).unwrap();
    assert!((dealt(&mut world, bandit, hero, 100.0, "Attack") - 88.0).abs() < 1e-9);
    world.equip(hero, &RolledItem::new(Source::new(2), "cuirass")).unwrap();
    assert!((dealt(&mut world, bandit, hero, 100.0, "Attack") - 20.0).abs() < 1e-9);
}

#[test]
fn shock_damage_drains_half_as_much_magicka() {
    // Skyrim: shock damage also takes half its amount from magicka.
    let (mut world, mage, foe) = duel(
        r#"
        tags = "Damage.Shock"
        [combat]
        vital = "Health"
        reactions = { on = "hit_dealt", when.hit = "Damage.Shock", then.change = { attribute = "Mana", amount = "-hit.dealt / 2" } }
        "#,
    );
    dealt(&mut world, mage, foe, 60.0, "Damage.Shock");
    dealt(&mut world, mage, foe, 40.0, "Damage.Fire");
    assert_eq!((wounds(&world, foe), value(&world, foe, Mana)), (100.0, 70.0));
}

#[test]
fn only_a_larger_hit_counts_just_after_another() {
    // Minecraft: for half a second after a hit, another deals only what it exceeds the largest so far by.
    let (mut world, zombie, steve) = duel(
        r#"
        [combat]
        vital = "Health"
        reactions = { on = "hit_taken", then.apply = { effect = "hurt", to = "holder" } }

        [effects.hurt]
        duration = 0.5
        stacking.reapply = "keep"
        variables.largest = 0
        on_apply.set = { variable = "largest", amount = "max(effect.largest, hit.requested)" }
        incoming = "hit.amount - effect.largest"
        "#,
    );
    strike(&mut world, zombie, steve, 5.0);
    wait(&mut world, 0.3);
    assert_eq!(
        [3.0, 8.0, 7.0].map(|amount| dealt(&mut world, zombie, steve, amount, "Attack")),
        [0.0, 3.0, 0.0]
    );
    wait(&mut world, 0.2);
    assert_eq!(dealt(&mut world, zombie, steve, 2.0, "Attack"), 2.0);
}

#[test]
fn large_hits_pierce_armour_unless_it_is_tough() {
    // Minecraft: armour stops min(20, max(armour / 5, armour - 4 × damage / (toughness + 8))) / 25.
    let (mut world, creeper, steve) = duel(
        r#"
        variables.Toughness = 0
        [combat]
        vital = "Health"
        calculation = "hit.amount * (1 - min(20, max(target.Armour / 5, target.Armour - 4 * hit.amount / (target.Toughness + 8))) / 25)"
        "#,
    );
    set_base(&mut world, steve, Armour, 20.0);
    assert!((dealt(&mut world, creeper, steve, 20.0, "Attack") - 12.0).abs() < 1e-9);
    world.set_variable(steve, "Toughness", 8.0).unwrap();
    assert!((dealt(&mut world, creeper, steve, 20.0, "Attack") - 8.0).abs() < 1e-9);
}

#[test]
fn a_hardened_shield_caps_each_hit() {
    // StarCraft II: while an Immortal has shields, here Mana, no hit deals more than 10.
    let (mut world, tank, immortal) = duel(
        r#"
        [combat]
        vital = "Health"
        shields = "Mana"

        [effects.hardened]
        duration = "forever"
        active_while.test = "holder.Mana > 0"
        incoming = "min(hit.amount, 10)"
        "#,
    );
    give(&mut world, immortal, "hardened");
    for _ in 0..11 {
        strike(&mut world, tank, immortal, 50.0);
    }
    assert_eq!((value(&world, immortal, Mana), wounds(&world, immortal)), (0.0, 50.0));
}

#[test]
fn a_bonus_by_attribute_comes_before_flat_armour() {
    // StarCraft II: a weapon has a bonus against an attribute, armour comes off each hit, and 0.5 always gets through.
    let (mut world, marauder, roach) = duel(
        r#"
        tags = "Armoured"
        [combat]
        vital = "Health"
        calculation = "max(0.5, hit.amount - target.Armour)"

        [abilities]
        grenades = { delivery = "target", on_hit.damage = "10 + 10 * target.has(Armoured)" }
        blades = { delivery = "target", on_hit = [{ damage = 8 }, { damage = 8 }] }
        "#,
    );
    set_base(&mut world, roach, Armour, 9.0);
    cast(&mut world, marauder, "grenades", roach);
    world.add_tag(roach, "Armoured").unwrap();
    cast(&mut world, marauder, "grenades", roach);
    cast(&mut world, marauder, "blades", roach);
    assert_eq!(hits_dealt(&mut world), [1.0, 11.0, 0.5, 0.5].map(|amount| (roach, amount)));
}

#[test]
fn deathtouch_and_lifelink_follow_damage_that_clears_each_turn() {
    // Magic: The Gathering: any damage from deathtouch destroys, lifelink heals the controller by all of the damage,
    // and a creature's damage wears off as the turn ends.
    let (mut world, [player, nighthawk, wurm]) = fight(
        r#"
        [effects.creature]
        duration = "forever"
        reactions = { on = "turn_end", then.change = { attribute = "Health", operation = "set", amount = 1, of = "max" } }

        [effects.deathtouch]
        duration = "forever"
        reactions = { on = "hit_dealt", when.test = "hit.amount > 0 and other.stacks(creature) > 0", then.kill = "other" }

        [effects.lifelink]
        duration = "forever"
        reactions = { on = "hit_dealt", then.heal = { amount = "hit.amount", to = "owner" } }
        "#,
        [0, 0, 1],
    );
    world.set_owner(nighthawk, Some(player)).unwrap();
    give(&mut world, nighthawk, "creature");
    give(&mut world, nighthawk, "deathtouch");
    give(&mut world, nighthawk, "lifelink");
    give(&mut world, wurm, "creature");
    world.begin_turn(nighthawk).unwrap();
    strike(&mut world, wurm, player, 6.0);
    strike(&mut world, wurm, nighthawk, 1.0);
    strike(&mut world, nighthawk, wurm, 2.0);
    world.end_turn(nighthawk).unwrap();
    assert!(world.actor(wurm).unwrap().is_dead());
    assert_eq!((wounds(&world, player), wounds(&world, nighthawk)), (4.0, 0.0));
}

#[test]
fn armour_is_pierced_for_a_shot_or_shredded_for_good() {
    // XCOM 2: armour comes off each hit down to 1 damage; pierce ignores some, and shred removes some afterwards.
    let (mut world, soldier, mec) = duel(
        r#"
        [combat]
        vital = "Health"
        calculation = "max(1, hit.amount - max(0, target.Armour - ability.pierce))"

        [abilities.rifle]
        stats.pierce = 2
        delivery = "target"
        on_hit.damage = 4

        [abilities.cannon]
        delivery = "target"
        on_hit.damage = { amount = 4, then.change = { attribute = "Armour", amount = "-min(3, target.Armour)" } }
        "#,
    );
    set_base(&mut world, mec, Armour, 4.0);
    for weapon in ["rifle", "cannon", "cannon", "rifle"] {
        cast(&mut world, soldier, weapon, mec);
    }
    assert_eq!(hits_dealt(&mut world), [2.0, 1.0, 3.0, 4.0].map(|amount| (mec, amount)));
    assert_eq!(value(&world, mec, Armour), 0.0);
}

#[test]
fn later_moves_of_a_combo_deal_less() {
    // Street Fighter IV: moves deal 100, 100, 80, 70 and so on down to 10%, until the victim leaves hitstun.
    let (mut world, ryu, ken) = duel(
        r#"
        tables.scaling = [1, 1, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]
        effects.hitstun = { duration = 0.3, stacking = 99 }

        [combat]
        vital = "Health"
        calculation = "round(hit.amount * table.scaling(target.stacks(hitstun) + 1))"
        reactions = { on = "hit_dealt", then.apply = "hitstun" }
        "#,
    );
    for _ in 0..11 {
        strike(&mut world, ryu, ken, 100.0);
        wait(&mut world, 0.2);
    }
    assert_eq!(wounds(&world, ken), 200.0 + 360.0 + 10.0);
    wait(&mut world, 0.1);
    assert_eq!(dealt(&mut world, ryu, ken, 100.0, "Attack"), 100.0);
}
