//! Nothing leaves the level, or its joint's limits.

use super::{
    physics::{block, body, position, terrain, world},
    *,
};

/// Each is 0.6 wide and 1.8 high, but for the ball, with its feet on its node's origin.
fn shapes() -> [Collider3d; 4] {
    [
        Collider3d::capsule(Vec3::Y * 0.3, Vec3::Y * 1.5, 0.3),
        Collider3d::cuboid(Vec3::Y * 0.9, vec3(0.6, 1.8, 0.6)),
        Collider3d::cylinder(Vec3::ZERO, Vec3::Y * 1.8, 0.3),
        Collider3d::sphere(Vec3::Y * 0.3, 0.3),
    ]
}

fn put(test: &mut Headless3d, at: Vec3, shape: &Collider3d) -> Handle<Character3d> {
    let scene = &mut test.game_mut().scene;
    let hero = scene.spawn_at(at, Character3d::default());
    scene.attach(hero, Fixture3d::new(shape.clone()));
    hero
}

fn tick(test: &mut Headless3d, velocity: Vec3) {
    for (_, legs) in test.game_mut().scene.iter_mut::<Character3d>() {
        legs.velocity = velocity.with_y(legs.velocity.y - 0.3);
    }
    test.run(1).unwrap();
}

#[test]
fn those_who_join_on_one_spot_in_a_corner_part_inside_the_room_and_walk() {
    for shape in shapes() {
        for (count, side) in [(2, 1.0), (2, -1.0), (4, 1.0), (4, -1.0)] {
            let mut test = world();
            block(&mut test.game_mut().scene, Vec3::X * -0.01 * side, vec3(0.02, 10.0, 40.0));
            block(&mut test.game_mut().scene, Vec3::Z * -0.01 * side, vec3(40.0, 10.0, 0.02));
            let heroes = Vec::from_iter(
                (0..count).map(|_| put(&mut test, vec3(0.31 * side, 0.005, 0.31 * side), &shape)),
            );
            (0..90).for_each(|_| tick(&mut test, Vec3::ZERO));

            let places = Vec::from_iter(heroes.iter().map(|&hero| position(&test, hero)));
            for (number, place) in places.iter().enumerate() {
                let is_inside = place.x * side > 0.29 && place.z * side > 0.29 && place.y > -0.01;
                assert!(
                    is_inside && places[..number].iter().all(|other| place.distance(*other) > 0.59),
                    "{shape:?}: {places:?}"
                );
            }
            (0..60).for_each(|_| tick(&mut test, vec3(2.0, 0.0, 2.0) * side));
            assert!(
                heroes.iter().zip(&places).all(|(&hero, from)| position(&test, hero).distance(*from) > 2.0),
                "{shape:?}"
            );
        }
    }
}

