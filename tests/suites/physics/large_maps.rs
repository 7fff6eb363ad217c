//! Tile maps that are too large for a node in each cell. The oracle is the same tiles in a small map: the large one
//! differs only by a field of solid tiles far away.

use fanlight::{CustomProperty, MapObject, MapShape, Stagger, testing::differing_pixels};

use super::{
    characters::{hero, shapes, walk},
    *,
};

const SIDE: f32 = 16.0;
const SOLID: Tile = Tile::new(0);
const SLOPE: Tile = Tile::new(1);
const SENSOR: Tile = Tile::new(2);
const ONE_WAY: Tile = Tile::new(3);
/// Two shapes with different settings, of which one sticks out of the cell.
const MIXED: Tile = Tile::new(4);
const NO_SHAPE: Tile = Tile::new(5);
const OTHER_LAYER: Layers = Layers::only(3);
/// The first cell of the field that makes a map large.
const FIELD: IVec2 = IVec2::new(5000, 5000);

fn tileset() -> Tileset {
    let mut tileset = Tileset::from_grid(&Texture::blank(uvec2(64, 64)).unwrap(), uvec2(16, 16));
    let rect = |x, y, width, height| MapObject::new(MapShape::Rect(Rect::new(x, y, width, height)));
    let full = || rect(0.0, 0.0, SIDE, SIDE);
    let with = |mut shape: MapObject, name, value| {
        shape.properties.set(name, value);
        shape
    };
    let slope = MapObject::new(MapShape::Polygon(vec![vec2(SIDE, 0.0), vec2(SIDE, SIDE), vec2(0.0, SIDE)]));

    let shapes = [
        (SOLID, vec![full()]),
        (SLOPE, vec![slope]),
        (SENSOR, vec![with(full(), "sensor", CustomProperty::Bool(true))]),
        (ONE_WAY, vec![with(full(), "one_way", CustomProperty::Bool(true))]),
        (
            MIXED,
            vec![rect(1.0, 2.0, 5.0, 4.0), with(rect(9.0, 7.0, 12.0, 3.0), "layer", CustomProperty::Int(3))],
        ),
    ];
    for (tile, shapes) in shapes {
        tileset.get_mut(tile.id()).unwrap().shapes = shapes;
    }
    tileset
}

fn add_field(map: &mut TileMap) {
    for index in 0..=TileMap::MAX_CELL_NODES as i32 {
        map.set(FIELD + ivec2(index % 256, index / 256), SOLID);
    }
}

fn map_of(grid: Grid, tiles: &[(IVec2, Tile)], is_large: bool) -> TileMap {
    let mut map = TileMap::new(tileset(), grid).with_fixtures(Layers::DEFAULT);
    for &(cell, tile) in tiles {
        map.set(cell, tile);
    }
    if is_large {
        add_field(&mut map);
    }
    map
}

fn square_grid() -> Grid {
    Grid::orthogonal(Vec2::splat(SIDE))
}

fn lab_with(tiles: &[(IVec2, Tile)], is_large: bool) -> (Lab, Handle<TileMap>) {
    let mut lab = Lab::default();
    let map = lab.scene().spawn(map_of(square_grid(), tiles, is_large));
    lab.run(1);
    (lab, map)
}

fn row(columns: std::ops::Range<i32>, y: i32, tile: Tile) -> Vec<(IVec2, Tile)> {
    columns.map(|x| (ivec2(x, y), tile)).collect()
}

fn random_tile(rng: &mut Rng) -> (IVec2, Tile) {
    let cell = ivec2(rng.index(50) as i32, rng.index(50) as i32) - 25;
    let tile = [SOLID, SOLID, SLOPE, SENSOR, ONE_WAY, MIXED, NO_SHAPE][rng.index(7)];
    (cell, tile.with_flip_x(rng.index(2) == 0).with_flip_diagonal(rng.index(2) == 0))
}

fn random_point(rng: &mut Rng, reach: f32) -> Vec2 {
    (vec2(rng.index(99_991) as f32, rng.index(99_991) as f32) / 49_995.0 - 1.0) * reach
}

