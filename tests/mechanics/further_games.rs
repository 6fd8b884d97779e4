//! Resources, statuses and abilities of further games.

use attr_core::prelude::*;

use crate::harness::{Stat::*, *};

#[test]
fn temporary_hit_points_keep_the_higher_amount() {
    // Dungeons & Dragons 5e: temporary hit points are lost first, and a new grant replaces what is left only if larger.
    let (mut world, orc, hero) = duel(
        r#"
        [effects.temporary]
        duration = "forever"
        stacking = 1
        requires.test = "given.points > target.shield(temporary)"
        shield = "given.points"
        "#,
    );
    let grant = |world: &mut World<Stat>, points: f64| {
        world.apply(hero, "temporary", Cause::new().given("points", points)).unwrap().id().is_some()
    };
    assert!(grant(&mut world, 12.0));
    assert!(!grant(&mut world, 10.0));
    strike(&mut world, orc, hero, 7.0);
    assert!(grant(&mut world, 10.0));
    strike(&mut world, orc, hero, 25.0);
    assert_eq!(wounds(&world, hero), 25.0 - 10.0);
}

#[test]
fn concentration_holds_one_spell_until_a_save_fails() {
    // Dungeons & Dragons 5e: one concentration spell at a time; damage forces a save against 10 or half the damage.
    let (mut world, [cleric, friend, orc]) = fight(
        r#"
        tags = "Concentration"
        variables.Save = 9

        [combat]
        vital = "Health"
        [[combat.reactions]]
        on = "hit_taken"
        then.when.test = "floor(random(1, 21)) + holder.Save < max(10, floor(hit.amount / 2))"
        then.when.then.cancel = { abilities.tags = "Concentration", to = "holder" }

        [abilities.bless]
        tags = "Concentration"
        duration = 60
        delivery = "target"
        affects = "friendly"
        on_activate.cancel.abilities.tags = "Concentration"
        on_hit.apply = "blessed"

        [abilities.haste]
        extends = "bless"
        on_hit.apply = "hasted"

        [effects]
        blessed = { duration = "forever", ends_with = "cast" }
        hasted.extends = "blessed"
        "#,
        [0, 0, 1],
    );
    cast(&mut world, cleric, "bless", friend);
    cast(&mut world, cleric, "haste", friend);
    strike(&mut world, orc, cleric, 21.0); // 1 + 9 makes 10
    assert_eq!(effects_on(&world, friend), ["hasted"]);
    strike(&mut world, orc, cleric, 60.0); // 20 + 9 misses 30
    assert!(effects_on(&world, friend).is_empty());
}

#[test]
fn a_shield_recharges_after_five_quiet_seconds() {
    // Halo: the shield, here Mana, takes damage first, and refills in 2 s once 5 s pass without a hit.
    let (mut world, elite, chief) = duel(
        r#"
        variables.Recharge = 50
        regeneration = { pool = "Mana", rate = "Recharge", delay = 5 }
        [combat]
        vital = "Health"
        shields = "Mana"
        "#,
    );
    strike(&mut world, elite, chief, 130.0);
    wait(&mut world, 4.0);
    strike(&mut world, elite, chief, 10.0);
    wait(&mut world, 4.9);
    assert_eq!((value(&world, chief, Mana), wounds(&world, chief)), (0.0, 40.0));
    wait(&mut world, 2.2);
    assert_eq!((value(&world, chief, Mana), wounds(&world, chief)), (100.0, 40.0));
}

