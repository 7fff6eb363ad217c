use std::io::Write;

use fanlight::{ClipDirection, prelude::*};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::{Value, json};

use super::Folder;
use crate::support::{headless, noise};

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as i32]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A frame or a chunk.
fn block(kind: i32, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[parts.concat().len() as i32 + 6]), words(&[kind]), parts.concat()].concat()
}

fn layer(flags: i32, kind: i32, depth: i32, opacity: i32) -> Vec<u8> {
    block(0x2004, &[words(&[flags, kind, depth, 0, 0, 0, opacity, 0]), string("layer"), longs(&[0])])
}

fn cel(layer: i32, x: i32, z: i32, kind: i32, rest: &[Vec<u8>]) -> Vec<u8> {
    block(0x2005, &[words(&[layer, x, 0]), vec![255], words(&[kind, z]), vec![0; 5], rest.concat()])
}

/// One row of pixels.
fn row(layer: i32, x: i32, z: i32, colors: &[Color]) -> Vec<u8> {
    cel(
        layer,
        x,
        z,
        2,
        &[
            words(&[colors.len() as i32, 1]),
            packed(&Vec::from_iter(colors.iter().flat_map(|it| it.to_array()))),
        ],
    )
}

/// Frame number `n` lasts `n + 1` tenths of a second.
fn file([width, height]: [i32; 2], bits: i32, flags: i32, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut bytes =
        [longs(&[0]), words(&[0xa5e0, frames.len() as i32, width, height, bits]), longs(&[flags])].concat();
    bytes.resize(128, 0);
    for (number, chunks) in (1..).zip(frames) {
        bytes.extend(block(0xf1fa, &[words(&[chunks.len() as i32, 100 * number, 0, 0, 0]), chunks.concat()]));
    }
    bytes
}

fn pixels(bytes: &[u8]) -> Vec<Vec<Color>> {
    let sheet: Asset<SpriteSheet> = Folder::new().write("a.ase", bytes).load("a.ase").unwrap();
    let whole = |frame: &fanlight::SpriteFrame| {
        frame.cut_out(PixelRect::from_size(frame.size).to_rect()).unwrap().pixels().to_vec()
    };
    sheet.frames.iter().map(whole).collect()
}

const CLEAR: Color = Color::TRANSPARENT;

