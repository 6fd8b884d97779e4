//! Each recipe of the cookbook, loaded from the page, does what the page says.

use HeroAttribute::*;
use attr_core::{files::Loader, prelude::*, world::HitOutcome};

use crate::harness::secs;

#[derive(AttributeData)]
struct Hero {
    #[attribute(min = 0, max = 100, pool)]
    health: f32,
    #[attribute(min = 0, max = 30, pool)]
    shield: f32,
    #[attribute]
    shield_regen: f32,
    #[attribute(min = 0, max = 6, pool)]
    ammo: f32,
    #[attribute]
    reload_speed: f32,
    #[attribute]
    attack: f32,
}

const HERO: Hero =
    Hero { health: 100.0, shield: 30.0, shield_regen: 10.0, ammo: 6.0, reload_speed: 1.0, attack: 10.0 };
const PAGE: &str = include_str!("../../docs/cookbook.md");

/// A world under the recipe with this heading, a hero, and a foe.
fn recipe(heading: &str) -> (World<HeroAttribute>, ActorId, ActorId) {
    let section = PAGE.split("\n## ").find(|section| section.lines().next() == Some(heading)).unwrap();
    let toml = section.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    let rules = Rules::new::<Hero>(Loader::new().text("recipe.toml", toml).load().unwrap()).unwrap();
    assert_eq!(rules.warnings(), []);
    let mut world = World::new(rules, 1);
    let [hero, foe] = [0, 1].map(|team| world.spawn(&HERO, Team(team)).unwrap());
    (world, hero, foe)
}

#[test]
fn poison_stacks_to_five_for_each_poisoner() {
    let (mut world, hero, foe) = recipe("Stacking poison");
    (0..7).for_each(|_| _ = world.apply(foe, "poison", hero).unwrap());
    world.apply(foe, "poison", foe).unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.get(foe, Health), Ok(88.0));
    world.apply(foe, "poison", hero).unwrap();
    world.advance(secs(60.0));
    assert_eq!(world.get(foe, Health), Ok(88.0 - 6.0 * 10.0 - 5.0 * 2.0));
}

#[test]
fn a_cleanse_breaks_a_stun_and_blocks_the_next() {
    let (mut world, hero, foe) = recipe("Cleanse");
    let cleanse = world.grant(hero, "cleanse").unwrap();
    world.apply(hero, "stun", foe).unwrap();
    world.cast(cleanse, ()).unwrap();
    assert_eq!(world.actor(hero).unwrap().has_tag("Stunned"), Ok(false));
    let lands = [1.9, 0.1].map(|seconds| {
        world.advance(secs(seconds));
        world.apply(hero, "stun", foe).unwrap().id().is_some()
    });
    assert_eq!(lands, [false, true]);
}

#[test]
fn an_execute_triples_on_the_weak_and_resets_on_a_kill() {
    let (mut world, hero, foe) = recipe("Execute");
    let execute = world.grant(hero, "execute").unwrap();
    world.hit(foe, Hit::damage(65.0)).unwrap();
    let results = [(); 2].map(|()| {
        world.advance(secs(10.0));
        world.cast(execute, Cause::at(foe)).unwrap();
        (world.get(foe, Health).unwrap(), world.ability(execute).unwrap().ready().is_ok())
    });
    assert_eq!(results, [(25.0, false), (0.0, true)]);
}

#[test]
fn a_gun_runs_dry_and_reloads_at_its_holders_speed() {
    let (mut world, hero, _) = recipe("Ammunition and reload");
    let [fire, reload] = ["fire", "reload"].map(|name| world.grant(hero, name).unwrap());
    world.press(fire, ()).unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Ammo), Ok(1.0));
    world.advance(secs(9.0));
    assert!(matches!(world.ability(fire).unwrap().ready(), Err(Refusal::CannotAfford { pool: Ammo, .. })));
    world.release(fire).unwrap();
    world.attributes_mut(hero).unwrap().set_base(ReloadSpeed, 2.0).unwrap();
    world.cast(reload, ()).unwrap();
    world.advance(secs(0.9));
    assert_eq!(world.cast(fire, ()), Err(Refusal::BlockedBy("Reloading".into())));
    world.advance(secs(0.1));
    assert_eq!(world.get(hero, Ammo), Ok(6.0));
}

