//! The features that only 3D has.

use fanlight_render::{
    glam::{Quat, Vec3},
    internal::ShadowMap,
};

use super::Drawing;

/// Shadow maps, and the transforms that skeletons are made of.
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

    /// Returns the position, rotation and scale of a 3D transform.
    #[inline(always)]
    fn transform_parts(_transform: &mut Self::Transform) -> Option<(&mut Vec3, &mut Quat, &mut Vec3)> {
        None
    }
}
