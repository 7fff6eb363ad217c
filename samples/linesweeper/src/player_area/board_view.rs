//! The drawing of a player's own well.

use fanlight::prelude::*;
use linesweeper_rules::{Block, Board, Event, HEIGHT, LOCK_DELAY, Piece, WIDTH};
use serde::{Deserialize, Serialize};

use super::boards::board;
use crate::{
    blocks::{self, SIDE, WELL},
    style,
};

/// The number of rows drawn: those of the well, and the two above it where pieces spawn.
const ROWS: usize = HEIGHT + 2;
/// The width of the well's rim.
const RIM: f32 = 5.0;
/// The width of the garbage meter.
const METER: f32 = 11.0;
/// How far the well dips under a hard drop.
const DIP: f32 = 7.0;
/// The height of the stack, in rows, at which the rim flashes red.
const DANGEROUS: usize = 16;

/// The object that draws a well: its blocks, the falling piece, the ghost and the garbage meter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BoardView {
    number: usize,
    board: Board,
    color: Color,
    /// For each row, how many cells above its true place it is drawn while it slides there.
    lifts: [f32; ROWS],
    /// The strength of the dip, which falls from 1 to 0 after a hard drop.
    dip: f32,
    time: f32,
    /// Seconds since the game was lost.
    lost_for: f32,
}

impl BoardView {
    pub(super) fn new(number: usize, board: Board, color: Color) -> Self {
        Self { number, board, color, lifts: [0.0; ROWS], dip: 0.0, time: 0.0, lost_for: 0.0 }
    }

    fn draw_frame(&self, list: &mut DrawList) {
        let is_in_danger = self.board.well().height() >= DANGEROUS && !self.board.is_over();
        let alarm = if is_in_danger { 0.65 + 0.35 * (self.time * 9.0).sin() } else { 0.0 };
        let rim = self.color.lerp(style::DANGER, alarm);

        list.rounded_rect(WELL.inflated(RIM + 4.0), 14.0, rim.faded(0.18));
        list.rounded_rect(WELL.inflated(RIM), 10.0, style::GLASS);
        list.rounded_rect(WELL.inflated(RIM), 10.0, Paint::outline(3.0, rim));
        for (x, y) in (1..WIDTH).flat_map(|x| (1..HEIGHT).map(move |y| (x, y))) {
            list.circle(vec2(x as f32, y as f32) * SIDE, 1.6, Color::WHITE.faded(0.11));
        }
    }

    fn draw_stack(&self, list: &mut DrawList) {
        list.clip(Rect { min: vec2(0.0, -2.0 * SIDE), ..WELL });
        for (y, (row, lift)) in self.board.well().rows().iter().zip(self.lifts).enumerate() {
            // A lost game turns to stone from the floor up.
            let is_stone = self.lost_for * 30.0 > y as f32;
            for (x, block) in row.iter().enumerate() {
                let Some(block) = *block else { continue };
                let color = blocks::color(if is_stone { Block::Garbage } else { block });
                let area = blocks::area((x as i32, y as i32)).translated(Vec2::NEG_Y * lift * SIDE);
                blocks::draw(list, area, color.faded(if y >= HEIGHT || is_stone { 0.5 } else { 1.0 }));
            }
        }

        if let Some((piece, ghost)) = self.board.piece().zip(self.board.ghost()) {
            self.draw_piece(list, piece, ghost);
        }
    }

    fn draw_piece(&self, list: &mut DrawList, piece: Piece, ghost: Piece) {
        let color = blocks::color(Block::Of(piece.kind));
        for area in ghost.cells().map(blocks::area) {
            list.rounded_rect(area.inflated(-2.0), 5.0, color.faded(0.14));
            list.rounded_rect(area.inflated(-2.0), 5.0, Paint::outline(2.0, color.faded(0.7)));
        }

        // The piece turns paler as its lock delay runs out.
        let color = color.lerp(Color::WHITE, 0.08 + 0.55 * self.board.lain_for() as f32 / LOCK_DELAY as f32);
        for cell in piece.cells() {
            blocks::draw(list, blocks::area(cell), color);
        }
    }

    fn draw_meter(&self, list: &mut DrawList) {
        let garbage = self.board.garbage();
        for line in 0..garbage.waiting().min(HEIGHT) {
            let color = if line < garbage.due() {
                style::DANGER.lerp(Color::WHITE, 0.2 + 0.2 * (self.time * 16.0).sin())
            } else {
                style::GOLD
            };
            let top = blocks::area((0, line as i32)).min.y;
            list.rounded_rect(Rect::new(-RIM - METER - 3.0, top + 1.5, METER, SIDE - 3.0), 3.0, color);
        }
    }
}

impl GameObject for BoardView {
    fn tick(&mut self, context: &mut Context) {
        self.board.clone_from(board(context, self.number));
        for event in self.board.events() {
            match event {
                Event::Slammed(..) => self.dip = 1.0,
                Event::Raised(lines) => self.lifts = [-(*lines as f32); ROWS],
                Event::Locked(.., rows) => {
                    // The rules have moved the rows down already, so each starts out drawn where it was.
                    for (below, (y, _)) in rows.iter().enumerate() {
                        for lift in self.lifts.iter_mut().skip(y - below) {
                            *lift += 1.0;
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn update(&mut self, dt: f32) {
        self.time += dt;
        self.lost_for += if self.board.is_over() { dt } else { 0.0 };
        self.dip = (self.dip - dt * 6.0).max(0.0);
        for lift in &mut self.lifts {
            *lift -= lift.signum() * lift.abs().min((4.0 + 14.0 * lift.abs()) * dt);
        }
    }

    fn draw(&self, list: &mut DrawList) {
        list.translate(Vec2::Y * DIP * self.dip * self.dip);
        self.draw_frame(list);
        self.draw_meter(list);
        self.draw_stack(list);
    }

    fn bounds(&self) -> Rect {
        WELL
    }

    fn cull_bounds(&self, _units_per_pixel: f32) -> Rect {
        WELL.inflated(2.0 * SIDE)
    }
}
