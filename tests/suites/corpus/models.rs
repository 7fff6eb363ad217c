//! Khronos's sample models, and an animated character.

use std::path::PathBuf;

use fanlight::{AnimationPlayer, Animator, AnimatorLayer, Motion, d3::*, prelude::*, testing::Headless3d};

use super::{files, picture};
use crate::{
    d3::{colors_at, game, on_each_backend, ragdolls::assert_falls_well},
    programs::{VIEWER, command},
};

fn models() -> Vec<PathBuf> {
    [files("gltf", "glb"), files("gltf", "gltf")].concat()
}

fn add(test: &mut Headless3d, name: &str) -> NodeId {
    let path = models().into_iter().find(|path| path.ends_with(name)).unwrap();
    let game = test.game_mut();
    game.scene.instantiate(&game.assets.load(path.to_str().unwrap()).unwrap())
}

fn facing(center: Vec3, height: f32) -> Camera3d {
    Camera3d::at(center + Vec3::Z * 300.0)
        .with_lens(Lens::orthographic(height).with_fit(Fit::Height, 1.0).with_range(290.0, 310.0))
}

/// How many patches of pixels pass `test`.
fn patches(image: &Image, test: impl Fn(Color) -> bool) -> usize {
    let mut left = Vec::from_iter(image.pixels().iter().map(|&it| test(it)));
    let width = image.size().x as usize;
    let mut fill = |start: usize| {
        let mut ahead = vec![start];
        let mut size = 0;
        while let Some(at) = ahead.pop() {
            if left.get_mut(at).is_some_and(std::mem::take) {
                size += 1;
                ahead.extend(
                    [1, width - 1, width, width + 1]
                        .into_iter()
                        .flat_map(|step| [at + step, at.wrapping_sub(step)]),
                );
            }
        }
        size
    };
    (0..image.pixels().len()).filter(|&start| fill(start) > 8).count()
}

/// The green marks and the red ones.
fn marks(test: &mut Headless3d) -> [usize; 2] {
    test.game_mut().scene.spawn(Environment {
        ambient: 1.0,
        light_below: Color::WHITE,
        ..Environment::default()
    });
    let image = test.screenshot().unwrap();
    [
        patches(&image, |it| it.g > 120 && it.r < 50 && it.b < 50),
        patches(&image, |it| it.r > 150 && it.g < 50 && it.b < 50),
    ]
}

#[test]
fn every_model_exports_and_its_binary_and_text_forms_look_the_same() {
    let export = |path: &PathBuf| {
        let image = picture(|folder| {
            let mut viewer = command(VIEWER, folder, "--size 200x200 --time 0.3");
            viewer.arg(path).arg("--export");
            viewer
        });
        (path.file_stem().unwrap().to_owned(), image.unwrap())
    };
    let all = Vec::from_iter(models().iter().map(export));
    for (name, image) in &all {
        let solid = image.pixels().iter().filter(|it| it.a == 255).count();
        assert!((1500..36_000).contains(&solid), "{name:?} covers {solid} pixels");
        let twin = &all.iter().find(|other| other.0 == *name).unwrap().1;
        assert!(fanlight::testing::differing_pixels(image, twin, 24) < 400, "{name:?}");
    }
}

#[test]
fn negative_scale_test_shows_six_ticks_and_lights_mirrored_balls_alike() {
    on_each_backend(facing(Vec3::ZERO, 10.0), |test| {
        test.resize(UVec2::splat(600));
        add(test, "NegativeScaleTest.glb");
        assert_eq!(marks(test), [6, 0]);
        test.game_mut().scene.spawn_at(
            Transform3d::at(vec3(1.0, 2.0, 1.0)).looking_at(Vec3::ZERO),
            Light3d::directional(Color::WHITE, 1.0),
        );
        test.game_mut().scene.iter_mut::<Environment>().for_each(|(_, it)| *it = Environment::default());
        for y in [-1.0, -2.25, -3.5] {
            let spots =
                [(1.0, 0.25), (3.0, 0.25), (1.0, -0.25), (3.0, -0.25)].map(|(x, up)| vec3(x, y + up, 0.0));
            let [top, mirrored_top, bottom, mirrored_bottom] = colors_at(test, spots).map(|it| it.b);
            assert!(
                top.abs_diff(mirrored_top) < 6 && bottom.abs_diff(mirrored_bottom) < 6 && top > bottom,
                "at {y}"
            );
        }
    });
}

#[test]
fn alpha_blend_mode_test_shows_its_ticks_and_cuts_each_mask_off_at_its_arrow() {
    on_each_backend(facing(Vec3::Y, 3.0), |test| {
        test.resize(uvec2(1500, 500));
        add(test, "AlphaBlendModeTest.glb");
        assert_eq!(marks(test), [2 + 3, 0]);
        // The stripes have little blue, or little red, and the marble behind them has both.
        let is_striped = |it: Color| it.r.abs_diff(it.b) > 75;
        for (x, cutoff) in [(-3.0, 0.0), (0.0, 0.25), (1.5, 0.5), (3.0, 0.75)] {
            let row = |alpha: f32| {
                std::array::from_fn::<_, 9, _>(|step| {
                    vec3(x - 0.2 + step as f32 * 0.05, 1.85 - 1.56 * alpha, 0.0)
                })
            };
            assert!(colors_at(test, row(cutoff + 0.05)).into_iter().any(is_striped), "at {x}");
            assert!(
                cutoff == 0.0 || !colors_at(test, row(cutoff - 0.05)).into_iter().any(is_striped),
                "at {x}"
            );
        }
    });
}

