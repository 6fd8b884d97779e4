//! A fight that runs on another machine.

use std::{
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
};

use attr_core::{
    net::{
        Client, ClientId, ClientNotice, Closed, Command, Settings,
        udp::{self, Channel},
    },
    prelude::*,
};

use super::{
    Session,
    message::{ToGuest, ToHost},
};
use crate::{
    Failure, Fighter, Stat, aim,
    fight::{Fight, STEP},
    loadout::Loadout,
    scene::{Scene, Steering},
};

/// How many steps a host has to answer in: five seconds.
const PATIENCE: u64 = 300;
/// How many steps pass between new aims for a held key. Each is a request, and those are rationed.
const STEPS_PER_AIM: u64 = 2;

/// A fight that runs on another machine.
#[derive(Debug)]
pub struct Guest {
    client: udp::Guest<Stat>,
    address: SocketAddr,
    scene: Scene,
    steering: Steering,
    /// Slots to ask for, as soon as there is a fighter to have them.
    loadout: Option<Loadout>,
    steps: u64,
    notices: Vec<String>,
}

impl Guest {
    /// Starts to join. The player has a fighter some steps later.
    ///
    /// # Errors
    /// If the content has mistakes, or no socket can be opened.
    pub fn join(content: Content, address: SocketAddr) -> Result<Self, Failure> {
        let client = Client::new(Rules::new::<Fighter>(content)?, Settings::default());
        let id = ClientId(RandomState::new().hash_one(address));
        let client = udp::Guest::join(client, address, id)
            .map_err(|error| format!("cannot join {address}: {error}"))?;
        let (scene, steering) = (Scene::default(), Steering::default());
        Ok(Self { client, address, scene, steering, loadout: None, steps: 0, notices: Vec::new() })
    }

    fn listen(&mut self) -> Result<(), Failure> {
        self.client.poll(STEP)?;
        while let Some(bytes) = self.client.next_message() {
            match postcard::from_bytes(&bytes).map_err(|_| "the host runs another version of the arena")? {
                ToGuest::Scene(scene) if scene.time > self.scene.time => self.scene = scene.into_owned(),
                ToGuest::Scene(_) => {}
                ToGuest::ClientNotice(notice) => self.notices.push(notice),
            }
        }
        while let Some(notice) = self.client.next_notice() {
            self.notices.extend(self.describe(&notice));
        }
        let address = self.address;
        match self.client.closed() {
            None if self.client.is_connected() || self.steps < PATIENCE => Ok(()),
            None => Err(format!("no host answered at {address}").into()),
            Some(Closed::Disconnected) => Err(format!("the connection to {address} has ended").into()),
            Some(reason) => Err(format!("the connection to {address} has ended: {reason}").into()),
        }
    }

    fn describe(&self, notice: &ClientNotice<Stat>) -> Option<String> {
        Some(match notice {
            ClientNotice::Joined => format!("Joined {}", self.address),
            ClientNotice::Reloaded => "The host changed the content".into(),
            ClientNotice::Refused { command: Command::Press | Command::Release, ability, reason, .. } => {
                format!("The host refused {}: {reason}", self.world().ability(*ability).ok()?.name())
            }
            _ => return None,
        })
    }

    fn speak(&mut self, player: ActorId) -> Result<(), Failure> {
        if let Some(loadout) = self.loadout.take() {
            self.client.send_message(Channel::Reliable, &postcard::to_allocvec(&ToHost::Equip(loadout))?)?;
        }
        let steer = postcard::to_allocvec(&ToHost::Steer(self.steps, self.steering))?;
        self.client.send_message(Channel::Unreliable, &steer)?;
        if let Some(body) = self.scene.bodies.get_mut(&player) {
            // The player's own aim need not wait for the host's echo.
            body.steering = self.steering;
        }
        if self.steps.is_multiple_of(STEPS_PER_AIM) {
            for (ability, cause) in aim::of_all_in_use(player, self.client.world(), &self.scene) {
                // One that is refused keeps its last aim.
                _ = self.client.aim(ability, cause);
            }
        }
        Ok(())
    }
}

impl Session for Guest {
    fn world(&self) -> &World<Stat> {
        self.client.world()
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn player(&self) -> Option<ActorId> {
        self.client.owned().next()
    }

    fn fight_mut(&mut self) -> Option<&mut Fight> {
        None
    }

    fn steer(&mut self, steering: Steering) {
        self.steering = steering.within_limits().unwrap_or(self.steering);
    }

    fn press(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        let cause = aim::of(ability, Some(self.steering.aim), self.world(), &self.scene);
        self.client.press(ability, cause.ok_or(Refusal::NotGranted)?)
    }

    fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>> {
        self.client.release(ability)
    }

    fn equip(&mut self, loadout: &Loadout) {
        self.loadout = Some(loadout.clone());
    }

    fn step(&mut self) -> Result<Vec<Event<Stat>>, Failure> {
        self.steps += 1;
        self.listen()?;
        self.client.advance(STEP);
        if let Some(player) = self.player() {
            self.speak(player)?;
        }
        self.client.flush()?;
        Ok(self.client.drain_events().collect())
    }

    fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}
