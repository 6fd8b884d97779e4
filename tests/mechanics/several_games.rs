//! Shared rolls, decks, extra ticks and forwarded damage, in several games.

use attr_core::prelude::*;

use crate::harness::*;

/// Who is credited with each waiting death.
fn killers(world: &mut World<Stat>) -> Vec<Option<ActorId>> {
    let killer = |event: Event<Stat>| {
        if let EventKind::Died { killer, .. } = event.kind { Some(killer) } else { None }
    };
    world.drain_events().filter_map(killer).collect()
}

#[test]
fn one_roll_scales_both_damage_and_duration() {
    // Pillars of Eternity: d100 + accuracy - defence misses up to 15, grazes up to 50 and crits above 100.
    let toml = r#"
        tables.quality = { at = [15, 16, 51, 101], values = [0, 0.5, 1, 1.5] }
        effects.dazed.duration = 10

        [abilities.strike]
        delivery = "target"
        [abilities.strike.on_hit.with]
        given.quality = "table.quality(floor(random(1, 101)) + source.Attack - target.Evasion)"
        then.when = { test = "given.quality > 0", then = [
            { damage = "20 * given.quality" },
            { apply = { effect = "dazed", duration = "10 * given.quality" } },
        ] }

        [combat]
        vital = "Health"
        calculation = "hit.amount - target.Armour"
    "#;
    let (mut world, [hero]) = fight(toml, [0]);
    let left = world.rules().formula("source.time_left(dazed)").unwrap();
    let mut attack = |evasion| {
        let foe = world.spawn(&Fighter { evasion, armour: 4.0, ..FIGHTER }, Team(1)).unwrap();
        cast(&mut world, hero, "strike", foe);
        (wounds(&world, foe), world.evaluate(&left, foe, None).unwrap())
    };
    assert_eq!([attack(-100.0), attack(400.0)], [(26.0, 15.0), (0.0, 0.0)]);
    // With 20 more accuracy than defence, 30% graze, 50% hit and 20% crit.
    let mut outcomes: Vec<_> = (0..60).map(|_| attack(80.0)).collect();
    outcomes.sort_by(|a, b| a.0.total_cmp(&b.0));
    outcomes.dedup();
    assert_eq!(outcomes, [(6.0, 5.0), (16.0, 10.0), (26.0, 15.0)]);
}