/// Returns the cell of a node that stands for one, after checking that it is the map's child at the cell's center.
fn cell_of(lab: &Lab, map: Handle<TileMap>, node: NodeId) -> IVec2 {
    let scene = &lab.0.game().scene;
    let node = scene.node(node).unwrap();
    assert_eq!(node.parent().unwrap().id(), scene.node(map).unwrap().id());

    let grid = lab.get(map).grid();
    let cell = grid.cell_at(node.transform().position);
    near_point(node.transform().position, grid.cell_rect(cell).center(), 0.001);
    cell
}

/// Runs the simulation, and returns whether each of a body's touches has begun, with the cell that it touched.
fn touches(lab: &mut Lab, map: Handle<TileMap>, body: Handle<Body>, ticks: u32) -> Vec<(bool, IVec2)> {
    let mut found = Vec::new();
    for _ in 0..ticks {
        lab.run(1);
        for touch in &lab.scene().events_for::<Touch>(body) {
            found.push((touch.has_begun, cell_of(lab, map, touch.other)));
        }
    }
    found
}

/// Returns the sorted numbers that each kind of query gives around `at`.
fn answers(scene: &Scene, layers: Layers, at: Vec2, motion: Vec2, probe: Handle<Fixture>) -> Vec<Vec<f32>> {
    let query = scene.query::<Fixture>().on_layers(layers).except(probe);
    let circle = Collider::circle(Vec2::ZERO, 11.0);
    let settings = |fixture: &Handle<Fixture>| {
        let fixture = scene.get(*fixture).unwrap();
        f32::from(fixture.is_sensor) + 2.0 * f32::from(fixture.is_one_way)
    };
    let pairs = scene.query::<Fixture>().contacts(probe);

    let mut answers: Vec<Vec<f32>> = vec![
        query.cast_ray(at, at + motion).iter().map(|(_, hit)| hit.distance).collect(),
        query.cast_ray(at, at + motion).iter().map(|(_, hit)| hit.normal.x).collect(),
        query.cast_shape(&circle, at, motion).iter().map(|(_, hit)| hit.distance).collect(),
        query.touching(&circle, at).iter().map(|(_, contact)| contact.depth).collect(),
        query.nearest(at, 2000.0).iter().map(|(_, distance)| *distance).collect(),
        query.overlapping(Rect::from_corners(at, at + motion * 0.3)).iter().map(settings).collect(),
        query.at(at).iter().map(settings).collect(),
        pairs.iter().map(|(_, contact)| contact.depth).collect(),
    ];
    answers.iter_mut().for_each(|numbers| numbers.sort_by(f32::total_cmp));
    answers
}

#[test]
fn queries_find_the_same_shapes_on_any_grid_through_edits_and_moves() {
    let size = Vec2::splat(SIDE);
    let turned = Transform::at(vec2(30.0, -9.0)).with_rotation(0.7).with_scale(vec2(-1.5, 0.8));
    let mut rng = Rng::new(1);

    for grid in [square_grid(), Grid::isometric(size), Grid::hexagonal(size, 8.0, Stagger::OddColumns)] {
        let tiles = Vec::from_iter((0..1200).map(|_| random_tile(&mut rng)));
        let mut labs = [false, true].map(|is_large| {
            let mut lab = Lab::default();
            let map = lab.scene().spawn(map_of(grid, &tiles, is_large));
            let probe = lab.scene().spawn(ball(40.0));
            (lab, map, probe)
        });

        for round in 0..4 {
            let edits = Vec::from_iter((0..200).map(|_| random_tile(&mut rng)));
            for (lab, map, _) in &mut labs {
                lab.run(1);
                for (index, &(cell, tile)) in edits.iter().enumerate() {
                    lab.edit(*map).set(cell, (index % 2 == 0).then_some(tile));
                }
                if round == 2 {
                    lab.node(*map).set_transform(turned);
                }
                lab.run(1);
            }

            for trial in 0..60 {
                let layers = [Layers::ALL, Layers::ALL, OTHER_LAYER][trial % 3];
                let at = random_point(&mut rng, 400.0);
                let motion = random_point(&mut rng, 200.0);
                let [small, large] =
                    labs.each_mut().map(|(lab, _, probe)| answers(lab.scene(), layers, at, motion, *probe));

                for (kind, (small, large)) in small.iter().zip(&large).enumerate() {
                    let is_same = small.len() == large.len()
                        && small.iter().zip(large).all(|(a, b)| (a - b).abs() < 0.1);
                    assert!(is_same, "query {kind} in round {round} at {at}: {small:?} and {large:?}");
                }
            }
        }
        assert!(labs[1].0.scene().iter::<Fixture>().count() < 500);
    }
}

