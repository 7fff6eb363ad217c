use proptest::prelude::*;

use super::*;
use crate::support::seeded;

#[test]
fn a_body_under_any_moving_parent_falls_as_a_free_one_does() {
    for scale in [vec2(1.0, 1.0), vec2(2.0, 2.0), vec2(-2.0, 2.0)] {
        let mut lab = Lab::with_floor();
        let parent =
            lab.scene().spawn_node(Transform::at(vec2(300.0, 80.0)).with_rotation(0.7).with_scale(scale));
        let child = lab.add(vec2(0.0, -300.0), Body::dynamic(), block(40.0));
        lab.scene().set_parent(child, parent, Keep::World).unwrap();
        let free = lab.add(vec2(1000.0, -300.0), Body::dynamic(), block(40.0));
        lab.run(1);
        for _ in 0..300 {
            lab.node(parent).translate(vec2(3.0, -1.0)).rotate(0.02);
            lab.run(1);
            near_point(lab.at(child), lab.at(free) - vec2(1000.0, 0.0), 0.05);
        }
        assert!(lab.get(child).is_asleep());
        near(lab.angle(child), 0.0, 1e-3);
    }
}

#[test]
fn a_body_under_another_lies_still_as_that_one_flies_off() {
    let mut lab = Lab::with_floor();
    let parent = lab.add(vec2(0.0, -20.0), Body::dynamic(), block(40.0));
    let child = lab.scene().spawn_under(parent, vec2(-200.0, 10.0), Body::dynamic()).unwrap();
    lab.scene().attach(child, block(20.0));
    lab.run(200);
    lab.edit(parent).velocity = vec2(300.0, -600.0);
    lab.edit(parent).spin = 5.0;
    for _ in 0..60 {
        lab.run(1);
        near_point(lab.at(child), vec2(-200.0, -10.0), 0.2);
    }
    assert!(lab.at(parent).x > 250.0 && lab.get(child).is_asleep());
}

#[test]
fn teleporting_a_parent_takes_its_bodies_along() {
    let mut lab = Lab::with_floor();
    let car = lab.scene().spawn_node(Vec2::ZERO);
    let wheel = lab.scene().spawn_under(car, vec2(30.0, -10.0), Body::dynamic()).unwrap();
    lab.scene().attach(wheel, ball(10.0));
    for (rest, x) in [(2, 500.0), (300, -900.0)] {
        lab.run(rest);
        lab.node(car).teleport(vec2(x, 0.0));
        lab.run(3);
        near_point(lab.at(wheel), vec2(x + 30.0, -10.0), 0.5);
    }
}

#[test]
fn a_kinematic_child_goes_with_its_parent_and_shoves_what_is_in_the_way() {
    let mut lab = Lab::weightless();
    let plow = lab.add(Vec2::ZERO, Body::dynamic().with_velocity(vec2(120.0, 0.0)), ball(5.0));
    let blade = lab.scene().spawn_under(plow, vec2(50.0, 0.0), Body::kinematic()).unwrap();
    lab.scene().attach(blade, block(20.0));
    let snow = lab.add(vec2(100.0, 0.0), Body::dynamic(), block(20.0));
    lab.run(60);
    near_point(lab.at(blade), vec2(170.0, 0.0), 0.01);
    near(lab.get(snow).velocity.x, 120.0, 10.0);
}

#[test]
fn fixtures_below_a_body_make_one_shape_and_change_hands_with_their_nodes() {
    let mut lab = Lab::with_floor();
    let table = lab.scene().spawn_at(vec2(0.0, -200.0), Body::dynamic());
    let legs = [-50.0, 50.0].map(|x| lab.scene().spawn_under(table, vec2(x, 60.0), block(20.0)).unwrap());
    lab.run(200);
    near_point(lab.at(table), vec2(0.0, -70.0), 0.5);
    near(lab.get(table).mass(), 0.08, 1e-4);

    legs.into_iter().for_each(|leg| _ = lab.node(leg).translate(vec2(0.0, -30.0)));
    lab.run(200);
    near_point(lab.at(table), vec2(0.0, -40.0), 0.5);

    legs.into_iter().for_each(|leg| lab.scene().clear_parent(leg, Keep::World).unwrap());
    lab.run(60);
    assert!(lab.at(table).y > 300.0);
    near(lab.at(legs[0]).y, -10.0, 0.5);
}

