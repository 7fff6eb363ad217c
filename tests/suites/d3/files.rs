//! 3D nodes and objects as properties, files and animations.

use std::{f32::consts::FRAC_PI_2, fs};

use fanlight::render::internal::Recording3dInternal as _;

use fanlight::{Animation, AnimationPlayer, Ease, Value, d3::*, prelude::*};

use super::*;
use crate::{content::Folder, couch::fixture};

#[test]
fn a_scene_of_version_1_with_every_stock_object_loads_and_saves_whole_as_version_2() {
    let folder = Folder::new();
    let frozen = fs::read_to_string(fixture("scene-1-3d.ron")).unwrap();
    folder.noise("art.png", 4, 4).write("scene.ron", &frozen);
    let mut test = game_in(&folder);
    let game = test.game_mut();
    game.scene.load(&game.assets.load("scene.ron").unwrap());
    game.scene.save(folder.path("again.ron")).unwrap();
    assert_eq!(
        fs::read_to_string(folder.path("again.ron")).unwrap(),
        fs::read_to_string(fixture("scene-2-3d.ron")).unwrap()
    );

    let crate_ = game.scene.named("crate").unwrap();
    assert_at(crate_.forward(), Vec3::NEG_X, 1e-4);
    let model: &Model = crate_.get().unwrap();
    assert_eq!(
        (&model.mesh, model.material.alpha),
        (&Mesh3d::cuboid(vec3(1.0, 2.0, 3.0)), Alpha::Mask(0.25))
    );
    assert_eq!(model.material.color_map.as_ref().unwrap().texture.size(), uvec2(4, 4));
    test.run(2).unwrap();
    let view = test.draw().unwrap()[0];
    assert_eq!((view.meshes().count(), view.text().as_str(), view.lighting().lights.len()), (2, "Hello", 2));
}

#[test]
fn instances_share_their_meshes_and_are_overridden_by_path() {
    let folder = Folder::new();
    folder.write(
        "ball.ron",
        r##"(version: 1, objects: [Model(mesh: Sphere(0.5), material: (color: "#f00"))])"##,
    );
    let mut test = game_in(&folder);
    let game = test.game_mut();
    let prefab = game.assets.load("ball.ron").unwrap();
    let [first, second] = [(); 2].map(|()| game.scene.instantiate(&prefab));
    game.scene.set_property(second, "Model.material.roughness", 0.1).unwrap();
    game.scene.set_property(second, "position.z", 2.0).unwrap();
    let [one, other] = [first, second].map(|node| game.scene.node(node).unwrap().get::<Model>().unwrap());
    assert!(std::ptr::eq(one.mesh.geometry(), other.mesh.geometry()));
    assert_eq!(
        (one.material.roughness, other.material.roughness, other.material.color),
        (0.7, 0.1, Color::RED)
    );
    assert_eq!(game.scene.property(second, "position").unwrap(), Value::Vec3(Vec3::Z * 2.0));
    assert!(!game.scene.is_overridden(second, "Model.mesh").unwrap());

    for (text, cause) in [
        ("position: (1, 2)", "`(x, y, z)`"),
        ("rotation: (0, 0, 0, 0)", "a quaternion"),
        ("objects: [Model(mesh: Sphere(inf))]", "not all finite"),
    ] {
        folder.write("bad.ron", format!("(version: 1, {text})"));
        let error = game.assets.load::<Asset<Prefab>>("bad.ron").unwrap_err().to_string();
        assert!(error.contains("bad.ron, line 1") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_rotation_turns_the_short_way_at_an_even_pace_or_along_a_spline() {
    for (ease, share) in [(Ease::Linear, 0.25), (Ease::Cubic, 0.15)] {
        let mut test = game(|_| {});
        let end = -Quat::from_rotation_y(FRAC_PI_2);
        let clip = Animation::default().with_track("rotation", ease, [(0.0, Quat::IDENTITY), (1.0, end)]);
        let scene = &mut test.game_mut().scene;
        let player = scene.spawn(AnimationPlayer::default().with_clip("turn", clip));
        scene.get_mut(player).unwrap().play("turn").unwrap();
        scene.tween(player, "position", Vec3::ONE, 0.5).unwrap();
        test.run(15).unwrap();
        let node = test.game().scene.node(player).unwrap();
        assert_at(node.forward(), Quat::from_rotation_y(FRAC_PI_2 * share) * Vec3::NEG_Z, 0.01);
        assert_at(node.position(), Vec3::splat(0.5), 1e-4);
    }
}

#[test]
fn a_new_parent_that_is_turned_and_stretched_leaves_a_node_where_it_is() {
    let mut test = game(|_| {});
    let scene = &mut test.game_mut().scene;
    let place = |turn: Vec3, scale| {
        Transform3d::at(turn).with_rotation(Quat::from_scaled_axis(turn)).with_scale(scale)
    };
    let parent = scene.spawn_node(place(Vec3::ONE, vec3(1.0, 3.0, -0.5)));
    let child = scene.spawn_node(place(Vec3::X, vec3(-2.0, 1.0, 1.0)));
    let before = scene.node(child).unwrap().world_matrix();
    scene.set_parent(child, parent, Keep::World).unwrap();
    assert!(scene.node(child).unwrap().world_matrix().abs_diff_eq(before, 1e-4));
}
