//! What queries ask of a collider in the world, and the answers.

use fanlight_render::{Layers, glam::Vec2};

/// Where two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<V = Vec2> {
    /// The way out, of length 1: moving the first shape by `normal * depth` leaves the two just touching.
    pub normal: V,
    /// How far they overlap, in world units.
    pub depth: f32,
    /// A world point in or near the middle of the overlap.
    pub point: V,
}

/// Where a ray or a moving shape first touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<V = Vec2> {
    /// How far it has gone, in world units. It is zero for what it starts inside.
    pub distance: f32,
    /// The world point where they touch.
    pub point: V,
    /// The way that the surface faces there, of length 1. For a ray that starts inside, it is back along the ray.
    pub normal: V,
}

/// A collider in the world.
pub trait Placed: Clone + Send + Sync {
    type Collider;
    type Matrix;
    type Bounds;
    type Vector;

    fn new(collider: Self::Collider, node: &Self::Matrix) -> Self;
    /// What stands for an object that has no collider.
    fn from_bounds(bounds: Self::Bounds) -> Self;
    fn layers(&self) -> Layers;
    fn mask(&self) -> Layers;
    /// Not finite if it is not.
    fn bounds(&self) -> Self::Bounds;
    /// Zero if `point` is inside.
    fn distance(&self, point: Self::Vector) -> f32;
    fn contact(&self, other: &Self) -> Option<Contact<Self::Vector>>;
    /// Where a ray from `from` along the unit vector `way` enters it, within `length`.
    fn hit_by_ray(&self, from: Self::Vector, way: Self::Vector, length: f32) -> Option<Hit<Self::Vector>>;
    /// Where it first touches `other` as it moves along the unit vector `way`, within `length`.
    fn sweep(&self, way: Self::Vector, length: f32, other: &Self) -> Option<Hit<Self::Vector>>;

    /// Whether their layers let them meet.
    fn meets(&self, other: &Self) -> bool {
        self.layers().intersects(other.mask()) && other.layers().intersects(self.mask())
    }
}
