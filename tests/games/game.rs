//! A game as data, and the same game with its content loaded.

use std::fmt;

use attr_core::{content::ContentError, prelude::*};

use crate::{
    node::Node,
    random::Random,
    schema::{GameEvent, GameRules, GameWorld, rules},
    step::{Outcome, Step},
};

#[derive(Clone, Debug)]
pub struct Game {
    /// The seed of its world. The low half is what it was generated from, and the high half counts shuffles.
    pub seed: u64,
    /// The content that it starts with, and then each patch, whole.
    pub versions: Vec<Node>,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub struct Loaded<'a> {
    pub seed: u64,
    pub versions: Vec<GameRules>,
    pub steps: &'a [Step],
}

impl Game {
    pub fn load(&self) -> Result<Loaded<'_>, ContentError> {
        let versions =
            self.versions.iter().map(|content| rules(&content.to_toml())).collect::<Result<_, _>>()?;
        Ok(Loaded { seed: self.seed, versions, steps: &self.steps })
    }

    /// Makes another game of the same content, which is far cheaper than to load a new one. The spawns and
    /// grants at its start stay there. Short runs of steps stay together, such as a press and its release.
    pub fn shuffle(&mut self) {
        let start = self.steps.iter().position(|step| matches!(step, Step::SpawnBarrel(_))).unwrap() + 1;
        self.seed = self.seed.wrapping_add(1 << 32);
        let (mut random, steps) = (Random::new(self.seed), self.steps.split_off(start));
        let mut runs: Vec<_> = steps.chunks(2 + random.below(6) as usize).collect();
        while !runs.is_empty() {
            self.steps.extend_from_slice(runs.swap_remove(random.below(runs.len() as u32) as usize));
        }
    }

    pub fn uses(&self, version: usize) -> bool {
        version == 0 || self.steps.iter().any(|step| step.version() == Some(version))
    }
}

impl Loaded<'_> {
    /// The empty world in which the game starts.
    pub fn world(&self) -> GameWorld {
        World::new(self.versions[0].clone(), self.seed)
    }

    pub fn play(&self, step: &Step, world: &mut GameWorld) -> Outcome {
        step.play(world, &self.versions)
    }
}

pub fn events(world: &mut GameWorld) -> Vec<GameEvent> {
    world.drain_events().collect()
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# seed {}", self.seed)?;
        for (version, content) in self.versions.iter().enumerate().filter(|it| self.uses(it.0)) {
            write!(f, "# content, version {version}\n{}", content.to_toml())?;
        }
        writeln!(f, "# steps")?;
        self.steps.iter().try_for_each(|step| writeln!(f, "{step:?}"))
    }
}
