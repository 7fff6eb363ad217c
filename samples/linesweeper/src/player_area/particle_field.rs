//! The particles around a well.

use fanlight::prelude::*;
use linesweeper_rules::{Block, Board, Event, HEIGHT, Piece, Row};
use serde::{Deserialize, Serialize};

use super::boards::board;
use crate::blocks::{self, SIDE, WELL};

const GRAVITY: f32 = 1500.0;
/// The area outside which no particle is drawn.
const FIELD: Rect = blocks::cells(-16.0, -26.0, 42.0, 64.0);

/// The object that draws dust where a piece locks, chips where lines clear, and rubble when the game is lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ParticleField {
    number: usize,
    rng: Rng,
    chips: Vec<Chip>,
    glows: Vec<Glow>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Chip {
    position: Vec2,
    velocity: Vec2,
    size: f32,
    color: Color,
    seconds_left: f32,
}

/// A patch of light that fades.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Glow {
    area: Rect,
    color: Color,
    /// The glow's remaining life, which falls from at most 1 to 0.
    life: f32,
}

impl ParticleField {
    pub(super) fn new(number: usize) -> Self {
        Self { number, rng: Rng::new(number as u64), chips: Vec::new(), glows: Vec::new() }
    }

    /// Throws `count` chips from random points in `area`.
    fn scatter(&mut self, area: Rect, color: Color, count: usize, size: f32, speed: f32) {
        for _ in 0..count {
            let rng = &mut self.rng;
            let position = area.min + area.size() * vec2(rng.fraction(), rng.fraction());
            let velocity = (rng.direction() * rng.fraction() - Vec2::Y * 0.7) * speed;
            let seconds_left = rng.range(0.6..1.0) * (0.2 + speed / 600.0);
            self.chips.push(Chip {
                position,
                velocity,
                size: size * rng.range(0.5..1.0),
                color,
                seconds_left,
            });
        }
    }

    /// Throws `count` chips from each block of row `y`.
    fn shatter(&mut self, y: usize, row: &Row, count: usize, speed: f32) {
        for (x, block) in (0..).zip(row).filter_map(|(x, block)| Some((x, (*block)?))) {
            self.scatter(blocks::area((x, y as i32)), blocks::color(block), count, 13.0, speed);
        }
    }

    /// Adds the trail of a piece that was hard dropped by `rows` rows.
    fn streak(&mut self, piece: Piece, rows: u32) {
        let color = blocks::color(Block::Of(piece.kind)).faded(0.13);
        for area in piece.cells().map(blocks::area) {
            let top = (area.min.y - rows as f32 * SIDE).max(0.0).min(area.min.y);
            self.glows.push(Glow { area: Rect { min: area.min.with_y(top), ..area }, color, life: 0.8 });
        }
    }

    fn show(&mut self, event: &Event, board: &Board) {
        match event {
            Event::Slammed(piece, rows) => self.streak(*piece, *rows),
            Event::Locked(piece, _, rows) if rows.is_empty() => {
                for area in piece.cells().map(blocks::area) {
                    self.glows.push(Glow { area, color: Color::WHITE.faded(0.5), life: 0.8 });
                    self.scatter(area, Color::WHITE.faded(0.8), 2, 5.0, 130.0);
                }
            }
            Event::Locked(.., rows) => {
                for (y, row) in rows {
                    let area = blocks::area((0, *y as i32));
                    self.glows.push(Glow {
                        area: Rect { max: area.max.with_x(WELL.max.x), ..area },
                        color: Color::WHITE,
                        life: 1.0,
                    });
                    self.shatter(*y, row, 3, 240.0 + 60.0 * rows.len() as f32);
                }
            }
            Event::ToppedOut => {
                for (y, row) in board.well().rows()[..HEIGHT].iter().enumerate() {
                    self.shatter(y, row, 2, 620.0);
                }
            }
            _ => {}
        }
    }
}

impl GameObject for ParticleField {
    fn tick(&mut self, context: &mut Context) {
        let board = board(context, self.number);
        for event in board.events().iter() {
            self.show(event, board);
        }
    }

    fn update(&mut self, dt: f32) {
        self.chips.retain_mut(|chip| {
            chip.velocity.y += GRAVITY * dt;
            chip.position += chip.velocity * dt;
            chip.seconds_left -= dt;
            chip.seconds_left > 0.0 && FIELD.inflated(-SIDE).contains(chip.position)
        });

        self.glows.retain_mut(|glow| {
            glow.life -= dt * 4.0;
            glow.life > 0.0
        });
    }

    fn draw(&self, list: &mut DrawList) {
        for chip in &self.chips {
            let size = chip.size * (chip.seconds_left * 4.0).min(1.0);
            list.rounded_rect(
                Rect::from_center_size(chip.position, Vec2::splat(size)),
                size * 0.25,
                chip.color,
            );
        }

        list.set_blend(BlendMode::Additive);
        for glow in &self.glows {
            list.rounded_rect(glow.area, 5.0, glow.color.faded(glow.life * glow.life));
        }
    }

    fn bounds(&self) -> Rect {
        FIELD
    }
}
