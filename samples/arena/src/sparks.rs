use fanlight::prelude::*;

use crate::style;

const SECONDS: f32 = 0.45;
const THICKNESS: f32 = 2.0;

/// A burst of light that destroys itself.
pub(crate) struct Sparks {
    color: Color,
    radius: f32,
    /// Where each spark ends up.
    ends: Vec<Vec2>,
    /// From 0 to 1.
    age: f32,
}

impl Sparks {
    pub(crate) fn burst(scene: &mut Scene, position: Vec2, color: Color, radius: f32) {
        // A stream of its own: how sparks fly must never change who wins.
        let mut rng = Rng::stream(position.x.to_bits().into(), position.y.to_bits().into());
        let ends =
            (0..4 + radius as usize / 6).map(|_| rng.direction() * rng.range(0.4..1.0) * radius).collect();
        scene.spawn_at(position, Self { color, radius, ends, age: 0.0 });
    }
}

impl GameObject for Sparks {
    fn tick(&mut self, context: &mut Context) {
        if self.age == 1.0 {
            context.destroy_this();
        }
    }

    fn update(&mut self, dt: f32) {
        self.age = (self.age + dt / SECONDS).min(1.0);
    }

    fn draw(&self, list: &mut DrawList) {
        let (spread, color) = (1.0 - (1.0 - self.age).powi(3), self.color.faded(1.0 - self.age));
        list.set_z(style::Z_GLOW);
        list.set_blend(BlendMode::Additive);
        list.circle(Vec2::ZERO, self.radius * spread * 0.7, Paint::outline(3.0, color.faded(0.4)));
        for &end in &self.ends {
            list.capsule(end * spread * (0.5 + self.age / 2.0), end * spread, THICKNESS, color);
        }
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(2.0 * (self.radius + THICKNESS)))
    }
}
