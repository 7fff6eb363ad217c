//! Assigns real devices to seats, and reads each player's actions from their device.

use fanlight_render::glam::Vec2;

use super::{
    action::{Button, Declared, SHARES, Stick},
    player::{Device, Player, to_value},
    seats::{Players, SeatEvent},
};
use crate::input::devices::{Control, ControlSource, Devices, MouseButton, PadId};

#[derive(Debug, Default)]
pub(crate) struct Seating {
    /// The gamepad of each seat, with the arrival number of the player who holds it.
    pads: [Option<(PadId, u64)>; Players::SEATS],
    /// The controls that a menu is using. The game's own actions read these controls as untouched.
    withheld: Vec<ControlSource>,
    /// The withheld buttons that are down. They stay withheld until they are released, even if the menu closes.
    held: Vec<ControlSource>,
}

/// The players who are using a menu. Each field has a bit for each seat.
#[derive(Clone, Copy, Default)]
pub(crate) struct MenuUsers {
    /// The seats that have a focus in a menu.
    pub(crate) seats: u16,
    /// The seats whose menu has a clickable widget under the mouse.
    pub(crate) pointing: u16,
    /// The seats that are editing a text field.
    pub(crate) editing: u16,
    /// The seats whose keyboard is typing into a text field, so that its keys do nothing else.
    pub(crate) typing: u16,
}

impl Seating {
    /// The gamepad that feeds `seat`.
    pub(crate) fn pad(&self, players: &Players, seat: usize) -> Option<PadId> {
        let (pad, arrival) = (*self.pads.get(seat)?)?;
        (arrival == players.arrival(seat)).then_some(pad)
    }

    pub(crate) fn unplug(&mut self, players: &mut Players, pad: PadId) -> Option<SeatEvent> {
        let seat = self.seat_of(players, pad);
        // That includes a seat which the pad has left, since a restore can bring such a seat back.
        for held in &mut self.pads {
            held.take_if(|(other, _)| *other == pad);
        }

        let event = SeatEvent::Disconnected(seat?);
        players.apply(event);
        Some(event)
    }

    /// Makes the gamepads and the seats agree after a restore. A seat whose gamepad has gone is disconnected, and a gamepad
    /// whose seat has gone is free to take one.
    pub(crate) fn reconcile(&mut self, players: &mut Players) -> Vec<SeatEvent> {
        let mut events = Vec::new();
        for seat in 0..Players::SEATS {
            let player = players.get(seat);
            let needs_pad = matches!(player.device(), Some(Device::Gamepad(_))) && !player.is_disconnected();
            if !needs_pad || self.pad(players, seat).is_none() {
                self.pads[seat] = None;
                events.extend(needs_pad.then_some(SeatEvent::Disconnected(seat)));
            }
        }
        events.iter().for_each(|&event| players.apply(event));
        events
    }

    /// Uses a press to finish a rebinding, to reclaim a disconnected seat, or to take one of the first `open` seats.
    ///
    /// A press that is used in this way does not also trigger an action.
    pub(crate) fn press(
        &mut self,
        players: &mut Players,
        devices: &mut Devices,
        source: ControlSource,
        open: usize,
    ) -> Option<SeatEvent> {
        let event = self.choice(players, source).or_else(|| {
            let device = self.newcomer(players, devices, source)?;
            let waiting = players
                .iter()
                .find(|player| player.is_disconnected())
                .map(|it| SeatEvent::Reclaimed(it.seat(), device));
            waiting.or_else(|| Some(SeatEvent::Joined(players.seat_for_newcomer(open)?, device)))
        })?;

        players.apply(event);
        if let SeatEvent::Joined(seat, _) | SeatEvent::Reclaimed(seat, _) = event {
            self.pads[seat] = source.0.map(|pad| (pad, players.arrival(seat)));
        }
        devices.mute(source);
        Some(event)
    }

    /// Makes the menu buttons read as untouched until they are released, so that the press that closes a menu does not
    /// also act in the game.
    pub(crate) fn mute_menu_buttons(&self, players: &Players, devices: &mut Devices) {
        devices.mute((None, Control::Mouse(MouseButton::Left)));
        for (player, button) in players.people().flat_map(|it| [(it, Button::CONFIRM), (it, Button::BACK)]) {
            let controls = player.bound(players.part_of(button));
            controls.for_each(|control| devices.mute((self.pad(players, player.seat), control)));
        }
    }