#[test]
fn a_ray_digs_the_tile_that_it_hits() {
    for is_large in [false, true] {
        let (mut lab, map) = lab_with(&row(14..19, 0, SOLID), is_large);
        for x in 14..19 {
            let (_, hit) = lab.scene().query::<Fixture>().cast_ray(vec2(0.0, 5.0), vec2(900.0, 5.0))[0];
            assert_eq!(lab.get(map).solid_cell_near(hit.point, 1.0), Some(ivec2(x, 0)));
            lab.edit(map).set(ivec2(x, 0), None);
            lab.run(1);
        }
        assert!(lab.scene().query::<Fixture>().overlapping(square(2000.0)).is_empty());

        // The second shape reaches 5 units into the next cell.
        lab.edit(map).set(IVec2::ZERO, MIXED);
        assert_eq!(lab.get(map).solid_cell_near(vec2(22.0, 8.0), 1.5), Some(IVec2::ZERO));
        assert_eq!(lab.get(map).solid_cell_near(vec2(22.0, 8.0), 0.5), None);
        assert_eq!(lab.get(map).solid_cell_near(Vec2::NAN, 1.0), None);
    }
}

#[test]
fn a_map_switches_to_blocks_only_past_the_limit_and_leaves_nothing_behind() {
    let mut lab = Lab::default();
    let mut tiles = map_of(square_grid(), &[], true);
    tiles.set(FIELD, None);
    let map = lab.scene().spawn(tiles);
    lab.run(1);

    // Replacing a tile, or placing one with no shape, adds no solid cell.
    lab.edit(map).set(FIELD + IVec2::X, SLOPE);
    lab.edit(map).set(FIELD + IVec2::X, SOLID);
    lab.edit(map).set(IVec2::ZERO, NO_SHAPE);
    lab.run(1);
    assert_eq!(lab.scene().iter::<Fixture>().count(), TileMap::MAX_CELL_NODES);

    lab.edit(map).set(IVec2::ZERO, SOLID);
    let body = lab.add(vec2(8.0, -5.0), Body::dynamic(), ball(4.0));
    assert_eq!(touches(&mut lab, map, body, 20), [(true, IVec2::ZERO)]);
    assert!(lab.scene().iter::<Fixture>().count() < 500);
    assert_eq!(
        lab.scene().query::<Fixture>().overlapping(Rect::EVERYTHING).len(),
        TileMap::MAX_CELL_NODES + 2
    );

    lab.scene().detach(map);
    lab.run(2);
    assert_eq!(lab.counts().fixtures, 1);
    assert_eq!(lab.scene().roots().flat_map(|root| root.descendants()).count(), 0);
}

#[test]
fn touches_name_each_cell_that_a_body_falls_through_or_lands_on() {
    let tiles = [(ivec2(0, 14), SENSOR), (ivec2(0, 17), SENSOR), (ivec2(0, 40), SOLID)];
    let [small, large] = [false, true].map(|is_large| {
        let (mut lab, map) = lab_with(&tiles, is_large);
        let body = lab.add(vec2(8.0, 0.0), Body::dynamic(), ball(6.0));
        let mut found = touches(&mut lab, map, body, 120);

        // The cell's node is still there when a jump to a far place ends the touch.
        lab.node(body).set_position(vec2(-9000.0, 0.0));
        found.extend(touches(&mut lab, map, body, 3));
        found
    });
    assert_eq!(large, small);
    assert_eq!(large, Vec::from_iter(tiles.iter().flat_map(|&(cell, _)| [(true, cell), (false, cell)])));
}

