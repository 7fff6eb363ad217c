//! The `horde` scene: a whole game's logic, in which every object asks the scene a question in every tick.
//!
//! `tests/peers/floor` has the same simulation without an engine.

use fanlight::{MapObject, MapShape, prelude::*};

use crate::scenario::{SPRITE, Scenario, disc_pixel, splitmix};

const WALLS: Layers = Layers::only(1);
const TILE: f32 = 16.0;
const PLAYERS: usize = 4;
const BULLETS: u32 = 1000;
const LABELS: u32 = 500;
const LIGHTS: u32 = 50;

/// An enemy's top speed, in units a second.
const ENEMY_SPEED: f32 = 30.0;
/// An enemy steers away from the enemies whose centers are within this distance along both axes.
const PERSONAL_SPACE: f32 = 12.0;
const BULLET_SPEED: f32 = 600.0;
/// Each label's text changes once in this many ticks.
const TICKS_PER_TEXT: u64 = 30;

/// The position of each player in this tick.
struct Targets([Vec2; PLAYERS]);

/// Steers away from its neighbors and toward the nearest player.
struct Enemy {
    texture: Texture,
    center: Vec2,
    velocity: Vec2,
    tint: Color,
}

impl GameObject for Enemy {
    fn tick(&mut self, context: &mut Context) {
        let Targets(players) = context.resource();
        let offsets = players.map(|player| player - self.center);
        let nearest = offsets.into_iter().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let mut heading = nearest.unwrap_or_default().normalize_or_zero();

        // The query finds boxes, so the area is smaller by half a sprite on each side.
        let area = Rect::from_center_size(self.center, Vec2::splat(2.0 * PERSONAL_SPACE - SPRITE));
        for neighbor in context.query::<Enemy>().overlapping(area) {
            // The running object is not found by its own handle.
            if let Some(neighbor) = context.get(neighbor) {
                let away = self.center - neighbor.center;
                heading += away * (PERSONAL_SPACE / (away.length_squared() + 1.0));
            }
        }
        self.velocity = heading.clamp_length_max(1.0) * ENEMY_SPEED;
    }

    fn update(&mut self, dt: f32) {
        self.center += self.velocity * dt;
    }

    fn draw(&self, list: &mut DrawList) {
        list.sprite_with(&self.texture, self.center, &SpriteStyle::new().with_tint(self.tint));
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.center, Vec2::splat(SPRITE))
    }
}

/// Flies until it hits a wall, and then starts again from its player.
struct Bullet {
    player: usize,
    center: Vec2,
    velocity: Vec2,
}

impl GameObject for Bullet {
    fn tick(&mut self, context: &mut Context) {
        let next = self.center + self.velocity * context.dt();
        let is_blocked = !context.query::<Fixture>().cast_ray(self.center, next).is_empty();
        self.center = if is_blocked { context.resource::<Targets>().0[self.player] } else { next };
    }

    fn draw(&self, list: &mut DrawList) {
        list.circle(self.center, 1.5, Color::WHITE);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.center, Vec2::splat(3.0))
    }
}

/// Fills the scene with the walls, the enemies, the bullets, the labels and the lights.
pub(crate) fn populate(game: &mut Game, scenario: Scenario) -> GameResult {
    let players = move |tick| Targets(std::array::from_fn(|player| scenario.camera(player, tick)));
    let scene = &mut game.scene;
    scene.resources.insert(players(0));
    scene.spawn(walls(scenario.side)?);

    let texture = Texture::new(Image::from_fn(UVec2::splat(SPRITE as u32), disc_pixel)?);
    for index in 0..scenario.objects {
        let start = scenario.start(index);
        scene.spawn(Enemy {
            texture: texture.clone(),
            center: start.center,
            velocity: Vec2::ZERO,
            tint: start.tint,
        });
    }

    for index in 0..BULLETS {
        let player = index as usize % PLAYERS;
        let velocity = Scenario::velocity(index).normalize() * BULLET_SPEED;
        scene.spawn(Bullet { player, center: scenario.camera(player, 0), velocity });
    }

    let place = |index| scenario.start(scenario.objects + index).center;
    let label = |index| scene.spawn_at(place(index), Label::new("0", TextStyle::new(12.0, Color::WHITE)));
    let labels = Vec::from_iter((0..LABELS).map(label));

    let lamp = LightStyle::point(160.0, Color::rgb(255, 220, 170)).with_shadows(WALLS);
    for index in LABELS..LABELS + LIGHTS {
        scene.spawn_at(place(index), Light::new(lamp));
    }
    scene.spawn(AmbientLight::new(Color::rgb(110, 110, 140)));

    game.add_step(Phase::Step, move |game| {
        let tick = game.ticks();
        *game.scene.resource_mut() = players(tick);

        let due = (0..).zip(&labels).skip((tick % TICKS_PER_TEXT) as usize).step_by(TICKS_PER_TEXT as usize);
        for (number, &label) in due {
            if let Some(label) = game.scene.get_mut(label) {
                label.set_text((splitmix(tick + number) % 1000).to_string());
            }
        }
    });
    Ok(())
}

/// A solid tile map: a border, and pillars of two by two tiles on a tenth of the floor.
fn walls(side: f32) -> GameResult<TileMap> {
    let brick = Image::from_fn(UVec2::splat(TILE as u32), |_, _| Color::rgb(90, 80, 70))?;
    let mut tileset = Tileset::from_grid(&Texture::new(brick), UVec2::splat(TILE as u32));
    let shape = MapObject::new(MapShape::Rect(Rect::new(0.0, 0.0, TILE, TILE)));
    tileset.get_mut(0).ok_or("the tileset is empty")?.shapes.push(shape);

    let mut map = TileMap::new(tileset, Grid::orthogonal(Vec2::splat(TILE))).with_fixtures(WALLS);
    let cells = (side / TILE) as u32;
    for cell in (0..cells * cells).map(|index| uvec2(index % cells, index / cells)) {
        let is_border = cell.min_element() == 0 || cell.max_element() == cells - 1;
        if is_border || splitmix(u64::from(cell.y / 2 * cells + cell.x / 2)).is_multiple_of(10) {
            map.set(cell.as_ivec2(), Tile::new(0));
        }
    }
    Ok(map)
}
