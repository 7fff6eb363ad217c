use fanlight::{BodyKind, Drive};

use super::*;
use crate::support::{warnings_about, with_threads};

#[test]
fn a_body_falls_as_far_as_gravity_takes_it_in_game_time() {
    for (time_scale, ticks) in [(1.0, 60), (0.5, 120)] {
        let mut lab = Lab::default();
        lab.0.game_mut().set_time_scale(time_scale);
        let [plain, light] = [1.0, 0.5]
            .map(|it| lab.add(vec2(it * 500.0, 0.0), Body::dynamic().with_gravity_scale(it), ball(10.0)));
        let bare = lab.scene().spawn(Body::dynamic());
        lab.run(ticks);
        near(lab.get(plain).velocity.y, GRAVITY, 0.1);
        near(lab.at(plain).y, GRAVITY / 2.0, 3.0);
        near(lab.at(light).y, GRAVITY / 4.0, 3.0);
        near(lab.at(bare).y, GRAVITY / 2.0, 3.0);
    }
}

#[test]
fn every_shape_comes_to_rest_on_the_floor_at_its_own_height_and_scale() {
    let wedge = Collider::convex(&[vec2(-30.0, 12.0), vec2(30.0, 12.0), vec2(0.0, -10.0)]).unwrap();
    let shapes = [
        (Collider::circle(Vec2::ZERO, 20.0), 20.0),
        (Collider::rect(Rect::new(-30.0, -5.0, 60.0, 20.0)), 15.0),
        (Collider::capsule(vec2(-20.0, 0.0), vec2(20.0, 0.0), 9.0), 9.0),
        (wedge, 12.0),
    ];
    for (collider, height) in shapes {
        for scale in [vec2(1.0, 1.0), vec2(2.0, 2.0), vec2(-3.0, 1.5)] {
            let mut lab = Lab::with_floor();
            let start = Transform::at(vec2(0.0, -100.0)).with_scale(scale);
            let body = lab.add(start, Body::dynamic(), Fixture::new(collider.clone()));
            lab.run(240);
            near_point(lab.at(body), vec2(0.0, -height * scale.y), 1.0);
            assert_eq!(lab.node(body).as_ref().scale(), scale);
            assert!(lab.get(body).is_asleep() && lab.counts().awake == 0, "{collider:?} at {scale}");
        }
    }
}

#[test]
fn mass_is_density_times_square_meters_and_pushes_follow_newton() {
    let mut lab = Lab::weightless();
    let [struck, pushed, twisted, clipped] = [0.0, 1.0, 2.0, 3.0]
        .map(|row| lab.add(vec2(0.0, row * 1000.0), Body::dynamic(), block(100.0).with_density(4.0)));
    lab.edit(struck).apply_impulse(vec2(200.0, 0.0));
    lab.edit(clipped).apply_impulse_at(vec2(200.0, 0.0), vec2(0.0, 2950.0));
    for _ in 0..60 {
        lab.edit(pushed).apply_force(vec2(200.0, 0.0));
        lab.edit(twisted).apply_torque(10_000.0);
        lab.run(1);
    }
    let inertia = 4.0 * 100.0 * 100.0 / 6.0;
    near(lab.get(struck).mass(), 4.0, 1e-4);
    near(lab.get(struck).velocity.x, 50.0, 0.01);
    near(lab.get(pushed).velocity.x, 50.0, 0.01);
    near(lab.get(twisted).spin, 10_000.0 / inertia, 0.01);
    near(lab.get(clipped).spin, 200.0 * 50.0 / inertia, 0.01);
}

