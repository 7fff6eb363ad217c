//! The small picture of an opponent's well.

use fanlight::{Player, prelude::*};
use linesweeper_rules::{Block, Board, HEIGHT};
use serde::{Deserialize, Serialize};

use super::boards::board;
use crate::{
    blocks::{self, SIDE, WELL},
    style,
};

/// The object that draws an opponent's well, plainly enough to be read when its node is scaled down.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rival {
    number: usize,
    board: Board,
    name: String,
    color: Color,
}

impl Rival {
    pub(super) fn new(number: usize, board: Board, player: Player) -> Self {
        Self { number, board, name: player.name().into(), color: player.color() }
    }
}

impl GameObject for Rival {
    fn tick(&mut self, context: &mut Context) {
        self.board.clone_from(board(context, self.number));
    }

    fn draw(&self, list: &mut DrawList) {
        let board = &self.board;
        let opacity = if self.board.is_over() { 0.3 } else { 1.0 };
        list.rounded_rect(WELL.inflated(12.0), 20.0, style::GLASS);
        list.rounded_rect(WELL.inflated(12.0), 20.0, Paint::outline(7.0, self.color.faded(opacity)));
        list.text_with(
            &self.name,
            vec2(WELL.center().x, -1.7 * SIDE),
            &style::bold(56.0, self.color.faded(opacity)),
        );

        let rows = (0..).zip(board.well().rows());
        let resting =
            rows.flat_map(|(y, row)| (0..).zip(row).filter_map(move |(x, block)| Some(((x, y), (*block)?))));
        let falling = board
            .piece()
            .into_iter()
            .flat_map(|piece| piece.cells().map(|cell| (cell, Block::Of(piece.kind))));
        for (cell, block) in resting.chain(falling).filter(|&((_, y), _)| y < HEIGHT as i32) {
            list.rounded_rect(blocks::area(cell).inflated(-2.0), 4.0, blocks::color(block).faded(opacity));
        }

        let threat = board.garbage().waiting().min(HEIGHT) as f32 * SIDE;
        list.rect(Rect::new(-34.0, WELL.max.y - threat, 16.0, threat), style::DANGER.faded(opacity));
        if board.is_over() {
            list.text_with("OUT", WELL.center(), &style::bold(120.0, style::TEXT));
        }
    }

    fn bounds(&self) -> Rect {
        WELL
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        WELL.inflated(3.0 * SIDE + 3.0 * units_per_pixel)
    }
}
