//! Linesweeper's matches, screens and high scores. Its rules have tests of their own.

use std::{fs, path::Path};

use fanlight::{prelude::*, testing::Headless};
use linesweeper::{Counts, rules::Contest};

use super::{FADE, assert_golden, open_linesweeper, replay_linesweeper, run_until, shows};
use crate::{
    couch::{Hands, assert_shows, fixture},
    support::warnings_about,
};

const COUNTDOWN: u64 = 185;

fn contest(test: &Headless) -> &Contest {
    test.game().scene.resource()
}

fn points(test: &Headless) -> Vec<u64> {
    contest(test).boards().iter().map(|board| board.score().points).collect()
}

fn solo(folder: &Path) -> Headless {
    let counts = Some(Counts { people: 1, bots: 0 });
    let mut test = open_linesweeper(counts, |options| options.config_folder = Some(folder.into()));
    test.run(COUNTDOWN).unwrap();
    test
}

fn top_out(test: &mut Headless) {
    run_until(test, 100, |test| {
        test.tap(Key::Space);
        contest(test).is_over()
    });
}

/// Loses at once, and signs with three of the second letter. Returns the points.
fn set_a_record(test: &mut Headless) -> u64 {
    top_out(test);
    let points = points(test)[0];
    run_until(test, 200, |test| shows(test, "A high score!"));
    [Key::D, Key::Space, Key::Space, Key::Space, Key::Space].into_iter().for_each(|key| test.tap(key));
    points
}

#[test]
fn bots_play_a_match_to_a_winner_and_it_replays_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.replay");
    let counts = Some(Counts { people: 0, bots: 4 });
    let mut test = open_linesweeper(counts, |options| options.record = Some(file.clone()));
    test.run(3000).unwrap();
    assert_golden(&mut test, "linesweeper-four.png");
    run_until(&mut test, 60_000, |test| contest(test).is_over());
    assert_eq!(contest(&test).boards().iter().filter(|board| board.is_over()).count(), 3);

    let outcome = |test: &Headless| (contest(test).winner().unwrap(), points(test), test.game().ticks());
    assert_eq!(outcome(&replay_linesweeper(&file)), outcome(&test));
}

#[test]
fn two_at_one_keyboard_go_from_the_title_through_a_match_to_another() {
    let mut test = open_linesweeper(None, |options| options.audit = true);
    test.tap(Key::Space);
    test.run(120).unwrap();
    assert_golden(&mut test, "linesweeper-title.png");
    for keys in [&[Key::S, Key::Space][..], &[Key::Enter, Key::Enter, Key::Space]] {
        keys.iter().for_each(|&key| test.tap(key));
        test.run(FADE).unwrap();
    }
    test.run(COUNTDOWN).unwrap();
    top_out(&mut test);
    test.run(25).unwrap();
    assert_golden(&mut test, "linesweeper-topped-out.png");
    run_until(&mut test, 200, |test| shows(test, "Player 2 wins!"));
    test.tap(Key::Enter);
    test.run(FADE).unwrap();
    assert_eq!(points(&test), [0, 0]);
}

#[test]
fn the_board_the_particles_and_the_banner_are_objects_of_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let tree = solo(folder.path()).game().scene.to_string();
    assert!(["BoardView", "ParticleField", "Banner"].iter().all(|name| tree.contains(name)), "{tree}");
}

#[test]
fn a_pause_holds_the_piece_and_a_restart_empties_the_well() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = solo(folder.path());
    test.tap(Key::Space);
    let piece = contest(&test).boards()[0].piece();
    let scored = points(&test);
    test.tap(Key::Escape);
    test.run(600).unwrap();
    test.tap(Key::Space);
    assert_eq!((contest(&test).boards()[0].piece(), points(&test)), (piece, scored.clone()));

    [Key::Escape, Key::S, Key::Space].into_iter().for_each(|key| test.tap(key));
    test.run(FADE).unwrap();
    assert!(scored[0] > 0 && points(&test) == [0]);
}

#[test]
fn a_high_score_joins_those_of_the_first_format_and_of_another_copy_of_the_game() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture("scores-1.ron"), folder.path().join("scores.ron")).unwrap();
    let mut one = solo(folder.path());
    let mut other = solo(folder.path());
    assert_shows(&mut one, "Best 90210");
    let points = set_a_record(&mut one);
    assert_golden(&mut one, "linesweeper-scores.png");

    // Its window is closed before it has signed.
    top_out(&mut other);
    other.run(200).unwrap();
    other.finish().unwrap();

    let mut test = open_linesweeper(None, |options| options.config_folder = Some(folder.path().into()));
    [Key::Space, Key::W, Key::W, Key::Space].into_iter().for_each(|key| test.tap(key));
    assert_shows(
        &mut test,
        &format!("1. ADA 90210 117 12 2. BBB {points} 0 1 3. --- {points} 0 1 4. B-- 12 0 1"),
    );
}

#[test]
fn a_damaged_or_newer_table_is_named_and_never_replaced() {
    warnings_about("");
    for text in ["(version: 1, settings: [(name: \"ADA\", poi", "(version: 2, settings: [])"] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("scores.ron");
        fs::write(&file, text).unwrap();
        let mut test = solo(folder.path());
        set_a_record(&mut test);
        assert!(shows(&mut test, "BBB") && shows(&mut test, "scores.ron cannot be used"));
        assert!(!warnings_about(&file.to_string_lossy()).is_empty());
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_match_ends_when_its_last_person_is_out_and_its_results_lead_to_the_title_if_they_go() {
    let mut test = open_linesweeper(Some(Counts { people: 2, bots: 2 }), |_| {});
    test.run(COUNTDOWN).unwrap();
    test.game_mut().players.leave(1);
    top_out(&mut test);
    run_until(&mut test, 200, |test| shows(test, "4. Player 2"));
    test.game_mut().players.leave(0);
    run_until(&mut test, 400, |test| shows(test, "to join"));
}

#[test]
fn a_high_score_is_signed_by_typing_even_with_letters_that_work_the_menu() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = solo(folder.path());
    top_out(&mut test);
    run_until(&mut test, 200, |test| shows(test, "A high score!"));
    for (key, text) in
        [(Key::D, "d"), (Key::X, "x"), (Key::Backspace, "\u{8}"), (Key::Q, "q"), (Key::E, "é"), (Key::Z, "z")]
    {
        test.input(fanlight::InputEvent::Text(text.into()));
        test.tap(key);
    }
    assert_shows(&mut test, "DQÉ Enter: done");
    test.tap(Key::Enter);
    assert_shows(&mut test, "1. DQÉ");
}

#[test]
fn a_solo_game_waits_only_for_its_own_players_pad() {
    let mut test = open_linesweeper(None, |_| {});
    (0..3).for_each(|pad| test.pick_up(pad));
    test.tap_pad(0, Pad::South);
    test.run(FADE + COUNTDOWN).unwrap();

    test.unplug(1);
    test.tap_pad(0, Pad::North);
    assert!(!shows(&mut test, "disconnected") && points(&test)[0] > 0);
    test.tap_pad(0, Pad::Start);
    test.unplug(2);
    assert!(!shows(&mut test, "disconnected"));
    test.unplug(0);
    assert_shows(&mut test, "Player 1's controller is disconnected");
}
