//! Navigation meshes and their paths, against a search over a fine grid.

use std::{cmp::Reverse, collections::BinaryHeap};

use fanlight::{Rng, d3::*, prelude::*, testing::Headless3d};
use proptest::prelude::*;

use super::{physics::block, *};
use crate::support::seeded;

const RADIUS: f32 = 0.4;

/// A game with a square floor whose top is at zero.
pub(super) fn yard(side: f32) -> Headless3d {
    let mut test = Headless3d::default();
    block(&mut test.game_mut().scene, Vec3::NEG_Y, vec3(side, 2.0, side));
    test
}

pub(super) fn bake(test: &mut Headless3d) -> Handle<NavMesh> {
    let scene = &mut test.game_mut().scene;
    let mesh = NavMesh::bake(scene, NavSettings::default()).unwrap_or_else(|error| panic!("{error}"));
    let mesh = scene.spawn(mesh);
    test.run(1).unwrap();
    mesh
}

fn path(test: &Headless3d, from: Vec3, to: Vec3) -> NavPath {
    test.game().scene.iter::<NavMesh>().next().unwrap().1.path(from, to).unwrap()
}

/// Walls that are turned any way, seen from above.
pub(super) struct Maze {
    side: f32,
    /// The center, the direction and half the size of each wall.
    walls: Vec<[Vec2; 3]>,
}

impl Maze {
    pub(super) fn new(rng: &mut Rng, side: f32, count: usize) -> Self {
        let wall = |_| {
            let center = vec2(rng.range(-0.5..0.5), rng.range(-0.5..0.5)) * side;
            [center, rng.direction(), vec2(rng.range(0.5..5.0), rng.range(0.1..1.0))]
        };
        Self { side, walls: (0..count).map(wall).collect() }
    }

    pub(super) fn build(&self, scene: &mut Scene3d) {
        for &[center, way, half] in &self.walls {
            let place = Transform3d::at(vec3(center.x, 0.0, center.y))
                .with_rotation(Quat::from_rotation_y(-way.to_angle()));
            block(scene, place, vec3(half.x, 8.0, half.y) * 2.0);
        }
    }

    /// The distance to the nearest wall or to the edge.
    pub(super) fn clearance(&self, point: Vec2) -> f32 {
        let to_wall = |&[center, way, half]: &[Vec2; 3]| {
            (vec2((point - center).dot(way), way.perp_dot(point - center)).abs() - half)
                .max(Vec2::ZERO)
                .length()
        };
        self.walls.iter().map(to_wall).fold(self.side / 2.0 - point.abs().max_element(), f32::min)
    }

    pub(super) fn open_point(&self, rng: &mut Rng) -> Vec3 {
        let mut points =
            std::iter::repeat_with(|| vec2(rng.range(-0.5..0.5), rng.range(-0.5..0.5)) * self.side);
        points.find(|&point| self.clearance(point) > 1.0).map(|it| vec3(it.x, 0.0, it.y)).unwrap()
    }

    /// Returns a function with the length of the shortest way from `start` that keeps `clearance`. It runs Dijkstra's
    /// algorithm over points a tenth of a meter apart, with steps in 32 directions.
    fn distances(&self, start: Vec2, clearance: f32) -> impl Fn(Vec2) -> Option<f32> + use<> {
        let side = self.side;
        let count = (side * 10.0) as i32 + 1;
        let index = move |cell: IVec2| (cell.y * count + cell.x) as usize;
        let cell_of = move |point: Vec2| ((point + side / 2.0) * 10.0).round().as_ivec2();
        let is_open = Vec::from_iter((0..count * count).map(|it| {
            self.clearance(ivec2(it % count, it / count).as_vec2() / 10.0 - side / 2.0) >= clearance
        }));
        let steps = (0..49).map(|it| ivec2(it % 7 - 3, it / 7 - 3));
        let steps =
            Vec::from_iter(steps.filter(|it| [2, 3].iter().all(|&factor| it % factor != IVec2::ZERO)));

        let mut best = vec![u32::MAX; is_open.len()];
        let mut ahead = BinaryHeap::from([Reverse((0, cell_of(start).to_array()))]);
        best[index(cell_of(start))] = 0;
        while let Some(Reverse((cost, cell))) = ahead.pop() {
            for &step in steps.iter().filter(|_| cost == best[index(cell.into())]).collect::<Vec<_>>() {
                let next = IVec2::from(cell) + step;
                let cost = cost + (step.as_vec2().length() * 1000.0) as u32;
                if is_open[index(next)] && cost < best[index(next)] {
                    best[index(next)] = cost;
                    ahead.push(Reverse((cost, next.to_array())));
                }
            }
        }
        move |goal| Some(best[index(cell_of(goal))]).filter(|&it| it != u32::MAX).map(|it| it as f32 / 1e4)
    }
}

