//! Decals, on each back end.

use std::f32::consts::{FRAC_PI_2, PI};

use fanlight::{d3::*, prelude::*};

use super::{terrain::flat, *};
use crate::support::texture;

const FLOOR: Color = Color::BLUE;

fn floor(scene: &mut Scene3d, place: impl Into<Transform3d>, side: f32) -> Handle<Model> {
    scene.spawn_at(place, Model::new(Mesh3d::plane(Vec2::splat(side)), Material3d::unlit(FLOOR)))
}

fn mark(size: Vec3) -> Decal3d {
    Decal3d::new(size, Material3d::unlit(Color::RED))
}

#[test]
fn a_texture_lands_the_right_way_up_on_meshes_and_terrain_within_the_box_from_any_camera() {
    let slanted = Camera3d::at(vec3(4.0, 7.0, 6.0)).looking_at(Vec3::ZERO);
    let within = Camera3d::at(vec3(0.0, 3.9, 0.1)).looking_at(Vec3::ZERO).with_lens(Lens::perspective(1.7));
    for camera in [overhead(), slanted, slanted.mirrored(), within] {
        on_each_backend(camera, |test| {
            test.resize(UVec2::splat(128));
            let quarters = [Color::RED, Color::GREEN, Color::YELLOW, Color::WHITE];
            let picture = texture(uvec2(32, 32), |x, y| quarters[(x / 16 + y / 16 * 2) as usize]);
            let paint = Surface { color_map: Some(picture.into()), is_unlit: true, ..Surface::default() };
            let scene = &mut test.game_mut().scene;
            floor(scene, Vec3::X * -4.0, 8.0);
            scene.spawn_at(Vec3::X * 4.0, flat(8.0, 1.0).with_layers([Material3d::unlit(FLOOR)]));
            scene.spawn(Decal3d::new(vec3(4.0, 8.0, 4.0), paint));

            let points = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, z)| vec3(x, 0.0, z));
            assert_near(colors_at(test, points), quarters);
            assert_eq!(colors_at(test, [Vec3::X * 2.4, vec3(-1.0, 0.0, -2.4)]), [FLOOR; 2]);
        });
    }
}

#[test]
fn a_decal_keeps_to_its_height_and_its_layers_and_fades_by_angle() {
    on_each_backend(overhead(), |test| {
        let scene = &mut test.game_mut().scene;
        let tilted =
            |x: f32, angle| Transform3d::at(vec3(x, 0.0, 2.0)).with_rotation(Quat::from_rotation_x(angle));
        floor(scene, vec3(-3.0, 0.0, -2.0), 1.5);
        floor(scene, vec3(-1.0, 2.2, -2.0), 1.5);
        let other = floor(scene, vec3(1.0, 0.0, -2.0), 1.5);
        scene.node_mut(other).unwrap().set_layers(Layers::only(5));
        floor(scene, tilted(-3.0, 0.3), 1.5);
        floor(scene, tilted(-1.0, (0.75_f32).acos()), 1.5);
        floor(scene, tilted(1.0, 1.1), 1.5);

        let mut decal = mark(vec3(8.0, 4.0, 8.0)).with_layers(Layers::DEFAULT);
        decal.fade_angles = [(0.9_f32).acos(), (0.6_f32).acos()];
        scene.spawn(decal);

        let half = Color::from_linear(Color::RED.to_linear().midpoint(FLOOR.to_linear()));
        let row = |z| [-3.0, -1.0, 1.0].map(|x| vec3(x, 0.0, z));
        assert_eq!(colors_at(test, row(-2.0)), [Color::RED, FLOOR, FLOOR]);
        assert_near(colors_at(test, row(2.0)), [Color::RED, half, FLOOR]);
    });
}

#[test]
fn a_decal_fades_with_age_and_is_then_removed() {
    on_each_backend(overhead(), |test| {
        let ground = floor(&mut test.game_mut().scene, Vec3::ZERO, 8.0);
        test.game_mut().scene.spawn(mark(Vec3::splat(2.0)).with_life(2.0, 1.0));
        test.game_mut().scene.attach(ground, mark(Vec3::splat(0.01)).with_life(1.0, 0.0));

        let half = Color::from_linear(Color::RED.to_linear().midpoint(FLOOR.to_linear()));
        for (ticks, expected) in [(59, Color::RED), (31, half), (32, FLOOR)] {
            test.run(ticks).unwrap();
            assert_near(colors_at(test, [Vec3::X * 0.5]), [expected]);
        }
        assert_eq!((test.game().scene.roots().count(), test.game().scene.iter::<Decal3d>().count()), (1, 0));
    });
}

#[test]
fn a_decals_normal_map_is_lit_as_the_same_map_on_a_mesh_is_and_shadows_fall_on_it() {
    on_each_backend(overhead(), |test| {
        let bumps = texture(uvec2(2, 2), |_, _| Color::rgb(200, 170, 220));
        let paint = Material3d::from(Surface { normal_map: Some(bumps.into()), ..Surface::default() });
        let scene = &mut test.game_mut().scene;
        scene.spawn(darkness());
        let sun = Light3d::directional(Color::WHITE, 2.0).with_shadows(Layers::ALL);
        scene.spawn_at(Transform3d::at(vec3(2.0, 2.0, -1.0)).looking_at(Vec3::ZERO), sun);

        for (x, turn) in [(-3.0, 0.0), (-1.0, FRAC_PI_2), (1.0, PI)] {
            let place = |z| Transform3d::at(vec3(x, 0.0, z)).with_rotation(Quat::from_rotation_y(turn));
            scene.spawn_at(place(-2.0), Model::new(Mesh3d::plane(Vec2::splat(1.5)), paint.clone()));
            floor(scene, place(0.0), 1.5);
            scene.spawn_at(place(0.0), Decal3d::new(Vec3::splat(1.5), paint.clone()));
        }
        floor(scene, vec3(0.0, 0.0, 3.0), 1.5);
        scene.spawn_at(vec3(0.0, 0.0, 3.0), Decal3d::new(Vec3::ONE, Color::WHITE));
        scene.spawn_at(vec3(2.0, 2.0, 2.0), Model::new(Mesh3d::sphere(0.7), Color::WHITE));

        let row = |z| [-3.0, -1.0, 1.0].map(|x| vec3(x, 0.0, z));
        let meshes = colors_at(test, row(-2.0));
        assert!(meshes[0].r > meshes[2].r + 50, "{meshes:?}");
        assert_near(colors_at(test, row(0.0)), meshes);
        assert_near(colors_at(test, [vec3(0.0, 0.0, 3.0)]), [Color::BLACK]);
    });
}

#[test]
fn many_decals_take_no_more_draw_calls_than_one_and_the_greater_z_is_on_top() {
    on_each_backend(overhead(), |test| {
        floor(&mut test.game_mut().scene, Vec3::ZERO, 8.0);
        let top = test.game_mut().scene.spawn(Decal3d::new(Vec3::ONE, Material3d::unlit(Color::GREEN)));
        test.game_mut().scene.node_mut(top).unwrap().set_z(1);

        let calls = [1, 200].map(|count| {
            for number in 0..count {
                test.game_mut().scene.spawn_at(Vec3::X * 0.01 * number as f32, mark(Vec3::splat(2.0)));
            }
            assert_eq!(colors_at(test, [Vec3::ZERO, Vec3::Z * 0.8]), [Color::GREEN, Color::RED]);
            test.stats().views[0].draw_calls
        });
        assert_eq!(calls[0], calls[1]);
    });
}
