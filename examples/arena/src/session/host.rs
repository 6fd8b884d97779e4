//! A fight that runs here.

use std::net::SocketAddr;

use attr_core::prelude::*;

use super::{Session, lobby::Lobby};
use crate::{
    Failure, Stat,
    fight::Fight,
    loadout::Loadout,
    options::{Company, Options},
    scene::{Scene, Side, Steering},
};

/// A fight that runs here.
#[derive(Debug)]
pub struct Host {
    fight: Fight,
    player: Option<ActorId>,
    lobby: Option<Lobby>,
    notices: Vec<String>,
}

impl Host {
    /// Fills both sides with bots, but for the player's place if there is a window.
    ///
    /// # Errors
    /// If the content has mistakes, or the address cannot be listened on.
    pub fn new(content: Content, options: &Options) -> Result<Self, Failure> {
        let mut fight = Fight::new(content, options.seed)?;
        let player =
            options.headless.is_none().then(|| fight.add_fighter("Player", Side::Blue)).transpose()?;
        for side in Side::BOTH {
            let taken = u32::from(side == Side::Blue && player.is_some());
            (taken..options.bots).try_for_each(|_| fight.add_bot(side).map(drop))?;
        }
        let lobby = match options.company {
            Company::Host { address, is_pvp } => Some(Lobby::open(&mut fight, address, is_pvp, player)?),
            Company::Alone | Company::Join(_) => None,
        };
        let notices = lobby.iter().map(|lobby| format!("Hosting on {}", lobby.address())).collect();
        Ok(Self { fight, player, lobby, notices })
    }

    /// Where others can join, if they can.
    #[must_use]
    pub fn address(&self) -> Option<SocketAddr> {
        self.lobby.as_ref().map(Lobby::address)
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
            self.fight.follow_pointer(player);
        }
    }

    fn press(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        self.fight.press(ability)
    }

    fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        self.fight.world.release(ability)
    }

    fn equip(&mut self, loadout: &Loadout) {
        if let Some(player) = self.player {
            self.notices.extend(loadout.equip(&mut self.fight.world, player));
        }
    }

    fn step(&mut self) -> Result<Vec<Event<Stat>>, Failure> {
        match &mut self.lobby {
            Some(lobby) => lobby.step(&mut self.fight, &mut self.notices),
            None => Ok(self.fight.step()?),
        }
    }

    fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}
