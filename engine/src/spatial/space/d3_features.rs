//! The features that only 3D has.

use fanlight_render::{
    DrawList, Rect,
    glam::{Quat, UVec2, Vec2, Vec3},
    internal::ShadowMap,
};

use super::Drawing;

/// The way that a 3D view looks at its subject, as a dynamic split needs to know it.
#[derive(Debug, Clone, Copy)]
pub struct Outlook {
    /// The point that the camera looks at.
    pub pivot: Vec3,
    /// The directions that the camera looks in, and that are right in its picture.
    pub forward: Vec3,
    pub right: Vec3,
    /// The rig's own distance from the pivot, and the greatest distance that walls allow.
    pub distance: f32,
    pub furthest: f32,
    pub shake: Vec2,
    /// Whether the rig is one whose camera a dynamic split may move.
    pub can_share: bool,
}

/// The picture that a cell of a dynamic split must show, in the whole window.
#[derive(Debug, Clone, Copy)]
pub struct CellAim {
    /// The point to look at, and the distances to look from.
    pub outlook: Outlook,
    /// The pivot's place in pixels from the window's center.
    pub place: Vec2,
    /// The pixels that one meter covers at the pivot.
    pub zoom: f32,
    pub window: UVec2,
}

/// Shadow maps, fading, name tags, the cameras of a 3D dynamic split, and the transforms that skeletons are made of.
///
/// The default methods ask for no maps, so 2D implements none of them.
pub trait Features3d: Drawing {
    /// Adds to `maps` the shadow maps that the lights in a view's lists need.
    ///
    /// Returns a description of the limit on lights if the view is over that limit.
    fn shadow_maps(_parts: &[Self::List], _maps: &mut Vec<ShadowMap<Self::Camera>>) -> Option<&'static str> {
        None
    }

    /// Prepares a list that has just been emptied to record the shadow casters of `map`.
    fn begin_shadows(_list: &mut Self::List, _map: &ShadowMap<Self::Camera>) {}

    /// Gives the next objects in `list` an opacity, and sorts them together by the depth of a point.
    fn set_fade(_list: &mut Self::List, _fade: Option<(f32, Vec3)>) {}

    /// Draws the name tags of a view's `parts` in its `hud`.
    fn draw_name_tags(_parts: &[Self::List], _hud: &mut DrawList) {}

    /// Returns the origin and the direction of the ray through a point of a camera's picture.
    fn ray_through(_camera: &Self::Camera, _point: Vec2) -> Option<[Vec3; 2]> {
        None
    }

    /// Makes a camera give up this many steps of detail, which [`Quality`](crate::Quality) lists.
    fn save_detail(_camera: &mut Self::Camera, _steps: u32) {}

    /// Returns how a rig's `camera`, which is interpolated by `fraction`, looks at its subject.
    fn outlook(_rig: &Self::Rig, _camera: &Self::Camera, _fraction: f32) -> Option<Outlook> {
        None
    }

    /// Returns the pixels that one meter covers at `distance` from the camera, in a pane of this size.
    fn pixels_per_meter(_camera: &Self::Camera, _distance: f32, _pane: UVec2) -> f32 {
        f32::INFINITY
    }

    /// Whether two cameras differ in nothing but their positions.
    fn are_parallel(_one: &Self::Camera, _other: &Self::Camera) -> bool {
        true
    }

    /// Returns `camera` moved, and its lens changed, to show what a cell must.
    fn aimed(camera: Self::Camera, _aim: &CellAim) -> Self::Camera {
        camera
    }

    /// Returns the camera whose picture is `part` of the picture that `camera` has in a pane of this size.
    fn cropped(camera: Self::Camera, _pane: UVec2, _part: Rect) -> Self::Camera {
        camera
    }

    /// Returns the position, rotation and scale of a 3D transform.
    #[inline(always)]
    fn transform_parts(_transform: &mut Self::Transform) -> Option<(&mut Vec3, &mut Quat, &mut Vec3)> {
        None
    }
}