#[test]
fn mirroring_a_node_mirrors_its_shape_and_does_not_turn_its_body() {
    let mut lab = Lab::weightless();
    let body = lab.add(
        Vec2::ZERO,
        Body::kinematic(),
        Fixture::new(Collider::rect(Rect::new(20.0, -10.0, 20.0, 20.0))),
    );
    lab.run(2);
    lab.node(body).set_scale(vec2(-1.0, 1.0));
    lab.run(1);
    assert_eq!(lab.get(body).spin, 0.0);
    let probe = lab.add(vec2(100.0, 0.0), Body::dynamic().with_velocity(vec2(-200.0, 0.0)), ball(5.0));
    lab.run(60);
    near(lab.at(probe).x, -15.0, 1.0);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The oracle is a walk over the scene.
    #[test]
    fn rapier_holds_exactly_what_is_in_play_whatever_is_done_and_whenever(
        operations in prop::collection::vec((0..9u8, any::<usize>(), any::<usize>(), any::<bool>()), 1..80),
    ) {
        let mut lab = Lab::weightless();
        let mut nodes = vec![lab.scene().spawn_node(Vec2::ZERO)];
        lab.scene().spawn(Body::fixed());
        for (step, (operation, a, b, waits)) in operations.into_iter().enumerate() {
            let [node, other] = [a, b].map(|it| nodes[it % nodes.len()]);
            let scene = lab.scene();
            let body = scene.node(node).and_then(|node| node.handles::<Body>().next());
            match operation {
                0 => nodes.push(scene.spawn_node(vec2(step as f32 * 30.0, 0.0))),
                1 => nodes.extend(scene.spawn_node_under(node, vec2(0.0, 30.0))),
                2 if body.is_none() => _ = scene.attach(node, [Body::dynamic(), Body::kinematic(), Body::fixed()][b % 3].clone()),
                2 => _ = body.map(|body| scene.detach(body)),
                3 | 4 => _ = scene.attach(node, ball(10.0)).map(|fixture| waits.then(|| scene.sleep(fixture))),
                5 => _ = scene.attach(node, Joint::rope(other, 5000.0)),
                6 => _ = scene.node_mut(node).map(|mut node| _ = node.set_active(b % 2 == 0)),
                7 => _ = scene.set_parent(node, other, Keep::World),
                _ => _ = scene.destroy(node),
            }
            if waits {
                lab.run(if b % 8 == 0 { 150 } else { 1 });
                let scene = &lab.0.game().scene;
                let active = |node: NodeRef| scene.node(node).filter(|node| node.is_effectively_active());
                let owner = |node: fanlight::Node| std::iter::successors(Some(node), |it| it.parent()).find(|it| it.get::<Body>().is_some()).map(|it| it.id());
                let joins = |(handle, joint): (Handle<Joint>, &Joint)| {
                    active(handle.into()).zip(active(joint.other)).is_some_and(|(own, other)| owner(own) != owner(other))
                };
                let expected = [
                    scene.iter::<Body>().filter(|(body, _)| active((*body).into()).is_some()).count(),
                    scene.iter::<Fixture>().filter(|(fixture, _)| active((*fixture).into()).is_some()).count(),
                    scene.iter::<Joint>().filter(|&joint| joins(joint)).count(),
                ];
                let counts = lab.counts();
                prop_assert_eq!([counts.bodies, counts.fixtures, counts.joints], expected);
            }
        }
        nodes.into_iter().for_each(|node| _ = lab.scene().destroy(node));
        lab.run(1);
        let counts = lab.counts();
        prop_assert_eq!([counts.bodies, counts.fixtures, counts.joints], [1, 0, 0]);
    }
}
