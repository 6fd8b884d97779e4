//! Resources, statuses and abilities from games of many kinds.

use attr_core::prelude::*;

use crate::harness::{Stat::*, *};

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-6, "{actual} is not {expected}");
}

fn can_cast(world: &mut World<Stat>, actor: ActorId, ability: &str) -> bool {
    let known = world.actor(actor).unwrap().ability(ability).map(|ability| ability.id());
    let id = known.unwrap_or_else(|| world.grant(actor, ability).unwrap());
    world.ability(id).unwrap().ready().is_ok()
}

#[test]
fn bleed_builds_up_and_bursts() {
    // Elden Ring: bleed buildup decays; at the threshold it deals 15% of maximum health and 100, and resets.
    let (mut world, a, b) = duel(
        r#"
        variables = { Bleed.min = 0, BleedDecay = -5, Robustness = 100 }
        regeneration = { pool = "Bleed", rate = "BleedDecay", period = 1 }

        [effects.bleed]
        on_apply = [
            { change = { attribute = "Bleed", amount = 45 } },
            { when = { test = "target.Bleed >= target.Robustness", then = [
                { damage = "15% * target.MaxHealth + 100" },
                { change = { attribute = "Bleed", operation = "set", amount = 0 } },
            ] } },
        ]
        "#,
    );
    world.apply(b, "bleed", a).unwrap();
    world.apply(b, "bleed", a).unwrap();
    wait(&mut world, 8.0);
    world.apply(b, "bleed", a).unwrap();
    assert_eq!((variable(&world, b, "Bleed"), wounds(&world, b)), (95.0, 0.0));
    world.apply(b, "bleed", a).unwrap();
    assert_eq!((variable(&world, b, "Bleed"), wounds(&world, b)), (0.0, 250.0));
}

#[test]
fn potion_sickness_locks_every_potion() {
    // Terraria: Potion Sickness lasts 60 s, or 45 s with the Philosopher's Stone.
    let (mut world, a, b) = duel(
        r#"
        tags = "Sick"
        variables.PotionDelay = 60
        effects.sickness = { duration = "target.PotionDelay", grants = "Sick" }
        items.stone.modifiers = { attribute = "PotionDelay", operator = "multi", amount = "-25%" }
        abilities.lesser = { requires.none = "Sick", on_activate.apply = "sickness", on_hit.heal = 50 }
        abilities.greater = { extends = "lesser", on_hit.heal = 150 }
        "#,
    );
    let stone = world.roll_item(Source::new(1), "stone", 1).unwrap();
    world.equip(b, &stone).unwrap();
    cast(&mut world, a, "lesser", ());
    cast(&mut world, b, "lesser", ());
    wait(&mut world, 44.0);
    assert!(!can_cast(&mut world, b, "greater"));
    wait(&mut world, 1.0);
    assert!(can_cast(&mut world, b, "greater") && !can_cast(&mut world, a, "greater"));
    wait(&mut world, 15.0);
    assert!(can_cast(&mut world, a, "greater"));
}

#[test]
fn only_bonuses_heal_past_a_hundred() {
    // Doom: a medikit heals 25 up to 100, and a soulsphere 100 up to 200.
    let (mut world, a, b) = duel(
        r#"
        effects.medikit = { requires.test = "target.Health < 100", on_apply.heal = "min(25, 100 - target.Health)" }
        effects.soulsphere.on_apply.heal = 100
        "#,
    );
    set_base(&mut world, a, MaxHealth, 200.0);
    strike(&mut world, b, a, 110.0);
    for (pickup, health) in [("medikit", 100.0), ("soulsphere", 200.0), ("medikit", 200.0)] {
        world.apply(a, pickup, ()).unwrap();
        assert_eq!(value(&world, a, Health), health);
    }
}

