use fanlight_render::{DrawList, Rect, glam::Vec2};

use crate::{
    data::reflect,
    scene::GameObject,
    spatial::{
        collision::Collider,
        space::{Space, Space2d},
    },
};

/// A 2D collider on a node, for queries, shadows and physics. See [`FixtureIn`] for its fields and methods.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let floor = Collider::rect(Rect::new(0.0, 300.0, 640.0, 20.0));
/// scene.spawn(Fixture::new(floor).with_friction(0.9));
/// ```
pub type Fixture = FixtureIn<Space2d>;

/// A collider on a node, which draws nothing. Queries find it, it casts shadows from lights, and bodies collide with
/// it.
///
/// In physics, a fixture is part of the nearest `Body` on its node or an ancestor. With no such body, the fixture stays
/// where its node is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct FixtureIn<S: Space> {
    /// The fixture's shape in its node's space, with its collision layers.
    pub collider: S::Collider,
    /// The fixture's mass per square meter, or per cubic meter in 3D. The default is 1.
    pub density: f32,
    /// The coefficient of friction, from 0 for ice to about 1 for rubber. The default is 0.5. A contact uses the lower
    /// value of its two fixtures.
    pub friction: f32,
    /// The restitution: the fraction of their speed that bodies keep as they rebound. The default is 0. A contact uses
    /// the higher value of its two fixtures.
    pub bounce: f32,
    /// Whether the fixture only reports what enters and leaves it, and blocks nothing. A sensor has no mass. The
    /// default is `false`.
    pub is_sensor: bool,
    /// Whether the fixture blocks only what lands on it from above, which is its node's negative y in 2D and positive y
    /// in 3D. The default is `false`.
    pub is_one_way: bool,
}

reflect!(
    Fixture { ..collider, density, friction, bounce, is_sensor, is_one_way },
    blank: Self::new(Collider::circle(Vec2::ZERO, 50.0)),
);

impl<S: Space> FixtureIn<S> {
    /// Creates a solid fixture with this collider.
    pub fn new(collider: S::Collider) -> Self {
        Self { collider, density: 1.0, friction: 0.5, bounce: 0.0, is_sensor: false, is_one_way: false }
    }

    /// Creates a [sensor](Self::is_sensor) with this collider.
    pub fn sensor(collider: S::Collider) -> Self {
        Self { is_sensor: true, ..Self::new(collider) }
    }

    /// Creates a [one-way](Self::is_one_way) platform with this collider.
    pub fn one_way(collider: S::Collider) -> Self {
        Self { is_one_way: true, ..Self::new(collider) }
    }

    /// Returns the fixture with this [`density`](Self::density).
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Returns the fixture with this [`friction`](Self::friction).
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Returns the fixture with this [`bounce`](Self::bounce).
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
