//! How abilities reach those that they affect.

use attr_core::{
    content::Anchor,
    prelude::*,
    world::{Contact::*, Fault, Shape},
};

use crate::{
    fight::{Fight, armed, scripted},
    harness::{Stat, secs},
};

fn hurting(delivery: &str) -> (World<Stat>, AbilityId, ActorId, ActorId) {
    armed(&format!("on_hit.damage = 10\n{delivery}"))
}

/// Drains the events, and keeps each launch's millisecond and shape.
fn started(world: &mut World<Stat>) -> Vec<(u128, Shape)> {
    let start = |event: Event<Stat>| match event.kind {
        EventKind::Launch { moment: LaunchMoment::Started(shape), .. } => {
            Some((event.time.as_millis(), shape))
        }
        _ => None,
    };
    world.drain_events().filter_map(start).collect()
}

fn fire(world: &mut World<Stat>, ability: AbilityId) -> LaunchId {
    world.cast(ability, ()).unwrap();
    *world.in_flight().last().unwrap()
}

#[test]
fn by_default_an_ability_hits_its_caster() {
    let (mut world, it, hero, foe) = hurting("");
    world.cast(it, Cause::at(foe)).unwrap();
    assert_eq!((world.health(hero), world.health(foe)), (90.0, 100.0));
}

#[test]
fn chosen_targets_are_checked_and_hit_at_once() {
    let (mut world, it, _, foe) = hurting("delivery.target = { count = 2, range = 5 }");
    let (friend, other) = (world.recruit(0), world.recruit(1));
    let both = || Cause::at(foe).target(other).target(foe).origin([0.0, 0.0]);
    assert_eq!(world.cast(it, ()), Err(Refusal::NoTarget));
    assert_eq!(world.cast(it, Cause::at(friend)), Err(Refusal::BadTarget(friend)));
    assert_eq!(world.cast(it, both().target(friend)), Err(Refusal::TooManyTargets(2)));
    assert_eq!(world.cast(it, both().point([3.0, 4.1])), Err(Refusal::OutOfRange(5.0)));
    assert_eq!(world.cast(it, both().point([f32::NAN, 0.0])), Err(Refusal::NotFinite));
    world.cast(it, both().point([3.0, 4.0])).unwrap();
    assert_eq!((world.health(foe), world.health(other)), (90.0, 90.0));
}

#[test]
fn a_ray_pierces_so_many_and_hits_each_once() {
    let (mut world, it, _, foe) = hurting("delivery.hitscan = { range = '2 * source.Speed', pierce = 1 }");
    let (ray, second, third) = (fire(&mut world, it), world.recruit(1), world.recruit(1));
    assert!(matches!(started(&mut world)[..], [(0, Shape::Ray { range: 20.0, .. })]));
    let contacts = [foe, foe, second, third].map(|target| world.report_hit(ray, target, ()));
    assert_eq!(contacts, [Ok(Struck), Ok(Ignored), Ok(Stopped), Err(WorldError::StaleLaunch(ray))]);
    assert_eq!([foe, second, third].map(|actor| world.health(actor)), [90.0, 90.0, 100.0]);
}

#[test]
fn five_pellets_of_one_shot_hit_one_target_five_times() {
    let (mut world, it, _, foe) = hurting("delivery.projectiles = { count = 5, speed = 9, range = 9 }");
    world.cast(it, ()).unwrap();
    for pellet in world.in_flight() {
        assert_eq!(world.report_hit(pellet, foe, ()), Ok(Stopped));
    }
    assert_eq!(world.health(foe), 50.0);
}

