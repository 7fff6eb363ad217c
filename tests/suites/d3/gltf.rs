//! glTF files that the tests write themselves.

use std::f32::consts::FRAC_PI_2;

use fanlight::render::internal::Recording3dInternal as _;

use base64::{Engine, prelude::BASE64_STANDARD};
use fanlight::{AnimationPlayer, d3::*, prelude::*, testing::Headless3d};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{gltf_file::File, *};
use crate::{
    content::{Folder, RELOAD_TICKS},
    support::seeded,
};

fn vertices(test: &mut Headless3d) -> Vec<Vec3> {
    test.draw().unwrap()[0].meshes().flat_map(|mesh| mesh.positions()).collect()
}

fn play(test: &mut Headless3d, root: NodeId, ticks: u64) {
    test.game_mut().scene.node_mut(root).unwrap().get_mut::<AnimationPlayer>().unwrap().play("move").unwrap();
    test.run(ticks).unwrap();
}

#[test]
fn binary_embedded_and_separate_files_load_the_same() {
    let folder = Folder::new();
    let file = File::rich();
    let separate = file.text(Some("some%20data/m%C3%BCsli.bin"));
    let marked = format!("\u{feff}{}\r\n", file.embedded().replace(",\"", ",\r\n\t\""));
    let forms = [
        ("a.glb", file.glb()),
        ("b.gltf", file.embedded().into()),
        ("c.GLTF", separate.into()),
        ("d.gltf", marked.into()),
    ];
    folder.write("some data/müsli.bin", &file.bytes);
    let saved = forms.map(|(name, bytes)| {
        let mut test = game_in(folder.write(name, bytes));
        let game = test.game_mut();
        game.scene.load(&game.assets.load(name).unwrap());
        game.scene.save(folder.path("saved.ron")).unwrap();
        game.assets.load::<Asset<Prefab>>("saved.ron").unwrap();
        std::fs::read_to_string(folder.path("saved.ron")).unwrap()
    });
    assert!(saved.iter().all(|text| *text == saved[0] && text.contains("Deformer")));
}

#[test]
fn a_model_has_its_hierarchy_its_camera_and_its_light_and_takes_its_parents_layers() {
    let mut test = game_in(&Folder::new());
    let root = File::rich().add_to(&mut test);
    let hip = test.game().scene.node(root).unwrap().find("rig:hip").unwrap();
    assert_eq!(Vec::from_iter(hip.children().map(|it| it.name())), ["a_b", "a_b 3"]);
    assert_eq!(hip.get(), Some(&Lens::perspective(0.5).with_range(2.0, 9.0).with_fit(Fit::AtLeast, 2.0)));
    let light = test.draw().unwrap()[0].lighting().lights[0].light;
    assert_eq!(
        (light.kind, light.color, light.intensity, light.range),
        (LightKind::Spot(0.0, 0.5), Color::RED, 7.0, 20.0)
    );

    test.game_mut().scene.node_mut(root).unwrap().set_layers(Layers::only(4));
    test.game_mut().views[0].layers = !Layers::only(4);
    assert!(vertices(&mut test).is_empty());
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node_after_its_morphs_and_between_ticks() {
    on_each_backend(front(), |test| {
        let root = File::rich().add_to(test);
        let column = [-2.2, -1.8, -0.8, 0.8, 1.2, 1.8, 2.2, 2.8, 3.2].map(|y| Vec3::Y * y);
        let covered = |test: &mut Headless3d| {
            String::from_iter(colors_at(test, column).map(|it| if it == Color::WHITE { '#' } else { '.' }))
        };
        assert_eq!(covered(test), "..##.....");
        play(test, root, 60);
        assert_eq!(covered(test), "..######.");
        test.game_mut().scene.node_mut(root).unwrap().get_mut::<AnimationPlayer>().unwrap().stop();
        test.game_mut()
            .scene
            .set_property(root, "square:Deformer.weights", "[1]".parse::<fanlight::Value>().unwrap())
            .unwrap();
        test.run(1).unwrap();
        assert_eq!(covered(test), ".#####...");
        test.set_fraction(0.5);
        assert_eq!(covered(test), "..#####..");
    });
}

#[test]
fn a_skin_shows_its_front_however_its_node_is_scaled_or_its_joints_are_mirrored() {
    on_each_backend(front(), |test| {
        for (node, scale) in [(0, [-1, 1, 1]), (0, [0, 0, 0]), (1, [-1, 1, 1])] {
            let mut file = File::rich();
            file.json["nodes"][node]["scale"] = json!(scale);
            let root = file.add_to(test);
            assert_eq!(colors_at(test, [Vec3::ZERO]), [Color::WHITE], "node {node} at {scale:?}");
            test.game_mut().scene.destroy(root);
        }
    });
}

#[test]
fn what_the_format_lets_a_file_leave_out_is_not_missed_and_a_cutoff_that_is_just_met_is_drawn() {
    on_each_backend(front(), |test| {
        let mut file = File::rich();
        file.json["scenes"].as_array_mut().unwrap().push(json!({}));
        file.json["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"});
        file.json["textures"] = json!([{}]);
        let material = &mut file.json["materials"][0];
        material["pbrMetallicRoughness"] =
            json!({"baseColorFactor": [1, 1, 1, 0.75], "baseColorTexture": {"index": 0}});
        material["alphaMode"] = "MASK".into();
        material["alphaCutoff"] = 0.75.into();
        file.add_to(test);
        assert_eq!(colors_at(test, [Vec3::ZERO]), [Color::WHITE]);
    });
}

