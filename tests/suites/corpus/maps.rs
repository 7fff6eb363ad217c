use std::{fs, path::Path};

use fanlight::{Assets, CustomProperty, prelude::*};

use super::{export, files, mismatches, tiled};
use crate::{content::Folder, programs::command};

/// A copy of `map` that can be anywhere and has no object layers, since Tiled paints shapes that only editors show.
fn without_objects(map: &Path) -> String {
    let mut text = fs::read_to_string(map).unwrap();
    while let Some(start) = text.find("<objectgroup") {
        let tag = start + text[start..].find('>').unwrap() + 1;
        let end = if text[..tag].ends_with("/>") {
            tag
        } else {
            tag + text[tag..].find("</objectgroup>").unwrap() + 14
        };
        text.replace_range(start..end, "");
    }
    text.replace("source=\"", &format!("source=\"{}/", map.parent().unwrap().display()))
}

#[test]
fn every_map_loads_and_its_tile_and_image_layers_match_tileds_renderer() {
    let folder = Folder::new();
    for map in files("tiled", "tmx") {
        let name = map.file_name().unwrap().to_str().unwrap();
        let whole = export(&map, 0);
        if name == "tiled_oblique.tmx" {
            assert!(whole.unwrap_err().contains("\"oblique\", and must be one of"));
            continue;
        }
        assert!(whole.is_ok(), "{whole:?}");
        let copy = folder.write(name, without_objects(&map)).path(name);
        let ours = export(&copy, 0).unwrap();
        if name == "forest.tmx" {
            // Tiled 1.8 knows no tiles that are part of an image, so it is given that part as a file.
            let sheet = Image::load(map.with_file_name("squirrel.png")).unwrap();
            folder.image("tile.png", uvec2(16, 16), |x, y| sheet.pixel(x + 1, y + 1));
            let tileset = "<tileset tilewidth='16' tileheight='16'><tile id='0'><image source='tile.png'/></tile></tileset>";
            let text =
                without_objects(&map).replace(&map.with_extension("tsx").display().to_string(), "one.tsx");
            folder.write("one.tsx", tileset).write(name, text);
        }
        assert_eq!(mismatches(&ours, &tiled(&copy)), 0, "{name}");
    }
}

#[test]
fn every_map_is_the_same_after_tiled_has_exported_it_as_json() {
    let folder = Folder::new();
    let export = |map: &Path, format: &str| {
        let out = folder.path(&format!("out.{format}"));
        let mut tiled = command("tiled", &folder.path(""), &format!("--export-map {format}"));
        tiled
            .env("QT_QPA_PLATFORM", "offscreen")
            .arg(map)
            .arg(&out)
            .output()
            .unwrap()
            .status
            .success()
            .then_some(out)
    };
    let load = |path: &Path| {
        Assets::default().load::<Asset<Map>>(path.to_str().unwrap()).unwrap_or_else(|error| panic!("{error}"))
    };

    let mut compared = 0;
    for map in files("tiled", "tmx").into_iter().filter(|map| !map.ends_with("tiled_oblique.tmx")) {
        // An older Tiled drops what it does not know, so both sides go through it.
        let [tmx, json] = ["tmx", "json"].map(|format| load(&export(&map, format).unwrap()));
        if map.ends_with("tiled_class_property.tmx") {
            // Tiled 1.8 keeps the members of a class that it does not know only in JSON.
            let class = json.objects().next().unwrap().properties.get("class property");
            assert!(
                matches!(class, Some(CustomProperty::Class(_, members)) if members.int("test_property_1") == Some(3))
            );
        } else {
            assert!(*tmx == *json, "{}", map.display());
        }
        compared += 1;
    }
    assert!(compared > 20);
}
