//! Turns this machine's devices into the input that it sends.
//!
//! The game's own seats are rolled back, and devices must not be. So the couch has private seats, its *slots*, in which
//! devices sit with the user's own bindings. A device that takes a slot asks for a seat in the game, and loses the slot if
//! it has no seat there.

use std::mem;

use fanlight_render::glam::{I16Vec2, UVec2};

use crate::{
    game::GameIn,
    input::{
        devices::{Control, Devices, Key, KeyNames, PadId, TickEvents},
        players::{
            CouchInput, Device, MenuUsers, MouseInput, Player, Players, SeatEvent, Seating, SourceInput,
        },
    },
    platform::target::RenderTarget,
    spatial::space::Space,
};

/// The only keys that cross the network, and only from a text field.
const EDITING_KEYS: [Key; 8] =
    [Key::Left, Key::Right, Key::Home, Key::End, Key::Delete, Key::Enter, Key::NumpadEnter, Key::Escape];

/// The most bytes of text in one tick. The rest follows in later ticks.
const MOST_TEXT_BYTES: usize = 32;

pub(super) struct Couch {
    slots: Players,
    seating: Seating,
    /// For each slot, the last tick in which it may have a seat in the game.
    needed_until: [u64; Players::SEATS],
    unsent_text: String,
    /// The input that the other machines assume until they are sent another.
    last_sent: Option<CouchInput>,
}

impl Couch {
    pub(super) fn new(slots: Players) -> Self {
        Self {
            slots,
            seating: Seating::default(),
            needed_until: [0; Players::SEATS],
            unsent_text: String::new(),
            last_sent: None,
        }
    }

    /// Has the next input sent whole, since the last ones may have been dropped.
    pub(super) fn forget_last_sent(&mut self) {
        self.last_sent = None;
    }

    /// Reads the devices, and returns the input for `tick`, or `None` if that has not changed. `game` is as it is predicted
    /// to be, and has `confirmed` ticks.
    pub(super) fn sample<S: Space>(
        &mut self,
        game: &mut GameIn<S>,
        devices: &mut Devices,
        windows: &[UVec2],
        tick: u64,
        confirmed: u64,
    ) -> Option<CouchInput> {
        self.follow_seats(&game.players, game.ticks(), confirmed);
        if mem::take(&mut game.has_changed_state) {
            self.seating.mute_menu_buttons(&self.slots, devices);
        }

        let events = devices.begin_tick();
        let users = game.menu_users(None);
        let is_typing = game.is_typing_here();
        let mut input = CouchInput::default();
        let newcomers = self.read_presses(game, devices, &events, is_typing);
        newcomers.iter().for_each(|&slot| self.needed_until[slot] = tick);
        if is_typing {
            self.unsent_text.push_str(&events.text);
            input.keys.extend(
                EDITING_KEYS
                    .into_iter()
                    .filter(|&key| events.edges.contains(&((None, Control::Key(key)), true))),
            );
            input.text =
                self.unsent_text.drain(..self.unsent_text.floor_char_boundary(MOST_TEXT_BYTES)).collect();
        } else {
            self.unsent_text.clear();
        }

        let is_in_menu =
            |slot: &Player| seat_of(&game.players, *slot).is_some_and(|seat| users.seats & 1 << seat != 0);
        let in_menus = self.slots.iter().filter(is_in_menu).map(|slot| 1 << slot.seat()).sum();
        self.seating.withhold(&self.slots, devices, MenuUsers { seats: in_menus, ..MenuUsers::default() });
        self.seating.sample(&mut self.slots, devices);

        for mut source in self.slots.as_sources() {
            source.joins = newcomers.contains(&source.number.into());
            source.mouse =
                (source.device == Device::KeyboardAndMouse).then(|| mouse_input(game, &events, windows));
            input.sources.push(source);
        }
        input.sources.extend(game.players.own_bots());

        let is_changed = self.last_sent.as_ref() != Some(&input);
        self.last_sent.insert(input.clone()).forget_events();
        is_changed.then_some(input)
    }

    pub(super) fn pad_of(&self, seats: &Players, seat: usize) -> Option<PadId> {
        let slot = self.slots.iter().find(|&slot| seat_of(seats, slot) == Some(seat))?;
        self.seating.pad(&self.slots, slot.seat())
    }

    /// Returns the game's `seats` with the bindings and the keyboard layout of this couch.
    pub(super) fn for_prompts(&self, seats: &Players) -> Players {
        seats.with_bindings_of(
            &self.slots,
            self.slots.iter().filter_map(|slot| Some((slot.seat(), seat_of(seats, slot)?))),
        )
    }

    /// Frees each slot that has had no seat in any tick that can still change, and gives a slot to each share of the
    /// keyboard that the game itself has seated.
    fn follow_seats(&mut self, seats: &Players, ticks: u64, confirmed: u64) {
        self.slots.copy_actions(seats);
        for player in
            seats.people().filter(|player| !seats.is_remote(player.seat()) && !player.is_disconnected())
        {
            match player.device() {
                Some(Device::Keyboard(share)) => _ = self.slots.join_keyboard(share.into()),
                Some(Device::KeyboardAndMouse) => _ = self.slots.join_keyboard_and_mouse(),
                _ => {}
            }
        }

        for (slot, needed_until) in self.needed_until.iter_mut().enumerate() {
            if seat_of(seats, self.slots.get(slot)).is_some() {
                *needed_until = ticks.max(*needed_until);
            } else if confirmed > *needed_until {
                self.slots.leave(slot);
            }
        }
        self.slots.begin_tick();
    }

    /// Lets devices take and lose slots. Returns the slots that have been taken.
    fn read_presses<S: Space>(
        &mut self,
        game: &GameIn<S>,
        devices: &mut Devices,
        events: &TickEvents,
        is_typing: bool,
    ) -> Vec<usize> {
        if let Some(labels) = &events.key_labels {
            self.slots.key_names = KeyNames::new(labels);
        }
        for &pad in &events.unplugged {
            if let Some(SeatEvent::Disconnected(slot)) = self.seating.unplug(&mut self.slots, pad) {
                self.slots.leave(slot);
            }
        }

        let has_room = game.seats_open() > 0 || game.players.iter().any(Player::is_disconnected);
        let mut newcomers = Vec::new();
        for &(source @ (_, control), down) in &events.edges {
            if is_typing && matches!(control, Control::Key(_)) {
                devices.mute(source);
            } else if down
                && has_room
                && let Some(SeatEvent::Joined(slot, _)) =
                    self.seating.press(&mut self.slots, devices, source, Players::SEATS)
            {
                newcomers.push(slot);
            }
        }
        newcomers
    }
}

/// Returns the seat that the device in `slot` has among the game's `seats`.
fn seat_of(seats: &Players, slot: Player) -> Option<usize> {
    seats.seat_of_own(&SourceInput::new(slot.seat(), slot.device()?))
}

fn mouse_input<S: Space>(game: &GameIn<S>, events: &TickEvents, windows: &[UVec2]) -> MouseInput {
    let aim = events.pointer.and_then(|(window, pixel)| {
        let target = RenderTarget { size: *windows.get(window)?, window, windows: windows.len() };
        game.pointer_at(pixel, target).aim
    });
    let motion = if game.is_mouse_in_menu() { I16Vec2::ZERO } else { events.motion.into() };
    MouseInput::new(aim, motion.as_ivec2() * game.tick_rate() as i32)
}
