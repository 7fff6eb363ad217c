//! Bodies, joints and characters on rapier3d. What they share with 2D is tested there.

use std::f32::consts::FRAC_PI_2;

use fanlight::{d3::*, prelude::*, testing::Headless3d};

use super::*;

pub(super) fn block(scene: &mut Scene3d, place: impl Into<Transform3d>, size: Vec3) -> NodeId {
    let node = scene.spawn_node(place);
    scene.attach(node, Fixture3d::new(Collider3d::cuboid(Vec3::ZERO, size)));
    node
}

/// With a floor whose top is at zero.
pub(super) fn world() -> Headless3d {
    let mut test = Headless3d::default();
    block(&mut test.game_mut().scene, Vec3::NEG_Y, vec3(400.0, 2.0, 400.0));
    test
}

pub(super) fn body(
    scene: &mut Scene3d,
    place: impl Into<Transform3d>,
    collider: Collider3d,
) -> Handle<Body3d> {
    let body = scene.spawn_at(place, Body3d::dynamic());
    scene.attach(body, Fixture3d::new(collider));
    body
}

fn cube() -> Collider3d {
    Collider3d::cuboid(Vec3::ZERO, Vec3::ONE)
}

pub(super) fn position(test: &Headless3d, node: impl Into<fanlight::NodeRef>) -> Vec3 {
    test.game().scene.node(node).unwrap().world_position()
}

/// Squares of one meter, from -8 to 8 along x and z.
pub(super) fn terrain(height: impl Fn(f32) -> f32) -> Fixture3d {
    let point = |number: u32| ((number % 17) as f32 - 8.0, (number / 17) as f32 - 8.0);
    let positions = (0..17 * 17).map(point).map(|(x, z)| vec3(x, height(x), z)).collect();
    let corners = (0..17 * 16).filter(|number| number % 17 < 16);
    let triangles =
        corners.flat_map(|first| [[0, 17, 1], [1, 17, 18]].map(|it| it.map(|it| first + it))).collect();
    Fixture3d::new(
        Collider3d::triangles(
            &Mesh3d::new(Geometry { positions, triangles, ..Geometry::default() }).unwrap(),
        )
        .unwrap(),
    )
}

#[test]
fn every_shape_falls_by_gravity_weighs_its_volume_and_comes_to_rest_with_one_touch() {
    let hull = Collider3d::convex(&Mesh3d::cuboid(Vec3::ONE).geometry().positions).unwrap();
    let shapes = [
        (cube(), 1.0),
        (hull, 1.0),
        (Collider3d::sphere(Vec3::ZERO, 0.5), 0.524),
        (Collider3d::cylinder(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.5), 0.785),
        (Collider3d::capsule(Vec3::NEG_X, Vec3::X, 0.5), 2.094),
    ];
    for (shape, volume) in shapes {
        let mut test = world();
        let body = body(
            &mut test.game_mut().scene,
            Transform3d::at(Vec3::Y * 10.0).with_scale(vec3(2.0, 2.0, -2.0)),
            shape,
        );
        test.run(60).unwrap();
        assert_at(position(&test, body), Vec3::Y * 5.1, 0.05);
        let touches = Vec::from_iter((0..300).flat_map(|_| {
            test.run(1).unwrap();
            Vec::from_iter(test.game().scene.events_for::<Touch3d>(body).iter().copied())
        }));
        assert!(touches[0].has_begun && touches[0].normal.y > 0.99 && touches[0].speed > 10.0, "{touches:?}");
        assert!((position(&test, body).y - 1.0).abs() < 0.03);
        let scene = &test.game().scene;
        let rested = test.game().scene.get(body).unwrap();
        assert!(rested.is_asleep() && (rested.mass() / volume - 8.0).abs() < 0.02, "{rested:?}");
        assert_eq!(scene.node(body).unwrap().scale(), vec3(2.0, 2.0, -2.0));
    }
}

