//! Queries and name look-ups in crowds, where the engine chooses among trees, scans and lists. Brute force is the oracle.

use fanlight::{
    d3::{Aabb, DrawList3d, GameObject3d},
    glam::Vec3,
    prelude::*,
    testing::{Headless, Headless3d},
};

const RARE: Layers = Layers::only(3);

/// `KIND` makes separate types of it.
struct Walker<const KIND: u8> {
    center: Vec2,
    velocity: Vec2,
    layers: Option<Layers>,
}

impl<const KIND: u8> GameObject for Walker<KIND> {
    fn update(&mut self, dt: f32) {
        self.center += self.velocity * dt;
    }
    fn draw(&self, _: &mut DrawList) {}
    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.center, Vec2::splat(8.0))
    }
    fn collider(&self) -> Option<Collider> {
        Some(Collider::rect(self.bounds()).with_layers(self.layers?))
    }
}

fn spawn_walker(scene: &mut Scene, rng: &mut Rng) -> ObjectId {
    let center = rng.direction() * rng.range(0.0..400.0);
    let velocity = rng.direction() * 200.0;
    let layers = [Some(RARE), Some(Layers::DEFAULT), None][[0, 1, 1, 2, 2, 2, 2, 2][rng.index(8)]];
    // The first type always moves, the second never does, and the third has both.
    let walker = match rng.index(10) {
        0..5 => scene.spawn(Walker::<0> { center, velocity, layers }).id(),
        5..9 => scene.spawn(Walker::<1> { center, velocity: Vec2::ZERO, layers }).id(),
        _ => {
            scene.spawn(Walker::<2> { center, velocity: velocity * f32::from(rng.chance(0.5)), layers }).id()
        }
    };
    scene.node_mut(walker).unwrap().set_tag(["boss", "elite", "elite", ""][rng.index(40).min(3)]);
    walker
}

fn distance(bounds: Rect, point: Vec2) -> f32 {
    point.distance(point.clamp(bounds.min, bounds.max))
}

/// `objects` are in hierarchy order, and are all that pass the query's filters.
#[track_caller]
fn assert_agrees<R: Into<ObjectId>>(
    scene: &Scene,
    query: fanlight::Query<R>,
    objects: &[ObjectId],
    rng: &mut Rng,
) {
    let bounds = |object| scene.world_bounds(object).unwrap();
    for _ in 0..12 {
        let point = rng.direction() * rng.range(0.0..600.0);
        let area = Rect::from_center_size(point, Vec2::splat([10.0, 80.0, 2000.0][rng.index(3)]));
        let found = Vec::from_iter(query.overlapping(area).into_iter().map(Into::into));
        assert_eq!(found, Vec::from_iter(objects.iter().copied().filter(|&it| bounds(it).overlaps(area))));

        let least = objects.iter().map(|&it| distance(bounds(it), point)).fold(f32::MAX, f32::min);
        assert!((query.nearest(point, f32::INFINITY).unwrap().1 - least).abs() < 0.01);

        let hits = query.cast_ray(point, point + Vec2::X * 300.0).len();
        let path = Rect::new(point.x, point.y, 300.0, 0.0);
        assert_eq!(hits, objects.iter().filter(|&&it| bounds(it).overlaps(path)).count());
    }
}

