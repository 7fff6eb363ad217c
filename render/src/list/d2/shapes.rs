//! Rectangles, circles and lines: each is one rounded rectangle that the shader anti-aliases.

use glam::{Affine2, Vec2};

use super::{DrawList, instance::Instance};
use crate::math::{color::Color, d2::Rect};

/// How a shape is painted: filled or outlined, in one color. A [`Color`] converts to a fill.
///
/// ```
/// use fanlight_render::{Color, DrawList, Paint, glam::Vec2};
///
/// let mut list = DrawList::default();
/// list.circle(Vec2::ZERO, 20.0, Color::BLUE);
/// list.circle(Vec2::ZERO, 20.0, Paint::outline(2.0, Color::WHITE));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Paint {
    color: Color,
    outline: Option<f32>,
}

impl Paint {
    /// Returns a paint that draws only the shape's outline, `width` units of the current space wide.
    ///
    /// The outline lies just inside the shape's edge, so it does not enlarge the shape's bounds.
    pub const fn outline(width: f32, color: Color) -> Self {
        Self { color, outline: Some(width) }
    }
}

impl From<Color> for Paint {
    #[inline]
    fn from(color: Color) -> Self {
        Self { color, outline: None }
    }
}

/// # Shapes
///
/// Every shape is anti-aliased. A shape with no area, or with a negative size, paints nothing.
impl DrawList {
    /// Draws a rectangle, filled with a [`Color`] or outlined with [`Paint::outline`].
    #[inline]
    pub fn rect(&mut self, rect: Rect, paint: impl Into<Paint>) {
        self.rounded_rect(rect, 0.0, paint);
    }

    /// Draws a rectangle with rounded corners. `radius` is clamped to half the shorter side.
    #[inline]
    pub fn rounded_rect(&mut self, rect: Rect, radius: f32, paint: impl Into<Paint>) {
        self.shape(rect, radius, paint.into(), self.state.to_pixels);
    }

    /// Draws a circle, filled with a [`Color`] or outlined with [`Paint::outline`].
    #[inline]
    pub fn circle(&mut self, center: Vec2, radius: f32, paint: impl Into<Paint>) {
        let rect = Rect { min: center - radius, max: center + radius };
        self.shape(rect, radius, paint.into(), self.state.to_pixels);
    }

    /// Draws a line with flat ends, `width` units of the current space wide.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (length, to_pixels) = self.along(from, to);
        self.shape(Rect::new(0.0, -width * 0.5, length, width), 0.0, color.into(), to_pixels);
    }

    /// Draws a line with round ends, which covers every point within `radius` of the segment.
    pub fn capsule(&mut self, from: Vec2, to: Vec2, radius: f32, paint: impl Into<Paint>) {
        let (length, to_pixels) = self.along(from, to);
        self.shape(Rect::new(0.0, 0.0, length, 0.0).inflated(radius), radius, paint.into(), to_pixels);
    }

    /// Returns a segment's length, and the transform to pixels from a space whose x axis runs along the segment.
    fn along(&self, from: Vec2, to: Vec2) -> (f32, Affine2) {
        let direction = (to - from).normalize_or(Vec2::X);
        (from.distance(to), self.state.to_pixels * Affine2::from_cols(direction, direction.perp(), from))
    }

    #[inline]
    fn shape(&mut self, rect: Rect, radius: f32, paint: Paint, to_pixels: Affine2) {
        let Some(quad) = self.quad(rect, &to_pixels) else { return };
        let size = rect.size();
        let outline = paint.outline.unwrap_or(0.0);
        let has_area = size.min_element() > 0.0
            && to_pixels.matrix2.determinant().is_normal()
            && paint.outline.is_none_or(|width| width > 0.0);

        if self.accepts((radius + outline).is_finite()) && has_area {
            let radius = radius.clamp(0.0, size.min_element() * 0.5);
            self.instances.push(Instance::shape(quad, paint.color, size, radius, outline));
        }
    }
}
