//! The objects of the 2D scenes. They are written as a game would write them.

use fanlight::prelude::*;

use crate::scenario::{SPRITE, bounce};

/// A sprite that keeps its own position.
pub(crate) struct Dot {
    pub(crate) texture: Texture,
    pub(crate) center: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) world_side: f32,
    pub(crate) tint: Color,
}

impl GameObject for Dot {
    fn update(&mut self, dt: f32) {
        bounce(&mut self.center, &mut self.velocity, self.world_side, dt);
    }

    fn draw(&self, list: &mut DrawList) {
        list.sprite_with(&self.texture, self.center, &SpriteStyle::new().with_tint(self.tint));
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.center, Vec2::splat(SPRITE))
    }
}

/// A [`Dot`] whose cull bounds leave room for an outline of two pixels, at any zoom.
pub(crate) struct Padded(pub(crate) Dot);

impl GameObject for Padded {
    fn update(&mut self, dt: f32) {
        self.0.update(dt);
    }

    fn draw(&self, list: &mut DrawList) {
        self.0.draw(list);
    }

    fn bounds(&self) -> Rect {
        self.0.bounds()
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated(2.0 * units_per_pixel)
    }
}

/// A component that moves the node of a stock sprite.
pub(crate) struct Drift {
    pub(crate) velocity: Vec2,
    pub(crate) world_side: f32,
}

impl Component for Drift {
    fn tick(&mut self, context: &mut Context) {
        let mut center = context.this().position();
        bounce(&mut center, &mut self.velocity, self.world_side, context.dt());
        context.this_mut().set_position(center);
    }
}

/// A component that rotates its node, and so the node's subtree.
pub(crate) struct Spin {
    pub(crate) radians_per_second: f32,
}

impl Component for Spin {
    fn tick(&mut self, context: &mut Context) {
        let angle = self.radians_per_second * context.dt();
        context.this_mut().rotate(angle);
    }
}
