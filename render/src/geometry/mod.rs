//! Rectangles and transforms. Y points down and angles are clockwise radians.

mod pixel_rect;
mod rect;
mod transform;

pub use self::{
    pixel_rect::PixelRect,
    rect::Rect,
    transform::{Transform, stretch},
};
