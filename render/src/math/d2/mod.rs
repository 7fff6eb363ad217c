//! 2D geometry: rectangles, transforms, the camera, and the masks that shape a pane. Y points down and angles are
//! clockwise radians.
//!
//! Like the rest of `math`, this folder may use only `base`.

pub(crate) mod camera;
mod mask;
mod pixel_rect;
mod rect;
mod transform;

pub use self::{
    mask::Mask,
    pixel_rect::PixelRect,
    rect::Rect,
    transform::{Transform, stretch},
};
