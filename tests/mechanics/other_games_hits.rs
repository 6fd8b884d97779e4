//! Rules of damage from a range of games, written from the manual alone.

use crate::harness::*;

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-6, "{actual} is not {expected}");
}

#[test]
fn armour_softens_only_the_damage_that_reaches_it() {
    // Overwatch: overhealth, then armour (here Mana), then health.
    let toml = r#"
        effects.overhealth = { duration = "forever", shield = 50 }
        [combat]
        vital = "Health"
        shields = "Mana"
        [combat.finally]
        when.target.test = "target.Mana > 0"
        amount = "hit.amount - clamp((hit.amount - target.shield()) / 2, 0, 5)"
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "overhealth");
    let hits =
        [(40.0, 100.0, 0.0), (30.0, 85.0, 0.0), (6.0, 82.0, 0.0), (107.0, 0.0, 20.0), (20.0, 0.0, 40.0)];
    for (amount, armour, lost) in hits {
        strike(&mut world, foe, hero, amount);
        assert_eq!((value(&world, hero, Stat::Mana), wounds(&world, hero)), (armour, lost));
    }
}

#[test]
fn a_barrier_on_an_ally_charges_its_caster() {
    // Overwatch: Zarya's Projected Barrier.
    let toml = r#"
        variables.Energy = { min = 0, max = 100 }
        abilities.project = { delivery = "target", affects = "friendly", on_hit.apply = "barrier" }
        [combat]
        vital = "Health"
        calculation = "hit.amount * (1 + source.Energy / 100)"
        [effects.barrier]
        duration = 2
        shield = 200
        reactions = { on = "hit_taken", then.change = { attribute = "Energy", amount = "0.2 * hit.absorbed", to = "applier" } }
    "#;
    let (mut world, [zarya, ally, foe]) = fight(toml, [0, 0, 1]);
    cast(&mut world, zarya, "project", ally);
    for (amount, total) in [(150.0, 130.0), (100.0, 130.0 + 140.0)] {
        strike(&mut world, foe, ally, amount);
        strike(&mut world, zarya, foe, 100.0);
        assert_near(wounds(&world, foe), total);
    }
}

#[test]
fn elements_react_by_gauge_and_by_an_internal_cooldown() {
    // Genshin Impact: Vaporize.
    let toml = r#"
        tags = ["Pyro", "Hydro", "Applies"]
        variables = { Gauge = 0 } # Hydro above 0, and Pyro below
        effects.icd = { duration = 2.5, stacking = { limit = 99, per = "source", reapply = "keep" } }
        [abilities]
        flame = { tags = "Pyro", delivery = "target", on_hit.damage = { amount = 100, then.apply = "icd" } }
        splash = { tags = ["Hydro", "Applies"], delivery = "target", on_hit.damage = 100 }
        [combat]
        vital = "Health"
        calculation = [
            { when.hit = { all = "Pyro", test = "mod(target.own_stacks(icd), 3) == 0" }, tags = "Applies" },
            { when.hit = { all = ["Pyro", "Applies"], test = "target.Gauge > 0" }, amount = "1.5 * hit.amount" },
            { when.hit = { all = ["Hydro", "Applies"], test = "target.Gauge < 0" }, amount = "2 * hit.amount" },
        ]
        [[combat.reactions]]
        on = "hit_dealt"
        when.hit = ["Pyro", "Applies"]
        then.change = { attribute = "Gauge", operation = "set", amount = "if(other.Gauge > 0, max(0, other.Gauge - 0.5), -1)" }
        [[combat.reactions]]
        on = "hit_dealt"
        when.hit = ["Hydro", "Applies"]
        then.change = { attribute = "Gauge", operation = "set", amount = "if(other.Gauge < 0, min(0, other.Gauge + 2), 1)" }
    "#;
    let (mut world, hero, foe) = duel(toml);
    set_base(&mut world, foe, Stat::MaxHealth, 5000.0);
    world.attributes_mut(foe).unwrap().refill(Stat::Health).unwrap();
    for ability in ["splash", "flame", "flame", "flame", "flame"] {
        cast(&mut world, hero, ability, foe);
    }
    wait(&mut world, 2.5);
    for ability in ["flame", "splash", "splash"] {
        cast(&mut world, hero, ability, foe);
    }
    let dealt = [100.0, 150.0, 100.0, 100.0, 150.0, 100.0, 200.0, 100.0];
    assert_eq!(hits_dealt(&mut world), dealt.map(|amount| (foe, amount)));
}

