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

    /// The seed and steps of another game on the same content, which is far cheaper than to load a new
    /// one. Number 0 is this game. The spawns and grants at its start stay there, and short runs of steps
    /// stay together, such as a press and its release.
    pub fn shuffled(&self, number: u64) -> (u64, Vec<Step>) {
        if number == 0 {
            return (self.seed, self.steps.clone());
        }
        let seed = self.seed + (number << 32);
        let start = self.steps.iter().position(|step| matches!(step, Step::SpawnBarrel(_))).unwrap() + 1;
        let (mut random, mut steps) = (Random::new(seed), self.steps[..start].to_vec());
        let mut runs: Vec<_> = self.steps[start..].chunks(2 + random.below(6) as usize).collect();
        // A patch takes as long as hundreds of other steps.
        let has_patches = random.chance(4);
        while !runs.is_empty() {
            let run = runs.swap_remove(random.below(runs.len() as u32) as usize);
            steps.extend(run.iter().filter(|step| has_patches || step.version().is_none()).cloned());
        }
        (seed, steps)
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
