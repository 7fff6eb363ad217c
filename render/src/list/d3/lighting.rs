//! Which lights a view is lit by, and the shadow maps that they need.

use glam::{UVec2, Vec2, Vec3};

use super::DrawList3d;
use crate::{
    list::{d2::ViewInfo, shadow_map::ShadowMap},
    math::{
        d3::{Camera3d, Fit, Frustum, Lens, looking},
        layers::Layers,
    },
    resources::d3::light::{Light3d, LightKind},
};

/// A spot that is wider than this, in radians from its axis, has the six maps of a point light.
const WIDEST_SPOT: f32 = 1.05;
/// A map sees this much more than it is asked about, so that smoothing a shadow never reads past its edge.
const BORDER: f32 = 1.0 + 12.0 / Lighting::MAP_SIDE as f32;
/// How far toward a directional light its casters are looked for, at the least.
const SUNWARD: f32 = 1000.0;
/// A point or a spot finds casters this near to it, in meters, however far it reaches.
const NEAREST_CASTER: f32 = 0.05;
/// In the order that shaders have them.
const CUBE_FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// A light in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedLight {
    /// How it shines. Its range is in meters.
    pub light: Light3d,
    /// Where it is.
    pub position: Vec3,
    /// The way it points, of length 1.
    pub direction: Vec3,
}

/// The lights that one view is lit by. They depend on that view alone, and not on whether it was culled.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The most important first: directional ones, and then the rest by how much of their light reaches the camera.
    pub lights: Vec<PlacedLight>,
    /// Whether a limit has cost it a light or a shadow.
    pub is_over_limit: bool,
}

impl Lighting {
    /// How many lights a view can have.
    pub const MOST_LIGHTS: usize = 32;
    /// How many of its points and spots can cast shadows. One of its directional lights can.
    pub const MOST_SHADOWED: usize = 4;
    /// The side of a point's or a spot's shadow map, in texels.
    pub const MAP_SIDE: u32 = 512;

    /// Chooses among the lights in a view's lists.
    pub fn of(parts: &[DrawList3d]) -> Self {
        let Some(ViewInfo { camera, size, .. }) = parts.first().map(DrawList3d::view) else {
            return Self::default();
        };
        let frustum = Frustum::new(camera, *size);
        let shows =
            |it: &PlacedLight| it.is_directional() || frustum.touches_sphere(it.position, it.light.range);
        let mut lights = Vec::from_iter(parts.iter().flat_map(DrawList3d::lights).filter(shows));
        let importance = |it: &PlacedLight| {
            let distance =
                if it.is_directional() { 0.0 } else { it.position.distance_squared(camera.position) };
            it.light.color.to_linear().truncate().max_element() * it.light.intensity / (1.0 + distance)
        };
        lights.sort_by(|a, b| {
            b.is_directional().cmp(&a.is_directional()).then(importance(b).total_cmp(&importance(a)))
        });
        let (mut is_over_limit, mut left) = (lights.len() > Self::MOST_LIGHTS, [Self::MOST_SHADOWED, 1]);
        lights.truncate(Self::MOST_LIGHTS);
        for placed in lights.iter_mut().filter(|it| it.light.shadows != Layers::NONE) {
            match &mut left[usize::from(placed.is_directional())] {
                0 => (placed.light.shadows, is_over_limit) = (Layers::NONE, true),
                left => *left -= 1,
            }
        }
        Self { lights, is_over_limit }
    }
}

impl PlacedLight {
    /// The maps that its shadows take in `view`. Only those of a directional light depend on that.
    #[doc(hidden)]
    pub fn shadow_maps(&self, view: &ViewInfo<Camera3d>) -> impl Iterator<Item = ShadowMap<Camera3d>> {
        let (count, is_shared) = match self.light.kind {
            _ if self.light.shadows == Layers::NONE => (0, false),
            LightKind::Directional => (self.cascades(), false),
            _ => (if self.narrow_cone().is_some() { 1 } else { CUBE_FACES.len() }, true),
        };
        let side = if is_shared { Lighting::MAP_SIDE } else { self.light.resolution.clamp(64, 2048) };
        (0..count).map(move |number| ShadowMap {
            camera: if is_shared { self.face(number) } else { self.cascade(number, view, side) },
            side,
            layers: self.light.shadows,
            is_shared,
        })
    }

    pub(crate) fn is_directional(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    /// The depth in the view at which this many cascades end.
    pub(crate) fn cascade_end(&self, count: usize, lens: &Lens) -> f32 {
        let share = count as f32 / self.cascades() as f32;
        // In perspective, what is near needs the finer texels.
        let share = if lens.is_perspective() { share * share } else { share };
        lens.near + (self.light.range.min(lens.far) - lens.near).max(1e-3) * share
    }

    fn cascades(&self) -> usize {
        self.light.cascades.clamp(1, 4).into()
    }

    fn narrow_cone(&self) -> Option<f32> {
        if let LightKind::Spot(_, angle @ ..=WIDEST_SPOT) = self.light.kind {
            Some(angle.max(0.01))
        } else {
            None
        }
    }

    fn face(&self, number: usize) -> Camera3d {
        let (way, slope) =
            self.narrow_cone().map_or((CUBE_FACES[number], 1.0), |angle| (self.direction, angle.tan()));
        let lens = Lens::perspective(2.0 * (slope * BORDER).atan())
            .with_range((self.light.range / 256.0).min(NEAREST_CASTER), self.light.range);
        square(self.position, way, lens)
    }

    /// It holds the ball around a slice of the view, which is the same size however the camera turns, and it moves by
    /// whole texels. So the edges of shadows hold still.
    fn cascade(
        &self,
        number: usize,
        ViewInfo { camera, size, .. }: &ViewInfo<Camera3d>,
        side: u32,
    ) -> Camera3d {
        let (lens, [near, far]) =
            (camera.lens, [number, number + 1].map(|it| self.cascade_end(it, &camera.lens)));
        let corner = lens.half_size(*size).length();
        let widening = if lens.is_perspective() { 1.0 + corner * corner } else { 1.0 };
        let depth = (f32::midpoint(near, far) * widening).min(far);
        let radius = Vec2::new(far - depth, corner * lens.spread(far)).length() * (1.0 + 8.0 / side as f32);

        let (sunward, texel) = (SUNWARD.max(8.0 * radius), 2.0 * radius / side as f32);
        let mut map = square(
            Vec3::ZERO,
            self.direction,
            Lens::orthographic(2.0 * radius).with_range(-sunward, radius + texel),
        );
        let center = map.rotation.inverse() * (camera.position + camera.forward() * depth);
        map.position = map.rotation * ((center / texel).round() * texel);
        map
    }
}

/// `basis` in `surface.wgsl` turns it the same way.
fn square(position: Vec3, way: Vec3, lens: Lens) -> Camera3d {
    let rotation = looking(way, if way.y.abs() > 0.9 { Vec3::Z } else { Vec3::Y });
    Camera3d { rotation, ..Camera3d::at(position).with_lens(lens.with_fit(Fit::Height, 1.0)) }
}

impl ShadowMap<Camera3d> {
    /// The size of one of its texels, one meter from its light.
    pub(crate) fn texel(&self) -> f32 {
        2.0 * self.camera.lens.half_size(UVec2::ONE).y / self.side as f32
    }
}
