//! A game as data, and the same game with its content loaded.

use std::fmt;

use attr_core::{content::ContentError, prelude::*};

use crate::{
    node::Node,
    schema::{GameEvent, GameRules, GameWorld, rules},
    step::{Outcome, Step},
};

#[derive(Clone, Debug)]
pub struct Game {
    /// What it was generated from, and the seed of its world.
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
