//! The panels around a well.

use fanlight::prelude::*;
use linesweeper_rules::{Block, Board};
use serde::{Deserialize, Serialize};

use super::boards::board;
use crate::{
    blocks::{self, SIDE, WELL, cells},
    style,
};

const HOLD: Rect = cells(-4.0, 0.0, 3.3, 3.3);
const LEVEL: Rect = cells(-4.0, 3.8, 3.3, 2.7);
const LINES: Rect = cells(-4.0, 7.0, 3.3, 2.7);
const NEXT: Rect = cells(10.7, 0.0, 3.3, 12.2);

/// The object that draws the score, the level, the held piece and the previews around a well.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sidebar {
    number: usize,
    board: Board,
    heading: String,
    color: Color,
    /// The points that are displayed, which count up to the true score.
    shown_points: u64,
}

impl Sidebar {
    pub(super) fn new(number: usize, board: Board, heading: String, color: Color) -> Self {
        Self { number, board, heading, color, shown_points: 0 }
    }

    /// Draws an empty panel with a caption, and returns the center of the first item to go in it.
    fn panel(&self, list: &mut DrawList, area: Rect, caption: &str) -> Vec2 {
        list.rounded_rect(area, 10.0, style::GLASS);
        list.rounded_rect(area, 10.0, Paint::outline(2.0, self.color.faded(0.35)));
        list.text_with(caption, vec2(area.center().x, area.min.y + 18.0), &style::bold(18.0, style::FAINT));
        vec2(area.center().x, area.min.y + (area.size().y / 2.0 + 12.0).min(2.05 * SIDE))
    }
}

impl GameObject for Sidebar {
    fn tick(&mut self, context: &mut Context) {
        self.board.clone_from(board(context, self.number));
    }

    fn update(&mut self, _dt: f32) {
        self.shown_points += (self.board.score().points - self.shown_points).div_ceil(6);
    }

    fn draw(&self, list: &mut DrawList) {
        let score = self.board.score();
        let middle = WELL.center().x;
        let heading = style::bold(26.0, self.color.lerp(Color::WHITE, 0.25)).with_anchor(vec2(0.0, 0.5));
        list.text_with(&self.heading, vec2(HOLD.min.x, -2.5 * SIDE), &heading);
        let points = style::bold(40.0, style::TEXT).with_anchor(vec2(1.0, 0.5));
        list.text_with(&self.shown_points.to_string(), vec2(2.0 * middle - HOLD.min.x, -2.5 * SIDE), &points);

        let center = self.panel(list, HOLD, "HOLD");
        if let Some(kind) = self.board.held() {
            let block = if self.board.can_hold() { Block::Of(kind) } else { Block::Garbage };
            blocks::draw_piece(list, kind, center, 0.7, blocks::color(block));
        }

        let first = self.panel(list, NEXT, "NEXT");
        for (index, kind) in self.board.previews().into_iter().enumerate() {
            let scale = if index == 0 { 0.72 } else { 0.6 };
            blocks::draw_piece(
                list,
                kind,
                first + Vec2::Y * index as f32 * 2.22 * SIDE,
                scale,
                blocks::color(Block::Of(kind)),
            );
        }

        for (area, caption, value) in [(LEVEL, "LEVEL", score.level()), (LINES, "LINES", score.lines)] {
            let center = self.panel(list, area, caption);
            list.text_with(&value.to_string(), center, &style::bold(34.0, style::TEXT));
        }
    }

    fn bounds(&self) -> Rect {
        cells(-4.2, -3.5, 18.4, 16.0)
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        // Glyphs are padded to whole pixels.
        self.bounds().inflated(3.0 * units_per_pixel)
    }
}