#[test]
fn interpolation_test_holds_slides_and_eases_each_column_as_its_label_says() {
    // Its keys are half a second apart, and its splines are flat at each.
    let shares = [("Step", 0.0), ("Linear", 0.2), ("CubicSpline", 0.104)];
    for ((kind, share), path) in
        shares.into_iter().flat_map(|it| ["Scale", "Rotation", "Translation"].map(|path| (it, path)))
    {
        let mut test = Headless3d::default();
        let root = add(&mut test, "InterpolationTest.glb");
        let name = format!("{kind} {path}");
        let player = test.game_mut().scene.node_mut(root).unwrap().get_mut::<AnimationPlayer>().unwrap();
        let track = player.clips()[&name].tracks[0].path.clone();
        player.play(&name).unwrap();
        test.run(6).unwrap();
        let node = test.game().scene.node(root).unwrap().find(track.split_once(':').unwrap().0).unwrap();
        let gone = match path {
            "Scale" => 1.0 - node.scale().x,
            "Rotation" => node.rotation().angle_between(Quat::IDENTITY).to_degrees() / 45.0,
            _ => (node.position().y - 6.8) / 4.0,
        };
        assert!((gone - share).abs() < 0.01, "{name} has gone {gone} of the way");
    }
}

#[test]
fn the_fox_walks_and_blends_into_its_run_without_a_jump_or_leaving_its_bounds() {
    let strides = |speed: fn(u32) -> f32| {
        let mut test = game(|options| options.audit = true);
        test.game_mut().views.push(View3d::new(Camera3d::at(Vec3::X * 300.0).looking_at(Vec3::ZERO)));
        let fox = add(&mut test, "Fox.gltf");
        let scene = &mut test.game_mut().scene;
        let clips = scene.node(fox).unwrap().get::<AnimationPlayer>().unwrap().clips().clone();
        let gaits = Motion::Axis("speed".into(), vec![(0.0, "Walk".into()), (1.0, "Run".into())]);
        let animator = scene
            .attach(fox, Animator::new(clips, [AnimatorLayer::default().with_state("moving", gaits)]))
            .unwrap();
        let pose = |tick| {
            test.game_mut().scene.get_mut(animator).unwrap().set("speed", speed(tick));
            test.run(1).unwrap();
            test.draw().unwrap()[0].meshes().next().unwrap().positions()
        };
        let poses = Vec::from_iter((0..240).map(pose));
        let longest_step = poses
            .windows(2)
            .flat_map(|it| it[0].iter().zip(&it[1]).map(|(a, b)| a.distance(*b)))
            .fold(0.0, f32::max);
        let lowest_leap = |poses: &[Vec<Vec3>]| {
            poses.iter().map(|it| it.iter().map(|it| it.y).fold(f32::MAX, f32::min)).fold(0.0, f32::max)
        };
        (longest_step, lowest_leap(&poses[..60]), lowest_leap(&poses[150..]))
    };
    let walk = strides(|_| 0.0);
    let run = strides(|_| 1.0);
    let blend = strides(|tick| ((tick as f32 - 60.0) / 60.0).clamp(0.0, 1.0));
    // Only in its run do all its feet leave the ground.
    assert!(walk.0 > 1.0 && walk.2 < 2.0 && run.2 > 2.0 * walk.2.max(2.0), "{walk:?} {run:?}");
    assert!(
        blend.1 == walk.1 && (blend.2 - run.2).abs() < 1.0 && blend.0 < 1.25 * walk.0.max(run.0),
        "{blend:?} {walk:?} {run:?}"
    );
}

#[test]
fn a_saved_character_names_its_clips_and_moves_on_exactly() {
    let mut test = Headless3d::default();
    let game = test.game_mut();
    let path = files("characters", "glb").into_iter().find(|path| path.ends_with("Knight.glb")).unwrap();
    let knight = game.scene.instantiate(&game.assets.load(path.to_str().unwrap()).unwrap());
    let clips = game.scene.node(knight).unwrap().get::<AnimationPlayer>().unwrap().clips().clone();
    let gaits = Motion::Axis("speed".into(), vec![(0.0, "Walking_A".into()), (1.0, "Running_A".into())]);
    let mut animator = Animator::new(clips, [AnimatorLayer::default().with_state("moving", gaits)]);
    animator.set("speed", 0.4);
    game.scene.attach(knight, animator);
    test.run(10).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("save.ron");
    test.game_mut().scene.save(&save).unwrap();
    assert!(save.metadata().unwrap().len() < 64_000);

    let mut later = Headless3d::default();
    let game = later.game_mut();
    game.scene.load(&game.assets.load(save.to_str().unwrap()).unwrap());
    let [saved, loaded] = [test, later].map(|mut test| {
        test.run(10).unwrap();
        test.game().scene.named("hand.r").unwrap().world_matrix()
    });
    assert_eq!(saved, loaded);
}

#[test]
fn a_running_character_falls_as_a_ragdoll_within_its_limits_and_comes_to_rest_above_the_ground() {
    let path = files("characters", "glb").into_iter().find(|path| path.ends_with("Knight.glb")).unwrap();
    for (clip, push) in [("Idle", Vec3::Z * -2.0), ("Running_A", vec3(5.0, 3.0, 1.0))] {
        let mut test = Headless3d::default();
        let game = test.game_mut();
        game.scene.spawn(Terrain::from_fn(Vec2::splat(60.0), 1.0, |_| 0.0).unwrap());
        let knight = game.scene.instantiate(&game.assets.load(path.to_str().unwrap()).unwrap());
        game.scene.node_mut(knight).unwrap().get_mut::<AnimationPlayer>().unwrap().play(clip).unwrap();
        test.run(20).unwrap();
        assert_falls_well(&mut test, knight, push, 0.2);
    }
}
