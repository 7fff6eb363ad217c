//! Sound, as the samples that would reach the speakers.

use std::{f32::consts::TAU, fs, thread, time::Duration};

use fanlight::{Listener, NodeRef, Speaker, Tone, Wave, prelude::*, testing::Headless, ui::PauseMenu};

use super::fixture;
use crate::support::warnings_about;

const PER_TICK: usize = 800;

/// A steady half of full scale, so that every sample that comes out shows the gain.
fn level(ticks: usize) -> Sound {
    Sound::from_samples(48_000, 1, &vec![0.5; ticks * PER_TICK]).unwrap()
}

fn tone() -> Sound {
    let samples: Vec<_> = (0..48_000).map(|at| (TAU * at as f32 / 100.0).sin() * 0.5).collect();
    Sound::from_samples(48_000, 1, &samples).unwrap().looped()
}

/// With a pane that looks at each of these points along the x axis.
fn room(ears: &[f32]) -> Headless {
    let mut test = Headless::default();
    test.game_mut().views.extend(ears.iter().map(|&x| View::new(Camera::at(Vec2::X * x))));
    test
}

/// Left and right, after this many ticks.
fn after(test: &mut Headless, ticks: u64) -> Vec2 {
    Vec2::from(*test.listen(ticks).unwrap().last().unwrap())
}

fn heard_at(x: f32, ears: &[f32]) -> Vec2 {
    let mut test = room(ears);
    test.game_mut().scene.play_at(&level(9), Vec2::X * x);
    after(&mut test, 3)
}

/// In hertz.
pub(super) fn frequency(samples: &[[f32; 2]]) -> f32 {
    samples.windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count() as f32 * 48e3
        / samples.len() as f32
}

pub(super) fn peaks(samples: &[[f32; 2]]) -> Vec2 {
    samples.iter().map(|&sample| Vec2::from(sample).abs()).fold(Vec2::ZERO, Vec2::max)
}

#[track_caller]
fn assert_level(actual: Vec2, expected: f32) {
    assert!(actual.abs_diff_eq(Vec2::splat(expected), 0.005), "{actual} is not {expected}");
}

pub(super) fn wav(channels: u16, rate: u32, samples: &[i16]) -> Vec<u8> {
    let size = samples.len() as u32 * 2;
    let format = [
        16,
        1 | u32::from(channels) << 16,
        rate,
        rate * 2 * u32::from(channels),
        u32::from(channels * 2) | 16 << 16,
    ];
    let chunks = [*b"RIFF", (36 + size).to_le_bytes(), *b"WAVE", *b"fmt "]
        .into_iter()
        .chain(format.map(u32::to_le_bytes));
    let header = chunks.chain([*b"data", size.to_le_bytes()]).flatten();
    header.chain(samples.iter().flat_map(|it| it.to_le_bytes())).collect()
}

#[test]
fn an_effect_plays_at_its_level_for_its_length_and_a_loop_until_it_is_stopped() {
    let mut test = room(&[]);
    test.game_mut().scene.play(&level(5).with_volume(0.5));
    let samples = test.listen(10).unwrap();
    assert!(
        samples.iter().filter(|sample| (sample[0] - 0.25).abs() < 1e-3).count().abs_diff(5 * PER_TICK) < 8
    );
    assert_level(peaks(&samples[6 * PER_TICK..]), 0.0);

    let voice = test.game_mut().scene.play(&level(1).looped());
    assert_level(after(&mut test, 30), 0.5);
    test.game_mut().scene.stop_sound(voice, 0.1);
    assert_level(after(&mut test, 8), 0.0);
}

#[test]
fn a_positioned_sound_fades_with_distance_and_pans_to_its_side() {
    assert_level(heard_at(0.0, &[0.0]), 0.5);
    let [near, far, beyond] = [200.0, 700.0, 1300.0].map(|x| heard_at(x, &[0.0]));
    assert!((near.length() - 0.5f32.hypot(0.5)).abs() < 0.005 && near.y > 1.5 * near.x, "{near}");
    assert!((far.length() / near.length() - 0.25).abs() < 0.005, "{far}");
    assert_level(beyond, 0.0);
    assert!(heard_at(-200.0, &[0.0]).abs_diff_eq(vec2(near.y, near.x), 1e-5));
}

