//! The seats of a game, and players joining and leaving them.

use std::sync::Arc;

use fanlight_render::{Color, glam::Vec2};
use serde::{Deserialize, Serialize};

use super::{
    action::{Action, Button, Declaration, Declared, SHARES},
    bindings::{Overrides, Profile},
    machines::Machines,
    player::{ActionValue, Device, Pilot, Player, Seat, store},
};
use crate::{
    input::devices::{Control, KeyNames, MouseButton, PadFamily},
    language::Translator,
};

/// The default color of each seat. The first colors differ in hue, and the later ones also in lightness.
const COLORS: [u32; Players::SEATS] = [
    0xff5d73, 0x4cc9f0, 0xffc145, 0xc08bff, 0x6ee07a, 0xff8c42, 0xff8fd8, 0x5f8bff, 0xd4f25a, 0x2fd6b5,
    0xf2f2f2, 0xc9986b, 0xd9404f, 0x9fb3c8, 0x8a5cf0, 0x3f9e57,
];
const LONGEST_NAME: usize = 32;

/// The seats of a game, the player in each seat, and each player's input in this tick.
///
/// Change the players through `game.players`. Every scene has [a read-only copy](crate::generic::SceneIn::players).
#[derive(Clone, Debug)]
pub struct Players {
    /// The seats, up to the highest that has ever been taken.
    pub(super) seats: Vec<Option<Seat>>,
    pub(super) actions: Arc<Vec<Declared>>,
    pub(crate) overrides: Arc<Overrides>,
    /// The keyboard shares whose changed keys are ignored, because they conflict with another player's keys.
    pub(super) set_aside: Vec<Profile>,
    /// The world point that the player with the mouse is pointing at.
    pub(crate) aim: Option<Vec2>,
    /// The mouse's counts a second in this tick, or zero while the mouse is operating a menu.
    pub(crate) mouse_velocity: Vec2,
    pub(crate) key_names: KeyNames,
    /// A bit for each seat that is editing a text field, which hides the seat's menu actions from the game.
    pub(crate) editing: u16,
    pub(super) translator: Translator,
    pub(super) arrivals: u64,
    /// The machines of an online match.
    pub(super) machines: Option<Arc<Machines>>,
}

/// A change to a seat that a device caused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SeatEvent {
    Joined(usize, Device),
    Disconnected(usize),
    Reclaimed(usize, Device),
    /// The control that a rebinding was waiting for, or `None` if it was canceled.
    Chose(usize, Option<Control>),
}

impl Players {
    /// The number of seats. Seats are numbered from 0.
    pub const SEATS: usize = 16;

    pub(crate) fn new() -> Self {
        Self {
            seats: Vec::new(),
            actions: Arc::new(Declared::for_menus()),
            overrides: Arc::default(),
            set_aside: Vec::new(),
            aim: None,
            mouse_velocity: Vec2::ZERO,
            key_names: KeyNames::default(),
            editing: 0,
            translator: Translator::default(),
            arrivals: 0,
            machines: None,
        }
    }

