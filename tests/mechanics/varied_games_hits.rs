//! Rules of damage from games of many kinds.

use attr_core::prelude::*;

use crate::{
    harness::{Stat::*, *},
    varied_games::assert_near,
};

fn wear(world: &mut World<Stat>, actor: ActorId, id: u32, name: &str) {
    let item = world.roll_item(Source::new(id.into()), name, 1).unwrap();
    world.equip(actor, &item).unwrap();
}

fn dealt(world: &mut World<Stat>, from: ActorId, to: ActorId, amount: f64) -> f64 {
    world.hit(to, Hit::damage(amount).by(from)).unwrap().dealt
}

#[test]
fn defence_leaves_one_damage_and_a_hit_grants_immunity() {
    // Terraria: half of defence comes off, 1 always lands, and 40 frames of immunity follow.
    let (mut world, a, b) = duel(
        r#"
        tags = "Immune"
        effects.frames = { duration = "40 / 60", grants = "Immune" }

        [combat]
        vital = "Health"
        invincible = "Immune"
        calculation = "max(1, floor(hit.amount - target.Armour / 2))"
        reactions = { on = "hit_taken", then.apply = { effect = "frames", to = "holder" } }
        "#,
    );
    set_base(&mut world, b, Armour, 25.0);
    assert_eq!([50.0, 50.0].map(|amount| dealt(&mut world, a, b, amount)), [37.0, 0.0]);
    wait(&mut world, 0.7);
    assert_eq!(dealt(&mut world, a, b, 5.0), 1.0);
}

#[test]
fn damage_grows_with_the_difference_in_strength() {
    // Civilization VI: damage is 30 * e ^ (0.04 * difference), and wounds cost up to 10 strength.
    let (mut world, a, b) = duel(
        r#"
        abilities.shoot = { delivery = "target", on_hit.damage = "round(30 * exp(0.04 * (source.Strength - target.Strength)))" }

        [effects.wounded]
        duration = "forever"
        modifiers = { attribute = "Strength", amount = "-round(10 - holder.Health / 10)", live = true }
        "#,
    );
    set_base(&mut world, b, MaxHealth, 100.0);
    give(&mut world, b, "wounded");
    cast(&mut world, a, "shoot", b);
    cast(&mut world, a, "shoot", b);
    assert_eq!(hits_dealt(&mut world), [(b, 30.0), (b, 34.0)]);
}

#[test]
fn armour_takes_a_share_until_it_runs_out() {
    // Doom: green armour takes a third of damage for 100 points, and blue a half for 200.
    let (mut world, [a, b]) = fight(
        r#"
        effects.green = { duration = "forever", shield = 100, incoming.through_shields = "2 / 3" }
        effects.blue = { duration = "forever", shield = 200, incoming.through_shields = 0.5, on_apply.dispel.effects.names = "green" }
        "#,
        [0, 1],
    );
    give(&mut world, b, "green");
    assert_near(dealt(&mut world, a, b, 90.0), 60.0);
    give(&mut world, b, "blue");
    assert_eq!([300.0, 200.0, 10.0].map(|amount| dealt(&mut world, a, b, amount)), [150.0, 150.0, 10.0]);
}

#[test]
fn repeated_moves_go_stale() {
    // Super Smash Bros. Melee: each use among the last nine hits weakens a move, by 9% for the newest down to 1%.
    let (mut world, a, b) = duel(
        r#"
        tags = ["Jab", "Kick"]
        abilities.jab = { tags = "Jab", delivery = "target", on_hit.damage = { amount = 50, then.apply = { effect = "stale_jab", to = "source" } } }
        abilities.kick = { tags = "Kick", delivery = "target", on_hit.damage = { amount = 10, then.apply = { effect = "stale_kick", to = "source" } } }

        [effects.stale_jab]
        duration = "forever"
        variables.weight = 9
        removed_when.test = "effect.weight <= 0"
        reactions = { on = "hit_dealt", then.set = { variable = "weight", amount = "effect.weight - 1" } }
        modifiers = { attribute = "Dealt", amount = "-1% * effect.weight", live = true, when.hit = "Jab" }

        [effects.stale_kick]
        extends = "stale_jab"
        modifiers = { attribute = "Dealt", amount = "-1% * effect.weight", live = true, when.hit = "Kick" }
        "#,
    );
    for (name, expected) in [("jab", 50.0), ("jab", 45.5), ("kick", 10.0), ("jab", 42.5), ("kick", 9.2)] {
        cast(&mut world, a, name, b);
        assert_near(hits_dealt(&mut world)[0].1, expected);
    }
}

