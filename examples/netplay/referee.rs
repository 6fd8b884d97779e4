//! The host: it gives each player a mage, runs the clock, and checks how the players end.

use std::{collections::BTreeMap, net::SocketAddr, time::Duration};

use attr_core::{
    net::{
        ClientId, ServerNotice,
        udp::{Channel, Host, HostConfig},
    },
    prelude::*,
};

use crate::{
    Fallible,
    game::{MAGE, Stat, message, rules, summary},
};

const PLAYERS: usize = 2;

struct Player {
    mage: ActorId,
    /// Its last message.
    said: Option<u8>,
}

pub struct Referee {
    world: World<Stat>,
    host: Host<Stat>,
    players: BTreeMap<ClientId, Player>,
    time_left: Duration,
}

impl Referee {
    pub fn listen(address: SocketAddr, length: Duration) -> Fallible<Self> {
        let (mut world, mut config) = (World::new(rules()?, 2024), HostConfig::default());
        (config.address, config.max_clients) = (address, PLAYERS);
        world.listen_to(&[]);
        let host = Host::listen(&mut world, config)?;
        println!("hosting on {}", host.address());
        Ok(Self { world, host, players: BTreeMap::new(), time_left: length.max(Duration::from_nanos(1)) })
    }

    pub fn address(&self) -> SocketAddr {
        self.host.address()
    }

    fn all_said(&self, message: u8) -> bool {
        self.players.len() == PLAYERS && self.players.values().all(|player| player.said == Some(message))
    }

    pub fn is_done(&self) -> bool {
        self.all_said(message::AGREED)
    }

    pub fn tick(&mut self, elapsed: Duration) -> Fallible {
        self.host.poll(&mut self.world, elapsed)?;
        self.hear()?;
        while let Some(event) = self.host.next_notice() {
            match event {
                ServerNotice::Joined(client) => self.admit(client)?,
                ServerNotice::Left(client, reason)
                    if self
                        .players
                        .get(&client)
                        .is_some_and(|player| player.said != Some(message::AGREED)) =>
                {
                    return Err(format!("{client} left before it agreed with the server: {reason}").into());
                }
                _ => {}
            }
        }

        // A step of 0 stops the clients' clocks too.
        let step = if self.players.len() == PLAYERS { elapsed.min(self.time_left) } else { Duration::ZERO };
        self.host.advance(&mut self.world, step);
        self.time_left -= step;
        if self.time_left.is_zero() && !step.is_zero() {
            self.host.broadcast(Channel::Reliable, &[message::STOP]);
        }
        self.host.flush(&mut self.world);
        Ok(())
    }

    fn admit(&mut self, client: ClientId) -> Fallible {
        let number = self.players.len();
        let mage = self.world.spawn(&MAGE, Team(number as u32))?;
        self.world.set_name(mage, ["Red", "Blue"][number % PLAYERS])?;
        self.world.grant_set(mage, "mage")?;
        self.host.set_owner(mage, client);
        self.players.insert(client, Player { mage, said: None });
        Ok(())
    }

    fn hear(&mut self) -> Fallible {
        while let Some((client, bytes)) = self.host.next_message() {
            self.players.entry(client).and_modify(|player| player.said = bytes.first().copied());
            if self.all_said(message::STOPPED) {
                for (&client, player) in &self.players {
                    let summary =
                        [&[message::SUMMARY], summary(&self.world, player.mage)?.as_bytes()].concat();
                    self.host.send_message(client, Channel::Reliable, &summary)?;
                }
            } else if self.is_done() {
                println!("both clients ended in the server's state");
            }
        }
        Ok(())
    }
}