#[test]
fn every_filter_agrees_with_brute_force_while_a_crowd_moves_rests_and_changes() {
    let mut rng = Rng::new(1);
    let mut test = Headless::default();
    let mut all = Vec::from_iter((0..900).map(|_| spawn_walker(&mut test.game_mut().scene, &mut rng)));

    for ticks in [1, 1, 40, 1, 1, 5] {
        let scene = &mut test.game_mut().scene;
        for _ in 0..30 {
            scene.destroy(all.remove(rng.index(all.len())));
            all.push(spawn_walker(scene, &mut rng));
        }
        for (_, walker) in scene.iter_mut::<Walker<2>>().step_by(3) {
            walker.layers = if walker.layers == Some(RARE) { Some(Layers::DEFAULT) } else { Some(RARE) };
        }
        test.run(ticks).unwrap();

        let scene = &test.game().scene;
        let among =
            |keep: &dyn Fn(ObjectId) -> bool| Vec::from_iter(all.iter().copied().filter(|&it| keep(it)));
        let tag = |object| scene.node(object).unwrap().tag();
        let layers = |object: ObjectId| {
            let of_first = scene.get_as::<Walker<0>>(object).map(|it| it.layers);
            let of_second = scene.get_as::<Walker<1>>(object).map(|it| it.layers);
            of_first.or(of_second).unwrap_or_else(|| scene.get_as::<Walker<2>>(object).unwrap().layers)
        };

        let rng = &mut rng;
        assert_agrees(scene, scene.query_all(), &all, rng);
        assert_agrees(
            scene,
            scene.query::<Walker<0>>(),
            &among(&|it| scene.downcast::<Walker<0>>(it).is_some()),
            rng,
        );
        assert_agrees(
            scene,
            scene.query::<Walker<1>>(),
            &among(&|it| scene.downcast::<Walker<1>>(it).is_some()),
            rng,
        );
        assert_agrees(
            scene,
            scene.query::<Walker<2>>(),
            &among(&|it| scene.downcast::<Walker<2>>(it).is_some()),
            rng,
        );
        for wanted in ["boss", "elite", ""] {
            assert_agrees(scene, scene.query_all().tagged(wanted), &among(&|it| tag(it) == wanted), rng);
        }
        assert_agrees(scene, scene.query_all().with_colliders(), &among(&|it| layers(it).is_some()), rng);
        assert_agrees(scene, scene.query_all().on_layers(RARE), &among(&|it| layers(it) == Some(RARE)), rng);
        assert_agrees(scene, scene.query_all().on_layers(!RARE), &among(&|it| layers(it) != Some(RARE)), rng);
        assert!(scene.query_all().tagged("nobody").nearest(Vec2::ZERO, f32::INFINITY).is_none());
    }
}

#[test]
fn two_distant_armies_find_each_other_while_soldiers_desert_and_fall() {
    let mut rng = Rng::new(4);
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let recruit = |number: usize| {
        // Whole coordinates make some distances tie.
        let center = (rng.direction() * rng.range(0.0..60.0)).round() + Vec2::X * (number % 2 * 5000) as f32;
        let soldier = scene.spawn(Walker::<0> { center, velocity: Vec2::ZERO, layers: None });
        scene.node_mut(soldier).unwrap().set_tag(["red", "blue"][number % 2]);
        (soldier, center)
    };
    let soldiers = Vec::from_iter((0..400).map(recruit));
    test.run(1).unwrap();

    let scene = &mut test.game_mut().scene;
    for (number, &(soldier, center)) in soldiers.iter().enumerate().step_by(2) {
        let is_blue = |other: &Handle<_>| scene.node(*other).is_some_and(|node| node.tag() == "blue");
        let blues = soldiers.iter().map(|(other, _)| *other).filter(is_blue);
        let distances = blues.map(|other| (other, distance(scene.world_bounds(other).unwrap(), center)));
        let expected = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();

        let blue = scene.query::<Walker<0>>().tagged("blue");
        assert_eq!(blue.nearest(center, f32::INFINITY), Some(expected));
        assert!(expected.1 == 0.0 || blue.nearest(center, expected.1 * 0.99).is_none());

        match number % 100 {
            40 => _ = scene.node_mut(soldier).unwrap().set_tag("blue"),
            50 | 80 => _ = scene.destroy(expected.0),
            _ => {}
        }
    }
}

struct Bird(Vec3);

