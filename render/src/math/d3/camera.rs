use std::f32::consts::{FRAC_PI_3, PI};

use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

use super::{aabb::Aabb, transform::looking};

/// How a camera flattens the world, in a pane of its lens's own shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// What is further looks smaller. It holds the angle from the picture's bottom to its top, in radians.
    Perspective(f32),
    /// Distance changes nothing. It holds the picture's height in meters.
    Orthographic(f32),
}

/// What a lens keeps when its pane has another shape than it was made for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// The picture's area: a wider pane sees further across, and less far up and down.
    #[default]
    SameArea,
    /// Its height.
    Height,
    /// Its width.
    Width,
    /// All of it. The pane shows more one way.
    AtLeast,
    /// No more than it, so that no shape of pane sees further than another.
    AtMost,
}

/// How much a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// A perspective of 60 degrees by default.
    pub projection: Projection,
    /// The width over the height of the pane that it is made for: 16:9 by default.
    pub aspect: f32,
    /// How it suits other panes.
    pub fit: Fit,
    /// What is nearer than this is cut off. In perspective it must be above zero.
    pub near: f32,
    /// What is further than this is cut off.
    pub far: f32,
}

impl Lens {
    /// One that sees from 0.1 to 1,000 meters, with this angle from bottom to top in radians.
    pub const fn perspective(angle: f32) -> Self {
        let projection = Projection::Perspective(angle);
        Self { projection, aspect: 16.0 / 9.0, fit: Fit::SameArea, near: 0.1, far: 1000.0 }
    }

    /// One that sees from 0 to 1,000 meters, and this many from bottom to top.
    pub const fn orthographic(height: f32) -> Self {
        Self { projection: Projection::Orthographic(height), near: 0.0, ..Self::perspective(0.0) }
    }

    /// With this [`near`](Self::near) and [`far`](Self::far).
    #[must_use]
    pub const fn with_range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// With this [`fit`](Self::fit) and [`aspect`](Self::aspect).
    #[must_use]
    pub const fn with_fit(self, fit: Fit, aspect: f32) -> Self {
        Self { fit, aspect, ..self }
    }

    /// Half of the picture that a pane shows, in meters, one meter from the camera.
    pub fn half_size(&self, pane: UVec2) -> Vec2 {
        let pane = pane.max(UVec2::ONE).as_vec2();
        let (aspect, narrowing) = (pane.x / pane.y, self.aspect * pane.y / pane.x);
        let own = match self.projection {
            Projection::Perspective(angle) => (angle * 0.5).tan(),
            Projection::Orthographic(height) => height * 0.5,
        };
        let factor = match self.fit {
            Fit::SameArea => narrowing.sqrt(),
            Fit::Height => 1.0,
            Fit::Width => narrowing,
            Fit::AtLeast => narrowing.max(1.0),
            Fit::AtMost => narrowing.min(1.0),
        };
        Vec2::new(aspect, 1.0) * own * factor
    }

    /// Whether what is further looks smaller.
    #[inline]
    pub fn is_perspective(&self) -> bool {
        matches!(self.projection, Projection::Perspective(_))
    }

    /// How many times larger the picture is at this depth than at one meter.
    #[inline]
    pub(crate) fn spread(&self, depth: f32) -> f32 {
        if self.is_perspective() { depth } else { 1.0 }
    }

    /// The factor and the offset that give clip z from depth. It is 1 at the near plane and 0 at the far one, which
    /// spreads a float's precision evenly.
    pub(crate) fn depth_terms(&self) -> Vec2 {
        let terms = Vec2::new(-1.0, self.far) / (self.far - self.near);
        if self.is_perspective() { terms * self.near } else { terms }
    }

    fn is_valid(&self) -> bool {
        let has_picture = match self.projection {
            Projection::Perspective(angle) => angle > 0.0 && angle < PI && self.near > 0.0,
            Projection::Orthographic(height) => height > 0.0 && height.is_normal(),
        };
        has_picture
            && self.aspect > 0.0
            && self.near < self.far
            && (self.far - self.near + self.aspect).is_finite()
    }
}