#[test]
fn instances_share_a_long_track_which_is_saved_in_full() {
    let folder = Folder::new();
    let mut file = File::square();
    file.animate(0, "translation", "LINEAR", "VEC3", &Vec::from_iter((0..300_u16).map(f32::from)));
    file.json["animations"][0]["samplers"][0]["input"] =
        file.floats("SCALAR", &Vec::from_iter((0..100_u16).map(f32::from))).into();
    let mut test = game_in(folder.write("long.glb", file.glb()));
    let game = test.game_mut();
    let model = game.assets.load("long.glb").unwrap();
    let roots = [(); 2].map(|()| game.scene.instantiate(&model));
    let keys = |scene: &Scene3d, root| {
        scene.node(root).unwrap().get::<AnimationPlayer>().unwrap().clips()["move"].tracks[0].keys.clone()
    };
    assert!(std::sync::Arc::ptr_eq(&keys(&game.scene, roots[0]), &keys(&game.scene, roots[1])));
    assert!(!game.scene.is_overridden(roots[0], "AnimationPlayer.clips").unwrap());

    game.scene.destroy(roots[1]);
    let instance = game.scene.node(roots[0]).unwrap().handles::<fanlight::Instance>().next().unwrap();
    game.scene.detach(instance);
    game.scene.save(folder.path("plain.ron")).unwrap();
    let mut test = game_in(&folder);
    let game = test.game_mut();
    game.scene.load(&game.assets.load("plain.ron").unwrap());
    game.scene.iter_mut::<AnimationPlayer>().for_each(|(_, player)| player.play("move").unwrap());
    test.run(30).unwrap();
    assert_at(vertices(&mut test)[3], vec3(2.5, 3.5, 3.5), 1e-3);
}

