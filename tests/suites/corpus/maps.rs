use std::{fs, path::Path};

use fanlight::prelude::*;

use super::{export, files, mismatches, tiled};
use crate::content::Folder;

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
        let (name, whole) = (map.file_name().unwrap().to_str().unwrap(), export(&map, 0));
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
