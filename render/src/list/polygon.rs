//! Polygons: solid triangles half a pixel inside the outline, and a rim one pixel wide that fades out.

use earcut::Earcut;
use glam::Vec2;

use super::{DrawList, Instance, Kind, Quad};
use crate::Color;

/// Points nearer than this many pixels are merged, since an edge between them has no direction.
const SAME_POINT: f32 = 1.0 / 256.0;

/// Buffers kept from one polygon to the next.
#[derive(Default)]
pub(super) struct PolygonScratch {
    points: Vec<Vec2>,
    /// From each point to the rim's outer corner. The inner corner is as far the other way.
    miters: Vec<Vec2>,
    /// In pixels, and 1 at most: about how thin the polygon is.
    thickness: f32,
    triangles: Vec<u32>,
    triangulator: Earcut<f32>,
}

impl DrawList {
    /// A filled, anti-aliased polygon, convex or not, wound either way. Its edges must not cross.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        let (to_pixels, scratch) = (self.state.to_pixels, &mut self.polygon_scratch);
        scratch.points.clear();
        scratch.points.extend(points.iter().map(|&point| to_pixels.transform_point2(point)));
        // Triangulation multiplies coordinates together, so their squares must be finite too.
        let finite = scratch.points.iter().all(|point| point.length_squared().is_finite());
        if !self.accepts(finite) || !self.polygon_scratch.tessellate() {
            return;
        }

        // A sliver has no room for the inset, so it is drawn a pixel wide and as much fainter.
        let PolygonScratch { points, miters, triangles, thickness, .. } = &self.polygon_scratch;
        let color = color.faded(*thickness);
        let inner = |index: usize| points[index] - miters[index] * *thickness;
        let outer = |index: usize| points[index] + (miters[index] * (2.0 - thickness)).clamp_length_max(1.0);
        let piece = |kind, corners| Instance::plain(kind, Quad::from_corners(corners), color);
        self.instances.extend(
            triangles
                .as_chunks()
                .0
                .iter()
                .map(|&[a, b, c]| piece(Kind::Solid, [a, b, c, c].map(|index| inner(index as usize)))),
        );
        self.instances.extend((0..points.len()).map(|from| {
            let to = (from + 1) % points.len();
            piece(Kind::Edge, [inner(from), inner(to), outer(from), outer(to)])
        }));
    }
}

impl PolygonScratch {
    /// Fills `miters` and `triangles` from `points`, and says whether the polygon has any area.
    fn tessellate(&mut self) -> bool {
        let points = &mut self.points;
        points.dedup_by(|next, kept| next.abs_diff_eq(*kept, SAME_POINT));
        let Some(&first) = points.first() else { return false };
        points.pop_if(|last| last.abs_diff_eq(first, SAME_POINT));
        let twice_area: f32 = points.windows(2).map(|edge| (edge[0] - first).perp_dot(edge[1] - first)).sum();
        if twice_area.abs() < SAME_POINT {
            return false;
        }

        let count = points.len();
        let perimeter: f32 = (0..count).map(|from| points[from].distance(points[(from + 1) % count])).sum();
        self.thickness = (twice_area.abs() / perimeter).min(1.0);
        let outward = |from: usize| {
            (points[from] - points[(from + 1) % count]).perp().normalize_or_zero() * twice_area.signum()
        };
        self.miters.clear();
        self.miters.extend((0..count).map(|index| {
            let mean = (outward((index + count - 1) % count) + outward(index)) * 0.5;
            // A sharp corner's miter is cut to the one pixel that culling allows for anti-aliasing.
            mean * 0.5 / mean.length_squared().max(mean.length() * 0.5).max(f32::EPSILON)
        }));
        self.triangulator.earcut(points.iter().map(Vec2::to_array), &[], &mut self.triangles);
        true
    }
}