#[test]
fn a_magazine_refills_by_itself_after_a_pause() {
    let line = PAGE.split('`').find(|code| code.starts_with("regeneration")).unwrap();
    let (mut world, hero, _) = recipe("Ammunition and reload");
    world.reload(Loader::new().text("line.toml", line).load().unwrap()).unwrap();
    world.attributes_mut(hero).unwrap().spend(Ammo, 6.0).unwrap();
    world.advance(secs(0.9));
    assert_eq!(world.get(hero, Ammo), Ok(0.0));
    world.advance(secs(3.1));
    assert_eq!(world.get(hero, Ammo), Ok(3.0));
}

#[test]
fn a_shield_recharges_after_a_pause() {
    let (mut world, hero, _) = recipe("Recharging shield");
    assert_eq!(world.hit(hero, Hit::damage(35.0)).unwrap().absorbed, 30.0);
    let shields = [3.0, 1.0, 1.0, 9.0].map(|seconds| {
        world.advance(secs(seconds));
        world.get(hero, Shield).unwrap()
    });
    assert_eq!(shields, [0.0, 10.0, 20.0, 30.0]);
}

#[test]
fn overhealing_becomes_a_capped_shield() {
    let (mut world, hero, _) = recipe("Overheal");
    let mend = world.grant(hero, "mend").unwrap();
    let shields = [40.0, 30.0, 0.0].map(|wound| {
        world.advance(secs(8.0));
        world.hit(hero, Hit::damage(wound)).unwrap();
        world.cast(mend, ()).unwrap();
        world.actor(hero).unwrap().effect("overheal").and_then(|shield| shield.shield())
    });
    assert_eq!((shields, world.get(hero, Health)), ([None, Some(10.0), Some(25.0)], Ok(100.0)));
}

#[test]
fn lightning_jumps_twice_and_halves() {
    let (mut world, hero, first) = recipe("Chain lightning");
    let [second, third, fourth] = [(); 3].map(|()| world.spawn(&HERO, Team(1)).unwrap());
    let lightning = world.grant(hero, "lightning").unwrap();
    world.cast(lightning, first).unwrap();
    assert_eq!(
        [first, second, third, fourth].map(|foe| world.get(foe, Health).unwrap()),
        [60.0, 80.0, 90.0, 100.0]
    );
}

#[test]
fn death_is_cheated_once_a_minute() {
    let (mut world, hero, foe) = recipe("Cheat death");
    world.apply(hero, "cheat_death", hero).unwrap();
    let left = [0.0, 60.0, 59.0].map(|seconds| {
        world.advance(secs(seconds));
        let outcome = world.hit(hero, Hit::damage(500.0).by(foe)).unwrap().outcome;
        (outcome == HitOutcome::Killed, world.get(hero, Health).unwrap())
    });
    assert_eq!(left, [(false, 30.0), (false, 30.0), (true, 0.0)]);
}

#[test]
fn the_stronger_aura_inspires_friends_while_its_owner_lives() {
    let (mut world, hero, foe) = recipe("Aura");
    let [second, friend] = [(); 2].map(|()| world.spawn(&HERO, Team(0)).unwrap());
    let [lead, _] = [hero, second].map(|owner| world.grant(owner, "lead").unwrap());
    world.set_level(lead, 2).unwrap();
    for aura in world.auras().map(|aura| aura.id()).collect::<Vec<_>>() {
        world.set_in_range(aura, [friend, foe]).unwrap();
    }
    let attacks = |world: &World<_>| [friend, foe].map(|actor| world.get(actor, Attack).unwrap());
    assert_eq!(attacks(&world), [15.0, 10.0]);
    world.hit(hero, Hit::damage(100.0)).unwrap();
    world.advance(secs(0.4));
    assert_eq!(attacks(&world), [15.0, 10.0]);
    world.advance(secs(0.1));
    assert_eq!(attacks(&world), [12.0, 10.0]);
}

