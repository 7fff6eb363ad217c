//! Rigs, lenses, levels of detail, picking and hearing.

use std::f32::consts::{FRAC_PI_2, PI};

use fanlight::{InputEvent, LevelOfDetail, Listener, d3::*, prelude::*, testing::Headless3d};

use super::*;
use crate::support::texture;

const WINDOW: UVec2 = uvec2(1280, 720);

fn following(rig: Rig3d) -> (Headless3d, NodeId) {
    let mut test = Headless3d::default();
    let node = test.game_mut().scene.spawn_node(Vec3::ZERO);
    test.game_mut().views.push(View3d::default().following(node).with_rig(rig));
    test.run(1).unwrap();
    (test, node)
}

fn camera(test: &Headless3d) -> Camera3d {
    test.game().pane_camera(0, WINDOW).unwrap()
}

#[test]
fn a_node_with_a_lens_is_a_camera_and_holds_still_in_it_between_ticks() {
    let (mut test, node) = following(Rig3d::default());
    let scene = &mut test.game_mut().scene;
    let arm = scene.spawn_node(
        Transform3d::at(Vec3::Y).with_rotation(Quat::from_rotation_y(FRAC_PI_2)).with_scale(Vec3::splat(2.0)),
    );
    scene.set_parent(node, arm, Keep::Local).unwrap();
    scene.attach(node, Lens::orthographic(5.0));
    scene.spawn_under(node, Vec3::NEG_Z, Model::new(card(1.0), Color::RED));
    test.game_mut()
        .add_step(Phase::Step, move |game| _ = game.scene.node_mut(arm).unwrap().translate(Vec3::Z));
    test.run(3).unwrap();
    assert_eq!(camera(&test).lens, Lens::orthographic(5.0));
    assert_at(camera(&test).forward(), Vec3::NEG_X, 1e-5);
    test.set_fraction(0.25);
    let recordings = test.draw().unwrap();
    let eye = recordings[0].parts[0].view().camera.position;
    assert_at(eye, vec3(0.0, 1.0, 2.25), 1e-5);
    assert_at(
        Vec3::from(recordings[0].meshes().next().unwrap().matrix.translation) - eye,
        Vec3::NEG_X * 2.0,
        1e-5,
    );
}

#[test]
fn a_chase_swings_round_behind_its_node_stays_upright_and_cuts_when_that_teleports() {
    let (mut test, node) = following(Rig3d::chase(10.0, 0.5).with_offset(Vec3::Y));
    let back = 10.0 * 0.5_f32.cos();
    let up = 1.0 + 10.0 * 0.5_f32.sin();
    assert_at(camera(&test).position, vec3(0.0, up, back), 1e-4);
    test.game_mut()
        .scene
        .node_mut(node)
        .unwrap()
        .set_rotation(Quat::from_rotation_y(-FRAC_PI_2) * Quat::from_rotation_z(2.0));
    test.run(12).unwrap();
    let swung = camera(&test).position;
    assert!((swung.x.atan2(swung.z) / -FRAC_PI_2 - 0.632).abs() < 0.01, "{swung}");
    test.run(200).unwrap();
    assert_at(camera(&test).position, vec3(-back, up, 0.0), 1e-3);
    assert!(camera(&test).right().y.abs() < 1e-5);

    test.game_mut().scene.node_mut(node).unwrap().teleport(Vec3::X * 100.0);
    test.set_fraction(0.0);
    test.draw().unwrap();
    assert_at(camera(&test).position, vec3(100.0, up, back), 1e-3);
}

#[test]
fn an_orbit_is_turned_by_the_game_and_comes_in_front_of_a_wall_but_not_of_what_it_follows() {
    let (mut test, node) = following(Rig3d::orbit(10.0, 0.0).with_walls(Layers::DEFAULT));
    test.game_mut().views[0].rig.turn(vec2(FRAC_PI_2, 0.0));
    let scene = &mut test.game_mut().scene;
    scene.node_mut(node).unwrap().set_rotation(Quat::from_rotation_y(1.0));
    scene.spawn_under(node, Vec3::ZERO, Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 1.0)));
    scene.spawn(Fixture3d::sensor(Collider3d::sphere(Vec3::NEG_X * 4.0, 1.0)));
    scene.spawn(Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 3.0)));
    scene.spawn_at(Vec3::NEG_X * 2.0, Model::new(Mesh3d::sphere(1.0), Color::RED));
    test.run(2).unwrap();
    assert_at(camera(&test).position, Vec3::NEG_X * 10.0, 1e-4);

    let wall =
        test.game_mut().scene.spawn(Fixture3d::new(Collider3d::cuboid(Vec3::NEG_X * 6.0, Vec3::splat(2.0))));
    test.run(1).unwrap();
    assert_at(camera(&test).position, Vec3::NEG_X * 4.7, 1e-3);
    test.game_mut().scene.destroy(wall);
    test.run(10).unwrap();
    assert!((-8.0..-5.0).contains(&camera(&test).position.x));
    test.game_mut().views[0].rig.turn(vec2(0.0, 9.0));
    test.run(400).unwrap();
    assert_at(camera(&test).position, Vec3::Y * 10.0, 1e-2);
}

