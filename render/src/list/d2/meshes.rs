//! Polygons, meshes, ribbons and patterns: the draw calls that are cut into triangles.

use std::mem;

use earcut::Earcut;
use glam::Vec2;

use super::{
    DrawList,
    instance::{Instance, InstanceKind, TriangleSampling, snap},
};
use crate::{
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::mesh::{Fill, Mesh, Vertex, Wrap},
};

/// The distance in pixels below which a polygon's points are merged, since an edge that short has no direction.
const SAME_POINT: f32 = 1.0 / 256.0;

/// Buffers kept from one call to the next.
#[derive(Default)]
pub(super) struct MeshScratch {
    /// The points along the middle of a ribbon.
    spine: Vec<RibbonPoint>,
    vertices: Vec<Vertex>,
    triangles: Vec<u32>,
    edges: Vec<[u32; 2]>,
    triangulator: Earcut<f32>,
}

/// A point along the middle of a [`ribbon`](DrawList::ribbon).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RibbonPoint {
    /// The point's position in the current space.
    pub position: Vec2,
    /// The ribbon's full width at this point, in units of the current space.
    pub width: f32,
    /// The ribbon's color at this point.
    pub color: Color,
}

impl RibbonPoint {
    /// Creates a point at `position`, where the ribbon has the given width and color.
    pub const fn new(position: Vec2, width: f32, color: Color) -> Self {
        Self { position, width, color }
    }
}

/// # Meshes
impl DrawList {
    /// Draws a filled, anti-aliased polygon.
    ///
    /// The polygon may be concave and may be wound either way, but its edges must not cross.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        let finite = self.rim.start(points.iter().map(|&point| self.state.to_pixels.transform_point2(point)));
        if !self.accepts(finite) {
            return;
        }

        let points = &mut self.rim.points;
        let MeshScratch { triangles, edges, triangulator, .. } = &mut self.scratch;
        points.dedup_by(|next, kept| next.abs_diff_eq(*kept, SAME_POINT));
        let Some(&first) = points.first() else { return };
        points.pop_if(|last| last.abs_diff_eq(first, SAME_POINT));

        let count = points.len() as u32;
        edges.clear();
        edges.extend((0..count).map(|from| [from, (from + 1) % count]));

