//! The fuzz targets, on their seeds and on all that fuzzing has found.

#[path = "../../fuzz/src/loaders.rs"]
pub(crate) mod loaders;

use std::{fs, path::Path};

use self::loaders::Bench;

pub(crate) fn read(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn every_fuzz_target_gets_to_the_end_of_its_seeds() {
    let seeds = [
        ("scene", "fixtures/scene-1.ron"),
        ("scene", "fixtures/scene-1-stock.ron"),
        ("scene", "fixtures/scene-1-3d.ron"),
        ("scene", "fuzz/seeds/scene/bodies.ron"),
        ("scene", "fuzz/seeds/scene/bodies-3d.ron"),
        ("replay", "fixtures/replay-1.jsonl"),
        ("bindings", "fixtures/bindings-1.ron"),
        ("map", "../samples/hopscotch/assets/level.tmx"),
        ("sprite", "fuzz/seeds/sprite/sheet.json"),
        ("model", "fuzz/seeds/model/limb.gltf"),
    ];
    let errors = seeds.iter().filter_map(|(loader, seed)| {
        Some(format!("{seed}: {}", Bench::new().load(loader, &read(seed)).err()?))
    });
    assert_eq!(Vec::from_iter(errors), [""; 0]);
}

#[test]
fn what_fuzzing_has_found_loads_and_plays() {
    let within = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for folder in within(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/findings")) {
        for file in within(&folder) {
            let result = Bench::new().load(folder.file_name().unwrap().to_str().unwrap(), &read(&file));
            assert_eq!(result.map_err(|error| error.to_string()), Ok(()), "{}", file.display());
            count += 1;
        }
    }
    assert!(count > 0);
}
