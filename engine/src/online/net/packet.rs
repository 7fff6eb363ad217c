//! The outer form of a packet, which anyone can read and forge. It is a signature, and then a [`Packet`] in postcard.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The last byte is the version of this form, and of the messages that refuse a guest.
const SIGNATURE: &[u8; 4] = b"FLN\x01";

pub(super) const MOST_PACKET_BYTES: usize = 32 << 10;

/// A stranger's request is padded to this length, which no answer to it exceeds. So a host cannot be used to amplify a
/// flood against a forged sender.
const REQUEST_BYTES: usize = 256;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::online) enum Packet<'a> {
    /// Asks for the hosts of a game, by the hash of its title.
    Probe([u8; 8]),
    /// A host's answer to a probe.
    Listing(Listing<&'a str>),
    /// A guest's half of the key exchange.
    Knock { offer: &'a [u8] },
    /// A host's half of the key exchange, and its proof that it has the same code.
    Challenge { offer: &'a [u8], answer: &'a [u8], proof: [u8; 16] },
    /// An encrypted and authenticated [`Message`](super::Message).
    Sealed { channel: u32, counter: u64, bytes: &'a [u8] },
}

/// What a host says of itself to the local network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::online) struct Listing<Name = String> {
    /// The name of the host's first player.
    pub(in crate::online) name: Name,
    pub(in crate::online) present: u8,
    pub(in crate::online) machines: u8,
}

pub(in crate::online) fn title_hash(title: &str) -> [u8; 8] {
    *Sha256::digest(title).first_chunk().expect("a hash has 32 bytes")
}

impl<'a> Packet<'a> {
    pub(in crate::online) fn encode(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, SIGNATURE.to_vec()).expect("a packet is plain data");
        bytes.resize(bytes.len().max(self.least_bytes()), 0);
        bytes
    }

    /// Returns `None` for bytes that are no packet. Nothing is allocated.
    pub(in crate::online) fn decode(bytes: &'a [u8]) -> Option<Self> {
        let packet: Self = postcard::from_bytes(bytes.strip_prefix(SIGNATURE)?).ok()?;
        (bytes.len() >= packet.least_bytes()).then_some(packet)
    }

    fn least_bytes(&self) -> usize {
        if matches!(self, Self::Probe(_) | Self::Knock { .. }) { REQUEST_BYTES } else { 0 }
    }
}
