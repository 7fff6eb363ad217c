//! Saving, listing, loading and deleting slots.

use std::{fs, time::SystemTime};

use fanlight::{Device, InputEvent, PadFamily, PadId, prelude::*, ui::Reconnect};
use serde::{Deserialize, Serialize};

use super::{Gold, file_of, gold, open, open_as, save};
use crate::couch::Hands;

#[test]
fn a_slot_is_listed_with_its_time_picture_and_summary_and_can_be_loaded_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    test.game_mut().views.push(View::default().with_background(Color::rgb(200, 40, 0)));
    test.run(7).unwrap();
    save(&mut test, "first", 5);
    save(&mut test, "first", 6);
    save(&mut test, "second", 9);

    let mut later = open(folder.path());
    let games = Vec::from_iter(later.game_mut().saved_games().into_iter().map(Result::unwrap));
    let listed = games.iter().map(|game| (game.slot(), game.summary::<u32>(), game.ticks(), game.version()));
    assert_eq!(Vec::from_iter(listed), [("second", Some(9), 9, 1), ("first", Some(6), 8, 1)]);
    assert!(SystemTime::now().duration_since(games[1].time()).unwrap().as_secs() < 600);
    let picture = games[1].picture().unwrap();
    assert_eq!((picture.size(), picture.pixels()[0]), (uvec2(320, 180), Color::rgb(200, 40, 0)));

    later.game_mut().load_game("first").unwrap();
    assert_eq!((gold(&later), later.game().ticks()), (6, 8));
    later.game_mut().load_previous_game("first").unwrap();
    assert_eq!(gold(&later), 5);

    later.game_mut().delete_game("first").unwrap();
    later.game_mut().delete_game("never saved").unwrap();
    assert_eq!(fs::read_dir(folder.path().join("saves")).unwrap().count(), 1);
    assert_eq!(later.game_mut().load_game("first").unwrap_err().cause, "there is no such save");
}

#[test]
fn a_name_is_never_a_path_and_names_that_differ_in_case_are_apart() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(&folder.path().join("deep"));
    let longest = "墓".repeat(24);
    let names =
        ["../../up", "/root", "a\\b", "CON", "con", "..", "%41", "A", "x.previous", "\0", " ", &longest];
    names.iter().zip(0..).for_each(|(name, gold)| save(&mut test, name, gold));

    for (name, expected) in names.iter().zip(0..) {
        test.game_mut().load_game(name).unwrap();
        assert_eq!(gold(&test), expected, "{name}");
    }
    let files = fs::read_dir(folder.path().join("deep/saves")).unwrap();
    let files =
        std::collections::BTreeSet::from_iter(files.map(|it| it.unwrap().file_name().to_ascii_lowercase()));
    assert_eq!([files.len(), test.game_mut().saved_games().len()], [names.len(); 2]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    for name in ["", &(longest.clone() + "x")] {
        assert!(test.game_mut().save_game(name, &()).unwrap_err().cause.contains("from 1 to 72 bytes"));
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Room(Color);

impl State for Room {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.views.push(View::default().with_background(self.0));
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        if game.scene.keyboard().pressed(Key::Q) {
            game.save_game("slot", &()).unwrap();
            game.replace_state(Self(Color::BLACK));
        } else if game.scene.keyboard().pressed(Key::L) {
            game.fading(Color::BLACK, 0.2).load_game("slot").unwrap();
        }
    }

    fn exit(&mut self, game: &mut Game) {
        if game.is_quitting() {
            assert!(game.save_game("late", &()).unwrap_err().cause.contains("at_exit"));
        }
    }
}

#[test]
fn saving_and_leaving_in_one_tick_saves_and_pictures_what_is_left_and_a_load_can_fade() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    test.game_mut().saves(1).state::<Room>("Room").at_exit(|game| game.save_game("last", &()).unwrap());
    test.game_mut().replace_state(Room(Color::WHITE));
    let color = |game: &Game| game.state::<Room>().unwrap().0;

    test.tap(Key::Q);
    assert_eq!(color(test.game()), Color::BLACK);
    let picture = test.game_mut().saved_games()[0].as_ref().unwrap().picture().unwrap();
    assert_eq!(picture.pixels()[0], Color::WHITE);

    test.tap(Key::L);
    assert!(test.game().is_fading_out() && color(test.game()) == Color::BLACK);
    test.run(20).unwrap();
    assert_eq!(color(test.game()), Color::WHITE);

    test.finish().unwrap();
    assert!(file_of(folder.path(), "last").is_file());
}

