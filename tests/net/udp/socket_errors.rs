//! The errors that sockets report, and Windows' above all, from a stand-in.

use std::io::{Error, ErrorKind};

use attr_core::net::{
    Closed,
    udp::{HostConfig, UdpError},
};

use super::{
    Session,
    network::{GUEST, HOST, Network},
};
use crate::harness::TICK;

fn session() -> (Network, Session) {
    let network = Network::default();
    let session = Session::on(&network, HostConfig::default()).connected();
    (network, session)
}

#[test]
fn a_guest_notices_a_dead_host_though_every_poll_reports_a_reset() {
    let (network, mut session) = session();
    network.to(GUEST).is_cut = true;
    session.run_until(|session| {
        network.to(GUEST).errors.push_back(ErrorKind::ConnectionReset.into());
        session.guests[0].closed() == Some(Closed::Disconnected)
    });
    assert_eq!(session.world.time().as_secs(), 15);
}

#[test]
fn an_error_about_one_datagram_neither_fails_a_poll_nor_holds_up_the_rest() {
    let (network, mut session) = session();
    for end in [HOST, GUEST] {
        // An oversized datagram, one that ran out of hops, and one that found nobody.
        let errors = [
            Error::from_raw_os_error(10040),
            Error::from_raw_os_error(10052),
            ErrorKind::ConnectionReset.into(),
        ];
        network.to(end).errors.extend(errors);
    }
    session.world.set_name(session.mage, "heard").unwrap();
    session.tick();
    assert_eq!(session.seen_name(), Some("heard"));
    assert!(network.to(HOST).errors.is_empty());
}

#[test]
fn a_full_send_buffer_only_delays() {
    let (network, mut session) = session();
    session.world.set_name(session.mage, "heard").unwrap();
    [HOST, GUEST].into_iter().for_each(|end| network.to(end).send_error = Some(ErrorKind::WouldBlock));
    session.run(1);
    assert_eq!(session.seen_name(), None);
    [HOST, GUEST].into_iter().for_each(|end| network.to(end).send_error = None);
    session.run_until(|session| session.seen_name() == Some("heard"));
}

#[test]
fn a_broken_socket_is_reported() {
    let (network, mut session) = session();
    [HOST, GUEST].into_iter().for_each(|end| network.to(end).errors.push_back(ErrorKind::NetworkDown.into()));
    for outcome in [session.host.poll(&mut session.world, TICK), session.guests[0].poll(TICK)] {
        assert!(matches!(outcome, Err(UdpError::Io(error)) if error.kind() == ErrorKind::NetworkDown));
    }
}
