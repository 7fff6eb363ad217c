use std::f32::consts::{FRAC_PI_3, PI};

use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

use super::{aabb::Aabb, transform::looking};
use crate::math::d2::Rect;

/// A perspective or orthographic projection, with the size of its picture in a pane of the lens's own
/// [`aspect`](Lens::aspect) ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Projection {
    /// A projection in which distant things look smaller. The value is the vertical field of view, in radians.
    Perspective(f32),
    /// A projection in which size does not depend on distance. The value is the picture's height, in meters.
    Orthographic(f32),
}

/// The rule by which a [`Lens`] adapts its picture to a pane with another aspect ratio than its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Fit {
    /// Keeps the picture's area: a wider pane sees further across, and less far up and down. This is the default.
    #[default]
    SameArea,
    /// Keeps the picture's height, and lets its width follow the pane.
    Height,
    /// Keeps the picture's width, and lets its height follow the pane.
    Width,
    /// Keeps the whole picture in view. The pane shows more along one axis.
    AtLeast,
    /// Crops the picture along one axis, so that no shape of pane sees further than another.
    AtMost,
}

/// The projection and the clipping planes of a [`Camera3d`], which decide how much it sees.
///
/// ```
/// use fanlight_render::d3::{Camera3d, Lens};
///
/// let wide = Lens::perspective(90_f32.to_radians()).with_range(0.5, 200.0);
/// assert!(Camera3d::default().with_lens(wide).is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Lens {
    /// The kind of projection and its size. The default is a perspective with a vertical field of view of 60 degrees.
    pub projection: Projection,
    /// The aspect ratio (width over height) of the pane that the lens is made for. The default is 16:9.
    pub aspect: f32,
    /// The rule for panes of other aspect ratios. The default is [`Fit::SameArea`].
    pub fit: Fit,
    /// The distance to the near clipping plane in meters, 0.1 by default. Anything nearer is cut off. In a perspective
    /// it must be above zero.
    pub near: f32,
    /// The distance to the far clipping plane in meters, 1,000 by default. Anything further is cut off.
    pub far: f32,
}

impl Lens {
    /// Creates a perspective lens with a vertical field of view of `angle` radians, which sees from 0.1 to 1,000
    /// meters.
    pub const fn perspective(angle: f32) -> Self {
        let projection = Projection::Perspective(angle);
        Self { projection, aspect: 16.0 / 9.0, fit: Fit::SameArea, near: 0.1, far: 1000.0 }
    }

    /// Creates an orthographic lens whose picture is `height` meters tall, which sees from 0 to 1,000 meters.
    pub const fn orthographic(height: f32) -> Self {
        Self { projection: Projection::Orthographic(height), near: 0.0, ..Self::perspective(0.0) }
    }

    /// Returns the lens with these [`near`](Self::near) and [`far`](Self::far) clipping distances, in meters.
    #[must_use]
    pub const fn with_range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Returns the lens with this [`fit`](Self::fit) rule and [`aspect`](Self::aspect) ratio.
    #[must_use]
    pub const fn with_fit(self, fit: Fit, aspect: f32) -> Self {
        Self { fit, aspect, ..self }
    }

