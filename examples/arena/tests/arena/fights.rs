//! Moving, crowd control, respawns, the score and bots.

use std::collections::BTreeSet;

use arena::{
    Stat,
    map::{FLOOR, WALLS},
    scene::Side::{self, Blue, Red},
};
use attr_core::prelude::*;

use crate::ring::{Ring, content};

#[test]
fn the_shipped_content_has_no_warnings() {
    assert_eq!(Ring::new("").0.world.rules().warnings(), []);
}

#[test]
fn a_fighter_walks_at_its_move_speed_whatever_it_asks_for() {
    for (effect, distance) in [("burn", 5.0), ("slow", 2.5), ("rage", 6.5), ("root", 0.0), ("stun", 0.0)] {
        let mut ring = Ring::new("");
        let walker = ring.place(Blue, [0.0, 0.0]);
        ring.0.world.apply(walker, effect, ()).unwrap();
        ring.walk(walker, [100.0, 0.0]);
        ring.walk(walker, [f32::NAN, 0.0]);
        ring.run(1.0);
        ring.assert_at(walker, [distance, 0.0]);
    }
}

#[test]
fn each_kind_of_control_stops_its_own_abilities() {
    let cases =
        [("stun", [false, false, false]), ("root", [true, false, true]), ("silence", [true, true, false])];
    for (effect, expected) in cases {
        let mut ring = Ring::new("");
        let caster = ring.place(Blue, [0.0, 0.0]);
        ring.0.world.apply(caster, effect, ()).unwrap();
        let works = ["blaster", "dash", "firestorm"].map(|name| ring.press(caster, name, [5.0, 0.0]).is_ok());
        assert_eq!(works, expected, "{effect}");
    }
}

#[test]
fn the_fallen_count_for_the_enemy_and_come_back_whole_and_safe() {
    let mut ring = Ring::new("");
    let (killer, victim) = (ring.place(Blue, [0.0, 0.0]), ring.place(Red, [3.0, 0.0]));
    ring.0.world.attributes_mut(victim).unwrap().set_pool(Stat::Ammo, 1.0).unwrap();
    ring.0.world.hit(victim, Hit::damage(500.0).by(killer)).unwrap();
    ring.run(2.9);
    let scene = &ring.0.scene;
    assert_eq!((scene.score, scene.bodies[&killer].kills, scene.bodies[&victim].deaths), ([1, 0], 1, 1));
    assert_eq!(ring.get(victim, Stat::Health), 0.0);

    ring.run(0.2);
    ring.0.world.hit(victim, Hit::damage(500.0)).unwrap();
    assert_eq!([Stat::Health, Stat::Ammo].map(|stat| ring.get(victim, stat)), [150.0, 12.0]);
    assert!(ring.0.scene.bodies[&victim].position.x > 11.0);
}

#[test]
fn bots_use_every_ability_that_they_have_and_stay_out_of_walls() {
    let mut ring = Ring::new("");
    for side in [Side::BOTH; 3].concat() {
        ring.0.add_bot(side).unwrap();
    }
    let abilities = ring.0.world.actors().flat_map(|actor| actor.abilities());
    let mut unused: BTreeSet<_> = abilities.map(|ability| ability.name().to_owned()).collect();
    for _ in 0..240 {
        for event in ring.run(0.5) {
            assert!(!matches!(event.kind, EventKind::Fault(_)), "{event}");
            if let EventKind::Ability { name, moment: AbilityMoment::Activated, .. } = event.kind {
                unused.remove(name.as_str());
            }
        }
        for body in ring.0.scene.bodies.values() {
            assert!(FLOOR.contains(body.position));
            assert!(WALLS.iter().all(|wall| wall.distance_to_pos(body.position) > 0.54));
        }
    }
    assert_eq!(Vec::from_iter(unused), ["bulk"], "only the passive one is never cast");
    assert!(ring.0.scene.score.iter().all(|&score| score > 0));
}

#[test]
fn a_bot_finds_its_way_round_a_wall_and_uses_a_new_ability() {
    let mut ring = Ring::new("");
    let (bot, target) = (ring.0.add_bot(Blue).unwrap(), ring.place(Red, [-7.3, -4.0]));
    ring.0.scene.bodies.get_mut(&bot).unwrap().position = [-11.0, -4.0].into();
    let mut edited = content("abilities.poke = { cooldown = 99, delivery.area = 2, on_hit.damage = 7 }");
    *edited.ability_sets.get_mut("gunner").unwrap() = vec!["poke".into()];
    ring.0.world.reload(edited).unwrap();
    ring.run(8.0);
    assert_eq!(ring.wounds([target]), [7.0]);
}
