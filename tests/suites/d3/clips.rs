//! The clips of models: sharing them, naming them in saves, and the poses that they give.

use std::{collections::BTreeMap, fs};

use fanlight::{Animation, AnimatorLayer, Ease, Easing, Motion, Repeat, glam::Affine3A};

use super::{gltf_file::File, *};
use crate::{content::RELOAD_TICKS, couch::fixture, support::warnings_about};

/// A model whose clip `move` takes the node `square` along x at `speed` meters a second, for two seconds.
fn hero(speed: f32) -> File {
    let mut file = File::square();
    file.animate(0, "translation", "LINEAR", "VEC3", &[0.0, 0.0, 0.0, 2.0 * speed, 0.0, 0.0]);
    file
}

fn playing(clip: &str) -> [AnimatorLayer; 1] {
    [AnimatorLayer::default().with_state("going", Motion::Clip(clip.into()))]
}

fn instantiate(test: &mut Headless3d, name: &str) -> NodeId {
    let game = test.game_mut();
    game.scene.instantiate(&game.assets.load(name).unwrap())
}

fn player(test: &Headless3d, root: NodeId) -> &AnimationPlayer {
    test.game().scene.node(root).unwrap().get().unwrap()
}

/// Adds a hero with an animator that plays `move`, after `edit` has changed that clip.
fn animated_hero(test: &mut Headless3d, edit: impl FnOnce(&mut Animation)) -> NodeId {
    let root = instantiate(test, "hero.glb");
    let mut clips = player(test, root).clips().clone();
    edit(clips.get_mut("move").unwrap());
    test.game_mut().scene.attach(root, Animator::new(clips, playing("move")));
    root
}

/// Saves the scene, and returns the file's text and a new game that has loaded it.
fn reopened(folder: &Folder, test: &mut Headless3d) -> (String, Headless3d) {
    test.game_mut().scene.save(folder.path("save.ron")).unwrap();
    let mut later = game_in(folder);
    let game = later.game_mut();
    game.scene.load(&game.assets.load("save.ron").unwrap());
    (fs::read_to_string(folder.path("save.ron")).unwrap(), later)
}

/// Asserts that the first square is moving along x at `speed` meters a second.
#[track_caller]
fn assert_speed(test: &mut Headless3d, speed: f32) {
    test.run(1).unwrap();
    let before = test.game().scene.named("square").unwrap().position();
    test.run(6).unwrap();
    let after = test.game().scene.named("square").unwrap().position();
    assert_at((after - before) * 10.0, Vec3::X * speed, 1e-3);
}

#[test]
fn instances_and_clones_share_a_models_clips_which_are_still_a_property() {
    let folder = Folder::new();
    let mut test = game_in(folder.write("hero.glb", hero(3.0).glb()));
    let first = instantiate(&mut test, "hero.glb");
    let second = instantiate(&mut test, "hero.glb");
    let clone = test.game_mut().scene.clone_node(first).unwrap();
    for other in [second, clone] {
        assert!(std::ptr::eq(player(&test, first).clips(), player(&test, other).clips()));
    }

    let value = test.game().scene.property(first, "AnimationPlayer.clips").unwrap();
    assert_eq!(value.get::<BTreeMap<String, Animation>>().as_ref(), Some(player(&test, first).clips()));

    let scene = &mut test.game_mut().scene;
    scene.attach(first, Animator::new([("none", Animation::default())], playing("move")));
    scene.set_property(first, "Animator.clips", value).unwrap();
    assert_speed(&mut test, 3.0);
}