#[test]
fn jokers_count_from_left_to_right() {
    // Balatro: +4 Mult before x3 Mult scores more than after it. The hit is the Mult, and Attack the chips.
    let (mut world, [a, b, blind]) = fight(
        r#"
        item_slots.joker = 5
        items.joker = { slots = "joker", outgoing = "hit.amount + 4" }
        items.cavendish = { slots = "joker", outgoing = "hit.amount * 3" }

        [combat]
        vital = "Health"
        calculation = "source.Attack * hit.amount"
        "#,
        [0, 0, 1],
    );
    for (actor, id, name) in [(a, 1, "joker"), (a, 2, "cavendish"), (b, 3, "cavendish"), (b, 4, "joker")] {
        set_base(&mut world, actor, Attack, 30.0);
        wear(&mut world, actor, id, name);
    }
    assert_eq!([a, b].map(|player| dealt(&mut world, player, blind, 2.0)), [540.0, 300.0]);
}

#[test]
fn attacking_wins_back_recent_wounds() {
    // Dead Cells: 80% of a wound can be won back by dealing damage, until it drains away.
    let (mut world, a, b) = duel(
        r#"
        variables = { Rally.min = 0, RallyDrain = -30 }
        regeneration = { pool = "Rally", rate = "RallyDrain", period = 1 }

        [effects.rally]
        duration = "forever"
        reactions = [
            { on = "hit_taken", then.change = { attribute = "Rally", amount = "80% * hit.dealt", to = "holder" } },
            { on = "hit_dealt", then.heal = { amount = "min(holder.Rally, 12% * hit.dealt)", to = "holder", then.change = { attribute = "Rally", amount = "-hit.dealt", to = "holder" } } },
        ]
        "#,
    );
    give(&mut world, a, "rally");
    strike(&mut world, b, a, 100.0);
    strike(&mut world, a, b, 100.0);
    assert_eq!((wounds(&world, a), variable(&world, a, "Rally")), (88.0, 68.0));
    wait(&mut world, 2.0);
    strike(&mut world, a, b, 500.0);
    assert_eq!(wounds(&world, a), 80.0);
}

#[test]
fn weaknesses_break_a_guard() {
    // Octopath Traveler: weak hits take shield points; at none the foe loses a turn and takes double, then recovers them.
    let (mut world, a, b) = duel(
        r#"
        variables.Shields = { default = 2, min = 0 }

        [effects.weak_to_fire]
        duration = "forever"
        reactions = [
            { on = "hit_taken", when.hit = "Damage.Fire", then.change = { attribute = "Shields", amount = -1, to = "holder" } },
            { on = "depleted", when.attribute = "Shields", then.apply = "broken" },
        ]

        [effects.broken]
        duration = "1 turn"
        grants = "Status.Stun"
        incoming = "2 * hit.amount"
        on_end.change = { attribute = "Shields", operation = "set", amount = 2 }
        "#,
    );
    give(&mut world, b, "weak_to_fire");
    let hits = ["Damage.Fire", "Damage.Magic", "Damage.Fire", "Damage.Fire", "Damage.Magic"]
        .map(|tag| world.hit(b, Hit::damage(10.0).tag(tag).by(a)).unwrap().dealt);
    assert_eq!(hits, [10.0, 10.0, 10.0, 20.0, 20.0]);
    world.begin_turn(b).unwrap();
    world.end_turn(b).unwrap();
    assert_eq!((variable(&world, b, "Shields"), dealt(&mut world, a, b, 10.0)), (2.0, 10.0));
}

