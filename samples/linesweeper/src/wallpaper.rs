use fanlight::prelude::*;
use linesweeper_rules::Kind;

use crate::{blocks, style};

/// It reaches this far each way, which fills a pane of any likely shape.
pub(crate) const REACH: f32 = 4000.0;
/// Pieces sink through a field of this size.
const FIELD: Vec2 = vec2(2200.0, 1500.0);
const PIECES: usize = 34;

/// A glow, and faint pieces that sink through it.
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
        let mut rng = Rng::new(self.seed);
        for index in 0..PIECES {
            let (start, nearness) =
                (vec2((index as f32 + rng.fraction()) / PIECES as f32, rng.fraction()), rng.fraction());
            let place = vec2(start.x, (start.y + self.time * (0.004 + 0.01 * nearness)).fract());
            let (kind, turn) =
                (Kind::ALL[index % 7], rng.range(0.0..6.3) + self.time * rng.range(-0.15..0.15));
            // Each fades in at the top and out at the bottom.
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
