//! The features that only 2D has.

use fanlight_render::{Camera, DrawList, glam::Vec2};

use super::{Colliders, Drawing};

/// Parallax, pixel snapping, y-sorting and shadows cast by colliders.
///
/// The default methods turn these features off, so 3D implements none of them.
pub trait Features2d: Colliders + Drawing {
    /// Returns the camera as a 2D camera, or `None` in 3D. Only 2D cameras have parallax.
    fn flat(_camera: &mut Self::Camera) -> Option<&mut Camera> {
        None
    }

    /// Returns the list as a 2D list, or `None` in 3D. Only 2D lists snap to pixels.
    fn flat_list(_list: &mut Self::List) -> Option<&mut DrawList> {
        None
    }

    /// Returns the matrix that shifts objects across a 2D camera's picture, for parallax.
    fn slide(_offset: Vec2) -> Self::Matrix {
        Self::IDENTITY
    }

    /// Returns the y-sorting key of a world-space box. In 3D the key is constant, since depth decides what is in front.
    fn bottom(_bounds: Self::Bounds) -> f32 {
        0.0
    }

    /// Returns the y-sorting key of the point at `y` on a node's local y axis.
    fn world_y(_y: f32, _node: &Self::Matrix) -> f32 {
        0.0
    }

    /// Marks the commands from `start` on as those of an object at `z` and `y` in a y-sorted `group`.
    fn mark_y_sorted(_list: &mut Self::List, _start: usize, _z: i16, _group: u64, _y: f32) {}

    /// Returns the world-space box around the lights in `list` that colliders cast shadows from, if there are any.
    fn shadowed_area(_list: &Self::List) -> Option<Self::Bounds> {
        None
    }

    /// Computes the shadows that colliders cast from the lights in `list`.
    ///
    /// `near` receives a world-space box and a callback, and must call that with each collider that touches the box.
    fn cast_shadows(
        _list: &mut Self::List,
        _near: impl FnMut(Self::Bounds, &mut dyn FnMut(&Self::WorldCollider)),
    ) {
    }
}
