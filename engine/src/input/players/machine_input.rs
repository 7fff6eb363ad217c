//! The input of one machine in an online match, as it is sent and recorded.

use fanlight_render::glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::player::{ActionValue, Device};
use crate::input::devices::Key;

/// Each machine whose input has changed in one tick, with its new input.
pub(crate) type InputChanges = Vec<(u8, MachineInput)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum MachineInput {
    Couch(CouchInput),
    /// The machine has left the match.
    Gone,
}

/// What the players at one machine are doing. It stays the same until it is replaced, apart from its events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CouchInput {
    pub(crate) sources: Vec<SourceInput>,
    /// An event: the text that has been typed into a text field.
    pub(crate) text: String,
    /// An event: the keys that have been pressed to edit a text field.
    pub(crate) keys: Vec<Key>,
}

/// The input of one device, or of one bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceInput {
    /// The number of a gamepad on its machine, or the seat of a bot.
    pub(crate) number: u8,
    pub(crate) device: Device,
    /// An event: the device asks for a seat.
    pub(crate) joins: bool,
    /// The index and the value of each action that is touched.
    pub(crate) actions: Vec<(u16, ActionValue)>,
    pub(crate) mouse: Option<MouseInput>,
}

/// What tells the sources of one machine apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Keyboard(usize),
    Gamepad(u8),
    Bot(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MouseInput {
    /// The bits of the world point that the player is pointing at.
    aim: Option<[u32; 2]>,
    /// In the mouse's counts a second.
    velocity: [i32; 2],
}

impl CouchInput {
    pub(crate) fn forget_events(&mut self) {
        self.text.clear();
        self.keys.clear();
        self.sources.iter_mut().for_each(|source| source.joins = false);
    }

    pub(super) fn find(&self, source: Source) -> Option<&SourceInput> {
        self.sources.iter().find(|input| input.source() == source)
    }
}

impl SourceInput {
    /// Creates the input of a source that is doing nothing.
    #[cfg(feature = "online")]
    pub(crate) fn new(number: usize, device: Device) -> Self {
        Self { number: number as u8, device, joins: false, actions: Vec::new(), mouse: None }
    }

    /// Creates the input of a source whose actions have these `values`.
    #[cfg(feature = "online")]
    pub(super) fn with_values(number: usize, device: Device, values: &[ActionValue]) -> Self {
        let touched = (0..).zip(values.iter().copied()).filter(|(_, value)| *value != ActionValue::default());
        Self { actions: touched.collect(), ..Self::new(number, device) }
    }

    pub(super) fn source(&self) -> Source {
        match self.device.share() {
            Some(share) => Source::Keyboard(share),
            None if self.device == Device::Bot => Source::Bot(self.number.into()),
            None => Source::Gamepad(self.number),
        }
    }
}

impl MouseInput {
    #[cfg(feature = "online")]
    pub(crate) fn new(aim: Option<Vec2>, velocity: IVec2) -> Self {
        Self { aim: aim.map(|aim| aim.to_array().map(f32::to_bits)), velocity: velocity.into() }
    }

    pub(super) fn aim(self) -> Option<Vec2> {
        self.aim.map(|bits| Vec2::from(bits.map(f32::from_bits))).filter(|aim| aim.is_finite())
    }

    pub(super) fn velocity(self) -> Vec2 {
        IVec2::from(self.velocity).as_vec2()
    }
}
