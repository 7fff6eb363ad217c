//! Several people at one screen: their seats, panes, menus and sound. No GPU is used.

mod bindings;
mod cameras;
mod display;
mod dynamic;
mod fair_split;
mod languages;
mod layouts;
mod lobby_choices;
mod menu_pages;
mod menus;
mod players;
mod replay;
mod screens;
mod settings;
mod snapping;
mod sound;
mod sound_files;
mod text_fields;
mod widgets;

use std::path::{Path, PathBuf};

use fanlight::{InputEvent, PadFamily, PadId, prelude::*, testing::Headless};

pub(crate) const MOVE: Stick = Stick::new("Move");
const STEER: Axis = Axis::new("Steer");
pub(crate) const JUMP: Button = Button::new("Jump");
const FIRE: Button = Button::new("Fire");

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// Declares four actions, and opens every seat.
pub(crate) fn furnish(mut test: Headless) -> Headless {
    let game = test.game_mut();
    game.players.declare(MOVE).pad(Pad::LEFT_STICK).keys(Key::CLUSTERS);
    game.players.declare(STEER).pad([Pad::LeftTrigger, Pad::RightTrigger]).keys([[Key::Z, Key::X]]);
    game.players.declare(JUMP).pad(Pad::South).keys([Key::Space, Key::Enter, Key::U, Key::Numpad0]);
    game.players.declare(FIRE).pad(Pad::West).keys([Key::F, Key::ShiftRight]).mouse(MouseButton::Left);
    game.open_seats(16);
    test
}

fn couch() -> Headless {
    furnish(Headless::default())
}

/// Simulated input from people. Each method runs ticks until the game has seen all of the input.
pub(crate) trait Hands {
    fn act(&mut self, events: impl IntoIterator<Item = InputEvent>);

    fn tap(&mut self, key: Key) {
        self.act([InputEvent::Key(key, true)]);
        self.act([InputEvent::Key(key, false)]);
    }

    fn tap_pad(&mut self, pad: usize, part: Pad) {
        self.act([InputEvent::Pad(PadId(pad), part, 1.0)]);
        self.act([InputEvent::Pad(PadId(pad), part, 0.0)]);
    }

    fn click(&mut self, pixel: Vec2) {
        self.act([InputEvent::MouseMoved(0, pixel), InputEvent::MouseButton(MouseButton::Left, true)]);
        self.act([InputEvent::MouseButton(MouseButton::Left, false)]);
    }

    /// Plugs a pad in, and presses a button on it.
    fn pick_up(&mut self, pad: usize) {
        self.act([InputEvent::PadConnected(PadId(pad), PadFamily::Xbox)]);
        self.tap_pad(pad, Pad::South);
    }

    fn unplug(&mut self, pad: usize) {
        self.act([InputEvent::PadDisconnected(PadId(pad))]);
    }
}

impl Hands for Headless {
    fn act(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.input(event));
        self.run(1).unwrap();
    }
}

fn seats(test: &Headless) -> Vec<usize> {
    test.game().players.iter().map(|player| player.seat()).collect()
}

#[track_caller]
pub(crate) fn assert_shows(test: &mut Headless, text: &str) {
    let shown = Vec::from_iter(test.text().unwrap().split_whitespace()).join(" ");
    assert!(shown.contains(text), "{text:?} is not in {shown:?}");
}
