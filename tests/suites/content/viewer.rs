use fanlight::{prelude::*, testing::differing_pixels};
use serde_json::json;

use super::Folder;
use crate::{
    d3::gltf_file::File,
    programs::{VIEWER, assert_fails, command, succeed},
    support::noise,
};

fn folder() -> Folder {
    let folder = Folder::new();
    let frames = [0, 5].map(|x| json!({ "frame": { "x": x, "y": 0, "w": 5, "h": 3 } }));
    folder.noise("art.png", 10, 3).write("art.json", json!({ "frames": frames }).to_string());
    folder.write("set.tsx", "<tileset tilewidth='5' tileheight='3'><image source='art.png'/></tileset>");
    folder.write(
        "MAP.TMX",
        "<map width='3' height='1' tilewidth='5' tileheight='3' backgroundcolor='#ff0000'><tileset firstgid='1' source='set.tsx'/>
         <layer width='3' height='1' parallaxx='0.2'><data encoding='csv'>1,2,0</data></layer>
         <objectgroup><object x='1' y='1' width='12' height='1'/></objectgroup></map>",
    );
    folder.write("font.ttf", dejavu::sans::regular());
    folder.write(
        "a.wgsl",
        "struct Uniforms { time: f32 } fn paint(s: Surface) -> vec4f { return s.color * uniforms.time; }",
    );
    folder
}

#[test]
fn it_exports_an_image_a_frame_and_a_map_at_their_own_sizes_on_a_clear_ground() {
    let folder = folder();
    let export = |flags: &str| {
        succeed(VIEWER, &folder.path(""), &format!("{flags} --export out.png"));
        Image::load(folder.path("out.png")).unwrap()
    };
    assert_eq!(export("art.png"), Image::from_fn(uvec2(10, 3), noise).unwrap());
    assert_eq!(export("art.json --frame 1"), Image::from_fn(uvec2(5, 3), |x, y| noise(x + 5, y)).unwrap());
    assert_eq!(
        export("MAP.TMX"),
        Image::from_fn(uvec2(15, 3), |x, y| if x < 10 { noise(x, y) } else { Color::TRANSPARENT }).unwrap()
    );
}

#[test]
fn it_shows_every_kind_of_file_in_four_panes_and_passes_the_audit() {
    let folder = folder();
    for file in ["art.png", "art.json", "set.tsx", "MAP.TMX", "font.ttf", "a.wgsl"] {
        succeed(
            VIEWER,
            &folder.path(""),
            &format!("{file} --views 4 --headless --size 400x300 --ticks 30 --audit --screenshot out.png"),
        );
        let image = Image::load(folder.path("out.png")).unwrap();
        let panes = [(5, 30), (205, 30), (5, 180), (205, 180)]
            .map(|(x, y)| image.cropped(PixelRect::new(x, y, 190, 115)).unwrap());
        assert!(
            panes.iter().all(|pane| pane.pixels().iter().any(|&pixel| pixel != pane.pixel(0, 0))),
            "{file}"
        );
        assert!(differing_pixels(&panes[0], &panes[3], 4) > 100, "{file}");
    }
}

