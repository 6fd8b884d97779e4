//! A bad network between one client and its host.

use std::{
    collections::VecDeque,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    time::{Duration, Instant},
};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Weather {
    pub round_trip: Duration,
    /// The share of packets that is lost, each way.
    pub loss: f64,
}

pub struct Relay {
    /// The socket that faces the client, and the one that faces the host.
    sockets: [UdpSocket; 2],
    /// The client, once it has spoken, and the host.
    peers: [Option<SocketAddr>; 2],
    /// Each packet with when it is due, and the side that it leaves by.
    in_flight: VecDeque<(Instant, usize, Vec<u8>)>,
    weather: Weather,
    random: u64,
}

impl Relay {
    pub fn new(host: SocketAddr, weather: Weather, seed: u64) -> io::Result<Self> {
        let outward = match host.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let sockets = [UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?, UdpSocket::bind((outward, 0))?];
        sockets.iter().try_for_each(|socket| socket.set_nonblocking(true))?;
        Ok(Self { sockets, peers: [None, Some(host)], in_flight: VecDeque::new(), weather, random: seed })
    }

    /// What the client takes for its host's address.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.sockets[0].local_addr()
    }

    fn is_lost(&mut self) -> bool {
        self.random =
            self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from((self.random >> 32) as u32) < self.weather.loss * f64::from(u32::MAX)
    }

    pub fn pump(&mut self) -> io::Result<()> {
        let (now, mut packet) = (Instant::now(), [0; 1500]);
        for side in 0..2 {
            while let Ok((length, from)) = self.sockets[side].recv_from(&mut packet) {
                if from == *self.peers[side].get_or_insert(from) && !self.is_lost() {
                    self.in_flight.push_back((
                        now + self.weather.round_trip / 2,
                        1 - side,
                        packet[..length].to_vec(),
                    ));
                }
            }
        }
        while let Some((_, side, packet)) = self.in_flight.pop_front_if(|packet| packet.0 <= now) {
            self.peers[side].map(|peer| self.sockets[side].send_to(&packet, peer)).transpose()?;
        }
        Ok(())
    }
}
