//! One seat, to read or to drive.

use std::{fmt, sync::Arc};

use fanlight_render::{Color, glam::Vec2};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    action::{Action, ActionPart, Axis, Button, Declared, SHARES, Stick},
    seats::Players,
};
use crate::input::devices::{Control, PadFamily};

/// An action's state, in whole numbers so that a replay holds it exactly.
pub(crate) type ActionValue = [i16; 2];

pub(super) fn to_value(vector: Vec2) -> ActionValue {
    (vector.clamp_length_max(1.0) * f32::from(i16::MAX)).to_array().map(|part| part.round() as i16)
}

pub(super) fn store(values: &mut SmallVec<[ActionValue; 16]>, action: usize, value: ActionValue) {
    values.resize(values.len().max(action + 1), ActionValue::default());
    values[action] = value;
}

/// What feeds a seat. A replay feeds each as the device that was recorded did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Device {
    /// A gamepad.
    Gamepad(PadFamily),
    /// A share of the keyboard, from 0 to 3.
    Keyboard(u8),
    /// The keyboard's first share, and the mouse.
    KeyboardAndMouse,
    /// The game's own code, through a [`Pilot`].
    Bot,
}

impl Device {
    pub(crate) fn share(self) -> Option<usize> {
        match self {
            Self::Keyboard(share) => Some(usize::from(share).min(SHARES)),
            Self::KeyboardAndMouse => Some(0),
            Self::Gamepad(_) | Self::Bot => None,
        }
    }

    pub(super) fn has(self, control: Control) -> bool {
        match control {
            Control::Key(_) => self.share().is_some(),
            Control::Mouse(_) => self == Self::KeyboardAndMouse,
            Control::Pad(_) => matches!(self, Self::Gamepad(_)),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub(super) arrival: u64,
    pub(super) device: Device,
    pub(super) is_connected: bool,
    pub(super) name: Arc<str>,
    pub(super) color: Color,
    /// By action. One that is beyond the end is untouched.
    pub(super) now: SmallVec<[ActionValue; 16]>,
    pub(super) before: SmallVec<[ActionValue; 16]>,
    /// Where a bot has put its controls, for the next tick's input.
    pub(super) piloted: SmallVec<[ActionValue; 16]>,
    /// The part that is waiting for a control.
    pub(super) rebinding: Option<Arc<str>>,
}

/// One seat in this tick. It reads the same whether a person, a bot or a replay feeds it.
///
/// Asking about an action that has not been declared panics.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub(super) players: &'a Players,
    pub(super) seat: usize,
}

/// # Who it is
impl<'a> Player<'a> {
    /// Its number, from 0.
    pub fn seat(self) -> usize {
        self.seat
    }

    /// What feeds it, or `None` if it is empty.
    pub fn device(self) -> Option<Device> {
        Some(self.data()?.device)
    }

    /// Whether a bot is in it.
    pub fn is_bot(self) -> bool {
        self.device() == Some(Device::Bot)
    }

    /// Whether its gamepad has been unplugged. The next device to press a button takes the first such seat.
    pub fn is_disconnected(self) -> bool {
        self.data().is_some_and(|seat| !seat.is_connected)
    }

    /// "Player 1" or "Bot 2" unless [changed](Players::set_name), and nothing for an empty seat.
    pub fn name(self) -> &'a str {
        self.data().map_or("", |seat| &seat.name)
    }

    /// Its color.
    pub fn color(self) -> Color {
        self.data().map_or(Players::default_color(self.seat), |seat| seat.color)
    }

    fn data(self) -> Option<&'a Seat> {
        self.players.seat(self.seat)
    }
}

/// # What it is doing
///
/// Each press and each release is seen by exactly one tick.
impl Player<'_> {
    /// Whether `button` is held.
    #[track_caller]
    pub fn is_down(self, button: Button) -> bool {
        self.values(button)[1].x != 0.0
    }

    /// Whether `button` went down since the last tick.
    #[track_caller]
    pub fn pressed(self, button: Button) -> bool {
        self.values(button).map(|value| value.x != 0.0) == [false, true]
    }

    /// Whether `button` came up since the last tick.
    #[track_caller]
    pub fn released(self, button: Button) -> bool {
        self.values(button).map(|value| value.x != 0.0) == [true, false]
    }

    /// From -1 to 1.
    #[track_caller]
    pub fn axis(self, axis: Axis) -> f32 {
        self.values(axis)[1].x
    }

    /// Where `stick` points, with y downward and a length of 1 at most.
    #[track_caller]
    pub fn stick(self, stick: Stick) -> Vec2 {
        self.values(stick)[1]
    }

    /// For the player who has the mouse, the world point that it is on as their own pane would have it,
    /// even when it has strayed into another.
    pub fn pointer(self) -> Option<Vec2> {
        self.players.aim.filter(|_| self.device() == Some(Device::KeyboardAndMouse))
    }

    /// In the tick before, and in this one.
    #[track_caller]
    fn values<const PARTS: usize>(self, action: Action<PARTS>) -> [Vec2; 2] {
        let index = self.players.index_of(action);
        let read = |values: &SmallVec<_>| {
            let value: ActionValue = values.get(index).copied().unwrap_or_default();
            (Vec2::from(value.map(f32::from)) / f32::from(i16::MAX)).clamp_length_max(1.0)
        };
        self.data().map_or([Vec2::ZERO; 2], |seat| [read(&seat.before), read(&seat.now)])
    }
}