impl GameObject3d for Bird {
    fn update(&mut self, dt: f32) {
        self.0 += self.0.cross(Vec3::Y) * dt;
    }
    fn draw(&self, _: &mut DrawList3d) {}
    fn bounds(&self) -> Aabb {
        Aabb::from_corners(self.0, self.0 + 0.5)
    }
}

#[test]
fn a_flock_in_3d_finds_its_neighbors_from_several_threads_at_once() {
    let mut rng = Rng::new(2);
    let mut test = Headless3d::default();
    for _ in 0..400 {
        test.game_mut().scene.spawn(Bird(Vec3::from([(); 3].map(|()| rng.range(-8.0..8.0)))));
    }

    for _ in 0..2 {
        test.run(1).unwrap();
        let scene = &test.game().scene;
        let check = || {
            for (_, bird) in scene.iter::<Bird>().step_by(4) {
                let area = Aabb::from_corners(bird.0 - 2.0, bird.0 + 2.0);
                let near = scene.iter::<Bird>().filter(|(_, other)| other.bounds().overlaps(area));
                assert_eq!(
                    scene.query::<Bird>().overlapping(area),
                    Vec::from_iter(near.map(|(handle, _)| handle))
                );
            }
        };
        std::thread::scope(|scope| _ = [(); 3].map(|()| scope.spawn(check)));
    }
}

#[test]
fn each_member_of_a_3d_crowd_finds_its_own_neighbors() {
    let mut rng = Rng::new(5);
    let mut test = Headless3d::default();
    let mut place = || Vec3::from([(); 3].map(|()| rng.range(-9.0..9.0)));
    let birds = Vec::from_iter((0..500).map(|_| test.game_mut().scene.spawn(Bird(place()))));

    // So many queries of each size make the engine file the birds in a grid for that size.
    for reach in [0.2, 1.0, 3.0, 1.0] {
        test.run(1).unwrap();
        let scene = &test.game().scene;
        let boxes = Vec::from_iter(birds.iter().map(|&bird| scene.world_bounds(bird).unwrap()));
        for own in &boxes {
            let area = Aabb { min: own.min - reach, max: own.max + reach };
            let expected = birds.iter().zip(&boxes).filter(|(_, other)| other.overlaps(area));
            assert_eq!(
                scene.query::<Bird>().overlapping(area),
                Vec::from_iter(expected.map(|(&bird, _)| bird))
            );
        }
    }
}

#[test]
fn names_are_found_in_hierarchy_order_whether_they_are_rare_or_common() {
    let mut rng = Rng::new(3);
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let names = ["rare", "some", "some", "some", "common"];
    let mut nodes = vec![scene.spawn_node(Vec2::ZERO)];

    for _ in 0..400 {
        let [first, second] = [(); 2].map(|()| nodes[rng.index(nodes.len())]);
        match rng.index(12) {
            0 => _ = scene.destroy(first),
            1 => _ = scene.reorder(first, 0),
            2 => _ = scene.set_parent(first, second, fanlight::Keep::Local),
            3..7 => nodes.extend(scene.spawn_node_under(first, Vec2::ZERO)),
            _ => nodes.push(scene.spawn_node(Vec2::ZERO)),
        }
        if let Some(mut node) = scene.node_mut(nodes[nodes.len() - 1]).filter(|_| rng.chance(0.5)) {
            node.set_name(names[rng.index(30).min(4)]);
        }

        let id = |node: Option<fanlight::Node>| node.map(|node| node.id());
        for name in ["rare", "some", "common", "absent"] {
            let mut everywhere = scene.roots().flat_map(|root| [root].into_iter().chain(root.descendants()));
            assert_eq!(id(scene.named(name)), id(everywhere.find(|node| node.name() == name)));
            assert_eq!(id(scene.find(name)), id(scene.roots().find(|node| node.name() == name)));
            if let Some(parent) = scene.node(second) {
                assert_eq!(id(parent.find(name)), id(parent.children().find(|node| node.name() == name)));
            }
        }
    }
}