#[test]
fn bounce_friction_and_drag_take_what_they_should() {
    let mut lab = Lab::with_floor();
    let bouncer = lab.add(vec2(-2000.0, -410.0), Body::dynamic(), ball(10.0).with_bounce(0.5));
    let slider = lab.add(
        vec2(0.0, -20.0),
        Body::dynamic().with_velocity(vec2(400.0, 0.0)),
        block(40.0).with_friction(0.25),
    );
    let drifter = Body::dynamic().with_gravity_scale(0.0).with_velocity(vec2(300.0, 0.0)).with_drag(2.0, 0.0);
    let drifter = lab.add(vec2(0.0, -900.0), drifter, ball(10.0));
    lab.run(60);
    let mut highest = 0f32;
    for _ in 0..200 {
        lab.run(1);
        highest = highest.max(-10.0 - lab.at(bouncer).y);
    }
    near(highest, 100.0, 10.0);
    near(lab.at(slider).x, 400.0 * 400.0 / (2.0 * 0.25 * GRAVITY), 10.0);
    near(lab.at(drifter).x, 150.0, 6.0);
}

#[test]
fn layers_and_masks_must_both_agree_and_can_change_in_play() {
    let mut lab = Lab::with_floor();
    let fixtures =
        [(Layers::only(3), Layers::ALL), (Layers::DEFAULT, !Layers::DEFAULT), (Layers::NONE, Layers::ALL)]
            .map(|(layers, mask)| {
                Fixture::new(Collider::circle(Vec2::ZERO, 10.0).with_layers(layers).with_mask(mask))
            });
    let bodies = [0, 1, 2]
        .map(|index| lab.add(vec2(index as f32 * 100.0, -50.0), Body::dynamic(), fixtures[index].clone()));
    lab.run(200);
    assert_eq!(bodies.map(|body| lab.at(body).y < 0.0), [true, false, false]);
    lab.node(bodies[0]).get_mut::<Fixture>().unwrap().collider.mask = Layers::NONE;
    lab.run(60);
    assert!(lab.at(bodies[0]).y > 200.0);
}

#[test]
fn nothing_tunnels_through_a_fixed_wall_and_a_bullet_not_through_a_moving_one() {
    let passes = |wall: Body, shot: Body| {
        let mut lab = Lab::weightless();
        lab.add(
            vec2(1050.0, 0.0),
            wall,
            Fixture::new(Collider::rect(Rect::new(-2.0, -500.0, 4.0, 1000.0))).with_density(1e4),
        );
        let shot = lab.add(Vec2::ZERO, shot.with_velocity(vec2(18_000.0, 0.0)), ball(3.0));
        lab.run(10);
        lab.at(shot).x > 1100.0
    };
    assert!(!passes(Body::fixed(), Body::dynamic()));
    assert!(passes(Body::dynamic(), Body::dynamic()));
    assert!(!passes(Body::dynamic(), Body::dynamic().bullet()));
}

#[test]
fn a_kinematic_body_follows_its_node_and_carries_its_load_unless_it_teleports() {
    let mut lab = Lab::default();
    let lift = lab.add(Vec2::ZERO, Body::kinematic(), block(200.0).with_friction(1.0));
    let load = lab.add(vec2(0.0, -110.0), Body::dynamic(), block(20.0).with_friction(1.0));
    lab.run(200);
    for _ in 0..120 {
        lab.node(lift).translate(vec2(1.0, -0.5));
        lab.run(1);
    }
    near_point(lab.get(lift).velocity, vec2(60.0, -30.0), 0.01);
    near_point(lab.at(load), vec2(120.0, -170.0), 4.0);
    lab.run(200);
    assert_eq!(lab.counts().awake, 0);

    lab.node(lift).teleport(vec2(2000.0, -60.0));
    lab.run(30);
    assert!(lab.get(load).velocity.x.abs() < 1.0 && lab.get(load).velocity.y > 400.0, "{:?}", lab.get(load));
}

