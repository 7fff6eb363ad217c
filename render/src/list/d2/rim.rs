//! Anti-aliasing for triangles: they are drawn half a pixel inside their outline, within a rim one pixel wide
//! that fades out.

use glam::Vec2;

use super::instance::{Instance, InstanceKind, Quad};
use crate::math::color::Color;

/// The corners of some triangles in pane pixels, and how each is moved to make the rim.
#[derive(Default)]
pub(super) struct Rim {
    pub(super) points: Vec<Vec2>,
    /// The offset from each point to the rim's outer corner. The inner corner is as far the other way.
    miters: Vec<Vec2>,
    /// The shape's approximate thickness in pixels, up to 1.
    ///
    /// A sliver has no room for the inset, so it is drawn a pixel wide, with its opacity multiplied by this number.
    pub(super) thickness: f32,
}

impl Rim {
    /// Replaces the points, and returns whether they are finite and small enough to compute with.
    pub(super) fn start(&mut self, points: impl IntoIterator<Item = Vec2>) -> bool {
        self.points.clear();
        self.points.extend(points);
        // Coordinates are multiplied together, so their squares must be finite too.
        self.points.iter().all(|point| point.length_squared().is_finite())
    }

    /// Fits the rim to `edges`, which must all have the inside on the same side. Returns whether they enclose any area.
    pub(super) fn fit(&mut self, edges: &[[u32; 2]]) -> bool {
        let Self { points, miters, thickness } = self;
        miters.clear();
        miters.resize(points.len(), Vec2::ZERO);
        *thickness = 1.0;

        let Some(first) = edges.first().map(|edge| points[edge[0] as usize]) else { return true };
        let ends = edges.iter().map(|edge| edge.map(|index| points[index as usize]));
        let twice_area: f32 = ends.clone().map(|[from, to]| (from - first).perp_dot(to - first)).sum();
        let perimeter: f32 = ends.clone().map(|[from, to]| from.distance(to)).sum();
        *thickness = (twice_area.abs() / perimeter).min(1.0);

        // Each point takes the mean of the normals of its two edges, which the second loop scales into a miter.
        for (edge, [from, to]) in edges.iter().zip(ends) {
            let outward = (from - to).perp().normalize_or_zero() * twice_area.signum();
            for &index in edge {
                miters[index as usize] += outward * 0.5;
            }
        }
        for mean in miters {
            // A sharp corner's miter is cut to the one pixel that culling allows for anti-aliasing.
            *mean = *mean * 0.5 / mean.length_squared().max(mean.length() * 0.5).max(f32::EPSILON);
        }

        twice_area.abs() >= 1.0 / 256.0
    }

    /// Returns the rim's opaque inner corner at a point.
    pub(super) fn inner(&self, index: u32) -> Vec2 {
        self.points[index as usize] - self.miters[index as usize] * self.thickness
    }

    /// Returns the rim's transparent outer corner at a point.
    pub(super) fn outer(&self, index: u32) -> Vec2 {
        let miter = self.miters[index as usize] * (2.0 - self.thickness);
        self.points[index as usize] + miter.clamp_length_max(1.0)
    }

    /// Appends a shape of one color to `to`, using only kinds of instance that share a shader with sprites.
    pub(super) fn paint(
        &self,
        triangles: &[[u32; 3]],
        edges: &[[u32; 2]],
        color: Color,
        to: &mut Vec<Instance>,
    ) {
        let color = color.faded(self.thickness);
        let piece = |kind, corners| Instance::plain(kind, Quad::from_corners(corners), color);

        to.extend(
            triangles
                .iter()
                .map(|&[a, b, c]| piece(InstanceKind::Solid, [a, b, c, c].map(|it| self.inner(it)))),
        );
        to.extend(edges.iter().map(|&[a, b]| {
            piece(InstanceKind::Edge, [self.inner(a), self.inner(b), self.outer(a), self.outer(b)])
        }));
    }
}
