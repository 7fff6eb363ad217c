//! One player: reading the player's input, and controlling a bot.

use std::{fmt, sync::Arc};

use fanlight_render::{Color, glam::Vec2};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    action::{Action, ActionPart, Axis, Button, Declared, SHARES, Stick},
    machine_input::MouseInput,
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

/// The source of a seat's input. In a replay, each seat reports the device that was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Device {
    /// A gamepad, with the family that names its buttons.
    Gamepad(PadFamily),
    /// One of the four shares of the keyboard, numbered from 0. Each share is the set of keys that one player uses.
    Keyboard(u8),
    /// The keyboard's first share, and the mouse.
    KeyboardAndMouse,
    /// A bot, which the game's code controls through a [`Pilot`].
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
            Control::MouseMotion => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub(super) arrival: u64,
    pub(super) device: Device,
    pub(super) is_connected: bool,
    pub(super) name: Arc<str>,
    /// Whether the game has set the name, which then no longer follows the language.
    pub(super) is_named: bool,
    pub(super) color: Color,
    /// The value of each action, by index. An action beyond the end of the list is untouched.
    pub(super) now: SmallVec<[ActionValue; 16]>,
    pub(super) before: SmallVec<[ActionValue; 16]>,
    /// The values that a bot's pilot has set, which become the next tick's input.
    pub(super) piloted: SmallVec<[ActionValue; 16]>,
    /// The name of the action part that is waiting for a control to be bound.
    pub(super) rebinding: Option<Arc<str>>,
}

/// One player's identity and input in this tick. A person, a bot and a replay are all read in the same way.
///
/// Reading an action that has not been declared panics.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub(super) players: &'a Players,
    pub(super) seat: usize,
}

/// # Identity
impl<'a> Player<'a> {
    /// Returns the number of the player's seat, from 0.
    pub fn seat(self) -> usize {
        self.seat
    }

    /// Returns the player's device, or `None` if the seat is empty.
    pub fn device(self) -> Option<Device> {
        Some(self.data()?.device)
    }

    /// Whether the player is a bot.
    pub fn is_bot(self) -> bool {
        self.device() == Some(Device::Bot)
    }

    /// Whether the player's gamepad has been unplugged, or the player's machine has left an online match.
    ///
    /// The next unseated device to press a button takes over the first disconnected seat.
    pub fn is_disconnected(self) -> bool {
        self.data().is_some_and(|seat| !seat.is_connected)
    }

    /// Whether the player is disconnected for good, because the player's machine has left an online match.
    pub fn is_stranded(self) -> bool {
        self.players.is_stranded(self.seat)
    }

    /// Returns the player's name, which is like "Player 1" or "Bot 2" unless [changed](Players::set_name).
    ///
    /// The name of an empty seat is empty.
    pub fn name(self) -> &'a str {
        self.data().map_or("", |seat| &seat.name)
    }

    /// Returns the player's color. Each seat has a different default, which [`Players::set_color`] replaces.
    pub fn color(self) -> Color {
        self.data().map_or(Players::default_color(self.seat), |seat| seat.color)
    }

    fn data(self) -> Option<&'a Seat> {
        self.players.seat(self.seat)
    }
}

/// # Input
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

    /// Returns the value of `axis`, from -1 to 1.
    #[track_caller]
    pub fn axis(self, axis: Axis) -> f32 {
        self.values(axis)[1].x
    }

    /// Returns the direction of `stick`, with y downward. Its length is at most 1, unless
    /// [the mouse](super::Declaration::mouse_motion) moves it.
    #[track_caller]
    pub fn stick(self, stick: Stick) -> Vec2 {
        let speed = self.mouse_speed(&self.players.actions[self.players.index_of(stick)]);
        let pushed = self.values(stick)[1];
        let velocity = || {
            self.players.machine_mouse(self.seat).map_or(self.players.mouse_velocity, MouseInput::velocity)
        };
        speed.map_or(pushed, |speed| pushed + velocity() / speed)
    }

    /// Returns the speed of the mouse that pushes `action` fully, if this player's mouse moves the action.
    fn mouse_speed(self, action: &Declared) -> Option<f32> {
        action.mouse_speed.filter(|_| self.device() == Some(Device::KeyboardAndMouse))
    }

    /// Returns the world point under the mouse pointer, or `None` if this player does not have the mouse.
    ///
    /// The point is measured through the player's own view, even when the pointer is over another pane.
    pub fn pointer(self) -> Option<Vec2> {
        let aim = self.players.machine_mouse(self.seat).map_or(self.players.aim, MouseInput::aim);
        aim.filter(|_| self.device() == Some(Device::KeyboardAndMouse))
    }

    /// Whether one of the menu buttons went down since the last tick, even if the player is editing a text field.
    pub(crate) fn pressed_in_menu(self, button: Button) -> bool {
        self.values_at(self.players.index_of(button)).map(|value| value.x != 0.0) == [false, true]
    }

    /// Returns the direction of [`Stick::NAVIGATE`], even if the player is editing a text field.
    pub(crate) fn menu_stick(self) -> Vec2 {
        self.values_at(self.players.index_of(Stick::NAVIGATE))[1]
    }

    /// Returns the action's value in the previous tick and in this tick.
    #[track_caller]
    fn values<const PARTS: usize>(self, action: Action<PARTS>) -> [Vec2; 2] {
        let index = self.players.index_of(action);

        // The button that erases a letter must not also close the menu.
        let is_editing = self.seat < Players::SEATS && self.players.editing & 1 << self.seat != 0;
        let is_hidden = is_editing && index < Declared::FOR_MENUS && action.name() != Button::PAUSE.name();
        if is_hidden { [Vec2::ZERO; 2] } else { self.values_at(index) }
    }

    fn values_at(self, index: usize) -> [Vec2; 2] {
        let read = |values: &SmallVec<_>| {
            let value: ActionValue = values.get(index).copied().unwrap_or_default();
            (Vec2::from(value.map(f32::from)) / f32::from(i16::MAX)).clamp_length_max(1.0)
        };
        self.data().map_or([Vec2::ZERO; 2], |seat| [read(&seat.before), read(&seat.now)])
    }
}

