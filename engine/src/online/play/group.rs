//! The machines that are in a match, and the ticks that they agree on.
//!
//! When a machine is lost, the others may have different amounts of its input. So each stops, and says how many ticks it
//! has confirmed. Once all name the same members, they go on from the least of those numbers, in a new session. The
//! first session begins in the same way.

use std::{collections::VecDeque, mem, thread, time::Duration};

use web_time::Instant;

use super::{
    exchange::{Advance, Exchange},
    peer::Peer,
};
use crate::{
    base::warning,
    input::players::CouchInput,
    online::{
        meeting::{Gathering, Throttle},
        net::{Checksum, Link, Message, Packet, Progress, Start, Status, Terms, random_bytes},
    },
};

const STATUS_INTERVAL: Duration = Duration::from_millis(80);

/// A longer gap between two polls was this machine's own stall, and does not count as another's silence.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// A machine that leaves says so this many times, at this interval. After a desync, it goes on until all have answered.
const FAREWELLS: u32 = 5;
const DESYNC_FAREWELLS: u32 = 50;
const FAREWELL_INTERVAL: Duration = Duration::from_millis(20);

/// The longest input delay that is chosen, in ticks.
const MOST_CHOSEN_DELAY: f32 = 6.0;

pub(super) struct Group {
    link: Link,
    local: u8,
    /// The number of machines that the match began with.
    machines: u8,
    /// The other members.
    peers: Vec<Peer>,
    /// The session, or `None` while the members have yet to agree.
    exchange: Option<Exchange>,
    progress: Progress,
    /// The number of ticks that every member has confirmed.
    pub(super) agreed: u64,
    /// The tick after which two machines' checksums have differed.
    desync: Option<u64>,
    fixed_delay: Option<u8>,
    /// The input delay in ticks, and the longest round trip, as of when there were last other members.
    pub(super) link_quality: (u8, Duration),
    epoch: Instant,
    last_poll: Instant,
    statuses: Throttle,
}

impl Group {
    pub(super) fn new(link: Link, gathering: Gathering, terms: Terms, fixed_delay: Option<u8>) -> Self {
        let machines = gathering.machines();
        let Gathering { local, contacts, .. } = gathering;
        let addresses = Vec::from_iter(contacts.iter().map(|contact| contact.address.clone()));

        let mut peers = Vec::from_iter(contacts.into_iter().map(Peer::new));
        let secret = random_bytes();
        for peer in peers.iter_mut().filter(|_| local == 0) {
            peer.start = Some(Start {
                terms: terms.clone(),
                machine: peer.machine(),
                addresses: addresses.clone(),
                secret,
            });
        }

        Self {
            link,
            local,
            machines,
            peers,
            exchange: None,
            progress: Progress { members: (1 << machines) - 1, ..Progress::default() },
            agreed: 0,
            desync: None,
            fixed_delay,
            link_quality: Default::default(),
            epoch: Instant::now(),
            last_poll: Instant::now(),
            statuses: Throttle::default(),
        }
    }

    /// Reads the packets that have arrived.
    pub(super) fn receive(&mut self) {
        let gap = mem::replace(&mut self.last_poll, Instant::now()).elapsed().min(LONGEST_GAP);
        self.peers.iter_mut().for_each(|peer| peer.silence += gap);

        let now = self.clock();
        for (sender, bytes) in self.link.receive() {
            let Some(packet) = Packet::decode(&bytes) else { continue };
            let received = self
                .peers
                .iter_mut()
                .find_map(|peer| Some((peer.machine(), peer.receive(&sender, &packet, now)?)));
            if let Some((machine, Message::Rollback { members, message })) = received
                && let Some(exchange) = self.exchange.as_mut().filter(|_| members == self.progress.members)
            {
                exchange.mailbox.borrow_mut().incoming.push((machine, message));
            }
        }
    }

    /// Starts a session if there is none and the members agree. Returns the tick that it starts at.
    pub(super) fn regroup(&mut self, tick_rate: u32) -> Option<u64> {
        if self.exchange.is_some() {
            return None;
        }

        let Progress { members, confirmed, .. } = self.progress;
        // A peer that has already started has found the least number.
        let start = self
            .reports()
            .map(|report| report.map(|it| it.start.unwrap_or(it.confirmed)))
            .try_fold(confirmed, |least, offer| Some(least.min(offer?)))?
            .max(self.agreed);

        // The delay hides half of the time that an input takes to arrive, and rollback hides the rest.
        let ticks = self.round_trip()?.as_secs_f32() * tick_rate as f32 / 4.0;
        let delay = self.fixed_delay.unwrap_or(ticks.ceil().min(MOST_CHOSEN_DELAY) as u8);

        self.exchange = Some(Exchange::new(self.local, self.machines, members, start, delay, tick_rate));
        self.progress.start = Some(start);
        self.agreed = start;
        Some(start)
    }

    /// Passes the session's messages on, and with `sample` tries to run a frame.
    pub(super) fn exchange(
        &mut self,
        sample: Option<impl FnOnce(u64) -> Option<CouchInput>>,
    ) -> Option<Advance> {
        let exchange = self.exchange.as_mut()?;
        exchange.poll();
        let advance = sample.and_then(|sample| exchange.advance(sample));

        for (machine, message) in exchange.mailbox.borrow_mut().outgoing.drain(..) {
            if let Some(peer) = self.peers.iter_mut().find(|peer| peer.machine() == machine) {
                peer.send(&mut self.link, &Message::Rollback { members: self.progress.members, message });
            }
        }
        advance
    }