#[test]
fn either_of_a_body_and_its_node_can_drive_the_other() {
    let mut lab = Lab::default();
    let blade = Body::kinematic().with_drive(Drive::Body).with_velocity(vec2(60.0, 0.0)).with_spin(1.0);
    let blade = lab.add(vec2(0.0, -900.0), blade, block(20.0));
    let hand = lab.add(Vec2::ZERO, Body::dynamic().with_drive(Drive::Node), ball(10.0));
    lab.wall(Rect::new(100.0, -200.0, 200.0, 400.0));
    for _ in 0..60 {
        lab.node(hand).translate(vec2(2.0, 0.0));
        lab.run(1);
    }
    near_point(lab.at(blade), vec2(60.0, -900.0), 0.01);
    near(lab.angle(blade), 1.0, 1e-3);
    assert_eq!(lab.at(hand), vec2(120.0, 0.0));
    // The wall has held the body back, as shows once it drives.
    lab.edit(hand).drive = Drive::Body;
    lab.edit(hand).velocity = Vec2::ZERO;
    lab.run(1);
    near_point(lab.at(hand), vec2(90.0, 0.0), 2.0);
}

#[test]
fn a_sleeping_body_wakes_when_it_is_moved_or_changed_or_loses_its_floor() {
    type Change = fn(&mut Lab, Handle<Body>, Handle<Fixture>);
    let changes: [Change; 6] = [
        |lab, body, _| _ = lab.node(body).set_position(vec2(900.0, -10.0)),
        |lab, body, _| lab.edit(body).velocity.x = 2000.0,
        |lab, _, floor| _ = lab.scene().destroy(floor),
        |lab, _, floor| _ = lab.node(floor).set_active(false),
        |lab, _, floor| _ = lab.node(floor).translate(vec2(500.0, 0.0)),
        |lab, _, floor| lab.edit(floor).is_sensor = true,
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut lab = Lab::default();
        let floor = lab.wall(Rect::new(-50.0, 0.0, 100.0, 20.0));
        let body = lab.add(vec2(0.0, -10.0), Body::dynamic(), block(20.0));
        lab.run(200);
        assert!(lab.scene().is_asleep(body) && lab.scene().is_asleep(floor));
        change(&mut lab, body, floor);
        lab.run(40);
        assert!(lab.at(body).y > 100.0, "change {index}");
    }
}

#[test]
fn a_body_can_change_its_kind_and_be_switched_off() {
    let mut lab = Lab::default();
    let body = lab.add(Vec2::ZERO, Body::dynamic(), ball(10.0));
    lab.run(30);
    lab.node(body).set_active(false);
    let place = lab.at(body);
    let velocity = lab.get(body).velocity;
    lab.run(30);
    assert_eq!((lab.at(body), lab.counts().bodies, lab.counts().fixtures), (place, 0, 0));
    lab.node(body).set_active(true);
    lab.run(1);
    near(lab.get(body).velocity.y, velocity.y + GRAVITY / 60.0, 0.01);

    lab.edit(body).kind = BodyKind::Fixed;
    let place = lab.at(body);
    lab.run(30);
    assert_eq!(lab.at(body), place);
    lab.edit(body).kind = BodyKind::Dynamic;
    lab.run(30);
    near(lab.at(body).y - place.y, GRAVITY / 8.0, 2.0);
}

#[test]
fn a_box_slides_over_a_tile_map_without_catching_and_falls_where_a_tile_is_removed() {
    for speed in [40.0, 300.0, 1500.0] {
        let mut lab = Lab::default();
        let map = lab.tile_floor(-2..200, false);
        let body = lab.add(vec2(0.0, -10.0), Body::dynamic(), block(20.0).with_friction(0.0));
        lab.run(10);
        lab.edit(body).velocity.x = speed;
        lab.run(180);
        near_point(lab.at(body), vec2(3.0 * speed, -10.0), 0.5);
        near(lab.angle(body), 0.0, 0.01);

        lab.edit(body).velocity.x = 0.0;
        lab.run(200);
        let cell = (lab.at(body).x / 32.0) as i32;
        (cell - 1..=cell + 1).for_each(|x| _ = lab.edit(map).set(ivec2(x, 0), None));
        lab.run(15);
        // The side of the hole was a seam, and is now a wall.
        lab.edit(body).velocity = vec2(600.0, -100.0);
        lab.run(8);
        near(lab.at(body).x, (cell + 2) as f32 * 32.0 - 10.0, 3.0);
    }
}