#[test]
fn a_body_spins_about_its_axis_and_takes_impulses_under_a_turned_parent() {
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    scene.physics_mut().gravity = Vec3::ZERO;
    let parent = scene.spawn_node(Transform3d::IDENTITY.with_rotation(Quat::from_rotation_z(1.0)));
    let top = body(scene, Vec3::ZERO, cube());
    scene.set_parent(top, parent, Keep::World).unwrap();
    scene.get_mut(top).unwrap().spin = Vec3::Y * FRAC_PI_2;
    scene.get_mut(top).unwrap().apply_impulse(Vec3::Z * 3.0);
    test.run(60).unwrap();
    assert_at(position(&test, top), Vec3::Z * 3.0, 0.01);
    assert_at(test.game().scene.node(top).unwrap().forward(), Vec3::NEG_X, 0.01);
}

#[test]
fn a_box_slides_over_the_seams_of_a_mesh_and_of_a_row_of_blocks_and_a_ball_settles_in_a_valley() {
    for is_mesh in [true, false] {
        let mut test = Headless3d::default();
        let scene = &mut test.game_mut().scene;
        match is_mesh {
            true => _ = scene.spawn(terrain(|_| 0.0)),
            false => (-8..8).for_each(|x| _ = block(scene, vec3(x as f32, -0.5, 0.0), vec3(1.0, 1.0, 4.0))),
        }
        let slider = scene.spawn_at(vec3(-7.0, 0.5, 0.3), Body3d::dynamic());
        scene.attach(slider, Fixture3d::new(cube()).with_friction(0.0));
        test.run(1).unwrap();
        test.game_mut().scene.get_mut(slider).unwrap().velocity = Vec3::X * 6.0;
        test.run(120).unwrap();
        assert_at(position(&test, slider), vec3(5.0, 0.5, 0.3), 0.1);
    }
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    scene.spawn_at(
        Transform3d::at(Vec3::X * 3.0).with_scale(vec3(2.0, 1.0, 1.0)),
        terrain(|x| x.abs().max(0.0)),
    );
    let ball = body(scene, vec3(8.0, 6.0, 0.0), Collider3d::sphere(Vec3::ZERO, 0.5));
    scene.get_mut(ball).unwrap().drag = 1.0;
    test.run(900).unwrap();
    assert_at(position(&test, ball), vec3(3.0, 0.56, 0.0), 0.1);
}

#[test]
fn each_joint_leaves_only_its_own_freedom() {
    type Make = fn(NodeId) -> Joint3d;
    type Holds = fn(Vec3) -> bool;
    // The body is 2 along x from the joint, which is 10 up, and is sent along z.
    let cases: [(Make, Holds); 6] = [
        (Joint3d::fixed, |at| at.distance(Vec3::X * 2.0) < 0.02),
        (Joint3d::revolute, |at| at.z.abs() < 0.02 && (at.length() - 2.0).abs() < 0.02 && at.y < -1.0),
        (|it| Joint3d::revolute(it).with_limits(-0.3, 0.0), |at| (at.y / 2.0 + 0.3_f32.sin()).abs() < 0.02),
        (Joint3d::ball, |at| at.z > 0.5 && (at.length() - 2.0).abs() < 0.02 && at.y < -0.8),
        (
            |it| Joint3d::prismatic(it, Vec3::Z).with_limits(0.0, 1.0),
            |at| at.distance(vec3(2.0, 0.0, 1.0)) < 0.03,
        ),
        (
            |it| Joint3d::prismatic(it, Vec3::Y).with_motor(1.5, 1e4),
            |at| at.distance(vec3(2.0, 1.0, 0.0)) < 0.05,
        ),
    ];
    for (number, (make, holds)) in cases.into_iter().enumerate() {
        let mut test = Headless3d::default();
        let scene = &mut test.game_mut().scene;
        let anchor = scene.spawn_node(Vec3::Y * 10.0);
        let bob = body(scene, vec3(2.0, 10.0, 0.0), cube());
        scene.get_mut(bob).unwrap().velocity = Vec3::Z * 2.0;
        scene.spawn_under(bob, Vec3::NEG_X * 2.0, make(anchor));
        test.run(40).unwrap();
        assert!(
            holds(position(&test, bob) - Vec3::Y * 10.0),
            "joint {number} is at {}",
            position(&test, bob)
        );
    }
}