#[test]
fn each_interpolation_follows_the_specification() {
    let quarter = Quat::from_rotation_z(FRAC_PI_2).to_array();
    let zero = [0.0; 4];
    let identity = Quat::IDENTITY.to_array();
    // Each has two keys, two seconds apart, and is looked at after half a second. This is where the corner at (1, 1) then is.
    let cases: [(&str, &str, &str, Vec<f32>, Vec2); 7] = [
        ("translation", "STEP", "VEC3", vec![1.0, 0.0, 0.0, 3.0, 0.0, 0.0], vec2(2.0, 1.0)),
        ("scale", "LINEAR", "VEC3", vec![1.0, 1.0, 1.0, 5.0, 1.0, 1.0], vec2(2.0, 1.0)),
        (
            "rotation",
            "LINEAR",
            "VEC4",
            [identity, quarter.map(|it| -it)].concat(),
            Vec2::from_angle(FRAC_PI_2 / 4.0).rotate(Vec2::ONE),
        ),
        (
            "translation",
            "CUBICSPLINE",
            "VEC3",
            [[9.0; 3], [0.0; 3], [4.0, 0.0, 0.0], [0.0, 8.0, 0.0], [2.0, 0.0, 0.0], [9.0; 3]].concat(),
            vec2(2.4375, 0.25),
        ),
        (
            "rotation",
            "CUBICSPLINE",
            "VEC4",
            [zero, identity, zero, zero, quarter, zero].concat(),
            Vec2::from_angle(0.2305).rotate(Vec2::ONE),
        ),
        ("weights", "LINEAR", "SCALAR", vec![0.0, 1.0, 2.0, 1.0], vec2(1.5, 2.0)),
        (
            "weights",
            "CUBICSPLINE",
            "SCALAR",
            vec![0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
            vec2(2.125, 1.15625),
        ),
    ];
    for (path, interpolation, kind, values, expected) in cases {
        let mut file = File::square();
        let mut test = game_in(&Folder::new());
        file.primitive()["targets"] = [Vec3::X, Vec3::Y]
            .map(|it| json!({"POSITION": file.floats("VEC3", &it.to_array().repeat(4))}))
            .into();
        file.animate(0, path, interpolation, kind, &values);
        let root = file.add_to(&mut test);
        play(&mut test, root, 30);
        assert_at(vertices(&mut test)[3], expected.extend(0.0), 1e-3);
    }
}

#[test]
fn sparse_strided_and_quantized_accessors_strips_and_fans_give_the_same_square() {
    let changes: [fn(&mut File); 5] = [
        |_| {},
        |file| {
            let indices = file.view(&[0, 1, 2, 3]);
            let values = file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
            file.json["accessors"][0]["sparse"] = json!({"count": 4, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
        },
        |file| {
            let packed = file.accessor(
                "VEC3",
                5120,
                4,
                &[128, 129, 0, 7, 127, 129, 0, 7, 129, 127, 0, 7, 127, 127, 0, 7],
            );
            file.json["accessors"][packed]["normalized"] = true.into();
            file.json["bufferViews"][packed]["byteStride"] = 4.into();
            file.primitive()["attributes"]["POSITION"] = packed.into();
            file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        },
        |file| *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": 5}),
        |file| *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": 6, "indices": file.accessor("SCALAR", 5123, 4, &[1, 0, 3, 0, 2, 0, 0, 0])}),
    ];
    for change in changes {
        let mut file = File::square();
        let mut test = game_in(&Folder::new());
        change(&mut file);
        file.add_to(&mut test);
        let corners = vertices(&mut test);
        assert_eq!(corners, Rect::new(-1.0, -1.0, 2.0, 2.0).corners().map(|it| it.extend(0.0)));
        let triangles = test.draw().unwrap()[0].meshes().next().unwrap().mesh.geometry().triangles.clone();
        let areas = triangles
            .iter()
            .map(|it| it.map(|it| corners[it as usize]))
            .map(|[a, b, c]| (b - a).cross(c - a).z);
        assert_eq!(Vec::from_iter(areas), [4.0, 4.0]);
    }
}

#[test]
fn a_texture_transform_turns_counterclockwise_and_vertex_colors_multiply() {
    let quarters = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];
    on_each_backend(front(), |test| {
        let mut file = File::square();
        let png = Image::from_fn(uvec2(2, 2), |x, y| quarters[(x + 2 * y) as usize]).unwrap().to_png();
        file.json["images"] =
            json!([{"uri": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))}]);
        file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        file.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33071}]);
        // The specification's own example, which shows the lower left of a picture turned clockwise, but at full size.
        let transform = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": FRAC_PI_2}});
        file.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0, "extensions": transform}, "baseColorFactor": [1, 1, 0.5, 1]});
        file.primitive()["attributes"]["COLOR_0"] = file.floats("VEC3", &[0.5, 1.0, 1.0].repeat(4)).into();
        file.add_to(test);
        let points = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| vec3(x, y, 0.0));
        assert_near(
            colors_at(test, points),
            [Color::rgb(0, 0, 188), Color::rgb(188, 0, 0), Color::rgb(188, 255, 188), Color::GREEN],
        );
    });
}

