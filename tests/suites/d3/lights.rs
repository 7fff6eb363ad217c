//! Lights and their shadows.

use std::f32::consts::PI;

use fanlight::render::internal::Recording3dInternal as _;

use fanlight::{d3::*, prelude::*, testing::Headless3d};

use super::*;
use crate::support::{texture, warnings_about};

/// A wall of chalk in the dark.
fn stage(test: &mut Headless3d) -> &mut Scene3d {
    let scene = &mut test.game_mut().scene;
    scene.spawn(darkness());
    scene.spawn(Model::new(card(40.0), Surface { roughness: 1.0, ..Surface::default() }));
    scene
}

fn brightness<const COUNT: usize>(test: &mut Headless3d, points: [Vec3; COUNT]) -> [f32; COUNT] {
    colors_at(test, points).map(|color| color.to_linear().x)
}

fn is_lit<const COUNT: usize>(test: &mut Headless3d, points: [Vec3; COUNT]) -> [bool; COUNT] {
    brightness(test, points).map(|light| light > 0.01)
}

#[test]
fn a_point_falls_off_with_the_square_of_the_distance_and_a_spot_keeps_to_its_cone() {
    on_each_backend(front(), |test| {
        let lamp = stage(test).spawn_at(Vec3::Z * 2.0, Light3d::point(Color::WHITE, 8.0, 100.0));
        let [under, aside] = brightness(test, [Vec3::ZERO, vec3(2.0625, 0.0625, 0.0)]);
        assert!(
            (under - 0.97 * 2.0 / PI).abs() < 0.015
                && (aside / under - (4.0_f32 / 8.26).powf(1.5)).abs() < 0.01,
            "{under} {aside}"
        );
        test.game_mut().scene.get_mut(lamp).unwrap().range = 3.0;
        assert_eq!(is_lit(test, [Vec3::X * 1.5, Vec3::X * 2.4]), [true, false]);
        test.game_mut().scene.node_mut(lamp).unwrap().set_scale(Vec3::splat(1.5));
        assert_eq!(is_lit(test, [Vec3::X * 2.4]), [true]);
        *test.game_mut().scene.get_mut(lamp).unwrap() = Light3d::spot(Color::WHITE, 8.0, 100.0, 0.6);
        assert_eq!(is_lit(test, [Vec3::Y * 1.0, Vec3::Y * 1.5]), [true, false]);
    });
}

#[test]
fn a_caster_that_no_view_sees_shades_from_every_kind_of_light() {
    let lights = [
        (Light3d::directional(Color::WHITE, 3.0), 1.0),
        (Light3d::point(Color::WHITE, 3000.0, 90.0), 2.0),
        (Light3d::point(Color::WHITE, 3000.0, 9000.0), 2.0),
        (Light3d::directional(Color::WHITE, 3.0).with_range(f32::INFINITY), 1.0),
        (Light3d::spot(Color::WHITE, 3000.0, 90.0, 0.5), 2.0),
        (Light3d::spot(Color::WHITE, 3000.0, 90.0, 1.4), 2.0),
    ];
    on_each_backend(front(), |test| {
        let way = vec3(0.6, 0.0, 0.8);
        let scene = stage(test);
        let blocker = scene.spawn_at(way * 20.0 + Vec3::Y * 0.5, Model::new(Mesh3d::sphere(0.7), Color::RED));
        let lamp = scene.spawn_at(Transform3d::at(way * 40.0).looking_at(Vec3::ZERO), lights[1].0);
        for (light, spread) in lights {
            let points = [0.5, 1.05, 1.5, -0.5].map(|y| Vec3::Y * y * spread);
            *test.game_mut().scene.get_mut(lamp).unwrap() = light.with_shadows(Layers::DEFAULT);
            test.run(1).unwrap();
            assert_eq!(is_lit(test, points), [false, false, true, true], "{light:?}");
            assert_eq!(test.draw().unwrap()[0].meshes().count(), 1);
        }
        test.game_mut().scene.node_mut(blocker).unwrap().set_layers(Layers::only(3));
        assert_eq!(is_lit(test, [Vec3::Y]), [true]);
    });
}

#[test]
fn a_point_light_shades_all_six_ways_and_no_surface_shades_itself() {
    on_each_backend(front(), |test| {
        let scene = &mut test.game_mut().scene;
        let ways = Vec::from_iter(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]));
        let aside = |way: Vec3| vec3(way.y + way.z, way.x, way.y).abs() * 0.2;
        scene.spawn(darkness());
        scene.spawn(Model::new(
            Mesh3d::cuboid(Vec3::splat(10.0)),
            Surface { is_double_sided: true, ..Surface::default() },
        ));
        ways.iter().for_each(|&way| {
            _ = scene.spawn_at(way + aside(way), Model::new(Mesh3d::sphere(0.1), Color::RED))
        });
        scene.spawn(Light3d::point(Color::WHITE, 60.0, 30.0).with_shadows(Layers::ALL));
        for way in ways {
            let mut camera = front().with_msaa(false);
            camera.position = way * 3.0;
            test.game_mut().views[0].camera = camera.looking_at(way * 5.0);
            assert_eq!(
                is_lit(test, [(way + aside(way)) * 5.0, (way - aside(way)) * 5.0]),
                [false, true],
                "{way}"
            );
            let dark = test.screenshot().unwrap().pixels().iter().filter(|pixel| pixel.r < 100).count();
            assert!((35..70).contains(&dark), "{dark} pixels are dark toward {way}");
        }
    });
}

