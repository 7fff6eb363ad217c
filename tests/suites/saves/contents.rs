//! What a save holds: every stock type, the frozen saves of version 1, and whatever is made of their bodies.

use std::fs;

use fanlight::{
    AssetSource, Rng,
    d3::*,
    generic::{HeadlessIn, Playable},
    prelude::*,
    testing::{Headless, Headless3d},
};

use crate::{
    data::fuzzed::{
        loaders::{Bench, saves},
        read,
    },
    snapshots::{assert_same, portrait},
};

fn filled_2d(bench: &Bench) -> Headless {
    let mut test = bench.game_to_load_2d();
    bench.write("stock.ron", &read("fixtures/scene-1-stock.ron"));
    let stock = test.game().assets.load("stock.ron").unwrap();
    saves::fill_2d(test.game_mut(), &stock).unwrap();
    test.run(45).unwrap();
    test
}

fn filled_3d(bench: &Bench) -> Headless3d {
    let mut test = bench.game_to_load_3d();
    let scenes = ["scene-2-3d.ron", "scene-2-outdoors.ron"].map(|name| {
        bench.write(name, &read(format!("fixtures/{name}")));
        test.game().assets.load(name).unwrap()
    });
    saves::fill_3d(test.game_mut(), &scenes).unwrap();
    test.run(45).unwrap();
    test
}

/// Loads a save of `original` into `other`, and checks that both then play and look alike.
fn assert_plays_on<S: Playable>(mut original: HeadlessIn<S>, mut other: HeadlessIn<S>) {
    let bytes = original.game_mut().export_game().unwrap_or_else(|error| panic!("{error}"));
    other.game_mut().import_game(&bytes).unwrap_or_else(|error| panic!("{error}"));
    for ticks in [0, 1, 60] {
        [&mut original, &mut other].into_iter().for_each(|test| test.run(ticks).unwrap());
        assert_same(&portrait(&mut original), &portrait(&mut other));
        assert!(original.screenshot().unwrap() == other.screenshot().unwrap(), "after {ticks} more ticks");
    }
}

#[test]
fn every_stock_type_plays_on_exactly() {
    let [first, second] = [Bench::new(), Bench::new()];
    assert_plays_on(filled_2d(&first), second.game_to_load_2d());
    assert_plays_on(filled_3d(&first), second.game_to_load_3d());
}

#[test]
fn the_frozen_saves_of_version_1_load_whole() {
    let bench = Bench::new();
    let mut flat = bench.game_to_load_2d();
    flat.game_mut().import_game(&read("fixtures/game-1.save")).unwrap();
    assert_eq!(flat.game().ticks(), 47);
    // A simulation that cannot be decoded is only warned of, and is empty until its next step.
    let mut expected = filled_2d(&bench);
    let saved_counts = flat.game().scenes_below().find_map(|scene| Some(scene.physics()?.counts()));
    assert_eq!(saved_counts, Some(expected.game().scene.physics().unwrap().counts()));
    flat.run(1).unwrap();
    assert!(flat.text().unwrap().contains("Zoë"));

    // The game was saved under a lobby and a pause menu.
    // The save has no step that waits for the person, so the pause menu and the lobby can be closed.
    flat.game_mut().players.leave(0);
    flat.run(2).unwrap();
    (0..2).for_each(|_| flat.game_mut().pop_state());
    flat.run(90).unwrap();
    expected.run(90).unwrap();
    let game = flat.game();
    assert_eq!(game.scene.to_string(), expected.game().scene.to_string());
    assert_eq!(
        (game.resource::<saves::Chimes>().0, game.scene.named("slider").unwrap().position().x),
        (4, 100.0)
    );
    assert_eq!(game.scene.physics().unwrap().counts(), expected.game().scene.physics().unwrap().counts());

    let mut solid = bench.game_to_load_3d();
    solid.game_mut().import_game(&read("fixtures/game-1-3d.save")).unwrap();
    let describe = |scene: &Scene3d| (scene.to_string(), scene.physics().map(|physics| physics.counts()));
    let scenes = |test: &Headless3d| Vec::from_iter(test.game().scenes().map(describe));
    assert_eq!(scenes(&solid), scenes(&filled_3d(&bench)));
    solid.run(30).unwrap();
    assert!(
        solid
            .game()
            .scene_named("1")
            .unwrap()
            .iter::<NavMesh>()
            .all(|(_, it)| it.nearest_point(Vec3::ZERO).is_some())
    );
}

