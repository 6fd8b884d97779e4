//! Equipment.

use std::collections::BTreeSet;

use attr_core::{
    prelude::*,
    world::{Blocked, Dispelling, Loss, RolledItem},
};

use crate::harness::*;

const GEAR: &str = r#"
item_slots = { hand = 2, ring = 2, body = 1 }

[items.sword]
slots = "hand"
rolls.attack = { min = 10, max = 20 }
modifiers = { attribute = "Attack", amount = "given.attack" }

[items.greatsword]
extends = "sword"
slots = ["hand", "hand"]
rolls.attack = { min = "30 * level", max = "40 * level" }

[items.ring]
slots = "ring"
modifiers = { attribute = "Strength", amount = 5 }

[items.plate]
slots = "body"
modifiers = { attribute = "MaxHealth", amount = 500 }

[items.heavy_plate]
extends = "plate"
requires.test = "target.Strength >= 10"

[items.charm]
modifiers = { attribute = "Speed", amount = 1 }
"#;

fn copy(id: u64, name: &str) -> RolledItem {
    RolledItem::new(Source::new(id), name)
}

fn ids(items: impl IntoIterator<Item = RolledItem>) -> Vec<u64> {
    items.into_iter().map(|item| item.id.id().unwrap()).collect()
}

fn worn(world: &World<Stat>, actor: ActorId) -> Vec<u64> {
    ids(world.actor(actor).unwrap().items())
}

fn restored(world: &World<Stat>) -> World<Stat> {
    World::restore(world.rules().clone(), world.save()).unwrap().0
}

#[test]
fn a_sword_keeps_its_roll_when_it_is_put_on_again_and_through_a_save() {
    let (mut world, hero, _) = duel(GEAR);
    let sword = world.roll_item(Source::new(1), "sword", 1).unwrap();
    let attack = 100.0 + sword.rolls["attack"];
    world.equip(hero, &sword).unwrap();
    assert_eq!(value(&world, hero, Stat::Attack), attack);
    assert_survives(&world);

    let mut world = restored(&world);
    assert_eq!(world.unequip(hero, sword.id).unwrap(), sword);
    assert_eq!(value(&world, hero, Stat::Attack), 100.0);
    let kept = serde_json::from_str(&serde_json::to_string(&sword).unwrap()).unwrap();
    world.equip(hero, &kept).unwrap();
    assert_eq!(value(&world, hero, Stat::Attack), attack);
}

#[test]
fn rolls_reach_every_step_of_their_range_and_nothing_else() {
    let toml = r#"
        [items.gem.rolls]
        whole = { min = 10, max = 20 }
        stepped = { min = "5%", max = "8%", step = "1%" }
        free = { min = 0.5, max = 1.5 }
    "#;
    let (mut world, ..) = duel(toml);
    let gems: Vec<_> = (0..400).map(|id| world.roll_item(Source::new(id), "gem", 1).unwrap()).collect();
    let seen = |roll: &str| gems.iter().map(|gem| gem.rolls[roll].to_string()).collect::<BTreeSet<_>>();
    assert_eq!(seen("whole"), (10..=20).map(|number| number.to_string()).collect());
    assert_eq!(Vec::from_iter(seen("stepped")), ["0.05", "0.06", "0.07", "0.08"]);
    assert_eq!(seen("free").len(), 400);
    assert!(gems.iter().all(|gem| (0.5..=1.5).contains(&gem.rolls["free"])));

    let rules = rules(GEAR);
    let at = |draw| rules.roll_item(Source::new(1), "greatsword", 2, || draw).unwrap().rolls["attack"];
    assert_eq!([0.0, 0.5, 1.0, 7.0, f64::NAN].map(at), [60.0, 70.0, 80.0, 80.0, 60.0]);
}