#[test]
fn an_edit_disturbs_only_what_touches_the_cell() {
    let (mut lab, map) = lab_with(&row(0..16, 0, SOLID), true);
    let body = lab.add(vec2(40.0, -6.0), Body::dynamic(), block(10.0));
    assert_eq!(touches(&mut lab, map, body, 300), [(true, ivec2(2, 0))]);
    assert!(lab.get(body).is_asleep());

    // New tiles appear under the sleeping body, in the same block and in a new one.
    lab.edit(map).set(ivec2(5, 0), None);
    lab.edit(map).set(ivec2(2, 2), SOLID);
    lab.edit(map).set(ivec2(2, -3), SOLID);
    assert_eq!(touches(&mut lab, map, body, 100), []);
    assert!(lab.get(body).is_asleep());

    lab.edit(map).set(ivec2(2, 0), None);
    lab.run(100);
    near(lab.at(body).y, 2.0 * SIDE - 5.0, 0.6);
}

#[test]
fn a_box_slides_over_seams_and_only_the_cells_near_it_are_simulated() {
    let [small, large] = [false, true].map(|is_large| {
        let (mut lab, _) = lab_with(&row(-5..400, 0, SOLID), is_large);
        let body = lab.add(vec2(0.0, -10.0), Body::dynamic(), block(20.0).with_friction(0.0));
        lab.run(10);
        lab.edit(body).velocity.x = 900.0;
        lab.run(300);
        assert!(!is_large || lab.counts().fixtures < 60, "{:?}", lab.counts());
        lab.at(body)
    });
    near_point(large, small, 1.0);
    near_point(large, vec2(4500.0, -10.0), 2.0);
}

#[test]
fn a_wall_is_simulated_in_time_to_stop_a_fast_body_or_one_that_is_struck() {
    let wall = Vec::from_iter((-40..40).map(|y| (ivec2(100, y), SOLID)));
    for speed in [3000.0, 12_000.0, 39_000.0] {
        for start in [900.0, 1200.0, 1450.0] {
            let [small, large] = [false, true].map(|is_large| {
                let (mut lab, _) = lab_with(&wall, is_large);
                lab.scene().physics_mut().gravity = Vec2::ZERO;
                let fast = Body::dynamic().with_velocity(Vec2::X * speed);
                let alone = lab.add(vec2(0.0, 600.0), fast.clone(), ball(3.0));
                let struck = lab.add(vec2(start, 8.0), Body::dynamic(), ball(6.0).with_bounce(1.0));
                lab.add(vec2(0.0, 8.0), fast.bullet(), ball(6.0));

                lab.run(60);
                [alone, struck].map(|body| lab.at(body).x < 100.0 * SIDE)
            });
            assert_eq!([small, large], [[true; 2]; 2], "at {speed} from {start}");
        }
    }
}

/// Checks that a resting ball ends on the same side of a wall in both forms of map, after one step with the body that
/// `add_mover` adds. That function is given the ball, which is at (1500, 8) and on `OTHER_LAYER`.
#[track_caller]
fn assert_wall_stops_the_same(add_mover: impl Fn(&mut Lab, Handle<Body>) -> Handle<Body>) {
    let wall = Vec::from_iter((-40..40).map(|y| (ivec2(100, y), SOLID)));
    let [small, large] = [false, true].map(|is_large| {
        let (mut lab, _) = lab_with(&wall, is_large);
        lab.scene().physics_mut().gravity = Vec2::ZERO;
        let mut fixture = ball(6.0);
        fixture.collider.layers = OTHER_LAYER;
        let resting = lab.add(vec2(1500.0, 8.0), Body::dynamic(), fixture);

        let mover = add_mover(&mut lab, resting);
        lab.run(1);
        lab.scene().destroy(mover);
        lab.run(5);
        lab.at(resting).x < 100.0 * SIDE
    });
    assert_eq!(large, small);
}

#[test]
fn a_wall_stops_what_a_kinematic_body_strikes() {
    let sliding = Body::kinematic().with_velocity(Vec2::X * 9000.0);
    assert_wall_stops_the_same(|lab, _| lab.add(vec2(1484.0, 8.0), sliding.clone(), block(20.0)));

    // The bat turns about its center, so only its ends move.
    let bat = Fixture::new(Collider::rect(Rect::new(-10.0, -1000.0, 20.0, 2000.0)));
    assert_wall_stops_the_same(|lab, _| {
        lab.add(vec2(1484.0, 908.0), Body::kinematic().with_spin(10.0), bat.clone())
    });
}

