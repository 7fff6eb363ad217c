//! Saves that cannot be loaded, and disks that cannot be written.

use std::fs;

use super::{file_of, gold, open, open_as, save};
use crate::data::fuzzed::loaders::saves::{body_of, prefix};

#[test]
fn every_cut_and_every_damaged_byte_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    let sound = test.game_mut().export_game().unwrap();
    save(&mut test, "other", 3);
    let checksum = test.game().checksum();

    let before = test.game_mut().snapshot().unwrap();
    for index in 0..sound.len() {
        assert!(test.game_mut().import_game(&sound[..index]).is_err(), "cut at {index}");
        let mut damaged = sound.clone();
        damaged[index] ^= 0x81;
        // A few bytes of gzip mean nothing, such as its time.
        if test.game_mut().import_game(&damaged).is_ok() {
            assert!(body_of(&damaged) == body_of(&sound) && index > 100, "{index}");
            test.game_mut().restore(&before).unwrap();
        }
        assert_eq!(test.game().checksum(), checksum);
    }
}

#[test]
fn a_damaged_slot_is_named_and_offers_its_previous_copy_which_the_next_save_keeps() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    save(&mut test, "slot", 1);
    save(&mut test, "slot", 2);
    let path = file_of(folder.path(), "slot");
    let sound = fs::read(&path).unwrap();

    let mut flipped = sound.clone();
    flipped[sound.len() - 30] ^= 1;
    let cases = [
        (&sound[..sound.len() - 1], "it is cut short"),
        (&flipped, "it is damaged"),
        (b"hello", "it is not a saved game"),
    ];
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let error = test.game_mut().load_game("slot").unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("cannot load {}: {cause}. Its previous copy can be loaded", path.display())
        );
        assert!(fs::read(&path).unwrap() == bytes && gold(&test) == 2);
    }
    assert_eq!(test.game_mut().saved_games()[0].as_ref().unwrap_err().slot.as_deref(), Some("slot"));

    save(&mut test, "slot", 3);
    test.game_mut().load_previous_game("slot").unwrap();
    assert_eq!(gold(&test), 1);
}

#[test]
fn a_newer_save_or_another_games_is_neither_loaded_nor_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    save(&mut open_as("Miner", 2, folder.path(), |_| {}), "newer", 1);
    save(&mut open_as("Farmer", 1, folder.path(), |_| {}), "other", 1);
    let future = [&prefix(2, b"new"), &b"new"[..]].concat();
    fs::write(file_of(folder.path(), "future"), future).unwrap();

    let mut test = open(folder.path());
    let cases = [
        ("newer", "version 2 of the game"),
        ("other", "a save of \"Farmer\""),
        ("future", "version 2 of the format"),
    ];
    for (slot, cause) in cases {
        let before = fs::read(file_of(folder.path(), slot)).unwrap();
        assert!(test.game_mut().load_game(slot).unwrap_err().cause.contains(cause), "{slot}");
        save(&mut test, slot, 9);
        assert!(test.game_mut().take_save_error().unwrap().cause.contains(cause), "{slot}");
        assert!(fs::read(file_of(folder.path(), slot)).unwrap() == before);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_during_a_save_loses_nothing() {
    use crate::programs::{LINESWEEPER, succeed};

    let folder = tempfile::tempdir().unwrap();
    let flags = "--headless --bots 2 --save-game game.save --ticks";
    succeed(LINESWEEPER, folder.path(), &format!("{flags} 10"));
    let before = fs::read(folder.path().join("game.save")).unwrap();

    // Past the size limit, a write fails if the signal is ignored. Otherwise the signal kills the process.
    for (trap, code) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec {LINESWEEPER} {flags} 20");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script]).current_dir(folder.path()).env("XDG_CONFIG_HOME", folder.path());
        assert_eq!(shell.output().unwrap().status.code(), code);
        assert!(fs::read(folder.path().join("game.save")).unwrap() == before);
    }
    succeed(LINESWEEPER, folder.path(), &format!("{flags} 20 --load-game game.save"));
}

#[test]
fn a_damaged_version_number_does_not_block_a_slot() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = open(folder.path());
    save(&mut test, "slot", 1);
    let mut bytes = fs::read(file_of(folder.path(), "slot")).unwrap();
    bytes[14] = 9;
    fs::write(file_of(folder.path(), "slot"), bytes).unwrap();

    save(&mut test, "slot", 2);
    test.game_mut().load_game("slot").unwrap();
    assert_eq!(gold(&test), 2);
}
