use std::f32::consts::TAU;

use super::*;

fn hung(at: Vec2, offset: Vec2, joint: impl FnOnce(NodeId) -> Joint) -> (Lab, Handle<Body>, Handle<Joint>) {
    let mut lab = Lab::default();
    let hook = lab.scene().spawn_node(Vec2::ZERO);
    let body = lab.add(at, Body::dynamic(), ball(10.0));
    let joint = lab.scene().spawn_under(body, offset, joint(hook)).unwrap();
    (lab, body, joint)
}

/// The seconds between the first and the second time that `value` rises through zero.
fn period(lab: &mut Lab, value: impl Fn(&Lab) -> f32) -> f32 {
    let values = Vec::from_iter((0..400).map(|_| {
        lab.run(1);
        value(lab)
    }));
    let rises = Vec::from_iter((1..400).filter(|&tick| values[tick - 1] < 0.0 && values[tick] >= 0.0));
    (rises[1] - rises[0]) as f32 / 60.0
}

#[test]
fn a_fixed_joint_makes_two_bodies_one_until_it_is_destroyed() {
    let mut lab = Lab::weightless();
    let first = lab.add(Vec2::ZERO, Body::dynamic().with_velocity(vec2(100.0, 0.0)), block(20.0));
    let second = lab.add(Transform::at(vec2(50.0, 0.0)).with_rotation(0.5), Body::dynamic(), block(20.0));
    let weld = lab.scene().attach(second, Joint::fixed(first)).unwrap();
    lab.run(60);
    near(lab.get(first).velocity.x, 50.0, 0.5);
    near_point(lab.at(second) - lab.at(first), vec2(50.0, 0.0), 0.1);
    near(lab.angle(second), 0.5, 0.01);
    lab.scene().detach(weld);
    lab.edit(first).velocity = Vec2::ZERO;
    lab.run(60);
    near(lab.at(second).x - lab.at(first).x, 100.0, 1.0);
}

#[test]
fn a_revolute_joint_swings_with_the_period_of_a_pendulum() {
    let start = Vec2::from_angle(0.2).rotate(vec2(0.0, 200.0));
    let (mut lab, bob, _) = hung(start, -start, Joint::revolute);
    near(period(&mut lab, |lab| lab.at(bob).x), TAU * (200.0 / GRAVITY).sqrt(), 0.04);
    near(lab.at(bob).length(), 200.0, 0.2);
}

#[test]
fn a_revolute_joint_keeps_its_limits_through_being_inactive_and_its_motor_turns_it() {
    let (mut lab, arm, hinge) =
        hung(vec2(100.0, 0.0), vec2(-100.0, 0.0), |hook| Joint::revolute(hook).with_limits(-1.0, 0.5));
    lab.scene().attach(arm, Fixture::new(Collider::rect(Rect::new(-100.0, -5.0, 200.0, 10.0))));
    for _ in 0..2 {
        lab.run(200);
        near(lab.angle(arm), 0.5, 0.02);
        lab.node(arm).set_active(false);
        lab.run(2);
        lab.node(arm).set_active(true);
    }
    *lab.edit(hinge) = lab.get(hinge).with_motor(-1.0, f32::INFINITY);
    lab.run(60);
    near(lab.angle(arm), -0.5, 0.1);
    // Its weight has a torque of about 20,000.
    *lab.edit(hinge) = lab.get(hinge).with_motor(-1.0, 5000.0);
    lab.run(200);
    near(lab.angle(arm), 0.5, 0.02);
}