#[test]
fn a_squeezed_character_stays_on_its_side_of_a_mesh_floor_or_a_wall_and_is_told_so() {
    for shape in shapes() {
        for is_sideways in [false, true] {
            let mut test = Headless3d::default();
            let scene = &mut test.game_mut().scene;
            scene.spawn(terrain(|_| 0.0));
            block(scene, Vec3::X * if is_sideways { 0.51 } else { 7.0 }, vec3(0.02, 20.0, 20.0));
            let press = block(scene, Vec3::Y * 50.0, Vec3::splat(6.0));
            scene.attach(press, Body3d::kinematic());
            let hero = put(&mut test, vec3(0.1, 0.005, 0.2), &shape);

            for step in -70..70 {
                let room = ((step as f32).abs() * 0.05 - 0.5).clamp(0.1, 3.0);
                let place = if is_sideways { vec3(-2.5 - room, 3.01, 0.0) } else { Vec3::Y * (3.0 + room) };
                test.game_mut().scene.node_mut(press).unwrap().set_position(place);
                tick(&mut test, Vec3::ZERO);

                let at = position(&test, hero);
                let crusher = test.game().scene.get(hero).unwrap().crushed_by();
                let case = format!("{shape:?}, sideways {is_sideways}, room {room}: {at}, {crusher:?}");
                assert!(at.y.abs() < 0.02 && at.x < 0.21 && at.length() < 1.0, "{case}");
                assert!(
                    (room > 0.5 || crusher == Some(press)) && (room < 1.9 || crusher.is_none()),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn a_character_is_on_the_ground_all_the_way_over_a_ramp_of_blocks() {
    for shape in shapes() {
        for (rise, speed) in [(1.0, 1.3), (1.0, 5.0), (0.5, 3.0)] {
            let mut test = world();
            let scene = &mut test.game_mut().scene;
            for step in 0..4 {
                let corner = vec3(step as f32, step as f32 * rise, 0.0);
                let wedge = [-1.0, 1.0].map(|z| [vec3(0.0, 0.0, z), vec3(1.0, 0.0, z), vec3(1.0, rise, z)]);
                scene.spawn_at(corner, Fixture3d::new(Collider3d::convex(wedge.as_flattened()).unwrap()));
                block(scene, corner + vec3(11.0, rise / 2.0, 0.0), vec3(20.0, rise, 2.0));
            }
            let hero = put(&mut test, vec3(-1.0, 0.005, 0.1), &shape);
            (0..10).for_each(|_| tick(&mut test, Vec3::ZERO));

            for way in [1.0, -1.0] {
                for _ in 0..(9.0 / speed * 60.0) as u32 {
                    tick(&mut test, Vec3::X * way * speed);
                    let at = position(&test, hero);
                    assert!(
                        test.game().scene.get(hero).unwrap().ground().is_some(),
                        "{shape:?} at {}: {at}",
                        way * speed
                    );
                }
                let at = position(&test, hero);
                assert!(
                    (at.y - if way > 0.0 { 4.0 * rise } else { 0.0 }).abs() < 0.02,
                    "{shape:?} at {}: {at}",
                    way * speed
                );
            }
        }
    }
}

#[test]
fn a_fast_body_of_triangles_passes_through_no_thin_floor() {
    let meshes = [Mesh3d::cuboid(Vec3::ONE), Mesh3d::cuboid(Vec3::splat(0.2)), Mesh3d::cone(0.5, 1.0)];
    let mut rng = Rng::new(3);
    for trial in 0..36 {
        let mut test = Headless3d::default();
        let scene = &mut test.game_mut().scene;
        match trial % 2 {
            0 => _ = block(scene, Vec3::NEG_Y * 0.01, vec3(400.0, 0.02, 400.0)),
            _ => _ = scene.spawn_at(Transform3d::default().with_scale(Vec3::splat(30.0)), terrain(|_| 0.0)),
        }
        let turn = Quat::from_rotation_z(rng.range(-1.0..1.0).max(0.0));
        let place = Transform3d::at(vec3(1.3, rng.range(8.0..12.0), 2.1)).with_rotation(turn);
        let stone = body(scene, place, Collider3d::triangles(&meshes[trial % 3]).unwrap());
        scene.get_mut(stone).unwrap().velocity = Vec3::NEG_Y * [15.0, 80.0, 300.0][trial / 12];
        test.run(150).unwrap();
        assert!(position(&test, stone).y > 0.05, "trial {trial}: {}", position(&test, stone));
    }
}

#[test]
fn a_body_of_triangles_slides_over_a_mesh_at_its_full_speed() {
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    scene.spawn(terrain(|_| 0.0).with_friction(0.0));
    let sledge =
        body(scene, vec3(-6.0, 0.5, 0.3), Collider3d::triangles(&Mesh3d::cuboid(Vec3::ONE)).unwrap());
    test.run(30).unwrap();
    test.game_mut().scene.get_mut(sledge).unwrap().velocity = Vec3::X * 10.0;
    test.run(60).unwrap();
    assert!((position(&test, sledge).x - 4.0).abs() < 0.3, "{}", position(&test, sledge));
}

#[test]
fn a_toppling_plank_comes_to_rest_on_a_one_way_platform() {
    let mut rng = Rng::new(9);
    for trial in 0..30 {
        let mut test = Headless3d::default();
        let scene = &mut test.game_mut().scene;
        scene.spawn(Fixture3d::one_way(Collider3d::cuboid(Vec3::NEG_Y * 0.03, vec3(40.0, 0.06, 40.0))));
        let size = vec3(rng.range(0.04..0.15), rng.range(1.0..3.0), 0.4);
        let place = Transform3d::at(Vec3::Y * (size.y / 2.0 + rng.range(0.1..1.5)))
            .with_rotation(Quat::from_rotation_z(rng.range(0.1..0.6)));
        let plank = body(scene, place, Collider3d::cuboid(Vec3::ZERO, size));
        scene.get_mut(plank).unwrap().spin = vec3(rng.range(-2.0..2.0), 0.0, rng.range(-4.0..4.0));
        test.run(300).unwrap();
        assert!(position(&test, plank).y > size.x / 2.0 - 0.01, "trial {trial}: {}", position(&test, plank));
    }
}

/// An arm along x that hangs from a ball joint.
fn arm(test: &mut Headless3d, joint: impl FnOnce(Joint3d) -> Joint3d) -> Handle<Body3d> {
    let scene = &mut test.game_mut().scene;
    let hook = scene.spawn_node(Vec3::Y * 5.0);
    let arm = body(scene, Vec3::Y * 5.0, Collider3d::capsule(Vec3::ZERO, Vec3::X, 0.2));
    scene.node_mut(arm).unwrap().set_name("arm");
    scene.attach(arm, joint(Joint3d::ball(hook)));
    arm
}

/// How far the arm has swung from x, and twisted about its own length.
fn swing_and_twist(test: &Headless3d) -> (f32, f32) {
    let turn = test.game().scene.named("arm").unwrap().rotation();
    ((turn * Vec3::X).angle_between(Vec3::X), 2.0 * (turn.x / turn.w).atan())
}

#[test]
fn a_ball_joint_keeps_within_its_cone_and_its_twist_limits_and_its_motor_twists_it() {
    for (gravity, speed, end) in
        [(Vec3::NEG_Y, 3.0, 0.9), (Vec3::Z, -3.0, -0.3), (vec3(0.0, 0.7, -0.7), 3.0, 0.9)]
    {
        let mut test = Headless3d::default();
        test.game_mut().scene.physics_mut().gravity = gravity * 9.8;
        arm(&mut test, |joint| joint.with_cone(Vec3::X, 0.5).with_limits(-0.3, 0.9).with_motor(speed, 0.1));
        for _ in 0..180 {
            test.run(1).unwrap();
            let (swing, twist) = swing_and_twist(&test);
            assert!(swing < 0.56 && (-0.36..0.96).contains(&twist), "{swing}, {twist}");
        }
        let (swing, twist) = swing_and_twist(&test);
        assert!((swing - 0.5).abs() < 0.03 && (twist - end).abs() < 0.03, "{swing}, {twist}");
    }
}

#[test]
fn limits_alone_hold_a_ball_joint_every_way() {
    for gravity in [Vec3::NEG_Y, Vec3::Z] {
        let mut test = Headless3d::default();
        test.game_mut().scene.physics_mut().gravity = gravity * 9.8;
        arm(&mut test, |joint| joint.with_limits(-0.2, 0.2));
        test.run(120).unwrap();
        assert!((swing_and_twist(&test).0 - 0.2).abs() < 0.03);
    }
}

#[test]
fn a_ball_joint_counts_its_cone_from_the_same_place_however_often_it_is_saved() {
    let folder = Folder::new();
    let mut test = Headless3d::default();
    arm(&mut test, |joint| joint.with_cone(Vec3::X, 0.4).with_limits(-0.1, 0.3).with_motor(1.0, 0.1));
    for _ in 0..3 {
        test.run(90).unwrap();
        let (swing, twist) = swing_and_twist(&test);
        assert!((swing - 0.4).abs() < 0.03 && (twist - 0.3).abs() < 0.03, "{swing}, {twist}");

        test.game_mut().scene.save(folder.path("arm.ron")).unwrap();
        test = Headless3d::default();
        let file = test.game().assets.load(folder.path("arm.ron").to_str().unwrap()).unwrap();
        test.game_mut().scene.load(&file);
    }
}
