//! The simulation: a world, a scene and some bots, stepped together.

mod bodies;
mod recruit;
mod shots;

use std::time::Duration;

use attr_core::{content::ContentError, prelude::*};
use emath::{Pos2, pos2};
use fastrand::Rng;

use self::recruit::Recruit;
use crate::{
    Fighter, Stat, aim,
    bot::{Bot, Intent},
    scene::{Body, Scene, Side, Steering},
};

/// The time that one [`Fight::step`] covers.
pub const STEP: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// How long a fallen fighter stays down.
pub const RESPAWN_DELAY: Duration = Duration::from_secs(3);
/// Applied to each fighter that comes back, if the content defines it.
const RESPAWN_EFFECT: &str = "respawn";

/// One fight. It needs no window, and the same seed and calls give the same fight.
#[derive(Debug)]
pub struct Fight {
    /// Stats, effects, abilities and the clock.
    pub world: World<Stat>,
    /// Where everything is.
    pub scene: Scene,
    /// Whether bots stand still, as targets to practise on.
    pub bots_rest: bool,
    recruits: Vec<Recruit>,
    rng: Rng,
}

impl Fight {
    /// An empty arena.
    ///
    /// # Errors
    /// Every mistake in the content.
    pub fn new(content: Content, seed: u64) -> Result<Self, ContentError> {
        let world = World::new(Rules::new::<Fighter>(content)?, seed);
        let (scene, rng) = (Scene::default(), Rng::with_seed(seed));
        Ok(Self { world, scene, bots_rest: false, recruits: Vec::new(), rng })
    }

    /// Adds a fighter with no abilities, at its side's end of the floor.
    ///
    /// # Errors
    /// If the world is full.
    pub fn add_fighter(&mut self, name: &str, side: Side) -> Result<ActorId, WorldError> {
        let id = self.world.spawn(&Fighter::default(), side.into())?;
        self.world.set_name(id, name)?;
        let (position, steering) = (self.spawn_point(side), Steering::default());
        self.scene
            .bodies
            .insert(id, Body { side, position, steering, returns_at: None, kills: 0, deaths: 0 });
        Ok(id)
    }

    /// Adds a fighter that plays by itself, with the next of the content's ability sets.
    ///
    /// # Errors
    /// If the world is full.
    pub fn add_bot(&mut self, side: Side) -> Result<ActorId, WorldError> {
        let rank =
            self.recruits.iter().filter(|recruit| self.scene.bodies[&recruit.actor].side == side).count();
        let actor = self.add_fighter(&recruit::name(self.recruits.len()), side)?;
        let mut recruit = Recruit { actor, bot: Bot::new(self.rng.u64(..)), rank, kit: Vec::new() };
        recruit.outfit(&mut self.world)?;
        self.recruits.push(recruit);
        Ok(actor)
    }

    /// Takes a fighter out. Its shots fly on.
    ///
    /// # Errors
    /// If it is not in the fight.
    pub fn remove(&mut self, actor: ActorId) -> Result<(), WorldError> {
        self.recruits.retain(|recruit| recruit.actor != actor);
        self.scene.bodies.remove(&actor);
        self.world.despawn(actor)
    }

    /// Says where a fighter walks and points, until it is steered again.
    pub fn steer(&mut self, actor: ActorId, steering: Steering) {
        if let Some((body, steering)) = self.scene.bodies.get_mut(&actor).zip(steering.within_limits()) {
            body.steering = steering;
        }
    }

    /// An ability's key goes down, aimed where its caster points.
    ///
    /// # Errors
    /// Why it cannot start.
    pub fn press(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        let cause = aim::of(ability, None, &self.world, &self.scene).ok_or(Refusal::NotGranted)?;
        self.world.press(ability, cause)
    }

    /// Turns a fighter's held keys and casts in progress to where it points now.
    pub fn follow_pointer(&mut self, actor: ActorId) {
        for (ability, cause) in aim::of_all_in_use(actor, &self.world, &self.scene) {
            // One that is refused keeps its last aim.
            _ = self.world.aim(ability, cause);
        }
    }

    /// Moves the fight on by [`STEP`], and returns all that has happened since the last step.
    ///
    /// # Errors
    /// If an actor was despawned other than by [`remove`](Self::remove).
    pub fn step(&mut self) -> Result<Vec<Event<Stat>>, WorldError> {
        self.step_with(|world, _| _ = world.advance(STEP))
    }

    /// As [`step`](Self::step), where `advance` moves the world's clock, as a server must.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn step_with(
        &mut self,
        advance: impl FnOnce(&mut World<Stat>, &Scene),
    ) -> Result<Vec<Event<Stat>>, WorldError> {
        self.play_recruits()?;
        advance(&mut self.world, &self.scene);
        self.scene.time = self.world.time();
        bodies::walk(&self.world, &mut self.scene)?;
        shots::step(&mut self.world, &mut self.scene)?;
        self.respawn()?;
        let events: Vec<_> = self.world.drain_events().collect();
        events.iter().for_each(|event| self.keep_score(event));
        Ok(events)
    }

    fn play_recruits(&mut self) -> Result<(), WorldError> {
        for place in 0..self.recruits.len() {
            let recruit = &mut self.recruits[place];
            recruit.outfit(&mut self.world)?;
            let actor = recruit.actor;
            let Intent { steering, release, press } = match self.bots_rest {
                true => recruit.bot.rest(actor, &self.scene),
                false => recruit.bot.play(actor, &self.world, &self.scene),
            };
            self.steer(actor, steering);
            self.follow_pointer(actor);
            // A bot that is refused tries something else at its next decision.
            _ = release.map(|ability| self.world.release(ability));
            _ = press.map(|ability| self.press(ability));
        }
        Ok(())
    }

    fn respawn(&mut self) -> Result<(), WorldError> {
        let now = self.world.time();
        for (id, mut body) in self.scene.bodies.clone() {
            // The world is asked each time, since an ability may revive a fighter early.
            let is_dead = self.world.actor(id)?.is_dead();
            body.returns_at = is_dead.then(|| body.returns_at.unwrap_or(now + RESPAWN_DELAY));
            if body.returns_at.take_if(|time| *time <= now).is_some() {
                body.position = self.spawn_point(body.side);
                self.world.revive(id, 1.0)?;
                if self.world.rules().content().effects.get(RESPAWN_EFFECT).is_some() {
                    // It is refused only if it reads a `given` number, which should not stop the fight.
                    _ = self.world.apply(id, RESPAWN_EFFECT, id);
                }
            }
            self.scene.bodies.insert(id, body);
        }
        Ok(())
    }

    fn spawn_point(&mut self, side: Side) -> Pos2 {
        let (x, y) = (11.5 + 3.0 * self.rng.f32(), 12.0 * self.rng.f32() - 6.0);
        pos2(if side == Side::Blue { -x } else { x }, y)
    }

    fn keep_score(&mut self, event: &Event<Stat>) {
        if let EventKind::Died { killer, .. } = event.kind
            && let Some(fallen) = self.scene.bodies.get_mut(&event.actor)
        {
            fallen.deaths += 1;
            let scorers = fallen.side.enemy();
            self.scene.score[scorers as usize] += 1;
            let killer = killer.and_then(|killer| self.scene.bodies.get_mut(&killer));
            if let Some(killer) = killer.filter(|killer| killer.side == scorers) {
                killer.kills += 1;
            }
        }
    }
}
