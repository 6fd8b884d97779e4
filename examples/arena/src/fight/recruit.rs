//! A fighter that the fight itself plays.

use attr_core::{prelude::*, world::AbilityRef};

use crate::{Stat, bot::Bot, loadout::PLAYER_SET};

const NAMES: [&str; 8] = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"];

/// The name of the recruit with this number, counted from 0.
pub(super) fn name(number: usize) -> String {
    match (NAMES[number % NAMES.len()], number / NAMES.len()) {
        (name, 0) => name.to_owned(),
        (name, round) => format!("{name} {}", round + 1),
    }
}

#[derive(Debug)]
pub(super) struct Recruit {
    pub actor: ActorId,
    pub bot: Bot,
    /// Its place among its side's recruits, which picks its ability set.
    pub rank: usize,
    /// That set as it was last granted.
    pub kit: Vec<String>,
}

impl Recruit {
    /// Grants its ability set, and follows edits to that.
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
}