    /// Adds an action to the game, and returns a builder for its default controls.
    ///
    /// Declaring an action again clears its default controls.
    ///
    /// # Panics
    /// If an action of another kind has the same name.
    pub fn declare<const PARTS: usize>(&mut self, action: Action<PARTS>) -> Declaration<'_, PARTS> {
        let known = self.action_named(action.name());
        let declared = Declared::new(action);
        let actions = Arc::make_mut(&mut self.actions);
        let index = known.unwrap_or(actions.len());
        if known.is_none() {
            actions.push(declared.clone());
        }
        assert!(actions[index].parts.len() == PARTS, "two kinds of action are named {:?}", action.name());
        actions[index] = declared;
        Declaration(&mut actions[index])
    }

    /// Returns the player in `seat`. An empty seat has no device, and all its actions read as untouched.
    pub fn get(&self, seat: usize) -> Player<'_> {
        Player { players: self, seat }
    }

    /// Returns every seated player, bots included, in seat order.
    pub fn iter(&self) -> impl Iterator<Item = Player<'_>> + Clone {
        (0..self.seats.len()).filter(|&seat| self.seats[seat].is_some()).map(|seat| self.get(seat))
    }

    /// Returns every seated player who is not a bot, in seat order.
    pub fn people(&self) -> impl Iterator<Item = Player<'_>> + Clone {
        self.iter().filter(|player| !player.is_bot())
    }

    /// Returns the first seat whose player pressed `button` in this tick.
    pub fn who_pressed(&self, button: Button) -> Option<usize> {
        self.iter().find(|player| player.pressed(button)).map(Player::seat)
    }

    /// Seats keyboard share number `share`, from 0 to 3, in the first free seat, without waiting for a key press.
    ///
    /// Returns the seat, or `None` if the share is in use or every seat is taken.
    pub fn join_keyboard(&mut self, share: usize) -> Option<usize> {
        self.is_share_free(share).then(|| self.join(Device::Keyboard(share as u8)))?
    }

    /// Seats the keyboard's first share and the mouse in the first free seat, without waiting for a key press.
    ///
    /// Returns the seat, or `None` if the share is in use or every seat is taken.
    pub fn join_keyboard_and_mouse(&mut self) -> Option<usize> {
        self.is_share_free(0).then(|| self.join(Device::KeyboardAndMouse))?
    }

    /// Seats a bot in the first free seat. The game controls the bot through its [`pilot`](Self::pilot).
    ///
    /// Returns the seat, or `None` if every seat is taken.
    pub fn add_bot(&mut self) -> Option<usize> {
        self.join(Device::Bot)
    }

    /// Returns the controls of the bot in `seat`, if a bot is there. Set them in [`Phase::Input`](crate::Phase::Input).
    pub fn pilot(&mut self, seat: usize) -> Option<Pilot<'_>> {
        self.get(seat).is_bot().then_some(Pilot { players: self, seat })
    }

    /// Empties a seat, and returns whether it was taken. The player's device can join again.
    pub fn leave(&mut self, seat: usize) -> bool {
        self.seats.get_mut(seat).and_then(Option::take).is_some()
    }

    /// Renames the player in `seat`.
    ///
    /// A name is one line of plain text. Control characters and text direction marks are removed, and the name is cut
    /// to 32 characters.
    pub fn set_name(&mut self, seat: usize, name: &str) {
        if let Some(seat) = self.seat_mut(seat) {
            seat.name = plain_name(name).into();
            seat.is_named = true;
        }
    }

    /// Sets the color of the player in `seat`. Each seat has a different default color.
    pub fn set_color(&mut self, seat: usize, color: Color) {
        if let Some(seat) = self.seat_mut(seat) {
            seat.color = color;
        }
    }

    /// Returns the names of the controls that a new player can press to join.
    ///
    /// The list has the key of each free keyboard share, then a click if the game uses the mouse, then a gamepad's
    /// button.
    pub fn join_prompts(&self) -> Vec<String> {
        let keys = (0..SHARES).filter_map(|share| self.joining_controls(share).next());
        let click = self.joining_controls(0).find(|control| matches!(control, Control::Mouse(_)));
        let labels = keys.chain(click).map(|control| self.label(control, PadFamily::default()));
        labels.chain([self.translator.text("control-any-pad-button")]).collect()
    }
}

