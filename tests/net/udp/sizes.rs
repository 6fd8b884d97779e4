//! Large updates and messages, and the budget of a tick.

use attr_core::net::udp::{Channel, Host, HostConfig, UdpError};

use super::{
    PLAYER, Session,
    network::{GUEST, Network},
};
use crate::game::world;

/// Sends an update of `bytes` in each of 40 ticks, and returns how many ticks the guest is behind.
fn lag(mut session: Session, bytes: usize) -> usize {
    let padding = "x".repeat(bytes);
    for tick in 1..=40 {
        session.world.set_name(session.mage, &format!("{tick:02}{padding}")).unwrap();
        session.tick();
    }
    40 - session.seen_name().map_or(0, |name| name[..2].parse().unwrap())
}

fn budget(bytes_per_tick: usize) -> HostConfig {
    let mut config = HostConfig::default();
    config.bytes_per_tick = bytes_per_tick;
    config
}

#[test]
fn a_guest_keeps_up_with_updates_of_80_kb() {
    assert!(lag(Session::joined(HostConfig::default()), 80_000) <= 1);
}

#[test]
fn a_guest_keeps_up_with_updates_of_28_kb_at_200_ms_unless_the_budget_is_too_small_for_repeats() {
    let lag = |config| lag(Session::on(&Network::with_round_trip(200), config).connected(), 28_000);
    // 100 ms is five ticks.
    assert_eq!(lag(HostConfig::default()), 5);
    assert!(lag(budget(60_000)) > 10);
}

#[test]
fn a_budget_too_small_for_a_packet_is_refused_and_the_smallest_works() {
    assert!(matches!(Host::listen(&mut world().0, budget(2_399)), Err(UdpError::BytesPerTick)));
    let mut session = Session::joined(budget(2_400));
    session.world.set_name(session.mage, &"x".repeat(10_000)).unwrap();
    session.run_until(|session| {
        session.host.send_message(PLAYER, Channel::Unreliable, &[0; 1_200]).unwrap();
        session.seen_name().is_some()
    });
}

#[test]
fn a_host_takes_from_1_to_1024_clients() {
    let is_refused = |max_clients| {
        let mut config = HostConfig::default();
        (config.address, config.max_clients) = (([127, 0, 0, 1], 0).into(), max_clients);
        Host::listen(&mut world().0, config).is_err_and(|error| matches!(error, UdpError::MaxClients))
    };
    assert_eq!([0, 1, 1024, 1025].map(is_refused), [true, false, false, true]);
}

#[test]
fn a_first_update_of_nearly_16_mib_arrives() {
    let (mut session, bytes) = (Session::new(HostConfig::default()), (16 << 20) - 1_000);
    session.world.set_name(session.mage, &"x".repeat(bytes)).unwrap();
    session.join(PLAYER.0, crate::game::TOML);
    assert_eq!(session.connected().seen_name().map(str::len), Some(bytes));
}

#[test]
fn a_first_update_of_2_mb_arrives_at_a_megabit_a_second() {
    let network = Network::with_round_trip(40);
    network.to(GUEST).bits_per_second = Some(1e6);
    let mut session = Session::on(&network, HostConfig::default());
    session.world.set_name(session.mage, &"x".repeat(2_000_000)).unwrap();
    let session = session.connected();
    assert_eq!(session.seen_name().map(str::len), Some(2_000_000));
    // The bytes alone take 16 s.
    assert!(session.world.time().as_secs() < 24, "{:?}", session.world.time());
}

#[test]
fn every_unreliable_message_that_is_accepted_is_sent() {
    let mut session = Session::joined(HostConfig::default());
    // An update that could use the whole budget competes with them.
    session.world.set_name(session.mage, &"x".repeat(300_000)).unwrap();
    // Together they may take 128 KiB.
    for (bytes, fits) in [(60_001, true), (60_000, true), (12_000, false), (11_000, true)] {
        let message = vec![7; bytes];
        assert_eq!(session.host.send_message(PLAYER, Channel::Unreliable, &message).is_ok(), fits);
        assert_eq!(session.guests[0].send_message(Channel::Unreliable, &message).is_ok(), fits);
    }
    let (mut down, mut up) = (Vec::new(), Vec::new());
    session.run_until(|session| {
        down.extend(session.guests[0].next_message().map(|message| message.len()));
        up.extend(session.host.next_message().map(|(_, message)| message.len()));
        down.len() + up.len() == 6
    });
    assert_eq!([down, up], [[60_001, 60_000, 11_000]; 2]);
}

#[test]
fn a_reliable_message_of_4_mib_arrives_and_a_larger_one_is_refused() {
    let (mut session, message) = (Session::joined(HostConfig::default()), vec![7; (4 << 20) + 1]);
    assert!(matches!(session.host.send_message(PLAYER, Channel::Reliable, &message), Err(UdpError::Full)));
    assert!(matches!(session.guests[0].send_message(Channel::Reliable, &message), Err(UdpError::Full)));
    session.host.send_message(PLAYER, Channel::Reliable, &message[1..]).unwrap();
    session.guests[0].send_message(Channel::Reliable, &message[1..]).unwrap();
    session.run_until(|session| session.guests[0].next_message().is_some_and(|got| got == message[1..]));
    session.run_until(|session| session.host.next_message().is_some_and(|(_, got)| got == message[1..]));
    assert!(session.guests[0].is_connected());
}
