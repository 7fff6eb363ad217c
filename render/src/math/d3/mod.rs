//! 3D geometry: bounding boxes, transforms, cameras and view frustums.
//!
//! Like the rest of `math`, this folder may use only `base`. 2D draw lists use these types too, since a HUD is drawn
//! over a 3D view.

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
