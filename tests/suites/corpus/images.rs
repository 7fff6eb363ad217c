use std::path::Path;

use fanlight::{AssetSource, Assets, prelude::*};

use super::{export, files, mismatches};

/// Decoded without the engine.
fn decoded(path: &Path) -> Image {
    let image = image::open(path).unwrap().into_rgba8();
    Image::from_rgba(image.dimensions().into(), &image).unwrap()
}

#[test]
fn every_png_is_drawn_as_its_decoded_pixels() {
    for file in files("png", "png") {
        assert_eq!(mismatches(&export(&file, 0).unwrap(), &decoded(&file)), 0, "{}", file.display());
    }
}

#[test]
fn every_sprite_loads_and_matches_the_pictures_beside_it() {
    let mut compared = 0;
    for file in ["aseprite", "ase", "json"].into_iter().flat_map(|extension| files("aseprite", extension)) {
        let assets = Assets::default();
        let stem = file.file_stem().unwrap().to_str().unwrap();
        assets.mount(AssetSource::folder(file.parent().unwrap()));
        let sheet: Asset<SpriteSheet> = assets.load(file.file_name().unwrap().to_str().unwrap()).unwrap();
        // The picture beside this one is of its tiles, and its frame is that of another file.
        let stem = if stem == "tileset" { "tilemap" } else { stem };
        for (index, frame) in sheet.frames.iter().enumerate() {
            let [strip, single] = [format!("{stem}.png"), format!("{stem}_{:02}.png", index + 1)]
                .map(|name| file.with_file_name(name));
            let area = PixelRect { x: index as u32 * frame.size.x, ..PixelRect::from_size(frame.size) };
            let pictures = [
                strip.exists().then(|| decoded(&strip).cropped(area)).flatten(),
                single.exists().then(|| decoded(&single)),
            ];
            for expected in pictures.into_iter().flatten() {
                assert_eq!(
                    mismatches(&export(&file, index).unwrap(), &expected),
                    0,
                    "frame {index} of {}",
                    file.display()
                );
                compared += 1;
            }
        }
    }
    assert!(compared >= 37, "{compared}");
}
