//! Models as levels: colliders, custom properties, and markers that become prefabs.

use fanlight::{d3::*, prelude::*, testing::Headless3d};
use serde_json::json;

use super::{gltf_file::File, *};

/// A row of squares, three meters apart, and two markers.
fn castle() -> File {
    let mut file = File::square();
    let names = ["Wall", "Door-col.001", "Blocker-colonly", "Banner-nocol", "Crate-convcol"];
    let mut nodes = Vec::from_iter(
        (0..)
            .zip(names)
            .map(|(number, name)| json!({"name": name, "mesh": 0, "translation": [3 * number, 0, 0]})),
    );
    nodes[1]["extras"] =
        json!({"friction": 0.1, "sensor": true, "keys": ["red", 2], "lock": {"level": 3}, "none": null});
    nodes.push(json!({"name": "Guard.003", "mesh": 0, "translation": [15, 0, 0], "extras": {"Model.tint": "#ff0000", "rank": 2}}));
    nodes.push(
        json!({"name": "Empty", "translation": [0, 5, 0], "extras": {"class": "Torch", "strength": 7.5}}),
    );
    file.json["scenes"] = json!([{"nodes": Vec::from_iter(0..nodes.len()), "extras": {"music": "night"}}]);
    file.json["nodes"] = nodes.into();
    file
}

fn open(folder: &Folder) -> (Headless3d, Level3d) {
    folder
        .write("castle.glb", castle().glb())
        .write("guard.ron", "(version: 2, objects: [Model(mesh: Sphere(0.5))])");
    let mut test = game_in(folder);
    let level = Level3d::new(test.game_mut().assets.load("castle.glb").unwrap());
    (test, level)
}

/// Whether a ray meets a fixture at each place in the row.
fn solids(test: &Headless3d) -> [bool; 6] {
    [0.0, 3.0, 6.0, 9.0, 12.0, 15.0].map(|x| {
        !test.game().scene.query::<Fixture3d>().cast_ray(vec3(x, 0.1, 5.0), vec3(x, 0.1, -5.0)).is_empty()
    })
}

#[test]
fn names_choose_the_colliders_which_follow_a_reload_and_a_saved_scene() {
    let folder = Folder::new();
    let (mut test, level) = open(&folder);
    let root = level.spawn(&mut test.game_mut().scene).unwrap();
    test.run(1).unwrap();
    assert_eq!(solids(&test), [false, true, true, false, true, false]);
    assert!(!test.game().scene.named("Blocker-colonly").unwrap().is_visible());

    test.game_mut().scene.destroy(root);
    level.with_fixtures(Layers::DEFAULT).spawn(&mut test.game_mut().scene).unwrap();
    test.run(1).unwrap();
    assert_eq!(solids(&test), [true, true, true, false, true, true]);

    test.game_mut().scene.save(folder.path("saved.ron")).unwrap();
    let mut loaded = game_in(&folder);
    let game = loaded.game_mut();
    game.scene.load(&game.assets.load("saved.ron").unwrap());
    loaded.run(1).unwrap();
    assert_eq!((solids(&loaded), loaded.game().scene.iter::<Fixture3d>().count()), (solids(&test), 5));

    let mut changed = castle();
    changed.json["nodes"][0]["name"] = "Wall-nocol".into();
    folder.write("castle.glb", changed.glb());
    test.run(40).unwrap();
    assert_eq!(solids(&test), [false, true, true, false, true, true]);
}

#[test]
fn extras_are_custom_properties_which_set_a_fixture() {
    let (mut test, level) = open(&Folder::new());
    let scene = &mut test.game_mut().scene;
    let root = level.spawn(scene).unwrap();
    assert_eq!(scene.node(root).unwrap().get::<Extras>().unwrap().properties.text("music"), Some("night"));

    let door = scene.named("Door-col.001").unwrap();
    let properties = &door.get::<Extras>().unwrap().properties;
    assert_eq!(
        Vec::from_iter(properties.iter().map(|(name, _)| name)),
        ["friction", "keys", "lock", "sensor"]
    );
    let fixture = door.descendant_with::<Fixture3d>().unwrap().get::<Fixture3d>().unwrap();
    assert_eq!((fixture.friction, fixture.is_sensor), (0.1, true));
}

#[test]
fn markers_become_prefabs_with_overrides_or_go_to_a_callback() {
    let folder = Folder::new();
    let (mut test, level) = open(&folder);
    let game = test.game_mut();
    let level =
        level.with_fixtures(Layers::DEFAULT).with_prefab("Guard", game.assets.load("guard.ron").unwrap());
    let level = level.with_class("Torch", |scene, node, properties| {
        scene.attach(node, Light3d::point(Color::YELLOW, properties.float("strength").unwrap(), 8.0));
        Ok(())
    });
    level.spawn(&mut game.scene).unwrap();
    test.run(1).unwrap();
    test.game_mut().scene.save(folder.path("saved.ron")).unwrap();
    let mut loaded = game_in(&folder);
    let game = loaded.game_mut();
    game.scene.load(&game.assets.load("saved.ron").unwrap());
    loaded.run(1).unwrap();

    let assert_built = |test: &Headless3d| {
        let scene = &test.game().scene;
        let guard = scene.named("Guard.003").unwrap();
        let model = guard.get::<Model>().unwrap();
        assert_eq!((guard.tag(), guard.world_position()), ("Guard", Vec3::X * 15.0));
        assert_eq!((&model.mesh, model.tint), (&Mesh3d::sphere(0.5), Color::hex(0xff0000)));
        assert_eq!((scene.iter::<Model>().count(), solids(test)[5]), (6, false));
        assert_eq!(scene.named("Empty").unwrap().get::<Light3d>().unwrap().intensity, 7.5);
    };
    assert_built(&test);
    assert_built(&loaded);

    let mut changed = castle();
    changed.json["nodes"][0]["name"] = "Rampart".into();
    folder.write("castle.glb", changed.glb());
    test.run(40).unwrap();
    assert!(test.game().scene.named("Rampart").is_some());
    assert_built(&test);
}

#[test]
fn a_failure_names_the_node_and_leaves_nothing() {
    let (mut test, level) = open(&Folder::new());
    let level = level.with_class("Torch", |_, _, _| Err("it has no fuel".into()));
    let error = level.spawn(&mut test.game_mut().scene).unwrap_err().to_string();
    assert!(error.contains("Empty: it has no fuel"), "{error}");
    test.run(1).unwrap();
    assert_eq!(test.game().scene.roots().count(), 0);
}

#[test]
fn destroying_a_mesh_of_a_new_level_removes_only_its_collider() {
    let (mut test, level) = open(&Folder::new());
    let scene = &mut test.game_mut().scene;
    level.spawn(scene).unwrap();
    scene.destroy(scene.named("Door-col.001").unwrap().id());
    test.run(2).unwrap();
    assert_eq!(test.game().scene.iter::<Fixture3d>().count(), 2);
}