#[test]
fn a_body_with_any_bytes_changed_is_loaded_or_refused_with_no_panic() {
    let bench = Bench::new();
    let rounds = std::env::var("FANLIGHT_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let rng = &mut Rng::new(1);
    for name in ["fixtures/game-1.save", "fixtures/game-1-3d.save"] {
        let body = saves::body_of(&read(name));
        bench.load("save", &body).unwrap();

        // Most bytes are names, and a changed name is refused at once. A value follows its name.
        let is_value =
            |&index: &usize| body[index - 1].is_ascii_lowercase() && !body[index].is_ascii_lowercase();
        let values = Vec::from_iter((1..body.len()).filter(is_value));
        let refusals = (0..rounds).filter(|_| {
            let mut changed = body.clone();
            for _ in 0..1 + rng.index(3) {
                let index = (values[rng.index(values.len())] + rng.index(4)).min(body.len() - 1);
                changed[index] =
                    [0, 1, 23, 0x7f, 0xf6, 0xff, body[index] ^ 1, rng.bits() as u8][rng.index(8)];
            }
            bench.load("save", &changed).is_err()
        });
        assert!((1..rounds).contains(&refusals.count()));
    }
}

#[test]
fn a_save_names_the_meshes_of_a_model_and_the_assets_that_the_game_has_named() {
    let folder = tempfile::tempdir().unwrap();
    let noise = crate::support::texture(uvec2(256, 256), crate::support::noise);
    let open = |height: f32| {
        let mut test = Headless3d::default();
        let game = test.game_mut();
        game.saves(1).asset("noise", &noise);
        game.assets.mount(AssetSource::folder(folder.path()));

        let positions =
            Vec::from_iter((0..9000).map(|it| vec3((it as f32).sin(), height, (it as f32).sqrt())));
        let triangles = Vec::from_iter((0..3000).map(|it| [0, 1, 2].map(|corner| 3 * it + corner)));
        let mesh = Mesh3d::new(Geometry { positions, triangles, ..Geometry::default() }).unwrap();
        game.scene.spawn(Model::new(mesh, Color::WHITE));
        game.scene.save(folder.path().join("rock.ron")).unwrap();
        game.scene = game.new_scene();
        test
    };

    let mut old = open(1.0);
    let game = old.game_mut();
    game.scene.instantiate(&game.assets.load("rock.ron").unwrap());
    game.scene.spawn(Billboard::new(noise.clone(), Vec2::ONE));
    let bytes = game.export_game().unwrap();
    assert!(bytes.len() < 4000 && fs::metadata(folder.path().join("rock.ron")).unwrap().len() > 100_000);

    let mut new = open(2.0);
    new.game_mut().import_game(&bytes).unwrap();
    let scene = &new.game().scene;
    assert_eq!(scene.iter::<Model>().next().unwrap().1.mesh.bounds().max.y, 2.0);
    assert!(scene.iter::<Billboard>().next().unwrap().1.texture == noise);
}

#[test]
fn music_and_loops_go_on_after_a_load() {
    let hum = Sound::from_tones([Tone::new(Wave::Sine, 300.0, 0.5)]).unwrap();
    let starts: [fn(&mut Scene, &Sound); 2] = [
        |scene, hum| scene.play_music(Some(hum), 0.0),
        |scene, hum| _ = scene.spawn(fanlight::Speaker::new(hum.looped())),
    ];
    for start in starts {
        let [mut first, mut second] = [(); 2].map(|()| {
            let mut test = Headless::default();
            test.game_mut().saves(1);
            test.game_mut().views.push(View::default());
            test.listen(5).unwrap();
            test
        });
        start(&mut first.game_mut().scene, &hum);
        second.game_mut().import_game(&first.game_mut().export_game().unwrap()).unwrap();
        assert!(second.listen(60).unwrap().iter().rev().take(24_000).any(|frame| frame[0].abs() > 0.01));
    }
}

#[test]
fn a_named_texture_has_the_edits_that_it_had_at_the_save_and_no_others() {
    let mut fog = crate::support::texture(uvec2(2, 1), |_, _| Color::BLACK);
    let mut test = Headless::default();
    let game = test.game_mut();
    game.saves(1).asset("fog", &fog);
    game.scene.spawn(Sprite::new(fog.clone()));

    let saves = [0, 1].map(|x| {
        let bytes = game.export_game().unwrap();
        fog.edit(PixelRect::new(x, 0, 1, 1), |_, _, _| Color::WHITE);
        bytes
    });
    for (bytes, first) in saves.iter().zip([Color::BLACK, Color::WHITE]) {
        game.import_game(bytes).unwrap();
        assert_eq!(fog.image().pixels(), [first, Color::BLACK]);
    }

    fog.edit(PixelRect::new(1, 0, 1, 1), |_, _, _| Color::RED);
    assert_eq!(game.scene.iter::<Sprite>().next().unwrap().1.texture.image().pixel(1, 0), Color::RED);
}