impl Default for Lens {
    fn default() -> Self {
        Self::perspective(FRAC_PI_3)
    }
}

/// A line that starts somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

impl Ray {
    /// The point this far along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// What a pane shows of a 3D world. It looks along its negative z axis.
///
/// Screen coordinates are physical pixels from the top left of the pane, whose size the methods take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera3d {
    /// Where it is.
    pub position: Vec3,
    /// Of length 1.
    pub rotation: Quat,
    /// How much it sees.
    pub lens: Lens,
    /// Whether left and right are swapped, as in a mirror.
    pub is_mirrored: bool,
    /// Whether edges are smoothed by taking four samples of each pixel. On by default.
    pub msaa: bool,
}

impl Camera3d {
    /// Upright, looking along negative z.
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, lens: Lens::default(), is_mirrored: false, msaa: true }
    }

    /// Upright, and turned toward `target`.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        Self { rotation: looking(target - self.position, Vec3::Y), ..self }
    }

    /// With this [`lens`](Self::lens).
    #[must_use]
    pub const fn with_lens(self, lens: Lens) -> Self {
        Self { lens, ..self }
    }

    /// One that [`is_mirrored`](Self::is_mirrored).
    #[must_use]
    pub const fn mirrored(self) -> Self {
        Self { is_mirrored: true, ..self }
    }

    /// With [`msaa`](Self::msaa) on or off.
    #[must_use]
    pub const fn with_msaa(self, msaa: bool) -> Self {
        Self { msaa, ..self }
    }

    /// Moved so that all of `bounds` shows in a pane of this size, and no smaller than need be. It looks the same way.
    #[must_use]
    pub fn framing(mut self, bounds: Aabb, pane: UVec2) -> Self {
        let corners = bounds.corners().map(|corner| self.rotation.inverse() * (corner - bounds.center()));
        let (half, mut distance) = (self.lens.half_size(pane), bounds.size().length().max(1e-3));
        let needed = |corner: Vec3| (corner.truncate().abs() / half).max_element();
        match &mut self.lens.projection {
            Projection::Orthographic(height) => {
                *height *= corners.map(needed).into_iter().fold(1e-6, f32::max)
            }
            Projection::Perspective(_) => {
                distance = corners.map(|it| needed(it) + it.z).into_iter().fold(distance * 0.55, f32::max);
            }
        }
        Self { position: bounds.center() - self.forward() * distance, ..self }
    }

    /// Whether it can show anything: every number is finite, and its lens has a picture.
    pub fn is_valid(&self) -> bool {
        self.position.is_finite()
            && (self.rotation.length_squared() - 1.0).abs() < 0.01
            && self.lens.is_valid()
    }

    /// The way it looks.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The way that is right in its picture.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.rotation * if self.is_mirrored { Vec3::NEG_X } else { Vec3::X }
    }

    /// The way that is up in its picture.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// How far in front of it a world point is.
    #[inline]
    pub fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.forward())
    }

    /// How many meters one pixel covers at this depth.
    pub fn units_per_pixel(&self, depth: f32, pane: UVec2) -> f32 {
        self.lens.spread(depth.max(self.lens.near)) * 2.0 * self.lens.half_size(pane).y / pane.y.max(1) as f32
    }

    /// Where a world point appears, which may be outside the pane, unless it is nearer than the lens allows.
    pub fn world_to_screen(&self, point: Vec3, pane: UVec2) -> Option<Vec2> {
        let depth = self.depth_of(point);
        (depth >= self.lens.near).then(|| self.project(point, depth, pane))
    }

    /// The world point at this depth that appears at a point of the pane.
    pub fn screen_to_world(&self, point: Vec2, depth: f32, pane: UVec2) -> Vec3 {
        self.position + self.offset_at(self.picture_point(point, pane), depth)
    }

    /// A point of the pane in terms that do not depend on the pane's size: meters right of and above the middle of the
    /// picture, one meter from the camera.
    #[doc(hidden)]
    pub fn picture_point(&self, point: Vec2, pane: UVec2) -> Vec2 {
        (point - pane.as_vec2() * 0.5) * Vec2::new(2.0, -2.0) * self.lens.half_size(pane).y
            / pane.y.max(1) as f32
    }

    /// All that appears at a [`picture_point`](Self::picture_point), from the near plane on.
    #[doc(hidden)]
    pub fn ray_through(&self, point: Vec2) -> Ray {
        let [near, further] =
            [self.lens.near, self.lens.near + 1.0].map(|depth| self.offset_at(point, depth));
        Ray { origin: self.position + near, direction: (further - near).normalize() }
    }

    /// The camera `amount` of the way to `other`.
    #[must_use]
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        // Measuring back from `other` makes an amount of 1, and a camera at rest, exact.
        let (back, mut camera) = (1.0 - amount, *other);
        camera.position -= (other.position - self.position) * back;
        if back != 0.0 && self.rotation != other.rotation {
            camera.rotation = self.rotation.slerp(other.rotation, amount).normalize();
        }
        match (self.lens.projection, &mut camera.lens.projection) {
            (Projection::Perspective(from), Projection::Perspective(to))
            | (Projection::Orthographic(from), Projection::Orthographic(to)) => *to -= (*to - from) * back,
            _ => {}
        }
        camera
    }

    pub(crate) fn project(&self, point: Vec3, depth: f32, pane: UVec2) -> Vec2 {
        let offset = point - self.position;
        Vec2::new(offset.dot(self.right()), -offset.dot(self.up())) / self.units_per_pixel(depth, pane)
            + pane.as_vec2() * 0.5
    }

    /// To clip space, from the world's axes with their origin at the camera. Far from the world's origin, leaving the
    /// position out keeps precision.
    pub(crate) fn to_clip(self, pane: UVec2) -> Mat4 {
        let (half, depth, forward) = (self.lens.half_size(pane), self.lens.depth_terms(), self.forward());
        let w = if self.lens.is_perspective() { forward.extend(0.0) } else { Vec4::W };
        let (x, y) = ((self.right() / half.x).extend(0.0), (self.up() / half.y).extend(0.0));
        Mat4::from_cols(x, y, (forward * depth.x).extend(depth.y), w).transpose()
    }

    fn offset_at(&self, point: Vec2, depth: f32) -> Vec3 {
        (self.right() * point.x + self.up() * point.y) * self.lens.spread(depth) + self.forward() * depth
    }
}

