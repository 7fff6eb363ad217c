//! The animated background.

use fanlight::prelude::*;
use linesweeper_rules::Kind;
use serde::{Deserialize, Serialize};

use crate::{blocks, style};

/// The distance that the wallpaper reaches each way, in world units, which fills a pane of any likely shape.
pub(crate) const REACH: f32 = 4000.0;
/// The size of the area through which the pieces sink.
const FIELD: Vec2 = vec2(2200.0, 1500.0);
const PIECES: usize = 34;

/// A background: a glow, and faint pieces that sink through it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wallpaper {
    glow: Fill,
    color: Color,
    seed: u64,
    time: f32,
}

impl Wallpaper {
    pub(crate) fn new(color: Color, seed: u64) -> Self {
        let shades = [0.3, 0.17, 0.08, 0.02].map(|share| style::NIGHT.lerp(color, share));
        Self { glow: Fill::radial(Vec2::ZERO, 1100.0, shades), color, seed, time: 0.0 }
    }
}

impl GameObject for Wallpaper {
    fn update(&mut self, dt: f32) {
        self.time += dt;
    }

    fn draw(&self, list: &mut DrawList) {
        list.set_z(-1);
        list.pattern(self.bounds(), &self.glow);

        // The same seed gives the same pieces in every frame, so nothing needs to be stored.
        let mut rng = Rng::new(self.seed);
        for index in 0..PIECES {
            let start = vec2((index as f32 + rng.fraction()) / PIECES as f32, rng.fraction());
            let nearness = rng.fraction();
            let place = vec2(start.x, (start.y + self.time * (0.004 + 0.01 * nearness)).fract());
            let kind = Kind::ALL[index % 7];
            let turn = rng.range(0.0..6.3) + self.time * rng.range(-0.15..0.15);

            // Each piece fades in at the top and out at the bottom.
            let opacity = (0.05 + 0.06 * nearness) * (place.y.min(1.0 - place.y) * 8.0).min(1.0);
            list.scoped(|list| {
                list.translate((place - 0.5) * FIELD);
                list.rotate(turn);
                blocks::draw_piece(list, kind, Vec2::ZERO, 0.7 + nearness, self.color.faded(opacity));
            });
        }
    }

    fn bounds(&self) -> Rect {
        Rect::default().inflated(REACH)
    }
}
