//! A transport with limits on what it takes in.

use std::iter;

use super::{packet::MOST_PACKET_BYTES, transport::Transport};

/// The most packets that are read in one tick. The system drops what does not fit its own buffer.
const MOST_PACKETS: usize = 256;

/// A transport, and a count of the bytes that it has sent.
pub(crate) struct Link {
    pub(in crate::online) transport: Box<dyn Transport>,
    pub(in crate::online) sent_bytes: u64,
}

impl Link {
    pub(crate) fn new(transport: Box<dyn Transport>) -> Self {
        Self { transport, sent_bytes: 0 }
    }

    pub(in crate::online) fn send(&mut self, address: &str, packet: &[u8]) {
        self.sent_bytes += packet.len() as u64;
        self.transport.send(address, packet);
    }

    /// Returns the sender and the bytes of each packet that has arrived, apart from those that are too large.
    pub(in crate::online) fn receive(&mut self) -> Vec<(String, Vec<u8>)> {
        let arrived = iter::from_fn(|| self.transport.receive()).take(MOST_PACKETS);
        arrived.filter(|(_, packet)| packet.len() <= MOST_PACKET_BYTES).collect()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.transport.close();
    }
}