fn xz(point: Vec3) -> Vec2 {
    vec2(point.x, point.z)
}

/// Points a twentieth of a meter apart along a path.
fn points_along(path: &NavPath) -> impl Iterator<Item = Vec3> {
    path.waypoints.windows(2).flat_map(|pair| {
        let [from, to] = [pair[0].position, pair[1].position];
        let count = (from.distance(to) * 20.0).ceil().max(1.0);
        (0..=count as u32).map(move |step| from.lerp(to, step as f32 / count))
    })
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn paths_keep_clear_of_walls_and_are_within_5_percent_of_a_grid_search(seed: u64) {
        let mut rng = Rng::new(seed);
        let maze = Maze::new(&mut rng, 36.0, 22);
        let mut test = yard(maze.side);
        maze.build(&mut test.game_mut().scene);
        bake(&mut test);

        // A mesh is exact only to its columns, so it may close a gap that is just wide enough for the agent. The first
        // search has those gaps, and the second has not.
        let start = maze.open_point(&mut rng);
        let [tight, roomy] = [RADIUS, RADIUS + 0.2].map(|clearance| maze.distances(xz(start), clearance));
        for _ in 0..60 {
            let goal = maze.open_point(&mut rng);
            let path = path(&test, start, goal);
            for point in points_along(&path) {
                prop_assert!(maze.clearance(xz(point)) > RADIUS - 0.15 && point.y.abs() < 0.01, "{point} in {path:?}");
            }

            match (tight(xz(goal)), roomy(xz(goal))) {
                (Some(shortest), Some(safe)) => {
                    let expected = if safe > shortest * 1.05 { safe } else { shortest };
                    prop_assert!(path.is_complete && path.length() < expected * 1.05 + 0.1, "{path:?} is {} and not {expected}", path.length());
                }
                (None, _) if maze.distances(xz(start), RADIUS - 0.15)(xz(goal)).is_none() => prop_assert!(!path.is_complete),
                _ => {}
            }
        }
    }

    #[test]
    fn a_straight_walk_is_clear_if_no_wall_is_near_it(seed: u64) {
        let mut rng = Rng::new(seed);
        let maze = Maze::new(&mut rng, 60.0, 25);
        let mut test = yard(maze.side);
        maze.build(&mut test.game_mut().scene);
        let mesh = bake(&mut test);
        let mesh = test.game().scene.get(mesh).unwrap();

        for _ in 0..300 {
            let [from, to] = [(); 2].map(|()| maze.open_point(&mut rng));
            let least = (0..=800).map(|step| maze.clearance(xz(from.lerp(to, step as f32 / 800.0)))).fold(9.0, f32::min);
            prop_assert!(mesh.is_clear(from, to) || least < RADIUS + 0.35, "{from} to {to} has {least}");
            prop_assert!(!mesh.is_clear(from, to) || least > RADIUS - 0.15, "{from} to {to} has {least}");
            prop_assert!(mesh.nearest_point(from + Vec3::Y * 0.5).unwrap().distance(from) < 0.01);
        }
    }
}