    /// Returns half the width and height, in meters, of what a pane that is `pane` pixels in size shows one meter from
    /// the camera.
    pub fn half_size(&self, pane: UVec2) -> Vec2 {
        let pane = pane.max(UVec2::ONE).as_vec2();
        let aspect = pane.x / pane.y;
        // How many times narrower the pane is than the one that the lens is made for.
        let narrowing = self.aspect * pane.y / pane.x;

        let half_height = match self.projection {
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

        Vec2::new(aspect, 1.0) * half_height * factor
    }

    /// Returns the lens whose picture is twice `half_height` meters tall one meter from the camera, in any pane.
    pub(crate) fn with_half_height(self, half_height: f32) -> Self {
        let projection = match self.projection {
            Projection::Perspective(_) => Projection::Perspective(2.0 * half_height.atan()),
            Projection::Orthographic(_) => Projection::Orthographic(2.0 * half_height),
        };
        Self { projection, fit: Fit::Height, ..self }
    }

    /// Returns whether the projection is a perspective, and not orthographic.
    #[inline]
    pub fn is_perspective(&self) -> bool {
        matches!(self.projection, Projection::Perspective(_))
    }

    /// Returns how many times larger the picture is at `depth` than at one meter.
    #[inline]
    pub(crate) fn spread(&self, depth: f32) -> f32 {
        if self.is_perspective() { depth } else { 1.0 }
    }

    /// Returns the factor and the offset that give clip z from depth.
    ///
    /// Depth is reversed, with 1 at the near plane and 0 at the far one, which spreads a float's precision evenly.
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

/// A half-line in 3D, which starts at a point and goes on in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Ray {
    /// The point where the ray starts.
    pub origin: Vec3,
    /// The ray's direction, as a unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// Returns the point `distance` meters along the ray from its origin.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A 3D camera, which decides the part of the world that a pane shows. It looks along its negative z axis.
///
/// Screen coordinates are physical pixels from the top left of the pane. Methods that take a `pane` want its size in
/// pixels.
///
/// ```
/// use fanlight_render::{d3::Camera3d, glam::{Vec3, uvec2, vec2, vec3}};
///
/// let camera = Camera3d::at(vec3(0.0, 2.0, 5.0)).looking_at(Vec3::ZERO);
/// let pixel = camera.world_to_screen(Vec3::ZERO, uvec2(640, 360)).unwrap();
/// assert!(pixel.abs_diff_eq(vec2(320.0, 180.0), 0.01));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera3d {
    /// The camera's position in the world, in meters. The default is the origin.
    pub position: Vec3,
    /// The camera's orientation, as a unit quaternion. By default it looks along negative z, with y up.
    pub rotation: Quat,
    /// The projection and the clipping planes. The default is a 60-degree perspective.
    pub lens: Lens,
    /// Whether left and right are swapped in the picture, as in a mirror. Off by default.
    pub is_mirrored: bool,
    /// Whether edges are smoothed by multisample anti-aliasing, with four samples per pixel. On by default.
    pub msaa: bool,
    /// The distance in meters within which surfaces hide ambient light from each other. The default, 0, turns ambient
    /// occlusion off. It costs the view a second drawing of its opaque meshes.
    pub ambient_occlusion: f32,
    /// The share of the pane's width and height at which the scene is rendered, from 0.25 to 1. The default is 1. The HUD
    /// always has every pixel.
    pub resolution: f32,
    /// The offset of the picture's middle from the direction that the camera looks in: meters to the right and up, one
    /// meter from the camera. The default is zero. A dynamic split uses it to put a subject off center.
    pub shift: Vec2,
    /// The number of steps, up to 2, by which the shadows of a directional light are made cheaper.
    #[doc(hidden)]
    pub shadow_saving: u8,
}

impl Camera3d {
    /// Creates an upright camera at `position` that looks along negative z, with the default lens.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            lens: Lens::default(),
            is_mirrored: false,
            msaa: true,
            ambient_occlusion: 0.0,
            resolution: 1.0,
            shift: Vec2::ZERO,
            shadow_saving: 0,
        }
    }

    /// Returns the camera turned toward the world point `target`, and upright.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        Self { rotation: looking(target - self.position, Vec3::Y), ..self }
    }

    /// Returns the camera with this [`lens`](Self::lens).
    #[must_use]
    pub const fn with_lens(self, lens: Lens) -> Self {
        Self { lens, ..self }
    }

    /// Returns the camera with [`is_mirrored`](Self::is_mirrored) on, so that left and right are swapped.
    #[must_use]
    pub const fn mirrored(self) -> Self {
        Self { is_mirrored: true, ..self }
    }

    /// Returns the camera with [`msaa`](Self::msaa) anti-aliasing on or off.
    #[must_use]
    pub const fn with_msaa(self, msaa: bool) -> Self {
        Self { msaa, ..self }
    }

    /// Returns the camera with [`ambient_occlusion`](Self::ambient_occlusion) within `radius` meters. About 0.5 suits
    /// people and rooms.
    #[must_use]
    pub const fn with_ambient_occlusion(self, radius: f32) -> Self {
        Self { ambient_occlusion: radius, ..self }
    }

    /// Returns the camera whose whole picture is `part` of this camera's picture in a pane of `pane` pixels. The part may
    /// reach beyond the pane.
    pub(crate) fn cropped(mut self, pane: UVec2, part: Rect) -> Self {
        let half_height = self.lens.half_size(pane).y * part.size().y / pane.y.max(1) as f32;
        self.shift = self.picture_point(part.center(), pane);
        self.lens = self.lens.with_half_height(half_height);
        self
    }

    /// Returns the size in pixels at which the scene of a pane is rendered.
    pub(crate) fn rendered_size(&self, pane: UVec2) -> UVec2 {
        let share = if self.resolution < 1.0 { self.resolution.max(0.25) } else { 1.0 };
        (pane.as_vec2() * share).ceil().as_uvec2()
    }

    /// Returns the camera moved so that all of `bounds` shows in a pane that is `pane` pixels in size, and no smaller
    /// than need be. The rotation is kept. An orthographic lens is resized too.
    #[must_use]
    pub fn framing(mut self, bounds: Aabb, pane: UVec2) -> Self {
        // The corners in the camera's axes, from the middle of the box.
        let corners = bounds.corners().map(|corner| self.rotation.inverse() * (corner - bounds.center()));
        let half = self.lens.half_size(pane);
        // How many times larger than `half` the picture must be to hold a corner. In a perspective, that is a depth.
        let needed = |corner: Vec3| (corner.truncate().abs() / half).max_element();

        let mut distance = bounds.size().length().max(1e-3);
        match &mut self.lens.projection {
            Projection::Orthographic(height) => {
                *height *= corners.map(needed).into_iter().fold(1e-6, f32::max)
            }
            Projection::Perspective(_) => {
                // Over half of the diagonal keeps the camera outside the box.
                distance = corners.map(|it| needed(it) + it.z).into_iter().fold(distance * 0.55, f32::max);
            }
        }

        Self { position: bounds.center() - self.forward() * distance, ..self }
    }

    /// Returns whether the camera can show anything: every number is finite, the rotation has length 1, and the lens
    /// encloses some volume.
    pub fn is_valid(&self) -> bool {
        self.position.is_finite()
            && self.shift.is_finite()
            && (self.rotation.length_squared() - 1.0).abs() < 0.01
            && self.lens.is_valid()
    }

    /// Returns the direction that the camera looks in, as a unit vector in the world.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Returns the world direction that points right in the camera's picture, as a unit vector.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.rotation * if self.is_mirrored { Vec3::NEG_X } else { Vec3::X }
    }

    /// Returns the world direction that points up in the camera's picture, as a unit vector.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Returns how far in front of the camera a world point is, in meters along [`forward`](Self::forward).
    #[inline]
    pub fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.forward())
    }

    /// Returns how many meters one pixel covers at `depth` meters in front of the camera, in a pane that is `pane`
    /// pixels in size.
    pub fn units_per_pixel(&self, depth: f32, pane: UVec2) -> f32 {
        self.lens.spread(depth.max(self.lens.near)) * 2.0 * self.lens.half_size(pane).y / pane.y.max(1) as f32
    }

    /// Converts a world point to pixels from the top left of a pane that is `pane` pixels in size. The result may be
    /// outside the pane. Returns `None` if the point is behind the near clipping plane.
    pub fn world_to_screen(&self, point: Vec3, pane: UVec2) -> Option<Vec2> {
        let depth = self.depth_of(point);
        (depth >= self.lens.near).then(|| self.project(point, depth, pane))
    }

    /// Returns the world point, `depth` meters in front of the camera, that appears at the pixel `point` of a pane that
    /// is `pane` pixels in size.
    pub fn screen_to_world(&self, point: Vec2, depth: f32, pane: UVec2) -> Vec3 {
        self.position + self.offset_at(self.picture_point(point, pane), depth)
    }

    /// Converts pane pixels to terms that do not depend on the pane's size: meters right of and above the middle of the
    /// picture, one meter from the camera.
    pub(crate) fn picture_point(&self, point: Vec2, pane: UVec2) -> Vec2 {
        (point - pane.as_vec2() * 0.5) * Vec2::new(2.0, -2.0) * self.lens.half_size(pane).y
            / pane.y.max(1) as f32
            + self.shift
    }

    /// Returns the ray through everything that appears at a [`picture_point`](Self::picture_point). It starts on the
    /// near plane.
    pub(crate) fn ray_through(&self, point: Vec2) -> Ray {
        let [near, further] =
            [self.lens.near, self.lens.near + 1.0].map(|depth| self.offset_at(point, depth));
        Ray { origin: self.position + near, direction: (further - near).normalize() }
    }

    /// Interpolates the position, the rotation, the shift and the projection's size toward `other`, for an `amount` from 0 to 1.
    /// Everything else is taken from `other`.
    #[must_use]
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        // Measuring back from `other` makes an amount of 1, and a camera at rest, exact.
        let back = 1.0 - amount;
        let mut camera = *other;

        camera.position -= (other.position - self.position) * back;
        camera.shift -= (other.shift - self.shift) * back;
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

    /// Converts a world point, whose `depth` is already known, to pane pixels.
    pub(crate) fn project(&self, point: Vec3, depth: f32, pane: UVec2) -> Vec2 {
        let offset = point - self.position;
        let shift = self.shift * self.lens.spread(depth.max(self.lens.near));
        Vec2::new(offset.dot(self.right()) - shift.x, shift.y - offset.dot(self.up()))
            / self.units_per_pixel(depth, pane)
            + pane.as_vec2() * 0.5
    }

    /// Returns the view-projection matrix, which takes a world offset from the camera to clip space. Leaving the
    /// camera's position out keeps precision far from the world's origin.
    pub(crate) fn to_clip(self, pane: UVec2) -> Mat4 {
        let half = self.lens.half_size(pane);
        let depth = self.lens.depth_terms();
        let forward = self.forward();

        // The matrix's rows, each of which gives one clip coordinate.
        let w = if self.lens.is_perspective() { forward.extend(0.0) } else { Vec4::W };
        let x = (self.right().extend(0.0) - w * self.shift.x) / half.x;
        let y = (self.up().extend(0.0) - w * self.shift.y) / half.y;
        let z = (forward * depth.x).extend(depth.y);
        Mat4::from_cols(x, y, z, w).transpose()
    }

    /// Returns the world offset from the camera of a picture point at `depth`.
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
        let pane = uvec2(301, 500);
        let pixel = vec2(20.5, 411.0);
        let upright = Camera3d::at(vec3(3.0, 4.0, 5.0)).looking_at(Vec3::ZERO);
        let cameras = [upright, upright.mirrored(), upright.with_lens(Lens::orthographic(9.0))];
        for camera in
            cameras.into_iter().flat_map(|it| [it, it.cropped(pane, Rect::new(-90.0, 7.0, 301.0, 500.0))])
        {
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
