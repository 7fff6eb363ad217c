//! Sound files as encoders really write them. The fixtures are half a second of 440 Hz from ffmpeg.

use std::{f32::consts::TAU, fs, thread, time::Duration};

use fanlight::{prelude::*, testing::Headless};

use super::{
    fixture,
    sound::{frequency, peaks, wav},
};
use crate::content::{Folder, RELOAD_TICKS};

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

fn tone_wav() -> Vec<u8> {
    let wave = |at: usize| (TAU * 440.0 * at as f32 / 22_050.0).sin();
    wav(
        2,
        22_050,
        &Vec::from_iter((0..11_025).flat_map(|at| [16384.0, 8192.0].map(|peak| (wave(at) * peak) as i16))),
    )
}

fn with_sizes(mut file: Vec<u8>, riff: u32, data: u32) -> Vec<u8> {
    file[4..8].copy_from_slice(&riff.to_le_bytes());
    file[40..44].copy_from_slice(&data.to_le_bytes());
    file
}

#[track_caller]
fn assert_tone(what: &str, file: &[u8], seconds: f32, slack: f32) {
    let mut test = Headless::default();
    test.game_mut().scene.play(&Sound::from_bytes(file).unwrap_or_else(|error| panic!("{what}: {error}")));
    let samples = test.listen(120).unwrap();
    let end = samples.iter().rposition(|sample| sample[0].abs() > 0.1).unwrap();
    assert!((end as f32 / 48e3 - seconds).abs() < slack, "{what} lasts {end} samples");
    for part in [&samples[4800..14_400], &samples[end - 14_400..end - 4800]] {
        assert!((frequency(part) - 440.0).abs() < 6.0, "{what}");
        assert!(peaks(part).abs_diff_eq(vec2(0.5, 0.25), 0.06), "{what}");
    }
}

#[test]
fn each_encoding_plays_its_tone_for_its_length() {
    for (name, slack) in [
        ("tone.mp3", 0.002),
        ("no-length.mp3", 0.06),
        ("tone.flac", 0.002),
        ("ms-adpcm.wav", 0.002),
        ("ima-adpcm.wav", 0.002),
    ] {
        assert_tone(name, &bytes(&format!("sounds/{name}")), 0.5, slack);
    }
    let ape_tag = [&[0xff; 100][..], b"APETAGEX\xd0\x07\0\0\x84\0\0\0", &[0; 16]].concat();
    for name in ["sounds/tone.mp3", "sounds/tone.flac"] {
        assert_tone(
            "tags at the end",
            &[&bytes(name)[..], &ape_tag, b"TAG", &[b' '; 125]].concat(),
            0.5,
            0.002,
        );
    }
    assert_tone("two MP3s joined", &bytes("sounds/tone.mp3").repeat(2), 1.0, 0.1);
    Sound::load(fixture("sounds/ends-late.ogg")).unwrap();
}

#[test]
fn a_chained_ogg_plays_each_part_at_its_own_rate() {
    let parts = [bytes("tone.ogg"), bytes("sounds/44100.ogg")];
    assert_tone("rising", &parts.concat(), 1.5, 0.02);
    assert_tone("falling", &[&parts[1][..], &parts[0]].concat(), 1.5, 0.02);
    assert_tone("one serial number twice", &parts[1].repeat(2), 1.0, 0.02);
}

#[test]
fn a_wav_with_wrong_or_unknown_sizes_plays_whole() {
    let data = 11_025 * 4;
    for (riff, data) in [
        (data + 28, data),
        (data + 44, data),
        (data + 36, data + 44),
        (0, 0),
        (36, 0),
        (u32::MAX, u32::MAX),
        (0x7fff_f024, 0x7fff_f000),
    ] {
        assert_tone(&format!("sizes {riff} and {data}"), &with_sizes(tone_wav(), riff, data), 0.5, 0.002);
    }

    let plain = with_sizes(tone_wav(), u32::MAX, u32::MAX);
    let sizes = [0, data.into(), 11_025].map(u64::to_le_bytes).concat();
    let rf64 = [
        b"RF64",
        &plain[4..12],
        b"ds64\x1c\0\0\0",
        &sizes,
        &[0; 4],
        &plain[12..],
        b"junk\x80\x0f\0\0",
        &[0x40; 3968],
    ];
    assert_tone("RF64", &rf64.concat(), 0.5, 0.002);
}

#[test]
fn a_file_that_is_cut_short_is_refused_in_every_format() {
    let names = ["tone.ogg", "sounds/tone.mp3", "sounds/tone.flac", "sounds/ms-adpcm.wav"];
    let chain = bytes("tone.ogg").repeat(2);
    for (number, file) in names.map(bytes).into_iter().chain([tone_wav(), chain]).enumerate() {
        for kept in [file.len() * 6 / 10, file.len() * 7 / 10] {
            let error = Sound::from_bytes(&file[..kept])
                .map(drop)
                .expect_err(&format!("file {number}, {kept} bytes"));
            assert!(error.to_string().contains("cut short"), "file {number}: {error}");
        }
    }
}

#[test]
fn mp3_and_flac_files_stream() {
    for name in ["sounds/tone.mp3", "sounds/tone.flac"] {
        let mut test = Headless::default();
        test.game_mut().scene.play(&Sound::stream(fixture(name)).unwrap().looped());
        // A stream is decoded on a thread of its own, and is silent when that is behind.
        let is_right = |_: &usize| {
            thread::sleep(Duration::from_millis(10));
            (frequency(&test.listen(15).unwrap()) - 440.0).abs() < 5.0
        };
        assert_eq!((0..1000).filter(is_right).take(6).count(), 6, "{name}");
    }
}

#[test]
fn a_saved_sound_reaches_every_handle_and_a_loop_that_is_playing() {
    let folder = Folder::new();
    let mut test = folder.write("hum.wav", wav(1, 48_000, &[8192; 9000])).game();
    let hum: Sound = test.game().assets.load("hum.wav").unwrap();
    test.game_mut().scene.play(&hum.looped());
    let level = |test: &mut Headless| test.listen(RELOAD_TICKS + 3).unwrap().last().unwrap()[0];
    assert!((level(&mut test) - 0.25).abs() < 0.005);

    folder.write("hum.wav", wav(1, 48_000, &[16_384; 700]));
    assert!((level(&mut test) - 0.5).abs() < 0.005);
    folder.write("hum.wav", "not a sound");
    assert!((level(&mut test) - 0.5).abs() < 0.005);
}