#[test]
fn overheal_is_capped_and_decays() {
    // Team Fortress 2: healing goes on to 150% of health, and a full overheal decays in 15 s.
    let (mut world, [medic, soldier, spy]) = fight(
        r#"
        [abilities.medigun]
        delivery = "target"
        affects = "friendly"
        on_hit.heal = { amount = 60, overflow = "overheal" }

        [effects.overheal]
        duration = "forever"
        stacking = 1
        period = 1
        shield.amount = "min(target.shield(overheal) + hit.overkill, target.MaxHealth / 2)"
        shield.decay = "target.MaxHealth / 2 / 15"
        "#,
        [0, 0, 1],
    );
    set_base(&mut world, soldier, MaxHealth, 150.0);
    strike(&mut world, spy, soldier, 10.0);
    cast(&mut world, medic, "medigun", soldier);
    let overheal = world.rules().formula("source.shield()").unwrap();
    assert_eq!(world.evaluate(&overheal, soldier, None), Ok(50.0));
    cast(&mut world, medic, "medigun", soldier);
    assert_eq!(world.evaluate(&overheal, soldier, None), Ok(75.0));
    wait(&mut world, 6.0);
    strike(&mut world, spy, soldier, 50.0);
    assert_eq!(wounds(&world, soldier), 50.0 - (75.0 - 6.0 * 5.0));
}

#[test]
fn a_heal_outruns_mortal_damage_on_a_rolling_meter() {
    // EarthBound: the meter rolls towards the true hit points, here Mana, and only the meter reaching 0 is fatal.
    let (mut world, starman, ness) = duel(
        r#"
        [combat]
        vital = "Health"
        pool = "Mana"

        [effects.meter]
        duration = "forever"
        period = 0.1
        on_tick.change = { attribute = "Health", amount = "clamp(target.Mana - target.Health, -1, 1)" }

        [abilities]
        beam = { delivery = "target", on_hit.damage = 300 }
        lifeup.on_hit.heal = 40
        "#,
    );
    set_base(&mut world, ness, MaxHealth, 100.0);
    give(&mut world, ness, "meter");
    cast(&mut world, starman, "beam", ness);
    wait(&mut world, 3.0);
    assert_eq!(value(&world, ness, Health), 70.0);
    cast(&mut world, ness, "lifeup", ());
    wait(&mut world, 20.0);
    assert_eq!(value(&world, ness, Health), 40.0);
    cast(&mut world, starman, "beam", ness);
    wait(&mut world, 4.0);
    assert!(world.actor(ness).unwrap().is_dead());
}

#[test]
fn a_limit_gauge_fills_by_the_share_of_health_lost() {
    // Final Fantasy VII: Cloud's first limit gains [[300 × damage / max HP] × 256 / 140] of 255 units.
    let (mut world, guard, cloud) = duel(
        r#"
        variables.Limit = { default = 0, max = 255 }

        [effects.gauge]
        duration = "forever"
        [effects.gauge.reactions]
        on = "hit_taken"
        then.change = { attribute = "Limit", amount = "floor(floor(300 * hit.dealt / holder.MaxHealth) * 256 / 140)", to = "holder" }

        [abilities.braver]
        costs = { pool = "Limit", amount = 255 }
        delivery = "target"
        on_hit.damage = "3 * source.Attack"
        "#,
    );
    give(&mut world, cloud, "gauge");
    let braver = world.grant(cloud, "braver").unwrap();
    strike(&mut world, guard, cloud, 250.0);
    assert_eq!(variable(&world, cloud, "Limit"), 137.0); // 75 × 256 / 140
    assert!(world.cast(braver, guard).is_err());
    strike(&mut world, guard, cloud, 250.0);
    world.cast(braver, guard).unwrap();
    assert_eq!((variable(&world, cloud, "Limit"), wounds(&world, guard)), (0.0, 300.0));
}

#[test]
fn a_weakness_knocks_down_and_gives_one_more_action() {
    // Persona 5: a hit on a weakness downs the foe until its turn and gives One More, unless it was down already.
    let (mut world, joker, shadow) = duel(
        r#"
        tags = ["Weak.Fire", "Weakness", "Down"]
        variables.Actions = 1
        tables.affinity.rows."Damage.Fire".against = { "Weak.Fire" = 1.5 }

        [combat]
        vital = "Health"
        calculation = [
            "hit.amount * table.affinity(hit, target)",
            { when.hit.test = "table.affinity(hit, target) > 1", tags = "Weakness" },
        ]
        [[combat.reactions]]
        on = "hit_dealt"
        when = { hit = "Weakness", other.none = "Down" }
        then = [{ apply = "down" }, { change = { attribute = "Actions", amount = 1, to = "holder" } }]

        [effects.down]
        duration = "forever"
        grants = "Down"
        reactions = { on = "turn_start", spends = 1 }

        [abilities.agi]
        costs = { pool = "Actions", amount = 1 }
        delivery = "target"
        on_hit.damage = { amount = 40, tags = "Damage.Fire" }
        "#,
    );
    world.add_tag(shadow, "Weak.Fire").unwrap();
    cast(&mut world, joker, "agi", shadow);
    assert_eq!(effects_on(&world, shadow), ["down"]);
    cast(&mut world, joker, "agi", shadow);
    assert_eq!((variable(&world, joker, "Actions"), wounds(&world, shadow)), (0.0, 120.0));
    world.begin_turn(shadow).unwrap();
    assert!(effects_on(&world, shadow).is_empty());
}