#[test]
fn after_a_load_people_reclaim_their_seats_with_any_device_and_bots_play_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    let game = test.game_mut();
    game.players.join_keyboard(0);
    game.players.add_bot();
    game.players.join_keyboard(1);
    game.players.set_name(2, "Zoë");
    Reconnect::watch(game);
    save(&mut test, "party", 1);

    let mut later = open(folder.path());
    later.game_mut().load_game("party").unwrap();
    later.run(2).unwrap();
    assert!(later.text().unwrap().contains("Player 1"));
    later.act([InputEvent::PadConnected(PadId(4), PadFamily::Nintendo)]);
    later.tap_pad(4, Pad::South);
    assert!(later.text().unwrap().contains("Zoë"));
    later.tap(Key::Space);

    let devices =
        later.game().players.iter().map(|player| (player.device().unwrap(), player.is_disconnected()));
    let expected =
        [Device::Gamepad(PadFamily::Nintendo), Device::Bot, Device::Keyboard(0)].map(|it| (it, false));
    assert_eq!(Vec::from_iter(devices), expected);
    assert_eq!(later.text().unwrap(), "");
}

#[test]
fn a_recorded_run_reads_no_slot_so_that_its_replay_needs_none() {
    let folder = tempfile::tempdir().unwrap();
    save(&mut open(folder.path()), "old", 1);

    let mut test = open_as("Miner", 1, folder.path(), |it| it.record = Some(folder.path().join("run.jsonl")));
    save(&mut test, "new", 2);
    assert!(test.game_mut().saved_games().is_empty() && test.game_mut().load_game("old").is_err());
    assert!(file_of(folder.path(), "new").is_file());
}

#[test]
fn an_error_lists_all_that_has_not_been_declared_and_the_old_save_stays() {
    #[derive(Clone, Debug)]
    struct Stranger;

    impl Component for Stranger {}

    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    save(&mut test, "slot", 1);

    let game = test.game_mut();
    game.capture::<Stranger>();
    let node = game.scene.spawn(Stranger);
    game.scene.node_mut(node).unwrap().set_name("visitor");
    game.scene.after(9.0, |_| {});
    game.scene.send(Gold(1));
    game.resources.insert(7_u8);
    game.add_step(Phase::Late, |_| {});
    game.add_global_step(Phase::Late, move |game| _ = game.scene.get(node));
    game.views.push(View::overlay(|_, _| {}));
    save(&mut test, "slot", 2);

    let error = test.game_mut().take_save_error().unwrap().to_string();
    let parts = [
        "Stranger, on `visitor`",
        "a timer with",
        "the event suites::saves::Gold",
        "the resource u8",
        "added in setup",
        "the variables of the step",
    ];
    assert!(
        parts.iter().all(|part| error.contains(part)) && error.contains("the function suites::"),
        "{error}"
    );
    test.game_mut().load_game("slot").unwrap();
    assert_eq!(gold(&test), 1);
}

#[test]
fn a_requested_save_is_neither_missed_nor_lost_nor_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    test.game_mut().saves(1).state::<Room>("Room");
    save(&mut test, "slot", 1);
    let game = test.game_mut();
    let before = game.snapshot().unwrap();

    game.save_game("slot", &()).unwrap();
    assert!(game.load_game("slot").unwrap_err().cause.contains("still to be saved"));
    game.delete_game("slot").unwrap();
    test.run(1).unwrap();
    assert!(test.game_mut().saved_games().is_empty());

    // This save waits behind a fade.
    let game = test.game_mut();
    game.fading(Color::BLACK, 1.0).push_state(Room(Color::WHITE));
    game.save_game("slot", &()).unwrap();
    let fading = game.snapshot().unwrap();
    game.restore(&before).unwrap();
    assert_eq!(game.saved_games().len(), 1);

    game.delete_game("slot").unwrap();
    test.run(1).unwrap();
    let game = test.game_mut();
    let bytes = game.export_game().unwrap();
    game.restore(&fading).unwrap();
    assert!(game.import_game(&bytes).unwrap_err().cause.contains("fading out"));
    test.run(90).unwrap();
    assert!(test.game_mut().saved_games().is_empty());
}
