//! Rebinding, and the files that keep settings.

use std::{fs, path::Path};

use fanlight::{Control, InputEvent, SettingsFile, prelude::*, testing::Headless};

use super::{FIRE, Hands, JUMP, MOVE, fixture, furnish};
use crate::support::warnings_about;

/// Two at the keyboard, and one on a pad.
pub(super) fn open(folder: &Path) -> Headless {
    let mut options = Options::default();
    options.config_folder = Some(folder.into());
    let mut test = furnish(Headless::open("Test", &options).unwrap());
    (0..2).for_each(|share| _ = test.game_mut().players.join_keyboard(share));
    test.pick_up(0);
    test
}

pub(super) fn prompts(test: &Headless) -> Vec<String> {
    let players = test.game().players.iter();
    players.map(|player| [player.prompt(MOVE), player.prompt(JUMP), player.prompt(FIRE)].join(", ")).collect()
}

const DEFAULTS: [&str; 3] = ["WASD, Space, F", "Arrows, Enter, Right Shift", "Left stick, A, X"];
const CHANGED: [&str; 3] = ["ESDF, Space, W", "Arrows, Enter, Right Shift", "Left stick, RB, X"];

#[test]
fn the_next_press_is_bound_works_from_then_on_and_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    test.game_mut().players.start_rebinding(0, "Jump");
    // One is another player's key, and the other is on another player's pad.
    test.tap(Key::Enter);
    test.tap_pad(0, Pad::North);
    test.act([InputEvent::Key(Key::F, true)]);
    assert_eq!(test.game().players.who_pressed(JUMP), None);
    test.act([InputEvent::Key(Key::F, false)]);

    for mut test in [test, open(folder.path())] {
        assert_eq!(prompts(&test), ["WASD, F, Space", DEFAULTS[1], DEFAULTS[2]], "the two have traded");
        test.act([InputEvent::Key(Key::F, true)]);
        assert_eq!([JUMP, FIRE].map(|button| test.game().players.who_pressed(button)), [Some(0), None]);
        test.game_mut().players.reset_bindings(0);
        test.run(1).unwrap();
    }
    assert_eq!(prompts(&open(folder.path())), DEFAULTS);
}

#[test]
fn pause_cancels_a_rebinding_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    test.game_mut().players.start_rebinding(2, "Jump");
    test.tap_pad(0, Pad::Start);
    test.tap_pad(0, Pad::North);
    assert_eq!(prompts(&test), DEFAULTS);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_file_of_version_1_loads_however_an_editor_has_saved_it() {
    let text = fs::read_to_string(fixture("bindings-1.ron")).unwrap();
    let wide = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let forms: [Vec<u8>; 6] = [
        text.clone().into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("// Mine\r{}", text.replace('\n', "\r").replace("    ", "\t").trim_end()).into(),
        [b"// caf\xe9\n", text.as_bytes()].concat(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ];
    for form in forms {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("bindings.ron"), form).unwrap();
        assert_eq!(prompts(&open(folder.path())), CHANGED);
    }
}

#[test]
fn saving_keeps_the_bindings_of_actions_that_the_game_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bindings.ron");
    let text = fs::read_to_string(fixture("bindings-1.ron")).unwrap();
    fs::write(&path, &text).unwrap();
    let mut test = open(folder.path());
    assert!(test.game_mut().players.bind(2, "Jump", Control::Pad(Pad::North)));
    test.run(1).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), text.replace("RightBumper", "North"));
}

#[test]
fn a_damaged_file_is_reported_with_its_line_and_left_untouched_and_the_defaults_are_used() {
    let text = fs::read_to_string(fixture("bindings-1.ron")).unwrap();
    warnings_about("");
    for (damaged, cause) in [
        (text.replace("Key(E)", "Key(Eh)"), "bindings.ron, line 10: Unexpected variant named `Eh`"),
        (text.replace("[Key(W)],", "[Key(W),"), "bindings.ron, line 6"),
        (text[..text.find("Gamepad").unwrap()].trim_end().to_owned(), "bindings.ron, line 11"),
        (text.replace("version: 1,", "version: 2, extra: (),"), "bindings.ron: it is of version 2"),
        (text.clone() + &" ".repeat(1 << 20), "bindings.ron: it is larger than 1 MiB"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bindings.ron");
        fs::write(&path, &damaged).unwrap();
        let mut test = open(folder.path());
        assert_eq!(prompts(&test), DEFAULTS);
        let warnings = warnings_about(path.to_str().unwrap());
        assert!(warnings.len() == 1 && warnings[0].contains(cause), "{warnings:?} should say {cause}");

        assert!(test.game_mut().players.bind(0, "Jump", Control::Key(Key::Tab)));
        test.run(1).unwrap();
        assert!(fs::read_to_string(&path).unwrap() == damaged);
    }
}

#[test]
fn a_reader_never_finds_settings_half_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/scores.ron");
    let scores = |round: u32| vec![round; 3000];
    SettingsFile::new(&path, 1).save(&scores(0)).unwrap();
    std::thread::scope(|scope| {
        let writer = scope
            .spawn(|| (1..40).for_each(|round| SettingsFile::new(&path, 1).save(&scores(round)).unwrap()));
        loop {
            let loaded: Vec<u32> = SettingsFile::new(&path, 1).load().unwrap().unwrap();
            assert_eq!(loaded, scores(loaded[0]));
            if writer.is_finished() {
                break;
            }
        }
    });
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn no_key_drives_two_players_though_one_took_the_others_while_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    test.game_mut().players.leave(1);
    assert!(test.game_mut().players.bind(0, "Jump", Control::Key(Key::Up)));
    test.tap(Key::Enter);
    assert_eq!(prompts(&test), DEFAULTS);
    test.game_mut().players.leave(1);
    test.run(1).unwrap();
    assert_eq!(prompts(&test)[0], "WASD, Up, F");
}

#[test]
fn a_games_own_damaged_file_is_not_written_over_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let test = open(folder.path());
    let path = folder.path().join("scores.ron");
    for (text, is_saved) in
        [("(version: 1, settings: [1, 2", false), ("(version: 1, settings: [1, 2])", true)]
    {
        fs::write(&path, text).unwrap();
        assert_eq!(test.game().settings_file("scores", 1).save(&vec![3]).is_ok(), is_saved);
        assert_eq!(fs::read_to_string(&path).unwrap() != text, is_saved);
    }
}
