//! Patches: the squares of a height map that a view draws, each with the same number of triangles whatever its size.
//!
//! Neighboring patches differ by at most one level. Along an edge with a coarser neighbor, a patch skips every other
//! vertex, so both have the same edge and no crack can show.

use std::hash::{Hash, Hasher};

use glam::{IVec2, UVec2, Vec3, Vec3Swizzles, Vec4, vec3};
use rustc_hash::FxHasher;

use super::{
    height_map::HeightMap,
    storage::{SIDE, Square, places},
    surface::HALVES,
};
use crate::{
    math::{d2::PixelRect, d3::Aabb},
    resources::d3::geometry::Geometry,
};

/// A square is always split if the camera is within this many of its sides. Anything over the square root of 2 keeps
/// neighbors within one level.
const NEAREST_SPLIT: f32 = 1.5;
/// A square is never split if the camera is further than this many of its sides, which bounds the number of patches.
const FURTHEST_SPLIT: f32 = 12.0;

/// The directions of a patch's four neighbors.
const NEIGHBORS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// A square of a height map at one level of detail.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Patch {
    map: HeightMap,
    square: Square,
    /// Whether each of the [`NEIGHBORS`] is coarser.
    seams: [bool; 4],
}

/// The view that patches are chosen for.
pub(crate) struct PatchView<'a> {
    /// The camera's position, in the map's space.
    pub(crate) eye: Vec3,
    /// The world length of a unit along each of the map's axes.
    pub(crate) scale: Vec3,
    /// Returns the widest that a cell may be at a distance from the camera. Both are in world units.
    pub(crate) widest_cell: &'a dyn Fn(f32) -> f32,
    /// Returns whether a box in the map's space may be in sight.
    pub(crate) sees: &'a dyn Fn(Aabb) -> bool,
}

impl HeightMap {
    /// Visits the patches that `view` sees.
    pub(crate) fn for_patches(&self, view: &PatchView, visit: &mut dyn FnMut(Patch)) {
        // One vertical distance serves every square. With each square's own, a cliff could put two levels between
        // neighbors.
        let Aabb { min, max } = self.bounds();
        let above = (view.eye.y - view.eye.y.clamp(min.y, max.y)).abs() * view.scale.y;

        let is_split = |square: Square| {
            let corner = square.corner().as_vec2();
            let nearest = view.eye.xz().clamp(corner, corner + square.side() as f32);
            let distance = ((view.eye.xz() - nearest) * view.scale.xz()).length().max(above);

            let side = square.side() as f32 * view.scale.xz().max_element();
            let is_coarse =
                side / SIDE as f32 > (view.widest_cell)(distance) && distance < FURTHEST_SPLIT * side;
            square.level > 0 && (is_coarse || distance < NEAREST_SPLIT * side)
        };
        self.visit_patches(self.0.root(), view, &is_split, visit);
    }

    fn visit_patches(
        &self,
        square: Square,
        view: &PatchView,
        is_split: &dyn Fn(Square) -> bool,
        visit: &mut dyn FnMut(Patch),
    ) {
        if !(view.sees)(self.bounds_of(square)) {
            return;
        } else if is_split(square) {
            return self
                .0
                .children(square)
                .for_each(|child| self.visit_patches(child, view, is_split, visit));
        }

        let seams = NEIGHBORS.map(|way| {
            let neighbor = square.place.checked_add_signed(way).map(|place| Square { place, ..square });
            neighbor.is_some_and(|neighbor| self.0.has(neighbor) && !is_split(neighbor.parent()))
        });
        visit(Patch { map: self.clone(), square, seams });
    }
}

