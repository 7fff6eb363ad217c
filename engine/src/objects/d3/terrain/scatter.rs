//! Meshes that are strewn over a terrain.
//!
//! Nothing is stored for an instance. The ground is divided into plots that each hold one, whose place and size are drawn
//! from the plot's own random stream. So scatter takes no memory, and follows every edit.

use std::{f32::consts::TAU, ops::Range};

use fanlight_render::{
    Color,
    d3::{Aabb, DrawList3d, Material3d, Mesh3d, Transform3d},
    glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3},
    internal::DrawList3dInternal as _,
};

use super::Terrain;
use crate::{base::random::Rng, data::reflect};

/// The number of plots along a side of a block, which a view culls as a whole.
const BLOCK: i32 = 8;
/// The share of the distance beyond which instances shrink away, so that they do not pop out of sight.
const FULL_SIZE: f32 = 0.8;

/// Many copies of a mesh on a [`Terrain`], such as grass or rocks. Each view draws those near its camera as instances, in
/// one draw call.
///
/// The copies have no colliders. To give them some, use [`Terrain::scattered`].
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// let grass = Scatter::new(Mesh3d::cone(0.1, 0.6), Color::GREEN, 2.0).on_layer(0).with_distance(30.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Scatter {
    /// The mesh of each copy, whose origin is put on the ground.
    pub mesh: Mesh3d,
    /// The material of the copies. Turning off its shadows saves much time with grass.
    pub material: Material3d,
    /// The number of copies in a square unit of ground, seen from above.
    pub density: f32,
    /// The number of the terrain's layer that the copies grow on, in proportion to its weight. With `None`, the default,
    /// they are everywhere.
    pub layer: Option<usize>,
    /// The steepest ground that has copies, in radians. The default is 0.8.
    pub max_slope: f32,
    /// The range of the copies' scales. The default is from 0.7 to 1.3.
    pub scales: Range<f32>,
    /// How far a copy leans with the ground, from 0 for upright, the default, to 1 for along the ground's normal.
    pub lean: f32,
    /// The distance from a camera within which copies are drawn. The default is 50. It is shortened if it would take in
    /// more than [`MAX_NEAR`](Self::MAX_NEAR) copies.
    pub distance: f32,
    /// The seed of the copies' places. Kinds of the same density and seed coincide. The default is 0.
    pub seed: u32,
}

reflect!(
    Scatter { mesh, material, density, layer, max_slope, scales, lean, distance, seed },
    blank: Self::new(Mesh3d::cuboid(Vec3::ONE), Color::WHITE, 0.1),
);

impl Scatter {
    /// The most copies of one kind that are within the distance of a camera.
    pub const MAX_NEAR: u32 = 1 << 20;

    /// Creates a scatter with this [`density`](Self::density).
    pub fn new(mesh: Mesh3d, material: impl Into<Material3d>, density: f32) -> Self {
        let material = material.into();
        Self {
            mesh,
            material,
            density,
            layer: None,
            max_slope: 0.8,
            scales: 0.7..1.3,
            lean: 0.0,
            distance: 50.0,
            seed: 0,
        }
    }

    /// Returns the scatter with its copies on this [`layer`](Self::layer) alone.
    #[must_use]
    pub fn on_layer(self, layer: usize) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Returns the scatter with this [`distance`](Self::distance).
    #[must_use]
    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Returns the scatter with this range of [`scales`](Self::scales).
    #[must_use]
    pub fn with_scales(self, scales: Range<f32>) -> Self {
        Self { scales, ..self }
    }

    /// Returns the furthest that a copy reaches from its origin.
    pub(super) fn reach(&self) -> f32 {
        let Aabb { min, max } = self.mesh.bounds();
        (min.abs().max(max.abs()).length() + self.material.reach())
            * self.scales.start.abs().max(self.scales.end.abs())
    }

    /// Returns the length of a plot's side.
    fn spacing(&self) -> f32 {
        self.density.sqrt().recip()
    }

    /// Returns the first and the last plot that are on the terrain and between two corners, or `None` if there are none.
    fn plots(&self, terrain: &Terrain, min: Vec2, max: Vec2) -> Option<[IVec2; 2]> {
        let half = terrain.size.xz().abs() / 2.0;
        let ends = [min.max(-half), max.min(half)].map(|corner| (corner / self.spacing()).floor());
        let fits = self.spacing().is_normal() && ends.iter().all(|end| end.abs().max_element() < 1e9);
        (fits && ends[0].cmple(ends[1]).all()).then(|| ends.map(|end| end.as_ivec2()))
    }