#[test]
fn one_hit_cannot_kill_from_above_half_health() {
    // Borderlands 2: the health gate, behind a recharging shield (here Mana).
    let toml = r#"
        variables.Recharge = 20
        regeneration = { pool = "Mana", rate = "Recharge", delay = 3 }
        [combat]
        vital = "Health"
        shields = "Mana"
        [combat.finally]
        when.target.test = "target.Health > 50% * target.MaxHealth"
        amount = "min(hit.amount, target.Mana + target.Health - 1)"
    "#;
    let (mut world, hero, foe) = duel(toml);
    strike(&mut world, foe, hero, 5000.0);
    assert_eq!(value(&world, hero, Stat::Health), 1.0);
    wait(&mut world, 3.0);
    assert_near(value(&world, hero, Stat::Mana), 0.0);
    wait(&mut world, 2.0);
    assert_near(value(&world, hero, Stat::Mana), 40.0);
    strike(&mut world, foe, hero, 50.0);
    assert!(world.actor(hero).unwrap().is_dead());
}

#[test]
fn procs_set_off_each_other_but_not_themselves() {
    // Risk of Rain 2: AtG Missile and Ukulele, both made certain.
    let toml = r#"
        [effects.missile]
        duration = "forever"
        reactions = { on = "hit_dealt", procs = true, then.damage = "300% * hit.amount" }
        [effects.ukulele]
        duration = "forever"
        reactions = { on = "hit_dealt", procs = true, then.damage = "80% * hit.amount" }
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "missile");
    give(&mut world, hero, "ukulele");
    strike(&mut world, hero, foe, 10.0);
    assert_near(wounds(&world, foe), 10.0 + 30.0 + 24.0 + 8.0 + 24.0);
}

#[test]
fn a_blade_dulls_by_steps_until_it_is_sharpened() {
    // Monster Hunter: sharpness.
    let toml = r#"
        variables.Sharpness = { default = 12, min = 0, max = 12 }
        tables.edge = { at = [0, 6, 11], values = [1.05, 1.2, 1.32] }
        abilities.whetstone.on_hit.change = { attribute = "Sharpness", operation = "set", amount = 12 }
        [effects.blade]
        duration = "forever"
        modifiers = { attribute = "Dealt", operator = "compound", amount = "table.edge(holder.Sharpness) - 1", live = true }
        reactions = { on = "hit_dealt", then.change = { attribute = "Sharpness", amount = -1, to = "holder" } }
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "blade");
    for _ in 0..3 {
        strike(&mut world, hero, foe, 100.0);
    }
    assert_near(wounds(&world, foe), 132.0 + 132.0 + 120.0);
    cast(&mut world, hero, "whetstone", ());
    strike(&mut world, hero, foe, 100.0);
    assert_near(wounds(&world, foe), 384.0 + 132.0);
}

#[test]
fn armour_blocks_control_until_it_breaks_and_decay_turns_healing_to_harm() {
    // Divinity: Original Sin 2: physical armour and Decaying.
    let toml = r#"
        tags = "Control.Physical"
        [abilities]
        spark = { delivery = "target", tags = "Damage.Magic", on_hit.damage = 30 }
        stomp = { delivery = "target", tags = "Damage.Physical", on_hit = [{ damage = 30 }, { apply = "knocked_down" }] }
        restoration = { delivery = "target", affects = ["friendly", "hostile"], on_hit.heal = 25 }
        [effects.physical_armour]
        duration = "forever"
        shield = { amount = 50, absorbs = "Damage.Physical" }
        blocks = "Control.Physical"
        [effects.knocked_down]
        duration = "1 turn"
        tags = "Control.Physical"
        [effects.decaying]
        duration = "2 turns"
        incoming = { kind = "heal", amount = 0 }
        reactions = { on = "heal_taken", then.damage = { amount = "hit.requested", tags = "Damage.Physical", to = "holder" } }
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, foe, "physical_armour");
    cast(&mut world, hero, "spark", foe);
    cast(&mut world, hero, "stomp", foe);
    assert_eq!((wounds(&world, foe), effects_on(&world, foe)), (30.0, vec!["physical_armour"]));
    cast(&mut world, hero, "stomp", foe);
    assert_eq!((wounds(&world, foe), effects_on(&world, foe)), (40.0, vec!["knocked_down"]));
    give(&mut world, foe, "decaying");
    cast(&mut world, hero, "restoration", foe);
    assert_eq!(wounds(&world, foe), 65.0);
}

