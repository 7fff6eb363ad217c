//! Lets guests in, until the match has all its machines.

use std::time::Duration;

use web_time::Instant;

use super::{
    Contact, Gathering, MOST_MACHINES, Throttle,
    board::{MeetingBoard, MeetingStage},
    problem::Problem,
};
use crate::{
    base::warning,
    input::players::plain_name,
    language::Translator,
    online::net::{Build, Channel, Link, Listing, Message, Packet, Refusal, answer_offer, random_bytes},
};

/// The least time between two key exchanges, each of which lets a stranger try one code.
const KNOCK_INTERVAL: Duration = Duration::from_millis(200);

/// The least time between two answers to a probe or to a repeated knock.
const ANSWER_INTERVAL: Duration = Duration::from_millis(10);

/// How long a silent caller is remembered. With the interval between knocks, that limits the number of callers.
const CALLER_LIFE: Duration = Duration::from_secs(30);

/// How long a silent guest still counts as present.
const GUEST_LIFE: Duration = Duration::from_secs(3);

/// The letters of a random code. A power of two makes each equally likely, and none is easily taken for another.
const CODE_LETTERS: &[u8; 16] = b"acdefhkmnprstwxy";
const CODE_LENGTH: usize = 7;

pub(super) struct Host {
    build: Build,
    /// The address that guests should join.
    address: String,
    machines: u8,
    code: String,
    name: String,
    callers: Vec<Caller>,
    knocks: Throttle,
    answers: Throttle,
}

/// A machine that has knocked.
struct Caller {
    address: String,
    offer: Vec<u8>,
    /// The packet that answers the offer.
    challenge: Vec<u8>,
    channel: Channel,
    heard: Instant,
    is_guest: bool,
}

impl Host {
    pub(super) fn open(
        link: &mut Link,
        build: Build,
        address: &str,
        machines: u8,
        code: Option<String>,
        name: String,
    ) -> Result<Self, Problem> {
        let hosted = link.transport.host(address);
        Ok(Self {
            build,
            address: hosted.map_err(|cause| Problem::Address(address.into(), cause.to_string()))?,
            machines: machines.clamp(2, MOST_MACHINES),
            code: code.filter(|code| !code.trim().is_empty()).unwrap_or_else(random_code),
            name: plain_name(&name),
            callers: Vec::new(),
            knocks: Throttle::default(),
            answers: Throttle::default(),
        })
    }

    pub(super) fn poll(&mut self, link: &mut Link, board: &mut MeetingBoard) -> Option<Gathering> {
        for (sender, bytes) in link.receive() {
            let answer = match Packet::decode(&bytes) {
                Some(Packet::Probe(title)) if title == self.build.title => self.list(),
                Some(Packet::Knock { offer }) => self.challenge(&sender, offer),
                Some(sealed @ Packet::Sealed { .. }) => self.greet(&sealed, board),
                _ => None,
            };
            answer.into_iter().for_each(|answer| link.send(&sender, &answer));
        }
        self.callers.retain(|caller| caller.heard.elapsed() < CALLER_LIFE);
        self.callers.iter_mut().for_each(|caller| caller.is_guest &= caller.heard.elapsed() < GUEST_LIFE);

        let present = self.present();
        let Self { address, code, machines, .. } = self;
        board.stage = MeetingStage::Hosting {
            address: address.clone(),
            code: code.clone(),
            present,
            machines: *machines,
        };

        (present == self.machines).then(|| {
            let guests = self.callers.drain(..).filter(|caller| caller.is_guest).zip(1..);
            let contacts = guests.map(|(Caller { address, channel, .. }, machine)| Contact {
                machine,
                address,
                channel,
            });
            Gathering { local: 0, terms: None, contacts: contacts.collect() }
        })
    }

    /// Returns the number of machines that are waiting, with this one.
    fn present(&self) -> u8 {
        self.callers.iter().filter(|caller| caller.is_guest).count() as u8 + 1
    }

    fn list(&mut self) -> Option<Vec<u8>> {
        let listing = Listing { name: self.name.as_str(), present: self.present(), machines: self.machines };
        self.answers.allows(ANSWER_INTERVAL).then(|| Packet::Listing(listing).encode())
    }

    /// Answers a knock. A guest repeats its knock until the answer arrives.
    fn challenge(&mut self, sender: &str, offer: &[u8]) -> Option<Vec<u8>> {
        if let Some(caller) =
            self.callers.iter().find(|caller| caller.address == sender && caller.offer == offer)
        {
            return self.answers.allows(ANSWER_INTERVAL).then(|| caller.challenge.clone());
        } else if !self.knocks.allows(KNOCK_INTERVAL) {
            return None;
        }

        let (answer, channel) = answer_offer(&self.code, offer)?;
        let challenge = Packet::Challenge { offer, answer: &answer, proof: channel.proof }.encode();
        self.callers.push(Caller {
            address: sender.into(),
            offer: offer.into(),
            challenge: challenge.clone(),
            channel,
            heard: Instant::now(),
            is_guest: false,
        });
        Some(challenge)
    }

    /// Answers a caller that has the code.
    fn greet(&mut self, packet: &Packet, board: &mut MeetingBoard) -> Option<Vec<u8>> {
        let present = self.present();
        let mut callers = self.callers.iter_mut().enumerate();
        let (index, message) =
            callers.find_map(|(index, caller)| Some((index, caller.channel.open(packet)?)))?;
        let Message::Hello(build) = message else {
            self.callers.remove(index);
            return None;
        };

        let caller = &mut self.callers[index];
        caller.heard = Instant::now();
        let is_full = !caller.is_guest && present == self.machines;
        let Some(refusal) = self.build.difference(&build).or(is_full.then_some(Refusal::Full)) else {
            caller.is_guest = true;
            return Some(caller.channel.seal(&Message::Waiting { present, machines: self.machines }));
        };

        let problem = Problem::Refused(refusal.clone());
        if board.problem.replace(problem.clone()) != Some(problem.clone()) {
            warning!("{} is refused. {}", caller.address, problem.describe(&Translator::default()));
        }
        Some(caller.channel.seal(&Message::Refused(refusal)))
    }
}

fn random_code() -> String {
    let letter = |byte: u8| char::from(CODE_LETTERS[usize::from(byte) % CODE_LETTERS.len()]);
    random_bytes::<CODE_LENGTH>().into_iter().map(letter).collect()
}