#[test]
fn a_shared_camera_shows_everyone_and_a_framed_box_just_fits_in_any_shape_of_pane() {
    let bounds = Aabb { min: vec3(-30.0, 0.0, -9.0), max: vec3(10.0, 4.0, 20.0) };
    for lens in [Lens::default(), Lens::orthographic(3.0).with_range(-100.0, 100.0)] {
        let (mut test, _) = following(Rig3d::orbit(5.0, 0.7));
        let game = test.game_mut();
        game.views[0].follow = bounds.corners().map(|corner| game.scene.spawn_node(corner).into()).into();
        game.views[0].camera.lens = lens;
        test.run(1).unwrap();
        for pane in [WINDOW, uvec2(300, 900), uvec2(2000, 200)] {
            let reach = |camera: Camera3d| {
                let shares = bounds
                    .corners()
                    .map(|it| camera.world_to_screen(it, pane).unwrap() / pane.as_vec2() * 2.0 - 1.0);
                shares.into_iter().map(|it| it.abs().max_element()).fold(0.0, f32::max)
            };
            assert!((0.4..=1.0).contains(&reach(test.game().pane_camera(0, pane).unwrap())));
            assert!((reach(camera(&test).framing(bounds, pane)) - 1.0).abs() < 1e-3);
        }
    }
}

#[test]
fn each_view_draws_the_level_of_detail_for_its_own_distance() {
    for detail in [LevelOfDetail::ByDistance(vec![10.0, 50.0]), LevelOfDetail::ByScale(vec![30.0, 6.0])] {
        let mut test = Headless3d::default();
        let game = test.game_mut();
        let group = game.scene.spawn_node(Vec3::X * 5.0);
        game.scene.node_mut(group).unwrap().set_level_of_detail(detail);
        [Color::RED, Color::BLUE]
            .into_iter()
            .for_each(|it| _ = game.scene.spawn_under(group, Vec3::ZERO, Model::new(card(1.0), it)));
        game.views = [9.0, 11.0, 45.0, 60.0].map(|z| View3d::new(Camera3d::at(vec3(5.0, 0.0, z)))).into();
        let seen = Vec::from_iter(
            test.draw().unwrap().iter().map(|view| Vec::from_iter(view.meshes().map(|it| it.material.color))),
        );
        assert_eq!(seen, [vec![Color::RED], vec![Color::BLUE], vec![Color::BLUE], vec![]]);
    }
}

#[test]
fn picking_meets_the_triangles_and_billboards_that_the_view_under_the_pixel_draws() {
    let mut test = Headless3d::default();
    let game = test.game_mut();
    let ring = game.scene.spawn_at(
        Transform3d::IDENTITY.with_rotation(Quat::from_rotation_x(FRAC_PI_2)),
        Model::new(Mesh3d::torus(2.0, 0.5), Color::RED),
    );
    let wall = game.scene.spawn_at(Vec3::NEG_Z * 3.0, Model::new(card(20.0), Color::BLUE));
    let badge = game
        .scene
        .spawn_at(vec3(0.0, 2.0, 4.0), Billboard::new(texture(UVec2::ONE, |_, _| Color::RED), Vec2::ONE));
    let hidden = game.scene.spawn_at(Vec3::Z * 5.0, Model::new(card(20.0), Color::BLUE));
    game.scene.node_mut(hidden).unwrap().set_visible(false);
    game.views =
        vec![View3d::new(Camera3d::at(Vec3::NEG_Z * 9.0).looking_at(Vec3::ZERO)), View3d::new(front())];
    test.run(1).unwrap();

    let found =
        |pixel| Vec::from_iter(test.game().pick(pixel, WINDOW).unwrap().objects.into_iter().map(|it| it.0));
    assert_eq!(found(vec2(960.0, 360.0)), [wall.id()]);
    assert_eq!(found(vec2(960.0, 180.0)), [badge.id(), ring.id(), wall.id()]);
    assert_eq!(found(vec2(320.0, 360.0)), []);
    let Pick3d { view, objects, .. } = test.game().pick(vec2(1140.0, 361.0), WINDOW).unwrap();
    assert_eq!((view, objects[0].0), (1, ring.id()));
    assert_at(objects[0].1.point, vec3(2.0, 0.0, 0.5), 0.02);
    assert_at(objects[0].1.normal, Vec3::Z, 0.15);

    test.input(InputEvent::MouseMoved(0, vec2(100.0, 50.0)));
    test.run(1).unwrap();
    assert_eq!(test.game().mouse_ray(), Some(test.game().pick(vec2(100.0, 50.0), WINDOW).unwrap().ray));
}

