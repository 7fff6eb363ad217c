//! Looks for hosts on the local network.

use std::{collections::BTreeMap, time::Duration};

use web_time::Instant;

use super::Throttle;
use crate::{
    input::players::plain_name,
    online::net::{Link, Listing, Packet, title_hash},
};

const PROBE_INTERVAL: Duration = Duration::from_millis(700);

/// How long a host stays listed after its last answer.
const LISTING_LIFE: Duration = Duration::from_secs(3);
const MOST_LISTINGS: usize = 16;

pub(super) struct Browser {
    /// The address that reaches every host nearby.
    address: String,
    probe: Vec<u8>,
    probes: Throttle,
    /// Each host's listing and the time of its last answer, by its address.
    hosts: BTreeMap<String, (Listing, Instant)>,
}

impl Browser {
    /// Returns `None` if the transport cannot look for hosts.
    pub(super) fn open(link: &mut Link, title: &str) -> Option<Self> {
        Some(Self {
            address: link.transport.browse()?,
            probe: Packet::Probe(title_hash(title)).encode(),
            probes: Throttle::default(),
            hosts: BTreeMap::new(),
        })
    }

    /// Returns the address and the listing of each host that has lately answered.
    pub(super) fn poll(&mut self, link: &mut Link) -> Vec<(String, Listing)> {
        if self.probes.allows(PROBE_INTERVAL) {
            link.send(&self.address, &self.probe);
        }

        self.hosts.retain(|_, (_, heard)| heard.elapsed() < LISTING_LIFE);
        for (sender, bytes) in link.receive() {
            if let Some(Packet::Listing(Listing { name, present, machines })) = Packet::decode(&bytes)
                && (self.hosts.len() < MOST_LISTINGS || self.hosts.contains_key(&sender))
            {
                self.hosts
                    .insert(sender, (Listing { name: plain_name(name), present, machines }, Instant::now()));
            }
        }
        self.hosts.iter().map(|(address, (listing, _))| (address.clone(), listing.clone())).collect()
    }
}