/// Walks at this velocity for this many ticks, under gravity, and says in how many it was off the ground.
fn walk(test: &mut Headless3d, legs: Handle<Character3d>, velocity: Vec3, ticks: u32) -> usize {
    let is_airborne = |_: &u32| {
        let character = test.game_mut().scene.get_mut(legs).unwrap();
        character.velocity = velocity.with_y(character.velocity.y - 20.0 / 60.0);
        test.run(1).unwrap();
        test.game().scene.get(legs).unwrap().ground().is_none()
    };
    (0..ticks).filter(is_airborne).count()
}

/// Spawns a character whose node is at its feet.
fn walker(test: &mut Headless3d, feet: Vec3, shape: Collider3d) -> Handle<Character3d> {
    let legs = test.game_mut().scene.spawn_at(feet + Vec3::Y * 0.1, Character3d::default());
    test.game_mut().scene.attach(legs, Fixture3d::new(shape));
    walk(test, legs, Vec3::ZERO, 20);
    legs
}

fn capsule() -> Collider3d {
    Collider3d::capsule(Vec3::Y * 0.4, Vec3::Y * 1.4, 0.4)
}

#[test]
fn a_character_climbs_a_step_and_slides_along_a_wall() {
    for shape in [capsule(), Collider3d::cuboid(Vec3::Y * 0.9, vec3(0.8, 1.8, 0.8))] {
        let mut test = world();
        block(&mut test.game_mut().scene, vec3(7.0, 0.0, 0.0), vec3(10.0, 0.5, 60.0));
        block(&mut test.game_mut().scene, vec3(7.0, 0.0, 0.0), vec3(2.0, 2.0, 60.0));
        let legs = walker(&mut test, Vec3::ZERO, shape);
        assert_eq!(walk(&mut test, legs, vec3(4.0, 0.0, 3.0), 180), 0);
        assert_at(position(&test, legs), vec3(5.6, 0.25, 9.0), 0.08);
        assert_at(test.game().scene.get(legs).unwrap().wall().unwrap(), Vec3::NEG_X, 0.01);
    }
}

#[test]
fn a_character_keeps_its_course_over_a_mesh_and_stops_at_a_slope_that_is_too_steep() {
    let mut test = Headless3d::default();
    test.game_mut().scene.spawn(terrain(|x| if x > 4.0 { 2.0 * x - 6.5 } else { (x - 1.0).max(0.0) * 0.5 }));
    let legs = walker(&mut test, vec3(-6.0, 0.0, -5.0), capsule());
    assert_eq!(walk(&mut test, legs, vec3(3.0, 0.0, 0.0), 300), 0);
    let top = position(&test, legs);
    assert!(
        (3.5..4.0).contains(&top.x) && (1.2..1.7).contains(&top.y) && (top.z + 5.0).abs() < 0.02,
        "{top}"
    );
    assert_eq!(walk(&mut test, legs, vec3(-3.0, 0.0, 3.0), 120), 0);
    assert_at(position(&test, legs), vec3(top.x - 6.0, 0.0, 1.0), 0.3);
}

