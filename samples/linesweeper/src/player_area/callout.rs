//! The text that praises a good clear.

use fanlight::prelude::*;
use linesweeper_rules::{Clear, Contest, Event, Spin};
use serde::{Deserialize, Serialize};

use super::boards::board;
use crate::{
    blocks::{self, SIDE, WELL},
    style,
};

const SECONDS: f32 = 1.3;

/// The text over a well that announces a good clear, an attack or a new level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Callout {
    number: usize,
    lines: Vec<(String, Color)>,
    age: f32,
}

impl Callout {
    pub(super) fn new(number: usize) -> Self {
        Self { number, lines: Vec::new(), age: SECONDS }
    }
}

/// Returns the lines of text that a clear deserves, each with its color. A plain single gets none.
fn praise(clear: &Clear) -> impl Iterator<Item = (String, Color)> {
    let spin = match clear.spin {
        Spin::None => None,
        Spin::Mini => Some("MINI T-SPIN"),
        Spin::Full => Some("T-SPIN"),
    };
    let size = ["", "SINGLE", "DOUBLE", "TRIPLE", "CLEAN SWEEP"][clear.lines as usize];

    let lines = [
        clear.is_back_to_back.then(|| ("BACK TO BACK".into(), style::GOLD)),
        spin.map(|spin| (spin.into(), Color::hex(0xd9a6ff))),
        (clear.lines > u32::from(spin.is_none())).then(|| (size.into(), style::TEXT)),
        (clear.combo > 0).then(|| (format!("COMBO {}", clear.combo), Color::hex(0x7dffa8))),
    ];
    lines.into_iter().flatten()
}

impl GameObject for Callout {
    fn tick(&mut self, context: &mut Context) {
        let mut lines = Vec::new();
        for event in board(context, self.number).events() {
            match event {
                Event::Locked(_, clear, _) => lines.extend(praise(clear)),
                Event::Promoted(level) => lines.push((format!("LEVEL {level}"), style::GOLD)),
                Event::Attacked(sent) if context.resource::<Contest>().boards().len() > 1 => {
                    lines.push((format!("{sent} sent"), style::DANGER));
                }
                _ => {}
            }
        }

        if !lines.is_empty() {
            self.lines = lines;
            self.age = 0.0;
        }
    }

    fn update(&mut self, dt: f32) {
        self.age = (self.age + dt).min(SECONDS);
    }

    fn draw(&self, list: &mut DrawList) {
        let opacity = (SECONDS - self.age) * 3.0;
        let top = (5.0 - style::ease(self.age * 2.0)) * SIDE;
        for (index, (text, color)) in self.lines.iter().enumerate().filter(|_| opacity > 0.0) {
            let style = style::bold(34.0, color.faded(opacity))
                .with_shadow(vec2(0.0, 3.0), Color::BLACK.faded(opacity));
            list.text_with(text, vec2(WELL.center().x, top + index as f32 * 40.0), &style);
        }
    }

    fn bounds(&self) -> Rect {
        blocks::cells(-1.0, 0.0, 12.0, 16.0)
    }
}