impl Patch {
    /// Returns a hash that patches with the same geometry share.
    pub(crate) fn key(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.map.0.summary(self.square).hash, self.square, self.seams, self.map.size()).hash(&mut hasher);
        hasher.finish()
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.map.bounds_of(self.square)
    }

    /// Iterates over the numbers of the layers that have any weight in the patch. There is at least one.
    pub(crate) fn layers(&self) -> impl Iterator<Item = u8> + use<> {
        let present = self.map.0.summary(self.square).layers;
        (0..4).filter(move |layer| present >> layer & 1 == 1)
    }

    /// Returns the patch as a mesh in the map's space. Each vertex's color holds the weights of the layers.
    pub(crate) fn geometry(&self) -> Geometry {
        let last = (self.map.size() - 1).as_vec2();
        let weights = |sample| Vec4::from(self.map.0.chunk_of(sample).weights_of(sample).map(f32::from));
        Geometry {
            positions: self.positions(),
            triangles: self.triangles(),
            normals: self.samples().map(|sample| self.normal(sample)).collect(),
            second_uvs: self.samples().map(|sample| sample.as_vec2() / last).collect(),
            colors: self.samples().map(weights).map(|weights| weights / weights.element_sum()).collect(),
            ..Geometry::default()
        }
    }

    pub(crate) fn positions(&self) -> Vec<Vec3> {
        self.samples().map(|sample| self.map.point(sample)).collect()
    }

    pub(crate) fn triangles(&self) -> Vec<[u32; 3]> {
        let cells = places(PixelRect::from_size(UVec2::splat(SIDE))).filter(|&cell| !self.is_hole(cell));
        let triangles =
            cells.flat_map(|cell| HALVES.map(|half| half.map(|corner| self.stitched(cell + corner))));

        // Stitching and the edge of the map leave some triangles with no area.
        let has_area = |corners: &[UVec2; 3]| {
            let [a, b, c] = corners.map(|vertex| self.sample_of(vertex).as_ivec2());
            (b - a).perp_dot(c - a) != 0
        };
        triangles
            .filter(has_area)
            .map(|corners| corners.map(|vertex| vertex.y * (SIDE + 1) + vertex.x))
            .collect()
    }

    /// Iterates over the sample of each vertex, row by row.
    fn samples(&self) -> impl Iterator<Item = UVec2> {
        places(PixelRect::from_size(UVec2::splat(SIDE + 1))).map(|vertex| self.sample_of(vertex))
    }

    fn sample_of(&self, vertex: UVec2) -> UVec2 {
        (self.square.corner() + (vertex << self.square.level)).min(self.map.size() - 1)
    }

    /// Returns the vertex that stands in for `vertex`, which is another only if a coarser neighbor lacks this one.
    fn stitched(&self, mut vertex: UVec2) -> UVec2 {
        for (axis, along) in [(0, 1), (1, 0)] {
            // The far edges round up, so that two seams that meet at a corner never leave a triangle on its edge.
            if vertex[axis] == 0 && self.seams[2 * axis] {
                vertex[along] -= vertex[along] % 2;
            } else if vertex[axis] == SIDE && self.seams[2 * axis + 1] {
                vertex[along] += vertex[along] % 2;
            }
        }
        vertex
    }

    /// Whether all the map's cells within one of the patch's cells are holes.
    fn is_hole(&self, cell: UVec2) -> bool {
        let within = PixelRect::between(self.sample_of(cell), self.sample_of(cell + 1));
        self.map.0.summary(self.square).has_holes
            && !within.is_empty()
            && places(within).all(|cell| self.map.0.chunk_of(cell).is_hole(cell))
    }

    /// Returns the normal from the samples on each side. It is the same at every level, so the light has no seams.
    fn normal(&self, sample: UVec2) -> Vec3 {
        let slope = |step: UVec2| {
            let before = self.map.point(sample.saturating_sub(step));
            let after = self.map.point((sample + step).min(self.map.size() - 1));
            (after.y - before.y) / (after - before).xz().element_sum()
        };
        vec3(-slope(UVec2::X), 1.0, -slope(UVec2::Y)).normalize_or(Vec3::Y)
    }
}