    /// Withholds the menu controls of each of the `users` from the game's own actions.
    pub(crate) fn withhold(&mut self, players: &Players, devices: &Devices, users: MenuUsers) {
        self.held.retain(|&source| devices.read(source).1);
        self.withheld.clear();
        for player in players.people().filter(|player| users.seats & 1 << player.seat != 0) {
            let pad = self.pad(players, player.seat);
            let directions = players.actions[players.index_of(Stick::NAVIGATE)].parts.iter();
            self.withheld
                .extend(directions.flat_map(|part| player.bound(part)).map(|control| (pad, control)));

            let buttons =
                [Button::CONFIRM, Button::BACK].into_iter().flat_map(|it| player.bound(players.part_of(it)));
            let is_pointing = users.pointing & 1 << player.seat != 0;
            let click = is_pointing.then_some((None, Control::Mouse(MouseButton::Left)));
            for source in buttons.map(|control| (pad, control)).chain(click) {
                if devices.read(source).1 && !self.held.contains(&source) {
                    self.held.push(source);
                }
            }
        }

        self.withheld.extend(&self.held);
    }

    /// Sets the actions of every human player from that player's controls.
    pub(crate) fn sample(&self, players: &mut Players, devices: &Devices) {
        for seat in 0..Players::SEATS {
            if players.profile(seat).is_some() {
                for action in 0..players.actions.len() {
                    let withheld = if action < Declared::FOR_MENUS { &[][..] } else { &self.withheld };
                    let value = self.read(players.get(seat), &players.actions[action], devices, withheld);
                    players.set_value(seat, action, to_value(value));
                }
            }
        }
    }

    /// Returns the value of `action` for `player`, with the dead zone applied.
    fn read<'a>(
        &self,
        player: Player<'a>,
        action: &'a Declared,
        devices: &Devices,
        withheld: &[ControlSource],
    ) -> Vec2 {
        if player.rebinding().is_some() {
            return Vec2::ZERO;
        }

        let pad = self.pad(player.players, player.seat);
        let levels = |part: usize| {
            let sources = player.bound(&action.parts[part]).map(move |control| (pad, control));
            sources.filter(|source| !withheld.contains(source)).map(|source| devices.read(source))
        };
        let pushed = |part| levels(part).map(|(value, _)| value).fold(0.0, f32::max);

        let raw = match action.parts.len() {
            1 => return Vec2::X * f32::from(levels(0).any(|(_, down)| down)),
            2 => Vec2::X * (pushed(1) - pushed(0)),
            _ => Vec2::new(pushed(3) - pushed(1), pushed(2) - pushed(0)),
        };
        raw.normalize_or_zero() * ((raw.length() - action.dead_zone) / (1.0 - action.dead_zone)).max(0.0)
    }

    fn seat_of(&self, players: &Players, pad: PadId) -> Option<usize> {
        (0..Players::SEATS).find(|&seat| self.pad(players, seat) == Some(pad))
    }

    /// Returns the event for a press that finishes or cancels a rebinding.
    fn choice(&self, players: &Players, (pad, control): ControlSource) -> Option<SeatEvent> {
        let pause = players.part_of(Button::PAUSE);
        players.iter().filter(|it| it.rebinding().is_some() && self.pad(players, it.seat) == pad).find_map(
            |player| {
                if player.bound(pause).any(|other| other == control) {
                    return Some(SeatEvent::Chose(player.seat, None));
                }
                players.can_take(player.seat, control).then_some(SeatEvent::Chose(player.seat, Some(control)))
            },
        )
    }

    /// Returns the device that is asking for a seat with this press, if the device has no seat yet.
    fn newcomer(&self, players: &Players, devices: &Devices, source: ControlSource) -> Option<Device> {
        match source {
            // A stick never joins: sticks drift, and a pad that is put down can land on a stick.
            (Some(pad), Control::Pad(part)) => (!part.is_stick() && self.seat_of(players, pad).is_none())
                .then(|| Device::Gamepad(devices.family(pad))),
            (_, control) => {
                let share = (0..SHARES)
                    .find(|&share| players.joining_controls(share).any(|other| other == control))?;
                Some(if matches!(control, Control::Mouse(_)) {
                    Device::KeyboardAndMouse
                } else {
                    Device::Keyboard(share as u8)
                })
            }
        }
    }
}