#[test]
fn a_path_over_terrain_goes_round_steep_ground_and_holes() {
    let peak = |point: Vec2| 12.0 * (-point.length_squared() / 40.0).exp();
    let mut terrain = Terrain::from_fn(Vec2::splat(60.0), 1.0, |it| peak(it) + (it.x / 5.0).sin()).unwrap();
    terrain.set_hole(vec3(0.0, 0.0, 12.0), 5.0, true);
    let mut test = Headless3d::default();
    test.game_mut().scene.spawn(terrain.clone());
    let mesh = bake(&mut test);

    let on_ground = |point: Vec3| point.with_y(terrain.height_at(point).unwrap());
    for z in [-3.0, 0.0, 5.0, 11.0] {
        let path = path(&test, on_ground(vec3(-25.0, 0.0, z)), on_ground(vec3(25.0, 0.0, z)));
        assert!(path.is_complete);
        for point in points_along(&path).map(on_ground) {
            assert!(terrain.normal_at(point).unwrap().y > (0.8_f32).cos() - 0.03, "{point} is steep");
            assert_at(test.game().scene.get(mesh).unwrap().nearest_point(point).unwrap(), point, 0.25);
        }
    }
    assert!(!path(&test, on_ground(Vec3::X * 25.0), on_ground(Vec3::ZERO)).is_complete);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_wooded_hillside_bakes_with_a_gap_around_every_tree_and_nowhere_else(seed: u64, roughness in 0.0_f32..2.5, cell_size in 0.15_f32..0.4) {
        let mut rng = Rng::new(seed);
        let waves = [0.15, 0.3, 0.8].map(|rate| rng.direction() * rate);
        let height = |point: Vec2| waves.iter().map(|wave| wave.dot(point).sin() * 0.12 / wave.length()).sum::<f32>();
        let terrain = Terrain::from_fn(Vec2::splat(56.0), 1.0, |it| height(it) * roughness * 1.6).unwrap();
        let mut test = Headless3d::default();
        let scene = &mut test.game_mut().scene;
        scene.spawn(terrain.clone());
        let mut spot = || vec3(rng.range(-26.0..26.0), 0.0, rng.range(-26.0..26.0));
        let trees = Vec::from_iter((0..seed % 60).map(|_| spot()));
        for &tree in &trees {
            scene.spawn_at(tree, Fixture3d::new(Collider3d::cylinder(Vec3::Y * -20.0, Vec3::Y * 20.0, 0.3)));
        }

        let mesh = NavMesh::bake(scene, NavSettings { cell_size: Some(cell_size), ..Default::default() }).unwrap();
        let is_on_mesh = |point: Vec3| {
            let point = point.with_y(terrain.height_at(point).unwrap());
            let offset = mesh.nearest_point(point).unwrap() - point;
            xz(offset).length() < 0.01 && offset.y.abs() < 0.1 + 9.0 * cell_size * cell_size
        };
        prop_assert!(!trees.iter().any(|&tree| is_on_mesh(tree)));
        for point in (0..2000).map(|_| spot()) {
            let around = (0..25).map(|it| point + vec3((it % 5 - 2) as f32, 0.0, (it / 5 - 2) as f32) * 0.7);
            let is_gentle = around.into_iter().all(|it| terrain.normal_at(it).unwrap().y > 0.8);
            let is_open = is_gentle && trees.iter().all(|tree| tree.distance(point) > 2.0);
            prop_assert!(!is_open || is_on_mesh(point), "{point} is left out");
        }
    }
}

#[test]
fn the_agents_size_step_and_slope_decide_where_it_can_go() {
    type Barrier = fn(&mut Scene3d);
    let gap: Barrier = |scene| {
        [-1.0, 1.0].into_iter().for_each(|side| _ = block(scene, Vec3::Z * side * 3.7, vec3(1.0, 8.0, 6.0)))
    };
    let beam: Barrier = |scene| _ = block(scene, Vec3::Y * 3.5, vec3(1.0, 4.0, 12.0));
    let ledge: Barrier = |scene| _ = block(scene, Vec3::ZERO, vec3(3.0, 1.0, 12.0));
    let ridge: Barrier = |scene| {
        scene.spawn(
            Terrain::from_fn(vec2(6.0, 12.0), 1.0, |it| (3.0 - it.x.abs()) * (0.6_f32).tan()).unwrap(),
        );
    };

    let usual = NavSettings::default;
    let cases = [
        (gap, usual(), NavSettings { radius: 0.8, ..usual() }),
        (beam, NavSettings { height: 1.2, ..usual() }, usual()),
        (ledge, NavSettings { step: 0.6, ..usual() }, usual()),
        (ridge, usual(), NavSettings { max_slope: 0.5, ..usual() }),
    ];
    for (number, (barrier, able, unable)) in cases.into_iter().enumerate() {
        let mut test = yard(12.0);
        barrier(&mut test.game_mut().scene);
        let crosses = |settings| {
            let mesh = NavMesh::bake(&test.game().scene, settings).unwrap();
            mesh.path(Vec3::X * -4.5, Vec3::X * 4.5).unwrap().is_complete
        };
        assert_eq!([able, unable].map(crosses), [true, false], "case {number}");
    }
}

