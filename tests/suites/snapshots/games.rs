//! The sample games, taken back and run again throughout a match between bots.

use fanlight::{
    d3::Space3d,
    generic::{GameIn, HeadlessIn, Playable, Space2d},
    prelude::*,
};

use super::{assert_same, portrait};

/// Plays two copies of a game for `ticks`. After every 40 ticks, one copy runs 8 more and is taken back. It must then
/// repeat those 8, and keep up with the copy that takes no snapshots. At the end it goes back to its first snapshot.
fn assert_rolls_back<S: Playable>(ticks: u64, setup: impl Fn(&mut GameIn<S>) -> GameResult) {
    let [mut plain, mut rolled] = [(); 2].map(|()| {
        let mut test = HeadlessIn::<S>::new(&Options::default());
        setup(test.game_mut()).unwrap();
        test
    });
    let take =
        |test: &mut HeadlessIn<S>| test.game_mut().snapshot().unwrap_or_else(|error| panic!("{error}"));
    let start = take(&mut rolled);
    let mut early = String::new();

    for round in 0..ticks / 40 {
        let snapshot = take(&mut rolled);
        rolled.run(8).unwrap();
        let first = portrait(&mut rolled);
        rolled.game_mut().restore(&snapshot).unwrap();
        rolled.run(8).unwrap();
        assert_same(&first, &portrait(&mut rolled));

        rolled.run(32).unwrap();
        plain.run(40).unwrap();
        let expected = portrait(&mut plain);
        assert_same(&expected, &portrait(&mut rolled));
        if round == 9 {
            early = expected;
        }
    }

    rolled.game_mut().restore(&start).unwrap();
    rolled.run(400).unwrap();
    assert_same(&early, &portrait(&mut rolled));
}

#[test]
fn arena_plays_on_exactly() {
    let counts = Some(arena::Counts { people: 0, bots: 8 });
    assert_rolls_back::<Space2d>(6000, |game| {
        arena::setup(game, arena::Overrides { counts, ..Default::default() })
    });
}

#[test]
fn cellar_plays_on_exactly() {
    assert_rolls_back::<Space2d>(4000, |game| {
        cellar::setup(game, Some(cellar::Counts { people: 0, bots: 3 }))
    });
}

#[test]
fn derby_plays_on_exactly() {
    let rules = derby::Rules { counts: Some(derby::Counts { people: 0, bots: 4 }), seconds: 30 };
    assert_rolls_back::<Space3d>(3600, |game| derby::setup(game, rules));
}

#[test]
fn linesweeper_plays_on_exactly() {
    let counts = Some(linesweeper::Counts { people: 0, bots: 4 });
    assert_rolls_back::<Space2d>(8000, |game| linesweeper::setup(game, counts));
}

#[test]
fn outpost_plays_on_exactly() {
    let rules = outpost::Rules { counts: Some(outpost::Counts { people: 0, bots: 2 }), waves: 1 };
    assert_rolls_back::<Space3d>(2400, |game| outpost::setup(game, rules));
}
