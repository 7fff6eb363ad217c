use std::sync::Arc;

use fanlight_render::{Color, glam::Vec2};
use serde::{Deserialize, Serialize};

use super::{
    action::{Action, Button, Declaration, Declared, SHARES},
    bindings::{Overrides, Profile},
    player::{ActionValue, Device, Pilot, Player, Seat, store},
};
use crate::input::devices::{Control, KeyNames, MouseButton, PadFamily};

/// Far apart in hue, and then in lightness.
const COLORS: [u32; Players::SEATS] = [
    0xff5d73, 0x4cc9f0, 0xffc145, 0xc08bff, 0x6ee07a, 0xff8c42, 0xff8fd8, 0x5f8bff, 0xd4f25a, 0x2fd6b5,
    0xf2f2f2, 0xc9986b, 0xd9404f, 0x9fb3c8, 0x8a5cf0, 0x3f9e57,
];
const LONGEST_NAME: usize = 32;

/// The seats of a game, who is in each, and what they are doing in this tick.
///
/// `game.players` is the one to change. Every scene has [a copy](crate::generic::SceneIn::players) to read.
#[derive(Clone, Debug)]
pub struct Players {
    /// As long as the highest seat that has been taken needs.
    seats: Vec<Option<Seat>>,
    pub(super) actions: Arc<Vec<Declared>>,
    pub(crate) overrides: Arc<Overrides>,
    /// The shares of the keyboard whose changed keys are set aside, as they clash with someone else's.
    pub(super) set_aside: Vec<Profile>,
    /// The world point that the player with the mouse is pointing at.
    pub(crate) aim: Option<Vec2>,
    pub(crate) key_names: KeyNames,
    arrivals: u64,
}

/// Something that a device has done to a seat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SeatEvent {
    Joined(usize, Device),
    Disconnected(usize),
    Reclaimed(usize, Device),
    /// The control that a rebinding was waiting for, or `None` if it was canceled.
    Chose(usize, Option<Control>),
}

impl Players {
    /// How many seats there are, numbered from 0.
    pub const SEATS: usize = 16;

    pub(crate) fn new() -> Self {
        Self {
            seats: Vec::new(),
            actions: Arc::new(Declared::for_menus()),
            overrides: Arc::default(),
            set_aside: Vec::new(),
            aim: None,
            key_names: KeyNames::default(),
            arrivals: 0,
        }
    }

    /// Makes an action known, to be given its default controls. Declaring it again starts those afresh.
    ///
    /// # Panics
    /// If an action of another kind has its name.
    pub fn declare<const PARTS: usize>(&mut self, action: Action<PARTS>) -> Declaration<'_, PARTS> {
        let (known, declared) = (self.action_named(action.name()), Declared::new(action));
        let actions = Arc::make_mut(&mut self.actions);
        let index = known.unwrap_or(actions.len());
        actions.extend(known.is_none().then(|| declared.clone()));
        assert!(actions[index].parts.len() == PARTS, "two kinds of action are named {:?}", action.name());
        actions[index] = declared;
        Declaration(&mut actions[index])
    }

    /// The player in `seat`. An empty seat does nothing, and has no device.
    pub fn get(&self, seat: usize) -> Player<'_> {
        Player { players: self, seat }
    }

    /// Everyone who has a seat, in order.
    pub fn iter(&self) -> impl Iterator<Item = Player<'_>> + Clone {
        (0..self.seats.len()).filter(|&seat| self.seats[seat].is_some()).map(|seat| self.get(seat))
    }

    /// Everyone but the bots.
    pub fn people(&self) -> impl Iterator<Item = Player<'_>> + Clone {
        self.iter().filter(|player| !player.is_bot())
    }

    /// The first seat whose player has just pressed `button`.
    pub fn who_pressed(&self, button: Button) -> Option<usize> {
        self.iter().find(|player| player.pressed(button)).map(Player::seat)
    }

    /// Gives the first free seat to a share of the keyboard, from 0 to 3, without waiting for a key.
    /// Gives `None` if the share or every seat is taken.
    pub fn join_keyboard(&mut self, share: usize) -> Option<usize> {
        self.is_share_free(share).then(|| self.join(Device::Keyboard(share as u8)))?
    }

    /// As [`join_keyboard`](Self::join_keyboard), for the first share together with the mouse.
    pub fn join_keyboard_and_mouse(&mut self) -> Option<usize> {
        self.is_share_free(0).then(|| self.join(Device::KeyboardAndMouse))?
    }

    /// Gives the first free seat to a bot, which does what its [`pilot`](Self::pilot) says.
    pub fn add_bot(&mut self) -> Option<usize> {
        self.join(Device::Bot)
    }

    /// The controls of the bot in `seat`, if a bot is there. Work them in [`Phase::Input`](crate::Phase::Input).
    pub fn pilot(&mut self, seat: usize) -> Option<Pilot<'_>> {
        self.get(seat).is_bot().then_some(Pilot { players: self, seat })
    }

    /// Empties a seat, and says whether anyone was in it. Their device can join again.
    pub fn leave(&mut self, seat: usize) -> bool {
        self.seats.get_mut(seat).and_then(Option::take).is_some()
    }

    /// Renames a player. A name is one line of plain text, so control characters and changes of direction
    /// are left out, as is all after 32 characters.
    pub fn set_name(&mut self, seat: usize, name: &str) {
        let is_plain = |character: &char| {
            !character.is_control() && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let name: String = name.chars().filter(is_plain).take(LONGEST_NAME).collect();
        self.seat_mut(seat).into_iter().for_each(|seat| seat.name = name.as_str().into());
    }

    /// Changes a player's color, which starts as their seat's own.
    pub fn set_color(&mut self, seat: usize, color: Color) {
        self.seat_mut(seat).into_iter().for_each(|seat| seat.color = color);
    }

    /// What someone who has no seat can press to take one: each free share's key, then a click if the game
    /// uses the mouse, then a gamepad's button.
    pub fn join_prompts(&self) -> Vec<String> {
        let keys = (0..SHARES).filter_map(|share| self.joining_controls(share).next());
        let click = self.joining_controls(0).find(|control| matches!(control, Control::Mouse(_)));
        let labels = keys.chain(click).map(|control| self.key_names.label(control, PadFamily::default()));
        labels.chain(["a pad's button".to_owned()]).collect()
    }
}