    /// Returns the copy in a plot, if there is one and `is_wanted` accepts its x and z.
    fn copy_in(
        &self,
        terrain: &Terrain,
        plot: IVec2,
        is_wanted: impl Fn(Vec2) -> bool,
    ) -> Option<Transform3d> {
        let mut rng = Rng::stream(
            self.seed.into(),
            u64::from(plot.x.cast_unsigned()) << 32 | u64::from(plot.y.cast_unsigned()),
        );
        let spot = (plot.as_vec2() + vec2(rng.fraction(), rng.fraction())) * self.spacing();
        let point = is_wanted(spot).then_some(vec3(spot.x, 0.0, spot.y))?;

        let share = self.layer.map_or(Some(1.0), |layer| terrain.weights_at(point)?.get(layer).copied())?;
        let normal = rng.chance(share).then(|| terrain.normal_at(point))??;
        if normal.y < self.max_slope.cos() {
            return None;
        }

        let up = Vec3::Y.lerp(normal, self.lean).normalize_or(Vec3::Y);
        let rotation = Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_y(rng.fraction() * TAU);
        let scale = self.scales.start + (self.scales.end - self.scales.start) * rng.fraction();
        Some(
            Transform3d::at(point.with_y(terrain.height_at(point)?))
                .with_rotation(rotation)
                .with_scale(Vec3::splat(scale)),
        )
    }

    pub(super) fn draw(&self, terrain: &Terrain, list: &mut DrawList3d) {
        let eye = list.eye();
        let distance = self.distance.min((Self::MAX_NEAR as f32).sqrt() * self.spacing() / 2.0);
        let plots = self.plots(terrain, eye.xz() - distance, eye.xz() + distance);
        let Some([first, last]) = plots.filter(|_| self.material.casts_shadows || !list.is_for_shadows())
        else {
            return;
        };

        // The camera cannot see copies that are above or below its distance.
        let ground = terrain.map().bounds().transformed(&terrain.placement());
        let heights = [ground.min.y.max(eye.y - distance), ground.max.y.min(eye.y + distance)];
        let bounds_of = |block: IVec2| {
            let [min, max] = [block, block + 1].map(|corner| (corner * BLOCK).as_vec2() * self.spacing());
            Aabb { min: vec3(min.x, heights[0], min.y), max: vec3(max.x, heights[1], max.y) }
                .inflated(self.reach())
        };

        for block in between(first.div_euclid(IVec2::splat(BLOCK)), last.div_euclid(IVec2::splat(BLOCK))) {
            if heights[0] > heights[1] || !list.sees(bounds_of(block)) {
                continue;
            }

            let is_near = |spot: Vec2| spot.distance(eye.xz()) < distance;
            let plots = between((block * BLOCK).max(first), (block * BLOCK + BLOCK - 1).min(last));
            for copy in plots.filter_map(|plot| self.copy_in(terrain, plot, is_near)) {
                let size = ((1.0 - copy.position.distance(eye) / distance) / (1.0 - FULL_SIZE)).min(1.0);
                if size > 0.0 && list.sees(Aabb::around_sphere(copy.position, self.reach())) {
                    list.scoped(|list| {
                        list.transform(copy.with_scale(copy.scale * size).matrix());
                        list.mesh(&self.mesh, &self.material);
                    });
                }
            }
        }
    }
}

/// Iterates over the places from `first` to `last`, row by row.
fn between(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)))
}

impl Terrain {
    /// Iterates over the transforms of the copies of `scatter` whose x and z are from `min` to `max`. The scatter need not
    /// be one of the terrain's, so this also serves to place trees or enemies as nodes.
    pub fn scattered<'a>(
        &'a self,
        scatter: &'a Scatter,
        min: Vec2,
        max: Vec2,
    ) -> impl Iterator<Item = Transform3d> + 'a {
        let plots = scatter.plots(self, min, max).into_iter().flat_map(|[first, last]| between(first, last));
        plots.filter_map(move |plot| {
            scatter.copy_in(self, plot, |spot| spot.cmpge(min).all() && spot.cmple(max).all())
        })
    }
}