#[test]
fn cascades_meet_without_a_gap_and_end_at_the_lights_range() {
    let camera = Camera3d::at(vec3(0.0, 6.0, 0.0)).looking_at(vec3(0.0, 0.0, -12.0));
    on_each_backend(camera, |test| {
        test.resize(UVec2::splat(256));
        let scene = &mut test.game_mut().scene;
        scene.spawn(darkness());
        scene.spawn(Model::new(Mesh3d::plane(Vec2::splat(400.0)), Color::WHITE));
        scene.spawn_at(vec3(30.0, 60.0, 0.0), Model::new(Mesh3d::cuboid(vec3(3.0, 0.1, 400.0)), Color::RED));
        let sun = Light3d::directional(Color::WHITE, 3.0)
            .with_shadows(Layers::ALL)
            .with_range(50.0)
            .with_cascades(4, 512);
        scene.spawn_at(Transform3d::at(vec3(1.0, 2.0, 0.0)).looking_at(Vec3::ZERO), sun);
        let along = |x: f32| std::array::from_fn::<_, 36, _>(|step| vec3(x, 0.0, -5.0 - step as f32));
        assert_eq!((is_lit(test, along(0.0)), is_lit(test, along(2.6))), ([false; 36], [true; 36]));
        assert_eq!(is_lit(test, [Vec3::NEG_Z * 60.0]), [true]);
    });
}

#[test]
fn a_mask_and_a_pose_shape_a_shadow_and_what_is_blended_has_none() {
    on_each_backend(front(), |test| {
        let scene = stage(test);
        let behind = Vec3::Z * 20.0;
        scene.spawn(Light3d::directional(Color::WHITE, 3.0).with_shadows(Layers::ALL));
        let holes = TextureMap::new(texture(uvec2(2, 1), |x, _| Color::WHITE.faded(x as f32)))
            .with_filter(Filter::Nearest);
        scene.spawn_at(
            behind,
            Model::new(
                card(2.0),
                Surface { color_map: Some(holes), alpha: Alpha::Mask(0.5), ..Surface::default() },
            ),
        );
        scene.spawn_at(behind + Vec3::X * 3.0, Model::new(card(1.0), Color::RED.faded(0.9)));
        let morphs = vec![Morph { positions: vec![Vec3::Y * 3.0; 4], ..Morph::default() }];
        let model =
            Model::new(Mesh3d::new(Geometry { morphs, ..card(1.0).geometry().clone() }).unwrap(), Color::RED);
        let moved = scene.spawn_at(behind - Vec3::X * 3.0, model);
        scene.attach(moved, Deformer::default().with_weights([1.0]));
        let points =
            [(-0.5, 0.0), (0.5, 0.0), (3.0, 0.0), (-3.0, 0.0), (-3.0, 3.0)].map(|(x, y)| vec3(x, y, 0.0));
        assert_eq!(is_lit(test, points), [true, false, true, true, false]);
    });
}

#[test]
fn the_shadows_of_points_and_spots_and_each_pose_are_made_once_for_one_view_or_four() {
    on_each_backend(front(), |test| {
        let scene = stage(test);
        scene.spawn(Light3d::directional(Color::WHITE, 1.0).with_shadows(Layers::ALL).with_cascades(2, 128));
        scene.spawn_at(Vec3::Z * 3.0, Light3d::point(Color::WHITE, 9.0, 20.0).with_shadows(Layers::ALL));
        scene.spawn_at(Vec3::Z * 4.0, Light3d::spot(Color::WHITE, 9.0, 20.0, 0.5).with_shadows(Layers::ALL));
        scene.spawn_at(Vec3::X * 90.0, Light3d::point(Color::WHITE, 9.0, 20.0).with_shadows(Layers::ALL));
        let skinned =
            Geometry { joints: vec![[0; 4]; 4], weights: vec![Vec4::X; 4], ..card(1.0).geometry().clone() };
        let limb = scene.spawn(Model::new(Mesh3d::new(skinned).unwrap(), Color::RED));
        let bone = scene.spawn_node(Vec3::Z);
        scene.attach(limb, scene.get(limb).unwrap().clone().with_tint(Color::GREEN));
        scene.attach(limb, Deformer::skin([(bone, Affine3A::IDENTITY)]));
        for views in [1, 4] {
            test.game_mut().views.resize_with(views, || View3d::new(Camera3d::at(vec3(1.0, 2.0, 9.0))));
            test.paint().unwrap();
            let stats = test.stats();
            assert_eq!((stats.shared_shadow_passes, stats.poses), (6 + 1, 1));
            assert_eq!(Vec::from_iter(stats.views.iter().map(|view| view.shadow_passes)), vec![2; views]);
        }
    });
}

#[test]
fn too_many_lights_drop_the_least_important_and_say_so_once() {
    warnings_about("");
    let mut test = Headless3d::default();
    test.game_mut().views = vec![View3d::new(front()), View3d::new(front())];
    let scene = &mut test.game_mut().scene;
    for intensity in 1..=40 {
        scene.spawn(Light3d::point(Color::WHITE, intensity as f32, 5.0).with_shadows(Layers::ALL));
        scene.spawn_at(Vec3::X * 500.0, Light3d::point(Color::WHITE, 1e9, 5.0));
    }
    scene.spawn(Light3d::directional(Color::WHITE, 0.01));
    test.draw().unwrap();
    let lights = test.draw().unwrap()[0].lighting().lights;
    let expected = Vec::from_iter([0.01].into_iter().chain((10..=40).rev().map(|it| it as f32)));
    assert_eq!(Vec::from_iter(lights.iter().map(|it| it.light.intensity)), expected);
    assert_eq!(lights.iter().rposition(|it| it.light.shadows != Layers::NONE), Some(4));
    assert_eq!(warnings_about("too many lights").len(), 1);
}
