//! The banner that announces a win or a loss.

use fanlight::prelude::*;
use linesweeper_rules::Contest;

use super::boards::board;
use crate::{
    blocks::{self, WELL},
    style,
};

/// The banner that unrolls across a well when its game is lost or won.
#[derive(Clone, Debug)]
pub(crate) struct Banner {
    number: usize,
    verdict: Option<(&'static str, Color)>,
    age: f32,
}

impl Banner {
    pub(super) fn new(number: usize) -> Self {
        Self { number, verdict: None, age: 0.0 }
    }
}

impl GameObject for Banner {
    fn tick(&mut self, context: &mut Context) {
        if board(context, self.number).is_over() {
            self.verdict = Some(("TOPPED OUT", style::DANGER));
        } else if context.resource::<Contest>().winner() == Some(self.number) {
            self.verdict = Some(("WINNER!", style::GOLD));
        }
    }

    fn update(&mut self, dt: f32) {
        self.age += if self.verdict.is_some() { dt } else { 0.0 };
    }

    fn draw(&self, list: &mut DrawList) {
        let Some((text, color)) = self.verdict else { return };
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
