//! Arena's screens, seats and options.

use std::{fs, path::Path};

use arena::{Counts, Overrides, Referee, Stage};
use fanlight::{prelude::*, testing::Headless};

use super::{FADE, assert_golden, open_arena, run_until, shows};
use crate::{
    couch::{Hands, assert_shows, fixture},
    support::warnings_about,
};

/// With someone at the keyboard.
fn title(folder: &Path) -> Headless {
    let mut test = open_arena(Overrides::default(), |options| options.config_folder = Some(folder.into()));
    test.tap(Key::Space);
    test
}

fn choose(test: &mut Headless, keys: &[Key]) {
    keys.iter().for_each(|&key| test.tap(key));
    test.run(FADE).unwrap();
}

fn panes(test: &Headless) -> usize {
    test.game().views.iter().filter(|view| view.place == Place::Pane).count()
}

#[test]
fn two_at_one_keyboard_go_from_the_title_through_a_match_to_a_rematch_and_back() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("options.ron"), "(version: 1, settings: (knockouts: 1, rounds: 1))")
        .unwrap();
    let mut test = title(folder.path());
    assert_golden(&mut test, "arena-title.png");
    choose(&mut test, &[Key::Space]);
    choose(&mut test, &[Key::Enter]);
    assert_shows(&mut test, "Coral");
    assert_golden(&mut test, "arena-lobby.png");
    choose(&mut test, &[Key::Space, Key::Enter]);
    assert_eq!((panes(&test), test.game().players.iter().count()), (2, 4));
    assert_golden(&mut test, "arena-countdown.png");

    run_until(&mut test, 5000, |test| test.game().scene.resources.get::<Referee>().is_none());
    choose(&mut test, &[Key::Space]);
    assert_shows(&mut test, "is the champion!");
    test.run(10).unwrap();
    choose(&mut test, &[Key::Enter]);
    let referee: &Referee = test.game().scene.resource();
    assert_eq!((referee.round, referee.stage, referee.champion()), (1, Stage::Countdown, None));

    choose(&mut test, &[Key::Escape]);
    test.run(300).unwrap();
    choose(&mut test, &[Key::Escape]);
    assert_shows(&mut test, "ROUND 1");
    choose(&mut test, &[Key::Escape, Key::S, Key::S, Key::Space]);
    assert_shows(&mut test, "Options");
    assert_eq!(test.game().players.iter().count(), 2);
}

#[test]
fn eight_drop_in_and_the_dynamic_split_becomes_a_grid_above_four() {
    let counts = Some(Counts { people: 1, bots: 7 });
    let mut test = open_arena(Overrides { counts, ..Overrides::default() }, |options| options.audit = true);
    for people in 2..=8 {
        test.pick_up(people);
        test.run(FADE).unwrap();
        let is_in_cells = test.draw().unwrap().iter().any(|view| view.mask.is_some());
        assert_eq!((panes(&test), is_in_cells), (people, people <= 4));
    }
    test.pick_up(9);
    assert_eq!((panes(&test), test.game().players.people().count()), (8, 8));
    assert_golden(&mut test, "arena-eight.png");

    test.game_mut().players.leave(3);
    test.run(3).unwrap();
    assert!(panes(&test) == 7 && test.game().players.get(3).is_bot());
}

#[test]
fn options_are_saved_and_used_in_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = title(folder.path());
    use Key::{A, D, S, Space};
    choose(&mut test, &[S, Space, A, S, A, A, A, A, S, D, S, D, D, S, D, S, D, S, Space]);
    assert_golden(&mut test, "arena-options.png");
    choose(&mut test, &[Key::Q]);
    let file = folder.path().join("options.ron");
    assert_eq!(fs::read_to_string(&file).unwrap(), fs::read_to_string(fixture("options-1.ron")).unwrap());

    let mut test = title(folder.path());
    choose(&mut test, &[Space]);
    choose(&mut test, &[Space]);
    assert!(shows(&mut test, "First to 1 knockout") && test.game().players.iter().count() == 6);
}

#[test]
fn options_out_of_range_are_clamped_and_a_damaged_file_is_named_and_kept() {
    warnings_about("");
    for (settings, shown) in [("(knockouts: 0, rounds: 99, fighters: 0)", "1"), ("(nockouts: 3)", "5")] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("options.ron");
        let text = format!("(version: 1, settings: {settings})");
        fs::write(&file, &text).unwrap();
        let mut test = title(folder.path());
        choose(&mut test, &[Key::S, Key::Space]);
        choose(&mut test, &[Key::Q, Key::Space]);
        assert_shows(&mut test, &format!("round: {shown}."));
        let is_damaged = shown == "5";
        assert_eq!(!warnings_about(&file.to_string_lossy()).is_empty(), is_damaged);
        assert_eq!(fs::read_to_string(&file).unwrap() == text, is_damaged);
    }
}

#[test]
fn no_one_joins_a_round_that_is_won_and_a_deserted_scoreboard_leads_to_the_title() {
    let counts = Some(Counts { people: 1, bots: 1 });
    let mut test = open_arena(Overrides { counts, ..Overrides::default() }, |_| {});
    run_until(&mut test, 10_000, |test| test.game().scene.resource::<Referee>().stage == Stage::Won(1));
    test.pick_up(0);
    run_until(&mut test, 200, |test| shows(test, "Sky takes round 1"));
    test.game_mut().players.leave(0);
    run_until(&mut test, 400, |test| shows(test, "to join"));
}