#[test]
fn a_full_set_hits_harder_when_wounded() {
    // Old School RuneScape: all of Dharok's set multiplies damage by 1 + missing / 100 * maximum / 100.
    let (mut world, a, b) = duel(
        r#"
        tags = "Dharok"
        items = { helm.tags = "Dharok", body.tags = "Dharok", legs.tags = "Dharok", axe.tags = "Dharok" }

        [combat]
        vital = "Health"

        [combat.calculation]
        when.source.test = "source.effects(Dharok) == 4"
        amount = "floor(hit.amount * (1 + (source.MaxHealth - source.Health) / 100 * source.MaxHealth / 100))"
        "#,
    );
    set_base(&mut world, a, MaxHealth, 99.0);
    strike(&mut world, b, a, 98.0);
    for (id, piece, expected) in [(1, "helm", 50.0), (2, "body", 50.0), (3, "legs", 50.0), (4, "axe", 98.0)] {
        wear(&mut world, a, id, piece);
        assert_eq!(dealt(&mut world, a, b, 50.0), expected);
    }
}

#[test]
fn a_shield_evolves_with_damage_dealt() {
    // Apex Legends: an Evo Shield grows at 150, 450 and 1200 damage dealt. Health stands for it, and Mana for health.
    let (mut world, a, b) = duel(
        r#"
        tables.evo = { at = [0, 150, 450, 1200], values = [50, 75, 100, 125] }

        [combat]
        vital = "Mana"
        shields = "Health"

        [items.evo]
        variables.points = 0
        modifiers = { attribute = "MaxHealth", operator = "set", amount = "table.evo(effect.points)", live = true }
        reactions = { on = "hit_dealt", then.set = { variable = "points", amount = "effect.points + hit.absorbed + hit.dealt" } }
        "#,
    );
    wear(&mut world, a, 1, "evo");
    for (damage, capacity) in [(149.0, 50.0), (1.0, 75.0), (300.0, 100.0)] {
        strike(&mut world, a, b, damage);
        assert_eq!(value(&world, a, MaxHealth), capacity);
    }
}

#[test]
fn temporary_health_decays_and_goes_last() {
    // Left 4 Dead: pills give 50 decaying health, to 100 in all; damage takes permanent health first, down to 1.
    let (mut world, a, b) = duel(
        r#"
        variables.Decay = -0.25
        regeneration = { pool = "Mana", rate = "Decay", period = 4 }
        effects.pills.on_apply.change = { attribute = "Mana", amount = "min(50, 100 - target.Health - target.Mana)" }

        [combat]
        vital = "Health"
        shields = "Mana"
        finally.through_shields = "clamp((target.Health - 1) / hit.amount, 0, 1)"
        "#,
    );
    world.attributes_mut(a).unwrap().set_pool(Mana, 0.0).unwrap();
    set_base(&mut world, a, MaxHealth, 100.0);
    strike(&mut world, b, a, 40.0);
    world.apply(a, "pills", ()).unwrap();
    wait(&mut world, 20.0);
    strike(&mut world, b, a, 20.0);
    assert_eq!((value(&world, a, Health), value(&world, a, Mana)), (40.0, 35.0));
    strike(&mut world, b, a, 50.0);
    assert_near(value(&world, a, Health), 1.0);
    assert_near(value(&world, a, Mana), 24.0);
}

#[test]
fn a_weapon_breaks_with_a_double_hit() {
    // Breath of the Wild: each hit costs 1 durability, and the hit that breaks the weapon deals double.
    let (mut world, a, b) = duel(
        r#"
        [items.branch]
        variables.left = 3
        removed_when.test = "effect.left <= 0"
        outgoing = "hit.amount * if(effect.left == 1, 2, 1)"
        reactions = { on = "hit_dealt", then.set = { variable = "left", amount = "effect.left - 1" } }
        "#,
    );
    wear(&mut world, a, 1, "branch");
    assert_eq!(dealt(&mut world, a, b, 10.0), 10.0);

    let id = world.actor(a).unwrap().items().next().unwrap().id;
    let branch = world.unequip(a, id).unwrap();
    world.equip(a, &branch).unwrap();

    assert_eq!([10.0, 10.0].map(|amount| dealt(&mut world, a, b, amount)), [10.0, 20.0]);
    assert!(effects_on(&world, a).is_empty());
}