#[test]
fn a_bridge_and_the_ground_under_it_are_separate_floors() {
    let mut test = yard(30.0);
    let scene = &mut test.game_mut().scene;
    block(scene, vec3(3.0, 2.9, 0.0), vec3(10.0, 0.2, 4.0));
    let ramp =
        Transform3d::at(vec3(-6.0, 1.4, 0.0)).with_rotation(Quat::from_rotation_z((3.0_f32 / 8.0).atan()));
    block(scene, ramp, vec3(73_f32.sqrt(), 0.2, 4.0));
    let mesh = bake(&mut test);

    let [below, above] = [0.0, 3.0].map(|y| vec3(5.0, y, 0.0));
    let up = path(&test, below, above);
    assert!(up.is_complete && up.length() > 26.0, "{up:?}");
    assert_at(up.waypoints.last().unwrap().position, above, 0.01);
    let mesh = test.game().scene.get(mesh).unwrap();
    assert!(!mesh.is_clear(below, above) && mesh.is_clear(below - Vec3::Z * 5.0, below + Vec3::Z * 5.0));
}

#[test]
fn an_unreachable_goal_gives_the_nearest_point_until_a_link_or_an_open_gate_leads_there() {
    let mut test = yard(20.0);
    let scene = &mut test.game_mut().scene;
    for side in [-1.0, 1.0] {
        block(scene, Vec3::Z * side * 6.0, vec3(1.0, 8.0, 8.0));
    }
    let gate = scene.spawn_at(Vec3::Y, NavObstacle::new(vec3(1.0, 2.0, 4.0)));
    bake(&mut test);

    let [west, east] = [-5.0, 5.0].map(|x| vec3(x, 0.0, 7.0));
    let blocked = path(&test, west, east);
    assert!(!blocked.is_complete);
    assert_at(blocked.waypoints.last().unwrap().position, vec3(-0.5 - RADIUS, 0.0, 7.0), 0.3);

    for is_closed in [false, true] {
        test.game_mut().scene.node_mut(gate).unwrap().set_active(is_closed);
        test.run(1).unwrap();
        assert_eq!(path(&test, west, east).is_complete, !is_closed);
    }
    assert_eq!(path(&test, west, east), blocked);

    let link = test.game_mut().scene.spawn_at(vec3(-2.0, 0.0, 7.0), NavLink::one_way(Vec3::X * 4.0));
    test.run(1).unwrap();
    let over = path(&test, west, east);
    let link_node = test.game().scene.node(link).unwrap().id();
    assert_eq!(Vec::from_iter(over.waypoints.iter().map(|it| it.link)), [None, None, Some(link_node), None]);
    assert!(over.is_complete && (over.length() - 10.0).abs() < 0.01 && !path(&test, east, west).is_complete);

    test.game_mut().scene.get_mut(link).unwrap().is_open = false;
    test.run(1).unwrap();
    assert_eq!(path(&test, west, east), blocked);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn obstacles_that_come_and_go_leave_the_paths_that_the_last_ones_alone_would(seed: u64) {
        let mut rng = Rng::new(seed);
        let maze = Maze::new(&mut rng, 30.0, 14);
        let add = |test: &mut Headless3d, &[center, way, half]: &[Vec2; 3]| {
            let place = Transform3d::at(vec3(center.x, 1.0, center.y)).with_rotation(Quat::from_rotation_y(-way.to_angle()));
            test.game_mut().scene.spawn_at(place, NavObstacle::new(vec3(half.x, 1.0, half.y) * 2.0))
        };
        let [mut changed, mut fresh] = [(); 2].map(|()| yard(maze.side));
        bake(&mut changed);
        for (wall, passing) in maze.walls.iter().zip(&Maze::new(&mut rng, 30.0, 14).walls) {
            let passing = add(&mut changed, passing);
            changed.run(1).unwrap();
            add(&mut changed, wall);
            changed.game_mut().scene.destroy(passing);
            add(&mut fresh, wall);
        }
        changed.run(1).unwrap();
        bake(&mut fresh);

        let start = maze.open_point(&mut rng);
        let roomy = maze.distances(xz(start), RADIUS + 0.15);
        for _ in 0..40 {
            let goal = maze.open_point(&mut rng);
            let found = path(&changed, start, goal);
            prop_assert_eq!(&found, &path(&fresh, start, goal));
            prop_assert!(points_along(&found).all(|point| maze.clearance(xz(point)) > RADIUS - 0.1));
            if let Some(safe) = roomy(xz(goal)) {
                prop_assert!(found.is_complete && found.length() < safe * 1.05 + 0.1, "{found:?} is not {safe}");
            }
        }
    }
}

