//! A fight with the shipped content, whose fighters stand where a test puts them.

use std::{fs, path::Path};

use arena::{
    Stat,
    fight::Fight,
    scene::{Side, Steering},
};
use attr_core::{files::Loader, prelude::*};
use emath::{Pos2, Vec2};
use tempfile::TempDir;

pub const CONTENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/content");

/// The shipped content, with `extra` as one more file.
pub fn content(extra: &str) -> Content {
    Loader::new().path(CONTENT).text("extra.toml", extra).load().unwrap()
}

pub fn copy_of_content() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["abilities.toml", "effects.toml", "rules.toml"] {
        fs::copy(Path::new(CONTENT).join(name), folder.path().join(name)).unwrap();
    }
    folder
}

pub struct Ring(pub Fight);

impl Ring {
    pub fn new(extra: &str) -> Self {
        Self(Fight::new(content(extra), 1).unwrap())
    }

    /// A fighter that neither regenerates nor lands critical hits.
    pub fn place(&mut self, side: Side, at: [f32; 2]) -> ActorId {
        let id = self.0.add_fighter("Dummy", side).unwrap();
        self.0.scene.bodies.get_mut(&id).unwrap().position = at.into();
        for stat in [Stat::CriticalRate, Stat::HealthRegeneration] {
            self.0.world.attributes_mut(id).unwrap().set_base(stat, 0.0).unwrap();
        }
        id
    }

    pub fn press(&mut self, caster: ActorId, name: &str, aim: [f32; 2]) -> Result<(), Refusal<Stat>> {
        let held = self.0.world.actor(caster).unwrap().ability(name).map(|ability| ability.id());
        let ability = held.unwrap_or_else(|| self.0.world.grant(caster, name).unwrap());
        self.0.steer(caster, Steering { walk: Vec2::ZERO, aim: aim.into() });
        self.0.press(ability)
    }

    pub fn walk(&mut self, actor: ActorId, walk: [f32; 2]) {
        self.0.steer(actor, Steering { walk: walk.into(), aim: Pos2::ZERO });
    }

    pub fn run(&mut self, seconds: f32) -> Vec<Event<Stat>> {
        (0..(seconds * 60.0).round() as u32).flat_map(|_| self.0.step().unwrap()).collect()
    }

    pub fn get(&self, actor: ActorId, stat: Stat) -> f32 {
        self.0.world.get(actor, stat).unwrap()
    }

    pub fn wounds<const N: usize>(&self, actors: [ActorId; N]) -> [f32; N] {
        actors.map(|actor| self.get(actor, Stat::MaxHealth) - self.get(actor, Stat::Health))
    }

    #[track_caller]
    pub fn assert_at(&self, actor: ActorId, expected: [f32; 2]) {
        let position = self.0.scene.bodies[&actor].position;
        assert!(position.distance(expected.into()) < 0.01, "at {position}, not {expected:?}");
    }
}