/// # Controls
impl<'a> Player<'a> {
    /// Returns the name of the controls for `action` on this player's device, such as "Space", "WASD" or "Left stick".
    ///
    /// The name is empty if the device has no control for the action.
    #[track_caller]
    pub fn prompt<const PARTS: usize>(self, action: Action<PARTS>) -> String {
        self.name_of(&self.prompted_controls(action))
    }

    /// Returns the [shown name](Players::shown_name) and the [prompt](Self::prompt) of each of the game's own actions
    /// that has a control on this player's device.
    pub fn prompts(self) -> impl Iterator<Item = (String, String)> {
        self.prompted_actions().map(move |(name, controls)| (name, self.name_of(&controls)))
    }

    /// Returns the shown name and the prompted controls of each of the game's own actions that has any.
    pub(crate) fn prompted_actions(self) -> impl Iterator<Item = (String, Vec<Control>)> {
        let own =
            self.players.actions[Declared::FOR_MENUS..].iter().map(move |it| (it, self.controls_for(it)));
        own.filter(|(_, controls)| !controls.is_empty())
            .map(move |(it, controls)| (self.players.shown_name_of(it), controls))
    }

    /// Returns the control that a prompt shows for each part of `action`.
    #[track_caller]
    pub(crate) fn prompted_controls<const PARTS: usize>(self, action: Action<PARTS>) -> Vec<Control> {
        self.controls_for(&self.players.actions[self.players.index_of(action)])
    }

    /// Returns the name that the game has set for the player, which is empty if the player has the default name.
    pub(crate) fn given_name(self) -> &'a str {
        self.data().filter(|seat| seat.is_named).map_or("", |seat| &seat.name)
    }

    /// Returns one name for the prompted controls of an action.
    pub(crate) fn name_of(self, controls: &[Control]) -> String {
        match Control::cluster_name(controls) {
            Some(name) => self.players.translate_label(name.into()),
            None => {
                Control::joined_labels(Vec::from_iter(controls.iter().map(|&control| self.label(control))))
            }
        }
    }

    /// Returns the controls that this player has bound to one of the [parts](Players::parts) of an action.
    pub fn controls(self, part: &str) -> Vec<Control> {
        self.players.all_parts().filter(|it| it.name == part).flat_map(|part| self.bound(part)).collect()
    }

    /// Returns the family of the player's gamepad, for [`Control::label`]. Other devices give the default family.
    pub fn family(self) -> PadFamily {
        if let Some(Device::Gamepad(family)) = self.device() { family } else { PadFamily::default() }
    }

    /// Returns the name of the action part that is [waiting for a control](Players::start_rebinding), if any.
    pub fn rebinding(self) -> Option<&'a str> {
        self.data()?.rebinding.as_deref()
    }

    /// Returns the name of a control on this player's pad, or in the user's keyboard layout, in the game's language.
    ///
    /// For example, `Key::W` is "Z" on a French keyboard.
    pub fn label(self, control: Control) -> String {
        self.players.label(control, self.family())
    }

    fn controls_for(self, action: &'a Declared) -> Vec<Control> {
        if self.mouse_speed(action).is_some() {
            return vec![Control::MouseMotion];
        }

        // A player who has the mouse is shown the mouse button in preference to a key.
        let first = |part| self.bound(part).min_by_key(|control| !matches!(control, Control::Mouse(_)));
        action.parts.iter().filter_map(first).collect()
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

/// The controls of a bot, which the game's code sets.
///
/// Values stay as they are set, and take effect when [`Phase::Input`](crate::Phase::Input) next ends. While a replay
/// plays, the recorded values are used.
#[derive(Debug)]
pub struct Pilot<'a> {
    pub(super) players: &'a mut Players,
    pub(super) seat: usize,
}

impl Pilot<'_> {
    /// Presses or releases `button`.
    #[track_caller]
    pub fn set_button(&mut self, button: Button, down: bool) -> &mut Self {
        self.set(button, Vec2::X * f32::from(down))
    }

    /// Sets the value of `axis`, clamped to the range from -1 to 1.
    #[track_caller]
    pub fn set_axis(&mut self, axis: Axis, value: f32) -> &mut Self {
        self.set(axis, Vec2::X * value.clamp(-1.0, 1.0))
    }

    /// Sets the direction of `stick`. A length over 1 is reduced to 1.
    #[track_caller]
    pub fn set_stick(&mut self, stick: Stick, value: Vec2) -> &mut Self {
        self.set(stick, value)
    }

    #[track_caller]
    fn set<const PARTS: usize>(&mut self, action: Action<PARTS>, value: Vec2) -> &mut Self {
        let action = self.players.index_of(action);
        if let Some(seat) = self.players.seat_mut(self.seat) {
            store(&mut seat.piloted, action, to_value(value));
        }
        self
    }
}
