//! A network in memory, on a virtual clock, between one host and one guest.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind},
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use attr_core::net::udp::Socket;

pub const HOST: usize = 0;
pub const GUEST: usize = 1;

/// What a router holds before it drops datagrams.
const QUEUE: Duration = Duration::from_millis(200);

/// The datagrams on their way to one end.
#[derive(Default)]
pub struct Path {
    pub delay: Duration,
    pub bits_per_second: Option<f64>,
    /// While this is set, whatever is sent is lost.
    pub is_cut: bool,
    /// What the end's next reads report, before any datagram.
    pub errors: VecDeque<io::Error>,
    /// What sending to the end reports.
    pub send_error: Option<ErrorKind>,
    now: Duration,
    busy_until: Duration,
    datagrams: VecDeque<(Duration, Vec<u8>)>,
}

#[derive(Clone, Default)]
pub struct Network(Arc<[Mutex<Path>; 2]>);

impl Network {
    pub fn with_round_trip(millis: u64) -> Self {
        let network = Self::default();
        for end in [HOST, GUEST] {
            network.to(end).delay = Duration::from_millis(millis / 2);
        }
        network
    }

    pub fn to(&self, end: usize) -> MutexGuard<'_, Path> {
        self.0[end].lock().unwrap()
    }

    pub fn advance(&self, step: Duration) {
        [HOST, GUEST].into_iter().for_each(|end| self.to(end).now += step);
    }

    pub fn socket(&self, end: usize) -> impl Socket + use<> {
        End(self.clone(), end)
    }
}

/// Only a name: nothing is bound to it.
pub fn address(end: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 1 + end as u16).into()
}

struct End(Network, usize);

impl Socket for End {
    fn recv_from(&self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        let path = &mut *self.0.to(self.1);
        path.errors.pop_front().map_or(Ok(()), Err)?;
        let (_, datagram) =
            path.datagrams.pop_front_if(|(due, _)| *due <= path.now).ok_or(ErrorKind::WouldBlock)?;
        buffer[..datagram.len()].copy_from_slice(&datagram);
        Ok((datagram.len(), address(1 - self.1)))
    }

    fn send_to(&self, datagram: &[u8], _: SocketAddr) -> io::Result<usize> {
        let path = &mut *self.0.to(1 - self.1);
        path.send_error.map_or(Ok(()), Err)?;
        if !path.is_cut && path.busy_until <= path.now + QUEUE {
            let seconds = path.bits_per_second.map_or(0.0, |rate| 8.0 * datagram.len() as f64 / rate);
            path.busy_until = path.busy_until.max(path.now) + Duration::from_secs_f64(seconds);
            path.datagrams.push_back((path.busy_until + path.delay, datagram.to_vec()));
        }
        Ok(datagram.len())
    }
}
