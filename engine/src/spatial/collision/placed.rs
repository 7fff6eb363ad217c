//! The tests that queries make on a collider in world space, and their results.

use fanlight_render::{Layers, glam::Vec2};

/// The overlap between two shapes: its direction, depth and position. `V` is `Vec2` in 2D and `Vec3` in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Contact<V = Vec2> {
    /// The unit vector that separates the shapes: moving the first shape by `normal * depth` leaves the two just
    /// touching.
    pub normal: V,
    /// The penetration depth, in world units.
    pub depth: f32,
    /// A world point in or near the middle of the overlap.
    pub point: V,
}

/// The place where a ray or a moving shape first touches a collider. `V` is `Vec2` in 2D and `Vec3` in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit<V = Vec2> {
    /// The distance that the ray or shape travels before the hit, in world units. Zero if it starts inside the
    /// collider.
    pub distance: f32,
    /// The world point of the hit.
    pub point: V,
    /// The unit normal of the surface that was hit. For a ray that starts inside the collider, it points back along the
    /// ray.
    pub normal: V,
}

/// A 2D or 3D collider in world space.
pub trait Placed: Clone + Send + Sync {
    type Collider;
    type Matrix;
    type Bounds;
    type Vector;

    /// Places `collider` in the world by its node's world matrix.
    fn new(collider: Self::Collider, node: &Self::Matrix) -> Self;

    /// Creates the box collider that stands in for an object with no collider.
    fn from_bounds(bounds: Self::Bounds) -> Self;

    /// Returns the collision layers that the collider is on.
    fn layers(&self) -> Layers;

    /// Returns the collision layers that the collider can meet.
    fn mask(&self) -> Layers;

    /// Returns the world box around the collider. The box is not finite if the collider is not.
    fn bounds(&self) -> Self::Bounds;

    /// Returns the distance from `point` to the collider, which is zero for a point inside.
    fn distance(&self, point: Self::Vector) -> f32;

    /// Calls `visit` with each shape of a compound collider whose box passes `test`. Any other collider is visited
    /// itself, without a test.
    ///
    /// A query gives one result for each shape that it meets. The tests below give only the deepest or the first.
    #[inline]
    fn for_each_shape(&self, _test: impl Fn(Self::Bounds) -> bool, mut visit: impl FnMut(&Self)) {
        visit(self);
    }

    /// Returns the overlap with `other`, or `None` if the two do not touch.
    fn contact(&self, other: &Self) -> Option<Contact<Self::Vector>>;

    /// Returns where a ray from `from` along the unit vector `direction` enters the collider, within `length`.
    fn hit_by_ray(
        &self,
        from: Self::Vector,
        direction: Self::Vector,
        length: f32,
    ) -> Option<Hit<Self::Vector>>;

    /// Returns where the collider first touches `other` as it moves along the unit vector `direction`, within `length`.
    fn sweep(&self, direction: Self::Vector, length: f32, other: &Self) -> Option<Hit<Self::Vector>>;

    /// Whether each of the two colliders is on a layer in the other's mask.
    fn meets(&self, other: &Self) -> bool {
        self.layers().intersects(other.mask()) && other.layers().intersects(self.mask())
    }
}