#[test]
fn a_distant_wall_stops_what_a_very_fast_kinematic_body_strikes() {
    let wall = Vec::from_iter((-40..40).map(|y| (ivec2(100, y), SOLID)));
    let [small, large] = [false, true].map(|is_large| {
        let (mut lab, _) = lab_with(&wall, is_large);
        lab.scene().physics_mut().gravity = Vec2::ZERO;
        let resting = lab.add(vec2(1000.0, 8.0), Body::dynamic(), ball(6.0).with_bounce(1.0));

        // The paddle moves 320 units in the tick, and the ball up to twice as far.
        let paddle =
            lab.add(vec2(984.0, 8.0), Body::kinematic().with_velocity(Vec2::X * 19_200.0), block(20.0));
        lab.run(1);
        lab.scene().destroy(paddle);
        lab.run(2);
        lab.at(resting).x < 100.0 * SIDE
    });
    assert_eq!([small, large], [true; 2]);
}

#[test]
fn a_wall_stops_what_is_struck_by_a_body_that_ignores_walls() {
    assert_wall_stops_the_same(|lab, _| {
        let mut ghost = block(20.0).with_density(1000.0);
        ghost.collider.mask = OTHER_LAYER;
        lab.add(vec2(1484.0, 8.0), Body::dynamic().with_velocity(Vec2::X * 9000.0), ghost)
    });
}

#[test]
fn a_wall_stops_what_a_joint_drags() {
    assert_wall_stops_the_same(|lab, resting| {
        let fast = Body::dynamic().with_velocity(Vec2::X * 9000.0);
        let tug = lab.add(vec2(2500.0, 8.0), fast, block(100.0));
        lab.scene().attach(tug, Joint::rope(resting, 1000.0));
        tug
    });
}

#[test]
fn cells_are_unloaded_when_a_body_slows_down_or_becomes_fixed() {
    let (mut lab, _) = lab_with(&row(-60..60, 20, SOLID), true);
    lab.scene().physics_mut().gravity = Vec2::ZERO;
    let body = lab.add(Vec2::ZERO, Body::dynamic().with_velocity(Vec2::X * 30_000.0), ball(6.0));
    lab.run(1);
    assert!(lab.counts().fixtures > 20);

    lab.edit(body).velocity = Vec2::ZERO;
    lab.run(60);
    assert_eq!(lab.counts().fixtures, 1);

    lab.node(body).set_position(vec2(0.0, 300.0));
    lab.run(2);
    assert!(lab.counts().fixtures > 1);

    *lab.edit(body) = Body::fixed();
    lab.run(40);
    assert_eq!(lab.counts().fixtures, 1);
}

#[test]
fn a_cell_whose_node_is_destroyed_gets_a_new_one() {
    let (mut lab, map) = lab_with(&[(IVec2::ZERO, SENSOR)], true);
    lab.scene().physics_mut().gravity = Vec2::ZERO;
    let body = lab.add(vec2(8.0, 8.0), Body::dynamic(), ball(4.0));

    let mut touched = Vec::new();
    for _ in 0..3 {
        lab.run(1);
        for touch in &lab.scene().events_for::<Touch>(body) {
            touched.push(touch.other);
        }
    }
    assert_eq!(touched.len(), 1);
    lab.scene().destroy(touched[0]);

    for (x, has_begun) in [(40.0, false), (8.0, true)] {
        lab.node(body).set_position(vec2(x, 8.0));
        assert_eq!(touches(&mut lab, map, body, 3), [(has_begun, IVec2::ZERO)]);
    }
}

#[test]
fn a_cell_that_is_left_again_and_again_outlives_each_touch() {
    let [small, large] = [false, true].map(|is_large| {
        let (mut lab, map) = lab_with(&[(IVec2::ZERO, SENSOR)], is_large);
        lab.scene().physics_mut().gravity = Vec2::ZERO;
        let body = lab.add(vec2(-9000.0, 8.0), Body::dynamic(), ball(4.0));

        // Cells are unloaded every 16 steps. A round takes 33, so in one round the body leaves in two such steps.
        let mut found = Vec::new();
        for _ in 0..16 {
            for (x, ticks) in [(8.0, 8), (-9000.0, 8), (8.0, 8), (-9000.0, 9)] {
                lab.node(body).set_position(vec2(x, 8.0));
                found.extend(touches(&mut lab, map, body, ticks));
            }
        }
        found
    });
    assert_eq!(large, small);
    assert_eq!(large.len(), 64);
}