/// # Its controls
impl<'a> Player<'a> {
    /// What to call `action` on this player's device: "Space", "Cross", "WASD" or "Left stick". It is empty
    /// if nothing there works it.
    #[track_caller]
    pub fn prompt<const PARTS: usize>(self, action: Action<PARTS>) -> String {
        self.prompt_for(&self.players.actions[self.players.index_of(action)])
    }

    /// The name and the prompt of each of the game's own actions that this player can work.
    pub fn prompts(self) -> impl Iterator<Item = (&'static str, String)> {
        let own = self.players.actions[Declared::FOR_MENUS..].iter();
        own.map(move |action| (action.name, self.prompt_for(action))).filter(|(_, prompt)| !prompt.is_empty())
    }

    /// The controls that work one of the [parts](Players::parts) of an action.
    pub fn controls(self, part: &str) -> Vec<Control> {
        self.players.all_parts().filter(|it| it.name == part).flat_map(|part| self.bound(part)).collect()
    }

    /// The names on its gamepad's buttons, for [`Control::label`].
    pub fn family(self) -> PadFamily {
        if let Some(Device::Gamepad(family)) = self.device() { family } else { PadFamily::default() }
    }

    /// The part that is [waiting for a control](Players::start_rebinding), if one is.
    pub fn rebinding(self) -> Option<&'a str> {
        self.data()?.rebinding.as_deref()
    }

    /// What a control is called on this player's pad, or in the user's keyboard layout: `Key::W` is "Z" on a French keyboard.
    pub fn label(self, control: Control) -> String {
        self.players.key_names.label(control, self.family())
    }

    fn prompt_for(self, action: &'a Declared) -> String {
        // Someone who has the mouse would rather be told of that.
        let first = |part| self.bound(part).min_by_key(|control| !matches!(control, Control::Mouse(_)));
        Control::cluster_label(&Vec::from_iter(action.parts.iter().filter_map(first)), |control| {
            self.label(control)
        })
    }

    pub(super) fn bound(self, part: &'a ActionPart) -> impl Iterator<Item = Control> {
        let controls =
            self.players.profile(self.seat).map_or(&[][..], |profile| self.players.controls(profile, part));
        controls
            .iter()
            .copied()
            .filter(move |&control| self.device().is_some_and(|device| device.has(control)))
    }
}

impl fmt::Debug for Player<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("seat", &self.seat).field("device", &self.device()).finish()
    }
}

/// A bot's hands on its controls. They stay as they are put, and are read when [`Phase::Input`](crate::Phase::Input)
/// next ends. While a replay plays, what was recorded wins.
#[derive(Debug)]
pub struct Pilot<'a> {
    pub(super) players: &'a mut Players,
    pub(super) seat: usize,
}

impl Pilot<'_> {
    /// Holds `button` down, or lets it go.
    #[track_caller]
    pub fn set_button(&mut self, button: Button, down: bool) -> &mut Self {
        self.set(button, Vec2::X * f32::from(down))
    }

    /// Puts `axis` somewhere from -1 to 1.
    #[track_caller]
    pub fn set_axis(&mut self, axis: Axis, value: f32) -> &mut Self {
        self.set(axis, Vec2::X * value.clamp(-1.0, 1.0))
    }

    /// Points `stick`. A length over 1 is cut down to that.
    #[track_caller]
    pub fn set_stick(&mut self, stick: Stick, value: Vec2) -> &mut Self {
        self.set(stick, value)
    }

    #[track_caller]
    fn set<const PARTS: usize>(&mut self, action: Action<PARTS>, value: Vec2) -> &mut Self {
        let action = self.players.index_of(action);
        self.players
            .seat_mut(self.seat)
            .into_iter()
            .for_each(|seat| store(&mut seat.piloted, action, to_value(value)));
        self
    }
}