#[test]
fn a_sound_near_several_listeners_plays_once_and_no_louder() {
    assert_level(heard_at(0.0, &[0.0; 16]), 0.5);
    assert_level(heard_at(0.0, &[-100.0, 100.0]), 0.5);
    assert!(
        (heard_at(0.0, &[-700.0, 700.0, 900.0]).length() - heard_at(0.0, &[700.0]).length()).abs() < 1e-4
    );
    assert_eq!(heard_at(5000.0, &[0.0, 5100.0]), heard_at(0.0, &[100.0]));
}

#[test]
fn a_moving_sound_does_not_jump_when_the_nearer_listener_changes() {
    let mut test = room(&[0.0, 1000.0]);
    let speaker = test.game_mut().scene.spawn(Speaker::new(level(1).looped()));
    test.game_mut().add_step(Phase::Step, move |game| {
        _ = game.scene.node_mut(speaker).unwrap().translate(Vec2::X * 8.0)
    });
    let samples: Vec<_> = test.listen(125).unwrap().into_iter().skip(100).map(Vec2::from).collect();
    let leap = samples.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
    assert!(leap < 0.001, "{leap}");
    let [leaving, arriving] = [40, 85].map(|tick| samples[tick * PER_TICK]);
    assert!(leaving.y > leaving.x && arriving.x > arriving.y);
}

#[test]
fn a_speaker_is_heard_by_a_listener_holds_while_covered_and_ends_with_its_node() {
    let mut test = room(&[]);
    let far = Vec2::splat(9000.0);
    let speaker = test.game_mut().scene.spawn_at(far, Speaker::new(level(1).looped()));
    assert_level(after(&mut test, 3), 0.0);
    test.game_mut().scene.spawn_at(far, Listener::default());
    test.game_mut().scene.get_mut(speaker).unwrap().volume = 0.5;
    assert_level(after(&mut test, 4), 0.25);
    test.game_mut().push_state(PauseMenu::new());
    assert_level(after(&mut test, 4), 0.0);
    test.game_mut().pop_state();
    assert_level(after(&mut test, 4), 0.25);
    test.game_mut().scene.destroy(speaker);
    assert_level(after(&mut test, 9), 0.0);
}

#[test]
fn buses_fade_pause_and_change_pitch_and_touch_only_their_own_sounds() {
    let mut test = room(&[]);
    test.game_mut().scene.play(&level(20));
    test.game_mut().scene.play(&level(1).with_volume(0.2).looped().on_bus(Bus::new("voices")));
    test.game_mut().bus(Bus::MASTER).set_volume(0.5, 0.0);
    assert_level(after(&mut test, 3), 0.3);
    test.game_mut().bus(Bus::EFFECTS).set_paused(true, 0.0);
    assert_level(after(&mut test, 60), 0.05);
    test.game_mut().bus(Bus::EFFECTS).set_paused(false, 0.0);
    assert_level(after(&mut test, 3), 0.3);
    test.game_mut().bus(Bus::EFFECTS).set_volume(0.2, 0.2);
    assert_level(after(&mut test, 6), 0.2);
    assert_level(after(&mut test, 7), 0.1);

    let mut test = room(&[]);
    test.game_mut().scene.play(&tone().with_pitch(0.5));
    test.game_mut().bus(Bus::EFFECTS).set_pitch(3.0, 0.0);
    assert!((frequency(&test.listen(60).unwrap()) - 720.0).abs() < 3.0);
}