impl Players {
    /// Becomes a clone of `other`, in the memory that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let Self { seats, actions, overrides, set_aside, aim, key_names, arrivals } = other;
        self.key_names.clone_from(key_names);
        self.seats.clone_from(seats);
        self.set_aside.clone_from(set_aside);
        (self.actions, self.overrides) = (Arc::clone(actions), Arc::clone(overrides));
        (self.aim, self.arrivals) = (*aim, *arrivals);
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

    /// Tells whoever is in `seat` from everyone who has been, or is zero.
    pub(crate) fn arrival(&self, seat: usize) -> u64 {
        self.seat(seat).map_or(0, |seat| seat.arrival)
    }

    pub(crate) fn action_named(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name == name)
    }

    pub(crate) fn action_names(&self) -> impl Iterator<Item = &'static str> {
        self.actions.iter().map(|action| action.name)
    }

    /// Of the first `open` seats, the first that is free, or else the first that a bot has.
    pub(super) fn seat_for_newcomer(&self, open: usize) -> Option<usize> {
        let mut seats = 0..open.min(Self::SEATS);
        seats
            .clone()
            .find(|&seat| self.seat(seat).is_none())
            .or_else(|| seats.find(|&seat| self.get(seat).is_bot()))
    }

    /// What takes a seat for this share of the keyboard, if it is free and the game has a use for it.
    pub(super) fn joining_controls(&self, share: usize) -> impl Iterator<Item = Control> {
        let profile = Profile::share(share);
        let own = || self.own_parts().flat_map(|part| self.controls(profile, part));
        let is_offered =
            self.is_share_free(share) && (own().next().is_some() || self.own_parts().next().is_none());
        let click = own()
            .any(|control| matches!(control, Control::Mouse(_)))
            .then_some(Control::Mouse(MouseButton::Left));
        let keys = self.controls(profile, self.part_of(Button::CONFIRM)).iter().copied();
        keys.chain(click).filter(move |&control| is_offered && !self.is_in_use(control, None))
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
    }

    /// The seat, action and value of each that has changed in this tick, among the bots or else the people.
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
        self.seat_mut(seat).into_iter().for_each(|seat| store(&mut seat.now, action, value));
    }

    pub(crate) fn apply(&mut self, event: SeatEvent) {
        match event {
            SeatEvent::Joined(seat, device) if seat < Self::SEATS => self.sit(seat, device),
            SeatEvent::Joined(..) => {}
            SeatEvent::Disconnected(seat) => {
                self.cancel_rebinding(seat);
                self.seat_mut(seat).into_iter().for_each(|seat| seat.is_connected = false);
            }
            SeatEvent::Reclaimed(seat, device) => {
                self.seat_mut(seat)
                    .into_iter()
                    .for_each(|seat| (seat.device, seat.is_connected) = (device, true));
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

    fn is_share_free(&self, share: usize) -> bool {
        share < SHARES && self.seats.iter().flatten().all(|seat| seat.device.share() != Some(share))
    }

    fn join(&mut self, device: Device) -> Option<usize> {
        (0..Self::SEATS).find(|&seat| self.seat(seat).is_none()).inspect(|&seat| self.sit(seat, device))
    }

    fn sit(&mut self, seat: usize, device: Device) {
        self.arrivals += 1;
        self.seats.resize(self.seats.len().max(seat + 1), None);
        self.seats[seat] = Some(Seat {
            arrival: self.arrivals,
            device,
            is_connected: true,
            name: format!("{} {}", if device == Device::Bot { "Bot" } else { "Player" }, seat + 1).into(),
            color: Self::default_color(seat),
            now: Default::default(),
            before: Default::default(),
            piloted: Default::default(),
            rebinding: None,
        });
        self.settle_clashes();
    }
}
