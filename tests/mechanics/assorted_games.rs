//! Resources, statuses and abilities of assorted games.

use attr_core::prelude::*;

use crate::harness::*;

#[test]
fn a_dash_comes_back_only_on_landing() {
    // Celeste, dash: one charge, which the ground or a crystal refills.
    let toml = r#"
        tags = ["Refill.Ground", "Refill.Crystal"]
        variables.Dashes = { default = 1, min = 0, max = 1 }
        abilities.dash.costs = { pool = "Dashes", amount = 1 }

        [effects.climber]
        duration = "forever"
        reactions = { on = "signal", when.tag = "Refill", then.change = { attribute = "Dashes", amount = 1, to = "holder" } }
    "#;
    let (mut world, a, _) = duel(toml);
    give(&mut world, a, "climber");
    let dash = world.grant(a, "dash").unwrap();
    world.cast(dash, ()).unwrap();
    wait(&mut world, 60.0);
    assert!(world.cast(dash, ()).is_err());
    world.signal(a, "Refill.Crystal", 1.0, ()).unwrap();
    world.signal(a, "Refill.Ground", 1.0, ()).unwrap();
    world.cast(dash, ()).unwrap();
    assert!(world.cast(dash, ()).is_err());
}

#[test]
fn karma_drains_faster_when_high_and_never_kills() {
    // Undertale, Karma: it turns into damage a point at a time, faster the more there is, and leaves 1 HP.
    let toml = r#"
        variables.Karma = { min = 0, max = 40 }
        tables.frames = { at = [0, 10, 20, 30, 40], values = [30, 15, 5, 2, 1] }

        [effects.bone]
        on_apply = [{ change = { attribute = "Karma", amount = 11 } }, { apply = "karma" }]

        [effects.karma]
        duration = "table.frames(target.Karma) / 30"
        stacking = { limit = 1, reapply = "keep" }
        requires.test = "target.Karma > 0"
        on_expire = [{ damage = "min(1, holder.Health - 1)" }, { change = { attribute = "Karma", amount = -1 } }]
        on_end.when = { test = "end.expired", then.apply = "karma" }
    "#;
    let (mut world, a, b) = duel(toml);
    world.apply(b, "bone", a).unwrap();
    wait(&mut world, 1.1);
    assert_eq!(wounds(&world, b), 2.0);
    wait(&mut world, 0.8);
    assert_eq!(wounds(&world, b), 2.0);
    wait(&mut world, 0.2);
    assert_eq!(wounds(&world, b), 3.0);
    strike(&mut world, a, b, 994.0);
    wait(&mut world, 20.0);
    assert_eq!((value(&world, b, Stat::Health), variable(&world, b, "Karma")), (1.0, 0.0));
}

#[test]
fn a_dual_tech_needs_and_charges_both() {
    // Chrono Trigger, X-Strike: both need a full gauge and 2 MP. Combo is the gauge, and the owner the partner.
    let toml = r#"
        [abilities.x_strike]
        delivery = "target"
        costs = [{ pool = "Mana", amount = 2 }, { pool = "Combo", amount = 5 }]
        requires.test = "owner.Mana >= 2 and owner.Combo >= 5"
        on_activate = [
            { change = { attribute = "Mana", amount = -2, to = "owner" } },
            { change = { attribute = "Combo", amount = -5, to = "owner" } },
        ]
        on_hit.damage = "2 * (source.Attack + owner.Attack)"
    "#;
    let (mut world, [crono, frog, foe]) = fight(toml, [0, 0, 1]);
    world.set_owner(crono, Some(frog)).unwrap();
    let tech = world.grant(crono, "x_strike").unwrap();
    world.attributes_mut(crono).unwrap().refill(Stat::Combo).unwrap();
    assert!(world.cast(tech, foe).is_err());
    world.attributes_mut(frog).unwrap().refill(Stat::Combo).unwrap();
    world.cast(tech, foe).unwrap();
    assert_eq!(wounds(&world, foe), 400.0);
    for hero in [crono, frog] {
        assert_eq!([Stat::Mana, Stat::Combo].map(|pool| value(&world, hero, pool)), [98.0, 0.0]);
    }
}

#[test]
fn tension_builds_and_one_attack_spends_it() {
    // Dragon Quest VIII, Tension: four levels, all spent by the next attack.
    let toml = r#"
        tables.tension = [1.7, 3, 5, 7.5]

        [effects.tension]
        duration = "forever"
        stacking = 4
        outgoing = "hit.amount * table.tension(stacks)"
        reactions = { on = "hit_dealt", spends = "stacks" }
    "#;
    let (mut world, a, b) = duel(toml);
    for _ in 0..3 {
        give(&mut world, a, "tension");
    }
    strike(&mut world, a, b, 10.0);
    strike(&mut world, a, b, 10.0);
    assert_eq!(hits_dealt(&mut world), [(b, 50.0), (b, 10.0)]);
}