#[test]
fn a_body_rises_through_a_one_way_tile_and_lands_on_it() {
    let (mut lab, _) = lab_with(&row(-2..2, 0, ONE_WAY), true);
    let body = lab.add(vec2(0.0, 200.0), Body::dynamic().with_velocity(vec2(0.0, -800.0)), block(10.0));
    lab.run(200);
    near_point(lab.at(body), vec2(0.0, -5.0), 0.6);
}

#[test]
fn a_character_walks_the_same_way_over_slopes_and_platforms() {
    let mut tiles = row(-20..30, 0, SOLID);
    for step in 1..=20 {
        tiles.push((ivec2(9 + step, -step), SLOPE));
        tiles.push((ivec2(10 + step, -step), SOLID));
    }
    tiles.extend(row(31..90, -20, ONE_WAY));

    for shape in shapes() {
        let [small, large] = [false, true].map(|is_large| {
            let (mut lab, map) = lab_with(&tiles, is_large);
            let hero = hero(&mut lab, vec2(-200.0, -1.0), &shape);
            assert_eq!(walk(&mut lab, hero, 300.0, 260), 0);

            let (ground, _) = lab.get(hero).ground().unwrap();
            let cell = cell_of(&lab, map, ground);
            assert_eq!(cell.y, -20);
            near((cell.x as f32 + 0.5) * SIDE, lab.at(hero).x, 19.0);
            lab.at(hero)
        });
        // Two tiles that are equally near at a seam are tried in the order they were added, which can cost a step.
        near_point(large, small, 5.0);
    }
}

#[test]
fn bodies_meet_a_map_where_it_has_been_moved_to() {
    let (mut lab, map) = lab_with(&row(0..4, 0, SOLID), true);
    let body = lab.add(vec2(1008.0, 0.0), Body::dynamic(), ball(6.0));
    lab.run(5);
    lab.node(map).set_position(vec2(1000.0, 60.0));
    assert_eq!(touches(&mut lab, map, body, 100), [(true, IVec2::ZERO)]);
    near(lab.at(body).y, 54.0, 0.6);
}

#[test]
fn a_map_is_simulated_whole_only_while_it_is_part_of_a_body() {
    let (mut lab, map) = lab_with(&row(0..4, 0, SOLID), true);
    let body = lab.add(vec2(24.0, -5.0), Body::dynamic(), block(10.0));
    lab.run(10);

    let platform = lab.scene().attach(map, Body::fixed()).unwrap();
    lab.run(3);
    near(lab.at(body).y, -5.0, 0.6);
    assert_eq!(lab.counts().fixtures, TileMap::MAX_CELL_NODES + 6);

    lab.scene().detach(platform);
    lab.run(40);
    near(lab.at(body).y, -5.0, 0.6);
    assert_eq!(lab.counts().fixtures, 5);
}

#[test]
fn lights_cast_the_same_shadows() {
    let mut rng = Rng::new(2);
    let mut tiles = Vec::from_iter((0..300).map(|_| random_tile(&mut rng)));
    // One light is inside this tile, which must not block it.
    tiles.push((IVec2::ZERO, SOLID));

    let picture = |tiles: &[(IVec2, Tile)], is_large| {
        let (mut lab, map) = lab_with(tiles, is_large);
        lab.node(map).set_visible(false);
        lab.0.game_mut().views = vec![View::default().with_background(Color::GRAY)];
        lab.scene().spawn(AmbientLight::new(Color::BLACK));
        for at in [vec2(8.0, 8.0), vec2(-131.0, 53.0)] {
            lab.scene().spawn_at(
                at,
                Light::new(LightStyle::point(250.0, Color::WHITE).with_shadows(Layers::DEFAULT)),
            );
        }
        lab.run(1);
        lab.0.screenshot().unwrap()
    };

    let large = picture(&tiles, true);
    assert!(differing_pixels(&large, &picture(&tiles, false), 2) < 10);
    assert!(differing_pixels(&large, &picture(&[], true), 2) > 1000);
}
