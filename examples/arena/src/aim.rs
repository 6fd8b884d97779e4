//! From a pointer on the floor to the aim that an ability's delivery needs.

use attr_core::{
    content::{Affects, Area, Delivery, Magnitude, Targeted},
    prelude::*,
    world::AbilityRef,
};

use crate::{
    Stat,
    scene::{Body, Scene},
};

/// Aims an ability where its caster points. An area is pulled in to its range, and a delivery to
/// chosen targets takes those nearest to the pointer.
#[must_use]
pub fn cause(ability: AbilityRef<'_, Stat>, world: &World<Stat>, scene: &Scene) -> Cause<Stat> {
    let Some(body) = scene.bodies.get(&ability.actor().id()) else { return Cause::new() };
    let cause = Cause::new().origin(<[f32; 2]>::from(body.position));
    let mut point = body.steering.aim;
    let mut targets = Vec::new();
    match &ability.definition().delivery {
        Delivery::Area(Area { range: Some(range), .. }) => {
            let distance = body.position.distance(point).min(estimate(ability, range));
            point = body.position + body.facing() * distance;
        }
        Delivery::Target(targeted) => {
            targets = choose_targets(ability, targeted, body, world, scene);
            point = targets.first().map_or(body.position, |target| scene.bodies[target].position);
        }
        _ => {}
    }
    targets.into_iter().fold(cause.point(<[f32; 2]>::from(point)), Cause::target)
}

fn choose_targets(
    ability: AbilityRef<'_, Stat>,
    targeted: &Targeted,
    caster: &Body,
    world: &World<Stat>,
    scene: &Scene,
) -> Vec<ActorId> {
    let range = targeted.range.as_ref().map_or(f32::INFINITY, |range| estimate(ability, range));
    let definition = ability.definition();
    let is_fit = |id: ActorId| {
        let body = &scene.bodies[&id];
        let relation = match body.side == caster.side {
            _ if id == ability.actor().id() => Affects::Caster,
            true => Affects::Friendly,
            false => Affects::Hostile,
        };
        definition.affects.contains(&relation)
            && body.position.distance(caster.position) <= range
            && world.actor(id).is_ok_and(|actor| definition.affects_dead || !actor.is_dead())
    };
    let mut targets = Vec::new();
    while targets.len() < estimate(ability, &targeted.count).max(1.0) as usize
        && let Some((id, _)) = scene.nearest(caster.steering.aim, |id| !targets.contains(&id) && is_fit(id))
    {
        targets.push(id);
    }
    targets
}

/// What one of an ability's magnitudes would come to if it were cast now.
#[must_use]
pub fn estimate(ability: AbilityRef<'_, Stat>, magnitude: &Magnitude) -> f32 {
    let read = |variable: &str| match variable.split_once('.') {
        Some(("source" | "target", name)) => {
            name.parse().map_or(0.0, |stat| ability.actor().get(stat).into())
        }
        Some(("ability", name)) => ability.stat(name).unwrap_or(0.0),
        _ if variable == "level" => ability.level().into(),
        _ => 0.0,
    };
    magnitude.preview(read).unwrap_or(0.0) as f32
}