#[test]
fn one_copy_cannot_be_worn_twice_by_anyone() {
    let (mut world, hero, orc) = duel(GEAR);
    let sword = copy(1, "sword");
    world.equip(hero, &sword).unwrap();
    // Enough others come and go for the world to tidy what it remembers.
    for id in 2..200 {
        world.equip(orc, &copy(id, "ring")).unwrap();
    }
    let mut patched = World::restore(rules(&format!("{GEAR}\n[effects.new]")), world.save()).unwrap().0;
    for world in [&mut world.clone(), &mut restored(&world), &mut patched, &mut world] {
        for actor in [hero, orc] {
            assert_eq!(world.equip(actor, &sword), Err(WorldError::AlreadyWorn(hero)));
        }
        assert_eq!(world.unequip(orc, sword.id), Err(WorldError::NotWorn));
        world.despawn(hero).unwrap();
        assert_eq!(world.equip(orc, &sword), Ok(vec![]));
    }
}

#[test]
fn the_oldest_in_a_full_slot_comes_off_unless_the_game_chooses() {
    let (mut world, hero, _) = duel(GEAR);
    let mut equip = |id, name| ids(world.equip(hero, &copy(id, name)).unwrap());
    for (id, name) in [(1, "ring"), (2, "ring"), (3, "sword"), (4, "sword"), (5, "charm"), (6, "charm")] {
        assert!(equip(id, name).is_empty());
    }
    assert_eq!(equip(7, "ring"), [1]);
    assert_eq!(equip(8, "greatsword"), [3, 4]);
    assert_eq!(equip(9, "sword"), [8]);
    assert_eq!(ids(world.replace_item(hero, Source::new(7), &copy(10, "ring")).unwrap()), [7]);
    assert_eq!(worn(&world, hero), [2, 5, 6, 9, 10]);

    let mut sharper = copy(9, "sword");
    sharper.rolls.insert("attack".into(), 25.0);
    world.replace_item(hero, sharper.id, &sharper).unwrap();
    assert_eq!(value(&world, hero, Stat::Attack), 125.0);
}

#[test]
fn a_swap_does_not_dip_a_pool() {
    let (mut world, hero, _) = duel(GEAR);
    world.equip(hero, &copy(1, "plate")).unwrap();
    world.hit(hero, Hit::heal(500.0)).unwrap();
    _ = world.drain_events();
    world.equip(hero, &copy(2, "plate")).unwrap();
    assert_eq!(value(&world, hero, Stat::Health), 1500.0);
    assert!(!world.drain_events().any(|event| matches!(event.kind, EventKind::AttributeChanged { .. })));
}

#[test]
fn what_an_item_reads_of_its_wearer_leaves_out_the_one_that_it_replaces() {
    let (mut world, hero, _) = duel(
        r#"
        item_slots.hand = 1
        items.axe = { slots = "hand", modifiers = { attribute = "Attack", amount = "source.Attack" } }
    "#,
    );
    for id in 0..3 {
        world.equip(hero, &copy(id, "axe")).unwrap();
        assert_eq!(value(&world, hero, Stat::Attack), 200.0);
    }
}

#[test]
fn a_refused_item_changes_nothing() {
    let (mut world, hero, _) = duel(GEAR);
    world.equip(hero, &copy(1, "plate")).unwrap();
    let before = world.clone();
    let mut broken = copy(3, "sword");
    broken.rolls.insert("attack".into(), f64::NAN);
    assert_eq!(world.equip(hero, &copy(2, "heavy_plate")), Err(WorldError::CannotWear(Blocked::Requirement)));
    assert_eq!(world.equip(hero, &broken), Err(WorldError::NotFinite("given number")));
    assert_eq!(world.replace_item(hero, Source::new(9), &copy(2, "ring")), Err(WorldError::NotWorn));
    assert_eq!(world.apply(hero, "ring", ()), Err(WorldError::IsItem));
    let unknown = world.equip(hero, &copy(2, "swrod")).unwrap_err().to_string();
    assert!(unknown.contains("item `swrod`") && unknown.contains("`sword`"), "{unknown}");
    assert!(world == before);
}