impl Players {
    /// Copies `other` into `self`, reusing allocated memory.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let Self {
            seats,
            actions,
            overrides,
            set_aside,
            aim,
            mouse_velocity,
            key_names,
            editing,
            translator,
            arrivals,
            machines,
        } = other;
        self.editing = *editing;
        self.mouse_velocity = *mouse_velocity;
        self.translator = translator.clone();
        self.key_names.clone_from(key_names);
        self.seats.clone_from(seats);
        self.set_aside.clone_from(set_aside);
        self.actions = Arc::clone(actions);
        self.overrides = Arc::clone(overrides);
        self.aim = *aim;
        self.arrivals = *arrivals;
        self.machines.clone_from(machines);
    }

    /// Returns the seat of the player who has this machine's mouse.
    pub(crate) fn mouse_seat(&self) -> Option<usize> {
        let with_mice = self.iter().filter(|player| player.device() == Some(Device::KeyboardAndMouse));
        with_mice.map(Player::seat).find(|&seat| !self.is_remote(seat))
    }

    pub(crate) fn translator(&self) -> &Translator {
        &self.translator
    }

    /// Changes the language, and with it the names of the players who have not been given one.
    pub(crate) fn set_translator(&mut self, translator: Translator) {
        self.translator = translator;
        for (number, seat) in self.seats.iter_mut().enumerate() {
            if let Some(seat) = seat.as_mut().filter(|seat| !seat.is_named) {
                seat.name = default_name(&self.translator, number, seat.device);
            }
        }
    }

    /// Gives the player in `seat` the default name again.
    pub(crate) fn forget_name(&mut self, seat: usize) {
        if let Some(Some(data)) = self.seats.get_mut(seat) {
            (data.name, data.is_named) = (default_name(&self.translator, seat, data.device), false);
        }
    }

    pub(super) fn seat(&self, seat: usize) -> Option<&Seat> {
        self.seats.get(seat)?.as_ref()
    }

    pub(super) fn seat_mut(&mut self, seat: usize) -> Option<&mut Seat> {
        self.seats.get_mut(seat)?.as_mut()
    }

    pub(crate) fn default_color(seat: usize) -> Color {
        Color::hex(COLORS[seat % Self::SEATS])
    }

    /// A number that differs for every player who has ever joined, or zero for an empty seat.
    pub(crate) fn arrival(&self, seat: usize) -> u64 {
        self.seat(seat).map_or(0, |seat| seat.arrival)
    }

    pub(crate) fn action_named(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name == name)
    }

    pub(crate) fn action_names(&self) -> impl Iterator<Item = &'static str> {
        self.actions.iter().map(|action| action.name)
    }

    /// Returns the first free seat among the first `open` seats, or else the first of those seats that has a bot.
    pub(super) fn seat_for_newcomer(&self, open: usize) -> Option<usize> {
        let mut seats = 0..open.min(Self::SEATS);
        seats
            .clone()
            .find(|&seat| self.seat(seat).is_none())
            .or_else(|| seats.find(|&seat| self.get(seat).is_bot()))
    }

    /// Returns the controls that join with this keyboard share. There are none if the share is taken or has no keys.
    /// Online, a share that is taken on one machine is free on another.
    pub(super) fn joining_controls(&self, share: usize) -> impl Iterator<Item = Control> {
        let profile = Profile::share(share);
        let own = || self.own_parts().flat_map(|part| self.controls(profile, part));
        let is_offered = (self.is_online() || self.is_share_free(share))
            && (own().next().is_some() || self.own_parts().next().is_none());

        let click = own()
            .any(|control| matches!(control, Control::Mouse(_)))
            .then_some(Control::Mouse(MouseButton::Left));
        let keys = self.controls(profile, self.part_of(Button::CONFIRM)).iter().copied();
        keys.chain(click)
            .filter(move |&control| is_offered && (self.is_online() || !self.is_in_use(control, None)))
    }

    #[track_caller]
    pub(super) fn index_of<const PARTS: usize>(&self, action: Action<PARTS>) -> usize {
        let index =
            self.action_named(action.name()).filter(|&index| self.actions[index].parts.len() == PARTS);
        let Some(index) = index else {
            panic!("the action {:?} has not been declared: call `game.players.declare`", action.name())
        };
        index
    }

    pub(crate) fn begin_tick(&mut self) {
        self.settle_clashes();
        self.seats.iter_mut().flatten().for_each(|seat| seat.before.clone_from(&seat.now));
    }

    /// Makes each bot's actions what its pilot has set.
    pub(crate) fn read_pilots(&mut self) {
        let bots = self.seats.iter_mut().flatten().filter(|seat| seat.device == Device::Bot);
        bots.for_each(|seat| seat.now.clone_from(&seat.piloted));
        if self.is_online() {
            self.read_dealt_bots();
        }
    }

    /// Returns the seat, index and value of each action that changed in this tick, for the bots or else for the people.
    pub(crate) fn changes(&self, of_bots: bool) -> Vec<(usize, usize, ActionValue)> {
        let mut changes = Vec::new();
        for number in self.iter().filter(|player| player.is_bot() == of_bots).map(Player::seat) {
            let Some(Seat { now, before, .. }) = self.seat(number) else { continue };
            let changed = (0..)
                .zip(now)
                .filter(|&(action, now)| *now != before.get(action).copied().unwrap_or_default());
            changes.extend(changed.map(|(action, &value)| (number, action, value)));
        }
        changes
    }

    pub(crate) fn set_value(&mut self, seat: usize, action: usize, value: ActionValue) {
        if let Some(seat) = self.seat_mut(seat) {
            store(&mut seat.now, action, value);
        }
    }

    pub(crate) fn apply(&mut self, event: SeatEvent) {
        match event {
            SeatEvent::Joined(seat, device) if seat < Self::SEATS => self.sit(seat, device),
            SeatEvent::Joined(..) => {}
            SeatEvent::Disconnected(seat) => {
                self.cancel_rebinding(seat);
                if let Some(seat) = self.seat_mut(seat) {
                    seat.is_connected = false;
                }
            }
            SeatEvent::Reclaimed(seat, device) => {
                if let Some(seat) = self.seat_mut(seat) {
                    seat.device = device;
                    seat.is_connected = true;
                }
            }
            SeatEvent::Chose(seat, control) => {
                if let Some((part, control)) =
                    self.seat_mut(seat).and_then(|seat| seat.rebinding.take()).zip(control)
                {
                    self.bind(seat, &part, control);
                }
            }
        }
    }

    /// Online, the share is the host's.
    fn is_share_free(&self, share: usize) -> bool {
        let mut typists = self.iter().filter(|player| player.device().and_then(Device::share) == Some(share));
        share < SHARES
            && typists.all(|player| self.machine_of(player.seat()).is_some_and(|machine| machine != 0))
    }

    pub(super) fn join(&mut self, device: Device) -> Option<usize> {
        let seat = (0..Self::SEATS).find(|&seat| self.seat(seat).is_none())?;
        self.sit(seat, device);
        Some(seat)
    }

    fn sit(&mut self, seat: usize, device: Device) {
        self.arrivals += 1;
        self.seats.resize(self.seats.len().max(seat + 1), None);
        self.seats[seat] = Some(Seat {
            arrival: self.arrivals,
            device,
            is_connected: true,
            name: default_name(&self.translator, seat, device),
            is_named: false,
            color: Self::default_color(seat),
            now: Default::default(),
            before: Default::default(),
            piloted: Default::default(),
            rebinding: None,
        });
        self.settle_clashes();
    }
}

fn default_name(translator: &Translator, seat: usize, device: Device) -> Arc<str> {
    let id = if device == Device::Bot { "ui-bot" } else { "ui-player" };
    translator.text_with(id, [("number", seat + 1)]).into()
}

impl Players {
    /// Takes the seats and the actions of `earlier`, and keeps the user's bindings, language and keyboard layout.
    ///
    /// Each person's actions keep their present values, so that a held button is not pressed again in the next tick.
    pub(crate) fn restore(&mut self, earlier: Self) {
        let present = std::mem::replace(self, earlier);
        for (seat, present) in self.seats.iter_mut().zip(present.seats) {
            if let Some((seat, present)) = seat.as_mut().zip(present)
                && seat.arrival == present.arrival
                && seat.device != Device::Bot
            {
                seat.now = present.now;
            }
        }
        self.overrides = present.overrides;
        self.set_aside = present.set_aside;
        self.key_names = present.key_names;
        self.translator = present.translator;
    }
}

/// Returns `name` as one short line of plain text.
pub(crate) fn plain_name(name: &str) -> String {
    let is_plain = |character: &char| {
        !character.is_control() && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    name.chars().filter(is_plain).take(LONGEST_NAME).collect()
}
