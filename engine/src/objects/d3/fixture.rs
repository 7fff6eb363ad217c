use fanlight_render::{
    d3::{Aabb, DrawList3d},
    glam::Vec3,
};

use crate::{
    data::reflect,
    objects::fixture::FixtureIn,
    scene::GameObject3d,
    spatial::{collision::Collider3d, space::Space3d},
};

/// A 3D collider on a node, for queries and physics. See [`FixtureIn`] for its fields and methods.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// scene.spawn(Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 0.5)).with_bounce(0.8));
/// ```
pub type Fixture3d = FixtureIn<Space3d>;

reflect!(
    Fixture3d { ..collider, density, friction, bounce, is_sensor, is_one_way },
    blank: Self::new(Collider3d::sphere(Vec3::ZERO, 0.5)),
);

impl GameObject3d for Fixture3d {
    fn draw(&self, _: &mut DrawList3d) {}

    fn bounds(&self) -> Aabb {
        self.collider.bounds()
    }

    fn collider(&self) -> Option<Collider3d> {
        Some(self.collider.clone())
    }
}
