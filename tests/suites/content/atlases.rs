//! JSON exports that leave frames out, turn them or spread them over pages.

use fanlight::prelude::*;
use serde_json::{Value, json};

use super::Folder;
use crate::support::noise;

fn frame(name: &str, [x, y, w, h]: [u32; 4]) -> Value {
    json!({"filename": name, "frame": {"x": x, "y": y, "w": w, "h": h}})
}

/// An export with these frames, of a sprite whose tags are `idle` on 0 to 2, `run` on 3 to 4 and `die` on 5 to 7.
fn export(names: &[String]) -> Result<Asset<SpriteSheet>, String> {
    let frames = Vec::from_iter(names.iter().map(|name| frame(name, [0, 0, 1, 1])));
    let tags = [("idle", 0, 2), ("run", 3, 4), ("die", 5, 7)]
        .map(|(name, from, to)| json!({"name": name, "from": from, "to": to}));
    let meta = json!({
        "frameTags": tags,
        "layers": [{"cels": [{"frame": 4, "data": "step"}]}],
        "slices": [{"name": "grip", "keys": [{"frame": 3, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}}]}],
    });
    let folder = Folder::new();
    folder.noise("a.png", 1, 1).write("a.json", json!({"frames": frames, "meta": meta}).to_string());
    folder.load("a.json").map_err(|error| error.to_string())
}

fn named(pattern: &str, numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers.into_iter().map(|number| pattern.replace('%', &number.to_string())).collect()
}

#[test]
fn tags_find_their_frames_by_name_when_an_export_leaves_some_out() {
    let by_tag = |pattern: &str| {
        [("idle", 3), ("run", 2), ("die", 3)]
            .map(|(tag, count)| named(&pattern.replace('$', tag), 0..count))
            .concat()
    };
    let whole = "die 567, idle 012, run 34";
    for (names, expected) in [
        (named("hero %.aseprite", 0..8), whole),
        (named("hero_run %.aseprite", 0..8), whole),
        (named("hero%.png", 1..9), whole),
        (by_tag("hero #$ %.aseprite"), whole),
        (by_tag("$_%"), whole),
        ([named("hero (body) %.ase", 0..8), named("hero (hat) %.ase", 0..8)].concat(), whole),
        ([named("hero (body) %.ase", 0..8), named("hero (run dust) %.ase", 3..5)].concat(), whole),
        ([named("idle%", 0..3), named("other1%", 0..5)].concat(), whole),
        (named("hero %.aseprite", [0, 2, 3, 4, 6, 7]), "die 45, idle 01, run 23"),
        (named("hero %.aseprite", 1..8), "die 456, idle 01, run 23"),
        (named("hero %.aseprite", [0, 1, 3, 4, 5]), "die 4, idle 01, run 23"),
        (named("hero %.aseprite", 3..5), "run 01"),
        (named("hero #run %.aseprite", 0..2), "run 01"),
        ([named("#idle %", [0, 2]), named("#die %", 0..3)].concat(), "die 234, idle 01"),
        (
            [named("idle %", [0, 1]), named("run %", 3..5), named("die %", [7])].concat(),
            "die 4, idle 01, run 23",
        ),
    ] {
        let sheet = export(&names).unwrap_or_else(|error| panic!("{names:?}: {error}"));
        let frames =
            |clip: &SpriteClip| String::from_iter(clip.steps.iter().map(|step| step.frame.to_string()));
        let clips = Vec::from_iter(sheet.clips.iter().map(|(name, clip)| format!("{name} {}", frames(clip))));
        assert_eq!(clips.join(", "), expected, "{names:?}");
        if let Some(run) = sheet.clips.get("run") {
            assert_eq!(run.steps[1].events, ["step"]);
            assert_eq!(sheet.slices[0].from_frame, run.steps[0].frame);
        }
    }
}

#[test]
fn an_export_whose_names_do_not_tell_its_frames_is_refused_with_advice() {
    for names in [
        named("hero %.aseprite", 0..2),
        named("hero %.aseprite", [0, 2]),
        named("hero", 0..3),
        named("die %.aseprite", 0..3),
    ] {
        assert!(export(&names).unwrap_err().contains("Ignore Empty off"), "{names:?}");
    }
}

#[test]
fn rotated_frames_stand_upright_and_frames_on_any_page_are_found_by_name() {
    let folder = Folder::new();
    // The sprite is 3 by 2, and lies a quarter turn clockwise at (1, 1): its top left is at the top right.
    folder.image("one.png", uvec2(4, 4), |x, y| {
        if x > 0 && x < 3 && y > 0 { noise(y - 1, 2 - x) } else { Color::BLACK }
    });
    folder.noise("two.png", 3, 2);
    let mut turned = frame("turned.png", [1, 1, 3, 2]);
    turned["rotated"] = true.into();
    turned["spriteSourceSize"] = json!({"x": 1, "y": 0, "w": 3, "h": 2});
    turned["sourceSize"] = json!({"w": 5, "h": 2});
    let plain = frame("items/plain.png", [0, 0, 3, 2]);

    let pages = json!({"textures": [{"image": "one.png", "frames": [turned]}, {"image": "two.png", "frames": [plain]}]});
    let first = json!({
        "frames": {"turned.png": turned},
        "animations": {"spin": ["items/plain.png", "turned.png"]},
        "meta": {"image": "one.png", "related_multi_packs": ["second.json"]},
    });
    let second = json!({"frames": {"items/plain.png": plain}, "meta": {"image": "two.png", "related_multi_packs": ["first.json"]}});
    folder
        .write("pages.json", pages.to_string())
        .write("first.json", first.to_string())
        .write("second.json", second.to_string());

    let expected = Image::from_fn(uvec2(3, 2), noise).unwrap();
    for name in ["pages.json", "first.json"] {
        let sheet: Asset<SpriteSheet> = folder.load(name).unwrap();
        for (frame, left) in [("turned.png", 1.0), ("items/plain.png", 0.0)] {
            let pixels = sheet.frame_named(frame).unwrap().cut_out(Rect::new(left, 0.0, 3.0, 2.0)).unwrap();
            assert_eq!(pixels.pixels(), expected.pixels(), "{frame} in {name}");
        }
        assert!(sheet.frame_named("plain.png").is_none());
    }
    let sheet: Asset<SpriteSheet> = folder.load("first.json").unwrap();
    assert_eq!(sheet.clips["spin"], SpriteClip::new([1, 0], 0.1));
}
