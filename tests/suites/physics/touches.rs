use super::*;

/// Returns the touches that `node` is sent in the next `ticks` ticks.
fn touches(lab: &mut Lab, node: impl Into<NodeRef> + Copy, ticks: u32) -> Vec<Touch> {
    let tick = |_| {
        lab.run(1);
        lab.scene().events_for::<Touch>(node).to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}

#[test]
fn a_landing_is_reported_once_with_its_point_normal_and_speed_and_so_is_leaving() {
    let mut lab = Lab::default();
    let floor = lab.wall(Rect::new(-500.0, 0.0, 1000.0, 50.0));
    let body = lab.add(vec2(30.0, -110.0), Body::dynamic(), ball(10.0));
    let [landing] = touches(&mut lab, body, 200)[..] else { panic!("there is one touch") };
    assert!(landing.has_begun && !landing.is_sensor && landing.other_fixture == floor);
    near_point(landing.point, vec2(30.0, 0.0), 6.0);
    near_point(landing.normal, Vec2::NEG_Y, 1e-3);
    near(landing.speed, (2.0 * GRAVITY * 100.0).sqrt(), 25.0);

    lab.edit(body).velocity.y = -300.0;
    let [leaving, landing] = touches(&mut lab, floor, 200)[..] else { panic!("there are two touches") };
    assert!(!leaving.has_begun && landing.has_begun && landing.fixture == floor);
    near_point(landing.normal, Vec2::Y, 1e-3);
}

#[test]
fn a_sensor_reports_what_passes_without_slowing_it_and_everyone_hears_once() {
    for body in [Body::dynamic(), Body::kinematic().with_drive(fanlight::Drive::Body)] {
        let mut lab = Lab::weightless();
        lab.wall(Rect::new(95.0, 40.0, 10.0, 100.0));
        let gate =
            lab.scene().spawn_at(vec2(100.0, 0.0), Fixture::sensor(Collider::circle(Vec2::ZERO, 50.0)));
        let body = lab.add(Vec2::ZERO, body.with_velocity(vec2(120.0, 0.0)), ball(10.0));
        let mut heard = Vec::new();
        for _ in 0..120 {
            lab.run(1);
            let all = lab.scene().events::<Touch>();
            let own = lab.scene().events_for::<Touch>(gate);
            assert_eq!(all.len(), own.len());
            heard.extend(own.iter().map(|touch| (touch.has_begun && touch.is_sensor, lab.at(body).x)));
        }
        let [(true, entry), (false, exit)] = heard[..] else { panic!("{heard:?}") };
        near(entry, 40.0, 7.0);
        near(exit, 160.0, 7.0);
        near(lab.at(body).x, 240.0, 0.01);
    }
}

#[test]
fn a_touch_outlasts_a_change_to_a_fixture_and_ends_when_one_is_destroyed() {
    let mut lab = Lab::weightless();
    let zone = lab.scene().spawn(Fixture::sensor(Collider::circle(Vec2::ZERO, 100.0)));
    let body = lab.add(Vec2::ZERO, Body::dynamic(), ball(10.0));
    assert_eq!(touches(&mut lab, zone, 200).len(), 1);
    lab.node(zone).translate(vec2(5.0, 0.0)).set_scale(Vec2::splat(1.2));
    assert_eq!(touches(&mut lab, zone, 5), []);
    let node = lab.node(body).as_ref().id();
    lab.scene().destroy(body);
    let [end] = touches(&mut lab, zone, 5)[..] else { panic!("there is one touch") };
    assert!(!end.has_begun && end.other == node);
}