#[test]
fn music_fades_across_with_no_hole_and_is_not_restarted_by_asking_again() {
    let mut test = room(&[]);
    let [first, second] = [level(1), level(1).with_volume(0.8)];
    test.game_mut().scene.play_music(Some(&first), 0.0);
    assert_level(after(&mut test, 3), 0.5);
    test.game_mut().scene.play_music(Some(&first), 1.0);
    assert!(test.listen(20).unwrap().iter().all(|sample| (sample[0] - 0.5).abs() < 1e-4));
    test.game_mut().scene.play_music(Some(&second), 0.5);
    let quietest = test.listen(35).unwrap().iter().map(|sample| sample[0]).fold(1.0, f32::min);
    assert!(quietest > 0.38, "{quietest}");
    assert_level(after(&mut test, 1), 0.4);
    test.game_mut().scene.play_music(None, 0.1);
    assert_level(after(&mut test, 8), 0.0);
}

#[test]
fn wav_and_ogg_files_sound_the_same_loaded_and_streamed() {
    let folder = tempfile::tempdir().unwrap();
    let wave = |at: usize| (TAU * 440.0 * at as f32 / 22_050.0).sin();
    let samples: Vec<_> =
        (0..22_050).flat_map(|at| [16384.0, 8192.0].map(|peak| (wave(at) * peak) as i16)).collect();
    fs::write(folder.path().join("tone.wav"), wav(2, 22_050, &samples)).unwrap();
    for path in [folder.path().join("tone.wav"), fixture("tone.ogg")] {
        for sound in [Sound::load(&path).unwrap(), Sound::stream(&path).unwrap()] {
            let mut test = room(&[]);
            test.game_mut().scene.play(&sound.looped());
            // A stream is decoded on a thread of its own, in real time, and is silent when that is behind.
            let is_right = |_| {
                thread::sleep(Duration::from_millis(10));
                let samples = test.listen(15).unwrap();
                (frequency(&samples) - 440.0).abs() < 5.0
                    && peaks(&samples).abs_diff_eq(vec2(0.5, 0.25), 0.03)
            };
            assert_eq!(
                (0..1000).map(is_right).filter(|&right| right).take(6).count(),
                6,
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn a_bad_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("noise.wav");
    let ogg = fs::read(fixture("tone.ogg")).unwrap();
    let files = [
        None,
        Some(Vec::new()),
        Some(b"not a sound".into()),
        Some(wav(1, 8000, &[])),
        Some(wav(1, 0, &[1; 50])),
        Some(wav(0, 8000, &[1; 50])),
        Some(wav(6, 8000, &[1; 60])),
        Some(ogg[..100].into()),
    ];
    for (number, bytes) in files.into_iter().enumerate() {
        bytes.into_iter().for_each(|bytes| fs::write(&path, bytes).unwrap());
        for result in [Sound::load(&path), Sound::stream(&path)] {
            let Err(error) = result else { panic!("file {number} was accepted") };
            assert!(error.to_string().contains("noise.wav: "), "{error}");
        }
    }
    assert!(
        Sound::from_samples(48_000, 1, &[f32::NAN]).is_err()
            && Sound::from_samples(48_000, 2, &[0.0]).is_err()
    );
}

#[test]
fn wild_numbers_and_too_many_sounds_never_reach_the_speakers() {
    let mut test = room(&[0.0]);
    for wild in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30].repeat(80) {
        let sound = tone().with_volume(wild).with_pitch(wild).with_range(wild, wild).with_fade_in(wild);
        test.game_mut().scene.play_at(&sound, Vec2::splat(wild));
        test.game_mut().bus(Bus::MUSIC).set_volume(wild, wild).set_pitch(wild, wild);
    }
    assert!(test.listen(3).unwrap().as_flattened().iter().all(|sample| sample.abs() <= 1.0));
}

#[test]
fn a_shared_camera_hears_from_each_of_its_players() {
    let mut test = room(&[0.0]);
    let game = test.game_mut();
    game.views[0].follow.extend([-2000.0, 2000.0].map(|x| NodeRef::from(game.scene.spawn_node(Vec2::X * x))));
    game.scene.play_at(&level(9), Vec2::X * 2000.0);
    assert_level(after(&mut test, 3), 0.5);
}

#[test]
fn a_level_can_have_more_loops_than_there_are_voices() {
    let mut test = room(&[999e4]);
    let hum = level(1).looped();
    (0..1000).for_each(|at| {
        _ = test.game_mut().scene.spawn_at(Vec2::X * at as f32 * 1e4, Speaker::new(hum.clone()))
    });
    test.game_mut().scene.play(&level(9).with_volume(0.5));
    assert_level(after(&mut test, 3), 0.75);
}

#[test]
fn what_starts_muted_paused_or_inactive_makes_no_blip_and_saves_nothing_up() {
    let silencers: [fn(&mut Game, NodeId); 3] = [
        |game, _| _ = game.bus(Bus::MASTER).set_volume(0.0, 0.0),
        |game, _| _ = game.bus(Bus::EFFECTS).set_paused(true, 0.0),
        |game, node| _ = game.scene.node_mut(node).unwrap().set_active(false),
    ];
    for silence in silencers {
        let mut test = room(&[0.0]);
        let node = test.game_mut().scene.spawn_node(Vec2::ZERO);
        silence(test.game_mut(), node);
        test.game_mut().scene.play_on(&level(3), node);
        assert_eq!(peaks(&test.listen(5).unwrap()), Vec2::ZERO);
        test.game_mut().scene.destroy(node);
        test.game_mut().bus(Bus::EFFECTS).set_paused(false, 0.0);
        assert_eq!(peaks(&test.listen(5).unwrap()), Vec2::ZERO);
    }
}

#[test]
fn a_stream_plays_once_or_round_and_round_even_if_it_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("short.wav");
    let bytes = wav(1, 48_000, &[16_384; 6000]);
    fs::write(&path, &bytes[..bytes.len() - 2000]).unwrap();
    warnings_about("");
    assert!(Sound::load(&path).unwrap_err().to_string().contains("cut short"));
    let stream = Sound::stream(&path).unwrap();
    for (sound, least) in [(stream.clone(), 4000), (stream.looped(), 50_000)] {
        let mut test = room(&[]);
        let mut heard = 0;
        test.game_mut().scene.play(&sound);
        let mut listen = |_| {
            thread::sleep(Duration::from_millis(2));
            heard += test.listen(5).unwrap().iter().filter(|sample| sample[0] > 0.25).count();
            heard
        };
        assert!((0..2000).map(&mut listen).any(|heard| heard >= least));
        assert_eq!((0..9).map(listen).max() > Some(5000), least > 5000);
    }
    assert_eq!(warnings_about("short.wav: it is damaged or cut short").len(), 2);
}

#[test]
fn tones_start_on_time_at_their_pitch_and_die_away() {
    for wave in [Wave::Sine, Wave::Triangle, Wave::Square, Wave::Saw] {
        let mut test = room(&[0.0]);
        test.game_mut()
            .scene
            .play(&Sound::from_tones([Tone::new(wave, Tone::key(57), 1.0).at(0.5)]).unwrap());
        let [before, first, second, after] = [29, 31, 30, 9].map(|ticks| test.listen(ticks).unwrap());
        assert_eq!([peaks(&before), peaks(&after[PER_TICK..])], [Vec2::ZERO; 2]);
        assert!((frequency(&first[PER_TICK..]) - 220.0).abs() < 5.0, "{wave:?}");
        assert!(peaks(&first).x > 0.2 && peaks(&second).x < 0.1, "{wave:?}");
    }
    for (hertz, seconds) in [(0.0, 1.0), (f32::NAN, 1.0), (440.0, -1.0), (440.0, 1e9), (440.0, 0.0)] {
        assert!(Sound::from_tones([Tone::new(Wave::Sine, hertz, seconds)]).is_err());
    }
}

#[test]
fn the_users_loudness_is_heard_and_kept_for_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        let mut options = Options::default();
        options.config_folder = Some(folder.path().into());
        Headless::open("Test", &options).unwrap()
    };
    let mut test = open();
    test.game_mut().set_loudness(Bus::EFFECTS, 0.5);
    test.finish().unwrap();
    let file = folder.path().join("volumes.ron");
    for text in [fs::read(&file).unwrap(), fs::read(fixture("volumes-1.ron")).unwrap()] {
        fs::write(&file, text).unwrap();
        let mut test = open();
        test.game_mut().scene.play(&level(30));
        assert!(after(&mut test, 20).abs_diff_eq(Vec2::splat(0.125), 1e-3));
    }
}

