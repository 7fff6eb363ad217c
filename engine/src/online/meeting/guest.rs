//! Joins a host, and waits for the match to start.

use std::time::Duration;

use web_time::Instant;

use super::{
    Contact, Gathering, MOST_MACHINES, Throttle,
    board::{MeetingBoard, MeetingStage},
    problem::Problem,
};
use crate::online::net::{Build, Channel, Link, Message, Offer, Packet, Start};

const CALL_INTERVAL: Duration = Duration::from_millis(150);

/// How long a silent host is waited for. The host may not have started yet, or be setting the match up.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Guest {
    build: Build,
    host: String,
    /// The key exchange, until the host has answered it.
    offer: Option<Offer>,
    channel: Option<Channel>,
    stage: MeetingStage,
    calls: Throttle,
    heard: Instant,
}

impl Guest {
    pub(super) fn open(link: &mut Link, build: Build, address: &str, code: &str) -> Result<Self, Problem> {
        let host = link.transport.join(address.trim());
        Ok(Self {
            build,
            host: host.map_err(|cause| Problem::Address(address.into(), cause.to_string()))?,
            offer: Some(Offer::new(code)),
            channel: None,
            stage: MeetingStage::Connecting,
            calls: Throttle::default(),
            heard: Instant::now(),
        })
    }

    pub(super) fn poll(
        &mut self,
        link: &mut Link,
        board: &mut MeetingBoard,
    ) -> Result<Option<Gathering>, Problem> {
        for (_, bytes) in link.receive() {
            let Some(packet) = Packet::decode(&bytes) else { continue };
            if let Packet::Challenge { offer, answer, proof } = packet
                && let Some(own) = self.offer.take_if(|own| own.bytes == offer)
            {
                self.channel = Some(own.finish(answer, proof).ok_or(Problem::WrongCode)?);
            }

            match self.channel.as_mut().and_then(|channel| channel.open(&packet)) {
                Some(Message::Waiting { present, machines }) => {
                    self.stage = MeetingStage::Waiting { present, machines };
                    self.heard = Instant::now();
                }
                Some(Message::Refused(refusal)) => return Err(Problem::Refused(refusal)),
                Some(Message::Start(start)) => return Ok(self.gather(start)),
                _ => {}
            }
        }

        if self.heard.elapsed() > PATIENCE {
            return Err(Problem::NoAnswer(self.host.clone()));
        }
        if self.calls.allows(CALL_INTERVAL) {
            let knock = self.offer.as_ref().map(|offer| Packet::Knock { offer: &offer.bytes }.encode());
            let hello =
                self.channel.as_mut().map(|channel| channel.seal(&Message::Hello(self.build.clone())));
            knock.or(hello).into_iter().for_each(|packet| link.send(&self.host, &packet));
        }
        board.stage = self.stage.clone();
        Ok(None)
    }

    /// Tells the host not to count on this machine.
    pub(super) fn withdraw(self, link: &mut Link) {
        if let Some(mut channel) = self.channel {
            (0..3).for_each(|_| link.send(&self.host, &channel.seal(&Message::Withdraw)));
        }
    }

    fn gather(&mut self, Start { terms, machine: local, addresses, secret }: Start) -> Option<Gathering> {
        let is_sound =
            (1..=addresses.len()).contains(&local.into()) && addresses.len() < MOST_MACHINES.into();
        let host =
            Contact { machine: 0, address: self.host.clone(), channel: self.channel.take_if(|_| is_sound)? };

        let others = addresses.into_iter().zip(1..).filter(|&(_, machine)| machine != local);
        let others = others.map(|(address, machine)| Contact {
            machine,
            address,
            channel: Channel::new(&secret, local, machine),
        });
        Some(Gathering { local, terms: Some(terms), contacts: [host].into_iter().chain(others).collect() })
    }
}