#[test]
fn stuns_diminish_and_recover() {
    let (mut world, hero, foe) = recipe("Diminishing returns");
    let lengths = [0.0, 5.0, 5.0, 14.0, 1.0].map(|seconds| {
        world.advance(secs(seconds));
        let stun = world.apply(foe, "stun", hero).unwrap().id()?;
        world.effect(stun).unwrap().time_left().map(Wait::amount)
    });
    assert_eq!(lengths, [Some(4.0), Some(2.0), Some(1.0), None, Some(4.0)]);
}

#[test]
fn a_roll_is_briefly_invincible_and_has_two_charges() {
    let (mut world, hero, foe) = recipe("Dodge roll");
    let roll = world.grant(hero, "roll").unwrap();
    world.cast(roll, ()).unwrap();
    let suffered = [0.39, 0.01].map(|seconds| {
        world.advance(secs(seconds));
        (
            world.hit(hero, Hit::damage(10.0)).unwrap().dealt,
            world.apply(hero, "hex", foe).unwrap().id().is_some(),
        )
    });
    assert_eq!(suffered, [(0.0, false), (10.0, true)]);
    world.cast(roll, ()).unwrap();
    assert_eq!(world.cast(roll, ()), Err(Refusal::OnCooldown(secs(2.6).into())));
}

#[test]
fn a_set_bonus_needs_two_pieces() {
    let (mut world, hero, _) = recipe("Set bonus");
    let attacks = [(1, "wolf_helm"), (2, "wolf_boots")].map(|(id, name)| {
        let item = world.roll_item(Source::new(id), name, 1).unwrap();
        world.equip(hero, &item).unwrap();
        world.get(hero, Attack).unwrap()
    });
    world.unequip(hero, Source::new(1)).unwrap();
    assert_eq!((attacks, world.get(hero, Attack)), ([10.0, 15.0], Ok(10.0)));
}

#[test]
fn a_grenade_explodes_where_it_stops_even_if_its_thrower_has_died() {
    for strikes in [false, true] {
        let (mut world, hero, foe) = recipe("Grenade");
        let bystander = world.spawn(&HERO, Team(0)).unwrap();
        let grenade = world.grant(hero, "grenade").unwrap();
        world.cast(grenade, Cause::new().origin([0.0, 0.0]).point([15.0, 0.0])).unwrap();
        world.hit(hero, Hit::damage(100.0)).unwrap();
        let thrown = world.launches().next().unwrap().id();
        if strikes {
            world.report_hit(thrown, foe, [9.0, 0.0]).unwrap();
        } else {
            world.end_launch(thrown, [9.0, 0.0]).unwrap();
        }
        let [blast] = world.launches().map(|launch| launch.id()).collect::<Vec<_>>()[..] else { panic!() };
        world.report_hit(blast, foe, [9.0, 0.0]).unwrap();
        world.report_hit(blast, bystander, [9.0, 3.0]).unwrap();
        assert_eq!([foe, bystander].map(|actor| world.get(actor, Health).unwrap()), [20.0, 80.0]);
    }
}

#[test]
fn each_ignite_burns_for_half_of_its_own_hit() {
    let (mut world, hero, foe) = recipe("Ignite");
    world.hit(foe, Hit::damage(40.0).tag("Fire").by(hero)).unwrap();
    world.hit(foe, Hit::damage(8.0).tag("Fire").by(hero)).unwrap();
    world.hit(foe, Hit::damage(10.0).by(hero)).unwrap();
    world.advance(secs(10.0));
    assert_eq!(world.get(foe, Health).unwrap(), 100.0 - 60.0 - 12.0 - 10.0);
}

#[test]
fn a_damage_cap_counts_each_hit_for_three_seconds() {
    let (mut world, hero, foe) = recipe("Damage cap");
    world.apply(foe, "capped", ()).unwrap();
    let flurry = world.grant(hero, "flurry").unwrap();
    world.hit(foe, Hit::damage(5.0)).unwrap();
    let left = [2.0, 1.0, 2.0].map(|seconds| {
        world.advance(secs(seconds));
        world.cast(flurry, foe).unwrap();
        world.get(foe, Health).unwrap()
    });
    assert_eq!(left, [95.0 - 25.0, 70.0 - 5.0, 65.0 - 25.0]);
}