#[test]
fn it_says_what_is_wrong_and_writes_nothing() {
    let folder = folder();
    folder
        .write("level.json", r#"{"tilewidth": 8, "layers": []}"#)
        .write("level.tmj", "{}")
        .write("notes.txt", "");
    for (flags, code, advice) in [
        ("gone.png --export out.png", 1, "gone.png: there is no such file"),
        ("gone.tmx --headless", 1, "gone.tmx: there is no such file"),
        ("notes.txt --export out.png", 1, "must end in ron, png"),
        ("level.json --export out.png", 1, "a <map> has no width"),
        ("level.tmj --export out.png", 1, "not a Tiled map"),
        ("art.json --export out.png --frame 2", 1, "the file has 2"),
        ("art.png --export ./art.png", 1, "would replace"),
        ("art.json --export art.png", 1, "would replace"),
        ("MAP.TMX --export art.png", 1, "would replace"),
        ("art.png --export missing/out.png", 1, "missing/out.png"),
        ("art.png --views 17", 2, "1..=16"),
    ] {
        assert_fails(&mut command(VIEWER, &folder.path(""), flags), code, advice);
    }
    assert!(!folder.path("out.png").exists());
}

#[test]
fn it_saves_whatever_it_opens_as_a_scene_that_it_draws_the_same() {
    let folder = folder();
    let export = |name: &str| {
        succeed(VIEWER, &folder.path(""), &format!("{name} --export out.png"));
        Image::load(folder.path("out.png")).unwrap()
    };
    for name in ["art.png", "art.json", "set.tsx", "a.wgsl", "MAP.TMX", "font.ttf"] {
        succeed(VIEWER, &folder.path(""), &format!("{name} --save saved/scene.ron"));
        succeed(VIEWER, &folder.path("saved"), "scene.ron --save again.ron");
        let [text, again] = ["scene.ron", "again.ron"]
            .map(|it| std::fs::read_to_string(folder.path("saved").join(it)).unwrap());
        assert!(text == again && text.contains("\"../"), "{text}");
        let saved = export("saved/scene.ron");
        let original = export(name);
        // A map is framed by its size and a font with a margin, but a scene by what is in it.
        if matches!(name, "MAP.TMX" | "font.ttf") {
            assert!(saved.pixels().iter().filter(|pixel| pixel.a > 0).count() >= 15, "{name}");
        } else {
            assert_eq!(saved, original, "{name}");
        }
    }
    succeed(VIEWER, &folder.path(""), "saved/scene.ron --views 2 --headless --ticks 3 --audit");
    assert_fails(
        &mut command(VIEWER, &folder.path(""), "art.json --save art.png"),
        1,
        "saving there would replace",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_that_is_killed_half_way_leaves_the_old_file_whole() {
    use std::os::unix::process::ExitStatusExt;

    let folder = folder();
    folder
        .write("big.ron", format!("(version: 1, children: [{}])", "(z: 1),".repeat(5000)))
        .write("out.ron", "the old one");
    // The system kills it as it writes past a few kilobytes.
    let mut limited = command("sh", &folder.path(""), "-c");
    let status = limited
        .args(["ulimit -c 0; ulimit -f 16; exec \"$0\" big.ron --save out.ron", VIEWER])
        .status()
        .unwrap();
    assert!(status.signal().is_some(), "{status}");
    assert_eq!(std::fs::read_to_string(folder.path("out.ron")).unwrap(), "the old one");
}

#[test]
fn the_viewer_frames_a_model_at_a_moment_of_its_animation_on_a_transparent_ground() {
    let folder = Folder::new();
    folder.write("model.glb", File::rich().glb()).write("cut.glb", &File::rich().glb()[..99]);
    folder.write("scene.ron", r#"(version: 1, children: [(position: (1, 2, 3), prefab: "model.glb")])"#);
    for (flags, aspect) in [("model.glb", 1.0), ("scene.ron", 1.0), ("model.glb --clip move --time 1", 0.5)] {
        succeed(
            VIEWER,
            &folder.path(""),
            &format!("{flags} --export out.png --size 200x100 --yaw 0 --pitch 0"),
        );
        let image = Image::load(folder.path("out.png")).unwrap();
        let solid = (0..)
            .zip(image.pixels())
            .filter(|(_, it)| it.a > 0)
            .map(|(index, _)| uvec2(index % 200, index / 200).as_vec2());
        let size = Rect::around(solid).unwrap().size();
        assert!(
            (85.0..98.0).contains(&size.y)
                && (size.x / size.y - aspect).abs() < 0.03
                && image.pixel(0, 0).a == 0,
            "{flags}: {size}"
        );
    }
    succeed(VIEWER, &folder.path(""), "model.glb --headless --views 4 --ticks 5 --audit");
    assert_fails(
        &mut command(VIEWER, &folder.path(""), "cut.glb --export out.png"),
        1,
        "cut.glb: it is cut short",
    );
    assert_fails(&mut command(VIEWER, &folder.path(""), "model.glb --clip mvoe --export out.png"), 1, "move");
}
