//! The interface through which views drive a camera rig in either space.

use std::fmt::Debug;

use fanlight_render::{
    Layers, Rect,
    glam::{UVec2, Vec2},
};

use super::Cameras;
use crate::base::Saveable;
use crate::spatial::camera::Scaling;

/// A camera rig, which moves a camera after the nodes that it follows.
///
/// Each slice of nodes holds world matrices, and is never empty. The methods with defaults apply to one space only.
pub trait Aim<S: Cameras>: Clone + Debug + Default + Saveable + Send + Sync {
    /// Starts a tick that lasts `seconds` of real time.
    fn begin_tick(&mut self, seconds: f32);

    /// Whether the rig has not followed any node yet.
    fn is_new(&self) -> bool;

    /// Moves `camera` straight to where it would come to rest. With `begins_blend`, frames interpolate from there.
    fn snap(&mut self, camera: &mut S::Camera, nodes: &[S::Matrix], begins_blend: bool);

    /// Advances `camera` by a tick of `dt` seconds, during which the nodes have moved from `before` to `nodes`.
    fn follow(&mut self, camera: &mut S::Camera, before: &[S::Matrix], nodes: &[S::Matrix], dt: f32);

    /// Fits `camera`, which is already interpolated by `fraction`, to a pane of this size in pixels.
    fn frame(&self, camera: S::Camera, pane: UVec2, fraction: f32) -> S::Camera;

    /// Returns the center of the followed nodes and the shake's offset. 2D only.
    fn flat_subject(&self, _fraction: f32) -> Option<(Vec2, Vec2)> {
        None
    }

    /// Returns the rectangle of the world that the picture stays inside, if there is one. 2D only.
    fn flat_limits(&self) -> Option<Rect> {
        None
    }

    /// Returns the rule for how much of the world a pane shows. 2D only.
    fn flat_scaling(&self) -> Option<Scaling> {
        None
    }

    /// Gives the camera the lens of the single node that it follows. 3D only.
    fn use_lens(_camera: &mut S::Camera, _lens: &S::Lens) {}

    /// Moves the camera in front of any collider that would hide its subject. 3D only.
    ///
    /// `subject` gives the box around the followed nodes' objects. `cast` casts a ray between two points, and returns the
    /// distance to the first collider on the given layers.
    fn keep_clear(
        &mut self,
        _camera: &mut S::Camera,
        _subject: impl Fn() -> Option<S::Bounds>,
        _cast: impl Fn(S::Vector, S::Vector, Layers) -> Option<f32>,
    ) {
    }

    /// Whether the view leaves out the nodes that it follows. 3D only.
    fn hides_subject(&self) -> bool {
        false
    }

    /// Returns the opacity of the followed node, which fades when a wall has pushed the camera close to it. 3D only.
    fn subject_opacity(&self) -> f32 {
        1.0
    }

    /// Returns the point from which the subject is seen, and the layers whose objects fade if they hide it. 3D only.
    fn line_of_sight(&self, _camera: &S::Camera) -> Option<(S::Vector, Layers)> {
        None
    }
}