impl Default for Camera3d {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2, vec3};

    use super::*;

    #[test]
    fn the_matrix_the_pixels_and_the_ray_all_agree() {
        let (pane, pixel) = (uvec2(301, 500), vec2(20.5, 411.0));
        let upright = Camera3d::at(vec3(3.0, 4.0, 5.0)).looking_at(Vec3::ZERO);
        for camera in [upright, upright.mirrored(), upright.with_lens(Lens::orthographic(9.0))] {
            let point = camera.ray_through(camera.picture_point(pixel, pane)).at(7.0);
            assert!(camera.world_to_screen(point, pane).unwrap().abs_diff_eq(pixel, 0.01));
            let clip = camera.to_clip(pane).project_point3(point - camera.position);
            assert!(((vec2(clip.x, -clip.y) + 1.0) * 0.5 * pane.as_vec2()).abs_diff_eq(pixel, 0.01));
            let depth = |depth: f32| camera.to_clip(pane).project_point3(camera.forward() * depth).z;
            assert!((depth(camera.lens.near) - 1.0).abs() < 1e-5 && depth(camera.lens.far).abs() < 1e-5);
        }
    }

    #[test]
    fn each_fit_keeps_what_it_says_in_a_pane_of_another_shape() {
        let half = |fit| Lens::orthographic(2.0).with_fit(fit, 2.0).half_size(uvec2(50, 100));
        assert_eq!(half(Fit::SameArea), vec2(1.0, 2.0));
        assert_eq!([half(Fit::Height), half(Fit::AtMost)], [vec2(0.5, 1.0); 2]);
        assert_eq!([half(Fit::Width), half(Fit::AtLeast)], [vec2(2.0, 4.0); 2]);
    }
}
