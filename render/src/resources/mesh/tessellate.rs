//! Tessellates paths into meshes, using lyon.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use lyon::{
    math::Point,
    path::{Event, iterator::PathIterator},
    tessellation::{
        BuffersBuilder, FillOptions, FillRule, FillTessellator, FillVertex, LineCap, LineJoin, StrokeOptions,
        StrokeTessellator, StrokeVertex, TessellationError, VertexBuffers,
    },
};

use super::{
    path::{Path, PathStep},
    triangles::{Mesh, MeshError, Vertex},
};
use crate::math::d2::Rect;

/// The size that every path is roughly scaled to for lyon, whose thresholds are in absolute units.
const WORKING_SIZE: f32 = 1024.0;
/// The tolerance of a path that sets none, as a fraction of its size.
const DEFAULT_TOLERANCE: f32 = 1.0 / 4000.0;
/// The least tolerance that is used, as a fraction of the path's size.
const FINEST_TOLERANCE: f32 = 1e-6;

/// The shape of a [`Stroke`] at the corners of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Join {
    /// A rounded corner. This is the default.
    #[default]
    Round,
    /// A sharp corner, which is cut off if its point would be very long.
    Miter,
    /// A corner that is cut off straight.
    Bevel,
}

/// The shape of a [`Stroke`] at the ends of an open path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Cap {
    /// A half circle beyond the path's end. This is the default.
    #[default]
    Round,
    /// A straight cut exactly at the path's end, also called a butt cap.
    Flat,
    /// A half square beyond the path's end.
    Square,
}

/// The width, corners and ends of the line that [`Path::stroke`] draws along a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Stroke {
    /// The line's full width, in the path's units. Half lies on each side of the path.
    pub width: f32,
    /// The shape of the line's corners, which is round by default.
    pub join: Join,
    /// The shape of the line's ends, which is round by default.
    pub cap: Cap,
}

impl Stroke {
    /// Creates a stroke of this width, with round corners and round ends.
    pub const fn new(width: f32) -> Self {
        Self { width, join: Join::Round, cap: Cap::Round }
    }

    /// Returns the stroke with this [`join`](Self::join) at its corners.
    #[must_use]
    pub const fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Returns the stroke with this [`cap`](Self::cap) at its ends.
    #[must_use]
    pub const fn with_cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }
}

/// # Meshes
///
/// The meshes that these methods make are anti-aliased, cover no point twice, and stretch a texture over their bounds.
/// They take some work to make, so keep them between frames. The work grows with the number of places where the path
/// crosses itself.
impl Path {
    /// Tessellates the inside of the path into a mesh. Open subpaths are treated as closed.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn fill(&self) -> Result<Mesh, MeshError> {
        let (path, scale, tolerance) = self.for_lyon(0.0)?;
        let rule = if self.even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        let options = FillOptions::tolerance(tolerance).with_fill_rule(rule);

        let mut buffers = VertexBuffers::new();
        let mut builder = BuffersBuilder::new(&mut buffers, |vertex: FillVertex| vertex.position());
        FillTessellator::new().tessellate_path(&path, &options, &mut builder).map_err(tessellation_error)?;
        to_mesh(&buffers, scale)
    }

    /// Tessellates the area that `stroke` covers along the path into a mesh. A width of zero or less gives an empty
    /// mesh.
    ///
    /// # Errors
    /// If a point or the width is not finite.
    pub fn stroke(&self, stroke: Stroke) -> Result<Mesh, MeshError> {
        let (path, scale, tolerance) = self.for_lyon(stroke.width)?;
        if stroke.width <= 0.0 {
            return Self::new().fill();
        }

        let options = StrokeOptions::tolerance(tolerance)
            .with_line_width(stroke.width * scale)
            .with_line_join(match stroke.join {
                Join::Round => LineJoin::Round,
                Join::Miter => LineJoin::Miter,
                Join::Bevel => LineJoin::Bevel,
            })
            .with_line_cap(match stroke.cap {
                Cap::Round => LineCap::Round,
                Cap::Flat => LineCap::Butt,
                Cap::Square => LineCap::Square,
            });

        let mut buffers = VertexBuffers::new();
        let mut builder = BuffersBuilder::new(&mut buffers, |vertex: StrokeVertex| vertex.position());
        StrokeTessellator::new()
            .tessellate_path(&path, &options, &mut builder)
            .map_err(tessellation_error)?;

        // Lyon's triangles overlap where the path folds or crosses, which would show in a translucent color. Filling
        // their outline covers each point once.
        outline(&to_mesh(&buffers, scale)?).fill()
    }

    /// Flattens the path into straight lines, and returns the two ends of each, in order.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn lines(&self) -> Result<Vec<[Vec2; 2]>, MeshError> {
        let (path, scale, tolerance) = self.for_lyon(0.0)?;
        let lines = path.iter().flattened(tolerance).filter_map(|event| match event {
            Event::Line { from, to } | Event::End { last: from, first: to, close: true } => Some([from, to]),
            _ => None,
        });
        Ok(lines.map(|ends| ends.map(|end| Vec2::new(end.x, end.y) / scale)).collect())
    }

    /// Returns the path scaled to about [`WORKING_SIZE`], the scale factor, and the tolerance at that scale. `width` is
    /// the stroke's width, or zero for a fill.
    fn for_lyon(&self, width: f32) -> Result<(lyon::path::Path, f32, f32), MeshError> {
        let size = self.extent().unwrap_or_default().size().max_element() + width.abs();
        // The scale is a power of two, so that dividing by it gives the points back exactly.
        let scale =
            if size.is_normal() { (WORKING_SIZE / size).log2().round().min(64.0).exp2() } else { 1.0 };
        let scaled = self.clone().transformed(Affine2::from_scale(Vec2::splat(scale)));
        if !size.is_finite() || !scaled.points().all(|point| point.length_squared().is_finite()) {
            return Err(MeshError::NotFinite);
        }

        let mut builder = lyon::path::Path::svg_builder();
        let point = |point: Vec2| Point::new(point.x, point.y);
        for step in scaled.steps {
            match step {
                PathStep::Move(to) => _ = builder.move_to(point(to)),
                PathStep::Line(to) => _ = builder.line_to(point(to)),
                PathStep::Quadratic([control, to]) => {
                    _ = builder.quadratic_bezier_to(point(control), point(to))
                }
                PathStep::Cubic([a, b, to]) => _ = builder.cubic_bezier_to(point(a), point(b), point(to)),
                PathStep::Close => builder.close(),
            }
        }

        let share = self
            .tolerance
            .map(|tolerance| tolerance / size)
            .filter(|share| !share.is_nan())
            .unwrap_or(DEFAULT_TOLERANCE);
        Ok((builder.build(), scale, share.clamp(FINEST_TOLERANCE, 1.0) * WORKING_SIZE))
    }
}