#[test]
fn brave_borrows_turns_and_default_saves_them() {
    // Bravely Default: an action costs 1 BP, down to -4; a turn gives 1, up to 3; debt skips turns; Default halves damage.
    let (mut world, a, b) = duel(
        r#"
        variables.BP = { default = 0, min = -4, max = 3 }
        effects.in_debt = { duration = "forever", grants = "Status.Stun", removed_when.test = "holder.BP >= 0" }
        effects.guard = { duration = "forever", incoming = "hit.amount / 2", reactions = { on = "turn_start", spends = 1 } }
        abilities.default.on_activate.apply = "guard"

        [abilities.attack]
        costs = { pool = "BP", amount = 1 }
        delivery = "target"
        on_hit.damage = 10

        [effects.brave]
        duration = "forever"
        reactions = { on = "turn_end", then = [{ change = { attribute = "BP", amount = 1 } }, { apply = "in_debt" }] }
        "#,
    );
    give(&mut world, a, "brave");
    world.begin_turn(a).unwrap();
    for _ in 0..4 {
        cast(&mut world, a, "attack", b);
    }
    world.end_turn(a).unwrap();
    for bp in [-3.0, -2.0, -1.0] {
        world.begin_turn(a).unwrap();
        assert_eq!((variable(&world, a, "BP"), can_cast(&mut world, a, "attack")), (bp, false));
        world.end_turn(a).unwrap();
    }
    world.begin_turn(a).unwrap();
    cast(&mut world, a, "default", ());
    world.end_turn(a).unwrap();
    strike(&mut world, b, a, 100.0);
    world.begin_turn(a).unwrap();
    strike(&mut world, b, a, 100.0);
    assert_eq!((variable(&world, a, "BP"), wounds(&world, a)), (1.0, 150.0));
}

#[test]
fn three_foods_fade() {
    // Valheim: three different foods at most, each worth its bonus times (time left / duration) ^ 0.3.
    let (mut world, a, _) = duel(
        r#"
        tags = "Food"
        effects.berry = { extends = "meat", duration = 600, variables.health = 7 }
        effects.honey = { extends = "meat", duration = 900, variables.health = 8 }
        effects.fish = { extends = "meat", variables.health = 45 }

        [effects.meat]
        tags = "Food"
        duration = 1200
        stacking = 1
        requires.test = "target.effects(Food) < 3"
        variables.health = 30
        modifiers = { attribute = "MaxHealth", amount = "effect.health * pow(effect.time_left / effect.duration, 0.3)", live = true }
        "#,
    );
    for food in ["meat", "meat", "berry", "honey", "fish"] {
        world.apply(a, food, ()).unwrap();
    }
    assert_eq!(effects_on(&world, a), ["meat", "berry", "honey"]);
    assert_near(value(&world, a, MaxHealth), 1045.0);
    wait(&mut world, 600.0);
    assert_near(
        value(&world, a, MaxHealth),
        1000.0 + 30.0 * 0.5f64.powf(0.3) + 8.0 * (1.0f64 / 3.0).powf(0.3),
    );
}

#[test]
fn freezing_and_thawing_have_different_thresholds() {
    // Deep Rock Galactic: a grunt freezes at -30, warms 6 a second, thaws at 0, and takes triple direct damage meanwhile.
    let (mut world, a, b) = duel(
        r#"
        variables = { Temperature.max = 0, Warming = 6 }
        regeneration = { pool = "Temperature", rate = "Warming", period = 1 }
        effects.cryo.on_apply = [{ change = { attribute = "Temperature", amount = -15 } }, { apply = "frozen" }]

        [effects.frozen]
        duration = "forever"
        stacking = 1
        requires.test = "target.Temperature <= -30"
        removed_when.test = "target.Temperature >= 0"
        grants = "Status.Stun"
        incoming = { when.hit = "Attack", amount = "3 * hit.amount" }
        "#,
    );
    for (seconds, cools, dealt) in
        [(0.0, true, 10.0), (0.0, true, 30.0), (4.0, false, 30.0), (1.0, false, 10.0)]
    {
        wait(&mut world, seconds);
        if cools {
            world.apply(b, "cryo", a).unwrap();
        }
        assert_eq!(world.hit(b, Hit::damage(10.0).tag("Attack").by(a)).unwrap().dealt, dealt);
    }
}

