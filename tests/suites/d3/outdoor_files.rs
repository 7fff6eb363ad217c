//! Terrain, decals, navigation and ragdolls in files, prefabs and clones.

use std::{fs, io::Cursor};

use fanlight::{d3::*, prelude::*, testing::Headless3d};

use super::{navigation::bake, physics::block, ragdolls::figure, terrain::flat, *};
use crate::couch::fixture;

/// A 16-bit PNG whose gray is `level(x, y)`.
fn height_image(side: u32, level: impl Fn(u32, u32) -> u16) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::ImageBuffer::from_fn(side, side, |x, y| image::Luma([level(x, y)]));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn load(folder: &Folder, file: &str) -> Headless3d {
    let mut test = game_in(folder);
    let game = test.game_mut();
    game.scene.load(&game.assets.load(file).unwrap_or_else(|error| panic!("{error}")));
    test
}

fn terrain(test: &Headless3d) -> &Terrain {
    test.game().scene.iter().next().unwrap().1
}

/// A scene with every outdoor object, in the middle of a walk and a fall.
fn in_play(folder: &Folder) -> Headless3d {
    let mut test = game_in(folder);
    let scene = &mut test.game_mut().scene;
    let grass = Scatter::new(Mesh3d::cone(0.1, 0.4), Color::GREEN, 1.5).on_layer(1);
    let mut ground = flat(12.0, 1.0).with_layers([Color::GRAY, Color::GREEN]).with_scatter(grass);
    ground.raise(vec3(3.0, 0.0, 3.0), 3.0, 0.75);
    ground.paint(Vec3::ZERO, 4.0, 1, 1.0);
    ground.set_hole(vec3(-4.0, 0.0, -4.0), 1.0, true);
    scene.spawn(ground);
    scene.spawn(Decal3d::new(Vec3::splat(2.0), Color::BLACK).with_life(9.0, 2.0));
    block(scene, Vec3::ZERO, vec3(0.5, 6.0, 5.0));
    scene.spawn_at(vec3(0.0, 1.0, 4.0), NavObstacle::new(vec3(1.0, 2.0, 3.0)));
    scene.spawn_at(vec3(-2.0, 0.0, 4.0), NavLink::two_way(Vec3::X * 4.0).with_jump_height(1.0));
    bake(&mut test);

    let scene = &mut test.game_mut().scene;
    let agent = scene.spawn_at(Vec3::X * -4.0, NavAgent::new(2.0).with_goal(Vec3::X * 4.0));
    let model = figure(scene, vec3(4.0, 0.0, -4.0), "Armature");
    scene.node_mut(model).unwrap().set_name("figure");
    let [head, finger, arm] = ["Head", "Finger.L", "UpperArm.R"].map(|name| scene.named(name).unwrap().id());
    scene.attach(head, LookAt::new(agent));
    scene.attach(finger, TwoBoneIk::new(agent));
    let mut ragdoll = Ragdoll::new(scene, model).unwrap();
    ragdoll.go_limp_below(arm);
    scene.attach(model, ragdoll);
    test.run(20).unwrap();
    test
}

#[test]
fn a_scene_that_is_saved_in_play_plays_on_as_the_original_does() {
    let folder = Folder::new();
    let mut original = in_play(&folder);
    original.game_mut().scene.save(folder.path("play.ron")).unwrap();
    let mut loaded = load(&folder, "play.ron");
    assert_eq!(terrain(&loaded).map(), terrain(&original).map());

    let places = |test: &mut Headless3d| {
        test.run(150).unwrap();
        let scene = &test.game().scene;
        let agent = scene.node(scene.iter::<NavAgent>().next().unwrap().0).unwrap();
        let counts = [scene.iter::<Fixture3d>().count(), scene.iter::<Body3d>().count()];
        let bones = ["Finger.L", "Forearm.R"].map(|name| scene.named(name).unwrap().world_position());
        (counts, agent.world_position(), scene.iter::<Decal3d>().next().unwrap().1.age, bones)
    };
    let [expected, found] = [&mut original, &mut loaded].map(places);
    assert_eq!((found.0, found.1, found.2), (expected.0, expected.1, expected.2));
    found.3.into_iter().zip(expected.3).for_each(|(found, expected)| assert_at(found, expected, 0.02));
}

#[test]
fn the_frozen_outdoor_scene_loads_whole() {
    let folder = Folder::new();
    let frozen = fs::read_to_string(fixture("scene-2-outdoors.ron")).unwrap();
    let mut test = load(folder.write("scene.ron", &frozen), "scene.ron");
    test.game_mut().scene.save(folder.path("again.ron")).unwrap();
    assert_eq!(fs::read_to_string(folder.path("again.ron")).unwrap(), frozen);

    let heights = [vec3(3.0, 0.0, 3.0), vec3(-4.0, 0.0, -4.0)].map(|it| terrain(&test).height_at(it));
    assert_eq!(heights, [Some(0.75), None]);
    assert_eq!(terrain(&test).weights_at(Vec3::ZERO), Some([0.0, 1.0, 0.0, 0.0]));
    test.run(400).unwrap();
    assert_eq!(test.game().scene.iter::<NavAgent>().next().unwrap().1.status(), NavStatus::Arrived);
}

