//! From a pointer on the floor to the aim that an ability's delivery needs.

use attr_core::{
    content::{Affects, Area, Delivery, Magnitude, Targeted},
    prelude::*,
    world::AbilityRef,
};
use emath::Pos2;

use crate::{
    Stat,
    scene::{Body, Scene},
};

/// Aims an ability at `pointer`, or else where its caster points. An area is pulled in to its
/// range, and a delivery to chosen targets takes those nearest to the pointer.
///
/// It gives `None` if the ability or its caster's body is gone.
#[must_use]
pub fn of(
    ability: AbilityId,
    pointer: Option<Pos2>,
    world: &World<Stat>,
    scene: &Scene,
) -> Option<Cause<Stat>> {
    let (body, ability) = (scene.bodies.get(&ability.actor())?, world.ability(ability).ok()?);
    let (origin, mut point) = (body.position, pointer.unwrap_or(body.steering.aim));
    let mut targets = Vec::new();
    match &ability.definition().delivery {
        Delivery::Area(Area { range: Some(range), .. }) => {
            let distance = origin.distance(point).min(estimate(ability, range).max(0.0));
            point = origin + (point - origin).normalized() * distance;
        }
        Delivery::Target(Targeted { count, range, .. }) => {
            let range = range.as_ref().map_or(f32::INFINITY, |range| estimate(ability, range));
            let count = estimate(ability, count).max(1.0) as usize;
            let is_fit =
                |id, other: &Body| other.position.distance(origin) <= range && affects(ability, id, world);
            while targets.len() < count
                && let Some((id, _)) =
                    scene.nearest(point, |id, other| !targets.contains(&id) && is_fit(id, other))
            {
                targets.push(id);
            }
            point = targets.first().map_or(origin, |target| scene.bodies[target].position);
        }
        _ => {}
    }
    let cause = Cause::new().origin(<[f32; 2]>::from(origin)).point(<[f32; 2]>::from(point));
    Some(targets.into_iter().fold(cause, Cause::target))
}

/// A fresh aim for each of an actor's abilities that is held down or being cast.
#[must_use]
pub fn of_all_in_use(actor: ActorId, world: &World<Stat>, scene: &Scene) -> Vec<(AbilityId, Cause<Stat>)> {
    let abilities = world.actor(actor).into_iter().flat_map(|actor| actor.abilities());
    let in_use = abilities.filter(|ability| ability.is_held() || ability.stage().is_some());
    in_use.filter_map(|ability| Some((ability.id(), of(ability.id(), None, world, scene)?))).collect()
}

fn affects(ability: AbilityRef<'_, Stat>, target: ActorId, world: &World<Stat>) -> bool {
    let (caster, definition) = (ability.actor(), ability.definition());
    world.actor(target).is_ok_and(|target| {
        let relation = match world.is_hostile(caster.team(), target.team()) {
            _ if target.id() == caster.id() => Affects::Caster,
            true => Affects::Hostile,
            false => Affects::Friendly,
        };
        definition.affects.contains(&relation) && (definition.affects_dead || !target.is_dead())
    })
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
