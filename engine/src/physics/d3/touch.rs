//! The 3D collision event. `shared/touch.rs` sends it.

use fanlight_render::glam::Vec3;

use crate::{
    objects::Fixture3d,
    scene::{Handle, NodeId},
};

/// A 3D collision event: two fixtures have begun or ceased to touch, or one has entered or left a sensor.
///
/// Each side's node is sent the event from its own point of view, for
/// [`events_for`](crate::scene::Scene3d::events_for), and the event is also sent once to the whole scene. Solid
/// fixtures report a touch if either is part of a dynamic body, and touch from 0.02 meters apart. A sensor reports
/// whatever is not fixed. A touch also ends when either side is destroyed.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let ball = scene.spawn(Body3d::dynamic());
/// scene.attach(ball, Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 0.5)));
///
/// // In each tick, look for hard impacts.
/// for touch in &scene.events_for::<Touch3d>(ball) {
///     if touch.has_begun && touch.speed > 3.0 {
///         println!("a crash at {}", touch.point);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Touch {
    /// `true` if the fixtures have begun to touch, and `false` if they have ceased to.
    pub has_begun: bool,
    /// Whether either fixture is a sensor.
    pub is_sensor: bool,
    /// The receiving side's node: that of its fixture's body, or the fixture's own if there is no body.
    pub node: NodeId,
    /// The receiving side's fixture.
    pub fixture: Handle<Fixture3d>,
    /// The other side's node: that of its fixture's body, or the fixture's own if there is no body.
    pub other: NodeId,
    /// The other side's fixture.
    pub other_fixture: Handle<Fixture3d>,
    /// The contact point in world space. Zero unless two solid fixtures have begun to touch.
    pub point: Vec3,
    /// The contact normal: the unit vector along which the receiving side is pushed. Zero unless two solid fixtures
    /// have begun to touch.
    pub normal: Vec3,
    /// The speed at which the fixtures were approaching each other, in world units a second. Zero unless two solid
    /// fixtures have begun to touch.
    pub speed: f32,
}
