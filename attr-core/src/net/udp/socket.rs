//! The socket, and which of its errors matter.

use std::{
    io::{self, ErrorKind},
    net::{SocketAddr, UdpSocket},
};

use renetcode::NETCODE_MAX_PACKET_BYTES;

/// The size asked for each of a socket's buffers. The systems' defaults hold less than one flush.
const BUFFER_BYTES: usize = 4 << 20;
/// The most datagrams that one poll reads, so that a flood cannot hold up the game for good.
const MAX_READS: usize = 1 << 16;

/// Windows' error for a datagram that is larger than the buffer. Other systems cut it short.
const WSAEMSGSIZE: i32 = 10040;
/// Windows' error for an earlier datagram that ran out of hops.
const WSAENETRESET: i32 = 10052;

/// A socket that never blocks. Tests stand in for it. It is no part of the API.
#[doc(hidden)]
#[allow(clippy::missing_errors_doc)]
pub trait Socket: Send + Sync {
    /// As [`UdpSocket::recv_from`].
    fn recv_from(&self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)>;

    /// As [`UdpSocket::send_to`].
    fn send_to(&self, datagram: &[u8], address: SocketAddr) -> io::Result<usize>;
}

impl Socket for UdpSocket {
    fn recv_from(&self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        UdpSocket::recv_from(self, buffer)
    }

    fn send_to(&self, datagram: &[u8], address: SocketAddr) -> io::Result<usize> {
        UdpSocket::send_to(self, datagram, address)
    }
}

pub(super) fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    socket.set_nonblocking(true)?;
    // A system that refuses keeps its default, and more datagrams have to be sent again.
    let options = socket2::SockRef::from(&socket);
    _ = options.set_recv_buffer_size(BUFFER_BYTES);
    _ = options.set_send_buffer_size(BUFFER_BYTES);
    Ok(socket)
}

/// Gives `handle` each datagram that waits, with its sender.
pub(super) fn receive(socket: &dyn Socket, mut handle: impl FnMut(&mut [u8], SocketAddr)) -> io::Result<()> {
    let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
    for _ in 0..MAX_READS {
        match socket.recv_from(&mut buffer) {
            Ok((length, sender)) => handle(&mut buffer[..length], sender),
            Err(error) if error.kind() == ErrorKind::WouldBlock => break,
            Err(error) if is_lost_datagram(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Sends a datagram, or loses it as the network might.
pub(super) fn send(socket: &dyn Socket, datagram: &[u8], address: SocketAddr) -> io::Result<()> {
    match socket.send_to(datagram, address) {
        Err(error) if !is_lost_datagram(&error) => Err(error),
        _ => Ok(()),
    }
}

/// Whether an error is about one datagram, and leaves the socket in working order.
fn is_lost_datagram(error: &io::Error) -> bool {
    // Windows reports `ConnectionReset` when an earlier datagram found nobody listening.
    matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::WouldBlock | ErrorKind::Interrupted)
        || matches!(error.raw_os_error(), Some(WSAEMSGSIZE | WSAENETRESET))
}
