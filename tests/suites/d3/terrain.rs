//! Terrain as it is drawn: its surface, its levels of detail, its layers and its scatter.

use std::collections::BTreeMap;

use fanlight::{Rng, d3::*, prelude::*, testing::Headless3d};
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

/// Rough ground with a cliff, on a map of `samples`.
pub(super) fn rough(samples: UVec2, size: Vec3) -> Terrain {
    let mut rng = Rng::new(samples.x.into());
    let height = |x: u32, z: u32| {
        let cliff = if x > samples.x / 3 { 1.0 } else { 0.0 };
        (x as f32 * 0.11).sin() + (z as f32 * 0.07).cos() + rng.range(0.0..0.4) + cliff
    };
    Terrain::new(HeightMap::from_fn(samples, height).unwrap(), size)
}

pub(super) fn flat(side: f32, spacing: f32) -> Terrain {
    Terrain::from_fn(Vec2::splat(side), spacing, |_| 0.0).unwrap()
}

/// The world corners of the triangles that a view draws.
fn drawn_triangles(test: &mut Headless3d, view: usize) -> Vec<[Vec3; 3]> {
    let corners = |mesh: fanlight::render::d3::MeshCommand| {
        let positions = mesh.positions();
        Vec::from_iter(mesh.triangles().iter().map(|it| it.map(|corner| positions[corner as usize])))
    };
    test.draw().unwrap()[view].meshes().flat_map(corners).collect()
}

fn area_from_above(triangles: &[[Vec3; 3]]) -> f64 {
    triangles.iter().map(|&[a, b, c]| f64::from((b - a).cross(c - a).y) / 2.0).sum()
}

#[test]
fn the_drawn_surface_the_collider_and_the_queries_agree() {
    let mut test = game(|options| options.no_cull = true);
    let place = Transform3d::at(vec3(30.0, -4.0, 7.0)).with_rotation(Quat::from_rotation_y(0.6));
    let mut terrain = rough(uvec2(50, 41), vec3(40.0, 2.5, 22.0));
    terrain.raise(vec3(3.0, 0.0, 2.0), 5.0, 3.0);
    let handle = test.game_mut().scene.spawn_at(place, terrain.clone());
    test.game_mut().views.push(View3d::new(Camera3d::at(place.position + Vec3::Y * 10.0)));
    test.run(1).unwrap();

    let triangles = drawn_triangles(&mut test, 0);
    assert_eq!(triangles.len(), 49 * 40 * 2);

    let scene = &test.game().scene;
    let node = scene.node(handle).unwrap();
    for [a, b, c] in triangles {
        let point = a * 0.2 + b * 0.3 + c * 0.5;
        let normal = (b - a).cross(c - a).normalize();
        let local = node.to_local(point).unwrap();
        assert!((terrain.height_at(local).unwrap() - local.y).abs() < 1e-3, "at {local}");
        assert_at(place.rotation * terrain.normal_at(local).unwrap(), normal, 1e-3);

        let hits = scene.query::<Fixture3d>().cast_ray(point + Vec3::Y * 20.0, point - Vec3::Y * 20.0);
        assert_eq!(hits.len(), 1);
        assert_at(hits[0].1.point, point, 2e-3);
        assert_at(hits[0].1.normal, normal, 1e-3);
    }
    assert_eq!([vec3(20.1, 0.0, 0.0), Vec3::NAN].map(|it| terrain.height_at(it)), [None; 2]);
}

