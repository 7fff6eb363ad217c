//! The floor and the walls, and the questions that moving things ask about them.

use fanlight::prelude::*;

use crate::{map, style};

/// Centered on the origin.
pub(crate) const WORLD: Rect = Rect::new(-1800.0, -1200.0, 3600.0, 2400.0);
/// Each seat's home, in its own quarter.
pub(crate) const HOMES: [Vec2; 4] =
    [vec2(-1200.0, -800.0), vec2(1200.0, -800.0), vec2(-1200.0, 800.0), vec2(1200.0, 800.0)];

/// Walls stand in the cells of a grid and keep off its lines, so there is always a way round.
pub(crate) const CELL: Vec2 = vec2(300.0, 200.0);
const LANE: f32 = 45.0;
const TILE: f32 = 100.0;
const BORDER: f32 = 60.0;
const PLAZA_RADIUS: f32 = 260.0;
const HOME_RADIUS: f32 = 90.0;
const SHADOW: Vec2 = vec2(7.0, 9.0);

/// It has the color of each seat.
struct Floor([Color; 4]);

impl GameObject for Floor {
    fn update(&mut self, _dt: f32) {}

    fn draw(&self, list: &mut DrawList) {
        list.set_z(style::Z_FLOOR);
        // Only the tiles that this view can see.
        let Some(seen) = list.visible_rect().inflated(TILE).intersection(WORLD) else { return };
        let (first, end) = ((seen.min / TILE).floor().as_ivec2(), (seen.max / TILE).ceil().as_ivec2());
        list.rect(WORLD, style::FLOOR_LINE);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let tile = Rect::from_min_size(vec2(x as f32, y as f32) * TILE, Vec2::splat(TILE));
                list.rounded_rect(tile.inflated(-1.5), 6.0, tile_color(tile.center(), self.0));
            }
        }
        list.circle(Vec2::ZERO, PLAZA_RADIUS, Paint::outline(8.0, style::WALL.faded(0.6)));
        for (home, color) in HOMES.into_iter().zip(self.0) {
            list.circle(home, HOME_RADIUS, color.faded(0.1));
            list.circle(home, HOME_RADIUS, Paint::outline(4.0, color.faded(0.5)));
        }
    }

    fn bounds(&self) -> Rect {
        WORLD
    }
}

/// The floor takes on the color of the nearest home, so that players can tell where they are.
fn tile_color(center: Vec2, colors: [Color; 4]) -> Color {
    let quarter = usize::from(center.x > 0.0) + 2 * usize::from(center.y > 0.0);
    let nearness = 1.0 - center.distance(HOMES[quarter]) / 1300.0;
    style::FLOOR.lerp(colors[quarter], 0.12 * nearness)
}

pub(crate) struct Wall(pub(crate) Rect);

impl GameObject for Wall {
    fn update(&mut self, _dt: f32) {}

    fn draw(&self, list: &mut DrawList) {
        list.rounded_rect(self.0, 8.0, style::WALL);
        list.rounded_rect(self.0, 8.0, Paint::outline(3.0, style::WALL_EDGE));
        list.set_z(style::Z_SHADOW);
        list.rounded_rect(self.0.translated(SHADOW), 10.0, Color::BLACK.faded(0.4));
    }

    fn bounds(&self) -> Rect {
        self.0
    }

    fn cull_bounds(&self, _units_per_pixel: f32) -> Rect {
        self.0.union(self.0.translated(SHADOW))
    }
}

/// Lays out a level from the game's seed, the same in all four quarters.
pub(crate) fn build(scene: &mut Scene) {
    let floor = scene.spawn(Floor(std::array::from_fn(|seat| scene.player(seat).color())));
    scene.sleep(floor);

    let (Rect { min, max }, outer) = (WORLD, WORLD.inflated(BORDER));
    let mut walls = vec![
        Rect::from_corners(outer.min, vec2(outer.max.x, min.y)),
        Rect::from_corners(vec2(outer.min.x, max.y), outer.max),
        Rect::from_corners(vec2(outer.min.x, min.y), vec2(min.x, max.y)),
        Rect::from_corners(vec2(max.x, min.y), vec2(outer.max.x, max.y)),
    ];
    let cells = (max / CELL).as_uvec2();
    for cell in (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| uvec2(x, y))) {
        let room = Rect::from_min_size(cell.as_vec2() * CELL, CELL).inflated(-LANE);
        let rng = scene.rng();
        let size = [vec2(190.0, 40.0), vec2(40.0, 110.0), vec2(70.0, 70.0), vec2(120.0, 60.0)][rng.index(4)];
        let wall =
            Rect::from_min_size(room.min + (room.size() - size) * vec2(rng.fraction(), rng.fraction()), size);
        let clear_of = |center: Vec2, radius: f32| center.distance(center.clamp(wall.min, wall.max)) > radius;
        if rng.chance(0.75) && clear_of(Vec2::ZERO, PLAZA_RADIUS) && clear_of(HOMES[3], HOME_RADIUS) {
            walls.extend(
                HOMES.map(|home| Rect::from_corners(wall.min * home.signum(), wall.max * home.signum())),
            );
        }
    }
    let group = scene.spawn_node(Vec2::ZERO);
    scene.node_mut(group).expect("it is new").set_layers(Layers::DEFAULT | map::LAYER);
    for wall in walls {
        scene.attach(group, Wall(wall)).into_iter().for_each(|wall| scene.sleep(wall));
    }
}

fn walls_in(scene: &Scene, area: Rect) -> impl Iterator<Item = Rect> {
    scene.query::<Wall>().overlapping(area).into_iter().filter_map(|wall| Some(scene.get(wall)?.0))
}

/// Moves a circle out of any wall it has walked into.
pub(crate) fn push_out(scene: &Scene, center: Vec2, radius: f32) -> Vec2 {
    walls_in(scene, Rect::from_center_size(center, Vec2::splat(2.0 * radius))).fold(center, |center, wall| {
        let away = center - center.clamp(wall.min, wall.max);
        center + away.normalize_or_zero() * (radius - away.length()).max(0.0)
    })
}

/// How far from `from` to `to`, from 0 to 1, something of this `radius` gets before a wall stops it.
pub(crate) fn first_wall(scene: &Scene, from: Vec2, to: Vec2, radius: f32) -> Option<f32> {
    let entry = |wall: Rect| {
        let [near, far] = [wall.min - radius, wall.max + radius].map(|corner| (corner - from) / (to - from));
        let (enter, leave) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
        (enter <= leave).then_some(enter)
    };
    walls_in(scene, Rect::from_corners(from, to).inflated(radius)).filter_map(entry).reduce(f32::min)
}
