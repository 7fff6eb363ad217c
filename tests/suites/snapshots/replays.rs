//! The keys that control a replay.

use std::path::Path;

use fanlight::{prelude::*, testing::Headless};

use super::{assert_same, portrait};
use crate::support::warnings_about;

fn open_arena(configure: impl FnOnce(&mut Options)) -> Headless {
    let mut options = Options::default();
    configure(&mut options);
    let mut test = Headless::open(arena::TITLE, &options).unwrap();
    let counts = Some(arena::Counts { people: 1, bots: 3 });
    arena::setup(test.game_mut(), arena::Overrides { counts, ..Default::default() }).unwrap();
    test
}

/// Records 900 ticks in which a person walks, fires and pauses. Returns the portrait after each of the `noted` ticks.
fn record<const COUNT: usize>(file: &Path, noted: [u64; COUNT]) -> [String; COUNT] {
    let mut test = open_arena(|options| options.record = Some(file.into()));
    let mut portraits = [(); COUNT].map(|()| String::new());
    for tick in 1..=900 {
        for (key, from, to) in [
            (Key::D, 200, 420),
            (Key::Space, 230, 700),
            (Key::W, 350, 800),
            (Key::Escape, 470, 472),
            (Key::Escape, 490, 492),
        ] {
            if tick == from || tick == to {
                test.input(fanlight::InputEvent::Key(key, tick == from));
            }
        }
        test.run(1).unwrap();
        if let Some(number) = noted.iter().position(|&it| it == tick) {
            portraits[number] = portrait(&mut test);
        }
    }
    test.finish().unwrap();
    portraits
}

/// Taps a key, and lets the time of `ticks` pass.
fn tap(test: &mut Headless, key: Key, ticks: u64) -> u64 {
    test.press(key);
    test.release(key);
    test.run(ticks).unwrap();
    test.game().ticks()
}

#[test]
fn a_replay_pauses_steps_speeds_up_and_goes_back_to_exactly_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.replay");
    let [paused, before, end] = record(&file, [485, 484, 900]);

    let mut test = open_arena(|options| options.replay = Some(file.clone()));
    test.run(785).unwrap();
    assert_eq!(tap(&mut test, Key::F7, 1), 485);
    assert_same(&paused, &portrait(&mut test));

    assert_eq!(tap(&mut test, Key::F8, 9), 485);
    assert_eq!(tap(&mut test, Key::F7, 9), 484);
    assert_same(&before, &portrait(&mut test));
    assert_eq!(tap(&mut test, Key::F9, 9), 485);

    assert_eq!(tap(&mut test, Key::F8, 5), 490);
    assert_eq!([(); 3].map(|()| tap(&mut test, Key::F7, 1)), [190, 0, 0]);
    assert_eq!([(); 5].map(|()| tap(&mut test, Key::F10, 1)), [2, 6, 14, 30, 31]);
    assert_eq!(tap(&mut test, Key::F9, 1), 331);
    assert_eq!(tap(&mut test, Key::F10, u64::MAX), 900);
    assert_same(&end, &portrait(&mut test));
}

#[test]
fn a_replay_of_a_game_that_is_not_captured_says_why_it_cannot_go_back_and_plays_on() {
    struct Hoard;

    warnings_about("");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.replay");
    record(&file, []);

    let mut test = open_arena(|options| options.replay = Some(file.clone()));
    test.game_mut().resources.insert(Hoard);
    test.run(400).unwrap();
    assert_eq!(tap(&mut test, Key::F7, 3), 402);
    assert_eq!(warnings_about("Hoard").len(), 1);
}
