//! A fight that runs here.

use attr_core::prelude::*;

use super::Session;
use crate::{
    Failure, Stat,
    fight::Fight,
    loadout::Loadout,
    options::Options,
    scene::{Scene, Side, Steering},
};

/// A fight that runs here.
#[derive(Debug)]
pub struct Host {
    fight: Fight,
    player: Option<ActorId>,
    notices: Vec<String>,
}

impl Host {
    /// Fills both sides with bots, but for the player's place if there is a window.
    ///
    /// # Errors
    /// If the content has mistakes.
    pub fn new(content: Content, options: &Options) -> Result<Self, Failure> {
        let mut fight = Fight::new(content, options.seed)?;
        let player =
            options.headless.is_none().then(|| fight.add_fighter("Player", Side::Blue)).transpose()?;
        for side in Side::BOTH {
            let taken = u32::from(side == Side::Blue && player.is_some());
            (taken..options.bots).try_for_each(|_| fight.add_bot(side).map(drop))?;
        }
        Ok(Self { fight, player, notices: Vec::new() })
    }
}

impl Session for Host {
    fn world(&self) -> &World<Stat> {
        &self.fight.world
    }

    fn scene(&self) -> &Scene {
        &self.fight.scene
    }

    fn player(&self) -> Option<ActorId> {
        self.player
    }

    fn fight_mut(&mut self) -> Option<&mut Fight> {
        Some(&mut self.fight)
    }

    fn steer(&mut self, steering: Steering) {
        if let Some(player) = self.player {
            self.fight.steer(player, steering);
        }
    }

    fn press(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        self.fight.press(ability)
    }

    fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        self.fight.world.release(ability)
    }

    fn equip(&mut self, loadout: &Loadout) {
        let errors = self.player.into_iter().flat_map(|player| loadout.equip(&mut self.fight.world, player));
        self.notices.extend(errors.map(|error| format!("A slot is left empty: {error}")));
    }

    fn step(&mut self) -> Result<Vec<Event<Stat>>, Failure> {
        Ok(self.fight.step()?)
    }

    fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}
