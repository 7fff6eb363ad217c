//! Keys from a code, and the authenticated channel between two machines.
//!
//! SPAKE2 turns the code into a strong secret, so that a listener learns nothing and a stranger gets one guess for each
//! knock. HKDF-SHA256 derives a key for each direction. ChaCha20-Poly1305 seals each message, with a counter as its nonce.

use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce, aead::Aead};
use hkdf::Hkdf;
use sha2::Sha256;
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::{message::Message, packet::Packet};

/// A guest's half of a key exchange.
pub(in crate::online) struct Offer {
    exchange: Spake2<Ed25519Group>,
    pub(in crate::online) bytes: Vec<u8>,
}

/// One end of a channel.
pub(in crate::online) struct Channel {
    /// The number by which both ends know the channel.
    pub(in crate::online) id: u32,
    /// A value that only the holders of the channel's secret can compute.
    pub(in crate::online) proof: [u8; 16],
    sealer: ChaCha20Poly1305,
    opener: ChaCha20Poly1305,
    sent: u64,
    /// The highest counter that has been received.
    newest: u64,
    /// Bit `n` says whether the counter `newest - n` has been received.
    received: u128,
}

pub(in crate::online) fn random_bytes<const COUNT: usize>() -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// Returns the password for a code, in which case and surrounding spaces do not count, and the names of the two sides.
fn parties(code: &str) -> (Password, Identity, Identity) {
    (
        Password::new(code.trim().to_lowercase()),
        Identity::new(b"fanlight guest"),
        Identity::new(b"fanlight host"),
    )
}

impl Offer {
    pub(in crate::online) fn new(code: &str) -> Self {
        let (password, guest, host) = parties(code);
        let (exchange, bytes) = Spake2::start_a(&password, &guest, &host);
        Self { exchange, bytes }
    }

    /// Returns the guest's end of the channel, or `None` if the host has another code.
    pub(in crate::online) fn finish(self, answer: &[u8], proof: [u8; 16]) -> Option<Channel> {
        let secret = self.exchange.finish(answer).ok()?;
        Some(Channel::new(&secret, 1, 0)).filter(|channel| channel.proof == proof)
    }
}

/// Returns a host's answer to a guest's offer, and the host's end of the channel.
pub(in crate::online) fn answer_offer(code: &str, offer: &[u8]) -> Option<(Vec<u8>, Channel)> {
    let (password, guest, host) = parties(code);
    let (exchange, answer) = Spake2::<Ed25519Group>::start_b(&password, &guest, &host);
    Some((answer, Channel::new(&exchange.finish(offer).ok()?, 0, 1)))
}

impl Channel {
    /// Creates the end numbered `own` of the channel to the end numbered `other`.
    pub(in crate::online) fn new(secret: &[u8], own: u8, other: u8) -> Self {
        let (low, high) = (own.min(other), own.max(other));
        Self {
            id: u32::from_le_bytes(derive(secret, &[b'i', low, high])),
            proof: derive(secret, &[b'p', low, high]),
            sealer: ChaCha20Poly1305::new(&derive::<32>(secret, &[b'k', own, other]).into()),
            opener: ChaCha20Poly1305::new(&derive::<32>(secret, &[b'k', other, own]).into()),
            sent: 0,
            newest: 0,
            received: 1,
        }
    }

    /// Returns the packet that carries `message`.
    pub(in crate::online) fn seal(&mut self, message: &Message) -> Vec<u8> {
        self.sent += 1;
        let plain = postcard::to_allocvec(message).expect("a message is plain data");
        let bytes = self.sealer.encrypt(&nonce(self.sent), plain.as_slice()).expect("a message is short");
        Packet::Sealed { channel: self.id, counter: self.sent, bytes: &bytes }.encode()
    }

    /// Returns the message in a packet, unless the packet is for another channel, forged, repeated or too old to tell.
    pub(in crate::online) fn open(&mut self, packet: &Packet) -> Option<Message> {
        let &Packet::Sealed { channel, counter, bytes } = packet else { return None };
        let age = self.newest.checked_sub(counter);
        let is_stale = age.is_some_and(|age| age >= u128::BITS.into() || self.received >> age & 1 == 1);
        if channel != self.id || is_stale {
            return None;
        }

        let plain = self.opener.decrypt(&nonce(counter), bytes).ok()?;
        if age.is_none() {
            self.received =
                self.received.unbounded_shl((counter - self.newest).try_into().unwrap_or(u32::MAX));
            self.newest = counter;
        }
        self.received |= 1 << age.unwrap_or(0);
        postcard::from_bytes(&plain).ok()
    }
}

fn derive<const COUNT: usize>(secret: &[u8], label: &[u8]) -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    Hkdf::<Sha256>::new(None, secret).expand(label, &mut bytes).expect("a key is short");
    bytes
}

fn nonce(counter: u64) -> Nonce {
    let mut bytes = [0; 12];
    bytes[..8].copy_from_slice(&counter.to_le_bytes());
    bytes.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;

    fn connect(guest_code: &str, host_code: &str) -> (Option<Channel>, Channel) {
        let offer = Offer::new(guest_code);
        let (answer, host) = answer_offer(host_code, &offer.bytes).unwrap();
        (offer.finish(&answer, host.proof), host)
    }

    fn opens(channel: &mut Channel, bytes: &[u8]) -> bool {
        Packet::decode(bytes).and_then(|packet| channel.open(&packet)).is_some()
    }

    #[test]
    fn only_the_same_code_gives_the_same_keys() {
        assert!(connect("plum", "plug").0.is_none());

        let (guest, mut host) = connect(" Plum", "plum");
        let mut guest = guest.unwrap();
        let packet = guest.seal(&Message::Withdraw);
        let (_, mut other_host) = connect("plum", "plum");
        other_host.id = host.id;
        assert_eq!(
            [&mut other_host, &mut guest, &mut host].map(|end| opens(end, &packet)),
            [false, false, true]
        );
    }

    #[test]
    fn a_packet_is_taken_once_in_any_order_and_never_with_a_bit_changed() {
        let [mut sender, mut receiver] = [Channel::new(b"secret", 1, 2), Channel::new(b"secret", 2, 1)];
        let mut packets = Vec::from_iter((0..1000).map(|_| sender.seal(&Message::Withdraw)));
        let rng = &mut Rng::new(1);
        packets.chunks_mut(100).for_each(|chunk| chunk.sort_by_cached_key(|_| rng.bits()));

        for (number, packet) in packets.iter().enumerate() {
            let mut changed = packet.clone();
            changed[rng.index(packet.len())] ^= 1 << rng.index(8);
            assert!(!opens(&mut receiver, &changed) && opens(&mut receiver, packet));
            assert!(!opens(&mut receiver, &packets[rng.index(number + 1)]));
        }
    }
}
