//! Another machine in a match: the channel to it, its last status, and the time that a packet takes.

use std::{collections::VecDeque, time::Duration};

use crate::online::{
    meeting::Contact,
    net::{Link, Message, Packet, Start, Status},
};

/// How long a silent machine is waited for.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long a machine has to set the match up.
const FIRST_PATIENCE: Duration = Duration::from_secs(60);

/// The round trip is the shortest of this many, since a packet may also have waited for a busy machine.
const KEPT_ROUND_TRIPS: usize = 8;
const LEAST_ROUND_TRIPS: usize = 3;

pub(super) struct Peer {
    contact: Contact,
    /// The message that starts the match, on the host until the peer has answered it.
    pub(super) start: Option<Start>,
    /// The newest status, and the time on this machine's clock when it arrived.
    status: Option<(Status, u64)>,
    round_trips: VecDeque<Duration>,
    /// The time for which this machine has listened since the last packet.
    pub(super) silence: Duration,
}

impl Peer {
    pub(super) fn new(contact: Contact) -> Self {
        Self { contact, start: None, status: None, round_trips: VecDeque::new(), silence: Duration::ZERO }
    }

    pub(super) fn machine(&self) -> u8 {
        self.contact.machine
    }

    pub(super) fn status(&self) -> Option<Status> {
        Some(self.status?.0)
    }

    pub(super) fn is_lost(&self) -> bool {
        self.silence > if self.status.is_some() { PATIENCE } else { FIRST_PATIENCE }
    }

    /// Returns `None` until there have been enough to judge by.
    pub(super) fn round_trip(&self) -> Option<Duration> {
        self.round_trips.iter().copied().min().filter(|_| self.round_trips.len() >= LEAST_ROUND_TRIPS)
    }

    pub(super) fn send(&mut self, link: &mut Link, message: &Message) {
        link.send(&self.contact.address, &self.contact.channel.seal(message));
    }

    /// Sends `status` with the echo that this peer needs. A peer that has yet to start is sent the start too.
    pub(super) fn send_status(&mut self, link: &mut Link, status: Status) {
        if let Some(start) = self.start.clone() {
            self.send(link, &Message::Start(start));
        }
        let echo = self.status.map(|(last, arrival)| last.time.saturating_add(status.time - arrival));
        self.send(link, &Message::Status(Status { echo, ..status }));
    }

    /// Returns the message in a packet from this peer. `now` is this machine's clock, in microseconds.
    pub(super) fn receive(&mut self, sender: &str, packet: &Packet, now: u64) -> Option<Message> {
        let message = self.contact.channel.open(packet)?;
        self.silence = Duration::ZERO;

        if let Message::Status(status) = message
            && self.status.is_none_or(|(last, _)| last.time < status.time)
        {
            // The host may know the peer by an address that this machine cannot reach, and a router may change one.
            sender.clone_into(&mut self.contact.address);
            self.start = None;
            self.status = Some((status, now));
            self.round_trips.extend(status.echo.map(|echo| Duration::from_micros(now.saturating_sub(echo))));
            self.round_trips.drain(..self.round_trips.len().saturating_sub(KEPT_ROUND_TRIPS));
        }
        Some(message)
    }
}
