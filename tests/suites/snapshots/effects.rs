//! Sounds and rumbles around a restore.

use fanlight::{Speaker, prelude::*, testing::Headless};

use crate::couch::{Hands, furnish};

/// A steady quarter of full scale, so that the level shows how many are playing.
fn level(seconds: usize) -> Sound {
    Sound::from_samples(48_000, 1, &vec![0.25; seconds * 48_000]).unwrap()
}

/// The number of such sounds that are heard after `ticks`.
fn heard_after(test: &mut Headless, ticks: u64) -> f32 {
    (test.listen(ticks).unwrap().last().unwrap()[0] * 40.0).round() / 10.0
}

/// Whether the sound of `with_cue` is played. Snapshots leave it out.
struct Armed(bool);

/// A game that plays a long sound in its fifth tick.
fn with_cue() -> Headless {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.leave_out::<Armed>();
    game.resources.insert(Armed(true));
    let sound = level(9);
    game.add_step(Phase::Step, move |game| {
        if game.ticks() == 4 && game.resource::<Armed>().0 {
            game.scene.play(&sound);
        }
    });
    test
}

#[test]
fn a_tick_that_is_run_again_starts_no_sound_twice_and_a_sound_whose_cause_is_undone_stops() {
    let mut test = with_cue();
    let snapshot = test.game_mut().snapshot().unwrap();
    for _ in 0..3 {
        assert_eq!(heard_after(&mut test, 12), 1.0);
        test.game_mut().restore(&snapshot).unwrap();
        assert_eq!(heard_after(&mut test, 1), 1.0);
    }

    test.game_mut().resources.insert(Armed(false));
    assert_eq!(heard_after(&mut test, 12), 0.0);
}

#[test]
fn after_a_longer_jump_later_sounds_stop_and_are_heard_anew() {
    let mut test = with_cue();
    let snapshot = test.game_mut().snapshot().unwrap();
    assert_eq!(heard_after(&mut test, 100), 1.0);
    test.game_mut().restore(&snapshot).unwrap();
    assert_eq!(heard_after(&mut test, 4), 0.0);
    assert_eq!(heard_after(&mut test, 4), 1.0);
}

#[test]
fn loops_and_music_are_as_they_were() {
    for ticks in [20, 100] {
        let mut test = Headless::default();
        test.game_mut().views.push(View::default());
        test.game_mut().scene.play_music(Some(&level(1)), 0.0);
        let speaker = test.game_mut().scene.spawn(Speaker::new(level(1).looped()));
        let snapshot = test.game_mut().snapshot().unwrap();
        let both = heard_after(&mut test, 9);
        assert!(both > 1.5);

        let scene = &mut test.game_mut().scene;
        scene.destroy(speaker);
        scene.play_music(None, 0.0);
        scene.play(&level(1).looped().with_volume(0.3));
        assert_eq!(heard_after(&mut test, ticks), 0.3);

        test.game_mut().restore(&snapshot).unwrap();
        assert_eq!(heard_after(&mut test, 45), both);
        test.game_mut().scene.destroy(speaker);
        assert_eq!(heard_after(&mut test, 9), 1.0);
    }
}

#[test]
fn a_tick_that_is_run_again_does_not_rumble_twice() {
    let mut test = furnish(Headless::default());
    test.pick_up(3);
    test.game_mut().add_step(Phase::Step, |game| {
        if game.ticks() % 10 == 5 {
            game.scene.rumble(0, 1.0, 0.1);
        }
    });

    let snapshot = test.game_mut().snapshot().unwrap();
    let rumbles = [8, 8, 18].map(|ticks| {
        test.game_mut().restore(&snapshot).unwrap();
        test.run(ticks).unwrap();
        test.take_rumbles().len()
    });
    assert_eq!(rumbles, [1, 0, 1]);
}
