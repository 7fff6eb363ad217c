//! The finished games, played through their controls.

mod arena_menus;
mod arena_play;
mod cellar;
mod derby;
mod hopscotch;
mod linesweeper;
mod outpost;

use std::path::Path;

use fanlight::{
    prelude::*,
    testing::{Golden, Headless, Headless3d},
};

pub(crate) use self::derby::replay_derby;
use crate::support::golden_path;

/// Longer than any fade between states.
const FADE: u64 = 40;

fn open(title: &str, configure: impl FnOnce(&mut Options)) -> Headless {
    let mut options = Options::default();
    configure(&mut options);
    Headless::open(title, &options).unwrap()
}

fn open_arena(overrides: arena::Overrides, configure: impl FnOnce(&mut Options)) -> Headless {
    let mut test = open(arena::TITLE, configure);
    arena::setup(test.game_mut(), overrides).unwrap();
    test.run(1).unwrap();
    test
}

fn open_linesweeper(counts: Option<::linesweeper::Counts>, configure: impl FnOnce(&mut Options)) -> Headless {
    let mut test = open(::linesweeper::TITLE, configure);
    ::linesweeper::setup(test.game_mut(), counts).unwrap();
    test.run(1).unwrap();
    test
}

/// Plays a replay, and returns the game at the end.
pub(crate) fn replay_arena(file: &Path) -> Headless {
    let mut test = open_arena(Default::default(), |options| options.replay = Some(file.into()));
    test.run(u64::MAX).unwrap();
    test
}

/// Plays a replay, and returns the game at the end.
pub(crate) fn replay_linesweeper(file: &Path) -> Headless {
    let mut test = open_linesweeper(None, |options| options.replay = Some(file.into()));
    test.run(u64::MAX).unwrap();
    test
}

pub(crate) fn shows(test: &mut Headless, text: &str) -> bool {
    test.text().unwrap().replace('\n', " ").contains(text)
}

#[track_caller]
fn run_until(test: &mut Headless, most_ticks: u64, mut has_happened: impl FnMut(&mut Headless) -> bool) {
    let has_happened = (0..most_ticks).any(|_| {
        test.run(1).unwrap();
        has_happened(test)
    });
    assert!(has_happened, "it did not happen in {most_ticks} ticks");
}

#[track_caller]
fn assert_golden(test: &mut Headless, name: &str) {
    test.resize(uvec2(800, 450));
    Golden::new(golden_path(name)).assert(&test.screenshot().unwrap());
}

/// Checks the words and the picture of a 3D game.
#[track_caller]
fn assert_shows(test: &mut Headless3d, text: &str, golden: &str) {
    let shown = test.text().unwrap();
    assert!(shown.contains(text), "{shown}");
    Golden::new(golden_path(golden)).with_tolerance(24, 0.02).assert(&test.screenshot().unwrap());
}
