//! The way that packets travel between machines.

use std::{
    fmt, io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
};

/// The port of an address that names none.
const DEFAULT_PORT: u16 = 47810;
const BROADCAST: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::BROADCAST), DEFAULT_PORT);

/// The size of the largest datagram.
const BUFFER_BYTES: usize = 1 << 16;

/// A carrier of packets between machines, such as [`Udp`], Steam's networking or WebRTC.
///
/// Packets may be lost, repeated or reordered, and the engine encrypts them itself. A packet has up to 32 KiB, and in play
/// rarely more than 1,000 bytes. An address is any text. A guest also sends to the other guests, at the addresses from which
/// the host has received their packets.
///
/// A transport must open nothing until [`host`](Self::host), [`join`](Self::join) or [`browse`](Self::browse) is called.
/// Each of those replaces whatever was open.
pub trait Transport: 'static {
    /// Starts to receive at `address`, which is empty if the player has named none. Returns the address that the other
    /// machines should join.
    ///
    /// # Errors
    /// If the address is not valid, or is in use.
    fn host(&mut self, address: &str) -> io::Result<String>;

    /// Prepares to talk to the host at `address`. Returns that address in the form that [`receive`](Self::receive) gives.
    ///
    /// # Errors
    /// If the address is not valid.
    fn join(&mut self, address: &str) -> io::Result<String>;

    /// Prepares to look for hosts nearby. Returns an address that reaches them all, or `None` if there is no such address.
    /// The default is `None`.
    fn browse(&mut self) -> Option<String> {
        None
    }

    /// Sends a packet, with no waiting. A packet that cannot be sent is dropped.
    fn send(&mut self, address: &str, packet: &[u8]);

    /// Returns the sender and the bytes of a packet that has arrived, if any has.
    fn receive(&mut self) -> Option<(String, Vec<u8>)>;

    /// Closes whatever is open.
    fn close(&mut self);
}

/// The [`Transport`] for a local network or the internet. An address is a name or an IP address, with or without a port.
/// The default port is 47810.
#[derive(Default)]
pub struct Udp {
    socket: Option<UdpSocket>,
    buffer: Vec<u8>,
}

impl Udp {
    fn bind(&mut self, address: SocketAddr) -> io::Result<&UdpSocket> {
        self.close();
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        self.buffer.resize(BUFFER_BYTES, 0);
        Ok(self.socket.insert(socket))
    }
}

impl Transport for Udp {
    fn host(&mut self, address: &str) -> io::Result<String> {
        let address = resolve(if address.is_empty() { "0.0.0.0" } else { address })?;
        let mut bound = self.bind(address)?.local_addr()?;
        if bound.ip() == Ipv4Addr::UNSPECIFIED {
            bound.set_ip(own_ip().unwrap_or(bound.ip()));
        }
        Ok(if bound.port() == DEFAULT_PORT { bound.ip().to_string() } else { bound.to_string() })
    }

    fn join(&mut self, address: &str) -> io::Result<String> {
        let host = resolve(address)?;
        let own: IpAddr = match host.ip() {
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        self.bind((own, 0).into())?;
        Ok(host.to_string())
    }

    fn browse(&mut self) -> Option<String> {
        self.bind((Ipv4Addr::UNSPECIFIED, 0).into()).ok()?.set_broadcast(true).ok()?;
        Some(BROADCAST.to_string())
    }

    fn send(&mut self, address: &str, packet: &[u8]) {
        if let (Some(socket), Ok(address)) = (&self.socket, address.parse::<SocketAddr>()) {
            socket.send_to(packet, address).ok();
        }
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        loop {
            match self.socket.as_ref()?.recv_from(&mut self.buffer) {
                Ok((length, sender)) => return Some((sender.to_string(), self.buffer[..length].into())),
                // Windows reports here, once each, the packets that were sent to a closed port.
                Err(error) if error.kind() == io::ErrorKind::ConnectionReset => {}
                Err(_) => return None,
            }
        }
    }

    fn close(&mut self) {
        self.socket = None;
    }
}

impl fmt::Debug for Udp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Udp").field("socket", &self.socket).finish_non_exhaustive()
    }
}

/// Looks an address up. A name that has both kinds of address gives the IPv4 one, which is what a host has by default.
fn resolve(address: &str) -> io::Result<SocketAddr> {
    let has_port = address.contains(':') && address.parse::<IpAddr>().is_err();
    let found = if has_port { address.to_socket_addrs() } else { (address, DEFAULT_PORT).to_socket_addrs() };
    found?.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| io::ErrorKind::NotFound.into())
}

/// Returns this machine's address on the local network. Connecting only chooses a route, and sends nothing.
fn own_ip() -> io::Result<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.set_broadcast(true)?;
    socket.connect(BROADCAST)?;
    Ok(socket.local_addr()?.ip())
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn an_address_may_lack_its_port() {
        let resolved =
            ["127.0.0.1", "127.0.0.1:9", "::1", "[::1]:9"].map(|it| resolve(it).unwrap().to_string());
        assert_eq!(resolved, ["127.0.0.1:47810", "127.0.0.1:9", "[::1]:47810", "[::1]:9"]);
        assert!(resolve("127.0.0.1:port").is_err());
    }
}
