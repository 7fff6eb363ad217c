//! From paths to meshes, by lyon.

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
    path::{Path, Step},
    triangles::{Mesh, MeshError, Vertex},
};
use crate::math::d2::Rect;

/// Lyon has thresholds in absolute units, so every path is scaled to about this size for it.
const WORKING_SIZE: f32 = 1024.0;
/// As shares of a path's size.
const DEFAULT_TOLERANCE: f32 = 1.0 / 4000.0;
const FINEST_TOLERANCE: f32 = 1e-6;

/// How a stroke turns a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Join {
    /// With an arc.
    #[default]
    Round,
    /// With a point, unless that would be very long.
    Miter,
    /// With a straight cut.
    Bevel,
}

/// How a stroke ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cap {
    /// With half a circle.
    #[default]
    Round,
    /// Where the path does.
    Flat,
    /// With half a square.
    Square,
}

/// The pen that a path is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// Half of this lies on each side of the path.
    pub width: f32,
    /// Its corners.
    pub join: Join,
    /// Its ends.
    pub cap: Cap,
}

impl Stroke {
    /// A round pen.
    pub const fn new(width: f32) -> Self {
        Self { width, join: Join::Round, cap: Cap::Round }
    }

    /// With this [`join`](Self::join).
    #[must_use]
    pub const fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// With this [`cap`](Self::cap).
    #[must_use]
    pub const fn with_cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }
}

/// # Meshes
///
/// They are anti-aliased, cover no point twice, and stretch a texture over their bounds. They take some work
/// to make, so keep them. That grows with the number of places where the path crosses itself.
impl Path {
    /// Its inside. Parts that are open are taken as closed.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn fill(&self) -> Result<Mesh, MeshError> {
        let (path, scale, tolerance) = self.for_lyon(0.0)?;
        let rule = if self.even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        let (options, mut buffers) =
            (FillOptions::tolerance(tolerance).with_fill_rule(rule), VertexBuffers::new());
        let mut builder = BuffersBuilder::new(&mut buffers, |vertex: FillVertex| vertex.position());
        FillTessellator::new().tessellate_path(&path, &options, &mut builder).map_err(failed)?;
        mesh(&buffers, scale)
    }

    /// All that `stroke` covers as it follows the path.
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
        StrokeTessellator::new().tessellate_path(&path, &options, &mut builder).map_err(failed)?;
        // Those triangles overlap where the path folds or crosses, which would show through a faint color.
        outline(&mesh(&buffers, scale)?).fill()
    }

    /// The straight lines that stand for it, in order.
    ///
    /// # Errors
    /// If a point is not finite.
    #[doc(hidden)]
    pub fn lines(&self) -> Result<Vec<[Vec2; 2]>, MeshError> {
        let (path, scale, tolerance) = self.for_lyon(0.0)?;
        let lines = path.iter().flattened(tolerance).filter_map(|event| match event {
            Event::Line { from, to } | Event::End { last: from, first: to, close: true } => Some([from, to]),
            _ => None,
        });
        Ok(lines.map(|ends| ends.map(|end| Vec2::new(end.x, end.y) / scale)).collect())
    }

    /// The path scaled for lyon, that scale, and the tolerance there.
    fn for_lyon(&self, width: f32) -> Result<(lyon::path::Path, f32, f32), MeshError> {
        let size = self.extent().unwrap_or_default().size().max_element() + width.abs();
        // A power of two, so that points come back exactly.
        let scale =
            if size.is_normal() { (WORKING_SIZE / size).log2().round().min(64.0).exp2() } else { 1.0 };
        let scaled = self.clone().transformed(Affine2::from_scale(Vec2::splat(scale)));
        if !size.is_finite() || !scaled.points().all(|point| point.length_squared().is_finite()) {
            return Err(MeshError::NotFinite);
        }
        let (mut builder, point) =
            (lyon::path::Path::svg_builder(), |point: Vec2| Point::new(point.x, point.y));
        for step in scaled.steps {
            match step {
                Step::Move(to) => _ = builder.move_to(point(to)),
                Step::Line(to) => _ = builder.line_to(point(to)),
                Step::Quadratic([control, to]) => _ = builder.quadratic_bezier_to(point(control), point(to)),
                Step::Cubic([a, b, to]) => _ = builder.cubic_bezier_to(point(a), point(b), point(to)),
                Step::Close => builder.close(),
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

fn failed(cause: TessellationError) -> MeshError {
    MeshError::Tessellation(cause.to_string())
}

fn mesh(buffers: &VertexBuffers<Point, u32>, scale: f32) -> Result<Mesh, MeshError> {
    let positions = buffers.vertices.iter().map(|point| Vec2::new(point.x, point.y) / scale);
    let bounds = Rect::around(positions.clone()).unwrap_or_default();
    let size = bounds.size().max(Vec2::splat(f32::MIN_POSITIVE));
    let vertices = positions.map(|position| Vertex::at(position).with_uv((position - bounds.min) / size));
    Ok(Mesh::new(vertices.collect(), buffers.indices.as_chunks().0.to_vec())?.smoothed())
}

/// The loops of a mesh's rim.
fn outline(mesh: &Mesh) -> Path {
    let mut onward = BTreeMap::<u32, Vec<u32>>::new();
    mesh.rim().iter().for_each(|&[from, to]| onward.entry(from).or_default().push(to));
    let (mut path, position) = (Path::new(), |index: u32| mesh.vertices()[index as usize].position);
    for &[start, _] in mesh.rim() {
        let mut at = start;
        if !onward[&start].is_empty() {
            path = path.move_to(position(start));
        }
        // As many edges leave a vertex as arrive, so a walk can end only where it began.
        while let Some(next) = onward.get_mut(&at).and_then(Vec::pop) {
            (path, at) = (path.line_to(position(next)), next);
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