#[test]
fn a_one_way_platform_lets_a_body_up_and_holds_it_there() {
    for speed in [600.0, 2500.0] {
        let mut lab = Lab::default();
        lab.tile_floor(-3..3, true);
        let body = lab.add(vec2(5.0, 100.0), Body::dynamic().with_velocity(vec2(0.0, -speed)), block(20.0));
        lab.run(30);
        near(lab.get(body).velocity.y, GRAVITY / 2.0 - speed, 1.0);
        lab.run(400);
        near(lab.at(body).y, -10.0, 0.5);
    }
}

#[test]
fn numbers_that_are_not_finite_harm_nothing_else() {
    warnings_about("");
    let mut lab = Lab::with_floor();
    let bodies =
        [0.0, 1.0, 2.0, 3.0, 4.0].map(|it| lab.add(vec2(it * 100.0, -50.0), Body::dynamic(), ball(10.0)));
    lab.add(vec2(-300.0, -50.0), Body::dynamic(), ball(f32::NAN));
    lab.add(Transform::at(vec2(-600.0, -50.0)).with_scale(Vec2::ZERO), Body::dynamic(), block(10.0));
    lab.run(2);
    lab.edit(bodies[0]).velocity.x = f32::NAN;
    lab.edit(bodies[1]).apply_impulse(Vec2::INFINITY);
    lab.edit(bodies[2]).drag = f32::NAN;
    lab.node(bodies[3]).set_position(Vec2::NAN);
    lab.scene().attach(bodies[4], Joint::rope(bodies[0], f32::NAN));
    lab.run(5);
    lab.node(bodies[3]).set_transform(vec2(300.0, -50.0));
    lab.run(200);
    for (index, body) in bodies.into_iter().enumerate() {
        near_point(lab.at(body), vec2(index as f32 * 100.0, -10.0), 1.0);
    }
    assert!(!warnings_about("a Body is left out").is_empty());
}

#[test]
fn a_heap_ends_the_same_whatever_the_threads_and_frames() {
    let heaps = [(1, 300), (4, 1)].map(|(threads, ticks_a_frame)| {
        let mut lab = Lab(with_threads(threads));
        lab.0.game_mut().views.push(View::default().with_hud(Physics::draw));
        lab.tile_floor(-20..20, false);
        let mut rng = Rng::new(3);
        let bodies = Vec::from_iter((0..80).map(|index| {
            let fixture = if index % 2 == 0 { ball(12.0) } else { block(22.0) };
            lab.add(vec2(rng.range(-60.0..60.0), -30.0 * index as f32 - 30.0), Body::dynamic(), fixture)
        }));
        for _ in 0..300 / ticks_a_frame {
            lab.run(ticks_a_frame);
            lab.0.draw().unwrap();
        }
        Vec::from_iter(bodies.into_iter().map(|body| lab.at(body)))
    });
    assert_eq!(heaps[0], heaps[1]);
}

#[test]
fn an_emitter_keeps_up_with_the_body_that_it_follows() {
    let mut lab = Lab::weightless();
    let body = lab.add(Vec2::ZERO, Body::dynamic().with_velocity(vec2(600.0, 0.0)), ball(5.0));
    let trail = lab.scene().spawn(Trail::new(1.0, 2.0, Color::WHITE).following(body, Vec2::ZERO));
    let dust = Particles { rate: 60.0, speed: 0.0..0.0, size: 0.0.into(), ..Particles::default() };
    let emitter = lab.scene().spawn(Emitter::new(dust).following(body, Vec2::ZERO));
    lab.run(10);
    near(lab.get(trail).bounds().max.x, 101.0, 0.01);
    near(lab.get(emitter).bounds().max.x, 100.0, 0.01);
}

