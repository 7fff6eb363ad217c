//! The banner that announces a win or a loss.

use fanlight::prelude::*;
use linesweeper_rules::Contest;
use serde::{Deserialize, Serialize};

use super::boards::board;
use crate::{
    blocks::{self, WELL},
    style,
};

/// The banner that unrolls across a well when its game is lost or won.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Banner {
    number: usize,
    /// Whether the game has been won, once it has ended.
    has_won: Option<bool>,
    age: f32,
}

impl Banner {
    pub(super) fn new(number: usize) -> Self {
        Self { number, has_won: None, age: 0.0 }
    }
}

impl GameObject for Banner {
    fn tick(&mut self, context: &mut Context) {
        if board(context, self.number).is_over() {
            self.has_won = Some(false);
        } else if context.resource::<Contest>().winner() == Some(self.number) {
            self.has_won = Some(true);
        }
    }

    fn update(&mut self, dt: f32) {
        self.age += if self.has_won.is_some() { dt } else { 0.0 };
    }

    fn draw(&self, list: &mut DrawList) {
        let Some(has_won) = self.has_won else { return };
        let (text, color) = if has_won { ("WINNER!", style::GOLD) } else { ("TOPPED OUT", style::DANGER) };
        let band = Rect::from_center_size(
            WELL.center(),
            self.bounds().size() * vec2(style::ease(self.age * 2.5), 1.0),
        );
        list.rounded_rect(band, 12.0, color);
        list.clip(band);
        list.text_with(text, WELL.center(), &style::bold(52.0, style::NIGHT));
    }

    fn bounds(&self) -> Rect {
        blocks::cells(-0.8, 8.6, 11.6, 2.8)
    }
}