#[test]
fn sounds_out_of_earshot_take_no_voice_and_are_heard_from_where_they_have_got_to() {
    let mut test = room(&[0.0]);
    let game = test.game_mut();
    (0..1000).for_each(|_| _ = game.scene.play_at(&level(60), Vec2::X * 5e4));
    game.scene.play_at(&level(3), Vec2::ZERO);
    let rising = Vec::from_iter((0..48_000).map(|at| at as f32 / 96_000.0));
    game.scene.play_at(&Sound::from_samples(48_000, 1, &rising).unwrap(), Vec2::X * -5e4);
    assert_level(after(&mut test, 2), 0.5);

    test.listen(28).unwrap();
    test.game_mut().views[0].camera = Camera::at(Vec2::X * -5e4);
    assert_level(after(&mut test, 6), 0.3);
    test.listen(30).unwrap();
    assert_eq!(after(&mut test, 1), Vec2::ZERO);
}

#[test]
fn when_voices_run_out_the_quietest_sounds_are_dropped_and_return_later() {
    let mut test = room(&[]);
    let scene = &mut test.game_mut().scene;
    let faint = Sound::from_samples(48_000, 1, &[0.0001; 48_000]).unwrap();
    (0..256).for_each(|_| _ = scene.play(&faint));
    assert_level(after(&mut test, 2), 0.0256);

    (0..256).for_each(|_| _ = test.game_mut().scene.play(&level(9).with_volume(0.004)));
    assert_level(after(&mut test, 5), 0.512);
    assert_level(after(&mut test, 12), 0.0256);
}