#[test]
fn a_cone_fans_out_evenly_and_a_circle_does_not_overlap() {
    for (count, cone, expected) in [(3, 90, vec![-45, 0, 45]), (4, 360, vec![-135, -45, 45, 135])] {
        let (mut world, it, ..) = hurting(&format!(
            "delivery.projectiles = {{ count = {count}, pattern.cone = {cone}, speed = 9, range = 9 }}"
        ));
        world.cast(it, ()).unwrap();
        let degrees = started(&mut world).into_iter().map(|(_, shape)| match shape {
            Shape::Projectile { angle, .. } => angle.to_degrees().round() as i32,
            other => panic!("{other:?}"),
        });
        assert_eq!(degrees.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_line_is_a_burst_at_its_spacing() {
    let (mut world, it, ..) = hurting(
        "delivery.projectiles = { count = 3, pattern.line = 2, speed = 10, range = 30, radius = 0.5 }",
    );
    world.cast(it, ()).unwrap();
    assert_eq!(world.in_flight().len(), 1);
    world.advance(secs(1.0));
    let shots = started(&mut world);
    assert_eq!(shots.iter().map(|shot| shot.0).collect::<Vec<_>>(), [0, 200, 400]);
    assert!(matches!(shots[2].1, Shape::Projectile { index: 2, speed: 10.0, range: 30.0, radius: 0.5, .. }));
}

#[test]
fn a_forgotten_projectile_ends_a_second_late() {
    let (mut world, it, ..) = hurting("delivery.projectiles = { speed = 10, range = 30 }");
    let launch = fire(&mut world, it);
    world.advance(secs(3.999));
    assert_eq!(world.in_flight(), [launch]);
    world.advance(secs(0.001));
    assert_eq!(world.end_launch(launch, ()), Err(WorldError::StaleLaunch(launch)));
}

#[test]
fn an_area_hits_once_or_once_a_period_however_often_it_is_reported() {
    for (rehit, health) in [("", 90.0), (", rehit = 1", 70.0)] {
        let (mut world, it, _, foe) =
            hurting(&format!("delivery.area = {{ radius = 4, at = 'point', duration = 3{rehit} }}"));
        let area = fire(&mut world, it);
        let shape = world.launch(area).unwrap().shape();
        assert!(matches!(shape, Shape::Area { radius: 4.0, at: Anchor::Point, lasts: true, .. }));
        while world.report_hit(area, foe, ()).is_ok() {
            world.advance(secs(0.1));
        }
        assert_eq!((world.health(foe), world.time()), (health, secs(3.0)));
    }
}

#[test]
fn a_dash_holds_its_tags_until_its_time_or_a_stun_ends_it() {
    let (mut world, it, hero, foe) =
        hurting("delivery.dash = { speed = 20, duration = 0.5, grants = 'Invincible' }");
    let dash = fire(&mut world, it);
    assert_eq!((world.report_hit(dash, foe, ()), world.has(hero, "Invincible")), (Ok(Struck), true));
    world.advance(secs(0.5));
    assert_eq!((world.in_flight(), world.has(hero, "Invincible")), (vec![], false));
    fire(&mut world, it);
    world.add_tag(hero, "Status.Stun").unwrap();
    assert_eq!((world.in_flight(), world.has(hero, "Invincible")), (vec![], false));
}

#[test]
fn a_launch_that_its_own_hit_ends_is_reported_as_stopped() {
    let (mut world, it, _, foe) = hurting(
        "delivery.dash = { speed = 20, duration = 0.5 }
        [effects]
        parry = { duration = 9, reactions = { on = 'hit_taken', then.apply = 'stun' } }
        stun = { duration = 1, grants = 'Status.Stun' }",
    );
    world.give(foe, "parry");
    let dash = fire(&mut world, it);
    assert_eq!(world.report_hit(dash, foe, ()), Ok(Stopped));
}

#[test]
fn the_filter_picks_sides_and_the_game_can_say_who_is_hostile() {
    let cases = [
        ("'hostile'", [Ignored, Ignored, Struck, Ignored]),
        ("'friendly'", [Ignored, Struck, Ignored, Struck]),
        ("['self', 'hostile']", [Struck, Ignored, Struck, Ignored]),
    ];
    for (affects, contacts) in cases {
        let (mut world, it, hero, foe) = hurting(&format!("delivery.area = 3\naffects = {affects}"));
        let (area, friend, ally, corpse) =
            (fire(&mut world, it), world.recruit(0), world.recruit(2), world.recruit(1));
        world.set_hostile(Team(2), Team(0), false);
        world.strike(hero, corpse, 100.0);
        assert_eq!(
            [hero, friend, foe, ally].map(|actor| world.report_hit(area, actor, ()).unwrap()),
            contacts
        );
        assert_eq!(world.report_hit(area, corpse, ()), Ok(Ignored));
    }
}

#[test]
fn launch_step_hit_and_end_are_hooks() {
    let (mut world, it, _, foe) =
        scripted("delivery.projectiles = { speed = 9, range = 9 }", |world, event| {
            let EventKind::Launch { moment, .. } = event.kind else { return Ok(()) };
            let amount = match moment {
                LaunchMoment::Started(_) => 1.0,
                LaunchMoment::Stepped(point) => point.x,
                LaunchMoment::Hit(_) => 4.0,
                _ => 8.0,
            };
            world.hit(event.actor, Hit::damage(amount)).map(drop)
        });
    let launch = fire(&mut world, it);
    world.report_step(launch, [2.0, 0.0]).unwrap();
    world.report_hit(launch, foe, ()).unwrap();
    assert_eq!(world.health(it.actor()), 85.0);
}

#[test]
fn a_hit_starts_another_launch_from_where_it_landed() {
    let (mut world, it, hero, foe) = armed(
        "delivery.projectiles = { speed = 9, range = 9 }
        on_hit.launch = 'blast'
        [abilities.blast]
        stats.power = '7 * level'
        delivery.area = { radius = 2, at = 'point' }
        on_hit.damage = 'ability.power'",
    );
    world.set_level(it, 2).unwrap();
    let rocket = fire(&mut world, it);
    world.despawn(hero).unwrap();
    world.report_hit(rocket, foe, [5.0, 6.0]).unwrap();
    let blast = world.launches().next().unwrap();
    assert_eq!((blast.name(), blast.caster(), blast.cause().point), ("blast", hero, Some([5.0, 6.0].into())));
    world.report_hit(blast.id(), foe, ()).unwrap();
    assert_eq!(world.health(foe), 86.0);
}

#[test]
fn an_endless_chain_is_cut_short_and_reported() {
    let (mut world, it, _, foe) = armed("delivery.area = 3\non_hit = [{ damage = 1 }, { launch = 'it' }]");
    world.cast(it, ()).unwrap();
    while let [area] = world.in_flight()[..] {
        world.report_hit(area, foe, ()).unwrap();
        world.end_launch(area, ()).unwrap();
    }
    assert_eq!(world.health(foe), 67.0);
    assert_eq!(
        world.drain_events().filter(|event| event.kind == EventKind::Fault(Fault::Runaway)).count(),
        1
    );
}

#[test]
fn a_target_that_fails_the_requirement_is_refused_before_anything_is_paid() {
    let (mut world, it, hero, foe) = hurting(
        "delivery = 'target'\ncosts = { pool = 'Mana', amount = 20 }\naffects_only.test = 'target.Health < 30'",
    );
    world.strike(foe, hero, 80.0);
    assert_eq!(world.cast(it, foe), Err(Refusal::BadTarget(foe)));
    assert_eq!(world.get(hero, Stat::Mana), Ok(100.0));
    world.strike(hero, foe, 75.0);
    world.cast(it, foe).unwrap();
    assert_eq!((world.health(foe), world.get(hero, Stat::Mana)), (15.0, Ok(80.0)));
}

#[test]
fn a_projectile_passes_through_those_who_fail_the_requirement() {
    let (mut world, it, _, foe) =
        hurting("delivery.projectiles = { speed = 5, range = 5 }\naffects_only = 'Status.Burning'");
    let launch = fire(&mut world, it);
    assert_eq!(world.report_hit(launch, foe, ()), Ok(Ignored));
    world.add_tag(foe, "Status.Burning").unwrap();
    assert_eq!(world.report_hit(launch, foe, ()), Ok(Stopped));
}

#[test]
fn an_area_at_a_point_measures_distance_from_its_centre() {
    let (mut world, it, _, foe) =
        armed("delivery.area = { radius = 9, at = 'point' }\non_hit.damage = 'distance'");
    world.cast(it, Cause::new().origin([0.0, 0.0]).point([20.0, 0.0])).unwrap();
    world.report_hit(world.in_flight()[0], foe, [23.0, 4.0]).unwrap();
    assert_eq!(world.health(foe), 95.0);
}

#[test]
fn a_launch_stops_once_however_it_stops_unless_it_is_interrupted() {
    let pay = "on_stop.change = { attribute = 'Mana', amount = -10 }";
    let (mut world, it, hero, foe) = armed(&format!("delivery.hitscan.range = 5\n{pay}"));
    let [struck, ended, _forgotten] = [(); 3].map(|()| fire(&mut world, it));
    world.report_hit(struck, foe, ()).unwrap();
    assert_eq!(world.end_launch(ended, [f32::NAN, 0.0]), Err(WorldError::NotFinite("point")));
    world.end_launch(ended, ()).unwrap();
    assert_eq!(world.get(hero, Stat::Mana), Ok(80.0));
    world.advance(secs(5.0));
    assert_eq!(world.get(hero, Stat::Mana), Ok(70.0));

    let (mut world, it, hero, _) = armed(&format!("delivery.dash = {{ speed = 5, duration = 1 }}\n{pay}"));
    fire(&mut world, it);
    world.add_tag(hero, "Status.Stun").unwrap();
    world.advance(secs(5.0));
    assert_eq!(world.get(hero, Stat::Mana), Ok(100.0));
}

#[test]
fn launches_that_multiply_as_they_stop_meet_a_limit() {
    let (mut world, it, ..) = armed(
        "delivery.projectiles = { count = 400, pattern.cone = 360, speed = 1, range = 1 }
        on_stop.when = { target.test = 'chain < 1', then.launch = 'it' }",
    );
    world.listen_to(&[]);
    world.cast(it, ()).unwrap();
    world.advance(secs(2.0));
    assert_eq!(world.launches().count(), 100_000);
    assert!(world.drain_events().any(|event| event.kind == EventKind::Fault(Fault::Runaway)));
}
