//! Spatial queries, against a separating-axis test of every object by hand.

use std::f32::consts::TAU;

use fanlight::{prelude::*, testing::Headless};

use crate::support::{Block, block, square};

/// Answers within this distance of touching can go either way.
const MARGIN: f32 = 0.08;

struct Body(Option<Collider>);

impl GameObject for Body {
    fn draw(&self, _: &mut DrawList) {}
    fn bounds(&self) -> Rect {
        square(20.0)
    }
    fn collider(&self) -> Option<Collider> {
        self.0.clone()
    }
}

/// A convex outline in the world.
struct Outline(Vec<Vec2>);

impl Outline {
    fn of_rect(rect: Rect) -> Self {
        Self([0, 1, 3, 2].map(|corner| rect.corners()[corner]).into())
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| (from, to))
    }

    fn reach(&self, direction: Vec2) -> f32 {
        self.0.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max)
    }

    /// The distance that this shape must move along `direction` to be clear of `other`.
    fn overlap_along(&self, other: &Self, direction: Vec2) -> f32 {
        other.reach(direction) + self.reach(-direction)
    }

    /// Negative if they are apart.
    fn overlap(&self, other: &Self) -> f32 {
        let normals =
            self.edges().chain(other.edges()).filter_map(|(from, to)| (to - from).perp().try_normalize());
        normals
            .flat_map(|normal| [normal, -normal])
            .map(|normal| self.overlap_along(other, normal))
            .fold(f32::MAX, f32::min)
    }

    /// Negative inside.
    fn distance(&self, point: Vec2) -> f32 {
        let to_edge = |(from, to): (Vec2, Vec2)| {
            point.distance(
                from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
            )
        };
        self.edges().map(to_edge).fold(f32::MAX, f32::min) * -self.overlap(&Self(vec![point])).signum()
    }
}

/// Circles, boxes, polygons and plain bounds, under parents that turn, mirror and stretch.
fn crowd(seed: u64) -> (Headless, Vec<(Handle<Body>, Outline)>) {
    let mut test = Headless::default();
    let mut rng = Rng::new(seed);
    let scene = &mut test.game_mut().scene;
    let ring = |sides: usize, center: Vec2, radius: f32| -> Vec<Vec2> {
        (0..sides).map(|side| center + Vec2::from_angle(TAU * side as f32 / sides as f32) * radius).collect()
    };
    let mut bodies = Vec::new();
    for _ in 0..40 {
        let center = rng.direction() * 6.0;
        let size = rng.range(4.0..20.0);
        let turn = rng.range(0.0..TAU);
        let rect = Rect::from_center_size(center, vec2(size, 14.0));
        let turned = Outline::of_rect(rect)
            .0
            .into_iter()
            .map(|point| center + Vec2::from_angle(turn).rotate(point - center));
        let polygon = ring(3 + rng.index(4), center, size);
        let (collider, points) = match rng.index(4) {
            0 => (Some(Collider::circle(center, size)), ring(128, center, size)),
            1 => (Some(Collider::rotated_rect(rect, turn)), turned.collect()),
            2 => (Some(Collider::convex(&[&[center], &polygon[..]].concat()).unwrap()), polygon),
            _ => (None, Vec::new()),
        };
        let scale = [Vec2::ONE, Vec2::splat(1.5), vec2(-1.0, 1.0), vec2(1.6, -0.7)][rng.index(4)];
        let parent =
            scene.spawn_node(Transform::at(rng.direction() * rng.range(0.0..110.0)).with_scale(scale));
        let body = scene
            .spawn_under(parent, Transform::IDENTITY.with_rotation(rng.range(0.0..TAU)), Body(collider))
            .unwrap();
        let world = scene.node(body).unwrap().world_matrix();
        let outline = Outline(points.into_iter().map(|point| world.transform_point2(point)).collect());
        bodies.push((
            body,
            if outline.0.is_empty() { Outline::of_rect(square(20.0).transformed(&world)) } else { outline },
        ));
    }
    test.run(seed % 2 * 40 + 1).unwrap();
    (test, bodies)
}

/// `found` must be in order, and hold just those for which `inside` is positive.
#[track_caller]
fn assert_finds(
    found: &[Handle<Body>],
    bodies: &[(Handle<Body>, Outline)],
    inside: impl Fn(&Outline) -> f32,
) {
    assert!(bodies.iter().map(|(body, _)| body).filter(|body| found.contains(body)).eq(found));
    for (body, outline) in bodies {
        let inside = inside(outline);
        assert!(
            inside.abs() < MARGIN || found.contains(body) == (inside > 0.0),
            "{body:?} is {inside} inside"
        );
    }
}

