//! Bots. They read each ability's definition, so they can use one that was made a moment ago.

use std::{f32::consts::TAU, time::Duration};

use attr_core::{
    content::{Affects, Anchor, Delivery, Input},
    prelude::*,
    world::AbilityRef,
};
use emath::{Pos2, Rot2, Vec2};
use fastrand::Rng;

use super::Fight;
use crate::{
    Stat,
    aim::estimate,
    loadout::PLAYER_SET,
    map::{self, BODY_RADIUS, SPAN},
    scene::{Steering, direction},
};

const NAMES: [&str; 8] = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"];
/// How long a bot holds a key down.
const HOLD: Duration = Duration::from_millis(900);
/// The share of its health below which a bot counts as hurt.
const HURT: f32 = 0.55;
/// The distance within which it uses what affects only itself.
const THREAT: f32 = 8.0;

/// The name of the bot with this number, counted from 0.
pub(super) fn name(number: usize) -> String {
    match (NAMES[number % NAMES.len()], number / NAMES.len()) {
        (name, 0) => name.to_owned(),
        (name, round) => format!("{name} {}", round + 1),
    }
}

/// The mind of one fighter.
#[derive(Debug)]
pub(super) struct Bot {
    pub actor: ActorId,
    /// Its place among its side's bots, which picks its ability set.
    rank: usize,
    /// The set as it was last granted.
    kit: Vec<String>,
    rng: Rng,
    decides_at: Duration,
    /// Which way it goes round enemies and walls: 1 or -1.
    circling: f32,
    aim_error: Vec2,
    held: Option<AbilityId>,
}

impl Bot {
    pub fn new(actor: ActorId, rank: usize, rng: Rng) -> Self {
        let (kit, decides_at) = (Vec::new(), Duration::ZERO);
        Self { actor, rank, kit, rng, decides_at, circling: 1.0, aim_error: Vec2::ZERO, held: None }
    }

    /// Grants its ability set, and follows changes to that.
    pub fn outfit(&mut self, world: &mut World<Stat>) -> Result<(), WorldError> {
        let sets = world.rules().content().ability_sets.iter().filter(|(name, _)| *name != PLAYER_SET);
        let set = sets.cycle().nth(self.rank).map_or(&[][..], |(_, set)| set);
        if set.iter().map(|name| name.as_str()).eq(&self.kit) {
            return Ok(());
        }
        self.kit = set.iter().map(ToString::to_string).collect();
        let old: Vec<_> = world.actor(self.actor)?.abilities().map(AbilityRef::id).collect();
        // One that was lent by another is gone before its turn comes.
        old.into_iter().for_each(|ability| _ = world.revoke(ability));
        self.kit.iter().try_for_each(|name| world.grant(self.actor, name).map(drop))
    }

    /// Stands still with no key down.
    pub fn rest(&mut self, fight: &mut Fight) -> Result<(), WorldError> {
        self.let_go(fight);
        fight.steer(self.actor, Steering { walk: Vec2::ZERO, ..fight.scene.bodies[&self.actor].steering });
        Ok(())
    }

    /// Goes after the nearest enemy.
    pub fn play(&mut self, fight: &mut Fight) -> Result<(), WorldError> {
        let body = &fight.scene.bodies[&self.actor];
        let is_prey =
            |id| fight.scene.bodies[&id].side != body.side && fight.scene.bodies[&id].returns_at.is_none();
        let Some((_, prey)) = fight.scene.nearest(body.position, is_prey) else { return self.rest(fight) };
        let (position, prey) = (body.position, prey.position);
        let is_in_sight = map::is_in_sight(position, prey);
        let distance = if is_in_sight { position.distance(prey) } else { f32::INFINITY };

        let abilities = || fight.world.actor(self.actor).map(|actor| actor.abilities());
        let weapon_reach = abilities()?.find(|ability| is_attack(*ability)).map_or(THREAT, reach);
        let walk = self.approach(position, prey, distance - 0.55 * weapon_reach.min(SPAN / 3.0));
        let ready = abilities()?.filter(|ability| is_worth_using(*ability, distance));
        let ready: Vec<_> = ready.map(AbilityRef::id).collect();
        fight.steer(self.actor, Steering { walk, aim: prey + self.aim_error });

        let now = fight.world.time();
        if now >= self.decides_at {
            self.let_go(fight);
            self.decides_at = now + Duration::from_millis(self.rng.u64(250..600));
            self.aim_error = Vec2::angled(TAU * self.rng.f32()) * self.rng.f32();
            if is_in_sight && self.rng.f32() < 0.3 {
                self.circling = -self.circling;
            }
            self.held = self.rng.choice(ready).filter(|&ability| fight.press(ability).is_ok());
            let held = self.held.and_then(|ability| fight.world.ability(ability).ok());
            if held.is_some_and(|ability| ability.definition().input != Input::Press) {
                self.decides_at = now + HOLD;
            }
        }
        Ok(())
    }

    fn let_go(&mut self, fight: &mut Fight) {
        if let Some(ability) = self.held.take() {
            // A charged shot that is refused now is simply lost.
            _ = fight.world.release(ability);
        }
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