#[test]
fn a_character_rides_a_lift_pushes_a_crate_and_sets_off_a_sensor() {
    let mut test = world();
    let scene = &mut test.game_mut().scene;
    let lift = block(scene, Vec3::ZERO, vec3(4.0, 0.2, 4.0));
    let load = body(scene, vec3(12.0, 0.5, 0.0), cube());
    scene.attach(lift, Body3d::kinematic());
    let gate = scene.spawn_at(vec3(10.5, 1.0, 0.0), Fixture3d::sensor(cube()));
    let rider = walker(&mut test, Vec3::Y * 0.1, capsule());
    test.game_mut().add_step(Phase::Step, move |game| {
        _ = game.scene.node_mut(lift).unwrap().translate(vec3(0.0, 0.02, 0.03))
    });
    assert_eq!(walk(&mut test, rider, Vec3::ZERO, 100), 0);
    assert_at(position(&test, rider), vec3(0.0, 2.1, 3.0), 0.05);

    let pusher = walker(&mut test, Vec3::X * 9.0, capsule());
    let entries = (0..180).filter(|_| {
        walk(&mut test, pusher, Vec3::X * 2.0, 1);
        test.game().scene.events_for::<Touch3d>(gate).iter().any(|touch| touch.has_begun)
    });
    assert_eq!(entries.count(), 1);
    assert!(position(&test, load).x > 13.0, "{}", position(&test, load));
}

#[test]
fn a_fast_cylinder_crosses_the_seams_of_a_mesh_and_stops_at_its_wall() {
    for (height, speed) in [(0.3, 30.0), (0.3, 200.0), (0.01, 30.0), (0.01, 200.0)] {
        let shapes = [
            ("rod", Vec3::X * 0.5, height),
            ("wheel", Vec3::Z * 0.5, height),
            ("puck", Vec3::Y * height, 0.5),
        ];
        for (name, end, radius) in shapes {
            let mut test = Headless3d::default();
            let scene = &mut test.game_mut().scene;
            scene.spawn_at(Vec3::ZERO, terrain(|x| if x > 6.0 { 100.0 } else { 0.0 }));
            let mover = body(scene, vec3(-6.0, height, 0.3), Collider3d::cylinder(-end, end, radius));
            test.run(30).unwrap();
            *test.game_mut().scene.get_mut(mover).unwrap() = Body3d::dynamic().with_velocity(Vec3::X * speed);
            // The wall is 12 meters away.
            test.run((18.0 * 60.0 / speed) as _).unwrap();
            let stop = position(&test, mover);
            assert!((5.0..6.0).contains(&stop.x), "a {name} at {speed} m/s is at {stop}");
        }
    }
}

#[test]
fn a_fast_ball_bounces_off_a_pillar_of_any_thickness() {
    for radius in [2.0, 0.05, 1e-3] {
        let mut test = Headless3d::default();
        let scene = &mut test.game_mut().scene;
        let pillar = Collider3d::cylinder(Vec3::NEG_Y * 3.0, Vec3::Y * 3.0, radius);
        scene.spawn_at(Vec3::ZERO, Fixture3d::new(pillar).with_bounce(1.0));
        let ball = scene.spawn_at(Vec3::X * -7.0, Body3d::dynamic().with_velocity(Vec3::X * 300.0));
        scene.attach(ball, Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 0.05)).with_bounce(1.0));
        test.run(6).unwrap();
        let end = position(&test, ball);
        assert!(end.x < -10.0, "off one of radius {radius}, it is at {end}");
    }
}

#[test]
fn a_ball_joint_holds_its_twist_when_it_has_swung_by_a_right_angle() {
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    let shoulder = scene.spawn_node(Vec3::ZERO);
    let arm = body(scene, Vec3::ZERO, Collider3d::capsule(Vec3::ZERO, Vec3::X, 0.2));
    scene.get_mut(arm).unwrap().spin_drag = 3.0;
    scene.attach(arm, Joint3d::ball(shoulder).with_cone(Vec3::X, 1.7).with_limits(-0.3, 0.3));
    test.run(400).unwrap();

    test.game_mut().scene.get_mut(arm).unwrap().spin = Vec3::Y * 12.0;
    for _ in 0..60 {
        test.run(1).unwrap();
        let turn = test.game().scene.node(arm).unwrap().rotation();
        assert!(2.0 * turn.x.abs().atan2(turn.w.abs()) < 0.4, "{turn}");
    }
}