fn tessellation_error(cause: TessellationError) -> MeshError {
    MeshError::Tessellation(cause.to_string())
}

/// Converts lyon's output to an anti-aliased mesh at the path's own scale, with uvs that span its bounds.
fn to_mesh(buffers: &VertexBuffers<Point, u32>, scale: f32) -> Result<Mesh, MeshError> {
    let positions = buffers.vertices.iter().map(|point| Vec2::new(point.x, point.y) / scale);
    let bounds = Rect::around(positions.clone()).unwrap_or_default();
    let size = bounds.size().max(Vec2::splat(f32::MIN_POSITIVE));

    let vertices = positions.map(|position| Vertex::at(position).with_uv((position - bounds.min) / size));
    Ok(Mesh::new(vertices.collect(), buffers.indices.as_chunks().0.to_vec())?.smoothed())
}

/// Returns the loops of a mesh's boundary as a path.
fn outline(mesh: &Mesh) -> Path {
    // The ends of the edges that leave each vertex, and have not been walked yet.
    let mut onward = BTreeMap::<u32, Vec<u32>>::new();
    for &[from, to] in mesh.rim() {
        onward.entry(from).or_default().push(to);
    }

    let position = |index: u32| mesh.vertices()[index as usize].position;
    let mut path = Path::new();
    for &[start, _] in mesh.rim() {
        let mut at = start;
        if !onward[&start].is_empty() {
            path = path.move_to(position(start));
        }

        // As many edges leave a vertex as arrive, so a walk can end only where it began.
        while let Some(next) = onward.get_mut(&at).and_then(Vec::pop) {
            path = path.line_to(position(next));
            at = next;
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use glam::vec2;

    use super::*;

    fn area(mesh: &Mesh) -> f32 {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices()[index as usize].position);
        mesh.triangles().iter().map(corners).map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum()
    }

    #[test]
    fn an_ellipse_is_as_round_at_any_scale() {
        for side in [1e-4, 1.0, 1e6] {
            let mesh = Path::ellipse(Rect::new(side, 0.0, side, 2.0 * side)).fill().unwrap();
            assert!((area(&mesh) / (side * side * PI / 2.0) - 1.0).abs() < 2e-3, "{side}");
        }
    }

    #[test]
    fn a_stroke_that_crosses_itself_covers_the_crossing_once() {
        let cross =
            Path::through([vec2(0.0, 5.0), vec2(10.0, 5.0)]).move_to(vec2(5.0, 0.0)).line_to(vec2(5.0, 10.0));
        assert_eq!(area(&cross.stroke(Stroke::new(2.0).with_cap(Cap::Flat)).unwrap()), 36.0);
    }

    #[test]
    fn only_a_closed_part_has_a_line_back_to_its_start() {
        let [a, b, c] = [Vec2::ZERO, Vec2::X, Vec2::ONE];
        assert_eq!(
            Path::through([a, b]).move_to(b).line_to(c).close().lines().unwrap(),
            [[a, b], [b, c], [c, b]]
        );
    }

    #[test]
    fn the_fill_rule_decides_what_is_a_hole() {
        let ring = Path::through(Rect::new(0.0, 0.0, 4.0, 4.0).outline()).close();
        let ring =
            Rect::new(1.0, 1.0, 2.0, 2.0).outline().into_iter().fold(ring.move_to(Vec2::ONE), Path::line_to);
        assert_eq!([&ring, &ring.clone().even_odd()].map(|path| area(&path.fill().unwrap())), [16.0, 12.0]);
    }

    #[test]
    fn odd_paths_give_a_mesh_or_an_error() {
        for path in
            [Path::new(), Path::new().close().close(), Path::through([Vec2::ONE; 3]).with_tolerance(f32::NAN)]
        {
            assert_eq!(area(&path.fill().unwrap()), 0.0);
            assert!(path.stroke(Stroke::new(1.0)).is_ok() && path.stroke(Stroke::new(-1.0)).is_ok());
            assert_eq!(path.stroke(Stroke::new(f32::NAN)), Err(MeshError::NotFinite));
        }
        for bad in [f32::NAN, f32::INFINITY] {
            assert_eq!(
                Path::new().line_to(vec2(bad, 0.0)).line_to(Vec2::ONE).fill(),
                Err(MeshError::NotFinite)
            );
        }
    }
}
