//! Paths and flow fields over tile maps.

use std::collections::{HashMap, VecDeque};

use fanlight::{FlowField, Pathfinder, Stagger, prelude::*, testing::Headless};
use proptest::prelude::{prop, proptest};

use crate::support::{noise, seeded, texture};

const SIDE: i32 = 9;
const FLOOR: Tile = Tile::new(0);
const WALL: Tile = Tile::new(1);
const MUD: Tile = Tile::new(2);

fn pathfinder() -> Pathfinder {
    Pathfinder::new()
        .needing_floor()
        .with_cost(|kind| [Some(1.0), None, Some(5.0)][kind.source.x as usize / 16])
}

fn cells() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE))
}

fn spawn(test: &mut Headless, grid: Grid, place: Transform, tile: impl Fn(IVec2) -> Tile) -> Handle<TileMap> {
    let mut map = TileMap::new(Tileset::from_grid(&texture(uvec2(48, 16), noise), uvec2(16, 16)), grid);
    cells().for_each(|cell| _ = map.set(cell, tile(cell)));
    let map = test.game_mut().scene.spawn_at(place, map);
    test.run(1).unwrap();
    map
}

fn squares() -> Grid {
    Grid::orthogonal(Vec2::splat(16.0))
}

fn center(cell: IVec2) -> Vec2 {
    squares().cell_rect(cell).center()
}

/// Returns the number of steps across edges from each cell to `goal`, by a breadth-first search.
fn steps_to(goal: IVec2, is_open: impl Fn(IVec2) -> bool) -> HashMap<IVec2, usize> {
    let mut steps = HashMap::from([(goal, 0)]);
    let mut queue = VecDeque::from([goal]);
    while let Some(cell) = queue.pop_front() {
        for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step) {
            if is_open(next) && !steps.contains_key(&next) {
                steps.insert(next, steps[&cell] + 1);
                queue.push_back(next);
            }
        }
    }
    steps
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn paths_and_fields_are_as_short_as_a_breadth_first_search_after_every_edit(
        edits in prop::collection::vec(prop::collection::vec(1..SIDE * SIDE, 12), 3),
    ) {
        let mut test = Headless::default();
        let map = spawn(&mut test, squares(), Transform::default(), |_| FLOOR);
        let straight = pathfinder().without_diagonals();
        let mut field = FlowField::new(straight.clone());
        let goal = center(IVec2::ZERO);

        for edit in edits {
            let scene = &mut test.game_mut().scene;
            for cell in edit.into_iter().map(|at| ivec2(at % SIDE, at / SIDE)) {
                let map = scene.get_mut(map).unwrap();
                map.set(cell, if map.get(cell) == Some(WALL) { FLOOR } else { WALL });
            }
            assert!(field.update(scene, [goal]) && !field.update(scene, [goal + 1.0]));

            let is_open = |cell| scene.get(map).unwrap().get(cell) == Some(FLOOR);
            let steps = steps_to(IVec2::ZERO, is_open);
            for cell in cells().skip(1).filter(|&cell| is_open(cell)) {
                let expected = steps.get(&cell).copied();
                assert_eq!(straight.path(scene, center(cell), goal).map(|path| path.len()), expected);
                assert_eq!(field.distance(center(cell)), expected.map(|steps| steps as f32 * 16.0));

                // A diagonal step never passes the corner of a wall.
                let path = pathfinder().path(scene, center(cell), goal);
                assert_eq!(path.is_some(), expected.is_some());
                path.into_iter().flatten().map(|point| squares().cell_at(point)).fold(cell, |from, to| {
                    assert!([to, from.with_x(to.x), from.with_y(to.y)].into_iter().all(is_open));
                    to
                });
            }
        }
    }
}

#[test]
fn a_walker_gets_round_a_wall_on_every_shape_of_grid_wherever_the_map_is() {
    let size = vec2(32.0, 16.0);
    let grids = [
        squares(),
        Grid::isometric(size),
        Grid::staggered(size, Stagger::OddRows),
        Grid::hexagonal(size, 8.0, Stagger::EvenColumns),
    ];
    for grid in grids {
        let mut test = Headless::default();
        let place = Transform::from(vec2(900.0, -70.0)).with_rotation(0.7);
        let map =
            spawn(
                &mut test,
                grid,
                place,
                |cell| if (3..6).contains(&cell.y) && cell.x < 6 { WALL } else { FLOOR },
            );
        let (scene, node) = (&test.game().scene, test.game().scene.node(map).unwrap());
        let [from, to] = [ivec2(1, 1), ivec2(1, 7)].map(|cell| node.to_world(grid.cell_rect(cell).center()));

        let mut field = FlowField::new(pathfinder());
        field.update(scene, [to]);
        let mut walker = from;
        for _ in 0..600 {
            walker = walker.move_towards(field.next_point(walker).unwrap(), 1.0);
            // A turn between two hexagons can graze the corner of a third.
            let mut nearby =
                [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().map(|it| walker + it * 2.0);
            assert!(nearby.any(|point| pathfinder().is_open(scene, point)), "{grid:?}");
        }
        assert_eq!((walker, pathfinder().path(scene, from, to).unwrap().last()), (to, Some(&to)), "{grid:?}");
    }
}

#[test]
fn no_way_leads_round_the_outside_of_a_map_and_a_walker_in_a_wall_is_led_out() {
    let size = vec2(32.0, 16.0);
    for grid in [squares(), Grid::isometric(size), Grid::hexagonal(size, 8.0, Stagger::OddRows)] {
        let mut test = Headless::default();
        spawn(&mut test, grid, Transform::default(), |cell| if cell.y == 4 { WALL } else { FLOOR });
        let [from, wall, to] = [1, 4, 7].map(|y| grid.cell_rect(ivec2(1, y)).center());
        let pathfinder = Pathfinder::new().with_cost(|kind| (kind.source.x == 0).then_some(1.0));
        assert_eq!(pathfinder.path(&test.game().scene, from, to), None, "{grid:?}");

        let mut field = FlowField::new(pathfinder);
        field.update(&test.game().scene, [to]);
        assert_eq!(field.next_point(wall).map(|point| grid.cell_at(point).y), Some(5));
    }
}

#[test]
fn mud_is_avoided_until_the_way_round_is_blocked() {
    let mut test = Headless::default();
    spawn(
        &mut test,
        squares(),
        Transform::default(),
        |cell| if cell.x == 1 && cell.y != 1 { MUD } else { FLOOR },
    );
    let mut pathfinder = pathfinder().without_diagonals();
    let length =
        |it: &Pathfinder, to| it.path(&test.game().scene, center(IVec2::ZERO), to).map(|path| path.len());

    assert_eq!(length(&pathfinder, center(ivec2(2, 0))), Some(4));
    pathfinder.set_blocked(ivec2(1, 1), true);
    assert_eq!(length(&pathfinder, center(ivec2(2, 0))), Some(2));

    assert_eq!(
        [Vec2::NAN, Vec2::splat(1e30), Vec2::splat(-8.0)].map(|to| length(&pathfinder, to)),
        [None; 3]
    );
    assert_eq!(length(&pathfinder.with_search_limit(5), center(ivec2(8, 8))), None);
}
