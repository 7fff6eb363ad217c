//! The settings of a scene's 2D simulation. The methods and the step are in `shared/simulation.rs`.

use fanlight_render::glam::Vec2;

use super::shared::simulation::Simulation;

/// A scene's 2D physics simulation and its settings. The simulation starts with the scene's first
/// [`Body`](super::Body), and costs nothing until then.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// // A top-down game in which a tile of 16 units is a meter across.
/// let physics = scene.physics_mut();
/// physics.gravity = Vec2::ZERO;
/// physics.meter = 16.0;
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Physics {
    /// The acceleration of every dynamic body, in world units a second squared. The default is `(0, 980)`, which is
    /// 9.8 meters a second squared downward.
    pub gravity: Vec2,
    /// The number of world units in a meter. 100 by default.
    ///
    /// Masses and tolerances follow from this scale, so that things from about 0.1 to 10 meters across behave well.
    pub meter: f32,
    /// `None` before the scene's first body, and during a step, which takes the simulation out to borrow the scene.
    #[cfg_attr(feature = "saves", serde(with = "super::shared::saved"))]
    pub(super) simulation: Option<Box<Simulation>>,
}