#[test]
fn an_item_has_an_effects_keys_and_outlasts_dispels_and_death() {
    let (mut world, hero, orc) = duel(
        r#"
        abilities.zap = {}
        [items.spikes]
        rolls.thorns = { min = 7, max = 7 }
        grants = "Status.Burning"
        abilities = "zap"
        reactions = { on = "hit_taken", then.damage = "given.thorns" }
    "#,
    );
    world.equip(hero, &copy(1, "spikes")).unwrap();
    assert_eq!(world.dispel(hero, Dispelling::all()), Ok(0));
    world.hit(hero, Hit::damage(10.0).by(orc)).unwrap();
    assert_eq!(wounds(&world, orc), 7.0);
    world.hit(hero, Hit::damage(5000.0)).unwrap();
    wait(&mut world, 1.0);
    world.equip(hero, &copy(2, "spikes")).unwrap();
    let actor = world.actor(hero).unwrap();
    assert!(actor.is_dead() && actor.has_tag("Status.Burning").unwrap());
    assert_eq!((worn(&world, hero), actor.abilities().len()), (vec![1, 2], 2));
}

#[test]
fn explain_names_the_item() {
    let (mut world, hero, _) = duel(GEAR);
    world.equip(hero, &copy(1, "sword")).unwrap();
    let text = world.actor(hero).unwrap().explain(Stat::Attack).to_string();
    assert!(text.contains("sword (worn)"), "{text}");
}

#[test]
fn worn_and_stored_items_follow_a_patch() {
    let (mut world, hero, _) = duel(GEAR);
    for (id, name) in [(1, "ring"), (2, "ring"), (3, "sword")] {
        world.equip(hero, &copy(id, name)).unwrap();
    }
    let patch = r#"
        item_slots = { ring = 1, weapon = 2 }
        items.ring.slots = "ring"
        [items.blade]
        alias = "sword"
        slots = "weapon"
        rolls = { attack = { min = 1, max = 2 }, speed = { min = 3, max = 9 } }
        modifiers = [{ attribute = "Attack", amount = "given.attack" }, { attribute = "Speed", amount = "given.speed" }]
    "#;
    let loaded = World::restore(rules(patch), world.save()).unwrap().0;
    assert_eq!(world.reload(content(patch)).unwrap(), [Loss::Item(hero, "ring".into())]);
    for mut world in [world, loaded] {
        assert_eq!(worn(&world, hero), [2, 3]);
        assert_eq!([Stat::Attack, Stat::Speed].map(|stat| value(&world, hero, stat)), [110.0, 103.0]);
        world.equip(hero, &copy(4, "sword")).unwrap();
        assert_eq!([Stat::Attack, Stat::Speed].map(|stat| value(&world, hero, stat)), [111.0, 106.0]);
    }
}

#[test]
fn rules_give_back_items_as_they_were_written() {
    let written = content(GEAR);
    assert_eq!(*rules(GEAR).content(), written);
    assert_eq!(serde_json::from_str::<Content>(&serde_json::to_string(&written).unwrap()).unwrap(), written);
}

#[test]
fn mistakes_in_items_say_what_to_write() {
    for (toml, expected) in [
        ("items.a.slots = 'hand'", "`item_slots.hand = 1`"),
        ("item_slots.hand = 1\nitems.a.slots = ['hand', 'hand']", "takes `hand` 2 times"),
        ("item_slots.hand = 0", "item_slots.hand"),
        ("items.a.duration = 3", "duration"),
        (
            "items.a.modifiers = { attribute = 'Atack', amount = 1 }",
            "test.toml:1: items.a.modifiers[0].attribute",
        ),
        (
            "items.a.modifiers = { attribute = 'Attack', amount = 'given.x' }",
            "`rolls.x = { min = 1, max = 2 }`",
        ),
        ("items.a.rolls.x = { min = 3, max = 2 }", "`min` of 3 is above its `max` of 2"),
        ("items.a.rolls.x = { min = 1, max = 'source.Attack' }", "can read only `level`"),
        ("items.a = {}\neffects.a = {}", "items.a: `a` is both an item and an effect"),
        ("items.a = {}\neffects.b.on_apply.apply = 'a'", "only the game can equip"),
        ("items.a = {}\neffects.b.extends = 'a'", "only another item can extend"),
        ("items.a.extends = 'b'\neffects.b = {}", "unknown item `b`"),
    ] {
        let message = refusal(toml);
        assert!(message.contains(expected), "{toml}\n{message}");
    }
}
