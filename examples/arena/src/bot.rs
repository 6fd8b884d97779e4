//! Bots. They read each ability's definition, so they can use one that was made a moment ago.

use std::{f32::consts::TAU, time::Duration};

use attr_core::{
    content::{Affects, Anchor, Delivery, Input},
    prelude::*,
    world::AbilityRef,
};
use emath::{Pos2, Rot2, Vec2};
use fastrand::Rng;

use crate::{
    Stat,
    aim::estimate,
    map::{self, BODY_RADIUS, SPAN},
    scene::{Scene, Steering, direction},
};

/// How long a bot holds a key down.
const HOLD: Duration = Duration::from_millis(900);
/// The share of its health below which a bot counts as hurt.
const HURT: f32 = 0.55;
/// The distance within which it uses what affects only itself.
const THREAT: f32 = 8.0;

/// The mind of one fighter. It sees and does only what a player could, so it can be a guest too.
#[derive(Debug)]
pub struct Bot {
    rng: Rng,
    decides_at: Duration,
    /// Which way it goes round enemies and walls: 1 or -1.
    circling: f32,
    aim_error: Vec2,
    held: Option<AbilityId>,
}

/// What a bot does in one step, in this order.
#[derive(Debug)]
pub struct Intent {
    /// Where it walks and points.
    pub steering: Steering,
    /// The ability whose key it lets go of.
    pub release: Option<AbilityId>,
    /// The ability whose key it presses.
    pub press: Option<AbilityId>,
}

impl Bot {
    /// `seed` decides its every choice.
    #[must_use]
    pub fn new(seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        Self { rng, decides_at: Duration::ZERO, circling: 1.0, aim_error: Vec2::ZERO, held: None }
    }

    /// Stands still with no key down.
    pub fn rest(&mut self, actor: ActorId, scene: &Scene) -> Intent {
        let aim = scene.bodies.get(&actor).map_or(Pos2::ZERO, |body| body.steering.aim);
        Intent { steering: Steering { walk: Vec2::ZERO, aim }, release: self.held.take(), press: None }
    }

    /// Goes after the nearest enemy, or rests if there is none.
    pub fn play(&mut self, actor: ActorId, world: &World<Stat>, scene: &Scene) -> Intent {
        self.hunt(actor, world, scene).unwrap_or_else(|| self.rest(actor, scene))
    }

    fn hunt(&mut self, actor: ActorId, world: &World<Stat>, scene: &Scene) -> Option<Intent> {
        let (body, actor) = (scene.bodies.get(&actor)?, world.actor(actor).ok()?);
        let (_, prey) =
            scene.nearest(body.position, |_, other| other.side != body.side && other.returns_at.is_none())?;
        let (position, prey) = (body.position, prey.position);
        let is_in_sight = map::is_in_sight(position, prey);
        let distance = if is_in_sight { position.distance(prey) } else { f32::INFINITY };

        let weapon_reach = actor.abilities().find(|ability| is_attack(*ability)).map_or(THREAT, reach);
        let walk = self.approach(position, prey, distance - 0.55 * weapon_reach.min(SPAN / 3.0));
        let steering = Steering { walk, aim: prey + self.aim_error };
        if world.time() < self.decides_at {
            return Some(Intent { steering, release: None, press: None });
        }

        self.aim_error = Vec2::angled(TAU * self.rng.f32()) * self.rng.f32();
        if is_in_sight && self.rng.f32() < 0.3 {
            self.circling = -self.circling;
        }
        let useful: Vec<_> = actor.abilities().filter(|ability| is_worth_using(*ability, distance)).collect();
        let chosen = self.rng.choice(useful);
        let needs_holding = chosen.is_some_and(|ability| ability.definition().input != Input::Press);
        let pause = if needs_holding { HOLD } else { Duration::from_millis(self.rng.u64(250..600)) };
        self.decides_at = world.time() + pause;
        let press = chosen.map(AbilityRef::id);
        Some(Intent { steering, release: std::mem::replace(&mut self.held, press), press })
    }

    /// Closes a `gap` to its prey, circles it at the right distance, and turns aside from walls.
    fn approach(&self, position: Pos2, prey: Pos2, gap: f32) -> Vec2 {
        let toward = direction(position, prey).unwrap_or(Vec2::RIGHT);
        let wish = (toward * gap.clamp(-1.0, 3.0) + toward.rot90() * self.circling * 0.7).normalized();
        let mut turns =
            (0..16_u8).map(|turn| Rot2::from_angle(self.circling * f32::from(turn) * TAU / 16.0) * wish);
        turns.find(|&heading| map::clearance(position, heading, BODY_RADIUS / 2.0) > 1.0).unwrap_or(wish)
    }
}

fn is_attack(ability: AbilityRef<'_, Stat>) -> bool {
    let definition = ability.definition();
    definition.delivery != Delivery::Caster && definition.affects.contains(&Affects::Hostile)
}

/// `distance` is to the nearest enemy, and infinite if that is behind a wall.
fn is_worth_using(ability: AbilityRef<'_, Stat>, distance: f32) -> bool {
    let actor = ability.actor();
    let is_tagged = |wanted| ability.definition().tags.iter().any(|tag| tag.matches(wanted));
    ability.ready().is_ok()
        && if is_tagged("Use.WhenEmpty") {
            actor.get(Stat::Ammo) < 3.0 || distance.is_infinite()
        } else if is_tagged("Use.WhenHurt") {
            actor.get(Stat::Health) < HURT * actor.get(Stat::MaxHealth)
        } else {
            distance <= reach(ability)
        }
}

/// How far away an enemy can be for the ability to matter.
fn reach(ability: AbilityRef<'_, Stat>) -> f32 {
    let size = |magnitude| estimate(ability, magnitude);
    match &ability.definition().delivery {
        Delivery::Projectiles(projectiles) => size(&projectiles.range),
        Delivery::Hitscan(ray) => size(&ray.range),
        Delivery::Target(targeted) => targeted.range.as_ref().map_or(SPAN, size),
        Delivery::Area(area) if area.at == Anchor::Point => area.range.as_ref().map_or(SPAN, size),
        Delivery::Area(area) => size(&area.radius),
        Delivery::Dash(dash) => size(&dash.speed) * size(&dash.duration.amount),
        _ => THREAT,
    }
}