fn hero() -> Vec<u8> {
    let tag = |name, from, to, direction: u8, repeat| {
        [words(&[from, to]), vec![direction], words(&[repeat]), vec![0; 10], string(name)].concat()
    };
    let tags = block(0x2018, &[words(&[2]), vec![0; 8], tag("walk", 1, 2, 2, 0), tag("fall", 0, 2, 1, 3)]);
    let keys = longs(&[0, 1, 0, 6, 1, 2, 0, 1, 1, 3, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let slice = block(0x2022, &[longs(&[2, 3, 0]), string("grip"), keys]);
    let note = block(0x2020, &[longs(&[1]), string("step")]);
    let frames = [
        vec![layer(1, 0, 0, 255), note.clone(), tags, slice, row(0, 4, 0, &[Color::RED])],
        vec![row(0, 6, 0, &[Color::RED]), note],
        vec![cel(0, -1, 0, 1, &[words(&[1])])],
    ];
    file([9, 1], 32, 1, &frames)
}

#[test]
fn a_file_gives_its_frames_times_tags_slices_and_notes() {
    let sheet: Asset<SpriteSheet> =
        Folder::new().write("HERO.ASEPRITE", hero()).load("hero.aseprite").unwrap();
    let red_at = |x| Vec::from_iter((0..9).map(|it| if it == x { Color::RED } else { CLEAR }));
    assert_eq!(pixels(&hero()), [red_at(4), red_at(6), red_at(-1)]);
    assert_eq!(sheet.frames[0].texture.size(), uvec2(3, 1), "it is trimmed");
    assert_eq!(
        sheet.clips["walk"],
        SpriteClip::timed([(1, 0.2), (2, 0.3)])
            .with_direction(ClipDirection::PingPong)
            .with_event(0, "step")
            .with_event(1, "step")
    );
    let fall = SpriteClip::timed([(0, 0.1), (1, 0.2), (2, 0.3)]).with_direction(ClipDirection::Reverse);
    assert_eq!(sheet.clips["fall"], fall.with_passes(3).with_event(1, "step").with_event(2, "step"));
    let grip = sheet.slice("grip", 1).unwrap();
    assert_eq!(
        (grip.area, grip.center, grip.pivot),
        (Rect::new(1.0, 0.0, 6.0, 1.0), Some(PixelRect::new(2, 0, 1, 1)), Some(vec2(3.0, 1.0)))
    );
    assert_eq!(sheet.slice("grip", 2), None);
}

#[test]
fn hidden_groups_and_reference_layers_are_left_out_and_a_cel_can_change_places() {
    let layers = [
        layer(1, 0, 0, 255),
        layer(0, 1, 0, 255),
        layer(1, 0, 1, 255),
        layer(65, 0, 0, 255),
        layer(3 + 4 + 16 + 32, 0, 0, 255),
    ];
    let cels = |z| {
        vec![
            row(0, -1, z, &[Color::RED; 3]),
            row(2, 0, 0, &[Color::GREEN; 3]),
            row(3, 0, 0, &[Color::GREEN; 3]),
            row(4, 1, 0, &[Color::BLUE; 5]),
        ]
    };
    let bytes = file([3, 1], 32, 1, &[[layers.into(), cels(0)].concat(), cels(4)]);
    assert_eq!(
        pixels(&bytes),
        [[Color::RED, Color::BLUE, Color::BLUE], [Color::RED, Color::RED, Color::BLUE]]
    );
}

#[test]
fn a_group_fades_as_a_whole_only_if_the_file_says_so() {
    let chunks = vec![
        layer(1, 1, 0, 128),
        layer(1, 0, 1, 255),
        layer(1, 0, 1, 255),
        row(1, 0, 0, &[Color::RED]),
        row(2, 0, 0, &[Color::BLUE]),
    ];
    let [plain, grouped] =
        [1, 3].map(|flags| pixels(&file([1, 1], 32, flags, std::slice::from_ref(&chunks)))[0][0]);
    assert_eq!([plain, grouped], [Color::BLUE, Color::BLUE.faded(0.5)]);
}

#[test]
fn a_palette_may_be_large_and_may_change_between_frames() {
    let palette = |first, last, color: Color| {
        block(
            0x2019,
            &[
                longs(&[300, first, last, 0, 0]),
                [words(&[0]), color.to_array().into()].concat().repeat((last - first + 1) as usize),
            ],
        )
    };
    let indices = || cel(0, 0, 0, 0, &[words(&[3, 1]), vec![0, 1, 255]]);
    let frames = [
        vec![palette(0, 299, Color::RED), layer(1, 0, 0, 255), indices()],
        vec![palette(1, 1, Color::GREEN), indices()],
    ];
    assert_eq!(
        pixels(&file([3, 1], 8, 1, &frames)),
        [[CLEAR, Color::RED, Color::RED], [CLEAR, Color::GREEN, Color::RED]]
    );
}

#[test]
fn tiles_are_flipped_as_their_masks_say() {
    let [a, b, c, d] = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];
    let tiles = packed(
        &[[0; 4]; 4].into_iter().chain([a, b, c, d].map(Color::to_array)).flatten().collect::<Vec<u8>>(),
    );
    let tileset = block(
        0x2023,
        &[longs(&[0, 6, 2]), words(&[2, 2]), vec![0; 16], string(""), longs(&[tiles.len() as i32]), tiles],
    );
    let [x, y, diagonal] = [1 << 31, 1 << 30, 1 << 29];
    for (flags, expected) in
        [(0, [a, b, c, d]), (x, [b, a, d, c]), (y, [c, d, a, b]), (diagonal, [a, c, b, d])]
    {
        let map = cel(
            0,
            0,
            0,
            3,
            &[
                words(&[1, 1, 32]),
                longs(&[diagonal - 1, x, y, diagonal]),
                vec![0; 10],
                packed(&longs(&[1 | flags])),
            ],
        );
        assert_eq!(
            pixels(&file([2, 2], 32, 1, &[vec![tileset.clone(), layer(1, 2, 0, 255), map]])),
            [expected]
        );
    }
}

#[test]
fn a_file_that_is_cut_short_damaged_or_vast_is_refused_or_loads_but_never_panics() {
    let folder = Folder::new();
    let bytes = hero();
    for length in 0..bytes.len() {
        assert!(
            folder
                .write("a.ase", &bytes[..length])
                .error::<Asset<SpriteSheet>>("a.ase")
                .starts_with("cannot load a.ase: ")
        );
    }
    let refused = (0..bytes.len()).filter(|&index| {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0xff;
        folder.write("a.ase", damaged).load::<Asset<SpriteSheet>>("a.ase").is_err()
    });
    assert!(refused.count() > 50);
    let nested = file([16_384; 2], 32, 3, &[Vec::from_iter((0..7).map(|depth| layer(1, 1, depth, 255)))]);
    assert!(folder.write("a.ase", nested).error::<Asset<SpriteSheet>>("a.ase").contains("pixels at once"));
    for (size, frames) in [([20_000, 1], 1), ([16_000, 16_000], 2), ([0, 5], 1)] {
        let error = folder
            .write("a.ase", file(size, 32, 1, &vec![vec![]; frames]))
            .error::<Asset<SpriteSheet>>("a.ase");
        assert!(error.contains("16,384"), "{error}");
    }
}

fn area([x, y, w, h]: [u32; 4]) -> Value {
    json!({ "x": x, "y": y, "w": w, "h": h })
}

#[test]
fn both_json_forms_keep_the_files_order_and_give_tags_and_slices() {
    let folder = Folder::new();
    let frame = |index: u32| json!({ "frame": area([index * 2, 0, 2, 2]), "duration": 10 * (index + 1) });
    let meta = json!({
        "image": "C:\\Users\\artist\\Sheet.PNG",
        "frameTags": [{ "name": "hit", "from": 9, "to": 10, "direction": "pingpong_reverse", "repeat": "2" }],
        "layers": [{ "name": "group" }, { "name": "body", "cels": [{ "frame": 10, "data": "thud" }] }],
        "slices": [{ "name": "box", "keys": [{ "frame": 0, "bounds": area([1, 0, 1, 2]), "pivot": { "x": 1, "y": 2 } }] }],
    });
    let hash =
        Vec::from_iter((0..12).map(|index| format!(r#""a {index}.ase": {}"#, frame(index)))).join(",\r\n");
    folder
        .noise("sheet.png", 24, 2)
        .write("hash.json", format!("\u{feff}{{\"frames\": {{{hash}}}, \"meta\": {meta}}}"));
    folder.write(
        "array.json",
        json!({ "frames": Vec::from_iter((0..12).map(frame)), "meta": meta }).to_string(),
    );

    let keyed = |name: fn(u32) -> String| {
        serde_json::Map::from_iter((0..12).map(|index| (name(index), frame(index))))
    };
    folder.write(
        "sorted.json",
        json!({ "frames": keyed(|index| format!("16x16 {index}.ase")), "meta": meta }).to_string(),
    );
    folder.write(
        "named.json",
        json!({ "frames": keyed(|index| format!("{} {}", index / 4, index % 4)), "meta": meta }).to_string(),
    );

    let [hash, others @ ..] = ["hash.json", "array.json", "sorted.json", "named.json"]
        .map(|name| folder.load::<Asset<SpriteSheet>>(name).unwrap());
    assert!(others.iter().all(|other| other.frames == hash.frames
        && other.clips == hash.clips
        && other.slices == hash.slices));
    assert!(hash.frames.iter().map(|frame| frame.source.x).eq((0..24).step_by(2)));
    let hit = SpriteClip::timed([(9, 0.1), (10, 0.11)])
        .with_direction(ClipDirection::PingPongReverse)
        .with_passes(2);
    assert_eq!(hash.clips["hit"], hit.with_event(1, "thud"));

    assert_eq!(hash.slice("box", 5).unwrap().pivot, Some(vec2(1.0, 2.0)));
}

#[test]
fn trimmed_and_untrimmed_exports_draw_the_same_however_they_are_flipped_and_turned() {
    let folder = Folder::new();
    let ink = |x: u32, y: u32| if (2..7).contains(&x) && (1..4).contains(&y) { noise(x, y) } else { CLEAR };
    folder.image("whole.png", uvec2(12, 9), ink).image("trimmed.png", uvec2(7, 5), |x, y| ink(x + 1, y));
    folder.write("whole.json", json!({ "frames": [{ "frame": area([0, 0, 12, 9]) }] }).to_string());
    // This one has a texel of inner padding.
    let trimmed = json!({ "frame": area([0, 0, 7, 5]), "spriteSourceSize": area([2, 1, 5, 3]), "sourceSize": { "w": 12, "h": 9 } });
    folder.write("trimmed.json", json!({ "frames": [trimmed] }).to_string());

    let [whole, trimmed] = ["whole.json", "trimmed.json"].map(|name| {
        let mut test = headless(|options| options.size = uvec2(400, 60));
        for flips in 0..8 {
            let style = SpriteStyle::new()
                .with_flip_x(flips & 1 != 0)
                .with_flip_y(flips & 2 != 0)
                .with_flip_diagonal(flips & 4 != 0);
            let style = style
                .with_origin(vec2(0.25, 1.0))
                .with_size(vec2(36.0, 36.0))
                .with_rotation((flips / 6) as f32 * std::f32::consts::PI);
            let sprite = AnimatedSprite::new(folder.load(name).unwrap()).with_style(style);
            test.game_mut()
                .scene
                .spawn_at(vec2(48.0 * flips as f32 - 170.0, if flips < 6 { 20.0 } else { -20.0 }), sprite);
        }
        test.game_mut().views.push(View::default());
        test.screenshot().unwrap()
    });
    assert_eq!(whole, trimmed);
    assert_eq!(whole.pixels().iter().filter(|&&pixel| pixel != Color::BLACK).count(), 8 * 15 * 12);
}

#[test]
fn a_bad_export_says_what_is_wrong() {
    let folder = Folder::new();
    let one = json!([{ "frame": area([0, 0, 2, 2]) }]);
    let cases = [
        (
            json!({ "frames": [{ "frame": area([3, 0, 2, 2]) }] }).to_string(),
            "a.json: frame 0 reaches outside the image, which is 4x4",
        ),
        (
            json!({ "frames": one, "meta": { "image": "b.png" } }).to_string(),
            "b.png, named by a.json: there is no such file",
        ),
        (
            json!({ "frames": [{ "frame": area([0, 3, 2, 1]), "rotated": true }] }).to_string(),
            "frame 0 reaches outside the image",
        ),
        (json!({ "frames": [] }).to_string(), "it has 0 frames"),
        ("{\n\"frames\": [\n{".into(), "a.json, line 3: it is not a whole sprite sheet export"),
        (json!({ "tilewidth": 8, "layers": [] }).to_string(), "it is a Tiled map or tileset"),
    ];
    for (text, words) in cases {
        let error = folder.noise("a.png", 4, 4).write("a.json", text).error::<Asset<SpriteSheet>>("a.json");
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_saturation_mode_treats_two_equal_channels_as_aseprite_does() {
    let bytes = std::fs::read(crate::couch::fixture("images/saturation-tie.aseprite")).unwrap();
    assert_eq!(pixels(&bytes)[0][0], Color::rgb(175, 71, 186));
}
