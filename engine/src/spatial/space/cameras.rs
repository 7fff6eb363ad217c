//! The part of a space that views look through: cameras, rigs and view volumes.

use std::{any::Any, fmt::Debug};

use fanlight_render::{
    ViewInfo,
    glam::{UVec2, Vec2},
};

use super::{Aim, Coordinates, Volume};
use crate::base::Saveable;

/// The cameras of a space, and the volumes that they see.
pub trait Cameras: Coordinates {
    /// The camera of a view.
    type Camera: Copy + Debug + Default + PartialEq + Saveable + Send + Sync;
    /// A component that sets the projection of a camera that follows its node. Uninhabited in a space without lenses.
    type Lens: Any;
    /// The settings and state with which a camera follows nodes.
    type Rig: Aim<Self>;
    /// The part of the world that a camera sees, for culling.
    type Volume: Volume<Self::Bounds>;

    /// Returns the camera `fraction` of the way between two cameras, or `to` if `from` is not valid.
    fn blend_cameras(from: &Self::Camera, to: &Self::Camera, fraction: f32) -> Self::Camera;

    /// Returns how many pixels one of a node's local units covers, and the distance from the node's origin to the
    /// view's camera.
    fn scale_and_distance(view: &ViewInfo<Self::Camera>, node: &Self::Matrix) -> (f32, f32);

    /// Returns the 2D view in which the HUD of `view` is drawn.
    fn hud_view(view: &ViewInfo<Self::Camera>) -> ViewInfo;

    /// Converts a pixel of a pane, such as the mouse's, to a point that does not depend on the pane's size.
    fn pointed_at(camera: &Self::Camera, pixel: Vec2, pane: UVec2) -> Vec2;

    /// Returns the volume that `view` sees, or `None` if its camera is not valid.
    fn volume(view: &ViewInfo<Self::Camera>) -> Option<Self::Volume>;
}