#[test]
fn the_last_point_pays_for_any_spell() {
    // Kingdom Hearts II, MP Charge: any MP casts a spell; at none, magic is locked for 50 s and then refills.
    let toml = r#"
        abilities.thunder = { requires.none = "Status.Silenced", costs = { pool = "Mana", amount = "min(18, source.Mana)" } }
        effects.mage = { duration = "forever", reactions = { on = "depleted", when.attribute = "Mana", then.apply = "charge" } }
        effects.charge = { duration = 50, grants = "Status.Silenced", on_expire.change = { attribute = "Mana", amount = "100%", of = "max" } }
    "#;
    let (mut world, a, _) = duel(toml);
    give(&mut world, a, "mage");
    let thunder = world.grant(a, "thunder").unwrap();
    for _ in 0..6 {
        world.cast(thunder, ()).unwrap();
    }
    wait(&mut world, 49.0);
    assert!(world.cast(thunder, ()).is_err());
    wait(&mut world, 1.0);
    world.cast(thunder, ()).unwrap();
    assert_eq!(value(&world, a, Stat::Mana), 82.0);
}

#[test]
fn an_empty_stomach_drains_health() {
    // Don't Starve, hunger: 75 in a day of 480 s, and at none 1.25 health a second. Mana is the stomach.
    let toml = r#"
        variables = { Hunger = -0.15625, Starvation = -1.25 }
        regeneration = [
            { pool = "Mana", rate = "Hunger", period = 1 },
            { pool = "Health", rate = "Starvation", period = 1, requires.test = "target.Mana == 0" },
        ]
    "#;
    let (mut world, a, _) = duel(toml);
    wait(&mut world, 480.0);
    assert_eq!((value(&world, a, Stat::Mana), wounds(&world, a)), (25.0, 0.0));
    wait(&mut world, 168.0);
    assert_eq!(wounds(&world, a), 10.0);
    world.attributes_mut(a).unwrap().add_to_pool(Stat::Mana, 62.5).unwrap();
    wait(&mut world, 10.0);
    assert_eq!(wounds(&world, a), 10.0);
}

#[test]
fn headshots_stack_and_fade_one_at_a_time() {
    // Killing Floor 2, Rack 'em Up: +10% for each headshot, up to five, losing one every 2 s.
    let toml = r#"
        tags = "Headshot"
        effects.perk = { duration = "forever", reactions = { on = "hit_dealt", when.hit = "Headshot", then.apply = { effect = "rack", to = "holder" } } }
        effects.rack = { duration = 2, stacking = { limit = 5, expiry = "one" }, modifiers = { attribute = "Dealt", operator = "multi", amount = "10%" } }
    "#;
    let (mut world, a, b) = duel(toml);
    give(&mut world, a, "perk");
    for _ in 0..7 {
        world.hit(b, Hit::damage(10.0).tag("Headshot").by(a)).unwrap();
    }
    assert_eq!(value(&world, a, Stat::Dealt), 1.5);
    wait(&mut world, 4.0);
    assert_eq!(value(&world, a, Stat::Dealt), 1.3);
}

#[test]
fn slow_becomes_a_freeze_that_damage_shatters() {
    // Destiny 2, Stasis: 100 stacks of Slow freeze, and enough damage then shatters the target.
    let toml = r#"
        effects.shuriken.on_apply.apply = { effect = "slow", stacks = 60 }

        [effects.slow]
        duration = 5
        stacking = 100
        on_full_stacks = [{ apply = "frozen" }, { dispel.effects.names = "slow" }]

        [effects.frozen]
        duration = 6
        grants = "Status.Stun"
        variables.taken = 0
        reactions.on = "hit_taken"
        reactions.by = "applier"
        reactions.then = [
            { set = { variable = "taken", amount = "effect.taken + hit.dealt" } },
            { when = { test = "effect.taken >= 200", then = [
                { damage = { amount = 400, to = "holder" } },
                { dispel = { effects.names = "frozen", to = "holder" } },
            ] } },
        ]
    "#;
    let (mut world, a, b) = duel(toml);
    world.apply(b, "shuriken", a).unwrap();
    assert_eq!(effects_on(&world, b), ["slow"]);
    world.apply(b, "shuriken", a).unwrap();
    strike(&mut world, a, b, 150.0);
    assert_eq!(effects_on(&world, b), ["frozen"]);
    strike(&mut world, a, b, 50.0);
    assert_eq!((wounds(&world, b), effects_on(&world, b).len()), (600.0, 0));
}

#[test]
fn shrink_halves_only_the_original_attack() {
    // Yu-Gi-Oh!, Shrink: the original ATK is halved until the end of this turn, and equipment adds to that.
    let toml = r#"
        effects.axe = { duration = "forever", modifiers = { attribute = "Attack", amount = 1000 } }

        [effects.shrink]
        duration = "forever"
        stacking = 1
        modifiers = { attribute = "Attack", operator = "multi", amount = "-50%" }
        reactions = { on = "turn_end", spends = 1 }
    "#;
    let (mut world, a, _) = duel(toml);
    set_base(&mut world, a, Stat::Attack, 3000.0);
    give(&mut world, a, "axe");
    world.begin_turn(a).unwrap();
    give(&mut world, a, "shrink");
    assert_eq!(value(&world, a, Stat::Attack), 2500.0);
    world.end_turn(a).unwrap();
    assert_eq!(value(&world, a, Stat::Attack), 4000.0);
}