#[test]
fn the_overlay_outlines_a_3d_scene_and_its_inspector_picks_from_it() {
    let mut test = Headless3d::default();
    let game = test.game_mut();
    let thing = game.scene.spawn(Model::new(Mesh3d::cuboid(Vec3::ONE), Color::RED));
    game.scene.node_mut(thing).unwrap().set_name("Crate");
    game.views.push(View3d::new(front()));
    [Key::F3, Key::F4].into_iter().for_each(|key| test.press(key));
    test.run(1).unwrap();
    assert_eq!(
        test.draw().unwrap()[1].commands().filter(|it| it.color == Color::rgba(80, 255, 140, 190)).count(),
        8
    );
    test.input(InputEvent::MouseMoved(0, vec2(640.0, 360.0)));
    test.input(InputEvent::MouseButton(MouseButton::Left, true));
    let text = test.draw().unwrap().last().unwrap().text();
    assert!(text.contains("Crate\nModel") && text.contains("material.color"), "{text}");
}

#[test]
fn a_sound_is_heard_once_from_the_side_that_it_is_on_for_the_nearest_listener() {
    let heard = |position: Vec3, place: &dyn Fn(&mut Game3d)| {
        let mut test = Headless3d::default();
        place(test.game_mut());
        test.game_mut().scene.play_at(&Sound::from_samples(48_000, 1, &[0.5; 9000]).unwrap(), position);
        Vec2::from(*test.listen(3).unwrap().last().unwrap())
    };
    let ahead = |game: &mut Game3d| game.views.push(View3d::default());
    let near = heard(Vec3::NEG_Z, &ahead);
    let right = heard(Vec3::X * 10.0, &ahead);
    assert!(near.abs_diff_eq(Vec2::splat(0.5), 0.01) && right.y > 2.0 * right.x, "{near} {right}");
    assert!(heard(Vec3::Y * 32.0, &ahead).abs_diff_eq(near * 0.25, 0.01));
    assert_eq!(heard(Vec3::Y * 61.0, &ahead), Vec2::ZERO);

    let turned = Transform3d::IDENTITY.with_rotation(Quat::from_rotation_y(PI));
    let swapped = heard(Vec3::X * 10.0, &|game| _ = game.scene.spawn_at(turned, Listener::default()));
    assert!(swapped.abs_diff_eq(vec2(right.y, right.x), 0.01));
    assert!(heard(Vec3::X * 10.0, &|game| (0..4).for_each(|_| ahead(game))).abs_diff_eq(right, 1e-3));
}

#[test]
fn a_camera_on_a_mirrored_node_looks_the_way_that_the_node_does() {
    let (mut test, node) = following(Rig3d::default());
    test.game_mut().scene.node_mut(node).unwrap().set_scale(vec3(-1.0, 1.0, 1.0));
    test.run(1).unwrap();
    assert_at(camera(&test).forward(), Vec3::NEG_Z, 1e-5);
}

#[test]
fn the_mouse_ray_is_that_of_the_camera_that_a_shared_view_is_drawn_with() {
    let (mut test, node) = following(Rig3d::orbit(2.0, 0.3));
    let far = test.game_mut().scene.spawn_node(Vec3::X * 60.0);
    let pixel = vec2(100.0, 50.0);
    test.game_mut().views[0].follow = vec![node.into(), far.into()];
    test.run(1).unwrap();
    test.input(fanlight::InputEvent::MouseMoved(0, pixel));
    test.run(1).unwrap();
    let (_, window) = test.game().scene.mouse().pixel_and_window().unwrap();
    assert_eq!(test.game().mouse_ray(), Some(test.game().pick(pixel, window).unwrap().ray));
}
