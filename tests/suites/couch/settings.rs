//! Settings files that several copies of a game share, and that people type in.

use std::{collections::BTreeMap, fs, thread};

use fanlight::{Control, SettingsFile, prelude::*, testing::Headless};

use super::bindings::{open, prompts};

#[test]
fn two_copies_keep_each_others_bindings_and_volumes() {
    let folder = tempfile::tempdir().unwrap();
    let mut earlier = open(folder.path());
    earlier.game_mut().players.bind(2, "Jump", Control::Pad(Pad::North));
    earlier.finish().unwrap();

    let [mut one, mut other] = [(); 2].map(|()| open(folder.path()));
    one.game_mut().players.bind(0, "Jump", Control::Key(Key::E));
    one.game_mut().players.reset_bindings(2);
    one.game_mut().set_loudness(Bus::MUSIC, 0.25);
    other.game_mut().players.bind(0, "Fire", Control::Key(Key::G));
    other.game_mut().players.bind(1, "Jump", Control::Key(Key::N));
    other.game_mut().set_loudness(Bus::EFFECTS, 0.5);
    one.finish().unwrap();

    // An error ends the other, with no `exit`.
    other.game_mut().add_step(Phase::Step, |game| game.fail("it broke"));
    other.run(1).unwrap_err();
    drop(other);

    let later = open(folder.path());
    assert_eq!(prompts(&later), ["WASD, E, G", "Arrows, N, Right Shift", "Left stick, A, X"]);
    assert_eq!([Bus::MUSIC, Bus::EFFECTS].map(|bus| later.game().loudness(bus)), [0.25, 0.5]);
}

#[test]
fn a_change_that_could_not_be_saved_is_saved_with_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["bindings.ron", "volumes.ron"].map(|name| folder.path().join(name));
    let mut test = open(folder.path());
    paths.iter().for_each(|path| fs::write(path, "(version: 1, sett").unwrap());
    test.game_mut().players.bind(0, "Jump", Control::Key(Key::E));
    test.game_mut().set_loudness(Bus::MUSIC, 0.25);
    test.run(2).unwrap();

    paths.iter().for_each(|path| fs::remove_file(path).unwrap());
    test.game_mut().players.bind(0, "Fire", Control::Key(Key::G));
    test.finish().unwrap();
    let later = open(folder.path());
    assert_eq!(prompts(&later)[0], "WASD, E, G");
    assert_eq!(later.game().loudness(Bus::MUSIC), 0.25);
}

#[test]
fn updates_that_race_lose_nothing_and_leave_only_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = || SettingsFile::new(folder.path().join("counts.ron"), 1);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..25).for_each(|_| _ = file().update(|count: &mut u32| *count += 1).unwrap()));
        }
    });
    assert_eq!(file().load().unwrap(), Some(100));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn what_a_killed_save_has_left_is_removed_and_a_save_under_way_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let names = || Vec::from_iter(fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()));
    let [one, other] = ["one.ron", "other.ron"].map(|name| SettingsFile::new(folder.path().join(name), 1));
    let mut draft = None;
    one.update(|_: &mut u32| {
        other.load::<u32>().unwrap();
        draft = names().pop();
    })
    .unwrap();

    for clean_up in [&|| _ = other.load::<u32>(), &(|| one.save(&1).unwrap()) as &dyn Fn()] {
        fs::write(draft.as_ref().unwrap(), "(version: 1, sett").unwrap();
        clean_up();
        assert_eq!(names(), [folder.path().join("one.ron")]);
    }
}

