//! `--net-delay` and `--net-loss`.

use std::{io, thread, time::Duration};

use web_time::Instant;

use super::transport::Transport;
use crate::{base::random::Rng, platform};

/// A transport that delays and loses the packets that it sends. Each delay varies by a quarter, which reorders packets.
pub(crate) struct PoorLink {
    inner: Box<dyn Transport>,
    delay: Duration,
    /// The share of packets that are lost, from 0 to 1.
    loss: f32,
    rng: Rng,
    /// When each delayed packet is due, its address and its bytes.
    delayed: Vec<(Instant, String, Vec<u8>)>,
}

impl PoorLink {
    pub(crate) fn new(inner: Box<dyn Transport>, milliseconds: u16, percent: u8) -> Self {
        Self {
            inner,
            delay: Duration::from_millis(milliseconds.into()),
            loss: f32::from(percent) / 100.0,
            rng: Rng::new(platform::fresh_seed()),
            delayed: Vec::new(),
        }
    }

    fn send_due(&mut self) {
        let now = Instant::now();
        self.delayed.sort_by_key(|(due, ..)| *due);
        for (_, address, packet) in self.delayed.extract_if(.., |(due, ..)| *due <= now) {
            self.inner.send(&address, &packet);
        }
    }
}

impl Transport for PoorLink {
    fn host(&mut self, address: &str) -> io::Result<String> {
        self.inner.host(address)
    }

    fn join(&mut self, address: &str) -> io::Result<String> {
        self.inner.join(address)
    }

    fn browse(&mut self) -> Option<String> {
        self.inner.browse()
    }

    fn send(&mut self, address: &str, packet: &[u8]) {
        if !self.rng.chance(self.loss) {
            let due = Instant::now() + self.delay.mul_f32(self.rng.range(0.75..1.25));
            self.delayed.push((due, address.into(), packet.into()));
        }
        self.send_due();
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        self.send_due();
        self.inner.receive()
    }

    /// On a real link, the packets that are on their way would still arrive.
    fn close(&mut self) {
        while !self.delayed.is_empty() {
            thread::sleep(Duration::from_millis(1));
            self.send_due();
        }
        self.inner.close();
    }
}