#[test]
fn a_scene_file_includes_a_model_whose_overrides_outlast_a_new_export() {
    let folder = Folder::new();
    let mut file = File::square();
    folder.write("thing.glb", file.glb()).write(
        "level.ron",
        r##"(version: 1, children: [(prefab: "thing.glb", overrides: {"square:Model.tint": "#f00"})])"##,
    );
    let mut test = game_in(&folder);
    let game = test.game_mut();
    game.scene.load(&game.assets.load("level.ron").unwrap());
    file.json["nodes"] =
        json!([{"name": "new", "children": [1]}, {"name": "square", "mesh": 0, "translation": [0, 0, -5]}]);
    folder.write("thing.glb", file.glb());
    test.run(RELOAD_TICKS).unwrap();
    let seen = Vec::from_iter(test.draw().unwrap()[0].meshes().map(|it| (it.tint, it.matrix.translation.z)));
    assert_eq!(seen, [(Color::RED, -5.0)]);
    assert!(
        folder
            .game()
            .game()
            .assets
            .load::<Asset<Prefab>>("thing.glb")
            .unwrap_err()
            .to_string()
            .contains("needs a 3D game")
    );
}

#[test]
fn a_bad_model_is_an_error_that_names_the_file_and_the_cause() {
    let with = |pointer: &str, value: Value| {
        let mut file = File::rich();
        let (above, key) = pointer.rsplit_once('/').unwrap();
        file.json.pointer_mut(above).unwrap()[key] = value;
        file.glb()
    };
    let whole = File::rich();
    let mut stray = File::square();
    stray.bytes[49] = 77;
    let mut morphed = File::square();
    morphed.json["accessors"][0] = json!({"type": "VEC3", "componentType": 5126, "count": 20_000});
    let primitive = json!({"attributes": {"POSITION": 0}, "targets": vec![json!({}); 100]});
    morphed.json["meshes"][0]["primitives"] = vec![primitive; 20].into();
    let cases = [
        (morphed.glb(), "more than 1 GiB"),
        (whole.glb()[..200].into(), "it is cut short: it has 200 of its"),
        (whole.embedded().as_bytes()[..200].into(), "it is cut short"),
        (Vec::new(), "it is cut short"),
        (b"glTF\x02\0\0\0\x03\0\0\0".into(), "its header is damaged"),
        (b"solid teapot".into(), "it is not glTF 2.0"),
        (whole.text(Some("gone.bin")).into(), "gone.bin, named by"),
        (whole.text(Some("short.bin")).into(), "buffer 0, short.bin, is cut short"),
        (whole.text(None).into(), "buffer 0 is missing"),
        (stray.glb(), "mesh 0: index 77 is out of range: there are 4 vertices"),
        (
            with("/extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "requires the extension KHR_draco_mesh_compression",
        ),
        (with("/asset/version", json!("1.0")), "it is glTF 1.0"),
        (with("/nodes/2/children", json!([1])), "its nodes form a cycle"),
        (with("/nodes/0/children", json!([0])), "its nodes form a cycle"),
        (with("/nodes/0/children", json!([2])), "node 2 has more than one parent"),
        (with("/nodes/0/mesh", json!(5)), "node 0: mesh 5 is out of range: the file has 1"),
        (with("/meshes/0/primitives/0/attributes/POSITION", json!(99)), "accessor 99 is out of range"),
        (with("/skins/0/joints", json!([1])), "joint 1 is out of range: skin 0 has 1"),
        (with("/accessors/0/count", json!(5)), "accessor 0: it reaches past the end of buffer view 0"),
        (with("/accessors/0/count", json!(4_000_000_000_u64)), "a mesh can have 4194304"),
        (with("/accessors/2/count", json!(u64::MAX)), "more than 1 GiB"),
        (with("/bufferViews/3/byteLength", json!(30)), "image 0: the image is damaged or cut short"),
    ];
    let folder = Folder::new();
    folder.write("short.bin", [0; 9]);
    for (bytes, cause) in cases {
        let error = game_in(folder.write("bad.glb", bytes))
            .game()
            .assets
            .load::<Asset<Prefab>>("bad.glb")
            .unwrap_err()
            .to_string();
        assert!(error.contains("bad.glb") && error.contains(cause), "{error} lacks {cause:?}");
    }
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_model_with_any_number_changed_plays_or_is_refused_by_name(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0_u64..12, 5120_u64..5127, Just(u32::MAX.into()), Just(u64::MAX)]), 1..3),
    ) {
        let folder = Folder::new();
        let mut file = File::rich();
        for (place, number) in changes {
            **place.get_mut(&mut numbers(&mut file.json)) = number.into();
        }
        let mut test = game_in(folder.write("odd.glb", file.glb()));
        match test.game().assets.load("odd.glb") {
            Err(error) => prop_assert!(error.to_string().contains("odd.glb")),
            Ok(model) => {
                let root = test.game_mut().scene.instantiate(&model);
                play(&mut test, root, 2);
                prop_assert!(vertices(&mut test).len() <= 8);
            }
        }
    }
}

