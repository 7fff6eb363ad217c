//! A desktop's gamepads, with their mappings.
//!
//! gilrs-core reads the devices. gilrs itself is not used, because it ignores inverted and half axes in mappings, and finds a
//! mapping only for the exact firmware version.

mod database;
mod inputs;
mod mapping;
mod motors;
mod reader;

use std::thread;

use crossbeam_channel::{Receiver, Sender};
use rustc_hash::FxHashMap;

use self::{
    motors::Motors,
    reader::{Message, PadReader},
};
use crate::input::devices::{InputEvent, PadId, Rumble};

pub(crate) struct Gamepads {
    messages: Receiver<Message>,
    motors: FxHashMap<PadId, Motors>,
    /// Dropping this sender ends the reader's thread.
    _stop: Sender<()>,
}

impl Gamepads {
    /// Starts reading gamepads. The first poll reports the pads that are already plugged in.
    ///
    /// Returns `None` if the system has no way to find pads.
    pub(crate) fn open() -> Option<Self> {
        let (sender, messages) = crossbeam_channel::unbounded();
        let (_stop, stopped) = crossbeam_channel::bounded(0);
        let started = PadReader::new(sender).and_then(|reader| {
            let thread = thread::Builder::new().name("fanlight-pads".into());
            thread.spawn(move || reader.run(&stopped)).map_err(|cause| cause.to_string())
        });
        started.inspect_err(|cause| crate::base::warning!("gamepads will not work: {cause}")).ok()?;
        Some(Self { messages, motors: FxHashMap::default(), _stop })
    }

    pub(crate) fn poll(&mut self, mut report: impl FnMut(InputEvent)) {
        for message in self.messages.try_iter() {
            match message {
                Message::Motors(pad, device) => _ = self.motors.insert(pad, Motors::new(device)),
                Message::Input(event) => {
                    if let InputEvent::PadDisconnected(pad) = event {
                        self.motors.remove(&pad);
                    }
                    report(event);
                }
            }
        }
        self.motors.values_mut().for_each(Motors::update);
    }

    pub(crate) fn rumble(&mut self, rumble: Rumble) {
        if let Some(motors) = self.motors.get_mut(&rumble.pad) {
            motors.add(rumble.strength, rumble.seconds);
        }
    }
}
