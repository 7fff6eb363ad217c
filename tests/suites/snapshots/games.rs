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

/// Plays under `--check-rollback 8` until the match `is_over`, and on into the screen that follows.
fn assert_passes_the_check<S: Playable>(
    setup: impl Fn(&mut GameIn<S>) -> GameResult,
    is_over: impl Fn(&GameIn<S>) -> Option<bool>,
) {
    let mut options = Options::default();
    options.check_rollback = Some(8);
    let mut test = HeadlessIn::<S>::new(&options);
    setup(test.game_mut()).unwrap();

    while is_over(test.game()) != Some(true) {
        test.run(1).unwrap_or_else(|error| panic!("{error}"));
        assert!(test.game().ticks() < 40_000, "the match does not end");
    }
    eprintln!("the match has taken {} ticks", test.game().ticks());
    test.run(600).unwrap_or_else(|error| panic!("{error}"));
}

#[test]
#[ignore = "tests/slow runs it"]
fn a_whole_match_of_arena_passes_the_rollback_check() {
    let counts = Some(arena::Counts { people: 0, bots: 4 });
    assert_passes_the_check::<Space2d>(
        |game| arena::setup(game, arena::Overrides { counts, ..Default::default() }),
        |game| {
            let referee: &arena::Referee = game.scene.resources.get()?;
            Some(referee.scores.iter().any(|score| score.rounds == 2))
        },
    );
}

#[test]
#[ignore = "tests/slow runs it"]
fn a_whole_match_of_cellar_passes_the_rollback_check() {
    assert_passes_the_check::<Space2d>(
        |game| cellar::setup(game, Some(cellar::Counts { people: 0, bots: 3 })),
        |game| Some(game.resources.get::<cellar::Quest>()?.stage == cellar::Stage::Won),
    );
}

#[test]
#[ignore = "tests/slow runs it"]
fn a_whole_match_of_derby_passes_the_rollback_check() {
    let rules = derby::Rules { counts: Some(derby::Counts { people: 0, bots: 4 }), seconds: 60 };
    assert_passes_the_check::<Space3d>(
        |game| derby::setup(game, rules),
        |game| Some(matches!(game.scene.resources.get::<derby::Referee>()?.stage, derby::Stage::Over(_))),
    );
}

#[test]
#[ignore = "tests/slow runs it"]
fn a_whole_match_of_linesweeper_passes_the_rollback_check() {
    assert_passes_the_check::<Space2d>(
        |game| linesweeper::setup(game, Some(linesweeper::Counts { people: 0, bots: 4 })),
        |game| Some(game.scene.resources.get::<linesweeper::rules::Contest>()?.is_over()),
    );
}

#[test]
#[ignore = "tests/slow runs it"]
fn a_whole_match_of_outpost_passes_the_rollback_check() {
    let rules = outpost::Rules { counts: Some(outpost::Counts { people: 0, bots: 4 }), waves: 2 };
    assert_passes_the_check::<Space3d>(
        |game| outpost::setup(game, rules),
        |game| {
            Some(matches!(
                game.scene.resources.get::<outpost::Siege>()?.stage,
                outpost::Stage::Won | outpost::Stage::Lost
            ))
        },
    );
}
