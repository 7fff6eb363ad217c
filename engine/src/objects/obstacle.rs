use fanlight_render::{DrawList, Rect};

use crate::{Collider, GameObject};

/// A collider with nothing to draw: a wall or a trigger for queries to find, and for lights to cast shadows from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its shape and its layers.
    pub collider: Collider,
}

impl Obstacle {
    /// One of this shape.
    pub fn new(collider: Collider) -> Self {
        Self { collider }
    }
}

impl GameObject for Obstacle {
    fn update(&mut self, _: f32) {}

    fn draw(&self, _: &mut DrawList) {}

    fn bounds(&self) -> Rect {
        self.collider.bounds()
    }

    fn collider(&self) -> Option<Collider> {
        Some(self.collider.clone())
    }
}