#[test]
fn baking_a_part_again_gives_the_paths_of_a_whole_bake() {
    let mut test = yard(80.0);
    let mesh = bake(&mut test);
    let scene = &mut test.game_mut().scene;
    let wall = Aabb::from_center_size(vec3(10.0, 0.0, 5.0), vec3(1.0, 8.0, 14.0));
    block(scene, wall.center(), wall.size());

    let part = scene.get(mesh).unwrap().rebaked(scene, wall).unwrap();
    let whole = NavMesh::bake(scene, NavSettings::default()).unwrap();
    let [part, whole] =
        [part, whole].map(|mesh| mesh.path(vec3(-35.0, 0.0, 5.0), vec3(35.0, 0.0, 4.0)).unwrap());
    assert!(part.waypoints.len() > 2 && (part.length() - whole.length()).abs() < 0.01);
}

#[test]
fn a_ready_made_mesh_is_used_as_it_is_and_moves_with_its_node() {
    // An L, whose arms meet along only a part of one edge.
    let corners = [(0, 0), (0, 2), (8, 2), (8, 0), (6, 2), (6, 9), (8, 9)];
    let positions = corners.map(|(x, z)| vec3(x as f32, 0.0, z as f32)).into();
    let triangles = vec![[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 2]];
    let shape = Mesh3d::new(Geometry { positions, triangles, ..Geometry::default() }).unwrap();

    let mut test = Headless3d::default();
    let offset = vec3(100.0, 5.0, 0.0);
    test.game_mut().scene.spawn_at(offset, NavMesh::from_mesh(&shape, NavSettings::default()).unwrap());
    test.run(1).unwrap();
    let path = path(&test, offset + vec3(1.0, 0.0, 1.0), offset + vec3(7.0, 0.0, 8.0));
    assert_eq!((path.waypoints.len(), path.is_complete), (3, true));
    assert_at(path.waypoints[1].position, offset + vec3(6.0, 0.0, 2.0), 0.02);
}

#[test]
fn a_bake_that_cannot_be_made_is_an_error_that_names_the_cause() {
    let error =
        |test: Headless3d, settings| NavMesh::bake(&test.game().scene, settings).unwrap_err().to_string();
    let usual = NavSettings::default;
    let mut cliff = Headless3d::default();
    cliff.game_mut().scene.spawn(Terrain::from_fn(Vec2::splat(10.0), 1.0, |it| it.x * 2.0).unwrap());
    let elsewhere = Aabb::around_sphere(Vec3::X * 100.0, 5.0);

    let cases = [
        (error(Headless3d::default(), usual()), "no walkable ground, since no fixed fixture"),
        (error(yard(9.0), NavSettings { layers: Layers::only(3), ..usual() }), "on its layers"),
        (error(yard(9.0), NavSettings { area: Some(elsewhere), ..usual() }), "in its area"),
        (error(cliff, usual()), "too steep"),
        (error(yard(0.7), usual()), "too narrow"),
        (error(yard(1e5), usual()), "the limit is 134217728"),
        (error(yard(9.0), NavSettings { max_slope: 45.0, ..usual() }), "`max_slope` must be in radians"),
        (error(yard(9.0), NavSettings { radius: f32::NAN, ..usual() }), "`radius`"),
    ];
    for (error, cause) in cases {
        assert!(error.contains(cause), "{error}");
    }
}
