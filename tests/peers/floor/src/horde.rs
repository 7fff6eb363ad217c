//! The simulation of `stress horde` with no engine, on one thread. A uniform grid finds each enemy's neighbors, and
//! bullets step through the cells of the tile map. Nothing is drawn.

use std::{fmt::Write, hint::black_box, time::Instant};

use workload::{DT, Scenario, WARM_UP_FRAMES, splitmix};

const TILE: f32 = 16.0;
const PLAYERS: usize = 4;
const BULLETS: u32 = 1000;
const LABELS: usize = 500;
const ENEMY_SPEED: f32 = 30.0;
const PERSONAL_SPACE: f32 = 12.0;
const BULLET_SPEED: f32 = 600.0;
const TICKS_PER_TEXT: usize = 30;

type Point = [f32; 2];

/// The enemies, sorted by square cells whose side is [`PERSONAL_SPACE`].
struct UniformGrid {
    across: usize,
    /// The position in `entries` at which each cell starts.
    starts: Vec<u32>,
    entries: Vec<(Point, u32)>,
}

impl UniformGrid {
    fn new(side: f32) -> Self {
        let across = (side / PERSONAL_SPACE) as usize + 1;
        Self { across, starts: vec![0; across * across + 1], entries: Vec::new() }
    }

    fn cell(&self, point: Point) -> [usize; 2] {
        point.map(|along| ((along / PERSONAL_SPACE) as usize).min(self.across - 1))
    }

    /// A counting sort.
    fn fill(&mut self, points: &[Point]) {
        self.starts.fill(0);
        for &point in points {
            let [x, y] = self.cell(point);
            self.starts[y * self.across + x] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }

        self.entries.resize(points.len(), Default::default());
        for (id, &point) in (0..).zip(points) {
            let [x, y] = self.cell(point);
            let start = &mut self.starts[y * self.across + x];
            *start -= 1;
            self.entries[*start as usize] = (point, id);
        }
    }

    fn for_each_near(&self, point: Point, mut visit: impl FnMut(usize)) {
        let [x, y] = self.cell(point);
        let last = self.across - 1;
        for row in y.saturating_sub(1)..=(y + 1).min(last) {
            let from = self.starts[row * self.across + x.saturating_sub(1)] as usize;
            let to = self.starts[row * self.across + (x + 1).min(last) + 1] as usize;
            for &(other, id) in &self.entries[from..to] {
                if between(point, other).iter().all(|apart| apart.abs() <= PERSONAL_SPACE) {
                    visit(id as usize);
                }
            }
        }
    }
}

struct Walls {
    across: u32,
    is_solid: Vec<bool>,
}

impl Walls {
    fn new(side: f32) -> Self {
        let across = (side / TILE) as u32;
        let is_solid = |index: u32| {
            let [x, y] = [index % across, index / across];
            x.min(y) == 0
                || x.max(y) == across - 1
                || splitmix(u64::from(y / 2 * across + x / 2)).is_multiple_of(10)
        };
        Self { across, is_solid: (0..across * across).map(is_solid).collect() }
    }

    /// Whether a segment that is shorter than a tile enters a solid tile. It can cross at most three.
    fn block(&self, from: Point, to: Point) -> bool {
        let [start, end] = [from, to].map(|point| point.map(|along| (along / TILE) as u32));
        let crossing =
            |axis: usize| (start[axis].max(end[axis]) as f32 * TILE - from[axis]) / (to[axis] - from[axis]);
        let middle = if crossing(0) < crossing(1) { [end[0], start[1]] } else { [start[0], end[1]] };
        [start, middle, end].iter().any(|[x, y]| self.is_solid[(y * self.across + x) as usize])
    }
}

fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

fn length_squared([x, y]: Point) -> f32 {
    x * x + y * y
}

fn plus_scaled(point: Point, offset: Point, scale: f32) -> Point {
    [point[0] + offset[0] * scale, point[1] + offset[1] * scale]
}

fn with_length(vector: Point, length: f32) -> Point {
    plus_scaled([0.0; 2], vector, length / length_squared(vector).sqrt().max(f32::MIN_POSITIVE))
}

fn move_enemies(enemies: &mut [Point], grid: &UniformGrid, players: [Point; PLAYERS]) {
    for id in 0..enemies.len() {
        let center = enemies[id];
        let offsets = players.map(|player| between(center, player));
        let nearest = offsets.into_iter().min_by(|&a, &b| length_squared(a).total_cmp(&length_squared(b)));
        let mut heading = with_length(nearest.unwrap_or_default(), 1.0);

        // An enemy finds itself too, at an offset of zero.
        grid.for_each_near(center, |neighbor| {
            let away = between(enemies[neighbor], center);
            heading = plus_scaled(heading, away, PERSONAL_SPACE / (length_squared(away) + 1.0));
        });
        enemies[id] =
            plus_scaled(center, heading, ENEMY_SPEED * DT / length_squared(heading).sqrt().max(1.0));
    }
}

/// Returns the milliseconds of each tick after the warm-up.
pub fn run(scenario: Scenario, frames: u32) -> Vec<f64> {
    let mut enemies = Vec::from_iter((0..scenario.objects).map(|id| scenario.object(id).centre));
    let bullet = |id: u32| {
        let velocity = with_length(scenario.object(id).velocity.unwrap_or_default(), BULLET_SPEED);
        (scenario.camera(id % PLAYERS as u32, 0), velocity)
    };
    let mut bullets = Vec::from_iter((0..BULLETS).map(bullet));
    let mut labels = vec![String::new(); LABELS];
    let mut grid = UniformGrid::new(scenario.side);
    let walls = Walls::new(scenario.side);

    let mut tick_ms = Vec::new();
    for tick in 0..WARM_UP_FRAMES + frames {
        let start = Instant::now();
        let players: [Point; PLAYERS] = std::array::from_fn(|player| scenario.camera(player as u32, tick));

        grid.fill(&enemies);
        move_enemies(&mut enemies, &grid, players);

        for (id, (center, velocity)) in bullets.iter_mut().enumerate() {
            let next = plus_scaled(*center, *velocity, DT);
            *center = if walls.block(*center, next) { players[id % PLAYERS] } else { next };
        }

        for (number, text) in
            (0..).zip(&mut labels).skip(tick as usize % TICKS_PER_TEXT).step_by(TICKS_PER_TEXT)
        {
            text.clear();
            _ = write!(text, "{}", splitmix(u64::from(tick) + number) % 1000);
        }

        black_box((&enemies, &bullets, &labels));
        tick_ms.push(start.elapsed().as_secs_f64() * 1e3);
    }
    tick_ms.split_off(WARM_UP_FRAMES as usize)
}
