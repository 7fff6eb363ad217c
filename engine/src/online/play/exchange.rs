//! The exchange and the prediction of input, by a session of GGRS.
//!
//! A whole machine is one of GGRS's players. Its input says only what has changed, so the prediction is "no change". The
//! session never holds a game: its requests only rewrite the log of inputs.

use std::{cell::RefCell, mem, rc::Rc, time::Duration};

use ggrs::{
    GgrsRequest, NonBlockingSocket, P2PSession, PlayerType, PredictDefault, SessionBuilder, SessionState,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    base::warning,
    input::players::{CouchInput, InputChanges, MachineInput},
};

/// The size limit of one machine's input in one tick. A player who works two sticks and four buttons takes 45 bytes.
const MOST_INPUT_BYTES: usize = 768;

/// GGRS never drops a machine, since with three or more it may do so at different ticks on each. The group does that.
const NEVER: Duration = Duration::from_secs(1 << 30);

/// The session among some members, from one tick on.
pub(super) struct Exchange {
    session: P2PSession<Config>,
    pub(super) mailbox: Rc<RefCell<Mailbox>>,
    /// The machine of each of the session's players.
    members: Vec<u8>,
    /// The machines that have left the match.
    gone: Vec<u8>,
    local_player: usize,
    pub(super) start: u64,
    pub(super) delay: u8,
    /// The input that has been sampled for the present frame, while the session waits for other machines.
    sampled: Option<WireInput>,
}

/// The session's messages, each with the machine that it is from or for.
#[derive(Default)]
pub(super) struct Mailbox {
    pub(super) incoming: Vec<(u8, ggrs::Message)>,
    pub(super) outgoing: Vec<(u8, ggrs::Message)>,
}

/// What a frame has brought.
pub(super) struct Advance {
    /// The first tick whose input is new or corrected.
    pub(super) first: u64,
    /// The input of that tick and of each later one.
    pub(super) inputs: Vec<InputChanges>,
    /// The number of ticks whose input is real.
    pub(super) confirmed: u64,
}

struct Config;

impl ggrs::Config for Config {
    type Input = WireInput;
    type InputPredictor = PredictDefault;
    type State = ();
    type Address = u8;
}

struct Socket(Rc<RefCell<Mailbox>>);

impl NonBlockingSocket<u8> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, machine: &u8) {
        self.0.borrow_mut().outgoing.push((*machine, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, ggrs::Message)> {
        mem::take(&mut self.0.borrow_mut().incoming)
    }
}

impl Exchange {
    /// Starts a session of the machine `local`, in a match that began with this many `machines`. `members` has a bit for each
    /// machine that is left.
    pub(super) fn new(local: u8, machines: u8, members: u8, start: u64, delay: u8, tick_rate: u32) -> Self {
        let (members, gone): (Vec<u8>, Vec<u8>) =
            (0..machines).partition(|machine| members & 1 << machine != 0);
        let mailbox = Rc::default();

        // GGRS keeps 128 frames, which must hold twice the prediction and the delay.
        let builder = SessionBuilder::new()
            .with_max_prediction_window((tick_rate as usize / 5).clamp(4, 32))
            .with_input_delay(delay.into())
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER)
            .with_fps(tick_rate as usize)
            .and_then(|builder| builder.with_num_players(members.len()));
        let add = |builder: SessionBuilder<Config>, (player, &machine): (usize, &u8)| {
            builder.add_player(
                if machine == local { PlayerType::Local } else { PlayerType::Remote(machine) },
                player,
            )
        };
        let session = builder
            .and_then(|builder| members.iter().enumerate().try_fold(builder, add))
            .and_then(|builder| builder.start_p2p_session(Socket(Rc::clone(&mailbox))))
            .expect("each member is one player");

        let local_player = session.local_player_handles()[0];
        Self { session, mailbox, members, gone, local_player, start, delay, sampled: None }
    }

    /// Handles the session's messages, and runs no frame.
    pub(super) fn poll(&mut self) {
        self.session.poll_remote_clients();
        self.session.events().for_each(drop);
    }