#[test]
fn posture_recovers_by_vitality_and_breaks_into_a_deathblow() {
    // Sekiro: posture, here the Mana left, recovers at 100, 66, 33 or 1% by quarters of vitality; a break is fatal.
    let (mut world, wolf, general) = duel(
        r#"
        tags = "Broken"
        variables.Recovery = 10
        tables.recovery = { at = [0, 0.25, 0.5, 0.75], values = ["1%", "33%", "66%", 1] }
        regeneration = { pool = "Mana", rate = "Recovery", period = 1, requires.none = "Broken" }

        [effects.posture]
        duration = "forever"
        modifiers = { attribute = "Recovery", operator = "multi", amount = "table.recovery(holder.Health / holder.MaxHealth) - 1", live = true }
        reactions = { on = "depleted", when.attribute = "Mana", then.apply = "broken" }

        [effects.broken]
        duration = 3
        grants = "Broken"

        [abilities]
        deflect = { delivery = "target", on_hit.damage = { amount = 60, pool = "Mana" } }
        deathblow = { delivery = "target", affects_only = "Broken", on_hit.kill = "target" }
        "#,
    );
    give(&mut world, general, "posture");
    let deathblow = world.grant(wolf, "deathblow").unwrap();
    cast(&mut world, wolf, "deflect", general);
    wait(&mut world, 1.0);
    strike(&mut world, wolf, general, 600.0);
    wait(&mut world, 2.0);
    assert!((value(&world, general, Mana) - (40.0 + 10.0 + 2.0 * 3.3)).abs() < 1e-9);
    assert!(world.cast(deathblow, general).is_err());
    cast(&mut world, wolf, "deflect", general);
    world.cast(deathblow, general).unwrap();
    assert!(world.actor(general).unwrap().is_dead());
}

#[test]
fn focus_turns_soul_into_a_mask_unless_it_is_interrupted() {
    // Hollow Knight: the nail gains 11 soul up to 99; Focus drains 33 as it is held, then heals 1; a hit wastes it.
    let (mut world, knight, husk) = duel(
        r#"
        tags = "Fragile"
        variables.Soul = { default = 0, min = 0, max = 99 }

        [combat]
        vital = "Health"
        reactions = { on = "hit_taken", then.cancel = { abilities = "Fragile", to = "holder" } }

        [abilities.nail]
        delivery = "target"
        on_hit = [{ damage = 5 }, { change = { attribute = "Soul", amount = 11, to = "source" } }]

        [abilities.focus]
        requires.test = "source.Soul >= 33"
        duration = 0.9
        period = 0.3
        costs = { pool = "Soul", amount = 11, each_tick = true }
        tags = "Fragile"
        on_end.heal = 1
        "#,
    );
    for _ in 0..10 {
        cast(&mut world, knight, "nail", husk);
    }
    cast(&mut world, knight, "focus", ());
    wait(&mut world, 0.4);
    strike(&mut world, husk, knight, 2.0);
    wait(&mut world, 1.0);
    assert_eq!((variable(&world, knight, "Soul"), wounds(&world, knight)), (88.0, 2.0));
    cast(&mut world, knight, "focus", ());
    wait(&mut world, 1.0);
    assert_eq!((variable(&world, knight, "Soul"), wounds(&world, knight)), (55.0, 1.0));
}