#[test]
fn box_point_and_nearest_agree_with_brute_force() {
    for seed in 0..12 {
        let (test, bodies) = crowd(seed);
        let mut rng = Rng::new(seed);
        let query = test.game().scene.query::<Body>();
        for _ in 0..25 {
            let point = rng.direction() * [60.0, 130.0, 3000.0][rng.index(3)] * rng.fraction();
            let area = Rect::from_corners(point, point + rng.direction() * 60.0);
            assert_finds(&query.overlapping(area), &bodies, |outline| {
                outline.overlap(&Outline::of_rect(area))
            });
            assert_finds(&query.at(point), &bodies, |outline| -outline.distance(point));

            let least =
                bodies.iter().map(|(_, outline)| outline.distance(point).max(0.0)).fold(f32::MAX, f32::min);
            let (nearest, distance) = query.nearest(point, f32::INFINITY).unwrap();
            let own = bodies.iter().find(|(body, _)| *body == nearest).unwrap().1.distance(point).max(0.0);
            assert!((distance - least).abs() < MARGIN && own - least < MARGIN, "{distance} is not {least}");
            assert!(
                query.nearest(point, least - MARGIN).is_none()
                    && query.nearest(point, least + MARGIN).is_some()
            );
        }
    }
}

#[test]
fn contacts_and_pairs_give_the_shortest_way_out() {
    let mut checked = 0;
    for seed in 0..12 {
        let (test, bodies) = crowd(seed);
        let query = test.game().scene.query::<Body>();
        let mut pairs = Vec::new();
        let rank = |body| bodies.iter().position(|(other, _)| *other == body).unwrap();
        for (body, outline) in &bodies {
            let contacts = query.contacts(*body);
            let found: Vec<_> = contacts.iter().map(|(other, _)| *other).collect();
            assert_finds(&found, &bodies, |other| {
                if std::ptr::eq(other, outline) { -1.0 } else { outline.overlap(other) }
            });
            for (other, contact) in contacts {
                let theirs = &bodies[rank(other)].1;
                assert!(
                    (contact.depth - outline.overlap(theirs)).abs() < MARGIN,
                    "{contact:?}: {}",
                    outline.overlap(theirs)
                );
                assert!(
                    (contact.depth - outline.overlap_along(theirs, contact.normal)).abs() < MARGIN,
                    "{contact:?}"
                );
                assert!(
                    contact.normal.is_normalized() && theirs.distance(contact.point) < contact.depth + MARGIN
                );
                pairs.extend((rank(*body) < rank(other)).then_some((*body, other, contact)));
                checked += 1;
            }
        }
        assert_eq!(query.pairs(), pairs);
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn shapes_in_the_very_same_place_still_have_a_way_out() {
    let triangle = Collider::convex(&[vec2(-5.0, -5.0), vec2(5.0, -5.0), vec2(0.0, 5.0)]).unwrap();
    let shapes = [Collider::circle(Vec2::ZERO, 5.0), Collider::rect(square(10.0)), triangle];
    for (first, second) in shapes.iter().flat_map(|first| shapes.iter().map(move |second| (first, second))) {
        let mut test = Headless::default();
        let [a, b] = [first, second]
            .map(|shape| test.game_mut().scene.spawn_at(vec2(1e5, 0.0), Body(Some(shape.clone()))));
        test.run(1).unwrap();
        let contact = test.game().scene.contact(a, b).unwrap();
        assert!(
            contact.normal.is_normalized() && (6.0..10.1).contains(&contact.depth),
            "{first:?} {second:?} {contact:?}"
        );
    }
}

#[test]
fn layers_decide_who_meets_and_who_is_asked_for() {
    let [friend, foe] = [1, 2].map(Layers::only);
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let ball =
        |layers, mask| Body(Some(Collider::circle(Vec2::ZERO, 5.0).with_layers(layers).with_mask(mask)));
    let hero = scene.spawn(ball(friend, Layers::ALL));
    let shot = scene.spawn_at(vec2(8.0, 0.0), ball(friend, foe));
    let enemy = scene.spawn_at(vec2(14.0, 0.0), ball(foe, Layers::ALL));
    let wall = scene.spawn_at(vec2(-8.0, 0.0), block(1));
    test.run(1).unwrap();

    let scene = &test.game().scene;
    let pairs: Vec<_> = scene
        .query_all()
        .pairs()
        .into_iter()
        .map(|(a, b, contact)| (a, b, contact.normal, contact.depth))
        .collect();
    assert_eq!(pairs, [(hero.id(), wall.id(), Vec2::X, 2.0), (shot.id(), enemy.id(), -Vec2::X, 4.0)]);
    assert_eq!(scene.query::<Body>().on_layers(friend).except(hero).overlapping(Rect::EVERYTHING), [shot]);
    assert_eq!(scene.query_all().on_layers(foe).nearest(Vec2::ZERO, 50.0), Some((enemy.id(), 9.0)));
    assert_eq!(
        scene.query::<Block>().touching(&Collider::circle(Vec2::ZERO, 1.0), vec2(-8.0, 5.5))[0].1.depth,
        0.5
    );
    assert!(scene.query::<Sprite>().nearest(Vec2::ZERO, f32::INFINITY).is_none());
}

#[test]
fn an_object_asks_for_its_own_contacts_and_is_pushed_out_of_a_wall() {
    struct Ball;
    impl GameObject for Ball {
        fn tick(&mut self, context: &mut Context) {
            for (_, contact) in context.query::<Block>().contacts(context.id()) {
                context.this_mut().translate(contact.normal * contact.depth);
            }
        }
        fn draw(&self, _: &mut DrawList) {}
        fn bounds(&self) -> Rect {
            square(4.0)
        }
        fn collider(&self) -> Option<Collider> {
            Some(Collider::circle(Vec2::ZERO, 2.0))
        }
    }
    let mut test = Headless::default();
    test.game_mut().scene.spawn(block(1));
    let ball = test.game_mut().scene.spawn_at(vec2(1.0, 4.0), Ball);
    test.run(3).unwrap();
    assert_eq!(test.game().scene.node(ball).unwrap().position(), vec2(1.0, 7.0));
}

#[test]
fn flat_and_broken_shapes_are_refused_or_harmless() {
    let line = [Vec2::ZERO, Vec2::ONE, Vec2::splat(2.0)];
    for points in [&[][..], &[Vec2::ONE; 3], &line, &[Vec2::ZERO, Vec2::X, Vec2::NAN]] {
        assert!(Collider::convex(points).is_err());
    }
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let triangle = Collider::convex(&[Vec2::ZERO, Vec2::X, Vec2::Y]).unwrap();
    for shape in [
        Collider::circle(Vec2::ZERO, 3.0),
        Collider::rect(square(3.0)),
        Collider::rect(square(0.0)),
        triangle,
    ] {
        for scale in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            scene.spawn_at(Transform::IDENTITY.with_scale(scale), Body(Some(shape.clone())));
        }
    }
    scene.spawn(Body(Some(Collider::circle(Vec2::ZERO, f32::NAN))));
    scene.spawn(Body(Some(Collider::rect(Rect::EVERYTHING))));
    test.run(1).unwrap();
    let query = test.game().scene.query_all();
    assert_eq!(query.overlapping(square(1.0)).len(), 16);
    assert!(
        query.pairs().iter().all(|(.., contact)| contact.normal.is_finite() && contact.depth.is_finite())
    );
    assert!(query.at(Vec2::NAN).is_empty() && query.nearest(Vec2::NAN, 5.0).is_none());
    assert!(query.overlapping(Rect::new(f32::NAN, 0.0, 1.0, 1.0)).is_empty());
    assert!(query.touching(&Collider::circle(Vec2::ZERO, 1.0), Vec2::NAN).is_empty());
}

#[test]
fn picking_finds_what_the_view_under_a_pixel_draws_topmost_first() {
    let mut test = Headless::default();
    let game = test.game_mut();
    let turned = Camera::at(vec2(100.0, 0.0)).with_zoom(4.0).with_rotation(TAU / 4.0);
    game.views = vec![View::default(), View::new(turned).with_layers(Layers::DEFAULT)];
    let [over, under, hidden, masked] = [(); 4].map(|()| game.scene.spawn_at(vec2(100.0, 20.0), block(1)));
    let round = game.scene.spawn_at(vec2(100.0, 20.0), Body(Some(Collider::circle(Vec2::ZERO, 5.0))));
    game.scene.node_mut(over).unwrap().set_z(1);
    game.scene.node_mut(hidden).unwrap().set_visible(false);
    game.scene.node_mut(masked).unwrap().set_layers(Layers::only(4));
    test.run(1).unwrap();

    let pick = |x, y| test.game().pick(vec2(x, y), uvec2(800, 200));
    let middle = pick(680.0, 100.0).unwrap();
    assert!(middle.view == 1 && middle.position.abs_diff_eq(vec2(100.0, 20.0), 1e-3));
    assert_eq!(middle.objects, [over.id(), round.id(), under.id()]);
    assert_eq!(pick(304.5, 124.5).unwrap().objects, [over.id(), masked.id(), under.id()]);
    assert!(pick(10.0, 10.0).unwrap().objects.is_empty() && pick(800.0, 10.0).is_none());
}