proptest! {
    #![proptest_config(seeded(24))]

    /// A surface has no crack if every edge within it belongs to two triangles, once in each direction.
    #[test]
    fn no_crack_shows_at_any_mix_of_levels(
        columns in 2_u32..420, rows in 2_u32..420, eye in [-1.2_f32..1.2, 0.0..1.0, -1.2..1.2], cell_pixels in 4.0_f32..400.0,
        stretch in 0.5_f32..2.0,
    ) {
        let cells = uvec2(columns, rows).as_vec2() - 1.0;
        let size = vec3(cells.x * stretch, 6.0, cells.y);
        let mut terrain = rough(uvec2(columns, rows), size);
        terrain.cell_pixels = cell_pixels;
        let mut test = game(|options| options.no_cull = true);
        test.game_mut().scene.spawn(terrain);
        let eye = Vec3::from(eye) * size.with_y(120.0) / 2.0;
        test.game_mut().views.push(View3d::new(Camera3d::at(eye)));

        let triangles = drawn_triangles(&mut test, 0);
        let key = |point: Vec3| (point * 64.0).round().as_ivec3().to_array();
        let mut edges = BTreeMap::new();
        for &[a, b, c] in &triangles {
            prop_assert!((b - a).cross(c - a).y > 0.0);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                prop_assert!(edges.insert((key(from), key(to)), (from + to) / 2.0).is_none());
            }
        }
        for (&(from, to), middle) in &edges {
            let to_rim = (size / 2.0 - middle.abs()).abs();
            prop_assert!(edges.contains_key(&(to, from)) || to_rim.x.min(to_rim.z) < 1e-3, "a crack at {middle}");
        }
        prop_assert!((area_from_above(&triangles) / f64::from(size.x * size.z) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn no_background_shows_through_the_ground_on_any_back_end() {
    let camera = Camera3d::at(vec3(-240.0, 30.0, -240.0)).looking_at(vec3(-190.0, 0.0, -190.0));
    on_each_backend(camera.with_lens(Lens::perspective(0.5)), |test| {
        test.resize(uvec2(320, 200));
        let mut terrain =
            rough(uvec2(1025, 1025), vec3(512.0, 2.0, 512.0)).with_layers([Material3d::unlit(Color::GREEN)]);
        terrain.cell_pixels = 60.0;
        test.game_mut().scene.spawn(terrain);
        assert!(test.screenshot().unwrap().pixels().iter().all(|&pixel| pixel == Color::GREEN));
    });
}

#[test]
fn each_view_has_fine_triangles_near_its_own_camera_and_few_in_all() {
    let mut test = game(|_| {});
    test.game_mut().scene.spawn(flat(1024.0, 1.0));
    let eyes = [vec3(-500.0, 3.0, 0.0), vec3(500.0, 3.0, 0.0)];
    let lens = Lens::perspective(1.0).with_range(0.1, 2000.0);
    test.game_mut().views =
        eyes.map(|eye| View3d::new(Camera3d::at(eye).looking_at(Vec3::ZERO).with_lens(lens))).into();

    for view in 0..2 {
        let triangles = drawn_triangles(&mut test, view);
        let area_near = |point: Vec3| {
            let nearest =
                triangles.iter().min_by(|a, b| a[0].distance(point).total_cmp(&b[0].distance(point)));
            area_from_above(&[*nearest.unwrap()])
        };
        assert_eq!(area_near(eyes[view]), 0.5);
        assert!(area_near(eyes[1 - view]) >= 8.0);
        assert!(triangles.len() < 1024 * 1024 * 2 / 10, "{}", triangles.len());
    }
}

#[test]
fn an_edit_uploads_only_the_patches_that_it_changes() {
    let mut test = game(|options| options.gpu.backend = fanlight::render::Backend::Noop);
    let terrain = test.game_mut().scene.spawn(flat(256.0, 1.0));
    test.game_mut().scene.get_mut(terrain).unwrap().cell_pixels = 0.1;
    let camera = Camera3d::at(vec3(0.0, 300.0, 1.0)).looking_at(Vec3::ZERO);
    test.game_mut().views = (0..2).map(|_| View3d::new(camera.with_lens(Lens::perspective(1.5)))).collect();

    let mut uploads_after = |edit: fn(&mut Terrain)| {
        let before = test.stats().terrain_patches;
        edit(test.game_mut().scene.get_mut(terrain).unwrap());
        test.run(1).unwrap();
        test.paint().unwrap();
        test.stats().terrain_patches - before
    };
    assert_eq!(uploads_after(|_| {}), 64);
    assert_eq!(uploads_after(|_| {}), 0);
    assert_eq!(uploads_after(|it| it.raise(vec3(16.0, 0.0, 16.0), 5.0, 1.0)), 1);
    assert_eq!(uploads_after(|it| it.paint(Vec3::ZERO, 5.0, 2, 1.0)), 4);
    assert_eq!(uploads_after(|it| it.set_hole(vec3(-48.0, 0.0, 16.0), 3.0, true)), 1);
    assert_eq!(uploads_after(|it| it.raise(vec3(16.0, 0.0, 16.0), 5.0, 0.0)), 0);
}

#[test]
fn four_layers_blend_by_their_weights_and_a_hole_shows_what_is_below() {
    on_each_backend(overhead(), |test| {
        let colors =
            [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE].map(|it| it.to_linear().truncate());
        let layers = colors.map(|it| Material3d::unlit(lit(it.x, it.y, it.z)));
        let mut terrain = flat(8.0, 0.25).with_layers(layers);
        let weights =
            [[1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 3.0, 0.0], [4.0, 3.0, 2.0, 1.0]];
        terrain.paint_all(|point, _| weights[((point.x + 4.0) / 2.0).min(3.0) as usize]);
        terrain.set_hole(vec3(0.0, 0.0, 3.0), 0.8, true);
        assert_eq!(terrain.height_at(vec3(0.0, 0.0, 3.0)), None);
        assert!((terrain.weights_at(Vec3::X).unwrap()[2] - 0.75).abs() < 0.01);

        let scene = &mut test.game_mut().scene;
        scene.spawn(terrain);
        scene.spawn_at(
            Vec3::NEG_Y,
            Model::new(Mesh3d::plane(Vec2::splat(8.0)), Material3d::unlit(Color::YELLOW)),
        );

        let expected = weights.map(|weights| {
            let mix = colors.iter().zip(weights).map(|(color, weight)| color * weight).sum::<Vec3>();
            Color::from_linear((mix / weights.iter().sum::<f32>()).extend(1.0))
        });
        assert_near(colors_at(test, [-3.0, -1.0, 1.0, 3.0].map(|x| Vec3::X * x)), expected);
        assert_eq!(colors_at(test, [vec3(0.0, 0.0, 3.0)]), [Color::YELLOW]);
    });
}

#[test]
fn terrain_is_lit_as_a_mesh_of_its_slope_is_and_casts_shadows() {
    on_each_backend(overhead(), |test| {
        let sun = Light3d::directional(Color::WHITE, 2.0).with_shadows(Layers::ALL);
        let scene = &mut test.game_mut().scene;
        scene.spawn(darkness());
        scene.spawn_at(Transform3d::at(vec3(1.0, 1.0, 0.0)).looking_at(Vec3::ZERO), sun);

        // The cells are not square, and the map's heights are scaled.
        let map = HeightMap::from_fn(uvec2(9, 33), |x, _| x as f32 / -8.0).unwrap();
        scene.spawn_at(vec3(-2.0, 1.0, -2.0), Terrain::new(map, vec3(4.0, 2.0, 4.0)));
        let slope =
            Transform3d::at(vec3(-2.0, 0.0, 2.0)).with_rotation(Quat::from_rotation_z(-(0.5_f32).atan()));
        scene.spawn_at(slope, Model::new(Mesh3d::plane(Vec2::splat(4.0)), Material3d::default()));
        let cliff = Terrain::from_fn(vec2(4.0, 8.0), 0.25, |it| if it.x > 1.0 { 1.5 } else { 0.0 }).unwrap();
        scene.spawn_at(Vec3::X * 2.0, cliff);

        let points = [vec3(-2.0, 0.0, -2.0), vec3(-2.0, 0.0, 2.0), Vec3::X * 2.5, Vec3::X * 0.7];
        let [ground, mesh, shaded, sunny] = colors_at(test, points);
        assert_near([ground, shaded], [mesh, Color::BLACK]);
        assert!(mesh.r > 150 && sunny.r > 150, "{mesh:?} {sunny:?}");
    });
}

#[test]
fn brushes_change_only_their_circle_and_only_their_own_copy() {
    let original = flat(64.0, 1.0);
    let mut terrain = original.clone();
    terrain.raise(vec3(4.0, 99.0, 0.0), 4.0, 2.0);
    let heights = |terrain: &Terrain| [4.0, 6.0, 8.0].map(|x| terrain.height_at(Vec3::X * x).unwrap());
    assert_eq!([heights(&terrain), heights(&original)], [[2.0, 1.0, 0.0], [0.0; 3]]);

    terrain.level(vec3(4.0, -1.0, 0.0), 4.0, 2.0);
    assert_eq!(heights(&terrain), [-1.0, -1.0, 0.0]);

    let before = terrain.map().clone();
    for (center, radius, amount) in [
        (Vec3::NAN, 3.0, 1.0),
        (Vec3::ZERO, f32::NAN, 1.0),
        (Vec3::ZERO, 3.0, f32::INFINITY),
        (Vec3::X * 1e30, 3.0, 1.0),
        (Vec3::ZERO, -3.0, 1.0),
    ] {
        terrain.raise(center, radius, amount);
    }
    assert_eq!(*terrain.map(), before);
}

#[test]
fn scatter_stands_on_its_layer_at_its_density_follows_edits_and_takes_one_draw_call() {
    let blade = Mesh3d::cone(0.1, 0.5);
    let grass = Scatter::new(blade.clone(), Color::GREEN, 2.0).on_layer(1).with_distance(20.0);
    let mut terrain = Terrain::from_fn(Vec2::splat(100.0), 1.0, |it| (it.x / 9.0).sin()).unwrap();
    terrain.paint_all(|point, _| if point.z < 0.0 { [0.0, 1.0, 0.0, 0.0] } else { [1.0, 0.0, 0.0, 0.0] });
    terrain.set_hole(vec3(0.0, 0.0, -8.0), 2.0, true);

    let all = Vec::from_iter(terrain.scattered(&grass, Vec2::MIN, Vec2::MAX).map(|it| it.position));
    assert!((all.len() as f32 / (2.0 * 100.0 * 49.5) - 1.0).abs() < 0.02, "{}", all.len());
    assert!(all.iter().all(|&it| it.z < 0.0 && terrain.height_at(it) == Some(it.y)));

    let mut test = game(|options| (options.size, options.audit) = (UVec2::splat(SIDE), true));
    let handle = test.game_mut().scene.spawn(terrain.with_scatter(grass));
    let eye = vec3(0.0, 3.0, 0.0);
    test.game_mut().views.push(View3d::new(Camera3d::at(eye)));
    let drawn = |test: &mut Headless3d| {
        test.run(1).unwrap();
        let blades = test.draw().unwrap()[0].meshes().filter(|it| *it.mesh == blade);
        Vec::from_iter(blades.map(|it| Vec3::from(it.matrix.translation)))
    };
    let near = drawn(&mut test);
    assert!(near.len() > 200 && near.iter().all(|it| it.distance(eye) < 20.0 && all.contains(it)));

    test.paint().unwrap();
    assert!(test.stats().views[0].draw_calls < 20);

    test.game_mut().scene.get_mut(handle).unwrap().raise(vec3(0.0, 0.0, -12.0), 8.0, 1.0);
    let after = drawn(&mut test);
    let terrain = test.game().scene.get(handle).unwrap();
    assert!(after != near && after.iter().all(|&it| terrain.height_at(it) == Some(it.y)));
}

#[test]
fn a_map_past_the_limit_or_with_a_bad_height_is_an_error_that_names_the_cause() {
    let error = |result: Result<Terrain, HeightMapError>| result.unwrap_err().to_string();
    assert!(
        error(Terrain::from_fn(Vec2::splat(1e4), 1.0, |_| panic!()))
            .contains("10001x10001 samples: each side must be from 2 to 8193")
    );
    for spacing in [0.0, -1.0, f32::NAN] {
        assert!(error(Terrain::from_fn(Vec2::ONE, spacing, |_| 0.0)).contains("each side must be"));
    }
    assert!(
        error(Terrain::from_fn(Vec2::splat(8.0), 1.0, |it| it.x.recip())).contains("[4, 0] is not finite")
    );
}