#[test]
fn comments_in_the_bindings_stay_with_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bindings.ron");
    let typed = "// Ada's keys\n(version: 1, settings: {\n  // Left-handed\n  Keyboard(2): {\n    \"Jump\": [Key(M)], // Enter sticks\n  },\n})";
    fs::write(&path, typed).unwrap();
    let mut test = open(folder.path());
    test.game_mut().players.bind(0, "Jump", Control::Key(Key::E));
    test.run(1).unwrap();

    let text = fs::read_to_string(path).unwrap();
    let lines = Vec::from_iter(text.lines().map(str::trim));
    assert_eq!(lines[0], "// Ada's keys");
    assert!(
        lines
            .windows(3)
            .any(|it| it == ["// Left-handed", "Keyboard(2): {", "\"Jump\": [Key(M)], // Enter sticks"]),
        "{text}"
    );
    assert_eq!(prompts(&open(folder.path()))[..2], ["WASD, E, F", "Arrows, M, Right Shift"]);
}

#[test]
fn a_recorded_value_comes_back_unchanged_in_play_and_in_a_replay() {
    type Laps = (Option<f32>, Vec<f64>, Option<Option<u8>>, BTreeMap<(u8, u8), u128>);
    let laps: Laps = (
        Some(f32::INFINITY),
        vec![f64::NAN, f64::NEG_INFINITY, -0.0],
        Some(None),
        [((1, 2), u128::MAX)].into(),
    );
    let pass = |record: bool, path: &std::path::Path, laps: Laps, best: Option<f32>| {
        let mut options = Options::default();
        *(if record { &mut options.record } else { &mut options.replay }) = Some(path.into());
        let mut test = Headless::open("Laps", &options).unwrap();
        let values = (
            test.game_mut().recorded("laps", laps).unwrap(),
            test.game_mut().recorded("best", best).unwrap(),
        );
        test.run(1).unwrap();
        format!("{values:?}")
    };

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("laps.replay");
    let expected = format!("{:?}", (&laps, Some(f32::INFINITY)));
    assert_eq!(pass(true, &path, laps, Some(f32::INFINITY)), expected);

    for path in [path, super::fixture("replay-2.jsonl")] {
        assert_eq!(pass(false, &path, Laps::default(), None), expected);
    }
}

#[test]
fn migrations_run_in_order_from_a_files_own_version_and_a_save_keeps_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.ron");
    let file = SettingsFile::new(&path, 4)
        .with_migration(3, |all: Vec<u32>| BTreeMap::from([("Ada".to_owned(), all)]))
        .with_migration(1, |best: u32| vec![best]);
    type Scores = BTreeMap<String, Vec<u32>>;

    for (version, settings) in [(1, "70"), (2, "[70]"), (3, "[70]"), (4, r#"{"Ada": [70]}"#)] {
        let text = format!("// Mine.\n(version: {version}, settings: {settings})");
        fs::write(&path, &text).unwrap();
        assert_eq!(file.load::<Scores>().unwrap().unwrap()["Ada"], [70]);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);

        file.update(|scores: &mut Scores| scores.get_mut("Ada").unwrap().push(90)).unwrap();
        assert_eq!(SettingsFile::new(&path, 4).load::<Scores>().unwrap().unwrap()["Ada"], [70, 90]);
        assert!(fs::read_to_string(&path).unwrap().contains("// Mine."));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_older_file_that_no_longer_fits_is_kept_beside_the_new_one_and_blocks_no_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.ron");
    let file = SettingsFile::new(&path, 2);
    for (number, old) in [(1, "(version: 1, settings: 70)"), (2, "(version: 1, settings: 80)")] {
        fs::write(&path, old).unwrap();
        assert!(file.load::<Vec<u32>>().unwrap_err().to_string().contains("scores.ron, line 1"));
        file.save(&vec![5_u32]).unwrap();
        assert_eq!(file.load().unwrap(), Some(vec![5_u32]));
        assert_eq!(
            fs::read_to_string(folder.path().join(format!("scores.version-1.{number}.ron"))).unwrap(),
            old
        );
    }

    fs::write(&path, "(version: 2, settings: 70)").unwrap();
    assert!(file.save(&vec![5_u32]).unwrap_err().to_string().contains("Mend the file"));
}