#[test]
fn instances_of_a_prefab_and_clones_each_have_their_own_ground_and_limbs() {
    let folder = Folder::new();
    let mut original = in_play(&folder);
    original.game_mut().scene.save(folder.path("yard.ron")).unwrap();
    let scene = &mut original.game_mut().scene;
    let model = scene.named("figure").unwrap().id();
    let clone = scene.clone_node(model).unwrap();
    scene.node_mut(clone).unwrap().get_mut::<Ragdoll>().unwrap().recover(0.1);
    original.run(30).unwrap();
    let bodies = |node| {
        original
            .game()
            .scene
            .node(node)
            .unwrap()
            .descendants()
            .filter(|it| it.get::<Body3d>().is_some())
            .count()
    };
    assert_eq!([model, clone].map(bodies), [3, 0]);

    let mut test = game_in(&folder);
    let game = test.game_mut();
    let prefab = game.assets.load("yard.ron").unwrap();
    for x in [0.0, 50.0] {
        let instance = game.scene.instantiate(&prefab);
        game.scene.node_mut(instance).unwrap().set_position(Vec3::X * x);
    }
    game.scene.iter_mut::<Terrain>().next().unwrap().1.raise(Vec3::X * -3.0, 2.0, 1.0);
    test.run(2).unwrap();
    test.game_mut().scene.save(folder.path("both.ron")).unwrap();
    let mut loaded = load(&folder, "both.ron");
    loaded.run(1).unwrap();

    for test in [test, loaded] {
        let query = test.game().scene.query::<Fixture3d>();
        let heights =
            [-3.0, 47.0].map(|x| query.cast_ray(vec3(x, 9.0, 0.0), vec3(x, -9.0, 0.0))[0].1.point.y);
        assert!(Vec2::from(heights).abs_diff_eq(Vec2::X, 1e-3), "{heights:?}");
    }
}

#[test]
fn an_image_keeps_its_16_bits_and_a_save_or_a_reload_keeps_the_edits() {
    let folder = Folder::new();
    folder.write("hills.png", height_image(257, |x, y| (30_000 + x + 2 * y) as u16));
    folder.write(
        "scene.ron",
        r#"(version: 2, children: [(objects: [Terrain(ground: "hills.png", size: (256, 65535, 256))])])"#,
    );
    let mut test = load(&folder, "scene.ron");
    let heights = |test: &Headless3d| {
        [Vec3::ZERO, vec3(101.0, 0.0, -128.0)].map(|it| terrain(test).height_at(it).unwrap().round())
    };
    assert_eq!(heights(&test), [30_384.0, 30_229.0]);

    test.game_mut().scene.iter_mut::<Terrain>().next().unwrap().1.raise(Vec3::ZERO, 1.0, 16.0);
    test.game_mut().scene.save(folder.path("edited.ron")).unwrap();
    assert!(fs::metadata(folder.path("edited.ron")).unwrap().len() < 7000);
    assert_eq!(heights(&load(&folder, "edited.ron")), [30_400.0, 30_229.0]);

    folder.write("hills.png", height_image(257, |_, _| 5));
    test.run(40).unwrap();
    assert_eq!(heights(&test), [30_400.0, 5.0]);
}

#[test]
fn bad_ground_is_an_error_that_names_the_file_and_the_cause() {
    let folder = Folder::new();
    let mut wide = Cursor::new(Vec::new());
    image::GrayImage::new(9000, 2).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    folder
        .write("wide.png", wide.into_inner())
        .write("text.png", "no image")
        .write("small.png", height_image(3, |_, _| 0));

    let chunk = |fields: &str| format!("Ground(size: (9, 9), chunks: [({fields})])");
    let cases = [
        (r#""wide.png""#.into(), "9000x2 samples: each side must be from 2 to 8193"),
        (r#""text.png""#.into(), "text.png"),
        ("Ground(size: (4000000000, 9))".into(), "each side must be"),
        (chunk(r#"place: (7, 0)"#), "is outside the map"),
        (chunk(r#"heights: "AAAA""#), "wrong length"),
        (chunk(r#"holes: "?""#), "is damaged"),
        (chunk("").replace("size", r#"image: "small.png", size"#), "but the image has [3, 3]"),
    ];
    for (ground, cause) in cases {
        folder.write("bad.ron", format!("(version: 2, objects: [Terrain(ground: {ground})])"));
        let error =
            game_in(&folder).game_mut().assets.load::<Asset<Prefab>>("bad.ron").unwrap_err().to_string();
        assert!(error.contains("bad.ron") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_decal_from_a_prefab_takes_its_node_with_it() {
    let folder = Folder::new();
    let mut test = game_in(folder.write("mark.ron", "(version: 2, objects: [Decal(life: 0.1)])"));
    let game = test.game_mut();
    game.scene.instantiate(&game.assets.load("mark.ron").unwrap());
    test.run(10).unwrap();
    assert_eq!(test.game().scene.roots().count(), 0);
}