    /// Compares this machine's progress with the others', drops those that have gone, and sends a status if one is due.
    ///
    /// # Errors
    /// After a desync, leaves the match and returns the tick by which it had happened.
    pub(super) fn report(
        &mut self,
        confirmed: u64,
        has_quit: bool,
        checksums: &VecDeque<Checksum>,
    ) -> Result<(), u64> {
        if self.exchange.is_some() {
            self.progress.confirmed = confirmed;
            self.progress.has_quit = has_quit;
            self.progress.checksum = checksums.back().copied();
            self.compare(checksums);
        }
        self.desync = self.desync.or_else(|| self.peers.iter().find_map(|peer| peer.status()?.desync));
        if let Some(tick) = self.desync {
            self.leave();
            return Err(tick);
        }

        if let Some(exchange) = self.exchange.as_ref().filter(|_| !self.is_alone()) {
            self.link_quality = (exchange.delay, self.round_trip().unwrap_or_default());
        }
        self.drop_absent_peers();
        if self.statuses.allows(STATUS_INTERVAL) {
            self.send_status(false);
        }
        Ok(())
    }

    /// Tells the other machines that this one is leaving, and closes the link.
    pub(super) fn leave(&mut self) {
        let knows = |peer: &Peer| peer.status().is_some_and(|status| status.is_leaving);
        for sent in 0..if self.desync.is_some() { DESYNC_FAREWELLS } else { FAREWELLS } {
            if self.is_alone() || (sent >= FAREWELLS && self.peers.iter().all(knows)) {
                break;
            }
            self.send_status(true);
            thread::sleep(FAREWELL_INTERVAL);
            self.receive();
        }
        self.peers.clear();
        self.link.transport.close();
    }

    pub(super) fn is_alone(&self) -> bool {
        self.peers.is_empty()
    }

    /// Returns the longest round trip to another member, once all are known.
    fn round_trip(&self) -> Option<Duration> {
        self.peers.iter().try_fold(Duration::ZERO, |longest, peer| Some(longest.max(peer.round_trip()?)))
    }

    pub(super) fn ticks_ahead(&self) -> i32 {
        self.exchange.as_ref().map_or(0, Exchange::ticks_ahead)
    }

    pub(super) fn sent_bytes(&self) -> u64 {
        self.link.sent_bytes
    }

    /// Returns each peer's last progress, or `None` for one that does not have the same members.
    fn reports(&self) -> impl Iterator<Item = Option<Progress>> {
        let report =
            |peer: &Peer| Some(peer.status()?.progress).filter(|it| it.members == self.progress.members);
        self.peers.iter().map(report)
    }

    /// Finds the ticks that every member has confirmed in this session, and any checksum that differs.
    fn compare(&mut self, checksums: &VecDeque<Checksum>) {
        let running = || self.reports().map(|report| report.filter(|it| it.start.is_some()));
        let least =
            running().try_fold(self.progress.confirmed, |least, report| Some(least.min(report?.confirmed)));
        let differs =
            |theirs: &Checksum| checksums.iter().any(|own| own.ticks == theirs.ticks && own != theirs);
        let different = running().filter_map(|report| report?.checksum).find(differs);

        // A game that quits has its last checksum at a tick where one that goes on has none.
        let outlasts = |one: Progress, other: Progress| {
            other.has_quit && one.confirmed >= other.confirmed + u64::from(one.has_quit)
        };
        let own = self.progress;
        let uneven = running().flatten().find(|&theirs| outlasts(own, theirs) || outlasts(theirs, own));

        self.desync = different
            .map(|checksum| checksum.ticks)
            .or(uneven.map(|theirs| theirs.confirmed.min(own.confirmed)));
        self.agreed = self.agreed.max(least.unwrap_or(0));
    }

    /// Drops each peer that is silent, is leaving or has dropped this machine, and those that another peer has dropped.
    fn drop_absent_peers(&mut self) {
        let mut members = self.progress.members;
        for peer in &self.peers {
            let bit = 1 << peer.machine();
            match peer.status() {
                _ if members & bit == 0 => {}
                Some(status) if status.is_leaving => members &= !bit,
                _ if peer.is_lost() => {
                    warning!(
                        "machine {} no longer answers, and the match goes on without it",
                        peer.machine() + 1
                    );
                    members &= !bit;
                }
                Some(status) if status.progress.members & 1 << self.local == 0 => members &= !bit,
                Some(status) => members &= status.progress.members,
                None => {}
            }
        }

        if members != self.progress.members {
            self.peers.retain(|peer| members & 1 << peer.machine() != 0);
            self.progress.members = members;
            self.progress.start = None;
            self.exchange = None;
        }
    }

    fn send_status(&mut self, is_leaving: bool) {
        let status = Status {
            time: self.clock(),
            echo: None,
            progress: self.progress,
            is_leaving,
            desync: self.desync,
        };
        self.peers.iter_mut().for_each(|peer| peer.send_status(&mut self.link, status));
    }

    /// Returns the microseconds since the match began.
    fn clock(&self) -> u64 {
        self.epoch.elapsed().as_micros() as u64
    }
}

/// A match that ends with an error or a panic is left too, so that no one waits for it.
impl Drop for Group {
    fn drop(&mut self) {
        self.leave();
    }
}