#[test]
fn losing_an_aura_spares_the_wounded_and_a_ward_stops_poison_once() {
    // Hearthstone: Stormwind Champion, Divine Shield and Poisonous.
    let toml = r#"
        [effects.champion]
        duration = "forever"
        aura = { effect = "inspired", affects = "friendly" }
        [effects.inspired]
        duration = "forever"
        modifiers = [{ attribute = "Attack", amount = 1 }, { attribute = "MaxHealth", amount = 1 }]
        on_apply.change = { attribute = "Health", amount = 1 }
        [effects.divine_shield]
        duration = "forever"
        incoming.amount = 0
        reactions = { on = "hit_taken", spends = 1 }
        [effects.poisonous]
        duration = "forever"
        [effects.poisonous.reactions]
        on = "hit_dealt"
        when.test = "hit.dealt > 0"
        then.kill = "other"
    "#;
    let (mut world, [champion, hurt, whole, snake]) = fight(toml, [0, 0, 0, 1]);
    give(&mut world, champion, "champion");
    let aura = world.auras().next().unwrap().id();
    world.set_in_range(aura, [hurt, whole]).unwrap();
    strike(&mut world, snake, hurt, 3.0);
    assert_eq!(
        [champion, hurt, whole].map(|minion| value(&world, minion, Stat::Health)),
        [1000.0, 998.0, 1001.0]
    );
    give(&mut world, champion, "divine_shield");
    give(&mut world, snake, "poisonous");
    strike(&mut world, snake, champion, 1.0);
    assert_eq!(wounds(&world, champion), 0.0);
    strike(&mut world, snake, champion, 1.0);
    assert_eq!(
        [champion, hurt, whole].map(|minion| value(&world, minion, Stat::Health)),
        [0.0, 998.0, 1000.0]
    );
}

#[test]
fn damage_grows_with_each_kind_of_status_on_the_target() {
    // Warframe: Condition Overload.
    let toml = r#"
        tags = ["Status.Slash", "Status.Viral"]
        [effects]
        slash = { duration = 6, grants = "Status.Slash" }
        viral = { duration = 6, tags = "Status.Viral" }
        condition_overload = { duration = "forever", outgoing = "hit.amount * (1 + 80% * target.effects(Status))" }
    "#;
    let (mut world, hero, foe) = duel(toml);
    give(&mut world, hero, "condition_overload");
    for status in ["slash", "slash", "slash", "viral"] {
        give(&mut world, foe, status);
    }
    strike(&mut world, hero, foe, 100.0);
    assert_near(wounds(&world, foe), 100.0 * (1.0 + 2.0 * 0.8));
}

#[test]
fn a_counter_comes_between_an_attack_and_the_faster_sides_follow_up() {
    // Fire Emblem: a round of combat, with the weapon triangle.
    let toml = r#"
        tags = ["Sword", "Axe", "Opening"]
        effects.sword = { duration = "forever", grants = "Sword" }
        effects.axe = { duration = "forever", grants = "Axe" }
        tables.triangle.rows = { Sword.against.Axe = 2, Axe.against.Sword = 0 }
        formulas.blow = "source.Attack + table.triangle(source, target) - 1"
        formulas.doubles = "holder.Speed >= other.Speed + 5"
        abilities.attack = { delivery = "target", on_hit.damage = { amount = "formula.blow", tags = "Opening" } }
        [combat]
        vital = "Health"
        dead = "Dead"
        reactions = [
            { on = "hit_taken", when = { hit = "Opening", holder.none = "Dead" }, then.damage = "formula.blow" },
            { on = "hit_taken", when = { hit = "Opening", holder.none = "Dead", test = "formula.doubles" }, then.damage = "formula.blow" },
            { on = "hit_dealt", when = { hit = "Opening", holder.none = "Dead", test = "formula.doubles" }, then.damage = "formula.blow" },
        ]
    "#;
    let (mut world, lord, brigand) = duel(toml);
    give(&mut world, lord, "sword");
    give(&mut world, brigand, "axe");
    set_base(&mut world, lord, Stat::Speed, 95.0);
    cast(&mut world, lord, "attack", brigand);
    assert_eq!(hits_dealt(&mut world), [(brigand, 101.0), (lord, 99.0), (lord, 99.0)]);
    set_base(&mut world, lord, Stat::Speed, 105.0);
    cast(&mut world, lord, "attack", brigand);
    assert_eq!(hits_dealt(&mut world), [(brigand, 101.0), (lord, 99.0), (brigand, 101.0)]);
    world.attributes_mut(lord).unwrap().set_pool(Stat::Health, 50.0).unwrap();
    cast(&mut world, lord, "attack", brigand);
    assert_eq!(hits_dealt(&mut world), [(brigand, 101.0), (lord, 50.0)]);
}
