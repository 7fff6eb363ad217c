//! The tutorial's game, and the page that quotes it.

use std::{fs, path::Path};

use fanlight::{prelude::*, testing::Headless};

use super::assert_golden;
use crate::support::headless;

/// A round in which both players have just landed.
fn start() -> Headless {
    let mut test = headless(|options| options.audit = true);
    hopscotch::setup(test.game_mut()).unwrap();
    test.run(1).unwrap();
    (0..2).for_each(|_| test.hold(&[Key::Space, Key::Enter], 1).unwrap());
    test.run(30).unwrap();
    test
}

#[test]
fn the_tutorial_quotes_the_game_as_it_is() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap().replace('\r', "");
    let source = ["main", "lib", "round", "hopper", "hud"]
        .map(|name| read(&format!("samples/hopscotch/src/{name}.rs")))
        .concat();
    let page = read("reference-docs/guides/01-tutorial.md");
    let quotes =
        Vec::from_iter(page.split("```rust,ignore\n").skip(1).map(|rest| rest.split("```").next().unwrap()));
    assert!(quotes.len() >= 5);
    quotes.into_iter().for_each(|quote| assert!(source.contains(quote), "the game has no:\n{quote}"));
}

#[test]
fn a_coin_chimes_and_counts_until_a_restart() {
    let mut test = start();
    test.press(Key::Right);
    assert!(test.listen(60).unwrap().iter().any(|&sample| sample != [0.0; 2]));
    test.release(Key::Right);
    assert_eq!(test.text().unwrap(), "Player 1: 0\nPlayer 2: 1\nCoins left: 10");

    [Key::Escape, Key::S, Key::Space].into_iter().for_each(|key| test.hold(&[key], 1).unwrap());
    test.run(30).unwrap();
    assert_eq!(test.text().unwrap(), "Player 1: 0\nPlayer 2: 0\nCoins left: 11");
}

#[test]
fn the_picture_splits_as_the_players_part() {
    let mut test = start();
    test.hold(&[Key::A, Key::Right], 88).unwrap();
    test.run(45).unwrap();
    test.hold(&[Key::W], 1).unwrap();
    test.hold(&[Key::A], 25).unwrap();
    test.run(45).unwrap();
    assert_golden(&mut test, "hopscotch.png");
}

#[test]
fn every_coin_can_be_reached_and_the_last_decides() {
    // The level is symmetric, so the two take the same route in opposite directions.
    const OUT: &[Key] = &[Key::A, Key::Right];
    const IN: &[Key] = &[Key::D, Key::Left];
    const JUMP: &[Key] = &[Key::W, Key::Up];
    let mut test = start();
    let mut go = |first: &[Key], run: &[Key], ticks| {
        test.hold(first, 1).unwrap();
        test.hold(run, ticks).unwrap();
        test.run(45).unwrap();
    };
    go(&[], OUT, 88);
    go(JUMP, OUT, 25);
    go(&[], OUT, 36);
    let lower = [(IN, 36), (OUT, 42), (IN, 42), (IN, 30), (IN, 34), (OUT, 36), (OUT, 16)];
    let upper = [(OUT, 36), (OUT, 20), (IN, 20), (IN, 40), (IN, 14), (IN, 34), (IN, 18)];
    for (run, ticks) in lower.into_iter().chain(upper) {
        go(JUMP, run, ticks);
    }
    go(&[Key::Up], &[Key::Left], 34); // Only the second player goes for the top coin.
    assert_eq!(test.text().unwrap(), "Player 1: 5\nPlayer 2: 6\nPlayer 2 wins!");
}
