use proptest::{prop_assert, proptest};

use super::*;
use crate::support::seeded;

#[test]
fn a_ray_gives_what_it_meets_nearest_first_on_the_layers_asked_for() {
    let mut lab = Lab::default();
    let far = lab.wall(Rect::new(300.0, -50.0, 20.0, 100.0));
    let round = Fixture::new(Collider::circle(Vec2::ZERO, 50.0).with_layers(Layers::only(2)));
    let round = lab.scene().spawn_at(vec2(100.0, 30.0), round);
    lab.run(1);
    let scene = lab.scene();
    let to = vec2(1000.0, 0.0);
    let [(first, hit), (second, other)] = scene.query::<Fixture>().cast_ray(Vec2::ZERO, to)[..] else {
        panic!()
    };
    assert_eq!([first, second], [round, far]);
    near_point(hit.point, vec2(60.0, 0.0), 1e-3);
    near_point(hit.normal, vec2(-0.8, -0.6), 1e-4);
    near(other.distance, 300.0, 1e-3);

    assert_eq!(scene.query::<Fixture>().on_layers(Layers::DEFAULT).cast_ray(Vec2::ZERO, to).len(), 1);
    assert_eq!(scene.query::<Fixture>().cast_ray(Vec2::ZERO, vec2(59.0, 0.0)), []);
    assert_eq!(scene.query::<Fixture>().cast_ray(vec2(100.0, 0.0), to)[0].1.distance, 0.0);
    for end in [Vec2::ZERO, Vec2::NAN, Vec2::INFINITY] {
        assert_eq!(scene.query_all().cast_ray(Vec2::ZERO, end), []);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The oracle takes small steps, and asks what overlaps.
    #[test]
    fn a_cast_shape_stops_where_it_would_first_overlap(seed: u64) {
        let mut rng = Rng::new(seed);
        let shape = |rng: &mut Rng| match rng.index(4) {
            0 => Collider::circle(Vec2::ZERO, rng.range(10.0..40.0)),
            1 => Collider::rect(square(rng.range(20.0..70.0))),
            2 => Collider::capsule(rng.direction() * 30.0, Vec2::ZERO, rng.range(8.0..20.0)),
            _ => Collider::convex(&[vec2(-30.0, 20.0), vec2(35.0, 10.0), vec2(0.0, -rng.range(10.0..50.0))]).unwrap(),
        };
        let mut lab = Lab::default();
        for _ in 0..6 {
            let place = Transform::at(rng.direction() * rng.range(60.0..250.0)).with_rotation(rng.range(0.0..6.0));
            lab.scene().spawn_at(place.with_scale(vec2(1.0, [1.0, -1.5][rng.index(2)])), Fixture::new(shape(&mut rng)));
        }
        lab.run(1);
        let mover = shape(&mut rng);
        let way = rng.direction();
        let query = lab.scene().query::<Fixture>();
        let hits = query.cast_shape(&mover, Vec2::ZERO, way * 300.0);
        let overlaps = |distance: f32| query.touching(&mover, way * distance);
        for step in 0..300 {
            for (fixture, _) in overlaps(step as f32).into_iter().filter(|(_, contact)| contact.depth > 0.1) {
                prop_assert!(hits.iter().any(|(other, hit)| *other == fixture && hit.distance <= step as f32));
            }
        }
        for (fixture, hit) in hits {
            let pressed = query.touching(&mover, way * hit.distance - hit.normal * 0.2);
            prop_assert!(pressed.iter().any(|(other, contact)| *other == fixture && (hit.distance == 0.0 || contact.depth < 0.4)));
        }
    }
}