#[test]
fn damage_ups_diminish() {
    // The Binding of Isaac: damage is 3.5 * sqrt(1.2 * ups + 1), plus flat bonuses, times multipliers.
    let (mut world, a, _) = duel(
        r#"
        variables.Ups = 0
        effects.steven = { duration = "forever", modifiers = { attribute = "Ups", amount = 1 } }
        effects.curved_horn = { duration = "forever", modifiers = { attribute = "Attack", amount = 2 } }

        [effects.crickets_head]
        duration = "forever"
        modifiers = [{ attribute = "Ups", amount = 0.5 }, { attribute = "Attack", operator = "compound", amount = "50%" }]

        [effects.isaac]
        duration = "forever"
        modifiers = { attribute = "Attack", operator = "multi", amount = "sqrt(1.2 * holder.Ups + 1) - 1", live = true }
        "#,
    );
    set_base(&mut world, a, Attack, 3.5);
    for effect in ["isaac", "steven", "steven", "curved_horn", "crickets_head"] {
        give(&mut world, a, effect);
    }
    assert_near(value(&world, a, Attack), (3.5 * 2.0 + 2.0) * 1.5);
}

#[test]
fn powers_share_a_cooldown_that_weight_sets() {
    // Mass Effect 3: a power locks all powers for its own cooldown over 1 + the bonus from a light load.
    let (mut world, a, _) = duel(
        r#"
        variables.Weight = 0
        tables.load = { at = [0, 400], values = [2, -2], interpolate = true }
        formulas.bonus = "table.load(source.Weight)"
        effects.rifle = { duration = "forever", modifiers = { attribute = "Weight", amount = 100 } }
        abilities.throw = { extends = "warp", stats.recharge = 4 }

        [abilities.warp]
        stats.recharge = 8
        global_cooldown = "ability.recharge * if(formula.bonus >= 0, 1 / (1 + formula.bonus), 1 - formula.bonus)"
        "#,
    );
    give(&mut world, a, "rifle");
    cast(&mut world, a, "warp", ());
    wait(&mut world, 3.9);
    assert!(!can_cast(&mut world, a, "throw"));
    wait(&mut world, 0.1);
    cast(&mut world, a, "throw", ());
    wait(&mut world, 2.0);
    assert!(can_cast(&mut world, a, "warp"));
}

#[test]
fn an_active_reload_rewards_timing() {
    // Gears of War: a second press in the sweet spot ends the reload and boosts damage; a miss jams the gun.
    let (mut world, a, b) = duel(
        r#"
        abilities.reload = { on_activate.apply = "reloading", recast = { ability = "tap", within = 3 } }
        effects.reloading = { duration = 3, on_end.change = { attribute = "Combo", operation = "set", amount = 5 } }
        effects.perfect = { duration = 4, outgoing = "1.2 * hit.amount" }

        [abilities.tap.on_activate.when]
        test = "source.time_left(reloading) <= 2 and source.time_left(reloading) >= 1.8"
        then = [{ dispel.effects.names = "reloading" }, { apply = "perfect" }]
        otherwise.extend = { effects.names = "reloading", by = 1.5 }
        "#,
    );
    cast(&mut world, a, "reload", ());
    cast(&mut world, b, "reload", ());
    wait(&mut world, 0.5);
    cast(&mut world, b, "reload", ());
    wait(&mut world, 0.6);
    cast(&mut world, a, "reload", ());
    strike(&mut world, a, b, 100.0);
    assert_eq!((value(&world, a, Combo), wounds(&world, b)), (5.0, 120.0));
    wait(&mut world, 3.3);
    assert_eq!(value(&world, b, Combo), 0.0);
    wait(&mut world, 0.1);
    assert_eq!(value(&world, b, Combo), 5.0);
}