#[test]
fn a_save_names_a_models_clip_unless_its_tracks_were_changed() {
    type Edit = fn(&mut Animation);
    let edits: [(Edit, bool, f32); 5] = [
        (|_| {}, true, 3.0),
        (|clip| *clip = clip.clone().with_repeat(Repeat::Once).with_event(1.0, "step"), true, 3.0),
        (|clip| clip.tracks[0].ease = Ease::Step, false, 0.0),
        (|clip| clip.tracks[0].path = "square:skew".into(), false, 0.0),
        (|clip| std::sync::Arc::make_mut(&mut clip.tracks[0].keys)[1].time = 1.0, false, 6.0),
    ];
    for (edit, is_named, speed) in edits {
        let folder = Folder::new();
        let mut test = game_in(folder.write("hero.glb", hero(3.0).glb()));
        animated_hero(&mut test, edit);
        assert_speed(&mut test, speed);

        let (text, mut later) = reopened(&folder, &mut test);
        assert_eq!(text.contains(r#"ModelClip("hero.glb", "move")"#), is_named, "{text}");
        assert_eq!(text.contains("keys"), !is_named, "{text}");
        if is_named {
            assert_eq!(reopened(&folder, &mut later).0, text);
        }

        assert_speed(&mut later, speed);
        assert_speed(&mut test, speed);
        let [saved, loaded] = [&test, &later].map(|it| it.game().scene.named("square").unwrap().transform());
        assert_eq!(saved, loaded);
    }
}

#[test]
fn clips_from_a_model_that_is_gone_are_named_and_follow_its_buffer() {
    let folder = Folder::new();
    folder.write("moves.gltf", hero(5.0).text(Some("moves.bin"))).write("moves.bin", hero(5.0).bytes);
    let mut test = game_in(folder.write("plain.glb", File::square().glb()));
    let library = instantiate(&mut test, "moves.gltf");
    let animator = Animator::from_player(player(&test, library), playing("move"));
    test.game_mut().scene.destroy(library);
    let root = instantiate(&mut test, "plain.glb");
    test.game_mut().scene.attach(root, animator);
    assert_speed(&mut test, 5.0);

    let (text, mut later) = reopened(&folder, &mut test);
    assert!(text.contains(r#"ModelClip("moves.gltf", "move")"#), "{text}");
    assert_speed(&mut later, 5.0);

    folder.write("moves.bin", [hero(7.0).bytes, vec![0; 4]].concat());
    for test in [&mut test, &mut later] {
        test.run(RELOAD_TICKS).unwrap();
        assert_speed(test, 7.0);
    }
}

#[test]
fn players_and_animators_follow_a_new_export_and_a_dropped_clip_is_not_lost() {
    warnings_about("");
    let folder = Folder::new();
    let mut animated = game_in(folder.write("hero.glb", hero(3.0).glb()));
    animated_hero(&mut animated, |_| {});
    let (first_save, mut loaded) = reopened(&folder, &mut animated);
    let mut played = game_in(&folder);
    let root = instantiate(&mut played, "hero.glb");
    played.game_mut().scene.set_property(root, "AnimationPlayer.playing", "move").unwrap();

    let mut export = hero(4.0);
    export.bytes.extend([0; 4]);
    folder.write("hero.glb", export.glb());
    for test in [&mut animated, &mut loaded, &mut played] {
        test.run(RELOAD_TICKS).unwrap();
        assert_speed(test, 4.0);
    }

    export.json["animations"][0]["name"] = "moved along".into();
    folder.write("hero.glb", export.glb());
    animated.run(RELOAD_TICKS).unwrap();
    assert_speed(&mut animated, 4.0);
    assert_speed(&mut reopened(&folder, &mut animated).1, 4.0);

    // A save from before still loads, and keeps the name in case the clip comes back.
    let mut old = game_in(folder.write("first.ron", first_save));
    let game = old.game_mut();
    game.scene.load(&game.assets.load("first.ron").unwrap());
    assert_speed(&mut old, 0.0);
    assert!(!warnings_about("there is no clip of the model `move`").is_empty());
    assert!(reopened(&folder, &mut old).0.contains(r#"ModelClip("hero.glb", "move")"#));
}

#[test]
fn a_dropped_clip_does_not_override_the_prefab_that_names_it() {
    let text = fs::read_to_string(fixture("scene-2-model-clips.ron")).unwrap();
    let folder = Folder::new();
    folder.write("enemy.ron", text.clone());
    let mut test = game_in(folder.write("hero.glb", hero(3.0).glb()));
    let root = instantiate(&mut test, "enemy.ron");
    test.run(1).unwrap();

    let mut export = hero(4.0);
    export.json["animations"][0]["name"] = "moved along".into();
    folder.write("hero.glb", export.glb());
    test.run(RELOAD_TICKS).unwrap();
    assert_speed(&mut test, 3.0);
    assert!(!test.game().scene.is_overridden(root, "Animator.clips").unwrap());

    folder.write("enemy.ron", text.replace(r#""move")"#, r#""moved along")"#));
    test.run(RELOAD_TICKS).unwrap();
    assert_speed(&mut test, 4.0);
}

#[test]
fn an_export_with_damaged_animations_leaves_the_old_model_whole() {
    // The tick of the change decides whether hot reload reaches the model or its clips first.
    for ticks in 1..=15 {
        let folder = Folder::new();
        let mut test = game_in(folder.write("hero.glb", hero(3.0).glb()));
        instantiate(&mut test, "hero.glb");
        test.run(ticks).unwrap();

        let mut export = hero(4.0);
        export.json["nodes"][0]["name"] = "another square".into();
        export.json["animations"][0]["channels"][0]["sampler"] = 9.into();
        folder.write("hero.glb", export.glb());
        test.run(RELOAD_TICKS).unwrap();
        assert!(test.game().scene.named("square").is_some(), "after {ticks} ticks");
    }
}

#[test]
fn an_animator_follows_a_model_that_is_loaded_again_without_hot_reload() {
    let folder = Folder::new();
    folder.write("moves.glb", hero(5.0).glb());
    let mut test = game_in(folder.write("plain.glb", File::square().glb()));
    test.game_mut().assets.set_hot_reload(false);
    let library = instantiate(&mut test, "moves.glb");
    let animator = Animator::from_player(player(&test, library), playing("move"));
    test.game_mut().scene.destroy(library);
    let root = instantiate(&mut test, "plain.glb");
    test.game_mut().scene.attach(root, animator);
    assert_speed(&mut test, 5.0);

    let mut export = hero(7.0);
    export.bytes.extend([0; 4]);
    folder.write("moves.glb", export.glb());
    let library = instantiate(&mut test, "moves.glb");
    test.game_mut().scene.destroy(library);
    test.run(1).unwrap();
    assert_speed(&mut test, 7.0);
}

#[test]
fn the_frozen_file_that_names_clips_opens_whole() {
    let folder = Folder::new();
    folder.write("frozen.ron", fs::read(fixture("scene-2-model-clips.ron")).unwrap());
    let mut test = game_in(folder.write("hero.glb", hero(3.0).glb()));
    instantiate(&mut test, "frozen.ron");
    assert_speed(&mut test, 3.0);

    test.run(150).unwrap();
    assert_eq!(test.game().scene.named("square").unwrap().position(), Vec3::X * 6.0);
}

/// Fields that are animated through reflection, to compare a node's transform with.
#[derive(Default)]
struct Twin {
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
}

fanlight::reflect!(Twin { position, rotation, scale }, blank: Self { scale: Vec3::ONE, ..Self::default() });

impl Component<Space3d> for Twin {}

#[test]
fn a_nodes_transform_is_blended_exactly_as_any_other_property() {
    let vector = |seed: f32| vec3((seed * 1.7).sin(), (seed * 2.9).cos(), (seed * 0.3).sin()) * 2.0;
    let clip = |seed: f32, ease: Ease| {
        let mut clip = Animation::default().with_repeat(Repeat::PingPong);
        for owner in ["", "Twin."] {
            let keys =
                |times: &'static [f32]| times.iter().map(move |&time| (time, vector(seed + time * 9.0)));
            let turns = keys(&[0.0, 0.2, 0.5, 0.7]).map(|(time, axis)| (time, Quat::from_scaled_axis(axis)));
            clip = clip
                .with_track(format!("{owner}position"), ease, keys(&[0.1, 0.3, 0.6]))
                .with_track(format!("{owner}position.y"), ease, [(0.0, seed), (0.4, 1.0)])
                .with_track(format!("{owner}rotation"), ease, turns)
                .with_track(format!("{owner}scale"), ease, keys(&[0.1, 0.3, 0.6]).skip(seed as usize));
        }
        clip
    };
    let clips = [
        ("a", clip(0.0, Ease::Linear)),
        ("b", clip(1.0, Ease::Cubic)),
        ("c", clip(2.0, Ease::Step)),
        ("d", clip(0.5, Ease::Out(Easing::Back))),
    ];
    let axis = Motion::Axis("mix".into(), vec![(0.0, "a".into()), (0.5, "b".into()), (1.0, "c".into())]);
    let base = AnimatorLayer::default().with_state("mixed", axis).with_state("free", Motion::Rest);
    let [top] = playing("d").map(|layer| layer.with_mask(["rotation", "Twin.rotation"]).with_weight("mix"));

    let mut test = Headless3d::default();
    test.game_mut().register::<Twin, _>("Twin");
    let scene = &mut test.game_mut().scene;
    let mut player = AnimationPlayer::default().with_clip("b", clips[1].1.clone());
    player.play("b").unwrap();
    let twins = [(); 2].map(|()| scene.spawn(Twin { scale: Vec3::ONE, ..Twin::default() }));
    scene.attach(twins[0], player);
    let animator = scene.attach(twins[1], Animator::new(clips, [base, top])).unwrap();

    for tick in 0..120_u8 {
        let animator = test.game_mut().scene.get_mut(animator).unwrap();
        animator.set("mix", f32::from(tick % 50) / 45.0);
        if tick == 80 {
            animator.fade_to("free", 0.3).unwrap();
        }
        test.run(1).unwrap();

        let scene = &test.game().scene;
        for handle in twins {
            let node = scene.node(handle).unwrap();
            let twin = scene.get(handle).unwrap();
            assert_eq!(
                (node.position(), node.rotation(), node.scale()),
                (twin.position, twin.rotation, twin.scale)
            );
            assert_ne!(node.transform(), Transform3d::default(), "at tick {tick}");
        }
    }
}

#[test]
fn neighboring_deformers_share_a_pose_only_while_they_are_alike() {
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    let geometry = card(2.0).geometry().clone();
    let corner = geometry.positions[0];
    let mut skinned = geometry;
    skinned.joints = vec![[0; 4]; skinned.positions.len()];
    skinned.weights = vec![fanlight::glam::Vec4::X; skinned.positions.len()];
    let mesh = Mesh3d::new(skinned).unwrap();

    // Each case has a joint, the x of its bind matrix, and the x of its node.
    let joints = [(); 2].map(|()| scene.spawn_node(Vec3::ZERO));
    let cases = [(0, 0.0, 0.0), (0, 0.0, 0.0), (0, 1.0, 0.0), (1, 1.0, 0.0), (1, 1.0, 5.0), (0, 0.0, 0.0)];
    let models = cases.map(|(joint, bind, x)| {
        let model = scene.spawn_at(Vec3::X * x, Model::new(mesh.clone(), Color::WHITE));
        scene.attach(model, Deformer::skin([(joints[joint], Affine3A::from_translation(Vec3::X * bind))]));
        model
    });
    test.run(3).unwrap();

    let mut last_height = 0.0;
    for height in [1.0, 1.0, 1.0, 2.0, 4.0] {
        let scene = &mut test.game_mut().scene;
        scene.node_mut(joints[0]).unwrap().set_position(Vec3::Y * height);
        scene.node_mut(joints[1]).unwrap().set_position(Vec3::Y * -height);
        test.run(1).unwrap();

        for (model, (joint, bind, x)) in models.into_iter().zip(cases) {
            let pose = test.game().scene.get(model).unwrap().pose.as_ref().unwrap();
            for (fraction, height) in [(0.0, last_height), (1.0, height)] {
                let moved = vec3(bind - x, [height, -height][joint], 0.0);
                assert_at(pose.positions(&mesh, fraction)[0], corner + moved, 1e-5);
            }
        }
        last_height = height;
    }
}
