//! The glue, over loopback sockets and over a network in memory.

mod endings;
mod network;
mod sizes;
mod socket_errors;

use std::{thread, time::Duration};

use attr_core::{
    net::{
        Client, ClientId, Closed, Settings,
        udp::{Channel, Guest, Host, HostConfig, Key, UdpError},
    },
    prelude::*,
};

use self::network::{GUEST, HOST, Network, address};
use crate::{
    game::{Shot, Stat, TOML, ability, rules, world},
    harness::TICK,
};

const PLAYER: ClientId = ClientId(1);

struct Session {
    world: World<Stat, Shot>,
    host: Host<Stat, Shot>,
    guests: Vec<Guest<Stat, Shot>>,
    mage: ActorId,
    /// Without one, the sockets are real.
    network: Option<Network>,
}

impl Session {
    fn new(config: HostConfig) -> Self {
        let (mut world, mage, _) = world();
        Self {
            host: Host::listen(&mut world, config).unwrap(),
            world,
            guests: Vec::new(),
            mage,
            network: None,
        }
    }

    /// A host on `network`, and a guest that has started to join it.
    fn on(network: &Network, mut config: HostConfig) -> Self {
        let (mut world, mage, _) = world();
        config.address = address(HOST);
        let host = Host::listen_on(&mut world, config, network.socket(HOST)).unwrap();
        let guest = Guest::join_on(client(TOML), address(HOST), PLAYER, network.socket(GUEST)).unwrap();
        Self { world, host, guests: vec![guest], mage, network: Some(network.clone()) }
    }

    /// A host on loopback, and a guest that has joined it.
    fn joined(config: HostConfig) -> Self {
        let mut session = Self::new(config);
        session.join(PLAYER.0, TOML);
        session.connected()
    }

    fn connected(mut self) -> Self {
        self.run_until(|session| session.guests[0].is_connected());
        self
    }

    /// The mage's name, as the first guest has it.
    fn seen_name(&self) -> Option<&str> {
        self.guests[0].world().actor(self.mage).unwrap().name()
    }

    fn join(&mut self, id: u64, toml: &str) {
        self.guests.push(Guest::join(client(toml), self.host.address(), ClientId(id)).unwrap());
    }

    fn tick(&mut self) {
        self.host.poll(&mut self.world, TICK).unwrap();
        self.host.advance(&mut self.world, TICK);
        self.host.flush(&mut self.world);
        for guest in &mut self.guests {
            guest.poll(TICK).unwrap();
            guest.advance(TICK);
            guest.flush().unwrap();
        }
        match &self.network {
            Some(network) => network.advance(TICK),
            None => thread::sleep(Duration::from_micros(200)),
        }
    }

    fn run(&mut self, seconds: u64) {
        (0..Duration::from_secs(seconds).div_duration_f64(TICK) as u32).for_each(|_| self.tick());
    }

    fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..2000 {
            self.tick();
            if is_done(self) {
                return;
            }
        }
        panic!("it never happened");
    }
}

fn client(toml: &str) -> Client<Stat, Shot> {
    Client::new(rules(toml), Settings::default())
}

#[test]
fn a_guest_joins_casts_and_trades_the_games_own_messages() {
    let mut session = Session::new(HostConfig::default());
    assert!(session.host.address().ip().is_loopback());
    session.join(7, TOML);
    assert!(matches!(
        session.guests[0].send_message(Channel::Reliable, b"early"),
        Err(UdpError::NotConnected)
    ));
    session.host.set_owner(session.mage, ClientId(7));
    session.run_until(|session| session.guests[0].is_connected());
    session.guests[0].cast(ability(&session.world, session.mage, "sprint"), ()).unwrap();
    session.run_until(|session| session.world.get(session.mage, Stat::Speed) == Ok(15.0));

    for channel in [Channel::Reliable, Channel::Unreliable] {
        session.guests[0].send_message(channel, b"move").unwrap();
        session.run_until(|session| session.host.next_message() == Some((ClientId(7), b"move".to_vec())));
        session.host.broadcast(channel, b"places");
        session.run_until(|session| session.guests[0].next_message() == Some(b"places".to_vec()));
    }
    assert!(matches!(
        session.host.send_message(ClientId(7), Channel::Reliable, &vec![0; 5 << 20]),
        Err(UdpError::Full)
    ));
    session.guests.clear();
    session.run_until(|session| session.host.clients().count() == 0);
    session.join(7, TOML);
    session.run_until(|session| session.guests[0].owns(session.mage));
}

#[test]
fn a_guest_with_other_content_is_told_why() {
    let mut session = Session::new(HostConfig::default());
    session.join(1, &TOML.replace("20", "21"));
    session.run_until(|session| session.guests[0].closed().is_some());
    assert_eq!(session.guests[0].closed(), Some(Closed::Content));
}

#[test]
fn a_host_with_a_key_takes_only_its_own_tickets() {
    let (key, mut config) = (Key::random(), HostConfig::default());
    config.key = Some(key.clone());
    let mut session = Session::new(config);
    for (id, key) in [(1, key), (2, Key::random())] {
        let ticket = key.ticket(ClientId(id), session.host.address(), Duration::from_secs(300)).unwrap();
        assert!(Guest::join_with_ticket(client(TOML), &ticket[..100]).is_err());
        session.guests.push(Guest::join_with_ticket(client(TOML), &ticket).unwrap());
    }
    session.join(3, TOML);
    session.run_until(|session| session.guests[1..].iter().all(|guest| guest.closed().is_some()));
    assert_eq!(session.host.clients().collect::<Vec<_>>(), [ClientId(1)]);
}

#[test]
fn a_guest_learns_that_its_host_has_gone() {
    let mut session = Session::new(HostConfig::default());
    session.join(1, TOML);
    session.run_until(|session| session.guests[0].is_connected());
    session.host = Host::listen(&mut session.world, HostConfig::default()).unwrap();
    session.run_until(|session| session.guests[0].closed() == Some(Closed::Disconnected));
}