#[test]
fn a_prismatic_joint_slides_down_its_axis_to_its_limit_and_is_driven_back() {
    let axis = vec2(0.8, 0.6);
    let (mut lab, cart, rail) =
        hung(Vec2::ZERO, Vec2::ZERO, |hook| Joint::prismatic(hook, axis).with_limits(0.0, 150.0));
    lab.run(30);
    near_point(lab.at(cart), axis * GRAVITY * 0.6 / 8.0, 1.0);
    lab.run(200);
    near_point(lab.at(cart), axis * 150.0, 0.5);
    *lab.edit(rail) = lab.get(rail).with_motor(-100.0, f32::INFINITY);
    lab.run(60);
    near_point(lab.at(cart), axis * 50.0, 2.0);
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_follows_what_it_is_tied_to() {
    let (mut lab, bob, rope) = hung(vec2(0.0, 20.0), Vec2::ZERO, |hook| Joint::rope(hook, 200.0));
    lab.run(30);
    near(lab.at(bob).y, 20.0 + GRAVITY / 8.0, 1.5);
    lab.run(200);
    near_point(lab.at(bob), vec2(0.0, 200.0), 0.5);
    let hook = lab.get(rope).other;
    lab.node(hook).translate(vec2(0.0, 50.0));
    lab.run(100);
    near_point(lab.at(bob), vec2(0.0, 250.0), 0.5);
    lab.scene().destroy(hook);
    lab.run(60);
    assert!(lab.at(bob).y > 700.0 && lab.counts().joints == 0);
}

#[test]
fn a_spring_swings_at_its_frequency_and_sags_by_its_load() {
    let sag = GRAVITY / (TAU * TAU);
    let (mut lab, bob, _) = hung(vec2(0.0, 100.0), Vec2::ZERO, |hook| Joint::spring(hook, 100.0, 1.0, 0.0));
    near(period(&mut lab, |lab| lab.at(bob).y - 100.0 - sag), 1.0, 0.04);
    let (mut lab, bob, _) = hung(vec2(0.0, 100.0), Vec2::ZERO, |hook| Joint::spring(hook, 100.0, 1.0, 1.0));
    lab.run(200);
    near(lab.at(bob).y, 100.0 + sag, 1.0);
}

#[test]
fn a_joint_to_the_world_goes_where_its_node_in_the_world_is_put() {
    for is_on_hook in [false, true] {
        let mut lab = Lab::weightless();
        let hook = lab.scene().spawn_node(vec2(30.0, 0.0));
        let body = lab.add(vec2(30.0, 50.0), Body::dynamic(), ball(10.0));
        let joint = if is_on_hook {
            (hook.into(), Joint::fixed(body))
        } else {
            (NodeRef::from(body), Joint::fixed(hook))
        };
        lab.scene().attach(joint.0, joint.1);
        lab.run(5);
        lab.node(hook).translate(vec2(200.0, 0.0));
        lab.run(120);
        near_point(lab.at(body), vec2(230.0, 50.0), 0.5);
    }
}

#[test]
fn a_winch_stops_at_limits_that_are_several_turns_apart() {
    let mut lab = Lab::weightless();
    let axle = lab.scene().spawn_node(Vec2::ZERO);
    let drum = lab.add(Vec2::ZERO, Body::dynamic(), ball(30.0));
    let joint = lab.scene().attach(drum, Joint::revolute(axle).with_limits(-4.0, 15.0)).unwrap();
    let mut turned = 0.0;
    for (speed, end) in [(9.0, 15.0), (-9.0, -4.0)] {
        *lab.edit(joint) = lab.get(joint).with_motor(speed, 1e4);
        for _ in 0..200 {
            let before = Vec2::from_angle(lab.angle(drum));
            lab.run(1);
            turned += before.angle_to(Vec2::from_angle(lab.angle(drum)));
        }
        near(turned, end, 0.1);
    }
}

#[test]
fn a_setting_that_a_joint_cannot_obey_is_named_once() {
    crate::support::warnings_about("");
    let mut lab = Lab::weightless();
    let hook = lab.scene().spawn_node(Vec2::ZERO);
    for _ in 0..3 {
        let weight = lab.add(Vec2::ZERO, Body::dynamic(), ball(5.0));
        lab.scene().attach(weight, Joint::rope(hook, 50.0).with_motor(1.0, 1.0));
    }
    lab.run(10);
    assert_eq!(crate::support::warnings_about("takes limits or a motor").len(), 1);
}

#[test]
fn masses_follow_a_change_of_the_meter() {
    let mut lab = Lab::weightless();
    let body = lab.add(Vec2::ZERO, Body::dynamic(), block(100.0));
    lab.run(200);
    lab.scene().physics_mut().meter = 50.0;
    lab.edit(body).apply_impulse(vec2(400.0, 0.0));
    lab.run(1);
    near(lab.get(body).velocity.x, 100.0, 0.1);
}
