use glam::{UVec2, Vec3, Vec3A, Vec4};

use super::{aabb::Aabb, camera::Camera3d};

/// A view frustum: the volume that a camera sees, in a form that is quick to test boxes against.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// The camera's position. Measuring everything from here keeps precision far from the origin.
    eye: Vec3A,
    forward: Vec3A,
    /// The inward normals of the four side planes, arranged for SIMD: every x, every y and every z.
    inward: [Vec4; 3],
    /// The distance of the eye inside each side plane. All are zero in a perspective.
    clearances: Vec4,
    near: f32,
    far: f32,
    /// A pixel's size in meters at the eye, and the amount that each meter of depth adds to it.
    pixel: [f32; 2],
    /// The margin added around each box that is tested, in pixels.
    padding: f32,
}

impl Frustum {
    /// Returns the frustum of `camera` in a pane whose size in pixels is `pane`.
    pub fn new(camera: &Camera3d, pane: UVec2) -> Self {
        let lens = camera.lens;
        let half = lens.half_size(pane);
        let forward = camera.forward();

        // A perspective's sides slope out from the eye. An orthographic camera's are parallel, and start away from it.
        let edges = Vec4::new(half.x, half.x, half.y, half.y)
            + Vec4::new(-camera.shift.x, camera.shift.x, -camera.shift.y, camera.shift.y);
        let slope = f32::from(lens.is_perspective());
        let ways = [camera.right(), -camera.right(), camera.up(), -camera.up()];
        let [a, b, c, d] = [0, 1, 2, 3].map(|side| (ways[side] + forward * edges[side] * slope).normalize());

        let pixel = 2.0 * half.y / pane.y.max(1) as f32;
        Self {
            eye: camera.position.into(),
            forward: forward.into(),
            inward: [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis])),
            clearances: edges * (1.0 - slope),
            near: lens.near,
            far: lens.far,
            pixel: [pixel * (1.0 - slope), pixel * slope],
            padding: 0.0,
        }
    }

    /// Returns a frustum that treats each box as `pixels` larger on every side than this frustum does.
    #[inline]
    #[must_use]
    pub fn padded(&self, pixels: f32) -> Self {
        Self { padding: self.padding + pixels, ..*self }
    }

    /// Returns whether any of `bounds` may be inside the frustum. The test is conservative: it can say yes for a box
    /// that is outside, and does for bounds that are not finite.
    #[inline]
    pub fn touches(&self, bounds: Aabb) -> bool {
        let (center, half) = self.around_eye(bounds);
        let half = half + self.padding * self.pixel_behind(center, half);

        let [x, y, z] = self.inward;
        self.is_within(
            center,
            x.abs() * half.x + y.abs() * half.y + z.abs() * half.z,
            self.forward.abs().dot(half),
        )
    }

    /// Returns whether any of a sphere may be inside the frustum. The test is conservative, and adds no padding.
    pub fn touches_sphere(&self, center: Vec3, radius: f32) -> bool {
        self.is_within(Vec3A::from(center) - self.eye, Vec4::splat(radius), radius)
    }

    /// Returns how many meters one pixel covers at the far side of `bounds`.
    #[inline]
    pub fn units_per_pixel(&self, bounds: Aabb) -> f32 {
        let (center, half) = self.around_eye(bounds);
        self.pixel_behind(center, half)
    }

    /// Returns the center of `bounds` relative to the eye, and its half size.
    #[inline]
    fn around_eye(&self, bounds: Aabb) -> (Vec3A, Vec3A) {
        let min = Vec3A::from(bounds.min) - self.eye;
        let max = Vec3A::from(bounds.max) - self.eye;
        ((min + max) * 0.5, (max - min) * 0.5)
    }

    /// Returns a pixel's size in meters at the far side of a box, given as `around_eye` returns it.
    #[inline]
    fn pixel_behind(&self, center: Vec3A, half: Vec3A) -> f32 {
        let depth = (self.forward * center + self.forward.abs() * half).element_sum();
        self.pixel[0] + self.pixel[1] * if depth > self.near { depth } else { self.near }
    }

    /// Returns whether a shape at `center` from the eye is not wholly outside any plane. It extends by `reaches` along
    /// the normals of the four sides, and by `reach` in depth. A NaN passes.
    #[inline]
    fn is_within(&self, center: Vec3A, reaches: Vec4, reach: f32) -> bool {
        let [x, y, z] = self.inward;
        let depth = self.forward.dot(center);
        let inside = x * center.x + y * center.y + z * center.z + self.clearances + reaches;

        // Every comparison with a NaN is false, so asking whether the shape is outside lets a NaN pass.
        !(inside.cmplt(Vec4::ZERO).any() | (depth + reach < self.near) | (depth - reach > self.far))
    }
}
