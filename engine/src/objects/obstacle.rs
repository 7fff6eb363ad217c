use fanlight_render::{DrawList, Rect};

use crate::{Collider, GameObject, Layers, NodeId, Scene};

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

    /// Puts one on `node` for each collider, asleep and on these layers.
    pub fn attach_all(
        scene: &mut Scene,
        node: NodeId,
        colliders: impl IntoIterator<Item = Collider>,
        layers: Layers,
    ) {
        for collider in colliders {
            let obstacle = scene.attach(node, Self::new(collider.with_layers(layers)));
            obstacle.into_iter().for_each(|obstacle| scene.sleep(obstacle));
        }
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
