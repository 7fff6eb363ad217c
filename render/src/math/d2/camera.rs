use std::f32::consts::{PI, TAU};

use glam::{Affine2, Mat2, UVec2, Vec2};

use super::rect::Rect;

/// What a pane shows of the world.
///
/// Screen coordinates are physical pixels from the top left of the pane, whose size the methods take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The world point in the middle of the pane.
    pub center: Vec2,
    /// Pixels per world unit.
    pub zoom: f32,
    /// How far the camera is turned clockwise, in radians. The picture turns the other way.
    pub rotation: f32,
    /// Whether upright sprites, shapes and text land on whole pixels.
    pub pixel_snap: bool,
}

impl Camera {
    /// Looks at `center`, upright, with one pixel to the unit.
    pub const fn at(center: Vec2) -> Self {
        Self { center, zoom: 1.0, rotation: 0.0, pixel_snap: false }
    }

    /// With this many pixels per world unit.
    #[must_use]
    pub const fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Turned clockwise by this many radians.
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// With pixel snapping on or off.
    #[must_use]
    pub const fn with_pixel_snap(self, pixel_snap: bool) -> Self {
        Self { pixel_snap, ..self }
    }

    /// Whether it can show anything: every number is finite and the zoom is above zero.
    pub fn is_valid(&self) -> bool {
        self.center.is_finite() && self.rotation.is_finite() && self.zoom.is_normal() && self.zoom > 0.0
    }

    /// Where a world point appears.
    pub fn world_to_screen(&self, point: Vec2, pane: UVec2) -> Vec2 {
        self.linear() * (point - self.center) + pane.as_vec2() * 0.5
    }

    /// The world point under a point of the pane.
    pub fn screen_to_world(&self, point: Vec2, pane: UVec2) -> Vec2 {
        Vec2::from_angle(self.rotation).rotate((point - pane.as_vec2() * 0.5) / self.zoom) + self.center
    }

    /// [`world_to_screen`](Self::world_to_screen) as a matrix.
    pub fn matrix(&self, pane: UVec2) -> Affine2 {
        Affine2::from_mat2_translation(self.linear(), self.world_to_screen(Vec2::ZERO, pane))
    }

    /// The smallest world rectangle around everything the pane shows.
    pub fn visible_rect(&self, pane: UVec2) -> Rect {
        Rect::from_center_size(
            self.center,
            Mat2::from_angle(self.rotation).abs() * pane.as_vec2() / self.zoom,
        )
    }

    /// The camera `amount` of the way to `other`, turning the short way round.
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
