//! Each delivery works from a content file alone. The row `y = 0` is free of walls.

use arena::{
    Stat,
    scene::Side::{Blue, Red},
};
use attr_core::prelude::*;

use crate::ring::Ring;

/// A ring with the ability `new`, which deals 10, and its caster at the centre.
fn ring(delivery: &str) -> (Ring, ActorId) {
    let mut ring = Ring::new(&format!("[abilities.new]\non_hit.damage = 10\n{delivery}"));
    let caster = ring.place(Blue, [0.0, 0.0]);
    (ring, caster)
}

#[test]
fn a_cone_fans_out_and_passes_through_friends() {
    let (mut ring, caster) =
        ring("delivery.projectiles = { count = 3, pattern.cone = 90, speed = 10, range = 8 }");
    let friend = ring.place(Blue, [2.0, 0.0]);
    let [left, middle, right, between] =
        [[2.0, -2.0], [5.0, 0.0], [2.0, 2.0], [5.0, 2.0]].map(|at| ring.place(Red, at));
    ring.press(caster, "new", [9.0, 0.0]).unwrap();
    ring.run(1.0);
    assert_eq!(ring.wounds([left, middle, right, between, friend]), [10.0, 10.0, 10.0, 0.0, 0.0]);
}

#[test]
fn a_line_of_projectiles_arrives_one_by_one() {
    let (mut ring, caster) =
        ring("delivery.projectiles = { count = 3, pattern.line = 5, speed = 10, range = 8 }");
    let target = ring.place(Red, [3.0, 0.0]);
    ring.press(caster, "new", [9.0, 0.0]).unwrap();
    for expected in [10.0, 20.0, 30.0, 30.0] {
        ring.run(0.5);
        assert_eq!(ring.wounds([target]), [expected]);
    }
}

#[test]
fn projectiles_and_rays_stop_at_walls_and_at_their_range() {
    for delivery in ["delivery.projectiles = { speed = 9000, range = 8 }", "delivery.hitscan = { range = 8 }"]
    {
        let (mut ring, caster) = ring(delivery);
        let targets = [[-1.0, -6.0], [8.7, 0.0], [-8.4, 0.0]].map(|at| (ring.place(Red, at), at));
        for (_, at) in targets {
            ring.press(caster, "new", at).unwrap();
        }
        ring.run(0.5);
        assert_eq!(ring.wounds(targets.map(|(id, _)| id)), [0.0, 0.0, 10.0], "{delivery}");
        assert_eq!((ring.0.world.launches().count(), ring.0.scene.shots.len()), (0, 0));
    }
}

#[test]
fn a_piercing_ray_hits_the_nearest_first() {
    let (mut ring, caster) = ring("delivery.hitscan = { range = 12, pierce = 1 }");
    let targets = [9.0, 3.0, 6.0].map(|x| ring.place(Red, [x, 0.0]));
    ring.press(caster, "new", [1.0, 0.0]).unwrap();
    ring.run(0.1);
    assert_eq!(ring.wounds(targets), [0.0, 10.0, 10.0]);
}

#[test]
fn an_area_is_pulled_in_to_its_range_and_hits_again_each_period() {
    let (mut ring, caster) =
        ring("delivery.area = { radius = 1, at = 'point', range = 5, duration = 2.5, rehit = 1 }");
    let targets = [5.0, 12.0].map(|x| ring.place(Red, [x, 0.0]));
    ring.press(caster, "new", [12.0, 0.0]).unwrap();
    ring.run(4.0);
    assert_eq!(ring.wounds(targets), [30.0, 0.0]);
}

#[test]
fn an_area_on_the_caster_follows_it() {
    let (mut ring, caster) = ring("delivery.area = { radius = 2, duration = 3 }");
    let target = ring.place(Red, [6.0, 2.0]);
    ring.press(caster, "new", [0.0, 0.0]).unwrap();
    ring.walk(caster, [1.0, 0.0]);
    ring.run(2.0);
    assert_eq!(ring.wounds([target]), [10.0]);
}

#[test]
fn a_dash_carries_its_caster_through_enemies() {
    let (mut ring, caster) = ring("delivery.dash = { speed = 12, duration = 0.5 }");
    let target = ring.place(Red, [3.0, 0.0]);
    ring.press(caster, "new", [1.0, 0.0]).unwrap();
    ring.run(1.0);
    ring.assert_at(caster, [6.0, 0.0]);
    assert_eq!(ring.wounds([target]), [10.0]);
}

#[test]
fn no_speed_carries_a_dash_through_a_wall() {
    let (mut ring, _) = ring("delivery.dash = { speed = 1e30, duration = 0.1 }");
    let caster = ring.place(Blue, [1.0, 1.0]);
    ring.press(caster, "new", [1.0, 8.0]).unwrap();
    ring.run(0.5);
    ring.assert_at(caster, [1.0, 3.0 - 0.55]);
}

#[test]
fn targets_are_those_in_range_nearest_to_the_pointer() {
    let (mut ring, caster) = ring("delivery.target = { count = 2, range = '4 + source.MoveSpeed' }");
    assert_eq!(ring.press(caster, "new", [10.0, 0.0]), Err(Refusal::NoTarget));
    let targets = [2.0, 4.0, 8.0, 10.0].map(|x| ring.place(Red, [x, 0.0]));
    ring.press(caster, "new", [10.0, 0.0]).unwrap();
    assert_eq!(ring.wounds(targets), [0.0, 10.0, 10.0, 0.0]);
}

#[test]
fn a_hit_sets_off_another_launch_where_it_landed() {
    let mut ring = Ring::new("");
    let caster = ring.place(Blue, [0.0, 0.0]);
    let targets = [[6.0, 0.0], [6.0, 1.5], [12.0, 0.0]].map(|at| ring.place(Red, at));
    ring.press(caster, "fireball", [12.0, 0.0]).unwrap();
    ring.run(5.0);
    let blast_and_burn = 14.0 + 6.0 * 3.0;
    assert_eq!(ring.wounds(targets), [blast_and_burn, blast_and_burn, 0.0]);
}

#[test]
fn a_held_weapon_empties_its_magazine_and_fires_on_after_a_reload() {
    let mut ring = Ring::new("");
    let (caster, target) = (ring.place(Blue, [0.0, 0.0]), ring.place(Red, [3.0, 0.0]));
    ring.press(caster, "blaster", [3.0, 0.0]).unwrap();
    ring.run(5.0);
    assert_eq!((ring.get(caster, Stat::Ammo), ring.wounds([target])), (0.0, [12.0 * 8.0]));
    ring.press(caster, "reload", [3.0, 0.0]).unwrap();
    ring.run(1.3);
    assert_eq!(ring.get(caster, Stat::Ammo), 11.0);
}