        if self.rim.fit(edges) {
            triangulator.earcut(self.rim.points.iter().map(Vec2::to_array), &[], triangles);
            self.rim.paint(triangles.as_chunks().0, edges, color, &mut self.instances);
        }
    }

    /// Draws a triangle mesh, such as a filled or stroked [`Path`](crate::Path), with a color or a texture.
    pub fn mesh(&mut self, mesh: &Mesh, fill: impl Into<Fill>) {
        self.triangles(mesh.vertices(), mesh.triangles(), mesh.rim(), &fill.into());
    }

    /// Draws an anti-aliased band through `points`, such as a trail.
    ///
    /// A texture is stretched along the band, with its left edge at the first point and its right edge at the last.
    /// Fewer than two distinct points draw nothing.
    pub fn ribbon(&mut self, points: impl IntoIterator<Item = RibbonPoint>, fill: impl Into<Fill>) {
        let mut scratch = mem::take(&mut self.scratch);
        scratch.spine.clear();
        scratch.spine.extend(points);
        scratch.spine.dedup_by_key(|point| point.position);

        if scratch.spine.len() > 1 {
            scratch.build_ribbon();
            self.triangles(&scratch.vertices, scratch.triangles.as_chunks().0, &scratch.edges, &fill.into());
        }
        self.scratch = scratch;
    }

    /// Covers `area`, which may be unbounded, with a repeating texture.
    ///
    /// A copy starts at the origin, at one unit per texel, unless the fill has a [`mapping`](Fill::mapping). A radial
    /// gradient does not repeat.
    pub fn pattern(&mut self, area: Rect, fill: impl Into<Fill>) {
        let fill = fill.into();
        let mut to_pixels = self.state.to_pixels;
        if self.state.snap {
            to_pixels.translation = to_pixels.translation.map(snap);
        }

        let finite = !area.min.is_nan() && !area.max.is_nan() && to_pixels.is_finite();
        if !self.accepts(finite) || !to_pixels.matrix2.determinant().is_normal() {
            return;
        }

        // Only the part in the pane is drawn, which makes an unbounded area finite.
        let pane = Rect::from_min_size(Vec2::ZERO, self.view.size.as_vec2()).inflated(1.0);
        let Some(area) = area.intersection(pane.transformed(&to_pixels.inverse())) else { return };

        let copy = source_of(&fill).size().as_vec2();
        let uv = |point: Vec2| fill.mapping.map_or(point / copy, |mapping| mapping.transform_point2(point));
        // Subtracting whole copies from the uvs keeps them precise far from the origin.
        let (wrap, skipped) = match fill.wrap {
            Wrap::Radial => (Wrap::Radial, Vec2::ZERO),
            _ => (Wrap::Repeat, uv(area.min).floor()),
        };
        let corners = area.corners().map(|corner| Vertex::at(corner).with_uv(uv(corner) - skipped));

        let fill = Fill { mapping: None, wrap, ..fill };
        self.scoped(|list| {
            list.state.to_pixels = to_pixels;
            list.triangles(&corners, &[[0, 1, 2], [2, 1, 3]], &[], &fill);
        });
    }

    /// Records `triangles`, with an anti-aliased rim along the outline `edges`. Both index into `vertices`.
    pub(in crate::list) fn triangles(
        &mut self,
        vertices: &[Vertex],
        triangles: &[[u32; 3]],
        edges: &[[u32; 2]],
        fill: &Fill,
    ) {
        let to_pixels = self.state.to_pixels;
        let finite =
            self.rim.start(vertices.iter().map(|vertex| to_pixels.transform_point2(vertex.position)))
                && fill.mapping.is_none_or(|mapping| mapping.is_finite());
        let source = source_of(fill);
        if !self.accepts(finite) || source.is_empty() || triangles.is_empty() || !self.rim.fit(edges) {
            return;
        }

        // A mesh of one color needs only one instance per triangle, and a cheaper shader.
        let is_plain = fill.texture.is_none() && self.state.style.material == 0;
        if is_plain && vertices.iter().all(|vertex| vertex.color == vertices[0].color) {
            return self.rim.paint(
                triangles,
                edges,
                vertices[0].color.tinted(fill.tint),
                &mut self.instances,
            );
        }

        let (image, kind) = match &fill.texture {
            Some(texture) => (self.images.texture(texture, fill.filter), fill.filter.into()),
            None => (0, InstanceKind::Solid),
        };
        let rim = &self.rim;
        let sampling = TriangleSampling { image, source, kind, wrap: fill.wrap };
        let tint = fill.tint.faded(rim.thickness);
        let texels = source.size().as_vec2();

        let inner = |index: u32| {
            let Vertex { position, uv, color } = vertices[index as usize];
            let uv = fill.mapping.map_or(uv, |mapping| mapping.transform_point2(position));
            Vertex { position: rim.inner(index), uv: uv * texels, color: color.tinted(tint) }
        };
        let outer =
            |index: u32| Vertex { position: rim.outer(index), color: Color::TRANSPARENT, ..inner(index) };

        let fringe =
            edges.iter().flat_map(|&[a, b]| [[inner(a), inner(b), outer(a)], [outer(a), inner(b), outer(b)]]);
        let all = triangles.iter().map(|triangle| triangle.map(inner)).chain(fringe);
        self.instances.extend(all.flat_map(|corners| Instance::triangle(corners, sampling)));
    }
}

/// Returns the texels that a fill reads. A fill with no texture has one, so that a material sees uvs unchanged.
fn source_of(fill: &Fill) -> PixelRect {
    fill.texture.as_ref().map_or(PixelRect::new(0, 0, 1, 1), |texture| texture.part(fill.source))
}

impl MeshScratch {
    /// Builds a ribbon's vertices, triangles and outline from its spine, which must have at least two points.
    ///
    /// No vertex is further from its spine point than half the width.
    fn build_ribbon(&mut self) {
        let Self { spine, vertices, triangles, edges, .. } = self;
        let last = spine.len() - 1;

        vertices.clear();
        for (index, &RibbonPoint { position, width, color }) in spine.iter().enumerate() {
            let before = (position - spine[index.saturating_sub(1)].position).normalize_or_zero();
            let after = (spine[last.min(index + 1)].position - position).normalize_or_zero();
            let side = (before + after).normalize_or(before).perp() * width.abs() * 0.5;
            let along = index as f32 / last as f32;
            vertices.push(Vertex { position: position - side, uv: Vec2::new(along, 0.0), color });
            vertices.push(Vertex { position: position + side, uv: Vec2::new(along, 1.0), color });
        }

        // Each segment is a quad between one pair of vertices and the next.
        let starts = (0..2 * last as u32).step_by(2);
        let end = 2 * last as u32;
        triangles.clear();
        triangles.extend(starts.clone().flat_map(|at| [at, at + 2, at + 1, at + 1, at + 2, at + 3]));

        edges.clear();
        edges.extend(starts.flat_map(|at| [[at, at + 2], [at + 3, at + 1]]).chain([[1, 0], [end, end + 1]]));
    }
}
