//! Rectangles and transforms. Y points down and angles are clockwise radians.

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
