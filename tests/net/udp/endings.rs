//! Leaving, timeouts and tickets.

use std::{iter, thread, time::Duration};

use attr_core::net::{
    Client, Closed,
    udp::{Channel, Guest, Host, HostConfig, Key},
};

use super::{
    PLAYER, Session, client,
    network::{GUEST, HOST, Network},
};
use crate::game::{TOML, rules};

#[test]
fn a_guests_last_message_arrives_however_it_leaves() {
    for (disconnects, is_dropped) in [(true, false), (true, true), (false, true)] {
        let mut session = Session::joined(HostConfig::default());
        session.guests[0].send_message(Channel::Reliable, b"good").unwrap();
        session.guests[0].send_message(Channel::Reliable, b"bye").unwrap();
        if disconnects {
            session.guests[0].disconnect();
        }
        session.guests[0].flush().unwrap();
        if is_dropped {
            session.guests.clear();
        }
        session.run_until(|session| session.host.clients().count() == 0);
        let messages: Vec<_> = iter::from_fn(|| session.host.next_message()).collect();
        assert_eq!(messages, [(PLAYER, b"good".to_vec()), (PLAYER, b"bye".to_vec())]);
    }
}

#[test]
fn a_hosts_last_message_outlasts_the_connection() {
    for is_dropped in [false, true] {
        let mut session = Session::joined(HostConfig::default());
        session.host.send_message(PLAYER, Channel::Reliable, b"kicked").unwrap();
        session.host.disconnect(PLAYER);
        session.host.flush(&mut session.world);
        if is_dropped {
            session.host = Host::listen(&mut session.world, HostConfig::default()).unwrap();
        }
        session.run(2);
        assert_eq!(session.guests[0].closed(), Some(Closed::Disconnected));
        assert_eq!(session.guests[0].next_message(), Some(b"kicked".to_vec()));
    }
}

#[test]
fn a_slow_last_message_that_is_lost_at_first_arrives_before_the_end() {
    for receiver in [HOST, GUEST] {
        let (network, message) = (Network::with_round_trip(100), vec![7; 30_000]);
        let mut session = Session::on(&network, HostConfig::default()).connected();
        if receiver == HOST {
            session.guests[0].send_message(Channel::Reliable, &message).unwrap();
            session.guests[0].disconnect();
        } else {
            session.host.send_message(PLAYER, Channel::Reliable, &message).unwrap();
            session.host.disconnect(PLAYER);
        }
        network.to(receiver).is_cut = true;
        session.tick();
        network.to(receiver).is_cut = false;
        network.to(receiver).bits_per_second = Some(2e5);

        let is_open = |session: &Session| match receiver {
            HOST => session.host.clients().count() == 1,
            _ => session.guests[0].is_connected(),
        };
        session.run_until(|session| {
            assert!(is_open(session));
            let got = session.guests[0].next_message().or(session.host.next_message().map(|(_, got)| got));
            got.is_some_and(|got| got == message)
        });
        session.run(2);
        assert!(!is_open(&session));
    }
}

#[test]
fn a_guest_that_the_host_sent_away_is_not_heard() {
    let mut session = Session::joined(HostConfig::default());
    session.guests[0].send_message(Channel::Reliable, b"spam").unwrap();
    session.run(1);
    session.host.disconnect(PLAYER);
    session.run(1);
    assert_eq!(session.host.next_message(), None);
}

/// A session with a timeout of a minute, which the guest has joined with a ticket or without.
fn patient_session(key: Option<Key>) -> Session {
    let mut config = HostConfig::default();
    (config.key, config.settings.timeout) = (key.clone(), Duration::from_secs(60));
    let client = Client::new(rules(TOML), config.settings.clone());
    let mut session = Session::new(config);
    let address = session.host.address();
    let guest = match key {
        Some(key) => Guest::join_with_ticket(client, &key.ticket(PLAYER, address, MINUTE).unwrap()),
        None => Guest::join(client, address, PLAYER),
    };
    session.guests.push(guest.unwrap());
    session.connected()
}

const MINUTE: Duration = Duration::from_secs(60);

#[test]
fn a_guest_may_load_for_as_long_as_the_timeout() {
    for key in [None, Some(Key::random())] {
        let mut session = patient_session(key);
        let mut guest = session.guests.remove(0);
        session.run(20);
        guest.poll(Duration::from_secs(20)).unwrap();
        session.guests.push(guest);
        session.world.set_name(session.mage, "back").unwrap();
        session.run_until(|session| session.seen_name() == Some("back"));
    }
}

#[test]
fn a_guest_waits_for_its_host_until_the_timeout() {
    let mut session = patient_session(None);
    for second in 1..=70 {
        session.guests[0].poll(Duration::from_secs(1)).unwrap();
        assert!(second > 60 || session.guests[0].is_connected(), "after {second} s");
    }
    assert_eq!(session.guests[0].closed(), Some(Closed::Disconnected));
}

#[test]
fn a_paused_host_waits_for_its_guest_until_the_timeout() {
    let mut session = patient_session(None);
    for second in 1..=70 {
        session.host.poll(&mut session.world, Duration::from_secs(1)).unwrap();
        assert!(second > 60 || session.host.clients().count() == 1, "after {second} s");
    }
    assert_eq!(session.host.clients().count(), 0);
}

fn session_and_ticket(lifetime: Duration) -> (Session, Vec<u8>) {
    let (key, mut config) = (Key::random(), HostConfig::default());
    config.key = Some(key.clone());
    let session = Session::new(config);
    let ticket = key.ticket(PLAYER, session.host.address(), lifetime).unwrap();
    (session, ticket)
}

fn assert_refused(session: &mut Session, ticket: &[u8]) {
    session.guests = vec![Guest::join_with_ticket(client(TOML), ticket).unwrap()];
    session.run_until(|session| {
        assert_eq!(session.host.clients().count(), 0);
        session.guests[0].closed().is_some()
    });
}

#[test]
fn a_ticket_expires_while_the_host_is_not_polled() {
    let lifetime = Duration::from_secs(1);
    let (mut session, ticket) = session_and_ticket(lifetime);
    // Only the wall clock can show this: the host is never told of the time.
    thread::sleep(lifetime);
    assert_refused(&mut session, &ticket);
}

#[test]
fn a_ticket_works_once() {
    let (mut session, ticket) = session_and_ticket(MINUTE);
    session.guests.push(Guest::join_with_ticket(client(TOML), &ticket).unwrap());
    let mut session = session.connected();
    session.guests[0].disconnect();
    session.run(2);
    assert_refused(&mut session, &ticket);
}

#[test]
fn a_ticket_that_expires_before_it_was_made_is_no_ticket() {
    let (_, mut ticket) = session_and_ticket(MINUTE);
    // The time of expiry follows an id, 13 bytes of version, a protocol and the time of making.
    ticket[37..45].fill(0);
    let error = Guest::join_with_ticket(client(TOML), &ticket).unwrap_err();
    assert_eq!(error.to_string(), "the ticket cannot be used: it expires before it was made");
}
