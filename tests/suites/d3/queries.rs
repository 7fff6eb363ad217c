//! Casts and overlaps, against arithmetic.

use fanlight::{d3::*, prelude::*, testing::Headless3d};
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

/// Each reaches 1 along x, and holds the origin.
fn shapes() -> [Collider3d; 6] {
    let cube = Mesh3d::cuboid(Vec3::splat(2.0));
    [
        Collider3d::sphere(Vec3::ZERO, 1.0),
        Collider3d::cuboid(Vec3::ZERO, Vec3::splat(2.0)),
        Collider3d::capsule(Vec3::NEG_Y, Vec3::Y, 1.0),
        Collider3d::cylinder(Vec3::NEG_X, Vec3::X, 2.0),
        Collider3d::convex(&cube.geometry().positions).unwrap(),
        Collider3d::triangles(&cube).unwrap(),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_shape_follows_its_node_however_that_is_turned_scaled_or_mirrored(
        turn in prop::array::uniform3(-2.0_f32..2.0), stretch in prop_oneof![Just(1.0_f32), Just(-1.0), 0.5_f32..3.0],
    ) {
        let place = Transform3d::at(vec3(500.0, -3.0, 7.0)).with_rotation(Quat::from_scaled_axis(turn.into())).with_scale(vec3(stretch, 1.0, 1.0));
        let way = place.rotation * Vec3::X;
        let reach = stretch.abs();
        let along = |distance: f32| place.position + way * distance;
        for shape in shapes() {
            let mut test = Headless3d::default();
            let fixture = test.game_mut().scene.spawn_at(place, Fixture3d::new(shape.clone()));
            test.run(1).unwrap();
            let query = test.game().scene.query::<Fixture3d>();
            let probe = Collider3d::sphere(Vec3::ZERO, 0.5);

            // A stretched sphere has facets, which meet in a point here.
            let (found, hit) = query.cast_ray(along(9.0), along(-9.0))[0];
            prop_assert!(found == fixture && hit.point.distance(along(reach)) < 0.01 && hit.normal.dot(way) > 0.6, "{shape:?}: {hit:?}");
            let (_, hit) = query.cast_shape(&probe, along(9.0), way * -20.0)[0];
            prop_assert!((hit.distance - (8.5 - reach)).abs() < 0.01 && hit.normal.dot(way) > 0.99, "{shape:?}: {hit:?}");
            let (_, contact) = query.touching(&probe, along(reach + 0.4))[0];
            prop_assert!((contact.depth - 0.1).abs() < 0.01 && contact.normal.dot(way) > 0.99, "{shape:?}: {contact:?}");
            prop_assert!(query.touching(&probe, along(reach + 0.6)).is_empty());
            prop_assert!((query.nearest(along(reach + 2.0), 50.0).unwrap().1 - 2.0).abs() < 0.01, "{shape:?}");
            prop_assert_eq!(query.overlapping(Aabb::around_sphere(along(reach), 0.1)), [fixture]);
        }
    }
}

#[test]
fn a_ray_meets_bounds_where_there_is_no_collider_and_answers_nearest_first() {
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    let far = scene.spawn_at(
        Vec3::X * 9.0,
        Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 1.0).with_layers(Layers::only(2))),
    );
    let near = scene.spawn_at(Vec3::X * 3.0, Model::new(Mesh3d::sphere(1.0), Color::RED));
    let flat = scene.spawn_at(
        Transform3d::at(Vec3::X * 6.0).with_scale(vec3(0.0, 1.0, 1.0)),
        Fixture3d::new(shapes()[0].clone()),
    );
    test.run(1).unwrap();
    let all = test.game().scene.query_all();
    let met = |query: &fanlight::Query<_, _>| {
        Vec::from_iter(
            query
                .cast_ray(Vec3::ZERO, Vec3::X * 20.0)
                .into_iter()
                .map(|(it, hit)| (it, hit.distance.round())),
        )
    };
    assert_eq!(met(&all), [(near.id(), 2.0), (flat.id(), 6.0), (far.id(), 8.0)]);
    assert_eq!(met(&all.with_colliders().on_layers(Layers::DEFAULT)), [(flat.id(), 6.0)]);
    assert!(Collider3d::convex(&card(1.0).geometry().positions).is_err());
}
