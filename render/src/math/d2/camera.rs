use std::f32::consts::{PI, TAU};

use glam::{Affine2, Mat2, UVec2, Vec2};

use super::rect::Rect;

/// A 2D camera, which decides the part of the world that a pane shows.
///
/// Screen coordinates are physical pixels from the top left of the pane. Methods that take a `pane` want its size in
/// pixels.
///
/// ```
/// use fanlight_render::{Camera, glam::{uvec2, vec2}};
///
/// let camera = Camera::at(vec2(100.0, 50.0)).with_zoom(2.0);
/// assert_eq!(camera.world_to_screen(vec2(110.0, 50.0), uvec2(640, 480)), vec2(340.0, 240.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera {
    /// The world point in the middle of the pane. The default is the origin.
    pub center: Vec2,
    /// The magnification, in pixels per world unit. The default is 1.
    pub zoom: f32,
    /// The camera's clockwise rotation in radians, 0 by default. The picture turns the other way.
    pub rotation: f32,
    /// Whether unrotated sprites, shapes and text are snapped to whole pixels. Off by default.
    pub pixel_snap: bool,
}

impl Camera {
    /// Creates an unrotated camera that is centered on `center`, with one pixel per world unit.
    pub const fn at(center: Vec2) -> Self {
        Self { center, zoom: 1.0, rotation: 0.0, pixel_snap: false }
    }

    /// Returns the camera with this zoom, in pixels per world unit.
    #[must_use]
    pub const fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Returns the camera with this clockwise rotation, in radians.
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Returns the camera with [`pixel_snap`](Self::pixel_snap) on or off.
    #[must_use]
    pub const fn with_pixel_snap(self, pixel_snap: bool) -> Self {
        Self { pixel_snap, ..self }
    }

    /// Returns whether the camera can show anything: every number is finite and the zoom is above zero.
    pub fn is_valid(&self) -> bool {
        self.center.is_finite() && self.rotation.is_finite() && self.zoom.is_normal() && self.zoom > 0.0
    }

    /// Converts a world point to pixels from the top left of a pane that is `pane` pixels in size.
    pub fn world_to_screen(&self, point: Vec2, pane: UVec2) -> Vec2 {
        self.linear() * (point - self.center) + pane.as_vec2() * 0.5
    }

    /// Converts pixels from the top left of a pane that is `pane` pixels in size to a world point.
    pub fn screen_to_world(&self, point: Vec2, pane: UVec2) -> Vec2 {
        Vec2::from_angle(self.rotation).rotate((point - pane.as_vec2() * 0.5) / self.zoom) + self.center
    }

    /// Returns the matrix that does what [`world_to_screen`](Self::world_to_screen) does.
    pub fn matrix(&self, pane: UVec2) -> Affine2 {
        Affine2::from_mat2_translation(self.linear(), self.world_to_screen(Vec2::ZERO, pane))
    }

    /// Returns the smallest axis-aligned world rectangle around everything that a pane that is `pane` pixels in size
    /// shows.
    pub fn visible_rect(&self, pane: UVec2) -> Rect {
        Rect::from_center_size(
            self.center,
            Mat2::from_angle(self.rotation).abs() * pane.as_vec2() / self.zoom,
        )
    }

    /// Interpolates toward `other`, for an `amount` from 0 to 1. The rotation takes the short way round, the zoom
    /// changes by a constant ratio, and `pixel_snap` is taken from `other`.
    #[must_use]
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        // Measuring back from `other` makes an amount of 1, and a camera at rest, exact.
        let back = 1.0 - amount;
        let turn = (other.rotation - self.rotation + PI).rem_euclid(TAU) - PI;

        Self {
            center: other.center - (other.center - self.center) * back,
            zoom: other.zoom * (self.zoom / other.zoom).powf(back),
            rotation: other.rotation - turn * back,
            pixel_snap: other.pixel_snap,
        }
    }

    /// Returns the zoom and rotation of the world-to-screen matrix, without its translation.
    fn linear(&self) -> Mat2 {
        Mat2::from_scale_angle(Vec2::splat(self.zoom), -self.rotation)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{uvec2, vec2};

    #[test]
    fn turning_the_camera_clockwise_turns_the_picture_the_other_way() {
        let camera = Camera::at(vec2(5.0, 5.0)).with_zoom(2.0).with_rotation(PI / 2.0);
        let below = camera.world_to_screen(vec2(5.0, 15.0), uvec2(100, 60));
        assert!(below.abs_diff_eq(vec2(70.0, 30.0), 1e-4), "{below}");
        assert!(camera.visible_rect(uvec2(100, 60)).size().abs_diff_eq(vec2(30.0, 50.0), 1e-4));
    }

    #[test]
    fn blending_turns_the_short_way_and_ends_exactly() {
        let from = Camera::at(vec2(0.1, 0.2)).with_rotation(TAU - 0.1);
        let to = Camera::at(vec2(1000.7, 3.3)).with_rotation(0.1).with_zoom(4.0);
        let half = from.lerp(&to, 0.5);
        assert!(half.rotation.abs() < 1e-5 && (half.zoom - 2.0).abs() < 1e-5);
        assert_eq!(from.lerp(&to, 1.0), to);
        assert_eq!(to.lerp(&to, 0.37), to);
    }
}
