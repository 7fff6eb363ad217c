//! The tests on a height map's collider that would be too slow triangle by triangle, and its division into blocks.

use fanlight_render::{
    d3::{Aabb, HeightMap},
    glam::{Affine3A, Vec3},
    internal::HeightMapInternal as _,
};
use parry3d::{
    bounding_volume,
    query::{PointQuery, Ray, RayCast},
    shape::Triangle,
};

#[cfg(feature = "physics-3d")]
pub(crate) use self::blocks::{block_of_heights, blocks_of_heights_in};

/// The distance in cells by which boxes and triangles are widened, so that no ray slips between two of them.
const OVERLAP: f32 = 1e-4;

/// Returns the parameter at which a ray in the map's space meets the ground, and the ground's normal there.
pub(super) fn cast_ray(map: &HeightMap, ray: &Ray, length: f32) -> Option<(f32, Vec3)> {
    let bound = |bounds: Aabb| {
        let Aabb { min, max } = bounds.inflated(OVERLAP * (1.0 + bounds.max.abs().max_element() / 100.0));
        bounding_volume::Aabb::new(min, max).cast_local_ray(ray, length, true)
    };
    let score = |[a, b, c]: [Vec3; 3]| {
        // Working from the ray's origin keeps the precision on a large map.
        let center = (a + b + c) / 3.0 - ray.origin;
        let [a, b, c] =
            [a, b, c].map(|corner| corner - ray.origin).map(|corner| corner + (corner - center) * OVERLAP);
        Triangle::new(a, b, c).cast_local_ray(&Ray::new(Vec3::ZERO, ray.dir), length, false)
    };
    map.best_triangle(&bound, &score).map(|(distance, [a, b, c])| (distance, (b - a).cross(c - a)))
}

/// Returns the distance from a world point to the ground of a map that has this `placement`.
pub(super) fn distance(map: &HeightMap, placement: &Affine3A, point: Vec3) -> f32 {
    let bound = |bounds: Aabb| {
        let Aabb { min, max } = bounds.transformed(placement);
        Some(point.distance(point.max(min).min(max)))
    };
    let score = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| placement.transform_point3(corner) - point);
        Some(Triangle::new(a, b, c).distance_to_local_point(Vec3::ZERO, true))
    };
    map.best_triangle(&bound, &score).map_or(f32::INFINITY, |(distance, _)| distance)
}

/// Physics simulates a height map in blocks, and only those that are near bodies.
#[cfg(feature = "physics-3d")]
mod blocks {
    use fanlight_render::{
        PixelRect,
        glam::{UVec2, Vec3Swizzles, uvec2, vec3},
    };

    use super::{Aabb, Affine3A, HeightMap};
    use crate::spatial::collision::d3::collider::{Collider3d, Shape3d};

    /// The number of cells along a side of a block.
    const SIDE: u32 = 16;

    /// Visits the key of each block of a height map's collider that is over or under `area`. `placement` is the matrix from
    /// the collider's node to the space of `area`.
    pub(crate) fn blocks_of_heights_in(
        collider: &Collider3d,
        placement: Affine3A,
        area: Aabb,
        visit: &mut dyn FnMut(u32),
    ) {
        let Shape3d::Heights(map) = &collider.shape else { return };
        let area = area.transformed(&(placement * collider.placement).inverse());
        if !area.is_finite() || !area.overlaps(map.bounds().inflated(1e-3)) {
            return;
        }

        let [first, last] = [area.min, area.max].map(|end| end.xz().as_uvec2().min(map.size() - 2) / SIDE);
        for row in first.y..=last.y {
            (first.x..=last.x).for_each(|column| visit(row << 16 | column));
        }
    }

    /// Returns one block of a height map's collider as a small collider of its own, or `None` if it has no ground.
    pub(crate) fn block_of_heights(collider: &Collider3d, key: u32) -> Option<Collider3d> {
        let Shape3d::Heights(map) = &collider.shape else { return None };
        let corner = uvec2(key & 0xffff, key >> 16) * SIDE;
        let size = map.size().saturating_sub(corner).min(UVec2::splat(SIDE + 1));
        let sample = |x, z| map.sample(corner.x + x, corner.y + z);

        let mut block = HeightMap::from_fn(size, |x, z| sample(x, z).map_or(0.0, |it| it.height)).ok()?;
        let mut has_ground = false;
        block.edit(PixelRect::from_size(size - 1), |x, z, own| {
            own.is_hole = sample(x, z).is_some_and(|it| it.is_hole);
            has_ground |= !own.is_hole;
        });

        let placement =
            collider.placement * Affine3A::from_translation(vec3(corner.x as f32, 0.0, corner.y as f32));
        has_ground.then_some(Collider3d { shape: Shape3d::Heights(block), placement, ..*collider })
    }
}