    /// Tries to run a frame. `sample` takes the tick that this machine's input is for, and is called once for each tick.
    pub(super) fn advance(&mut self, sample: impl FnOnce(u64) -> Option<CouchInput>) -> Option<Advance> {
        if self.session.current_state() != SessionState::Running {
            return None;
        }

        let frame = self.session.current_frame();
        let tick = self.tick_of(frame) + u64::from(self.delay);
        let own =
            *self.sampled.get_or_insert_with(|| sample(tick).map(WireInput::encode).unwrap_or_default());
        let requests =
            self.session.add_local_input(self.local_player, own).and_then(|()| self.session.advance_frame());

        let mut first = self.tick_of(frame);
        let mut inputs = Vec::new();
        for request in requests.expect("the session is running, and has its input") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => first = self.tick_of(frame),
                GgrsRequest::AdvanceFrame { inputs: frame } => {
                    inputs.push(
                        self.changes(first + inputs.len() as u64, frame.iter().map(|(input, _)| input)),
                    );
                }
            }
        }

        let end = self.session.current_frame();
        self.sampled.take_if(|_| end > frame);
        Some(Advance { first, inputs, confirmed: self.tick_of(end.min(self.session.confirmed_frame() + 1)) })
    }

    /// Returns how many ticks this machine is ahead of the slowest other one.
    pub(super) fn ticks_ahead(&self) -> i32 {
        self.session.frames_ahead()
    }

    fn tick_of(&self, frame: ggrs::Frame) -> u64 {
        self.start + frame as u64
    }

    /// Returns the input of a tick, from that of each member. The first tick also says who has gone.
    fn changes<'a>(&self, tick: u64, inputs: impl Iterator<Item = &'a WireInput>) -> InputChanges {
        let gone =
            self.gone.iter().filter(|_| tick == self.start).map(|&machine| (machine, MachineInput::Gone));
        let changed = self.members.iter().zip(inputs);
        gone.chain(
            changed.filter_map(|(&machine, input)| Some((machine, MachineInput::Couch(input.decode()?)))),
        )
        .collect()
    }
}

/// A [`CouchInput`] in postcard, or no bytes for no change. GGRS needs a type that is `Copy`.
#[derive(Clone, Copy, PartialEq)]
struct WireInput {
    length: usize,
    bytes: [u8; MOST_INPUT_BYTES],
}

impl WireInput {
    fn encode(mut couch: CouchInput) -> Self {
        loop {
            let mut bytes = [0; MOST_INPUT_BYTES];
            if let Ok(used) = postcard::to_slice(&couch, &mut bytes) {
                return Self { length: used.len(), bytes };
            }

            warning!(
                "this machine's input takes more than {MOST_INPUT_BYTES} bytes, so an action is left out"
            );
            let busiest = couch.sources.iter_mut().max_by_key(|source| source.actions.len());
            busiest.and_then(|source| source.actions.pop()).expect("all but the actions always fits");
        }
    }

    /// Returns `None` for no change, and for bytes that make no sense. Those are the same on every machine.
    fn decode(&self) -> Option<CouchInput> {
        postcard::from_bytes(&self.bytes[..self.length]).ok()
    }
}

impl Default for WireInput {
    fn default() -> Self {
        Self { length: 0, bytes: [0; MOST_INPUT_BYTES] }
    }
}

impl Serialize for WireInput {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        writer.serialize_bytes(&self.bytes[..self.length])
    }
}

impl<'de> Deserialize<'de> for WireInput {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let received = <&[u8]>::deserialize(reader)?;
        let mut input = Self { length: received.len(), ..Self::default() };
        let place = input.bytes.get_mut(..received.len());
        place.ok_or_else(|| serde::de::Error::custom("an input is too long"))?.copy_from_slice(received);
        Ok(input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::random::Rng,
        input::players::{Button, Device, Players, SourceInput, Stick},
    };

    #[test]
    fn an_input_with_any_bytes_changed_is_ignored_or_played_with_no_panic() {
        let source =
            |device| SourceInput { joins: true, actions: vec![(1, [9, -9])], ..SourceInput::new(2, device) };
        let sources =
            [Device::KeyboardAndMouse, Device::Gamepad(Default::default()), Device::Bot].map(source);
        let sound =
            WireInput::encode(CouchInput { sources: sources.into(), text: "é".into(), keys: Vec::new() });

        let mut players = Players::new();
        players.go_online(3, 1);
        let rng = &mut Rng::new(1);
        let mut played = 0;
        for _ in 0..20_000 {
            let mut input = sound;
            (0..=rng.index(3))
                .for_each(|_| input.bytes[rng.index(sound.length)] = (rng.bits() as u8) >> rng.index(8));
            input.length += rng.index(2) * rng.index(30);
            let Some(couch) = input.decode() else { continue };

            players.read_machines(&[(rng.index(3) as u8, MachineInput::Couch(couch))], 16);
            players.read_pilots();
            players.who_pressed(Button::BACK);
            assert!(
                players.iter().all(|it| it.stick(Stick::NAVIGATE).is_finite()
                    && it.pointer().is_none_or(|aim| aim.is_finite()))
            );
            assert!(players.iter().all(|player| !player.is_bot()));
            players.leave(rng.index(16));
            played += 1;
        }
        assert!(played > 2000);
    }
}