#[test]
fn the_limiter_keeps_the_waveform_of_a_loud_mix_and_then_lets_go() {
    let mut test = room(&[]);
    let voices = [(); 8].map(|()| test.game_mut().scene.play(&tone()));
    let loud = test.listen(20).unwrap();
    assert!(peaks(&loud).max_element() < 0.9901);
    for (at, sample) in loud.iter().enumerate().skip(100) {
        assert!(
            (sample[0] - 0.99 * (TAU * at as f32 / 100.0).sin()).abs() < 0.01,
            "sample {at} is {sample:?}"
        );
    }

    voices[1..].iter().for_each(|&voice| test.game_mut().scene.stop_sound(voice, 0.0));
    test.listen(30).unwrap();
    assert_level(peaks(&test.listen(2).unwrap()), 0.5);
}

#[test]
fn tuning_and_stopping_reach_the_right_sound_while_others_start_and_end() {
    let mut test = room(&[]);
    let mut rng = Rng::new(9);
    let hum = level(1).with_volume(0.05).looped();
    let mut living = Vec::new();
    let mut stopped = Vec::new();

    for _ in 0..20 {
        let scene = &mut test.game_mut().scene;
        for _ in 0..2 {
            living.push((scene.play(&hum), 1.0));
            let tuned = rng.range(0.0..living.len() as f32 - 0.5) as usize;
            living[tuned].1 = rng.range(0.1..1.0);
            scene.tune_sound(living[tuned].0, living[tuned].1, 1.0);
        }

        // The ids of sounds that have ended must reach nothing.
        stopped.iter().for_each(|&voice| scene.tune_sound(voice, 9.0, 1.0));
        let (voice, _) = living.remove(rng.range(0.0..living.len() as f32 - 0.5) as usize);
        scene.stop_sound(voice, 0.0);
        stopped.push(voice);

        let expected = living.iter().map(|(_, volume)| volume * 0.025).sum();
        assert_level(after(&mut test, 4), expected);
    }
}
