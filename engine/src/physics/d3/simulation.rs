//! The settings of a scene's 3D simulation. The methods and the step are in `shared/simulation.rs`.

use fanlight_render::glam::Vec3;

use super::shared::simulation::Simulation;

/// A scene's 3D physics simulation and its settings. The simulation starts with the scene's first
/// [`Body3d`](super::Body), and costs nothing until then.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// // The gravity of the Moon.
/// scene.physics_mut().gravity = vec3(0.0, -1.6, 0.0);
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Physics {
    /// The acceleration of every dynamic body, in world units a second squared. The default is `(0, -9.8, 0)`, which
    /// is 9.8 meters a second squared downward.
    pub gravity: Vec3,
    /// The number of world units in a meter. 1 by default.
    ///
    /// Masses and tolerances follow from this scale, so that things from about 0.1 to 10 meters across behave well.
    pub meter: f32,
    /// `None` before the scene's first body, and during a step, which takes the simulation out to borrow the scene.
    #[cfg_attr(feature = "saves", serde(with = "super::shared::saved"))]
    pub(super) simulation: Option<Box<Simulation>>,
}
