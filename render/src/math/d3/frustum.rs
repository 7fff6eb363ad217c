use glam::{UVec2, Vec3, Vec3A, Vec4};

use super::{aabb::Aabb, camera::Camera3d};

/// The part of the world that a camera sees, in a form that is quick to test boxes against.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// Everything is measured from here. Far from the origin, that keeps it precise.
    eye: Vec3A,
    forward: Vec3A,
    /// The inward normals of the four sides: every x, every y and every z.
    inward: [Vec4; 3],
    /// How far inside each side the eye is.
    clearances: Vec4,
    near: f32,
    far: f32,
    /// A pixel's size at the eye, and what each meter of depth adds to that.
    pixel: [f32; 2],
    /// In pixels.
    padding: f32,
}

impl Frustum {
    /// What `camera` sees in a pane of this size.
    pub fn new(camera: &Camera3d, pane: UVec2) -> Self {
        let (half, forward, lens) = (camera.lens.half_size(pane), camera.forward(), camera.lens);
        let (slopes, reach) = if lens.is_perspective() { (half, half * 0.0) } else { (half * 0.0, half) };
        let sides = [(camera.right(), slopes.x), (camera.up(), slopes.y)]
            .map(|(axis, slope)| [axis, -axis].map(|way| (way + forward * slope).normalize()));
        let [[a, b], [c, d]] = sides;
        let pixel = 2.0 / pane.y.max(1) as f32;
        Self {
            eye: camera.position.into(),
            forward: forward.into(),
            inward: [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis])),
            clearances: Vec4::new(reach.x, reach.x, reach.y, reach.y),
            near: lens.near,
            far: lens.far,
            pixel: [reach.y * pixel, slopes.y * pixel],
            padding: 0.0,
        }
    }

    /// One that takes each box to be this many more pixels larger on every side.
    #[inline]
    #[must_use]
    pub fn padded(&self, pixels: f32) -> Self {
        Self { padding: self.padding + pixels, ..*self }
    }

    /// Whether any of `bounds` may be inside. It may err toward yes, as it does for bounds that are not finite.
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

    /// The same for a ball.
    pub fn touches_sphere(&self, center: Vec3, radius: f32) -> bool {
        self.is_within(Vec3A::from(center) - self.eye, Vec4::splat(radius), radius)
    }

    /// How many meters one pixel covers at the far side of `bounds`.
    #[inline]
    pub fn units_per_pixel(&self, bounds: Aabb) -> f32 {
        let (center, half) = self.around_eye(bounds);
        self.pixel_behind(center, half)
    }

    #[inline]
    fn around_eye(&self, bounds: Aabb) -> (Vec3A, Vec3A) {
        let (min, max) = (Vec3A::from(bounds.min) - self.eye, Vec3A::from(bounds.max) - self.eye);
        ((min + max) * 0.5, (max - min) * 0.5)
    }

    #[inline]
    fn pixel_behind(&self, center: Vec3A, half: Vec3A) -> f32 {
        let depth = (self.forward * center + self.forward.abs() * half).element_sum();
        self.pixel[0] + self.pixel[1] * if depth > self.near { depth } else { self.near }
    }

    /// For something that reaches this far toward each side, and in depth. A NaN passes.
    #[inline]
    fn is_within(&self, center: Vec3A, reaches: Vec4, reach: f32) -> bool {
        let ([x, y, z], depth) = (self.inward, self.forward.dot(center));
        let inside = x * center.x + y * center.y + z * center.z + self.clearances + reaches;
        !(inside.cmplt(Vec4::ZERO).any() | (depth + reach < self.near) | (depth - reach > self.far))
    }
}