#[test]
fn a_skill_sets_off_everyones_damage_over_time() {
    // Honkai: Star Rail, Kafka: each deals 75% of a tick at once, and is not used up.
    let toml = r#"
        tags = "Dot"
        abilities.skill = { delivery = "target", on_hit.tick = { effects = "Dot", share = "75%" } }

        [effects]
        shock = { tags = "Dot", duration = "2 turns", period = "1 turn", on_tick.damage = "2.9 * source.Attack" }
        wind_shear = { tags = "Dot", duration = "3 turns", period = "1 turn", stacking = 5, on_tick.damage = "0.5 * source.Attack" }
    "#;
    let (mut world, [kafka, sampo, foe]) = fight(toml, [0, 0, 1]);
    set_base(&mut world, sampo, Stat::Attack, 40.0);
    world.apply(foe, "shock", kafka).unwrap();
    (0..3).for_each(|_| _ = world.apply(foe, "wind_shear", sampo).unwrap());
    cast(&mut world, kafka, "skill", foe);
    assert_eq!(wounds(&world, foe), 0.75 * (290.0 + 60.0));
    for _ in 0..2 {
        world.begin_turn(foe).unwrap();
        world.end_turn(foe).unwrap();
    }
    assert_eq!(value(&world, foe, Stat::Health), 1000.0 - 2.75 * 350.0);
    // Only the wind shear is left, and its 45 are more than the 37.5 that remain.
    cast(&mut world, kafka, "skill", foe);
    assert_eq!(killers(&mut world), [Some(sampo)]);
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
struct Body {
    #[attribute(min = 0, max = 85, pool)]
    health: f64,
    #[attribute(min = 0, max = 35, pool)]
    head: f64,
    #[attribute(min = 0, max = 70, pool)]
    stomach: f64,
    #[attribute(min = 0, max = 60, pool)]
    left_arm: f64,
    #[attribute(min = 0, max = 60, pool)]
    right_arm: f64,
    #[attribute(min = 0, max = 65, pool)]
    left_leg: f64,
    #[attribute(min = 0, max = 65, pool)]
    right_leg: f64,
}

#[test]
fn damage_to_a_lost_arm_spreads_over_the_body() {
    // Escape from Tarkov: 70% of it, over the living parts by their maximum. Health is the thorax.
    let toml = r#"
        formulas.living = """35 + 85 + 70 * (holder.Stomach > 0) + 60 * (holder.LeftArm > 0) + 60 * (holder.RightArm > 0) \
            + 65 * (holder.LeftLeg > 0) + 65 * (holder.RightLeg > 0)"""

        [combat]
        vital = "Health"

        [[combat.reactions]]
        on = "hit_taken"
        by = "other"
        procs = true
        when = { pool = "Head", test = "holder.Head == 0" }
        then.kill = "holder"

        [[combat.reactions]]
        on = "hit_taken"
        by = "other"
        when = { pool = ["LeftArm", "RightArm"], test = "hit.overkill > 0" }
        then.with = { given.share = "0.7 * hit.overkill / formula.living", then = [
            { damage = { to = "holder", pool = "Head", amount = "35 * given.share" } },
            { damage = { to = "holder", pool = "Health", amount = "85 * given.share" } },
            { damage = { to = "holder", pool = "Stomach", amount = "70 * given.share" } },
            { damage = { to = "holder", pool = "LeftArm", amount = "60 * given.share" } },
            { damage = { to = "holder", pool = "RightArm", amount = "60 * given.share" } },
            { damage = { to = "holder", pool = "LeftLeg", amount = "65 * given.share" } },
            { damage = { to = "holder", pool = "RightLeg", amount = "65 * given.share" } },
        ] }
    "#;
    let mut world = World::new(game().actor::<Body>().build(content(toml)).unwrap(), 0);
    let body = Body {
        health: 85.0,
        head: 35.0,
        stomach: 70.0,
        left_arm: 60.0,
        right_arm: 60.0,
        left_leg: 65.0,
        right_leg: 65.0,
    };
    let [shooter, victim, other] = [0, 1, 1].map(|team| world.spawn(&body, Team(team)).unwrap());
    let mut shoot = |target, pool, amount| {
        world.hit(target, Hit::damage(amount).pool(pool).by(shooter)).unwrap();
        [Stat::Head, Stat::Health, Stat::RightLeg].map(|part| value(&world, target, part))
    };
    assert_eq!(shoot(other, Stat::LeftLeg, 99.0), [35.0, 85.0, 65.0]);
    assert_eq!(shoot(victim, Stat::LeftArm, 60.0), [35.0, 85.0, 65.0]);
    // Each loses 0.7 × 76 / 380, or 14%.
    assert_eq!(shoot(victim, Stat::LeftArm, 76.0), [30.1, 73.1, 55.9]);
    shoot(victim, Stat::LeftArm, 500.0);
    shoot(other, Stat::Head, 35.0);
    assert_eq!(killers(&mut world), [Some(shooter); 2]);
}

#[test]
fn a_limb_passes_damage_on_and_the_shooter_gets_the_kill() {
    // Helldivers 2: durability blends two damages. Penetration equal to the armour deals 65%, and less none.
    let toml = r#"
        tags = "Shot"
        variables = { Durability = 0, ToMain = 0 }
        abilities.liberator = { tags = "Shot", stats = { durable = 14, ap = 2 }, delivery = "target", on_hit.damage = 60 }

        [combat]
        vital = "Health"
        reactions = { on = "hit_taken", by = "other", then.damage = { amount = "floor(hit.amount * holder.ToMain)", to = "owner" } }
        [combat.calculation]
        when.hit = "Shot"
        amount = """floor((hit.amount * (1 - target.Durability) + ability.durable * target.Durability) \
            * if(ability.ap > target.Armour, 1, if(ability.ap == target.Armour, 0.65, 0)))"""
    "#;
    let (mut world, [diver]) = fight(toml, [0]);
    let bug = world.spawn(&Fighter { health: 100.0, ..FIGHTER }, Team(1)).unwrap();
    let [leg, plate, eye] =
        [(2.0, 0.5, 0.5), (3.0, 0.0, 1.0), (0.0, 0.0, 1.0)].map(|(armour, durability, to_main)| {
            let limb = world.spawn(&Fighter { armour, ..FIGHTER }, Team(1)).unwrap();
            world.set_owner(limb, Some(bug)).unwrap();
            world.set_variable(limb, "Durability", durability).unwrap();
            world.set_variable(limb, "ToMain", to_main).unwrap();
            limb
        });
    let left = [leg, plate, eye, eye].map(|limb| {
        cast(&mut world, diver, "liberator", limb);
        value(&world, bug, Stat::Health)
    });
    // The leg takes (30 + 7) × 0.65, rounded down.
    assert_eq!((wounds(&world, leg), left), (24.0, [88.0, 88.0, 28.0, 0.0]));
    assert_eq!(killers(&mut world), [Some(diver)]);
}

#[test]
fn a_boss_takes_only_so_much_in_any_three_seconds() {
    // Enter the Gungeon: at most 90, but a hit of 1,000 or more ignores the cap.
    let toml = r#"
        variables.Recent = 0
        effects.recent = { duration = 3, modifiers = { attribute = "Recent", amount = "hit.dealt" } }
        abilities.double = { delivery = "target", on_hit = [{ damage = 60 }, { damage = 60 }] }

        [effects.boss]
        duration = "forever"
        incoming = "if(hit.amount >= 1000, hit.amount, min(hit.amount, 90 - holder.Recent))"
        reactions = { on = "hit_taken", procs = true, at_once = true, when.test = "hit.amount < 1000", then.apply = { effect = "recent", to = "holder" } }
    "#;
    let (mut world, [hero]) = fight(toml, [0]);
    let boss = world.spawn(&Fighter { max_health: 5000.0, health: 5000.0, ..FIGHTER }, Team(1)).unwrap();
    give(&mut world, boss, "boss");
    for (amount, pause) in [(50.0, 2.0), (50.0, 1.0), (80.0, 0.0), (1000.0, 5.0)] {
        strike(&mut world, hero, boss, amount);
        wait(&mut world, pause);
    }
    cast(&mut world, hero, "double", boss);
    assert_eq!(hits_dealt(&mut world), [50.0, 40.0, 50.0, 1000.0, 60.0, 30.0].map(|dealt| (boss, dealt)));
}

#[test]
fn a_modifier_deck_is_drawn_without_replacement() {
    // Gloomhaven: 20 cards, shuffled after a round that drew the double or the null. Poison adds 1 first.
    let toml = r#"
        variables = { Zero = 6, Plus1 = 5, Minus1 = 5, Plus2 = 1, Minus2 = 1, Double = 1, Null = 1 }
        formulas.attack = "source.Attack + target.has(Debuff)"
        effects.poison = { duration = "forever", grants = "Debuff" }

        [abilities.attack]
        delivery = "target"
        on_hit.pick = [
            { weight = "holder.Zero", then = [{ damage = "formula.attack" }, { change = { attribute = "Zero", amount = -1, to = "holder" } }] },
            { weight = "holder.Plus1", then = [{ damage = "formula.attack + 1" }, { change = { attribute = "Plus1", amount = -1, to = "holder" } }] },
            { weight = "holder.Minus1", then = [{ damage = "formula.attack - 1" }, { change = { attribute = "Minus1", amount = -1, to = "holder" } }] },
            { weight = "holder.Plus2", then = [{ damage = "formula.attack + 2" }, { change = { attribute = "Plus2", amount = -1, to = "holder" } }] },
            { weight = "holder.Minus2", then = [{ damage = "formula.attack - 2" }, { change = { attribute = "Minus2", amount = -1, to = "holder" } }] },
            { weight = "holder.Double", then = [{ damage = "formula.attack * 2" }, { change = { attribute = "Double", amount = -1, to = "holder" } }] },
            { weight = "holder.Null", then = [{ damage = 0 }, { change = { attribute = "Null", amount = -1, to = "holder" } }] },
        ]

        [combat]
        vital = "Health"
        calculation = "hit.amount - target.Armour"
        reactions = { on = "turn_end", when.test = "holder.Double + holder.Null < 2", then = [
            { change = { attribute = "Zero", operation = "set", amount = 6 } },
            { change = { attribute = "Plus1", operation = "set", amount = 5 } },
            { change = { attribute = "Minus1", operation = "set", amount = 5 } },
            { change = { attribute = "Plus2", operation = "set", amount = 1 } },
            { change = { attribute = "Minus2", operation = "set", amount = 1 } },
            { change = { attribute = "Double", operation = "set", amount = 1 } },
            { change = { attribute = "Null", operation = "set", amount = 1 } },
        ] }
    "#;
    let (mut world, hero, foe) = duel(toml);
    set_base(&mut world, hero, Stat::Attack, 3.0);
    set_base(&mut world, foe, Stat::Armour, 1.0);
    give(&mut world, foe, "poison");
    let rounds = [(); 2].map(|()| {
        world.begin_turn(hero).unwrap();
        (0..20).for_each(|_| cast(&mut world, hero, "attack", foe));
        world.end_turn(hero).unwrap();
        hits_dealt(&mut world).into_iter().map(|(_, dealt)| dealt as u32).collect::<Vec<_>>()
    });
    assert_ne!(rounds[0], rounds[1]);
    for mut round in rounds {
        round.sort_unstable();
        assert_eq!(round, [&[0, 1][..], &[2; 5], &[3; 6], &[4; 5], &[5, 7]].concat());
    }
}
