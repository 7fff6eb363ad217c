use fanlight_render::{DrawList, Rect, glam::Vec2};

use crate::{
    data::reflect,
    scene::GameObject,
    spatial::{
        collision::Collider,
        space::{Space, Space2d},
    },
};

/// A 2D collider on a node.
pub type Fixture = FixtureIn<Space2d>;

/// A collider on a node, with nothing to draw. Queries find it, lights cast shadows from it, and bodies bump into it.
///
/// In physics it is part of the nearest `Body` on its node or above. With none, it stays where its node is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FixtureIn<S: Space> {
    /// Its shape and its layers.
    pub collider: S::Collider,
    /// The mass of a square meter of it, or in 3D of a cubic one: 1 by default.
    pub density: f32,
    /// From 0 for ice to about 1 for rubber: 0.5 by default. Two that touch have the lower of theirs.
    pub friction: f32,
    /// The share of their speed that things keep as they rebound: 0 by default. Two that meet have the higher.
    pub bounce: f32,
    /// Whether it only reports what enters and leaves it. A sensor weighs nothing.
    pub is_sensor: bool,
    /// Whether it stops only what comes down on it from above its node: from negative y in 2D, and from y in 3D.
    pub is_one_way: bool,
}

reflect!(
    Fixture { ..collider, density, friction, bounce, is_sensor, is_one_way },
    blank: Self::new(Collider::circle(Vec2::ZERO, 50.0)),
);

impl<S: Space> FixtureIn<S> {
    /// A solid one of this shape.
    pub fn new(collider: S::Collider) -> Self {
        Self { collider, density: 1.0, friction: 0.5, bounce: 0.0, is_sensor: false, is_one_way: false }
    }

    /// A [sensor](Self::is_sensor) of this shape.
    pub fn sensor(collider: S::Collider) -> Self {
        Self { is_sensor: true, ..Self::new(collider) }
    }

    /// A [one-way](Self::is_one_way) platform of this shape.
    pub fn one_way(collider: S::Collider) -> Self {
        Self { is_one_way: true, ..Self::new(collider) }
    }

    /// With this [`density`](Self::density).
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// With this [`friction`](Self::friction).
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// With this [`bounce`](Self::bounce).
    #[must_use]
    pub fn with_bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }
}

impl GameObject for Fixture {
    fn draw(&self, _: &mut DrawList) {}

    fn bounds(&self) -> Rect {
        self.collider.bounds()
    }

    fn collider(&self) -> Option<Collider> {
        Some(self.collider.clone())
    }
}
