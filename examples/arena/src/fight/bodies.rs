//! Walking, and jostling.

use attr_core::{prelude::*, world::Shape};
use emath::Vec2;

use super::STEP;
use crate::{
    Stat,
    map::{self, BODY_RADIUS},
    scene::{Scene, direction},
};

/// Moves each fighter at its `MoveSpeed`. Slows, roots and stuns are only modifiers on that.
pub(super) fn walk(world: &World<Stat>, scene: &mut Scene) -> Result<(), WorldError> {
    let mut walkers = Vec::new();
    for (&id, body) in &scene.bodies {
        let is_dashing = world
            .launches()
            .any(|launch| launch.caster() == id && matches!(launch.shape(), Shape::Dash { .. }));
        if !is_dashing && !world.actor(id)?.is_dead() {
            walkers.push((id, body.position));
        }
    }
    for &(id, position) in &walkers {
        let others = walkers.iter().filter(|&&(other, _)| other != id);
        let shove = others.fold(Vec2::ZERO, |shove, &(other, at)| {
            let away = direction(at, position).unwrap_or(if id < other { Vec2::UP } else { Vec2::DOWN });
            shove + away * (2.0 * BODY_RADIUS - at.distance(position)).max(0.0) / 2.0
        });
        let stride = world.get(id, Stat::MoveSpeed)? * STEP.as_secs_f32();
        if let Some(body) = scene.bodies.get_mut(&id) {
            body.position = map::slide(position, body.steering.walk * stride + shove);
        }
    }
    Ok(())
}
