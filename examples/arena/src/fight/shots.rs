//! Moves what the world launches, and tells it what each touches.
//!
//! Nothing here knows any ability: the world hands over a [`Shape`], and decides what a touch does.

use std::collections::BTreeMap;

use attr_core::{
    content::Anchor,
    prelude::*,
    world::{LaunchRef, Point, Shape},
};
use emath::{Pos2, Rot2, pos2};

use super::STEP;
use crate::{
    Stat,
    map::{self, BODY_RADIUS, SPAN},
    scene::{Body, Scene, Shot, direction},
};

type Bodies = BTreeMap<ActorId, Body>;

/// Gives each new launch a shot, and moves them all on by one step.
pub(super) fn step(world: &mut World<Stat>, scene: &mut Scene) -> Result<(), WorldError> {
    let Scene { bodies, shots, .. } = scene;
    for launch in world.launches() {
        if shots.iter().all(|shot| shot.launch != launch.id()) {
            shots.extend(place(launch, bodies));
        }
    }
    let now = world.time();
    for shot in shots.iter_mut().filter(|shot| shot.ended_at.is_none()) {
        let is_spent = world.launch(shot.launch).is_ok() && fly(shot, world, bodies)?;
        if is_spent && world.launch(shot.launch).is_ok() {
            world.end_launch(shot.launch, [shot.position.x, shot.position.y])?;
        }
        shot.ended_at = world.launch(shot.launch).is_err().then_some(now);
    }
    shots.retain(|shot| shot.ended_at.is_none_or(|ended| now < ended + Shot::AFTERGLOW));
    Ok(())
}

fn place(launch: LaunchRef<'_, Stat>, bodies: &Bodies) -> Option<Shot> {
    let caster = bodies.get(&launch.caster())?;
    let on_floor = |point: Option<Point>| point.map_or(caster.position, |point| pos2(point.x, point.y));
    let (origin, point) = (on_floor(launch.cause().origin), on_floor(launch.cause().point));
    // A launch that a hit sets off has that place as both, and carries on away from the caster.
    let (start, aim) = match direction(origin, point) {
        Some(aim) => (caster.position, aim),
        None => (origin, direction(caster.position, origin).unwrap_or(caster.facing())),
    };
    let (start, heading) = match launch.shape() {
        Shape::Projectile { angle, .. } => (start, Rot2::from_angle(angle) * aim),
        Shape::Area { at: Anchor::Point, .. } => (point, aim),
        Shape::Area { .. } | Shape::Dash { .. } => (caster.position, aim),
        _ => (start, aim),
    };
    Some(Shot {
        launch: launch.id(),
        ability: launch.name().to_owned(),
        caster: launch.caster(),
        side: caster.side,
        shape: launch.shape(),
        start,
        position: start,
        heading,
        ended_at: None,
    })
}

/// Returns whether the shot has gone as far as it can.
fn fly(shot: &mut Shot, world: &mut World<Stat>, bodies: &mut Bodies) -> Result<bool, WorldError> {
    let seconds = STEP.as_secs_f32();
    let from = shot.position;
    let room = |range: f32| map::clearance(from, shot.heading, 0.0).min(range - shot.start.distance(from));
    let (radius, is_spent) = match shot.shape {
        Shape::Ray { range, radius, .. } => {
            shot.position += shot.heading * room(range);
            (radius, true)
        }
        Shape::Projectile { speed, range, radius, .. } => {
            let room = room(range);
            shot.position += shot.heading * room.min(speed * seconds);
            (radius, room <= speed * seconds)
        }
        Shape::Area { radius, at, lasts, .. } => {
            if let Some(caster) = bodies.get(&shot.caster).filter(|_| at == Anchor::Caster) {
                shot.position = caster.position;
            }
            (radius, !lasts)
        }
        Shape::Dash { speed, radius, .. } => {
            let Some(caster) = bodies.get_mut(&shot.caster) else { return Ok(true) };
            caster.position = map::slide(caster.position, shot.heading * (speed * seconds).min(SPAN));
            shot.position = caster.position;
            (radius.max(BODY_RADIUS), false)
        }
        _ => return Ok(true),
    };
    for (target, point) in touched(bodies, from, shot.position, radius) {
        // The world ignores those whom the launch does not affect or has hit already.
        world.report_hit(shot.launch, target, <[f32; 2]>::from(point))?;
        if world.launch(shot.launch).is_err() {
            shot.position = point;
            break;
        }
    }
    Ok(is_spent)
}

/// The bodies that a circle touches on its way, nearest first, and where it is as it passes each.
fn touched(bodies: &Bodies, from: Pos2, to: Pos2, radius: f32) -> Vec<(ActorId, Pos2)> {
    let heading = (to - from).normalized();
    let passes = |at: Pos2| from + heading * (at - from).dot(heading).clamp(0.0, from.distance(to));
    let mut touched: Vec<_> = bodies
        .iter()
        .filter(|(_, body)| passes(body.position).distance(body.position) <= radius + BODY_RADIUS)
        .map(|(&id, body)| (id, passes(body.position)))
        .collect();
    touched.sort_by(|(_, a), (_, b)| a.distance(from).total_cmp(&b.distance(from)));
    touched
}