#[test]
fn the_outlines_show_every_kind_of_fixture_joint_and_contact() {
    let mut lab = Lab::default();
    lab.tile_floor(-8..8, false);
    lab.add(vec2(-200.0, -30.0), Body::dynamic(), block(40.0));
    lab.add(
        vec2(-120.0, -60.0),
        Body::kinematic(),
        Fixture::new(Collider::capsule(vec2(0.0, -20.0), vec2(0.0, 20.0), 14.0)),
    );
    lab.scene().spawn_at(vec2(-40.0, -60.0), Fixture::sensor(Collider::circle(Vec2::ZERO, 30.0)));
    let hook = lab.scene().spawn_node(vec2(120.0, -160.0));
    let wedge = Collider::convex(&[vec2(-20.0, 20.0), vec2(20.0, 20.0), vec2(0.0, -20.0)]).unwrap();
    let bob = lab.add(vec2(220.0, -160.0), Body::dynamic(), Fixture::new(wedge));
    lab.scene().attach(bob, Joint::spring(hook, 100.0, 4.0, 0.5));
    lab.run(200);
    lab.node(bob).set_transform(vec2(190.0, -90.0));
    lab.run(1);
    lab.0.game_mut().views.push(View::new(Camera::at(vec2(0.0, -70.0))).with_hud(Physics::draw));
    lab.0.resize(uvec2(540, 240));
    fanlight::testing::Golden::new(crate::support::golden_path("physics.png"))
        .assert(&lab.0.screenshot().unwrap());
}

#[test]
fn a_box_slides_along_one_way_tiles_and_one_that_does_not_clear_them_falls_back() {
    for speed in [60.0, 150.0, 400.0] {
        let mut lab = Lab::default();
        lab.tile_floor(-2..60, true);
        let slider = lab.add(vec2(0.0, -15.0), Body::dynamic(), block(30.0).with_friction(0.0));
        let jumper =
            lab.add(vec2(-40.0, 60.0), Body::dynamic().with_velocity(vec2(0.0, -330.0)), block(20.0));
        lab.run(10);
        lab.edit(slider).velocity.x = speed;
        lab.run(180);
        near_point(lab.at(slider), vec2(3.0 * speed, -15.0), 1.0);
        assert!(lab.at(jumper).y > 1000.0);
    }
}

#[test]
fn a_slow_drift_and_a_slow_motor_go_on() {
    let mut lab = Lab::weightless();
    let drifter = lab.add(vec2(0.0, 500.0), Body::dynamic().with_velocity(vec2(4.0, 0.0)), ball(10.0));
    let wheel = lab.add(Vec2::ZERO, Body::dynamic(), ball(20.0));
    let axle = lab.scene().spawn_node(Vec2::ZERO);
    lab.scene().attach(wheel, Joint::revolute(axle).with_motor(0.02, f32::INFINITY));
    lab.run(300);
    near(lab.at(drifter).x, 20.0, 0.1);
    near(lab.angle(wheel), 0.1, 0.005);
}

#[test]
fn the_nodes_of_sleeping_bodies_rest_in_the_tree_until_they_are_hit() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    scene.spawn(Fixture::new(Collider::rect(Rect::new(-100.0, 50.0, 5000.0, 20.0))));
    let crates = [0.0, 1000.0, 2000.0].map(|x| {
        let shape = Rect::new(-20.0, -20.0, 40.0, 40.0);
        let body = scene.spawn_at(vec2(x, 0.0), Body::dynamic());
        scene.attach(body, Fixture::new(Collider::rect(shape)));
        scene.spawn_under(body, Vec2::ZERO, Light::new(LightStyle::point(50.0, Color::WHITE)));
        body
    });
    test.run(10).unwrap();
    assert!(test.stats().movers >= 6);
    test.run(300).unwrap();
    assert_eq!(test.stats().movers, 0);

    test.game_mut().scene.get_mut(crates[1]).unwrap().velocity.y = -300.0;
    test.run(5).unwrap();
    assert_eq!(test.stats().movers, 2);
}
