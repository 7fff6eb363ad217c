//! The choice of lights for a view, and the shadow maps that those lights need.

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

/// The cascades of a shifted lens grow and shrink by this factor.
const CELL_STEP: f32 = 1.2;

/// The widest spotlight that has one shadow map, in radians from its axis. A wider one has a point light's six.
const WIDEST_SPOT: f32 = 1.05;
/// The factor by which a shadow map is widened, so that filtering a shadow never reads past the map's edge.
const BORDER: f32 = 1.0 + 12.0 / Lighting::MAP_SIDE as f32;
/// The least distance toward a directional light that is searched for shadow casters, in meters.
const CASTER_DISTANCE: f32 = 1000.0;
/// The furthest that a point light's or a spotlight's near plane can be, in meters, however long its range.
const NEAREST_CASTER: f32 = 0.05;
/// The directions of a point light's six shadow maps, in the order that the shader expects.
const CUBE_FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// A light with its position and direction in world space, as read back by [`DrawList3d::lights`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedLight {
    /// The light's kind, color, intensity and shadow settings. Its range has been scaled to world meters.
    pub light: Light3d,
    /// The light's position in world space.
    pub position: Vec3,
    /// The unit vector that the light points along, in world space.
    pub direction: Vec3,
}

/// The lights that are chosen to light one view.
///
/// The choice depends on that view alone, and is the same with culling on or off.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The chosen lights, most important first: directional lights, and then the rest by their brightness at the
    /// camera.
    pub lights: Vec<PlacedLight>,
    /// Whether a light or a shadow was dropped because the view has too many.
    pub is_over_limit: bool,
}

impl Lighting {
    /// The most lights that one view can have.
    pub const MOST_LIGHTS: usize = 32;
    /// The most point lights and spotlights that can cast shadows in one view. One directional light can, as well.
    pub const MOST_SHADOWED: usize = 4;
    /// The width and height of a point light's or a spotlight's shadow map, in texels.
    pub const MAP_SIDE: u32 = 512;

    /// Chooses the most important lights that reach the view, from all of the view's lists.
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

        let mut is_over_limit = lights.len() > Self::MOST_LIGHTS;
        lights.truncate(Self::MOST_LIGHTS);

        // How many more lights may cast shadows: point lights and spotlights, and then directional lights.
        let mut left = [Self::MOST_SHADOWED, 1];
        for placed in lights.iter_mut().filter(|it| it.light.shadows != Layers::NONE) {
            match &mut left[usize::from(placed.is_directional())] {
                0 => {
                    placed.light.shadows = Layers::NONE;
                    is_over_limit = true;
                }
                left => *left -= 1,
            }
        }

        for light in lights.iter_mut().map(|it| &mut it.light).filter(|_| camera.shadow_saving > 0) {
            light.cascades = light.cascades.min(2);
            light.resolution = light.resolution.min(2048) / u32::from(camera.shadow_saving);
        }

        Self { lights, is_over_limit }
    }
}

impl PlacedLight {
    /// Returns the shadow maps that the light needs in `view`. Only a directional light's maps depend on the view.
    pub(crate) fn shadow_maps(&self, view: &ViewInfo<Camera3d>) -> impl Iterator<Item = ShadowMap<Camera3d>> {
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

    /// Returns the depth in the view at which the first `count` cascades end.
    pub(crate) fn cascade_end(&self, count: usize, lens: &Lens) -> f32 {
        let share = count as f32 / self.cascades() as f32;
        // In perspective, near surfaces need finer texels, so near cascades are shorter.
        let share = if lens.is_perspective() { share * share } else { share };
        lens.near + (self.light.range.min(lens.far) - lens.near).max(1e-3) * share
    }

    fn cascades(&self) -> usize {
        self.light.cascades.clamp(1, 4).into()
    }

    /// Returns a spotlight's outer angle, if the cone is narrow enough for a single shadow map.
    fn narrow_cone(&self) -> Option<f32> {
        if let LightKind::Spot(_, angle @ ..=WIDEST_SPOT) = self.light.kind {
            Some(angle.max(0.01))
        } else {
            None
        }
    }

    /// Returns the camera of one of a point light's or a spotlight's shadow maps.
    fn face(&self, number: usize) -> Camera3d {
        let (direction, slope) =
            self.narrow_cone().map_or((CUBE_FACES[number], 1.0), |angle| (self.direction, angle.tan()));
        let lens = Lens::perspective(2.0 * (slope * BORDER).atan())
            .with_range((self.light.range / 256.0).min(NEAREST_CASTER), self.light.range);
        square_camera(self.position, direction, lens)
    }

    /// Returns the camera of one of a directional light's cascades.
    ///
    /// The cascade covers the bounding sphere of a slice of the view's frustum, which keeps its size however the camera
    /// turns, and it moves by whole texels. Together these keep the edges of shadows from shimmering.
    fn cascade(
        &self,
        number: usize,
        ViewInfo { camera, size, .. }: &ViewInfo<Camera3d>,
        side: u32,
    ) -> Camera3d {
        let lens = camera.lens;
        let [near, far] = [number, number + 1].map(|it| self.cascade_end(it, &camera.lens));

        // The sphere's center is on the view's axis, as far from the slice's near corners as from its far ones, but no
        // deeper than the slice.
        let mut corner = (lens.half_size(*size) + camera.shift.abs()).length();
        if camera.shift != Vec2::ZERO {
            // A cell of a dynamic split changes its shape in every frame, and its shadows' texels must not.
            corner = CELL_STEP.powf(corner.log(CELL_STEP).ceil());
        }
        let widening = if lens.is_perspective() { 1.0 + corner * corner } else { 1.0 };
        let depth = (f32::midpoint(near, far) * widening).min(far);
        let radius = Vec2::new(far - depth, corner * lens.spread(far)).length() * (1.0 + 8.0 / side as f32);

        let caster_distance = CASTER_DISTANCE.max(8.0 * radius);
        let texel = 2.0 * radius / side as f32;
        let mut map = square_camera(
            Vec3::ZERO,
            self.direction,
            Lens::orthographic(2.0 * radius).with_range(-caster_distance, radius + texel),
        );

        // Round the position to whole texels along the map's own axes.
        let center = map.rotation.inverse() * (camera.position + camera.forward() * depth);
        map.position = map.rotation * ((center / texel).round() * texel);
        map
    }
}

/// Returns a camera with a square image that looks along `direction`, oriented as `basis` in `shadows.wgsl` is.
fn square_camera(position: Vec3, direction: Vec3, lens: Lens) -> Camera3d {
    let rotation = looking(direction, if direction.y.abs() > 0.9 { Vec3::Z } else { Vec3::Y });
    Camera3d { rotation, ..Camera3d::at(position).with_lens(lens.with_fit(Fit::Height, 1.0)) }
}

impl ShadowMap<Camera3d> {
    /// Returns the width of one of the map's texels, one meter from the light.
    pub(crate) fn texel(&self) -> f32 {
        2.0 * self.camera.lens.half_size(UVec2::ONE).y / self.side as f32
    }
}
