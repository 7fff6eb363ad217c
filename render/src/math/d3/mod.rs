//! Boxes, transforms and cameras in three dimensions. A 2D list knows of these, since a HUD is drawn over a 3D view.

mod aabb;
mod camera;
mod frustum;
mod transform;

pub use self::{
    aabb::Aabb,
    camera::{Camera3d, Fit, Lens, Projection, Ray},
    frustum::Frustum,
    transform::{Transform3d, least_stretch, looking},
};