#[test]
fn a_root_with_an_unused_parent_whole_numbers_with_a_point_and_unknown_chunks_all_load() {
    let mut file = File::square();
    file.json["nodes"] = json!([{"mesh": 0.0}, {"children": [0], "translation": [50, 0, 0]}]);
    file.json["accessors"][0]["count"] = 4.0.into();
    let mut glb = [&file.glb()[..], b"\x04\0\0\0XTRAdata"].concat();
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());

    let folder = Folder::new();
    let mut test = game_in(folder.write("a.glb", glb));
    let game = test.game_mut();
    game.scene.instantiate(&game.assets.load("a.glb").unwrap());
    let mut plain = game_in(&folder);
    File::square().add_to(&mut plain);
    assert_eq!(vertices(&mut test), vertices(&mut plain));
}

#[test]
fn a_specular_glossiness_material_is_converted() {
    let gold = Color::rgb(255, 195, 86);
    let mut file = File::square();
    let images = [[Color::RED, Color::BLACK], [Color::rgba(56, 56, 56, 51), gold]]
        .map(|pixels| file.view(&Image::from_fn(uvec2(2, 1), |x, _| pixels[x as usize]).unwrap().to_png()));
    file.json["images"] = json!(images.map(|view| json!({"bufferView": view, "mimeType": "image/png"})));
    file.json["textures"] = json!([{"source": 0}, {"source": 1}]);
    file.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    let mut convert = |values: Value| {
        file.json["materials"][0] = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": values}});
        let mut test = game_in(&Folder::new());
        file.add_to(&mut test);
        test.draw().unwrap()[0].meshes().next().unwrap().material.clone()
    };

    let paint = convert(json!({"diffuseFactor": [1, 0, 0, 1], "glossinessFactor": 0.25}));
    assert_eq!((paint.color, paint.metallic, paint.roughness), (Color::RED, 0.0, 0.75));
    let metal = convert(
        json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": gold.to_linear().truncate().to_array()}),
    );
    assert_eq!((metal.color, metal.metallic.round()), (gold, 1.0));

    let both = convert(json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}));
    assert_eq!(both.color_map.as_ref().unwrap().texture.image().pixels(), [Color::RED, gold]);
    assert_eq!(
        both.metallic_roughness_map.as_ref().unwrap().texture.image().pixels(),
        [Color::rgb(0, 204, 0), Color::rgb(0, 0, 255)]
    );
}
